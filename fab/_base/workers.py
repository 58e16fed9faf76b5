"""Runs work in other processes: to use more cores, and to outlive a crash in a native library."""

import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from fab._base.errors import InputError
from fab._base.process import collect_garbage_seldom
from fab._base.progress import listener

Item = TypeVar("Item")
Result = TypeVar("Result")

_POLL_SECONDS = 0.1


def cores() -> int:
    """Return the number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def can_fork() -> bool:
    """Return whether a worker can be a copy of this process, which starts in a tenth of the time.

    That is safe only on Linux, and only if no other thread could be holding a lock. A timer just sleeps.
    """
    if sys.platform != "linux":
        return False
    timers = sum(isinstance(thread, threading.Timer) for thread in threading.enumerate())
    return len(list(Path("/proc/self/task").glob("*"))) - timers == 1


def in_workers(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    *,
    count: int = 1,
    cost: Callable[[Item], float] = lambda item: 0,
    crash_message: str,
) -> Generator[Result, None, None]:
    """Yield `function` of each item, in order, from `count` processes. Close it to end them early.

    Of the last few, those that `cost` most are begun first, so that the workers finish together. If one dies,
    `crash_message` is raised as an `InputError`.
    """
    places = range(len(items))
    early, late = places[: -4 * count], places[-4 * count :]
    order = [*early, *sorted(late, key=lambda place: -cost(items[place]))]
    running: dict[int, Future[Result]] = {}
    try:
        with worker_pool(count, as_copies=can_fork()) as pool:
            for place in order:
                running[place] = pool.submit(function, items[place])
                if place in early and len(running) > 2 * count:  # or results would pile up
                    yield result_of(running.pop(min(running)))
            while running:
                yield result_of(running.pop(min(running)))
    except BrokenExecutor:
        raise InputError(crash_message) from None


@contextmanager
def worker_pool(count: int, *, as_copies: bool = False) -> Iterator[Executor]:
    """Yield a new pool of `count` processes. A kept one would not follow this process to another folder."""
    import multiprocessing

    from loky import ProcessPoolExecutor

    context = multiprocessing.get_context("fork") if as_copies else None
    pool = ProcessPoolExecutor(count, context=context, initializer=_set_up_worker, initargs=(os.getpid(),))
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def result_of(future: Future[Result]) -> Result:
    """Wait for a future's result in short spells, since on Windows an endless wait does not hear Ctrl-C."""
    while not wait([future], _POLL_SECONDS).done:
        pass
    return future.result()


def _set_up_worker(parent: int) -> None:
    """Silence a new worker, leave Ctrl-C to its parent, and make it end when the parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent takes Ctrl-C and ends its workers
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a copy has its parent's handler, and its listener
    listener.set(None)
    collect_garbage_seldom()
    gc.freeze()  # loky collects after the first task, which would copy every page that the parent shares
    for stream in (1, 2):  # native libraries chatter
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    threading.Thread(target=_exit_when_parent_ends, args=(parent,), daemon=True).start()


def _exit_when_parent_ends(parent: int) -> None:
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(parent)
        # A parent that was killed stays a zombie until it is reaped, and `wait` would wait for that.
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_POLL_SECONDS)
    os._exit(1)
