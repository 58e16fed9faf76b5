"""Fonts, pictures and symbols as outlines, so that no uploaded file reaches the page. Runs in the engine."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from fab._base.errors import InputError
from fab._commands.catalogue import list_symbols
from fab._job.die_job import DieJob, face_value
from fab._job.file_kinds import Picture
from fab._marking.fonts.files import FontSource
from fab._marking.fonts.names import find_font
from fab._marking.pictures import read_picture
from fab._marking.text import Typeface, set_text
from fab._report.sketches import drawing_sketch
from fab._studio.messages import shown_finding
from fab._studio.scratch import scratch_file


def font_sample(font: str | FontSource) -> dict[str, Any]:
    """Return a font's name, and its digits as an SVG path with a view box."""
    opened = find_font(font)
    digits = "".join(filter(opened.has, "1234567890"))
    if not (ink := set_text(digits, Typeface(opened, spacing=0.04))):
        return {"name": opened.name, "path": "", "box": [0, 0, 1, 1]}
    return {"name": opened.name, **drawing_sketch(ink)}


def picture_sample(path: Path, invert: bool | None = None) -> dict[str, Any]:
    """Return the part of a picture that would be cut, as an SVG path, with findings as `notes`."""
    drawing, notes = read_picture(Picture().read(path), invert)
    return {**drawing_sketch(drawing), "notes": list(map(shown_finding, notes))}


def check_upload(kind: str, name: str, content: bytes) -> None:
    """Refuse an uploaded file that cannot be drawn. It is a font if `kind` is "fonts", or else a picture."""
    with scratch_file(name, content) as path:
        if kind == "fonts":
            font_sample(FontSource(path))
        else:
            picture_sample(path)


_MAX_SYMBOLS = 36
_FAVOURITES = "💀☠🐉🐲⚔🗡🛡🏹👑🔥⚡❄🌙☀⭐✨❤🍀🌹🍄🐺🦉🐈🐙🕷🦇👁🔮💎🗝⚓🚀🎲🐾👻💥"


def symbol_samples(search: str, die: DieJob, face: str) -> dict[str, Any]:
    """Return outlines of the symbols that match `search`, which is words or the symbols themselves. They are
    drawn in the font of the die's `face`, as its label would be.
    """
    named = {entry.symbol: entry for entry in list_symbols()}
    found = [named[typed] for typed in search.strip() or _FAVOURITES if typed in named] or list_symbols(
        search
    )
    settings, fallback = die.faces[face_value(die.kind, face)], die.settings.fallback_font
    typeface = Typeface(
        find_font(settings.font, settings.font_axes), find_font(fallback) if fallback else None
    )
    shown = []
    for entry in found[:_MAX_SYMBOLS]:
        with suppress(InputError):  # a second font may lack it
            if ink := set_text(entry.symbol, typeface):
                shown.append({"symbol": entry.symbol, "name": entry.name, **drawing_sketch(ink)})
    return {"symbols": shown, "more": max(len(found) - _MAX_SYMBOLS, 0)}
