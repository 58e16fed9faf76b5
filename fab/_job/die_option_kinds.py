"""The kinds of option that describe a die's shape, material and making."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias, get_args

from fab._base.errors import InputError, choose, suggest
from fab._base.kinds import HERE, Kind, Length, listed, plain_number, plain_text
from fab._base.units import parse_fraction, parse_length, parse_number, value_text
from fab._job.file_kinds import read_path
from fab._mass.mass_model import Inclusion
from fab._mass.materials import DENSITIES, Material, find_material
from fab._measure.models.in_memory import ModelInMemory, model_in_memory
from fab._shapes.catalog import CATALOG, kind_and_count
from fab._shapes.shape import Measures

if TYPE_CHECKING:
    from fab._cam.tool import Tool

Format: TypeAlias = Literal["stl", "step", "3mf", "dxf", "svg", "gcode", "pdf", "png", "html", "blank"]
FORMATS: tuple[Format, ...] = get_args(Format)

_LIST, _NUMBER = ["array", "string"], {"type": ["number", "string"]}
_COLOURS = {
    "black": "#1b1b1f", "white": "#f5f3ee", "grey": "#8a8d93", "red": "#b8232f",
    "orange": "#e8751a", "yellow": "#f2c230", "gold": "#d9b04a", "green": "#23794a", "blue": "#24508f",
    "purple": "#5f3a94",
}  # fmt: skip


def colour_text(colour: str) -> str:
    """Return the name of a colour that is given as #rrggbb, or else those digits."""
    return next((name for name, digits in _COLOURS.items() if digits == colour), colour)


class Formats(Kind[tuple[Format, ...]]):
    """A list of file formats, read without repeats and in the order of `FORMATS`."""

    metavar, annotation = "LIST", "str | Iterable[str]"
    schema = {"type": _LIST, "items": {"enum": list(FORMATS)}, "x-kind": "choices"}

    def read(self, given: object, folder: Path = HERE) -> tuple[Format, ...]:
        typed = filter(None, (plain_text(item).lower().lstrip(".") for item in listed(given)))
        chosen = {
            choose({"stp": "step", "g-code": "gcode"}.get(word, word), FORMATS, "format") for word in typed
        }
        if not chosen:
            raise InputError(f"name at least one of {', '.join(FORMATS)}.")
        return tuple(name for name in FORMATS if name in chosen)


class Values(Kind[tuple[Fraction, ...]]):
    """A list of a die's values, each read as an exact fraction."""

    metavar, annotation = "LIST", "str | Iterable[float | Fraction | str]"
    schema = {"type": _LIST, "items": _NUMBER, "x-kind": "list"}

    def read(self, given: object, folder: Path = HERE) -> tuple[Fraction, ...]:
        return tuple(parse_fraction(item) for item in listed(given))

    def written(self, value: tuple[Fraction, ...]) -> object:
        return [int(each) if each.denominator == 1 else value_text(each) for each in value]


class Names(Kind[tuple[str, ...]]):
    """A list of one or more names of dice."""

    metavar, annotation = "NAME,...", "str | Iterable[str]"
    schema = {"type": _LIST, "items": {"type": "string"}, "x-kind": "list"}

    def read(self, given: object, folder: Path = HERE) -> tuple[str, ...]:
        if not (names := tuple(filter(None, map(plain_text, listed(given))))):
            raise InputError("name at least one die, like d6,d20.")
        return names


class FaceName(Kind[str]):
    """A face, as text: `lowest`, `highest`, one of the `other_words`, or its value."""

    annotation = "str | float"

    def __init__(self, *other_words: str) -> None:
        self._words = (*other_words, "lowest", "highest")
        self.metavar = "|".join((*self._words, "VALUE"))
        self.schema = {"type": ["string", "number"], "examples": list(self._words), "x-kind": "text"}

    def read(self, given: object, folder: Path = HERE) -> str:
        typed = plain_text(given)
        if typed[:1].isalpha():
            return choose(typed, self._words, "face (or give its value)")
        parse_fraction(typed)
        return typed


class Sized(NamedTuple):
    """A kind and its length in millimetres, such as `round:0.5`."""

    kind: str
    length: float


class KindAndLength(Kind[Sized]):
    """A word with a length after a colon, such as `round:0.5` or `fdm:0.4`."""

    annotation = "str"
    _LENGTH = Length(0.02, 100)

    def __init__(self, kinds: Mapping[str, float | None], metavar: str, example: str) -> None:
        """`kinds` gives each kind's length when none is typed; None if it needs one, 0 if it takes none."""
        self._kinds, self.metavar, self._example = kinds, metavar, example
        self.schema = {"type": "string", "x-kind": "sized", "x-kinds": dict(self._kinds)}

    def read(self, given: object, folder: Path = HERE) -> Sized:
        typed, colon, size = plain_text(given).partition(":")
        kind = choose(typed, self._kinds, "kind")
        usual = self._kinds[kind]
        if (usual is None and not colon) or (usual == 0 and colon):
            raise InputError(
                f"{kind} {'takes no' if colon else 'needs a'} length. Write it like {self._example}."
            )
        return Sized(kind, self._LENGTH.read(size) if colon else usual or 0.0)

    def written(self, value: Sized) -> object:
        return f"{value.kind}:{plain_number(value.length)}" if value.length else value.kind


class Cutter(Kind["Tool"]):
    """A cutting tool, such as vbit:60 or endmill:0.4."""

    metavar, annotation = "TOOL", "str"

    def __init__(self, examples: Sequence[str] = ("vbit:60", "vbit:30:0.2", "endmill:0.4", "ball:3")) -> None:
        self.schema = {"type": "string", "examples": list(examples), "x-kind": "text"}

    def read(self, given: object, folder: Path = HERE) -> "Tool":
        from fab._cam.cutters import parse_tool

        return parse_tool(given)

    def written(self, value: "Tool") -> object:
        return str(value)


class MaterialName(Kind[Material]):
    """A material's name, or a density in g/cm3. One that `is_body` may not be weightless."""

    metavar, annotation = "NAME|DENSITY", "str | float"

    def __init__(self, *, is_body: bool) -> None:
        self._is_body = is_body
        names = [name for name, density in DENSITIES.items() if density or not self._is_body]
        self.schema = {"type": ["string", "number"], "examples": names, "x-kind": "text"}

    def read(self, given: object, folder: Path = HERE) -> Material:
        material = find_material(plain_text(given))
        if self._is_body and material.density < 0.01:
            raise InputError("a die cannot be weightless. Name its material, or give a density in g/cm3.")
        return material

    def written(self, value: Material) -> object:
        return value.name if value.name in DENSITIES else value.density


class Ball(Kind[Inclusion]):
    """A ball inside the die: its centre and diameter in mm and, unless it `is_air`, its material."""

    annotation = "str | Iterable[float | str]"

    def __init__(self, *, is_air: bool) -> None:
        self._is_air = is_air
        self.metavar = "X,Y,Z,DIAMETER" if is_air else "X,Y,Z,DIAMETER,MATERIAL"
        self.schema = {"type": _LIST, "x-kind": "list"}

    def read(self, given: object, folder: Path = HERE) -> Inclusion:
        parts = [*listed(given), "air"] if self._is_air else listed(given)
        if len(parts) != 5:
            raise InputError(
                "give the centre and the diameter, like 2,0,-1.5,3."
                if self._is_air
                else "give the centre, the diameter and the material, like 2,0,-1.5,3,steel."
            )
        x, y, z = map(parse_length, parts[:3])
        return Inclusion((x, y, z), Length(0.01, 300).read(parts[3]), find_material(parts[4]))

    def written(self, value: Inclusion) -> object:
        material = [] if self._is_air else [MaterialName(is_body=False).written(value.material)]
        return [*map(plain_number, (*value.centre, value.diameter)), *material]


class Offset(Kind[tuple[float, float]]):
    """Two lengths in millimetres: how far right, and how far up."""

    metavar, annotation = "RIGHT,UP", "str | tuple[float | str, float | str]"
    schema = {"type": _LIST, "x-kind": "pair", "x-unit": "mm"}

    def read(self, given: object, folder: Path = HERE) -> tuple[float, float]:
        parts = listed(given)
        if len(parts) != 2:
            raise InputError("give how far right and how far up, like [0.5, -1].")
        return parse_length(parts[0]), parse_length(parts[1])


class PlateSize(Offset):
    """A width and a depth in millimetres, such as 220x220."""

    metavar = "WIDTHxDEPTH"

    def read(self, given: object, folder: Path = HERE) -> tuple[float, float]:
        parts = listed(re.sub("[xX\N{MULTIPLICATION SIGN}]", ";", given) if isinstance(given, str) else given)
        if len(parts) != 2:
            raise InputError("give the width and the depth, like 220x220.")
        return Length(10, 2000).read(parts[0]), Length(10, 2000).read(parts[1])


class ColourName(Kind[str]):
    """A colour's name or its six hexadecimal digits, read as #rrggbb."""

    metavar, annotation = "COLOUR", "str"
    schema = {"type": "string", "x-kind": "colour", "x-named": _COLOURS}

    def read(self, given: object, folder: Path = HERE) -> str:
        typed = plain_text(given).lower().replace("gray", "grey")
        if re.fullmatch("#?[0-9a-f]{6}", typed):
            return f"#{typed[-6:]}"
        return _COLOURS[choose(typed, _COLOURS, "colour (or write one like #24508f)")]


class ShapeName(Kind[str | Path | ModelInMemory]):
    """A shape's name, a model's path, or in Python the model itself. Only a path has a dot or a slash."""

    metavar, annotation = "NAME|FILE", "str | Path | OptionValue | Model"
    schema = {"type": "string", "examples": list(CATALOG), "x-kind": "shape"}

    def read(self, given: object, folder: Path = HERE) -> str | Path | ModelInMemory:
        if model := model_in_memory(given):
            return model
        typed = plain_text(given)
        named = typed.partition(":")[0] if typed[2:3] not in ("/", "\\") else typed
        if isinstance(given, Path) or any(mark in named for mark in "./\\"):
            return read_path(typed, folder)
        kind_and_count(typed)
        return typed

    def written(self, value: str | Path | ModelInMemory) -> object:
        if isinstance(value, ModelInMemory):  # a job file can only name a model
            return "your-model.stl"
        return value.as_posix() if isinstance(value, Path) else value


class Proportions(Kind[Measures]):
    """A shape's measures by key, such as body=20,cap=6. Any key of any shape is accepted here."""

    metavar, annotation = "KEY=NUMBER,...", "str | Mapping[str, float | str]"
    schema = {"type": ["object", "string"], "additionalProperties": _NUMBER, "x-kind": "proportions"}

    def read(self, given: object, folder: Path = HERE) -> Measures:
        if isinstance(given, Mapping):
            pairs = [list(pair) for pair in given.items()]
        else:
            pairs = [text.split("=") for text in map(plain_text, listed(given)) if text]
        if any(len(pair) != 2 for pair in pairs):
            raise InputError(f"'{given}' is not a list of proportions. Write it like body=20,cap=6.")
        units = {
            each.key: each.unit for row in CATALOG.values() for each in row.proportions_for(row.counts[0])
        }
        read: dict[str, float] = {}
        for typed, number in pairs:
            if (key := plain_text(typed).casefold()) not in units:
                raise InputError(f"no shape has a proportion '{typed}'. {suggest(key, units)}")
            if key in read:
                raise InputError(f"{key} is given twice. Keep one.")
            read[key] = parse_length(number) if units[key] else parse_number(number)
        return tuple(read.items())

    def written(self, value: Measures) -> object:
        return {key: plain_number(number) for key, number in value}
