"""Picks the command, runs it, and turns every failure into a message and an exit status.

A command is a module with `add_arguments(parser)`, `run(args) -> int` and `EXAMPLES`.
"""

import argparse
import gc
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import fab
from fab._base.errors import InputError, suggest
from fab._base.process import clearing_up_on_sigterm, collect_garbage_seldom
from fab._base.wording import capitalised
from fab._base.writing import files_changed
from fab._cli.terminal import guarded_output

_COMMANDS = {
    "studio": "design, judge and export dice in your browser",
    "build": "make dice, and report how fair they will be",
    "check": "judge anyone's 3D model of a die",
    "measure": "judge a die from calliper readings, and say what to sand",
    "simulate": "roll a die in a rigid-body simulator",
    "rolls": "test a log of real rolls",
    "layout": "show, list and solve numberings",
    "sicherman": "find other dice whose sum rolls the same",
    "compare": "give the odds of dice against each other, and of their sum",
    "go-first": "find dice that settle the order of play with no ties",
    "shapes": "list the shapes",
    "fonts": "list the fonts",
    "symbols": "find a sword, a dragon or another symbol to type in a label",
    "init": "write a commented job file",
    "completion": "print a tab-completion script for your shell",
}


class _Parser(argparse.ArgumentParser):
    """An argument parser that raises `InputError` with advice, and takes no abbreviated flags."""

    def __init__(self, **settings: object) -> None:
        # An abbreviation that works today would break when a later flag shares its start.
        fixed = {"allow_abbrev": False, "formatter_class": argparse.RawDescriptionHelpFormatter}
        super().__init__(**settings | fixed)  # type: ignore[arg-type]
        self.color = False  # Python 3.14 colours help with escape codes, which would be shown as text

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        """Parse the words and refuse any left over, so that the innermost command gives the advice."""
        parsed, unknown = super().parse_known_args(args, namespace)
        if hasattr(parsed, "dice") and not any(word.startswith("-") for word in unknown):
            parsed.dice = [*parsed.dice, *unknown]  # dice may stand between the options
        elif unknown:
            flags = re.findall(r"(?m)(?:^  |, )(--[a-z-]+)", self.format_help())
            advice = f" {suggest(unknown[0].split('=')[0], flags)}" if unknown[0].startswith("--") else ""
            raise InputError(f"'{unknown[0]}' is not understood here.{advice} See `{self.prog} --help`.")
        return parsed, []

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def _module_of(name: str) -> ModuleType:
    """Import the module of one command. To import them all would slow every start."""
    module: ModuleType
    match name:
        case "studio":
            import fab._cli.studio as module
        case "build":
            import fab._cli.build as module
        case "check":
            import fab._cli.check as module
        case "measure":
            import fab._cli.measure as module
        case "simulate":
            import fab._cli.simulate as module
        case "rolls":
            import fab._cli.rolls as module
        case "layout":
            import fab._cli.layout as module
        case "sicherman":
            import fab._cli.sicherman as module
        case "compare":
            import fab._cli.compare as module
        case "go-first":
            import fab._cli.go_first as module
        case "shapes":
            import fab._cli.shapes as module
        case "fonts":
            import fab._cli.fonts as module
        case "symbols":
            import fab._cli.symbols as module
        case "init":
            import fab._cli.init as module
        case "completion":
            import fab._cli.completion as module
    return module


def _parsers(loaded: Sequence[str]) -> tuple[_Parser, dict[str, _Parser]]:
    """Return the root parser and each command's. Only those `loaded` are imported and given options."""
    parser = _Parser(
        prog="dicefab",
        description="Make fair physical dice.",
        epilog="examples:\n  dicefab build\n  dicefab build --help",
    )
    parser.add_argument("--version", action="version", version=f"dicefab {fab.__version__}")
    choices = parser.add_subparsers(title="commands", metavar="COMMAND")
    commands = {}
    for name, summary in _COMMANDS.items():
        commands[name] = choices.add_parser(
            name,
            help=summary,
            description=f"{capitalised(summary)}.",
            add_help=name != "build",  # it has too many settings for one page, and brings its own
        )
        if name in loaded:
            module = _module_of(name)
            commands[name].epilog = "examples:\n" + "\n".join(f"  {line}" for line in module.EXAMPLES)
            commands[name].set_defaults(run=module.run, root_parser=parser)
            module.add_arguments(commands[name])
    return parser, commands


def _dispatch(words: list[str]) -> int:
    """Run the command that the first word names, and return its exit status."""
    name = words[0] if words else "--help"
    if name not in _COMMANDS:
        if not name.startswith("-"):
            raise InputError(f"unknown command '{name}'. {suggest(name, _COMMANDS)}")
        root, _ = _parsers([])
        root.parse_args([name])  # --help and --version end the run here
        raise InputError("name a command. See `dicefab --help`.")
    _, commands = _parsers(list(_COMMANDS) if name == "completion" else [name])
    args = commands[name].parse_args(_with_negative_lists_attached(words[1:]))
    with clearing_up_on_sigterm():
        return int(args.run(args))


def _with_negative_lists_attached(words: list[str]) -> list[str]:
    """Join `--values -1,0,1` into one word, or argparse would take the list for a flag."""
    joined: list[str] = []
    for word in words:
        follows_flag = bool(joined) and joined[-1].startswith("--") and "=" not in joined[-1]
        if follows_flag and re.match(r"-[\d.,]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def run(words: Sequence[str]) -> int:
    """Run a command line and return its exit status. Any failure becomes one message on standard error."""
    changed: list[Path] = []
    files_changed.set(changed)

    def files() -> str:
        return "Its files had been written by then." if changed else "Earlier files are unchanged."

    with guarded_output():
        try:
            return _dispatch(list(words))
        except SystemExit as leaving:  # --help and --version
            return int(leaving.code or 0)
        except InputError as error:
            status, message = 2, str(error)
        except KeyboardInterrupt:
            status, message = 130, f"stopped. {files()}"
        except MemoryError:
            status, message = 2, "out of memory. Try fewer dice or a simpler file."
        except Exception as error:
            if os.environ.get("DICEFAB_DEBUG"):
                raise
            status = 2
            message = (
                f"a fault in dicefab stopped this run ({type(error).__name__}: {error}). {files()} "
                "Please report it; set DICEFAB_DEBUG=1 to see where it happened."
            )
        print(f"dicefab: {message}", file=sys.stderr)
        return status


def main() -> NoReturn:
    """Set up the process, run the command line in `sys.argv`, and exit with its status."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and idle threads spin
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a label may hold letters that the terminal lacks
            stream.reconfigure(errors="backslashreplace")
    collect_garbage_seldom()
    status = run(sys.argv[1:])
    gc.freeze()  # nothing need be swept on the way out
    sys.exit(status)
