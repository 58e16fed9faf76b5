"""Long work, each in a process of its own, with progress and a way to end it."""

import asyncio
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from fab._base.errors import InputError
from fab._base.progress import Report, listener
from fab._base.workers import worker_pool
from fab._studio.engine import CRASHED
from fab._studio.messages import error_text, shown_problems
from fab._studio.wire.common import encode
from fab._studio.wire.tasks import Done, Failed, Running, TaskResult, TaskStatus

# A task and its process talk through these files in its folder.
RESULT_FILE = "result"
_PROGRESS_FILE = "progress"
_INTERRUPT_FILE = "interrupt"

_MAX_TASKS = 12
_MAX_RUNNING = 6
_REPORT_SECONDS = 0.1


class Task:
    """Runs `function(folder, *arguments)` in a new process. A file that it leaves as `RESULT_FILE` can be
    fetched, under the name `file_name`.
    """

    def __init__(self, function: Callable[..., TaskResult], *arguments: Any, file_name: str = "") -> None:
        self.name, self.file_name = os.urandom(8).hex(), file_name
        self.folder = Path(tempfile.mkdtemp(prefix="dicefab-task-"))
        self.unpacked_to: Path | None = None  # where its file's content has been put for the maker
        self._worker = ExitStack()
        pool = self._worker.enter_context(worker_pool(1))
        self._answer = asyncio.wrap_future(pool.submit(_run, function, self.folder, arguments))
        self._answer.add_done_callback(self._ended)

    @property
    def is_running(self) -> bool:
        return not self._answer.done()

    def status(self) -> TaskStatus:
        """Return whether the task is running, done or failed, with its progress, result or error."""
        if self.is_running:
            with suppress(OSError, msgspec.DecodeError):
                return msgspec.json.decode((self.folder / _PROGRESS_FILE).read_bytes(), type=Running)
            return Running("Starting", None)
        try:
            return Done(self._answer.result())
        except InputError as error:
            return Failed(error_text(error), shown_problems(error))
        except BrokenExecutor:
            return Failed(CRASHED, [])

    def on_result(self, take: Callable[[Any], None]) -> None:
        """Have `take` called with the result when there is one, whether or not a page still waits for it."""

        def pass_on(answer: "asyncio.Future[TaskResult]") -> None:
            if not answer.cancelled() and answer.exception() is None:
                take(answer.result())

        self._answer.add_done_callback(pass_on)

    def interrupt(self) -> None:
        """Ask the task to end as on Ctrl-C, which a search answers with its best result so far."""
        (self.folder / _INTERRUPT_FILE).touch()

    def discard(self) -> None:
        """End the task's process and delete its folder."""
        self._worker.close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _ended(self, answer: "asyncio.Future[Any]") -> None:
        """End the task's process, now that it has answered."""
        if not answer.cancelled():
            answer.exception()  # `status` tells of it
        self._worker.close()


class Tasks:
    """The most recent tasks, each under a random name."""

    def __init__(self) -> None:
        self._tasks: dict[str, Task] = {}

    @property
    def is_busy(self) -> bool:
        return any(task.is_running for task in self._tasks.values())

    def add(self, task: Task) -> str:
        """Keep a task and return its name. If there are too many, the oldest that has ended is discarded."""
        running = [name for name, each in self._tasks.items() if each.is_running]
        if len(running) >= _MAX_RUNNING:
            task.discard()
            raise InputError("Too much is running at once. Wait for some of it to end, or cancel it.")
        if len(self._tasks) >= _MAX_TASKS:
            self.discard(next(name for name in self._tasks if name not in running))
        self._tasks[task.name] = task
        return task.name

    def find(self, name: str) -> Task:
        """Return the task of this name, or refuse a name that has been discarded."""
        if name not in self._tasks:
            raise InputError("That work was cancelled, or has made way for newer work. Start it again.")
        return self._tasks[name]

    def discard(self, name: str) -> None:
        if task := self._tasks.pop(name, None):
            task.discard()

    def close(self) -> None:
        for name in list(self._tasks):
            self.discard(name)


def _run(function: Callable[..., Any], folder: Path, arguments: tuple[Any, ...]) -> Any:
    """Call `function` in the worker, writing its progress to `folder` and watching there for an interrupt."""
    open_activities: list[str] = []

    @contextmanager
    def track(activity: str, total: float | None) -> Iterator[Report]:
        """Only the outermost activity is shown, so that the bar runs one way."""
        due, is_outermost = 0.0, not open_activities

        def report(done: float) -> None:
            nonlocal due
            if is_outermost and time.monotonic() > due:
                due = time.monotonic() + _REPORT_SECONDS
                (folder / _PROGRESS_FILE).write_bytes(encode(Running(activity, total and done / total)))
                if done and (folder / _INTERRUPT_FILE).exists():
                    (folder / _INTERRUPT_FILE).unlink()
                    raise KeyboardInterrupt

        open_activities.append(activity)
        try:
            report(0)
            due = 0.0  # so that the first real report is not held back
            yield report
        finally:
            open_activities.pop()

    listener.set(track)
    return function(folder, *arguments)
