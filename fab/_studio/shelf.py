"""The files that a job in the studio may use: those dropped on the page, and those in its own folder."""

import re
from collections.abc import Mapping
from itertools import count
from pathlib import Path, PurePosixPath

from fab._base.errors import InputError
from fab._base.reading import read_bytes
from fab._base.writing import replace_files
from fab._job.die_job import DieJob
from fab._job.paths import with_paths
from fab._numbering.layouts import is_file
from fab._numbering.presets import PRESETS
from fab._studio.guard import MAX_UPLOAD_BYTES


class Shelf:
    """`dropped` holds files under the names that they will have beside the job, once it is saved."""

    def __init__(self, dropped: Path, own: Path | None) -> None:
        self._dropped, self._own = dropped, own

    def find(self, name: Path) -> Path:
        """A job may have come from anyone, so it gets at nothing else."""
        for folder in (self._own, self._dropped):
            if folder and not _is_within(folder / name, folder):
                raise InputError(
                    f"{name.as_posix()} lies outside the job's folder, and the studio reads nothing there. "
                    "Drop the file onto this page instead."
                )
            if folder and is_file(str(folder / name)):
                return folder / name
        raise InputError(f"{name.as_posix()} is not in the job's folder. Drop the file onto this page.")

    def read(self, name: Path) -> bytes:
        return read_bytes(self.find(name), MAX_UPLOAD_BYTES)

    def located(self, die: DieJob) -> DieJob:
        def found(key: str, name: Path) -> Path:
            try:
                return self.find(name)
            except InputError as error:
                raise InputError(str(error), option=key) from None

        layout = die.entries.get("layout")
        # A bare name that is no preset would be tried as a file, in the server's folder.
        if isinstance(layout, str) and layout not in PRESETS and is_file(layout):
            raise InputError(f"unknown layout '{layout}'. Choose a preset, or a .toml file.", option="layout")
        return with_paths(die, found)

    def add(self, folder: str, typed: str, content: bytes) -> str:
        """The name by which the job can use it. No file with other content is ever replaced."""
        name = PurePosixPath(typed.replace("\\", "/"))
        stem = re.sub(r"[^\w-]+", "-", name.stem).strip("-")[:60] or "file"
        for copy in count(1):
            free = Path(folder, f"{stem}{f'-{copy}' if copy > 1 else ''}{name.suffix.lower()}")
            places = [base / free for base in (self._dropped, self._own) if base]
            if all(
                not place.exists() or (place.is_file() and place.read_bytes() == content) for place in places
            ):
                break
        replace_files({self._dropped / free: content})
        return free.as_posix()

    def stock(self, files: Mapping[str, bytes]) -> None:
        """Takes a job's files under the names that it uses."""
        for name in files:
            if not _is_within(self._dropped / name, self._dropped):
                raise InputError(f"it names the file {name}, outside its own folder.")
        replace_files({self._dropped / name: content for name, content in files.items()})


def _is_within(path: Path, folder: Path) -> bool:
    try:
        return path.resolve().is_relative_to(folder.resolve())
    except (OSError, ValueError, RuntimeError):
        return False
