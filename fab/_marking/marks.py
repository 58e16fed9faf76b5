"""The dot or bar that tells a 6 from a 9."""

from collections.abc import Callable

from fab._outline.contours import circle, rectangle
from fab._outline.drawing import Drawing, filled

_GAP = 0.11  # numeral heights, as are the sizes below


def _dot(text: Drawing, extra_gap: float) -> Drawing:
    """Return a full stop after the text, `extra_gap` further off than usual."""
    radius = 0.115
    _, bottom, right, _ = text.bounds
    return filled([circle((right + _GAP / 2 + extra_gap + radius, bottom + radius), radius)])


def _bar(text: Drawing, extra_gap: float) -> Drawing:
    """Return a line under the text, `extra_gap` further off than usual."""
    left, bottom, right, _ = text.bounds
    top = bottom - _GAP - extra_gap
    return filled([rectangle(left, top - 0.15, right, top)])


MARKS: dict[str, Callable[[Drawing, float], Drawing]] = {
    "dot": _dot,
    "bar": _bar,
    "none": lambda *_: Drawing(),
}
