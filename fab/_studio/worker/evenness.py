"""Puts a numbering's sums on a scale: from a die numbered at random to the best that any could be."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np

from fab._base.arrays import Floats
from fab._numbering.die_kind import rerolls_as_mean, scale_of
from fab._numbering.groups import WHOLE, group_weights
from fab._shapes.graph import OutcomeGraph
from fab._studio.wire.records import Evenness

SHOWN_FAMILIES = ("vertices", "faces", "halves")

_SHUFFLES = 400
_ROUNDING = 1e-9


class GroupSums(NamedTuple):
    """For each group of a family: its number of faces, its sum, its ideal sum, the least by which any
    numbering misses that, and the mean by which a shuffled one does.
    """

    sizes: Floats
    sums: Floats
    ideals: Floats
    least: Floats
    shuffled: Floats

    def nearness(self, group: int) -> Literal["best", "near", "far"]:
        """Return how near one group's sum is to its ideal, as `GroupSum` defines it."""
        miss = abs(self.sums[group] - self.ideals[group])
        if miss <= self.least[group] + _ROUNDING:
            return "best"
        return "near" if miss <= self.shuffled[group] / 2 else "far"


def group_sums(graph: OutcomeGraph, values: Sequence[Fraction | None], family: str) -> GroupSums:
    """Return the sums of one family of groups, for the value on each face. None is a re-roll face."""
    exact = rerolls_as_mean(values)
    worth, scale, halves = np.array(exact, dtype=float), scale_of(exact), group_weights(graph, family)
    weights = halves / WHOLE
    sizes = weights.sum(axis=1)
    ideals = sizes * worth.mean()
    steps = np.maximum(np.gcd.reduce(halves, axis=1), 1) / WHOLE * float(scale.step)  # between possible sums
    above_lowest = ideals - sizes * float(scale.lowest)
    least = np.abs(above_lowest - steps * np.round(above_lowest / steps))
    shuffles = np.random.default_rng(0).permuted(np.tile(np.sort(worth), (_SHUFFLES, 1)), axis=1)
    return GroupSums(
        sizes, weights @ worth, ideals, least, np.abs(shuffles @ weights.T - ideals).mean(axis=0)
    )


def evenness(graph: OutcomeGraph, values: Sequence[Fraction | None]) -> dict[str, Evenness]:
    """Return how even a numbering is, for each of the shown families that the shape has."""
    found = {}
    for family in SHOWN_FAMILIES:
        groups = group_sums(graph, values, family)
        if len(groups.sums):
            miss, shuffled = float(np.abs(groups.sums - groups.ideals).sum()), float(groups.shuffled.sum())
            is_best = miss <= float(groups.least.sum()) + _ROUNDING
            found[family] = Evenness(
                round(miss, 9), round(1 - miss / shuffled, 9) if shuffled else 1.0, is_best
            )
    return found
