"""Fonts, pictures and symbols as outlines, so that no uploaded file reaches the page."""

from contextlib import suppress
from pathlib import Path

from fab._base.errors import InputError
from fab._commands.catalogue import list_symbols
from fab._job.die_job import DieJob, face_value
from fab._job.file_kinds import Picture
from fab._marking.fonts.files import FontSource
from fab._marking.fonts.names import find_font
from fab._marking.pictures import read_picture
from fab._marking.symbols import GAME_ICONS, symbol_drawing
from fab._marking.text import Typeface, set_text
from fab._studio.messages import shown_finding
from fab._studio.wire.catalogue import PictureSample, SymbolOffer, Symbols
from fab._studio.wire.common import Sketch
from fab._studio.worker.sketches import drawing_sketch

_MAX_SYMBOLS = 72
_FAVOURITES = "💀☠🐉🐲⚔🗡🛡🏹👑🔥⚡❄🌙☀⭐✨❤🍀🌹🍄🐺🦉🐈🐙🕷🦇👁🔮💎🗝⚓🚀🎲🐾👻💥"


def font_sample(font: str | FontSource) -> Sketch:
    """Return the outline of a font's digits."""
    opened = find_font(font)
    ink = set_text("".join(filter(opened.has, "1234567890")), Typeface(opened, spacing=0.04))
    return drawing_sketch(ink) if ink else Sketch("", (0, 0, 1, 1))


def picture_sample(path: Path, invert: bool | None = None) -> PictureSample:
    """Return the outline of the part of a picture that would be cut."""
    drawing, notes = read_picture(Picture().read(path), invert)
    return PictureSample(drawing_sketch(drawing), list(map(shown_finding, notes)))


def symbol_samples(search: str, die: DieJob, face: str) -> Symbols:
    """Return outlines of the symbols that match `search`, which is words or the symbols themselves. An emoji
    is drawn in the font of the die's `face`, as its label would be.
    """
    named = {entry.symbol: entry for entry in list_symbols()}
    if search.strip():
        found = [named[typed] for typed in search if typed in named] or list_symbols(search)
        found.sort(key=lambda entry: entry.symbol.strip(":") not in GAME_ICONS)
    else:
        icons = [f":{name}:" for name in GAME_ICONS][: _MAX_SYMBOLS // 2]
        found = [named[symbol] for symbol in (*icons, *_FAVOURITES)]
    settings, fallback = die.faces[face_value(die.kind, face)], die.settings.fallback_font
    typeface = Typeface(
        find_font(settings.font, settings.font_axes), find_font(fallback) if fallback else None
    )
    shown = []
    for entry in found[:_MAX_SYMBOLS]:
        with suppress(InputError):  # a second font may lack it
            is_icon = entry.symbol.isascii()
            ink = symbol_drawing(entry.symbol.strip(":")) if is_icon else set_text(entry.symbol, typeface)
            if ink:
                shown.append(SymbolOffer(entry.symbol, entry.name, drawing_sketch(ink)))
    return Symbols(shown, more=max(len(found) - _MAX_SYMBOLS, 0))
