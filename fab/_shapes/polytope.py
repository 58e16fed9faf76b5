"""Convex polyhedra given by their planes, as every blank is, and the faces that they can rest on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fab._base.arrays import Floats, Ints, cross, perpendicular, unit

_SAME_POINT = 1e-9  # relative to the solid's size

# A facet of a curve holds a die only if it is this wide. Tipping off less lifts a 20 mm die by 2 um.
FACET_TIPPING_TANGENT = 0.02
_FLAT_TIPPING_TANGENT = 1e-7


class Edge(NamedTuple):
    """Runs from vertex `start` to vertex `end`, with face `left` on its left seen from outside."""

    start: int
    end: int
    left: int
    right: int


@dataclass(frozen=True, eq=False)
class Polytope:
    """Face i lies in the plane `normals[i] . x = offsets[i]` and lists its vertices anticlockwise."""

    normals: Floats
    offsets: Floats
    vertices: Floats
    faces: tuple[tuple[int, ...], ...]

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        """Every edge once, from its lower vertex to its higher."""
        face_of = {
            side: index
            for index, face in enumerate(self.faces)
            for side in zip(face, face[1:] + face[:1], strict=True)
        }
        return tuple(Edge(a, b, left, face_of[b, a]) for (a, b), left in face_of.items() if a < b)

    @cached_property
    def directed_edges(self) -> Ints:
        """All the `edges`, and then all of them reversed, as four rows: start, end, left and right."""
        edges = np.array(self.edges)
        return np.concatenate([edges, edges[:, [1, 0, 3, 2]]]).T

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        """The faces that share an edge with each face."""
        found: list[list[int]] = [[] for _ in self.faces]
        for edge in self.edges:
            found[edge.left].append(edge.right)
            found[edge.right].append(edge.left)
        return tuple(tuple(sorted(faces)) for faces in found)

    @cached_property
    def vertex_faces(self) -> tuple[tuple[int, ...], ...]:
        """The faces that meet at each vertex, anticlockwise seen from outside."""
        following: list[dict[int, int]] = [{} for _ in self.vertices]
        for edge in self.edges:
            following[edge.start][edge.right] = edge.left
            following[edge.end][edge.left] = edge.right
        rings = []
        for after in following:
            ring = [min(after)]
            while len(ring) < len(after):
                ring.append(after[ring[-1]])
            rings.append(tuple(ring))
        return tuple(rings)

    @cached_property
    def triangles(self) -> Ints:
        """The faces as fans of triangles (n, 3), by vertex index."""
        fans = [(face[0], face[i], face[i + 1]) for face in self.faces for i in range(1, len(face) - 1)]
        return np.array(fans, dtype=np.int64)

    @property
    def triangle_faces(self) -> Ints:
        """The face (n,) that each of the `triangles` lies in."""
        return np.repeat(np.arange(len(self.faces)), [max(len(face) - 2, 0) for face in self.faces])

    def scaled(self, factor: float) -> "Polytope":
        return Polytope(self.normals, self.offsets * factor, self.vertices * factor, self.faces)

    def mapped(self, matrix: Floats) -> "Polytope":
        """Return the solid with every point p moved to `p @ matrix`, which must not mirror."""
        normals = self.normals @ np.linalg.inv(matrix).T
        lengths = np.linalg.norm(normals, axis=1)
        return Polytope(
            normals / lengths[:, None], self.offsets / lengths, self.vertices @ matrix, self.faces
        )


def from_polygons(polygons: Sequence[Floats]) -> Polytope:
    """Return the convex solid round the origin with these faces, each (n, 3) and in either winding."""
    points, sizes = np.concatenate(polygons), np.array([len(polygon) for polygon in polygons])
    starts = np.cumsum(sizes) - sizes
    following = np.arange(1, len(points) + 1)
    following[starts + sizes - 1] = starts
    normals = unit(np.add.reduceat(cross(points, points[following]), starts))
    offsets = (normals * points[starts]).sum(axis=1)
    # Points in one cell of a grid are one vertex. The odd shift keeps round numbers off the cells' borders.
    cells = np.round(points / (100 * _SAME_POINT * np.abs(points).max()) + 0.123).astype(np.int64)
    _, first, index = np.unique(cells, axis=0, return_index=True, return_inverse=True)
    corners = index.ravel().tolist()
    faces = tuple(
        tuple(dict.fromkeys(corners[start : start + size][:: 1 if offset > 0 else -1]))
        for start, size, offset in zip(starts.tolist(), sizes.tolist(), offsets.tolist(), strict=True)
    )
    return Polytope(normals * np.sign(offsets)[:, None], np.abs(offsets), points[first], faces)


def from_planes(normals: Floats, offsets: Floats) -> Polytope:
    """Return the bounded solid where `normals @ x <= offsets`. A plane that misses it gets an empty face."""
    tolerance = _SAME_POINT * float(offsets.max())
    polygons = [face_polygon(index, normals, offsets) for index in range(len(normals))]
    vertices = np.empty((sum(map(len, polygons)), 3))
    count = 0
    faces = []
    for polygon in polygons:
        face = []
        for point in polygon:
            same = np.flatnonzero(np.abs(vertices[:count] - point).max(axis=1) < 100 * tolerance)
            if not len(same):
                vertices[count] = point
                count += 1
            face.append(int(same[0]) if len(same) else count - 1)
        corners = tuple(dict.fromkeys(face))
        faces.append(corners if len(corners) >= 3 else ())
    return Polytope(normals, offsets, vertices[:count], tuple(faces))


def face_polygon(index: int, normals: Floats, offsets: Floats) -> Floats:
    """Return the corners (n, 3) of the face in plane `index`: a large square cut down by the other planes."""
    tolerance = _SAME_POINT * float(offsets.max())
    normal = normals[index]
    across = perpendicular(normal) * 200 * offsets.max()
    along = cross(normal, across)
    polygon: Floats = normal * offsets[index] + np.array([across, along, -across, -along])
    nearest_first = np.argsort(-(normals @ normal), kind="stable")
    normals, offsets = normals[nearest_first], offsets[nearest_first]
    while len(polygon):
        beyond = polygon @ normals.T - offsets
        cutting = beyond.max(axis=0) > tolerance
        if not cutting.any():
            break
        heights = beyond[:, cutting.argmax()].tolist()
        kept = []
        for i, height in enumerate(heights):
            before = heights[i - 1]
            if min(before, height) < -tolerance and max(before, height) > tolerance:
                kept.append(polygon[i - 1] + (polygon[i] - polygon[i - 1]) * (before / (before - height)))
            if height <= tolerance:
                kept.append(polygon[i])
        polygon = np.array(kept)
    return polygon


def tipping_tangents(solid: Polytope, centroid: Floats, first_facet: int | None = None) -> Floats:
    """Return, for each face, the tangent of the least tilt that tips the solid off it; negative if it falls.

    Rocking from one facet of a curve to another as low is no way off: a thick coin stays on its rim.
    """
    start, end, faces, beyond = solid.directed_edges
    starts, ends = solid.vertices[start], solid.vertices[end]
    inside = (unit(cross(ends - starts, solid.normals[faces])) * (starts - centroid)).sum(axis=1)
    heights = solid.offsets - solid.normals @ centroid
    if first_facet is not None:
        is_on_curve = np.minimum(faces, beyond) >= first_facet
        inside[is_on_curve & np.isclose(heights[faces], heights[beyond], 1e-9) & (inside > 0)] = np.inf
    least = np.where([bool(face) for face in solid.faces], np.inf, -np.inf)
    np.minimum.at(least, faces, inside)
    tangents: Floats = least / heights
    return tangents


def stable_faces(solid: Polytope, centroid: Floats, first_facet: int | None = None) -> list[int]:
    """Return the faces that the solid can rest on. Faces from `first_facet` on stand for a curve."""
    needed = np.full(len(solid.faces), _FLAT_TIPPING_TANGENT)
    if first_facet is not None:
        needed[first_facet:] = FACET_TIPPING_TANGENT
    return np.flatnonzero(tipping_tangents(solid, centroid, first_facet) > needed).tolist()
