"""The least sanding that brings a die's readings close enough together."""

import math
from bisect import bisect_left
from collections.abc import Callable
from itertools import permutations
from typing import NamedTuple

import numpy as np

from fab._base.arrays import Floats, cross
from fab._measure.callipers.gauges import Gauges
from fab._measure.callipers.results import Sanding

_STEP = 0.01  # mm, which callipers show


class SandingPlan(NamedTuple):
    steps: tuple[Sanding, ...]
    lengths: Floats  # once it is done


def can_be_sanded(gauges: Gauges) -> bool:
    """Whether sanding can even its readings: they are of parallel faces, or it is a tetrahedron."""
    return gauges.are_pairs or gauges.is_tetrahedron


def least_sanding(gauges: Gauges, lengths: Floats, is_good_enough: Callable[[Floats], bool]) -> SandingPlan:
    """Return the plan with the least sanding after which the readings in mm pass `is_good_enough`.

    If none passes, it is the plan that makes `lengths` even.
    """
    plan_for = _sand_pairs if gauges.are_pairs else _sand_on_a_slant
    spread = np.ptp(lengths / gauges.nominal) * gauges.nominal.mean()
    spreads = [step * _STEP for step in range(math.ceil(spread / _STEP), -1, -1)]
    first = bisect_left(
        spreads, True, key=lambda left: is_good_enough(plan_for(gauges, lengths, left).lengths)
    )
    return plan_for(gauges, lengths, spreads[min(first, len(spreads) - 1)])


def _sand_pairs(gauges: Gauges, lengths: Floats, spread: float) -> SandingPlan:
    """Plan to bring the pairs within `spread` mm. Half comes off each face, as either may be the high one."""
    highest = (lengths / gauges.nominal).min() * gauges.nominal + spread
    excess = np.maximum(lengths - highest, 0).round(3)
    steps = tuple(
        Sanding(name, float(mm / 2))
        for gauge, mm in zip(gauges.each, excess, strict=True)
        for name in gauge.names
        if mm
    )
    return SandingPlan(steps, lengths - excess)


def _sand_on_a_slant(gauges: Gauges, lengths: Floats, spread: float) -> SandingPlan:
    """Plan to bring a tetrahedron within `spread` mm by tilting faces, for even sanding only shrinks it."""
    from scipy.optimize import linprog

    shape = gauges.die.shape
    outcomes = [gauge.outcomes[0] for gauge in gauges.each]
    points = shape.solid.vertices[(shape.tops[outcomes] @ shape.solid.vertices.T).argmax(axis=1)]
    moves = list(permutations(range(4), 2))
    effects = np.column_stack([_tilt_effect(points, face, corner) for face, corner in moves])
    below_lowest = np.column_stack([-effects, np.ones(4)])  # the last unknown is the lowest reading
    best = linprog(
        [1] * len(moves) + [0],
        A_ub=np.vstack([below_lowest, -below_lowest]),
        b_ub=np.concatenate([lengths, spread - lengths]),
    )
    depths = best.x[:-1].round(2)
    steps = tuple(
        Sanding(gauges.each[face].names[0], float(mm), gauges.each[corner].names[0])
        for (face, corner), mm in zip(moves, depths, strict=True)
        if mm
    )
    return SandingPlan(steps, lengths + effects @ depths)


def _tilt_effect(points: Floats, face: int, corner: int) -> Floats:
    """Return the change in each height, for a unit of depth sanded off `face` at one `corner`."""
    share, moved = 1e-6, points.copy()
    moved[corner] += share * (points[face] - points[corner])
    before = _tetrahedron_heights(points)
    return np.asarray((_tetrahedron_heights(moved) - before) / (share * before[face]))


def _tetrahedron_heights(points: Floats) -> Floats:
    """Return the height of each of four `points` above the plane of the other three."""
    a, b, c = (np.roll(points, -step, axis=0) for step in (1, 2, 3))
    normals = cross(b - a, c - a)
    return np.asarray(np.abs(((points - a) * normals).sum(axis=1)) / np.linalg.norm(normals, axis=1))
