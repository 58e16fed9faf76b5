"""Readers of counts: beside their values, below them, or alone."""

from collections import Counter
from itertools import chain

from fab._base.errors import InputError
from fab._measure.rolls import headings
from fab._measure.rolls.cells import Cell, Reading, count_in, number_in
from fab._measure.rolls.columns import Column, counts_up, picked_columns, sum_columns
from fab._measure.rolls.options import ReadOptions
from fab._measure.rolls.table import Match, Table, by_die_name, grouped_cells
from fab._shapes.catalog import MAX_FACES

_MOST_USUAL_VALUES = 30
_NOT_COUNTS = (*headings.OTHER_NUMBER_NAMES, *headings.VALUE_NAMES)


def read_counts_beside_values(table: Table, options: ReadOptions) -> Match | None:
    """A column of values, and a column of counts for each die."""
    picked = picked_columns(table.columns, options.column) if options.column else []
    headed = [
        column for column in table.columns if column.name in headings.COUNT_NAMES and not column.is_label
    ]
    rest = [column for column in table.numeric if column not in headed]
    named = [column for name in headings.VALUE_NAMES for column in rest if column.name == name]
    if not table.has_header and len(rest) == 2 and _holds_faces(rest[1]) and not _holds_faces(rest[0]):
        rest.reverse()  # the counts come first, as from `uniq -c`
    values = next(iter(named or rest), None)
    if values is None or values in picked:
        return None
    columns = picked or _count_columns(table, values, headed)
    counts = _sizes([cell for column in columns for cell in column.cells])
    is_stated = options.form == "counts" or any(column in headed for column in columns)
    if not columns or not (is_stated or _lists_values(table, values, counts, options)):
        return None
    is_certain = (
        is_stated or values.name in headings.FACE_NAMES or _are_no_rolls(values.cells, counts, options)
    )
    is_unnamed = len(columns) > 1 and (picked or headed or not table.has_header)
    if is_unnamed and is_certain and not options.each:
        raise InputError(
            f"which column holds the counts? Add <<column {columns[0].place}>>, or <<each>> if each column "
            "is a die's."
        )
    is_in_order = len(values.cells) > 4 and counts_up(values.cells)
    if not is_certain and (picked or (is_unnamed and not is_in_order)):
        return None
    return Match({name: _paired(values, each) for name, each in by_die_name(columns).items()}, is_certain)


def _holds_faces(column: Column) -> bool:
    """Whether it has a die's values from 1, each once and in any order. One may be missing."""
    numbers = list(column.numbers.values())
    return 2 < len(set(numbers)) == len(numbers) and min(numbers) > 0 and max(numbers) <= len(numbers) + 1


def _count_columns(table: Table, values: Column, headed: list[Column]) -> list[Column]:
    """Those that may hold counts of the `values`. A `total`, `n` or `rolls` does so if no other can."""
    others = [each for each in table.numeric if each is not values and each not in headed and each.is_whole]
    if table.has_header:
        others = [column for column in others if not (column.is_orderly and counts_up(column.cells))]
    sums = sum_columns(others)
    unknown = [column for column in others if column.name not in _NOT_COUNTS and column not in sums]
    if headed:
        return headed + unknown
    if unknown or any(column.name in headings.MODIFIER_NAMES for column in others):
        return unknown
    return [column for column in others if column.heading.casefold() in ("total", "rolls")][:1]


def _lists_values(table: Table, values: Column, counts: list[int], options: ReadOptions) -> bool:
    """Whether a column gives each value of a die once, for each name on the rows."""
    sections = {cell.row for cell in table.sections.cells}
    keys, section = set(), 0
    for cell in values.cells:
        section += cell.row in sections
        keys.add((section, table.row_names.get(cell.row), cell.text))
    is_labelled = table.columns[0].is_label and len(set(table.row_names.values())) == len(values.cells) > 1
    if len(keys) < len(values.cells) or is_labelled or values.name in headings.THROW_NAMES:
        return False
    size = len({cell.text for cell in values.cells})
    if options.faces:
        return size <= len(options.faces) + 1
    is_likely = size <= max(_MOST_USUAL_VALUES, *counts, 0) or _are_bunched(counts, options)
    return size <= MAX_FACES and (is_likely or values.name in headings.FACE_NAMES)


def _paired(values: Column, counts: Column) -> Reading:
    """A row that lacks its value or its count gets an empty cell, which is refused later."""
    rows = grouped_cells(values.cells + counts.cells, "row").values()
    return Reading(
        [cells[0] if cells[0].place == values.place else cells[0]._replace(text="") for cells in rows],
        [cells[-1] if cells[-1].place == counts.place else cells[-1]._replace(text="") for cells in rows],
        counts.title,
    )


def read_counts_below_values(table: Table, options: ReadOptions) -> Match | None:
    """A row of values, and a row of counts for each die. A row may end with its total."""
    if table.has_header or options.column:
        return None
    values, *rows = grouped_cells((cell for each in table.numeric for cell in each.cells), "row").values()
    numbers = [number_in(cell.text) for cell in values]
    corner = headings.plain_name(table.row_names.get(0, ""))
    is_stated = options.form == "counts" or corner in (*headings.FACE_NAMES, "die", "dice")
    is_values = counts_up(values) or Counter(numbers) == Counter(options.faces)
    if not rows or len(values) < 3 or not (is_values or (is_stated and len(set(numbers)) == len(numbers))):
        return None
    if not is_stated and numbers == [number_in(cell.text) for cell in rows[0]]:
        return None
    dice = {}
    for cells in rows:
        counts, rest = cells[: len(values)], cells[len(values) :]
        if len(counts) < len(values) or _sizes(rest) not in ([], [sum(_sizes(counts))]):
            if corner in headings.FACE_NAMES:
                raise InputError(f"line {cells[0].line} has {len(cells)} counts for {len(values)} values.")
            return None
        name = table.row_names.get(cells[0].row, f"line {cells[0].line}")
        name = f"{name}, line {cells[0].line}" if name in dice else name
        dice[name] = Reading(values, counts, f"the row '{name[:30]}'")
    is_certain = is_stated or _are_no_rolls(values, _sizes(list(chain(*rows))), options)
    return Match(dice if len(dice) > 1 else {"": dice.popitem()[1]}, is_certain)


def read_counts_alone(table: Table, options: ReadOptions) -> Match | None:
    """One row or column with the count of each value, in the order of the values."""
    columns = picked_columns(table.columns, options.column) if options.column else table.numeric
    if len(columns) != 1 or columns[0] not in table.numeric[:1]:
        return None
    cells = columns[0].cells
    counts = _sizes(cells)
    faces = options.faces or range(1, min(len(cells), MAX_FACES) + 1)
    are_large = len(cells) > 1 and min(counts) > max(options.faces, default=MAX_FACES)
    digits = "".join(cell.text for cell in cells)
    if are_large and not options.form and len(digits) >= 30 and set(digits) <= set("123456"):
        raise InputError("are these rolls run together? Put spaces between them, or add <<read_as counts>>.")
    is_stated = options.form == "counts" or columns[0].name in headings.COUNT_NAMES
    if len(faces) != len(cells) and (is_stated or are_large):
        raise InputError(f"it has {len(cells)} counts for {len(faces)} values. Write 0 for one never rolled.")
    if len(faces) != len(cells) or not (is_stated or are_large or _are_bunched(counts, options)):
        return None
    values = [cell._replace(text=str(value)) for value, cell in zip(faces, cells, strict=True)]
    is_certain = is_stated or (are_large and len(table.row_names) < 2)  # labels may give another order
    return Match({"": Reading(values, cells, "the list, in the order of the values")}, is_certain)


def _sizes(cells: list[Cell]) -> list[int]:
    """Each cell's count, or 0 if it holds none. Such a cell is refused once its log has been accepted."""
    return [count_in(cell.text) or 0 for cell in cells]


def _are_no_rolls(values: list[Cell], counts: list[int], options: ReadOptions) -> bool:
    """Whether the counts are too large for the die, or with no die named, too large and too much alike."""
    if max(counts, default=0) > max(options.faces, default=MAX_FACES):
        return True
    faces = {number_in(cell.text) for cell in values}
    is_whole_die = len(faces) > 3 and faces <= set(range(len(faces) + 1))
    return not options.faces and is_whole_die and len(faces) < max(counts, default=0) < 5 * min(counts)


def _are_bunched(counts: list[int], options: ReadOptions) -> bool:
    """Counts lie near their mean, where as many rolls would have shown a low value."""
    if len(counts) < 4 or not any(count % 10 for count in counts):  # tens are a d00's rolls
        return False
    highest = max(options.faces or counts)
    if max(counts) > highest:
        return 2 * sum(count > highest for count in counts) >= len(counts)
    lowest = min(counts)
    return lowest > 2 and len(set(counts)) > 2 and (1 - (lowest - 1) / highest) ** len(counts) < 0.02
