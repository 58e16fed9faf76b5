"""Scores any placement of values: its sums, exactly, and how far apart its like values lie."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import numpy as np

from fab._base.arrays import Ints
from fab._numbering.die_kind import rerolls_as_mean, scale_of
from fab._numbering.groups import FAMILIES, WHOLE, group_weights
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


def _measure_spread(graph: OutcomeGraph, values: Sequence[Fraction | None]) -> Spread:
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


@dataclass(frozen=True)
class FamilyScore:
    """Group i has the sum `sums[i]` and should have `ideals[i]`. `deviation` totals the misses.

    Groups come in the shape's order of vertices (`vertices`, `vertex-halves`) or of faces (`faces`,
    `full-faces`, `halves`).
    """

    deviation: Fraction
    sums: tuple[Fraction, ...]
    ideals: tuple[Fraction, ...]


@dataclass(frozen=True)
class Scores:
    """One layout's scores. `families` holds those with groups on the shape. `min_gap` is across an edge.

    `six_touches_nine` says whether those two share an edge, and `touching_rerolls` counts the edges between
    two re-roll faces. Each is None on a die without such faces.
    """

    families: dict[str, FamilyScore]
    dipole: float
    opposite_pairs: tuple[tuple[Fraction | None, Fraction | None], ...]
    min_gap: Fraction | None
    spread: Spread
    six_touches_nine: bool | None
    touching_rerolls: int | None


def score_family(graph: OutcomeGraph, values: Sequence[Fraction | None], family: str) -> FamilyScore:
    """Return each group's sum and its ideal, for a family such as `vertices` or `vertices:10`."""
    worth = rerolls_as_mean(values)
    scale = scale_of(worth)
    mean = sum(worth, Fraction()) / len(worth)
    weights = group_weights(graph, family)
    totals = weights.astype(object) @ np.array([scale.level(value) for value in worth], dtype=object)
    sizes = [Fraction(size, WHOLE) for size in weights.sum(axis=1).tolist()]
    sums = [n * scale.lowest + total * scale.step / WHOLE for n, total in zip(sizes, totals, strict=True)]
    ideals = [size * mean for size in sizes]
    deviation = sum((abs(total - ideal) for total, ideal in zip(sums, ideals, strict=True)), Fraction())
    return FamilyScore(deviation, tuple(sums), tuple(ideals))


def score_layout(graph: OutcomeGraph, values: Sequence[Fraction | None]) -> Scores:
    """Return every score of `values`, which holds one value for each face and None for a re-roll face."""
    families = {name: score_family(graph, values, name) for name in FAMILIES}
    worth = rerolls_as_mean(values)
    mean = sum(worth, Fraction()) / len(worth)
    dipole = np.array([float(value - mean) for value in worth]) @ graph.directions
    across_edges = [(values[left], values[right]) for left, right in graph.edges]
    return Scores(
        {name: family for name, family in families.items() if family.sums},
        round(float(np.linalg.norm(dipole)), 9),
        tuple((values[a], values[b]) for a, b in graph.opposite_pairs),
        min((abs(a - b) for a, b in across_edges if a is not None and b is not None), default=None),
        _measure_spread(graph, values),
        any(set(pair) == {6, 9} for pair in across_edges) if {6, 9} <= set(values) else None,
        across_edges.count((None, None)) if None in values else None,
    )
