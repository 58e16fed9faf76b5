"""A die and its rules in whole numbers: the one form that every solver reads.

Each distinct face value is a symbol, and a state holds one symbol for each face.
"""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

import numpy as np

from fab._base.arrays import Bools, Floats, Ints
from fab._numbering.die_kind import DieKind, Placement, rerolls_as_mean, scale_of
from fab._numbering.dipole import zero_dipole_rows
from fab._numbering.groups import WHOLE, group_weights
from fab._numbering.rules import (
    DIPOLE,
    PROTECTION_GOALS,
    SPREAD,
    WITHIN,
    Requirement,
    Rules,
    weighted_families,
)
from fab._numbering.scores import closeness, repulsion

# How far the conditions are broken, then each goal in order. Lower is better.
Cost: TypeAlias = tuple[float, ...]

# The widest range of values, in steps, whose sums stay exact in every solver.
MAX_STEPS = 10_000

_DIPOLE_DIGITS = 7
# Shares of one face's largest effect. The annealer cools until it tells apart changes as small as these.
_STEP_OF_MEAN, _STEP_OF_VALUE = 0.25, 0.025
_LARGEST_EFFECT = 2000  # what a defect does to the faces is rounded to whole numbers up to this


@dataclass(frozen=True, eq=False)
class SumBounds:
    """Each row of `weights`, times the faces' offsets from the mean, should lie from `low` to `high`.

    A row stands for `copies` groups whose sums rise and fall together. Sums move in whole steps, so
    none can fall strictly between `-below` and `above`.
    """

    weights: Ints
    low: Ints
    high: Ints
    below: Ints
    above: Ints
    copies: Ints

    def excess(self, offsets: Ints) -> int:
        """Return the total by which the sums lie outside their bounds, given each face's offset."""
        sums = self.weights @ offsets
        return int(self.copies @ np.maximum(0, np.maximum(self.low - sums, sums - self.high)))


@dataclass(frozen=True, eq=False)
class WorstCase:
    """A goal of protection. `effects` (directions, faces) is what a defect does to each face's chance, and
    each row of `readings` (n, symbols) is what the symbols count for in one figure, such as the mean roll.

    `unit` is about what one swap of near values changes the cost by.
    """

    effects: Ints
    readings: Ints
    unit: float

    def cost(self, state: Ints) -> int:
        """Return the most that any figure moves, in any direction, for a symbol on each face."""
        return int(np.abs(self.effects @ self.readings[:, state].T).max())


class NumberingProblem:
    """A die and its rules as whole numbers. `symbols` are the distinct values, and `counts` their copies.
    `levels` gives each symbol in steps above the lowest, and `offsets` from the mean, times its denominator.

    `in_order` is the state with its symbols sorted, and `numbered` marks the symbols that are no re-roll.

    `chances` is needed for a goal of protection. For `shift` or `squash` it has (directions, faces) each
    face's chance under that defect, as a multiple of the fair one.
    """

    def __init__(self, kind: DieKind, rules: Rules, chances: Mapping[str, Floats] = {}) -> None:
        self.kind, self.rules, self.graph, self._chances = kind, rules, kind.graph, chances
        faces = kind.face_values
        copies = Counter(faces)
        self.symbols: Placement = tuple(copies)
        self.counts: Ints = np.array(list(copies.values()))
        self.in_order: Ints = np.repeat(np.arange(len(self.symbols)), self.counts)
        self.numbered = np.array([symbol is not None for symbol in self.symbols])
        self.scale = scale_of(rerolls_as_mean(faces))
        worth = [kind.mean if symbol is None else symbol for symbol in self.symbols]
        self.levels: Ints = np.array([self.scale.level(value) for value in worth])
        self.mean_level = Fraction(int(self.levels @ self.counts), len(faces))
        self.offsets: Ints = self.levels * self.mean_level.denominator - self.mean_level.numerator
        # What one step of the values adds to a row's sum.
        self.unit = 2 * WHOLE * self.mean_level.denominator
        self._widest = (
            len(faces) * int(self.levels.max()) + 1
        )  # steps; beyond any sum, so it caps typed limits
        self.gap = min(math.ceil(rules.min_gap / self.scale.step), self._widest)
        self.opposite_faces: Ints = np.array(self.graph.opposite_pairs)
        self.edges: Ints = np.array(self.graph.edges, dtype=np.int64).reshape(-1, 2)
        self.apart = [(self.symbols.index(a), self.symbols.index(b)) for a, b in rules.apart]

    def with_opposites(self, rule: str) -> "NumberingProblem":
        """Return the same problem under this rule for opposite faces."""
        if rule == self.rules.opposite:
            return self
        return NumberingProblem(self.kind, replace(self.rules, opposite=rule), self._chances)

    def placement(self, state: Ints) -> Placement:
        """Return the value on each face, given a state of symbol indices (faces,)."""
        return tuple(self.symbols[symbol] for symbol in state)

    def may_oppose(self, opposite: str) -> Ints:
        """Return a matrix over pairs of symbols: 1 where the named rule lets them lie on opposite faces."""
        a, b = np.meshgrid(self.levels, self.levels)
        top = self.levels.max()
        both_rerolls = np.outer(~self.numbered, ~self.numbered)
        one_step = int(scale_of(self.symbols).step / self.scale.step)
        both_numbered = np.outer(self.numbered, self.numbered)
        gap = min(math.floor(self.rules.opposite_gap / self.scale.step), self._widest)
        allowed: dict[str, Bools] = {
            "any": a >= 0,
            "sum": a + b == top,
            "close": both_numbered & (abs(a - b) == one_step) | both_rerolls,
            WITHIN: both_numbered & (abs(a - b) <= gap) | both_rerolls,
            "equal": a == b,
            "extremes": (np.maximum(a, b) < top) | (np.minimum(a, b) == 0),
        }
        return allowed[opposite].astype(np.int64)

    def pairs(self, opposite: str) -> Ints | None:
        """Return all the symbols in pairs (n, 2) that keep a rule for opposite faces, or None if they cannot.

        Sorted values leave no choice: close ones pair with the next, the others with the furthest.
        """
        ranked, is_near = self.in_order, opposite in ("close", WITHIN)
        if not is_near:
            ranked = ranked[np.argsort(self.levels[ranked], kind="stable")]
        allowed = self.may_oppose(opposite)
        left, found = ranked.tolist(), []
        while left:
            first = left.pop(0)
            partners = [symbol for symbol in left if allowed[first, symbol]]
            if not partners:
                return None
            partner = partners[0 if is_near else -1]
            found.append((first, partner))
            left.remove(partner)
        return np.array(found)

    @cached_property
    def touch_penalty(self) -> Ints:
        """For each two symbols, by how much they break the rules if they share an edge."""
        short = np.maximum(0, self.gap - np.abs(np.subtract.outer(self.levels, self.levels)))
        penalty: Ints = short * np.outer(self.numbered, self.numbered)
        for a, b in self.apart:
            penalty[a, b] = penalty[b, a] = penalty[a, b] + max(2, self.levels.max() // 4)
        return penalty * self.unit

    @cached_property
    def repulsion(self) -> Ints:
        """How strongly each two symbols repel. A symbol that repels no other face has a row of zeros."""
        firsts = np.cumsum(self.counts) - self.counts
        between_faces = repulsion(self.kind.face_values)
        repels = np.count_nonzero(between_faces[firsts], axis=1) > 1
        between_symbols: Ints = between_faces[np.ix_(firsts, firsts)] * repels
        return between_symbols

    @cached_property
    def dipole_limit(self) -> float | None:
        """The longest dipole allowed, in steps, or None. A limit of zero is among the `conditions`."""
        limits = [rule.tolerance for rule in self.rules.require if rule.family == DIPOLE and rule.tolerance]
        return min(float(min(limits) / self.scale.step), self._widest) if limits else None

    @cached_property
    def conditions(self) -> SumBounds:
        """The bounds on sums that every layout must meet."""
        return self._merged([row for rule in self.rules.require for row in self._bounded_groups(rule)])

    @cached_property
    def goal_rows(self) -> dict[str, SumBounds]:
        """The rows whose excess is each family's deviation. The dipole's have none only when it is zero."""
        found = {}
        for goal in self.rules.minimise:
            if goal not in (SPREAD, *PROTECTION_GOALS):
                bounded: list[tuple[Ints, int, int]] = []
                for family, weight in weighted_families(goal):  # a weight counts each group so many times
                    bounded += self._bounded_groups(Requirement(family, Fraction(0))) * weight
                found[goal] = self._merged(bounded)
        return found

    @cached_property
    def worst_cases(self) -> dict[str, WorstCase]:
        """The goals of protection. Re-rolls count to the first order only."""
        return {goal: self._worst_case(goal) for goal in self.rules.minimise if goal in PROTECTION_GOALS}

    def dipole(self, state: Ints) -> float:
        """Return the length in steps of the sum of face normals times values; 0 only if exactly so."""
        offsets = self.offsets[state]
        if not (zero_dipole_rows(self.graph) @ offsets).any():
            return 0.0
        length = float(np.linalg.norm(self.levels[state] @ self.graph.directions))
        return max(round(length, _DIPOLE_DIGITS), 10**-_DIPOLE_DIGITS)

    def cost(self, state: Ints) -> Cost:
        """Return how far a state breaks the conditions, and then its cost for each goal in order."""
        offsets = self.offsets[state]
        broken = float(self.conditions.excess(offsets) + self.touch_penalty[*state[self.edges.T]].sum())
        if self.dipole_limit is not None:
            broken += max(0.0, self.dipole(state) - self.dipole_limit) * self.unit
        costs = [broken]
        for goal in self.rules.minimise:
            if goal == DIPOLE:
                costs.append(self.dipole(state))
            elif goal == SPREAD:
                costs.append(int((closeness(self.graph) * self.repulsion[np.ix_(state, state)]).sum()) // 2)
            elif goal in self.worst_cases:
                costs.append(self.worst_cases[goal].cost(state))
            else:
                costs.append(self.goal_rows[goal].excess(offsets))
        return tuple(costs)

    @cached_property
    def floors(self) -> Cost:
        """A lower bound on each stage of the cost, which follows from sums moving in whole steps."""
        least = {goal: r.copies @ np.minimum(r.above, r.below) for goal, r in self.goal_rows.items()}
        return (0, *(int(least.get(goal, 0)) for goal in self.rules.minimise))

    def _worst_case(self, goal: str) -> WorstCase:
        """Return one goal of protection in whole numbers."""
        defect, _, of_values = goal.partition("-")
        changes = self._chances[defect] - 1
        effects = np.rint(changes * _LARGEST_EFFECT / max(np.abs(changes).max(), 1e-12)).astype(np.int64)
        effects = np.unique(effects, axis=0)
        if not of_values:
            return WorstCase(
                effects, self.offsets[None], _LARGEST_EFFECT * self.mean_level.denominator * _STEP_OF_MEAN
            )
        # A value's own faces, each by its share, less the same of all the numbered faces.
        copies = self.counts[self.numbered]
        whole = math.lcm(int(copies.sum()), *copies.tolist())
        own = np.eye(len(self.symbols), dtype=np.int64)[self.numbered] * (whole // copies[:, None])
        readings = own if self.numbered.all() else own - self.numbered * (whole // copies.sum())
        return WorstCase(effects, readings, _LARGEST_EFFECT * whole / copies.max() * _STEP_OF_VALUE)

    def _bounded_groups(self, rule: Requirement) -> list[tuple[Ints, int, int]]:
        """Return each group of a requirement as its weights and the lowest and highest sum allowed."""
        if rule.family == DIPOLE:
            return [] if rule.tolerance else [(row * WHOLE, 0, 0) for row in zero_dipole_rows(self.graph)]
        bounded = []
        for row in group_weights(self.graph, rule.family):
            ideal = self.mean_level * int(row.sum()) / WHOLE
            if rule.tolerance is None:
                low, high = math.floor(ideal) - ideal, math.ceil(ideal) - ideal
            else:
                high = min(rule.tolerance / self.scale.step, Fraction(self._widest))
                low = -high
            bounded.append((row, math.ceil(low * self.unit), math.floor(high * self.unit)))
        return bounded

    def _merged(self, bounded: list[tuple[Ints, int, int]]) -> SumBounds:
        """Return the groups as `SumBounds`. The part of each row that the rule for opposites fixes is
        dropped, so that mirror images coincide and count as copies of one row.
        """
        merged: Counter[tuple[int, ...]] = Counter()
        for row, low, high in bounded:
            across = row[list(self.graph.opposites)] if self.graph.opposites else row
            # The rule `sum` fixes the part that is even across opposites, and `equal` the part that is odd.
            even, odd = row + across, row - across
            even_varies = self.rules.opposite != "sum" and bool(np.ptp(even))
            weights = even * even_varies + odd * (self.rules.opposite != "equal")
            # Every sum that the row can have is `some_sum` plus a multiple of `stride`.
            stride = 2 * int(np.gcd.reduce(row - row[0])) * self.mean_level.denominator or 1
            some_sum = 2 * int(row @ self.offsets[self.in_order])
            below, above = -some_sum % stride, some_sum % stride
            mirrored = (*(-weights).tolist(), -high, -low, above, below)
            merged[max((*weights.tolist(), low, high, below, above), mirrored)] += 1
        table = np.array(list(merged), dtype=np.int64).reshape(-1, self.graph.sides + 4)
        copies = np.array(list(merged.values()), dtype=np.int64)
        return SumBounds(table[:, :-4], table[:, -4], table[:, -3], table[:, -2], table[:, -1], copies)
