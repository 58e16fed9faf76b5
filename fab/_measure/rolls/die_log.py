"""What a reader is told about a log, and what it gives back for each die."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from fab._base.errors import InputError
from fab._base.wording import in_a_list
from fab._measure.rolls.cells import THOUSANDS, Cell, count_in, not_a_number, number_in
from fab._measure.rolls.thrown import Thrown, Value

NO_ROLLS = "it holds no rolls. Write one roll a line, or each value beside its count."


@dataclass(frozen=True)
class ReadOptions:
    """The options of `rolls`. `thrown` is the die that was named, and `form` is `list` or `counts`.

    Where there are several sheets, `each_sheet` stands for `each`: a sheet is a die, and its columns are not.
    """

    thrown: Thrown | None = None
    form: str | None = None
    column: str | None = None
    sheet: str | None = None
    each: bool = False
    each_sheet: bool = False
    one_die: bool = False

    @property
    def faces(self) -> tuple[Value, ...]:
        return self.thrown.faces if self.thrown else ()


@dataclass(frozen=True)
class DieLog:
    """One die's part of a log. Its `cells` hold rolls; or counts, if `counted` gives each its value's cell.

    `source` says where they stand. `name` tells the die from any others, and `mentioned` is the kind of die
    that a heading, label or title names for it.
    """

    cells: list[Cell]
    source: str
    counted: dict[Cell, Cell] | None = None
    name: str = ""
    mentioned: Thrown | None = None
    may_repeat_values: bool = False  # their counts are then added up

    @property
    def value_cells(self) -> list[Cell]:
        """For each of `cells`, the cell that holds its value."""
        return [self.counted[cell] for cell in self.cells] if self.counted else self.cells

    @cached_property
    def counts(self) -> dict[Value, int]:
        """How often each value came up. Raises an InputError for a cell that is no roll or no count."""
        values: Counter[Value] = Counter()
        numbers = _read_counts(self.cells) if self.counted else [1] * len(self.cells)
        for cell, number in zip(self.value_cells, numbers, strict=True):
            if (value := number_in(cell.text)) is None:
                raise not_a_number(cell)
            if self.counted and value in values and not self.may_repeat_values:
                raise InputError(
                    f"lines {self.first_line_of(value)} and {cell.line} both count the value {value}. "
                    "Give each value once, and each die a column of its own."
                )
            values[value] += number
        return values

    def check(self) -> None:
        """Raise an InputError unless every cell can be read, and there is at least one roll."""
        if not any(self.counts.values()):
            raise InputError(NO_ROLLS)

    def first_line_of(self, value: Value) -> int:
        return next(cell.line for cell in self.value_cells if number_in(cell.text) == value)


def added_up(logs: list[DieLog]) -> DieLog:
    """Return logs of counts as one die's, in which the counts of each value are added."""
    cells = [cell for log in logs for cell in log.cells]
    counted = {cell: value for log in logs for cell, value in zip(log.cells, log.value_cells, strict=True)}
    return DieLog(cells, in_a_list([log.source for log in logs]), counted, may_repeat_values=True)


def _read_counts(cells: list[Cell]) -> list[int]:
    """Return each cell's count. Refuses a cell that holds none, and `53.000` where it could mean 53."""
    grouped = [cell for cell in cells if THOUSANDS.fullmatch(cell.text)]
    if grouped and all(re.fullmatch(r"\d+[.,]000", cell.text) for cell in grouped):
        line, text = grouped[0].line, grouped[0].text
        raise InputError(
            f"line {line}: '{text}' could mean {text[:-4]} or {text[:-4]}000. Write the one you mean."
        )
    if all(re.fullmatch("1+|0?", cell.text) for cell in cells) and any(cell.text[3:] for cell in cells):
        raise InputError("are its counts strokes of a tally? Write each as a number, such as 4 for 1111.")
    if wrong := [cell for cell in cells if count_in(cell.text) is None]:
        raise not_a_number(wrong[0])
    return [count_in(cell.text) or 0 for cell in cells]
