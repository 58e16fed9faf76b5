"""The open job: its history, its file, and what has not been saved. Every tab sees this one desk."""

import os
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from fab._base.errors import InputError
from fab._base.reading import read_text
from fab._base.toml_text import MAX_TOML_BYTES
from fab._base.writing import replace_files
from fab._job.die_job import DieJob
from fab._job.job import Job
from fab._job.naming import file_name
from fab._job.paths import paths_of
from fab._job.resolving import dice_of, resolve_leniently
from fab._studio.drafts import Draft
from fab._studio.own_shapes import OwnShapes
from fab._studio.shelf import Shelf

_MOST_STEPS = 200
_MOST_HISTORY = 4_000_000  # characters
_ONE_GESTURE_SECONDS = 1.5


class Step(NamedTuple):
    """The job at one moment. `file` is in the desk's folder, or "" if it was never saved.

    `shelf` names the folder of its dropped files, so that two jobs' files cannot mix.
    """

    text: str
    file: str
    shelf: str


class Desk:
    def __init__(self, home: Path) -> None:
        self.home = home
        self._draft = Draft(home)
        kept = self._draft.read()
        self._steps = [Step(*step) for step in kept.get("steps", [])]
        self._at: int = kept.get("at", -1)
        self._saved: dict[str, str] = kept.get("saved", {})  # each file as it last was on the disk
        self._unsaved = {file: Step(*step) for file, step in kept.get("unsaved", {}).items()}
        self.rolls: str = kept.get("rolls", "")
        self.own_shapes = OwnShapes()
        self.revision = 0
        self.conflict = ""
        self._gesture = ("", 0.0)
        self._clear_shelves()

    @property
    def is_empty(self) -> bool:
        return not self._steps

    @property
    def step(self) -> Step:
        return self._steps[self._at]

    @property
    def job(self) -> Job:
        return _job(self.step.text, self.step.file)

    @property
    def dice(self) -> tuple[DieJob, ...]:
        return dice_of(self.job)

    @property
    def shelf(self) -> Shelf:
        return self._shelf(self.step)

    @property
    def is_saved(self) -> bool:
        return self._saved.get(self.step.file) == self.step.text

    @property
    def is_edited(self) -> bool:
        """Since it was opened."""
        return self._at > 0 and self._steps[self._at - 1].shelf == self.step.shelf

    @property
    def can_undo(self) -> bool:
        return self._at > 0

    @property
    def can_redo(self) -> bool:
        return self._at < len(self._steps) - 1

    def shaped(self, die: DieJob) -> DieJob:
        """With its files found, and fit for the server itself to ask about its faces."""
        return self.own_shapes.put_in(self.shelf.located(die))

    def files(self) -> dict[str, bytes]:
        """Every file that the job names, by that name."""
        return {name.as_posix(): self.shelf.read(name) for name in self._file_names()}

    def edit(self, text: str, gesture: str = "") -> None:
        """Quick edits of one `gesture`, as from a slider, are undone together."""
        if text == self.step.text:
            return
        continues = bool(gesture) and gesture == self._gesture[0] and time.monotonic() < self._gesture[1]
        self._push(self.step._replace(text=text), replacing=continues)
        self._gesture = gesture, time.monotonic() + _ONE_GESTURE_SECONDS

    def move(self, steps: int) -> None:
        self._at = min(max(self._at + steps, 0), len(self._steps) - 1)
        self._changed()

    def start(self, text: str, files: Mapping[str, bytes]) -> None:
        """Opens a job that has no file here."""
        step = Step(text, "", os.urandom(6).hex())
        _checked(step)
        self._shelf(step).stock(files)
        self._push(step)

    def open(self, file: str) -> None:
        """With any work on it that was not saved."""
        if unsaved := self._unsaved.get(file):
            step = unsaved
        else:
            step = Step(Job.of_file(self.home / file).text or "", file, os.urandom(6).hex())
            self._saved[file] = _checked(step).text
        if self.is_empty or step[:2] != self.step[:2]:
            self._push(step)
        self.notice_outside_edit()

    def save(self, name: str = "") -> None:
        """Under a new `name` if one is given. The files that the job uses go beside it."""
        self.notice_outside_edit()
        file = f"{file_name(name.removesuffix('.toml'))}.toml" if name else self.step.file
        if not file:
            raise InputError("Give the job a name.")
        if file == self.step.file and self.conflict:
            raise InputError(f"{file} was changed outside the studio. Choose which version to keep.")
        if file != self.step.file and os.path.lexists(self.home / file):
            raise InputError(f"There is already a file called {file} in this folder. Choose another name.")
        replace_files({self.home / file: self.step.text.encode(), **self._files_to_bring()})
        self._saved[file] = self.step.text
        self._unsaved.pop(self.step.file, None)
        self._steps = [
            step._replace(file=file) if step.shelf == self.step.shelf else step for step in self._steps
        ]
        self._changed()

    def notice_outside_edit(self) -> None:
        """Takes over a change to the file, unless that would cost work done here."""
        conflict, file = "", self.step.file
        try:
            if file and (text := self._on_disk()) != self._saved.get(file):
                if text == self.step.text or self.is_saved:
                    self.settle(keep_mine=False)
                else:
                    conflict = f"{file} was changed outside the studio, and you have changes here too."
        except InputError as error:
            conflict = f"{file} was changed outside the studio, and cannot be opened: {error}"
        if conflict != self.conflict:
            self.conflict = conflict
            self.revision += 1

    def settle(self, *, keep_mine: bool) -> None:
        """The version that loses is one undo away."""
        mine = self.step
        theirs = mine._replace(text=self._on_disk())
        if not keep_mine:
            _checked(theirs)
        self._saved[mine.file], self.conflict = theirs.text, ""
        with suppress(InputError):
            for step in (theirs, mine)[: 1 + keep_mine] if theirs != mine else ():
                self._push(step)
        self._changed()

    def note_rolls(self, text: str) -> None:
        self.rolls = text
        self._changed()

    def close(self) -> None:
        self._draft.close()

    def _on_disk(self) -> str:
        """A file that has gone is empty, so that saving brings it back."""
        path = self.home / self.step.file
        if not path.exists():
            self._saved[self.step.file] = ""
            return ""
        return read_text(path, MAX_TOML_BYTES, exact=True)

    def _file_names(self) -> list[Path]:
        return list(dict.fromkeys(path for die in self.dice for path in paths_of(die)))

    def _files_to_bring(self) -> dict[Path, bytes]:
        brought = {}
        for name in self._file_names():
            try:
                content = self.shelf.read(name)
            except InputError:  # a missing file is no reason to lose the job
                continue
            with suppress(InputError):
                if Shelf(self.home, None).read(name) == content:
                    continue
            path = self.home / name
            if os.path.lexists(path) or not path.resolve().is_relative_to(self.home):
                raise InputError(
                    f"This folder already has another {name.as_posix()}. Move that one, and save again."
                )
            brought[path] = content
        return brought

    def _shelf(self, step: Step) -> Shelf:
        return Shelf(self._draft.folder / "shelves" / step.shelf, self.home if step.file else None)

    def _push(self, step: Step, *, replacing: bool = False) -> None:
        _checked(step)
        steps = [*self._steps[: self._at + (not replacing)], step][-_MOST_STEPS:]
        while sum(len(each.text) for each in steps) > _MOST_HISTORY:
            del steps[0]
        self._steps, self._at = steps, len(steps) - 1
        self._changed()

    def _changed(self) -> None:
        self.revision += 1
        self._gesture = ("", 0.0)
        self._unsaved.pop(self.step.file, None)
        if self.step.file and not self.is_saved:
            self._unsaved[self.step.file] = self.step
        self._draft.write(
            {
                "steps": self._steps,
                "at": self._at,
                "saved": self._saved,
                "unsaved": self._unsaved,
                "rolls": self.rolls,
            }
        )

    def _clear_shelves(self) -> None:
        in_use = {step.shelf for step in (*self._steps, *self._unsaved.values())}
        for folder in self._draft.folder.glob("shelves/*"):
            if folder.name not in in_use:
                shutil.rmtree(folder, ignore_errors=True)


@lru_cache(maxsize=4)
def _job(text: str, file: str) -> Job:
    """Its file has no folder, so that its paths stay as they were typed, for the shelf to find."""
    return Job.of_text(text, Path(file or "the job"))


def _checked(step: Step) -> Step:
    """A mistaken entry can be shown and mended, but a text that is no job at all cannot."""
    if len(step.text.encode()) > MAX_TOML_BYTES:
        raise InputError(f"A job may hold {MAX_TOML_BYTES / 1e6:g} MB.")
    resolve_leniently(_job(step.text, step.file))
    return step
