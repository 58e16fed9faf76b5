"""Whether a file reads as what a job calls it. No other file may be uploaded, or go into a zip."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from fab._base.errors import InputError, wording_of
from fab._job.die_job import DieJob, shape_named
from fab._marking.fonts.files import FONT_SUFFIXES, FontSource
from fab._numbering.layout_files import layout_from_fields, read_layout_fields
from fab._studio.job_archives import NamedFile
from fab._studio.worker.samples import font_sample, picture_sample
from fab._studio.worker.scratch import scratch_file

_KINDS = {"font": "font", "fallback_font": "font", "layout": "layout", "shape": "shape"}
# Pictures and shapes are read by their suffix. These two are not, so a name could be that of a program.
_SUFFIXES = {"font": (*FONT_SUFFIXES, ".svg"), "layout": (".toml",)}


def file_kind(option: str) -> str:
    """Return what the option of this key takes a file for: a font, a layout, a shape or a picture."""
    return _KINDS.get(option, "picture")


def check_file(name: str, file: NamedFile) -> None:
    """Refuse a file that does not read as its option's kind."""
    with scratch_file(PurePosixPath(name).name, file.content) as path:
        match file_kind(file.option):
            case "font":
                font_sample(FontSource(path))
            case "layout":
                read_layout_fields(path)
            case "shape":
                shape_named(path)
            case _:
                picture_sample(path)


def check_layout(name: str, content: bytes, die: DieJob) -> None:
    """Refuse a layout file that is not one of this die."""
    with scratch_file(PurePosixPath(name).name, content) as path:
        fields = read_layout_fields(path)
    try:
        layout_from_fields(name, fields, die.kind)
    except InputError as error:
        raise InputError(
            f"Choose the die that {name} is for, and drop it again. It does not suit {die.name}: "
            f"{wording_of(error)}"
        ) from None


def unreadable(files: Mapping[str, NamedFile]) -> list[str]:
    """Return the names of those files that do not read as their option's kind."""
    names = []
    for name, file in files.items():
        try:
            check_file(name, file)
        except InputError:
            names.append(name)
    return names


def harmless_name(name: str, option: str) -> str:
    """Return a file's name, with its kind's suffix added if it has another, so that nothing will run it."""
    suffixes = _SUFFIXES.get(file_kind(option))
    return name + suffixes[0] if suffixes and not name.lower().endswith(suffixes) else name
