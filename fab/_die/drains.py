"""Finds the two places where drains do least to a die's balance."""

from functools import cache

import numpy as np
import shapely

from fab._base.arrays import Floats
from fab._die.blank import WALL
from fab._die.clearance import keeps_apart
from fab._die.die import Die, Drain
from fab._shapes.convex_area import ConvexArea

_FROM_EDGE = 0.3  # mm
_FROM_LABEL = WALL + 0.1
_RINGS = 60  # places that are tried from a face's middle to its corner
_MOST_PLACES = 600  # on the whole die
_INSIDE = 0.05  # mm by which a hole's end clears the cavity's walls
_SHIFT_MATTERS = 3.0  # times as much as uneven inertia, both in the die's own units; from the simulator


def placed_drains(die: Die, wall: float, diameter: float) -> tuple[Drain, Drain] | None:
    """Return the pair of drains that harms the balance least, or None if no two have room.

    Opposite holes move the centroid least, and holes near the middle of a face change the inertia least.
    """
    drains = _candidate_drains(die, wall, diameter / 2)
    if not drains:
        return None
    faces = np.array([drain.face for drain in drains])
    points = np.array(
        [die.faces[drain.face].frame.to_die(np.array([*drain.centre, -wall / 2])) for drain in drains]
    )
    points /= die.blank.inradius
    idle = die.shape.idle_directions
    felt, squares = points - points @ idle.T @ idle, (points**2).sum(axis=1)
    harm = _SHIFT_MATTERS * np.linalg.norm(felt[:, None] + felt, axis=2) + squares[:, None] + squares
    harm[faces[:, None] >= faces] = np.inf
    is_clear = cache(lambda index: _is_clear(die, drains[index]))
    for pair in np.argsort(harm.round(9), axis=None, kind="stable")[: np.isfinite(harm).sum()].tolist():
        one, other = divmod(pair, len(drains))
        if (
            is_clear(one)
            and is_clear(other)
            and keeps_apart(die.drilled_face(drains[one]), [die.drilled_face(drains[other])])
        ):
            return drains[one], drains[other]
    return None


def _is_clear(die: Die, drain: Drain) -> bool:
    """Return whether a drain keeps a wall away from the pockets of the other faces."""
    others = (face.pockets for index, face in enumerate(die.faces) if index != drain.face)
    return keeps_apart(die.drilled_face(drain), others)


def _candidate_drains(die: Die, wall: float, radius: float) -> list[Drain]:
    """Return the free place nearest the middle in each slice of each face, and the places opposite those."""
    slices = 6 * max(_MOST_PLACES // 12 // len(die.faces), 1)
    bearings = np.exp(2j * np.pi * (np.arange(slices) / slices + 0.25))
    nearest: list[list[Drain]] = []
    for index, face in enumerate(die.faces):
        reach = np.hypot(*die.blank.flat_corners(index, face.frame).T).max()
        points = np.outer(bearings, np.linspace(0, reach, _RINGS)).view(np.float64).reshape(-1, 2)
        depths = _free_depths(die, index, wall, radius, points).reshape(slices, _RINGS)
        firsts = np.arange(slices) * _RINGS + np.isfinite(depths).argmax(axis=1)
        nearest.append(_drains_at(index, radius, points[firsts], depths.ravel()[firsts]))
    found = [drain for drains in nearest for drain in drains]
    for index, across in enumerate(die.shape.graph.opposites or ()):
        centres = np.reshape([drain.centre for drain in nearest[across]], (-1, 2))
        points = die.faces[index].frame.to_face(-die.faces[across].frame.to_die(centres))[:, :2]
        found += _drains_at(index, radius, points, _free_depths(die, index, wall, radius, points))
    return list(dict.fromkeys(found))


def _drains_at(face: int, radius: float, points: Floats, depths: Floats) -> list[Drain]:
    """Return a drain at each of the `points` (n, 2) of a face whose depth (n,) is finite."""
    rows = (np.column_stack([points, depths])[np.isfinite(depths)].round(9) + 0.0).tolist()
    return [Drain(face, (x, y), radius, depth) for x, y, depth in rows]


def _free_depths(die: Die, index: int, wall: float, radius: float, points: Floats) -> Floats:
    """Return `_drilling_depths`, but infinite wherever the face's edge or its label is in the way."""
    face = die.faces[index]
    room = die.blank.room(index, face.frame, 0, _FROM_EDGE + radius)
    is_free = np.asarray((points @ room.normals.T <= room.offsets).all(axis=1))
    if face.regions:
        is_free[is_free] = ~shapely.dwithin(
            face.artwork, shapely.points(points[is_free]), radius + _FROM_LABEL
        )
    depths = np.full(len(points), np.inf)
    depths[is_free] = _drilling_depths(die, index, wall, radius, points[is_free])
    return depths


def _drilling_depths(die: Die, index: int, wall: float, radius: float, points: Floats) -> Floats:
    """Return how many mm deep a hole at each point (n, 2) opens fully into the cavity; infinite if never."""
    frame = die.faces[index].frame
    core, rounding = die.blank.grown(-wall)
    if rounding:  # then it keeps to the cavity's flat, for the sake of the closed form
        flat = ConvexArea.of_polygon(die.blank.flat_corners(index, frame)).inset(radius + _INSIDE)
        return np.where((points @ flat.normals.T <= flat.offsets).all(axis=1), wall + _INSIDE, np.inf)
    normals = core.normals @ frame.rotation
    limits = core.offsets - core.normals @ frame.origin - radius * np.hypot(*normals[:, :2].T) - _INSIDE
    beyond, rise = points @ normals[:, :2].T - limits, normals[:, 2]
    above = rise > 1e-6
    depths = (beyond[:, above] / rise[above]).max(axis=1)
    is_inside = (beyond - depths[:, None] * rise < 1e-9).all(axis=1)
    return np.where(is_inside & (depths < 2 * wall + _INSIDE), depths, np.inf)
