"""The files that a job in the studio may use: those dropped on the page, and those in its own folder."""

import re
from collections.abc import Mapping
from itertools import count
from pathlib import Path, PurePosixPath

from fab._base.errors import InputError
from fab._base.reading import read_bytes
from fab._base.writing import replace_files
from fab._job.die_job import DieJob
from fab._job.named_files import with_paths
from fab._numbering.layout_lookup import is_file
from fab._numbering.presets import PRESETS
from fab._studio.guard import MAX_UPLOAD_BYTES


class FileStore:
    """Finds a job's files, first in `job_folder` (None for a job never saved) and then in `uploads`. An
    upload has the name that it will have beside the job, once that is saved.
    """

    def __init__(self, uploads: Path, job_folder: Path | None) -> None:
        self._uploads, self._job_folder = uploads, job_folder

    def find(self, name: Path) -> Path:
        """Return where the named file is. A job may come from anyone, so paths that lead out are refused."""
        for folder in (self._job_folder, self._uploads):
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
        """Return the die with each file name in its settings replaced by the file's real path."""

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
        """Store an upload in `folder`, and return its name for the job. No other content is replaced."""
        name = PurePosixPath(typed.replace("\\", "/"))
        stem = re.sub(r"[^\w-]+", "-", name.stem).strip("-")[:60] or "file"
        for copy in count(1):
            free = Path(folder, f"{stem}{f'-{copy}' if copy > 1 else ''}{name.suffix.lower()}")
            places = [base / free for base in (self._uploads, self._job_folder) if base]
            if all(
                not place.exists() or (place.is_file() and place.read_bytes() == content) for place in places
            ):
                break
        replace_files({self._uploads / free: content})
        return free.as_posix()

    def add_all(self, files: Mapping[str, bytes]) -> None:
        """Store a job's files under exactly the names that it uses."""
        for name in files:
            if not _is_within(self._uploads / name, self._uploads):
                raise InputError(f"it names the file {name}, outside its own folder.")
        replace_files({self._uploads / name: content for name, content in files.items()})


def _is_within(path: Path, folder: Path) -> bool:
    """Return whether a path lies inside a folder, once all links are followed."""
    try:
        return path.resolve().is_relative_to(folder.resolve())
    except (OSError, ValueError, RuntimeError):
        return False
