"""How a message names an option, so that the command line and the studio can each spell it its own way.

A message says `<<text_height>>`, or with a value `<<edge round:0.5>>`. It names a command
as `<<command rolls>>`.
"""

import re
from collections.abc import Callable, Sequence
from typing import TypeAlias

Spelling: TypeAlias = Callable[[str, str], str]  # takes the option's key, and its value or ""

COMMAND = "command"

_MENTION = re.compile(r"<<([a-z_]+)(?: ([^<>]*))?>>")
# Characters by which text from a file could move the cursor, recolour the screen or reverse a line.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_KEYS_WITHOUT_FLAGS = ("label", "art", "art_above", "invert", "across", "from_set")  # set only for a face
_KEYS_OF_FREE_TEXT = ("column", "sheet", "font")  # words that a shell may need in quotes
_IRREGULAR_FLAGS = {"out": "-o", "output": "-o", "read_as": "--as", "readings": "--across"}


def spelt(wording: str, spelling: Spelling) -> str:
    """Return a message with each option that it names written out by `spelling`."""
    return _MENTION.sub(lambda mention: spelling(mention[1], mention[2] or ""), wording)


def mentions(wording: str) -> list[tuple[str, str]]:
    """Return the key and the value, or "", of each option that a message names."""
    return _MENTION.findall(wording)


def as_key(key: str, value: str) -> str:
    """Return an option as a job file has it, such as `depth = 0.5`."""
    if key == COMMAND:
        return f"`dicefab {value}`"
    return f"{key} = {value}" if value else key


def as_flag(key: str, value: str = "") -> str:
    """Return an option as a flag, such as `--depth 0.5`. Errors and findings hold this spelling."""
    if key == COMMAND:
        return as_key(key, value)
    if key in _KEYS_WITHOUT_FLAGS:
        return f"`{as_key(key, value)}`"
    if key in _KEYS_OF_FREE_TEXT and re.search(r"[^\w,.-]", value):
        value = f'"{value}"'
    return f"{_IRREGULAR_FLAGS.get(key, '--' + key.replace('_', '-'))} {value}".rstrip()


def capitalised(text: str) -> str:
    """Return the text with a capital first letter. Unlike `str.capitalize`, it leaves the rest alone."""
    return text[:1].upper() + text[1:]


def on_one_line(label: str) -> str:
    """Return a face's label as a table shows it: without line breaks, or as "blank" if it is empty."""
    return " ".join(label.split()) or "blank"


def with_article(noun: str) -> str:
    """Return the noun after "a" or "an", as in "an octahedron" or "an 80 degree V-bit"."""
    starts_with_vowel = re.match(r"(?i)[aeio]|8|1[18](?!\d)", noun)
    return f"{'an' if starts_with_vowel else 'a'} {noun}"


def count_with_noun(count: int, noun: str) -> str:
    """Return text such as "1 part" or "3 parts"."""
    return f"{count} {noun}s" if count > 1 else f"{count} {noun}"


def a_shape(name: str) -> str:
    """Return a shape's name after "a" or "an". One of a family, such as prism:5, is "a 5-sided prism"."""
    family, _, sides = name.partition(":")
    return with_article(f"{sides}-sided {family}" if sides.isdigit() else name)


def span_text(low: float, high: float, form: str) -> str:
    """Return text such as "0.40 to 0.85", or one figure if both read the same in the format `form`."""
    return " to ".join(dict.fromkeys((format(low, form), format(high, form))))


def first_few(names: Sequence[str], most: int) -> str:
    """Return text such as "1, 2, 3", or "1, 2 and more" if there are over `most` names."""
    return ", ".join(names[:most]) + (" and more" if len(names) > most else "")


def in_a_list(names: Sequence[str]) -> str:
    """Return names as a sentence lists them, such as "d4, d6 and d8"."""
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def told_apart(names: Sequence[str], joint: str = "-") -> list[str]:
    """Return the names with those that repeat numbered, as `d20-1` and `d20-2`."""
    return [
        f"{name}{joint}{names[: place + 1].count(name)}" if names.count(name) > 1 else name
        for place, name in enumerate(names)
    ]


def printable(text: str) -> str:
    """Return `text` with each control character spelt out, as `\\x1b`. Tabs and line feeds stay."""
    return _CONTROL.sub(lambda control: control[0].encode("unicode_escape").decode(), text)
