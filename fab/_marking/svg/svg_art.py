"""SVG artwork as the one-colour figure that a browser shows on a white page."""

from dataclasses import replace
from itertools import dropwhile
from pathlib import Path

import numpy as np
import shapely

from fab._base.arrays import Floats
from fab._base.errors import InputError, about
from fab._marking.art import LEAST_PALE, PURE_WHITE, WORKING_SIZE, Art, finished_art
from fab._marking.svg.areas import Areas, Placing
from fab._marking.svg.document import read_document
from fab._marking.svg.inking import Inking, Painting, choose_ink
from fab._marking.svg.patches import Patch
from fab._marking.svg.scene import Scene
from fab._outline.contours import CHORD_TOLERANCE, polyline, sample
from fab._outline.drawing import Drawing, FillLayer
from fab._outline.outline import Outline, rings_of

_CURVE_WORK = 100_000  # past this, merging curves is slow and chords are kept
_NOTHING_SHOWN = "it shows nothing to engrave. Give the shapes a black fill or stroke, and unhide them."
_SQUARE = np.array([(-1.0, -1.0), (1.0, 1.0)])


def read_svg(path: Path, invert: bool | None = None) -> Art:
    """Read an SVG as art of `WORKING_SIZE`, Y up. Colour inks and white erases, unless all is white."""
    document = read_document(path)
    with about(str(path)):
        outline, codes = _outline(Scene(document), invert)
    return finished_art(path, outline, codes, invert)


def _outline(scene: Scene, invert: bool | None) -> tuple[Outline, list[str]]:
    """Return the outline of what is cut of a scene, at the working size, and the codes of notes on it."""
    patches = _on_page(scene)
    all_white = all(patch.white for patch in patches)
    on_paper = len(patches) > 1 and patches[0].white and _is_backdrop(patches[0], scene.page)
    if on_paper:
        patches = patches[1:]
    pale = [patch for patch in patches if patch.white and min(patch.colour.rgb) < PURE_WHITE]
    if not all_white:  # white below all the ink erases nothing
        patches = list(dropwhile(lambda patch: patch.white, patches))
    inked = [patch for patch in patches if all_white or not patch.white]
    place = _placing(inked, scene.page)
    if max(np.abs(place(c)).max() for patch in patches for c in patch.contours) > 1000 * WORKING_SIZE:
        raise InputError("a shape reaches over a thousand times as far as the picture. Delete or trim it.")
    page = None if scene.page is None else np.sort(place(scene.page), axis=0)
    frame = _crop([place(contour) for patch in inked for contour in patch.contours], page)
    areas = Areas(patches, place, frame)
    colours = np.array([patch.colour.rgb for patch in patches])
    bare = np.array([patch.white and not all_white for patch in patches])
    page_area = None if page is None else shapely.box(*page.ravel())
    ink = choose_ink(Painting(areas.shown, colours, bare, areas.beyond_page, page_area, on_paper), invert)
    outline = Outline.of_polygon(ink.figure)
    if outline.polygon.is_empty:
        raise InputError(_NOTHING_SHOWN)
    if areas.curve_work < _CURVE_WORK:
        outline = replace(outline, drawing=_curves(patches, areas, ink, frame))
    drops_white = invert is None and not all_white and "art-inverted" not in ink.notes
    if drops_white and _lie_beside(pale, place, outline):
        return outline, [*ink.notes, "art-pale-parts"]
    return outline, ink.notes


def _curves(patches: list[Patch], areas: Areas, ink: Inking, frame: list[FillLayer]) -> Drawing:
    """Return the inked figure as layers of the patches' own curves."""
    ground = [] if ink.ground is None else [FillLayer((polyline(shapely.get_coordinates(ink.ground)[:-1]),))]
    layers = (areas.layer(patch, bool(erases)) for patch, erases in zip(patches, ink.erasing, strict=True))
    return Drawing((*ground, *layers, *frame))


def _lie_beside(patches: list[Patch], place: Placing, outline: Outline) -> bool:
    """Return whether the patches reach well outside the art, judged roughly by their hulls."""
    hulls = [shapely.MultiPoint(place(sample(patch.contours, 4))).convex_hull for patch in patches]
    if not hulls:
        return False
    body = shapely.union_all([shapely.Polygon(part.exterior) for part in outline.polygon.geoms])
    return bool((shapely.union_all(hulls) - body).area > LEAST_PALE * body.area)


def _on_page(scene: Scene) -> list[Patch]:
    """Return the scene's patches that have an area and reach the page, or refuse if there are none."""
    patches = [patch for patch in scene.patches if _has_area(patch) and np.less(*patch.bounds).all()]
    if not patches:
        raise InputError(_NOTHING_SHOWN)
    if scene.page is None:
        return patches
    low, high = scene.page
    shown = [patch for patch in patches if (patch.bounds[0] < high).all() and (patch.bounds[1] > low).all()]
    if not shown:
        raise InputError(
            "the drawing lies outside its page. Fit the page to it (in Inkscape: Edit > Resize Page to "
            "Selection)."
        )
    return shown


def _has_area(patch: Patch) -> bool:
    """Return whether a patch encloses anything. A line is filled black by default, but does not."""
    spreads = (np.linalg.svd((c - c[0, 0]).reshape(-1, 2), compute_uv=False) for c in patch.contours)
    return any(across > 1e-9 * along for along, across in spreads)


def _is_backdrop(patch: Patch, page: Floats | None) -> bool:
    """Return whether the patch is one plain shape that covers nearly all of the page."""
    if page is None or len(patch.contours) > 1 or patch.stencils:
        return False
    covered = shapely.make_valid(shapely.Polygon(sample(patch.contours, 4))) & shapely.box(*page.ravel())
    return bool(covered.area > 0.95 * np.prod(page[1] - page[0]))


def _placing(inked: list[Patch], page: Floats | None) -> Placing:
    """Return the function that centres the ink on the page and gives it the working size, with Y up."""
    boxes = np.concatenate([patch.bounds for patch in inked])
    boxes = boxes if page is None else boxes.clip(*page)
    low, high = boxes.min(axis=0), boxes.max(axis=0)
    if not (high - low).max() > 1e-9 * np.abs(boxes).max():
        raise InputError(_NOTHING_SHOWN)
    middle, scale = (low + high) / 2, WORKING_SIZE / (high - low).max() * np.array([1.0, -1.0])
    return lambda points: (points - middle) * scale


def _crop(inked: list[Floats], page: Floats | None) -> list[FillLayer]:
    """Return a layer that erases whatever hangs over the page's edge, or none if nothing does."""
    points = sample(inked, 16)
    if page is None or np.abs(points - points.clip(*page)).max() <= CHORD_TOLERANCE:
        return []
    reach = np.abs(points).max()
    inner, outer = page.clip(-2 * reach, 2 * reach), 3 * reach * _SQUARE
    contours = (polyline(rings_of(shapely.box(*corners.ravel()))[0]) for corners in (inner, outer))
    return [FillLayer(tuple(contours), even_odd=True, erases=True)]
