"""Lets `help()` and a notebook's completion show a function's options, from the table of them."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from fab._job.options import OPTIONS

Function = TypeVar("Function", bound=Callable[..., Any])

SET_OPTIONS = tuple(key for key, option in OPTIONS.items() if "set" in option.scopes)


def with_option_help(keys: Sequence[str]) -> Callable[[Function], Function]:
    """Return a decorator that adds these options to a docstring, and to the signature in place of `**`."""

    def add_help(function: Function) -> Function:
        lines = [inspect.cleandoc(function.__doc__ or ""), "", "Options:"]
        for key in keys:
            choices = OPTIONS[key].kind.schema.get("enum", ())
            lines.append(f"    {key}{': ' + ' | '.join(choices) if choices else ''}")
            lines.append(f"        {OPTIONS[key].explained}")
        function.__doc__ = "\n".join(lines)
        signature = inspect.signature(function)
        named = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
        added = (key for key in keys if key not in signature.parameters)
        named += [inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None) for key in added]
        function.__signature__ = signature.replace(parameters=named)  # type: ignore[attr-defined]
        return function

    return add_help
