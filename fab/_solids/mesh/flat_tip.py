"""The walls of the pocket that a V-bit with a flat tip leaves, as depths over a grid of rays.

The bit goes as deep as the clearance at its centre lets it. So the depth at a point follows from its *reach*:
the greatest clearance within the flat's radius of it. Along a ray, the wall slopes as a pointed bit's would,
from the outline down to the *toe*. That is at the full depth, or else one such radius short of the medial
axis. From there to the axis lies the floor, where the reach is sampled.

Throughout, `flat` is the flat's radius, and `full` is the reach at which the bit is at its full depth.
"""

import math

import numpy as np
import shapely

from fab._base.arrays import Bools, Floats, Ints, Mesh, expand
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
    if not axis.rings:
        return Mesh(np.empty((0, 3)), np.empty((0, 3), dtype=np.int64))
    flat = profile.tip / 2
    full = flat + depth * profile.spread
    trunk = axis.nodes[axis.trunk]
    rays = _without_needless(rays_of(axis, _cuts(trunk, flat, full)), full)
    points, grid = _grid(rays, trunk, flat, full)

    heights = (flat - points[:, 2]) / profile.spread
    snap = min(_SNAP / profile.spread, depth / 4)
    for level in (0, -depth):
        heights[np.abs(heights - level) < snap] = level
    surface = Mesh(np.column_stack([points[:, :2], heights]), _triangles_between(grid, grid[rays.following]))
    return clipped(surface, -depth, 0)


def _cuts(trunk: Floats, flat: float, full: float) -> Floats:
    """Return the shares (m, k) of each link (m, 2, 3) at which the floor bends, and so needs a ray.

    A share that is not between 0 and 1 stands for no cut.
    """
    start, rise = trunk[:, :1, 2], np.diff(trunk[:, :, 2], axis=1)
    lengths = np.maximum(np.linalg.norm(trunk[:, 1, :2] - trunk[:, 0, :2], axis=1, keepdims=True), 1e-12)
    steps = flat * np.linspace(0, 1, math.ceil(math.sqrt(flat / (32 * _SAG))) + 1)[1:]  # mm, up to `flat`
    is_blunt = flat * (1 - np.abs(rise) / lengths) < _SAG  # the bit leaves next to nothing in such a corner

    def at_clearance(clearance: Floats | float) -> Floats:
        return (clearance - start) / np.where(rise == 0, 1e-12, rise)

    # Within the flat's radius of a link's end, the reach comes from the links beyond.
    near_ends = np.hstack([steps / lengths, 1 - steps / lengths])
    clearances = start + rise * near_ends
    is_shallow = (flat < clearances) & (clearances < full) & (lengths > flat)
    return np.hstack(
        [
            np.where(is_shallow & ~is_blunt, near_ends, 0),
            np.where(is_blunt, 0, at_clearance(steps)),  # where the pocket runs out, in a corner
            at_clearance(full),
        ]
    )


def _without_needless(rays: Rays, full: float) -> Rays:
    """Return the rays, less those that meet the middle of a plane wall of the full depth."""
    is_deep = rays.on_axis[rays.starts, 2] > full - _SNAP
    follows_deep = np.empty_like(is_deep)
    follows_deep[rays.following] = is_deep
    return rays.only(rays.ends_at_corner | ~(follows_deep & is_deep & is_deep[rays.following]))


def _grid(rays: Rays, trunk: Floats, flat: float, full: float) -> tuple[Floats, Ints]:
    """Return points (V, 3) of x, y and the reach, and the indices (R, k) of those along each of the rays.

    They run from the axis, over the floor to the toe, and then to the outline. A ray that needs fewer than
    the rest repeats some.
    """
    clearance = rays.on_axis[rays.starts, 2]
    has_wall = clearance > flat + _SNAP  # without one, the toe is on the outline

    on_axis = rays.on_axis.copy()
    shallow = np.unique(rays.starts[clearance < full + _SNAP])
    on_axis[shallow, 2] = _reach(on_axis[shallow], trunk, flat)

    counts = _floor_counts(on_axis[rays.starts, 2] - clearance, flat)
    on_floor = _floor_points(rays, counts, has_wall, trunk, flat, full)
    toes = np.cumsum(counts) - 1

    on_outline = np.column_stack([rays.on_outline, np.full(len(rays.on_outline), flat)])
    on_outline[rays.ends[~has_wall], 2] = np.minimum(on_floor[toes[~has_wall], 2], flat)

    # Each column takes the ray's nth point: 0 is its start on the axis, and its count is its toe.
    nth = np.rint(np.arange(counts.max() + 1) / counts.max() * counts[:, None]).astype(np.int64)
    ends = len(on_axis) + rays.ends[:, None]
    floors = len(on_axis) + len(on_outline) + (toes - counts)[:, None] + nth
    is_on_outline = ((nth == counts[:, None]) & ~has_wall[:, None]) | (clearance == 0)[:, None]
    grid = np.where(is_on_outline, ends, np.where(nth == 0, rays.starts[:, None], floors))
    return np.concatenate([on_axis, on_outline, on_floor]), np.hstack([grid, ends])


def _floor_counts(gains: Floats, flat: float) -> Ints:
    """Return how many points each ray's floor needs, if the reach at its start `gains` on the clearance."""
    bulge = np.maximum(gains * (1 - gains / flat), 0)  # none on a level floor, or in a blunt corner
    counts: Ints = np.maximum(np.ceil(np.sqrt(bulge / _SAG)), 1).astype(np.int64)
    return counts


def _floor_points(
    rays: Rays, counts: Ints, has_wall: Bools, trunk: Floats, flat: float, full: float
) -> Floats:
    """Return x, y and the reach (n, 3) of so many points on each ray's floor. A ray's last is its toe."""
    start, clearance = rays.on_axis[rays.starts, :2], rays.on_axis[rays.starts, 2]
    toe_reach = np.minimum(clearance, full)
    toe_share = np.where(has_wall, 1 - (toe_reach - flat) / np.maximum(clearance, flat), 1)
    to_toe = (rays.on_outline[rays.ends] - start) * toe_share[:, None]

    ray, place = expand(counts)
    share = np.sin(np.pi / 2 * (place + 1) / counts[ray])  # they crowd at the toe, where a floor curves most
    points = np.column_stack([start[ray] + to_toe[ray] * share[:, None], toe_reach[ray]])
    is_sampled = (place + 1 < counts[ray]) | ~has_wall[ray]
    points[is_sampled, 2] = _reach(points[is_sampled], trunk, flat)
    return points


def _triangles_between(here: Ints, after: Ints) -> Ints:
    """Return the triangles (T, 3) that join each row of points (R, k) to the same row of `after`."""
    one = here[:, :-1], after[:, 1:], after[:, :-1]
    other = here[:, :-1], here[:, 1:], after[:, 1:]
    return np.stack([*one, *other], axis=-1).reshape(-1, 3)


def _reach(points: Floats, trunk: Floats, radius: float) -> Floats:
    """Return the greatest clearance on the links (m, 2, 3) within `radius` of each point.

    `points` (n, 3) are x, y and the least that is to be returned.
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
