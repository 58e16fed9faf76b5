"""What there is to choose from: shapes, fonts and symbols."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from fab._base.bars import show_progress
from fab._base.kinds import OptionValue, plain_text
from fab._marking.fonts.names import known_fonts
from fab._marking.symbols import emoji_names, icon_names
from fab._numbering.die_kind import USUAL_SHAPES
from fab._shapes.catalog import CATALOG, find_shape, kind_and_count, offers


@dataclass(frozen=True)
class ProportionEntry:
    """One measure of a shape that a maker may change. `unit` is `mm`, or nothing for a plain number."""

    key: str
    title: str
    default: float
    least: float
    most: float
    unit: str


@dataclass(frozen=True)
class ShapeEntry(OptionValue):
    """A shape or a family of shapes. `offers` are dice worth showing, each with the text for this shape.

    `proportions` are those of the first. A family's other members differ, as `proportions_by_offer` says.
    The entry itself may be given as the option `shape`.
    """

    name: str
    faces: tuple[int, ...]
    usual_size_mm: float | None
    usual_for: tuple[str, ...]
    title: str
    proportions: tuple[ProportionEntry, ...]
    stretches: bool
    fair_by: Literal["symmetry", "simulation"]
    offers: tuple[tuple[str, str], ...]
    proportions_by_offer: dict[str, tuple[ProportionEntry, ...]]

    def as_option(self) -> str:
        return self.name


@dataclass(frozen=True)
class FontEntry(OptionValue):
    """A font that is `bundled` or installed. The entry itself may be given as the option `font`."""

    name: str
    file: Path
    bundled: bool
    look: str = ""  # of a bundled font: serif, script and so on

    def as_option(self) -> str:
        return self.name


@dataclass(frozen=True)
class SymbolEntry(OptionValue):
    """A bundled symbol, as a label writes it: an emoji, or a solid icon's name between colons.

    The entry itself may be given as a label.
    """

    symbol: str
    name: str

    def as_option(self) -> str:
        return self.symbol


@show_progress("Listing shapes")
def list_shapes() -> list[ShapeEntry]:
    """Return every shape of the catalogue, with its face counts and proportions."""
    return [_shape_entry(name) for name in CATALOG]


def _shape_entry(name: str) -> ShapeEntry:
    row, shape, offered = CATALOG[name], find_shape(name), offers(name)
    counts = {text: kind_and_count(text, int(die[1:]))[1] for die, text in offered}
    proportions = {
        text: tuple(ProportionEntry(*proportion) for proportion in row.proportions_for(count))
        for text, count in counts.items()
    }
    return ShapeEntry(
        name,
        tuple(row.counts),
        None if row.is_family else shape.size.usual,
        tuple(die for die, shapes in USUAL_SHAPES.items() if any(s.split(":")[0] == name for s in shapes)),
        row.title or name,
        proportions[name],
        row.stretches,
        shape.fair_by,
        tuple(offered),
        proportions,
    )


@show_progress("Reading fonts")
def list_fonts(containing: str = "") -> list[FontEntry]:
    """Return the bundled fonts and then the installed ones, of those whose name or look holds the text."""
    by_name = {
        font.name: font
        for font in reversed(known_fonts())
        if plain_text(containing).casefold() in f"{font.name}\n{font.look}".casefold()
    }
    entries = (
        FontEntry(name, font.source.path, bool(font.look), font.look) for name, font in by_name.items()
    )
    return sorted(entries, key=lambda entry: (not entry.bundled, entry.name.casefold()))


def list_symbols(containing: str = "") -> list[SymbolEntry]:
    """Return the emoji and then the icons whose names hold every word, shortest name first; or all."""
    words = plain_text(containing).casefold().replace(":", " ").replace("-", " ").split()
    emoji = [SymbolEntry(*pair) for pair in emoji_names().items() if all(word in pair[1] for word in words)]
    # There are so many icons that a word must start one of theirs, or "sword" would find "password".
    icons = [
        SymbolEntry(f":{name}:", name.replace("-", " "))
        for name in icon_names()
        if all(f"-{word}" in f"-{name}" for word in words)
    ]
    return [
        entry
        for found in (emoji, icons)
        for entry in sorted(found, key=lambda each: len(each.name) if words else 0)
    ]
