"""What a face shows, as a job writes it: text, a picture, or symbols between colons."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, TypeAlias

from fab._base.errors import InputError
from fab._base.kinds import HERE, Kind, listed, plain_text
from fab._base.units import parse_fraction
from fab._job.file_kinds import ANY_PICTURE_SUFFIXES, Picture
from fab._marking.arranging import MOST_SYMBOLS
from fab._marking.symbols import check_symbol_name

MAX_LABEL_LENGTH = 100

EMOJI = "[\u2190-\u3299\U0001f000-\U0001faff]"
SYMBOL_NAME = f"[a-z][a-z0-9-]*|{EMOJI}"
_NAME = rf"{SYMBOL_NAME}|[^:\s][^:\n]*(?i:{'|'.join(map(re.escape, ANY_PICTURE_SUFFIXES))})"
_BETWEEN_COLONS = re.compile(rf"(?:(?<![^\W\d])|(?<=\\n))(?P<escape>\\*):(?P<name>{_NAME}):")
NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?\d+([./]\d+)?")


class Symbol(NamedTuple):
    """A bundled icon or emoji, by its `name`. An emoji may also be its own name."""

    name: str


Part: TypeAlias = str | Symbol | Path  # text, a symbol or a picture


class Label(NamedTuple):
    """What one face shows: `text`, or `parts` that arrange themselves. The picture `art` stands above either.
    A blank face has none of them.
    """

    text: str = ""
    art: Path | None = None
    parts: tuple[Part, ...] = ()

    def __str__(self) -> str:
        runs = ((name, len(list(run))) for name, run in groupby(map(_name_of, self.parts)))
        names = (f"{name} x{count}" if count > 1 else name for name, count in runs)
        return self.text or " ".join(names) or (self.art.name if self.art else "")

    @property
    def pictures(self) -> list[Path]:
        """The files of all its pictures."""
        return [each for each in (self.art, *self.parts) if isinstance(each, Path)]


NO_LABELS = (Label(),)  # what an empty list of labels reads as: every face is blank


def escaped(text: str) -> str:
    """Return text in the form in which none of it is taken for a symbol."""
    return _BETWEEN_COLONS.sub(r"\\\g<0>", text)


class OneLabel(Kind[Label]):
    """A face's text, with any symbols and pictures between colons; or a picture, if it ends as one's name."""

    metavar, annotation = "TEXT|FILE", "str | int | Path"
    schema = {"type": ["string", "number"], "x-kind": "label"}

    def read(self, given: object, folder: Path = HERE) -> Label:
        typed = plain_text(given)
        if typed.lower().endswith(ANY_PICTURE_SUFFIXES):
            return Label(art=Picture().read(typed, folder))
        _check_length(typed, MOST_SYMBOLS * MAX_LABEL_LENGTH)
        return label_of(list(_parts(re.sub(r"\\n|\r\n?", "\n", typed).replace("\t", " "), folder)))

    def written(self, value: Label) -> object:
        return (
            value.art.as_posix() if value.art else " ".join(map(_written_part, value.parts or [value.text]))
        )


class Labels(Kind[tuple[Label, ...]]):
    """A list of labels, one for each of the die's values."""

    metavar, annotation = "LIST", "str | Iterable[str | int | Path | OptionValue]"
    schema = {"type": ["array", "string"], "items": OneLabel().schema, "x-kind": "list"}

    def read(self, given: object, folder: Path = HERE) -> tuple[Label, ...]:
        items = given.split(",") if isinstance(given, str) and "," in given else listed(given)
        return tuple(OneLabel().read(item, folder) for item in items)

    def written(self, value: tuple[Label, ...]) -> object:
        return list(map(OneLabel().written, value))


def label_of(parts: Sequence[Part]) -> Label:
    """Return the label of these parts, or refuse too many or too long ones, or an unknown symbol."""
    texts = [part for part in parts if isinstance(part, str)]
    _check_length("".join(texts), MAX_LABEL_LENGTH)
    if (symbols := len(parts) - len(texts)) > MOST_SYMBOLS:
        raise InputError(f"a face has room for {MOST_SYMBOLS} symbols, not {symbols}. Use a number.")
    for part in parts:
        if isinstance(part, Symbol):
            check_symbol_name(part.name)
    if not symbols:
        return Label("".join(texts))
    return Label(
        parts=tuple(filter(None, (part.strip() if isinstance(part, str) else part for part in parts)))
    )


def number_shown(label: Label) -> Fraction | None:
    """Return the number that is all of a label's text, or None."""
    with suppress(InputError):
        return parse_fraction(label.text) if NUMBER.fullmatch(label.text) else None
    return None


def _name_of(part: Part) -> str:
    """Return a part's text, or the name of its symbol or its file."""
    return part if isinstance(part, str) else part.name


def short_name_of(part: Part) -> str:
    """Return what a player calls a part: its text, its symbol's name, or its file's without the suffix."""
    return part.stem if isinstance(part, Path) else _name_of(part)


def _written_part(part: Part) -> str:
    """Return one part of a label as a job writes it."""
    if isinstance(part, str):
        return escaped(part)
    return f":{part.as_posix() if isinstance(part, Path) else part.name}:"


def _parts(typed: str, folder: Path) -> Iterator[Part]:
    """Yield the text before each symbol or picture, and that itself; and then the text after the last."""
    text, start = "", 0
    for match in _BETWEEN_COLONS.finditer(typed):
        text, start, name = text + typed[start : match.start()], match.end(), match["name"]
        if match["escape"]:
            text += match[0][1:]
            continue
        yield from (text, Picture().read(name, folder) if "." in name else Symbol(name))
        text = ""
    yield text + typed[start:]


def _check_length(text: str, most: int) -> None:
    if len(text) > most:
        raise InputError(
            f"a label may have {MAX_LABEL_LENGTH} characters, and '{text[:20]}...' has {len(text)}."
        )
