"""Settings of the whole process: how often it collects garbage, and how it takes an order to end."""

import gc
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


def collect_garbage_seldom() -> None:
    """Raise the collector's threshold. Imports make many lasting objects, which cost 4 % of a build."""
    gc.set_threshold(100_000)


class _Terminated(BaseException):
    pass


@contextmanager
def clearing_up_on_sigterm() -> Iterator[None]:
    """Make SIGTERM unwind the block as Ctrl-C does, and then end the process. Other handlers stay."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) is not signal.SIG_DFL:
        yield
        return
    received = []

    def unwind(number: int, frame: object) -> None:
        received.append(number)
        if len(received) == 1:
            raise _Terminated

    signal.signal(signal.SIGTERM, unwind)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        if received:
            signal.raise_signal(signal.SIGTERM)
