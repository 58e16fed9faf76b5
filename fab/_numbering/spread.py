"""How far apart the faces lie that should not cluster: copies of a value, and the extreme values."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import numpy as np

from fab._base.arrays import Ints
from fab._shapes.graph import OutcomeGraph

CROWDING_UNIT = 1000
_FACES_PER_EXTREME = 20


@dataclass(frozen=True)
class Spread:
    """`crowding` is what `--minimise spread` lowers; the angles are between the closest two faces."""

    crowding: float
    copies_degrees: float | None
    highest_degrees: float | None
    lowest_degrees: float | None


@cache
def closeness(graph: OutcomeGraph) -> Ints:
    """Return, for each two faces, one over the squared distance between their normals, in thousandths."""
    squared = 2 - 2 * graph.directions @ graph.directions.T
    np.fill_diagonal(squared, np.inf)
    # Rounding twice keeps pairs that are alike by symmetry alike here, even at an exact half.
    rounded: Ints = np.rint(np.round(CROWDING_UNIT / squared, 5)).astype(np.int64)
    return rounded


def repulsion(values: Sequence[Fraction | None]) -> Ints:
    """Return, for each two values, 2 if copies, both high or both low; 1 if high and low; else 0."""
    copies, high, low = _classes(values)
    alike = copies | np.outer(high, high) | np.outer(low, low)
    return np.where(alike, 2, np.outer(high, low) | np.outer(low, high)).astype(np.int64)


def measure_spread(graph: OutcomeGraph, values: Sequence[Fraction | None]) -> Spread:
    """Measure how closely the copies of a value, the highest values and the lowest values lie."""
    copies, high, low = _classes(values)
    cosines = np.clip(graph.directions @ graph.directions.T, -1, 1)

    def closest(pairs: Ints) -> float | None:
        among = cosines[np.triu(pairs, 1) > 0]
        return round(float(np.degrees(np.arccos(among.max()))), 1) if len(among) else None

    crowding = int(np.triu(closeness(graph) * repulsion(values)).sum()) / CROWDING_UNIT
    return Spread(crowding, closest(copies), closest(np.outer(high, high)), closest(np.outer(low, low)))


def _classes(values: Sequence[Fraction | None]) -> tuple[Ints, Ints, Ints]:
    """Return masks of which pairs of faces are copies, and of the highest and the lowest twentieth."""
    ranked = sorted(value for value in values if value is not None)
    extremes = max(1, len(ranked) // _FACES_PER_EXTREME)
    first = np.array([values.index(value) for value in values])
    high = [value is not None and value >= ranked[-extremes] for value in values]
    low = [value is not None and value <= ranked[extremes - 1] for value in values]
    copies = first[:, None] == first
    return copies.astype(np.int64), np.array(high, dtype=np.int64), np.array(low, dtype=np.int64)
