"""The kinds of option that may name a file: layouts, pictures and fonts."""

import os
import re
from collections.abc import Iterable, Mapping, Set
from pathlib import Path
from typing import Any

from fab._base.errors import InputError, choose
from fab._base.kinds import HERE, Kind, OptionValue, Or, Switch, listed, plain_number, plain_text
from fab._base.units import REROLL, parse_face_value, parse_number
from fab._marking.fonts.files import Axes, Features, FontSource
from fab._marking.fonts.names import locate_font
from fab._marking.pictures import PICTURE_SUFFIXES
from fab._numbering.layout_files import WrittenLayout, layout_fields
from fab._numbering.layout_lookup import LayoutChoice
from fab._numbering.presets import PRESETS

_OTHER_BITMAPS = (".gif", ".bmp", ".tif", ".tiff", ".heic", ".avif")
_OTHER_DRAWINGS = (".pdf", ".eps", ".ai", ".dxf", ".svgz")
ANY_PICTURE_SUFFIXES = PICTURE_SUFFIXES + _OTHER_BITMAPS + _OTHER_DRAWINGS  # some only to be refused by name


def read_path(given: object, folder: Path) -> Path:
    """Return a typed path within `folder`. Backslashes count as slashes, so a Windows job opens anywhere."""
    return folder / os.path.expanduser(plain_text(given).replace("\\", "/"))  # noqa: PTH111 (Path's can raise)


class LayoutName(Kind[LayoutChoice]):
    """A preset's name; a layout file, if it has a dot or a slash; the value on each face; or a table with a
    layout file's keys.
    """

    metavar = "NAME|FILE|LIST"
    annotation = "str | Path | Iterable[float | Fraction | str | None] | Mapping[str, Any] | OptionValue"
    schema = {"type": ["string", "array", "object"], "examples": list(PRESETS), "x-kind": "layout"}

    def read(self, given: object, folder: Path = HERE) -> LayoutChoice:
        if isinstance(given, OptionValue):
            given = given.as_option()
        if isinstance(given, Mapping):
            return WrittenLayout({key: _plain_data(each) for key, each in layout_fields(given).items()})
        if isinstance(given, Set):
            raise InputError("a set has no order. Give a list of each face's value.")
        lists_faces = is_list_of_values(given) if isinstance(given, str) else isinstance(given, Iterable)
        if lists_faces:
            return WrittenLayout({"faces": _plain_data(listed(given))})
        typed = plain_text(given)
        return read_path(typed, folder) if isinstance(given, Path) or re.search(r"[./\\]", typed) else typed

    def written(self, value: LayoutChoice) -> object:
        if isinstance(value, WrittenLayout):
            return value.fields["faces"] if value.fields.keys() == {"faces"} else value.fields
        return value.as_posix() if isinstance(value, Path) else value


def is_list_of_values(given: object) -> bool:
    """Return whether this is text such as 6,2,3,5,4,1, or a list, in which each item is a face's value."""
    try:
        values = [None if item is None else parse_face_value(item) for item in listed(given)]
    except InputError:
        return False
    return len(values) > 1


def _plain_data(given: object) -> Any:
    """Return part of a layout as TOML can hold it: tables, lists, whole numbers and text."""
    if isinstance(given, Mapping):
        return {str(_plain_data(key)): _plain_data(each) for key, each in given.items()}
    if isinstance(given, Iterable) and not isinstance(given, str | bytes):
        return list(map(_plain_data, given))
    typed = REROLL if given is None else plain_text(given)
    return int(typed) if re.fullmatch(r"[0-9]{1,9}", typed) else typed


class Picture(Kind[Path]):
    """The path of an SVG, PNG, JPEG or WebP file."""

    metavar, annotation = "FILE", "str | Path"
    schema = {"type": "string", "x-kind": "picture"}

    def read(self, given: object, folder: Path = HERE) -> Path:
        name = plain_text(given).lower()
        if not name.endswith(PICTURE_SUFFIXES):
            is_bitmap = name.endswith(_OTHER_BITMAPS)
            advice = "Save it as a PNG" if is_bitmap else "Open it in Inkscape and save it as Plain SVG"
            raise InputError(f"{given} is not an SVG, PNG, JPEG or WebP file. {advice}.")
        return read_path(given, folder)

    def written(self, value: Path) -> object:
        return value.as_posix()


class NameOrPicture(Kind[str | Path]):
    """One of some names, or the path of a picture. Only a path has a dot."""

    metavar, annotation = "NAME|FILE", "str | Path"

    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(names)
        self.schema = {"type": "string", "examples": list(self.names), "x-kind": "ornament"}

    def read(self, given: object, folder: Path = HERE) -> str | Path:
        if "." in plain_text(given):
            return Picture().read(given, folder)
        return choose(given, self.names, "name (or give a picture, like tile.svg)")

    def written(self, value: str | Path) -> object:
        return value.as_posix() if isinstance(value, Path) else value


class Inversion(Or[bool]):
    """Whether a picture's light parts are cut: true, false or `auto`."""

    def __init__(self) -> None:
        super().__init__("auto", Switch())
        self.schema = self.schema | {"type": ["boolean", "string"]}


class FontName(Kind[str | FontSource]):
    """A font's name, or its file with an optional #index into a collection."""

    metavar, annotation = "NAME|FILE", "str | Path | OptionValue"
    schema = {"type": "string", "x-kind": "font"}

    def read(self, given: object, folder: Path = HERE) -> str | FontSource:
        return locate_font(plain_text(given).replace("\\", "/"), folder)

    def written(self, value: str | FontSource) -> object:
        if isinstance(value, str):
            return value
        return value.path.as_posix() + (f"#{value.index}" if value.index else "")


class FontAxes(Kind[Axes]):
    """A variable font's axes, such as wght=700,wdth=90."""

    metavar, annotation = "LIST", "str | Mapping[str, float]"
    schema = {"type": ["object", "array", "string"], "x-kind": "list"}

    def read(self, given: object, folder: Path = HERE) -> Axes:
        if isinstance(given, Mapping):
            pairs = [list(pair) for pair in given.items()]
        else:
            pairs = [plain_text(item).split("=") for item in listed(given)]
        if any(len(pair) != 2 for pair in pairs):
            raise InputError(f"'{given}' is not a list of axes. Write it like wght=700,wdth=90.")
        return tuple((plain_text(tag), parse_number(value)) for tag, value in pairs)

    def written(self, value: Axes) -> object:
        return [f"{tag}={plain_number(number)}" for tag, number in value]


class FontFeatures(Kind[Features]):
    """OpenType features, such as ss01, -kern or salt=2, each read as a tag and a number."""

    metavar, annotation = "LIST", "str | Iterable[str]"
    schema = {"type": ["array", "string"], "items": {"type": "string"}, "x-kind": "list"}

    def read(self, given: object, folder: Path = HERE) -> Features:
        features = []
        for typed in filter(None, map(plain_text, listed(given))):
            if not (parts := re.fullmatch(r"([-+]?)([a-z0-9]{4})(?:\s*=\s*(\d{1,2}))?", typed.lower())):
                raise InputError(
                    f"'{typed}' is not an OpenType feature. Each has four letters or digits, like ss01, "
                    "-kern or salt=2."
                )
            features.append((parts[2], 0 if parts[1] == "-" else int(parts[3] or 1)))
        return tuple(features)

    def written(self, value: Features) -> object:
        return [{0: f"-{tag}", 1: tag}.get(choice, f"{tag}={choice}") for tag, choice in value]
