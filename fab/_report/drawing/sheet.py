"""Sheets of a technical drawing, through reportlab: lines, text, dimensions and tables.

Every length is in mm on the paper, from its lower left corner.
"""

import io
import math
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Literal

import numpy as np
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from fab._base.arrays import Floats, unit
from fab._base.checksums import NO_CHECKSUM
from fab._base.resources import bundled

WIDTH, HEIGHT = 420, 297  # A3
THICK, THIN = 0.5, 0.18  # the widths of outlines, and of all other lines
TEXT = 3.2  # the size of the usual type

_POINTS_PER_MM = 72 / 25.4
_LINE_SPACING = 1.3
_ARROW_LENGTH, _ARROW_WIDTH = 2.8, 0.9
_GAP, _OVERSHOOT = 1.0, 1.8  # of an extension line: from the part, and past the dimension line


class Sheets:
    """A PDF of A3 sheets. Everything is drawn on the latest one."""

    def __init__(self, title: str) -> None:
        self._file = io.BytesIO()
        size = WIDTH * _POINTS_PER_MM, HEIGHT * _POINTS_PER_MM
        self._canvas = Canvas(self._file, pagesize=size, invariant=True)  # so that no date is written
        self._canvas.setTitle(title)
        self._canvas.setAuthor("")
        self._canvas.setSubject("A die, with the tolerances that keep it fair")
        self._canvas.setCreator("dicefab")
        self._canvas.setKeywords(NO_CHECKSUM)
        self._is_begun = False

    def begin_sheet(self) -> None:
        if self._is_begun:
            self._canvas.showPage()
        self._is_begun = True
        self._canvas.scale(_POINTS_PER_MM, _POINTS_PER_MM)
        self._canvas.setLineJoin(1)

    def content(self) -> bytes:
        """Finish the last sheet, and return the file."""
        self._canvas.save()
        return self._file.getvalue()

    def lines(self, lines: Iterable[Floats], width: float = THIN, *, closed: bool = False) -> None:
        """Stroke each run of points (n, 2)."""
        self._canvas.setLineWidth(width)
        self._draw(lines, closed=closed, stroke=True)

    def fill(self, rings: Iterable[Floats], grey: float = 0.0) -> None:
        """Fill what lies inside an odd number of these rings (n, 2). A `grey` of 0 is black, and 1 white."""
        self._canvas.setFillGray(grey)
        self._draw(rings, closed=True, stroke=False)
        self._canvas.setFillGray(0)

    def box(self, left: float, bottom: float, width: float, height: float, line: float = THIN) -> None:
        self._canvas.setLineWidth(line)
        self._canvas.rect(left, bottom, width, height)

    def text(
        self,
        at: Sequence[float] | Floats,
        text: str,
        size: float = TEXT,
        *,
        align: Literal["left", "middle", "right"] = "left",
        bold: bool = False,
        degrees: float = 0.0,
        room: float = math.inf,
    ) -> None:
        """Write one line with its baseline through `at`. It is set smaller if it is wider than its `room`."""
        font = _font_for(text, bold)
        text = _with_missing_letters_spelt(text, font)
        width = pdfmetrics.stringWidth(text, font, size)
        shrink = min(1.0, room / max(width, 1e-9))
        self._canvas.saveState()
        self._canvas.translate(float(at[0]), float(at[1]))
        self._canvas.rotate(degrees)
        self._canvas.setFont(font, size * shrink)
        self._canvas.drawString(-width * shrink * {"left": 0, "middle": 0.5, "right": 1}[align], 0, text)
        self._canvas.restoreState()

    def paragraph(self, left: float, top: float, width: float, text: str, *, bold: bool = False) -> float:
        """Write text wrapped to a width, and return the height at which it ends."""
        for line in simpleSplit(text, _font_for(text, bold), TEXT, width):
            top -= TEXT * _LINE_SPACING
            self.text((left, top + TEXT * (_LINE_SPACING - 1)), line, bold=bold, room=width)
        return top

    def table(
        self, left: float, top: float, widths: Sequence[float], rows: Sequence[Sequence[str]], height: float
    ) -> float:
        """Draw rows that are each so high, the first as headings, and return the height at which they end."""
        for number, row in enumerate(rows):
            top -= height
            for start, width, cell in zip(left + np.cumsum([0, *widths]), widths, row, strict=False):
                self.box(start, top, width, height)
                middle = start + width / 2, top + height / 2 - TEXT * 0.35
                self.text(middle, cell, align="middle", bold=not number, room=width - 1.5)
        return top

    def dimension(self, start: Floats, end: Floats, outward: Floats, beyond: float, text: str) -> None:
        """Dimension the distance between two points, as measured square to the unit vector `outward`.

        The dimension's line lies at the distance `beyond` from the paper's origin, along `outward`.
        """
        one, other = (point + outward * (beyond - point @ outward) for point in (start, end))
        ends = (start, one), (end, other)
        self.lines(np.array([point + outward * _GAP, to + outward * _OVERSHOOT]) for point, to in ends)
        length, along = float(np.linalg.norm(other - one)), unit(other - one)
        is_cramped = length < 3 * _ARROW_LENGTH  # then its arrows point in from outside
        spare = along * 2 * _ARROW_LENGTH * is_cramped
        self.lines([np.array([one - spare, other + spare])])
        for tip, way in ((one, -along), (other, along)):
            self._arrow(tip, -way if is_cramped else way)
        slope = round(math.degrees(math.atan2(along[1], along[0])), 3)
        degrees = 90 - (90 - slope) % 180  # never upside down
        up = np.array([-math.sin(math.radians(degrees)), math.cos(math.radians(degrees))])
        clear = _OVERSHOOT if length < pdfmetrics.stringWidth(text, "Helvetica", TEXT) + 2 else 0.0
        lift = 1 + clear if up @ outward > 0 else -TEXT - clear
        self.text((one + other) / 2 + up * lift, text, align="middle", degrees=degrees)

    def leader(self, tip: Floats, knee: Floats, texts: Sequence[str]) -> None:
        """Point an arrow at `tip` from a note that starts at `knee`, and reads away from it."""
        way = 1 if knee[0] >= tip[0] else -1
        self.lines([np.array([tip, knee, knee + np.array([2 * way, 0])])])
        self._arrow(tip, unit(tip - knee))
        for row, text in enumerate(texts):
            at = knee + np.array([3 * way, -TEXT * (0.35 + _LINE_SPACING * row)])
            self.text(at, text, align="left" if way > 0 else "right")

    def _arrow(self, tip: Floats, way: Floats) -> None:
        back, side = tip - way * _ARROW_LENGTH, np.array([-way[1], way[0]]) * _ARROW_WIDTH / 2
        self.fill([np.array([tip, back + side, back - side])])

    def _draw(self, runs: Iterable[Floats], *, closed: bool, stroke: bool) -> None:
        path, is_empty = self._canvas.beginPath(), True
        for run in runs:
            first, *others = np.round(run, 3).tolist()
            path.moveTo(*first)
            for point in others:
                path.lineTo(*point)
            if closed:
                path.close()
            is_empty = False
        if not is_empty:
            self._canvas.drawPath(path, stroke=stroke, fill=not stroke)  # it fills by the even-odd rule


def _font_for(text: str, bold: bool) -> str:
    """Return Helvetica, which every reader has; or for a name beyond its letters, a font that has more."""
    if text.encode("cp1252", "ignore").decode("cp1252") != text:
        return _font_with_more_letters()
    return "Helvetica-Bold" if bold else "Helvetica"


def _with_missing_letters_spelt(text: str, font: str) -> str:
    """Return the text with each letter that the font lacks as its code, such as [U+9AB0]."""
    if not isinstance(embedded := pdfmetrics.getFont(font), TTFont):
        return text
    return "".join(
        each if ord(each) in embedded.face.charToGlyph else f"[U+{ord(each):04X}]" for each in text
    )


@cache
def _font_with_more_letters() -> str:
    pdfmetrics.registerFont(TTFont("Alegreya", bundled("fonts") / "Alegreya-Bold.ttf"))
    return "Alegreya"
