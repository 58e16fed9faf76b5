"""The columns of a roll log, and the tests that tell a column of rolls from one of other numbers."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from typing import TypeVar

import numpy as np
from scipy.special import chdtrc

from fab._base.arrays import Floats
from fab._measure.rolls.cells import Cell, count_in, is_numeric, number_in
from fab._measure.rolls.headings import NOTE_NAMES, plain_name

ENOUGH_ROWS = 12  # rolls fall into a pattern for so many rows less than once in 10,000 logs
_FALSE_ALARMS = 1e-4  # how often true rolls of one die may be questioned, for each reason
_MOST_COMPARED = 24  # columns

_Key = TypeVar("_Key")


@dataclass(frozen=True, eq=False)
class Column:
    """`cells` are those that are filled. With `is_label`, they are labels of lines, such as `Ann:`."""

    place: int
    heading: str
    cells: list[Cell]
    is_label: bool = False

    @cached_property
    def name(self) -> str:
        """Its heading as `plain_name` spells it, for comparing."""
        return plain_name(self.heading)

    @property
    def title(self) -> str:
        """How a message names it: by its heading, or else by its place."""
        return f"the column '{self.heading[:30]}'" if self.heading else f"column {self.place}"

    @cached_property
    def has_numbers(self) -> bool:
        is_text = self.is_label or self.name in NOTE_NAMES
        return not is_text and any(is_numeric(cell.text) for cell in self.cells)

    @cached_property
    def numbers(self) -> dict[int, float]:
        """Each row's number, where it has one."""
        numbers = {cell.row: number_in(cell.text) for cell in self.cells}
        return {row: float(number) for row, number in numbers.items() if number is not None}

    @property
    def could_be_counts(self) -> bool:
        return all(count_in(cell.text) is not None for cell in self.cells if is_numeric(cell.text))

    @cached_property
    def is_numbering(self) -> bool:
        """Whether it runs as the numbers of throws (1 2 3 1 2 3) or of sittings (1 1 1 2 2 2) do."""
        numbers = list(self.numbers.values())
        if len(numbers) < ENOUGH_ROWS or len(set(numbers)) < 2:
            return len(numbers) > 1 and is_consecutive(self.cells) and numbers[0] <= 1
        is_cycle = all(after in (before + 1, numbers[0]) for before, after in pairwise(numbers))
        return is_cycle or numbers == sorted(numbers)


def group_cells(cells: Iterable[Cell], key: Callable[[Cell], _Key]) -> dict[_Key, list[Cell]]:
    groups: dict[_Key, list[Cell]] = {}
    for cell in cells:
        groups.setdefault(key(cell), []).append(cell)
    return groups


def die_names(columns: list[Column]) -> dict[Column, str]:
    """Give each column a different name for its die. If there is only one, its name is empty."""
    headings = [column.heading for column in columns]
    if "d1" in map(str.casefold, headings):  # then a D2 and a D4 are the second die and the fourth
        headings = [re.sub(r"(?i)^d(?=\d+$)", "die ", heading) for heading in headings]
    names = {}
    for heading, column in zip(headings, columns, strict=True):
        is_unique = heading and headings.count(heading) == 1
        names[column] = heading if is_unique else f"{heading} column {column.place}".strip()
    return names if len(columns) > 1 else dict.fromkeys(columns, "")


def without_numbering(columns: list[Column]) -> list[Column]:
    """Drop the first columns, where those number the throws or the sittings."""
    first = next((at for at, column in enumerate(columns) if not column.is_numbering), len(columns) - 1)
    return columns[first if len(columns[0].cells) >= ENOUGH_ROWS else min(first, 1) :]


def is_consecutive(cells: list[Cell]) -> bool:
    """Whether each cell holds a number that is one more than the last."""
    first = number_in(cells[0].text)
    return first is not None and all(number_in(cell.text) == first + at for at, cell in enumerate(cells))


def _full_rows(columns: list[Column]) -> Floats:
    """Return an array (column, row) of the first rows in which every column has a number."""
    rows = [row for row in list(columns[0].numbers)[:500] if all(row in each.numbers for each in columns)]
    return np.array([[column.numbers[row] for row in rows] for column in columns])


def columns_of_totals(columns: list[Column]) -> list[Column]:
    """Return the columns that add up a run of the others, row by row. One row in ten may have a slip."""
    if not 2 < len(columns) <= _MOST_COMPARED:
        return []
    table = _full_rows(columns)
    if table.shape[1] < 6:  # in so few rows, only the sum of a whole long row is beyond chance
        is_total = len(columns) > 5 and table.shape[1] > 1 and (table[:-1].sum(axis=0) == table[-1]).all()
        return columns[-1:] if is_total else []

    def is_sum(index: int) -> bool:
        others = np.delete(table, index, axis=0)
        runs = (others[first : last + 1] for first, last in combinations(range(len(others)), 2))
        return any((run.sum(axis=0) == table[index]).mean() >= 0.9 and run.any(axis=1).all() for run in runs)

    return [column for index, column in enumerate(columns) if np.ptp(table[index]) and is_sum(index)]


def are_independent(columns: list[Column]) -> bool:
    """Whether every column varies, and none follows another as a total follows its roll."""
    table = _full_rows(columns[:_MOST_COMPARED])
    if len(table) < 2 or table.shape[1] < ENOUGH_ROWS:
        return True
    if not np.ptp(table, axis=1).all():
        return False
    closest = np.abs(np.corrcoef(table) - np.eye(len(table))).max()
    return bool(closest < 0.999 and chdtrc(1, table.shape[1] * closest**2) > _FALSE_ALARMS / len(table) ** 2)


def could_be_one_die(groups: Iterable[Sequence[Cell]]) -> bool:
    """Whether these groups of rolls differ by no more than chance, by a chi-square test."""
    tallies = [Counter(number_in(cell.text) for cell in group) for group in groups]
    totals = Counter(value for tally in tallies for value in tally.elements())
    freedom = (len(tallies) - 1) * (len(totals) - 1)
    ratios = sum(n * n / (tally.total() * totals[value]) for tally in tallies for value, n in tally.items())
    return freedom < 1 or bool(chdtrc(freedom, max(totals.total() * (ratios - 1), 0)) > _FALSE_ALARMS)
