"""Progress bars on the terminal."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from fab._base.progress import Report, listener
from fab._cli.terminal import printable

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_QUIET_SECONDS = 1.0


@contextmanager
def show_progress() -> Iterator[None]:
    """On a terminal, draw a bar for any work that lasts over a second."""
    token = listener.set(_Bars().track if sys.stderr.isatty() else None)
    try:
        yield
    finally:
        listener.reset(token)


class _Bars:
    """Draws one bar for each activity. rich is imported only once a bar is due, to keep commands quick."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._display: Progress | None = None

    @contextmanager
    def track(self, activity: str, total: float | None) -> Iterator[Report]:
        """Yield a function that takes the work done out of `total`. Its bar appears after a second."""
        shown: list[tuple[Progress, TaskID]] = []
        latest = 0.0

        def show() -> None:
            with self._lock:
                self._display = self._display or _start_display()
                task = self._display.add_task(printable(activity), total=total, completed=int(latest))
                shown.append((self._display, task))

        def report(done: float) -> None:
            nonlocal latest
            latest = done
            for display, task in shown:
                display.update(task, completed=done)

        timer = threading.Timer(_QUIET_SECONDS, show)
        timer.start()
        try:
            yield report
        finally:
            timer.cancel()
            timer.join()
            with self._lock:
                for display, task in shown:
                    display.remove_task(task)
                    if not display.tasks:
                        display.stop()
                        self._display = None


def _start_display() -> "Progress":
    """Start rich's display of progress bars on standard error, and return it."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    console = Console(file=sys.__stderr__)  # sys.stderr would show the bar's own escape codes as text
    display = Progress(
        *columns, console=console, transient=True, redirect_stdout=False, redirect_stderr=False
    )
    display.start()
    return display
