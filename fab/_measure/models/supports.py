"""Takes dice off their fins, pillars, trees and rafts, whether united with them or shells of their own."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import ConvexHull

from fab._base.arrays import Floats, Ints, unit
from fab._measure.models.cores import FAR, MARKS, Core, Patched, find_cores, heights_above
from fab._measure.models.severing import severed
from fab._measure.models.shells import Shell, connected
from fab._solids.mesh.manifolds import to_solid_or_empty, union

_GAP = 0.03  # of a die's width; a slicer may leave some air above a support
_DENSEST = 0.6  # of the room that they take up; anything denser is a part of the body
_FINE_MESH, _BARE = 100_000, 0.93
_LEAST_ONE_SIDED = 0.3
_LEAST_HELD = 0.02  # of the room that supports take up; smaller lumps are only details of a die
_LEAST_SIZE = 1.25  # of a die's radius; what is smaller every way may be a stud, a loop or a tall mark


class _Parted(NamedTuple):
    """What takes the place of each shell that changes, and the corners of what came off."""

    changes: dict[Shell, list[Shell]]
    points: Floats


def without_supports(shells: list[Shell]) -> list[Shell]:
    """In the same order. Each die that stood on any is marked `was_supported`."""
    changes: dict[Shell, list[Shell]] = {}
    for cluster in _clusters(shells):
        cores = [] if _is_plainly_bare(cluster) else find_cores(cluster)
        if cores and (parted := _parted(cluster, cores)) and _are_supports(parted, cores):
            changes |= parted.changes
    return [own for shell in shells for own in changes.get(shell, [shell])]


def _clusters(shells: list[Shell]) -> list[list[Shell]]:
    """Those whose boxes all but touch."""
    shells = [shell for shell in shells if shell.volume > 0]
    if not shells:
        return []
    labels = connected(_near_pairs(shells, _GAP), len(shells))
    order = np.argsort(labels, kind="stable")
    return [[shells[at] for at in own] for own in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)]


def _is_plainly_bare(cluster: list[Shell]) -> bool:
    """Spares a fine mesh the search, if it all but fills its hull."""
    largest = max(cluster, key=lambda shell: shell.volume)
    if len(largest.mesh.triangles) < _FINE_MESH:
        return False
    hull = ConvexHull(np.concatenate([shell.mesh.vertices for shell in cluster]))
    return bool(largest.volume > _BARE * hull.volume)


def _near_pairs(shells: list[Shell], gap: float) -> Ints:
    low = np.array([shell.mesh.vertices.min(axis=0) for shell in shells])
    high = np.array([shell.mesh.vertices.max(axis=0) for shell in shells])
    margin = gap * (high - low).min(axis=1, keepdims=True)
    low, high = low - margin, high + margin
    plans = shapely.box(low[:, 0], low[:, 1], high[:, 0], high[:, 1])
    one, other = shapely.STRtree(plans).query(plans)
    is_near = (low[one, 2] <= high[other, 2]) & (low[other, 2] <= high[one, 2])
    return np.column_stack([one[is_near], other[is_near]])


def _parted(cluster: list[Shell], cores: list[Core]) -> _Parted | None:
    owners = {core.owner.shell: core.owner for core in cores}
    loose = _loose_supports([shell for shell in cluster if shell not in owners], cores)
    changes: dict[Shell, list[Shell]] = {shell: [] for shell in loose}
    points = [shell.mesh.vertices for shell in loose]
    held = np.concatenate([np.empty((0, 3)), *points])
    for shell, owner in owners.items():
        own = [core for core in cores if core.owner is owner]
        is_far = heights_above(own, owner.vertices) > FAR
        if is_far.any():
            if not (dice := severed(owner, own)):
                return None
            changes[shell] = [replace(die, was_supported=True) for die in dice]
            points.append(owner.vertices[is_far])
        elif (heights_above(own, held) < FAR).any():
            changes[shell] = [replace(shell, was_supported=True)]
    is_any_held = any(changes.values())
    return _Parted(changes, np.concatenate(points)) if is_any_held else None


def _loose_supports(shells: list[Shell], cores: list[Core]) -> list[Shell]:
    """Those that reach far from every die, and the tips that they carry."""
    highest = np.array([heights_above(cores, shell.mesh.vertices).max() for shell in shells])
    if not (highest > FAR).any():
        return []
    facing = cores[0].owner.shell.moments.total  # a void faces the other way
    outside = [
        (shell, height > FAR)
        for shell, height in zip(shells, highest, strict=True)
        if height > FAR
        or (height > -MARKS and shell.moments.total * facing > 0 and not _is_label(shell, cores))
    ]
    labels = connected(_near_pairs([shell for shell, _ in outside], _GAP), len(outside))
    reaching = {label for label, (_, is_far) in zip(labels, outside, strict=True) if is_far}
    return [shell for label, (shell, _) in zip(labels, outside, strict=True) if label in reaching]


def _is_label(shell: Shell, cores: list[Core]) -> bool:
    """An inlay or a raised label has a level top."""
    own = Patched(shell)
    middles = own.corners.mean(axis=1)
    return any(own.areas @ core.is_level(middles, own.normals) > 0.1 * own.areas.sum() for core in cores)


def _are_supports(parted: _Parted, cores: list[Core]) -> bool:
    """Supports are mostly air and lie to one side, unlike a slab of the die itself or spikes all round it."""
    volume = sum(old.volume - sum(die.volume for die in new) for old, new in parted.changes.items())
    dice = np.concatenate([core.points for core in cores])
    held = sum(core.volume for core in cores)
    room = ConvexHull(np.concatenate([dice, parted.points])).volume - held
    width = np.ptp(parted.points, axis=0).max() / min(core.radius for core in cores)
    if max(width, heights_above(cores, parted.points).max()) < _LEAST_SIZE or held < _LEAST_HELD * room:
        return False
    if volume >= _DENSEST * room:  # loose ones overlap, and what they share has been counted twice
        loose = [old for old, new in parted.changes.items() if not new]
        volume += union([to_solid_or_empty(old.outward) for old in loose]).volume() - sum(
            old.volume for old in loose
        )
    far = parted.points[heights_above(cores, parted.points) > FAR]
    sidedness = np.linalg.norm(unit(far - dice.mean(axis=0)).mean(axis=0))
    return bool(volume < _DENSEST * room and (len(cores) > 1 or sidedness > _LEAST_ONE_SIDED))
