"""The commented job file that `init` writes, made from the options' own help."""

import os
import textwrap
from pathlib import Path

from fab._base.errors import InputError
from fab._base.kinds import path_given
from fab._base.wording import capitalised
from fab._base.writing import replace_files
from fab._job.job import VERSION, Job
from fab._job.job_writer import Commented, job_text
from fab._job.options import OPTIONS
from fab._job.sources import SHEET_SUFFIXES
from fab._numbering.die_kind import STANDARD_SET

_SAMPLES = {
    "route": "resin", "size": 22, "depth": 0.8, "layout": "halves", "font": "Cinzel Bold", "weight": 0.05,
    "fit": "condense", "mark": "bar", "emboss": True, "edge": "round:0.5", "colour": "red", "ink": "gold",
    "compensate": "centroid",
}  # fmt: skip
_ROUTE_TABLE = Commented(
    {"resin": {"fins": True}, "mill": {"material": "aluminium", "depth": 0.25}},
    ["Settings for one route go in its own table, where they reach no other route:"],
    is_off=True,
)
_LAST_DIE = {
    "name": Commented(
        "my-d20", ["Any setting from above may be repeated under a die, for that die alone:"], is_off=True
    ),
    "size": Commented(24, is_off=True),
    "face": Commented(
        {"20": {"label": "CRIT", "art": "logo.svg", "scale": 0.9, "turn": 0, "offset": [0, 0]}},
        ["And the faces of one value may be changed. A label is text or a picture; art stands above it."],
        is_off=True,
    ),
}


def init_job(file: str | Path = "dice.toml") -> Path:
    """Write a commented job file, unless one of that name exists."""
    given = path_given(file, "file")
    path = given if given.suffix else Path(f"{given}.toml")
    if path.suffix.lower() in SHEET_SUFFIXES:
        raise InputError(f"init writes a job file, not a sheet. Name it like {path.stem}.toml.")
    if os.path.lexists(path):
        raise InputError(
            f"{path} already exists, and is left as it is. Give another name: dicefab init NAME.toml"
        )
    replace_files({path: commented_job_text(path.name).encode()})
    return path


def commented_job_text(name: str) -> str:
    """Return the text of a new job file called `name`, with the common options as comments."""
    heading = [
        "A dicefab job. Build it with: dicefab build " + " ".join(name.split()),
        "Take the # from the front of a setting to use it. Lengths are millimetres, and file names",
        "are relative to this file. Every flag of `dicefab build` is a setting here too.",
    ]
    document: dict[str, object] = {
        "version": Commented(VERSION, heading),
        "out": Commented("out", is_off=True),
    }
    for key, sample in _SAMPLES.items():
        option = OPTIONS[key]
        explained = f"{capitalised(option.help)} ({option.default_text})"
        document[key] = Commented(sample, textwrap.wrap(explained, 94), is_off=True)
    *others, last = ({"die": die} for die in STANDARD_SET)
    return job_text(Job(document | {"routes": _ROUTE_TABLE, "dice": [*others, last | _LAST_DIE]}))
