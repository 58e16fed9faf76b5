"""Boolean work that keeps Bezier curves, done by skia-pathops."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pathops
import shapely

from fab._base.arrays import Floats
from fab._outline.contours import (
    CHORD_TOLERANCE,
    Contour,
    ContourPen,
    flatten,
    polyline,
    reversed_contour,
    straight,
    without_short_segments,
)
from fab._outline.drawing import Drawing
from fab._outline.outline import MITRE_LIMIT, Outline, fill, rings_of

_GRID = 200.0  # Skia units to the millimetre; its tolerances are a fixed fraction of a unit


def curved_parts(outline: Outline) -> list[list[Contour]]:
    """Return each part of the outline as its outer contour, anticlockwise, and then its holes, clockwise.

    Curves are used only where they prove to bound the same figure as the polygon.
    """
    if outline.drawing is None:
        return straight_parts(outline)
    as_drawn = [contour for layer in outline.drawing.layers for contour in layer.contours]
    if not outline.weight and (parts := _as_parts_of(as_drawn, outline)):
        return parts
    return _as_parts_of(_merged(outline.drawing, outline.weight), outline) or straight_parts(outline)


def straight_parts(outline: Outline) -> list[list[Contour]]:
    """Return each part's outer contour and then its holes, along the polygon's straight sides."""
    return [[polyline(ring) for ring in rings_of(part)] for part in outline.polygon.geoms]


def _as_parts_of(contours: Sequence[Contour], outline: Outline) -> list[list[Contour]] | None:
    """Sort contours into parts and holes, or return None unless they bound the outline's own figure."""
    contours = [kept for contour in contours if len(kept := without_short_segments(contour))]
    rings = [flatten(contour) for contour in contours]
    if len(rings) != len(outline.rings) or any(len(ring) < 3 for ring in rings):
        return None
    loops = [shapely.LinearRing(ring) for ring in rings]
    if not shapely.MultiLineString(loops).is_simple:
        return None
    figure, polygon = fill(rings, even_odd=True), outline.polygon
    if abs(figure.area - polygon.area) > 2e-4 * polygon.length:
        return None
    if figure.symmetric_difference(polygon).area > CHORD_TOLERANCE * polygon.length / 2:
        return None

    def contour_along(ring: Floats, is_hole: bool) -> Contour:
        index = int(np.argmin(shapely.distance(loops, shapely.Point(ring[0]))))
        return reversed_contour(contours[index]) if loops[index].is_ccw == is_hole else contours[index]

    parts = map(rings_of, shapely.get_parts(figure))
    return [[contour_along(ring, place > 0) for place, ring in enumerate(part)] for part in parts]


def intersect_drawings(drawings: Sequence[Drawing]) -> list[Contour]:
    """Return the contours of the area that every drawing inks, or none if Skia fails."""
    try:
        ink = _skia_ink(drawings[0])
        for drawing in drawings[1:]:
            ink = pathops.op(ink, _skia_ink(drawing), pathops.PathOp.INTERSECTION)
    except pathops.PathOpsError:
        return []
    return [contour / _GRID for contour in skia_contours(ink)]


def _skia_ink(drawing: Drawing) -> Any:
    """Return a drawing's layers, united and erased in order, as one Skia path in grid units."""
    ink = pathops.Path()
    for layer in drawing.layers:
        paint = _skia_path((contour * _GRID for contour in layer.contours), layer.even_odd)
        ink = pathops.op(ink, paint, pathops.PathOp.DIFFERENCE if layer.erases else pathops.PathOp.UNION)
    return ink


def _merged(drawing: Drawing, weight: float) -> list[Contour]:
    """Return the contours of a drawing's ink, thickened by `weight` mm, or none if Skia fails."""
    try:
        ink = _skia_ink(drawing)
        if weight:
            edge = pathops.Path(ink)
            edge.stroke(
                2 * abs(weight) * _GRID, pathops.LineCap.BUTT_CAP, pathops.LineJoin.MITER_JOIN, MITRE_LIMIT
            )
            ink = pathops.op(ink, edge, pathops.PathOp.UNION if weight > 0 else pathops.PathOp.DIFFERENCE)
    except pathops.PathOpsError:
        return []
    return [contour / _GRID for contour in skia_contours(ink)]


def _skia_path(contours: Iterable[Contour], even_odd: bool = False) -> Any:
    """Return contours as a Skia path in the same units, with straight segments as lines."""
    path = pathops.Path(fillType=pathops.FillType.EVEN_ODD if even_odd else pathops.FillType.WINDING)
    for contour in contours:
        path.moveTo(*contour[0, 0])
        for segment, is_line in zip(contour, straight(contour), strict=True):
            if is_line:
                path.lineTo(*segment[3])
            else:
                path.cubicTo(*segment[1:].ravel())
        path.close()
    return path


def skia_contours(path: Any) -> list[Contour]:
    """Return a Skia path as cubic contours, in the path's own units."""
    path.convertConicsToQuads(0.01)
    pen = ContourPen()
    verbs = pathops.PathVerb
    draw: dict[object, Any] = {
        verbs.MOVE: pen.moveTo,
        verbs.LINE: pen.lineTo,
        verbs.QUAD: pen.qCurveTo,
        verbs.CUBIC: pen.curveTo,
        verbs.CLOSE: pen.closePath,
    }
    for verb, points in path:
        draw[verb](*points)
    pen.closePath()
    return pen.contours
