"""Readers of counts: beside their values, below them, or alone. Each asks if they could be rolls too."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, chain

from fab._base.errors import InputError
from fab._measure.rolls import headings
from fab._measure.rolls.cells import Cell, count_in, number_in
from fab._measure.rolls.columns import Column, columns_of_totals, die_names, group_cells, is_consecutive
from fab._measure.rolls.die_log import DieLog, ReadOptions
from fab._measure.rolls.table import Table
from fab._shapes.catalog import MAX_FACES

_MOST_USUAL_VALUES = 30
_NOT_COUNTS = (*headings.OTHER_NUMBER_NAMES, *headings.VALUE_NAMES)
_COUNTS_OR_ROLLS = (
    "are its numbers counts of each value, or rolls? Use <<read_as counts>> or <<read_as list>>."
)


def read_counts_beside_values(table: Table, options: ReadOptions) -> list[DieLog]:
    """Read a column of values, and a column of counts for each die."""
    picked = table.pick(options.column) if options.column else []
    if (values := _value_column(table)) is None or values in picked:
        return []
    columns = picked or _count_columns(table, values)
    counts = _counts_or_zeros(cell for column in columns for cell in column.cells)
    is_stated = options.form == "counts" or any(column.name in headings.COUNT_NAMES for column in columns)
    if not columns or not (is_stated or _lists_each_value_once(table, values, counts, options)):
        return []
    is_headed = any(column.name in headings.COUNT_NAMES for column in table.columns)
    are_unnamed = len(columns) > 1 and (picked or is_headed or not table.has_header)
    is_named = is_stated or values.name in headings.FACE_NAMES
    if not (is_named or _cannot_be_rolls(values.cells, counts, options)):
        if picked or (are_unnamed and not (len(values.cells) > 4 and is_consecutive(values.cells))):
            return []
        raise InputError(_COUNTS_OR_ROLLS)
    if are_unnamed and not (options.each or picked):
        raise InputError(
            f"which column holds the counts? Use <<column {columns[0].place}>>, or <<each>> if each column "
            "is a die's."
        )
    return [_pair_by_row(values, column, name) for column, name in die_names(columns).items()]


def _value_column(table: Table) -> Column | None:
    """Return the column that is headed as the values, or else the first column of numbers."""
    columns = [column for column in table.numeric if column.name not in headings.COUNT_NAMES]
    if not table.has_header and [_has_each_face(column) for column in columns] == [False, True]:
        return columns[1]  # the counts come first, as from `uniq -c`
    named = (column for name in headings.VALUE_NAMES for column in columns if column.name == name)
    return next(chain(named, columns), None)


def _has_each_face(column: Column) -> bool:
    """Whether it has a die's values from 1, each once and in any order. One may be missing."""
    numbers = list(column.numbers.values())
    return 2 < len(set(numbers)) == len(numbers) and min(numbers) > 0 and max(numbers) <= len(numbers) + 1


def _count_columns(table: Table, values: Column) -> list[Column]:
    """Return those that may hold counts of the `values`. A `total` or `rolls` does so if no other can."""
    headed = [column for column in table.columns if column.name in headings.COUNT_NAMES]
    others = [each for each in table.numeric if each not in (values, *headed) and each.could_be_counts]
    if table.has_header:
        others = [column for column in others if not (column.is_numbering and is_consecutive(column.cells))]
    totals = columns_of_totals(others)
    unknown = [column for column in others if column.name not in _NOT_COUNTS and column not in totals]
    if headed or unknown or any(column.name in headings.MODIFIER_NAMES for column in others):
        return headed + unknown
    return [column for column in others if column.heading.casefold() in ("total", "rolls")][:1]


def _lists_each_value_once(table: Table, values: Column, counts: list[int], options: ReadOptions) -> bool:
    """Whether a column gives each value of a die once, for each section and each name on the rows."""
    starts = {cell.row for cell in table.sections}
    sections = accumulate(int(cell.row in starts) for cell in values.cells)
    keys = {
        (at, table.row_names.get(cell.row), cell.text)
        for at, cell in zip(sections, values.cells, strict=True)
    }
    is_labelled = table.columns[0].is_label and len(set(table.row_names.values())) == len(values.cells) > 1
    if len(keys) < len(values.cells) or is_labelled or values.name in headings.THROW_NAMES:
        return False
    size = len({cell.text for cell in values.cells})
    if options.faces:
        return size <= len(options.faces) + 1
    is_likely = size <= max(_MOST_USUAL_VALUES, *counts, 0) or _are_bunched(counts, options)
    return size <= MAX_FACES and (is_likely or values.name in headings.FACE_NAMES)


def _pair_by_row(values: Column, counts: Column, name: str) -> DieLog:
    """Pair each count with its value. A row that lacks either gets an empty cell, which is refused later."""
    counted = {}
    for _, cells in sorted(group_cells(values.cells + counts.cells, lambda cell: cell.row).items()):
        by_place, empty = {cell.place: cell for cell in cells}, cells[0]._replace(text="")
        counted[by_place.get(counts.place, empty)] = by_place.get(values.place, empty)
    return DieLog(list(counted), counts.title, counted, name)


def read_counts_below_values(table: Table, options: ReadOptions) -> list[DieLog]:
    """Read a row of values, and a row of counts for each die. A row may end with its total."""
    if table.has_header or options.column:
        return []
    by_row = group_cells((cell for column in table.numeric for cell in column.cells), lambda cell: cell.row)
    values, *rows = (by_row[row] for row in sorted(by_row))
    numbers = [number_in(cell.text) for cell in values]
    corner = headings.plain_name(table.row_names.get(0, ""))
    is_stated = options.form == "counts" or corner in (*headings.FACE_NAMES, "die", "dice")
    is_values = is_consecutive(values) or Counter(numbers) == Counter(options.faces)
    if not rows or len(values) < 3 or not (is_values or (is_stated and len(set(numbers)) == len(numbers))):
        return []
    if not is_stated and numbers == [number_in(cell.text) for cell in rows[0]]:
        return []
    dice: dict[str, DieLog] = {}
    for cells in rows:
        counts, total = cells[: len(values)], _counts_or_zeros(cells[len(values) :])
        if len(counts) < len(values) or total not in ([], [sum(_counts_or_zeros(counts))]):
            if corner in headings.FACE_NAMES:
                raise InputError(f"line {cells[0].line} has {len(cells)} counts for {len(values)} values.")
            return []
        name = table.row_names.get(cells[0].row, f"line {cells[0].line}")
        name = f"{name}, line {cells[0].line}" if name in dice else name
        counted = dict(zip(counts, values, strict=True))
        dice[name] = DieLog(counts, f"the row '{name[:30]}'", counted, name if len(rows) > 1 else "")
    if not (is_stated or _cannot_be_rolls(values, _counts_or_zeros(chain(*rows)), options)):
        raise InputError(_COUNTS_OR_ROLLS)
    return list(dice.values())


def read_counts_alone(table: Table, options: ReadOptions) -> list[DieLog]:
    """Read one row or column with the count of each value, in the order of the values."""
    column = table.numeric[0]
    if (table.pick(options.column) if options.column else table.numeric) != [column]:
        return []
    cells, counts = column.cells, _counts_or_zeros(column.cells)
    faces = options.faces or range(1, min(len(cells), MAX_FACES) + 1)
    are_large = len(cells) > 1 and min(counts) > max(options.faces, default=MAX_FACES)
    digits = "".join(cell.text for cell in cells)
    if are_large and not options.form and len(digits) >= 30 and set(digits) <= set("123456"):
        raise InputError("are these rolls run together? Put spaces between them, or use <<read_as counts>>.")
    is_stated = options.form == "counts" or column.name in headings.COUNT_NAMES
    if len(faces) != len(cells) and (is_stated or are_large):
        raise InputError(f"it has {len(cells)} counts for {len(faces)} values. Write 0 for one never rolled.")
    if len(faces) != len(cells) or not (is_stated or are_large or _are_bunched(counts, options)):
        return []
    if not is_stated and (not are_large or len(table.row_names) > 1):  # labels may give another order
        raise InputError(_COUNTS_OR_ROLLS)
    counted = {cell: cell._replace(text=str(value)) for value, cell in zip(faces, cells, strict=True)}
    return [DieLog(cells, "the list, in the order of the values", counted)]


def _counts_or_zeros(cells: Iterable[Cell]) -> list[int]:
    """Return each cell's count, or 0 if it holds none. Such a cell is refused once its log is accepted."""
    return [count_in(cell.text) or 0 for cell in cells]


def _cannot_be_rolls(values: list[Cell], counts: list[int], options: ReadOptions) -> bool:
    """Whether the counts are too large for the die, or with no die named, too large and too much alike."""
    if max(counts, default=0) > max(options.faces, default=MAX_FACES):
        return True
    faces = {number_in(cell.text) for cell in values}
    is_whole_die = len(faces) > 3 and faces <= set(range(len(faces) + 1))
    return not options.faces and is_whole_die and len(faces) < max(counts, default=0) < 5 * min(counts)


def _are_bunched(counts: list[int], options: ReadOptions) -> bool:
    """Whether the numbers lie near their mean as counts do, where as many rolls would include a low one."""
    if len(counts) < 4 or not any(count % 10 for count in counts):  # tens are a d00's rolls
        return False
    highest = max(options.faces or counts)
    if max(counts) > highest:
        return 2 * sum(count > highest for count in counts) >= len(counts)
    lowest = min(counts)
    return lowest > 2 and len(set(counts)) > 2 and (1 - (lowest - 1) / highest) ** len(counts) < 0.02
