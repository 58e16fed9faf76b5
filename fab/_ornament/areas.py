"""Plain operations on the areas that ornament is made of. All lengths are in mm."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats
from fab._outline.outline import mitred

LEAST_SHARE = 0.9  # of a line's width; no stroke or gap of finished ornament is narrower
_SMOOTH = 0.06  # of a line's width; by so much may an outline be simplified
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
    for by in (half, -2 * half, half):
        area = mitred(area, by, _SHARPEST) if keeps_corners else area.buffer(by, quad_segs=2)
    parts = shapely.get_parts(area.simplify(line * _SMOOTH))
    return shapely.MultiPolygon(list(parts[shapely.area(parts) > least_area]))
