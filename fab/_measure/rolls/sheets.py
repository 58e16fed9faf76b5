"""Turns a spreadsheet into the text of a log, and splits such a text into its sheets again."""

import csv
import io
import os
import re
import time
import zipfile
from concurrent.futures import BrokenExecutor, wait
from contextlib import suppress
from pathlib import Path

from fab._base.errors import InputError, about
from fab._base.reading import read_bytes
from fab._base.workers import result_of, worker_pool

SUFFIXES = (".xlsx", ".xlsm", ".ods")
MAX_UNPACKED_BYTES = 100_000_000
MAX_SHEET_CELLS = 2_000_000  # from A1 to the last one in use, over all sheets
MAX_MEMORY_BYTES = 600_000_000
MAX_SECONDS = 30

_TITLE = re.compile(r"^=== Sheet: (.*) ===\n", re.M)
_ADVICE = "Copy the rolls to a new sheet, or save them as CSV."
_TOO_LARGE = f"its cells are too many or too far apart; the limit is {MAX_SHEET_CELLS:,}, from A1. {_ADVICE}"
_UNREADABLE = (
    "it cannot be read as a spreadsheet. Take off any password and save it again, or save it as CSV."
)


def spreadsheet_text(path: Path, limit: int) -> str:
    """Return a line for each row, with tabs between the cells. Each of several sheets gets a title."""
    content = read_bytes(path, limit)
    with about(str(path)):
        try:
            entries = zipfile.ZipFile(io.BytesIO(content)).infolist()
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise InputError(_UNREADABLE) from None
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1e6:g} MB. {_ADVICE}"
            )
        sheets = _read_in_watched_worker(content, limit)
    if len(sheets) == 1:
        return sheets[0][1]
    return "".join(f"=== Sheet: {name} ===\n{text}" for name, text in sheets)


def split_sheets(text: str) -> dict[str, str]:
    """Return the text of each sheet by its name. A text without titles is one sheet, with no name."""
    before, *parts = _TITLE.split(text)
    if not parts or before.strip() or len(set(parts[::2])) < len(parts) // 2:
        return {"": text}
    return dict(zip(parts[::2], parts[1::2], strict=True))


def _read_in_watched_worker(content: bytes, limit: int) -> list[tuple[str, str]]:
    """Run `_read_sheets` within limits of time and memory, since a tiny file can ask for gigabytes."""
    import psutil

    try:
        with worker_pool(1) as pool:
            worker = psutil.Process(result_of(pool.submit(os.getpid)))
            reading, deadline = pool.submit(_read_sheets, content, limit), time.monotonic() + MAX_SECONDS
            while not wait([reading], 0.02).done:
                with suppress(psutil.NoSuchProcess):  # the pool is about to say so
                    if worker.memory_info().rss > MAX_MEMORY_BYTES:
                        raise InputError(_TOO_LARGE)
                if time.monotonic() > deadline:
                    raise InputError(f"it takes over {MAX_SECONDS} seconds to read. {_ADVICE}")
            return reading.result()
    except BrokenExecutor:
        raise InputError(_TOO_LARGE) from None


def _read_sheets(content: bytes, limit: int) -> list[tuple[str, str]]:
    """Return the name and the text of each filled sheet, up to `limit` characters in all."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    sheets, cells = [], 0
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in (each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet):
            sheet = book.get_sheet_by_name(name)
            if sheet.end is None:
                continue
            if (cells := cells + (sheet.end[0] + 1) * (sheet.end[1] + 1)) > MAX_SHEET_CELLS:
                raise InputError(_TOO_LARGE)
            text = io.StringIO()
            writer = csv.writer(text, delimiter="\t", lineterminator="\n")
            for row in sheet.to_python(skip_empty_area=False):
                shown = list(map(_cell_text, row))
                if (limit := limit - writer.writerow(shown if any(shown) else [])) < 0:
                    raise InputError(f"its cells hold too much text for a log of rolls. {_ADVICE}")
            sheets.append((" ".join(name.split()), text.getvalue()))
    except CalamineError as error:
        raise InputError(_TOO_LARGE if "limit" in str(error) else _UNREADABLE) from None
    return sheets


def _cell_text(cell: object) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else " ".join(str(cell).split())
