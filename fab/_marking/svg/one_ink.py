"""Many-coloured art in one ink: its shape is cut, details are left standing, and a line parts the rest."""

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats
from fab._marking.art import OTHER_COLOUR, WORKING_SIZE
from fab._marking.svg.areas import only_areas
from fab._outline.outline import mitred

OTHER_SHADE = 0.12  # nearer than another colour, but still plain to see

_LEAST_DETAIL = 0.002  # of the inked area
_LINE = WORKING_SIZE / 40  # between two colours that are both cut; 0.3 mm on a usual face
_SEAM = WORKING_SIZE / 400  # shapes that were drawn to meet may miss by this
_ENCLOSED = 0.8  # of a region's edge
_LEAST_BORDER = 0.1  # of the length of the outline


def showing(areas: list[BaseGeometry]) -> list[BaseGeometry]:
    """Return the part of each area that is not covered by those after it."""
    tree = shapely.STRtree(areas)
    return [
        area - shapely.union_all([areas[over] for over in tree.query(area, "intersects") if over > index])
        for index, area in enumerate(areas)
    ]


def hides_a_detail(
    areas: list[BaseGeometry], colours: Floats, inked: NDArray[np.bool_], ink: BaseGeometry
) -> bool:
    """Whether a shape is set off from the ink below it only by its colour."""
    tree, least = shapely.STRtree(areas), _LEAST_DETAIL * ink.area
    for index in np.flatnonzero(inked & (shapely.area(areas) > least)):
        unlike = inked & (np.linalg.norm(colours - colours[index], axis=1) > OTHER_COLOUR)
        if not unlike[:index].any():
            continue
        touched = np.sort(tree.query(areas[index], "intersects"))[::-1]
        bare, hidden = areas[index], 0.0
        for below in touched[touched < index]:
            if bare.is_empty:
                break
            before, bare = bare.area, bare - areas[below]
            hidden += (before - bare.area) * unlike[below]
        if hidden > 0.9 * areas[index].area and (areas[index] & ink).area > least:
            return True
    return False


def _regions(shown: list[BaseGeometry], colours: Floats, shades: float) -> list[Polygon]:
    """Return the connected areas of one colour, give or take `shades`, largest first, without slivers."""
    distinct, which = np.unique(colours, axis=0, return_inverse=True)
    leaders: list[int] = []
    group = np.zeros(len(distinct), dtype=np.int64)
    for index in np.argsort(-np.bincount(which, shapely.area(shown)), kind="stable"):
        apart = np.linalg.norm(distinct[leaders] - distinct[index], axis=1)
        if apart.min(initial=np.inf) > shades:
            group[index] = index
            leaders.append(index)
        else:
            group[index] = leaders[apart.argmin()]
    regions = []
    for leader in leaders:
        grown = [
            mitred(area, _SEAM / 10)
            for area, its_leader in zip(shown, group[which], strict=True)
            if its_leader == leader
        ]
        parts = shapely.get_parts(mitred(shapely.union_all(grown), -_SEAM / 10))
        regions += [part for part in parts if not part.buffer(-_SEAM).is_empty]
    return sorted(regions, key=lambda region: -Polygon(region.exterior).area)


@np.errstate(divide="ignore", invalid="ignore")  # GEOS trips these flags on slivers, harmlessly
def loses_borders(shown: list[BaseGeometry], colours: Floats, ink: BaseGeometry) -> bool:
    """Whether much of what is seen is where colours meet, which one ink does not show."""
    regions, inside = _regions(shown, colours, OTHER_SHADE), ink.buffer(-_SEAM)
    return bool(sum((region.boundary & inside).length for region in regions) / 2 > _LEAST_BORDER * ink.length)


@np.errstate(divide="ignore", invalid="ignore")
def with_details_standing(shown: list[BaseGeometry], colours: Floats, ink: BaseGeometry) -> BaseGeometry:
    """Return the ink less each region that larger cut ones enclose, and less a line where cut ones meet."""
    regions = _regions(shown, colours, OTHER_COLOUR)
    near = [region.buffer(_SEAM) for region in regions]
    tree, is_cut = shapely.STRtree(near), np.ones(len(regions), dtype=bool)
    standing, lines = [], []
    for index, region in enumerate(regions):
        edge, others = region.exterior, tree.query(region, "intersects")
        others = others[others != index]
        shares = np.array([(edge & near[other]).length / edge.length for other in others])
        on_cut = shares[is_cut[others]].sum()
        if on_cut > _ENCLOSED and shares[is_cut[others] & (others < index)].sum() > 0.5:
            is_cut[index] = False
            standing.append(region)
        else:  # the line is taken from the larger, so that the smaller keeps its shape
            larger = [regions[other] for other in others[is_cut[others] & (others < index)]]
            lines += [only_areas(region.buffer(_LINE) & other) for other in larger]
    if not lines:
        return _without_slivers(ink - shapely.union_all(standing), shapely.union_all(standing))
    removed = mitred(shapely.union_all(standing + lines), _SEAM / 10)
    return _without_slivers(ink - removed, removed)


def _without_slivers(figure: BaseGeometry, removed: BaseGeometry) -> BaseGeometry:
    """Drop the threads of ink that are left beside `removed` details, which nothing could cut."""
    kept = mitred(mitred(figure, -_SEAM), 1.05 * _SEAM)
    threads = [part for part in shapely.get_parts(figure - kept) if part.distance(removed) < _SEAM]
    long_ones = [mitred(part, _SEAM / 100) for part in threads if part.length > 8 * _SEAM]
    parts = shapely.get_parts(only_areas(figure - shapely.union_all(long_ones)))
    return shapely.MultiPolygon([part for part in parts if not part.buffer(-_SEAM).is_empty])
