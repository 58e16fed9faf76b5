"""Keeps the work on a desk through a killed server: one draft for each folder that a studio is run in."""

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


class Draft:
    """A second studio in the same folder gets a draft of its own."""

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
        with suppress(OSError, ValueError):
            return dict(json.loads(self._file.read_bytes()))
        return {}

    def write(self, kept: dict[str, Any]) -> None:
        """In one rename, so that there is a whole draft at every moment."""
        with failing_to_write(self._file):
            new = self._file.with_suffix(".new")
            new.write_text(json.dumps(kept))
            new.replace(self._file)

    def close(self) -> None:
        if self._lock.acquired:
            self._lock.release()
