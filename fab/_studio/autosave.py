"""The folder in which the studio keeps all that a maker has entered, and the form of its files.

lock, address           which studio is running, and where
workspace.json          a `StoredWorkspace`
jobs/ID/job.json        a `StoredJob`
jobs/ID/uploads/        the files that were dropped on that job
"""

import os
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from fasteners import InterProcessLock

from fab._base.errors import InputError
from fab._base.locking import try_lock
from fab._base.resources import state_folder
from fab._base.writing import failing_to_write
from fab._studio.history import History
from fab._studio.roll_logs import RollLogs
from fab._studio.wire.records import Copied, Readings, Solved

Stored = TypeVar("Stored")

_START_SECONDS = 60  # a first start may be this slow, while a virus scanner reads each library


class Snapshot(msgspec.Struct, frozen=True):
    """A job's text at one moment, and the id of each of its dice."""

    text: str
    die_ids: tuple[str, ...]


class StoredJob(msgspec.Struct):
    """One job, and all that goes with it. `readings`, `searches` and `copied` are by die id.

    `file` is its name in the studio's folder, or "" if it was never saved, and `on_disk` is that file's text
    as it was last seen. `source` is a hash of any zip, sheet or uploaded job that it came from.
    `typed_text` was typed into the editor of its file and not applied, when the job's text was `typed_over`.
    `saved_uploads` are those whose names now mean the files beside it. `must_be_kept` marks work that shows
    in no other field.
    """

    history: History[Snapshot]
    title: str
    file: str = ""
    on_disk: str = ""
    source: str = ""
    typed_text: str | None = None
    typed_over: str = ""
    saved_uploads: set[str] = set()
    must_be_kept: bool = False
    readings: dict[str, History[Readings]] = {}
    searches: dict[str, list[Solved]] = {}
    copied: dict[str, Copied] = {}
    changed_at: float = 0.0
    version: Literal[2] = 2


class StoredWorkspace(msgspec.Struct):
    """The id of the open job, and the rolls, which may be of any die."""

    open_job: str = ""
    logs: RollLogs = msgspec.field(default_factory=RollLogs)
    version: Literal[2] = 2


class AlreadyRunning(Exception):
    """Another studio has this folder's work. `address` is its page's."""

    def __init__(self, address: str) -> None:
        self.address = address


class Autosave:
    """The locked folder of the studio in `home`. Raises `AlreadyRunning` if another studio holds it."""

    def __init__(self, home: Path) -> None:
        self.unread: list[Path] = []  # where files that could not be understood have been moved to
        # The -1 is the first studio's number in version 1, whose work is found beside it.
        self.folder = state_folder() / "drafts" / f"{sha256(bytes(home)).hexdigest()[:16]}-1"
        self.workspace_file, self._address_file = self.folder / "workspace.json", self.folder / "address"
        self._lock = InterProcessLock(self.folder / "lock")
        with failing_to_write(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            deadline = time.monotonic() + _START_SECONDS
            while not try_lock(self._lock):  # after a second double-click, the first may still be starting
                with suppress(FileNotFoundError):
                    if address := self._address_file.read_text():
                        raise AlreadyRunning(address)
                if time.monotonic() > deadline:
                    raise InputError(
                        "another studio is running in this folder. Use its page, or stop it first."
                    )
                time.sleep(0.1)
            self._address_file.unlink(missing_ok=True)  # left by one that was killed

    def job_file(self, job_id: str) -> Path:
        return self.folder / "jobs" / job_id / "job.json"

    def uploads(self, job_id: str) -> Path:
        return self.job_file(job_id).with_name("uploads")

    def read(self, path: Path, kind: type[Stored]) -> Stored | None:
        """Return what a file holds, or None if there is none. One that makes no sense is moved aside."""
        with failing_to_write(path):
            try:
                return msgspec.json.decode(path.read_bytes(), type=kind)
            except FileNotFoundError:
                return None
            except msgspec.DecodeError:
                self.unread.append(path.replace(path.with_suffix(f".unread-{os.urandom(4).hex()}")))
                return None

    def jobs(self) -> dict[str, StoredJob]:
        """Return every job that is stored here, by its id."""
        files = sorted(self.folder.glob("jobs/*/job.json"))
        return {file.parent.name: job for file in files if (job := self.read(file, StoredJob))}

    def publish(self, address: str) -> None:
        """Note the page's address for a second start to find. It holds the token, so only we may read it."""
        with failing_to_write(self._address_file):
            self._address_file.touch(0o600)
            self._address_file.write_text(address)

    def close(self) -> None:
        with suppress(OSError):
            self._address_file.unlink()
        if self._lock.acquired:
            self._lock.release()


def write_stored(path: Path, stored: StoredJob | StoredWorkspace) -> None:
    """Replace a file in one rename, so that it is whole at every moment."""
    with failing_to_write(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".new").write_bytes(msgspec.json.encode(stored))
        path.with_suffix(".new").replace(path)
