"""One job in the studio: its text and history, its file, and the readings and searches that go with it."""

import os
import shutil
import stat
import time
from contextlib import suppress
from pathlib import Path

from fab._base.errors import InputError
from fab._base.reading import read_text
from fab._base.toml_text import MAX_TOML_BYTES
from fab._base.writing import replace_files
from fab._job.die_job import DieJob
from fab._job.die_names import file_name
from fab._job.job import Job
from fab._job.job_editor import migrated_text, with_files_renamed
from fab._studio.autosave import Autosave, Snapshot, StoredJob, write_stored
from fab._studio.file_store import FileStore
from fab._studio.history import History
from fab._studio.model_shapes import ModelShapes
from fab._studio.snapshots import files_named_by, read_job, snapshot_of
from fab._studio.wire.records import Copied, Readings, Solved

_MAX_SEARCHES = 20  # for each die


class OpenJob:
    """A job, in view or not. It is stored at each change, and saved to the folder `home` when asked."""

    def __init__(self, job_id: str, stored: StoredJob, home: Path, autosave: Autosave) -> None:
        self.id, self.stored, self.home, self._autosave = job_id, stored, home, autosave
        self.model_shapes = ModelShapes()
        self.conflict = ""
        self._is_file_empty = False

    @property
    def text(self) -> str:
        return self.stored.history.current.text

    @property
    def job(self) -> Job:
        """The job's tables. Raises if its text cannot be read."""
        return read_job(self.text)[0].job

    @property
    def dice(self) -> dict[str, DieJob]:
        """The dice in the job's order, by id; none if its text cannot be read."""
        ids = self.stored.history.current.die_ids
        return dict(zip(ids, read_job(self.text)[0].dice, strict=False)) if ids else {}

    @property
    def file_store(self) -> FileStore:
        uploads, stored = self._autosave.uploads(self.id), self.stored
        return FileStore(uploads, self.home, stored.saved_uploads, has_file=bool(stored.file))

    @property
    def is_saved(self) -> bool:
        """Whether its folder has its text, and every file that was dropped on it and that it uses."""
        is_on_disk = self.has_file and self.stored.on_disk == self.text
        return is_on_disk and not self.file_store.only_uploaded(self.named_files())

    @property
    def has_file(self) -> bool:
        """Whether it has been saved, and that file is still there and not empty."""
        return bool(self.stored.file) and not self.has_lost_file and not self._is_file_empty

    @property
    def has_lost_file(self) -> bool:
        """Whether it had a file that has since been deleted or renamed."""
        return bool(self.stored.file) and not os.path.lexists(self.home / self.stored.file)

    @property
    def is_edited(self) -> bool:
        """Whether the maker has entered anything since it was first opened."""
        stored = self.stored
        return stored.must_be_kept or any(
            (stored.history.steps[1:], stored.typed_text, self.dice_with_records)
        )

    @property
    def dice_with_records(self) -> set[str]:
        """The ids of the dice that have what Save does not write: readings, searches or copied numbers."""
        return {*self.stored.readings, *self.stored.searches, *self.stored.copied}

    def find_die(self, die_id: str) -> tuple[int, DieJob]:
        """Return the index and the settings of the die with this id."""
        if die_id not in (dice := self.dice):
            raise InputError("The set no longer has that die. It may have been changed in another tab.")
        return list(dice).index(die_id), dice[die_id]

    def with_shape(self, die: DieJob) -> DieJob:
        """Return the die with its files located and any model loaded. Raises `ShapeNotLoaded` until it is."""
        return self.model_shapes.with_shape(self.file_store.located(die))

    def readings(self, die_id: str) -> History[Readings]:
        return self.stored.readings.get(die_id) or History([Readings()])

    def edit(self, text: str, gesture: str = "") -> None:
        """Replace the job's text with any other. Quick edits of one `gesture` are undone together."""
        self.stored.history.push(self._snapshot(text), gesture)
        self.store()

    def revert(self) -> None:
        """Go back to the text of its file, and forget its history and uploads, but no die's records."""
        self.stored.history, self.stored.typed_text = History([self._snapshot(self.stored.on_disk)]), None
        shutil.rmtree(self._autosave.uploads(self.id), ignore_errors=True)
        self.store()

    def add_missing_file(self, name: Path, content: bytes) -> None:
        """Keep a dropped file under the name that the job gives it."""
        self.file_store.add_all({name.as_posix(): content})
        self.stored.must_be_kept = True
        self.store()

    def keep_typed_text(self, text: str | None) -> None:
        """Keep what has been typed into the editor of the job's file, or forget it if `text` is None."""
        if self.stored.typed_text is None:
            self.stored.typed_over = self.text
        self.stored.typed_text = text
        self.store()

    def set_readings(self, die_id: str, readings: Readings, gesture: str = "") -> None:
        """Keep a die's calliper readings, as a step of their own history."""
        self.stored.readings.setdefault(die_id, self.readings(die_id)).push(readings, gesture)
        self.store()

    def keep_copied(self, die_id: str, copied: Copied) -> None:
        """Keep the numbers that have been typed so far in copying a real die."""
        self.stored.copied[die_id] = copied
        self.store()

    def add_search(self, die_id: str, solved: Solved) -> None:
        """Keep a result of the solver, before the die's earlier ones."""
        earlier = (each for each in self.stored.searches.get(die_id, []) if each != solved)
        self.stored.searches[die_id] = [solved, *earlier][:_MAX_SEARCHES]
        self.store()

    def store(self) -> None:
        self.stored.changed_at = time.time()
        write_stored(self._autosave.job_file(self.id), self.stored)

    def save(self, name: str = "") -> None:
        """Write the job, under a new `name` if one is given, and copy its uploaded files beside it."""
        self.notice_outside_edit()
        stored = self.stored
        file = f"{file_name(name.removesuffix('.toml'), is_of_die=False)}.toml" if name else stored.file
        if not file:
            raise InputError("Give the job a name.")
        if file == stored.file and self.conflict:
            raise InputError(f"{file} was changed outside the studio. Choose which version to keep.")
        if file != stored.file and os.path.lexists(self.home / file):
            raise InputError(f"There is already a file called {file} in this folder. Choose another name.")
        if file != stored.file and file.casefold() in (str(name).casefold() for name in self.named_files()):
            raise InputError(f"This job uses a file called {file}. Choose another name.")
        path = (self.home / file).resolve()  # a link stays a link
        if path.exists() and not path.stat().st_mode & stat.S_IWUSR:
            raise InputError(f"{file} is read-only. Save the job under another name.")
        self._rename_clashing_uploads()
        replace_files({path: self.text.encode(), **self.file_store.to_save(self.named_files())})
        stored.file, stored.title, stored.on_disk = file, file.removesuffix(".toml"), self.text
        stored.saved_uploads.update(self.file_store.uploads_named_in_home())
        self.conflict, self._is_file_empty = "", False
        self.store()

    def named_files(self) -> dict[Path, str]:
        """Return each file that the job names, with the key of an option that names it."""
        with suppress(InputError):
            return dict(files_named_by(self.text))
        return {}

    def notice_outside_edit(self) -> None:
        """Load a change that another program made to the file, or set `conflict` if work would be lost."""
        self.conflict, stored = "", self.stored
        try:
            text = text_of_file(self.home / stored.file) if stored.file else ""
        except InputError as error:
            self.conflict = f"{error} Save the job under another name, or mend that file."
            return
        self._is_file_empty = not text
        if not text or text == stored.on_disk:
            return
        if self.text in (text, stored.on_disk):
            self.resolve_conflict(keep_mine=False)
        else:
            self.conflict = f"{stored.file} was changed outside the studio, and you have changes here too."

    def resolve_conflict(self, *, keep_mine: bool) -> None:
        """End a conflict by keeping the studio's text or the disk's. The other is one undo away."""
        mine, theirs = self.text, text_of_file(self.home / self.stored.file)
        self.stored.on_disk, self.conflict = theirs, ""
        self.edit(theirs or mine)
        if keep_mine:
            self.edit(mine)

    def _snapshot(self, text: str) -> Snapshot:
        """Return a text with the ids of its dice, which they keep from the nearest steps of the history."""
        history = self.stored.history
        earlier = [*history.steps[history.position :: -1], *history.steps[history.position + 1 :]]
        return snapshot_of(text, earlier, self.dice_with_records)

    def _rename_clashing_uploads(self) -> None:
        """Give a free name, all through the history, to each upload whose name the folder has taken."""
        history = self.stored.history
        if renamed := self.file_store.copy_clashing_uploads():
            history.steps = [
                Snapshot(with_files_renamed(step.text, renamed), step.die_ids) for step in history.steps
            ]


def text_of_file(path: Path) -> str:
    """Return a job file's text in today's version, or "" if the file is empty or has gone."""
    text = read_text(path, MAX_TOML_BYTES, exact=True) if os.path.lexists(path) else ""
    return migrated_text(text) if text.strip() else ""
