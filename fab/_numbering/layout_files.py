"""The layout file: the value on each face, or the values around each, in TOML that people may write."""

import json
import re
import textwrap
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from fab._base.errors import InputError, about, suggest
from fab._base.kinds import listed
from fab._base.reading import read_text
from fab._base.toml_text import MAX_TOML_BYTES, parse_toml, plain_key
from fab._base.units import REROLL, face_key, parse_face_value, value_text
from fab._base.wording import a_shape
from fab._numbering.die_kind import DieKind, Placement, die_kind, sorted_levels, with_values_by_rank
from fab._numbering.neighbours import Entry, placement_from_neighbours
from fab._shapes.catalog import MAX_FACES, find_shape

FORMAT_VERSION = 1

_KEYS = ("version", "die", "shape", "found", "faces", "neighbours")
_WIDTH = 100
_MAX_VALUES_NAMED = 6


@dataclass(frozen=True)
class Layout:
    """`values[i]` goes on face i, and None marks a re-roll face. `found` says how it was found."""

    name: str
    values: Placement
    found: str = ""


class WrittenLayout(NamedTuple):
    """A layout that is written out in a job or a call. `fields` are those of a layout file, as plain data."""

    fields: dict[str, Any]


def is_layout(table: Mapping[str, object]) -> bool:
    """Return whether a TOML file's table, under plain keys, is that of a layout rather than a job."""
    return "dice" not in table and any(key in table for key in ("faces", "neighbours", "neighbors"))


def layout_text(kind: DieKind, layout: Layout) -> str:
    """Return a layout file's text, with one row of faces for each level of the die."""
    heights = kind.graph.directions[:, 2].round(6).tolist()
    rows = []
    for _, level in groupby(range(kind.graph.sides), heights.__getitem__):
        faces = list(level)
        span = f"face {faces[0] + 1}" if len(faces) == 1 else f"faces {faces[0] + 1}-{faces[-1] + 1}"
        rows.append(f"    {', '.join(_toml_value(layout.values[face]) for face in faces)},  # {span}")
    found = " \\\n".join(textwrap.wrap(layout.found, _WIDTH, break_on_hyphens=False, break_long_words=False))
    lines = [
        "# A dicefab layout. `dicefab layout show` lists each face's neighbours and its opposite.",
        f"version = {FORMAT_VERSION}",
        f'die = "{kind.name}"',
        f"shape = {json.dumps(kind.shape.name, ensure_ascii=False)}",
        *([f'found = """\n{found}"""'] if found else []),
        "faces = [",
        *rows,
        "]",
    ]
    return "\n".join(lines) + "\n"


def _toml_value(value: Fraction | None) -> str:
    """Return a face's value as a layout file writes it."""
    # A TOML float holds 15 digits and an integer 18, so anything longer is quoted to stay exact.
    if value is not None and 1000 % value.denominator == 0 and abs(value) < 10**11:
        return value_text(value)
    return f'"{REROLL if value is None else value}"'


def read_layout(path: Path, kind: DieKind) -> Layout:
    """Read a layout file, which must put exactly the die's values on the die's shape."""
    fields = read_layout_fields(path)
    with about(str(path), file=path):
        return layout_from_fields(path.stem, fields, kind)


def read_layout_fields(path: Path) -> dict[str, Any]:
    """Return a layout file's entries under plain keys, or refuse a file that is no layout of any die."""
    # A d00 shows 00, which TOML does not take for a number.
    document = parse_toml(re.sub(r"(?<=[\[,\s])00(?=\s*[,\]])", "0", read_text(path, MAX_TOML_BYTES)), path)
    with about(str(path), file=path):
        if "version" not in map(plain_key, document):
            raise InputError(f"the line `version = {FORMAT_VERSION}` is missing. Add it at the top.")
        return layout_fields(document)


def layout_from_fields(name: str, fields: Mapping[str, Any], kind: DieKind) -> Layout:
    """Return the layout that these `layout_fields` describe, or refuse it if it is not one of this die."""
    if "shape" in fields:
        _check_shape(str(fields["shape"]), kind)
    if "faces" in fields:
        written = _placement_by_faces(fields["faces"], kind)
    else:
        with about("neighbours"):
            written = _placement_by_neighbours(fields["neighbours"], fields.get("die"), kind)
    return Layout(name, _fitted_to_values(written, fields.get("die"), kind), str(fields.get("found", "")))


def written_values(fields: Mapping[str, Any]) -> Placement | None:
    """Return the value of each face, in any order; or None if the layout's `neighbours` leave some out."""
    if "faces" in fields:
        return tuple(map(parse_face_value, listed(fields["faces"])))
    entries = _entries(fields["neighbours"])
    values = tuple(entry.value for entry in entries)
    return values if all(near in values for entry in entries for near in entry.around) else None


def layout_fields(document: Mapping[Any, object]) -> dict[str, Any]:
    """Return a layout's entries under plain keys. Refuse a wrong version, or a wrong or missing key."""
    fields: dict[str, object] = {}
    for typed, content in document.items():
        if (key := plain_key(str(typed)).replace("neighbors", "neighbours")) in fields:
            raise InputError(f"'{typed}' is given twice. Keep one.")
        fields[key] = content
    if str(fields.get("version", FORMAT_VERSION)).strip() not in (f"{FORMAT_VERSION}", f"{FORMAT_VERSION}.0"):
        raise InputError(
            f"this dicefab reads layout files of version {FORMAT_VERSION}, not {fields['version']}. "
            "Correct the line, or upgrade dicefab."
        )
    for key in fields:
        if key not in _KEYS:
            raise InputError(f"a layout file has no key '{key}'. {suggest(key, _KEYS)}")
    if "faces" in fields and "neighbours" in fields:
        raise InputError("it has both `faces` and `neighbours`, which could disagree. Keep one.")
    if not is_layout(fields):
        raise InputError(
            "`faces` is missing. List the value on each face, like faces = [1, 2, 3, 4], or give each "
            "value's `neighbours`."
        )
    return fields


def _check_shape(typed: str, kind: DieKind) -> None:
    """Refuse a layout that was made for another shape than the die's."""
    if typed == kind.shape.name:  # as for a maker's own model
        return
    with about("shape"):
        shape = find_shape(typed.strip(), len(kind.values))
    family_only = ":" not in typed and shape.name.split(":")[0] == kind.shape.name.split(":")[0]
    if shape.name != kind.shape.name and not family_only:
        raise InputError(
            f"it numbers the shape {shape.name}, but this {kind.name} has the shape {kind.shape.name}. "
            f"Name the die that it was made for, with <<shape {shape.name}>>."
        )


def _placement_by_faces(entries: object, kind: DieKind) -> Placement:
    """Read the file's `faces` as one value for each face, with None for a re-roll."""
    if not isinstance(entries, list):
        raise InputError("`faces` must be a list in square brackets, like faces = [1, 2, 3, 4].")
    if len(entries) != kind.graph.sides:
        raise InputError(
            f"`faces` lists {len(entries)} values, but {a_shape(kind.shape.name)} has "
            f"{kind.graph.sides} faces. Give one for each face, and write decimals with a point."
        )
    values: list[Fraction | None] = []
    for number, entry in enumerate(entries, 1):
        with about(f"face {number}"):
            values.append(parse_face_value(entry))
    return tuple(values)


def _entries(table: object) -> list[Entry]:
    """Read the table `neighbours`. A value that is on several faces has a list of lists."""
    if not isinstance(table, Mapping) or not table:
        raise InputError("give a table from each value to those around it, like 1 = [2, 3, 5, 4].")
    entries = []
    for typed, given in table.items():
        with about(str(typed)):
            if isinstance(given, Mapping):
                raise InputError('give a list. A value with a decimal point goes in quotes, like "1.5".')
            around = listed(given)
            rings = around if around and isinstance(around[0], list | tuple) else [around]
            value = parse_face_value(typed)
            entries += [Entry(value, tuple(map(parse_face_value, listed(ring)))) for ring in rings]
    if len(entries) > MAX_FACES:
        raise InputError(f"it lists {len(entries)} faces, and no die has more than {MAX_FACES}.")
    return entries


def _placement_by_neighbours(table: object, die: object, kind: DieKind) -> Placement:
    """Return the value on each face, in the die's own values or else in those of the `die` that is named."""
    entries = _entries(table)
    written = tuple(value for entry in entries for value in (entry.value, *entry.around))
    if die is not None and not set(_zero_as_highest(written, kind)) <= set(kind.face_values):
        kind = die_kind(str(die), kind.shape)
    as_values = (_zero_as_highest((entry.value, *entry.around), kind) for entry in entries)
    return placement_from_neighbours(kind, [Entry(each[0], each[1:]) for each in as_values])


def _zero_as_highest(placement: Placement, kind: DieKind) -> Placement:
    """Read 0 as the highest value on a d10 or d00, where people write the 0 that they see."""
    if 0 in kind.values or kind.labels[-1] not in ("0", "00"):
        return placement
    return tuple(kind.values[-1] if value == 0 else value for value in placement)


def _fitted_to_values(written: Placement, die: object, kind: DieKind) -> Placement:
    """Return the placement in the die's values, or refuse it. A layout of the `die` that the file names also
    serves that die's values shifted or stretched.
    """
    placement = _zero_as_highest(written, kind)
    if Counter(placement) == Counter(kind.face_values):
        return placement
    if die is not None:
        with about("die"):
            named = die_kind(str(die), kind.shape)
        borrowed = _zero_as_highest(written, named)
        fits_named = Counter(borrowed) == Counter(named.face_values)
        if fits_named and sorted_levels(borrowed) == sorted_levels(kind.face_values):
            return with_values_by_rank(borrowed, kind.face_values)
    raise InputError(
        f"{_mismatch(placement, kind)}. Correct `faces`, or give the die these values with <<values>>."
    )


def _mismatch(placement: Placement, kind: DieKind) -> str:
    """Say which values the placement has too often, too seldom or not at all."""
    given, wanted = Counter(placement), Counter(kind.face_values)

    def fault(value: Fraction | None) -> str:
        faces = ", ".join(str(number) for number, placed in enumerate(placement, 1) if placed == value)
        if not given[value]:
            return f"{face_key(value)} is missing"
        if not wanted[value]:
            return f"{face_key(value)} (face {faces}) is not a value of this {kind.name}"
        plural = "s" if given[value] > 1 else ""
        times = {1: "once", 2: "twice"}.get(given[value], f"{given[value]} times")
        return f"{face_key(value)} appears {times} (face{plural} {faces}) but belongs on {wanted[value]}"

    faults = []
    for wrong in (list(given - wanted), list(wanted - given)):
        faults += [fault(value) for value in wrong[:_MAX_VALUES_NAMED]]
        if len(wrong) > _MAX_VALUES_NAMED:
            faults.append(f"and {len(wrong) - _MAX_VALUES_NAMED} more like that")
    return "; ".join(faults)
