"""Booleans of areas that hold up where edges all but coincide, as those of stacked shapes do."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import shapely
from shapely.errors import GEOSException
from shapely.geometry.base import BaseGeometry

_GRID = 1e-8  # at the working size


def union(areas: Sequence[BaseGeometry]) -> BaseGeometry:
    return _area_of(lambda *each, grid_size: shapely.union_all(each, grid_size=grid_size), areas)


def intersection(one: BaseGeometry, other: BaseGeometry) -> BaseGeometry:
    return _area_of(shapely.intersection, [one, other])


def difference(area: BaseGeometry, taken: BaseGeometry) -> BaseGeometry:
    return _area_of(shapely.difference, [area, taken])


def _area_of(boolean: Callable[..., BaseGeometry], areas: Sequence[BaseGeometry]) -> BaseGeometry:
    """Return a boolean of the areas as polygons. If GEOS fails in plain floats, it is done again on a grid.

    A grid is always sound, but it is slower, and it would change the cut of some pictures in stored jobs.
    """
    with suppress(GEOSException):
        if (result := boolean(*areas, grid_size=None)).is_valid:
            return _only_areas(result)
    mended = (_only_areas(shapely.make_valid(area, method="structure")) for area in areas)
    return _only_areas(boolean(*mended, grid_size=_GRID))


def _only_areas(geometry: BaseGeometry) -> BaseGeometry:
    """Return the geometry without the lines and points that are left where two areas only touch."""
    parts = shapely.get_parts(shapely.get_parts(geometry))
    return shapely.MultiPolygon([part for part in parts if part.area > 0])
