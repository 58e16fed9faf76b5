"""The cells of a roll log, and the numbers that they spell."""

import re
from fractions import Fraction
from typing import NamedTuple

from fab._base.errors import InputError
from fab._measure.rolls.thrown import Thrown, Value, plain

# What spreadsheets and scripts write for a number that they lack. It is neither a remark nor a title.
MISSING_NUMBER = r"\#[A-Z/0]+[!?]|\#N/A|(?i:n/?a|nan|null|[+-]?inf(?:inity)?)"
THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,' ]\d{2,3}){0,3}[.,' ]\d{3}")
_SIGNED = re.compile(r"[+-]?\d{1,15}(?:[.,]\d{1,17}|/[1-9]\d{0,5})?")
_NUMERIC = re.compile(r"[+-]?\d[\d.,' ]*([eE][+-]?\d+)?|[+-]?\d+/\d+")


class Cell(NamedTuple):
    """`line` is in the file. `row` and `place` are in the table, where one line may make several rows."""

    line: int
    row: int
    place: int
    text: str


class Reading(NamedTuple):
    """One die's rolls, or its values and their `counts`.

    `source` says where they stand. `kind` is the die that a heading, label or title names for them.
    """

    values: list[Cell]
    counts: list[Cell] | None
    source: str
    kind: Thrown | None = None


def is_numeric(text: str) -> bool:
    return text.isdecimal() or bool(_NUMERIC.fullmatch(text))


def number_in(text: str) -> Value | None:
    """The number that `text` spells, such as `3`, `-1,5`, `1/2` or `1.2E+01`; or None."""
    if len(text) < 16 and text.isdecimal():
        return int(text)
    if _SIGNED.fullmatch(text) or re.fullmatch(r"\+?\d{1,15}([.,]\d{0,15})?([eE]\+?0?\d)?", text):
        return plain(Fraction(text.replace(",", ".")))
    return None


def rolled_value(cell: Cell) -> Value:
    if (number := number_in(cell.text)) is None:
        raise not_a_number(cell)
    return number


def count_in(text: str) -> int | None:
    """The count that `text` spells, or None. Unlike a roll, it may have its thousands set apart."""
    number = int(re.sub(r"\D", "", text)) if THOUSANDS.fullmatch(text) else number_in(text)
    return number if isinstance(number, int) and number >= 0 else None


def counts_in(cells: list[Cell]) -> list[int]:
    grouped = [cell for cell in cells if THOUSANDS.fullmatch(cell.text)]
    if grouped and all(re.fullmatch(r"\d+[.,]000", cell.text) for cell in grouped):
        line, text = grouped[0].line, grouped[0].text
        raise InputError(
            f"line {line}: '{text}' could mean {text[:-4]} or {text[:-4]}000. Write the one you mean."
        )
    if wrong := [cell for cell in cells if count_in(cell.text) is None]:
        raise not_a_number(wrong[0])
    return [count_in(cell.text) or 0 for cell in cells]


def not_a_number(cell: Cell) -> InputError:
    if not cell.text:
        return InputError(f"line {cell.line} lacks a figure. Write 0 for a value never rolled.")
    return InputError(
        f"line {cell.line}: '{cell.text[:30]}' is not a whole number. Correct it, or start a remark with #."
    )
