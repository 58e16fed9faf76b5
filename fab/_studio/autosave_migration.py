"""Reads unsaved work of version 1 into today's files.

That was one `desk.json`, with one history through all jobs, and each job's uploads in `shelves/ID`. A second
studio in the same folder had a second such folder, whose name ended in -2.
"""

import shutil
from pathlib import Path

import msgspec

from fab._base.writing import failing_to_write
from fab._job.job_editor import migrated_text
from fab._studio.autosave import Autosave, StoredJob, StoredWorkspace, write_stored
from fab._studio.history import History
from fab._studio.snapshots import snapshot_of
from fab._studio.wire.records import RollLog


class _OldStep(msgspec.Struct, array_like=True):
    text: str
    file: str
    job_id: str


class _OldWork(msgspec.Struct):
    steps: list[_OldStep] = []
    at: int = -1
    saved: dict[str, str] = {}
    unsaved: dict[str, _OldStep] = {}
    rolls: str = ""


def migrate_autosave(autosave: Autosave) -> None:
    """Take over the work in every folder of version 1 for this studio. The first folder's job and rolls are
    those in view.
    """
    pattern = f"{autosave.folder.name.removesuffix('-1')}-*/desk.json"
    for file in sorted(autosave.folder.parent.glob(pattern), reverse=True):
        if not (old := autosave.read(file, _OldWork)):
            continue
        with failing_to_write(autosave.folder):
            for job_id in {step.job_id for step in (*old.steps, *old.unsaved.values())}:
                if (uploads := file.parent / "shelves" / job_id).is_dir():
                    shutil.copytree(uploads, autosave.uploads(job_id), dirs_exist_ok=True)
                write_stored(autosave.job_file(job_id), _job_in(old, job_id, file))
            workspace = autosave.read(autosave.workspace_file, StoredWorkspace) or StoredWorkspace()
            workspace.open_job = old.steps[old.at].job_id if old.steps else workspace.open_job
            if old.rolls:
                workspace.logs.show(file.parent.name)
                workspace.logs.in_view.push(RollLog(old.rolls))
            write_stored(autosave.workspace_file, workspace)
            file.unlink()
            shutil.rmtree(file.parent / "shelves", ignore_errors=True)


def _job_in(old: _OldWork, job_id: str, file: Path) -> StoredJob:
    """Return one job with its own steps, at the last of them that had not been undone."""
    steps = [step for step in old.steps if step.job_id == job_id]
    done = sum(step.job_id == job_id for step in old.steps[: old.at + 1])
    position = done - 1 if done else len(steps) - 1
    for unsaved in old.unsaved.values():
        if unsaved.job_id == job_id and (not steps or steps[position] != unsaved):
            position += 1
            steps.insert(position, unsaved)
    snapshots = [snapshot_of(steps[0].text)]
    for step in steps[1:]:
        snapshots.append(snapshot_of(step.text, snapshots[::-1]))
    title = steps[position].file
    name = title if _job_ids_by_file(old).get(title) == job_id else ""
    on_disk, uploads = old.saved.get(name, ""), file.parent / "shelves" / job_id
    # Once a job had a file, the folder's files came before all of its uploads.
    saved = {path.relative_to(uploads).as_posix() for path in uploads.rglob("*")} if name else set()
    return StoredJob(
        History(snapshots, position),
        title=title.removesuffix(".toml") or "Earlier work",
        file=name,
        on_disk=on_disk and migrated_text(on_disk),
        saved_uploads=saved,
        must_be_kept=any(step.job_id == job_id for step in old.unsaved.values()),
        changed_at=file.stat().st_mtime,
    )


def _job_ids_by_file(old: _OldWork) -> dict[str, str]:
    """Return the one job that holds each file's latest text. Each opening of a file had made a new job."""
    as_saved = [step for step in old.steps if step.text == old.saved.get(step.file)]
    in_view = old.steps[old.at : old.at + 1]
    return {step.file: step.job_id for step in (*as_saved, *old.unsaved.values(), *in_view)}
