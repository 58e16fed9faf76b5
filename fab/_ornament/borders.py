"""The borders. A new one is a function that draws one repeat, and a row of `BORDERS`.

A repeat runs along X from 0 to `length`, and across Y from the border's inner edge at 0 to its outer at
`width`. It may reach past its ends. `line` is the width of a usual stroke or gap. All are in mm.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._ornament.areas import disc, moved, strokes


class Border(NamedTuple):
    """A kind of border. It is `lines` times as wide as a line, and a repeat is at least `pitch` lines long.

    What the ends of a repeat cut through is carried round each corner, unless it `has_studs`: then a disc
    stands there. A face that is too small for it takes the `narrower` form, if there is one.
    """

    draw: Callable[[float, float, float], BaseGeometry]
    lines: float
    pitch: float
    has_studs: bool = False
    narrower: "Border | None" = None


def _line(length: float, width: float, line: float) -> BaseGeometry:
    return shapely.box(-line, 0, length + line, width)


def _double(length: float, width: float, line: float) -> BaseGeometry:
    """A fine line, and outside it one that takes up any more width."""
    return shapely.box(-line, 0, length + line, line) | shapely.box(-line, 2 * line, length + line, width)


def _beads(length: float, width: float, line: float) -> BaseGeometry:
    return disc(length / 2, width / 2, width / 2)


def _rope(length: float, width: float, line: float) -> BaseGeometry:
    """One strand, which swells in the middle and lies across the repeat's start."""
    across = np.linspace(-1, 1, 13)
    groove = np.column_stack([0.5 * width * (across + 0.5 * across**3), width * (1 + 1.1 * across) / 2])
    sides = [groove + np.array([shift * length / 2, 0]) for shift in (-1, 1)]
    strand = shapely.Polygon([*sides[0], *sides[1][::-1]]) & shapely.box(-4 * width, 0, 4 * width, width)
    return (strand - strokes(sides, line)).buffer(-0.55 * line).buffer(0.55 * line, quad_segs=4)


def _key(length: float, width: float, line: float) -> BaseGeometry:
    """A square hook on a line along the outer edge."""
    step, low, top = length / 5, line / 2, width - line / 2
    hook = [
        (step, top),
        (step, low),
        (4 * step, low),
        (4 * step, width / 2),
        (3 * step - line / 4, width / 2),
    ]
    lines = shapely.MultiLineString([hook, [(0, top), (length, top)]])
    return lines.buffer(line / 2, cap_style="square", join_style="mitre")


def _narrow_key(length: float, width: float, line: float) -> BaseGeometry:
    """One line that steps in and out."""
    low, top = line / 2, width - line / 2
    steps = [(0, top), (0.25, top), (0.25, low), (0.75, low), (0.75, top), (1, top)]
    path = shapely.LineString(np.array(steps) * [length, 1])
    return path.buffer(line / 2, cap_style="square", join_style="mitre")


def _knot(length: float, width: float, line: float) -> BaseGeometry:
    """Two strands that cross once, the falling one over the rising one."""
    strand = max(line, width / 4.2)
    along = np.linspace(0, 1, 13)
    swing = (width - strand) / 2 * np.cos(np.pi * along)
    over, under = (np.column_stack([along * length, width / 2 + way * swing]) for way in (1, -1))
    crossing = strokes([over[2:-2]], strand + 2 * line)
    return strokes([over], strand) | (strokes([under], strand) - crossing)


def repeated(border: Border, count: int, length: float, width: float, line: float) -> BaseGeometry:
    """Return `count` repeats of a border, stretched to fill a strip `length` mm long, and cut off there."""
    pitch = length / count
    one = border.draw(pitch, width, line)
    row = shapely.union_all([moved(one, place * pitch) for place in range(-1, count + 2)])
    return row & shapely.box(0, 0, length, width)


BORDERS = {
    "line": Border(_line, 1.15, 40),
    "double": Border(_double, 3.4, 40, narrower=Border(_double, 3, 40)),
    "beads": Border(_beads, 2.5, 3.7, has_studs=True),
    "rope": Border(_rope, 3, 4),
    "key": Border(_key, 5, 5.2, narrower=Border(_narrow_key, 3, 4.2)),
    "knot": Border(_knot, 5, 7, narrower=Border(_knot, 3.4, 6.5)),
}
