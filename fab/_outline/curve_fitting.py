"""Fits lines and curves to a traced ring of points, and puts back the corners that its pixels rounded."""

import warnings
from itertools import pairwise

import numpy as np
from scipy import interpolate, ndimage

from fab._base.arrays import Floats, Ints
from fab._outline.contours import Contour, polyline

# Lengths are in grains: the width over which the picture blurs an edge, which is a pixel at least.
_STEP = 0.5
_ARM = 6  # steps to each side, over which a turn is measured
_ROUNDED = 3  # steps to each side of a corner that the blur has moved
_LEAST_TURN = np.radians(28)
_FURTHEST_TIP = 6.0
_MOST_WOBBLE = 0.25


def fit_contour(ring: Floats, scatter: float) -> Contour:
    """Fit a contour to a traced ring (n, 2) that repeats its first point. `scatter` is the least distance by
    which the points depart from the true edge.
    """
    points = _evenly_spaced(ring)
    scatter = max(scatter, _edge_noise(points))
    corners = _corners(points, scatter)
    if not len(corners):
        return _fit_spline(np.vstack([points, points[:1]]), scatter, closed=True)
    ends = [*corners.tolist(), int(corners[0]) + len(points)]
    runs = [points[np.arange(start, end + 1) % len(points)] for start, end in pairwise(ends)]
    sides = [_without_rounded_ends(run) for run in runs]
    tips = [_tip(sides[at - 1], sides[at], runs[at][0], scatter) for at in range(len(runs))]
    between_tips = zip(tips, sides, [*tips[1:], tips[0]], strict=True)
    return np.concatenate([_fit_side(np.vstack(side), scatter) for side in between_tips])


def _arc_lengths(points: Floats) -> Floats:
    """Return the distance along a polyline (n, 2) to each of its points."""
    return np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points, axis=0).T) + 1e-9)])


def _evenly_spaced(ring: Floats) -> Floats:
    """Return points about `_STEP` apart round a closed ring, without the closing repeat."""
    along = _arc_lengths(ring)
    places = np.linspace(0, along[-1], max(round(along[-1] / _STEP), 8), endpoint=False)
    return np.column_stack([np.interp(places, along, ring[:, axis]) for axis in (0, 1)])


def _edge_noise(points: Floats) -> float:
    """Return the noise of a ring (n, 2): thrice its median distance from a smoothed copy, up to a limit.

    A short ring gives 0, since there such wandering is detail.
    """
    if len(points) < 200:
        return 0.0
    once = ndimage.gaussian_filter1d(points, 5, axis=0, mode="wrap")
    smooth = 2 * once - ndimage.gaussian_filter1d(once, 5, axis=0, mode="wrap")  # which keeps a bend's radius
    return min(3 * float(np.median(np.hypot(*(points - smooth).T))), _MOST_WOBBLE)


def _corners(points: Floats, scatter: float) -> Ints:
    """Return the corners' indices. Over twice the distance a bend turns twice as far, a corner does not."""
    if len(points) < 5 * _ARM:
        return np.empty(0, dtype=np.int64)
    places = points @ np.array([1, 1j])

    def turn(arm: int) -> Floats:
        """Return the angle at each point between the chords to the points `arm` steps either side."""
        ahead, behind = np.roll(places, -arm) - places, places - np.roll(places, arm)
        angles: Floats = np.abs(np.angle(ahead * behind.conj()))
        return angles

    near, far = turn(_ARM), turn(2 * _ARM)
    is_sharpest = near == ndimage.maximum_filter1d(near, _ARM + 3, mode="wrap")
    is_corner = (near > _LEAST_TURN + scatter) & (far > _LEAST_TURN) & ((far < 1.5 * near) | (near > 1.15))
    found = np.flatnonzero(is_sharpest & is_corner)
    corners: Ints = found[np.diff(found, append=found[:1] + len(points)) > _ROUNDED]
    return corners


def _without_rounded_ends(points: Floats) -> Floats:
    """Return the points (n, 2) from one corner to the next, less those at each end that the blur moved."""
    trim = min(_ROUNDED, (len(points) - 2) // 3)
    return points[trim : len(points) - trim]


def _best_line(points: Floats) -> tuple[Floats, Floats]:
    """Return a point on the line that fits the points best, and its normal."""
    middle = points.mean(axis=0)
    return middle, np.linalg.eigh((points - middle).T @ (points - middle))[1][:, 0]


def _is_straight(points: Floats, scatter: float) -> bool:
    """Return whether the points lie along one line, with no more noise or bow than `scatter` explains."""
    middle, normal = _best_line(points)
    off = (points - middle) @ normal
    bow = np.abs(ndimage.uniform_filter1d(off, max(len(off) // 4, 1))).max()
    return bool(np.abs(off).max() < 3 * scatter and bow < scatter)


def _tip(before: Floats, after: Floats, rounded: Floats, scatter: float) -> Floats:
    """Return where the two sides of a corner would meet, or the `rounded` point if that is doubtful."""
    sides = (side if _is_straight(side, scatter) else side[: 2 * _ARM] for side in (before[::-1], after))
    (one, across_one), (other, across_other) = map(_best_line, sides)
    normals = np.array([across_one, across_other])
    if abs(np.linalg.det(normals)) < 0.15:
        return rounded
    tip = np.linalg.solve(normals, [one @ across_one, other @ across_other]).astype(np.float64)
    furthest = min(_FURTHEST_TIP, _STEP * min(len(before), len(after)) / 2 + _STEP)
    return tip if np.linalg.norm(tip - rounded) < furthest else rounded


def _fit_side(points: Floats, scatter: float) -> Floats:
    """Return the segments from the first point to the last: one line if they are straight, or a spline."""
    if len(points) < 6 or _is_straight(points, scatter):
        return polyline(points[[0, -1]])[:1]
    return _fit_spline(points, scatter, closed=False)


def _fit_spline(points: Floats, scatter: float, *, closed: bool) -> Floats:
    """Return the segments (n, 4, 2) of the smoothest cubic spline that stays within the scatter."""
    weights = np.ones(len(points))
    weights[[0, -1]] = 1 if closed else 30
    with warnings.catch_warnings(action="ignore"):  # that it stopped a little short of the asked scatter
        (spline, _), *_ = interpolate.splprep(
            points.T, weights, _arc_lengths(points), s=len(points) * scatter**2, per=closed, full_output=True
        )
    knots = np.unique(spline[0][3:-3])
    at, heading = (np.array(interpolate.splev(knots, spline, order)).T for order in (0, 1))
    at[[0, -1]] = at[0] if closed else points[[0, -1]]
    reach = np.diff(knots)[:, None] / 3
    return np.stack([at[:-1], at[:-1] + reach * heading[:-1], at[1:] - reach * heading[1:], at[1:]], axis=1)
