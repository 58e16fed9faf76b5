"""The areas that an SVG document paints, their colours, and the clips and masks that they show through."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
import shapely

from fab._base.arrays import Floats, as_vector
from fab._base.errors import InputError
from fab._marking.art import LUMINANCE, WHITE
from fab._marking.svg import values
from fab._marking.svg.document import MAX_NESTING, Document, Element
from fab._marking.svg.style import INHERITED, Cascade, Style
from fab._marking.svg.values import Colour, affine, transformed
from fab._outline.contours import Contour, Point, rectangle, sample

# What is being drawn: the picture, a clip, or a mask of either type.
Role: TypeAlias = Literal["picture", "clip", "luminance", "alpha"]

UNSEEN = 0.1  # paint fainter than this is left out
_OPEN, _SHUT = Colour((1.0, 1.0, 1.0)), Colour((0.0, 0.0, 0.0))  # the two paints of a stencil

_PLAIN_MASK = 0.2  # a mask within this of clear or of solid counts as that; print black is #231f20
_PAINT_FLAT = "Paint it plain black where the die is marked, and white or nothing elsewhere."

_UNIT_SQUARE = rectangle(0, 0, 1, 1)
_MASK_REGION = {"x": "-10%", "y": "-10%", "width": "120%", "height": "120%"}
_OF_THE_BOX = "objectBoundingBox"


@dataclass(frozen=True, eq=False)
class Patch:
    """One fill or stroke, in the page's pixels with Y down. It shows only where all its stencils let it."""

    contours: tuple[Contour, ...]
    even_odd: bool
    colour: Colour
    stencils: tuple["Stencil", ...] = ()

    @property
    def white(self) -> bool:
        return min(self.colour.rgb) > WHITE

    @cached_property
    def bounds(self) -> Floats:
        """The low and high corners (2, 2) of what can show; in the wrong order if stencils leave nothing."""
        points = sample(self.contours, 8)
        boxes = np.array([(points.min(axis=0), points.max(axis=0)), *(each.bounds for each in self.stencils)])
        return np.array([boxes[:, 0].max(axis=0), boxes[:, 1].min(axis=0)])

    def through(self, *stencils: "Stencil") -> "Patch":
        """Return a copy that shows only through these further stencils."""
        return replace(self, stencils=(*self.stencils, *stencils))


class Stencil:
    """A clip or a mask. From the bottom up, its white patches open it and its black ones close it. `bounds`
    (2, 2) are the low and high corners of what it may open.
    """

    def __init__(self, patches: list[Patch]) -> None:
        self.patches = patches
        boxes = np.array([patch.bounds for patch in patches if patch.white]).reshape(-1, 2, 2)
        self.bounds = np.array([boxes[:, 0].min(0, initial=np.inf), boxes[:, 1].max(0, initial=-np.inf)])


@dataclass(frozen=True, eq=False)
class Context:
    """What an element takes from the one that it is drawn in."""

    style: Style
    matrix: Floats
    viewport: Point
    opacity: float = 1.0
    depth: int = 0
    role: Role = "picture"


def _url(text: str) -> str:
    """Return what `url(...)` points to, or "" for any other value."""
    match = re.match(r"url\(([^)]*)\)", text, re.IGNORECASE)
    return match[1].strip("'\" ") if match else ""


def element_transform(style: Style, viewport: Point) -> Floats:
    """Return the 3 x 3 matrix of an element's `transform`, about its `transform-origin`."""
    matrix = values.transform(style["transform"])
    if style["transform"] == "none":
        return matrix
    if style["transform-box"] != "view-box":
        raise InputError(
            "transform-box is not supported. Open the file in Inkscape and save it as Plain SVG."
        )
    across, down, *_ = (*style["transform-origin"].lower().split(), "center")
    if across in ("top", "bottom") or down in ("left", "right"):
        across, down = down, across
    named = {"left": "0", "top": "0", "center": "50%", "right": "100%", "bottom": "100%"}
    x, y = (values.length(named.get(word, word), viewport[i]) for i, word in enumerate((across, down)))
    return affine(e=x, f=y) @ matrix @ affine(e=-x, f=-y)


class Paints:
    """Resolves the fills and strokes of one document, and reads each of its gradients once."""

    def __init__(self, document: Document, cascade: Cascade) -> None:
        self._document, self._cascade = document, cascade
        self._gradients: dict[Element, list[Colour]] = {}

    def colour(self, kind: str, context: Context) -> Colour | None:
        """Return the flat colour of the "fill" or the "stroke", or None if it leaves no mark that counts."""
        if context.role == "clip":
            return _OPEN if kind == "fill" else None
        text = context.style[kind]
        link, fallback = _url(text), text.partition(")")[2].strip()
        if link and fallback and link[1:] not in self._document.by_id:
            link, text = "", fallback
        if text == "none":
            return None
        stops = self._stops(self._document.target(link)) if link else [_colour(text, context.style)]
        opacity = context.opacity * values.share(context.style[f"{kind}-opacity"])
        if context.role != "picture":
            return _in_mask(stops, opacity, by_alpha=context.role == "alpha")
        if len({(min(stop.rgb) > WHITE, stop.alpha < UNSEEN) for stop in stops}) != 1:
            raise InputError(f"its gradient fades out, so it has no clear edge. {_PAINT_FLAT}")
        rgb = as_vector(np.mean([stop.rgb for stop in stops], axis=0))
        alpha = opacity * min(stop.alpha for stop in stops)
        # A thin wash of white is a highlight, not a hole.
        return None if alpha < (0.5 if min(rgb) > WHITE else UNSEEN) else Colour(rgb)

    def _stops(self, server: Element) -> list[Colour]:
        """Return a gradient's colours, following its links. Any other paint server is refused."""
        if server in self._gradients:
            return self._gradients[server]
        holder, stops = server, []
        for _ in range(MAX_NESTING):
            if holder.tag not in ("lineargradient", "radialgradient"):
                raise InputError(f"it is painted with a <{holder.tag}>, which has no outlines. {_PAINT_FLAT}")
            stops = [self._cascade.style(stop, INHERITED) for stop in holder.children if stop.tag == "stop"]
            if stops or "href" not in holder.attributes:
                break
            holder = self._document.target(holder.attributes["href"])
        self._document.count_points(len(stops))
        colours = [_colour(stop["stop-color"], stop) for stop in stops]
        self._gradients[server] = [
            Colour(colour.rgb, colour.alpha * values.share(stop["stop-opacity"]))
            for colour, stop in zip(colours, stops, strict=True)
        ]
        return self._gradients[server]


def _in_mask(stops: list[Colour], opacity: float, *, by_alpha: bool) -> Colour | None:
    """Return `_OPEN` or `_SHUT` for paint in a mask, or None if it is unseen. A soft mask is refused."""
    effects: set[Colour | None] = set()
    for stop in stops:
        alpha, light = stop.alpha * opacity, 1.0 if by_alpha else float(np.dot(stop.rgb, LUMINANCE))
        if alpha < UNSEEN:
            effects.add(None)
        elif alpha > 1 - _PLAIN_MASK and not _PLAIN_MASK <= light <= 1 - _PLAIN_MASK:
            effects.add(_OPEN if light > 0.5 else _SHUT)
        else:
            effects |= {_OPEN, _SHUT}
    if len(effects) != 1:
        raise InputError(
            "this makes a soft mask, which fades the picture and leaves no edge to cut. Paint the mask plain "
            "white where the picture shows, and plain black elsewhere."
        )
    return effects.pop()


def _colour(text: str, style: Style) -> Colour:
    """Read a colour, where `currentcolor` means the style's `color`."""
    return values.colour(style["color"] if text == "currentcolor" else text)


class Stencils:
    """Makes the clips and masks of one document. `draw` returns the patches that some elements paint."""

    def __init__(
        self, document: Document, cascade: Cascade, draw: Callable[[list[Element], Context], list[Patch]]
    ) -> None:
        self._document, self._cascade, self._draw = document, cascade, draw
        self._made: dict[object, Stencil] = {}
        self._being_drawn: set[Element] = set()

    def of_element(self, context: Context, geometry: list[Contour], page: Floats | None) -> list[Stencil]:
        """Return the stencils of the element with this context. `geometry` is its shapes, on the page."""
        corners = transformed(np.linalg.inv(context.matrix).astype(np.float64), sample(geometry, 32))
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
                raise _loop_error("clip")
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
            self._made[key] = _rectangular_stencil(region)
        return [self._stencil(mask, inner, "alpha" if by_alpha else "luminance"), self._made[key]]

    def _linked(self, text: str, tag: str, noun: str) -> Element:
        """Return the element that `url(...)` names, which must be a `tag`. Messages call it a `noun`."""
        if not (link := _url(text)):
            raise InputError(
                f"its {noun} is the style '{text[:40]}', which is not supported. Draw the {noun} as a shape "
                f"(in Inkscape: Object > {noun.title()} > Set {noun.title()})."
            )
        if (element := self._document.target(link)).tag != tag:
            raise InputError(f"its {noun} is a <{element.tag}>, which is no {noun}. Delete the reference.")
        return element

    def _stencil(self, holder: Element, context: Context, role: Role) -> Stencil:
        """Draw a clip or a mask, once for all the shapes that share it, as those of a converted PDF do."""
        key = holder, role, context.matrix.tobytes(), context.viewport
        if key not in self._made:
            if holder in self._being_drawn:
                raise _loop_error("clip" if role == "clip" else "mask")
            self._being_drawn.add(holder)
            self._made[key] = Stencil(self._draw(holder.children, replace(context, opacity=1.0, role=role)))
            self._being_drawn.remove(holder)
        return self._made[key]


def clipped_to_viewport(patches: list[Patch], frame: Floats, role: Role) -> list[Patch]:
    """Clip patches to a viewport if their ink passes its edge. `frame` maps the unit square onto it."""
    inked = (patch for patch in patches if role != "picture" or not patch.white)
    points = sample((contour for patch in inked for contour in patch.contours), 4)
    if (np.abs(transformed(np.linalg.inv(frame).astype(np.float64), points) - 0.5) < 0.505).all():
        return patches
    stencil = _rectangular_stencil(frame)
    return [patch.through(stencil) for patch in patches]


def _rectangular_stencil(matrix: Floats) -> Stencil:
    """Return a stencil that opens the unit square, as a 3 x 3 matrix places it."""
    return Stencil([Patch((transformed(matrix, _UNIT_SQUARE),), False, _OPEN)])


def _is_whole_page(clip: Stencil, page: Floats) -> bool:
    """Return whether a clip is just the page, as Figma and PDF converters wrap everything in."""
    if len(clip.patches) != 1 or len(clip.patches[0].contours) != 1 or clip.patches[0].stencils:
        return False
    area, slack = shapely.Polygon(sample(clip.patches[0].contours, 4)), 0.002 * (page[1] - page[0])
    return bool(area.is_valid and area.covers(shapely.box(*page[0] + slack, *page[1] - slack)))


def _loop_error(noun: str) -> InputError:
    return InputError(f"a {noun} is used on itself. Release it, and set it again.")
