"""Reads a roll log by the one reader that accepts it. If none does, or two do, it asks."""

import re
from dataclasses import replace
from pathlib import Path

from fab._base.errors import InputError, about, suggest
from fab._base.reading import read_typed_text
from fab._measure.rolls.cells import Reading
from fab._measure.rolls.columns import Column, after_numbering, are_alike, are_independent, sum_columns
from fab._measure.rolls.grouping import split_by_die, split_by_speaker
from fab._measure.rolls.lines import read_lines, tidied
from fab._measure.rolls.options import ReadOptions
from fab._measure.rolls.plain_table import plain_table
from fab._measure.rolls.readers import counts, lists
from fab._measure.rolls.readers.chat import read_chat, speakers
from fab._measure.rolls.sheets import SUFFIXES, split_sheets, spreadsheet_text
from fab._measure.rolls.signs import as_numbers
from fab._measure.rolls.skipped import Skipped
from fab._measure.rolls.table import Table, headed_table
from fab._measure.rolls.thrown import named_in

MAX_LOG_BYTES = 20_000_000
MAX_DICE = 200

_READERS = {
    "counts": (counts.read_counts_below_values, counts.read_counts_beside_values, counts.read_counts_alone),
    "list": (lists.read_picked_columns, lists.read_list, lists.read_roll_column, lists.read_die_columns),
}


def log_text(path: Path, limit: int = MAX_LOG_BYTES) -> str:
    suffix = path.suffix.lower()
    if suffix in (".xls", ".xlsb", ".numbers"):
        raise InputError(f"{path}: this kind of spreadsheet is not read. Save it as XLSX, ODS or CSV.")
    return spreadsheet_text(path, limit) if suffix in SUFFIXES else read_typed_text(path, limit)


def read_log(text: str, options: ReadOptions, skipped: Skipped) -> dict[str, Reading]:
    """Each die's reading, by the name that the log gives it. A lone die's name may be empty."""
    sheets = split_sheets(tidied(text))
    chosen = _chosen_sheets(sheets, options)
    if len(chosen) > 1:
        options = replace(options, each=False, each_sheet=True)
    dice = {}
    for sheet, content in sheets.items():
        if sheet not in chosen:
            for number, line in enumerate(content.split("\n"), start=1):
                skipped.add(number, line, f"on the sheet '{sheet}'")
            continue
        with about(sheet and f"sheet '{sheet}'"):
            for name, reading in _read_sheet(content, options, skipped).items():
                reading = reading._replace(kind=reading.kind or named_in(sheet))
                if len(chosen) > 1:
                    name = f"{sheet}, {name}" if name else sheet
                    reading = reading._replace(source=f"{reading.source} on the sheet '{sheet}'")
                dice[name] = reading
    if len(dice) > MAX_DICE:
        raise InputError(f"it names {len(dice)} dice, and the limit is {MAX_DICE}. Split it.")
    return dice


def _chosen_sheets(sheets: dict[str, str], options: ReadOptions) -> list[str]:
    if len(sheets) == 1:
        return list(sheets)
    if options.sheet is not None:
        places = {str(place): name for place, name in enumerate(sheets, start=1)}
        by_name = places | {name.casefold(): name for name in sheets}
        if (name := by_name.get(options.sheet.strip().casefold())) is None:
            raise InputError(f"it has no sheet '{options.sheet}'. {suggest(options.sheet, sheets)}")
        return [name]
    # A sheet of notes has no cell that starts with a figure or a sign.
    filled = [name for name, text in sheets.items() if re.search(r"(?m)(?:^|\t|: )[-+\d]", text)]
    if len(filled) > 1 and not options.each:
        choices = ", ".join(f"<<sheet {name}>>" for name in filled[:6])
        raise InputError(f"which sheet holds the rolls? Add {choices}, or <<each>> if each is a die's.")
    return filled or list(sheets)[:1]


def _read_sheet(text: str, options: ReadOptions, skipped: Skipped) -> dict[str, Reading]:
    if options.column is None and (dice := read_chat(text, options.thrown, skipped)):
        return split_by_speaker(dice, speakers(text), options)
    lines = read_lines(as_numbers(text, options.thrown, skipped), skipped)
    table = headed_table(lines, skipped) or plain_table(lines, skipped)
    if not table.numeric:
        raise InputError("it holds no rolls. Write one roll a line, or each value beside its count.")
    dice = split_by_die(table, _read_table(table, options), options)
    taken = {cell for reading in dice.values() for cell in (*reading.values, *(reading.counts or ()))}
    for column in table.columns:
        for cell in (cell for cell in column.cells if cell not in taken):
            skipped.add(cell.line, cell.text, "in a label" if column.is_label else f"in {column.title}")
    return dice


def _read_table(table: Table, options: ReadOptions) -> dict[str, Reading]:
    readers = [reader for form in _READERS if options.form in (None, form) for reader in _READERS[form]]
    matches = []
    for match in filter(None, (reader(table, options) for reader in readers)):
        if match.is_certain:
            return match.dice
        matches.append(match)
    if any(reading.counts for match in matches for reading in match.dice.values()):
        raise InputError(
            "are its numbers counts of each value, or rolls? Add <<read_as counts>> or <<read_as list>>."
        )
    if matches:
        return matches[0].dice
    if options.form == "counts":
        raise InputError("which column holds the counts? Pick it with <<column>>, beside a column of values.")
    raise _which_columns(table.numeric)


def _which_columns(numeric: list[Column]) -> InputError:
    """The question for a table that no reader accepts. No answer that it offers would pool unlike numbers."""
    sums = sum_columns(numeric)
    columns = [each for each in after_numbering(numeric) if each not in sums]
    offers = [_column_option([column]) for column in columns[:4]]
    offers += [f"{_column_option([column])} for the totals" for column in sums[:1]]
    if len(columns) > 1 and are_alike(column.cells for column in columns) and are_independent(columns):
        offers.append(f"{_column_option(columns)} if all are of one die")
    return InputError(
        f"which columns hold the rolls? Add {', or '.join(offers)}. "
        "If each is a die of its own, add <<each>>."
    )


def _column_option(columns: list[Column]) -> str:
    """The option that picks these columns: by their headings, where those are easy to type."""
    names, places = [column.heading for column in columns], [column.place for column in columns]
    if len(set(names)) == len(names) <= 4 and all(
        re.fullmatch(r"[^\W\d][\w ]{0,29}", name) for name in names
    ):
        return f"<<column {','.join(names)}>>"
    if len(places) > 1 and places[-1] - places[0] == len(places) - 1:
        return f"<<column {places[0]}-{places[-1]}>>"
    return f"<<column {','.join(map(str, places))}>>"
