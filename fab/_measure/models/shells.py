"""Sorts loose triangles into closed shells, and patches any holes so that each has a volume."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from fab._base.arrays import Floats, Ints, Mesh, doubled_areas
from fab._base.errors import InputError
from fab._mass.materials import Material
from fab._mass.moments import Moments, mesh_moments
from fab._measure.models.limits import MAX_SHELLS
from fab._measure.models.parts import Part

_CRACK = 1e-6  # of the largest coordinate: ten times the rounding in a binary STL


@dataclass(frozen=True, eq=False)
class Shell:
    """A closed surface, with `moments` about `middle`. `patched` is the share of its area that was added.

    `part` is the object of the file that it came from.
    """

    mesh: Mesh
    middle: Floats
    moments: Moments
    open_edges: int
    patched: float
    part: Part | None = None
    was_supported: bool = False

    @property
    def volume(self) -> float:
        return abs(self.moments.total)

    @property
    def material(self) -> Material | None:
        """Where the file names one."""
        return self.part.material if self.part else None

    @property
    def outward(self) -> Mesh:
        vertices, triangles = self.mesh
        return Mesh(vertices, triangles if self.moments.total > 0 else triangles[:, ::-1])

    def moments_about(self, origin: Floats) -> Moments:
        """Positive, whichever way the triangles face."""
        moved = self.moments.moved(np.column_stack([np.eye(3), self.middle - origin]))
        return moved * float(np.sign(moved.total))


def joined(meshes: list[Mesh]) -> Mesh:
    starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)])
    triangles = [mesh.triangles + start for mesh, start in zip(meshes, starts, strict=False)]
    return Mesh(np.concatenate([mesh.vertices for mesh in meshes]), np.concatenate(triangles))


def find_shells(parts: list[Part]) -> list[Shell]:
    """Closed parts, such as a body and its inlay, stay apart. Open ones may close one another."""
    is_open = [len(parts) > 1 and len(_open_edges(part.mesh.triangles)) > 0 for part in parts]
    shells: list[Shell] = []
    for number, part in enumerate(parts):
        if not is_open[number]:
            shells += [replace(shell, part=part) for shell in _shells_of(part.mesh)]
        elif number == is_open.index(True):
            pieces = joined([each.mesh for each in compress(parts, is_open)])
            shells += [replace(shell, part=part) for shell in _shells_of(pieces)]
        _check_shell_count(len(shells))
    return shells


def is_closed(mesh: Mesh) -> bool:
    """Whether it has no hole, whichever way its triangles face."""
    return not any(shell.patched for shell in _shells_of(mesh))


def welded(mesh: Mesh) -> Mesh:
    """Joins vertices that were split to give each face its own normal or texture."""
    if not len(_open_edges(mesh.triangles)):
        return mesh
    return Mesh(mesh.vertices, _first_alike(mesh.vertices)[mesh.triangles])


def neighbours_across(triangles: Ints) -> Ints:
    """The triangle beyond each side of each; itself where a side is not shared by just two."""
    one, other = _paired_sides(_edge_keys(triangles)[0])
    across = np.arange(triangles.size) // 3
    across[one], across[other] = other // 3, one // 3
    return across.reshape(-1, 3)


def _paired_sides(keys: Ints) -> tuple[Ints, Ints]:
    order = np.argsort(keys, kind="stable")
    _, first, sharing = np.unique(keys[order], return_index=True, return_counts=True)
    return order[first[sharing == 2]], order[first[sharing == 2] + 1]


def has_inner_walls(mesh: Mesh) -> bool:
    """Parts that were welded where they touch leave edges with four triangles or more."""
    return 2 * len(np.unique(_edge_keys(mesh.triangles)[0])) < mesh.triangles.size


def _check_shell_count(count: int) -> None:
    if count > MAX_SHELLS:
        raise InputError(
            f"it has more than the limit of {MAX_SHELLS:,} pieces. Repair the mesh, or export fewer dice."
        )


def _shells_of(mesh: Mesh) -> list[Shell]:
    vertices, triangles = mesh
    is_loose = len(vertices) == triangles.size or len(_open_edges(triangles)) > 0
    if is_loose:
        triangles = _first_alike(vertices)[triangles]
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
    if is_loose:
        triangles = _without_repeats(triangles)
        triangles = _with_cracks_closed(vertices, triangles)
    labels = connected(_edges(triangles), len(vertices))[triangles[:, 0]]
    order = np.argsort(labels, kind="stable")
    breaks = np.flatnonzero(np.diff(labels[order])) + 1
    _check_shell_count(len(breaks) + 1)
    return [closed_shell(vertices, group) for group in np.split(triangles[order], breaks) if len(group)]


def closed_shell(vertices: Floats, triangles: Ints) -> Shell:
    used, index = np.unique(triangles, return_inverse=True)
    vertices, triangles = vertices[used], index.reshape(-1, 3)
    gaps = _open_edges(triangles)
    faults, patched = len(gaps), 0.0
    if faults:
        triangles = _turned_alike(triangles)
        gaps = _open_edges(triangles)
    if len(gaps):  # close each hole with a fan from its middle
        hole = np.unique(connected(gaps, len(vertices))[gaps[:, 0]], return_inverse=True)[1]
        hubs = np.column_stack([np.bincount(hole, part) for part in vertices[gaps[:, 0]].T])
        triangles = np.vstack([triangles, np.column_stack([gaps[:, ::-1], len(vertices) + hole])])
        vertices = np.vstack([vertices, hubs / np.bincount(hole)[:, None]])
        areas = np.linalg.norm(doubled_areas(vertices[triangles]), axis=1)
        patched = float(areas[-len(gaps) :].sum() / (areas.sum() or 1))
    middle = (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    moments = mesh_moments(vertices - middle, triangles)
    return Shell(Mesh(vertices, triangles), middle, moments, faults, patched)


def _edges(triangles: Ints) -> Ints:
    return np.column_stack([triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()])


def _edge_keys(triangles: Ints) -> tuple[Ints, Ints]:
    """For each side of each triangle, a number that names the edge, and +1 or -1 for the way it runs."""
    start, end = _edges(triangles).T
    return np.minimum(start, end) << 32 | np.maximum(start, end), np.sign(end - start)


def _open_edges(triangles: Ints) -> Ints:
    """The edges that no other edge runs back along."""
    keys, directions = _edge_keys(triangles)
    keys, index = np.unique(keys, return_inverse=True)
    surplus = np.bincount(index, directions).astype(np.int64)
    keys, surplus = keys[surplus != 0], surplus[surplus != 0]
    rising = np.column_stack([keys >> 32, keys & 0xFFFFFFFF])
    return np.repeat(np.where(surplus[:, None] > 0, rising, rising[:, ::-1]), np.abs(surplus), axis=0)


def _turned_alike(triangles: Ints) -> Ints:
    """Flips those that face against most of the surface that they are joined to."""
    keys, directions = _edge_keys(triangles)
    one, other = _paired_sides(keys)
    # Node 2t is triangle t as it is, and node 2t + 1 the same triangle flipped.
    links = np.column_stack([2 * (one // 3), 2 * (other // 3) + (directions[one] == directions[other])])
    as_is, flipped = connected(np.vstack([links, links ^ 1]), 2 * len(triangles)).reshape(-1, 2).T
    votes = np.bincount(as_is, minlength=2 * len(triangles))
    is_outvoted = (votes[flipped] > votes[as_is]) | ((votes[flipped] == votes[as_is]) & (flipped < as_is))
    return np.where(is_outvoted[:, None], triangles[:, ::-1], triangles)


def connected(links: Ints, count: int) -> Ints:
    graph = coo_array((np.ones(len(links), dtype=bool), (links[:, 0], links[:, 1])), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.int64)


def _first_alike(rows: Floats | Ints) -> Ints:
    """For each row, the index of the first that equals it."""
    order = np.lexsort(rows.T)
    ordered = rows[order]
    is_new = np.ones(len(rows), dtype=bool)
    is_new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    first = np.empty(len(rows), dtype=np.int64)
    first[order] = order[is_new][np.cumsum(is_new) - 1]
    return first


def _without_repeats(triangles: Ints) -> Ints:
    """Drops second copies of triangles, unless the surface needs them to close."""
    turned = np.take_along_axis(triangles, (triangles.argmin(axis=1)[:, None] + np.arange(3)) % 3, axis=1)
    single: Ints = triangles[_first_alike(turned) == np.arange(len(triangles))]
    if len(single) < len(triangles) and len(_open_edges(single)) <= len(_open_edges(triangles)):
        return single
    return triangles


def _with_cracks_closed(vertices: Floats, triangles: Ints) -> Ints:
    """Joins vertices on open edges that differ only by rounding."""
    loose = np.unique(_open_edges(triangles))
    if not len(loose):
        return triangles
    points = vertices[loose]
    _, near = KDTree(points).query(points, k=6, distance_upper_bound=_CRACK * np.abs(points).max())
    rows, columns = np.nonzero(near < len(loose))
    groups = connected(np.column_stack([rows, near[rows, columns]]), len(loose))
    target = np.arange(len(vertices))
    target[loose] = loose[_first_alike(groups[:, None])]
    return target[triangles]
