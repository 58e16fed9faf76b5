"""What stands for one outcome, before it is sized and placed on a face."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from fab._base.arrays import Floats
from fab._outline.contours import arc, circle, polyline, reversed_contour
from fab._outline.drawing import Drawing, filled

# How a motif is sized. The first of these that a die carries sets one scale for all of its kind.
Sizing = Literal["numeral", "pips", "braille", "word", "art"]


@dataclass(frozen=True, eq=False)
class Motif:
    """A label's drawing and dots, centred on the origin. Text is one unit high, and Braille is in mm.

    `height` is that of a numeral's ink, without its mark.
    """

    sizing: Sizing
    drawing: Drawing = field(default_factory=Drawing)
    dots: tuple[tuple[float, float], ...] = ()
    dot_radius: float = 0.0
    height: float = 1.0

    def __bool__(self) -> bool:
        return bool(self.drawing or self.dots)

    @cached_property
    def hull(self) -> Floats:
        """The corners (n, 2) of the convex hull of the drawing and the dots."""
        if not self.dots:
            return self.drawing.hull
        return (self.drawing + filled(circle(centre, self.dot_radius) for centre in self.dots)).hull


def art_with_text(art: Drawing, text: Drawing) -> Drawing:
    """Return the picture, scaled to two numerals high, above the text."""
    _, bottom, _, top = art.bounds
    above = art.centred().placed(2 / (top - bottom), at=(0, text.bounds[3] + 1.2))
    return above + text


def reroll_symbol() -> Drawing:
    """Return an arrow that chases its tail, drawn here because few fonts have one."""
    start, end, outer, inner = math.radians(95), math.radians(385), 0.5, 0.31
    out = np.array([math.cos(end), math.sin(end)])
    onward, tail = np.array([-out[1], out[0]]), np.array([math.cos(start), math.sin(start)])
    head = [outer * out, 0.66 * out, 0.36 * out + 0.36 * onward, 0.15 * out, inner * out]
    band = [
        arc((0, 0), outer, start, end),
        polyline(np.array(head))[:-1],
        reversed_contour(arc((0, 0), inner, start, end)),
        polyline(np.array([inner * tail, outer * tail]))[:-1],
    ]
    return filled([np.concatenate(band)])
