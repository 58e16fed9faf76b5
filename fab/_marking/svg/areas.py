"""What each patch covers at the working size, once its clips and masks have cut it."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Bools, Floats, Ints
from fab._marking.art import MAX_CONTOURS
from fab._marking.svg.booleans import difference, intersection, union
from fab._marking.svg.document import too_much
from fab._marking.svg.patches import Patch, Stencil
from fab._outline.contours import CHORD_TOLERANCE, Contour, cross_2d
from fab._outline.curve_booleans import intersect_drawings
from fab._outline.drawing import Drawing, FillLayer
from fab._outline.outline import fill, flattened_rings

Placing: TypeAlias = Callable[[Floats], Floats]  # takes points from the page's pixels to the working size

MAX_CROSSINGS = 10_000

_MAX_CHORDS = 60_000
_MAX_NEAR_PAIRS = 3_000_000
_MAX_CUTTING = 5_000_000  # points of stencils, counted again for each patch that they cut


class Areas:
    """The area that each patch shows, as polygons in `shown`, once `place` has brought it to the working
    size. `frame` erases what lies beyond the page, and counts with the patches against the limits.
    """

    def __init__(self, patches: list[Patch], place: Placing, frame: list[FillLayer]) -> None:
        self._layers = {
            patch: FillLayer(tuple(map(place, patch.contours)), patch.even_odd)
            for patch in _with_stencils(patches)
        }
        layers = [*self._layers.values(), *frame]
        # Layers times segments is how the time to merge their curves grows.
        self.curve_work = len(layers) * sum(len(contour) for layer in layers for contour in layer.contours)
        filled = _filled(layers)
        self.beyond_page = filled[len(self._layers) :]
        self._whole = dict(zip(self._layers, filled, strict=False))
        self._openings: dict[Stencil, BaseGeometry] = {}
        self._cutting: dict[Patch, list[Stencil]] = {}  # the stencils that take something from each patch
        self._cut_curves: dict[Patch, tuple[Contour, ...]] = {}
        self._work = 0
        self.shown = [self._shown(patch) for patch in patches]

    def layer(self, patch: Patch, erases: bool) -> FillLayer:
        """Return a patch's curves, cut by its stencils. Skia may fail, so check them against `shown`."""
        whole = self._layers[patch]
        if not self._cutting[patch]:
            return FillLayer(whole.contours, whole.even_odd, erases)
        if patch not in self._cut_curves:
            openings = (
                Drawing(tuple(self.layer(part, not part.white) for part in stencil.patches))
                for stencil in self._cutting[patch]
            )
            self._cut_curves[patch] = tuple(intersect_drawings([Drawing((whole,)), *openings]))
        return FillLayer(self._cut_curves[patch], erases=erases)

    def _shown(self, patch: Patch) -> BaseGeometry:
        """Return the patch's area within all its stencils, and note which of them cut it."""
        area, self._cutting[patch] = self._whole[patch], []
        for stencil in patch.stencils:
            opening = self._opening(stencil)
            if not opening.covers(area):
                self._work += int(shapely.get_num_coordinates([opening, area]).sum())
                if self._work > _MAX_CUTTING:
                    raise too_much(f"{_MAX_CUTTING:,} points of clips, counted for each shape that they cut")
                area = intersection(area, opening)
                self._cutting[patch].append(stencil)
        return area

    def _opening(self, stencil: Stencil) -> BaseGeometry:
        """Return the area that a stencil lets through."""
        if stencil not in self._openings:
            areas = [self._shown(patch) for patch in stencil.patches]
            self._openings[stencil] = composed(areas, [not patch.white for patch in stencil.patches])
            shapely.prepare(self._openings[stencil])
        return self._openings[stencil]


def composed(areas: Sequence[BaseGeometry], erasing: Sequence[bool]) -> BaseGeometry:
    """Return what is left inked when the areas are laid down in order, each inking or `erasing`."""
    return _inked_and_erased(areas, erasing)[0]


def _inked_and_erased(
    areas: Sequence[BaseGeometry], erasing: Sequence[bool]
) -> tuple[BaseGeometry, BaseGeometry]:
    """Return what the areas leave inked, and all that they erase. Halving keeps many layers quick."""
    if len(set(erasing)) < 2:
        paint = union(areas)
        return (shapely.Polygon(), paint) if all(erasing) else (paint, shapely.Polygon())
    half = len(areas) // 2
    under = _inked_and_erased(areas[:half], erasing[:half])
    over = _inked_and_erased(areas[half:], erasing[half:])
    return union([difference(under[0], over[1]), over[0]]), union([under[1], over[1]])


def _with_stencils(patches: Iterable[Patch]) -> list[Patch]:
    """Return the patches, followed by those of each of their stencils."""
    found, seen = list(patches), set()
    for patch in found:  # grows as it goes
        for stencil in patch.stencils:
            if stencil not in seen:
                seen.add(stencil)
                found += stencil.patches
    return found


def _filled(layers: list[FillLayer]) -> list[BaseGeometry]:
    """Return the area that each layer covers, or refuse artwork for which that would take long."""
    contours = [contour for layer in layers for contour in layer.contours]
    if len(contours) > MAX_CONTOURS:
        raise too_much(f"{MAX_CONTOURS:,} separate outlines")
    bends = np.abs(np.diff(np.concatenate(contours), 2, axis=1)).max(axis=(1, 2))
    if np.sqrt(bends / CHORD_TOLERANCE).sum() > _MAX_CHORDS:
        raise too_much(f"{_MAX_CHORDS:,} straight pieces along its curves")
    rings = [flattened_rings(layer) for layer in layers]
    _check_crossings([ring for group in rings for ring in group])
    return [fill(group, layer.even_odd) for layer, group in zip(layers, rings, strict=True)]


def _check_crossings(rings: list[Floats]) -> None:
    """Refuse rings whose sides cross or crowd one another too often."""
    starts = np.concatenate(rings)
    ends = np.concatenate([np.roll(ring, -1, axis=0) for ring in rings])
    sides = np.asarray(shapely.linestrings(np.stack([starts, ends], axis=1)))
    steps = ends - starts

    def straddles(a: Ints, b: Ints) -> Bools:
        """Return whether each side `b` has its ends on opposite sides of the line of side `a`."""
        at_start = cross_2d(steps[a], starts[b] - starts[a])
        at_end = at_start + cross_2d(steps[a], steps[b])
        return at_start * at_end < -1e-20

    tree, crossings, pairs = shapely.STRtree(sides), 0, 0
    for at in range(0, len(sides), 50):
        one, other = tree.query(sides[at : at + 50])
        pairs += len(one)
        crossings += int(np.count_nonzero(straddles(one + at, other) & straddles(other, one + at)))
        if crossings > 2 * MAX_CROSSINGS or pairs > _MAX_NEAR_PAIRS:  # each is met from both sides
            raise too_much(f"{MAX_CROSSINGS:,} places where outlines cross or crowd")
