"""The walls of the pocket that a V-bit with a flat tip leaves, as depths over a grid of rays.

The bit goes as deep as the clearance at its centre lets it. So the depth at a point follows from its *reach*:
the greatest clearance within the flat's radius of it. That gives a pointed bit's wall as far in as the toe,
which is one such radius short of the medial axis. Between the toes the reach is sampled.
"""

import math

import numpy as np
import shapely

from fab._base.arrays import Floats, Ints, Mesh, expand
from fab._die.regions import Vee
from fab._outline.medial import medial_axis
from fab._outline.outline import Outline
from fab._outline.rays import Rays, rays_of
from fab._solids.mesh.surfaces import clipped

_SAG = 0.001  # mm of reach, between a floor and its facets
_SNAP = 0.0006  # mm of reach; a point so near the face or the floor is put on it, to leave no sliver


def flat_tip_walls(outline: Outline, depth: float, profile: Vee) -> Mesh:
    """Return the pocket's surface, looking out of the pocket. It is open at z = 0 and at z = -`depth`."""
    axis = medial_axis(outline.before_rounding or outline)
    flat = profile.tip / 2
    full = flat + depth * profile.spread  # the reach at which the bit is at its full depth
    trunk = axis.nodes[axis.without_twigs]
    rays = _needed(rays_of(axis, _cuts(trunk, flat, full)), full)
    points, grid = _grid(rays, trunk, flat, full)
    reach = points[:, 2]
    points[:, 2] = (flat - reach) / profile.spread
    snap = min(_SNAP / profile.spread, depth / 4)
    for level in (0, -depth):
        points[np.abs(points[:, 2] - level) < snap, 2] = level
    here, after = grid, grid[rays.following]
    corners = [here[:, :-1], after[:, 1:], after[:, :-1], here[:, :-1], here[:, 1:], after[:, 1:]]
    return clipped(Mesh(points, np.stack(corners, axis=-1).reshape(-1, 3)), -depth, 0)


def _cuts(trunk: Floats, flat: float, full: float) -> Floats:
    """Return the shares (m, k) of each link (m, 2, 3) at which the floor bends, and so needs a ray."""
    start, rise = trunk[:, :1, 2], np.diff(trunk[:, :, 2], axis=1)
    lengths = np.maximum(np.linalg.norm(trunk[:, 1, :2] - trunk[:, 0, :2], axis=1, keepdims=True), 1e-12)
    steps = flat * np.linspace(0, 1, math.ceil(math.sqrt(flat / (32 * _SAG))) + 1)[1:]
    near_ends = np.hstack([steps / lengths, 1 - steps / lengths])
    clearances = start + rise * near_ends
    is_shallow = (flat < clearances) & (clearances < full) & (lengths > flat)
    at_levels = (np.append(steps, full) - start) / np.where(rise == 0, 1e-12, rise)
    is_blunt = flat * (1 - np.abs(rise) / lengths) < _SAG  # the bit leaves next to nothing in such a corner
    return np.hstack([near_ends * is_shallow * ~is_blunt, at_levels[:, :-1] * ~is_blunt, at_levels[:, -1:]])


def _needed(rays: Rays, full: float) -> Rays:
    """Return the rays, less those that meet the middle of a plane wall of the full depth."""
    is_deep = rays.centres[rays.starts, 2] > full - _SNAP
    follows_deep = np.empty_like(is_deep)
    follows_deep[rays.following] = is_deep
    return rays.only(rays.ends_at_corner | ~(follows_deep & is_deep & is_deep[rays.following]))


def _grid(rays: Rays, trunk: Floats, flat: float, full: float) -> tuple[Floats, Ints]:
    """Return points (V, 3) of x, y and the reach, and each ray's points (R, rows) from the axis to the brink.

    A ray that needs fewer rows than the rest repeats its points.
    """
    centres, brinks = rays.centres.copy(), np.column_stack([rays.brinks, np.full(len(rays.brinks), flat)])
    start, clearance = centres[rays.starts, :2], centres[rays.starts, 2]
    shallow = np.unique(rays.starts[clearance < full + _SNAP])
    centres[shallow, 2] = _reach(centres[shallow], trunk, flat)
    relief = centres[rays.starts, 2] - clearance
    bulge = np.maximum(relief * (1 - relief / flat), 0)  # none on a level floor, or in a blunt corner
    rows = np.maximum(np.ceil(np.sqrt(bulge / _SAG)), 1).astype(np.int64)

    # The last of a ray's rows is its toe: where its wall meets a floor, or else its brink.
    at_toe, has_wall = np.minimum(clearance, full), clearance > flat + _SNAP
    share = np.where(has_wall, 1 - (at_toe - flat) / np.maximum(clearance, flat), 1)
    to_toe = (rays.brinks[rays.ends] - start) * share[:, None]
    ray, row = expand(rows)
    outward = np.sin(np.pi / 2 * (row + 1) / rows[ray])  # they crowd at the toe, where a floor curves most
    floor = np.column_stack([start[ray] + to_toe[ray] * outward[:, None], at_toe[ray]])
    toes = np.cumsum(rows) - 1
    is_sampled = (row + 1 < rows[ray]) | ~has_wall[ray]
    floor[is_sampled, 2] = _reach(floor[is_sampled], trunk, flat)
    brinks[rays.ends[~has_wall], 2] = np.minimum(floor[toes[~has_wall], 2], flat)

    nth = np.rint(np.arange(rows.max() + 1) / rows.max() * rows[:, None]).astype(np.int64)
    brink = len(centres) + rays.ends[:, None]
    grid = np.where(nth == 0, rays.starts[:, None], len(centres) + len(brinks) + (toes - rows)[:, None] + nth)
    is_brink = ((nth == rows[:, None]) & ~has_wall[:, None]) | (clearance == 0)[:, None]
    return np.concatenate([centres, brinks, floor]), np.hstack([np.where(is_brink, brink, grid), brink])


def _reach(points: Floats, trunk: Floats, radius: float) -> Floats:
    """Return the greatest clearance on the links (m, 2, 3) within `radius` of each point (n, 3), and at least
    the point's own third number.
    """
    low, high = trunk[:, :, :2].min(axis=1) - radius, trunk[:, :, :2].max(axis=1) + radius
    point, link = shapely.STRtree(shapely.box(*low.T, *high.T)).query(shapely.points(points[:, :2]))
    start, step = trunk[link, 0], trunk[link, 1] - trunk[link, 0]
    (x, y, _), (along_x, along_y, rise) = (points[point] - start).T, step.T
    # The circle round the point meets the link's line at the shares `middle` plus and minus `half`.
    squared = np.maximum(along_x**2 + along_y**2, 1e-24)
    middle = (x * along_x + y * along_y) / squared
    half_squared = middle**2 - (x**2 + y**2 - radius**2) / squared
    half = np.sqrt(np.maximum(half_squared, 0))
    is_met = (half_squared >= 0) & (middle + half >= 0) & (middle - half <= 1)
    found = start[:, 2] + rise * np.clip(middle + np.copysign(half, rise), 0, 1)
    greatest = points[:, 2].copy()
    np.maximum.at(greatest, point[is_met], found[is_met])
    return greatest
