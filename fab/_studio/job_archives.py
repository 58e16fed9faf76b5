"""A job and the files that it uses, as one ZIP archive."""

import io
import unicodedata
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from fab._base.errors import InputError, about
from fab._base.reading import exact_text
from fab._base.resources import bundled
from fab._base.toml_text import MAX_TOML_BYTES
from fab._base.wording import first_few
from fab._job.job import Job
from fab._job.resolving import files_named_in
from fab._studio.guard import MAX_UPLOAD_BYTES
from fab._studio.job_files import toml_kind

_MAX_FILES = 1000


class NamedFile(NamedTuple):
    """A file that a job uses, and the key of an option that names it."""

    option: str
    content: bytes


def pack_job(name: str, text: str, files: Mapping[str, NamedFile]) -> bytes:
    """Return a ZIP archive of a job's `text`, stored as `name`, and of the files that the job uses."""
    while name.casefold() in map(str.casefold, files):  # a layout may have that name
        name = f"job-{name}"
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr(name, text)
        for inner, file in files.items():
            package.writestr(inner, file.content)
    return archive.getvalue()


def unpack_job(name: str, content: bytes) -> tuple[str, dict[str, NamedFile]]:
    """Return a job's text and its files by name, from the bytes of a job file or a ZIP archive. The files
    have not been checked.
    """
    if not name.lower().endswith(".zip"):
        return _decode_job(content, name), {}
    try:
        with about(name), zipfile.ZipFile(io.BytesIO(content)) as package:
            return _read_archive(package)
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError, EOFError, ValueError, OSError):
        raise InputError(f"{name} is damaged, or is not a plain ZIP archive. Ask for it again.") from None


def read_example(name: str) -> tuple[str, dict[str, bytes]]:
    """Return the text of a bundled example job, and the files that it uses, by name."""
    folder = bundled("examples")
    text = (folder / f"{name}.toml").read_text(encoding="utf-8")
    return text, {path.as_posix(): (folder / path).read_bytes() for path in files_named_in(Job.of_text(text))}


def _read_archive(package: zipfile.ZipFile) -> tuple[str, dict[str, NamedFile]]:
    """Return the text of the archive's job file, and those of its files that are packed too."""
    members = {_path_of(info): info for info in package.infolist() if not info.is_dir()}
    if len(members) > _MAX_FILES or sum(info.file_size for info in members.values()) > MAX_UPLOAD_BYTES:
        raise InputError(f"it unpacks to over {MAX_UPLOAD_BYTES / 1e6:g} MB or {_MAX_FILES} files.")
    tomls = {
        path: _read_member(package, info)
        for path, info in members.items()
        if path.suffix.lower() == ".toml" and not path.name.startswith(".")
    }
    job = _outermost_job(tomls)
    text = _decode_job(tomls[job], job.name)
    by_spelling = {_folded(path): info for path, info in members.items()}
    files = {}
    for path, option in files_named_in(Job.of_text(text)).items():
        wanted = job.parent / path.as_posix()
        if info := members.get(wanted) or by_spelling.get(_folded(wanted)):
            files[path.as_posix()] = NamedFile(option, _read_member(package, info))
    return text, files


def _outermost_job(tomls: Mapping[PurePosixPath, bytes]) -> PurePosixPath:
    """Return the job among these files that lies in the fewest folders. Refuse none, or a tie."""
    kinds = {path: toml_kind(content) for path, content in tomls.items()}
    jobs = [path for path, kind in kinds.items() if kind == "job"]
    jobs = jobs or [path for path, kind in kinds.items() if kind == "other"]
    if not jobs:
        raise InputError("it holds no job file.")
    depth = min(len(path.parts) for path in jobs)
    first, *others = (path for path in jobs if len(path.parts) == depth)
    if others:
        names = first_few([path.name for path in (first, *others)], 5)
        raise InputError(f"it holds several jobs: {names}. Unpack it, and open the one that you want.")
    return first


def _path_of(info: zipfile.ZipInfo) -> PurePosixPath:
    """Return a member's path. Windows tools may write backslashes, and a Mac's leave UTF-8 unmarked."""
    name = info.filename
    with suppress(UnicodeError):
        name = name.encode("cp437").decode()
    return PurePosixPath(name.replace("\\", "/"))


def _folded(path: PurePosixPath) -> str:
    """Return a path in one spelling, whatever its letter case and however its accents are composed."""
    return unicodedata.normalize("NFC", str(path)).casefold()


def _read_member(package: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    """Unpack one file. zipfile keeps to the declared size only if asked for that much, and for deflate."""
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(
            "it is packed in an unusual way. Unpack it, or zip it again with the usual settings."
        )
    with package.open(info) as stream:
        return stream.read(info.file_size)


def _decode_job(content: bytes, name: str) -> str:
    """Return the text of a job file's bytes, or refuse a file that is too large, not Unicode or not TOML."""
    if len(content) > MAX_TOML_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_TOML_BYTES / 1e6:g} MB for a job file.")
    text = exact_text(content, Path(name))
    Job.of_text(text, Path(name))  # refuses what is not TOML
    return text
