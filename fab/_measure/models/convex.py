"""The exact convex polyhedron that a mesh stands for, or the place where it is not one."""

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.linalg import lsmr
from scipy.spatial import ConvexHull

from fab._base.arrays import Floats, Ints, Mesh, perpendicular, unit
from fab._base.errors import InputError
from fab._measure.models.mesh_arrays import (
    component_labels,
    plane_distances,
    sums_by_label,
    thinned,
    triangle_areas,
)
from fab._shapes.polytope import Polytope

MOST_FACES = 400

_DEEPEST_DENT = 1e-3  # of the width
_FLAT = 2e-5  # of the width: what a file's rounding can do to a flat face
_NOT_FLAT = "its faces are not quite flat. Export it again from the design, in full precision."
_SAMPLES = 20_000
_MOST_PAIRS = 100_000_000  # pairs of a sample and a plane


def convex_polytope(mesh: Mesh) -> Polytope:
    """Return the polytope, about the mean of the mesh's vertices. Refuses a mesh that is dented or curved."""
    middle = mesh.vertices.mean(axis=0)
    points = mesh.vertices - middle
    hull, width = ConvexHull(points), float(np.ptp(points, axis=0).max())
    triangle_faces = _face_of_each_triangle(points[hull.simplices], hull.equations, hull.neighbors, width)
    count = int(triangle_faces.max()) + 1
    # With too many faces it is refused anyway, and a dent is only the more useful cause to name.
    samples = _SAMPLES if count <= MOST_FACES else min(_SAMPLES, _MOST_PAIRS // len(triangle_faces))
    _refuse_dents(Mesh(points, mesh.triangles), hull.equations, width, middle, samples)
    if count > MOST_FACES:
        raise InputError(
            f"it has {count} faces, and a shape may have {MOST_FACES}. Export it with sharp edges and round "
            "them with <<edge>>, or export its curves in fewer facets."
        )
    areas = triangle_areas(points[hull.simplices])
    normals = unit(sums_by_label(triangle_faces, areas[:, None] * hull.equations[:, :3]))
    pairs = np.unique(np.column_stack([hull.simplices.ravel(), triangle_faces.repeat(3)]), axis=0)
    pairs = pairs[np.bincount(pairs[:, 0])[pairs[:, 0]] >= 3]  # the others lie along an edge or in a face
    kept, corner_of = np.unique(pairs[:, 0], return_inverse=True)
    face_of = pairs[:, 1]
    if np.bincount(face_of, minlength=count).min() < 3:
        raise InputError(_NOT_FLAT)
    vertices, poles = _flatten_faces(points[kept], normals, corner_of, face_of)
    normals, offsets = unit(poles), 1 / np.linalg.norm(poles, axis=1)
    faces = tuple(
        _sort_anticlockwise(vertices, corner_of[face_of == face], normals[face]) for face in range(count)
    )
    is_closed = len(vertices) - len(face_of) / 2 + count == 2  # Euler's formula
    if not is_closed or (vertices @ normals.T - offsets).max() > 1e-10 * width:
        raise InputError(_NOT_FLAT)
    return Polytope(normals, offsets, vertices, faces)


def face_areas(solid: Polytope) -> Floats:
    face_of = np.repeat(np.arange(len(solid.faces)), [len(face) - 2 for face in solid.faces])
    return np.bincount(face_of, triangle_areas(solid.vertices[solid.triangles])).astype(np.float64)


def _refuse_dents(mesh: Mesh, planes: Floats, width: float, middle: Floats, samples: int) -> None:
    """Refuse a mesh that dips below its hull's `planes`, and name the place. `middle` is its origin."""
    probes = np.concatenate([mesh.vertices, mesh.vertices[mesh.triangles].mean(axis=1)])
    probes = thinned(probes, samples)
    batches = np.array_split(probes, len(probes) * len(planes) // 5_000_000 + 1)
    depths = -np.concatenate([plane_distances(batch, planes).max(axis=1) for batch in batches])
    if depths.max() > _DEEPEST_DENT * width:
        x, y, z = (np.round(probes[depths.argmax()] + middle, 2) + 0.0).tolist()
        raise InputError(
            f"it is not convex: it dips {depths.max():.2g} mm at {x:g}, {y:g}, {z:g}. Fill that hollow, and "
            "leave any numerals off, for dicefab cuts its own."
        )


def _face_of_each_triangle(corners: Floats, planes: Floats, across: Ints, width: float) -> Ints:
    """Number the faces of a hull. Two triangles share one if the smaller lies in the larger's plane."""
    one, other = np.arange(len(planes)).repeat(3), across.ravel()
    areas = triangle_areas(corners)
    off = np.abs(np.einsum("tcx,tx->tc", corners[one], planes[other, :3]) + planes[other, 3:]).max(axis=1)
    off = np.where((areas[other] >= areas[one]) & (off < _FLAT * width), off, np.inf).reshape(-1, 3)
    is_parallel = ((planes[one, :3] * planes[other, :3]).sum(axis=1) > 1 - 1e-7).reshape(-1, 3)
    # A sliver along an edge lies in both planes, and must join only one.
    joined = (np.isfinite(off) & (is_parallel | (off.argmin(axis=1)[:, None] == np.arange(3)))).ravel()
    return component_labels(np.column_stack([one, other])[joined], len(planes))


def _flatten_faces(
    vertices: Floats, normals: Floats, corner_of: Ints, face_of: Ints
) -> tuple[Floats, Floats]:
    """Move the vertices as little as will put each exactly in its faces.

    `corner_of` and `face_of` pair each vertex with a face. Returns the vertices, and each face's normal
    over its offset.
    """
    scale = float(np.linalg.norm(vertices, axis=1).mean())
    vertices = vertices / scale
    heights = (vertices[corner_of] * normals[face_of]).sum(axis=1)
    offsets = np.bincount(face_of, heights) / np.bincount(face_of)
    unknowns = np.concatenate([vertices, normals / offsets[:, None]])
    ends = np.column_stack([corner_of, len(vertices) + face_of])
    rows, columns = np.arange(len(ends)).repeat(6), (3 * ends[..., None] + np.arange(3)).ravel()
    for _ in range(4):
        misses = unknowns[ends].prod(axis=1).sum(axis=1) - 1
        if np.abs(misses).max() < 1e-14:
            break
        slopes = coo_matrix((unknowns[ends[:, ::-1]].ravel(), (rows, columns)), (len(ends), unknowns.size))
        step = lsmr(slopes.tocsr(), -misses, atol=1e-9, btol=1e-9, maxiter=5000)[0]
        unknowns = unknowns + step.reshape(-1, 3)
    return unknowns[: len(vertices)] * scale, unknowns[len(vertices) :] / scale


def _sort_anticlockwise(vertices: Floats, corners: Ints, normal: Floats) -> tuple[int, ...]:
    """Return the indices of a face's `corners` in order round its `normal`."""
    around, across = vertices[corners] - vertices[corners].mean(axis=0), perpendicular(normal)
    return tuple(corners[np.argsort(np.arctan2(around @ np.cross(normal, across), around @ across))].tolist())
