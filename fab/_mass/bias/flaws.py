"""Which flaw explains a die's uneven rolls: a heavy side, or a short axis.

A heavy side moves the log odds in step with each outcome's direction, and a short axis with its
square. Both are fitted to the counts, and each must explain what the other cannot. No strength is
assumed, so nothing here depends on the table.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import chdtrc, softmax, xlogy

from fab._base.arrays import Floats
from fab._mass.bias.patterns import squashes_along
from fab._shapes.shape import Shape

_SURE = 0.01  # how often a flaw that is not there may be named
_POOR_FIT = 0.001


@dataclass(frozen=True)
class Flaw:
    """What the rolls look like. With `either`, this die's values cannot tell the two flaws apart.

    `heavy_side` is the value on that side. Each axis has the values at its ends, or at its one end
    where no face lies opposite.
    """

    kind: Literal["heavy-side", "short-axis", "both", "either", "neither", "unclear"]
    heavy_side: Fraction | None = None
    short_axis: tuple[Fraction, ...] = ()
    long_axis: tuple[Fraction, ...] = ()


class _FlawFit(NamedTuple):
    deviance: float
    rank: int
    gains: Floats


def find_flaw(shape: Shape, placed: Sequence[Fraction | None], counts: Mapping[Fraction, int]) -> Flaw:
    """Name the flaw that the values' `counts` look like. `placed` has each outcome's, None for a re-roll."""
    values = sorted({value for value in placed if value is not None})
    if not shape.is_symmetric or len(values) < 3:  # the blank's own odds, or a coin's, would mislead
        return Flaw("unclear")
    shows = np.array([[shown == value for shown in placed] for value in values], dtype=np.float64)
    seen = np.array([counts.get(value, 0) for value in values], dtype=np.float64)
    linear = shape.tops
    square = squashes_along(shape.tops).reshape(-1, 9)
    heavy, short = _fit_terms(linear, shows, seen), _fit_terms(square, shows, seen)
    both = _fit_terms(np.hstack([linear, square]), shows, seen)
    if _p_value(both.deviance, len(values) - 1 - both.rank) < _POOR_FIT:
        return Flaw("neither")
    is_heavy = _p_value(short.deviance - both.deviance, both.rank - short.rank) < _SURE
    is_short = _p_value(heavy.deviance - both.deviance, both.rank - heavy.rank) < _SURE
    if not (is_heavy or is_short):
        return Flaw("either" if heavy.rank == short.rank == both.rank else "unclear")
    valued = {outcome: value for outcome, value in enumerate(placed) if value is not None}

    def ends(favour: Floats) -> tuple[Fraction, ...]:
        """Return the values of the outcome with the most `favour`, and of any that lies opposite."""
        first = max(valued, key=favour.__getitem__)
        facing = (other for other in valued if shape.tops[other] @ shape.tops[first] < -0.999)
        return tuple(sorted(valued[outcome] for outcome in (first, *facing)))

    lifted, flattened = linear @ both.gains[:3], square @ both.gains[3:]
    return Flaw(
        "both" if is_heavy and is_short else "heavy-side" if is_heavy else "short-axis",
        valued[min(valued, key=lifted.__getitem__)] if is_heavy else None,
        ends(flattened) if is_short else (),
        ends(-flattened) if is_short else (),
    )


def _fit_terms(terms: Floats, shows: Floats, seen: Floats) -> _FlawFit:
    """Fit a gain to each column of `terms` (outcomes, gains), as far as the values' counts can tell."""
    by_value = shows @ terms / shows.sum(axis=1, keepdims=True)
    _, strengths, directions = np.linalg.svd(by_value - by_value.mean(axis=0), full_matrices=False)
    visible = directions[strengths > 1e-6].T / strengths[strengths > 1e-6]
    patterns, shares, shown = terms @ visible, seen / seen.sum(), shows.sum(axis=0)

    def divergence(gains: Floats) -> tuple[float, Floats]:
        """Return how far the chances under these gains are from the shares seen, and the gradient of that."""
        odds = shown * softmax(patterns @ gains)
        odds /= odds.sum()
        chances = np.maximum(shows @ odds, 1e-300)
        slope = (odds - odds * ((shares / chances) @ shows)) @ patterns
        return float(xlogy(shares, shares / chances).sum()), slope

    gains = np.zeros(visible.shape[1])
    if len(gains):
        gains = minimize(divergence, gains, jac=True, options={"gtol": 1e-9}).x
    return _FlawFit(2 * float(seen.sum()) * divergence(gains)[0], len(gains), visible @ gains)


def _p_value(deviance: float, freedom: int) -> float:
    """Return how often chance alone gives so large a deviance."""
    return float(chdtrc(freedom, max(deviance, 0))) if freedom > 0 else 1.0
