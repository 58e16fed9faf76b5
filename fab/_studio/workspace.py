"""All that a maker has entered in one folder: every job that they have worked on, and their rolls."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from fab._base.errors import InputError
from fab._job.sources import job_of_file
from fab._studio.autosave import Autosave, StoredJob, StoredWorkspace, write_stored
from fab._studio.autosave_migration import migrate_autosave
from fab._studio.history import History
from fab._studio.open_job import OpenJob, text_of_file
from fab._studio.roll_logs import RollLogs
from fab._studio.snapshots import snapshot_of


class Workspace:
    """The jobs of the studio in the folder `home`, of which one is open. All tabs share it.

    Opening one job keeps the others, each with its own history, until the maker discards them.
    """

    def __init__(self, home: Path, autosave: Autosave) -> None:
        migrate_autosave(autosave)
        self.home, self._autosave = home, autosave
        self._stored = autosave.read(autosave.workspace_file, StoredWorkspace) or StoredWorkspace()
        self.jobs = {key: OpenJob(key, stored, home, autosave) for key, stored in autosave.jobs().items()}

    @property
    def has_open_job(self) -> bool:
        return self._stored.open_job in self.jobs

    @property
    def open_job(self) -> OpenJob:
        return self.jobs[self._stored.open_job]

    @property
    def logs(self) -> RollLogs:
        return self._stored.logs

    @property
    def other_jobs(self) -> set[str]:
        """The ids of the jobs that are not open."""
        return self.jobs.keys() - {self._stored.open_job}

    @property
    def drafts(self) -> list[OpenJob]:
        """The other jobs that hold work which is not saved, the newest first."""
        others = (job for job in self._newest_first() if job is not self.open_job)
        return [job for job in others if not job.is_saved and (job.stored.file or self._has_entries(job))]

    def start(self, text: str, files: Mapping[str, bytes], title: str, source: str = "") -> None:
        """Open a job that has no file here, such as an example or an upload, with the `files` it uses."""
        job = self._new_job(StoredJob(History([snapshot_of(text)]), title, source=source))
        job.file_store.add_all(files)
        self._open(job)

    def open_file(self, file: str) -> None:
        """Open a job file in the studio's folder, with any work on it that was not saved."""
        if known := next((job for job in self._newest_first() if job.stored.file == file), None):
            return self._open(known)
        path = self.home / file
        if path.suffix.lower() != ".toml" or not (text := text_of_file(path)):
            job_of_file(path)  # says what else it is, or that it is missing or empty
            text = text_of_file(path)
        for job in self._newest_first():
            if job.has_lost_file and job.stored.on_disk == text:  # the file has only been renamed
                job.stored.file, job.stored.title = file, file.removesuffix(".toml")
                return self._open(job)
        history = History([snapshot_of(text)])
        self._open(self._new_job(StoredJob(history, file.removesuffix(".toml"), file, on_disk=text)))

    def resume_source(self, source: str) -> bool:
        """Open the latest job that came from the file with this hash, and return whether there is one."""
        known = next((job for job in self._newest_first() if job.stored.source == source), None)
        if known:
            self._open(known)
        return known is not None

    def resume(self, job_id: str | None) -> None:
        self._open(self.find(job_id))

    def discard(self, job_id: str | None) -> None:
        """Delete the unsaved work of a job that is not open. If it has a file, that stays, and so do the
        records of its dice, which Save does not write.
        """
        if (job := self.find(job_id)) is self.open_job:
            raise InputError("That job is open. Open another before you discard it.")
        if job.has_file and job.dice_with_records:
            return job.revert()
        del self.jobs[job.id]
        shutil.rmtree(self._autosave.job_file(job.id).parent, ignore_errors=True)

    def store(self) -> None:
        write_stored(self._autosave.workspace_file, self._stored)

    def find(self, job_id: str | None) -> OpenJob:
        """Return the job with this id, or with None the open one. Refuse one that has been discarded."""
        if job_id is None:
            return self.open_job
        if job_id not in self.jobs:
            raise InputError("That job has been discarded, perhaps in another tab.")
        return self.jobs[job_id]

    def _has_entries(self, job: OpenJob) -> bool:
        return job.is_edited or self.logs.has_rolls_of(job.id)

    def _newest_first(self) -> list[OpenJob]:
        return sorted(self.jobs.values(), key=lambda job: -job.stored.changed_at)

    def _new_job(self, stored: StoredJob) -> OpenJob:
        return OpenJob(os.urandom(6).hex(), stored, self.home, self._autosave)

    def _open(self, job: OpenJob) -> None:
        """Make this the open job. The last one is forgotten if nothing was entered for it."""
        left = self.jobs.get(self._stored.open_job)
        job.store()
        self.jobs[job.id], self._stored.open_job = job, job.id
        self.logs.follow(job.id, self.other_jobs)
        self.store()
        job.notice_outside_edit()
        if left and left is not job and not self._has_entries(left) and left not in self.drafts:
            self.discard(left.id)
