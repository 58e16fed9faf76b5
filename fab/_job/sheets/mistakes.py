"""Gathers a sheet's mistakes, each with its cell, so that all can be put right at once."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fab._base.errors import MOST_PROBLEMS, InputError, placed, raise_together
from fab._base.reading import is_file
from fab._job.sheets.tables import Cell
from fab._job.sheets.unread import FORMULA_ERROR

_MONTHS = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
# What a spreadsheet program has plainly put in place of the maker's text.
_SUSPECT_TEXTS = {
    r"#[A-Z/0]+[!?]|#N/A|Err:\d+": FORMULA_ERROR,
    rf"\d{{4}}-\d\d-\d\d.*|\d\d?[/.]\d\d?[/.]\d{{2,4}}|\d\d?-(?:{_MONTHS})": (
        "the spreadsheet has made a date of it. Type it again, with ' in front."
    ),
    r"(?s).*\ufffd.*": "one of its characters cannot be read. Save the sheet as XLSX, or as CSV in UTF-8.",
}


class Mistakes:
    """The mistakes of the sheet at `path`. If it `has_files` beside it, those that it names must be there."""

    def __init__(self, path: Path, has_files: bool) -> None:
        self._path, self._has_files = path, has_files
        self._errors: list[InputError] = []

    @contextmanager
    def at(self, cell: Cell, option: str | None = None) -> Iterator[None]:
        """Record an `InputError` raised in the block as a mistake in this cell, and carry on."""
        try:
            yield
        except InputError as error:
            self.add(cell, error, option)

    def add(self, cell: Cell, error: InputError, option: str | None = None) -> None:
        name, row = cell.at
        place = f"{self._path}, cell {name}"
        self._errors.append(placed(error, place, file=self._path, line=row, cell=name, option=option))
        if len(self._errors) > MOST_PROBLEMS:  # each may cost a search for near spellings
            self.raise_any()

    def raise_any(self) -> None:
        raise_together(self._errors)

    def check_files(self, paths: Iterable[Path]) -> None:
        """Refuse a file that the sheet names, if it should be beside the sheet and is not."""
        for path in paths:
            if self._has_files and not is_file(str(self._path.parent / path)):
                raise InputError(
                    f"there is no file {path.as_posix()} beside the sheet. Check its name and folder."
                )


def checked_text(cell: Cell) -> str:
    """Return a cell's text, or refuse one that does not hold what its maker typed."""
    causes = (cause for pattern, cause in _SUSPECT_TEXTS.items() if re.fullmatch(pattern, cell.text))
    if cause := cell.unread or next(causes, ""):
        raise InputError(cause)
    return cell.text
