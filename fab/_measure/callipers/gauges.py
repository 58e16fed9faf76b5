"""What to measure on a die: its height as it lies showing each face. Opposite faces share a reading."""

import re
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase

import numpy as np

from fab._base.arrays import Floats
from fab._base.errors import InputError
from fab._base.units import face_key, rerolls_last
from fab._base.wording import a_shape
from fab._die.die import Die, Face


@dataclass(frozen=True)
class Gauge:
    """One reading. `names[i]` is what the maker calls `outcomes[i]`, and `mm` is what it should read."""

    outcomes: tuple[int, ...]
    names: tuple[str, ...]
    mm: float

    @property
    def title(self) -> str:
        return " to ".join(self.names)


@dataclass(frozen=True, eq=False)
class Gauges:
    """The readings that a die needs, in `each`. It `has_twins` if faces that look alike were given letters.

    `spellings` has the outcomes that each way of writing a face may mean, in lower case.
    """

    die: Die
    each: tuple[Gauge, ...]
    spellings: dict[str, set[int]]
    has_twins: bool

    @property
    def nominal(self) -> Floats:
        """What each gauge should read, in mm."""
        return np.array([gauge.mm for gauge in self.each])

    @property
    def are_pairs(self) -> bool:
        """Whether every reading is across two opposite faces."""
        return all(len(gauge.outcomes) == 2 for gauge in self.each)

    @property
    def is_tetrahedron(self) -> bool:
        return len(self.die.shape.solid.faces) == 4

    @cached_property
    def places(self) -> list[int]:
        """The index of each outcome's gauge."""
        found = {outcome: place for place, gauge in enumerate(self.each) for outcome in gauge.outcomes}
        return [found[outcome] for outcome in range(len(found))]

    @property
    def method(self) -> str:
        """How to hold the callipers on this die."""
        twins = " Where faces look alike, letter them a, b and so on with a pencil." if self.has_twins else ""
        if self.are_pairs:
            return f"Measure across each pair of opposite faces, with the jaws flat on both.{twins}"
        return (
            "It has faces with no parallel face opposite, so measure its height as it lies showing each "
            "number: one jaw flat on the face that it rests on, the other on its highest point or edge."
            f"{twins}"
        )

    @property
    def request(self) -> str:
        """A message that tells the maker which readings to take, and how to type them."""
        titles = ", ".join(gauge.title for gauge in self.each)
        example = ",".join(f"{gauge.names[0]}={gauge.mm:.2f}" for gauge in self.each[:3])
        return (
            f"{self.method} That is {len(self.each)} readings: {titles}. Give them like this, or in a file "
            f"with one to a line: <<readings>> {example}{',...' if len(self.each) > 3 else '.'}"
        )


def gauges_of(die: Die) -> Gauges:
    """Work out which readings a die needs, and the names by which its faces may be given."""
    tops = die.shape.tops
    core, rounding = die.blank.finished.body
    heights = np.ptp(core.vertices @ tops.T, axis=0) + 2 * rounding
    in_line = np.abs(tops @ tops.T) > 1 - 1e-9
    lowest_first = sorted(range(len(tops)), key=lambda outcome: rerolls_last(die.faces[outcome].value))
    in_line_with = (tuple(other for other in lowest_first if in_line[first, other]) for first in lowest_first)
    groups = list(dict.fromkeys(in_line_with))
    if len(groups) < 2:
        raise InputError(
            f"{a_shape(die.shape.name)} has only one size to read, and its odds do not depend on it. To "
            "test one, throw it and use <<command rolls>>."
        )
    written = [_typed_name(face) for face in die.faces]
    names = _with_letters(written, groups)
    spellings: dict[str, set[int]] = {}
    for outcome, both in enumerate(zip(written, names, strict=True)):
        for name in both:
            spellings.setdefault(spelling(name), set()).add(outcome)
    labels = set(spellings)  # where a label reads like another face's value, the label is meant
    for outcome, face in enumerate(die.faces):
        if face_key(face.value) not in labels:
            spellings.setdefault(face_key(face.value), set()).add(outcome)
    each = (Gauge(group, tuple(names[o] for o in group), float(heights[group[0]])) for group in groups)
    return Gauges(die, tuple(each), spellings, has_twins=names != written)


def spelling(name: str) -> str:
    """Return one spelling for a face's name, however it was typed."""
    return name.strip().casefold().replace("\N{MINUS SIGN}", "-")


def _with_letters(written: list[str], groups: list[tuple[int, ...]]) -> list[str]:
    """Add a letter to each name in `written` that stands in several of the `groups` of outcomes."""
    names = list(written)
    for label in set(map(spelling, written)):
        holders = [each for group in groups if (each := [o for o in group if spelling(written[o]) == label])]
        if len(holders) < 2:
            continue
        for place, outcomes in enumerate(holders):
            for outcome in outcomes:
                names[outcome] += ascii_lowercase[place % 26] * (1 + place // 26)
    return names


def _typed_name(face: Face) -> str:
    """Return the face's label if that can be typed in a list of readings, or else its value."""
    return face.label if re.fullmatch(r'[^\s,;:=#|"]+', face.label) else face_key(face.value)
