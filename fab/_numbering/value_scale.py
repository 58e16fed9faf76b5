"""Values as whole numbers of steps, the form in which they are compared, scored and solved."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

# One value for each face of a shape, in the shape's order. None is a re-roll face.
Placement: TypeAlias = tuple[Fraction | None, ...]


@dataclass(frozen=True)
class Scale:
    """Each value is `lowest` plus a whole number of `step`s: its level."""

    lowest: Fraction
    step: Fraction

    def level(self, value: Fraction) -> int:
        """Return how many steps the value lies above the lowest."""
        return int((value - self.lowest) / self.step)


def scale_of(values: Iterable[Fraction | None]) -> Scale:
    """Return the coarsest scale that holds all the values."""
    distinct = {value for value in values if value is not None}
    lowest = min(distinct)
    denominator = math.lcm(*(value.denominator for value in distinct))
    numerator = math.gcd(*(int((value - lowest) * denominator) for value in distinct))
    return Scale(lowest, Fraction(numerator, denominator) or Fraction(1))


def sorted_levels(values: Sequence[Fraction | None]) -> tuple[int, ...]:
    """Return the values' sorted levels, which stay the same when the values are shifted or stretched."""
    scale = scale_of(values)
    return tuple(sorted(scale.level(value) for value in values if value is not None))


def rerolls_as_mean(values: Sequence[Fraction | None]) -> list[Fraction]:
    """Return what each face counts for in a sum: its value, or the mean for a re-roll face."""
    numbered = [value for value in values if value is not None]
    mean = sum(numbered, Fraction()) / len(numbered)
    return [mean if value is None else value for value in values]


def with_values_by_rank(placement: Placement, values: Sequence[Fraction | None]) -> Placement:
    """Return `placement` with other values: the lowest where the lowest was, and so on."""
    numbered = sorted((value, face) for face, value in enumerate(placement) if value is not None)
    ranked = sorted(value for value in values if value is not None)
    placed = {face: value for (_, face), value in zip(numbered, ranked, strict=True)}
    return tuple(placed.get(face) for face in range(len(placement)))
