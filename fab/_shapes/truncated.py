"""The d4 and the d8 with their points cut off. They can stand on the cuts, however small."""

from dataclasses import replace

import numpy as np

from fab._base.arrays import unit
from fab._base.errors import InputError
from fab._shapes.from_solid import furthest_corners
from fab._shapes.isohedra import isohedron, tetrahedron
from fab._shapes.polytope import from_planes
from fab._shapes.proportions import Proportion
from fab._shapes.shape import Shape, Stand

BLUNT_D4 = (Proportion("cut", "Cut off each point", 3, 0.3, 7),)
BLUNT_D8 = (Proportion("cut", "Cut off each point", 2, 0.3, 5),)


def truncated_tetrahedron(name: str, sides: int, *, cut: float) -> Shape:
    """Build a d4 with `cut` mm off each point. Its size runs from a face to the cut opposite."""
    blunt = _truncated(tetrahedron("tetrahedron", 20.0), cut, name)
    size = blunt.size._replace(span=blunt.thickness, opposite="the opposite cut", usual=round(20 - cut, 6))
    return replace(blunt, size=size, has_points_to_clip=False)


def truncated_octahedron(name: str, sides: int, *, cut: float) -> Shape:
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
