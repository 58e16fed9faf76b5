"""Between plain arrays and manifold3d's solids, always in 64 bits."""

from collections.abc import Sequence

import numpy as np
from manifold3d import Manifold, ManifoldError, Mesh64, OpType, triangulate

from fab._base.arrays import Floats, Ints, Mesh

# Our surfaces are numbered from 1. Unless the library's own count is past those, a union can lose one's id.
Manifold.reserve_ids(10_000)


def to_solid(mesh: Mesh) -> Manifold:
    return Manifold(Mesh64(np.ascontiguousarray(mesh.vertices), mesh.triangles.astype(np.uint64, order="C")))


def to_solid_with_ids(mesh: Mesh, ids: Ints) -> Manifold:
    """Return a mesh as a solid whose triangles keep their `ids` (T,), as `to_mesh_with_ids` gives them."""
    order = np.argsort(ids, kind="stable")
    run_ids, starts = np.unique(ids[order], return_index=True)
    runs = 3 * np.append(starts, len(ids)).astype(np.uint64)
    triangles = mesh.triangles[order].astype(np.uint64)
    return Manifold(
        Mesh64(mesh.vertices, triangles, run_index=runs, run_original_id=run_ids.astype(np.uint32))
    )


def to_solid_or_empty(mesh: Mesh) -> Manifold:
    """Return a mesh as a solid, or an empty one if it is too damaged for booleans."""
    try:
        return to_solid(mesh)
    except ManifoldError:
        return Manifold()


def to_mesh(solid: Manifold) -> Mesh:
    return to_mesh_with_ids(solid)[0]


def to_mesh_with_ids(solid: Manifold) -> tuple[Mesh, Ints]:
    """Return a solid's mesh, and for each triangle (T,) the id that `Manifold.as_original` gave it."""
    raw = solid.to_mesh64()
    vertices = np.array(raw.vert_properties, dtype=np.float64).reshape(-1, 3)
    triangles = np.array(raw.tri_verts, dtype=np.int64).reshape(-1, 3)
    run_lengths = (np.diff(raw.run_index) // 3).astype(np.int64)
    return Mesh(vertices, triangles), np.repeat(np.array(raw.run_original_id, dtype=np.int64), run_lengths)


def union(solids: Sequence[Manifold]) -> Manifold:
    return Manifold.batch_boolean(list(solids), OpType.Add)


def triangles_within(rings: Sequence[Floats]) -> Ints:
    """Return triangles (T, 3) that fill a polygon, as indices among all its points. Holes run clockwise."""
    return np.asarray(triangulate(list(rings)), dtype=np.int64)


def prism(rings: Sequence[Floats], bottom: float, top: float) -> Manifold:
    """Return a polygon extruded between two heights. Its rings (n, 2) run clockwise round holes."""
    points = np.concatenate(rings)
    count = len(points)
    cap = triangles_within(rings)
    vertices = np.column_stack([np.tile(points, (2, 1)), np.repeat([bottom, top], count)])
    return to_solid(Mesh(vertices, np.concatenate([cap[:, ::-1], cap + count, walls(rings)])))


def walls(rings: Sequence[Floats]) -> Ints:
    """Return the triangles (T, 3) between the rings' points and a second copy of them all."""
    ends = np.cumsum([len(ring) for ring in rings])
    count = ends[-1]
    here = np.arange(count)
    after = here + 1
    after[ends - 1] = [0, *ends[:-1]]
    return np.column_stack([here, after, after + count, here, after + count, here + count]).reshape(-1, 3)
