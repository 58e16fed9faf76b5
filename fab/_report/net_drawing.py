"""A net as SVG shapes."""

from collections.abc import Sequence

import htpy as h
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats
from fab._base.units import face_letter
from fab._report.colouring import NO_COLOUR, Colouring
from fab._report.nets import unfold
from fab._shapes.convex_area import ConvexArea
from fab._shapes.frame import Frame
from fab._shapes.shape import Shape

WIDTH = 1000  # of every net, in SVG units

_MARGIN = 6
_INK = "#16181d"


class NetDrawing:
    """Each method gives SVG elements for a space `WIDTH` wide and `height` high."""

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
        """The faces, filled by the first colouring; the others are there as CSS variables."""
        polygons = [
            h.path(
                class_="face",
                fill=colourings[0].fills[face],
                style=";".join(f"--{each.name}:{each.fills[face]}" for each in colourings),
                d=_path([outline]),
            )[h.title[title]]
            for face, (outline, title) in enumerate(zip(self._outlines, titles, strict=True))
        ]
        unmarked = h.path(fill=NO_COLOUR, d=_path(self._unmarked)) if self._unmarked else None
        line = f"{min(2.0, self._room / 22):.2f}"
        return h.g(stroke="#454b57", stroke_width=line, stroke_linejoin="round")[polygons, unmarked]

    def artwork(self, marks: Sequence[tuple[Frame, BaseGeometry]], scale: float) -> h.Element:
        """Each face's marks, in millimetres in the frame that comes with them."""
        paths = []
        for face, (frame, figure) in enumerate(marks):
            rings = shapely.get_rings(shapely.get_parts(figure.simplify(0.05 * scale / self._scale)))
            on_solid = (frame.to_die(shapely.get_coordinates(ring)[:-1]) / scale for ring in rings)
            paths.append(h.path(d=_path([self._on_page(self._net.place(face, ring)) for ring in on_solid])))
        return h.g(class_="artwork", fill=_INK, fill_rule="evenodd", pointer_events="none")[paths]

    def labels(self, texts: Sequence[str], notes: Sequence[str]) -> h.Element:
        """A text on each face, upright on the page, with a smaller note below it."""
        elements, room = [], self._room
        for (x, y), text, note in zip(self._centres, texts, notes, strict=True):
            size = room * min(0.95, 2.5 / max(len(text), 1))
            elements += [
                _text(text, x, y + 0.2 * room, font_size=f"{size:.1f}", font_weight="700"),
                _text(note, x, y + 0.7 * room, font_size=f"{0.42 * room:.1f}", fill="#3a404b"),
            ]
        return h.g(fill=_INK, text_anchor="middle", pointer_events="none")[elements]

    def corner_letters(self) -> h.Element:
        """Each face's letter, out of the artwork's way towards its furthest corner."""
        elements = []
        for face, outline in enumerate(self._outlines):
            outward = outline - self._centres[face]
            x, y = self._centres[face] + 0.68 * outward[np.round(np.hypot(*outward.T), 3).argmax()]
            elements.append(_text(face_letter(face), x, y + 0.11 * self._room))
        size = f"{0.32 * self._room:.1f}"
        return h.g(fill="#8a1c1c", font_size=size, text_anchor="middle", pointer_events="none")[elements]

    def _on_page(self, points: Floats) -> Floats:
        placed: Floats = points * [self._scale, -self._scale] + self._origin
        return placed


def _text(text: str, x: float, y: float, **style: str) -> h.Element:
    return h.text(x=f"{x:.1f}", y=f"{y:.1f}", **style)[text]


def _path(loops: Sequence[Floats]) -> str:
    return "".join("M" + " ".join(f"{x:.2f},{y:.2f}" for x, y in loop.tolist()) + "Z" for loop in loops)
