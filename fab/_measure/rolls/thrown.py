"""What was thrown for each entry of a log: one die, or several whose values are added."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TypeAlias

from fab._base.errors import InputError
from fab._numbering.die_kind import die_name
from fab._numbering.odds import sum_odds
from fab._shapes.shape import Shape

MAX_DICE_IN_A_SUM = 20
MAX_TOTALS = 1000

Value: TypeAlias = int | Fraction  # an int wherever it is whole

FATE = (-1, 0, 1)
_TERM = r"(\d{0,3})(d(?:\d{1,3}|f|%))|(\d{1,6})"
_IN_A_NAME = re.compile(r"(?i)(?<![^\W_])\d{0,2}d(?:\d{1,3}|f|%)(?:\+\d{0,2}d\d{1,3}|\+\d{1,3})*(?![^\W_])")


@dataclass(frozen=True)
class Thrown:
    """`dice` lists each die's equally likely values. With a `shape`, `placed` is its layout.

    `labels` are the words and pictures that stand for values, in lower case.
    """

    name: str
    dice: tuple[tuple[Value, ...], ...]
    modifier: int = 0
    shape: Shape | None = None
    placed: tuple[Fraction | None, ...] = ()
    labels: tuple[tuple[str, Value], ...] = ()

    @cached_property
    def chances(self) -> dict[Value, float]:
        """The chance of each total, in order, if the dice are fair."""
        return {total + self.modifier: chance for total, chance in total_chances(self.dice).items()}

    @cached_property
    def faces(self) -> tuple[Value, ...]:
        """Every total that can come up, in order."""
        return tuple(self.chances)

    @property
    def is_sum(self) -> bool:
        return len(self.dice) > 1

    @property
    def is_fate(self) -> bool:
        return not self.modifier and all(set(die) == set(FATE) for die in self.dice)


def int_if_whole(value: Value) -> Value:
    return int(value) if value.denominator == 1 else value


def total_chances(dice: Sequence[Sequence[Value]]) -> dict[Value, float]:
    """Return the chance of each total, in order, for dice with these equally likely values."""
    odds = sum_odds(dice)
    if odds is None or len(odds) > MAX_TOTALS:
        raise InputError(f"these dice have over {MAX_TOTALS} totals. Log each die by itself.")
    return {int_if_whole(total): float(chance) for total, chance in odds.items()}


def from_notation(typed: str) -> Thrown:
    """Read dice notation such as `d20`, `2d6`, `d8+d6-1` or `4dF`."""
    text = re.sub(r"\s*([+-])\s*", r"\1", typed.strip().lower().replace("\N{MINUS SIGN}", "-"))
    if "d" not in text or not re.fullmatch(rf"(?:{_TERM})(?:[+-](?:{_TERM})){{0,40}}", text, re.ASCII):
        raise InputError(
            f"unknown die '{typed}'. Name one like d20, 2d6, d8+d6+1 or 4dF, or give a job or layout file."
        )
    dice: list[tuple[Value, ...]] = []
    name, modifier = "", 0
    for sign, count, die, number in re.findall(rf"([+-]?)(?:{_TERM})", text):
        if number:
            modifier += int(sign + number)
            continue
        die, times = "dF" if die == "df" else die_name(die), int(count or 1)
        if not 1 <= times <= MAX_DICE_IN_A_SUM - len(dice):
            raise InputError(f"'{typed}': a total may be of 1 to {MAX_DICE_IN_A_SUM} dice.")
        dice += [tuple(sorted(-value if sign == "-" else value for value in _values_of(die)))] * times
        name += f"{sign}{times if times > 1 else ''}{die}"
    return Thrown(name.removeprefix("+") + (f"{modifier:+}" if modifier else ""), tuple(dice), modifier)


@lru_cache(maxsize=1024)
def dice_named_in(heading: str) -> Thrown | None:
    """Return the dice that a heading such as `blue d20` names, or None."""
    if len(found := _IN_A_NAME.findall(heading[:200])) == 1:
        with suppress(InputError):  # as for a d1000
            return from_notation(found[0])
    return None


def _values_of(die: str) -> Sequence[int]:
    """Return the values of one die, by its name. A d00's 00 counts as 100."""
    if die == "dF":
        return FATE
    return range(10, 101, 10) if die == "d00" else range(1, int(die[1:]) + 1)
