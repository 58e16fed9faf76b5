"""Makes a mesh sound as a file will hold it, in 32 bits and with equal points welded, and checks it."""

import numpy as np
from manifold3d import Manifold

from fab._base.arrays import Floats, Ints, Mesh, cross, doubled_areas
from fab._base.errors import InputError
from fab._mass.moments import Moments, mesh_moments
from fab._solids.mesh.manifolds import to_mesh_with_ids

VOLUME_TOLERANCE = 1e-4
CENTROID_TOLERANCE = 0.0002  # mm

_REPAIR_TOLERANCES = (1e-5, 1e-4, 5e-4, 2e-3)  # mm
_FLAT = 1e-3  # the sine of an angle
_HAIR = 1e-3  # mm


def sound_mesh(solid: Manifold) -> Mesh:
    """Return a solid's mesh in float32 values: closed, and with no triangle that has collapsed."""
    return sound_mesh_with_ids(solid)[0]


def sound_mesh_with_ids(solid: Manifold) -> tuple[Mesh, Ints]:
    """Return `sound_mesh`, and the id (T,) of each triangle's surface. Refuse a solid that would leak.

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
    """Refuse a mesh whose volume or centroid disagrees with the `expected` moments."""
    found = mesh_moments(*mesh)
    check_mass(found.total, found.centroid, expected)


def check_mass(volume: float, centroid: Floats, expected: Moments) -> None:
    """Refuse a volume or a centroid that is not as `expected`. Only this shows pockets that collide."""
    volume_error = abs(volume / expected.total - 1)
    centroid_error = float(np.linalg.norm(centroid - expected.centroid))
    if not (volume_error <= VOLUME_TOLERANCE and centroid_error <= CENTROID_TOLERANCE):
        raise InputError(
            f"the solid disagrees with its mass report (by {volume_error:.1e} of the volume and "
            f"{centroid_error * 1000:.2f} um), so nothing was written. Change the size or the depth a "
            "little, or use another font or simpler artwork."
        )


def _is_sound(mesh: Mesh) -> bool:
    """Return whether no two vertices coincide, every edge has two triangles, and every triangle has area."""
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


def without_slivers(mesh: Mesh, ids: Ints) -> tuple[Mesh, Ints]:
    """Return the same surface, with each triangle's id, but with none too flat to give a normal.

    Readers take a normal from the two edges at a triangle's first corner, so a needle is turned to start at
    its blunt end. Three points in a line, as where glyphs share a baseline, have no blunt end: that triangle
    and its neighbour swap their diagonal instead.
    """
    vertices, triangles, ids = mesh.vertices, mesh.triangles.copy(), ids.copy()
    suspects = np.arange(len(triangles))
    for _ in range(8):
        suspects = suspects[_sines(vertices, triangles[suspects]) < _FLAT]
        if not len(suspects):
            break
        # Only the triangles at a sliver's corners can change, and a large mesh is slow to search.
        near = np.flatnonzero(np.isin(triangles, triangles[suspects]).any(axis=1))
        patch, patch_ids = triangles[near], ids[near]
        places = np.searchsorted(near, suspects).tolist()
        neighbours = [_mend_sliver(vertices, patch, patch_ids, index) for index in places]
        triangles[near], ids[near] = patch, patch_ids
        if not (changed := [index for index in neighbours if index is not None]):
            break
        suspects = np.union1d(suspects, near[changed])
    return Mesh(vertices, triangles), ids


def _sines(vertices: Floats, triangles: Ints) -> Floats:
    """Return the sine (T,) of the angle at each triangle's first corner."""
    first, second, third = vertices.take(triangles.T, axis=0)
    one, other = second - first, third - first
    squares = [np.einsum("ij,ij->i", vectors, vectors) for vectors in (cross(one, other), one, other)]
    sines: Floats = np.sqrt(squares[0] / np.maximum(squares[1] * squares[2], 1e-60))
    return sines


def _mend_sliver(vertices: Floats, triangles: Ints, ids: Ints, index: int) -> int | None:
    """Mend one triangle in place, and return the index of its neighbour if that was changed too."""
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
