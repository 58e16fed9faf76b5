"""Splits the faces of an OBJ, PLY or OFF file into triangles."""

from collections.abc import Sequence

import numpy as np

from fab._base.arrays import Floats, Ints, Mesh, cross, doubled_areas, perpendicular, unit
from fab._base.errors import InputError
from fab._measure.models.limits import check_coordinates
from fab._solids.mesh.manifolds import triangles_within


def polygon_mesh(vertices: Floats, corners: Sequence[int] | Ints, sizes: Sequence[int] | Ints) -> Mesh:
    """`corners` lists each face's vertices, one face after another, and `sizes` says how many each has."""
    corners, sizes = np.array(corners, dtype=np.int64), np.array(sizes, dtype=np.int64)
    if ((corners < 0) | (corners >= len(vertices))).any():
        raise InputError("a face names a vertex that is not there, so it is damaged. Export it again.")
    starts, counts = np.cumsum(sizes) - sizes, np.maximum(sizes - 2, 0)
    firsts, faces = np.cumsum(counts) - counts, np.repeat(np.arange(len(sizes)), counts)
    seconds = starts[faces] + np.arange(len(faces)) - firsts[faces] + 1
    mesh = Mesh(vertices, corners[np.column_stack([starts[faces], seconds, seconds + 1])])
    check_coordinates(mesh)
    if (sizes <= 3).all():
        return mesh
    # A fan from the first corner folds over on a concave face, such as one round a numeral.
    doubled = doubled_areas(vertices[mesh.triangles])
    normals = np.column_stack([np.bincount(faces, part, len(sizes)) for part in doubled.T]).astype(np.float64)
    for face in np.unique(faces[(doubled * normals[faces]).sum(axis=1) < 0]):
        ring, normal = corners[starts[face] : starts[face] + sizes[face]], unit(normals[face])
        across = perpendicular(normal)
        split = triangles_within([vertices[ring] @ np.column_stack([across, cross(normal, across)])])
        if len(split) == counts[face]:
            mesh.triangles[firsts[face] : firsts[face] + counts[face]] = ring[split]
    return mesh
