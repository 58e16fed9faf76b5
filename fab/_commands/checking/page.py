"""Hands a check to the report."""

import shlex
from collections.abc import Mapping

from fab._base.wording import as_flag
from fab._commands.checking.results import Check, view_of
from fab._report.page import check_page
from fab._report.view import PageView


def page_of(name: str, result: Check, options: Mapping[str, object]) -> bytes:
    """Return the HTML report of a check. It shows the command, with these `options`, that repeats it."""
    flags = [f"{as_flag(key)}={value}" for key, value in options.items()]
    command = shlex.join(["dicefab", "check", name, *flags])
    return check_page(PageView(name, tuple(map(view_of, result.dice)), command, findings=result.findings))
