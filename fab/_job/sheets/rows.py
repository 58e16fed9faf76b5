"""Reads one row of a sheet as a die's table in a job."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._base.kinds import Switch
from fab._base.units import face_key, parse_fraction
from fab._job.die_names import file_name
from fab._job.job import Keys, SheetCell
from fab._job.label_kinds import Label
from fab._job.named_files import files_in
from fab._job.options import OPTIONS
from fab._job.sheets.dice import (
    face_entries,
    guessed_kind_findings,
    kind_in,
    likely_kind,
    reading_findings,
    sides_of,
)
from fab._job.sheets.faces import face_label
from fab._job.sheets.headings import Heading
from fab._job.sheets.mistakes import Mistakes, checked_text
from fab._job.sheets.tables import Cell
from fab._job.sheets.unread import MERGED
from fab._numbering.die_kind import die_name

_TICKS = {"1": "true", "x": "true", "y": "true", "0": "false", "n": "false"}
_NOT_IN_A_NAME = re.compile(r' *[/\\:*?"<>|.,;#!%=\n]+ *')
_TOTAL = re.compile(r"(?i)(sub|grand )?totals?( dice)?:?|sum")
_SIDES = re.compile(r"(?i)(\d+)(?:[.,]0+)?(?:[ -]sided| sides| faces)?")


class GivenOption(NamedTuple):
    """An option that a cell sets. `value` is as a job writes it."""

    key: str
    value: object
    cell: Cell


@dataclass
class DieFaces:
    """The `entries` for a die's kind and faces, the `cells` of its faces, and `findings` on how they were
    read.
    """

    entries: dict[str, Any] = field(default_factory=dict)
    cells: dict[Keys, SheetCell] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)


class DieRow:
    """The cells of one row, by their headings. Whatever is wrong in them goes to `mistakes`."""

    def __init__(self, cells: Mapping[Heading, Cell], mistakes: Mistakes) -> None:
        self._mistakes = mistakes
        faces = {int(heading.key): cell for heading, cell in cells.items() if heading.role == "face"}
        self._faces = [faces[number] for number in sorted(faces)]
        given = {heading: cell for heading, cell in cells.items() if cell.text or cell.unread}
        if all(cell.unread == MERGED for cell in list(given.values())[1:]):  # a title across the columns
            given = dict(list(given.items())[:1])
        self._options = {heading: cell for heading, cell in given.items() if heading.role == "option"}
        by_role = {heading.role: cell for heading, cell in given.items()}
        self._has_faces = "face" in by_role
        # Beside a column of names, the column Die gives the kind, as it does in a job file.
        has_names = any(heading.role == "name" for heading in cells)
        self.name_cell = by_role.get("name" if has_names else "die")
        self._typed_name = self.name_cell.text if self.name_cell else ""
        self._kind_cell = by_role.get("sides") or (by_role.get("die") if has_names else None)
        self._second_kind_cell = by_role.get("die") if has_names and "sides" in by_role else None
        self.first_cell = self.name_cell or next(iter(given.values() or cells.values()))

    @property
    def skip_reason(self) -> str:
        """Why the row is no die, such as "a total"; or ""."""
        name, options = self._typed_name, {heading.key: cell.text for heading, cell in self._options.items()}
        if _TOTAL.fullmatch(name):
            return "a total"
        if re.fullmatch(r"0+([.,]0*)?", options.get("copies", "")):
            return "no copies"
        if self._has_faces or self._kind_cell or (kind_in(name) and len(name.split()) == 1):
            return ""
        if not name:
            return "no name and no faces"
        return "" if options else "only a name"

    @property
    def looks_like_a_die(self) -> bool:
        """Whether a row that is skipped may have been meant as a die, such as "Attack d10" or "Sum"."""
        is_named_sum = self._has_faces and self._typed_name.casefold() == "sum"
        return is_named_sum or (self.skip_reason == "only a name" and bool(kind_in(self._typed_name)))

    def name(self) -> str:
        """Return the die's name, with hyphens for signs that a file's name cannot have; "" if it has none."""
        if self.name_cell:
            with self._mistakes.at(self.name_cell):
                typed = checked_text(self.name_cell).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
                return file_name(_NOT_IN_A_NAME.sub("-", typed.replace("d%", "d00")).strip("-") or typed)
        return ""

    def options(self, *, of_set: bool) -> list[GivenOption]:
        """Return the options that the row gives to the whole set if `of_set`, or else to its die."""
        found = []
        for (_, key, unit), cell in self._options.items():
            is_of_set = "die" not in OPTIONS[key].scopes
            if is_of_set == of_set:
                with self._mistakes.at(cell, key):
                    found.append(GivenOption(key, self._option_value(key, unit, cell), cell))
        return found

    def faces(self, options: Mapping[str, Any]) -> DieFaces:
        """Return the die's kind and its faces, given its other `options`."""
        labels = list(map(self._label, self._faces))
        texts = [cell.text or cell.unread for cell in self._faces]
        with self._mistakes.at(self._kind_cell or self.first_cell):
            stated = self._stated_kind(options)
            kind = stated or likely_kind(self._typed_name, texts)
            if not self._has_faces and (stated or kind_in(self._typed_name)):  # an ordinary die
                return DieFaces({"die": kind})
            if (sides := sides_of(kind)) > len(labels):
                raise InputError(f"a {kind} has {sides} faces, and the headings stop at Face {len(labels)}.")
            for cell in (cell for cell in self._faces[sides:] if cell.text):
                cause = f"a {kind} has only {sides} faces. Empty this cell, or change its sides."
                self._mistakes.add(cell, InputError(cause))
            found = DieFaces({"die": kind, **face_entries(labels[:sides], has_values="values" in options)})
            values = {**found.entries, **options}.get("values") or range(1, sides + 1)
            for value, cell in zip(values, self._faces, strict=False):
                found.cells.setdefault(("face", face_key(parse_fraction(value))), cell.at)
            if not stated:
                found.findings += guessed_kind_findings(kind, self._typed_name, texts)
            found.findings += reading_findings(labels)
            return found
        return DieFaces()

    def _option_value(self, key: str, unit: str, cell: Cell) -> object:
        """Return an option's value as a job writes it. `unit` is that of its column's numbers."""
        kind, typed = OPTIONS[key].kind, checked_text(cell)
        if unit:
            typed = _with_unit(typed, unit, is_list=not set(kind.metavar).isdisjoint(",x"))
        if key == "labels" and self._has_faces:
            raise InputError("the row has its faces already. Leave this cell empty.")
        if key == "copies":
            typed = typed.strip("xX\N{MULTIPLICATION SIGN} ") or typed
        value = kind.read(_TICKS.get(typed.lower(), typed) if isinstance(kind, Switch) else typed)
        self._mistakes.check_files(files_in({key: value}))
        return kind.written(value)

    def _stated_kind(self, options: Mapping[str, Any]) -> str | None:
        """Return the kind of die that the row gives, or that its values or labels imply; or None."""
        if self._kind_cell:
            typed = checked_text(self._kind_cell)
            sides = _SIDES.fullmatch(typed)
            if "," in typed and not sides:
                raise InputError("give each face a column of its own, headed Face 1, Face 2 and so on.")
            kind = die_name(f"d{sides[1]}" if sides else typed)
            other = kind_in(self._second_kind_cell.text) if self._second_kind_cell else None
            if other and other != kind and not (sides and sides_of(other) == sides_of(kind)):  # a d00 has 10
                raise InputError(f"the column Die says {other}, and this says {typed}. Make them agree.")
            return other or kind
        listing = options.get("values") or options.get("labels")
        return die_name(f"d{len(listing)}") if isinstance(listing, list) else None

    def _label(self, cell: Cell) -> Label:
        """Return what a face's cell shows, or a blank if it is mistaken."""
        with self._mistakes.at(cell):
            label = face_label(checked_text(cell))
            self._mistakes.check_files(label.pictures)
            return label
        return Label()


def _with_unit(typed: str, unit: str, *, is_list: bool) -> str:
    """Return a cell's text with `unit` after each number that has none. In a list, commas part numbers."""
    ends = ";x\N{MULTIPLICATION SIGN}" + ("," if is_list and ";" not in typed else "")
    return re.sub(rf"(?i)(?<=\d)(?=\s*(?:[{ends}]|$))", unit, typed)
