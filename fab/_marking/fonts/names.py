"""The bundled fonts, and finding a font by name among those and the installed ones. None is substituted."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from fab._base.errors import InputError, suggest
from fab._base.reading import read_bytes
from fab._base.resources import bundled
from fab._marking.fonts.files import (
    FONT_SUFFIXES,
    MAX_FONT_BYTES,
    Axes,
    Font,
    FontSource,
    font_faces,
    named_styles,
    open_font,
)

_PLAIN_STYLES = ("regular", "book", "roman", "normal", "medium")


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
DEFAULT_FONT = DEFAULT.name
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


def locate_font(typed: str, folder: Path) -> str | FontSource:
    """Return the font file that `typed` names (`fonts.ttc#2` picks one), or else the name to look up."""
    numbered = re.fullmatch(r"(.*)#(\d{1,4})", typed, re.DOTALL)
    file, index = (numbered[1], int(numbered[2])) if numbered else (typed, 0)
    if file.lower().endswith(FONT_SUFFIXES) or "/" in file or os.path.isfile(folder / file):  # noqa: PTH113
        return FontSource(folder / os.path.expanduser(file), index)  # noqa: PTH111
    return typed


def find_font(font: str | FontSource, axes: Axes = ()) -> Font:
    """Open a font by its name or its file, with `axes` set on top of its style's own."""
    source = _by_name(font) if isinstance(font, str) else font
    return open_font(replace(source, axes=source.axes + axes))


def known_fonts() -> list[NamedFont]:
    """List the bundled fonts, and then every style of the installed ones."""
    return [*BUNDLED, *_fonts_under(_system_folders())]


def _by_name(name: str) -> FontSource:
    """Find a named font. Bundled ones come first, so that a job gives the same dice on every machine.

    A family's name alone means its plainest style, so for a bundled bold the installed ones are asked first.
    """
    found = _best_match(name, BUNDLED)
    is_family = found and _folded(name) == _folded(found.family)
    if not found or (is_family and found.style != "Regular" and found.name != DEFAULT_FONT):
        found = _best_match(name, _fonts_under(_system_folders())) or found
    if found:
        return found.source
    names = [name for font in known_fonts() for name in (font.family, font.name)]
    raise InputError(
        f"unknown font '{name}'. {suggest(name, names)} See <<command fonts>>, or give a font file."
    )


def _best_match(name: str, fonts: Iterable[NamedFont]) -> NamedFont | None:
    """Return the font with this full name, or else the plainest style of this family, or None."""
    wanted = _folded(name.replace(":style=", " "))
    matches = [font for font in fonts if wanted in (_folded(font.name), _folded(font.family))]

    def rank(font: NamedFont) -> tuple[bool, int, int]:
        style = _folded(font.style)
        plainness = _PLAIN_STYLES.index(style) if style in _PLAIN_STYLES else len(_PLAIN_STYLES)
        return _folded(font.name) != wanted, plainness, len(style)

    return min(matches, key=rank, default=None)


def _folded(name: str) -> str:
    """Return a name in small letters, without spaces, hyphens or underscores, for comparing."""
    return re.sub(r"[\s_-]+", "", name.casefold())


@cache
def _fonts_under(folders: tuple[Path, ...]) -> tuple[NamedFont, ...]:
    """Return every style of every font file in these folders, at any depth."""
    fonts = []
    paths = (path for folder in folders for path in sorted(folder.rglob("*")))
    for path in (path for path in paths if path.suffix.lower() in FONT_SUFFIXES):
        with suppress(InputError):  # one damaged font must not hide the rest
            for index, face in enumerate(font_faces(read_bytes(path, MAX_FONT_BYTES), path)):
                for family, style, axes in named_styles(face):
                    fonts.append(NamedFont(family, style, FontSource(path, index, axes)))
    return tuple(fonts)


def _system_folders() -> tuple[Path, ...]:
    """Return the folders in which Linux, macOS and Windows keep fonts, whether or not they exist here."""
    home, env = Path.home(), os.environ
    shared = env.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    data = [env.get("XDG_DATA_HOME") or home / ".local/share", *filter(None, shared.split(":"))]
    windows = {"LOCALAPPDATA": "Microsoft/Windows/Fonts", "WINDIR": "Fonts"}
    folders = [
        *(Path(folder) / "fonts" for folder in data),
        home / ".fonts",
        *(Path(root) / "Library/Fonts" for root in (home, "/", "/System")),
        *(Path(env[variable]) / inner for variable, inner in windows.items() if variable in env),
    ]
    return tuple(dict.fromkeys(folders))
