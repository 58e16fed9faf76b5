"""Writes a job's tables as TOML."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import PurePath
from typing import Any, NamedTuple

import tomlkit
from tomlkit.items import AoT, Table

from fab._base.units import value_text
from fab._job.job import Job, job_key

KEYS_OF_TABLES = ("face", "routes")  # keys that hold a table for each name


class Commented(NamedTuple):
    """A value in a new job, with comment lines `above` it. One that `is_off` is written as a comment."""

    value: object
    above: Sequence[str] = ()
    is_off: bool = False


def job_text(job: Job) -> str:
    """Return the job's TOML: as it was written, or else generated from its tables."""
    if job.text is not None:
        return job.text
    document = tomlkit.document()
    _fill(document, job.document)
    return tomlkit.dumps(document).lstrip("\n")


def _fill(table: Any, entries: Mapping[Any, Any]) -> None:
    """Add entries to a TOML table, plain values first, since TOML puts a value after a table inside it."""
    for key, given in sorted(
        entries.items(), key=lambda entry: job_key(entry[0]) in ("dice", *KEYS_OF_TABLES)
    ):
        noted = given if isinstance(given, Commented) else Commented(given)
        if noted.above:
            table.add(tomlkit.nl())
        for line in noted.above:
            table.add(tomlkit.comment(line))
        if noted.is_off:
            alone = {"dice": {key: noted.value}} if key == "face" else {key: noted.value}
            for line in tomlkit.dumps(alone).splitlines():
                table.add(tomlkit.comment(line))
        elif noted.value is not None:
            table.add(str(key), toml_item(job_key(key), noted.value))


def toml_item(key: str, given: Any) -> Any:
    """Return an entry's value for tomlkit, with `dice`, `face` and `routes` as tables rather than inline."""
    if key == "dice" and isinstance(given, list | tuple) and any(isinstance(die, Mapping) for die in given):
        return AoT([toml_table({"die": die} if isinstance(die, str) else die) for die in given])
    if key in KEYS_OF_TABLES and isinstance(given, Mapping):
        tables = tomlkit.table(is_super_table=True)
        for name, entries in given.items():
            tables.add(str(name), toml_table(entries))
        return tables
    return toml_value(given)


def toml_table(entries: Mapping[Any, Any]) -> Table:
    """Return the entries as a TOML table, with an empty line above it."""
    table = tomlkit.table(is_super_table=False)
    table.trivia.indent = "\n"
    _fill(table, entries)
    return table


def toml_value(given: Any) -> Any:
    """Return a value for tomlkit, in a form that fits on one line."""
    match given:
        case bool() | int() | float() | str():
            return given
        case Fraction():
            return int(given) if given.denominator == 1 else value_text(given)
        case PurePath():
            return given.as_posix()
        case Mapping():
            table = tomlkit.inline_table()
            table.update({str(key): toml_value(value) for key, value in given.items()})
            return table
    array = tomlkit.array()
    array.extend(map(toml_value, given))
    return array
