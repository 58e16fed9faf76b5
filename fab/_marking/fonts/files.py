"""Font files, opened with HarfBuzz: TTF, OTF, TTC, WOFF and WOFF2, variable ones too, and SVG."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import shapely
import uharfbuzz as hb

from fab._base.errors import InputError, suggest
from fab._base.reading import read_bytes
from fab._outline.contours import Contour, ContourPen, polyline, sample, straight
from fab._outline.outline import fill, rings_of

FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")
MAX_FONT_BYTES = 200_000_000

Axes: TypeAlias = tuple[tuple[str, float], ...]
Features: TypeAlias = tuple[tuple[str, int], ...]  # each OpenType tag, and 0 for off or which alternate

_UNITS_PER_EM = 1 << 14  # HarfBuzz rounds positions to whole units

_PEN = 0.12  # numeral heights; the width that a stroke is given
_LONGEST_CLOSING = 0.25  # numeral heights; a longer last line is the file's, not the designer's
_LEAST_LENGTH = 0.5  # numeral heights there and back; shorter lines are leftovers, as many fonts have
_NO_WIDTH = 0.001  # numeral heights; a hairline font's strokes are several times wider


@dataclass(frozen=True)
class FontSource:
    """A font within a file, and where it stands on its variable axes."""

    path: Path
    index: int = 0
    axes: Axes = ()


class ShapedGlyph(NamedTuple):
    """A glyph that stands for the character at `place` in a text. Its `id` is 0 if the font lacks that.

    It is drawn `right` and `up` from the cursor, which then moves on by `advance`. All are in font units.
    """

    id: int
    place: int
    right: int
    up: int
    advance: int


@dataclass(frozen=True, eq=False)
class Font:
    """An open font. `shaper` is its HarfBuzz font, set to a position on any variable axes."""

    name: str
    shaper: Any
    _glyphs: dict[int, list[Contour]] = field(default_factory=dict)

    def has(self, character: str) -> bool:
        return bool(self.shaper.get_nominal_glyph(ord(character)))

    def contours(self, glyph: int) -> list[Contour]:
        """Return a glyph's outline in numeral heights, the unit that every label is drawn in."""
        if glyph not in self._glyphs:
            drawn = self._raw_contours(glyph)
            self._glyphs[glyph] = _outlined(drawn) if drawn and self.has_open_strokes else drawn
        return self._glyphs[glyph]

    def _raw_contours(self, glyph: int) -> list[Contour]:
        """Return a glyph's contours as the file has them, in numeral heights."""
        pen = ContourPen()
        self.shaper.draw_glyph_with_pen(glyph, pen)
        return [contour / self.numeral_height for contour in pen.contours]

    def shape(self, text: str, leftwards: bool = False, features: Features = ()) -> list[ShapedGlyph]:
        """Return the glyphs of `text`, left to right. Digits are lining unless `features` say otherwise."""
        buffer = hb.Buffer()
        buffer.add_codepoints([ord(character) for character in text])
        buffer.language = "und"  # or else the machine's locale would choose glyphs
        buffer.direction = "rtl" if leftwards else "ltr"
        buffer.flags = hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES  # selectors and joiners need no outline
        buffer.guess_segment_properties()
        chosen = dict(features)
        hb.shape(self.shaper, buffer, {"kern": True, "lnum": not chosen.get("onum"), **chosen})
        return [
            ShapedGlyph(info.codepoint, info.cluster, at.x_offset, at.y_offset, at.x_advance)
            for info, at in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
        ]

    @cached_property
    def features(self) -> set[str]:
        """The tags of all the font's OpenType features, such as onum."""
        face = self.shaper.face
        return {
            tag
            for table in ("GSUB", "GPOS")
            for script in range(len(face.get_table_script_tags(table)))
            for tag in face.get_language_feature_tags(table, script)
        }

    @cached_property
    def has_open_strokes(self) -> bool:
        """Whether it is a single-stroke font. Files close every contour, so its digits' areas must tell."""
        digits = (self.shaper.get_nominal_glyph(ord(digit)) for digit in "1234567")
        return sum(_is_open_stroke(self._raw_contours(glyph)) for glyph in digits if glyph) >= 2

    @cached_property
    def numeral_height(self) -> float:
        """The height in font units of a flat-topped digit, since round ones overshoot."""
        for character in filter(self.has, "17H"):
            extents = self.shaper.get_glyph_extents(self.shape(character)[0].id)
            if extents and extents.height:
                return float(abs(extents.height))
        return 0.7 * _UNITS_PER_EM


def open_font(source: FontSource) -> Font:
    """Open a font at its axes' positions, or refuse a wrong file, index or axis."""
    return _open(source, read_bytes(source.path, MAX_FONT_BYTES))


@lru_cache(maxsize=8)
def _open(source: FontSource, data: bytes) -> Font:
    """Open a font from its file's bytes. The cache goes by them, so an edited file is read again."""
    faces, index = font_faces(data, source.path), source.index
    if index >= len(faces):
        raise InputError(f"{source.path} holds {len(faces)} fonts, numbered from 0. It has no #{index}.")
    chosen = faces[index]
    name = chosen.get_name(hb.OTNameIdPredefined.FULL_NAME) or source.path.name
    shaper = hb.Font(chosen)
    shaper.scale = (_UNITS_PER_EM, _UNITS_PER_EM)
    ranges = {axis.tag: axis for axis in chosen.axis_infos}
    position = {}
    for typed, value in source.axes:
        tag = next((tag for tag in (typed, typed.lower(), typed.upper()) if tag in ranges), None)
        if tag is None:
            advice = suggest(typed, ranges) if ranges else "It is not a variable font: leave out font_axes."
            raise InputError(f"the font {name} has no axis '{typed}'. {advice}")
        low, high = ranges[tag].min_value, ranges[tag].max_value
        if not low <= value <= high:
            raise InputError(f"the {tag} axis of {name} runs from {low:g} to {high:g}, not to {value:g}.")
        position[tag] = value
    shaper.set_variations(position)
    return Font(name, shaper)


def font_faces(data: bytes, path: Path) -> list[Any]:
    """Return HarfBuzz faces for all the fonts in a file's bytes."""
    if path.suffix.lower() == ".svg":
        from fab._marking.fonts.svg_fonts import as_truetype

        data = as_truetype(data, path)
    blob = hb.Blob(_unpacked(data) if data[:4] in (b"wOFF", b"wOF2") else data)
    first = hb.Face(blob)
    if not first.glyph_count or not first.unicodes:
        raise InputError(f"{path} is not a font, or is damaged. Use a TTF, OTF, TTC, WOFF or WOFF2 file.")
    return [first, *(hb.Face(blob, index) for index in range(1, first.count))]


def _unpacked(data: bytes) -> bytes:
    """Return a WOFF or WOFF2 font as a plain one that HarfBuzz can read, or no bytes if it is damaged."""
    from fontTools.ttLib import TTFont

    if int.from_bytes(data[16:20]) > MAX_FONT_BYTES:  # the header's own word on the unpacked size
        return b""
    plain = io.BytesIO()
    try:
        font = TTFont(io.BytesIO(data), recalcBBoxes=False, recalcTimestamp=False)
        font.flavor = None
        font.save(plain, reorderTables=None)
    except Exception:  # fontTools raises whatever its parsers happen to meet
        return b""
    return plain.getvalue()


def named_styles(face: Any) -> list[tuple[str, str, Axes]]:
    """Return the family, style and axes of each style that a face offers."""
    names = hb.OTNameIdPredefined
    family = face.get_name(names.TYPOGRAPHIC_FAMILY) or face.get_name(names.FONT_FAMILY)
    style = face.get_name(names.TYPOGRAPHIC_SUBFAMILY) or face.get_name(names.FONT_SUBFAMILY) or "Regular"
    tags = [axis.tag for axis in face.axis_infos]
    instances = [
        (face.get_name(instance.subfamily_name_id), tuple(zip(tags, instance.design_coords, strict=False)))
        for instance in face.named_instances
    ]
    return [(family, name, axes) for name, axes in instances or [(style, ())] if family and name]


def _is_open_stroke(contours: Sequence[Contour]) -> bool:
    """Return whether a glyph is a pen's path: closed, it encloses nothing, or lobes of opposite winding."""
    rings = [sample([contour], 4) for contour in contours]
    for ring in rings:
        line = shapely.LinearRing(ring)
        if line.length < _LEAST_LENGTH:
            continue
        area = shapely.Polygon(ring).area
        is_flat = 2 * area / line.length < _NO_WIDTH
        if is_flat and line.difference(fill(rings).buffer(_NO_WIDTH)).length > _LEAST_LENGTH / 2:
            return True
        if not line.is_simple and area < 0.75 * fill([ring]).area:
            return True
    return False


def _outlined(strokes: Sequence[Contour]) -> list[Contour]:
    """Return what a round pen draws along the strokes, without the lines by which the file closed them."""
    lines = []
    for stroke in strokes:
        ends_in_a_line = len(stroke) > 1 and straight(stroke)[-1]
        is_closing = ends_in_a_line and np.ptp(stroke[-1], axis=0).max() > _LONGEST_CLOSING
        drawn = stroke[:-1] if is_closing else stroke
        lines.append(shapely.LineString([*sample([drawn], 8), drawn[-1, 3]]))
    ink = shapely.union_all(shapely.buffer(lines, _PEN / 2, quad_segs=6)).simplify(5e-4)
    return [polyline(ring) for ring in rings_of(shapely.orient_polygons(ink))]
