"""Readers of single rolls: in a list, in a column of a table, or in a column for each die."""

from fab._base.errors import InputError
from fab._measure.rolls import headings
from fab._measure.rolls.cells import Reading
from fab._measure.rolls.columns import (
    ENOUGH_ROWS,
    Column,
    after_numbering,
    are_alike,
    are_independent,
    picked_columns,
    sum_columns,
)
from fab._measure.rolls.options import ReadOptions
from fab._measure.rolls.table import Match, Table, by_die_name

_NOT_ROLLS = (*headings.OTHER_NUMBER_NAMES, *headings.COUNT_NAMES)


def read_picked_columns(table: Table, options: ReadOptions) -> Match | None:
    """The columns that the user picked."""
    if not options.column:
        return None
    columns = picked_columns(table.columns, options.column)
    if not options.each and (sums := sum_columns(columns)):
        rest = ",".join(str(column.place) for column in columns if column not in sums)
        raise InputError(
            f"column {sums[0].place} is the sum of other columns, so they are not rolls of one die. "
            f"Add <<column {rest}>> to leave it out, or <<column {sums[0].place}>> for the totals."
        )
    return _die_for_each(columns) if options.each else _one_die(columns)


def read_list(table: Table, options: ReadOptions) -> Match | None:
    """Rolls with no header, in a column or in rows. The lines may be labelled or numbered."""
    if table.has_header or options.column or not (columns := table.numeric):
        return None
    rows = len(columns[0].cells)
    if len(columns) > 1 and columns[0].is_orderly and (rows > 2 or len(columns) == 2):
        if len(columns) > 2 and rows < ENOUGH_ROWS and not (options.form or options.each):
            return None  # so few rolls may count up by chance
        columns = after_numbering(columns)
    sums = sum_columns(columns)
    if len(columns) > 5 and sums == columns[-1:]:  # each row ends with its total
        columns, sums = columns[:-1], []
    if options.each and len(set(table.row_names.values())) < 2 and not table.sections.cells:
        return _die_for_each([column for column in columns if column not in sums])
    is_one_row_repeated = all(len({cell.text for cell in column.cells}) == 1 for column in columns)
    is_one_die = are_alike(column.cells for column in columns) and are_independent(columns)
    is_numbered = len(columns) > 1 and rows > 4 and any(column.is_orderly for column in columns)
    if sums or not (options.one_die or is_one_row_repeated or (is_one_die and not is_numbered)):
        return None
    return _one_die(columns, "the list" if columns == table.numeric else "")


def read_roll_column(table: Table, options: ReadOptions) -> Match | None:
    """A table with one column of rolls: its only candidate, or the one that is headed as such."""
    columns = _named_rolls(table, options) or _possible_rolls(table)
    return _one_die(columns) if table.has_header and not options.column and len(columns) == 1 else None


def read_die_columns(table: Table, options: ReadOptions) -> Match | None:
    """A table with a named column of rolls for each die."""
    columns = _possible_rolls(table)
    if not table.has_header or options.column or len(columns) < 2 or len(_named_rolls(table, options)) == 1:
        return None
    if options.one_die:
        return _one_die(columns)
    is_sum = options.thrown is not None and len(options.thrown.dice) > 1
    is_in_doubt = is_sum or _named_rolls(table, options) or not are_independent(columns)
    return _die_for_each(columns) if options.each or not is_in_doubt else None


def _possible_rolls(table: Table) -> list[Column]:
    """The columns of numbers, less those that a heading, their order or a sum rules out."""
    unordered = [each for each in table.numeric if each.name in headings.RESULT_NAMES or not each.is_orderly]
    columns = [column for column in unordered if column.name not in _NOT_ROLLS] or unordered or table.numeric
    sums = sum_columns(columns)
    return [column for column in columns if column not in sums or column.name in headings.VALUE_NAMES]


def _named_rolls(table: Table, options: ReadOptions) -> list[Column]:
    """The columns that are headed as rolls. Where a sum was thrown, a `total` with no modifier is."""
    names = [column.name for column in table.columns]
    if options.thrown and len(options.thrown.dice) > 1 and set(names).isdisjoint(headings.MODIFIER_NAMES):
        totals = [column for column in table.numeric if column.name in ("total", "sum")]
        if totals:
            return totals
    return [column for column in _possible_rolls(table) if column.name in headings.VALUE_NAMES]


def _one_die(columns: list[Column], source: str = "") -> Match:
    titles = [column.title for column in columns]
    source = source or (" and ".join(titles) if len(titles) < 4 else f"{titles[0]} to {titles[-1]}")
    return Match({"": Reading([cell for column in columns for cell in column.cells], None, source)})


def _die_for_each(columns: list[Column]) -> Match:
    return Match({name: Reading(each.cells, None, each.title) for name, each in by_die_name(columns).items()})
