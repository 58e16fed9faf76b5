"""Long work, each in a process of its own, with progress and a way to end it."""

import asyncio
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from fab._base.errors import InputError
from fab._base.progress import Report, listener
from fab._base.workers import worker_pool
from fab._studio.engine import CRASHED
from fab._studio.messages import error_text, shown_problem

_MAX_TASKS = 6
_REPORT_SECONDS = 0.1


class Task:
    """Runs `function(folder, *arguments)` in a new process. A file left as `folder/result` can be fetched."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="dicefab-task-"))
        self._worker = ExitStack()
        pool = self._worker.enter_context(worker_pool(1))
        self._answer = asyncio.wrap_future(pool.submit(_run, function, self.folder, arguments))
        self._answer.add_done_callback(self._ended)

    def status(self) -> dict[str, Any]:
        """Return whether the task is running, done or failed, with its progress, result or error."""
        if not self._answer.done():
            with suppress(OSError, ValueError):
                return {"status": "running", **json.loads((self.folder / "progress").read_bytes())}
            return {"status": "running", "activity": "Starting", "share": None}
        try:
            return {"status": "done", "result": self._answer.result()}
        except InputError as error:
            problems = [shown_problem(problem) | {"die": problem.die} for problem in error.problems]
            return {"status": "failed", "error": error_text(error), "problems": problems}
        except BrokenExecutor:
            return {"status": "failed", "error": CRASHED, "problems": []}

    def interrupt(self) -> None:
        """Ask the task to end as on Ctrl-C, which a search answers with its best result so far."""
        (self.folder / "wind-up").touch()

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

    def start(self, function: Callable[..., Any], *arguments: Any) -> str:
        """Start a task and return its name. The oldest task is discarded if there are too many."""
        while len(self._tasks) >= _MAX_TASKS:
            self.discard(next(iter(self._tasks)))
        name = os.urandom(8).hex()
        self._tasks[name] = Task(function, *arguments)
        return name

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
                (folder / "progress").write_text(
                    json.dumps({"activity": activity, "share": total and done / total})
                )
                if done and (folder / "wind-up").exists():
                    (folder / "wind-up").unlink()
                    raise KeyboardInterrupt

        open_activities.append(activity)
        try:
            report(0)
            due = 0.0
            yield report
        finally:
            open_activities.pop()

    listener.set(track)
    return function(folder, *arguments)
