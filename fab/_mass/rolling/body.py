"""A convex body as the simulator needs it: its corners, its inertia and the ways it can rest."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial import ConvexHull

from fab._base.arrays import Bools, Floats, Ints, cross, unit
from fab._mass.moments import Moments, mesh_moments
from fab._shapes.shape import Shape

# A hollow shallower than this, relative to its height, is a facet of a rounded edge and no way to rest.
_SHALLOWEST_REST = 2e-4
_SHALLOW_BARRIER = 1.003  # of a rest's height


@dataclass(frozen=True, eq=False)
class Body:
    """About the centroid, along the principal axes, with unit mass and the volume of a unit ball.

    The corners next to corner i are `neighbours[first_neighbour[i]:first_neighbour[i + 1]]`.
    Resting with `downs[i]` towards the table, the centroid is `heights[i]` above it, and has to
    rise to `barriers[i]` for the body to tip over; the highest barrier is first. The columns of
    `axes` lead back to the given frame.
    """

    corners: Floats
    first_neighbour: Ints
    neighbours: Ints
    inertia: Floats
    downs: Floats
    heights: Floats
    barriers: Floats
    axes: Floats

    @property
    def downs_in_given_frame(self) -> Floats:
        """The unit vector (rests, 3) towards the table in each rest, in the frame of the given points."""
        return self.downs @ self.axes.T

    @property
    def is_shallow(self) -> Bools:
        """For each rest, whether it barely holds the body: a facet of a curve, or the top of a round pip."""
        return self.barriers <= self.heights * _SHALLOW_BARRIER

    @cached_property
    def contact_masses(self) -> Floats:
        """For each corner, the 3 x 3 matrix from a change in its velocity to the impulse that makes it."""
        arms = np.cross(self.corners[:, None, :], np.eye(3))
        return np.linalg.inv(np.eye(3) + (arms / self.inertia) @ arms.transpose(0, 2, 1)).astype(np.float64)


def make_body(points: Floats, moments: Moments) -> Body:
    """Make a body of the hull of `points` (n, 3), with these `moments`. The centroid must lie inside."""
    radius = (ConvexHull(points).volume * 3 / (4 * np.pi)) ** (1 / 3)
    inertia, axes = np.linalg.eigh(moments.inertia / (moments.total * radius**2))
    axes = axes * np.linalg.det(axes)
    hull = ConvexHull((points - moments.centroid) @ axes / radius)
    triangles = np.searchsorted(hull.vertices, hull.simplices)
    corners = np.ascontiguousarray(hull.points[hull.vertices])
    sides = np.column_stack([triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()])
    starts, ends = np.unique(np.vstack([sides, sides[:, ::-1]]), axis=0).T
    first = np.searchsorted(starts, np.arange(len(corners) + 1))
    rests = _find_rests(corners[triangles], hull.equations, hull.neighbors)
    return Body(corners, first, np.ascontiguousarray(ends), inertia, *rests, axes)


def shape_body(shape: Shape, shift: Floats, squash: Floats, uneven: Floats | None = None) -> Body:
    """Make a body of a blank at unit scale, shortened by the 3 x 3 `squash`, its centroid moved by `shift`.

    `uneven` is added to its inertia, as `Moments.unevenness` measures that.
    """
    corners = shape.solid.vertices @ (np.eye(3) - squash)
    moments = mesh_moments(corners, shape.solid.triangles)
    if uneven is not None:
        moments = replace(moments, second=moments.second - uneven * np.trace(moments.inertia) / 3)
    return make_body(corners - shift, moments)


def _find_rests(triangles: Floats, planes: Floats, across: Ints) -> tuple[Floats, Floats, Floats]:
    """Return the `downs`, `heights` and `barriers` of a hull's `triangles` (n, 3, 3) about its centroid.

    This is a watershed of the distance from the centroid: each basin is a rest, and its lowest pass the
    barrier. `across[t, c]` is the triangle beyond the side that faces corner c of triangle t.
    """
    starts, ends = np.roll(triangles, -1, axis=1), np.roll(triangles, -2, axis=1)
    sides = ends - starts
    share = np.clip(-(starts * sides).sum(axis=2) / (sides * sides).sum(axis=2), 0, 1)
    nearest = starts + share[..., None] * sides
    rims = np.linalg.norm(nearest, axis=2)
    turns = (cross(starts, ends) * planes[:, None, :3]).sum(axis=2)
    holds_foot = (turns > 0).all(axis=1) | (turns < 0).all(axis=1)
    on_rim = nearest[np.arange(len(rims)), rims.argmin(axis=1)]
    lowest = np.where(holds_foot[:, None], -planes[:, 3:] * planes[:, :3], on_rim)
    floors = np.linalg.norm(lowest, axis=1).tolist()

    drains_to = list(range(len(triangles)))

    def pool(triangle: int) -> int:
        """Return the lowest triangle of the pool that this one drains to."""
        while drains_to[triangle] != triangle:
            drains_to[triangle] = drains_to[drains_to[triangle]]
            triangle = drains_to[triangle]
        return triangle

    barriers: dict[int, float] = {}
    order = np.argsort(rims, axis=None, kind="stable")
    for one, other, level in zip(
        (order // 3).tolist(), across.ravel()[order].tolist(), rims.ravel()[order].tolist(), strict=True
    ):
        deep, shallow = sorted((pool(one), pool(other)), key=floors.__getitem__)
        if level < floors[shallow] * (1 + _SHALLOWEST_REST):
            drains_to[shallow] = deep
        elif deep != shallow:
            barriers.setdefault(deep, level)
            barriers.setdefault(shallow, level)
    barriers = barriers or {pool(0): float(rims.max())}
    pools = sorted(barriers, key=barriers.__getitem__, reverse=True)
    return unit(lowest[pools]), np.array(floors)[pools], np.array([barriers[each] for each in pools])
