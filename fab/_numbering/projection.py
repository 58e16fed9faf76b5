"""Finds large layouts whose sums are all ideal, where annealing and CP-SAT stall.

With opposites summing alike, such a layout is a point in two sets at once: the signed orderings of
the pairs' differences, onto which sorting projects, and the flat in which every sum is ideal.
The relaxed Douglas-Rachford iteration reflects through one set after the other until they meet.
"""

from itertools import takewhile

import numpy as np

from fab._base.arrays import Ints
from fab._numbering.problem import NumberingProblem, SumBounds

_WALKERS = 64
_RELAXATION = 0.6
_MIN_FREEDOM = 0.4  # with a smaller share of the dimensions left, there is seldom a solution
_WORK_PER_STEP = 2500  # for each pair, in the annealer's units
# On this grid every product and sum is exact, so the path does not depend on the BLAS library.
_GRID = 2**20
_PLACE_BITS = 7


class Projector:
    """Runs many Douglas-Rachford walkers at once towards a layout whose sums in `stages` are all ideal."""

    def __init__(self, problem: NumberingProblem, pairs: Ints, stages: list[SumBounds]) -> None:
        self.stages = len(stages)
        self._ends, self._pairs = problem.opposite_faces, pairs[::-1]
        differences = np.diff(problem.offsets[self._pairs]).ravel()
        stretch = max(1, _GRID // max(1, differences.max()))
        self._ranked = (differences * stretch).astype(float)
        self._equations = _equations(problem, stages).T.astype(float)
        self._below = np.concatenate([rows.below for rows in stages]) * stretch
        self._above = np.concatenate([rows.above for rows in stages]) * stretch
        inverse = np.linalg.pinv(self._equations, rcond=1e-11)
        self._inverse = np.rint(inverse * _GRID) / _GRID
        self._along_flat = np.rint((np.eye(len(pairs)) - self._equations @ inverse) * _GRID) / _GRID

    def run(self, random: np.random.Generator, work: float) -> Ints:
        """Return the state of the first ideal layout that any walker meets, or else of the nearest to one."""
        size = len(self._pairs)
        places, rows = np.arange(size), size * np.arange(_WALKERS)[:, None]
        # Where an ideal falls between two sums, each walker settles on one of them.
        targets = np.where(random.integers(2, size=(_WALKERS, len(self._above))), self._above, -self._below)
        on_flat, middle = targets @ self._inverse, (self._above - self._below) / 2
        ideal = np.sum(self._above + self._below) / 2
        points = random.integers(-_GRID, _GRID, (_WALKERS, size)).astype(float)
        placed = np.empty_like(points)
        least, best = np.inf, points[0]
        for _ in range(max(1, int(work / (_WORK_PER_STEP * size)))):
            keys = np.abs(points).astype(np.int64) << _PLACE_BITS | places  # quicker to sort than to argsort
            keys.sort()
            placed.ravel()[rows + (keys & 2**_PLACE_BITS - 1)] = self._ranked
            np.copysign(placed, points, out=placed)
            misses = np.abs(placed @ self._equations - middle).sum(axis=1)
            if misses.min() < least:
                least, best = misses.min(), placed[misses.argmin()].copy()
                if least <= ideal:
                    break
            points += np.rint(_RELAXATION * ((2 * placed - points) @ self._along_flat + on_flat - placed))
        order = np.argsort(np.abs(best), kind="stable")
        state = np.empty(2 * size, dtype=np.int64)
        state[self._ends[order]] = np.where(best[order, None] > 0, self._pairs[:, ::-1], self._pairs)
        return state


def projector(problem: NumberingProblem) -> Projector | None:
    """Return a `Projector` for the conditions and the leading goals, or None if the rules do not suit one."""
    suits = problem.rules.opposite in ("any", "sum", "extremes") and not problem.touch_penalty.any()
    if not suits or problem.graph.opposites is None or (pairs := problem.pairs("sum")) is None:
        return None
    summed = problem.with_opposites("sum")
    leading = takewhile(summed.goal_rows.__contains__, problem.rules.minimise)
    stages = [summed.conditions, *(summed.goal_rows[goal] for goal in leading)]
    while stages:
        equations = _equations(summed, stages)
        if equations.any() and np.linalg.matrix_rank(equations) <= (1 - _MIN_FREEDOM) * len(pairs):
            return Projector(summed, pairs, stages)
        stages.pop()
    return None


def _equations(problem: NumberingProblem, stages: list[SumBounds]) -> Ints:
    """Return the sums' weights (rows, pairs) on each opposite pair's difference, read from one face."""
    return np.vstack([rows.weights for rows in stages])[:, problem.opposite_faces[:, 0]]
