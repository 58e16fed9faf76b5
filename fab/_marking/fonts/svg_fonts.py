"""SVG fonts, in which single-stroke lettering is mostly shared, as TrueType that HarfBuzz can open."""

import io
import struct
from itertools import pairwise
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError, fromstring

import numpy as np
import shapely
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.basePen import BasePen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.svgLib.path import parse_path

from fab._base.errors import InputError, about

MAX_BYTES = 5_000_000
MAX_POINTS = 300_000
MAX_GLYPH_POINTS = 2_000
MAX_GLYPH_CROSSINGS = 200

_UNITS = 8  # to each of the font's, since TrueType has whole numbers only
_CHORDS = 8  # to a curve
# What the XML parser and fontTools raise on a damaged font.
_DAMAGE = (ParseError, ValueError, TypeError, LookupError, ArithmeticError, AttributeError, struct.error)


class _StrokePen(BasePen):  # type: ignore[misc]
    """Collects a glyph's strokes, and draws each there and back, since TrueType closes every contour."""

    def __init__(self) -> None:
        super().__init__()
        self.strokes: list[list[complex]] = []
        self.point_count = 0

    def _add(self, *points: complex) -> None:
        self.strokes[-1] += points
        self.point_count += len(points)
        if self.point_count > MAX_GLYPH_POINTS:
            raise _limit_error(f"{MAX_GLYPH_POINTS:,} points in one character")

    def _moveTo(self, point: tuple[float, float]) -> None:
        self.strokes.append([])
        self._add(complex(*point))

    def _lineTo(self, point: tuple[float, float]) -> None:
        self._add(complex(*point))

    def _curveToOne(self, *points: tuple[float, float]) -> None:
        a, (b, c, d) = self.strokes[-1][-1], (complex(*point) for point in points)
        shares = (step / _CHORDS for step in range(1, _CHORDS + 1))
        self._add(*((1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d for t in shares))

    def _closePath(self) -> None:
        self._add(self.strokes[-1][0])

    def crossings(self) -> int:
        """Return the number of places where the strokes cross."""
        ends = np.array([pair for stroke in self.strokes for pair in pairwise(stroke)], dtype=complex)
        lines = np.asarray(shapely.linestrings(ends.view(float).reshape(-1, 2, 2)))
        return len(shapely.STRtree(lines).query(lines, "crosses")[0]) // 2

    def glyph(self, scale: float) -> Any:
        """Return the strokes, times `scale`, as a TrueType glyph."""
        pen = TTGlyphPen(None)
        for first, *rest in (stroke + stroke[-2:0:-1] for stroke in self.strokes if stroke[1:]):
            pen.moveTo((first.real * scale, first.imag * scale))
            for point in rest:
                pen.lineTo((point.real * scale, point.imag * scale))
            pen.closePath()
        return pen.glyph()


def as_truetype(data: bytes, path: Path) -> bytes:
    """Convert the bytes of an SVG font to a TrueType file, or refuse a damaged or oversized one."""
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES / 1e6:g} MB for an SVG font.")
    try:
        if b"<!ENTITY" in data.replace(b"\0", b"") or (font := fromstring(data).find(".//{*}font")) is None:
            raise InputError(f"{path} is not an SVG font. To use a picture, give it as a label.")
        with about(str(path)):
            return _build_truetype(font)
    except _DAMAGE as error:
        raise InputError(f"{path} is a damaged SVG font.") from error


def _build_truetype(font: Any) -> bytes:
    """Return a TrueType file with each one-character glyph of an SVG `font` element."""
    face = font.find("{*}font-face")
    scale = _UNITS * 1000 / float(face.get("units-per-em", 1000))
    glyphs, metrics, codes = {".notdef": _StrokePen().glyph(1)}, {".notdef": (0, 0)}, {}
    point_count = 0
    for element in font.findall("{*}glyph"):
        if len(character := element.get("unicode", "")) == 1:
            name, pen = f"u{ord(character):X}", _StrokePen()
            parse_path(element.get("d", ""), pen)
            if (point_count := point_count + pen.point_count) > MAX_POINTS:
                raise _limit_error(f"{MAX_POINTS:,} points")
            left = min((point.real for stroke in pen.strokes if stroke[1:] for point in stroke), default=0)
            advance = float(element.get("horiz-adv-x") or font.get("horiz-adv-x"))
            glyphs[name], codes[ord(character)] = pen.glyph(scale), name
            metrics[name] = round(advance * scale), round(left * scale)
            if pen.crossings() > MAX_GLYPH_CROSSINGS:
                raise _limit_error(f"{MAX_GLYPH_CROSSINGS} places where one character's strokes cross")
    builder, file = FontBuilder(_UNITS * 1000), io.BytesIO()
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(codes)
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader()
    family = face.get("font-family", "SVG font")
    builder.setupNameTable({"familyName": family, "styleName": "Regular", "fullName": family})
    builder.save(file)
    return file.getvalue()


def _limit_error(limit: str) -> InputError:
    return InputError(f"the font has more than the limit of {limit}. Use a simpler one, or a TTF or OTF.")
