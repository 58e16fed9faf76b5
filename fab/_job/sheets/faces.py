"""Reads a face's cell: a number, words, symbols by name, pictures by file, or several of those."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from fab._base.errors import InputError
from fab._base.units import parse_fraction
from fab._job.file_kinds import ANY_PICTURE_SUFFIXES, Picture
from fab._job.label_kinds import EMOJI, SYMBOL_NAME, Label, OneLabel, Part, Symbol, label_of
from fab._marking.symbols import GAME_ICONS, emoji_names, is_symbol_name

_BLANK = re.compile(r"[(\[]?(?:[Bb]lank|[Ee]mpty)[)\]]?")
_DECIMAL_COMMA = re.compile(r"[-+\N{MINUS SIGN}]?\d+,\d+")
_QUOTED = re.compile(r'["\u201c\u201e]([^"\u201c\u201d]*)["\u201c\u201d]')
_MARKED = re.compile(f":(?:{SYMBOL_NAME}):")
_SEPARATOR = r"\s*[,;&|\n]\s*|\s+\+\s+|(?<=[^\W\d])\+(?=[^\W\d])|\s+and\s+"
_TIMES = r"[x*\N{MULTIPLICATION SIGN}]"
_COUNT_BEFORE = re.compile(rf"([1-9]){_TIMES}?")
_COUNT_AFTER = re.compile(rf"{_TIMES}([1-9])")
_IN_WORDS = {"two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}
_LONGEST_NAME = 5  # words
_LONGEST_CELL = 400


def face_label(text: str) -> Label:
    """Return what a cell puts on its face. Paths are as they were typed."""
    if len(text) > _LONGEST_CELL:
        raise InputError(f"its {len(text):,} characters cannot go on one face.")
    if _BLANK.fullmatch(text):
        return Label()
    if _DECIMAL_COMMA.fullmatch(text):
        parse_fraction(text)  # refuses a comma that may mark thousands
        text = text.replace(",", ".")
    if re.fullmatch(r"[-+]?\d+\.\d+", text):  # a column of decimals pads its whole numbers too
        text = text.rstrip("0").rstrip(".")
    parts = list(_parts(text))
    if all(isinstance(part, str) for part in parts):
        return OneLabel().read(_QUOTED.sub(r"\1", text))
    return Label(art=parts[0]) if len(parts) == 1 and isinstance(parts[0], Path) else label_of(parts)


def _parts(text: str) -> Iterator[Part]:
    """Yield a cell's symbols and pictures, and the text between them. Text in quotes stays text."""
    for place, stretch in enumerate(_QUOTED.split(text)):
        if place % 2:  # every other stretch stood in quotes
            yield stretch
            continue
        first, *others = re.split(f"({_SEPARATOR})", stretch.strip())
        parts = _parts_of_item(first)
        for separator, item in zip(others[::2], others[1::2], strict=True):
            following = _parts_of_item(item)
            if parts and following and isinstance(parts[-1], str) and isinstance(following[0], str):
                following[0] = f"{parts.pop()}{separator}{following[0]}"  # between words, it is text too
            parts += following
        yield from parts


def _parts_of_item(item: str) -> list[Part]:
    """Return the parts of what stands between two separators. In a phrase, such as "go home", no word is a
    symbol.
    """
    words = _words(item)
    parts = _counted(_named(words, by_name=True))
    if any(isinstance(part, str) and re.search("[a-z]", part) for part in parts):
        parts = _counted(_named(words, by_name=False))
    return list(_with_words_joined(parts))


def _words(item: str) -> list[str]:
    """Split part of a cell at its spaces, with each count, emoji and name between colons as one word."""
    if not item.lower().endswith(ANY_PICTURE_SUFFIXES):
        item = re.sub(r"(?<=[^\W\d])/(?=[^\W\d])", " / ", item)  # sword/shield
        item = re.sub(r" \(x?([1-9])\)$", r" x\1", item)  # sword (2)
    # 2 x sword, 2xsword
    item = re.sub(rf"\b([1-9])\s*{_TIMES}\s+|\b([1-9]){_TIMES}(?=\w\w)", r"\1\2x ", item)
    # sword x 2, sword*2
    item = re.sub(rf"(?:\s{_TIMES}|[*\N{{MULTIPLICATION SIGN}}])\s*([1-9])\b", r" x\1", item)
    return _MARKED.sub(r" \g<0> ", _with_emoji_marked(item.replace("\N{BLACK STAR}", ":star:"))).split()


def _with_words_joined(parts: Iterable[Part]) -> Iterator[Part]:
    """Yield the parts, with each run of words as one text."""
    for is_text, group in groupby(parts, lambda part: isinstance(part, str)):
        if is_text:
            yield " ".join(map(str, group))
        else:
            yield from group


def _with_emoji_marked(text: str) -> str:
    """Return the text with each bundled emoji between colons, so that it is arranged as a symbol."""
    if "\N{ZERO WIDTH JOINER}" in text:  # it makes one picture of several, which only the font can draw
        return text
    return re.sub(f":?({EMOJI})\ufe0f?:?", lambda it: f":{it[1]}:" if it[1] in emoji_names() else it[0], text)


def _named(words: list[str], *, by_name: bool) -> list[Part]:
    """Return the words, with each run that names a picture or a symbol as that.

    Unless `by_name`, a symbol must stand between colons.
    """
    parts: list[Part] = []
    while words:
        file_ends = [
            end
            for end, word in enumerate(words, 1)
            if word.lower().rstrip(":").endswith(ANY_PICTURE_SUFFIXES)
        ]
        named = ((end, _symbol(words[:end])) for end in range(_LONGEST_NAME if by_name else 0, 0, -1))
        part: Part | None
        if _MARKED.fullmatch(words[0]):
            end, part = 1, Symbol(words[0].strip(":"))
        elif file_ends and not (_COUNT_BEFORE.fullmatch(words[0]) or _COUNT_AFTER.fullmatch(words[0])):
            end = file_ends[0]  # a file's name may have spaces, and a symbol's name among its words
            part = Picture().read(" ".join(words[:end]).strip(":"))
        else:
            end, part = next((pair for pair in named if pair[1]), (1, None))
        parts.append(part or words[0])
        words = words[end:]
    return parts


def _symbol(words: list[str]) -> Symbol | None:
    """Return the symbol that the words name, in the singular or the plural.

    With a capital only the game icons count, so that Stop and Run stay words, and in capitals none does.
    """
    typed = "-".join(words)
    name = typed.lower().replace("_", "-")
    if typed.isupper() or not name[0].isalpha():
        return None
    singulars = (name, name.removesuffix("s"), name.removesuffix("es"), re.sub("ves$", "f", name))
    found = [form for form in (*singulars, f"{name}s") if form in GAME_ICONS]
    if not found and typed.islower():
        found = list(filter(is_symbol_name, singulars))
    return Symbol(found[0]) if found else None


def _counted(parts: list[Part]) -> list[Part]:
    """Return the parts, with a symbol or a picture repeated as often as a count before or after it says."""
    found: list[Part] = []
    for part in parts:
        last = found[-1] if found else ""
        if isinstance(part, str):
            after = not isinstance(last, str) and _COUNT_AFTER.fullmatch(part)
            found += [last] * (int(after[1]) - 1) if after else [part]
        elif isinstance(last, str) and (before := _COUNT_BEFORE.fullmatch(_IN_WORDS.get(last.lower(), last))):
            found[-1:] = [part] * int(before[1])
        else:
            found.append(part)
    return found
