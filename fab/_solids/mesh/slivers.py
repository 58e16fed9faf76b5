"""Rids a mesh of triangles so flat that other programs cannot work out their normals."""

import numpy as np

from fab._base.arrays import Floats, Ints, Mesh, cross

_FLAT = 1e-3  # the sine of an angle
_HAIR = 1e-3  # mm


def without_slivers(mesh: Mesh, ids: Ints) -> tuple[Mesh, Ints]:
    """The same surface on the same vertices, with each triangle's id.

    Readers take a normal from the two edges at a triangle's first corner, so a needle is turned to
    start at its blunt end. Three points in a line, as where glyphs share a baseline, have no blunt
    end: that triangle and its neighbour swap their diagonal instead.
    """
    vertices, triangles, ids = mesh.vertices, mesh.triangles.copy(), ids.copy()
    suspects = np.arange(len(triangles))
    for _ in range(8):
        suspects = suspects[_sines(vertices, triangles[suspects]) < _FLAT]
        neighbours = [_mend(vertices, triangles, ids, index) for index in suspects.tolist()]
        if not (changed := [index for index in neighbours if index is not None]):
            break
        suspects = np.array(sorted({*suspects.tolist(), *changed}))
    return Mesh(vertices, triangles), ids


def _sines(vertices: Floats, triangles: Ints) -> Floats:
    first, second, third = vertices.take(triangles.T, axis=0)
    one, other = second - first, third - first
    squares = [np.einsum("ij,ij->i", vectors, vectors) for vectors in (cross(one, other), one, other)]
    sines: Floats = np.sqrt(squares[0] / np.maximum(squares[1] * squares[2], 1e-60))
    return sines


def _mend(vertices: Floats, triangles: Ints, ids: Ints, index: int) -> int | None:
    """Gives the neighbour, if that was changed too."""
    corners = vertices[triangles[index]]
    facing = np.linalg.norm(corners[[1, 2, 0]] - corners[[2, 0, 1]], axis=1)
    triangles[index] = np.roll(triangles[index], -int(facing.argmax()))
    sine = float(_sines(vertices, triangles[index : index + 1])[0])
    if sine >= _FLAT or sine * facing.min() > _HAIR:
        return None
    middle, start, end = triangles[index].tolist()
    rows, columns = np.divmod(np.flatnonzero(triangles == end), 3)
    across = triangles[rows, (columns + 1) % 3] == start
    neighbour = int(rows[across][0])
    far = int(triangles[neighbour, (columns[across][0] + 2) % 3])
    if far in triangles[np.flatnonzero(triangles == middle) // 3]:
        return None
    swapped = np.array([(middle, start, far), (middle, far, end)])
    if sine > 0 and not _sines(vertices, swapped).all():  # or two swaps would undo each other
        return None
    triangles[[index, neighbour]] = swapped
    ids[index] = ids[neighbour]  # the two now share the neighbour's area
    return neighbour
