"""Cuts off the supports that are united with a die, flush with the surface that they stand on."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull, HalfspaceIntersection, KDTree, QhullError

from fab._base.arrays import Bools, Floats, Ints, Mesh
from fab._measure.models.hulls import hull_mesh
from fab._measure.models.mesh_arrays import component_labels, indices_by_label, triangle_areas
from fab._measure.models.shells import ClosedShell, closed_shell
from fab._measure.models.supports.cores import BEYOND_MARKS, Core, CreasedShell, heights_above
from fab._solids.mesh.manifolds import to_mesh, to_solid_or_empty, union

# In radii of the die.
_HEADROOM = 0.25  # above its hull, where a point of the die may be hidden
_SMALL = 0.5  # across a contact
_FLUSH = 2e-6
_ROUNDING = 2e-4

_SAME_WAY = 0.004  # radians


def cut_off_supports(surface: CreasedShell, cores: list[Core]) -> list[ClosedShell] | None:
    """Return a shell without supports for each core of this surface, or None if they will not come off."""
    radius = min(core.radius for core in cores)
    is_support = _find_support_triangles(surface, cores)
    # A cut along the faces cannot follow a tip into a mark, or onto one, so those are detached first.
    is_detached = np.zeros(len(surface.vertices), dtype=bool)
    for ring in _contact_rings(surface, is_support):
        points = surface.vertices[ring]
        is_small = np.ptp(points, axis=0).max() < _SMALL * radius
        is_detached[ring] = is_small and np.abs(heights_above(cores, points)).max() > 10 * _ROUNDING
    solid = _detach_at(surface, is_support, is_detached) if is_detached.any() else surface.solid
    pieces = [piece for piece in solid.decompose() if piece.volume() > radius**3 / 10] or [surface.solid]
    dice = []
    for core in cores:
        piece = max(pieces, key=core.share_filled_by)
        cut = piece ^ union([_extended_hull(core), *_raised_marks(core, is_support)])
        if cut.is_empty():
            return None
        largest = max(cut.decompose(), key=lambda piece: piece.volume())
        dice.append(_in_place_of(surface.shell, to_mesh(largest)))
    return dice


def _extended_hull(core: Core) -> Any:
    """Return the core's hull as a manifold, with its faces carried on to the edges that supports hide."""
    surface, hull = core.surface, core.hull
    largest = np.argsort(-triangle_areas(hull.points[hull.simplices]))
    distinct = np.unique(np.round(hull.equations[largest, :3] / _SAME_WAY), axis=0, return_index=True)[1]
    planes = hull.equations[largest[distinct]]
    normals = np.unique(surface.normals[core.is_member & surface.is_no_sliver].round(5), axis=0)
    is_surface = KDTree(normals).query(planes[:, :3], distance_upper_bound=1e-4)[0] < np.inf
    planes[:, 3] -= np.where(is_surface, _FLUSH, _HEADROOM) * core.radius
    try:
        corners = HalfspaceIntersection(planes, core.centre, qhull_options="Q12 Qt").intersections
    except QhullError:  # the core is a sliver, and no die
        return union([])
    return _convex_solid(corners)


def _raised_marks(core: Core, is_support: Bools) -> list[Any]:
    """Return a convex manifold round each part of the die that stands out of its core."""
    surface = core.surface
    is_mark = ~is_support & ~core.is_member
    tops = core.heights(surface.vertices)[surface.triangles].max(axis=1)
    is_mark &= (tops > 10 * _ROUNDING) & (tops <= BEYOND_MARKS)
    triangles, regions = surface.triangles[is_mark], surface.regions(is_mark)[is_mark]
    marks = (surface.vertices[np.unique(triangles[group])] for group in indices_by_label(regions))
    return [_convex_solid(points + 0.002 * (points - points.mean(axis=0))) for points in marks]


def _convex_solid(points: Floats) -> Any:
    """Return the hull of `points` as a manifold, which is empty if they lie in one plane."""
    try:
        hull = ConvexHull(np.unique(points.round(8), axis=0), qhull_options="Qt Q12")
    except QhullError:
        return union([])
    return to_solid_or_empty(hull_mesh(hull))


def _detach_at(surface: CreasedShell, is_support: Bools, is_detached: Bools) -> Any:
    """Return the manifold, with the supports pulled free at the marked vertices and each hole closed."""
    is_copied = is_support[:, None] & is_detached[surface.triangles]
    triangles = surface.triangles + len(surface.vertices) * is_copied
    return to_solid_or_empty(closed_shell(np.tile(surface.vertices, (2, 1)), triangles).mesh)


def _in_place_of(shell: ClosedShell, die: Mesh) -> ClosedShell:
    """Make a shell of `die` that faces as `shell` did, since that tells its voids from its parts."""
    cut = closed_shell(die.vertices, die.triangles if shell.moments.total > 0 else die.triangles[:, ::-1])
    return replace(cut, part=shell.part, open_edges=shell.open_edges)


def _contact_rings(surface: CreasedShell, is_support: Bools) -> list[Ints]:
    """Return the indices of the vertices round each place where a support meets a die."""
    beside, side = np.nonzero(~is_support[:, None] & is_support[surface.across])
    edges = np.column_stack([surface.triangles[beside, side], surface.triangles[beside, (side + 1) % 3]])
    places = component_labels(edges, len(surface.vertices))[edges[:, 0]]
    return [np.unique(edges[group]) for group in indices_by_label(places)]


def _find_support_triangles(surface: CreasedShell, cores: list[Core]) -> Bools:
    """Return a mask (n,) of the supports: triangles off the dice that connect to one far from any core."""
    tops = heights_above(cores, surface.vertices)[surface.triangles].max(axis=1)
    is_far = tops > BEYOND_MARKS
    middles = surface.corners.mean(axis=1)
    lies_level = np.any([core.lies_level(middles, surface.normals) for core in cores], axis=0)
    is_of_die = np.bincount(surface.patches, surface.areas * lies_level) > 0.1 * surface.patch_areas
    is_of_die &= np.bincount(surface.patches, is_far) == 0
    # The rings of a pip are sunken and have no ridges. A tip within a mark is sunken too, but bulges.
    is_within_patch = surface.patches[surface.across] == surface.patches[:, None]
    has_ridge = ((surface.bends > 0) & is_within_patch).any(axis=1)
    is_of_die |= np.bincount(surface.patches, has_ridge | (tops > _ROUNDING)) == 0
    is_other = ~is_of_die[surface.patches] & ~np.any([core.is_member for core in cores], axis=0)
    groups = surface.regions(is_other)
    return np.asarray(is_other & np.isin(groups, groups[is_far & is_other]))
