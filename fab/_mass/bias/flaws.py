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
from fab._shapes.shape import Shape

_SURE = 0.01  # how often a flaw that is not there may be named
_MISFIT = 0.001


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


class _Fit(NamedTuple):
    deviance: float
    rank: int
    gains: Floats


def find_flaw(shape: Shape, placed: Sequence[Fraction | None], counts: Mapping[Fraction, int]) -> Flaw:
    """`placed` has a value for each outcome, and None for a re-roll."""
    values = sorted({value for value in placed if value is not None})
    if not shape.is_symmetric or len(values) < 3:  # the blank's own odds, or a coin's, would mislead
        return Flaw("unclear")
    shows = np.array([[shown == value for shown in placed] for value in values], dtype=np.float64)
    seen = np.array([counts.get(value, 0) for value in values], dtype=np.float64)
    linear = shape.tops
    square = (linear[:, :, None] * linear[:, None, :]).reshape(-1, 9)
    heavy, short, both = (_fit(terms, shows, seen) for terms in (linear, square, np.hstack([linear, square])))
    if _tail(both.deviance, len(values) - 1 - both.rank) < _MISFIT:
        return Flaw("neither")
    is_heavy = _tail(short.deviance - both.deviance, both.rank - short.rank) < _SURE
    is_short = _tail(heavy.deviance - both.deviance, both.rank - heavy.rank) < _SURE
    if not (is_heavy or is_short):
        return Flaw("either" if heavy.rank == short.rank == both.rank else "unclear")
    valued = {outcome: value for outcome, value in enumerate(placed) if value is not None}

    def ends(favour: Floats) -> tuple[Fraction, ...]:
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


def _fit(terms: Floats, shows: Floats, seen: Floats) -> _Fit:
    """The likeliest gains for `terms` (outcomes x gains), among those that the values can show."""
    by_value = shows @ terms / shows.sum(axis=1, keepdims=True)
    _, strengths, directions = np.linalg.svd(by_value - by_value.mean(axis=0), full_matrices=False)
    visible = directions[strengths > 1e-6].T / strengths[strengths > 1e-6]
    patterns, shares, shown = terms @ visible, seen / seen.sum(), shows.sum(axis=0)

    def misfit(gains: Floats) -> tuple[float, Floats]:
        odds = shown * softmax(patterns @ gains)
        odds /= odds.sum()
        chances = np.maximum(shows @ odds, 1e-300)
        slope = (odds - odds * ((shares / chances) @ shows)) @ patterns
        return float(xlogy(shares, shares / chances).sum()), slope

    gains = np.zeros(visible.shape[1])
    if len(gains):
        gains = minimize(misfit, gains, jac=True, options={"gtol": 1e-9}).x
    return _Fit(2 * float(seen.sum()) * misfit(gains)[0], len(gains), visible @ gains)


def _tail(deviance: float, freedom: int) -> float:
    return float(chdtrc(freedom, max(deviance, 0))) if freedom > 0 else 1.0
