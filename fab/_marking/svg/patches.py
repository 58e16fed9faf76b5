"""What a walk through an SVG document carries down, and the painted areas that it brings back."""

import re
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from fab._base.arrays import Floats
from fab._base.errors import InputError
from fab._marking.art import WHITE
from fab._marking.svg import values
from fab._marking.svg.style import Style
from fab._marking.svg.values import Colour, affine
from fab._outline.contours import Contour, Point, sample

# What is being drawn: the picture, a clip, or a mask of either type.
Role: TypeAlias = Literal["picture", "clip", "luminance", "alpha"]


@dataclass(frozen=True, eq=False)
class Patch:
    """One fill or stroke, in the page's pixels with Y down. It shows only where all its stencils let it."""

    contours: tuple[Contour, ...]
    even_odd: bool
    colour: Colour
    place: str
    stencils: tuple["Stencil", ...] = ()

    @property
    def white(self) -> bool:
        return min(self.colour.rgb) > WHITE

    @property
    def bounds(self) -> Floats:
        """The low and high corners (2, 2) of what can show; in the wrong order if stencils leave nothing."""
        points = sample(self.contours, 8)
        boxes = np.array([(points.min(axis=0), points.max(axis=0)), *(each.bounds for each in self.stencils)])
        return np.array([boxes[:, 0].max(axis=0), boxes[:, 1].min(axis=0)])

    def through(self, *stencils: "Stencil") -> "Patch":
        return replace(self, stencils=(*self.stencils, *stencils))


class Stencil:
    """A clip or a mask. From the bottom up, its white patches open it and its black ones close it."""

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


def reference(text: str) -> str:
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
