"""What readings leave open: the callipers' own error, and which face of a short pair is the low one."""

import numpy as np

from fab._base.arrays import Floats
from fab._mass.bias.patterns import sanding_patterns
from fab._mass.bias.sensitivity import lowered_log_odds
from fab._measure.callipers.gauges import Gauges

# The share by which a stored gain may be out. Without parallel faces it is more, as a tilt goes unseen.
_GAIN_ERROR_OF_PAIRS, _GAIN_ERROR_OF_HEIGHTS = 0.1, 0.3


def without_calliper_scatter(gauges: Gauges, lengths: Floats, error: float) -> Floats:
    """Return `lengths` in mm shrunk towards an even die's, by the callipers' share of their variance."""
    even = gauges.nominal * (lengths / gauges.nominal).mean()
    variance, of_callipers = float(np.var(lengths - even, ddof=1)), error**2 / 3
    kept = 1 - of_callipers / variance if variance > of_callipers else 0.0
    return np.asarray(even + (lengths - even) * kept)


def change_hidden_by_error(gauges: Gauges, even: Floats, error: float) -> tuple[float, float]:
    """Return the least and the most by which one reading out by `error` mm could change a face's chance."""
    misread = np.array([even[0] - error, *even[1:]])
    changes = _worst_changes(possible_log_odds(gauges, misread))
    return float(changes.min()), float(changes.max())


def possible_log_odds(gauges: Gauges, lengths: Floats) -> Floats:
    """Return (ways, surfaces, outcomes) the least and the most that these readings may do to the log odds."""
    even, one_sided = _shortfalls(gauges, lengths)[gauges.places], _one_sided_lowering(gauges, lengths)
    error = _GAIN_ERROR_OF_PAIRS if gauges.are_pairs else _GAIN_ERROR_OF_HEIGHTS
    ways = [even * (1 - error), *(even + np.vstack([one_sided, -one_sided])) * (1 + error)]
    return lowered_log_odds(gauges.die.shape, np.array(ways))


def can_be_one_sided(gauges: Gauges) -> bool:
    """Whether it matters which face of a pair is sanded. On a cube, either leaves the same solid."""
    return bool(np.abs(_effect_of_sliding_pairs(gauges)).max() > 1e-6)


def can_hide_a_flaw(gauges: Gauges) -> bool:
    """Whether a biased die could give perfect readings. Only a cube's or a tetrahedron's sizes tell all."""
    if gauges.are_pairs:
        return can_be_one_sided(gauges)
    return not gauges.is_tetrahedron


def one_sided_change(gauges: Gauges, lengths: Floats) -> float:
    """Return the most that a face could still be off, unseen, once each pair is sanded evenly."""
    log_odds = lowered_log_odds(gauges.die.shape, _one_sided_lowering(gauges, lengths))
    return float(_worst_changes(log_odds).max())


def _shortfalls(gauges: Gauges, lengths: Floats) -> Floats:
    """Return the share by which each reading falls short of the mean of all."""
    ratios = lengths / gauges.nominal
    return np.asarray(1 - ratios / ratios.mean())


def _worst_changes(log_odds: Floats) -> Floats:
    """Return the largest relative change of any outcome, for each row of `log_odds`."""
    changes = np.abs(log_odds - log_odds.mean(axis=-1, keepdims=True)).max(axis=-1)
    return np.asarray(np.expm1(changes).round(9))


def _one_sided_lowering(gauges: Gauges, lengths: Floats) -> Floats:
    """Return, for each outcome, what is added if every pair's error lies on the face that favours it most.

    On an uneven die even a pair that reads true may have one face low and the other high.
    """
    effects, short = _effect_of_sliding_pairs(gauges), _shortfalls(gauges, lengths)
    reach = np.maximum(np.abs(short - np.median(short)), short.std())
    return np.asarray(np.sign(effects) * reach @ effects.T)


def _effect_of_sliding_pairs(gauges: Gauges) -> Floats:
    """Return (outcomes, gauges) the effect of moving a pair's faces the same way, which no reading shows."""
    patterns = sanding_patterns(gauges.die.shape)
    one, other = np.array([(gauge.outcomes[0], gauge.outcomes[-1]) for gauge in gauges.each]).T
    return np.asarray(patterns[:, one] - patterns[:, other])
