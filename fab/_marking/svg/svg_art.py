"""SVG artwork as the one-colour figure that a browser shows on a white page."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from fab._base.arrays import Floats
from fab._base.errors import InputError, about
from fab._marking.art import LEAST_PALE, PURE_WHITE, WORKING_SIZE, Art, notes_on
from fab._marking.svg.areas import Areas
from fab._marking.svg.document import read_document
from fab._marking.svg.inking import Inking, Painting, choose_ink
from fab._marking.svg.patches import Patch
from fab._marking.svg.svg_scene import Scene
from fab._outline.contours import CHORD_TOLERANCE, polyline, sample
from fab._outline.curve_booleans import curved_parts
from fab._outline.drawing import Drawing, FillLayer, filled
from fab._outline.outline import Outline

_CURVE_WORK = 100_000  # past this, merging curves is slow and chords are kept
_SQUARE = np.array([(-1.0, -1.0), (1.0, 1.0)])


def read_svg(path: Path, invert: bool | None = None) -> Art:
    """Read an SVG as art of `WORKING_SIZE`, Y up. Colour inks and white erases, unless all is white."""
    root = read_document(path)
    with about(str(path)):
        scene = Scene(root)
        patches = _on_page(scene)
        all_white = all(patch.white for patch in patches)
        on_paper = len(patches) > 1 and patches[0].white and _is_backdrop(patches[0], scene.page)
        if all_white and on_paper:
            patches = patches[1:]
        above_paper = patches[1:] if on_paper else patches
        pale = [patch for patch in above_paper if patch.white and min(patch.colour.rgb) < PURE_WHITE]
        # White below all the ink erases nothing.
        patches = patches[
            next(index for index, patch in enumerate(patches) if all_white or not patch.white) :
        ]
        bare = np.array([patch.white and not all_white for patch in patches])
        inked = [patch for patch, is_bare in zip(patches, bare, strict=True) if not is_bare]
        middle, scale = _placing(inked, scene.page)
        if (
            max(np.abs((c - middle) * scale).max() for patch in patches for c in patch.contours)
            > 1000 * WORKING_SIZE
        ):
            raise InputError(
                "a shape reaches over a thousand times as far as the picture. Delete or trim it."
            )
        page = None if scene.page is None else np.sort((scene.page - middle) * scale, axis=0)
        frame = _crop([(contour - middle) * scale for patch in inked for contour in patch.contours], page)
        areas = Areas(patches, middle, scale, frame)
        painting = Painting(
            areas.shown,
            np.array([patch.colour.rgb for patch in patches]),
            bare,
            areas.beyond_page,
            None if page is None else shapely.box(*page.ravel()),
            on_paper,
        )
        ink = choose_ink(painting, invert)
        outline = Outline.of_polygon(ink.figure)
        if outline.polygon.is_empty:
            raise _nothing_to_engrave()
    if areas.curve_work < _CURVE_WORK:
        outline = replace(outline, drawing=_curves(patches, areas, ink, frame))
    drawing = filled(contour for part in curved_parts(outline) for contour in part)
    loses_pale = (
        invert is None
        and not (all_white or "art-inverted" in ink.notes)
        and _lie_beside(pale, middle, scale, outline)
    )
    codes = [*ink.notes, "art-pale-parts"] if loses_pale else ink.notes
    return Art(drawing, notes_on(path, codes, outline.polygon, invert))


def _curves(patches: list[Patch], areas: Areas, ink: Inking, frame: list[FillLayer]) -> Drawing:
    """Return the inked figure as layers of the patches' own curves."""
    ground = [] if ink.ground is None else [FillLayer((polyline(shapely.get_coordinates(ink.ground)[:-1]),))]
    layers = (areas.layer(patch, bool(erases)) for patch, erases in zip(patches, ink.erasing, strict=True))
    return Drawing((*ground, *layers, *frame))


def _lie_beside(patches: list[Patch], middle: Floats, scale: Floats, outline: Outline) -> bool:
    """Return whether the patches reach well outside the art, judged roughly by their hulls."""
    hulls = [
        shapely.MultiPoint((sample(patch.contours, 4) - middle) * scale).convex_hull for patch in patches
    ]
    if not hulls:
        return False
    body = shapely.union_all([shapely.Polygon(part.exterior) for part in outline.polygon.geoms])
    return bool((shapely.union_all(hulls) - body).area > LEAST_PALE * body.area)


def _nothing_to_engrave() -> InputError:
    return InputError("it shows nothing to engrave. Give the shapes a black fill or stroke, and unhide them.")


def _on_page(scene: Scene) -> list[Patch]:
    """Return the scene's patches that have an area and reach the page, or refuse if there are none."""
    patches = [patch for patch in scene.patches if _has_area(patch) and np.less(*patch.bounds).all()]
    if not patches:
        raise _nothing_to_engrave()
    if scene.page is None:
        return patches
    low, high = scene.page
    shown = [patch for patch in patches if ((box := patch.bounds)[0] < high).all() and (box[1] > low).all()]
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


def _placing(inked: list[Patch], page: Floats | None) -> tuple[Floats, Floats]:
    """Return the middle of the ink, and the scale (x, y) that gives it the working size with Y up."""
    boxes = np.concatenate([patch.bounds for patch in inked])
    boxes = boxes if page is None else boxes.clip(*page)
    low, high = boxes.min(axis=0), boxes.max(axis=0)
    if not (high - low).max() > 1e-9 * np.abs(boxes).max():
        raise _nothing_to_engrave()
    return (low + high) / 2, WORKING_SIZE / (high - low).max() * np.array([1.0, -1.0])


def _crop(inked: list[Floats], page: Floats | None) -> list[FillLayer]:
    """Return a layer that erases whatever hangs over the page's edge, or none if nothing does."""
    points = sample(inked, 16)
    if page is None or (
        (points >= page[0] - CHORD_TOLERANCE).all() and (points <= page[1] + CHORD_TOLERANCE).all()
    ):
        return []
    reach = np.abs(points).max()
    boxes = (
        shapely.box(*corners.ravel()) for corners in (page.clip(-2 * reach, 2 * reach), 3 * reach * _SQUARE)
    )
    return [FillLayer(tuple(polyline(shapely.get_coordinates(box)[:-1]) for box in boxes), True, True)]
