"""The fonts that ship with dicefab, and the symbols that stand in for characters that a font lacks."""

import unicodedata
from functools import cache
from typing import NamedTuple

from fab._base.resources import bundled
from fab._marking.fonts.files import Font, FontSource, open_font


class NamedFont(NamedTuple):
    """One style of a font, and where to find it. Only a bundled one has a `look`, such as serif."""

    family: str
    style: str
    source: FontSource
    look: str = ""

    @property
    def name(self) -> str:
        return f"{self.family} {self.style}"


def _bundled(family: str, style: str, look: str, suffix: str = ".ttf") -> NamedFont:
    """Return the entry for a font whose file is in `fonts/`."""
    path = bundled("fonts") / f"{family.replace(' ', '')}-{style}{suffix}"
    return NamedFont(family, style, FontSource(path), look)


DEFAULT = _bundled("Barlow", "Bold", "plain")
SYMBOLS = _bundled("Noto Emoji", "Bold", "symbols")
BUNDLED = (
    DEFAULT,
    _bundled("Atkinson Hyperlegible", "Bold", "plain"),
    _bundled("Cinzel", "Bold", "serif"),
    _bundled("Alegreya", "Bold", "serif"),
    _bundled("Uncial Antiqua", "Regular", "uncial"),
    _bundled("Germania One", "Regular", "blackletter"),
    _bundled("Pirata One", "Regular", "blackletter"),
    _bundled("New Rocker", "Regular", "blackletter"),
    _bundled("Lobster", "Regular", "script"),
    _bundled("Kaushan Script", "Regular", "script"),
    _bundled("Fredoka", "SemiBold", "rounded"),
    _bundled("Black Ops One", "Regular", "stencil"),
    _bundled("Audiowide", "Regular", "science fiction"),
    _bundled("Oxanium", "Bold", "science fiction"),
    _bundled("EMS Readability", "Regular", "single stroke", ".svg"),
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
