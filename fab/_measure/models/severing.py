"""Cuts off the supports that are united with a die, flush with the surface that they stand on."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull, HalfspaceIntersection, KDTree, QhullError

from fab._base.arrays import Floats, Ints, Mesh, doubled_areas
from fab._measure.models.cores import FAR, Core, Patched, heights_above
from fab._measure.models.hulls import hull_mesh
from fab._measure.models.shells import Shell, closed_shell, connected
from fab._solids.mesh.manifolds import to_mesh, to_solid_or_empty, union

# In radii of the die.
_HEADROOM = 0.25  # above its hull, where a point of the die may be hidden
_SMALL = 0.5  # across a contact
_FLUSH = 2e-6
_ROUNDING = 2e-4

_SAME_WAY = 0.004  # radians


def severed(owner: Patched, cores: list[Core]) -> list[Shell] | None:
    """One shell for each core, or None if the supports will not come off."""
    radius = min(core.radius for core in cores)
    is_support = _support_triangles(owner, cores)
    # A cut along the faces cannot follow a tip into a mark, or onto one, so those are plucked out first.
    is_plucked = np.zeros(len(owner.vertices), dtype=bool)
    for ring in _contacts(owner, is_support):
        points = owner.vertices[ring]
        is_small = np.ptp(points, axis=0).max() < _SMALL * radius
        is_plucked[ring] = is_small and np.abs(heights_above(cores, points)).max() > 10 * _ROUNDING
    solid = _parted_at(owner, is_support, is_plucked) if is_plucked.any() else owner.solid
    pieces = [piece for piece in solid.decompose() if piece.volume() > radius**3 / 10] or [owner.solid]
    dice = []
    for core in cores:
        cut = max(pieces, key=core.filled_by) ^ union([_blank(core), *_raised_marks(core, is_support)])
        if cut.is_empty():
            return None
        dice.append(
            _in_place_of(owner.shell, to_mesh(max(cut.decompose(), key=lambda piece: piece.volume())))
        )
    return dice


def _blank(core: Core) -> Any:
    """The core's hull, with its faces carried on to the edges and points that supports hide."""
    owner, hull = core.owner, core.hull
    largest = np.argsort(-np.linalg.norm(doubled_areas(hull.points[hull.simplices]), axis=1))
    distinct = np.unique(np.round(hull.equations[largest, :3] / _SAME_WAY), axis=0, return_index=True)[1]
    planes = hull.equations[largest[distinct]]
    normals = np.unique(owner.normals[core.is_member & owner.is_sound].round(5), axis=0)
    is_surface = KDTree(normals).query(planes[:, :3], distance_upper_bound=1e-4)[0] < np.inf
    planes[:, 3] -= np.where(is_surface, _FLUSH, _HEADROOM) * core.radius
    try:
        corners = HalfspaceIntersection(planes, core.centre, qhull_options="Q12 Qt").intersections
    except QhullError:  # the core is a sliver, and no die
        return union([])
    return _convex_solid(corners)


def _raised_marks(core: Core, is_support: Any) -> list[Any]:
    """A solid round each part of the die that stands out of its core."""
    owner = core.owner
    is_mark = ~is_support & ~core.is_member
    tops = core.heights(owner.vertices)[owner.triangles].max(axis=1)
    is_mark &= (tops > 10 * _ROUNDING) & (tops <= FAR)
    groups = connected(owner.links[is_mark[owner.links].all(axis=1)], len(is_mark))
    marks = (
        owner.vertices[np.unique(owner.triangles[groups == group])] for group in np.unique(groups[is_mark])
    )
    return [_convex_solid(points + 0.002 * (points - points.mean(axis=0))) for points in marks]


def _convex_solid(points: Floats) -> Any:
    """Empty if the points lie in one plane."""
    try:
        hull = ConvexHull(np.unique(points.round(8), axis=0), qhull_options="Qt Q12")
    except QhullError:
        return union([])
    return to_solid_or_empty(hull_mesh(hull))


def _parted_at(owner: Patched, is_support: Any, is_plucked: Any) -> Any:
    """The solid, in which the supports have their own copies of those vertices, and each hole is closed."""
    is_copied = is_support[:, None] & is_plucked[owner.triangles]
    triangles = owner.triangles + len(owner.vertices) * is_copied
    return to_solid_or_empty(closed_shell(np.tile(owner.vertices, (2, 1)), triangles).mesh)


def _in_place_of(shell: Shell, die: Mesh) -> Shell:
    """It must face the same way, since that tells its voids from its parts."""
    cut = closed_shell(die.vertices, die.triangles if shell.moments.total > 0 else die.triangles[:, ::-1])
    return replace(cut, part=shell.part, open_edges=shell.open_edges)


def _contacts(owner: Patched, is_support: Any) -> list[Ints]:
    """The vertices round each place where a support meets a die."""
    beside, side = np.nonzero(~is_support[:, None] & is_support[owner.across])
    edges = np.column_stack([owner.triangles[beside, side], owner.triangles[beside, (side + 1) % 3]])
    places = connected(edges, len(owner.vertices))[edges[:, 0]]
    return [np.unique(edges[places == place]) for place in np.unique(places)]


def _support_triangles(owner: Patched, cores: list[Core]) -> Any:
    """Whatever leads to a far triangle without crossing a die's own patches, those of its marks included."""
    tops = heights_above(cores, owner.vertices)[owner.triangles].max(axis=1)
    is_far = tops > FAR
    is_level = np.any([core.is_level(owner.corners.mean(axis=1), owner.normals) for core in cores], axis=0)
    areas = np.bincount(owner.patches, owner.areas)
    is_of_die = np.bincount(owner.patches, owner.areas * is_level) > 0.1 * areas
    is_of_die &= np.bincount(owner.patches, is_far) == 0
    # The rings of a pip are sunken and have no ridges. A tip within a mark is sunken too, but bulges.
    has_ridge = ((owner.bends > 0) & (owner.patches[owner.across] == owner.patches[:, None])).any(axis=1)
    is_of_die |= np.bincount(owner.patches, has_ridge | (tops > _ROUNDING)) == 0
    is_other = ~is_of_die[owner.patches] & ~np.any([core.is_member for core in cores], axis=0)
    groups = connected(owner.links[is_other[owner.links].all(axis=1)], len(is_other))
    return is_other & np.isin(groups, groups[is_far & is_other])
