"""Lets long work say how far it is without printing; a terminal's bar or the studio listens."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeAlias

Report: TypeAlias = Callable[[float], None]
Listener: TypeAlias = Callable[[str, float | None], AbstractContextManager[Report]]

listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def progress(activity: str, total: float | None = None) -> Iterator[Report]:
    """Yield a function to call with how much of `total` is done so far."""
    listen = listener.get()
    if listen is None:
        yield lambda done: None
    else:
        with listen(activity, total) as report:
            yield report
