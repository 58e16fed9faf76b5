"""A die's surface put together face by face, where its labels can be proved to touch nothing.

It is the surface that the boolean gives, with other diagonals, in a fraction of the time.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from manifold3d import triangulate
from numpy.typing import NDArray

from fab._base.arrays import Floats, Ints, Mesh, doubled_areas
from fab._die.blank import Blank
from fab._die.die import Die, Face
from fab._die.features import Flat
from fab._solids.mesh.dice import blank_solid
from fab._solids.mesh.manifolds import to_mesh, walls

_IN_PLANE = 1e-7  # mm
_NO_AREA = 1e-9  # mm2


class Surface(NamedTuple):
    """For each triangle: its face, whether it is part of a label, and whether it is parallel to the face."""

    mesh: Mesh
    faces: Ints
    marked: NDArray[np.bool_]
    level: NDArray[np.bool_]


class _Opened(NamedTuple):
    """A blank without the flats of its outcomes. `borders` run anticlockwise round the gaps."""

    mesh: Mesh
    borders: list[Ints]


def facewise_surface(die: Die) -> Surface | None:
    """None where only the boolean will do: for sloping walls, a hollow, or labels that may collide."""
    is_upright = all(isinstance(feature.profile, Flat) for face in die.faces for feature in face.features)
    if die.cavity or not is_upright or not (opened := _opened(die.blank)):
        return None
    (corners, edging), borders = opened
    vertices, triangles, kinds = [corners], [edging], [(0, False, False)]
    for index, (face, border) in enumerate(zip(die.faces, borders, strict=True)):
        rings = [ring for feature in face.features for ring in feature.outline.rings]
        flat, floors, sides = _triangles(
            face.frame.to_face(corners[border])[:, :2].tobytes(), tuple(ring.tobytes() for ring in rings)
        )
        first, own = sum(map(len, vertices)), _label_vertices(face, die.blank.stock)
        if not _is_nearest(die.blank, index, own[len(own) // 2 :]):
            return None
        numbers = np.concatenate([border, np.arange(first, first + len(own))])
        vertices.append(own)
        triangles += [numbers[flat], numbers[floors], numbers[sides]]
        kinds += [(index, False, True), (index, True, True), (index, True, False)]
    faces, marked, level = np.repeat(kinds, [len(part) for part in triangles], axis=0).T
    surface = Surface(Mesh(np.concatenate(vertices), np.concatenate(triangles)), faces, marked > 0, level > 0)
    return None if _is_folded(surface, die.shape.solid.normals) else surface


def _is_nearest(blank: Blank, face: int, points: Floats) -> bool:
    """Whether no other face's plane is nearer to any of `points`.

    That region is convex and holds the flat. So a pocket whose floor lies in it meets no other.
    """
    core, _ = blank.grown(0)
    return bool(((points @ core.normals.T - core.offsets).argmax(axis=1) == face).all())


def _is_folded(surface: Surface, normals: Floats) -> bool:
    """Rings that cross each other or their flat's edge cannot be filled without turning a triangle over."""
    (vertices, triangles), faces, _, level = surface
    areas = np.einsum("ij,ij->i", doubled_areas(vertices[triangles[level]]), normals[faces[level]])
    return bool((areas < -_NO_AREA).any())


def _label_vertices(face: Face, stock: float) -> Floats:
    """Every ring's points on the surface, and then again at the far end of the walls."""
    points = np.concatenate([np.empty((0, 2)), *(r for each in face.features for r in each.outline.rings)])
    ends = np.repeat(
        [each.depth if each.raised else -each.depth for each in face.features],
        np.array([sum(map(len, each.outline.rings)) for each in face.features], dtype=np.int64),
    )
    heights = np.concatenate([np.full(len(points), stock), ends])
    return face.frame.to_die(np.column_stack([np.concatenate([points, points]), heights]))


@lru_cache(maxsize=512)
def _triangles(packed_border: bytes, packed_rings: tuple[bytes, ...]) -> tuple[Ints, Ints, Ints]:
    """The flat, the floors and the walls, on the border's points and then the label's vertices."""
    border, *rings = (np.frombuffer(each).reshape(-1, 2).copy() for each in (packed_border, *packed_rings))
    if not rings:
        nothing = np.empty((0, 3), dtype=np.int64)
        return _filled([border]), nothing, nothing
    runs = np.split(np.arange(len(border) + sum(map(len, rings))), np.cumsum([len(border), *map(len, rings)]))
    as_holes = np.concatenate([runs[0], *(run[::-1] for run in runs[1:])])
    flat = as_holes[_filled([border, *(ring[::-1].copy() for ring in rings)])]
    return flat, _filled(rings) + len(as_holes), walls(rings) + len(border)


def _filled(rings: list[Floats]) -> Ints:
    return np.asarray(triangulate(rings), dtype=np.int64)


@lru_cache(maxsize=16)
def _opened(blank: Blank) -> _Opened | None:
    vertices, triangles = to_mesh(blank_solid(blank))
    borders = []
    for face in range(blank.shape.sides):
        frame = blank.frame(face)
        x, y, z = frame.to_face(vertices).T
        is_flat = (np.abs(z - blank.stock) < _IN_PLANE)[triangles].all(axis=1)
        triangles, flat = triangles[~is_flat], np.flatnonzero(np.bincount(triangles[is_flat].ravel()))
        corners = blank.recess(face, frame) if blank.rim else blank.flat(face, frame)
        if not len(flat) == len(corners) == is_flat.sum() + 2:  # a rounded blank's hull may drop a corner
            return None
        borders.append(flat[np.argsort(np.arctan2(y[flat] - y[flat].mean(), x[flat] - x[flat].mean()))])
    return _Opened(Mesh(vertices, triangles), borders)
