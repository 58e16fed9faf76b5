"""Proves a mesh sound as a file will hold it: in 32 bits, with equal points welded."""

import numpy as np
from manifold3d import Manifold

from fab._base.arrays import Floats, Ints, Mesh, doubled_areas
from fab._base.errors import InputError
from fab._mass.moments import Moments, mesh_moments
from fab._solids.mesh.manifolds import to_mesh_with_ids
from fab._solids.mesh.slivers import without_slivers

VOLUME_TOLERANCE = 1e-4
CENTROID_TOLERANCE = 0.0002  # mm

_REPAIR_TOLERANCES = (1e-5, 1e-4, 5e-4, 2e-3)  # mm


def sound_mesh(solid: Manifold) -> Mesh:
    """The solid's mesh in float32 values: closed, and with no triangle that has collapsed."""
    return sound_mesh_with_ids(solid)[0]


def sound_mesh_with_ids(solid: Manifold) -> tuple[Mesh, Ints]:
    """`sound_mesh`, and the id of each triangle's surface.

    Slivers that the rounding would flatten are first simplified away, as gently as will do.
    """
    for tolerance in (0, *_REPAIR_TOLERANCES):
        (vertices, triangles), ids = to_mesh_with_ids(solid.simplify(tolerance) if tolerance else solid)
        rounded = vertices.astype(np.float32).astype(np.float64) + 0.0
        mesh, ids = without_slivers(Mesh(rounded, triangles), ids)
        if _is_sound(mesh):
            return mesh, ids
    raise InputError(
        "the mesh would leak where details touch or are finer than a file can hold, so nothing was "
        "written. Change the size a little, or use another font or simpler artwork."
    )


def check_mesh(mesh: Mesh, expected: Moments) -> None:
    found = mesh_moments(*mesh)
    check_mass(found.total, found.centroid, expected)


def check_mass(volume: float, centroid: Floats, expected: Moments) -> None:
    """Pockets that collide leave a solid watertight; only this comparison shows them."""
    volume_error = abs(volume / expected.total - 1)
    centroid_error = float(np.linalg.norm(centroid - expected.centroid))
    if not (volume_error <= VOLUME_TOLERANCE and centroid_error <= CENTROID_TOLERANCE):
        raise InputError(
            f"the solid disagrees with its mass report (by {volume_error:.1e} of the volume and "
            f"{centroid_error * 1000:.2f} um), so nothing was written. Change the size or the depth a "
            "little, or use another font or simpler artwork."
        )


def _is_sound(mesh: Mesh) -> bool:
    vertices, triangles = mesh
    in_order = vertices[np.lexsort(vertices.T)]
    if not len(triangles) or (in_order[1:] == in_order[:-1]).all(axis=1).any():
        return False
    starts, ends = triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
    forth, back = np.sort(starts * len(vertices) + ends), np.sort(ends * len(vertices) + starts)
    if (forth != back).any() or (forth[1:] == forth[:-1]).any():
        return False
    x, y, z = np.abs(doubled_areas(vertices.take(triangles, axis=0))).T > 1e-10
    return bool((x | y | z).all())
