"""Round offsets of plane figures, true to a micrometre or two."""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats

_SAG = 0.001  # mm between an arc and its chords


def offset(figure: BaseGeometry, by: float) -> BaseGeometry:
    """Return the figure grown by `by` mm with round corners, or shrunk if that is negative."""
    return figure.buffer(by, quad_segs=max(2, math.ceil(math.pi / 2 * math.sqrt(abs(by) / (8 * _SAG)))))


def borders(figure: BaseGeometry) -> list[Floats]:
    """Return closed loops (n, 2) with the figure on their left: climb milling, for a right-hand cutter."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(figure)))
    return [shapely.get_coordinates(ring) for ring in rings]


def line_figure(line: Floats) -> BaseGeometry:
    """Return points (n, 2 or 3), seen from above, as a shapely line, or a point if they coincide."""
    return (
        shapely.LineString(line[:, :2]) if np.ptp(line[:, :2], axis=0).any() else shapely.Point(line[0, :2])
    )


def opened(figure: BaseGeometry, radius: float) -> BaseGeometry:
    """Return the part of the figure that a disc of this radius can reach from inside."""
    return offset(offset(figure, -radius), radius)
