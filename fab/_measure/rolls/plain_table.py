"""Puts a roll log without a header into columns: a label, if its lines have one, and then their numbers."""

import re
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from fab._base.errors import InputError
from fab._measure.rolls.cells import (
    MISSING_NUMBER,
    THOUSANDS,
    Cell,
    Line,
    find_delimiter,
    is_numeric,
    not_a_number,
    split_cells,
)
from fab._measure.rolls.columns import Column, group_cells
from fab._measure.rolls.headings import FACT_NAMES, PART_NAMES, TOTAL_NAMES, VALUE_NAMES, plain_name
from fab._measure.rolls.skipped import TITLE, Skipped
from fab._measure.rolls.table import Table
from fab._measure.rolls.thrown import dice_named_in

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE_TIME_OR_SHARE = re.compile(
    rf"""(?ix)(?<![\w.:/-])(?:
      \d{{4}}[-/.]\d\d?[-/.]\d\d?(?:T[\d:.+Z-]+)? | \d\d?[-/.]\d\d?[-/.]\d{{4}}
    | \d\d?[/.]\d\d?[/.]\d\d\b(?![/.])
    | \d\d?\.?[ -]{_MONTH}(?:[ -]\d{{4}}\b|-\d\d\b|(?=:|$)) | {_MONTH}\ \d\d?,?\ \d{{4}}
    | \d\d?:\d\d(?!\d|,\d{{3}})(?::\d\d(?:\.\d+)?)?(?:\ ?[ap]m\b)?
    | \d+(?:\.\d+|,\d)?\ ?%
    )"""
)
_WORD = r"(?:[^\W\d]|\d+(?:d\d|[^\W\d]{2}))[^\s,;|:=\[\]]*+"  # `Ann`, `d20`, `1d20`, `2nd`
_WORDS = rf"(?!(?:{MISSING_NUMBER})(?!\w)|x\d){_WORD}(?>(?:[ ]+{_WORD})*)"
_LABEL = re.compile(
    rf"""(?x)(?>(?:[\s"'{{*]|-\s|\[\])*)(?:
      (?P<marked>(?:\#\ ?\d++ | [(\[]?\d+[)\]] | \d+\.(?=\ +\d++(?!\.)))(?=.*\d))[:=.),;]?  # #7:  7)  7.
    | (?P<named>[+-]?\d[\d./]*'?s? | \d+d\d+ | (?![^:=]*\d[ ,]+\d)[^\d:=;|\t][^:=;|\t]{{0,80}}+)
      ["' ]*(?::|=>?)  # 1:  Ann:  Face 1 =
    | (?P<part>(?i:{"|".join(PART_NAMES)})\ \#?\d++(?!\ 2\ 3\b))  # Set 2, but not: die 1 2 3
    | (?P<words>{_WORDS})
    )"""
)
_FIELD = re.compile(rf"(?P<words>{_WORDS})|(?<!\S)[-*&>:•\u2013\u2014→]+(?!\S)|(?P<other>[^\s,;|、،\"]+)")
_VALUE_LABEL = re.compile(r"(?i)(?:(face|side|value) ?)?([+-]?\d[\d./]*)'?s?")
_KEYED = r"[^:=,;]{0,20}\d[\"']?\s?(?:: |= ?)\d+"
_AMOUNT = r"(?i:[\d,]+ (?:rolls|throws|tosses|dice|mm)\b)"


class _RowShape(NamedTuple):
    """The `style` of a row's label, and its `runs` of fields: True for numbers and False for words."""

    style: str
    runs: tuple[bool, ...]


class _Row:
    """`style` is the group of `_LABEL` that matched, or "". `fields` has "" for each empty cell."""

    __slots__ = ("fields", "label", "line", "numbers", "shape", "style")  # a log may have a million

    def __init__(self, line: Line, label: str, style: str, fields: list[str]) -> None:
        self.line, self.label, self.style, self.fields = line, label, style, fields
        self.numbers = list(filter(_looks_like_number, fields))
        runs = tuple(is_number for is_number, _ in groupby(filter(None, fields), _looks_like_number))
        self.shape = _RowShape(style, runs)


def _looks_like_number(field: str) -> bool:
    """Whether a field is a number or a slip such as `4?`, which must be refused and not dropped."""
    return field.isdecimal() or bool(re.match(rf"(?!{_WORDS})(?:.*\d|{MISSING_NUMBER})", field))


def plain_table(lines: list[Line], skipped: Skipped) -> Table:
    """Put lines into columns. Raises an InputError for a line that is unlike the rest and may hold rolls."""
    rows, titles, sections = _classify_rows(_split_rows(lines, skipped), skipped)
    labels = [Cell(row.line.number, at, 1, row.label) for at, row in enumerate(rows) if row.label]
    cells = [
        Cell(row.line.number, at, place, field)
        for at, row in enumerate(rows)
        for place, field in enumerate(row.fields, start=2 if labels else 1)
        if field
    ]
    if slips := [cell for cell in cells if _looks_like_number(cell.text) and not is_numeric(cell.text)]:
        raise not_a_number(slips[0])
    heading = labels[0].text if len(labels) == 1 else "".join(titles[-1:]).strip(' \t,;|"')
    if len(rows) == 1 and (len(cells) > 2 or plain_name(heading) in VALUE_NAMES):  # a row reads as a column
        cells = [cell._replace(row=at, place=cells[0].place) for at, cell in enumerate(cells)]
    by_place = group_cells(cells, lambda cell: cell.place)
    columns = [Column(at, heading if len(by_place) == 1 else "", by_place[at]) for at in sorted(by_place)]
    if labels:
        columns.insert(0, _label_column(labels, rows))
    return Table(columns, titles, sections, has_header=False)


def _label_column(labels: list[Cell], rows: list[_Row]) -> Column:
    """Return the labels as numbers (`1: 12`, `Face 1: 12`), as cells (`amber,3`) or as labels (`Ann: 3`)."""
    values = [
        match
        for row in rows
        if row.style == "named" and len(row.numbers) < 3 and (match := _VALUE_LABEL.fullmatch(row.label))
    ]
    if len(values) == len(rows):
        numbers = [cell._replace(text=value[2]) for cell, value in zip(labels, values, strict=True)]
        return Column(1, values[0][1] or "", numbers)
    last = rows[-1]
    is_cell = last.style == "words" and re.search(re.escape(last.label) + r'"? *[,;|\t]', last.line.text)
    return Column(1, "", labels, is_label=not is_cell)


def _split_rows(lines: list[Line], skipped: Skipped) -> list[_Row]:
    """Split each line into its label and its fields, without dates, times and shares."""
    has_tight_colons = 2 * sum(bool(re.fullmatch(r"\D*\d+:\d+\s*", line.text)) for line in lines) > len(lines)
    parts = []
    for line in lines:
        # Where most lines are like `1:12`, that is no time of day.
        text = line.text.replace(":", ": ") if has_tight_colons else line.text
        for stamp in _DATE_TIME_OR_SHARE.findall(text):
            skipped.add(line.number, stamp, "in a date, time or share")
        text = _DATE_TIME_OR_SHARE.sub("", text)
        is_keyed = re.fullmatch(rf"{_KEYED}(?>(?:[,;]{_KEYED})+)", text.strip("{} ,;"))  # `1: 12, 2: 9`
        for entry in re.split("[,;]", text.strip("{} ,;")) if is_keyed else [text]:
            if match := _LABEL.match(entry):
                style = match.lastgroup or ""
                rest = re.sub(r'^"? *[,;|\t]?', "", entry[match.end() :])
                parts.append((line, match[style].strip("\"' "), style, rest))
            else:
                parts.append((line, "", "", entry))
    delimiter = find_delimiter([rest for *_, rest in parts])
    rows = []
    for line, label, style, rest in parts:
        is_count = _VALUE_LABEL.fullmatch(label) and THOUSANDS.fullmatch(rest.strip())  # `1: 53,222`
        if is_count or rest.isdecimal():
            fields = [rest.strip()]
        else:
            fields = _split_fields(line.number, rest, delimiter)
        if len(fields) > 1 and fields[-1].casefold() == "total":  # it heads the last number of the rows below
            fields.pop()
        rows.append(_Row(line, label, style, fields))
    return rows


def _split_fields(number: int, text: str, delimiter: str | None) -> list[str]:
    """Split what follows the label on line `number` into numbers and runs of words."""
    if not re.search(r"\d\s*[(\[]", text):  # in `4 (3)` the brackets stay, and the line is refused
        text = re.sub(r"[()\[\]{}]", " ", text)
    if re.fullmatch(r"\s*\d{1,3}(?>(?:-\d{1,3}){2,})\s*", text):
        text = text.replace("-", " ")
    fields = []
    for cell in split_cells(Line(number, text), delimiter) if delimiter else [text]:
        if delimiter and (THOUSANDS.fullmatch(cell) or re.fullmatch(r"-?\d+,\d+", cell)):
            fields.append(cell)
        else:
            fields += [match[0].strip("'") for match in _FIELD.finditer(cell) if match.lastgroup] or [""]
    return fields


def _classify_rows(rows: list[_Row], skipped: Skipped) -> tuple[list[_Row], list[str], list[Cell]]:
    """Return the rows of data, the titles above them, and the headings among them."""
    label_counts, usual = Counter(row.label for row in rows), _usual_shape(rows)
    sizes = [len(row.numbers) for row in rows if row.numbers]
    is_one_a_line = 2 * sizes.count(1) > len(sizes)
    data: list[_Row] = []
    titles, sections = [], []
    for row in rows:
        text, size = " ".join([row.label, *row.fields]).strip(), len(row.numbers)
        name = row.label and plain_name(row.label)
        may_be_fact = row.style == "named" and size == 1 and label_counts[row.label] == 1 and name.isalpha()
        is_total = name.split(" ")[0] in TOTAL_NAMES or re.fullmatch(_AMOUNT, text)
        if row.shape == usual:  # among longer sets, `Weight: 5` is no roll
            is_data = is_one_a_line or not may_be_fact
        else:
            is_data = _is_plainly_rolls(row, has_begun=bool(data))
        if is_total or (may_be_fact and name in FACT_NAMES):
            skipped.add(row.line.number, text, "in a total")
        elif size and is_data:
            data.append(row)
        elif not data and not (may_be_fact and usual and usual.style == "named") and _is_title(text, size):
            titles.append(row.line.text)
            skipped.add(row.line.number, text, TITLE)
        elif not size and (not is_one_a_line or row.line.text in titles or _is_heading(row)):
            sections.append(Cell(row.line.number, len(data), 0, text or row.line.text.strip()))
            skipped.add(row.line.number, text, "in a heading")
        else:
            raise InputError(
                f"line {row.line.number}: does '{row.line.text.strip()[:40]}' hold rolls? Write a roll as "
                "its value, put # before a remark, or end a heading with a colon."
            )
    if sections and titles and data:
        sections.insert(0, Cell(0, 0, 0, titles[-1].strip(" \t,;:")))
    return data, titles, sections


def _usual_shape(rows: list[_Row]) -> _RowShape | None:
    """Return the shape of row that holds the most numbers. One with words among them needs three rows."""
    rows_of, numbers_in = Counter(row.shape for row in rows), Counter[_RowShape]()
    for row in reversed(rows):  # in a tie, the first line is the title
        numbers_in[row.shape] += len(row.numbers) if all(row.shape.runs) or rows_of[row.shape] > 2 else 0
    return max(+numbers_in, key=numbers_in.__getitem__, default=None)


def _is_plainly_rolls(row: _Row, has_begun: bool) -> bool:
    """Whether a row that is unlike the rest holds only rolls. `has_begun` if there is data above it."""
    if row.shape.runs != (True,):
        return False
    if row.style == "named":
        return len(row.numbers) > 1 or plain_name(row.label).split(" ")[0] in PART_NAMES
    return len(row.numbers) > 2 or (has_begun and not row.label)


def _is_title(text: str, size: int) -> bool:
    """Whether `text`, with `size` numbers, starts with a word or an amount and holds no list of rolls."""
    starts_well = re.match(rf"[\W_]*(\d*[^\W\d]|{_AMOUNT})", text)
    return not size or bool(starts_well and not re.search(r"(?<!\S)\d+ +\d+ +\d", text))


def _is_heading(row: _Row) -> bool:
    """Whether a row of words is plainly a heading, and no roll that is written as `six` or `crit`."""
    words = " ".join([row.label, *row.fields]).casefold().split()
    is_marked = row.style in ("named", "part") and not any(row.fields)
    return is_marked or not words or "die" in words or dice_named_in(row.line.text) is not None
