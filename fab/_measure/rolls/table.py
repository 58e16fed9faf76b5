"""A roll log as columns of cells, and how a log with a header is put into them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from fab._base.errors import InputError
from fab._measure.rolls.cells import Cell, Reading, is_numeric
from fab._measure.rolls.columns import Column
from fab._measure.rolls.headings import COUNT_NAMES, TOTAL_NAMES, VALUE_NAMES, plain_name
from fab._measure.rolls.lines import Line, find_delimiter, split_cells
from fab._measure.rolls.skipped import TITLE, Skipped

_MOST_TITLES = 100


@dataclass(frozen=True)
class Table:
    """`titles` are the lines above the data. `sections` has the headings among the rows, as a column."""

    columns: list[Column]
    titles: list[str]
    sections: Column
    has_header: bool

    @cached_property
    def numeric(self) -> list[Column]:
        return [column for column in self.columns if column.has_numbers]

    @cached_property
    def row_names(self) -> dict[int, str]:
        """The words on each row that has any: its label, and its cells of text."""
        names: dict[int, str] = {}
        for cell in (cell for column in self.columns if not column.has_numbers for cell in column.cells):
            names[cell.row] = f"{names.get(cell.row, '')} {cell.text}".strip()
        return names


class Match(NamedTuple):
    """What a reader that accepts a table makes of it: each die's reading by name, or "" for a lone die.

    It `is_certain` where a heading, or numbers too large to be rolls, rule out the other forms.
    """

    dice: dict[str, Reading]
    is_certain: bool = False


def grouped_cells(cells: Iterable[Cell], field: str) -> dict[int, list[Cell]]:
    """The cells by their `row` or by their `place`, in order."""
    groups: dict[int, list[Cell]] = {}
    for cell in cells:
        groups.setdefault(getattr(cell, field), []).append(cell)
    return dict(sorted(groups.items()))


def by_die_name(columns: list[Column]) -> dict[str, Column]:
    """Each column under a different name for its die. A lone die's name is empty."""
    headings = [column.heading for column in columns]
    if "d1" in map(str.casefold, headings):  # then a D2 and a D4 are the second die and the fourth
        headings = [re.sub(r"(?i)^d(?=\d+$)", "die ", heading) for heading in headings]
    named = {}
    for heading, column in zip(headings, columns, strict=True):
        is_unique = heading and headings.count(heading) == 1
        named[heading if is_unique else f"{heading} column {column.place}".strip()] = column
    return named if len(columns) > 1 else {"": columns[0]}


def headed_table(lines: list[Line], skipped: Skipped) -> Table | None:
    """The table under a header of two columns or more, or None if the lines have no such header."""
    texts = [line.text for line in lines]
    # Where few rows have a note, few have the separator.
    for delimiter in (
        find_delimiter([text for text in texts if re.search(r"[\t;|,]", text)]),
        find_delimiter(texts),
    ):
        rows = [split_cells(line, delimiter) for line in lines[: _MOST_TITLES + 20]]
        if (start := _header_index(rows, is_spaced=delimiter is None)) is not None:
            break
    else:
        return None
    for index, line in enumerate(lines[: start + 1]):
        skipped.add(*line, TITLE if index < start else "in a heading")
    header, cells, sections = rows[start], [], []
    for row, line in enumerate(lines[start + 1 :]):
        texts = split_cells(line, delimiter)
        filled = list(filter(None, texts))
        if filled and not filled[0].isdecimal() and plain_name(filled[0].split(":")[0]) in TOTAL_NAMES:
            skipped.add(*line, "in a total")
        elif texts == header or all(re.fullmatch(r"[(\[].*[)\]]", text) for text in filled):  # or its units
            sections.append(Cell(line.number, row, 0, f"from line {line.number}"))
            skipped.add(*line, "in a heading")
        elif len(texts) > len(header):
            raise InputError(
                f"line {line.number} has more cells than the header. Write numbers without commas, and put "
                "a note in quotes."
            )
        else:
            cells += [Cell(line.number, row, place, text) for place, text in enumerate(texts, 1) if text]
    by_place = grouped_cells(cells, "place")
    columns = [Column(place, heading, by_place.get(place, [])) for place, heading in enumerate(header, 1)]
    return Table(columns, [line.text for line in lines[:start]], Column(0, "", sections, True), True)


def _is_known(heading: str) -> bool:
    return plain_name(heading) in (*VALUE_NAMES, *COUNT_NAMES)


def _header_index(rows: list[list[str]], is_spaced: bool) -> int | None:
    """The first row of words that heads numbers. One with a known heading is preferred."""
    found = []
    for index, cells in enumerate(rows[:_MOST_TITLES]):
        filled, below = list(filter(None, cells)), rows[index + 1 : index + 21]
        if 2 * sum(map(is_numeric, filled)) > len(filled):
            break
        if len(cells) < 2 or any(map(is_numeric, cells)) or not any(map(is_numeric, chain(*below[:2]))):
            continue
        known = list(map(_is_known, filled))
        is_title = all(len(row) < 2 for row in below) and (is_spaced or not any(known))
        if is_title or (any(map(_is_known, below[0])) and not any(map(is_numeric, below[0]))):
            continue
        fitting = [
            row for row in below if len(row) <= len(cells) and not re.search(r"[:=.)]$", "".join(row[:1]))
        ]
        if is_spaced and not any(known):  # any title of so many words would fit
            fitting = [row for row in fitting if len(row) == len(cells) and all(map(is_numeric, row))]
        if any(known) and (2 * len(fitting) > len(below) or (all(known) and not is_spaced)):
            return index
        is_below_data = any(len(row) == len(cells) and any(map(is_numeric, row)) for row in rows[:index])
        if 2 * len(fitting) > len(below) and not is_below_data:
            found.append(index)
    return found[-1] if found else None
