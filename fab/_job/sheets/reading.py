"""Makes a job from the tables of a sheet."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._base.wording import first_few
from fab._job.job import VERSION, Job, Keys, SheetCell
from fab._job.resolving import MAX_DICE
from fab._job.sheets.dice import kind_in
from fab._job.sheets.headings import Heading, may_be_setting, read_heading
from fab._job.sheets.mistakes import Mistakes
from fab._job.sheets.rows import DieRow
from fab._job.sheets.tables import Cell, Table, read_tables


def job_of_sheet(path: Path, *, has_files: bool = True) -> Job:
    """Read a sheet of dice as a job, or raise one `InputError` with all its mistakes.

    If it `has_files` beside it, each picture or font that it names must be there.
    """
    tables, findings = read_tables(path, most_rows=2 * MAX_DICE)
    if not tables:
        raise InputError(
            f"{path} has no row of headings for dice. Give it one like Die, Copies, Face 1, Face 2, and "
            "below that a row for each die."
        )
    mistakes = Mistakes(path, has_files)
    reader = _TableReader(mistakes)
    for table in tables:
        reader.add(table)
    mistakes.raise_any()
    if not reader.dice:
        raise InputError(f"{path} has headings, but no die below them.")
    if len(reader.dice) > MAX_DICE:
        raise InputError(
            f"{path} has {len(reader.dice)} dice, and the limit for a job is {MAX_DICE}. Split it."
        )
    if reader.passed_over:
        message = f"These parts of the sheet are passed over: {first_few(reader.passed_over, 12)}."
        findings.append(Finding("sheet-passed-over", "info", message))
    document = {"version": VERSION, **reader.shared, "dice": reader.dice}
    return Job(document, None, path, reader.cells, {**reader.notes, None: [*findings, *reader.notes[None]]})


class _TableReader:
    """Gathers the entries `shared` by the set and those of the `dice`, with their `cells`, the `notes` on
    each die, and what was `passed_over`.
    """

    def __init__(self, mistakes: Mistakes) -> None:
        self._mistakes = mistakes
        self._names: dict[str, SheetCell] = {}
        self.shared: dict[str, object] = {}
        self.dice: list[dict[str, Any]] = []
        self.cells: dict[Keys, SheetCell] = {}
        self.notes: dict[int | None, list[Finding]] = {None: []}
        self.passed_over: list[str] = []

    def add(self, table: Table) -> None:
        """Read the dice of one table."""
        if not (columns := self._columns(table)):
            return
        for cells in table.rows:
            row = DieRow({heading: cells[place] for heading, place in columns.items()}, self._mistakes)
            self._add_shared(row)
            if reason := row.skip_reason:
                first = next((cell for cell in cells if cell.text), cells[0])
                skipped = f"row {first.at.row} ({first.text[:30]}: {reason})"
                if row.looks_like_a_die:
                    advice = "If it is a die, give it its Sides, and a name other than Sum."
                    self.notes[None].append(
                        Finding("sheet-row-skipped", "warning", f"No die is made of {skipped}. {advice}")
                    )
                else:
                    self.passed_over.append(skipped)
            else:
                self._check_unheaded(table.header, cells)
                self._add_die(row)

    def _columns(self, table: Table) -> dict[Heading, int]:
        """Return the place of each column that bears on the dice, by its heading."""
        header = table.header
        columns: dict[Heading, int] = {}
        unknown = []
        for place, cell in enumerate(header):
            with self._mistakes.at(cell):
                heading = read_heading(cell.text) if cell.text else Heading("remark")
                if earlier := [header[at] for other, at in columns.items() if other[:2] == heading[:2]]:
                    raise InputError(f"'{cell.text}' says the same as cell {earlier[0].at.name}. Keep one.")
                if heading.role == "unknown":
                    unknown.append(place)
                elif heading.role != "remark":
                    columns[heading] = place
        for place in unknown:
            texts = [row[place].text.casefold() for row in table.rows if row[place].text]
            if texts and all(kind_in(text) == text for text in texts) and Heading("sides") not in columns:
                columns[Heading("sides")] = place  # whatever it is called, such as Type
            elif may_be_setting(header[place].text):
                message = (
                    f"The column '{header[place].text[:40]}' is not known, and is not used. Head it with an "
                    "option's name, such as Copies, Size or Colour, or else with Notes."
                )
                self.notes[None].append(Finding("sheet-unknown-column", "warning", message))
            else:
                self.passed_over.append(f"the column {header[place].text[:40]}")
        faces = {int(heading.key): header[at] for heading, at in columns.items() if heading.role == "face"}
        for number, cell in faces.items():
            if number != 1 and number - 1 not in faces:
                self._mistakes.add(cell, InputError("number the faces from Face 1, with none left out."))
        return columns

    def _check_unheaded(self, header: Sequence[Cell], row: Sequence[Cell]) -> None:
        """Pass over the cells that have no heading. One just past the last is a mistake: it may be a face."""
        end = max(place for place, cell in enumerate(header) if cell.text) + 1
        for place, cell in enumerate(row):
            if cell.text and place == end:
                cause = f"'{cell.text[:30]}' has no heading above it. Give it one, such as Notes."
                self._mistakes.add(
                    cell, InputError(f"{cause} In a CSV file, a cell with a comma needs quotes.")
                )
            elif cell.text and (place > end or not header[place].text):
                self.passed_over.append(f"cell {cell.at.name}")

    def _add_shared(self, row: DieRow) -> None:
        """Keep the options that a row gives to the whole set. All rows must agree on those."""
        for key, value, cell in row.options(of_set=True):
            first = self.cells.setdefault((key,), cell.at)
            if self.shared.setdefault(key, value) != value:
                cause = f"one {key} serves the whole set, and cell {first.name} has another."
                self._mistakes.add(cell, InputError(cause), key)

    def _add_die(self, row: DieRow) -> None:
        given, place = row.options(of_set=False), len(self.dice)
        options = {key: value for key, value, _ in given}
        name, faces = self._name_entry(row), row.faces(options)
        cells = faces.cells | {(key,): cell.at for key, _, cell in given} | {(): row.first_cell.at}
        self.cells |= {("dice", place, *keys): cell for keys, cell in cells.items()}
        self.notes[place] = faces.findings
        self.dice.append({"die": "", **name, **options, **faces.entries})

    def _name_entry(self, row: DieRow) -> Mapping[str, str]:
        """Return the entry for a die's name. A second die that is called only by its kind needs none."""
        if not (row.name_cell and (name := row.name())):
            return {}
        if (first := self._names.setdefault(name.casefold(), row.name_cell.at)) == row.name_cell.at:
            return {"name": name}
        if kind_in(name) != name.casefold():
            cause = f"the die in cell {first.name} is called '{name}' too. Give each its own name."
            self._mistakes.add(row.name_cell, InputError(cause))
        return {}
