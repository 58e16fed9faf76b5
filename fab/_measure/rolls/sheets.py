"""Turns a spreadsheet into the text of a log, and splits such a text into its sheets again."""

import csv
import io
import re
from pathlib import Path

from fab._base.spreadsheets import Rows, read_workbook

_TITLE = re.compile(r"^=== Sheet: (.*) ===\n", re.M)


def spreadsheet_text(path: Path, limit: int, *, titles_every_sheet: bool = False) -> str:
    """Return a line for each row, with tabs between the cells. Each of several sheets gets a title, and
    so does an only one if it `titles_every_sheet`.
    """
    sheets = {" ".join(name.split()): _as_text(rows) for name, rows in read_workbook(path, limit).items()}
    if len(sheets) == 1 and not titles_every_sheet:
        return next(iter(sheets.values()))
    return "".join(f"=== Sheet: {name} ===\n{text}" for name, text in sheets.items())


def split_sheets(text: str) -> dict[str, str]:
    """Return the text of each sheet by its name. A text without titles is one sheet, with no name."""
    before, *parts = _TITLE.split(text)
    if not parts or before.strip() or len(set(parts[::2])) < len(parts) // 2:
        return {"": text}
    return dict(zip(parts[::2], parts[1::2], strict=True))


def _as_text(rows: Rows) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows([" ".join(cell.split()) for cell in row] for row in rows)
    return text.getvalue()
