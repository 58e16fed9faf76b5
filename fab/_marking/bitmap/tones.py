"""Decides which pixels are cut: tells the art from its ground."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from fab._base.errors import InputError
from fab._marking.art import LEAST_PALE, LUMINANCE, MARGIN, OTHER_COLOUR, PURE_WHITE, WHITE
from fab._marking.bitmap.colour_regions import palette_of, with_details_standing
from fab._marking.bitmap.pixels import Mask, Pixels, border_of

_FAINTEST = 0.12  # art must differ from its ground by this, in some channel
_PALEST = 0.15  # and a pale colour beside darker ones by this
_FLAT = 0.04  # a pixel whose neighbours are within this lies in a stretch of one colour
_LEAST_BORDER = 0.75  # of the picture's edge, along which a ground must show
_LEAST_COLOUR = 0.02  # of the art
_SHADED = 0.25  # of the art, lying near the dividing tone and away from any edge


class Tones(NamedTuple):
    """`field` is above 0 where the die is cut, and about -0.5 or 0.5 away from edges."""

    field: Pixels
    notes: list[str]
    is_noisy: bool = False


def tones(pixels: Pixels, invert: bool | None) -> Tones:
    """Decide which RGBA pixels are cut. `invert` True cuts the light parts, False the dark, None the art."""
    alpha = pixels[..., 3]
    is_cut_out = bool((border_of(alpha) < 0.5).mean() > 0.05 or (alpha < 0.5).mean() > 0.01)
    solid = alpha > alpha.max() / 2
    if not solid.any():
        raise nothing_to_engrave()
    if is_cut_out and (pixels[solid][:, :3].min(axis=1) > WHITE).mean() > 0.98:
        field = alpha / alpha.max() - np.float32(0.5)  # art that is all white is ink too
        return Tones(_plate(field) if invert else field, [])
    colours = 1 - (1 - pixels[..., :3]) * (alpha / alpha.max())[..., None]  # as on a white page
    is_noisy = _noise(colours) > 0.012
    if is_noisy:
        colours = ndimage.gaussian_filter(ndimage.median_filter(colours, (3, 3, 1)), (0.8, 0.8, 0))
    ground = np.ones(3, dtype=np.float32) if is_cut_out else _ground(colours)
    field, notes, is_light = _art_field(colours, ground)
    if is_cut_out and invert is None:
        body = ndimage.binary_fill_holes(field > 0)
        pale = ndimage.binary_erosion(solid & ~body & (colours.min(axis=2) < PURE_WHITE))
        if pale.sum() > LEAST_PALE * body.sum():
            notes.append("art-pale-parts")
    elif is_cut_out and invert:
        light = np.minimum(alpha - np.float32(0.5), -field)
        is_badge = ndimage.binary_erosion(light > 0).sum() > 0.002 * solid.sum()
        field = light if is_badge else _plate(field)
    elif invert is None and not is_cut_out and ground.min() < WHITE and (is_light or np.ptp(ground) > 0.15):
        notes.insert(0, "art-inverted" if is_light else "art-ground-dropped")
    elif invert is not None and invert != is_light:
        field = -field if is_light else _plate(field)
    return Tones(field, notes, is_noisy)


def nothing_to_engrave() -> InputError:
    return InputError(
        "it shows nothing to engrave, since it is all one tone. Use a picture with dark art on a light or "
        "clear background."
    )


def _noise(colours: Pixels) -> float:
    """Return how far neighbouring pixels usually differ, or a measure of lone specks if that is more."""
    grey = colours.mean(axis=2)
    if min(grey.shape) < 100:  # here a lone pixel is detail
        return 0.0
    around = ndimage.uniform_filter(grey, 3)
    return max(
        float(np.quantile(np.abs(np.diff(grey)), 0.6)), 20 * float((np.abs(grey - around) > 0.7).mean())
    )


def _ground(colours: Pixels) -> Pixels:
    """Return the background's colour: the edge's, or the lightest if the art reaches or frames the edge."""
    border = border_of(colours)
    usual: Pixels = np.median(border, axis=0)
    is_plain = (np.abs(border - usual).max(axis=1) < OTHER_COLOUR).mean() > _LEAST_BORDER
    if is_plain and (usual.min() > WHITE or not _is_framed(colours, usual)):
        return usual
    light = colours @ np.array(LUMINANCE, dtype=np.float32)
    lightest: Pixels = np.median(colours[light >= np.quantile(light, 0.95)], axis=0)
    return lightest if lightest.min() > 0.6 else np.ones(3, dtype=np.float32)


def _is_framed(colours: Pixels, border: Pixels) -> bool:
    """Whether the border is a line drawn around a large light rectangle."""
    inside = ndimage.binary_fill_holes((colours - border).min(axis=2) > OTHER_COLOUR)
    box = int(inside.any(axis=0).sum()) * int(inside.any(axis=1).sum())
    return bool(inside.sum() > max(0.998 * box, inside.size / 2))


def _art_field(colours: Pixels, ground: Pixels) -> tuple[Pixels, list[str], bool]:
    """Return the field of what stands out from the ground, notes on it, and whether it is the lighter."""
    apart = np.abs(colours - ground).max(axis=2)
    if apart.max() < _FAINTEST:
        raise nothing_to_engrave()
    spread = ndimage.maximum_filter(colours, (3, 3, 1)) - ndimage.minimum_filter(colours, (3, 3, 1))
    flat = spread.max(axis=2) < _FLAT
    level = _threshold(apart, flat)
    field = (apart - level) / (2 * level)
    art = field > 0
    is_light = bool((colours[art].mean(axis=0) - ground) @ LUMINANCE > 0)
    edges = ndimage.binary_dilation(art ^ ndimage.binary_erosion(art), iterations=3)
    palette = palette_of(colours[art & flat], int(art.sum()))
    unlike_palette = np.abs(colours[art & ~edges][::7, None] - palette).max(axis=2).min(axis=1, initial=1)
    undecided = int((np.abs(field[~edges]) < 0.2).sum())
    is_mottled = 7 * (unlike_palette > OTHER_COLOUR / 2).sum() > _SHADED * art.sum()
    notes = ["art-shaded"] if undecided > _SHADED * art.sum() or is_mottled else []
    if len(palette) > 1:
        field, note = with_details_standing(field, colours, palette)
        notes += note
    return np.clip(field, -1, 1), notes, is_light


def _threshold(apart: Pixels, flat: Mask) -> np.float32:
    """Return the difference from the ground above which a pixel is art: half way to its palest colour."""
    level = apart.max() / 2
    if apart.min() > level:  # the art fills the picture
        return np.float32(level)
    for _ in range(8):  # settles between the means of the two sides
        level = (apart[apart > level].mean() + apart[apart <= level].mean()) / 2
    full = np.quantile(apart[apart > level], 0.9)
    counts, steps = np.histogram(apart[flat], 80, (0, 1))
    spikes = (counts > _LEAST_COLOUR * (apart > level).sum()) & (
        counts > 4 * ndimage.median_filter(counts, 9)
    )
    # A pale colour all along the edge is ground too, as in a chequerboard that stands for clear.
    of_ground = min(float(np.quantile(border_of(apart), 0.75)) + _FLAT, OTHER_COLOUR)
    pale = steps[:-1][spikes & (steps[:-1] >= max(_PALEST, of_ground))] + 1 / 160
    level = (full + np.median(apart[apart <= level])) / 2
    return np.float32(pale[0] / 2 if len(pale) and pale[0] < 0.75 * full else level)


def _plate(field: Pixels) -> Pixels:
    """Return the field of a rectangle around the art, with the art left standing in it."""
    rows, columns = np.nonzero(field > 0)
    box = field[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    if ndimage.binary_fill_holes(box > 0).mean() > 0.995 > (box > 0).mean():
        return -box  # the art is a plate already
    margin = int(MARGIN * max(np.ptp(rows), np.ptp(columns))) + 1
    around = np.pad(field, margin, constant_values=-0.5)
    return -around[rows.min() : rows.max() + 2 * margin + 1, columns.min() : columns.max() + 2 * margin + 1]
