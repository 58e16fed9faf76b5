"""Many-coloured pixels in one ink, by the same rule as many-coloured drawings."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from fab._marking.art import MAX_CONTOURS, OTHER_COLOUR
from fab._marking.bitmap.pixels import Mask, Pixels, too_busy

_LEAST_DETAIL = 0.0003  # of the art


def palette_of(flat_colours: Pixels, art_size: int) -> Pixels:
    """Return the distinct colours (n, 3) among the pixels (m, 3) of flat colour, the commonest first."""
    cells = (flat_colours * 11.99).astype(np.int64) @ [144, 12, 1]
    counts = np.bincount(cells)
    found: list[Pixels] = []
    for cell in np.argsort(-counts, kind="stable")[: (counts > max(_LEAST_DETAIL * art_size, 3)).sum()]:
        colour = flat_colours[cells == cell].mean(axis=0)
        if all(np.linalg.norm(colour - other) > OTHER_COLOUR for other in found):
            found.append(colour)
    return np.array(found, dtype=np.float32).reshape(-1, 3)


def with_details_standing(field: Pixels, colours: Pixels, palette: Pixels) -> tuple[Pixels, list[str]]:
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
        box = tuple(slice(max(side.start - reach, 0), side.stop + reach) for side in boxes[number - 1])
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
    # The mixed pixels along edges join the nearest patch.
    nearest = np.argmin([np.square(colours - colour).sum(axis=2) for colour in palette], axis=0)
    cores, count = np.zeros(art.shape, dtype=np.int32), 0
    for index in range(len(palette)):
        patch, found = ndimage.label(ndimage.binary_opening(art & (nearest == index), np.ones((3, 3))))
        is_large = np.bincount(patch.ravel()) > _LEAST_DETAIL * art.sum()
        is_large[0] = False
        cores += (is_large * (count + np.cumsum(is_large))).astype(np.int32)[patch]
        count += int(is_large[: found + 1].sum())
    if not count:
        return cores, 0
    away, (rows, columns) = ndimage.distance_transform_edt(cores == 0, return_indices=True)
    return np.where(art & (away < 5), cores[rows, columns], 0), count
