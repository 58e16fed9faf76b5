"""Runs work in other processes: to use more cores, and to outlive a crash in a native library."""

import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager, suppress
from typing import TypeVar

from fab._base.errors import InputError
from fab._base.garbage import sweep_seldom

Item = TypeVar("Item")
Result = TypeVar("Result")

_POLL_SECONDS = 0.1


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_workers(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    *,
    count: int = 1,
    cost: Callable[[Item], float] = lambda item: 0,
    crash_message: str,
) -> Generator[Result, None, None]:
    """`function` of each item, in order. Close the generator to end the workers early.

    Of the last few, those that `cost` most are begun first, so that the workers finish together.
    """
    places, last = range(len(items)), -4 * count
    order = [*places[:last], *sorted(places[last:], key=lambda place: -cost(items[place]))]
    running: dict[int, Future[Result]] = {}
    try:
        with worker_pool(count) as pool:
            for place in order:
                running[place] = pool.submit(function, items[place])
                if place in places[:last] and len(running) > 2 * count:  # or results would pile up
                    yield result_of(running.pop(min(running)))
            while running:
                yield result_of(running.pop(min(running)))
    except BrokenExecutor:
        raise InputError(crash_message) from None


@contextmanager
def worker_pool(count: int) -> Iterator[Executor]:
    """A new pool each time: a kept one would not follow this process to another folder."""
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(count, initializer=_settle_in, initargs=(os.getpid(),))
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def result_of(future: Future[Result]) -> Result:
    """On Windows, a wait with no end would not hear Ctrl-C."""
    while not wait([future], _POLL_SECONDS).done:
        pass
    return future.result()


def _settle_in(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent takes Ctrl-C and ends its workers
    sweep_seldom()
    for stream in (1, 2):  # native libraries chatter
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(parent)
        # A parent that was killed stays a zombie until it is reaped, and `wait` would wait for that.
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_POLL_SECONDS)
    os._exit(1)
