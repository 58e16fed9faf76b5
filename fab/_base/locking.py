"""Lets one build at a time use an output folder, be they threads or processes."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from fasteners import InterProcessLock

from fab._base.progress import progress
from fab._base.writing import failing_to_write, make_folder, remove_if_empty

_POLL_SECONDS = 0.05  # a wait with no end would not hear Ctrl-C on Windows

_threads: dict[Path, threading.Lock] = {}  # a file lock belongs to the whole process


@contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    """Wait for a folder, and hold it for the block. Leave no lock behind, nor a new folder that is empty."""
    made: list[Path] = []
    with ExitStack() as held:
        held.callback(remove_if_empty, made)
        with failing_to_write(folder), progress(f"Waiting for another build into {folder}"):
            among_threads = _threads.setdefault(folder.resolve(), threading.Lock())
            while not among_threads.acquire(timeout=_POLL_SECONDS):
                pass
            held.callback(among_threads.release)
            while True:
                made += make_folder(folder)
                if _take_lock(folder / ".dicefab-lock", held):
                    break
                time.sleep(_POLL_SECONDS)
        yield


def try_lock(lock: InterProcessLock) -> bool:
    """Take the lock if it is free, and return whether it was. A drive that has no locks counts as free."""
    try:
        return bool(lock.acquire(blocking=False))
    except threading.ThreadError:
        return True


def _take_lock(path: Path, held: ExitStack) -> bool:
    """Try to lock the file at `path` until `held` closes, and return whether that worked."""
    lock = InterProcessLock(path)
    try:
        # The last holder may have removed the file between our opening and our locking it.
        is_ours = try_lock(lock) and os.path.samestat(os.fstat(lock.lockfile.fileno()), path.stat())
    except FileNotFoundError:
        is_ours = False
    if is_ours:
        held.callback(_unlock, lock.lockfile, path)
    elif lock.lockfile:
        lock.lockfile.close()
    return is_ours


def _unlock(file: IO[str], path: Path) -> None:
    """Close and delete the lock file. Windows needs it closed first; elsewhere it must go while held."""
    steps = [file.close, path.unlink] if os.name == "nt" else [path.unlink, file.close]
    for step in steps:
        with suppress(OSError):
            step()
