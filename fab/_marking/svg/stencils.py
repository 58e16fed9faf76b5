"""Clips, masks and the frames of inner viewports, as the stencils that patches show through."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import shapely

from fab._base.arrays import Floats
from fab._base.errors import InputError
from fab._marking.svg import values
from fab._marking.svg.document import Element
from fab._marking.svg.paints import OPEN
from fab._marking.svg.patches import Context, Patch, Role, Stencil, element_transform, reference
from fab._marking.svg.style import Cascade
from fab._marking.svg.values import affine, apply
from fab._outline.contours import Contour, polyline, sample

_UNIT_SQUARE = polyline([(0, 0), (1, 0), (1, 1), (0, 1)])
_MASK_REGION = {"x": "-10%", "y": "-10%", "width": "120%", "height": "120%"}
_OF_THE_BOX = "objectBoundingBox"


class Stencils:
    """Makes clips and masks. `target` finds a linked element, and `draw` gives elements' patches."""

    def __init__(
        self,
        cascade: Cascade,
        target: Callable[[str], Element],
        draw: Callable[[list[Element], Context], list[Patch]],
    ) -> None:
        self._cascade, self._target, self._draw = cascade, target, draw
        self._made: dict[object, Stencil] = {}
        self._open: set[Element] = set()

    def of(self, context: Context, geometry: list[Contour], page: Floats | None) -> list[Stencil]:
        """Return the stencils of the element with this context. `geometry` is its shapes, on the page."""
        corners = apply(np.linalg.inv(context.matrix).astype(np.float64), sample(geometry, 32))
        (left, top), (width, height) = corners.min(axis=0), np.ptp(corners, axis=0)
        box = affine(width, 0, 0, height, left, top)
        stencils = self._clips(context.style["clip-path"], context, box)
        if page is not None and context.role == "picture":
            stencils = [stencil for stencil in stencils if not _is_whole_page(stencil, page)]
        if context.style["mask"] != "none" and context.role != "clip":
            stencils += self._masks(context, box)
        return stencils

    def _clips(self, link: str, context: Context, box: Floats) -> list[Stencil]:
        """Return the linked clip, and any that clip it in turn."""
        chain: dict[Element, Stencil] = {}
        while link != "none":
            clip = self._linked(link, "clippath", "clip")
            if clip in chain:
                raise _loop("clip")
            style = self._cascade.style_in_place(clip)
            matrix = context.matrix @ element_transform(style, context.viewport)
            if clip.attributes.get("clippathunits") == _OF_THE_BOX:
                matrix = matrix @ box
            chain[clip] = self._stencil(clip, replace(context, style=style, matrix=matrix), "clip")
            link = style["clip-path"]
        return list(chain.values())

    def _masks(self, context: Context, box: Floats) -> list[Stencil]:
        """Return the element's mask, and the rectangle that the mask works within."""
        mask = self._linked(context.style["mask"], "mask", "mask")
        style, given = self._cascade.style_in_place(mask), mask.attributes
        if style["mask"] != "none" or style["clip-path"] != "none":
            raise InputError("its mask is itself masked or clipped. Move that to the shapes inside the mask.")
        mode = context.style["mask-mode"]
        by_alpha = (style["mask-type"] if mode == "match-source" else mode) == "alpha"
        matrix = context.matrix @ box if given.get("maskcontentunits") == _OF_THE_BOX else context.matrix
        inner = replace(context, style=style, matrix=matrix)
        of_box = given.get("maskunits", _OF_THE_BOX) == _OF_THE_BOX
        x, y, width, height = (
            values.length(given.get(name, usual), 1 if of_box else context.viewport[index % 2])
            for index, (name, usual) in enumerate(_MASK_REGION.items())
        )
        region = context.matrix @ (box if of_box else affine()) @ affine(width, 0, 0, height, x, y)
        if (key := region.tobytes()) not in self._made:
            self._made[key] = _rectangle(region)
        return [self._stencil(mask, inner, "alpha" if by_alpha else "luminance"), self._made[key]]

    def _linked(self, text: str, tag: str, noun: str) -> Element:
        if not (link := reference(text)):
            raise InputError(
                f"its {noun} is the style '{text[:40]}', which is not supported. Draw the {noun} as a shape "
                f"(in Inkscape: Object > {noun.title()} > Set {noun.title()})."
            )
        if (element := self._target(link)).tag != tag:
            raise InputError(f"its {noun} is a <{element.tag}>, which is no {noun}. Delete the reference.")
        return element

    def _stencil(self, holder: Element, context: Context, role: Role) -> Stencil:
        """Draw a clip or a mask, once for all the shapes that share it, as those of a converted PDF do."""
        key = holder, role, context.matrix.tobytes(), context.viewport
        if key not in self._made:
            if holder in self._open:
                raise _loop("clip" if role == "clip" else "mask")
            self._open.add(holder)
            self._made[key] = Stencil(self._draw(holder.children, replace(context, opacity=1.0, role=role)))
            self._open.remove(holder)
        return self._made[key]


def clipped_to_viewport(patches: list[Patch], frame: Floats, role: Role) -> list[Patch]:
    """Clip patches to a viewport if their ink passes its edge. `frame` maps the unit square onto it."""
    inked = (patch for patch in patches if role != "picture" or not patch.white)
    points = sample((contour for patch in inked for contour in patch.contours), 4)
    if (np.abs(apply(np.linalg.inv(frame).astype(np.float64), points) - 0.5) < 0.505).all():
        return patches
    stencil = _rectangle(frame)
    return [patch.through(stencil) for patch in patches]


def _rectangle(matrix: Floats) -> Stencil:
    return Stencil([Patch((apply(matrix, _UNIT_SQUARE),), False, OPEN, "")])


def _is_whole_page(clip: Stencil, page: Floats) -> bool:
    """Return whether a clip is just the page, as Figma and PDF converters wrap everything in."""
    if len(clip.patches) != 1 or len(clip.patches[0].contours) != 1 or clip.patches[0].stencils:
        return False
    area, slack = shapely.Polygon(sample(clip.patches[0].contours, 4)), 0.002 * (page[1] - page[0])
    return bool(area.is_valid and area.covers(shapely.box(*page[0] + slack, *page[1] - slack)))


def _loop(noun: str) -> InputError:
    return InputError(f"a {noun} is used on itself. Release it, and set it again.")
