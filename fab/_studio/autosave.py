"""Keeps the studio's work on the disk, so that it outlives a killed server."""

import json
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from fasteners import InterProcessLock

from fab._base.locking import try_lock
from fab._base.resources import state_folder
from fab._base.writing import failing_to_write


class Autosave:
    """A locked folder of saved state for the studio in `home`. A second studio there gets another."""

    def __init__(self, home: Path) -> None:
        name = sha256(bytes(home)).hexdigest()[:16]
        for copy in count(1):
            self.folder = state_folder() / "drafts" / f"{name}-{copy}"
            self._lock = InterProcessLock(self.folder / "lock")
            with failing_to_write(self.folder):
                self.folder.mkdir(parents=True, exist_ok=True)
                if try_lock(self._lock):
                    break
        self._file = self.folder / "desk.json"

    def read(self) -> dict[str, Any]:
        """Return what was last written, or nothing if there is no readable file."""
        with suppress(OSError, ValueError):
            return dict(json.loads(self._file.read_bytes()))
        return {}

    def write(self, state: dict[str, Any]) -> None:
        """Replace the saved state in one rename, so that the file is whole at every moment."""
        with failing_to_write(self._file):
            new = self._file.with_suffix(".new")
            new.write_text(json.dumps(state))
            new.replace(self._file)

    def close(self) -> None:
        if self._lock.acquired:
            self._lock.release()
