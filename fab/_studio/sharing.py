"""Jobs that come from someone else, or go to them. Only files that read as what the job calls them pass."""

from hashlib import sha256
from pathlib import PurePosixPath

from fab._base.errors import InputError
from fab._job.job import Job
from fab._job.job_editor import with_files_renamed
from fab._job.resolving import files_named_in
from fab._job.sources import SHEET_SUFFIXES
from fab._studio.engine import Engine
from fab._studio.file_store import FileStore
from fab._studio.job_archives import NamedFile, pack_job, unpack_job
from fab._studio.open_job import OpenJob
from fab._studio.studio import Studio
from fab._studio.worker import sheets
from fab._studio.worker.file_checks import file_kind, harmless_name, unreadable


async def open_copy(studio: Studio, name: str, content: bytes, beside: FileStore | None = None) -> None:
    """Open the bytes of a job file, a sheet or a shared zip as a new job, whose remark says what was left
    out.

    If the file lies in the studio's folder, `beside` has what lies there too. A sheet's pictures and fonts
    are copied from there, and earlier work on it is resumed unless it or one of those has changed.
    """
    remark, source = "", sha256(content)
    if name.lower().endswith(SHEET_SUFFIXES):
        text, remark = await studio.engine.ask(sheets.read_sheet, name, content)
        files = _files_beside(text, beside) if beside else {}
        for file in files.values():
            source.update(file.content)
    else:
        text, files = unpack_job(name, content)
    if beside and studio.workspace.resume_source(source.hexdigest()):
        return
    refused = await studio.engine.ask(unreadable, files) if files else []
    names = {old: harmless_name(old, file.option) for old, file in files.items() if old not in refused}
    if renamed := {old: new for old, new in names.items() if old != new}:
        text = with_files_renamed(text, renamed)
    kept = {new: files[old].content for old, new in names.items()}
    studio.workspace.start(text, kept, PurePosixPath(name).stem, source.hexdigest())
    left_out = (
        f"{each} was left out, since it is not a {file_kind(files[each].option)}." for each in refused
    )
    studio.remarks[studio.open_job.id] = " ".join(filter(None, [remark, *left_out]))


def _files_beside(text: str, store: FileStore) -> dict[str, NamedFile]:
    """Return those of a job's files that the store has, by their names in the job."""
    named = files_named_in(Job.of_text(text))
    missing = store.missing(named)
    return {
        path.as_posix(): NamedFile(key, store.read(path))
        for path, key in named.items()
        if path not in missing
    }


async def shared_zip(open_job: OpenJob, engine: Engine) -> bytes:
    """Return the job and its files as a ZIP archive. Refuse a job that cannot be read, or a wrong file."""
    text, store, named = open_job.text, open_job.file_store, files_named_in(open_job.job)
    names = {path.as_posix(): store.plain_name(path) for path in named}
    files = {names[path.as_posix()]: NamedFile(key, store.read(path)) for path, key in named.items()}
    if renamed := {old: new for old, new in names.items() if old != new}:
        text = with_files_renamed(text, renamed)
    if files and (refused := await engine.ask(unreadable, files)):
        name = refused[0]
        kind = file_kind(files[name].option)
        raise InputError(
            f"{name} is not a {kind}, though the job uses it as one, so nothing was shared. Choose another "
            f"{kind} in its place."
        )
    return pack_job(f"{open_job.stored.title}.toml", text, files)
