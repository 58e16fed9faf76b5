"""The kinds of value that an option may take. Each can read one, write it back and describe itself."""

import datetime
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from decimal import Decimal
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Generic, TypeAlias, TypeVar

from fab._base.errors import InputError, about_option, choose
from fab._base.units import parse_fraction, parse_length, parse_number, parse_percent

Value = TypeVar("Value")
Schema: TypeAlias = dict[str, Any]  # JSON Schema; `x-kind` tells a form which control to draw

HERE = Path()  # the working directory, where the paths in flags start


class OptionValue(ABC):
    """Something that one of our functions returns and that an option takes, such as a listed font."""

    @abstractmethod
    def as_option(self) -> object:
        """Return what a job file would say for it."""


class Kind(ABC, Generic[Value]):
    """A kind of value, such as a length, with all that the flags, job files and forms need of it."""

    metavar: str  # stands for the value in `--help`
    annotation: str  # what the Python keyword takes
    schema: Schema

    @abstractmethod
    def read(self, given: object, folder: Path = HERE) -> Value:
        """Return the value of a flag's text, a TOML value or a Python object. Paths start at `folder`."""

    def written(self, value: Value) -> object:
        """Return a TOML value that reads back as `value`."""
        return value


class Switch(Kind[bool]):
    metavar, annotation = "", "bool"
    schema = {"type": "boolean", "x-kind": "switch"}

    def read(self, given: object, folder: Path = HERE) -> bool:
        typed = str(given).strip().lower()
        if typed not in ("true", "yes", "on", "false", "no", "off"):
            raise InputError(f"'{given}' is neither true nor false.")
        return typed in ("true", "yes", "on")


class Choice(Kind[str]):
    def __init__(self, *choices: str) -> None:
        self.choices = choices
        self.metavar, self.annotation = "|".join(choices), f"Literal[{', '.join(map(repr, choices))}]"
        self.schema = {"enum": list(self.choices), "x-kind": "choice"}

    def read(self, given: object, folder: Path = HERE) -> str:
        return choose(given, self.choices, "choice")


class Number(Kind[float]):
    """A number from `least` to `most`, in the `unit` that help and forms show."""

    annotation = "float | str"

    def __init__(self, least: float, most: float, unit: str = "") -> None:
        self.least, self.most, self.unit = least, most, unit
        self.metavar = {"mm": "LENGTH", "%": "PERCENT", "": "N"}.get(unit, unit.upper())
        bounds = {"minimum": least, "maximum": most}
        self.schema = {"type": ["number", "string"], **bounds, "x-kind": "number", "x-unit": self.unit}

    def read(self, given: object, folder: Path = HERE) -> float:
        number = self._number(given)
        if not self.least <= number <= self.most:
            span = f"{self.least:.10g} to {self.most:.10g} {self.unit}".rstrip()
            raise InputError(f"{given} is out of range. Give from {span}.")
        return number

    def written(self, value: float) -> object:
        return plain_number(value)

    def _number(self, given: object) -> float:
        return parse_number(given)


class Length(Number):
    """Millimetres, or text with another unit."""

    def __init__(self, least: float, most: float, unit: str = "mm") -> None:
        super().__init__(least, most, unit)

    def _number(self, given: object) -> float:
        return parse_length(given)


class Feed(Number):
    """A speed in mm/min, which may be typed in inches a minute."""

    def __init__(self, least: float, most: float) -> None:
        super().__init__(least, most, "mm/min")

    def _number(self, given: object) -> float:
        return parse_length(re.sub(r"(?i)ipm$", "in", re.sub(r"(?i)/\s*min$", "", str(given).strip())))


class Percent(Number):
    """Given and bounded in percent, and read as a share of one."""

    def __init__(self, least: float, most: float) -> None:
        super().__init__(least, most, "%")

    def read(self, given: object, folder: Path = HERE) -> float:
        return round(super().read(given) / 100, 12)

    def written(self, value: float) -> object:
        return plain_number(round(value * 100, 10))

    def _number(self, given: object) -> float:
        return parse_percent(given) * 100


class Count(Kind[int]):
    """A whole number from `least` to `most`."""

    metavar, annotation = "N", "int"

    def __init__(self, least: int, most: int) -> None:
        self._range = Number(least, most)
        self.schema = self._range.schema | {"type": "integer"}

    def read(self, given: object, folder: Path = HERE) -> int:
        self._range.read(given)  # refuses one that is out of range
        return whole_number(given)


class Or(Kind[Value | None]):
    """A value, or a `word` such as `auto` or `none`, which reads as None."""

    def __init__(self, word: str, kind: Kind[Value]) -> None:
        self.word, self.kind, self.metavar = word, kind, kind.metavar
        takes_text = "str" in kind.annotation.split(" | ")
        self.annotation = kind.annotation if takes_text else f"{kind.annotation} | Literal[{word!r}]"
        choices = {"enum": [word, *kind.schema["enum"]]} if "enum" in kind.schema else {}
        self.schema = kind.schema | choices | {"x-word": word}

    def read(self, given: object, folder: Path = HERE) -> Value | None:
        is_word = isinstance(given, str) and given.strip().lower() == self.word
        return None if is_word else self.kind.read(given, folder)

    def written(self, value: Value | None) -> object:
        return self.word if value is None else self.kind.written(value)


def plain_number(number: float) -> float:
    """Return a whole number as an int, so that it is written 16 and not 16.0."""
    return int(number) if float(number).is_integer() else number


def listed(given: object) -> list[object]:
    """Return the items of a list, or of text split at commas; at semicolons, if it has any."""
    if isinstance(given, str):
        return [item.strip() for item in given.split(";" if ";" in given else ",")]
    if isinstance(given, Mapping | bytes):
        raise InputError(
            f"{'bytes are' if isinstance(given, bytes) else 'a table is'} not expected here. Give a list."
        )
    return list(given) if isinstance(given, Iterable) else [given]


def plain_text(given: object) -> str:
    """Return text, a number or a path as trimmed text. Refuse anything else, such as a list or a switch."""
    if isinstance(given, OptionValue):
        given = given.as_option()
    if isinstance(given, os.PathLike):
        given = os.fsdecode(given)
    is_one_item = isinstance(given, str | Real | Decimal | datetime.date | datetime.time)  # TOML has dates
    if not is_one_item or isinstance(given, bool) or "\0" in str(given):
        raise InputError(f"{described(given)} is not text. Write one item, in quotes.")
    return str(given).strip()


def whole_number(given: object) -> int:
    """Return a number or its text as an int, or refuse one that is not whole."""
    if isinstance(given, Integral) and not isinstance(given, bool):
        return int(given)
    if (number := parse_fraction(given)).denominator != 1:
        raise InputError(f"{given} is not a whole number.")
    return int(number)


def path_given(given: object, key: str) -> Path:
    """Return the path that was given to a function as its parameter `key`, or refuse what is no path."""
    if not isinstance(given, str | os.PathLike) or "\0" in os.fsdecode(given):
        with about_option(key):
            raise InputError(f"{described(given)} is not a path. Give text or a Path.")
    return Path(os.fsdecode(given))


def described(given: object) -> str:
    """Return how a message shows a wrong value: as Python writes it if that is short, or else by its type."""
    text = repr(given)
    return text if len(text) <= 80 and not text.startswith("<") else f"this {type(given).__name__}"
