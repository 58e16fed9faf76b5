"""A convex area on a face, kept as half-planes so that insets and fits are plain arithmetic."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from fab._base.arrays import Floats, unit

_MAX_TRIED_AT_ONCE = 24  # a round face has a hundred sides, and too many vertices to try
_FAR = 1e3


@dataclass(frozen=True, eq=False)
class ConvexArea:
    """The points p for which `normals @ p <= offsets`. It may be empty."""

    normals: Floats
    offsets: Floats

    @staticmethod
    def of_polygon(corners: Floats) -> "ConvexArea":
        """Make the area of a convex polygon from its corners (n, 2), anticlockwise."""
        normals = unit((np.roll(corners, -1, axis=0) - corners)[:, ::-1] * [1.0, -1.0])
        return ConvexArea(normals, (normals * corners).sum(axis=1))

    def __and__(self, other: "ConvexArea") -> "ConvexArea":
        return ConvexArea(
            np.concatenate([self.normals, other.normals]), np.concatenate([self.offsets, other.offsets])
        )

    def inset(self, by: float) -> "ConvexArea":
        """Return the area with every side moved inward by `by`."""
        return ConvexArea(self.normals, self.offsets - by)

    def reach(self, points: Floats) -> Floats:
        """Return how far the points (n, 2) extend along each side's normal."""
        furthest: Floats = (points @ self.normals.T).max(axis=0, initial=-np.inf)
        return furthest

    def clearance(self, points: Floats) -> float:
        """Return the least distance from the points (n, 2) to a side; negative when one lies outside."""
        return float((self.offsets - self.reach(points)).min())

    @property
    def corners(self) -> Floats:
        """The corners (n, 2), anticlockwise. An empty area has none."""
        points = _all_vertices(self.normals, self.offsets)
        points = points[np.unique(np.round(points, 7) + 0.0, axis=0, return_index=True)[1]]
        around = points - points.sum(axis=0) / max(len(points), 1)
        return points[np.argsort(np.arctan2(around[:, 1], around[:, 0]))]

    @property
    def inradius(self) -> float:
        """The radius of the largest circle that fits."""
        return self.largest(np.ones(len(self.offsets)), np.eye(2))[0]

    def largest(self, reach: Floats, freedom: Floats) -> tuple[float, Floats]:
        """Return the largest scale at which a figure of this `reach` fits, and where its origin then lies.

        The origin may move along the rows of `freedom` (none, one or two). The scale is zero or
        less if nothing fits. With three unknowns at most, trying every vertex beats a solver.
        """
        rows = np.column_stack([reach, self.normals @ freedom.T])
        has_many = len(rows) > _MAX_TRIED_AT_ONCE and len(freedom) > 0
        vertices = (_best_vertices if has_many else _all_vertices)(rows, self.offsets)
        if not len(vertices):
            return 0.0, np.zeros(2)
        best = vertices[vertices[:, 0] > vertices[:, 0].max() - 1e-9]
        middle = (best.min(axis=0) + best.max(axis=0)) / 2
        return float(middle[0]), middle[1:] @ freedom


def _best_vertices(rows: Floats, bounds: Floats) -> Floats:
    """Return the vertices of the region `rows @ x <= bounds` that have the largest first coordinate. It
    starts from a few rows, and adds any that the answer breaks.
    """
    taken = np.zeros(len(rows), dtype=np.bool_)
    taken[np.argsort(np.arctan2(rows[:, -1], rows[:, -2]))[:: len(rows) // 8]] = True
    box = np.concatenate([np.eye(rows.shape[1]), -np.eye(rows.shape[1])])
    far = np.full(len(box), _FAR * np.abs(bounds).max())
    while True:
        points = _all_vertices(np.concatenate([rows[taken], box]), np.concatenate([bounds[taken], far]))
        best: Floats = points[points[:, 0] > points[:, 0].max(initial=-np.inf) - 1e-9]
        beyond = best @ rows.T - bounds
        broken = beyond.argmax(axis=1)[beyond.max(axis=1) > 1e-9]
        if taken[broken].all():
            return best
        taken[broken] = True


def _all_vertices(rows: Floats, bounds: Floats) -> Floats:
    """Return every vertex of the region `rows @ x <= bounds`, by trying each combination of rows."""
    chosen = np.array(list(combinations(range(len(rows)), rows.shape[1])))
    chosen = chosen[np.abs(np.linalg.det(rows[chosen])) > 1e-9]
    points = np.linalg.solve(rows[chosen], bounds[chosen][..., None])[..., 0].astype(np.float64)
    inside: Floats = points[(points @ rows.T <= bounds + 1e-9).all(axis=1)]
    return inside
