"""Makes a `Shape` of a bare solid: finds how it lies, and puts each label where it is then read.

A die is read on the face that lies clearly uppermost, level or not. Where no one face does, the label
stands on each of the highest, upright towards the edge or the point between them.
"""

import math
from dataclasses import replace

import numpy as np

from fab._base.arrays import Floats, as_vector, cross, unit
from fab._base.errors import InputError
from fab._shapes.frame import Frame
from fab._shapes.polytope import Polytope, stable_faces
from fab._shapes.shape import RestingPose, Sector, Shape, Site, SizeRule, Stand

_CLEARLY_STEEPER = 1.5  # a face that slopes this many times as much as another is not taken for the top
_LONGEST, _FLATTEST = 5, 20  # beyond these it skids and spins, and the simulator cannot follow it
_LEVEL = 1e-3  # radians
_OUT_OF_SIGHT = math.radians(110)
_SECTOR_SHARES = {2: 0.66, 3: 0.62}


def shape_of(
    name: str,
    solid: Polytope,
    sides: int,
    pointing: Floats,
    *,
    usual: float | None,
    width: float | None = None,
    axis: Floats | None = None,
    at_points: bool = False,
    first_facet: int | None = None,
    stand: Stand | None = None,
) -> Shape:
    """Pose a solid, and find its outcomes and label sites. Raises `InputError` if it is no die.

    The solid has its centroid at the origin, in any unit, and rests on its first `sides` faces.
    A face's only label stands towards its face's row of `pointing`. The die's size is `width`, in the solid's
    unit; or else from face 0 to whatever is opposite. `at_points` labels every face round the top.
    """
    _check_is_die(solid, sides)
    ups = _ups(solid, pointing)
    shown = [_shown_faces(solid, sides, rest, at_points) for rest in range(sides)]
    # Two faces that show each other swap outcomes, so that each carries its own label.
    rests = [top[0] if len(top) == 1 and shown[top[0]] == [face] else face for face, top in enumerate(shown)]

    top = -solid.normals[rests[0]]
    towards = ups[0] - top * (ups[0] @ top)
    pose = Frame(np.zeros(3), unit(towards), top).rotation
    height = float(solid.offsets[rests[0]])
    offsets = solid.offsets / height
    normals, vertices = _snapped(solid.normals @ pose), _snapped(solid.vertices @ pose / height)
    posed = Polytope(normals, np.where(np.abs(offsets - 1) < 1e-12, 1.0, offsets), vertices, solid.faces)
    ups = _snapped(ups @ pose)
    outcomes = tuple(RestingPose(-posed.normals[rest], (rest,)) for rest in rests)
    sites = _sites(posed, ups, outcomes, [shown[rest] for rest in rests], at_points)
    size = _size_rule(posed, usual, None if width is None else width / height)
    posed_axis = None if axis is None else _snapped(axis @ pose)
    if stand is None:  # on the end of its axis, or else on its furthest corner
        furthest = solid.vertices[np.round(np.linalg.norm(solid.vertices, axis=1), 6).argmax()]
        stand = Stand(furthest if axis is None else axis, np.empty((0, 3)))
    return Shape(
        name,
        posed,
        ups,
        outcomes,
        sites,
        size,
        posed_axis,
        first_facet=first_facet,
        centres_labels=True,
        stand=Stand(unit(stand.down @ pose), stand.fin_ends @ pose / height),
    )


def _size_rule(solid: Polytope, usual: float | None, width: float | None) -> SizeRule:
    """Return how a solid is measured: by its `width` in its own unit, or else from face 0 across."""
    heights = solid.vertices @ solid.normals[0]
    opposite = {1: "point", 2: "edge"}.get(int((heights < heights.min() + 1e-7).sum()), "face")
    span = width or float(np.ptp(heights))
    return SizeRule(span, f"the opposite {opposite}", usual, is_width=width is not None)


def _check_is_die(solid: Polytope, sides: int) -> None:
    """Refuse a solid that has lost a face, topples off one of its first `sides`, or is too long or flat."""
    if not all(solid.faces) or len(np.unique(solid.normals.round(6) + 0.0, axis=0)) < len(solid.faces):
        raise InputError("some of its faces would vanish.")
    if not set(range(sides)) <= set(stable_faces(solid, np.zeros(3))):
        raise InputError("it would topple off the faces that it should rest on.")
    least, middle, most = sorted(np.ptp(solid.vertices @ np.linalg.eigh(np.cov(solid.vertices.T))[1], axis=0))
    if most > _LONGEST * middle or most > _FLATTEST * least:
        raise InputError(
            f"a die may be {_LONGEST} times as long as it is wide, and {_FLATTEST} times as wide as it "
            "is thick."
        )


def stretched(shape: Shape, factor: float) -> Shape:
    """Return the shape `factor` times as tall along its axis or, if it has none, towards a vertex."""
    axis = unit(shape.solid.vertices[0]) if shape.axis is None else shape.axis
    matrix = np.eye(3) + (factor - 1) * np.outer(axis, axis)
    solid, size = shape.solid.mapped(matrix), shape.size
    pointing = shape.ups @ matrix
    if shape.axis is None:  # its labels stand towards the two points that were drawn out
        pointing = np.outer(np.sign(solid.normals @ axis), axis)
    taller = shape_of(
        shape.name,
        solid,
        shape.sides,
        pointing,
        usual=size.usual,
        width=size.span if size.is_width else None,
        axis=axis,
        first_facet=shape.first_facet,
        stand=shape.stand and Stand(shape.stand.down, shape.stand.fin_ends @ matrix),
    )
    if size.usual and not size.is_width:
        growth = float(np.ptp(solid.vertices @ solid.normals[0])) / size.span
        taller = replace(taller, size=taller.size._replace(usual=round(size.usual * growth, 2)))
    return replace(taller, label_growth=shape.label_growth)


def furthest_corners(solid: Polytope) -> Floats:
    """Return a way up (faces, 3) for each face: along a mirror line, or else to its furthest corner."""
    found = []
    for normal, face in zip(solid.normals, solid.faces, strict=True):
        corners = solid.vertices[list(face)] - solid.vertices[list(face)].mean(axis=0)
        corners /= np.linalg.norm(corners, axis=1).max()
        reach = np.round(np.linalg.norm(corners, axis=1), 4)
        towards = np.concatenate([corners, corners + np.roll(corners, -1, axis=0)])
        across = np.sort(cross(unit(towards), normal) @ corners.T, axis=1)
        on_mirror = np.abs(across + across[:, ::-1]).max(axis=1) < 1e-4
        is_oblong = len(face) == 4 and reach.min() == 1  # then labels stand square to its sides
        favour = np.concatenate([reach, np.full(len(face), 2.0 * is_oblong)])
        found.append(towards[np.lexsort((favour, on_mirror))[-1]])
    return np.array(found)


def _ups(solid: Polytope, pointing: Floats) -> Floats:
    """Project `pointing` into each face as a unit vector, or use its first edge if nothing is left."""
    along = np.array([solid.vertices[face[1]] - solid.vertices[face[0]] for face in solid.faces])
    laid = pointing - solid.normals * (solid.normals * pointing).sum(axis=1, keepdims=True)
    laid = np.where(np.linalg.norm(laid, axis=1, keepdims=True) > 1e-6, laid, along)
    return unit(laid)


def _shown_faces(solid: Polytope, sides: int, rest: int, at_points: bool) -> list[int]:
    """Return the faces that are read when the die lies on the face `rest`."""
    if at_points:
        return [face for face in range(sides) if face != rest]
    slopes = np.arccos(np.clip(-solid.normals[:sides] @ solid.normals[rest], -1, 1))
    if slopes.min() > _OUT_OF_SIGHT:
        x, y, z = as_vector(solid.normals[rest], 2)
        raise InputError(
            f"when it lies on the face that looks along {x:g}, {y:g}, {z:g}, no face that could carry a "
            "label is in sight."
        )
    limit = max(min(slopes.min() * _CLEARLY_STEEPER, slopes.min() + math.radians(12)), _LEVEL)
    return np.flatnonzero(slopes <= limit).tolist()


def _sites(
    solid: Polytope, ups: Floats, outcomes: tuple[RestingPose, ...], shown: list[list[int]], at_points: bool
) -> tuple[Site, ...]:
    """Return where each label goes. `shown[i]` lists the faces that are read in outcome i, and a face that
    several outcomes show is split into sectors.
    """
    sites: list[Site] = []
    for face, normal in enumerate(solid.normals[: len(outcomes)]):
        here = [outcome for outcome, faces in enumerate(shown) if face in faces]
        if len(here) == 1 and len(shown[here[0]]) == 1:
            sites.append(Site(face, here[0], ups[face]))
            continue
        towards = [outcomes[outcome].top for outcome in here]
        if at_points:
            towards = [_furthest_point(solid, top) for top in towards]
        uphill = np.array([way - normal * (way @ normal) for way in towards]).reshape(-1, 3)
        apart = np.linalg.norm(uphill[:, None] - uphill, axis=2) + np.eye(len(here))
        if len(here) and min(apart.min(), np.linalg.norm(uphill, axis=1).min()) < _LEVEL:
            raise InputError("one of its faces would be read in two different rolls, in the same way.")
        uphill = unit(uphill)
        for index, (outcome, up) in enumerate(zip(here, uphill, strict=True)):
            borders = unit(np.delete(uphill, index, axis=0) - up) @ Frame(normal, up, normal).rotation
            sector = Sector(borders[:, :2], _SECTOR_SHARES.get(len(here), 0.55)) if len(here) > 1 else None
            sites.append(Site(face, outcome, up, sector))
    return tuple(sites)


def _furthest_point(solid: Polytope, top: Floats) -> Floats:
    """Return the middle of the vertices that lie furthest in the direction `top`."""
    heights = solid.vertices @ top
    middle: Floats = solid.vertices[heights > heights.max() - 1e-7].mean(axis=0)
    return middle


def _snapped(points: Floats) -> Floats:
    """Return the coordinates with rounding noise about zero made exactly zero."""
    return np.where(np.abs(points) < 1e-13, 0.0, points)
