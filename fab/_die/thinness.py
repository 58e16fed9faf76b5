"""Measures the finest details of a face's artwork: its strokes, its counters and the walls between."""

from functools import lru_cache

import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

# A thin patch counts once it is this many times as long as it is wide; a sharp corner's tip is less.
_LONG_ENOUGH = 1.5


@lru_cache(maxsize=128)
def thinnest_stroke(artwork: BaseGeometry, limit: float) -> float:
    """Return the width in mm of the artwork's thinnest stroke, or `limit` if none is thinner."""
    return min([_narrowest(artwork, limit), *map(widest, shapely.get_parts(artwork))])


@lru_cache(maxsize=128)
def smallest_counter(artwork: BaseGeometry, limit: float) -> float:
    """Return the width in mm of the smallest hole in a loop, as in an 8, or `limit` if none is smaller."""
    holes = (Polygon(hole) for part in shapely.get_parts(artwork) for hole in part.interiors)
    return min([limit, *map(widest, holes)])


@lru_cache(maxsize=128)
def thinnest_wall(artwork: BaseGeometry, limit: float) -> float:
    """Return the width in mm of the narrowest gap between strokes, or `limit` if none is narrower."""
    parts = shapely.get_parts(artwork)
    near = shapely.STRtree(parts).query(parts, "dwithin", limit)
    gaps = [parts[one].distance(parts[other]) for one, other in near.T if one < other]
    land = artwork.envelope.buffer(2 * limit, join_style="mitre").difference(artwork)
    return min([_narrowest(land, limit), *gaps])


def widest(polygon: Polygon) -> float:
    """Return the diameter in mm of the largest circle inside the polygon."""
    return 2 * float(shapely.maximum_inscribed_circle(polygon, 0.002).length)


def _narrowest(figure: BaseGeometry, limit: float) -> float:
    """Return the widest round brush, up to `limit` mm, that misses no long piece of the figure; to 5 %."""
    width = limit
    while width > limit / 20 and _largest_missed(figure, width) > _LONG_ENOUGH * width**2:
        width *= 0.95
    return width


def _largest_missed(figure: BaseGeometry, width: float) -> float:
    """Return the area of the largest piece of a figure that a round brush `width` mm wide cannot reach."""
    missed = figure.difference(figure.buffer(-width / 2).buffer(width / 2 + 0.01))
    return float(shapely.area(shapely.get_parts(missed)).max(initial=0))
