"""Finds the white parts of a picture on a clear ground that are shapes, and not a backing for the rest."""

from itertools import product

import numpy as np
from scipy import ndimage

from fab._marking.art import MAX_CONTOURS
from fab._marking.bitmap.pixels import Mask, Pixels

_LEAST_AREA = 0.005  # of the art
_LEAST_OPEN_EDGE = 0.6  # of a part's outline, along which it meets the clear ground
_MOST_DETAIL = 0.3  # of a part's area; with more art inside it, it is a badge or an outline
_INKS = np.array(list(product((0, 1), repeat=3))[:-1], dtype=np.float32)  # all pure colours but white


def with_white_parts_inked(pixels: Pixels, cut: Mask) -> Pixels | None:
    """Return `pixels` with white shapes recoloured so that they are cut, or None if there are none."""
    clear = pixels[..., 3] < pixels[..., 3].max() / 2
    if not clear.any():
        return None
    white = ~clear & ~cut & (pixels[..., :3].min(axis=2) > 0.7)
    labels, count = ndimage.label(ndimage.binary_opening(white, np.ones((3, 3))))
    if count > MAX_CONTOURS:
        return None
    has_art_outside = (cut & ~ndimage.binary_fill_holes(white)).sum() > 10 * _LEAST_AREA * cut.sum()
    parts = np.zeros_like(white)
    for number, box in enumerate(ndimage.find_objects(labels), start=1):
        box = tuple(slice(max(side.start - 3, 0), side.stop + 3) for side in box)
        part = labels[box] == number
        if not has_art_outside or part.sum() < _LEAST_AREA * cut.sum():
            continue
        whole = ndimage.binary_fill_holes(part)
        around = ndimage.binary_dilation(whole, iterations=3) & ~whole
        open_edge, art_edge = (around & clear[box]).sum(), (around & ~clear[box] & ~white[box]).sum()
        is_backing = (whole & cut[box]).sum() > _MOST_DETAIL * part.sum()
        if open_edge > _LEAST_OPEN_EDGE * (open_edge + art_edge) and not is_backing:
            parts[box] |= part
    if not parts.any():
        return None
    parts = ndimage.binary_propagation(parts, mask=white & ~ndimage.maximum_filter(cut, 5) | parts)
    parts = ndimage.binary_dilation(parts, np.ones((3, 3)), iterations=2) & ~cut
    ink = max(_INKS, key=lambda ink: np.quantile(np.linalg.norm(pixels[cut][:, :3] - ink, axis=1), 0.02))
    inked = pixels.copy()
    inked[parts, :3] = ink
    return inked
