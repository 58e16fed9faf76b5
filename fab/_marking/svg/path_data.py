"""SVG's shapes and path data as chains of cubic Beziers, and the outlines of their strokes.

The common parsers stop without a word at a fault in path data, which would engrave half a drawing.
"""

import cmath
import math
import re
from typing import NamedTuple

import numpy as np
import pathops

from fab._base.arrays import Floats
from fab._base.errors import InputError
from fab._marking.svg.document import MAX_POINTS, Element, too_many_points
from fab._marking.svg.style import Style
from fab._marking.svg.values import NUMBER, length, number, numbers, unreadable, words
from fab._outline.contours import Contour, Point, arc, straight
from fab._outline.curve_booleans import skia_contours

SHAPES = ("circle", "ellipse", "line", "path", "polygon", "polyline", "rect")

_ARGUMENTS = {"m": 2, "l": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "t": 2, "a": 7, "z": 0}
_COMMAND = re.compile(r"[\s,]*+([MmLlHhVvCcSsQqTtAaZz])")
_NUMBER = re.compile(rf"[\s,]*+({NUMBER})")
_FLAG = re.compile(r"[\s,]*+([01])")

_EXTENT = 2000.0  # Skia's tolerances are a fixed fraction of a unit, so each stroke is drawn this large
_CAPS = {
    "butt": pathops.LineCap.BUTT_CAP,
    "round": pathops.LineCap.ROUND_CAP,
    "square": pathops.LineCap.SQUARE_CAP,
}
_JOINS = {
    "miter": pathops.LineJoin.MITER_JOIN,
    "round": pathops.LineJoin.ROUND_JOIN,
    "bevel": pathops.LineJoin.BEVEL_JOIN,
}


class Subpath(NamedTuple):
    """Segments (n, 4, 2), end to end. Those of a closed one return to the start."""

    segments: Floats
    closed: bool

    @property
    def contour(self) -> Contour:
        """The segments as they are filled, closed by a line if they do not end at their start."""
        end, start = self.segments[-1, 3], self.segments[0, 0]
        closing = [] if (end == start).all() else [np.linspace(end, start, 4)[None]]
        return np.concatenate([self.segments, *closing])


def shape_subpaths(element: Element, style: Style, viewport: Point) -> list[Subpath]:
    """Return a shape element's subpaths in its user units. Percentages refer to `viewport`."""

    def measure(name: str, whole: float) -> float:
        text = style.get(name) or element.attributes.get(name, "")
        value = 0.0 if text in ("", "auto") else length(text, whole)
        if value < 0 and name in ("width", "height", "r", "rx", "ry"):
            raise unreadable(text, f"the {name}, which must not be negative")
        return value

    def point(x: str, y: str) -> complex:
        return complex(measure(x, viewport[0]), measure(y, viewport[1]))

    def radii() -> complex:
        """Return rx + i ry, where one that is not given equals the other."""
        given = point("rx", "ry")
        x_given, y_given = (style[name] not in ("", "auto") for name in ("rx", "ry"))
        return complex(given.real if x_given else given.imag, given.imag if y_given else given.real)

    pen = _Pen()
    match element.tag:
        case "path":
            _draw_data(pen, re.sub(r"""\Apath\(\s*["'](.*)["']\s*\)\Z""", r"\1", style["d"], flags=re.S))
        case "line":
            pen.move(point("x1", "y1"))
            pen.line(point("x2", "y2"))
        case "polyline" | "polygon":
            listed = element.attributes.get("points", "")
            if len(listed) > 100 * MAX_POINTS:
                raise too_many_points()
            if len(coordinates := numbers(listed)) % 2:
                raise unreadable(listed, "pairs of numbers")
            for index, pair in enumerate(zip(coordinates[::2], coordinates[1::2], strict=True)):
                (pen.line if index else pen.move)(complex(*pair))
            if element.tag == "polygon" and coordinates:
                pen.close()
        case "rect":
            _draw_rectangle(pen, point("x", "y"), point("width", "height"), radii())
        case _:
            size = radii() if element.tag == "ellipse" else measure("r", diagonal(viewport)) * (1 + 1j)
            if size.real and size.imag:
                pen.move(point("cx", "cy") + size.real)
                pen.ellipse(point("cx", "cy"), size, 1, 0, math.tau, pen.at)
                pen.close()
    return pen.finish()


def diagonal(viewport: Point) -> float:
    """Return the length that a percentage refers to when it lies along neither axis."""
    return math.hypot(*viewport) / math.sqrt(2)


class _Pen:
    """Collects subpaths of cubic segments from drawing commands. Points are complex numbers."""

    def __init__(self) -> None:
        self.at = self._start = 0j
        self._segments: list[list[complex]] = []
        self._subpaths: list[Subpath] = []
        self._count = 0

    def move(self, to: complex, closed: bool = False) -> None:
        """End the present subpath, as a `closed` one or not, and begin another at `to`."""
        if self._segments:
            segments = np.array(self._segments, dtype=np.complex128).view(np.float64).reshape(-1, 4, 2)
            self._subpaths.append(Subpath(segments, closed))
        self._segments, self.at, self._start = [], to, to

    def line(self, to: complex) -> None:
        self.cubic(self.at + (to - self.at) / 3, to - (to - self.at) / 3, to)

    def cubic(self, first: complex, second: complex, to: complex) -> None:
        self._count += 1
        if self._count > MAX_POINTS:
            raise too_many_points()
        self._segments.append([self.at, first, second, to])
        self.at = to

    def ellipse(
        self, centre: complex, radii: complex, turn: complex, start: float, sweep: float, to: complex
    ) -> None:
        """Draw `sweep` radians of an ellipse from the angle `start`, ending exactly at `to`. `turn` is a unit
        complex number that turns its axes.
        """
        pieces = arc((0, 0), 1, start, start + sweep, max(1, math.ceil(abs(sweep) / (math.pi / 4) - 1e-9)))
        points = (centre + turn * (pieces[..., 0] * radii.real + 1j * pieces[..., 1] * radii.imag)).tolist()
        points[-1][3] = to
        for _, first, second, end in points:
            self.cubic(first, second, end)

    def arc_to(self, radii: complex, degrees: float, large: bool, clockwise: bool, to: complex) -> None:
        """Draw an SVG arc to `to`, by the specification's conversion from end points to a centre."""
        if to == self.at:
            return
        if min(radii.real, radii.imag) < 1e-12:
            self.line(to)
            return
        turn = cmath.rect(1, math.radians(degrees))
        half = (self.at - to) / 2 / turn
        half = complex(half.real / radii.real, half.imag / radii.imag)  # on a unit circle
        if abs(half) < 1e-12:
            self.line(to)
            return
        if abs(half) > 1:
            radii, half = radii * abs(half), half / abs(half)
        side = -1j if large != clockwise else 1j
        offset = side * half / abs(half) * math.sqrt(max(1 - abs(half) ** 2, 0))
        start = cmath.phase(half - offset)
        sweep = (cmath.phase(-half - offset) - start) % math.tau - (0 if clockwise else math.tau)
        centre = (self.at + to) / 2 + turn * complex(offset.real * radii.real, offset.imag * radii.imag)
        self.ellipse(centre, radii, turn, start, sweep, to)

    def close(self) -> None:
        if abs(self.at - self._start) > 1e-12 * abs(self.at) or not self._segments:
            self.line(self._start)
        self._segments[-1][3] = self._start
        self.move(self._start, closed=True)

    def finish(self) -> list[Subpath]:
        """End the last subpath, and return them all."""
        self.move(0j)
        return self._subpaths


def _draw_rectangle(pen: _Pen, corner: complex, size: complex, radii: complex) -> None:
    """Draw a rectangle from its top left `corner`, with corners rounded by `radii`. Each is x + iy."""
    if not (size.real and size.imag):
        return
    width, height = size.real, size.imag * 1j
    rounded = bool(radii.real and radii.imag)
    x, y = min(radii.real, size.real / 2) * rounded, min(radii.imag, size.imag / 2) * 1j * rounded
    pen.move(corner + x)
    for at, before, after in ((width, -x, y), (size, -y, -x), (height, x, -y), (0, y, x)):
        if corner + at + before != pen.at:
            pen.line(corner + at + before)
        pen.arc_to(x + y, 0, False, True, corner + at + after)
    pen.close()


def _commands(data: str) -> list[tuple[str, list[float]]]:
    """Split path data into commands, each a letter and its numbers, and refuse any fault in it."""
    commands: list[tuple[str, list[float]]] = []
    data = "" if data == "none" else data.rstrip(", \t\n")
    at, letter = 0, ""
    while at < len(data):
        start = at
        if match := _COMMAND.match(data, at):
            letter, at = match[1], match.end()
        else:
            letter = {"M": "L", "m": "l", "Z": "", "z": ""}.get(letter, letter)
        if not letter or not (commands or letter in "Mm"):
            raise unreadable(data[start:].strip(), "path data")
        arguments = []
        for index in range(_ARGUMENTS[letter.lower()]):
            match = (_FLAG if letter in "Aa" and index in (3, 4) else _NUMBER).match(data, at)
            if not match:
                raise unreadable(data[start:].strip(), "path data")
            arguments.append(number(match[1]))
            at = match.end()
        commands.append((letter, arguments))
        if len(commands) > 2 * MAX_POINTS:
            raise too_many_points()
    return commands


def _draw_data(pen: _Pen, data: str) -> None:
    """Draw the path data of a `d` attribute with the pen."""
    previous, handle = "", 0j
    for letter, arguments in _commands(data):
        kind, here = letter.lower(), pen.at
        origin = here if letter == kind else 0j
        pairs = arguments[5:] if kind == "a" else arguments
        points = [origin + complex(x, y) for x, y in zip(pairs[::2], pairs[1::2], strict=False)]
        if kind in "st":  # the first handle mirrors the last one of a like curve
            points.insert(0, 2 * here - handle if previous in ("cs" if kind == "s" else "qt") else here)
        match kind:
            case "m":
                pen.move(points[0])
            case "l":
                pen.line(points[0])
            case "h":
                pen.line(complex(origin.real + arguments[0], here.imag))
            case "v":
                pen.line(complex(here.real, origin.imag + arguments[0]))
            case "c" | "s":
                handle = points[1]
                pen.cubic(*points)
            case "q" | "t":
                handle, end = points
                pen.cubic((here + 2 * handle) / 3, (end + 2 * handle) / 3, end)
            case "a":
                x, y, degrees, large, clockwise = arguments[:5]
                pen.arc_to(complex(abs(x), abs(y)), degrees, bool(large), bool(clockwise), points[0])
            case "z" if previous != "z":
                pen.close()
        previous = kind


def stroke_contours(subpaths: list[Subpath], style: Style, whole: float) -> list[Contour]:
    """Return the contours of a stroke, to be filled by nonzero winding. A percentage is of `whole`."""
    width = length(style["stroke-width"], whole)
    if width < 0:
        raise unreadable(style["stroke-width"], "a stroke-width, which must not be negative")
    if width < 1e-12:
        return []
    for name, choices in (("stroke-linecap", _CAPS), ("stroke-linejoin", _JOINS)):
        if style[name] not in choices:
            raise unreadable(style[name], f"a {name} ({', '.join(choices)})")
    segments = np.concatenate([subpath.segments for subpath in subpaths])
    low, high = segments.min(axis=(0, 1)), segments.max(axis=(0, 1))
    middle, scale = (low + high) / 2, _EXTENT / (float((high - low).max()) + width)
    dashes = _dashes(style["stroke-dasharray"], whole)
    longest = float(np.linalg.norm(np.diff(segments, axis=1), axis=2).sum())
    if dashes and 2 * len(dashes) * (longest / sum(dashes)) > MAX_POINTS:
        raise too_many_points()

    path = pathops.Path()
    for subpath in subpaths:
        placed = (subpath.segments - middle) * scale
        path.moveTo(*placed[0, 0])
        for segment, is_line in zip(placed, straight(placed), strict=True):
            # A straight curve whose handles overshoot paints beyond its ends.
            if is_line and np.allclose(segment[1] + segment[2], segment[0] + segment[3], atol=1e-3):
                path.lineTo(*segment[3])
            else:
                path.cubicTo(*segment[1:].ravel())
        if subpath.closed:
            path.close()
    try:
        path.stroke(
            width * scale,
            _CAPS[style["stroke-linecap"]],
            _JOINS[style["stroke-linejoin"]],
            max(length(style["stroke-miterlimit"], 1), 1),
            [dash * scale for dash in dashes] or None,
            length(style["stroke-dashoffset"], whole) * scale,
        )
        return [contour / scale + middle for contour in skia_contours(path)]
    except pathops.PathOpsError:
        raise InputError("its stroke cannot be outlined. In Inkscape, use Path > Stroke to Path.") from None


def _dashes(text: str, whole: float) -> list[float]:
    """Read a `stroke-dasharray` as an even number of lengths, or none for a solid line."""
    dashes = [] if text == "none" else [length(word, whole) for word in words(text)]
    if min(dashes, default=0) < 0 or len(dashes) > 100:
        raise unreadable(text, "a stroke-dasharray")
    return dashes * (1 + len(dashes) % 2) if sum(dashes) else []
