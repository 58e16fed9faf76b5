"""Tells a job file from a layout and from other programs' TOML, by what it holds."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

from fab._base.errors import InputError
from fab._base.reading import WORKBOOK_SUFFIXES, read_bytes
from fab._base.toml_text import MAX_TOML_BYTES
from fab._job.job import Job
from fab._job.options import OPTIONS
from fab._job.sheets.tables import csv_has_dice
from fab._job.sources import SHEET_SUFFIXES
from fab._numbering.layout_files import is_layout

_MAX_LISTED = 200
_LISTS_DICE = re.compile(r"(?im)^[^\S\n]*(\[+\s*dice|dice\s*=)")


def toml_kind(content: bytes) -> Literal["job", "layout", "other"]:
    """Return what a TOML file is. A job with a mistake in it is still a job."""
    text = content[:MAX_TOML_BYTES].decode(json.detect_encoding(content), "replace")
    if _LISTS_DICE.search(text):
        return "job"
    with suppress(InputError):
        table = Job.of_text(text).table()
        if is_layout(table):
            return "layout"
        # Other programs have tables with the names of our options, such as [tool] and [format].
        ours = {key for key in table if key in OPTIONS and not isinstance(table[key], Mapping)}
        ours |= table.keys() & {"version", "face", "routes", "out"}
        if len(ours) > len(table) / 2:
            return "job"
    return "other"


def jobs_in(folder: Path) -> list[str]:
    """Return the names of the first 200 job files and sheets of dice in `folder`, leaving out links."""
    names = []
    for path in sorted(folder.iterdir()):
        with suppress(InputError):
            if path.name.isprintable() and not path.is_symlink() and _may_be_job(path):
                names.append(path.name)
        if len(names) == _MAX_LISTED:
            break
    return names


def _may_be_job(path: Path) -> bool:
    """Return whether a file is a job or a sheet of dice. Any workbook may be, since it is slow to open."""
    suffix = path.suffix.lower()
    if suffix in WORKBOOK_SUFFIXES:
        return not path.name.startswith("~$")  # Excel's lock on an open file
    if suffix in SHEET_SUFFIXES:
        return csv_has_dice(path)
    return suffix == ".toml" and toml_kind(read_bytes(path, MAX_TOML_BYTES)) == "job"
