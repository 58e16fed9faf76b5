"""The files that a job in the studio may use: those dropped on the page, and those in its own folder."""

import os
import re
from collections.abc import Container, Iterable, Mapping
from pathlib import Path, PurePosixPath

from fab._base.errors import InputError, Remedy, placed
from fab._base.reading import is_file, read_bytes
from fab._base.writing import replace_files
from fab._job.die_job import DieJob
from fab._job.die_names import numbered_names
from fab._job.named_files import files_in, with_paths
from fab._numbering.presets import PRESETS
from fab._studio.guard import MAX_UPLOAD_BYTES


class FileStore:
    """Finds a job's files in `uploads`, where each has the name that it will have beside the job, and in the
    folder `home` if the job `has_file` there. An upload comes first, until it is among `saved_uploads`.
    """

    def __init__(self, uploads: Path, home: Path, saved_uploads: Container[str], *, has_file: bool) -> None:
        self._uploads, self._home = uploads, home
        self._saved_uploads, self._has_file = saved_uploads, has_file

    def find(self, name: Path) -> Path:
        """Return where the named file is. A job may come from anyone, so paths that lead out are refused."""
        uploaded = self._uploads / name
        is_uploaded = _is_within(uploaded, self._uploads) and is_file(str(uploaded))
        if is_uploaded and name.as_posix() not in self._saved_uploads:
            return uploaded
        folder = self._home if self._has_file else self._uploads
        if not _is_within(folder / name, folder):
            raise InputError(
                f"{name.as_posix()} lies outside the job's folder, and the studio reads nothing there. "
                "Drop the file onto this page instead."
            )
        if is_file(str(folder / name)):
            return folder / name
        if is_uploaded:
            return uploaded
        raise InputError(f"{name.as_posix()} is not in the job's folder. Drop the file onto this page.")

    def missing(self, names: Iterable[Path]) -> list[Path]:
        """Return those of the names at which no file is found."""
        missing = []
        for name in names:
            try:
                self.find(name)
            except InputError:
                missing.append(name)
        return missing

    def awaited(self, names: Iterable[Path]) -> list[Path]:
        """Return those of the missing names under which a dropped file can be kept."""
        return [name for name in self.missing(names) if _is_within(self._uploads / name, self._uploads)]

    def only_uploaded(self, names: Iterable[Path]) -> list[Path]:
        """Return those of the names that mean an upload, and that `home` lacks."""
        absent = [name for name in names if not os.path.lexists(self._home / name)]
        missing = self.missing(absent)
        return [name for name in absent if name not in missing]

    def plain_name(self, name: Path) -> str:
        """Return a file's name from the job's folder, where it was given from the root or by way of `..`."""
        if not name.is_absolute() and ".." not in name.parts:
            return name.as_posix()
        found = self.find(name).resolve()
        folder = self._uploads if _is_within(found, self._uploads) else self._home
        return found.relative_to(folder.resolve()).as_posix()

    def read(self, name: Path) -> bytes:
        return read_bytes(self.find(name), MAX_UPLOAD_BYTES)

    def located(self, die: DieJob) -> DieJob:
        """Return the die with each file name in its settings replaced by the file's real path."""

        def found(key: str, name: Path) -> Path:
            try:
                return self.find(name)
            except InputError as error:
                face = _face_naming(die, key, name)
                without: Remedy = {key: None} if face is None else {"face": {face: {key: None}}}
                raise placed(InputError(str(error), option=key, remedies=[without]), face=face) from None

        layout = die.entries.get("layout")
        # A bare name that is no preset would be tried as a file, in the server's folder.
        if isinstance(layout, str) and layout not in PRESETS and is_file(layout):
            raise InputError(f"unknown layout '{layout}'. Choose a preset, or a .toml file.", option="layout")
        return with_paths(die, found)

    def add(self, folder: str, typed: str, content: bytes) -> str:
        """Store an upload in `folder`, and return its name for the job. No other content is replaced."""
        name = PurePosixPath(typed.replace("\\", "/"))
        stem = re.sub(r"[^\w-]+", "-", name.stem).strip("-")[:60] or "file"
        for numbered in numbered_names(stem):
            free = Path(folder, numbered + name.suffix.lower())
            if not any(_holds_another(base / free, content) for base in (self._uploads, self._home)):
                break
        beside_job = self._home / free
        is_there_already = self._has_file and beside_job.is_file() and _is_within(beside_job, self._home)
        if not is_there_already:
            replace_files({self._uploads / free: content})
        return free.as_posix()

    def add_all(self, files: Mapping[str, bytes]) -> None:
        """Store a job's files under exactly the names that it uses."""
        for name in files:
            if not _is_within(self._uploads / name, self._uploads):
                raise InputError(f"it names the file {name}, outside its own folder.")
        replace_files({self._uploads / name: content for name, content in files.items()})

    def uploads_named_in_home(self) -> list[str]:
        """Return the names of the uploads that are not saved yet, and whose name `home` has too."""
        paths = sorted(filter(Path.is_file, self._uploads.rglob("*")))
        names = (path.relative_to(self._uploads).as_posix() for path in paths)
        return [
            name for name in names if name not in self._saved_uploads and os.path.lexists(self._home / name)
        ]

    def copy_clashing_uploads(self) -> dict[str, str]:
        """Copy each upload whose name another file has in `home` to a free name. Return old and new names."""
        renamed = {}
        for name in map(Path, self.uploads_named_in_home()):
            if _holds_another(self._home / name, content := (self._uploads / name).read_bytes()):
                renamed[name.as_posix()] = self.add(name.parent.as_posix(), name.name, content)
        return renamed

    def to_save(self, names: Iterable[Path]) -> dict[Path, bytes]:
        """Return those of the named uploads that `home` lacks, by the path that each must be saved at."""
        files = {}
        for name in self.only_uploaded(names):
            if not _is_within(self._home / name, self._home):
                raise InputError(
                    f"{name.parent.as_posix()} leads out of this folder, so it cannot be saved to."
                )
            files[self._home / name] = self.read(name)
        return files


def _face_naming(die: DieJob, key: str, name: Path) -> str | None:
    """Return the face whose option `key` names this file, or None if it is the die's own option."""
    tables = (*die.face_entries.items(), *die.shared_faces.items())
    return next((face for face, entries in tables if name in files_in({key: entries.get(key)})), None)


def _holds_another(path: Path, content: bytes) -> bool:
    """Return whether something other than a file with this content is at `path`."""
    return os.path.lexists(path) and not (path.is_file() and path.read_bytes() == content)


def _is_within(path: Path, folder: Path) -> bool:
    """Return whether a path lies inside a folder, once all links are followed."""
    try:
        return path.resolve().is_relative_to(folder.resolve())
    except (OSError, ValueError, RuntimeError):
        return False
