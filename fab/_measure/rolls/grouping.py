"""Splits a log's rolls among the dice that its other columns, labels, headings or speakers tell apart."""

from collections.abc import Iterable
from dataclasses import replace

from fab._base.errors import InputError
from fab._base.wording import capitalised
from fab._measure.rolls import headings
from fab._measure.rolls.cells import Cell, is_numeric
from fab._measure.rolls.columns import ENOUGH_ROWS, Column, columns_of_totals, could_be_one_die, group_cells
from fab._measure.rolls.die_log import DieLog, ReadOptions
from fab._measure.rolls.table import Table
from fab._measure.rolls.thrown import Thrown, dice_named_in

# Rolls for each name, on average. With fewer, a column holds notes, or measurements or the throws' numbers.
_FEWEST_FOR_A_WORD, _FEWEST_FOR_A_NUMBER = 2, 5
_NOT_DICE = (*headings.NOTE_NAMES, *headings.MODIFIER_NAMES, *headings.THROW_NAMES, "roll", "number")


class _Grouping:
    """The name that a column gives each row. An empty cell repeats the one above, as a merged cell does.

    `kinds` are the dice that its `names` mention. It `names_dice` if it surely tells dice apart.
    """

    def __init__(self, column: Column, rows: int) -> None:
        spellings: dict[str, str] = {}
        filled = {
            cell.row: spellings.setdefault(cell.text.casefold().strip("."), cell.text)
            for cell in column.cells
        }
        self.column, self.names, name = column, list[str](), ""
        for row in range(rows):
            name = filled.get(row, "" if column.name in headings.NOTE_NAMES else name)
            self.names.append(f"{column.heading or 'die'} {name}" if is_numeric(name) else name)
        self.kinds = _kinds_named_in(set(self.names))
        is_headed = column.name in headings.DIE_NAMES and not column.has_numbers
        self.names_dice = is_headed or (len(self.kinds) > 1 and column.name not in _NOT_DICE)

    def cells_by_name(self, log: DieLog) -> dict[str, list[Cell]]:
        return group_cells(log.cells, lambda cell: self.names[cell.row])

    def may_tell_dice_apart(self, log: DieLog, options: ReadOptions) -> bool:
        """Whether its names may be those of dice. Labels and notes count only if their rolls differ."""
        column, groups = self.column, self.cells_by_name(log)
        if len(groups) < 2:
            return False
        if log.counted:
            return max(len(groups), len({cell.text for cell in log.value_cells})) < len(log.cells)
        fewest = _FEWEST_FOR_A_NUMBER if column.has_numbers else _FEWEST_FOR_A_WORD
        if len(log.cells) < fewest * len(groups) and column.name not in ("die", "dice"):
            return False
        is_free_text = column.is_label or column.name in _NOT_DICE or not column.could_be_counts
        if not is_free_text and (options.each or not options.column):
            return True
        # A note such as `crit` goes with one value, and says nothing of the die.
        return not could_be_one_die(
            cells for cells in groups.values() if len({cell.text for cell in cells}) > 1
        )

    def split(self, log: DieLog) -> list[DieLog]:
        """Return a log for each name on the rows of `log`."""
        groups = self.cells_by_name(log)
        if len(groups) == 1 and not self.kinds:
            return [log]
        if "" in groups and self.column.name in headings.DIE_NAMES:
            raise InputError(f"line {groups[''][0].line} names no die in {self.column.title}. Fill it in.")
        return [
            replace(log, cells=cells, name=f"{log.name} {name}".strip() or "the rest")
            for name, cells in groups.items()
        ]


def split_by_die(table: Table, logs: list[DieLog], options: ReadOptions) -> list[DieLog]:
    """Divide `logs` by each column that names dice, and ask about any other column that may do so."""
    groupings = _groupings(table, logs, options)
    varied = [] if options.one_die else [each for each in groupings if len(set(each.names)) > 1]
    for grouping in sorted(varied, key=lambda grouping: not grouping.names_dice):
        if grouping.names_dice or any(grouping.may_tell_dice_apart(log, options) for log in logs):
            if not (grouping.names_dice or options.each or options.each_sheet):
                if grouping.column.is_label:
                    cause = "The rolls differ from one label or heading to another"
                else:
                    cause = f"{grouping.column.title} may tell dice apart"
                raise _one_die_or_several(cause, grouping.names)
            logs = [part for log in logs for part in grouping.split(log)]
    if options.each and len(logs) == 1 and (labels := [each for each in varied if each.column.is_label]):
        logs = labels[0].split(logs[0])
    return [replace(log, mentioned=_mentioned_die(table, groupings, log)) for log in logs]


def split_by_speaker(log: DieLog, speakers: list[str], options: ReadOptions) -> list[DieLog]:
    """Divide a chat's `log` by the speaker of each line if that is asked for. Ask if their rolls differ."""
    groups = group_cells(log.cells, lambda cell: speakers[cell.line - 1])
    if options.each and len(groups) > 1:
        return [
            replace(log, cells=cells, name=f"{name or 'the rest'} {log.name}".strip())
            for name, cells in groups.items()
        ]
    if options.one_die or could_be_one_die(cells for cells in groups.values() if len(cells) >= ENOUGH_ROWS):
        return [log]
    raise _one_die_or_several("The rolls differ from one name in the chat to another", list(groups))


def _groupings(table: Table, logs: list[DieLog], options: ReadOptions) -> list[_Grouping]:
    """Return a grouping for each column that was not read, except totals and dice that were not picked."""
    if any(log.counted and log.value_cells[0].row != log.cells[0].row for log in logs):
        return []  # each row of counts is a die already
    cells = [cell for log in logs for cell in (*log.cells, *log.value_cells)]
    read, totals = {cell.place for cell in cells}, columns_of_totals(table.numeric)
    is_picked = options.column or any(
        each.place in read and each.name in headings.SUM_NAMES for each in table.numeric
    )
    rows = max((cell.row for cell in cells), default=0) + 1
    return [
        _Grouping(column, rows)
        for column in (*table.columns, Column(0, "", table.sections, is_label=True))
        if column.place not in read and column not in totals and column.name not in headings.TOTAL_NAMES
        if not (is_picked and column.has_numbers) or column.is_numbering or column.name in headings.PART_NAMES
    ]


def _one_die_or_several(cause: str, names: list[str]) -> InputError:
    """Return the question for rolls that these `names` may divide, for this `cause`."""
    listed = ", ".join(f"'{name[:20]}'" for name in list(dict.fromkeys(filter(None, names)))[:3])
    return InputError(
        f"is this one die, or several? {capitalised(cause)}: {listed}. "
        "Use <<each>> to judge each, or <<one_die>> if all are of one die."
    )


def _kinds_named_in(texts: Iterable[str]) -> set[Thrown]:
    """Return the kinds of dice that any of these texts name, as `blue d20` does."""
    return set(filter(None, map(dice_named_in, texts)))


def _mentioned_die(table: Table, groupings: list[_Grouping], log: DieLog) -> Thrown | None:
    """Return the one kind of die that the log's heading, the names on its rows or else the titles mention."""
    places = {cell.place for cell in log.cells}
    texts = [column.heading for column in table.columns if column.place in places]
    texts += [name for grouping in groupings for name in grouping.cells_by_name(log)]
    kinds = _kinds_named_in(texts) or _kinds_named_in(table.titles)
    return kinds.pop() if len(kinds) == 1 else None
