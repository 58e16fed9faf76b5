"""Where one shell lies with respect to another."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull

from fab._base.arrays import Floats, Ints, Mesh, cross, doubled_areas, unit
from fab._measure.models.mesh_arrays import plane_distances, thinned, triangle_areas, unit_or_zero
from fab._measure.models.shells import ClosedShell, closed_shell
from fab._solids.mesh.manifolds import to_solid_or_empty

TOUCHING = 1e-3  # of a solid's width

_SAMPLES = 200
_SPREAD = 600  # points over a surface
_CLEARANCE = 0.015  # of the width: the most play that an inlay has in its pocket


class HulledShell:
    """A shell with its convex hull."""

    def __init__(self, shell: ClosedShell) -> None:
        self.shell = shell
        self.hull: Any = ConvexHull(shell.mesh.vertices)
        self.width = float(np.ptp(shell.mesh.vertices, axis=0).max())
        self._planes = thinned(self.hull.equations, 50 * _SAMPLES)

    @cached_property
    def solid(self) -> Any:
        """It as a manifold for booleans, which is empty if the mesh is too damaged for them."""
        return to_solid_or_empty(self.shell.outward)

    def heights_above_hull(self, shell: ClosedShell) -> Floats:
        """Return how far a sample of another shell's vertices lie outside this one's hull, in widths."""
        return self._point_heights(thinned(shell.mesh.vertices, _SAMPLES))

    def _point_heights(self, points: Floats) -> Floats:
        """Return how far each point (n, 3) lies outside the hull, in widths."""
        return np.asarray(plane_distances(points, self._planes).max(axis=1) / self.width)

    def holds_as_detail(self, shell: ClosedShell) -> bool:
        """Whether `shell` is a detail on or in this body, rather than another such body beside it."""
        heights = self.heights_above_hull(shell)
        is_small = shell.volume < self.shell.volume / 10
        return bool(heights.min() <= TOUCHING and (is_small or np.median(heights) <= -TOUCHING))

    def has_hull_edge_in(self, shell: ClosedShell) -> bool:
        """Whether `shell` shows on two faces of the hull, as a wedge of the body does but no label."""
        corners = shell.mesh.vertices[shell.mesh.triangles]
        normals = doubled_areas(corners)
        largest = _largest_triangles(normals, _SAMPLES)
        points = np.concatenate([corners[largest], corners[largest].mean(axis=1, keepdims=True)], axis=1)
        is_shown = self._point_heights(points.reshape(-1, 3)).reshape(-1, 4).min(axis=1) > -TOUCHING / 100
        shown = unit(normals[largest[is_shown]])
        return bool((shown @ shown.T < 0.99).any())

    def is_walled_in(self, shell: ClosedShell, walls: Any) -> bool:
        """Whether the manifold `walls` meets the sides of `shell` up to their top, as a pocket does.

        A raised label stands free, though a rim around its face may be as high.
        """
        up = self._planes[(self._planes[:, :3] @ shell.middle + self._planes[:, 3]).argmax(), :3]
        corners = shell.mesh.vertices[shell.outward.triangles]
        normals, heights = doubled_areas(corners), corners @ up
        sideways = normals - np.outer(normals @ up, up)
        areas = np.linalg.norm(sideways, axis=1)
        is_high = heights.max(axis=1) >= heights.max() - 0.1 * np.ptp(heights)
        sides = np.flatnonzero(is_high & (areas > 0.2 * np.linalg.norm(normals, axis=1)))
        sides = thinned(sides, 40)
        tops = 0.7 * corners[sides, heights[sides].argmax(axis=1)] + 0.3 * corners[sides].mean(axis=1)
        near, far = (tops + unit(sideways[sides]) * gap * self.width for gap in (TOUCHING, _CLEARANCE))
        weights = areas[sides] * (self._point_heights(near) < 0)
        is_tight, is_near = (np.asarray(walls.winding_number(points), dtype=bool) for points in (near, far))
        # A label may stand close to a rim, but only on some of its sides.
        total = weights.sum()
        return bool(weights @ is_tight >= 0.4 * total or weights @ (is_tight | is_near) >= 0.8 * total)


def _largest_triangles(doubled: Floats, most: int) -> Ints:
    """Return the indices of the `most` largest triangles, by their `doubled_areas`, less any without area."""
    areas = np.linalg.norm(doubled, axis=1)
    return np.argsort(-areas)[: min(most, int(np.count_nonzero(areas)))]


def hull_mesh(hull: Any) -> Mesh:
    """Return the triangles of a `ConvexHull`, all facing outwards."""
    is_outward = (doubled_areas(hull.points[hull.simplices]) * hull.equations[:, :3]).sum(axis=1) > 0
    triangles = np.where(is_outward[:, None], hull.simplices, hull.simplices[:, ::-1])
    return closed_shell(hull.points, triangles.astype(np.int64)).outward  # which also turns any sliver


def spread_over(mesh: Mesh) -> Floats:
    """Return points (n, 3) that lie evenly over the mesh's area, the same on every run."""
    corners, random = mesh.vertices[mesh.triangles], np.random.default_rng(0)
    areas = np.cumsum(triangle_areas(corners))
    chosen = np.searchsorted(areas, (np.arange(_SPREAD) + 0.5) / _SPREAD * areas[-1])
    return np.asarray(np.einsum("pc,pcx->px", random.dirichlet(np.ones(3), _SPREAD), corners[chosen]))


def deepest_hollow(mesh: Mesh, hull: Any) -> float:
    """Return how many mm the mesh dips under a `ConvexHull`, at points spread evenly over it."""
    points, batches = spread_over(mesh), np.array_split(hull.equations, len(hull.equations) // 10_000 + 1)
    heights = [plane_distances(points, planes).max(axis=1) for planes in batches]
    return -float(np.max(heights, axis=0).min())


def inner_point(shell: ClosedShell) -> Floats:
    """Return a point just inside the shell's surface. Its centroid would not do, for that may lie outside."""
    corners = shell.mesh.vertices[shell.mesh.triangles[:_SAMPLES]]
    normals = doubled_areas(corners)
    areas = np.linalg.norm(normals, axis=1)
    largest = areas.argmax()
    step = normals[largest] / np.sqrt(areas[largest]) * 0.01 * np.sign(shell.moments.total)
    return np.asarray(corners[largest].mean(axis=0) - step)


def encloses(mesh: Mesh, point: Floats) -> bool:
    """Whether `point` is inside the mesh: its triangles' solid angles then add up to a whole sphere."""
    rays = unit_or_zero(mesh.vertices - point)
    a, b, c = (rays[mesh.triangles[:, corner]] for corner in range(3))
    halves = np.arctan2((a * cross(b, c)).sum(axis=1), 1 + (a * b + b * c + c * a).sum(axis=1))
    return bool(abs(halves.sum()) > np.pi)


def exposed_surface(body: HulledShell) -> Mesh:
    """Return the body's mesh without the walls along which its parts touch, which could pass for faces."""
    vertices, triangles = body.shell.outward
    normals = doubled_areas(vertices[triangles])
    largest = _largest_triangles(normals, 50 * _SAMPLES)
    corners = vertices[triangles[largest]]
    probes = 0.6 * corners + 0.4 * corners.mean(axis=1, keepdims=True)
    probes += unit(normals[largest])[:, None] * TOUCHING * body.width
    is_buried = np.reshape(body.solid.winding_number(probes.reshape(-1, 3)), (-1, 3)).all(axis=1)
    return Mesh(vertices, np.delete(triangles, largest[is_buried], axis=0))
