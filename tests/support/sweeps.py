"""Splits a sweep into the few cases that the quick run takes, and the rest."""

import pytest


def long_unless(is_quick, cases):
    """Return the cases for `parametrize`, each marked `long` unless `is_quick` accepts its arguments."""
    rows = (case if isinstance(case, tuple) else (case,) for case in cases)
    return [pytest.param(*row, marks=() if is_quick(*row) else pytest.mark.long) for row in rows]


def long(*arguments):
    """Return one case for `parametrize` that the quick run leaves out."""
    return pytest.param(*arguments, marks=pytest.mark.long)


def one_in(count, cases):
    """Return the cases for `parametrize`, with only the first of every `count` in the quick run."""
    rows = (case if isinstance(case, tuple) else (case,) for case in cases)
    return [long(*row) if place % count else pytest.param(*row) for place, row in enumerate(rows)]
