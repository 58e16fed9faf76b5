"""Makes a mesh sound as a file will hold it, in 32 bits and with equal points welded, and checks it."""

import numpy as np
from manifold3d import Manifold

from fab._base.arrays import Bools, Floats, Ints, Mesh, cross, doubled_areas
from fab._base.errors import InputError
from fab._mass.moments import Moments, mesh_moments
from fab._solids.mesh.manifolds import to_mesh_with_ids

VOLUME_TOLERANCE = 1e-4
CENTROID_TOLERANCE = 0.0002  # mm

_REPAIR_TOLERANCES = (1e-5, 1e-4, 5e-4, 2e-3)  # mm
_FLAT = 1e-3  # the sine of an angle
_HAIR = 1e-3  # mm
_MOST_ROUNDS = 40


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
    for _ in range(_MOST_ROUNDS):
        suspects = suspects[_sines(vertices, triangles[suspects]) < _FLAT]
        triangles[suspects], is_in_line = _from_blunt_ends(vertices, triangles[suspects])
        suspects = suspects[is_in_line]
        if not len(suspects) or not len(changed := _swap_diagonals(vertices, triangles, ids, suspects)):
            break
        suspects = np.union1d(suspects, changed)
    return Mesh(vertices, triangles), ids


def _sines(vertices: Floats, triangles: Ints) -> Floats:
    """Return the sine (T,) of the angle at each triangle's first corner."""
    first, second, third = vertices.take(triangles.T, axis=0)
    one, other = second - first, third - first
    squares = [np.einsum("ij,ij->i", vectors, vectors) for vectors in (cross(one, other), one, other)]
    sines: Floats = np.sqrt(squares[0] / np.maximum(squares[1] * squares[2], 1e-60))
    return sines


def _from_blunt_ends(vertices: Floats, triangles: Ints) -> tuple[Ints, Bools]:
    """Return triangles (T, 3) that each start opposite their longest side, and which still lie in a line."""
    corners = vertices[triangles]
    facing = np.linalg.norm(corners[:, [1, 2, 0]] - corners[:, [2, 0, 1]], axis=2)
    turned = np.take_along_axis(triangles, (facing.argmax(axis=1)[:, None] + np.arange(3)) % 3, axis=1)
    sines = _sines(vertices, turned)
    return turned, (sines < _FLAT) & (sines * facing.min(axis=1) <= _HAIR)


def _swap_diagonals(vertices: Floats, triangles: Ints, ids: Ints, slivers: Ints) -> Ints:
    """Mend, in place, as many as can be at once of the `slivers`, whose first corners lie between the others.

    Return the indices of the neighbours that were changed with them.
    """
    middle, start, end = triangles[slivers].T
    is_corner = np.zeros(len(vertices), dtype=np.bool_)
    is_corner[middle] = is_corner[end] = True
    near = np.unique(np.flatnonzero(is_corner[triangles]) // 3)  # a large mesh is slow to sort
    sides = (triangles[near] * len(vertices) + triangles[near][:, [1, 2, 0]]).ravel()
    order = np.argsort(sides)
    rows, columns = np.divmod(order[np.searchsorted(sides, end * len(vertices) + start, sorter=order)], 3)
    neighbours = near[rows]
    far = triangles[neighbours, (columns + 2) % 3]
    one, other = np.column_stack([middle, start, far]), np.column_stack([middle, far, end])

    is_new = ~np.isin(middle * len(vertices) + far, sides)
    # A swap that leaves a triangle of no area could be undone by the next.
    gains = (_sines(vertices, one) * _sines(vertices, other) > 0) | (
        _sines(vertices, triangles[slivers]) == 0
    )
    chosen = np.flatnonzero(is_new & gains)
    # No two swaps may share a triangle, or make the same diagonal.
    diagonals = len(triangles) + np.minimum(middle, far) * len(vertices) + np.maximum(middle, far)
    claims = np.column_stack([slivers, neighbours, diagonals])[chosen]
    is_first = np.zeros(claims.size, dtype=np.bool_)
    is_first[np.unique(claims, return_index=True)[1]] = True
    chosen = chosen[is_first.reshape(-1, 3).all(axis=1)]

    triangles[slivers[chosen]], triangles[neighbours[chosen]] = one[chosen], other[chosen]
    ids[slivers[chosen]] = ids[neighbours[chosen]]  # the two now share the neighbour's area
    return np.asarray(neighbours[chosen])
