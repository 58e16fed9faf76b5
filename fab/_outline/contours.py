"""Closed chains of cubic Bezier segments, each chain an array of shape (segments, 4, 2).

Lines and quadratics are raised to cubics, which loses nothing and lets one array hold a contour.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TypeAlias

import numpy as np

from fab._base.arrays import Bools, Floats, Ints, expand

Contour: TypeAlias = Floats
Point: TypeAlias = tuple[float, float]

CHORD_TOLERANCE = 0.008  # mm; samples are then nudged, which leaves about two thirds of it
_SHORTEST_SEGMENT = 0.002  # mm


class ContourPen:
    """Collects contours through the pen protocol that fontTools, HarfBuzz and skia-pathops draw to."""

    def __init__(self) -> None:
        self.contours: list[Contour] = []
        self._segments: list[list[complex]] = []
        self._start = self._at = 0j

    def moveTo(self, point: Point) -> None:
        self.closePath()
        self._start = self._at = complex(*point)

    def lineTo(self, point: Point) -> None:
        end = complex(*point)
        if end != self._at:
            self._add((2 * self._at + end) / 3, (self._at + 2 * end) / 3, end)

    def qCurveTo(self, control: Point, point: Point) -> None:
        middle, end = complex(*control), complex(*point)
        self._add((self._at + 2 * middle) / 3, (end + 2 * middle) / 3, end)

    def curveTo(self, first: Point, second: Point, point: Point) -> None:
        self._add(complex(*first), complex(*second), complex(*point))

    def closePath(self) -> None:
        self.lineTo((self._start.real, self._start.imag))
        if self._segments:
            self.contours.append(np.array(self._segments).view(np.float64).reshape(-1, 4, 2))
        self._segments = []

    endPath = closePath

    def _add(self, first: complex, second: complex, end: complex) -> None:
        self._segments.append([self._at, first, second, end])
        self._at = end


def polyline(points: Floats | Sequence[Point]) -> Contour:
    """Return the closed contour of straight segments through the points (n, 2)."""
    starts = np.asarray(points, dtype=np.float64)
    steps = np.roll(starts, -1, axis=0) - starts
    return np.stack([starts + steps * third / 3 for third in range(4)], axis=1)


def rectangle(left: float, bottom: float, right: float, top: float) -> Contour:
    return polyline([(left, bottom), (right, bottom), (right, top), (left, top)])


def arc(centre: Point, radius: float, start: float, end: float, pieces: int = 8) -> Floats:
    """Return cubics (pieces, 4, 2) on a circle between two angles in radians. An eighth of a turn is off by
    4e-6 of the radius.
    """
    turns = np.exp(1j * np.linspace(start, end, pieces + 1))
    handle = 4j / 3 * math.tan((end - start) / pieces / 4)
    points = np.column_stack([turns[:-1], turns[:-1] * (1 + handle), turns[1:] * (1 - handle), turns[1:]])
    segments: Floats = (complex(*centre) + radius * points).view(np.float64).reshape(-1, 4, 2)
    return segments


def circle(centre: Point, radius: float) -> Contour:
    return arc(centre, radius, 0, math.tau)


def reversed_contour(contour: Contour) -> Contour:
    return contour[::-1, ::-1]


def cross_2d(a: Floats | Ints, b: Floats | Ints) -> Floats:
    """Return the cross products of plane vectors (..., 2): positive where `b` is to the left of `a`."""
    return np.asarray(a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0])


def distances_along(points: Floats) -> Floats:
    """Return the distance (n,) along a polyline (n, 2) from its start to each of its points."""
    return np.concatenate([[0], np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()])


def straight(contour: Contour) -> Bools:
    """Return a mask of the contour's segments that are straight lines."""
    chord = contour[:, 3] - contour[:, 0]
    off_line = np.abs(cross_2d(contour[:, 1:3] - contour[:, :1], chord[:, None])).max(axis=1)
    return np.asarray(off_line < 1e-6 * np.hypot(*chord.T))


def sample(contours: Iterable[Contour], steps: int) -> Floats:
    """Return points (n, 2) at `steps` even parameter steps along every segment."""
    segments = np.concatenate([*contours, np.empty((0, 4, 2))])
    return (_even_basis(steps) @ segments).reshape(-1, 2)


@cache
def _even_basis(steps: int) -> Floats:
    """Return the Bernstein weights (steps, 4) at even steps from 0, short of 1."""
    return _basis(np.arange(steps) / steps)


def _basis(t: Floats) -> Floats:
    """Return the cubic Bernstein weights (n, 4) at the parameters `t`."""
    return np.column_stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])


def without_short_segments(contour: Contour) -> Contour:
    """Drop segments too short to make, closing the gaps that they leave."""
    long_enough = np.abs(contour - contour[:, :1]).max(axis=(1, 2)) > _SHORTEST_SEGMENT
    if long_enough.all():
        return contour
    kept = contour[long_enough]
    gaps = np.roll(kept[:, 0], -1, axis=0) - kept[:, 3]
    closed: Contour = kept + gaps[:, None] * np.linspace(0, 1, 4)[:, None]
    return closed


def flatten(contour: Contour) -> Floats:
    """Return a ring of points (n, 2) that encloses the same area as the contour, which is in mm.

    Plain chords cut every bend short, which would move a die's centroid by 0.1 um. So the points
    inside each segment move sideways, together, until the segment's area is right.
    """
    if not len(contour):
        return np.empty((0, 2))
    bend = np.linalg.norm(contour[:, :2] - 2 * contour[:, 1:3] + contour[:, 2:], axis=2).max(axis=1)
    chords = np.maximum(np.ceil(np.sqrt(0.75 * bend / CHORD_TOLERANCE)), 2)
    counts = np.where(straight(contour), 1, chords).astype(np.int64)
    segment, step = expand(counts)
    points: Floats = np.einsum("ij,ijk->ik", _basis(step / counts[segment]), contour[segment])

    after, before = np.concatenate([points[1:], points[:1]]), np.concatenate([points[-1:], points[:-1]])
    start = contour[segment, 0]
    chord_area = np.bincount(segment, cross_2d(points - start, after - start)) / 2
    a, b, c = (contour[:, i] - contour[:, 0] for i in (1, 2, 3))
    true_area = 0.15 * (cross_2d(a, b) + cross_2d(a, c) + 2 * cross_2d(b, c))
    gain = (after - before)[:, ::-1] * [0.5, -0.5] * (step > 0)[:, None]  # area won per unit moved
    leverage = np.bincount(segment, (gain * gain).sum(axis=1))
    nudged: Floats = points + gain * ((true_area - chord_area) / np.maximum(leverage, 1e-18))[segment, None]
    return nudged
