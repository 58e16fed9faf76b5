"""What readings leave open: the callipers' own error, and which face of a short pair is the low one."""

import numpy as np

from fab._base.arrays import Floats
from fab._mass.bias.patterns import sanding_patterns
from fab._mass.bias.sensitivity import lowered_log_odds
from fab._measure.callipers.gauges import Gauges

_GAIN_ERRORS = {True: 0.1, False: 0.3}  # with parallel faces, and without, where a tilt goes unseen


def less_scatter(gauges: Gauges, lengths: Floats, error: float) -> Floats:
    """Drawn towards an even die, by the share of their variance that the callipers alone would give."""
    even = gauges.nominal * (lengths / gauges.nominal).mean()
    variance, of_callipers = float(np.var(lengths - even, ddof=1)), error**2 / 3
    kept = 1 - of_callipers / variance if variance > of_callipers else 0.0
    return np.asarray(even + (lengths - even) * kept)


def hidden_change(gauges: Gauges, even: Floats, error: float) -> tuple[float, float]:
    """The least and the most by which one wrong reading could change a face's chance."""
    changes = _worst_changes(possible_log_odds(gauges, even - error * (np.arange(len(even)) == 0)))
    return float(changes.min()), float(changes.max())


def possible_log_odds(gauges: Gauges, lengths: Floats) -> Floats:
    """Ways x surfaces x outcomes, for the least and the most that these readings may mean."""
    even, one_sided = _shortfalls(gauges, lengths)[gauges.places], _one_sided(gauges, lengths)
    error = _GAIN_ERRORS[gauges.are_pairs]
    ways = [even * (1 - error), *(even + np.vstack([one_sided, -one_sided])) * (1 + error)]
    return lowered_log_odds(gauges.die.shape, np.array(ways))


def can_be_one_sided(gauges: Gauges) -> bool:
    """Not so a cube, where sanding either face of a pair leaves the same solid."""
    return bool(np.abs(_leaning(gauges)).max() > 1e-6)


def can_hide_a_flaw(gauges: Gauges) -> bool:
    """Whether a biased die could give perfect readings. Only a cube's or a tetrahedron's sizes tell all."""
    if gauges.are_pairs:
        return can_be_one_sided(gauges)
    return len(gauges.die.shape.solid.faces) != 4


def one_sided_change(gauges: Gauges, lengths: Floats) -> float:
    """The most that could be left, unseen, once these pairs have been sanded alike on both faces."""
    return float(_worst_changes(lowered_log_odds(gauges.die.shape, _one_sided(gauges, lengths))).max())


def _shortfalls(gauges: Gauges, lengths: Floats) -> Floats:
    ratios = lengths / gauges.nominal
    return np.asarray(1 - ratios / ratios.mean())


def _worst_changes(log_odds: Floats) -> Floats:
    return np.asarray(
        np.expm1(np.abs(log_odds - log_odds.mean(axis=-1, keepdims=True)).max(axis=-1)).round(9)
    )


def _one_sided(gauges: Gauges, lengths: Floats) -> Floats:
    """For each outcome, what is added if every pair's error lies on the face that favours it most.

    On an uneven die even a pair that reads true may have one face low and the other high.
    """
    leaning, short = _leaning(gauges), _shortfalls(gauges, lengths)
    reach = np.maximum(np.abs(short - np.median(short)), short.std())
    return np.asarray(np.sign(leaning) * reach @ leaning.T)


def _leaning(gauges: Gauges) -> Floats:
    """Outcomes x gauges: the effect of moving a pair's two faces the same way, which no reading shows."""
    patterns = sanding_patterns(gauges.die.shape)
    one, other = np.array([(gauge.outcomes[0], gauge.outcomes[-1]) for gauge in gauges.each]).T
    return np.asarray(patterns[:, one] - patterns[:, other])
