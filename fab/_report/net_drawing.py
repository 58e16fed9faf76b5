"""A net as SVG shapes, and the colour scales for its faces."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import htpy as h
import numpy as np
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats
from fab._base.units import face_letter, value_text
from fab._outline.outline import rings_of
from fab._report.nets import unfold
from fab._report.paint import channels
from fab._shapes.convex_area import ConvexArea
from fab._shapes.frame import Frame
from fab._shapes.shape import Shape

# Each scale is pale enough for black artwork, and safe for red-green blindness.
_DIVERGING = ("#6fa8dc", "#f7f4ea", "#f0964b")
_SEQUENTIAL = ("#f7f4ea", "#9fd3c0", "#48a596")
_RISING = ("#f7f4ea", "#d6c6ea", "#a98fd6")
NO_COLOUR = "#dcdcdc"

WIDTH = 1000  # of every net, in SVG units

_MARGIN = 6
_INK = "#16181d"


@dataclass(frozen=True)
class Colouring:
    """One fill for each face. `low` and `high` name the ends of the `scale`."""

    name: str
    fills: tuple[str, ...]
    scale: tuple[str, ...]
    low: str
    high: str


def by_value(values: Sequence[Fraction | None]) -> Colouring:
    """Colour faces by their values. A re-roll face, which has None, is grey."""
    numbered = [value for value in values if value is not None]
    low, high = min(numbered), max(numbered)
    shares = [None if value is None else float((value - low) / (high - low or 1)) for value in values]
    return Colouring("value", _fills(shares, _RISING), _RISING, value_text(low), value_text(high))


def by_depth(depths: Sequence[float]) -> Colouring:
    """Colour faces by the depths of their labels, in mm. An unmarked face, at depth zero, is grey."""
    low, high = min(filter(None, depths)), max(depths)
    low = low if high - low > 0.005 else 0.0
    shares = [(depth - low) / (high - low) if depth else None for depth in depths]
    return Colouring("depth", _fills(shares, _SEQUENTIAL), _SEQUENTIAL, f"{low:.2f} mm", f"{high:.2f} mm")


def by_bias(changes: Sequence[float]) -> Colouring:
    """Colour faces by their relative changes of chance. Changes too small to print stay pale."""
    most = max(*map(abs, changes), 1e-4)
    fills = _fills([0.5 + change / most / 2 for change in changes], _DIVERGING)
    size = f"{most * 100:.2f} %"
    return Colouring("bias", fills, _DIVERGING, f"{size} less often", f"{size} more often")


def legend(colouring: Colouring) -> h.Element:
    """Return the colouring's scale as a strip, between its lowest and its highest figure."""
    ramp = h.i(style=f"background:linear-gradient(90deg,{','.join(colouring.scale)})")
    return h.p(class_=["legend", colouring.name])[h.span[colouring.low], ramp, h.span[colouring.high]]


def _fills(shares: Sequence[float | None], scale: tuple[str, ...]) -> tuple[str, ...]:
    """Return the `#rrggbb` at each share, from 0 to 1, along a scale of colours. None is grey."""
    stops = channels(scale)

    def mixed(share: float) -> str:
        parts = (np.interp(share, np.linspace(0, 1, len(scale)), channel) for channel in stops.T)
        return "#" + bytes(round(part) for part in parts).hex()

    return tuple(NO_COLOUR if share is None else mixed(share) for share in shares)


class NetDrawing:
    """Draws a shape's net. Each method returns SVG elements for a space `WIDTH` wide and `height` high."""

    def __init__(self, shape: Shape) -> None:
        self._net = unfold(shape)
        outlines = self._net.outlines
        width, height = np.concatenate(outlines).max(axis=0).tolist()
        self._scale = (WIDTH - 2 * _MARGIN) / max(width, height)
        self.height = round(height * self._scale) + 2 * _MARGIN
        self._origin = np.array([(WIDTH - width * self._scale) / 2, self.height - _MARGIN])
        on_page = [self._on_page(outline) for outline in outlines]
        self._outlines, self._unmarked = on_page[: shape.sides], on_page[shape.sides :]
        # Text goes in the largest circle that a face holds.
        circles = [ConvexArea.of_polygon(o[::-1]).largest(np.ones(len(o)), np.eye(2)) for o in self._outlines]
        self._room, self._centres = circles[0][0], [centre for _, centre in circles]

    def faces(self, colourings: Sequence[Colouring], titles: Sequence[str]) -> h.Element:
        """Draw the faces with a tooltip each, in the first colouring. The others are CSS variables."""
        polygons = [
            h.path(
                class_="face",
                fill=colourings[0].fills[face],
                style=";".join(f"--{each.name}:{each.fills[face]}" for each in colourings),
                d=_path_data([outline]),
            )[h.title[title]]
            for face, (outline, title) in enumerate(zip(self._outlines, titles, strict=True))
        ]
        unmarked = h.path(fill=NO_COLOUR, d=_path_data(self._unmarked)) if self._unmarked else None
        line = f"{min(2.0, self._room / 22):.2f}"
        return h.g(stroke="#454b57", stroke_width=line, stroke_linejoin="round")[polygons, unmarked]

    def artwork(self, marks: Sequence[tuple[Frame, BaseGeometry]], scale: float) -> h.Element:
        """Draw each face's figure, given in mm in a frame on the die. `scale` is mm to the shape's unit."""
        paths = []
        for face, (frame, figure) in enumerate(marks):
            rings = rings_of(figure.simplify(0.05 * scale / self._scale))
            on_net = (self._net.place(face, frame.to_die(ring) / scale) for ring in rings)
            paths.append(h.path(d=_path_data([self._on_page(ring) for ring in on_net])))
        return h.g(class_="artwork", fill=_INK, fill_rule="evenodd", pointer_events="none")[paths]

    def labels(self, texts: Sequence[str], notes: Sequence[str]) -> h.Element:
        """Draw a text on each face, upright on the page, with a smaller note below it."""
        elements, room = [], self._room
        for (x, y), text, note in zip(self._centres, texts, notes, strict=True):
            size = room * min(0.95, 2.5 / max(len(text), 1))
            elements += [
                _text(text, x, y + 0.2 * room, font_size=f"{size:.1f}", font_weight="700"),
                _text(note, x, y + 0.7 * room, font_size=f"{0.42 * room:.1f}", fill="#3a404b"),
            ]
        return h.g(fill=_INK, text_anchor="middle", pointer_events="none")[elements]

    def corner_letters(self) -> h.Element:
        """Draw each face's letter towards its furthest corner, out of the artwork's way."""
        elements = []
        for face, outline in enumerate(self._outlines):
            outward = outline - self._centres[face]
            x, y = self._centres[face] + 0.68 * outward[np.round(np.hypot(*outward.T), 3).argmax()]
            elements.append(_text(face_letter(face), x, y + 0.11 * self._room))
        size = f"{0.32 * self._room:.1f}"
        return h.g(fill="#8a1c1c", font_size=size, text_anchor="middle", pointer_events="none")[elements]

    def _on_page(self, points: Floats) -> Floats:
        """Return points (n, 2) of the net in SVG units, with Y down."""
        placed: Floats = points * [self._scale, -self._scale] + self._origin
        return placed


def _text(text: str, x: float, y: float, **style: str) -> h.Element:
    return h.text(x=f"{x:.1f}", y=f"{y:.1f}", **style)[text]


def _path_data(loops: Sequence[Floats]) -> str:
    """Return SVG path data for closed loops (n, 2)."""
    return "".join("M" + " ".join(f"{x:.2f},{y:.2f}" for x, y in loop.tolist()) + "Z" for loop in loops)
