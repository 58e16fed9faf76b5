"""Finds where the dice lie in a mesh that may also hold their supports.

Wherever two solids were united, their surfaces meet in a hollow crease. Cut along all such creases,
a mesh falls into patches, and a die's is the one that wraps a thick lump.
"""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from fab._base.arrays import Floats, Ints, doubled_areas
from fab._measure.models.roughness import surface_normals
from fab._measure.models.shells import Shell, connected, neighbours_across
from fab._solids.mesh.manifolds import to_solid_or_empty

# Heights above a core are in units of its `scale`.
FAR = 0.45  # no raised mark stands so high
MARKS = 0.3  # raised or sunken marks lie within this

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


class Patched:
    """A shell facing outwards. `across[t, s]` is the triangle beyond side s of triangle t, or t itself."""

    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.vertices, self.triangles = shell.outward
        self.corners = self.vertices[self.triangles]
        self.areas = np.linalg.norm(doubled_areas(self.corners), axis=1) / 2
        self.normals = surface_normals(shell.outward)[0]  # or a scan's roughness would pass for creases

    @cached_property
    def solid(self) -> Any:
        return to_solid_or_empty(self.shell.outward)

    @cached_property
    def across(self) -> Ints:
        return neighbours_across(self.triangles)

    @cached_property
    def is_sound(self) -> Any:
        longest = np.linalg.norm(self.corners - np.roll(self.corners, 1, axis=1), axis=2).max(axis=1)
        return 2 * self.areas > _SLIVER * np.abs(self.vertices).max() * longest

    @cached_property
    def bends(self) -> Ints:
        """Beyond each side of each triangle: 1 over a ridge, -1 over a hollow crease, and 0 if it is flat."""
        own, other = self.normals[:, None], self.normals[self.across]
        turn = (np.cross(own, other) * (np.roll(self.corners, -1, axis=1) - self.corners)).sum(axis=2)
        return np.where((own * other).sum(axis=2) > np.cos(_CREASE), 0, np.where(turn > 0, 1, -1))

    @cached_property
    def links(self) -> Ints:
        """Each triangle with the one beyond each of its sides."""
        return np.column_stack([np.arange(len(self.areas)).repeat(3), self.across.ravel()])

    @cached_property
    def patches(self) -> Ints:
        """The patch of each triangle."""
        is_joined = (self.bends.ravel() >= 0) & self.is_sound[self.links].all(axis=1)
        return connected(self.links[is_joined], len(self.areas))


class Core:
    """The hull of the triangles for which `is_member` holds.

    `radius` is that of a ball with as much volume for its area. `scale` is the same, but less on a large die.
    """

    def __init__(self, owner: Patched, is_member: Any) -> None:
        self.owner, self.is_member = owner, is_member
        hull = self.hull = ConvexHull(owner.vertices[np.unique(owner.triangles[is_member])])
        self.points: Floats = hull.points[hull.vertices]
        self.volume, self.radius = float(hull.volume), float(3 * hull.volume / hull.area)
        self.scale = min(self.radius, max(_USUAL_RADIUS, self.radius / 5))
        facets = hull.points[hull.simplices]
        areas = np.linalg.norm(doubled_areas(facets), axis=1)
        self.centre: Floats = areas @ facets.mean(axis=1) / areas.sum()
        self.reach = float(np.linalg.norm(self.points - self.centre, axis=1).max())
        largest = np.argsort(-areas)
        distinct = np.unique(hull.equations[largest, :3].round(3), axis=0, return_index=True)[1]
        self._planes = hull.equations[largest[np.sort(distinct)[:_MOST_PLANES]]]
        spread = np.searchsorted(np.cumsum(areas), (np.arange(40) + 0.5) / 40 * areas.sum())
        self._samples = facets[spread].mean(axis=1)
        extents = np.ptp(self.points @ np.linalg.eigh(np.cov(self._samples.T))[1], axis=0)
        self.is_folded = bool(owner.areas[is_member].sum() > _FOLDED * hull.area)
        self.is_stout = bool(extents.max() < _STOUT * extents.min())

    @property
    def bulk(self) -> float:
        """A flat lump may be a coin, but is more likely a raft."""
        return self.radius if self.is_stout else self.radius / 2

    def filled_by(self, solid: Any) -> float:
        """A share, probed at several depths, for a die may be hollow or have a rim."""
        if solid.is_empty():
            return 0.0
        probes = (self.centre + depth * (self._samples - self.centre) for depth in _PROBED)
        is_inside = np.array([solid.winding_number(points) for points in probes], dtype=bool)
        return float((is_inside[:-1] | is_inside[1:]).mean(axis=1).max())

    def heights(self, points: Floats) -> Floats:
        """How far each point is outside it, in units of `scale`. It is rough for those that are far away."""
        found = (np.linalg.norm(points - self.centre, axis=1) - self.reach) / self.scale
        near = np.flatnonzero(found < 1)
        for batch in np.array_split(near, len(near) // 10_000 + 1):
            found[batch] = self._above(points[batch]).max(axis=1) / self.scale
        return np.asarray(found)

    def is_level(self, points: Floats, normals: Floats) -> Any:
        """Whether each could be on a face, or on the top or floor of a mark."""
        found = np.zeros(len(points), dtype=bool)
        near = np.flatnonzero(np.abs(self.heights(points)) < MARKS)
        for batch in np.array_split(near, len(near) // 10_000 + 1):
            is_beside = np.abs(self._above(points[batch])) < MARKS * self.scale
            found[batch] = (is_beside & (normals[batch] @ self._planes[:, :3].T > _LEVEL)).any(axis=1)
        return found

    def _above(self, points: Floats) -> Floats:
        return np.asarray(points @ self._planes[:, :3].T + self._planes[:, 3])


def find_cores(shells: list[Shell]) -> list[Core]:
    """The thickest lump, and any others that are too thick to be supports."""
    largest = sorted(shells, key=lambda shell: -shell.volume)[:_MOST_TRIED]
    owners = [Patched(shell) for shell in largest if shell.volume > largest[0].volume / 100]
    patches = [
        (float(areas[patch]), owner, int(patch))
        for owner in owners
        for areas in [np.bincount(owner.patches, owner.areas)]
        for patch in np.argsort(-areas)[:_MOST_TRIED]
    ]
    cores: list[Core] = []
    for area, owner, patch in sorted(patches, key=lambda each: -each[0])[:_MOST_TRIED]:
        if cores and area < _least_bulk(cores) ** 2:
            break
        try:
            core = Core(owner, owner.patches == patch)
        except QhullError:  # it is flat
            continue
        if (not cores or core.bulk > _least_bulk(cores)) and core.filled_by(owner.solid) > _LEAST_FILLED:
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
    """A face that has a fin along every edge is a patch of its own. Its plane all but touches the core."""
    owner = core.owner
    patch_areas = np.bincount(owner.patches, owner.areas)
    while True:
        is_large = ~core.is_member & (patch_areas[owner.patches] > 0.003 * core.hull.area)
        others = np.flatnonzero(is_large)[np.argsort(-owner.areas[is_large])[:5000]]
        normals, corners = owner.normals[others], owner.corners[others]
        points = core.points[:: len(core.points) // 2000 + 1]
        gaps = ((normals * corners[:, 0]).sum(axis=1) - (points @ normals.T).max(axis=0)) / core.scale
        # The top of a raised label looks the same way as a face that the core has already.
        known = np.unique(owner.normals[core.is_member & (owner.areas > 1e-4 * core.hull.area)], axis=0)
        is_facing = (gaps > -0.001) & (gaps < 0.12) & ((normals @ known.T).max(axis=1, initial=0) < _LEVEL)
        touching = np.bincount(owner.patches[others], owner.areas[others] * is_facing, len(patch_areas))
        if not (is_face := touching > 0.3 * patch_areas).any():
            return core
        core = Core(owner, core.is_member | is_face[owner.patches])


def _least_bulk(cores: list[Core]) -> float:
    most = max(core.bulk for core in cores)
    return min(0.45 * most, max(_THICKEST_SUPPORT, most / 10))


def heights_above(cores: list[Core], points: Floats) -> Floats:
    """Over whichever is nearest."""
    return np.asarray(np.min([core.heights(points) for core in cores], axis=0))
