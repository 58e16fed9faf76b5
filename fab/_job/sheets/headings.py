"""What the heading of each column means."""

import re
from difflib import get_close_matches
from typing import Literal, NamedTuple

from fab._base.errors import InputError
from fab._job.job import job_key
from fab._job.options import OPTIONS

_FACE = re.compile(r"(?:face|side|f)?[_#.]*(\d{1,4})(?:\.0+)?")
_UNIT = re.compile(r"(.*?)\s*[(\[](.*)[)\]]")
MOST_COLUMNS = 300
_LENGTH_UNITS = {
    **{unit: unit for unit in ("mm", "cm", "in", "thou", "um")},
    **dict.fromkeys(("millimetres", "millimeters"), "mm"),
    **dict.fromkeys(("centimetres", "centimeters"), "cm"),
    **dict.fromkeys(("inch", "inches", '"'), "in"),
    **dict.fromkeys(("microns", "\N{GREEK SMALL LETTER MU}m"), "um"),
}
_FEED_UNITS = {**{f"{typed}/min": unit for typed, unit in _LENGTH_UNITS.items()}, "ipm": "in"}


class Heading(NamedTuple):
    """What a column holds. `key` is an option's key, or a face's number from 1; `unit` is that of its
    numbers.
    """

    role: Literal["die", "name", "sides", "face", "option", "remark", "unknown"]
    key: str = ""
    unit: str = ""


_HEADINGS = {
    **{job_key(row.title): Heading("option", key) for key, row in OPTIONS.items() if "set" in row.scopes},
    **{key: Heading("option", key) for key in OPTIONS},
    **dict.fromkeys(
        ("quantity", "qty", "count", "amount", "number_of_copies", "number_of_dice", "#_per_box", "per_box"),
        Heading("option", "copies"),
    ),
    **dict.fromkeys(("die_colour", "dice_colour", "body_colour"), Heading("option", "colour")),
    **dict.fromkeys(("ink_colour", "symbol_colour", "text_colour"), Heading("option", "ink")),
    **dict.fromkeys(("die", "dice"), Heading("die")),
    **dict.fromkeys(("name", "die_name", "dice_name"), Heading("name")),
    **dict.fromkeys(("sides", "faces", "kind", "die_type"), Heading("sides")),
    **dict.fromkeys(("note", "notes", "comment", "comments", "description", "remarks"), Heading("remark")),
}


def is_header(cells: list[str]) -> bool:
    """Return whether a row heads dice: it has several faces, or a column of names and another known one."""
    words = [_word_and_unit(cell)[0] for cell in cells[:MOST_COLUMNS] if cell]
    faces = [word for word in words if _FACE.fullmatch(word)]
    roles = [_HEADINGS[word].role for word in words if word in _HEADINGS]
    has_names = "die" in roles or "name" in roles
    return sum(not word[0].isdecimal() for word in faces) > 1 or (has_names and len(faces) + len(roles) > 1)


def names_faces(cells: list[str]) -> bool:
    """Return whether a row has the headings Face 1 and Face 2, which no die would have on its faces."""
    return {"face_1", "face_2"} <= {_word_and_unit(cell)[0].replace("side", "face") for cell in cells}


def may_be_setting(text: str) -> bool:
    """Return whether an unknown heading has a word that could mean a setting, such as colour."""
    words = re.split(r"[\W_]+", job_key(text[:100]))
    return "#" in text or any(word in _HEADINGS or word in ("per", "number") for word in words)


def _word_and_unit(text: str) -> tuple[str, str]:
    """Return a heading in its plain spelling, and apart from it any unit in brackets."""
    bare, unit = match.groups() if (match := _UNIT.fullmatch(text[:100].strip())) else (text[:100], "")
    return job_key(bare.rstrip(":")), unit


def read_heading(text: str) -> Heading:
    """Return what a heading means. Refuse one that is nearly a known one, or an option of one face."""
    word, unit = _word_and_unit(text)
    if face := _FACE.fullmatch(word):
        return Heading("face", str(int(face[1])))
    if not (heading := _HEADINGS.get(word)):
        if near := get_close_matches(word, [*_HEADINGS, *(f"face_{n}" for n in range(1, 21))], 1, cutoff=0.8):
            meant = near[0].replace("_", " ").capitalize()
            raise InputError(
                f"the heading '{text}' is not known. Did you mean {meant}? If not, call it Notes."
            )
        return Heading("unknown")
    if heading.key and "set" not in OPTIONS[heading.key].scopes:
        raise InputError(f"{heading.key} is a setting of one face, and cannot be a column. Call it Notes.")
    return heading._replace(unit=_length_unit(heading.key, unit)) if heading.key and unit else heading


def _length_unit(key: str, bracketed: str) -> str:
    """Return the unit of length that the brackets in an option's heading give, or "" for millimetres or a
    remark. For a length or a feed, refuse anything else. A feed's unit may lack its "/min".
    """
    typed = re.sub(r"^in (?=\w)|[\s.]", "", bracketed.strip().casefold())  # as in "in mm"
    own_unit = "mm" if key == "edge" else OPTIONS[key].kind.schema.get("x-unit")
    known = _LENGTH_UNITS | _FEED_UNITS if own_unit == "mm/min" else _LENGTH_UNITS
    if typed not in known and own_unit in ("mm", "mm/min"):
        inches = own_unit.replace("mm", "in")
        raise InputError(
            f"'{bracketed}' is not a unit of <<{key}>>. Write {own_unit} or {inches}, or leave it out."
        )
    return known.get(typed, "").replace("mm", "")
