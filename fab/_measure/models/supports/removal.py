"""Finds a model's supports and takes them off, whether united with its dice or shells of their own."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import ConvexHull

from fab._base.arrays import Floats, Ints, unit
from fab._measure.models.hulls import deepest_hollow
from fab._measure.models.mesh_arrays import component_labels, indices_by_label
from fab._measure.models.shells import ClosedShell
from fab._measure.models.supports.cores import (
    BEYOND_MARKS,
    MARK_DEPTH,
    Core,
    CreasedShell,
    find_cores,
    heights_above,
)
from fab._measure.models.supports.severing import cut_off_supports
from fab._solids.mesh.manifolds import to_solid_or_empty, union

_GAP = 0.03  # of a die's width; a slicer may leave some air above a support
_DENSEST = 0.6  # of the room that they take up; anything denser is a part of the body
_FINE_MESH, _BARE = 100_000, 0.93
_DEEPEST_MARK = 2.0  # mm; a deeper one only costs the time of the search
_LEAST_ONE_SIDED = 0.3
_LEAST_HELD = 0.02  # of the room that supports take up; smaller lumps are only details of a die
_LEAST_SIZE = 1.25  # of a die's radius; what is smaller every way may be a stud, a loop or a tall mark
_LARGEST_RADIUS = 12.0  # mm that count for that; a large die with small faces stands on a small raft


class _Separation(NamedTuple):
    """What takes the place of each shell that changes, and the corners of what came off."""

    changes: dict[ClosedShell, list[ClosedShell]]
    points: Floats


def without_supports(shells: list[ClosedShell]) -> list[ClosedShell]:
    """Return the shells without supports, in the same order. Each die that had any `was_supported`."""
    changes: dict[ClosedShell, list[ClosedShell]] = {}
    for cluster in _clusters(shells):
        cores = [] if _is_plainly_unsupported(cluster) else find_cores(cluster)
        if cores and (separation := _separate(cluster, cores)) and _are_supports(separation, cores):
            changes |= separation.changes
    return [kept for shell in shells for kept in changes.get(shell, [shell])]


def _clusters(shells: list[ClosedShell]) -> list[list[ClosedShell]]:
    """Group the shells whose bounding boxes all but touch."""
    shells = [shell for shell in shells if shell.volume > 0]
    groups = indices_by_label(component_labels(_near_pairs(shells), len(shells))) if shells else []
    return [[shells[at] for at in group] for group in groups]


def _is_plainly_unsupported(cluster: list[ClosedShell]) -> bool:
    """Whether this is a fine mesh that all but fills its hull, so that the slow search can be skipped."""
    largest = max(cluster, key=lambda shell: shell.volume)
    if len(largest.mesh.triangles) < _FINE_MESH:
        return False
    hull = ConvexHull(np.concatenate([shell.mesh.vertices for shell in cluster]))
    # A large die fills its hull even on its supports, but its underside then lies deep within.
    return bool(largest.volume > _BARE * hull.volume) and deepest_hollow(largest.mesh, hull) < _DEEPEST_MARK


def _near_pairs(shells: list[ClosedShell]) -> Ints:
    """Return the index pairs (n, 2) of shells whose bounding boxes all but touch."""
    low, high = np.stack([shell.box for shell in shells], axis=1)
    margin = _GAP * (high - low).min(axis=1, keepdims=True)
    low, high = low - margin, high + margin
    plans = shapely.box(low[:, 0], low[:, 1], high[:, 0], high[:, 1])
    one, other = shapely.STRtree(plans).query(plans)
    is_near = (low[one, 2] <= high[other, 2]) & (low[other, 2] <= high[one, 2])
    return np.column_stack([one[is_near], other[is_near]])


def _separate(cluster: list[ClosedShell], cores: list[Core]) -> _Separation | None:
    """Part the `cores` from whatever reaches far from them. None if nothing does, or it will not come off."""
    surfaces = {core.surface.shell: core.surface for core in cores}
    loose = _loose_supports([shell for shell in cluster if shell not in surfaces], cores)
    changes: dict[ClosedShell, list[ClosedShell]] = {shell: [] for shell in loose}
    points = [shell.mesh.vertices for shell in loose]
    loose_points = np.concatenate([np.empty((0, 3)), *points])
    for shell, surface in surfaces.items():
        its_cores = [core for core in cores if core.surface is surface]
        is_far = heights_above(its_cores, surface.vertices) > BEYOND_MARKS
        if is_far.any():
            if not (dice := cut_off_supports(surface, its_cores)):
                return None
            changes[shell] = [replace(die, was_supported=True) for die in dice]
            points.append(surface.vertices[is_far])
        elif (heights_above(its_cores, loose_points) < BEYOND_MARKS).any():
            changes[shell] = [replace(shell, was_supported=True)]
    is_any_held = any(changes.values())
    return _Separation(changes, np.concatenate(points)) if is_any_held else None


def _loose_supports(shells: list[ClosedShell], cores: list[Core]) -> list[ClosedShell]:
    """Return the shells that reach far from every die, and the tips that they carry."""
    highest = np.array([heights_above(cores, shell.mesh.vertices).max() for shell in shells])
    if not (highest > BEYOND_MARKS).any():
        return []
    facing = cores[0].surface.shell.moments.total  # a void faces the other way
    outside = [
        (shell, height > BEYOND_MARKS)
        for shell, height in zip(shells, highest, strict=True)
        if height > BEYOND_MARKS
        or (height > -MARK_DEPTH and shell.moments.total * facing > 0 and not _is_label(shell, cores))
    ]
    labels = component_labels(_near_pairs([shell for shell, _ in outside]), len(outside))
    reaching = {label for label, (_, is_far) in zip(labels, outside, strict=True) if is_far}
    return [shell for label, (shell, _) in zip(labels, outside, strict=True) if label in reaching]


def _is_label(shell: ClosedShell, cores: list[Core]) -> bool:
    """Whether the shell has a top that is level with a die's face, as an inlay or a raised label has."""
    surface = CreasedShell(shell)
    areas, middles = surface.areas, surface.corners.mean(axis=1)
    return any(areas @ core.lies_level(middles, surface.normals) > 0.1 * areas.sum() for core in cores)


def _are_supports(separation: _Separation, cores: list[Core]) -> bool:
    """Whether what came off is mostly air and lies to one side, unlike a slab of the die or its spikes."""
    volume = sum(old.volume - sum(die.volume for die in new) for old, new in separation.changes.items())
    dice = np.concatenate([core.points for core in cores])
    held = sum(core.volume for core in cores)
    room = ConvexHull(np.concatenate([dice, separation.points])).volume - held
    width = np.ptp(separation.points, axis=0).max() / min(_LARGEST_RADIUS, *(core.radius for core in cores))
    heights = heights_above(cores, separation.points)
    if max(width, heights.max()) < _LEAST_SIZE or held < _LEAST_HELD * room:
        return False
    if volume >= _DENSEST * room:  # loose ones overlap, and what they share has been counted twice
        loose = [old for old, new in separation.changes.items() if not new]
        united = union([to_solid_or_empty(old.outward) for old in loose])
        volume += united.volume() - sum(old.volume for old in loose)
    far = separation.points[heights > BEYOND_MARKS]
    sidedness = np.linalg.norm(unit(far - dice.mean(axis=0)).mean(axis=0))
    return bool(volume < _DENSEST * room and (len(cores) > 1 or sidedness > _LEAST_ONE_SIDED))
