"""The rolls of one die, counted."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from fab._base.errors import InputError
from fab._measure.rolls.cells import Reading, counts_in, rolled_value
from fab._measure.rolls.thrown import Value


@dataclass(frozen=True)
class Series:
    """`name` is what the log calls the die, if it has several. `lines` has each value's first line."""

    name: str
    counts: dict[Value, int]
    lines: dict[Value, int]
    reading: Reading

    @property
    def form(self) -> Literal["list", "counts"]:
        return "list" if self.reading.counts is None else "counts"


def tallied(name: str, reading: Reading) -> Series:
    values, counts = reading.values, reading.counts
    numbers = [rolled_value(cell) for cell in values]
    first_lines: dict[Value, int] = {}
    for number, cell in zip(numbers, values, strict=True):
        if counts is not None and number in first_lines:
            raise InputError(
                f"lines {first_lines[number]} and {cell.line} both count the value {number}. Give each "
                "value once, and each die a column of its own."
            )
        first_lines.setdefault(number, cell.line)
    tally = Counter(numbers) if counts is None else dict(zip(numbers, counts_in(counts), strict=True))
    if not any(tally.values()):
        raise InputError("it holds no rolls. Write one roll a line, or each value beside its count.")
    return Series(name, tally, first_lines, reading)
