"""Splits a roll log into lines without their remarks, and lines into cells."""

import csv
import re
import unicodedata
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from fab._base.errors import InputError
from fab._measure.rolls.cells import MISSING_NUMBER
from fab._measure.rolls.skipped import Skipped

MAX_CELLS = 2_000_000

_QUOTED_CELL = re.compile(r'(?<![^\n,;\t])"(?![\n,;\t])(?:[^"]|""){0,2000}+"(?![^\n,;\t])')
_WHOLE_REMARK = re.compile(rf"\s*(?!(?:{MISSING_NUMBER})\s*(?:[,;|\t]|$))(#(?![,;\t])|//|sep=.\s*$)")
_HASH_NUMBER = re.compile(r"\s*# ?(\d{1,9})\b[\s:=.),;|>-]+\d")
# The rest of the line from # or //, or words in round brackets. Text in quotes is matched so as to be kept.
_INNER_REMARK = re.compile(
    rf'"[^"]*"|(?P<remark>(?!{MISSING_NUMBER})'
    r"(?:(?:(?<=\d)|(?<=\d\s)|(?<=\d, )|(?<=  ))#|(?<=\s)# |(?<!:)//).*"
    r"|\((?!x ?\d)(?=[^()]{0,200}(?:[^\W\d]|%))[^()]{0,200}\))"
)
_PLAIN_MARKS = str.maketrans("\u2019\u2212\u2044", "'-/", "\u200b\ufeff\ufe0f")


class Line(NamedTuple):
    number: int
    text: str


def tidied(text: str) -> str:
    """`text` with one spelling for each digit, fraction and sign."""
    if len(text) - len(re.sub(r"[\n,;|\t]|[ -](?=\d)", "", text)) > MAX_CELLS:
        raise InputError(f"it has more than the limit of {MAX_CELLS:,} cells. Give the counts of each value.")
    text = re.sub(r"(\d{0,6})([\xbc-\xbe\u2150-\u215e])", _as_fraction, text)
    text = re.sub(r"\A,0(?=\n)", "throw,roll", text)  # the header that pandas gives a bare list
    return unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS)


def _as_fraction(mixed: re.Match[str]) -> str:
    return str(int(mixed[1] or 0) + Fraction(unicodedata.numeric(mixed[2])).limit_denominator(10))


def read_lines(text: str, skipped: Skipped) -> list[Line]:
    """The lines that hold anything but remarks. A cell in quotes may run over several of the file's."""
    records = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", "\0"), text).split("\n")
    # `#1 4` and `#2 6` number the throws, where a lone `#3 4` is a line that was struck out.
    hashed = [int(match[1]) for match in map(_HASH_NUMBER.match, records) if match]
    is_numbered = 2 * sum(after == before + 1 for before, after in pairwise(hashed)) >= len(hashed)
    lines, number = [], 1
    for record in records:
        line = Line(number, record.replace("\0", " "))
        number += 1 + record.count("\0")
        if _WHOLE_REMARK.match(record) and not (is_numbered and _HASH_NUMBER.match(record)):
            skipped.add(*line, "in a remark")
        elif re.search(r"[\w?]", record):
            lines.append(_without_remarks(line, skipped))
    return lines


def _without_remarks(line: Line, skipped: Skipped) -> Line:
    """A remark follows a number, so that a heading such as `Roll (d20)` stays whole."""
    if line.text.isdecimal() or not (first := re.search(r"(?<![\w#(])\d", line.text)):
        return line

    def remove(match: re.Match[str]) -> str:
        if not match["remark"] or match.start() < first.start():
            return match[0]
        skipped.add(line.number, match[0], "in a remark")
        return ""

    return Line(line.number, _INNER_REMARK.sub(remove, line.text))


def find_delimiter(texts: list[str]) -> str | None:
    """The separator on most of the lines with numbers, or None for spaces."""
    texts = [re.sub(r'"[^"]*"', "quoted", text) for text in texts[-200:] if re.search(r"\d", text)]
    with_commas = [text.strip() for text in texts if "," in text and not re.search(r"[^\W\d]", text)]
    if with_commas and all(re.fullmatch(r"\d+,0+", text) for text in with_commas):
        return "\t"  # one column of rolls with decimal commas
    return next((mark for mark in "\t;|," if 2 * sum(mark in text for text in texts) >= len(texts) > 0), None)


def split_cells(line: Line, delimiter: str | None) -> list[str]:
    """The line's cells, up to the last that is filled."""
    if delimiter is None:
        return [cell.strip('"') for cell in re.findall(r'"[^"]+"|[^\s,;|"]+', line.text)]
    try:
        cells = next(csv.reader([line.text], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        raise InputError(f"line {line.number} has a cell that is too long for a roll.") from None
    while cells and not cells[-1].strip():
        cells.pop()
    return [cell.strip() for cell in cells]
