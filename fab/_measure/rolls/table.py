"""A roll log as a table, and how a log with a header is made into one."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from fab._base.errors import InputError, suggest
from fab._measure.rolls.cells import Cell, Line, find_delimiter, is_numeric, split_cells
from fab._measure.rolls.columns import Column, group_cells
from fab._measure.rolls.headings import COUNT_NAMES, TOTAL_NAMES, VALUE_NAMES, plain_name
from fab._measure.rolls.skipped import TITLE, Skipped

_MOST_TITLES = 100  # lines above the header
_SAMPLED_ROWS = 20  # below the header


@dataclass(frozen=True)
class Table:
    """`titles` are the lines above the data, and `sections` are the headings among its rows."""

    columns: list[Column]
    titles: list[str]
    sections: list[Cell]
    has_header: bool

    @cached_property
    def numeric(self) -> list[Column]:
        return [column for column in self.columns if column.has_numbers]

    @cached_property
    def row_names(self) -> dict[int, str]:
        """The words on each row that has any: its label, and its cells of text."""
        words = (cell for column in self.columns if not column.has_numbers for cell in column.cells)
        rows = group_cells(words, lambda cell: cell.row)
        return {row: " ".join(cell.text for cell in cells) for row, cells in rows.items()}

    def pick(self, typed: str) -> list[Column]:
        """Return the columns that `typed` names: by heading, by place from 1, or as a span such as `2-5`."""
        is_heading = any(each.heading.casefold() == typed.strip().casefold() for each in self.columns)
        picked = {
            each for part in ([typed] if is_heading else typed.split(",")) for each in self._named(part)
        }
        return [column for column in self.columns if column in picked]

    def _named(self, typed: str) -> list[Column]:
        """Return the columns of one heading, place or span. Raises an InputError if there is none."""
        name, width = typed.strip().casefold(), self.columns[-1].place
        named = [column for column in self.columns if name and column.heading.casefold() == name]
        if len(named) > 1:
            raise InputError(
                f"several columns are headed '{typed}'. Pick by place: <<column {named[0].place}>>."
            )
        span = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", name)
        if span and not named and (last := int(span[2] or span[1])) <= width:
            named = [column for column in self.columns if int(span[1]) <= column.place <= last]
        if not named:
            headings = [column.heading for column in self.columns if column.heading]
            advice = (
                suggest(typed, headings) if headings and not span else f"Give its place, from 1 to {width}."
            )
            raise InputError(f"it has no column '{typed}'. {advice}")
        return named


def headed_table(lines: list[Line], skipped: Skipped) -> Table | None:
    """Return the table under a header of two columns or more, or None if the lines have no such header."""
    texts = [line.text for line in lines]
    separated = [text for text in texts if re.search(r"[\t;|,]", text)]  # perhaps only rows with a note
    for delimiter in map(find_delimiter, (separated, texts)):
        rows = [split_cells(line, delimiter) for line in lines[: _MOST_TITLES + _SAMPLED_ROWS]]
        if (start := _find_header(rows, is_spaced=delimiter is None)) is not None:
            break
    else:
        return None
    for index, line in enumerate(lines[: start + 1]):
        skipped.add(*line, TITLE if index < start else "in a heading")
    header, sections = rows[start], []
    columns = [Column(place, heading, []) for place, heading in enumerate(header, 1)]
    for row, line in enumerate(lines[start + 1 :]):
        cells = split_cells(line, delimiter)
        filled = list(filter(None, cells))
        if filled and not filled[0].isdecimal() and plain_name(filled[0].split(":")[0]) in TOTAL_NAMES:
            skipped.add(*line, "in a total")
        elif cells == header or all(re.fullmatch(r"[(\[].*[)\]]", text) for text in filled):  # or its units
            sections.append(Cell(line.number, row, 0, f"from line {line.number}"))
            skipped.add(*line, "in a heading")
        elif len(cells) > len(header):
            raise InputError(
                f"line {line.number} has more cells than the header. Write numbers without commas, and put "
                "a note in quotes."
            )
        else:
            for column, text in zip(columns, cells, strict=False):
                if text:
                    column.cells.append(Cell(line.number, row, column.place, text))
    return Table(columns, texts[:start], sections, has_header=True)


def _is_known_heading(text: str) -> bool:
    return plain_name(text) in (*VALUE_NAMES, *COUNT_NAMES)


def _find_header(rows: list[list[str]], is_spaced: bool) -> int | None:
    """Return the index of the row of words that heads numbers, or None. A known heading is preferred."""
    found = None
    for index, cells in enumerate(rows[:_MOST_TITLES]):
        filled, below = list(filter(None, cells)), rows[index + 1 : index + 1 + _SAMPLED_ROWS]
        if 2 * sum(map(is_numeric, filled)) > len(filled):
            break
        if len(cells) < 2 or any(map(is_numeric, cells)) or not any(map(is_numeric, chain(*below[:2]))):
            continue
        known = list(map(_is_known_heading, filled))
        is_title = all(len(row) < 2 for row in below) and (is_spaced or not any(known))
        if is_title or (any(map(_is_known_heading, below[0])) and not any(map(is_numeric, below[0]))):
            continue
        fitting = [row for row in below if row and len(row) <= len(cells) and row[0][-1:] not in {*":=.)"}]
        if is_spaced and not any(known):  # any title of so many words would fit
            fitting = [row for row in fitting if len(row) == len(cells) and all(map(is_numeric, row))]
        most_fit = 2 * len(fitting) > len(below)
        if any(known) and (most_fit or (all(known) and not is_spaced)):
            return index
        is_below_data = any(len(row) == len(cells) and any(map(is_numeric, row)) for row in rows[:index])
        if most_fit and not is_below_data:
            found = index
    return found
