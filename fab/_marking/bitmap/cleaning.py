"""Repaints what would mislead the tracer: lines round the page, shadows, gradients and white shapes."""

from itertools import product

import numpy as np
from scipy import fft, ndimage

from fab._base.arrays import Floats
from fab._marking.art import LEAST_BORDER, MAX_CONTOURS, OTHER_COLOUR, WHITE
from fab._marking.bitmap.pixels import (
    Mask,
    Pixels,
    border_of,
    colour_range,
    premultiplied,
    unmultiplied,
    widened,
)

# Lines along the page's edge. The first three are shares of its shorter side.
_LINE_MARGIN = 0.06  # in which such a line lies
_WIDEST_FAINT = 0.02
_WIDEST_DARK = 0.005  # a bolder frame was drawn to be cut
_SHORTEST_LINE = 0.6  # of the page
_FAINT = 0.65  # of the art's contrast
_FAINTEST_LINE = 0.06
_FEWEST_PIXELS = 48  # on a smaller page, a line one pixel wide is a stroke

# Shadows and gradients.
_SHARP = 0.02  # a pixel this far from the mean of its neighbours is at an edge
_VISIBLE = 0.12
_LEAST_AREA = 0.005  # of the art
_MOST_AREAS = 30
_REACH = 8  # pixels from an area to the far side of its edge, which a JPEG blurs
_ICON = 128  # in a picture of so few pixels, even a soft shadow has sharp edges
_FURTHEST_SHADOW = 0.15  # of the picture's size
_LEAST_LIKENESS = 0.7  # between a shadow and the art's shifted shape

# White parts.
_LEAST_OPEN_EDGE = 0.6  # of a part's outline, along which it meets the clear ground
_MOST_DETAIL = 0.3  # of a part's area; with more art inside it, it is a badge or an outline
_INKS = np.array(list(product((0, 1), repeat=3))[:-1], dtype=np.float32)  # all pure colours but white


def without_page_lines(pixels: Pixels) -> Pixels | None:
    """Return `pixels` with any lines along the page's edges in the ground's colour, or None if none."""
    side = min(pixels.shape[:2])
    if side < _FEWEST_PIXELS:
        return None
    margin = round(_LINE_MARGIN * side)
    inside = np.s_[margin:-margin, margin:-margin]
    ground = np.median(border_of(pixels[inside]), axis=0)
    contrast = np.abs(premultiplied(pixels) - premultiplied(ground)).max(axis=2)
    marks = contrast > _FAINTEST_LINE
    art_contrast = contrast[inside].max()
    if art_contrast < 2 * _FAINTEST_LINE:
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
    spans = (np.divide(labels[box].shape, labels.shape).max() for box in ndimage.find_objects(labels))
    long_ones = [number for number, span in enumerate(spans, start=1) if span > _SHORTEST_LINE]
    return np.where(np.isin(labels, long_ones)[..., None], ground, pixels) if long_ones else None


def _narrower_than(marks: Mask, width: float) -> Mask:
    """Return the parts of a mask that are no more than `width` pixels wide."""
    size = int(width) + 1
    thick: Mask = ndimage.grey_opening(marks, size=(size, size), mode="constant")
    return marks & ~thick


def _is_blank(pixels: Pixels) -> Mask:
    """Return a mask of the pixels that are clear or white."""
    return np.asarray((pixels[..., 3] < _FAINTEST_LINE) | (pixels.min(axis=-1) > WHITE))


def without_shading(pixels: Pixels, cut: Mask) -> Pixels | None:
    """Return `pixels` with one flat colour in each shaded area that `cut` divides, or None if none is.

    An area is what sharp edges enclose. The ground, with any soft shadow on it, is one too.
    """
    colours = premultiplied(pixels)
    areas, _ = ndimage.label(~_sharp_edges(colours))
    sizes, cut_sizes = np.bincount(areas.ravel()), np.bincount(areas.ravel(), cut.ravel())
    divided = np.minimum(cut_sizes, sizes - cut_sizes)  # the pixels in the smaller part of each area
    divided[0] = 0  # these are the edges themselves
    on_border = np.bincount(border_of(areas))
    outside = int(on_border.argmax()) if on_border.max() > LEAST_BORDER * on_border.sum() else 0
    ground = np.median(border_of(colours), axis=0)
    shadow = np.zeros(4)  # the deepest colour of the shadow on the ground, less the ground's
    flat = colours.copy()
    numbers = np.flatnonzero(divided > max(_LEAST_AREA * cut.sum(), 8))
    for number in sorted(numbers, key=lambda number: (number != outside, -divided[number]))[:_MOST_AREAS]:
        area = areas == number
        offsets = colours[area] - ground
        is_ground = number == outside or _is_in_shadow(offsets, shadow)  # as a hole in the art may be
        is_art = cut_sizes[number] > sizes[number] / 4
        if not ((is_ground or is_art) and _is_shaded(offsets, is_ground)):
            continue
        target = ground if is_ground else np.median(colours[area & cut], axis=0)
        distance, nearest = _nearest_in(area, colours)
        if not _spans_an_edge(distance, nearest):
            flat += _change_to(target, colours, distance, nearest)
            if number == outside:
                shadow = offsets[np.abs(offsets).max(axis=1).argmax()]
    art_left = (np.abs(flat - ground).max(axis=2) > _VISIBLE).sum()
    is_changed = (flat != colours).any() and art_left > min(cut.sum() / 5, cut.size / 50)
    return unmultiplied(flat.clip(0, 1)) if is_changed else None


def _sharp_edges(colours: Pixels) -> Mask:
    """Return a mask of the pixels at edges. A JPEG blurs a change of hue, so a steep one counts too."""
    bend = colours - ndimage.uniform_filter(colours, (3, 3, 1))
    in_lightness = np.maximum(np.abs(bend[..., :3].mean(axis=2)), np.abs(bend[..., 3]))
    hues = colours[..., :3] - colours[..., :3].mean(axis=2, keepdims=True)
    is_sharp = (in_lightness > _SHARP) | (np.abs(bend).max(axis=2) > 1.5 * _SHARP)
    edges: Mask = ndimage.maximum_filter(is_sharp | (colour_range(hues, 3) > _VISIBLE), 2)
    return edges


def _is_in_shadow(offsets: Pixels, shadow: Floats) -> bool:
    """Whether all `offsets` from the ground's colour are about 0 to 1.3 times the offset `shadow`."""
    shares = (offsets @ shadow / max(float(shadow @ shadow), 1e-6)).clip(0, 1.3)
    return bool(shadow.any() and np.abs(offsets - np.outer(shares, shadow)).max() < 1.5 * _VISIBLE)


def _is_shaded(colours: Pixels, is_ground: bool) -> bool:
    """Whether these colours blend, and are not a few flat ones whose edges are too faint to part them."""
    channel = colours[:, colours.std(axis=0).argmax()]
    if np.ptp(channel) < OTHER_COLOUR / 2:
        return False
    fullest_first = np.sort(np.histogram(channel, 10)[0])[::-1]
    if is_ground:  # most of it is plain, and so may the middle of a shadow be
        return bool(fullest_first[1] < 0.6 * fullest_first[1:].sum())
    return bool(fullest_first[5] > 0.03 * len(channel))


def _nearest_in(area: Mask, colours: Pixels) -> tuple[Floats, Pixels]:
    """Return each pixel's distance from `area`, and the colour of the area's nearest pixel."""
    distance, (rows, columns) = ndimage.distance_transform_edt(~area, return_indices=True)
    return distance, colours[rows, columns]


def _spans_an_edge(distance: Floats, nearest: Pixels) -> bool:
    """Whether an area lies on both sides of an edge, as it does where a shape fades into its ground."""
    least = min(float(np.ptp(nearest, axis=(0, 1)).max()) / 6, _VISIBLE)
    jumps = (colour_range(nearest, 2) > least) & (distance > 0) & (distance <= 3)
    return bool(jumps.sum() > 0.1 * (distance == 1).sum())


def _change_to(target: Pixels, colours: Pixels, distance: Floats, nearest: Pixels) -> Pixels:
    """Return what to add to `colours` to give an area the `target` colour. Edge pixels get a share."""
    unlikeness = np.abs(colours - nearest).max(axis=2)
    contrast = np.maximum(ndimage.maximum_filter(unlikeness, 5), _VISIBLE)
    share = (1 - unlikeness / contrast) * (distance <= _REACH)
    change: Pixels = (share[..., None] * (target - nearest)).astype(np.float32)
    return change


def without_sharp_shadow(pixels: Pixels) -> Pixels | None:
    """Return `pixels` without a drop shadow, a dim shifted copy of the art, or None if it has none."""
    colours = premultiplied(pixels)
    ground = np.median(border_of(colours), axis=0)
    depth = np.abs(colours - ground).max(axis=2)
    if ground[3] < 0.5:
        is_dim = colours[..., 3] < 0.97
    else:
        is_dim = (np.ptp((colours - ground)[..., :3], axis=2) < _VISIBLE / 2) & (depth < 0.75 * depth.max())
    shadow = ndimage.binary_opening(is_dim & (depth > _VISIBLE), np.ones((2, 2)))
    art = ~is_dim & (depth > _VISIBLE)
    if not art.any() or shadow.sum() < 8 * _LEAST_AREA * art.sum():
        return None
    usual = np.median(depth[shadow])
    shadow &= depth > usual / 2
    is_soft = (np.abs(depth[shadow] - usual) < _VISIBLE / 2).mean() < 0.6
    if is_soft and min(art.shape) > _ICON:
        return None
    # Among the shifts of the art, the shadow's covers most of it and least of the ground.
    scores = fft.irfft2(fft.rfft2(np.where(art | shadow, shadow, -1)) * fft.rfft2(art).conj(), art.shape)
    reach = int(_FURTHEST_SHADOW * min(art.shape))
    scores[reach:-reach], scores[:, reach:-reach] = -np.inf, -np.inf
    copy = np.roll(art, np.unravel_index(scores.argmax(), scores.shape), axis=(0, 1)) & ~art
    if (copy & shadow).sum() < _LEAST_LIKENESS * (copy | shadow).sum():
        return None
    bare = ~ndimage.maximum_filter(art, 3) & ndimage.maximum_filter(shadow, 2 * _REACH)
    return unmultiplied((colours + _change_to(ground, colours, *_nearest_in(bare, colours))).clip(0, 1))


def with_white_parts_inked(pixels: Pixels, cut: Mask) -> Pixels | None:
    """Return `pixels` with white shapes recoloured so that they are cut, or None if there are none."""
    clear = pixels[..., 3] < pixels[..., 3].max() / 2
    if not clear.any():
        return None
    white = ~clear & ~cut & (pixels[..., :3].min(axis=2) > 0.7)
    labels, count = ndimage.label(ndimage.binary_opening(white, np.ones((3, 3))))
    has_art_outside = (cut & ~ndimage.binary_fill_holes(white)).sum() > 10 * _LEAST_AREA * cut.sum()
    if count > MAX_CONTOURS or not has_art_outside:
        return None
    parts = np.zeros_like(white)
    for number, box in enumerate(ndimage.find_objects(labels), start=1):
        box = widened(box, 3)
        part = labels[box] == number
        if part.sum() < _LEAST_AREA * cut.sum():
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
