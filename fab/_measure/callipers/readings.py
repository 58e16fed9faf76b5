"""Readings as people write them: in a flag, a mapping or a file."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from fab._base.errors import InputError, placed
from fab._base.reading import is_workbook, read_typed_text
from fab._measure.rolls.cells import Line, find_delimiter, split_cells
from fab._measure.rolls.sheets import split_sheets, spreadsheet_text

MOST_READINGS = 1000
FORM = "Write one face and then one length on each line, like 1 = 16.02, and put # before any remark."

_MOST_BYTES = 200_000
_LONGEST_READING = 200  # characters
_LONGEST_ROW = 2000
_ALIKE = 0.15  # of a length
_BEFORE_A_READING = re.compile(r"(?<![,;\s])(?<!\sto)[,;\s]++(?=[^\s,;=]++(?:\s++to\s++[^\s,;=]++)?\s*+=)")
# The first of these that is on a line divides it.
_SEPARATORS = (r"=|:", r"\t|;|\|", r"\s+(?=[\d.])(?![\d/]+\s*[i\"])", ",")
_UNIT_IN_A_HEADING = re.compile(r"(?<![a-z])(mm|cm|inch|in(?=\W*$))", re.IGNORECASE)
_UNITS = ("mm", "cm", "in")
_LENGTH = re.compile(r'(?i)(?:\d{1,6}(?:[.,]\d{1,20})?|\.\d{1,20}) ?(?:mm|cm|in|")?')
_FACE_HEADING = re.compile(r"(?i)(?:face|pair|side|value|label|number)s?$")


class Reading(NamedTuple):
    """All as typed. `faces` names one face, or both of a pair; `unit` is that of the file's heading."""

    faces: str
    length: str
    file: Path | None = None
    line: int | None = None
    unit: str = ""


def read_readings(given: str | Path | Mapping[object, object]) -> list[Reading]:
    """Read a mapping, text such as `1=16.02,2=15.97`, or a file. The faces and lengths stay as typed."""
    if isinstance(given, Mapping):
        readings = [Reading(str(faces), str(length)) for faces, length in given.items()]
    elif isinstance(given, str) and "=" in given:
        readings = _from_list(given)
    elif isinstance(given, Path) or (isinstance(given, str) and re.search(r"[^\d\s.,;]", given)):
        readings = _from_file(Path(given))
    else:
        raise InputError("each reading needs its face, like 1=16.02,2=15.97; in Python, a mapping will do.")
    if len(readings) > MOST_READINGS:
        raise InputError(f"there are {len(readings)} readings, and the limit is {MOST_READINGS}.")
    return readings


def _from_list(text: str) -> list[Reading]:
    """Split text such as `1=16.02, 2=15,97` into readings."""
    entries = (
        _within_limit(entry).partition("=") for entry in _BEFORE_A_READING.split(text.strip(",; \t\n"))
    )
    return [Reading(faces.strip(), length.strip()) for faces, _, length in entries]


def _from_file(path: Path) -> list[Reading]:
    """Read a file as a table, or else line by line. A remark starts with #."""
    typed = _file_text(path).splitlines()
    lines = [Line(number, line.partition("#")[0]) for number, line in enumerate(typed, 1)]
    return _from_table(path, lines) or _from_lines(path, lines)


def _from_table(path: Path, lines: list[Line]) -> list[Reading]:
    """Read a table with one column or row of lengths and one of faces. Returns none for anything else."""
    if any(len(line.text) > _LONGEST_ROW or re.search(r"(=|: )\s*[\d.]", line.text) for line in lines):
        return []
    rows, titles = _rows_and_titles(lines)
    columns = [column for column in zip(*rows, strict=True) if any(cell.text for cell in column)]
    for series in (columns, list(zip(*columns, strict=True))):
        if pairs := _faces_and_lengths(series):
            headings = [*titles, *(each[0].text for each in series)]
            unit = _last_unit_in([heading for heading in headings if not re.search(r"\d", heading)])
            return [Reading(face.text, length.text, path, length.number, unit) for face, length in pairs]
    return []


def _rows_and_titles(lines: list[Line]) -> tuple[list[list[Line]], list[str]]:
    """Return a table's rows of cells, padded to one width, and the text of its lines of titles or units."""
    delimiter = find_delimiter([line.text for line in lines])
    rows: list[list[Line]] = []
    titles = []
    for line in lines:
        cells = split_cells(line, delimiter)
        is_title = len(list(filter(None, cells))) < 2 or all(cell[:1] in "([" for cell in cells)  # or units
        if is_title and not (rows and re.search(r"\d", line.text)):
            titles.append(line.text)
        else:
            rows.append([Line(line.number, cell) for cell in cells])
    width = max(map(len, rows), default=0)
    return [row + [Line(row[0].number, "")] * (width - len(row)) for row in rows], titles


def _faces_and_lengths(series: Sequence[Sequence[Line]]) -> list[tuple[Line, Line]]:
    """Pair the cells of the one series of faces with those of the one series of lengths; or return none."""
    start = 0 if any(_LENGTH.fullmatch(each[0].text) for each in series) else 1
    lengths = [each for each in series if _holds_lengths(each[0].text if start else "", each[start:])]
    others = [each for each in series if each not in lengths]
    faces = [each for each in others if start and _FACE_HEADING.match(each[0].text)] or others
    has_units = any(cell.text.lower() in _UNITS for each in others for cell in each[start:])
    if len(lengths) != 1 or len(faces) != 1 or has_units or len(faces[0]) - start < 2:
        return []
    for other in (each for each in others if each is not faces[0]):
        if _may_be_readings_too(other[start:], lengths[0][start:]):
            raise InputError(
                f"both '{lengths[0][0].text[:30]}' and '{other[0].text[:30]}' hold lengths. Keep only those "
                "that are to be judged."
            )
    return list(zip(faces[0][start:], lengths[0][start:], strict=True))


def _may_be_readings_too(cells: Sequence[Line], lengths: Sequence[Line]) -> bool:
    """Whether all the numbers in `cells` are like the `lengths`, and are not just one size to aim for."""

    def numbers(series: Sequence[Line]) -> list[float]:
        texts = (cell.text for cell in series if _LENGTH.fullmatch(cell.text))
        return [float(re.sub(r"[^\d.]", "", text.replace(",", "."))) for text in texts]

    found, usual = numbers(cells), median(numbers(lengths))
    is_target = len(found) == len(cells) and len(set(found)) == 1
    return bool(found) and not is_target and all(abs(number - usual) <= _ALIKE * usual for number in found)


def _holds_lengths(heading: str, cells: Sequence[Line]) -> bool:
    """Whether most cells are lengths. Whole numbers could be faces, unless their heading gives a unit."""
    lengths = [cell.text for cell in cells if _LENGTH.fullmatch(cell.text)]
    is_measured = _last_unit_in([heading]) or any(re.search(r"[.,]\d*[1-9]|\D$", text) for text in lengths)
    return bool(is_measured) and 2 * len(lengths) > len(cells) and not _FACE_HEADING.match(heading)


def _last_unit_in(headings: list[str]) -> str:
    """Return the last unit that the headings name, or ""."""
    return next((named[1].lower() for named in map(_UNIT_IN_A_HEADING.search, headings[::-1]) if named), "")


def _from_lines(path: Path, lines: list[Line]) -> list[Reading]:
    """Read lines that each give a face and then its length. A heading above them may name the unit."""
    readings: list[Reading] = []
    unit = ""
    for number, typed in lines:
        line = typed.strip(",; \t")
        if not readings and not re.search(r"\d", line):
            unit = _last_unit_in([line]) or unit
        elif line:
            try:
                found = _from_list(line) if line.count("=") > 1 else [_from_line(_within_limit(line))]
            except InputError as error:
                raise placed(error, f"{path}, line {number}", file=path, line=number) from None
            readings += [reading._replace(file=path, line=number, unit=unit) for reading in found]
    return readings


def _within_limit(reading: str) -> str:
    """Return the text of a reading, or refuse it if it is too long."""
    if len(reading) > _LONGEST_READING:
        raise InputError(
            f"'{reading[:20]}...' is longer than the limit of {_LONGEST_READING} characters for a reading."
        )
    return reading


def _file_text(path: Path) -> str:
    """Return the text of a file, or of a spreadsheet with one sheet."""
    if not is_workbook(path):
        return read_typed_text(path, _MOST_BYTES).text
    text, *others = split_sheets(spreadsheet_text(path, _MOST_BYTES)).values()
    if others:
        raise InputError(f"{path} has several sheets. Save the one with the readings by itself.")
    return text


def _from_line(line: str) -> Reading:
    """Split one line into its face or pair of faces and its length. Later cells of words are a note."""
    if quoted := re.fullmatch(r'(.*?)\s*[,;\t]\s*+"(.*)"', line):  # a spreadsheet quotes a decimal comma
        cells = [quoted[1], quoted[2].replace('""', '"')]
    else:
        cells = next((cells for by in _SEPARATORS if len(cells := re.split(by, line)) > 1), [])
    cells = [cell.strip(" ,") for cell in cells]
    while len(cells) > 2 and not re.search(r"\d", cells[-1]):
        note = cells.pop()
        cells[-1] += note if note.lower() in _UNITS else ""
    most_cells = 4 if "to" in line else 3  # a pair of faces, any `to` between them, and the length
    if not 2 <= len(cells) <= most_cells:
        raise InputError(f"'{line[:60]}' is not a reading. {FORM}")
    return Reading(" ".join(cell.strip('"') for cell in cells[:-1]), cells[-1])
