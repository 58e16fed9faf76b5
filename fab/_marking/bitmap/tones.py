"""Decides which pixels are cut: tells the art from its ground, and reduces its colours to one ink."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from fab._base.errors import InputError
from fab._marking.art import (
    LEAST_BORDER,
    LEAST_PALE,
    LUMINANCE,
    MARGIN,
    MAX_CONTOURS,
    OTHER_COLOUR,
    PURE_WHITE,
    WHITE,
)
from fab._marking.bitmap.pixels import Mask, Pixels, border_of, colour_range, too_busy, widened

_FAINTEST = 0.12  # art must differ from its ground by this, in some channel
_PALEST = 0.15  # and a pale colour beside darker ones by this
_FLAT = 0.04  # a pixel whose neighbours are within this lies in a stretch of one colour
_LEAST_COLOUR = 0.02  # of the art
_SHADED = 0.25  # of the art, lying near the dividing tone and away from any edge
_LEAST_DETAIL = 0.0003  # of the art
_SAMPLE_STEP = 7  # one pixel in so many is compared with the palette


class Tones(NamedTuple):
    """`field` (rows, columns) is above 0 where the die is cut, and about -0.5 or 0.5 away from edges. `notes`
    are the codes of findings.
    """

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
        if _has_pale_parts(field, colours, solid):
            notes.append("art-pale-parts")
    elif is_cut_out and invert:
        light = np.minimum(alpha - np.float32(0.5), -field)
        is_badge = ndimage.binary_erosion(light > 0).sum() > 0.002 * solid.sum()
        field = light if is_badge else _plate(field)
    elif invert is None:
        if ground.min() < WHITE and (is_light or np.ptp(ground) > 0.15):
            notes.insert(0, "art-inverted" if is_light else "art-ground-dropped")
    elif invert != is_light:
        field = -field if is_light else _plate(field)
    return Tones(field, notes, is_noisy)


def _has_pale_parts(field: Pixels, colours: Pixels, solid: Mask) -> bool:
    """Whether enough nearly white pixels are `solid`, outside what is cut, to be worth a note."""
    body = ndimage.binary_fill_holes(field > 0)
    pale = ndimage.binary_erosion(solid & ~body & (colours.min(axis=2) < PURE_WHITE))
    return bool(pale.sum() > LEAST_PALE * body.sum())


def nothing_to_engrave() -> InputError:
    """Return the error for a picture that is all one tone."""
    return InputError(
        "it shows nothing to engrave, since it is all one tone. Use a picture with dark art on a light or "
        "clear background."
    )


def _noise(colours: Pixels) -> float:
    """Return how far neighbouring pixels usually differ, or a measure of single specks if that is more."""
    grey = colours.mean(axis=2)
    if min(grey.shape) < 100:  # here a single pixel is detail
        return 0.0
    speck_share = float((np.abs(grey - ndimage.uniform_filter(grey, 3)) > 0.7).mean())
    return max(float(np.quantile(np.abs(np.diff(grey)), 0.6)), 20 * speck_share)


def _ground(colours: Pixels) -> Pixels:
    """Return the background's colour: the edge's, or the lightest if the art reaches or frames the edge."""
    border = border_of(colours)
    usual: Pixels = np.median(border, axis=0)
    is_plain = (np.abs(border - usual).max(axis=1) < OTHER_COLOUR).mean() > LEAST_BORDER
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
    """Return a `Tones.field` of what differs from `ground`, its notes, and whether the art is lighter."""
    apart = np.abs(colours - ground).max(axis=2)
    if apart.max() < _FAINTEST:
        raise nothing_to_engrave()
    flat = colour_range(colours, 3) < _FLAT
    level = _threshold(apart, flat)
    field = (apart - level) / (2 * level)
    art = field > 0
    is_light = bool((colours[art].mean(axis=0) - ground) @ LUMINANCE > 0)
    edges = ndimage.binary_dilation(art ^ ndimage.binary_erosion(art), iterations=3)
    palette = _palette(colours[art & flat], int(art.sum()))
    sampled = colours[art & ~edges][::_SAMPLE_STEP]
    from_palette = np.abs(sampled[:, None] - palette).max(axis=2).min(axis=1, initial=1)
    mottled = _SAMPLE_STEP * (from_palette > OTHER_COLOUR / 2).sum()
    undecided = (np.abs(field[~edges]) < 0.2).sum()
    notes = ["art-shaded"] if max(mottled, undecided) > _SHADED * art.sum() else []
    if len(palette) > 1:
        field, note = _with_details_standing(field, colours, palette)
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
    is_common = counts > _LEAST_COLOUR * (apart > level).sum()
    spikes = is_common & (counts > 4 * ndimage.median_filter(counts, 9))
    # A pale colour all along the edge is ground too, as in a chequerboard that stands for clear.
    of_ground = min(float(np.quantile(border_of(apart), 0.75)) + _FLAT, OTHER_COLOUR)
    pale = steps[:-1][spikes & (steps[:-1] >= max(_PALEST, of_ground))] + 1 / 160
    level = (full + np.median(apart[apart <= level])) / 2
    return np.float32(pale[0] / 2 if len(pale) and pale[0] < 0.75 * full else level)


def _plate(field: Pixels) -> Pixels:
    """Invert a `Tones.field`, so that a rectangle round the art is cut and the art is left uncut.

    The result is cropped to that rectangle. It has a margin, unless the art is a rectangle with holes.
    """
    rows, columns = np.nonzero(field > 0)
    box = field[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    if ndimage.binary_fill_holes(box > 0).mean() > 0.995 > (box > 0).mean():
        return -box  # the art is a plate already
    margin = int(MARGIN * max(np.ptp(rows), np.ptp(columns))) + 1
    around = np.pad(field, margin, constant_values=-0.5)
    return -around[rows.min() : rows.max() + 2 * margin + 1, columns.min() : columns.max() + 2 * margin + 1]


def _palette(flat_colours: Pixels, art_size: int) -> Pixels:
    """Return the distinct colours (n, 3) among the pixels (m, 3) of flat colour, the commonest first."""
    cells = (flat_colours * 11.99).astype(np.int64) @ [144, 12, 1]  # 12 steps in each channel
    counts = np.bincount(cells)
    found: list[Pixels] = []
    for cell in np.argsort(-counts, kind="stable")[: (counts > max(_LEAST_DETAIL * art_size, 3)).sum()]:
        colour = flat_colours[cells == cell].mean(axis=0)
        if all(np.linalg.norm(colour - other) > OTHER_COLOUR for other in found):
            found.append(colour)
    return np.array(found, dtype=np.float32).reshape(-1, 3)


def _with_details_standing(field: Pixels, colours: Pixels, palette: Pixels) -> tuple[Pixels, list[str]]:
    """Return the field with enclosed regions of colour left uncut and a line between cut ones that meet, and
    the code of a note if that changed it.
    """
    regions, count = _regions(field > 0, colours, palette)
    regions, art = np.pad(regions, 1), np.pad(field > 0, 1)  # the picture's edge encloses nothing
    if count > MAX_CONTOURS:
        raise too_busy(f"more than {MAX_CONTOURS:,} patches of colour")
    if count < 2:
        return field, []
    rows, columns = np.nonzero(art)
    line = max(np.ptp(rows), np.ptp(columns)) / 40
    boxes = ndimage.find_objects(regions)
    sizes = np.array([0, *(ndimage.binary_fill_holes(regions[b] == n).sum() for n, b in enumerate(boxes, 1))])
    is_cut, removed = sizes > 0, np.zeros_like(art)
    reach = int(line) + 2
    for number in np.argsort(-sizes, kind="stable")[:count]:
        box = widened(boxes[number - 1], reach)
        patch = regions[box] == number
        whole = ndimage.binary_fill_holes(patch)
        beside = regions[box][ndimage.binary_dilation(whole) & ~whole]
        larger = is_cut & (sizes > sizes[number])
        if len(beside) and is_cut[beside].mean() > 0.8 and larger[beside].mean() > 0.5:
            is_cut[number] = False
            removed[box] |= patch
        elif larger[beside].any():
            larger[np.setdiff1d(np.arange(count + 1), beside)] = False
            removed[box] |= (ndimage.distance_transform_edt(~patch) <= line) & larger[regions[box]]
    if not removed.any():
        return field, []
    removed |= ndimage.binary_dilation(removed, iterations=2) & ~art  # so that no thread is left at an edge
    kept = np.float32(0.5) - ndimage.gaussian_filter(removed[1:-1, 1:-1].astype(np.float32), 0.8)
    return np.minimum(field, kept), ["art-colours"]


def _regions(art: Mask, colours: Pixels, palette: Pixels) -> tuple[NDArray[np.int32], int]:
    """Label each patch of one colour from 1, and return the labels and their count."""
    nearest = np.argmin([np.square(colours - colour).sum(axis=2) for colour in palette], axis=0)
    cores, count = np.zeros(art.shape, dtype=np.int32), 0
    for index in range(len(palette)):
        patch, _ = ndimage.label(ndimage.binary_opening(art & (nearest == index), np.ones((3, 3))))
        is_large = np.bincount(patch.ravel()) > _LEAST_DETAIL * art.sum()
        is_large[0] = False
        cores += (is_large * (count + np.cumsum(is_large))).astype(np.int32)[patch]
        count += int(is_large.sum())
    if not count:
        return cores, 0
    # The mixed pixels along edges join the nearest patch.
    away, (rows, columns) = ndimage.distance_transform_edt(cores == 0, return_indices=True)
    return np.where(art & (away < 5), cores[rows, columns], 0), count
