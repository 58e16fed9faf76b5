"""Text as a drawing: shaped, kerned and set line by line, one unit to a numeral's height."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import groupby, pairwise
from statistics import median_high
from typing import NamedTuple

from shapely.geometry.base import BaseGeometry

from fab._base.errors import InputError, suggest
from fab._marking.fonts.files import Features, Font
from fab._marking.fonts.names import symbol_font
from fab._outline.contours import sample
from fab._outline.drawing import Drawing, filled
from fab._outline.outline import fill

_LEVEL = 1.2  # a font's digits count as level while the tallest is within this of the shortest

_LINE_PITCH = 1.3
_LEAST_LINE_GAP = 0.15
_JOINER = "\N{ZERO WIDTH JOINER}"

_RIGHT_TO_LEFT = {"R", "AL", "AN", "RLE", "RLO"}
_UNRESOLVED = {"", "LRI", "RLI", "FSI", "PDI", "B"}  # python-bidi's resolver stops at these


@dataclass(frozen=True)
class Typeface:
    """A font and how to set it. `spacing` is in numeral heights, and `figures` is as the option."""

    font: Font
    fallback: Font | None = None
    spacing: float = 0.0
    features: Features = ()
    figures: str = "lining"

    @property
    def all_features(self) -> Features:
        """The maker's OpenType features, and the one for old-style digits if `figures` asks for them."""
        return (("onum", 1), *self.features) if self.figures == "old-style" else self.features

    @cached_property
    def has_uneven_digits(self) -> bool:
        heights = self._digit_heights
        return bool(heights) and max(heights) > _LEVEL * min(heights)

    @cached_property
    def evened_height(self) -> float | None:
        """The height, in numeral heights, to bring the digits to, or None if they are left as they are."""
        return median_high(self._digit_heights) if self.figures == "even" and self.has_uneven_digits else None

    def check(self) -> None:
        """Refuse an OpenType feature or old-style digits that the font does not have."""
        font = self.font
        for tag, choice in self.features:
            if choice and tag not in font.features:
                advice = suggest(tag, sorted(font.features)) if font.features else "It has none."
                raise InputError(
                    f"the font {font.name} has no feature '{tag}'. {advice}",
                    option="font_features",
                    remedies=[{"font_features": None}],
                )
        if self.figures == "old-style" and "onum" not in font.features and not self.has_uneven_digits:
            raise InputError(
                f"the font {font.name} has no old-style digits. Leave out <<figures>>, or change font.",
                option="figures",
                remedies=[{"figures": None}],
            )

    @cached_property
    def _digit_heights(self) -> list[float]:
        """The height of each digit that the font has, in numeral heights."""
        font = self.font
        glyphs = (font.shape(digit, features=self.all_features)[0].id for digit in "0123456789")
        return [filled(contours).height for glyph in glyphs if glyph and (contours := font.contours(glyph))]


class _Run(NamedTuple):
    """A stretch of a line in one font and one direction."""

    font: Font
    text: str
    leftwards: bool


@lru_cache(maxsize=512)
def set_text(text: str, typeface: Typeface) -> Drawing:
    """Draw text in numeral heights. The first line stands on y = 0, and each is centred by its ink."""
    block, baseline = Drawing(), 0.0
    for line in _lines(text):
        ink = sum((glyph for _, glyph in _set_line(line, typeface)), Drawing())
        if ink:
            left, _, right, top = ink.bounds
            if block:
                baseline = min(baseline, block.bounds[1] - _LEAST_LINE_GAP - top)
            block += ink.placed(at=(-(left + right) / 2, baseline))
        baseline -= _LINE_PITCH
    return block


@lru_cache(maxsize=512)
def runs_together(text: str, typeface: Typeface) -> bool:
    """Return whether two digits touch, or two letters that the font itself keeps apart."""
    if len(text) < 2 or (typeface.spacing >= 0 and not any(map(str.isdigit, text))):
        return False
    for line in _lines(text):
        if touching := _touching(_set_line(line, typeface)):
            joined = _touching(_set_line(line, replace(typeface, spacing=0.0)))
            if any(pair.isdigit() or place not in joined for place, pair in touching.items()):
                return True
    return False


def is_symbol(text: str, typeface: Typeface) -> bool:
    """Return whether the bundled symbols supply all of the text."""
    if text.isascii():
        return False
    runs = (run for line in _lines(text) for run in _runs(line, typeface) if run.text.strip())
    return all(run.font.name == symbol_font().name for run in runs)


def _touching(glyphs: list[tuple[str, Drawing]]) -> dict[int, str]:
    """Return the two characters of each pair of neighbouring glyphs whose ink meets, by place."""

    def ink(glyph: Drawing) -> BaseGeometry:
        return fill([sample([contour], 6) for contour in glyph.layers[0].contours])

    return {
        place: first + second
        for place, ((first, left), (second, right)) in enumerate(pairwise(glyphs))
        if left.bounds[2] >= right.bounds[0] and ink(left).intersects(ink(right))
    }


def _lines(text: str) -> list[str]:
    """Split text into lines, without outer spaces and with accents composed."""
    return [unicodedata.normalize("NFC", line.strip()) for line in text.split("\n")]


def _set_line(line: str, typeface: Typeface) -> list[tuple[str, Drawing]]:
    """Return each glyph that has ink, placed from left to right, with its character."""
    glyphs, cursor = [], 0.0
    for font, text, leftwards in _runs(line, typeface):
        shaped = font.shape(text, leftwards, typeface.all_features)
        inked = {glyph.place for glyph in shaped if glyph.id and font.contours(glyph.id)}
        for glyph in shaped:
            character = text[glyph.place]
            needs_ink = unicodedata.category(character)[0] in "LNPS"  # letter, number, punctuation or symbol
            if not glyph.id or (needs_ink and glyph.place not in inked):
                missing = next((each for each in text[glyph.place :] if not font.has(each)), character)
                raise _missing_character_error(missing, typeface)
            if contours := font.contours(glyph.id):
                at = (cursor + glyph.right / font.numeral_height, glyph.up / font.numeral_height)
                glyphs.append((character, filled(contours).placed(at=at)))
            cursor += glyph.advance / font.numeral_height + (typeface.spacing if glyph.advance else 0)
    if height := typeface.evened_height:
        return [(character, _evened(character, ink, height)) for character, ink in glyphs]
    return glyphs


def _evened(character: str, ink: Drawing, height: float) -> Drawing:
    """Scale a glyph by 1 / `height`. A digit is instead made one unit high, and stands on y = 0.

    Its width is still scaled by 1 / `height`, so a short digit grows taller but no wider.
    """
    if not character.isdigit():
        return ink.placed(1 / height)
    return ink.placed(at=(0.0, -ink.bounds[1])).stretched(1 / height, 1 / ink.height)


def _runs(line: str, typeface: Typeface) -> Iterator[_Run]:
    """Yield the runs of a line, from left to right."""
    parts = clusters(line)

    def style(placed: tuple[int, bool]) -> tuple[Font, bool]:
        index, leftwards = placed
        return _font_for(parts[index], typeface), leftwards

    for (font, leftwards), run in groupby(_visual_order([cluster[0] for cluster in parts]), key=style):
        indices = [index for index, _ in run]
        as_typed = reversed(indices) if leftwards else indices
        yield _Run(font, "".join(parts[index] for index in as_typed), leftwards)


def _font_for(cluster: str, typeface: Typeface) -> Font:
    """Return the first font that has the cluster, or else the last that the maker named, to report it."""

    def has(font: Font) -> bool:
        return all(glyph.id for glyph in font.shape(cluster))

    named = typeface.fallback if typeface.fallback and not has(typeface.font) else typeface.font
    if cluster.isascii() or has(named):
        return named
    return symbol_font() if has(symbol_font()) else named


def clusters(line: str) -> list[str]:
    """Split a line into characters, each with its accents and selectors. Joined symbols stay together."""
    found: list[str] = []
    for character in line:
        category = unicodedata.category(character)
        attaches = category[0] == "M" or unicodedata.bidirectional(character) == "BN"
        if found and (attaches or (category[0] == "S" and found[-1].endswith(_JOINER))):
            found[-1] += character
        else:
            found.append(character)
    return found


class MissingCharacterError(InputError):
    """A typeface has no outline for a character. The `cause` says which, with no advice."""

    cause: str


def _missing_character_error(character: str, typeface: Typeface) -> MissingCharacterError:
    described, font = f"'{character}' (U+{ord(character):04X})", typeface.font.name
    cause = f"the font {font} has no outline for {described}."
    if typeface.fallback:
        cause = f"neither {font} nor {typeface.fallback.name} has an outline for {described}."
    error = MissingCharacterError(f"{cause} Name a font that has one with <<font>> or <<fallback_font>>.")
    error.cause = cause  # not an argument, or the error could not be pickled out of a worker
    return error


def _visual_order(characters: Sequence[str]) -> list[tuple[int, bool]]:
    """Return each character's index, from left to right by the Unicode bidirectional algorithm, and whether
    its text runs leftwards.
    """
    classes = [unicodedata.bidirectional(character) for character in characters]
    if not _RIGHT_TO_LEFT.intersection(classes):
        return [(index, False) for index in range(len(characters))]
    from bidi import algorithm

    # `get_display` would give the order alone, and shaping needs each run's direction too.
    text = "".join("*" if kind in _UNRESOLVED else c for c, kind in zip(characters, classes, strict=True))
    line = algorithm.get_empty_storage()
    line["base_level"] = algorithm.get_base_level(text)
    line["base_dir"] = "LR"[line["base_level"]]
    algorithm.get_embedding_levels(text, line)
    for index, character in enumerate(line["chars"]):
        character["index"] = index
    algorithm.explicit_embed_and_overrides(line, False)
    algorithm.resolve_weak_types(line, False)
    algorithm.resolve_neutral_types(line, False)
    algorithm.resolve_implicit_levels(line, False)
    algorithm.reorder_resolved_levels(line, False)
    return [(character["index"], bool(character["level"] % 2)) for character in line["chars"]]
