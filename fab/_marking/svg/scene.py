"""Walks an SVG document as a viewer would, and lists the areas that it paints.

Whatever changes the picture but cannot become an outline is refused, with the way to convert it.
"""

from dataclasses import replace

import numpy as np

from fab._base.arrays import Floats
from fab._base.errors import InputError, about
from fab._marking.svg import values
from fab._marking.svg.document import MAX_ELEMENTS, MAX_NESTING, Document, Element, too_deep, too_much
from fab._marking.svg.patches import (
    UNSEEN,
    Context,
    Paints,
    Patch,
    Stencils,
    clipped_to_viewport,
    element_transform,
)
from fab._marking.svg.path_data import SHAPES, Subpath, diagonal, shape_subpaths, stroke_contours
from fab._marking.svg.style import INHERITED, Cascade, Style
from fab._marking.svg.values import affine, transformed
from fab._outline.contours import Contour

_MAX_TEXT_READ = 20_000_000  # characters; a clone's attributes are read again for each copy

_NEVER_DRAWN = {
    "clippath", "color-profile", "cursor", "defs", "desc", "filter", "font", "font-face", "hatch",
    "lineargradient", "marker", "mask", "meshgradient", "metadata", "pattern", "radialgradient", "script",
    "solidcolor", "style", "symbol", "title", "view",
}  # fmt: skip
_TEXTS = ("text", "flowroot", "foreignobject")
_ANIMATIONS = ("animate", "animatecolor", "animatemotion", "animatetransform", "set")
_EFFECTS = {
    "filter": "it has a filter, such as a blur. Remove it (in Inkscape: Filters > Remove Filters).",
    "mix-blend-mode": "it has a blend mode. Set that to normal, and paint it plain black or white.",
}


class Scene:
    """The `patches` that a document paints, bottom first, and the corners (2, 2) of its `page` or None."""

    def __init__(self, document: Document) -> None:
        self.patches: list[Patch] = []
        self.page: Floats | None = None
        self._document, self._cascade = document, Cascade(document.elements)
        self._paints = Paints(document, self._cascade)
        self._stencils = Stencils(document, self._cascade, self._drawn_apart)
        self._geometry: list[Contour] = []  # of every shape, painted or not, for bounding boxes
        self._visits = self._text_read = 0
        if moving := next((element for element in document.elements if element.tag in _ANIMATIONS), None):
            raise InputError(f"{moving.place}: the drawing is animated. Save one still frame as Plain SVG.")
        self._draw(document.elements[0], Context(INHERITED, affine(), (100.0, 100.0)))

    def _draw(self, element: Element, outer: Context, clone: Style | None = None) -> None:
        """Add the patches of an element and its children. `clone` is the style of any `use` that shows it."""
        self._visits += 1
        if self._visits > MAX_ELEMENTS:
            raise too_much(f"{MAX_ELEMENTS:,} elements, counting those of clones")
        if outer.depth > MAX_NESTING:
            raise too_deep()
        if element.foreign or (element.tag in _NEVER_DRAWN and not (clone and element.tag == "symbol")):
            return
        with about(element.place):
            context = self._enter(element, outer)
            if context is None or not _conditions_hold(element):
                return
            children: list[Element] = element.children
            inner, frame = context, None
            first, first_shape = len(self.patches), len(self._geometry)
            if element.tag not in ("svg", "symbol", "g", "a", "switch", "use"):
                self._draw_leaf(element, context)
                children = []
            elif element.tag == "use":
                inner = context = replace(context, matrix=_moved_to_position(context))
                children = [self._document.target(element.attributes.get("href", ""))]
            elif context.role == "clip":
                raise InputError("a clip holds a group, which programs draw in different ways. Ungroup it.")
            elif element.tag == "switch":
                children = [c for c in children if c.tag not in _NEVER_DRAWN and _conditions_hold(c)][:1]
            elif element.tag in ("svg", "symbol"):
                inner, frame = self._open_viewport(element, context, clone or {})
        for child in children:
            self._draw(child, inner, inner.style if element.tag == "use" else None)
        if frame is not None:
            self.patches[first:] = clipped_to_viewport(self.patches[first:], frame, context.role)
        has_stencil = context.style["clip-path"] != "none" or context.style["mask"] != "none"
        if has_stencil and len(self.patches) > first:
            with about(element.place):
                stencils = self._stencils.of_element(context, self._geometry[first_shape:], self.page)
            self.patches[first:] = [patch.through(*stencils) for patch in self.patches[first:]]

    def _drawn_apart(self, elements: list[Element], context: Context) -> list[Patch]:
        """Return the patches of a clip's or a mask's elements, without adding them to the picture."""
        first, first_shape = len(self.patches), len(self._geometry)
        for element in elements:
            self._draw(element, context)
        patches = self.patches[first:]
        del self.patches[first:], self._geometry[first_shape:]
        return patches

    def _enter(self, element: Element, outer: Context) -> Context | None:
        """Return an element's own context within `outer`, or None if it is hidden."""
        style = self._cascade.style(element, outer.style)
        self._text_read += sum(map(len, (*style.values(), *element.attributes.values())))
        if self._text_read > _MAX_TEXT_READ:
            raise too_much(f"{_MAX_TEXT_READ // 10**6} MB, counting each copy of a clone")
        opacity = 1.0 if outer.role == "clip" else outer.opacity * values.share(style["opacity"])
        if style["display"] == "none" or opacity < UNSEEN:
            return None
        matrix = outer.matrix @ element_transform(style, outer.viewport)
        if not np.abs(matrix).max() < 1e15:
            raise values.unreadable(style["transform"], "a transform of a sensible size")
        if abs(np.linalg.det(matrix)) < 1e-30:
            return None
        for name, advice in _EFFECTS.items():
            if style[name] not in ("none", "normal") and outer.role != "clip":
                raise InputError(advice)
        return Context(style, matrix, outer.viewport, opacity, outer.depth + 1, outer.role)

    def _open_viewport(
        self, element: Element, context: Context, clone: Style
    ) -> tuple[Context, Floats | None]:
        """Return the context in an `svg` or `symbol`, and its frame, or None if that clips nothing.

        The frame is the 3 x 3 matrix that maps the unit square onto it. The root also sets `page`.
        """
        style, is_root = context.style, context.depth == 1
        box = values.numbers(element.attributes.get("viewbox", ""))
        if box and (len(box) != 4 or min(box[2:]) < 1e-9):
            raise values.unreadable(element.attributes["viewbox"], "a viewBox of four numbers")
        wholes = (box[2], box[3]) if is_root and box else context.viewport
        declared = element.attributes if is_root else style  # a web page's sizing is no part of the picture
        sizes = [clone.get(name) or declared.get(name, "") for name in ("width", "height")]
        width, height = (values.page_length(size, whole) for size, whole in zip(sizes, wholes, strict=True))
        if min(width, height) < 1e-9:
            raise InputError("its width or height is zero, so it shows nothing. Give it a size.")
        given = [size not in ("", "auto") and not size.endswith("%") for size in sizes]
        if is_root and box and not given[0]:
            width = height * box[2] / box[3]
        elif is_root and box and not given[1]:
            height = width * box[3] / box[2]
        matrix = context.matrix if is_root else _moved_to_position(context)
        frame = matrix @ affine(a=width, d=height)
        if box:
            aspect = element.attributes.get("preserveaspectratio", "")
            matrix = matrix @ values.fit_view_box(box, width, height, aspect)
        if is_root and (box or all(given)):
            self.page = np.array([(0, 0), (width, height)])
        inner = replace(context, matrix=matrix, viewport=(box[2], box[3]) if box else (width, height))
        return inner, None if is_root or style["overflow"] in ("visible", "auto") else frame

    def _draw_leaf(self, element: Element, context: Context) -> None:
        """Paint an element that is no group, if it is visible. Text, images and markers are refused."""
        style = context.style
        if element.tag in _TEXTS:
            if self._shows_text(element, style):
                raise InputError(
                    "text depends on fonts that the file does not hold. Convert it to outlines (in Inkscape: "
                    "Path > Object to Path; in Illustrator: Type > Create Outlines)."
                )
            return
        if style["visibility"] != "visible":
            return
        if element.tag == "image":
            raise InputError(
                "this is a bitmap or a linked picture inside a drawing. Use the PNG or JPEG itself, or trace "
                "it (in Inkscape: Path > Trace Bitmap) and delete it."
            )
        if element.tag not in SHAPES:
            raise InputError("this element is not supported. Convert it to a path and save as Plain SVG.")
        marked = any(style[f"marker-{at}"] != "none" for at in ("start", "mid", "end"))
        if marked and context.role != "clip" and element.tag not in ("rect", "circle", "ellipse"):
            raise InputError(
                "it has markers, such as arrowheads. Convert them (Inkscape: Path > Stroke to Path)."
            )
        self._paint_shape(element, context)

    def _paint_shape(self, element: Element, context: Context) -> None:
        """Add a shape's fill and its stroke as patches, in the order in which they are painted."""
        style, rule = context.style, "clip-rule" if context.role == "clip" else "fill-rule"
        subpaths = shape_subpaths(element, style, context.viewport)
        if not subpaths:
            return
        self._document.count_points(sum(len(subpath.segments) for subpath in subpaths))
        contours = [transformed(context.matrix, subpath.contour) for subpath in subpaths]
        self._geometry += contours
        order = style["paint-order"].split()
        for kind in dict.fromkeys([*order, "fill", "stroke"]):
            if kind not in ("fill", "stroke") or (colour := self._paints.colour(kind, context)) is None:
                continue
            if style[rule] not in ("nonzero", "evenodd"):
                raise values.unreadable(style[rule], f"a {rule} (nonzero, evenodd)")
            if kind == "fill":
                self.patches.append(Patch(tuple(contours), style[rule] == "evenodd", colour))
            elif stroke := _stroke(element, subpaths, context):
                self._document.count_points(sum(map(len, stroke)) // 4)  # each segment has become several
                self.patches.append(Patch(tuple(stroke), False, colour))

    def _shows_text(self, element: Element, style: Style) -> bool:
        """Return whether a text element, or any within it, has characters that would be seen."""
        if style["display"] == "none" or element.tag in ("title", "desc"):
            return False
        has_text = element.tag == "foreignobject" or "".join(element.texts).strip()
        if has_text and style["visibility"] == "visible":
            return True
        self._document.count_points(len(element.children))
        return any(self._shows_text(child, self._cascade.style(child, style)) for child in element.children)


def _moved_to_position(context: Context) -> Floats:
    """Return the context's matrix with its origin moved to the element's `x` and `y`."""
    x, y = (values.length(context.style[axis] or "0", context.viewport[i]) for i, axis in enumerate("xy"))
    return context.matrix @ affine(e=x, f=y)


def _conditions_hold(element: Element) -> bool:
    """Return whether a viewer in English, with no extensions, would draw the element."""
    languages = element.attributes.get("systemlanguage", "en")
    english = any(language.partition("-")[0] == "en" for language in values.words(languages))
    return english and not element.foreign and "requiredextensions" not in element.attributes


def _stroke(element: Element, subpaths: list[Subpath], context: Context) -> list[Contour]:
    """Return the contours that an element's stroke paints, in the page's pixels."""
    style, whole = context.style, diagonal(context.viewport)
    if "pathlength" in element.attributes and style["stroke-dasharray"] != "none":
        raise InputError(
            "dashes with a pathLength are not supported. In Inkscape, use Path > Stroke to Path."
        )
    if style["vector-effect"] == "non-scaling-stroke":
        on_page = [Subpath(transformed(context.matrix, segments), closed) for segments, closed in subpaths]
        return stroke_contours(on_page, style, whole)
    return [transformed(context.matrix, contour) for contour in stroke_contours(subpaths, style, whole)]
