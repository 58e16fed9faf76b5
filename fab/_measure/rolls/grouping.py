"""Splits a table's rolls among the dice that its other columns, labels and headings tell apart."""

from dataclasses import dataclass

from fab._base.errors import InputError
from fab._measure.rolls import headings
from fab._measure.rolls.cells import Cell, Reading, is_numeric
from fab._measure.rolls.columns import ENOUGH_ROWS, Column, are_alike, sum_columns
from fab._measure.rolls.options import ReadOptions
from fab._measure.rolls.table import Table
from fab._measure.rolls.thrown import Thrown, named_in

# On average for each name. With fewer, a column holds notes, or measurements or the throws' numbers.
_FEWEST_FOR_A_WORD, _FEWEST_FOR_A_NUMBER = 2, 5
_NOT_DICE = (*headings.NOTE_NAMES, *headings.MODIFIER_NAMES, *headings.THROW_NAMES, "roll", "number")


@dataclass(frozen=True)
class _Grouping:
    """The name that a column gives each row. An empty cell repeats the one above, as a merged cell does."""

    column: Column
    names: list[str]

    @classmethod
    def of(cls, column: Column, rows: int) -> "_Grouping":
        spellings: dict[str, str] = {}
        filled = {
            cell.row: spellings.setdefault(cell.text.casefold().strip("."), cell.text)
            for cell in column.cells
        }
        names, name = [], ""
        for row in range(rows):
            name = filled.get(row, "" if column.name in headings.NOTE_NAMES else name)
            names.append(f"{column.heading or 'die'} {name}" if is_numeric(name) else name)
        return cls(column, names)

    def groups(self, reading: Reading) -> dict[str, list[Cell]]:
        groups: dict[str, list[Cell]] = {}
        for cell in reading.counts or reading.values:
            groups.setdefault(self.names[cell.row], []).append(cell)
        return groups

    @property
    def kinds(self) -> set[Thrown]:
        return {kind for name in set(self.names) if (kind := named_in(name))}

    @property
    def names_dice(self) -> bool:
        is_headed = self.column.name in headings.DIE_NAMES and not self.column.has_numbers
        return is_headed or (len(self.kinds) > 1 and self.column.name not in _NOT_DICE)

    @property
    def doubt(self) -> str:
        """Why it may divide the rolls, for a question."""
        if self.column.is_label:
            return "the rolls differ from one label or heading to another"
        return f"{self.column.title} may tell dice apart"

    def may_divide(self, reading: Reading, options: ReadOptions) -> bool:
        """Whether this may tell dice apart. Labels and notes do so only where the rolls under them differ."""
        groups = self.groups(reading)
        if len(groups) < 2:
            return False
        if reading.counts is not None:
            is_repeated = len({cell.text for cell in reading.values}) < len(reading.values)
            return is_repeated and len(groups) < len(reading.values)
        fewest = _FEWEST_FOR_A_NUMBER if self.column.has_numbers else _FEWEST_FOR_A_WORD
        if len(reading.values) < fewest * len(groups) and self.column.name not in ("die", "dice"):
            return False
        is_free_text = self.column.is_label or self.column.name in _NOT_DICE or not self.column.is_whole
        if not is_free_text and (options.each or not options.column):
            return True
        # A note such as `crit` goes with one value, and says nothing of the die.
        return not are_alike(cells for cells in groups.values() if len({cell.text for cell in cells}) > 1)


def split_by_die(table: Table, dice: dict[str, Reading], options: ReadOptions) -> dict[str, Reading]:
    """`dice`, divided by each column that names dice. Asks about any other column that may do so."""
    groupings = _groupings(table, dice, options)
    varied = [] if options.one_die else [each for each in groupings if len(set(each.names)) > 1]
    divided = dice
    for grouping in sorted(varied, key=lambda grouping: not grouping.names_dice):
        if grouping.names_dice or any(grouping.may_divide(each, options) for each in divided.values()):
            if not (grouping.names_dice or options.each or options.each_sheet):
                raise _question(grouping.doubt, grouping.names)
            divided = _divided(divided, grouping)
    if options.each and len(divided) == 1 and (labels := [each for each in varied if each.column.is_label]):
        divided = _divided(divided, labels[0])
    return {name: each._replace(kind=_kind(table, groupings, each)) for name, each in divided.items()}


def split_by_speaker(
    dice: dict[str, Reading], speakers: list[str], options: ReadOptions
) -> dict[str, Reading]:
    """A chat's `dice`, divided by the name on each line if that is asked for. Asks if their rolls differ."""
    divided = {}
    for die, reading in dice.items():
        groups: dict[str, list[Cell]] = {}
        for cell in reading.values:
            groups.setdefault(speakers[cell.line - 1], []).append(cell)
        if options.each and len(groups) > 1:
            for name, cells in groups.items():
                divided[f"{name or 'the rest'} {die}".strip()] = reading._replace(values=cells)
        elif options.one_die or are_alike(cells for cells in groups.values() if len(cells) >= ENOUGH_ROWS):
            divided[die] = reading
        else:
            raise _question("the rolls differ from one name in the chat to another", list(groups))
    return divided


def _groupings(table: Table, dice: dict[str, Reading], options: ReadOptions) -> list[_Grouping]:
    """One for each column that was not read, but for totals and for other dice than those asked for."""
    cells = [cell for reading in dice.values() for cell in (*reading.values, *(reading.counts or ()))]
    if any(reading.counts and reading.values[0].row != reading.counts[0].row for reading in dice.values()):
        return []  # each row of counts is a die already
    read, sums = {cell.place for cell in cells}, sum_columns(table.numeric)
    is_picked = options.column or any(
        each.place in read and each.name in ("total", "sum") for each in table.numeric
    )
    columns = [
        column
        for column in (*table.columns, table.sections)
        if column.place not in read and column not in sums and column.name not in headings.TOTAL_NAMES
        if not (is_picked and column.has_numbers) or column.is_orderly or column.name in headings.PART_NAMES
    ]
    rows = max((cell.row for cell in cells), default=0) + 1
    return [_Grouping.of(column, rows) for column in columns]


def _divided(dice: dict[str, Reading], grouping: _Grouping) -> dict[str, Reading]:
    divided: dict[str, Reading] = {}
    for die, reading in dice.items():
        groups = grouping.groups(reading)
        if len(groups) == 1 and not grouping.kinds:
            divided[die] = reading
            continue
        if "" in groups and grouping.column.name in headings.DIE_NAMES:
            raise InputError(
                f"line {groups[''][0].line} names no die in {grouping.column.title}. Fill it in."
            )
        values = {cell.row: cell for cell in reading.values}
        for name, cells in groups.items():
            part = Reading(cells, None, reading.source)
            if reading.counts is not None:
                part = Reading([values[cell.row] for cell in cells], cells, reading.source)
            divided[f"{die} {name}".strip() or "the rest"] = part
    return divided


def _question(cause: str, names: list[str]) -> InputError:
    listed = ", ".join(f"'{name[:20]}'" for name in list(dict.fromkeys(filter(None, names)))[:3])
    return InputError(
        f"is this one die, or several? {cause[0].upper()}{cause[1:]}: {listed}. "
        "Add <<each>> to judge each, or <<one_die>> if all are of one die."
    )


def _kind(table: Table, groupings: list[_Grouping], reading: Reading) -> Thrown | None:
    """The one kind of die that the reading's heading, the names on its rows or else the titles mention."""
    places = {cell.place for cell in reading.counts or reading.values}
    texts = [column.heading for column in table.columns if column.place in places]
    texts += [name for grouping in groupings for name in grouping.groups(reading)]
    kinds = set(filter(None, map(named_in, texts))) or set(filter(None, map(named_in, table.titles)))
    return kinds.pop() if len(kinds) == 1 else None
