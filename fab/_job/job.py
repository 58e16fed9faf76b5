"""A job as a value: what its author wrote, before any of it is judged."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from fab._base.findings import Finding
from fab._base.toml_text import parse_toml, plain_key

VERSION = 2

Keys: TypeAlias = tuple[str | int, ...]  # the keys that lead to an entry, such as ("dice", 0, "size")


class SheetCell(NamedTuple):
    """A cell of a spreadsheet: its `name`, such as C4 or Monsters!C4, and its row."""

    name: str
    row: int


@dataclass(frozen=True)
class Job:
    """A job's tables as written. `text` is their TOML, if any, and paths are relative to `file`.

    One that was read from a spreadsheet has the `cells` of its entries, and `notes` on how it was read, by
    the index of their die or under None.
    """

    document: Mapping[str, Any]
    text: str | None = None
    file: Path | None = None
    cells: Mapping[Keys, SheetCell] = field(default_factory=dict)
    notes: Mapping[int | None, Sequence[Finding]] = field(default_factory=dict)

    @staticmethod
    def of_text(text: str, file: Path | None = None) -> "Job":
        return Job(parse_toml(text, file or Path("the job")), text, file)

    @property
    def folder(self) -> Path:
        return self.file.parent if self.file else Path()

    def table(self, die: int | None = None) -> dict[str, Any]:
        """Return the entries of the set, or of the die at this index, as typed but under plain keys."""
        entries = plain_table(self.document)
        if die is None:
            return entries
        dice = entries.get("dice")
        return plain_table(dice[die] if isinstance(dice, list | tuple) and die < len(dice) else None)

    def route_table(self, route: str | None, die: int | None = None) -> dict[str, Any]:
        """Return, as `table` does, the entries that the set or a die has for this route alone."""
        return plain_table(plain_table(self.table(die).get("routes")).get(route or ""))

    def line_of(self, keys: Keys, *, or_its_table: bool = True) -> int | None:
        """Return the line number of the entry at `keys`, or else of its nearest table, or None."""
        shortest = 1 if or_its_table else len(keys)
        for length in range(len(keys), shortest - 1, -1):
            if keys[:length] in self._lines:
                return self._lines[keys[:length]]
        return None

    @cached_property
    def _lines(self) -> dict[Keys, int]:
        """The first line of each key and table, found by a scan since tomllib keeps no positions."""
        lines = {keys: cell.row for keys, cell in self.cells.items()}
        table: Keys = ()
        die = -1
        for number, line in enumerate((self.text or "").split("\n"), 1):
            if header := re.match(r"\s*(\[\[?)([^\[\],]+)\]\]?\s*(#|$)", line):
                first, *rest = _split_dotted_key(header[2])
                if header[1] == "[[" and first == "dice" and not rest:
                    die += 1
                table = (first, die, *rest) if first == "dice" and die >= 0 else (first, *rest)
                keys = table
            elif entry := re.match(r"([^=#\[{]+)=", line):
                keys = (*table, *_split_dotted_key(entry[1]))
            else:
                continue
            for length in range(1, len(keys) + 1):
                lines.setdefault(keys[:length], number)
        return lines


def job_key(typed: object) -> str:
    """Return a key's one plain spelling, whatever its case and hyphens, with "color" as "colour"."""
    return plain_key(str(typed)).replace("color", "colour")


def plain_table(given: object) -> dict[str, Any]:
    """Return a table's entries under their plain keys, or none if it is no table."""
    return {job_key(key): value for key, value in given.items()} if isinstance(given, Mapping) else {}


def _split_dotted_key(name: str) -> list[str]:
    """Return the parts of a TOML key such as dice.face."4.5", each in its plain spelling."""
    parts = re.findall(r""""([^"]*)"|'([^']*)'|([^."'\s]+)""", name)
    return [job_key("".join(part)) for part in parts] or [""]
