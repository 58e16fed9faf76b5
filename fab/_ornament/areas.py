"""Plain operations on the areas that ornament is made of. All lengths are in mm."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats
from fab._outline.drawing import turning
from fab._outline.outline import mitred

LEAST_SHARE = 0.9  # of a line's width; no stroke or gap of finished ornament is narrower
_SMOOTH = 0.06  # of a line's width; by so much may an outline be simplified
_NOISE = 0.003  # of a line's width; finer steps, as where pieces were joined, upset an offset
_ANY_ANGLE = 0.1234  # radians; no piece is likely to be centred just there
_SHARPEST = 2.4  # a mitre's limit, which keeps the corner of a d10's kite


def strokes(lines: list[Floats], width: float) -> BaseGeometry:
    """Return the area that a round pen covers along the lines, each (n, 2)."""
    return shapely.MultiLineString(lines).buffer(width / 2, quad_segs=2)


def disc(x: float, y: float, radius: float) -> BaseGeometry:
    return shapely.Point(x, y).buffer(radius, quad_segs=4)


def mapped(area: BaseGeometry, matrix: Floats, shift: Floats | tuple[float, float] = (0, 0)) -> BaseGeometry:
    """Return the area with each point p moved to `p @ matrix + shift`."""
    return shapely.transform(area, lambda points: points @ matrix + shift)


def moved(area: BaseGeometry, right: float, up: float = 0.0) -> BaseGeometry:
    return mapped(area, np.eye(2), (right, up))


def without_slivers(
    area: BaseGeometry, line: float, *, keeps_corners: bool, least_area: float = 0.0
) -> BaseGeometry:
    """Return the area with its gaps that are narrower than a `line` filled, and its strokes that are narrower
    removed. So are its pieces of under `least_area` mm2. Corners are rounded unless it `keeps_corners`.
    """
    half = line * LEAST_SHARE / 2

    def grown(figure: BaseGeometry, *steps: float) -> BaseGeometry:
        for by in steps:
            figure = mitred(figure, by, _SHARPEST) if keeps_corners else figure.buffer(by, quad_segs=2)
        return figure

    parts = shapely.get_parts(grown(area.simplify(line * _NOISE), half, -2 * half, half))
    # Where a thin neck has gone, the two ends that are left may all but touch.
    whole = parts.copy()
    for one, other in shapely.STRtree(whole).query(whole, "dwithin", 1.9 * half).T.tolist():
        if one != other:
            parts[one] = grown(parts[one] - whole[other].buffer(2 * half), -0.95 * half, 0.95 * half)
    parts = shapely.get_parts(shapely.simplify(parts, line * _SMOOTH))
    return shapely.MultiPolygon(list(parts[shapely.area(parts) > least_area]))


def turned_copies(area: BaseGeometry, turns: int) -> list[BaseGeometry]:
    """Return the area at each of so many equal turns about the origin."""
    return [mapped(area, turning(2 * np.pi * step / turns)) for step in range(turns)]


def alike_at_each_turn(area: BaseGeometry, turns: int) -> BaseGeometry:
    """Return an area that is nearly the same at each turn, with the pieces of one sector in all the others.

    Simplifying treats like pieces a little differently, and that would weigh. A ring is left as it is.
    """
    parts = shapely.get_parts(area)
    middles = shapely.get_coordinates(shapely.centroid(parts)) @ [1, 1j]
    is_ring = shapely.contains_xy(shapely.convex_hull(parts), 0, 0)
    is_first = (np.angle(middles) - _ANY_ANGLE) % (2 * np.pi) < 2 * np.pi / turns
    copies = turned_copies(shapely.MultiPolygon(list(parts[is_first & ~is_ring])), turns)
    return shapely.union_all([*parts[is_ring], *copies])
