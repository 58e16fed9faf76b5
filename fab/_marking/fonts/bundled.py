"""The fonts that ship with dicefab, and the symbols that stand in for characters that a font lacks."""

import unicodedata
from functools import cache
from typing import NamedTuple

from fab._base.resources import bundled
from fab._marking.fonts.files import Font, FontSource, open_font


class BundledFont(NamedTuple):
    """A font in `fonts/`. `look` is the word that lists describe it by, such as serif."""

    family: str
    style: str
    look: str
    suffix: str = ".ttf"

    @property
    def name(self) -> str:
        return f"{self.family} {self.style}"

    @property
    def source(self) -> FontSource:
        return FontSource(bundled("fonts") / f"{self.family.replace(' ', '')}-{self.style}{self.suffix}")


DEFAULT = BundledFont("Barlow", "Bold", "plain")
SYMBOLS = BundledFont("Noto Emoji", "Bold", "symbols")
STROKES = BundledFont("EMS Readability", "Regular", "single stroke", ".svg")
BUNDLED = (
    DEFAULT,
    BundledFont("Atkinson Hyperlegible", "Bold", "plain"),
    BundledFont("Cinzel", "Bold", "serif"),
    BundledFont("Alegreya", "Bold", "serif"),
    BundledFont("Uncial Antiqua", "Regular", "uncial"),
    BundledFont("Germania One", "Regular", "blackletter"),
    BundledFont("Pirata One", "Regular", "blackletter"),
    BundledFont("New Rocker", "Regular", "blackletter"),
    BundledFont("Lobster", "Regular", "script"),
    BundledFont("Kaushan Script", "Regular", "script"),
    BundledFont("Fredoka", "SemiBold", "rounded"),
    BundledFont("Black Ops One", "Regular", "stencil"),
    BundledFont("Audiowide", "Regular", "science fiction"),
    BundledFont("Oxanium", "Bold", "science fiction"),
    STROKES,
    SYMBOLS,
)


@cache
def symbol_font() -> Font:
    return open_font(SYMBOLS.source)


def named_symbols() -> dict[str, str]:
    """Return each bundled symbol's Unicode name in small letters, by character."""
    characters = map(chr, sorted(symbol_font().shaper.face.unicodes))
    names = {each: unicodedata.name(each, "") for each in characters if unicodedata.category(each) == "So"}
    return {each: name.lower() for each, name in names.items() if not name.startswith(("REGIONAL", "EMOJI"))}
