"""Artwork at its true size, as a clean polygon that still knows its curves; and offsets of figures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby

import numpy as np
import shapely
from shapely import MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats
from fab._outline.contours import cross_2d, flatten, without_short_segments
from fab._outline.drawing import Drawing, FillLayer

MITRE_LIMIT = 3.0
_CLEARANCE = 0.0005  # mm; rings any closer could fuse in a float32 file
_PARTING = 0.002  # mm; fattens touching rings until they plainly overlap
_SPECK_AREA = 1e-4  # mm2
_LEAST_SHOWING = 0.002  # of the area

_SAG = 0.001  # mm between an arc and its chords


@dataclass(frozen=True, eq=False)
class Outline:
    """A filled figure in millimetres. Outer rings run anticlockwise and holes clockwise.

    No two rings touch or cross, unless it `is_rough`.
    `polygon` is `drawing` filled and then thickened on every side by `weight`. A figure that was
    made from a polygon has no drawing. One whose corners a cutter has rounded remembers the figure
    `before_rounding`, which has the same medial axis wherever the cutter can go, and far fewer sides.
    """

    polygon: MultiPolygon
    drawing: Drawing | None = None
    weight: float = 0.0
    is_rough: bool = False
    before_rounding: "Outline | None" = None

    @staticmethod
    @lru_cache(maxsize=256)
    def of_drawing(drawing: Drawing) -> "Outline":
        """Flatten and fill a drawing in millimetres, layer by layer, and clean the result."""
        ink: BaseGeometry = Polygon()
        for erases, layers in groupby(drawing.layers, key=lambda layer: layer.erases):
            paint = shapely.union_all([fill(flattened_rings(layer), layer.even_odd) for layer in layers])
            if erases:
                ink = ink.difference(paint)
            elif ink.is_empty:
                ink = paint
            else:
                ink = ink.union(paint)
        return Outline(_cleaned(ink), drawing)

    @staticmethod
    def of_polygon(geometry: BaseGeometry) -> "Outline":
        """Clean a shapely figure in millimetres, and wrap it as an outline that has no curves."""
        return Outline(_cleaned(geometry))

    def thickened(self, by: float) -> "Outline":
        """Return the outline bolder by `by` mm on each side of every stroke, or lighter if negative."""
        if not by:
            return self
        return Outline(_cleaned(mitred(self.polygon, by, MITRE_LIMIT)), self.drawing, self.weight + by)

    def fast_offset(self, by: float) -> "Outline":
        """Thicken several times faster, without cleaning. Rings may touch, so use it only for mass."""
        return Outline.rough(mitred(self.polygon, by, MITRE_LIMIT)) if by else self

    @staticmethod
    def rough(geometry: BaseGeometry) -> "Outline":
        """Wrap polygons as an outline without cleaning them, so their rings may touch."""
        return Outline(
            shapely.orient_polygons(MultiPolygon(list(shapely.get_parts(geometry)))), is_rough=True
        )

    @cached_property
    def topology(self) -> tuple[int, int]:
        """The numbers of pieces and of holes that are large enough to show."""
        least = _LEAST_SHOWING * self.polygon.area
        parts = [part for part in self.polygon.geoms if part.area > least]
        return len(parts), sum(Polygon(hole).area > least for part in parts for hole in part.interiors)

    @cached_property
    def rings(self) -> list[Floats]:
        """Every ring's points, without the closing repeat."""
        return rings_of(self.polygon)

    @cached_property
    def points(self) -> Floats:
        """The points (n, 2) of all the rings together."""
        return shapely.get_coordinates(self.polygon)


def flattened_rings(layer: FillLayer) -> list[Floats]:
    """Return each contour of a layer in millimetres as a ring of points (n, 2)."""
    return [flatten(without_short_segments(contour)) for contour in layer.contours]


def fill(rings: Sequence[Floats], even_odd: bool = False) -> BaseGeometry:
    """Return the area that rings (n, 2) enclose, however they cross, by nonzero winding unless `even_odd`."""
    rings = [np.concatenate([ring, ring[:1]]) for ring in rings if len(ring) >= 3]
    if not rings:
        return Polygon()
    lines: BaseGeometry = shapely.MultiLineString(rings)
    if not lines.is_simple:
        lines = shapely.union_all(shapely.get_parts(lines))
    cells = shapely.get_parts(shapely.polygonize(shapely.get_parts(lines)))
    starts, ends = np.concatenate([r[:-1] for r in rings]), np.concatenate([r[1:] for r in rings])
    inside = shapely.get_coordinates(shapely.point_on_surface(cells))
    windings = np.array([_winding(starts - point, ends - point) for point in inside], dtype=np.int64)
    return shapely.union_all(cells[(windings % 2 if even_odd else windings) != 0])


def _winding(starts: Floats, ends: Floats) -> int:
    """Return how many times the edges circle the origin anticlockwise."""
    left = cross_2d(starts, ends)
    rising, falling = (starts[:, 1] <= 0) & (ends[:, 1] > 0), (starts[:, 1] > 0) & (ends[:, 1] <= 0)
    return int(np.count_nonzero(rising & (left > 0)) - np.count_nonzero(falling & (left < 0)))


def mitred(figure: BaseGeometry, by: float, limit: float = 5.0) -> BaseGeometry:
    """Return the figure grown by `by` with sharp corners. GEOS may divide by zero, which is harmless."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return figure.buffer(by, join_style="mitre", mitre_limit=limit)


def rings_of(figure: BaseGeometry) -> list[Floats]:
    """Return each ring's points (n, 2), without the closing repeat. A part's holes follow its outside."""
    return [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(shapely.get_parts(figure))]


def _cleaned(geometry: BaseGeometry) -> MultiPolygon:
    """Drop specks, and join rings that touch at a point, which would make an edge of four faces."""
    polygon = _solid_parts(geometry, 1e-6)
    for _ in range(4):
        if polygon.is_empty or _rings_are_apart(polygon):
            break
        polygon = _solid_parts(polygon, _CLEARANCE)
        if not _rings_are_apart(polygon):
            polygon = _solid_parts(mitred(polygon, _PARTING, 1.5), _CLEARANCE)
    return polygon


def _rings_are_apart(polygon: MultiPolygon) -> bool:
    """Return whether no two corners coincide, and no corner comes within `_CLEARANCE` of another side."""
    corners = np.concatenate([np.empty((0, 2)), *rings_of(polygon)])
    are_distinct = len(set(corners.view(np.complex128).ravel().tolist())) == len(corners)
    return are_distinct and bool(shapely.minimum_clearance(polygon) > _CLEARANCE)


def _solid_parts(geometry: BaseGeometry, tolerance: float) -> MultiPolygon:
    """Return the polygons without specks, pinholes, or points within `tolerance` of a straight run."""
    parts = shapely.get_parts(shapely.get_parts(geometry.simplify(tolerance)))
    solid = [
        Polygon(part.exterior, [hole for hole in part.interiors if Polygon(hole).area > _SPECK_AREA])
        if part.interiors
        else part
        for part in parts
        if part.area > _SPECK_AREA
    ]
    return shapely.orient_polygons(MultiPolygon(solid))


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
