"""Reads a roll log by the reader that accepts it. If none does, or it could be counts or rolls, it asks."""

import re
from dataclasses import replace
from pathlib import Path

from fab._base.errors import InputError, about, suggest
from fab._base.reading import is_workbook, read_typed_text
from fab._measure.rolls.cells import normalised, read_lines
from fab._measure.rolls.columns import (
    Column,
    are_independent,
    columns_of_totals,
    could_be_one_die,
    without_numbering,
)
from fab._measure.rolls.die_log import NO_ROLLS, DieLog, ReadOptions, added_up
from fab._measure.rolls.grouping import split_by_die, split_by_speaker
from fab._measure.rolls.plain_table import plain_table
from fab._measure.rolls.readers import chat, counts, lists
from fab._measure.rolls.sheets import split_sheets, spreadsheet_text
from fab._measure.rolls.signs import as_figures
from fab._measure.rolls.skipped import Skipped
from fab._measure.rolls.table import Table, headed_table
from fab._measure.rolls.thrown import dice_named_in

MAX_LOG_BYTES = 20_000_000
MAX_DICE = 200

_READERS = {
    "counts": (counts.read_counts_below_values, counts.read_counts_beside_values, counts.read_counts_alone),
    "list": (lists.read_picked_columns, lists.read_list, lists.read_table_of_rolls),
}


def log_text(path: Path, limit: int = MAX_LOG_BYTES, *, titles_every_sheet: bool = False) -> str:
    """Return the text of a log, or of a spreadsheet as `spreadsheet_text` does, of up to `limit` bytes."""
    if is_workbook(path):
        return spreadsheet_text(path, limit, titles_every_sheet=titles_every_sheet)
    return read_typed_text(path, limit).text


def read_log(text: str, options: ReadOptions, skipped: Skipped) -> list[DieLog]:
    """Return each die's part of the log. Every number that is not taken is added to `skipped`."""
    sheets = split_sheets(normalised(text))
    chosen = _choose_sheets(sheets, options)
    if len(chosen) > 1:
        options = replace(options, each=False, each_sheet=True)
    logs = []
    for sheet, content in sheets.items():
        if sheet not in chosen:
            for number, line in enumerate(content.split("\n"), start=1):
                skipped.add(number, line, f"on the sheet '{sheet}'")
            continue
        with about(sheet and f"sheet '{sheet}'"):
            for log in _read_sheet(content, options, skipped):
                if len(chosen) > 1:
                    name = f"{sheet}, {log.name}" if log.name else sheet
                    log = replace(log, name=name, source=f"{log.source} on the sheet '{sheet}'")
                logs.append(replace(log, mentioned=log.mentioned or dice_named_in(sheet)))
    if len(logs) > MAX_DICE:
        raise InputError(f"it names {len(logs)} dice, and the limit is {MAX_DICE}. Split it.")
    return logs


def _choose_sheets(sheets: dict[str, str], options: ReadOptions) -> list[str]:
    """Return the names of the sheets to read. Asks if several hold figures and none was picked."""
    if options.sheet is not None:
        if "" in sheets:
            raise InputError("it is not divided into sheets. Leave out <<sheet>>.")
        places = {str(place): name for place, name in enumerate(sheets, start=1)}
        by_name = places | {name.casefold(): name for name in sheets}
        if (name := by_name.get(options.sheet.strip().casefold())) is None:
            raise InputError(
                f"it has no sheet '{options.sheet}' with anything on it. {suggest(options.sheet, sheets)}"
            )
        return [name]
    # A sheet of notes has no cell that starts with a figure or a sign.
    filled = [name for name, text in sheets.items() if re.search(r"(?m)(?:^|\t|: )[-+\d]", text)]
    if len(filled) > 1 and not options.each:
        choices = ", ".join(f"<<sheet {name}>>" for name in filled[:6])
        raise InputError(f"which sheet holds the rolls? Add {choices}, or <<each>> if each is a die's.")
    return filled or list(sheets)[:1]


def _read_sheet(text: str, options: ReadOptions, skipped: Skipped) -> list[DieLog]:
    """Read the text of one sheet as a chat, or else as a table."""
    if options.column is None and (logs := chat.read_chat(text, options.thrown, skipped)):
        speakers = chat.speaker_of_each_line(text)
        return [part for log in logs for part in split_by_speaker(log, speakers, options)]
    lines = read_lines(as_figures(text, options.thrown, skipped), skipped)
    table = headed_table(lines, skipped) or plain_table(lines, skipped)
    logs = split_by_die(table, _read_table(table, options), options)
    taken = {cell for log in logs for cell in (*log.cells, *log.value_cells)}
    for column in table.columns:
        for cell in (cell for cell in column.cells if cell not in taken):
            skipped.add(cell.line, cell.text, "in a label" if column.is_label else f"in {column.title}")
    return logs


def _read_table(table: Table, options: ReadOptions) -> list[DieLog]:
    """Return what the first reader that accepts the table makes of it. Asks if none does."""
    if not table.numeric:
        raise InputError(NO_ROLLS)
    for form in [options.form] if options.form else _READERS:
        for reader in _READERS[form]:
            if logs := reader(table, options):
                is_one_die = options.one_die or (options.column and logs[1:] and not options.each)
                return [added_up(logs)] if form == "counts" and is_one_die else logs
    if options.form == "counts":
        raise InputError("which column holds the counts? Pick it with <<column>>, beside a column of values.")
    raise _which_columns(table.numeric)


def _which_columns(numeric: list[Column]) -> InputError:
    """Return the question for a table that no reader accepts. No answer on offer pools unlike numbers."""
    totals = columns_of_totals(numeric)
    columns = [each for each in without_numbering(numeric) if each not in totals]
    offers = [_column_option([column], numeric) for column in columns[:4]]
    offers += [f"{_column_option([column], numeric)} for the totals" for column in totals[:1]]
    if len(columns) > 1 and could_be_one_die(column.cells for column in columns) and are_independent(columns):
        offers.append(f"{_column_option(columns, numeric)} if all are of one die")
    return InputError(
        f"which columns hold the rolls? Use {', or '.join(offers)}. "
        "If each is a die of its own, use <<each>>."
    )


def _column_option(columns: list[Column], among: list[Column]) -> str:
    """Return the option that picks these columns: by their headings, where those are easy to type."""
    names, places = [column.heading for column in columns], [column.place for column in columns]
    are_words = all(re.fullmatch(r"[^\W\d][\w ]{0,29}", name) for name in names)
    headings = [column.heading.casefold() for column in among]
    if are_words and len(names) <= 4 and all(headings.count(name.casefold()) == 1 for name in names):
        return f"<<column {','.join(names)}>>"
    if len(places) > 1 and places[-1] - places[0] == len(places) - 1:
        return f"<<column {places[0]}-{places[-1]}>>"
    return f"<<column {','.join(map(str, places))}>>"
