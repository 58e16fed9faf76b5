"""Finds the two places where drains do least to a die's balance, of which one may have to be a vent."""

from collections.abc import Collection, Iterator
from functools import cache

import numpy as np
import shapely

from fab._base.arrays import Bools, Floats
from fab._die.blank import WALL
from fab._die.clearance import keeps_apart, stays_inside
from fab._die.die import Die, Drain
from fab._shapes.convex_area import ConvexArea

_FROM_EDGE = 0.3  # mm
_VENT_FROM_EDGE = 0.2  # mm; just clear of a fin, since every tenth leaves more of the cavity below it
_FROM_LABEL = WALL + 0.1
_RINGS = 60  # places that are tried from a face's middle to its corner
_MOST_PLACES = 600  # on the whole die
_INSIDE = 0.05  # mm by which a hole's end clears the cavity's walls
_SHIFT_MATTERS = 3.0  # times as much as uneven inertia, both in the die's own units; from the simulator
_VENT_GAPS = np.arange(-0.1, 4, 0.1)  # mm from the cavity's lowest point to a vent's edge, in the order tried
_VENT_PLACES = 41  # on each face, at each gap


def placed_drains(
    die: Die, wall: float, diameter: float, spared: Collection[int], down: Floats | None
) -> tuple[Drain, Drain] | None:
    """Return the pair of drains that harms the balance least, or None if no two have room.

    None is in a `spared` face. If the die is printed with `down` towards the plate, the first is a vent, as
    low in the cavity as it has room to be.
    """
    radius = diameter / 2
    drains = [drain for drain in _candidate_drains(die, wall, radius) if drain.face not in spared]
    for vents in () if down is None else _candidate_vents(die, wall, radius, spared, down):
        opposite = [
            drain
            for index, points in _opposite_places(die, vents)
            if index not in spared
            for drain in _vents_at(die, index, wall, radius, points)
        ]
        if pair := _best_pair(die, wall, vents, opposite + drains):
            return pair
    return _best_pair(die, wall, drains, drains)


def _best_pair(
    die: Die, wall: float, firsts: list[Drain], seconds: list[Drain]
) -> tuple[Drain, Drain] | None:
    """Return the one of `firsts` and the one of `seconds` that have room and do least harm, or None.

    Opposite holes move the centroid least, and holes near the middle of a face change the inertia least.
    """
    if not (firsts and seconds):
        return None
    drains, split = firsts + seconds, len(firsts)
    faces = np.array([drain.face for drain in drains])
    points = np.array(
        [die.faces[drain.face].frame.to_die(np.array([*drain.centre, -wall / 2])) for drain in drains]
    )
    points /= die.blank.inradius
    idle = die.shape.idle_directions
    felt = points - points @ idle.T @ idle  # the part of each that can favour an outcome
    squares = (points**2).sum(axis=1)
    shifts = np.linalg.norm(felt[:split, None] + felt[split:], axis=2)
    harm = _SHIFT_MATTERS * shifts + squares[:split, None] + squares[split:]
    # The two need different faces, and where both come from one list, each pair counts only once.
    is_barred = np.greater_equal if firsts is seconds else np.equal
    harm[is_barred(faces[:split, None], faces[split:])] = np.inf
    is_clear = cache(lambda index: _is_clear(die, drains[index]))
    for pair in np.argsort(harm.round(9), axis=None, kind="stable")[: np.isfinite(harm).sum()].tolist():
        one, other = divmod(pair, len(seconds))
        if (
            is_clear(one)
            and is_clear(split + other)
            and keeps_apart(die.drilled_face(firsts[one]), [die.drilled_face(seconds[other])])
        ):
            return firsts[one], seconds[other]
    return None


def _is_clear(die: Die, drain: Drain) -> bool:
    """Return whether a drain keeps a wall away from the other faces and their pockets."""
    others = (face.pockets for index, face in enumerate(die.faces) if index != drain.face)
    drilled = die.drilled_face(drain)
    return stays_inside(die.blank, drain.face, drilled) and keeps_apart(drilled, others)


def _candidate_vents(
    die: Die, wall: float, radius: float, spared: Collection[int], down: Floats
) -> Iterator[list[Drain]]:
    """Yield the free places round the cavity's lowest point or edge, for each of `_VENT_GAPS` in turn.

    A face that lies on the plate has none, since the plate would seal them.
    """
    core, _ = die.blank.grown(-wall)
    corners = {
        index: core.vertices[list(core.faces[index])]
        for index, face in enumerate(die.faces)
        if index not in spared and core.faces[index] and face.frame.normal @ down < 1 - 1e-9
    }
    floor = max(((points @ down).max() for points in corners.values()), default=0.0) - 1e-6
    sides = []
    for index, points in corners.items():
        if (is_lowest := points @ down > floor).any():
            flat = die.faces[index].frame.to_face(points)[:, :2]
            sides.append((index, shapely.Polygon(flat), shapely.MultiPoint(flat[is_lowest]).convex_hull))
    for gap in _VENT_GAPS:
        vents = []
        for index, side, lowest in sides:
            places = _places_along(lowest.buffer(radius + gap, quad_segs=32).boundary & side)
            vents += _vents_at(die, index, wall, radius, places)
        yield vents


def _places_along(clipped: shapely.Geometry) -> Floats:
    """Return points (n, 2) spread evenly along what is left of a clipped ring; none if that has no length."""
    # Where the ring only touches the cavity's side, it leaves a point, alone or among its arcs.
    arcs = shapely.MultiLineString([part for part in shapely.get_parts(clipped) if part.length])
    places = shapely.line_interpolate_point([arcs], np.linspace(0, 1, _VENT_PLACES), normalized=True)
    return shapely.get_coordinates(places)


def _vents_at(die: Die, index: int, wall: float, radius: float, points: Floats) -> list[Drain]:
    """Return a drain at each free one of a face's `points` (n, 2). It may overlap a sharp cavity's edges."""
    core, rounding = die.blank.grown(-wall)
    if rounding:
        return _drains_at(index, radius, points, _free_depths(die, index, wall, radius, points))
    frame, depth = die.faces[index].frame, wall + 2 * _INSIDE
    ends = frame.to_die(points) - depth * frame.normal
    opens = (ends @ core.normals.T < core.offsets - _INSIDE).all(axis=1)
    opens &= _is_free(die, index, radius, points, _VENT_FROM_EDGE)
    return _drains_at(index, radius, points, np.where(opens, depth, np.inf))


def _opposite_places(die: Die, drains: list[Drain]) -> Iterator[tuple[int, Floats]]:
    """Yield each face that has an opposite, and the points (n, 2) on it that are opposite these drains."""
    for index, across in enumerate(die.shape.graph.opposites or ()):
        centres = np.reshape([drain.centre for drain in drains if drain.face == across], (-1, 2))
        yield index, die.faces[index].frame.to_face(-die.faces[across].frame.to_die(centres))[:, :2]


def _candidate_drains(die: Die, wall: float, radius: float) -> list[Drain]:
    """Return the free place nearest the middle in each slice of each face, and the places opposite those."""
    slices = 6 * max(_MOST_PLACES // 12 // len(die.faces), 1)
    bearings = np.exp(2j * np.pi * (np.arange(slices) / slices + 0.25))
    found: list[Drain] = []
    for index, face in enumerate(die.faces):
        reach = np.hypot(*die.blank.flat_corners(index, face.frame).T).max()
        points = np.outer(bearings, np.linspace(0, reach, _RINGS)).view(np.float64).reshape(-1, 2)
        depths = _free_depths(die, index, wall, radius, points).reshape(slices, _RINGS)
        firsts = np.arange(slices) * _RINGS + np.isfinite(depths).argmax(axis=1)
        found += _drains_at(index, radius, points[firsts], depths.ravel()[firsts])
    for index, points in _opposite_places(die, found.copy()):
        found += _drains_at(index, radius, points, _free_depths(die, index, wall, radius, points))
    return list(dict.fromkeys(found))


def _drains_at(face: int, radius: float, points: Floats, depths: Floats) -> list[Drain]:
    """Return a drain at each of the `points` (n, 2) of a face whose depth (n,) is finite."""
    rows = (np.column_stack([points, depths])[np.isfinite(depths)].round(9) + 0.0).tolist()
    return [Drain(face, (x, y), radius, depth) for x, y, depth in rows]


def _free_depths(die: Die, index: int, wall: float, radius: float, points: Floats) -> Floats:
    """Return `_drilling_depths`, but infinite wherever the face's edge or its label is in the way."""
    is_free, depths = _is_free(die, index, radius, points, _FROM_EDGE), np.full(len(points), np.inf)
    depths[is_free] = _drilling_depths(die, index, wall, radius, points[is_free])
    return depths


def _is_free(die: Die, index: int, radius: float, points: Floats, margin: float) -> Bools:
    """Return whether a hole at each point (n, 2) is clear of the label, and `margin` mm inside the face."""
    face = die.faces[index]
    room = die.blank.room(index, face.frame, 0, margin + radius)
    is_free = np.asarray((points @ room.normals.T <= room.offsets).all(axis=1))
    if face.regions:
        is_free[is_free] = ~shapely.dwithin(
            face.artwork, shapely.points(points[is_free]), radius + _FROM_LABEL
        )
    return is_free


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
