"""Tells a glyph that is a pen's path from one that is an outline, and gives the path an outline."""

from collections.abc import Sequence

import numpy as np
import shapely

from fab._outline.contours import Contour, polyline, sample, straight
from fab._outline.outline import fill

_PEN = 0.12  # numeral heights; the width that a stroke is given
_LONGEST_CLOSING = 0.25  # numeral heights; a longer last line is the file's, not the designer's
_LEAST_LENGTH = 0.5  # numeral heights there and back; shorter lines are strays, which many fonts have
_NO_WIDTH = 0.001  # numeral heights; a hairline font's strokes are several times wider


def is_open_stroke(contours: Sequence[Contour]) -> bool:
    """Return whether a glyph is a pen's path: closed, it encloses nothing, or lobes of opposite winding."""
    rings = [sample([contour], 4) for contour in contours]
    for ring in rings:
        line = shapely.LinearRing(ring)
        if line.length < _LEAST_LENGTH:
            continue
        after = np.roll(ring, -1, axis=0)
        area = abs(float((ring[:, 0] * after[:, 1] - ring[:, 1] * after[:, 0]).sum())) / 2
        is_flat = 2 * area / line.length < _NO_WIDTH
        if is_flat and line.difference(fill(rings).buffer(_NO_WIDTH)).length > _LEAST_LENGTH / 2:
            return True
        if not line.is_simple and area < 0.75 * fill([ring]).area:
            return True
    return False


def outlined(strokes: Sequence[Contour]) -> list[Contour]:
    """Return what a round pen draws along the strokes, without the lines by which the file closed them."""
    lines = []
    for stroke in strokes:
        is_closing = (
            len(stroke) > 1 and straight(stroke)[-1] and np.ptp(stroke[-1], axis=0).max() > _LONGEST_CLOSING
        )
        drawn = stroke[:-1] if is_closing else stroke
        lines.append(shapely.LineString([*sample([drawn], 8), drawn[-1, 3]]))
    ink = shapely.orient_polygons(
        shapely.union_all(shapely.buffer(lines, _PEN / 2, quad_segs=6)).simplify(5e-4)
    )
    return [
        polyline(shapely.get_coordinates(ring)[:-1]) for ring in shapely.get_rings(shapely.get_parts(ink))
    ]
