"""What the page may do besides editing the design: undo, save, open, and keep rolls and readings."""

from fab._base.errors import InputError
from fab._base.reading import read_bytes
from fab._job.sources import SHEET_SUFFIXES
from fab._studio import catalogue
from fab._studio.edits import new_job_text
from fab._studio.file_store import FileStore
from fab._studio.guard import MAX_UPLOAD_BYTES
from fab._studio.job_archives import read_example
from fab._studio.sharing import open_copy
from fab._studio.studio import Studio
from fab._studio.wire import edits
from fab._studio.worker.rolls import MAX_ROLLS_BYTES


async def act(studio: Studio, action: edits.Action) -> None:
    """Carry out an action, or refuse it and change nothing."""
    workspace = studio.workspace
    match action:
        case edits.Step():
            _step(studio, action)
        case edits.Save():
            workspace.find(action.job).save(action.name)
        case edits.OpenFile():
            # The page may name only what lies in the folder itself.
            files = (path.name for path in workspace.home.iterdir() if not path.is_symlink())
            if action.file not in files:
                raise InputError(f"{action.file} is no longer in this folder.")
            await open_file(studio, action.file)
        case edits.OpenExample():
            open_example(studio, action.name)
        case edits.NewJob():
            workspace.start(new_job_text(action.dice), {}, "New set")
        case edits.OpenDraft():
            workspace.resume(action.job)
        case edits.DiscardDraft():
            workspace.discard(action.job)
        case edits.SettleConflict():
            if (job := workspace.find(action.job)).conflict:
                job.resolve_conflict(keep_mine=action.keep_mine)
        case edits.KeepTypedText():
            workspace.find(action.job).keep_typed_text(action.text)
        case edits.SetRolls():
            if len(action.rolls.text.encode()) > MAX_ROLLS_BYTES:
                raise InputError(f"The studio takes {MAX_ROLLS_BYTES / 1e6:g} MB of rolls.")
            workspace.logs.show(action.log or workspace.logs.id_in_view)
            workspace.logs.in_view.push(action.rolls, action.gesture)
            workspace.store()
        case edits.ShowLog():
            workspace.logs.show(action.log)
            workspace.store()
        case edits.SetReadings():
            job = workspace.find(action.job)
            job.find_die(action.die)  # refuses a die that has gone
            job.set_readings(action.die, action.readings, action.gesture)
        case edits.KeepCopied():
            job = workspace.find(action.job)
            job.find_die(action.die)
            job.keep_copied(action.die, action.copied)


async def open_file(studio: Studio, file: str) -> None:
    """Open a job file, a sheet or a shared zip in the studio's folder, with any work that was done on it."""
    workspace, home = studio.workspace, studio.workspace.home
    if not file.lower().endswith((".zip", *SHEET_SUFFIXES)):
        return workspace.open_file(file)
    content = read_bytes(home / file, MAX_UPLOAD_BYTES)
    await open_copy(studio, file, content, beside=FileStore(home, home, (), has_file=True))


def open_example(studio: Studio, name: str) -> None:
    """Open a copy of a bundled example job."""
    catalogue.check_example(name)
    title = "New set" if name == catalogue.STARTER else name
    studio.workspace.start(*read_example(name), title)


def _step(studio: Studio, step: edits.Step) -> None:
    """Undo or redo in one history, and store it."""
    workspace = studio.workspace
    if step.of == "rolls":
        workspace.logs.show(step.log or workspace.logs.id_in_view)
        workspace.logs.in_view.move(step.by)
        workspace.store()
    else:
        job = workspace.find(step.job)
        history = job.stored.history if step.of == "design" else job.readings(step.die)
        history.move(step.by)
        job.store()
