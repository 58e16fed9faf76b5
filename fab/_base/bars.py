"""The progress bar on a terminal, for commands and for Python's callers alike."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from fab._base.progress import Report, listener
from fab._base.wording import printable

if TYPE_CHECKING:
    from rich.live import Live
    from rich.table import Table

_QUIET_SECONDS = 1.0
_BAR_WIDTH = 30


@contextmanager
def show_progress(title: str) -> Iterator[None]:
    """Draw a bar on a terminal if the block lasts over a second.

    It says `title` when no part of the work says more. This also serves as a decorator. It does nothing if
    someone is listening already.
    """
    if listener.get() or not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    bar = _Bar(title)
    token, timer = listener.set(bar.track), threading.Timer(_QUIET_SECONDS, bar.start)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        bar.stop()
        listener.reset(token)


@dataclass(eq=False)
class _Activity:
    name: str
    total: float | None = None
    done: float = 0.0


class _Bar:
    """One line, for the outermost activity that knows its total, or else the innermost."""

    def __init__(self, title: str) -> None:
        self._activities = [_Activity(title)]
        self._begun = time.monotonic()
        self._live: Live | None = None

    @contextmanager
    def track(self, name: str, total: float | None) -> Iterator[Report]:
        """Yield a function that takes the work done out of `total`."""
        activity = _Activity(name, total)
        self._activities.append(activity)
        try:
            yield lambda done: setattr(activity, "done", done)
        finally:
            self._activities.remove(activity)

    def start(self) -> None:
        """Begin to draw on standard error. rich is imported only now, to keep short commands quick."""
        interval = sys.getswitchinterval()
        sys.setswitchinterval(1e-4)  # or busy work would hold up each file of the import, for a second in all
        from rich.console import Console
        from rich.live import Live

        self._live = Live(
            get_renderable=self._line,
            console=Console(file=sys.__stderr__),  # sys.stderr would show the bar's escape codes as text
            refresh_per_second=8,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._live.start(refresh=True)
        sys.setswitchinterval(interval)

    def stop(self) -> None:
        if self._live:
            self._live.stop()

    def _line(self) -> "Table":
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        activities = list(self._activities)
        shown = next((each for each in activities if (each.total or 0) > 1), activities[-1])
        total = shown.total if (shown.total or 0) > 1 else None
        line = Table.grid(padding=(0, 1))
        seconds = f"{time.monotonic() - self._begun:.0f} s"
        line.add_row(Text(printable(shown.name)), ProgressBar(total, shown.done, _BAR_WIDTH), seconds)
        return line
