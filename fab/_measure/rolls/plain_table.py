"""Puts a roll log without a header into columns: a label, if its lines have one, and then their numbers."""

import re
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from fab._base.errors import InputError
from fab._measure.rolls.cells import MISSING_NUMBER, THOUSANDS, Cell, is_numeric, not_a_number
from fab._measure.rolls.columns import Column
from fab._measure.rolls.headings import FACT_NAMES, PART_NAMES, TOTAL_NAMES, VALUE_NAMES, plain_name
from fab._measure.rolls.lines import Line, find_delimiter, split_cells
from fab._measure.rolls.skipped import TITLE, Skipped
from fab._measure.rolls.table import Table, grouped_cells
from fab._measure.rolls.thrown import named_in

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
_WORDS = rf"(?!(?:{MISSING_NUMBER})(?!\w)|x\d){_WORD}(?:[ ]+{_WORD})*+"
_LABEL = re.compile(
    rf"""(?x)(?:[\s"'{{*]|-\s|\[\])*+(?:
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


class _Row(NamedTuple):
    """`style` is the group of `_LABEL` that matched, or "". `fields` has "" for each empty cell."""

    line: Line
    label: str
    style: str
    fields: list[str]

    @property
    def numbers(self) -> list[str]:
        return list(filter(_is_number, self.fields))

    @property
    def shape(self) -> tuple[str, tuple[bool, ...]]:
        """The style of its label, and its runs of numbers (True) and of words (False)."""
        return self.style, tuple(kind for kind, _ in groupby(map(_is_number, filter(None, self.fields))))


def _is_number(field: str) -> bool:
    """What only looks like a number, such as `4?`, is taken for one, to be refused and not dropped."""
    return field.isdecimal() or bool(re.match(rf"(?!{_WORDS})(?:.*\d|{MISSING_NUMBER})", field))


def plain_table(lines: list[Line], skipped: Skipped) -> Table:
    """Raises an InputError for a line that is unlike the rest and may hold rolls."""
    rows, titles, sections = _sorted_rows(_split_rows(lines, skipped), skipped)
    if not rows:
        raise InputError("it holds no rolls. Write one roll a line, or each value beside its count.")
    labels = [Cell(row.line.number, at, 1, row.label) for at, row in enumerate(rows) if row.label]
    cells = [
        Cell(row.line.number, at, place, field)
        for at, row in enumerate(rows)
        for place, field in enumerate(row.fields, start=2 if labels else 1)
        if field
    ]
    if slips := [cell for cell in cells if _is_number(cell.text) and not is_numeric(cell.text)]:
        raise not_a_number(slips[0])
    heading = labels[0].text if len(labels) == 1 else "".join(titles[-1:]).strip(' \t,;|"')
    if len(rows) == 1 and (len(cells) > 2 or plain_name(heading) in VALUE_NAMES):  # a row reads as a column
        cells = [cell._replace(row=at, place=cells[0].place) for at, cell in enumerate(cells)]
    by_place = grouped_cells(cells, "place")
    columns = [Column(at, heading if len(by_place) == 1 else "", filled) for at, filled in by_place.items()]
    if labels:
        columns.insert(0, _label_column(labels, rows))
    return Table(columns, titles, Column(0, "", sections, is_label=True), has_header=False)


def _label_column(labels: list[Cell], rows: list[_Row]) -> Column:
    """In `1: 12` and `Face 1: 12` the label is a number. In `amber,3` it is a cell of a table."""
    values = [
        _VALUE_LABEL.fullmatch(row.label) for row in rows if row.style == "named" and len(row.numbers) < 3
    ]
    if len(values) == len(rows) and all(values) and (first := values[0]):
        numbers = [cell._replace(text=value[2]) for cell, value in zip(labels, values, strict=True) if value]
        return Column(1, first[1] or "", numbers)
    is_cell = rows[-1].style == "words" and re.search(
        re.escape(rows[-1].label) + r'"? *[,;|\t]', rows[-1].line.text
    )
    return Column(1, "", labels, is_label=not is_cell)


def _split_rows(lines: list[Line], skipped: Skipped) -> list[_Row]:
    """Each line as a label and fields, without dates, times and shares."""
    is_tight = 2 * sum(bool(re.fullmatch(r"\D*\d+:\d+\s*", line.text)) for line in lines) > len(lines)
    parts = []
    for line in lines:
        text = line.text.replace(":", ": ") if is_tight else line.text  # `1:12` is then no time of day
        for stamp in _DATE_TIME_OR_SHARE.findall(text):
            skipped.add(line.number, stamp, "in a date, time or share")
        text = _DATE_TIME_OR_SHARE.sub("", text)
        is_keyed = re.fullmatch(rf"{_KEYED}(?:[,;]{_KEYED})++", text.strip("{} ,;"))  # `1: 12, 2: 9`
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
        fields = [rest.strip()] if is_count or rest.isdecimal() else _fields(line.number, rest, delimiter)
        if len(fields) > 1 and fields[-1].casefold() == "total":  # it heads the last number of the rows below
            fields.pop()
        rows.append(_Row(line, label, style, fields))
    return rows


def _fields(number: int, text: str, delimiter: str | None) -> list[str]:
    if not re.search(r"\d\s*[(\[]", text):  # in `4 (3)` the brackets stay, and the line is refused
        text = re.sub(r"[()\[\]{}]", " ", text)
    if re.fullmatch(r"\s*\d{1,3}(-\d{1,3}){2,}+\s*", text):
        text = text.replace("-", " ")
    fields = []
    for cell in split_cells(Line(number, text), delimiter) if delimiter else [text]:
        if delimiter and (THOUSANDS.fullmatch(cell) or re.fullmatch(r"-?\d+,\d+", cell)):
            fields.append(cell)
        else:
            fields += [match[0].strip("'") for match in _FIELD.finditer(cell) if match.lastgroup] or [""]
    return fields


def _sorted_rows(rows: list[_Row], skipped: Skipped) -> tuple[list[_Row], list[str], list[Cell]]:
    """The rows of data, the titles above them, and the headings among them."""
    label_counts = Counter(row.label for row in rows)
    sizes = [len(row.numbers) for row in rows]
    shapes = [row.shape for row in rows]
    shape_counts = Counter(shapes)
    weights: Counter[tuple[str, tuple[bool, ...]]] = Counter()
    for shape, size in zip(shapes[::-1], sizes[::-1], strict=True):  # in a tie, the title is the first line
        weights[shape] += size if all(shape[1]) or shape_counts[shape] > 2 else 0
    usual = max(+weights, key=weights.__getitem__, default=None)
    is_one_a_line = 2 * sizes.count(1) > len(sizes) - sizes.count(0)
    data: list[_Row] = []
    titles, sections = [], []
    for row, shape, size in zip(rows, shapes, sizes, strict=True):
        text = " ".join([row.label, *row.fields]).strip()
        name = row.label and plain_name(row.label)
        is_lone = row.style == "named" and size == 1 and label_counts[row.label] == 1 and name.isalpha()
        if (
            name.split(" ")[0] in TOTAL_NAMES
            or (is_lone and name in FACT_NAMES)
            or re.fullmatch(_AMOUNT, text)
        ):
            skipped.add(row.line.number, text, "in a total")
        elif size and _is_data(row, shape == usual, is_lone and not is_one_a_line, has_begun=bool(data)):
            data.append(row)
        elif not data and not (is_lone and usual and usual[0] == "named") and _is_title(text, size):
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


def _is_data(row: _Row, is_usual: bool, is_out_of_place: bool, has_begun: bool) -> bool:
    """Among longer sets, `Ann: 3` is a roll and `Weight: 5` is not, so such a line `is_out_of_place`."""
    if is_usual or row.shape[1] != (True,):
        return is_usual and not is_out_of_place
    if row.style == "named":
        return len(row.numbers) > 1 or plain_name(row.label).split(" ")[0] in PART_NAMES
    return len(row.numbers) > 2 or (has_begun and not row.label)


def _is_title(text: str, size: int) -> bool:
    """A title starts with a word, or with an amount such as `60 rolls`, and holds no list of numbers."""
    starts_well = re.match(rf"[\W_]*(\d*[^\W\d]|{_AMOUNT})", text)
    return not size or bool(starts_well and not re.search(r"(?<!\S)\d+ +\d+ +\d", text))


def _is_heading(row: _Row) -> bool:
    """Among single rolls, any other word could be a roll that is written as `six` or `crit`."""
    words = " ".join([row.label, *row.fields]).casefold().split()
    is_marked = row.style in ("named", "part") and not any(row.fields)
    return is_marked or not words or "die" in words or named_in(row.line.text) is not None
