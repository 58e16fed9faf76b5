"""Control characters in a log, a name or a file's name never reach the terminal."""

import io
import sys
import threading
from pathlib import Path

import pytest

from fab._base import bars
from fab._base.progress import progress

CONTROLS = {"\x1b[2J": r"\x1b[2J", "\x07": r"\x07", "\x08": r"\x08", "\x9b": r"\x9b", "\u202e": r"\u202e"}


@pytest.mark.parametrize("control", CONTROLS)
def test_a_die_s_name_in_a_log(cli, control):
    Path("log.csv").write_text(f"red{control},blue\n" + "1,2\n3,6\n6,4\n3,2\n", encoding="utf-8")
    run = cli("rolls", "log.csv", "--die", "d6")
    assert run.status == 0
    assert f"red{CONTROLS[control]}" in run.out
    assert control not in run.out + run.err


@pytest.mark.parametrize("command", ["rolls", "check", "build", "simulate", "no-such-command"])
@pytest.mark.parametrize("control", CONTROLS)
def test_an_error(cli, command, control):
    run = cli(command, f"lost{control}.toml")
    assert run.status == 2
    assert control not in run.out + run.err


def test_a_progress_bar(monkeypatch):
    screen, drawn = io.StringIO(), threading.Event()
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "__stderr__", screen)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(bars, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(screen, "flush", lambda: "reading" in screen.getvalue() and drawn.set())
    with bars.show_progress("Working"), progress("reading \x1b]0;title\x07", 2):
        assert drawn.wait(30)
    assert r"reading \x1b]0;title\x07" in screen.getvalue()
    assert "\x1b]0;" not in screen.getvalue()
