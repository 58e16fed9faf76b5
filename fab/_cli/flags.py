"""Flags from the table of options."""

import argparse
from collections.abc import Iterable
from typing import Any

from fab._base.errors import InputError
from fab._base.kinds import listed
from fab._base.wording import as_flag
from fab._job.options import OPTIONS
from fab._job.routes import ROUTES


class _Once(argparse.Action):
    """Refuses a second, different value: whoever names two cutters or two bubbles means to have both."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        if getattr(namespace, self.dest) not in (None, values):
            from fab._cam.cutters import ONE_TOOL

            reason = ONE_TOOL if self.dest in ("tool", "rough") else "A die may have only one."
            raise InputError(f"<<{self.dest}>> is given twice. {reason}")
        setattr(namespace, self.dest, values)


class Joined(argparse.Action):
    """Adds a repeated flag's items to those that it gave before."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        earlier = getattr(namespace, self.dest)
        setattr(namespace, self.dest, values if earlier is None else f"{earlier},{values}")


_WHEN_REPEATED: dict[str, type[argparse.Action]] = {
    **dict.fromkeys(("tool", "rough", "bubble", "inclusion"), _Once),
    **dict.fromkeys(("format", "only", "proportions", "font_axes", "font_features"), Joined),
}


def add_flags(parser: argparse.ArgumentParser, keys: Iterable[str], route: str | None = None) -> None:
    """Add a flag for each of these options to the parser, under its group and with the route's default."""
    groups, usual = {}, ROUTES[route].usual if route else {}
    for key in keys:
        option = OPTIONS[key]
        if option.group not in groups:
            groups[option.group] = parser.add_argument_group(option.group.title)
        add, explained = groups[option.group].add_argument, option.help.replace("%", "%%")
        if option.kind.metavar:
            action = _WHEN_REPEATED.get(key, "store")
            default = ",".join(map(str, listed(usual[key]))) if key in usual else option.default_text
            add(as_flag(key), action=action, metavar=option.kind.metavar, help=f"{explained} ({default})")
        else:
            add(as_flag(key), action=argparse.BooleanOptionalAction, help=explained)


def given_flags(args: argparse.Namespace, keys: Iterable[str]) -> dict[str, Any]:
    """Return the values of those of the `keys` that were given on the command line."""
    return {key: value for key in keys if (value := getattr(args, key)) is not None}
