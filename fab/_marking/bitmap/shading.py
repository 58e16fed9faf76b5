"""Takes shadows, glows and gradients out of a picture, so that only its sharp edges become outlines."""

import numpy as np
from scipy import fft, ndimage

from fab._base.arrays import Floats
from fab._marking.art import OTHER_COLOUR
from fab._marking.bitmap.pixels import Mask, Pixels, border_of, premultiplied, unmultiplied

_SHARP = 0.02  # a pixel this far from the mean of its neighbours is at an edge
_VISIBLE = 0.12
_LEAST_BORDER = 0.75  # of the picture's edge, along which a ground must show
_LEAST_AREA = 0.005  # of the art
_MOST_AREAS = 30
_REACH = 8  # pixels from an area to the far side of its edge, which a JPEG blurs
_ICON = 128  # in a picture of so few pixels, even a soft shadow has sharp edges
_FURTHEST_SHADOW = 0.15  # of the picture's size
_LEAST_LIKENESS = 0.7  # between a shadow and the art's shifted shape


def without_shading(pixels: Pixels, cut: Mask) -> Pixels | None:
    """Return `pixels` with one flat colour in each shaded area that `cut` divides, or None if none is.

    An area is what sharp edges enclose. The ground, with any soft shadow on it, is one too.
    """
    colours = premultiplied(pixels)
    areas, _ = ndimage.label(~_sharp_edges(colours))
    sizes, cut_sizes = np.bincount(areas.ravel()), np.bincount(areas.ravel(), cut.ravel())
    divided = np.minimum(cut_sizes, sizes - cut_sizes)
    divided[0] = 0
    on_border = np.bincount(border_of(areas))
    outside = int(on_border.argmax()) if on_border.max() > _LEAST_BORDER * on_border.sum() else 0
    ground = np.median(border_of(colours), axis=0)
    shadow = np.zeros(4)  # the deepest colour of the shadow on the ground, less the ground's
    flat = colours.copy()
    numbers = np.flatnonzero(divided > max(_LEAST_AREA * cut.sum(), 8))
    for number in sorted(numbers, key=lambda number: (number != outside, -divided[number]))[:_MOST_AREAS]:
        area = areas == number
        offsets = colours[area] - ground
        is_ground = number == outside or _is_in_shadow(offsets, shadow)  # as a hole in the art may be
        if not _is_shaded(offsets, is_ground) or not (is_ground or cut_sizes[number] > sizes[number] / 4):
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
    is_sharp = (
        (in_lightness > _SHARP) | (np.abs(bend).max(axis=2) > 1.5 * _SHARP) | (_spread(hues, 3) > _VISIBLE)
    )
    edges: Mask = ndimage.maximum_filter(is_sharp, 2)
    return edges


def _is_in_shadow(offsets: Pixels, shadow: Floats) -> bool:
    """Whether each of these differences from the ground's colour is a share of the `shadow`."""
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
    """Each pixel's distance from `area`, and the colour of the area's nearest pixel."""
    distance, (rows, columns) = ndimage.distance_transform_edt(~area, return_indices=True)
    return distance, colours[rows, columns]


def _spans_an_edge(distance: Floats, nearest: Pixels) -> bool:
    """Whether an area lies on both sides of an edge, as it does where a shape fades into its ground."""
    least = min(float(np.ptp(nearest, axis=(0, 1)).max()) / 6, _VISIBLE)
    jumps = (_spread(nearest, 2) > least) & (distance > 0) & (distance <= 3)
    return bool(jumps.sum() > 0.1 * (distance == 1).sum())


def _change_to(target: Pixels, colours: Pixels, distance: Floats, nearest: Pixels) -> Pixels:
    """Return what to add to `colours` to give an area the `target` colour. Edge pixels get a share."""
    unlikeness = np.abs(colours - nearest).max(axis=2)
    contrast = np.maximum(ndimage.maximum_filter(unlikeness, 5), _VISIBLE)
    share = (1 - unlikeness / contrast) * (distance <= _REACH)
    change: Pixels = (share[..., None] * (target - nearest)).astype(np.float32)
    return change


def _spread(colours: Pixels, size: int) -> Pixels:
    """Return the largest range of any channel within `size` pixels square around each pixel."""
    spread: Pixels = ndimage.morphological_gradient(colours, (size, size, 1)).max(axis=2)
    return spread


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
