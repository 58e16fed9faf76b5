"""Decides what of a page is cut: tells the art from its ground, and reduces its colours to one ink.

The art's shape is cut, details of another colour are left standing, and a line parts colours that meet.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Bools, Floats
from fab._marking.art import (
    LEAST_BORDER,
    LUMINANCE,
    MARGIN,
    OTHER_COLOUR,
    SPECK,
    WHOLE,
    WORKING_SIZE,
    is_frame,
    is_tile,
)
from fab._marking.svg.areas import composed
from fab._marking.svg.booleans import difference, intersection, union
from fab._outline.outline import mitred

_OTHER_SHADE = 0.12  # nearer than another colour, but still plain to see

_LEAST_DETAIL = 0.002  # of the inked area
_LINE = WORKING_SIZE / 40  # between two colours that are both cut; 0.3 mm on a usual face
_SEAM = WORKING_SIZE / 400  # shapes that were drawn to meet may miss by this
_ENCLOSED = 0.8  # of a region's edge
_LEAST_MEETING = 0.1  # of the length of the outline


@dataclass(frozen=True, eq=False)
class Painting:
    """An SVG's `areas` from the bottom up, with their `colours` (n, 3). Those that are `bare` erase, as white
    does. It is `on_paper` if a white backdrop covers the page.
    """

    areas: list[BaseGeometry]
    colours: Floats
    bare: Bools
    beyond_page: list[BaseGeometry]
    page: BaseGeometry | None
    on_paper: bool

    def ink(self, bare: Bools) -> BaseGeometry:
        """Return what is left inked on the page, if the areas that the mask `bare` marks erase."""
        return composed(self.areas + self.beyond_page, bare.tolist() + [True] * len(self.beyond_page))

    @cached_property
    def visible(self) -> list[BaseGeometry]:
        """The part of each area that is not covered by those after it."""
        tree, parts = shapely.STRtree(self.areas), []
        for index, area in enumerate(self.areas):
            above = [self.areas[other] for other in tree.query(area, "intersects") if other > index]
            parts.append(difference(area, union(above)))
        return parts


class Inking(NamedTuple):
    """The `figure` to cut, and the codes of `notes` on it.

    To draw it in curves, ink any `ground`, and then lay each area on that, inking or `erasing`.
    """

    figure: BaseGeometry
    erasing: Bools
    notes: list[str]
    ground: BaseGeometry | None = None


def choose_ink(painting: Painting, invert: bool | None) -> Inking:
    """Decide what of a painting is cut. `invert` True cuts the light parts, False the dark, None the art."""
    if found := _on_a_ground(painting):
        art, is_light = found
        if invert is None:
            return art._replace(notes=["art-inverted" if is_light else "art-ground-dropped", *art.notes])
        if invert == is_light:
            return art
        if not painting.bare.any() or not is_light or art.notes:
            assert painting.page is not None
            return Inking(difference(painting.page, art.figure), ~art.erasing, art.notes)
    plain = _in_one_ink(painting, painting.bare)
    return _reversed(painting, plain) if invert and not plain.figure.is_empty else plain


def _on_a_ground(painting: Painting) -> tuple[Inking, bool] | None:
    """If the lowest paint is a background, return the art alone and whether it is the lighter; or None."""
    page, colours = painting.page, painting.colours
    if page is None or intersection(painting.areas[0], page).area < WHOLE * page.area:
        return None
    like_ground = np.linalg.norm(colours - colours[0], axis=1) <= OTHER_COLOUR
    art = intersection(painting.ink(like_ground), page)
    edge = page.buffer(-0.002 * page.length / 4).boundary
    if art.is_empty or (edge & art).length > (1 - LEAST_BORDER) * edge.length:
        return None
    if painting.bare[~like_ground].all() and is_frame(difference(page, art)):
        return None
    weights = shapely.area(painting.visible) * ~like_ground
    is_light = bool((np.average(colours, axis=0, weights=weights) - colours[0]) @ LUMINANCE > 0)
    return _in_one_ink(painting, like_ground, art), is_light


def _in_one_ink(painting: Painting, bare: Bools, ink: BaseGeometry | None = None) -> Inking:
    """Reduce the areas that are not `bare` to one ink, leaving details of another colour standing."""
    ink = painting.ink(bare) if ink is None else ink
    colours = painting.colours[~bare]
    if ink.is_empty or np.linalg.norm(np.ptp(colours, axis=0)) <= _OTHER_SHADE:
        return Inking(ink, bare, [])
    shown = [intersection(area, ink) for area in painting.visible]
    inked = [area for area, is_bare in zip(shown, bare, strict=True) if not is_bare]
    if not _hides_a_detail(painting, ~bare, ink):
        return Inking(ink, bare, ["art-colours-merged"] if _loses_borders(inked, colours, ink) else [])
    figure = _with_details_standing(inked, colours, ink)
    erasing = np.array([intersection(area, figure).area <= area.area / 2 for area in shown])
    return Inking(figure, erasing, ["art-colours"])


def _reversed(painting: Painting, plain: Inking) -> Inking:
    """Return the inverse of `plain`: the light paint on the art, or else a rectangle less the art."""
    body = intersection(painting.ink(np.zeros_like(painting.bare)), painting.ink(painting.bare).convex_hull)
    light = difference(body, plain.figure)
    if light.area > SPECK * plain.figure.area and not painting.on_paper:
        return Inking(light, ~plain.erasing, plain.notes)
    plate = plain.figure.envelope
    if not is_tile(plain.figure):
        left, bottom, right, top = plate.bounds
        plate = plate.buffer(MARGIN * max(right - left, top - bottom), join_style="mitre")
    return Inking(difference(plate, plain.figure), ~plain.erasing, plain.notes, plate)


def _hides_a_detail(painting: Painting, inked: Bools, ink: BaseGeometry) -> bool:
    """Return whether one of the `inked` areas is set off from the ink below it only by its colour."""
    areas, colours = painting.areas, painting.colours
    tree, least = shapely.STRtree(areas), _LEAST_DETAIL * ink.area
    for index in np.flatnonzero(inked & (shapely.area(areas) > least)):
        unlike = inked & (np.linalg.norm(colours - colours[index], axis=1) > OTHER_COLOUR)
        if not unlike[:index].any():
            continue
        touched = np.sort(tree.query(areas[index], "intersects"))[::-1]
        left, hidden = areas[index], 0.0
        for below in touched[touched < index]:
            if left.is_empty:
                break
            before, left = left.area, difference(left, areas[below])
            hidden += (before - left.area) * unlike[below]
        if hidden > 0.9 * areas[index].area and intersection(areas[index], ink).area > least:
            return True
    return False


def _regions(shown: list[BaseGeometry], colours: Floats, within: float) -> list[Polygon]:
    """Return the connected areas of one colour, to `within` a distance, largest first and without slivers."""
    distinct, which = np.unique(colours, axis=0, return_inverse=True)
    leaders: list[int] = []
    group = np.zeros(len(distinct), dtype=np.int64)
    for index in np.argsort(-np.bincount(which, shapely.area(shown)), kind="stable"):
        apart = np.linalg.norm(distinct[leaders] - distinct[index], axis=1)
        if apart.min(initial=np.inf) > within:
            group[index] = index
            leaders.append(index)
        else:
            group[index] = leaders[apart.argmin()]
    regions = []
    for leader in leaders:
        grown = [mitred(shown[index], _SEAM / 10) for index in np.flatnonzero(group[which] == leader)]
        parts = shapely.get_parts(mitred(union(grown), -_SEAM / 10))
        regions += [part for part in parts if not part.buffer(-_SEAM).is_empty]
    return sorted(regions, key=lambda region: -Polygon(region.exterior).area)


@np.errstate(divide="ignore", invalid="ignore")  # GEOS trips these flags on slivers, harmlessly
def _loses_borders(shown: list[BaseGeometry], colours: Floats, ink: BaseGeometry) -> bool:
    """Whether the borders between colours inside `ink`, which one ink hides, are long for its outline."""
    regions, inside = _regions(shown, colours, _OTHER_SHADE), ink.buffer(-_SEAM)
    borders = sum((region.boundary & inside).length for region in regions) / 2  # each has two sides
    return bool(borders > _LEAST_MEETING * ink.length)


@np.errstate(divide="ignore", invalid="ignore")
def _with_details_standing(shown: list[BaseGeometry], colours: Floats, ink: BaseGeometry) -> BaseGeometry:
    """Return the ink less each region that larger cut ones enclose, and less a line where cut ones meet."""
    regions = _regions(shown, colours, OTHER_COLOUR)
    near = [region.buffer(_SEAM) for region in regions]
    tree, is_cut = shapely.STRtree(near), np.ones(len(regions), dtype=bool)
    standing, lines = [], []
    for index, region in enumerate(regions):
        edge, others = region.exterior, tree.query(region, "intersects")
        others = others[others != index]
        shares = np.array([(edge & near[other]).length / edge.length for other in others])
        is_larger_and_cut = is_cut[others] & (others < index)
        if shares[is_cut[others]].sum() > _ENCLOSED and shares[is_larger_and_cut].sum() > 0.5:
            is_cut[index] = False
            standing.append(region)
        else:  # the line is taken from the larger, so that the smaller keeps its shape
            lines += [intersection(region.buffer(_LINE), regions[at]) for at in others[is_larger_and_cut]]
    removed = union(standing + lines)
    if lines:
        removed = mitred(removed, _SEAM / 10)
    return _without_slivers(difference(ink, removed), removed)


def _without_slivers(figure: BaseGeometry, removed: BaseGeometry) -> BaseGeometry:
    """Drop the threads of ink that are left beside `removed` details, which nothing could cut."""
    kept = mitred(mitred(figure, -_SEAM), 1.05 * _SEAM)
    threads = [part for part in shapely.get_parts(difference(figure, kept)) if part.distance(removed) < _SEAM]
    long_ones = [mitred(part, _SEAM / 100) for part in threads if part.length > 8 * _SEAM]
    parts = shapely.get_parts(difference(figure, union(long_ones)))
    return shapely.MultiPolygon([part for part in parts if not part.buffer(-_SEAM).is_empty])
