"""A shape in a maker's own proportions, or the nearest that can be made."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from fab._base.errors import InputError, wording_of
from fab._base.remedies import from_first_passing
from fab._base.wording import with_article
from fab._shapes.catalog import build_shape, cached_shape, kind_and_count, row_of
from fab._shapes.polytope import tipping_tangents
from fab._shapes.shape import Measures, Proportion, Shape, measures_text

_MIN_FOOTING_SHARE = 0.5  # a remedy leaves the die this much of its usual footing, and so room for its labels
_STEPS = 20


def proportions_of(shape: Shape) -> tuple[Proportion, ...]:
    """Return the proportions that a maker may change on this shape. A model has none."""
    row = row_of(shape)
    return row.proportions_for(shape.sides) if row else ()


def stretches(shape: Shape) -> bool:
    """Return whether the shape may be stretched, which is so only where it stays fair."""
    row = row_of(shape)
    return bool(row and row.stretches)


def customised(usual: Shape, given: Measures = (), stretch: float = 1.0) -> Shape:
    """Return the shape with a maker's proportions and stretch, or refuse them and name some that work. What
    does not apply is passed over, since the dice of a set share their options.
    """
    by_key = {proportion.key: proportion for proportion in proportions_of(usual)}
    asked = {key: number for key, number in given if key in by_key}
    stretch = stretch if stretches(usual) else 1.0
    if not asked and stretch == 1:
        return usual
    nearest = {key: min(max(number, by_key[key].least), by_key[key].most) for key, number in asked.items()}
    if wrong := [by_key[key] for key in asked if asked[key] != nearest[key]]:
        ranges = (f"{p.key} runs from {p.least:g} to {p.most:g} {p.unit}".rstrip() for p in wrong)
        raise _refusal(usual, asked, nearest, stretch, f"its {' and its '.join(ranges)}.")
    try:
        return cached_shape(*kind_and_count(usual.name), _with_defaults(usual, asked), stretch)
    except InputError as error:
        raise _refusal(usual, asked, nearest, stretch, wording_of(error)) from None


def nearest_proportion(shape: Shape, suits: Callable[[Shape], bool]) -> Measures | None:
    """Return the one proportion, and its number, whose least relative change gives a shape that `suits`."""
    found = []
    for proportion in proportions_of(shape):
        present = dict(shape.proportions)[proportion.key]

        def works(number: float, key: str = proportion.key) -> bool:
            trial = _try_build(shape, dict(shape.proportions) | {key: number}, shape.stretch)
            return trial is not None and suits(trial)

        for end in (proportion.least, proportion.most):
            if working := from_first_passing(_steps_between(present, end, proportion.step), works):
                number = working[0]
                # The width and a twist are what the maker came for, so they are changed last.
                sets_size = shape.size.is_width and proportion.key == shape.proportions[0][0]
                change = abs(number - present) / max(present, proportion.default, proportion.step)
                found.append((sets_size or not proportion.unit, change, proportion.key, number))
    if not found:
        return None
    _, _, key, number = min(found)
    return ((key, number),)


def _steps_between(start: float, end: float, step: float) -> list[float]:
    """Return the multiples of `step` that lie past `start` on the way to `end`, the nearest first."""
    way = 1 if end > start else -1
    first, last = (math.floor(way * number / step + 1e-9) for number in (start, end))
    return [round(way * count * step, 6) + 0.0 for count in range(first + 1, last + 1)]


def _refusal(
    usual: Shape, asked: dict[str, float], nearest: dict[str, float], stretch: float, cause: str
) -> InputError:
    """Return the error for a shape that cannot be made, with proportions or a stretch that can."""

    def is_roomy(trial: Shape | None) -> bool:
        """Return whether a shape was built, and has enough footing to leave room for its labels."""
        return trial is not None and _footing(trial) >= _MIN_FOOTING_SHARE * _footing(usual)

    if asked:
        for measures in _towards_usual(usual, nearest):
            if is_roomy(_try_build(usual, measures, stretch)):
                return InputError(
                    f"{with_article(usual.name)} cannot be made with {measures_text(tuple(asked.items()))}: "
                    f"{cause} Use <<proportions {measures_text(tuple(measures.items()))}>>.",
                    option="proportions",
                    remedies=[{"proportions": measures}],
                )
    factors = (round(stretch + (1 - stretch) * step / _STEPS, 2) for step in range(1, _STEPS))
    factor = next((each for each in factors if is_roomy(_try_build(usual, {}, each))), 1.0)
    return InputError(
        f"{with_article(usual.name)} cannot be stretched by {stretch:g}: {cause} Use <<stretch {factor:g}>>"
        f"{', and its usual proportions' if asked else ''}.",
        option="stretch",
        remedies=[{"stretch": factor} | ({"proportions": None} if asked else {})],
    )


def _towards_usual(usual: Shape, start: dict[str, float]) -> Iterator[dict[str, float]]:
    """Yield proportions in even steps from `start` to the shape's defaults."""
    by_key = {proportion.key: proportion for proportion in proportions_of(usual)}
    for step in range(_STEPS + 1):
        yield {
            key: round(number + (by_key[key].default - number) * step / _STEPS, 1 if by_key[key].unit else 2)
            for key, number in start.items()
        }


def _footing(shape: Shape) -> float:
    """Return the tangent of the least tilt that tips the shape off a face that it should rest on."""
    return float(tipping_tangents(shape.solid, np.zeros(3))[: shape.sides].min())


def _try_build(shape: Shape, measures: dict[str, float], stretch: float) -> Shape | None:
    """Return the shape with these proportions, the rest as usual, or None if that makes no die."""
    try:
        return build_shape(*kind_and_count(shape.name), _with_defaults(shape.usual, measures), stretch)
    except InputError:
        return None


def _with_defaults(usual: Shape, asked: dict[str, float]) -> Measures:
    """Return a number for every proportion: the one `asked`, or else the usual shape's."""
    return tuple((key, float(asked.get(key, number))) for key, number in usual.proportions)
