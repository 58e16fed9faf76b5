"""Finds the tables of dice in a CSV file or a workbook: each header, and the rows below it."""

import csv
import io
import re
import unicodedata
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from fab._base.errors import InputError, about
from fab._base.findings import Finding
from fab._base.reading import TypedText, is_workbook, read_typed_text
from fab._base.spreadsheets import Rows, read_workbook
from fab._base.wording import first_few
from fab._job.job import SheetCell
from fab._job.sheets.headings import MOST_COLUMNS, is_header, names_faces
from fab._job.sheets.unread import MERGED, picture_findings, unread_cells

MAX_CSV_BYTES, MAX_WORKBOOK_BYTES = 2_000_000, 20_000_000

_MOST_TITLES = 100  # rows above the first header
_UNSEEN = str.maketrans("", "", "\u200b\ufeff")


class Cell(NamedTuple):
    """What a cell holds, and where it is. `unread` says why one that looks empty is not."""

    text: str
    at: SheetCell
    unread: str = ""


class Table(NamedTuple):
    """A header, and the filled rows below it. Each row is at least as long as the header."""

    header: list[Cell]
    rows: list[list[Cell]]


def read_tables(path: Path, most_rows: int) -> tuple[list[Table], list[Finding]]:
    """Return the file's tables of dice, and findings on what else it holds. Refuse over `most_rows` rows."""
    sheets, is_unicode = _sheets(path)
    findings = picture_findings(path) if is_workbook(path) else []
    if not is_unicode:
        findings += _encoding_findings(path, sheets[""])
    with_dice = {name: rows for name, rows in sheets.items() if _has_header(rows)}
    if (count := sum(any(row) for rows in with_dice.values() for row in rows)) > most_rows:
        raise InputError(f"{path} has {count:,} rows, and the limit is {most_rows:,}. Split it.")
    if others := [name for name in sheets if name and name not in with_dice]:
        message = f"These sheets have no headings for dice, and are passed over: {first_few(others, 8)}."
        findings.append(Finding("sheet-passed-over", "info", message))
    unread = unread_cells(path) if with_dice and is_workbook(path) else {}
    tables = []
    with about(str(path)):
        for name, rows in with_dice.items():
            tables += _tables_in(rows, f"{name}!" if len(sheets) > 1 else "", unread.get(name, {}))
    return tables, findings


def has_dice(path: Path) -> bool:
    """Return whether the file has a row of headings for dice."""
    sheets, _ = _sheets(path)
    return any(map(_has_header, sheets.values()))


def csv_has_dice(path: Path) -> bool:
    """As `has_dice` for a text file, but quicker, and true also if a later row is mistaken."""
    return _separator_of(_csv_text(path).text) is not None


def _sheets(path: Path) -> tuple[dict[str, Rows], bool]:
    """Return each sheet's rows by its name, and whether they were Unicode. Text is one sheet with no name."""
    if is_workbook(path):
        return read_workbook(path, MAX_WORKBOOK_BYTES), True
    text, is_unicode = _csv_text(path)
    return {"": _csv_rows(text, path)}, is_unicode


def _has_header(rows: Rows) -> bool:
    return any(map(is_header, rows[:_MOST_TITLES]))


def _csv_text(path: Path) -> TypedText:
    """Return a text file's content, less any first line such as `sep=;`, which Excel does not show."""
    text, is_unicode = read_typed_text(path, MAX_CSV_BYTES)
    return TypedText(re.sub(r'\A"?sep=."?\n', "", text), is_unicode)


def _encoding_findings(path: Path, rows: Rows) -> list[Finding]:
    """Return a warning on any letters beyond ASCII in the rows of a file that is not Unicode."""
    guessed = dict.fromkeys(f"'{text[:20]}'" for row in rows for text in row if not text.isascii())
    if not guessed:
        return []
    message = (
        f"{path.name} is not saved as Unicode, so its letters were taken to be Western European: "
        f"{first_few(list(guessed), 6)}. If you typed others, save it as XLSX or as CSV in UTF-8."
    )
    return [Finding("sheet-not-unicode", "warning", message)]


def _separator_of(text: str) -> str | None:
    """Return the first separator that gives the text a header, or None."""
    lines = [line.strip().replace('"', "") for line in islice(io.StringIO(text), _MOST_TITLES)]
    return next((mark for mark in "\t;,|" if _has_header([line.split(mark) for line in lines])), None)


def _csv_rows(text: str, path: Path) -> Rows:
    """Return the rows in the text of the file at `path`, or none if it has no header."""
    if not (separator := _separator_of(text)):
        return []
    rows: Rows = []
    try:
        for row in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True):
            rows.append([cell.strip() for cell in row])
    except csv.Error:
        raise InputError(
            f"{path}, row {len(rows) + 1}: a cell opens a quotation mark and does not end with one. "
            "Close it or take it out."
        ) from None
    return rows


def _tables_in(rows: Rows, prefix: str, unread: Mapping[tuple[int, int], str]) -> list[Table]:
    """Return the tables among one sheet's rows. `prefix` goes before the name of each cell."""
    tables: list[Table] = []
    unread_rows = {row for (row, _), cause in unread.items() if cause != MERGED}
    for row in sorted({*range(len(rows)), *unread_rows}):
        texts = rows[row] if row < len(rows) else []
        if not any(texts) and row not in unread_rows:
            continue
        filled = max((column + 1 for column, text in enumerate(texts) if text), default=0)
        if filled > MOST_COLUMNS:
            raise InputError(f"row {row + 1} has more than the limit of {MOST_COLUMNS} columns.")
        width = max(filled, len(tables[-1].header) if tables else 0)
        cells = [
            Cell(
                unicodedata.normalize("NFC", text.translate(_UNSEEN)).strip(),
                SheetCell(f"{prefix}{_letters(column)}{row + 1}", row + 1),
                "" if text else unread.get((row, column), ""),
            )
            for column, text in enumerate([*texts, *[""] * width][:width])
        ]
        if is_header(texts) and (
            not tables or names_faces(texts) or _repeats_headings(cells, tables[-1].header)
        ):
            tables.append(Table(cells, []))
        elif tables:
            tables[-1].rows.append(cells)
    return tables


def _repeats_headings(cells: list[Cell], header: list[Cell]) -> bool:
    """Return whether a row starts as the header does, and so is no die that only looks like a header."""
    texts, headings = ([cell.text.casefold() for cell in row if cell.text][:2] for row in (cells, header))
    return texts == headings


def _letters(column: int) -> str:
    """Return the name of a column, counted from 0: A to Z, and then AA."""
    rounds, place = divmod(column, 26)
    return (_letters(rounds - 1) if rounds else "") + chr(ord("A") + place)
