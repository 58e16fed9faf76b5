"""Finds where the dice lie in a mesh that may also hold their supports.

Wherever two solids were united, their surfaces meet in a hollow crease. Cut along all such creases,
a mesh falls into patches, and a die's is the one that wraps a thick lump.
"""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from fab._base.arrays import Bools, Floats, Ints
from fab._measure.models.mesh_arrays import component_labels, plane_distances, thinned, triangle_areas
from fab._measure.models.roughness import surface_normals
from fab._measure.models.shells import ClosedShell, neighbours_across
from fab._solids.mesh.manifolds import to_solid_or_empty

# Heights above a core are in units of its `scale`.
BEYOND_MARKS = 0.45  # no raised mark stands so high
MARK_DEPTH = 0.3  # raised or sunken marks lie within this

_CREASE = 0.1  # radians; a gentler hollow is only the meshing of a curve
_SLIVER = 2e-5  # of the largest coordinate: a narrower triangle's normal is lost in rounding
_MOST_TRIED = 200
_MOST_PLANES = 600
_STOUT = 5  # length over thickness; a raft is flatter, and a pillar longer
_FOLDED = 2.5  # area over that of the hull; many fins on a raft have more, and a hollow die has less
_LEAST_FILLED = 0.75
_PROBED = (0.97, 0.93, 0.84, 0.75, 0.66, 0.45)  # of the way from a core's centre to its hull
_THICKEST_SUPPORT = 3.0  # mm of `Core.radius`
_USUAL_RADIUS = 9.0  # mm; the marks and supports of a larger die are hardly larger
_LEVEL = 0.9995


class CreasedShell:
    """A shell facing outwards, with the `patches` into which its hollow creases divide it."""

    def __init__(self, shell: ClosedShell) -> None:
        self.shell = shell
        self.vertices, self.triangles = shell.outward
        self.corners = self.vertices[self.triangles]
        self.areas = triangle_areas(self.corners)
        self.normals = surface_normals(shell.outward)[0]  # or a scan's roughness would pass for creases

    @cached_property
    def solid(self) -> Any:
        """The shell as a manifold for booleans, which is empty if the mesh is too damaged for them."""
        return to_solid_or_empty(self.shell.outward)

    @cached_property
    def across(self) -> Ints:
        """For each side of each triangle (n, 3), the triangle beyond it, or else the triangle itself."""
        return neighbours_across(self.triangles)

    @cached_property
    def is_no_sliver(self) -> Bools:
        """Whether each triangle is wide enough for its normal to be trusted."""
        longest = np.linalg.norm(self.corners - np.roll(self.corners, 1, axis=1), axis=2).max(axis=1)
        return np.asarray(2 * self.areas > _SLIVER * np.abs(self.vertices).max() * longest)

    @cached_property
    def bends(self) -> Ints:
        """For each side of each triangle (n, 3): 1 at a ridge, -1 at a hollow crease, and 0 if flat."""
        near, other = self.normals[:, None], self.normals[self.across]
        turn = (np.cross(near, other) * (np.roll(self.corners, -1, axis=1) - self.corners)).sum(axis=2)
        return np.where((near * other).sum(axis=2) > np.cos(_CREASE), 0, np.where(turn > 0, 1, -1))

    @cached_property
    def links(self) -> Ints:
        """Pairs (3n, 2) of each triangle and the one beyond each of its sides."""
        return np.column_stack([np.arange(len(self.areas)).repeat(3), self.across.ravel()])

    @cached_property
    def patches(self) -> Ints:
        """Each triangle's patch number (n,). Patches are parted by concave creases and by slivers."""
        is_joined = (self.bends.ravel() >= 0) & self.is_no_sliver[self.links].all(axis=1)
        return component_labels(self.links[is_joined], len(self.areas))

    @cached_property
    def patch_areas(self) -> Floats:
        return np.bincount(self.patches, self.areas).astype(np.float64)

    def regions(self, is_member: Bools) -> Ints:
        """Label the triangles, so that those for which `is_member` holds share a label if they are joined."""
        return component_labels(self.links[is_member[self.links].all(axis=1)], len(is_member))


class Core:
    """The thick lump where a die lies: the hull of the triangles for which `is_member` holds.

    `radius` is that of a ball with as much volume for its area. `scale` is the same, but less on a large die.
    """

    def __init__(self, surface: CreasedShell, is_member: Bools) -> None:
        self.surface, self.is_member = surface, is_member
        hull = self.hull = ConvexHull(surface.vertices[np.unique(surface.triangles[is_member])])
        self.points: Floats = hull.points[hull.vertices]
        self.volume, self.radius = float(hull.volume), float(3 * hull.volume / hull.area)
        self.scale = min(self.radius, max(_USUAL_RADIUS, self.radius / 5))
        facets = hull.points[hull.simplices]
        areas = triangle_areas(facets)
        self.centre: Floats = areas @ facets.mean(axis=1) / areas.sum()
        self.reach = float(np.linalg.norm(self.points - self.centre, axis=1).max())
        largest = np.argsort(-areas)
        distinct = np.unique(hull.equations[largest, :3].round(3), axis=0, return_index=True)[1]
        self._planes = hull.equations[largest[np.sort(distinct)[:_MOST_PLANES]]]
        spread = np.searchsorted(np.cumsum(areas), (np.arange(40) + 0.5) / 40 * areas.sum())
        self._samples = facets[spread].mean(axis=1)
        extents = np.ptp(self.points @ np.linalg.eigh(np.cov(self._samples.T))[1], axis=0)
        self.is_folded = bool(surface.areas[is_member].sum() > _FOLDED * hull.area)
        self.is_stout = bool(extents.max() < _STOUT * extents.min())

    @property
    def bulk(self) -> float:
        """Its radius, or half that if it is flat: such a lump may be a coin, but is more likely a raft."""
        return self.radius if self.is_stout else self.radius / 2

    def share_filled_by(self, solid: Any) -> float:
        """Return how much of it a manifold fills at its fullest depth, since a die may be hollow."""
        if solid.is_empty():
            return 0.0
        probes = (self.centre + depth * (self._samples - self.centre) for depth in _PROBED)
        is_inside = np.array([solid.winding_number(points) for points in probes], dtype=bool)
        return float((is_inside[:-1] | is_inside[1:]).mean(axis=1).max())

    def heights(self, points: Floats) -> Floats:
        """Return how far each point (n, 3) is outside it, in units of `scale`; roughly, if far away."""
        found = (np.linalg.norm(points - self.centre, axis=1) - self.reach) / self.scale
        near = np.flatnonzero(found < 1)
        for batch in np.array_split(near, len(near) // 10_000 + 1):
            found[batch] = plane_distances(points[batch], self._planes).max(axis=1) / self.scale
        return np.asarray(found)

    def lies_level(self, points: Floats, normals: Floats) -> Bools:
        """Whether each point, with its normal, could be on a face or on the top or floor of a mark."""
        found = np.zeros(len(points), dtype=bool)
        near = np.flatnonzero(np.abs(self.heights(points)) < MARK_DEPTH)
        for batch in np.array_split(near, len(near) // 10_000 + 1):
            is_beside = np.abs(plane_distances(points[batch], self._planes)) < MARK_DEPTH * self.scale
            found[batch] = (is_beside & (normals[batch] @ self._planes[:, :3].T > _LEVEL)).any(axis=1)
        return found


def find_cores(shells: list[ClosedShell]) -> list[Core]:
    """Return the thickest lump in these shells, and any others that are too thick to be supports."""
    largest = sorted(shells, key=lambda shell: -shell.volume)[:_MOST_TRIED]
    surfaces = [CreasedShell(shell) for shell in largest if shell.volume > largest[0].volume / 100]
    patches = [
        (float(surface.patch_areas[patch]), surface, int(patch))
        for surface in surfaces
        for patch in np.argsort(-surface.patch_areas)[:_MOST_TRIED]
    ]
    cores: list[Core] = []
    for area, surface, patch in sorted(patches, key=lambda each: -each[0])[:_MOST_TRIED]:
        if cores and area < _least_bulk(cores) ** 2:
            break
        try:
            core = Core(surface, surface.patches == patch)
        except QhullError:  # it is flat
            continue
        is_thick = not cores or core.bulk > _least_bulk(cores)
        if is_thick and core.share_filled_by(surface.solid) > _LEAST_FILLED:
            cores.append(core)
    kept: list[Core] = []
    for core in sorted(cores, key=lambda core: (core.is_folded, -core.bulk)):
        # A ring of fins wraps a lump too, but that takes in the bottom of the die.
        is_apart = all(
            other.heights(core.centre[None])[0] > 0 and core.heights(other.points).min() > -0.1
            for other in kept
        )
        if is_apart and core.bulk > _least_bulk(cores):
            kept.append(_with_enclosed_faces(core))
    return kept


def _with_enclosed_faces(core: Core) -> Core:
    """Add to the core each face that fins wall in, which is a patch whose plane all but touches the core."""
    surface, patch_areas = core.surface, core.surface.patch_areas
    while True:
        is_large = ~core.is_member & (patch_areas[surface.patches] > 0.003 * core.hull.area)
        others = np.flatnonzero(is_large)[np.argsort(-surface.areas[is_large])[:5000]]
        normals, corners = surface.normals[others], surface.corners[others]
        points = thinned(core.points, 2000)
        gaps = ((normals * corners[:, 0]).sum(axis=1) - (points @ normals.T).max(axis=0)) / core.scale
        # The top of a raised label looks the same way as a face that the core has already.
        known = np.unique(surface.normals[core.is_member & (surface.areas > 1e-4 * core.hull.area)], axis=0)
        is_facing = (gaps > -0.001) & (gaps < 0.12) & ((normals @ known.T).max(axis=1, initial=0) < _LEVEL)
        touching = np.bincount(surface.patches[others], surface.areas[others] * is_facing, len(patch_areas))
        if not (is_face := touching > 0.3 * patch_areas).any():
            return core
        core = Core(surface, core.is_member | is_face[surface.patches])


def _least_bulk(cores: list[Core]) -> float:
    """Return the bulk under which a lump beside these cores is taken for a support."""
    most = max(core.bulk for core in cores)
    return min(0.45 * most, max(_THICKEST_SUPPORT, most / 10))


def heights_above(cores: list[Core], points: Floats) -> Floats:
    """Return each point's height above the nearest of the cores, in units of its `scale`."""
    return np.asarray(np.min([core.heights(points) for core in cores], axis=0))
