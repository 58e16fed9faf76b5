"""Printing that the commands share: JSON, tables and findings, with control characters shown as text."""

import argparse
import errno
import json
import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

from fab._base.findings import Finding, grouped
from fab._base.json_form import to_json
from fab._base.wording import as_flag, printable, spelt


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document instead of a summary")


def print_json(result: object) -> None:
    print(json.dumps(to_json(result), indent=2, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print aligned columns, with those of figures set right and the others left."""
    body = [[printable(cell).replace("\n", "\\n").replace("\t", "\\t") for cell in row] for row in rows]
    columns = list(zip(header, *body, strict=True))
    widths = [max(map(len, column)) for column in columns]
    figures = [all(cell.lstrip("+-<> ")[:1] in "0123456789" for cell in column[1:]) for column in columns]
    for row in (header, *body):
        cells = zip(row, widths, figures, strict=True)
        print("  ".join(cell.rjust(n) if right else cell.ljust(n) for cell, n, right in cells).rstrip())


def wrapped(text: str, indent: str = "") -> str:
    """Return text made printable and wrapped to the terminal's width, with a hanging indent."""
    width = min(shutil.get_terminal_size().columns, 110)
    return textwrap.fill(
        printable(text),
        width,
        initial_indent=indent,
        subsequent_indent=f"{indent}  ",
        break_on_hyphens=False,
        break_long_words=False,
    )


def print_findings(findings: Iterable[tuple[str, Finding]]) -> None:
    """Print (die, finding) pairs on standard error, with each cause once."""
    sys.stdout.flush()
    for severity, dice, wording, details, _ in grouped(findings):
        print(wrapped(f"{severity} ({', '.join(dice)}): {spelt(wording, as_flag)}"), file=sys.stderr)
        for names, detail in details:
            print(wrapped(f"{', '.join(names)}: {spelt(detail, as_flag)}", "    "), file=sys.stderr)


@contextmanager
def guarded_output() -> Iterator[None]:
    """Make all that the block prints `printable`, and keep the exit status if a pipe closes early."""
    with redirect_stdout(_GuardedStream(sys.stdout)), redirect_stderr(_GuardedStream(sys.stderr)):
        yield
        sys.stdout.flush()


class _GuardedStream:
    """A stream that spells out control characters, and discards its output once its pipe has closed."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(self._stream.write, printable(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, action: Callable[..., object], *text: str) -> None:
        """Write or flush, and send all later output nowhere if the pipe has closed."""
        try:
            action(*text)
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
