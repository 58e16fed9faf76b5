"""A job as a value: what its author wrote, before any of it is judged."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from fab._base.errors import InputError
from fab._base.kinds import described, path_given
from fab._base.reading import read_text
from fab._base.toml_text import MAX_TOML_BYTES, parse_toml, plain_key

VERSION = 2

Keys: TypeAlias = tuple[str | int, ...]  # the way to an entry, such as ("dice", 0, "size")


@dataclass(frozen=True)
class Job:
    """A job's tables as written. `text` is their TOML, if any, and paths are relative to `file`."""

    document: Mapping[str, Any]
    text: str | None = None
    file: Path | None = None

    @staticmethod
    def of_text(text: str, file: Path | None = None) -> "Job":
        return Job(parse_toml(text, file or Path("the job")), text, file)

    @staticmethod
    def of_file(path: Path) -> "Job":
        """Read a job file. A model, an archive or an empty file is refused with advice."""
        if path.suffix.lower() != ".toml" and _is_model(path):
            raise InputError(f"{path} is a model, not a job file. To measure it, run: dicefab check {path}")
        if path.suffix.lower() == ".zip":
            raise InputError(
                f"{path} is an archive. Unpack it and name the job file in it, or run: dicefab studio {path}"
            )
        job = Job.of_text(read_text(path, MAX_TOML_BYTES, exact=True), path)
        if not job.document:
            raise InputError(f"{path} holds no settings. `dicefab init` writes a job file to start from.")
        return job

    @staticmethod
    def of_arguments(words: Sequence[object]) -> "Job":
        """Make a job from a command's arguments: the names of dice, or else one job file or mapping."""
        for word in words:
            if not isinstance(word, str | os.PathLike | Mapping):
                raise InputError(
                    f'{described(word)} is neither a die nor a job. Give names such as "d6", "d20" one by '
                    "one, or a job file, or a mapping with a job's keys."
                )
        jobs = [word for word in words if not isinstance(word, str) or re.search(r"[./\\]", word)]
        if not jobs:
            return Job({"dice": list(words)} if words else {})
        job = jobs[0]
        if len(words) > 1:
            named = "the job" if isinstance(job, Mapping) else f"the job file {job}"
            raise InputError(f"give either {named} or the names of dice, not both.")
        return Job(job) if isinstance(job, Mapping) else Job.of_file(path_given(job, "job"))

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
        ways = (keys[:length] for length in range(len(keys), shortest - 1, -1))
        return next((self._lines[way] for way in ways if way in self._lines), None)

    @cached_property
    def _lines(self) -> dict[Keys, int]:
        """The first line of each key and table, found by a scan since tomllib keeps no positions."""
        lines: dict[Keys, int] = {}
        table: Keys = ()
        die = -1
        for number, line in enumerate((self.text or "").split("\n"), 1):
            if header := re.match(r"\s*(\[\[?)([^\[\],]+)\]\]?\s*(#|$)", line):
                first, *rest = _split_dotted_key(header[2])
                die += header[1] == "[[" and [first, *rest] == ["dice"]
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
    parts = re.findall(r""""([^"]*)"|'([^']*)'|([^."'\s]+)""", name)
    return [job_key("".join(part)) for part in parts] or [""]


def _is_model(path: Path) -> bool:
    """Return whether the file's suffix is that of a 3D model which `check` reads."""
    from fab._measure.models.open_model import SUFFIXES

    return path.suffix.lower() in SUFFIXES
