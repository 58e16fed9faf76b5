"""A PNG, JPEG or WebP as smooth outlines. contourpy finds each edge to a fraction of a pixel."""

from pathlib import Path

import contourpy
import numpy as np
import shapely
from scipy import ndimage

from fab._base.errors import about
from fab._marking.art import MAX_CONTOURS, WORKING_SIZE, Art, finished_art
from fab._marking.bitmap.cleaning import (
    with_white_parts_inked,
    without_page_lines,
    without_shading,
    without_sharp_shadow,
)
from fab._marking.bitmap.pixels import Mask, Pixels, read_pixels, too_busy
from fab._marking.bitmap.tones import Tones, nothing_to_engrave, tones
from fab._outline.contours import Contour, cross_2d, polyline
from fab._outline.curve_fitting import fit_contour
from fab._outline.drawing import Drawing, FillLayer
from fab._outline.outline import Outline, rings_of

MAX_SEGMENTS = 10_000
MAX_EDGE = 100  # the length of all the outlines, in widths of the picture

_PIXEL_ART = 64  # hard-edged art up to this many pixels across was drawn as squares
_FEW_PIXELS = 48
_SPECK = 1 / 250  # of the art's size; marks and holes smaller across are dust
_SMOOTH, _STEPPED = 0.07, 0.2  # pixels by which a traced edge scatters, with anti-aliasing and without


def read_bitmap(path: Path, data: bytes, invert: bool | None) -> Art:
    """Trace a picture's bytes to art of `WORKING_SIZE`, centred and with Y up. `path` is for messages."""
    with about(str(path)):
        contours, codes = _traced(_cleaned_tones(read_pixels(data), invert))
        if not contours:
            raise nothing_to_engrave()
        drawing = Drawing((FillLayer(tuple(contours), even_odd=True),)).centred()
        scale = WORKING_SIZE / float(np.ptp(drawing.hull, axis=0).max())
        drawing = drawing.stretched(scale, -scale)
        outline = Outline.of_drawing(drawing)
        if outline.polygon.is_empty:
            raise nothing_to_engrave()
    return finished_art(path, outline, codes, invert)


def _cleaned_tones(pixels: Pixels, invert: bool | None) -> Tones:
    """Return the tones of the art without page lines, shadow or shading, with a note for each change.

    If `invert` is None, white shapes may also be recoloured so that they are cut.
    """
    notes = []
    if (cleaned := without_page_lines(pixels)) is not None:
        pixels = cleaned
        notes.append("art-page-line")
    if (cleaned := without_sharp_shadow(pixels)) is not None:
        pixels = cleaned
        notes.append("art-shading-dropped")
    found = tones(pixels, None)
    if (cleaned := without_shading(pixels, found.field > 0)) is not None:
        pixels, found = cleaned, tones(cleaned, None)
        notes.append("art-shading-dropped")
    if invert is not None:
        found = tones(pixels, invert)
    elif (cleaned := with_white_parts_inked(pixels, found.field > 0)) is not None:
        found = tones(cleaned, None)
        notes.append("art-white-cut")
    return found._replace(notes=list(dict.fromkeys(found.notes + notes)))


def _traced(found: Tones) -> tuple[list[Contour], list[str]]:
    """Return the contours round the cut pixels, at any scale and with Y down, and the codes of notes."""
    field = np.pad(found.field, 3, constant_values=-0.5)  # so that art at the edge has an outline there
    is_ink = field > 0
    if not is_ink.any():
        return [], []
    size = int(max(np.ptp(along) for along in np.nonzero(is_ink))) + 1
    edge = int((is_ink[1:] != is_ink[:-1]).sum() + (is_ink[:, 1:] != is_ink[:, :-1]).sum())
    if edge > MAX_EDGE * max(found.field.shape):
        raise too_busy(f"outlines over {MAX_EDGE} times as long as it is wide")
    blur = float((np.abs(field) < 0.4).sum()) / edge  # about the pixels across an edge
    is_stepped = blur < 0.1
    if is_stepped and size <= _PIXEL_ART:
        return _squares(field), found.notes
    if is_stepped and not _has_single_pixels(is_ink):
        field = ndimage.gaussian_filter(field, 0.7)
    grain = float(np.clip(blur / 1.2, 1, max(size / 150, 1)))
    speck = max(_SPECK * size, 3 if found.is_noisy else 1) ** 2
    lines = map(np.asarray, contourpy.contour_generator(z=field, line_type="Separate").lines(0.0))
    rings = [line for line in lines if abs(cross_2d(line[:-1], line[1:]).sum()) / 2 > speck]
    if len(rings) > MAX_CONTOURS:
        raise too_busy(f"more than {MAX_CONTOURS:,} separate outlines")
    scatter = _STEPPED if is_stepped or found.is_noisy else _SMOOTH
    contours = [fit_contour(ring / grain, scatter) for ring in rings]
    if sum(map(len, contours)) > MAX_SEGMENTS:
        raise too_busy(f"more than {MAX_SEGMENTS:,} lines and curves")
    notes = [*found.notes, "art-few-pixels"] if size < _FEW_PIXELS else found.notes
    return contours, notes


def _has_single_pixels(is_ink: Mask) -> bool:
    """Return whether the ink has lines or gaps one pixel wide, which smoothing would break."""
    square = np.ones((2, 2))
    thin = ndimage.binary_closing(is_ink, square) ^ ndimage.binary_opening(is_ink, square)
    return bool(thin.sum() > 0.05 * (is_ink ^ ndimage.binary_erosion(is_ink)).sum())


def _squares(field: Pixels) -> list[Contour]:
    """Return the exact outlines of the cut pixels as squares, for pixel art."""
    rows, columns = np.nonzero(field > 0)
    union = shapely.union_all(shapely.box(columns, rows, columns + 1, rows + 1)).simplify(0)
    return [polyline(ring) for ring in rings_of(union)]
