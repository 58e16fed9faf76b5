"""What a die's name means: its values, their scale of whole steps, and its usual shape."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from fab._base.errors import InputError
from fab._base.kinds import plain_text
from fab._base.units import value_text
from fab._base.wording import a_shape
from fab._shapes.catalog import MAX_FACES, find_shape
from fab._shapes.graph import OutcomeGraph
from fab._shapes.shape import Shape

STANDARD_SET = ("d4", "d6", "d8", "d10", "d00", "d12", "d20")
MAX_FITTED_SIDES = 50

# The usual shapes of each named die, the default first.
USUAL_SHAPES = {
    "d2": ("cube",),
    "d3": ("cube",),
    "d4": ("tetrahedron",),
    "d6": ("cube",),
    "d8": ("octahedron",),
    "d10": ("trapezohedron:10",),
    "d00": ("trapezohedron:10",),
    "d12": ("dodecahedron", "rhombic-dodecahedron"),
    "d20": ("icosahedron",),
    "d24": ("tetrakis-hexahedron", "deltoidal-icositetrahedron"),
    "d30": ("rhombic-triacontahedron",),
    "d48": ("disdyakis-dodecahedron",),
    "d60": ("deltoidal-hexecontahedron", "pentakis-dodecahedron"),
    "d100": ("disdyakis-triacontahedron",),
    "d120": ("disdyakis-triacontahedron",),
}

# One value for each face of a shape, in the shape's order. None is a re-roll face.
Placement: TypeAlias = tuple[Fraction | None, ...]


class Lookalikes(dict[Fraction, Fraction]):
    """For each value whose faces look like those of a lower one, the lowest such value."""

    def merged(self, placement: Iterable[Fraction | None]) -> Placement:
        """Return the value that each face is read as."""
        return tuple(None if value is None else self.get(value, value) for value in placement)


@dataclass(frozen=True)
class DieKind:
    """Some values on a shape, not yet placed. `labels[i]` is how `values[i]` is written."""

    name: str
    values: tuple[Fraction, ...]
    labels: tuple[str, ...]
    shape: Shape

    @property
    def graph(self) -> OutcomeGraph:
        return self.shape.graph

    @property
    def mean(self) -> Fraction:
        """The mean of the values, which is also what a re-roll face is worth."""
        return sum(self.values, Fraction()) / len(self.values)

    @property
    def face_values(self) -> tuple[Fraction | None, ...]:
        """The values to place, sorted, with one entry for each face. None is a re-roll face."""
        copies, spare = divmod(self.shape.sides, len(self.values))
        return (*sorted(self.values * copies), *[None] * spare)


def die_name(typed: str) -> str:
    """Return a die's name in its one spelling, such as d00 for D%, or refuse an unknown die."""
    name = plain_text(typed).lower().replace("d%", "d00")
    if name == "d00" or (re.fullmatch(r"d[1-9]\d{0,2}", name, re.ASCII) and 2 <= int(name[1:]) <= MAX_FACES):
        return name
    raise InputError(
        f"unknown die '{typed}'. Name one like d20: d2 to d{MAX_FITTED_SIDES}, d60, d100, d120, "
        "or d00 for tens."
    )


def die_kind(
    name: str, shape: str | Shape | None = None, values: Sequence[Fraction] | None = None
) -> DieKind:
    """Return the die called `name`, with its usual shape and values unless others are given."""
    name = die_name(name)
    count = 10 if name == "d00" else int(name[1:])
    solid = shape if isinstance(shape, Shape) else find_shape(shape or _default_shape(name, count), count)
    if solid.sides < count:
        raise InputError(
            f"{a_shape(solid.name)} has {solid.sides} faces, too few for the {count} values of a "
            f"{name}. Choose another from <<command shapes>>.",
            option="shape",
        )
    if values is not None:
        if len(values) != count:
            raise InputError(f"a {name} takes {count} values, but {len(values)} were given.")
        return DieKind(name, tuple(values), tuple(map(value_text, values)), solid)
    usual = tuple(Fraction(i * (10 if name == "d00" else 1)) for i in range(1, count + 1))
    labels = [value_text(value) for value in usual]
    if count == 10:  # a d10 shows its 10 as 0, and a d00 its 100 as 00
        labels[-1] = labels[-1][1:]
    return DieKind(name, usual, tuple(labels), solid)


def _default_shape(name: str, count: int) -> str:
    """Return the name of the shape that a die of `count` values has unless another is given."""
    if name in USUAL_SHAPES:
        return USUAL_SHAPES[name][0]
    if count > MAX_FITTED_SIDES:
        raise InputError(
            f"a {name} has no shape of its own. Give it one with room, such as "
            "<<shape disdyakis-triacontahedron>>; spare faces become re-rolls."
        )
    return "bipyramid" if count % 4 == 0 else "trapezohedron"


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


def are_digits(values: Collection[Fraction]) -> bool:
    """Return whether the values are 0 to 9, or those times one number, such as 0 to 90."""
    step = max(values, default=Fraction()) / 9
    return step > 0 and sorted(values) == [step * digit for digit in range(10)]


def with_values_by_rank(placement: Placement, values: Sequence[Fraction | None]) -> Placement:
    """Return `placement` with other values: the lowest where the lowest was, and so on."""
    numbered = sorted((value, face) for face, value in enumerate(placement) if value is not None)
    ranked = sorted(value for value in values if value is not None)
    placed = {face: value for (_, face), value in zip(numbered, ranked, strict=True)}
    return tuple(placed.get(face) for face in range(len(placement)))
