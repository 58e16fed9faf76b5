"""Decides what of a painted page is cut: which is the art and which its ground, and the reverse."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats
from fab._marking.art import LUMINANCE, MARGIN, OTHER_COLOUR, SPECK, WHOLE, is_frame, is_tile
from fab._marking.svg.areas import composed, only_areas
from fab._marking.svg.one_ink import (
    OTHER_SHADE,
    hides_a_detail,
    loses_borders,
    showing,
    with_details_standing,
)

_LEAST_BORDER = 0.75  # of the page's edge, along which a ground must show


@dataclass(frozen=True, eq=False)
class Painting:
    """An SVG's `areas` from the bottom up, with their `colours` (n, 3). Those that are `bare` erase, as white
    does. It is `on_paper` if a white backdrop covers the page.
    """

    areas: list[BaseGeometry]
    colours: Floats
    bare: NDArray[np.bool_]
    beyond_page: list[BaseGeometry]
    page: BaseGeometry | None
    on_paper: bool

    def ink(self, bare: NDArray[np.bool_]) -> BaseGeometry:
        return composed(self.areas + self.beyond_page, bare.tolist() + [True] * len(self.beyond_page))


class Inking(NamedTuple):
    """The `figure` to cut. A simple one is also `ground` and then each area, inking or `erasing`."""

    figure: BaseGeometry
    erasing: NDArray[np.bool_]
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
            return Inking(painting.page - art.figure, ~art.erasing, art.notes)
    plain = _in_one_ink(painting, painting.bare)
    return _reversed(painting, plain) if invert and not plain.figure.is_empty else plain


def _on_a_ground(painting: Painting) -> tuple[Inking, bool] | None:
    """If the lowest paint is a background, return the art alone and whether it is the lighter; or None."""
    page, colours = painting.page, painting.colours
    if page is None or (painting.areas[0] & page).area < WHOLE * page.area:
        return None
    like_ground = np.linalg.norm(colours - colours[0], axis=1) <= OTHER_COLOUR
    art = only_areas(painting.ink(like_ground) & page)
    edge = page.buffer(-0.002 * page.length / 4).boundary
    if art.is_empty or (edge & art).length > (1 - _LEAST_BORDER) * edge.length:
        return None
    if painting.bare[~like_ground].all() and is_frame(page - art):
        return None
    weights = shapely.area(showing(painting.areas)) * ~like_ground
    is_light = bool((np.average(colours, axis=0, weights=weights) - colours[0]) @ LUMINANCE > 0)
    return _in_one_ink(painting, like_ground, art), is_light


def _in_one_ink(painting: Painting, bare: NDArray[np.bool_], ink: BaseGeometry | None = None) -> Inking:
    """Reduce the areas that are not `bare` to one ink, leaving details of another colour standing."""
    ink = painting.ink(bare) if ink is None else ink
    colours = painting.colours[~bare]
    if ink.is_empty or np.linalg.norm(np.ptp(colours, axis=0)) <= OTHER_SHADE:
        return Inking(ink, bare, [])
    shown = [only_areas(area & ink) for area in showing(painting.areas)]
    inked = [area for area, is_bare in zip(shown, bare, strict=True) if not is_bare]
    if not hides_a_detail(painting.areas, painting.colours, ~bare, ink):
        return Inking(ink, bare, ["art-colours-merged"] if loses_borders(inked, colours, ink) else [])
    figure = with_details_standing(inked, colours, ink)
    erasing = np.array([(area & figure).area <= area.area / 2 for area in shown])
    return Inking(figure, erasing, ["art-colours"])


def _reversed(painting: Painting, plain: Inking) -> Inking:
    """Cut what is painted light on the art, as on a badge, or else a plate with the art left standing."""
    body = painting.ink(np.zeros_like(painting.bare)) & painting.ink(painting.bare).convex_hull
    light = only_areas(body - plain.figure)
    if light.area > SPECK * plain.figure.area and not painting.on_paper:
        return Inking(light, ~plain.erasing, plain.notes)
    plate = plain.figure.envelope
    if not is_tile(plain.figure):
        left, bottom, right, top = plate.bounds
        plate = plate.buffer(MARGIN * max(right - left, top - bottom), join_style="mitre")
    return Inking(plate - plain.figure, ~plain.erasing, plain.notes, plate)
