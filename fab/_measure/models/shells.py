"""Sorts loose triangles into closed shells, and patches any holes so that each has a volume."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
import trimesh
from scipy.spatial import KDTree
from trimesh.geometry import faces_to_edges

from fab._base.arrays import Floats, Ints, Mesh
from fab._mass.materials import Material
from fab._mass.moments import Moments, mesh_moments
from fab._measure.models.mesh_arrays import component_labels, indices_by_label, sums_by_label, triangle_areas
from fab._measure.models.parts import ModelPart, check_part_count

_CRACK = 1e-6  # of the largest coordinate: ten times the rounding in a binary STL


@dataclass(frozen=True, eq=False)
class ClosedShell:
    """A closed surface, with `moments` about `middle`. `patched_share` of its area was added to close it.

    `part` is the object of the file that it came from.
    """

    mesh: Mesh
    middle: Floats
    moments: Moments
    open_edges: int
    patched_share: float
    part: ModelPart | None = None
    was_supported: bool = False

    @property
    def volume(self) -> float:
        return abs(self.moments.total)

    @cached_property
    def box(self) -> Floats:
        """The lowest and the highest corner (2, 3) of its bounding box."""
        return np.array([self.mesh.vertices.min(axis=0), self.mesh.vertices.max(axis=0)])

    @property
    def material(self) -> Material | None:
        """The material that the file names for it, if any."""
        return self.part.material if self.part else None

    @property
    def outward(self) -> Mesh:
        """Its mesh, with the triangles facing outwards."""
        vertices, triangles = self.mesh
        return Mesh(vertices, triangles if self.moments.total > 0 else triangles[:, ::-1])

    def moments_about(self, origin: Floats) -> Moments:
        """Return its moments about `origin`, as positive whichever way the triangles face."""
        moved = self.moments.moved(np.column_stack([np.eye(3), self.middle - origin]))
        return moved * float(np.sign(moved.total))


def joined(meshes: list[Mesh]) -> Mesh:
    """Put meshes into one, without uniting them."""
    return Mesh(*trimesh.util.append_faces(*zip(*meshes, strict=True)))


def without_unused_vertices(vertices: Floats, triangles: Ints) -> Mesh:
    """Return the mesh of these triangles, with only the vertices that they use."""
    used, index = np.unique(triangles, return_inverse=True)
    return Mesh(vertices[used], index.reshape(-1, 3))


def find_shells(parts: list[ModelPart]) -> list[ClosedShell]:
    """Split parts into shells. Closed parts stay apart, while open ones may close one another."""
    is_open = [len(parts) > 1 and len(_open_edges(part.mesh.triangles)) > 0 for part in parts]
    shells: list[ClosedShell] = []
    for number, part in enumerate(parts):
        if not is_open[number]:
            shells += [replace(shell, part=part) for shell in _split_into_shells(part.mesh)]
        elif number == is_open.index(True):
            pieces = joined([each.mesh for each in compress(parts, is_open)])
            shells += [replace(shell, part=part) for shell in _split_into_shells(pieces)]
        check_part_count(len(shells))
    return shells


def welded(mesh: Mesh) -> Mesh:
    """Join the vertices that were split to give each face its own normal or texture."""
    if not len(_open_edges(mesh.triangles)):
        return mesh
    return Mesh(mesh.vertices, _first_equal_row(mesh.vertices)[mesh.triangles])


def neighbours_across(triangles: Ints) -> Ints:
    """Return (n, 3) the triangle beyond each side of each; itself where a side is not shared by just two."""
    one, other = _paired_sides(_edge_keys(triangles)[0])
    across = np.arange(triangles.size) // 3
    across[one], across[other] = other // 3, one // 3
    return across.reshape(-1, 3)


def _paired_sides(keys: Ints) -> tuple[Ints, Ints]:
    """Return the indices of the two sides, for each edge in `keys` that just two triangles share."""
    order = np.argsort(keys, kind="stable")
    _, first, sharing = np.unique(keys[order], return_index=True, return_counts=True)
    return order[first[sharing == 2]], order[first[sharing == 2] + 1]


def has_inner_walls(mesh: Mesh) -> bool:
    """Whether any edge has over two triangles, as where parts that touch were welded together."""
    return 2 * len(np.unique(_edge_keys(mesh.triangles)[0])) < mesh.triangles.size


def _split_into_shells(mesh: Mesh) -> list[ClosedShell]:
    """Weld a mesh if it is open, and return each connected piece as a shell."""
    vertices, triangles = mesh
    is_loose = len(vertices) == triangles.size or len(_open_edges(triangles)) > 0
    if is_loose:
        triangles = _first_equal_row(vertices)[triangles]
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
    if is_loose:
        triangles = _without_repeats(triangles)
        triangles = _with_cracks_closed(vertices, triangles)
    labels = component_labels(faces_to_edges(triangles), len(vertices))[triangles[:, 0]]
    check_part_count(len(np.unique(labels)))
    return [closed_shell(vertices, triangles[group]) for group in indices_by_label(labels)]


def closed_shell(vertices: Floats, triangles: Ints) -> ClosedShell:
    """Make one shell of these triangles. If they leak, they are wound alike and their holes are patched."""
    vertices, triangles = without_unused_vertices(vertices, triangles)
    gaps = _open_edges(triangles)
    faults, patched_share = len(gaps), 0.0
    if faults:
        triangles = _wound_alike(triangles)
        gaps = _open_edges(triangles)
    if len(gaps):  # close each hole with a fan from its middle
        hole = np.unique(component_labels(gaps, len(vertices))[gaps[:, 0]], return_inverse=True)[1]
        hubs = sums_by_label(hole, vertices[gaps[:, 0]])
        triangles = np.vstack([triangles, np.column_stack([gaps[:, ::-1], len(vertices) + hole])])
        vertices = np.vstack([vertices, hubs / np.bincount(hole)[:, None]])
        areas = triangle_areas(vertices[triangles])
        patched_share = float(areas[-len(gaps) :].sum() / (areas.sum() or 1))
    middle = (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    moments = mesh_moments(vertices - middle, triangles)
    return ClosedShell(Mesh(vertices, triangles), middle, moments, faults, patched_share)


def _edge_keys(triangles: Ints) -> tuple[Ints, Ints]:
    """Return, for each side of each triangle, a number that names the edge, and 1 or -1 for its direction."""
    start, end = faces_to_edges(triangles).T
    return np.minimum(start, end) << 32 | np.maximum(start, end), np.sign(end - start)


def _open_edges(triangles: Ints) -> Ints:
    """Return (n, 2) the edges that no other edge runs back along."""
    keys, directions = _edge_keys(triangles)
    keys, index = np.unique(keys, return_inverse=True)
    surplus = np.bincount(index, directions).astype(np.int64)
    keys, surplus = keys[surplus != 0], surplus[surplus != 0]
    rising = np.column_stack([keys >> 32, keys & 0xFFFFFFFF])
    return np.repeat(np.where(surplus[:, None] > 0, rising, rising[:, ::-1]), np.abs(surplus), axis=0)


def _wound_alike(triangles: Ints) -> Ints:
    """Flip the triangles that face against most of the surface that they are joined to."""
    keys, directions = _edge_keys(triangles)
    one, other = _paired_sides(keys)
    # Node 2t is triangle t as it is, and node 2t + 1 the same triangle flipped.
    links = np.column_stack([2 * (one // 3), 2 * (other // 3) + (directions[one] == directions[other])])
    as_is, flipped = component_labels(np.vstack([links, links ^ 1]), 2 * len(triangles)).reshape(-1, 2).T
    votes = np.bincount(as_is, minlength=2 * len(triangles))
    is_outvoted = (votes[flipped] > votes[as_is]) | ((votes[flipped] == votes[as_is]) & (flipped < as_is))
    return np.where(is_outvoted[:, None], triangles[:, ::-1], triangles)


def _first_equal_row(rows: Floats | Ints) -> Ints:
    """Return, for each row, the index of the first that equals it."""
    order = np.lexsort(rows.T)
    ordered = rows[order]
    is_new = np.ones(len(rows), dtype=bool)
    is_new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    first = np.empty(len(rows), dtype=np.int64)
    first[order] = order[is_new][np.cumsum(is_new) - 1]
    return first


def _without_repeats(triangles: Ints) -> Ints:
    """Drop second copies of triangles, unless the surface needs them to close."""
    turned = np.take_along_axis(triangles, (triangles.argmin(axis=1)[:, None] + np.arange(3)) % 3, axis=1)
    single: Ints = triangles[_first_equal_row(turned) == np.arange(len(triangles))]
    if len(single) < len(triangles) and len(_open_edges(single)) <= len(_open_edges(triangles)):
        return single
    return triangles


def _with_cracks_closed(vertices: Floats, triangles: Ints) -> Ints:
    """Return the triangles, with the vertices on open edges joined where they differ only by rounding."""
    loose = np.unique(_open_edges(triangles))
    if not len(loose):
        return triangles
    points = vertices[loose]
    _, near = KDTree(points).query(points, k=6, distance_upper_bound=_CRACK * np.abs(points).max())
    rows, columns = np.nonzero(near < len(loose))
    groups = component_labels(np.column_stack([rows, near[rows, columns]]), len(loose))
    target = np.arange(len(vertices))
    target[loose] = loose[_first_equal_row(groups[:, None])]
    return target[triangles]
