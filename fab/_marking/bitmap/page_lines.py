"""Paints out the faint lines that a screenshot or a scan has along the edges of its page."""

import numpy as np
from scipy import ndimage

from fab._marking.art import WHITE
from fab._marking.bitmap.pixels import Mask, Pixels, border_of, premultiplied

# Each is a share of the page's shorter side.
_MARGIN = 0.06  # in which such a line lies
_WIDEST_FAINT = 0.02
_WIDEST_DARK = 0.005  # a bolder frame was drawn to be cut

_LEAST_LENGTH = 0.6  # of the page
_FAINT = 0.65  # of the art's contrast
_VISIBLE = 0.06
_FEWEST_PIXELS = 48  # on a smaller page, a line one pixel wide is a stroke


def without_page_lines(pixels: Pixels) -> Pixels | None:
    """Return `pixels` with any lines along the page's edges in the ground's colour, or None if none."""
    side = min(pixels.shape[:2])
    if side < _FEWEST_PIXELS:
        return None
    margin = round(_MARGIN * side)
    inside = np.s_[margin:-margin, margin:-margin]
    ground = np.median(border_of(pixels[inside]), axis=0)
    contrast = np.abs(premultiplied(pixels) - premultiplied(ground)).max(axis=2)
    marks = contrast > _VISIBLE
    art_contrast = contrast[inside].max()
    if art_contrast < 2 * _VISIBLE:
        return None
    is_faint = ndimage.maximum_filter(contrast, 3) < _FAINT * art_contrast
    lines = is_faint & _narrower_than(marks, max(_WIDEST_FAINT * side, 3))
    dark = contrast > art_contrast / 2
    hairlines = _narrower_than(dark, max(_WIDEST_DARK * side, 1))
    if hairlines[inside].sum() < dark[inside].sum() / 3:  # unless the art too is drawn in hairlines
        lines |= ndimage.maximum_filter(hairlines, 3) & marks
    if not _is_blank(ground):  # then a white or clear strip is the page around a tile
        lines &= ~ndimage.maximum_filter(_is_blank(pixels), 5)
    lines[inside] = False
    labels, _ = ndimage.label(lines, np.ones((3, 3)))
    long_ones = [
        number
        for number, box in enumerate(ndimage.find_objects(labels), start=1)
        if (np.divide(labels[box].shape, labels.shape) > _LEAST_LENGTH).any()
    ]
    if not long_ones:
        return None
    return np.where(np.isin(labels, long_ones)[..., None], ground, pixels)


def _narrower_than(marks: Mask, width: float) -> Mask:
    """Return the parts of a mask that are no more than `width` pixels wide."""
    size = int(width) + 1
    thick: Mask = ndimage.grey_opening(marks, size=(size, size), mode="constant")
    return marks & ~thick


def _is_blank(pixels: Pixels) -> Mask:
    return np.asarray((pixels[..., 3] < _VISIBLE) | (pixels.min(axis=-1) > WHITE))
