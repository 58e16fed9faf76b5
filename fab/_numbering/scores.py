"""Scores any placement of values, exactly and with nothing heavier than numpy."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from fab._numbering.groups import FAMILIES, WHOLE, group_weights
from fab._numbering.spread import Spread, measure_spread
from fab._numbering.value_scale import rerolls_as_mean, scale_of
from fab._shapes.graph import OutcomeGraph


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
    """One layout's scores. `families` holds those with groups on the shape. `min_gap` is across an edge."""

    families: dict[str, FamilyScore]
    dipole: float
    opposite_pairs: tuple[tuple[Fraction | None, Fraction | None], ...]
    min_gap: Fraction | None
    spread: Spread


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
    across_edges = ((values[left], values[right]) for left, right in graph.edges)
    return Scores(
        {name: family for name, family in families.items() if family.sums},
        round(float(np.linalg.norm(dipole)), 9),
        tuple((values[a], values[b]) for a, b in graph.opposite_pairs),
        min((abs(a - b) for a, b in across_edges if a is not None and b is not None), default=None),
        measure_spread(graph, values),
    )
