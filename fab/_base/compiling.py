"""Compiles inner loops with numba, so that neither a read-only nor a damaged cache stops a run."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

import numba
from numba.extending import register_jitable

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def compiled(function: Callable[_Arguments, _Result], **options: Any) -> Callable[_Arguments, _Result]:
    """Return `function` as machine code, compiled on first use. `options` go to `numba.njit`."""
    jit = numba.njit(error_model="numpy", **options)
    cached = jit(function)
    with suppress(RuntimeError):  # raised when no folder can be written
        cached.enable_caching()
    working: Callable[_Arguments, _Result] = cached

    def call(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        nonlocal working
        try:
            return working(*args, **kwargs)
        except Exception:  # unpickling a damaged file can raise anything
            try:
                cached.recompile()  # empties the cache, for this call to fill again
                return working(*args, **kwargs)
            except OSError:
                working = jit(function)
                return working(*args, **kwargs)

    return call


def inlined(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Let compiled code call `function`, whose body then becomes part of the caller's loop."""
    register_jitable(error_model="numpy", forceinline=True)(function)
    return function
