"""The solids whose faces are all alike by symmetry, each from the directions of its faces; and the d4
and the d8 with their points cut off, which can stand on the cuts, however small.

Faces run from the top down, and within a level anticlockwise from +Y. A tetrahedron's face 0 is
the one below.
"""

import math
from dataclasses import replace
from itertools import product

import numpy as np

from fab._base.arrays import Floats, Ints, Vector, unit
from fab._base.errors import InputError
from fab._shapes.frame import Frame
from fab._shapes.from_solid import furthest_corners
from fab._shapes.polytope import Polytope, from_planes
from fab._shapes.shape import Proportion, RestingPose, Sector, Shape, Site, SizeRule, Stand, read_on_top

_PHI = (1 + math.sqrt(5)) / 2
_ROOT2 = math.sqrt(2)

BLUNT_D4 = (Proportion("cut", "Cut off each point", 3, 0.3, 7),)
BLUNT_D8 = (Proportion("cut", "Cut off each point", 2, 0.3, 5),)


def _cyclic(*seeds: Vector) -> Floats:
    """Return every cyclic shift of the seeds with every choice of signs, each once, as points (n, 3)."""
    points = (
        tuple(sign * seed[(axis + shift) % 3] + 0.0 for axis, sign in enumerate(signs))
        for seed in seeds
        for shift in range(3)
        for signs in product((1, -1), repeat=3)
    )
    return np.array(list(dict.fromkeys(points)))


def _permuted(x: float, y: float, z: float) -> Floats:
    """Return every order of the coordinates with every choice of signs, each once, as points (n, 3)."""
    return _cyclic((x, y, z), (y, x, z))


# A solid's faces look towards the vertices of its dual, which is Platonic or Archimedean.
DIRECTIONS: dict[str, Floats] = {
    "tetrahedron": np.array([(1.0, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)]),
    "cube": _cyclic((0, 0, 1)),
    "octahedron": _cyclic((1, 1, 1)),
    "dodecahedron": _cyclic((0, 1, _PHI)),
    "rhombic-dodecahedron": _cyclic((0, 1, 1)),
    "icosahedron": _cyclic((1, 1, 1), (0, 1 / _PHI, _PHI)),
    "tetrakis-hexahedron": _permuted(0, 1, 2),
    "deltoidal-icositetrahedron": _cyclic((1, 1, 1 + _ROOT2)),
    "rhombic-triacontahedron": _cyclic((0, 0, 2 * _PHI), (1, _PHI, _PHI**2)),
    "disdyakis-dodecahedron": _permuted(1, 1 + _ROOT2, 1 + 2 * _ROOT2),
    "deltoidal-hexecontahedron": _cyclic((1, 1, _PHI**3), (_PHI**2, _PHI, 2 * _PHI), (2 + _PHI, 0, _PHI**2)),
    "pentakis-dodecahedron": _cyclic((0, 1, 3 * _PHI), (1, 2 + _PHI, 2 * _PHI), (_PHI, 2, _PHI**3)),
    "disdyakis-triacontahedron": _cyclic(
        (1 / _PHI, 1 / _PHI, 3 + _PHI),
        (2 / _PHI, _PHI, 1 + 2 * _PHI),
        (1 / _PHI, _PHI**2, 3 * _PHI - 1),
        (2 * _PHI - 1, 2, 2 + _PHI),
        (_PHI, 3, 2 * _PHI),
    ),
}


_THIRD_OF_A_FACE = Sector(np.array([[0.5, -math.sqrt(0.75)], [-0.5, -math.sqrt(0.75)]]), share=0.62)


def isohedron(name: str, usual_size: float) -> Shape:
    """Build the named solid of `DIRECTIONS`, read on its top face. `usual_size` is in millimetres."""
    solid, ups = _posed(DIRECTIONS[name])
    return read_on_top(name, solid, ups, len(ups), SizeRule(2, usual=usual_size))


def tetrahedron(name: str, usual_size: float) -> Shape:
    """Build the d4. It rests with a point on top, so each face carries the labels of its three corners."""
    solid, ups = _posed(DIRECTIONS[name])
    outcomes = tuple(RestingPose(-normal, (face,)) for face, normal in enumerate(solid.normals))
    sites = tuple(
        Site(face, outcome, unit(3 * outcomes[outcome].top - normal), _THIRD_OF_A_FACE)
        for face, normal in enumerate(solid.normals)
        for outcome in solid.neighbours[face]
    )
    size = SizeRule(4, "the opposite point", usual_size)
    return Shape(name, solid, ups, outcomes, sites, size, has_points_to_clip=True, reads_at_bottom=True)


def trapezohedron(name: str, faces: int) -> Shape:
    """Build the d10's kind of solid: two rings of kites, about as tall as it is wide."""
    # This slope puts the apexes as far from the centre as the equator's corners are from the axis.
    slope = (1 + math.cos(math.tau / faces)) / 2
    return _two_cones(name, faces, 0.5, slope, usual_size=16.0 if faces == 10 else None)


def bipyramid(name: str, faces: int) -> Shape:
    """Build two pyramids base to base, about as tall as they are wide."""
    return _two_cones(name, faces, 0, math.cos(math.tau / faces))


def _two_cones(name: str, faces: int, twist: float, slope: float, usual_size: float | None = None) -> Shape:
    """Build a solid of two rings of faces, the lower one turned by `twist` faces against the upper one."""
    ring = faces // 2
    angles = [
        (math.tau * (i + turn) / ring, z) for turn, z in ((0, slope), (twist, -slope)) for i in range(ring)
    ]
    solid, ups = _posed(np.array([(math.cos(angle), math.sin(angle), z) for angle, z in angles]))
    corners = unit(solid.vertices)
    unevenness = np.ptp(np.abs(corners @ solid.normals.T), axis=1)
    if faces == 6:  # every corner is even with the faces, and only an apex is even with the other corners
        unevenness = np.ptp(np.sort(np.abs(corners @ corners.T))[:, :-2], axis=1)
    apex = corners[unevenness.argmin()]
    return read_on_top(name, solid, ups, faces, SizeRule(2, usual=usual_size), apex)


def _posed(directions: Floats) -> tuple[Polytope, Floats]:
    """Return the solid with these face normals at unit inradius, in its lasting pose and order of faces, and
    the way up (faces, 3) of each face.
    """
    loose = from_planes(unit(directions), np.ones(len(directions)))
    pose = Frame(np.zeros(3), _label_up(loose, 0), loose.normals[0]).rotation
    upside_down = bool((loose.normals @ loose.normals[0]).min() > -1 + 1e-9)
    if upside_down:
        pose = pose * [-1.0, 1.0, -1.0]
    normals, vertices = _snapped(loose.normals @ pose), _snapped(loose.vertices @ pose)
    order = _top_down(normals, upside_down)
    vertex_order = _top_down(vertices, upside_down)
    rank = np.argsort(vertex_order)
    rings = [[int(rank[vertex]) for vertex in loose.faces[face]] for face in order]
    faces = tuple(tuple(ring[ring.index(min(ring)) :] + ring[: ring.index(min(ring))]) for ring in rings)
    solid = Polytope(normals[order], loose.offsets, vertices[vertex_order], faces)
    return solid, np.array([_label_up(solid, face) for face in range(len(faces))])


def _snapped(points: Floats) -> Floats:
    """Return the coordinates with rounding noise about zero made exactly zero."""
    return np.where(np.abs(points) < 1e-11, 0.0, points)


def _top_down(points: Floats, upside_down: bool) -> Ints:
    """Return the indices that sort points from the top down, and within a level anticlockwise from +Y."""
    bearing = (np.arctan2(-points[:, 0] + 0.0, points[:, 1] + 0.0) + 1e-6) % math.tau
    level = np.round(points[:, 2], 6)
    return np.lexsort((bearing, level if upside_down else -level))


def _label_up(solid: Polytope, face: int) -> Floats:
    """Return a face's way up: towards a square's side, or else its furthest corner on any mirror line."""
    corners = solid.vertices[list(solid.faces[face])] - solid.normals[face]
    after = np.roll(corners, -1, axis=0)
    reach = np.linalg.norm(corners, axis=1)
    sides = np.linalg.norm(after - corners, axis=1)
    if len(corners) == 4 and np.ptp(reach) < 1e-9:
        corners = corners + after
    on_mirror = np.abs(sides - np.roll(sides, 1)) < 1e-9
    x, y, z = np.round(corners, 6).T
    return unit(corners[np.lexsort((x, y, z, np.round(reach, 6), on_mirror))[-1]])


def truncated_tetrahedron(name: str, sides: int, *, cut: float) -> Shape:
    """Build a d4 with `cut` mm off each point. Its size runs from a face to the cut opposite."""
    blunt = _truncated(tetrahedron("tetrahedron", 20.0), cut, name)
    size = blunt.size._replace(span=blunt.thickness, opposite="the opposite cut", usual=round(20 - cut, 6))
    return replace(blunt, size=size, has_points_to_clip=False)


def truncated_octahedron(name: str, sides: int, *, cut: float) -> Shape:
    """Build a d8 with `cut` mm off each point."""
    return _truncated(isohedron("octahedron", 15.0), cut, name)


def _truncated(pointed: Shape, cut: float, name: str) -> Shape:
    """Cut `cut` mm off each point of a shape at its usual size. Its outcomes and sites stay as they are."""
    sharp, scale = pointed.solid, pointed.scale_for(pointed.size.usual or 1.0)
    solid = from_planes(
        np.concatenate([sharp.normals, unit(sharp.vertices)]),
        np.concatenate([sharp.offsets, np.linalg.norm(sharp.vertices, axis=1) - cut / scale]),
    )
    if len(solid.vertices) != 2 * len(sharp.edges):
        raise InputError("the cuts would meet.")
    ups = np.concatenate([pointed.ups, unit(furthest_corners(solid)[pointed.sides :])])
    tip = sharp.vertices[0]
    ends = sharp.vertices[[edge.end for edge in sharp.edges if edge.start == 0]]
    ends = ends - unit(ends - tip) * cut / scale * 1.3  # as far as each edge still runs
    return replace(pointed, name=name, solid=solid, ups=ups, stand=Stand(unit(tip), ends))
