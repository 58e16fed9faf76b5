"""The convex hull of a die, which is all of it that can touch the table."""

from dataclasses import dataclass

import numpy as np

from fab._base.arrays import Floats

_BALL_POINTS = 2000  # a ball of this many points is round to a thousandth of its radius
_MOST_PRODUCTS = 10**7  # of a point and a direction, in memory at once

# Roughness is at most this high, in mm and as a share of the radius. A raised label is 0.05 mm or more.
_ROUGHNESS_MM, _ROUGHNESS_SHARE = 0.04, 0.005
_DISHING = 0.05  # about half the curvature, in 1 / radii, of the dish that `without_roughness` makes


@dataclass(frozen=True, eq=False)
class Hull:
    """The hull of some balls, with `centres` (n, 3) and `radii` (n,) in mm. A sharp corner has radius 0."""

    centres: Floats
    radii: Floats

    @staticmethod
    def of_points(points: Floats) -> "Hull":
        return Hull(points, np.zeros(len(points)))

    def reach(self, directions: Floats) -> Floats:
        """Return how far it extends from the origin along each of the unit `directions` (m, 3)."""
        return np.concatenate(
            [(batch @ self.centres.T + self.radii).max(axis=1) for batch in self._batches(directions)]
        )

    def footprint(self, downs: Floats, outwards: Floats, give: float) -> Floats:
        """Lay it with each of `downs` (m, 3) to the table, and return how far along `outwards` it touches.

        Whatever is within `give` mm of the table counts as touching.
        """
        widths = []
        for down, outward in zip(self._batches(downs), self._batches(outwards), strict=True):
            depths = down @ self.centres.T + self.radii
            touches = depths >= depths.max(axis=1, keepdims=True) - give
            widths.append(np.where(touches, outward @ self.centres.T, -np.inf).max(axis=1))
        return np.concatenate(widths)

    def points(self, flats: Floats) -> Floats:
        """Return points (k, 3) with this hull. It is exact along the unit normals `flats` (m, 3)."""
        is_ball = self.radii > 0
        directions = np.concatenate([flats, _evenly_spread(_BALL_POINTS)])
        on_balls = self.centres[is_ball, None] + self.radii[is_ball, None, None] * directions
        return np.concatenate([self.centres[~is_ball], on_balls.reshape(-1, 3)])

    def _batches(self, directions: Floats) -> list[Floats]:
        """Split `directions` so that each part's products with the centres fit in memory."""
        return np.array_split(directions, len(directions) * len(self.centres) // _MOST_PRODUCTS + 1)


def roughness_height(radius: float) -> float:
    """Return the highest bump, in mm, that counts as roughness on a die of about this radius."""
    return min(_ROUGHNESS_MM, _ROUGHNESS_SHARE * radius)


def without_roughness(points: Floats) -> Floats:
    """Return the corners (k, 3) of the hull of `points` (n, 3), less the bumps on its faces and edges.

    The points are in mm about the centroid. A real table gives a little, but a rigid body would pivot on
    a bump of a micrometre. Moving far points out more than near ones dishes every face and edge, which
    takes the bumps off the hull and treats alike faces alike. Whatever is too high for roughness stays.
    """
    from scipy.spatial import ConvexHull

    hull = ConvexHull(points)
    corners, radius = points[hull.vertices], (hull.volume * 3 / (4 * np.pi)) ** (1 / 3)
    dished = corners * (1 + _DISHING * (corners**2).sum(axis=1, keepdims=True) / radius**2)
    is_kept = np.isin(np.arange(len(corners)), ConvexHull(dished).vertices)
    planes = ConvexHull(corners[is_kept]).equations
    tallest = roughness_height(radius)
    for batch in np.array_split(np.flatnonzero(~is_kept), len(corners) * len(planes) // _MOST_PRODUCTS + 1):
        is_kept[batch] = (corners[batch] @ planes[:, :3].T + planes[:, 3]).max(axis=1) > tallest
    return np.asarray(corners[is_kept])


def _evenly_spread(count: int) -> Floats:
    """Return unit directions (count, 3) along a golden spiral."""
    heights = 1 - (2 * np.arange(count) + 1) / count
    turns = np.arange(count) * np.pi * (3 - np.sqrt(5))
    widths = np.sqrt(1 - heights**2)
    return np.column_stack([widths * np.cos(turns), widths * np.sin(turns), heights])
