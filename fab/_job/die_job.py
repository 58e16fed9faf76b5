"""All that a job asks of one die, with every default worked out."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from fab._base.errors import InputError, Remedy, about, suggest
from fab._base.toml_text import plain_key
from fab._base.units import REROLL, face_key, parse_fraction, value_text
from fab._job.on_route import with_defaults
from fab._job.option_spec import Entries
from fab._job.options import APART_ON_FACES, OPTIONS, Settings
from fab._marking.fonts.names import find_font
from fab._marking.motif import BRAILLE_HEIGHT
from fab._measure.models.in_memory import ModelInMemory
from fab._numbering.die_kind import DieKind, die_kind
from fab._shapes.customising import customised
from fab._shapes.shape import Shape

if TYPE_CHECKING:
    from fab._cam.tool import Tool

RANKS = {"highest": max, "lowest": min}  # faces that are named by their place among the values

# By default, a flat-tipped V-bit cuts ornament only so deep that its groove has this width.
_ORNAMENT_GROOVE_WIDTH = 0.275  # mm
_LEAST_ORNAMENT_DEPTH = 0.1  # mm
_FONT_SPECIFIC = ("font_axes", "font_features")  # a face in another font does not inherit these


class FaceTable(NamedTuple):
    """A face table of the set or of a die: its `name` as typed, and the `value` that this means."""

    scope: Literal["set", "die"]
    name: str
    value: Fraction | None
    entries: Entries


@dataclass(frozen=True)
class DieJob:
    """What a job asks of one die. `die` is its kind, such as d20. `entries` merges the options of the set,
    the die and the flags. `face_entries` holds the die's face tables and `shared_faces` the set's, by name as
    typed. `set_aside` has the entries that its route cannot use.
    """

    name: str
    die: str
    entries: Entries = field(default_factory=dict)
    face_entries: Mapping[str, Entries] = field(default_factory=dict)
    shared_faces: Mapping[str, Entries] = field(default_factory=dict)
    set_aside: Entries = field(default_factory=dict)

    @cached_property
    def settings(self) -> Settings:
        """The die's options, with every default filled in."""
        return settings_from(self.entries)

    @cached_property
    def kind(self) -> DieKind:
        """The die's values, and its shape with any proportions and stretch applied."""
        settings = self.settings
        kind = die_kind(self.die, shape_named(settings.shape), settings.values)
        return replace(kind, shape=customised(kind.shape, settings.proportions, settings.stretch))

    @property
    def nominal_size(self) -> float:
        """The size in mm of its blank, before any growing to suit its labels."""
        return (self.settings.size or self.kind.shape.size.nominal) * self.settings.scale

    @cached_property
    def faces(self) -> dict[Fraction | None, Settings]:
        """The settings for each of the die's values. The key None stands for the re-roll faces."""
        found = dict.fromkeys(self.kind.face_values, self.plain_face)
        for value, entries in self.entries_by_face.items():
            dropped = _FONT_SPECIFIC if "font" in entries else ()
            inherited = {key: entry for key, entry in self._inherited.items() if key not in dropped}
            found[value] = replace(settings_from({**inherited, **entries}), given=frozenset(entries))
        return found

    @cached_property
    def plain_face(self) -> Settings:
        """The settings of a face that has no table."""
        return replace(settings_from(self._inherited), given=frozenset())

    @property
    def _inherited(self) -> Entries:
        """The die's entries that its faces inherit: all but those of `APART_ON_FACES`."""
        return {key: value for key, value in self.entries.items() if key not in APART_ON_FACES}

    @cached_property
    def entries_by_face(self) -> dict[Fraction | None, Entries]:
        """The options set for each value, by all the tables that reach it."""
        found: dict[Fraction | None, Entries] = {}
        for table in self.tables_in_effect:
            found[table.value] = {**found.get(table.value, {}), **table.entries}
        return found

    @cached_property
    def tables_in_effect(self) -> list[FaceTable]:
        """The face tables that reach this die, the weakest first. The die's win over the set's, and a value
        over a rank. A face for which the die turns `from_set` off takes none of the set's.
        """
        own = _ranks_first("die", self.face_entries, self.die_table_values)
        opted_out = {table.value for table in own if table.entries.get("from_set") is False}
        shared = _ranks_first("set", self.shared_faces, self.set_table_values)
        return [*(table for table in shared if table.value not in opted_out), *own]

    def shared_table_setting(self, value: Fraction | None, key: str) -> str | None:
        """Return the name of the set's table from which this face has the option `key`, if it does."""
        tables = [table for table in self.tables_in_effect if table.value == value and key in table.entries]
        return tables[-1].name if tables and tables[-1].scope == "set" else None

    @cached_property
    def die_table_values(self) -> dict[str, Fraction | None]:
        """The value that each of the die's face tables is for, by the table's name as typed."""
        found = {}
        for typed in self.face_entries:
            with about(f"face {typed}", face=typed):
                found[typed] = face_value(self.kind, typed)
        return _refuse_repeats(found)

    @cached_property
    def set_table_values(self) -> dict[str, Fraction | None]:
        """The value that each of the set's face tables is for, leaving out values that this die lacks."""
        found = {}
        for typed in self.shared_faces:
            with suppress(InputError):
                found[typed] = face_value(self.kind, typed)
        return _refuse_repeats(found)

    @cached_property
    def face_keys(self) -> dict[Fraction | None, str]:
        """The values that have a table of their own under this die, and how each was typed."""
        return {value: typed for typed, value in self.die_table_values.items() if not is_rank(typed)}

    def changed(self, remedy: Remedy) -> "DieJob":
        """Return a copy with the remedy's settings, which win over those of its faces as a flag would."""
        die_changes = {key: given for key, given in remedy.items() if key != "face"}
        faces = {
            face_key(value): _with_changes(entries, dict.fromkeys(die_changes.keys() - APART_ON_FACES))
            for value, entries in self.entries_by_face.items()
        }
        for face, changes in remedy.get("face", {}).items():
            faces[face] = _with_changes(faces.get(face, {}), changes)
        return replace(
            self, entries=_with_changes(self.entries, die_changes), face_entries=faces, shared_faces={}
        )


def shape_named(shape: str | Path | ModelInMemory | Shape | None) -> str | Shape | None:
    """Read a model as a `Shape`. A name is returned as it is, since the values may choose its size."""
    if not isinstance(shape, Path | ModelInMemory):
        return shape
    from fab._measure.models.as_shape import model_shape

    with about(option="shape"):
        return model_shape(shape)


def settings_from(entries: Entries) -> Settings:
    """Return the `Settings` for these entries, with the defaults that follow from the style, the route or
    other options, and the depths rounded to whole layers.
    """
    settings = Settings(**with_defaults(entries), given=frozenset(entries))

    def in_layers(depth: float) -> float:
        if not (layer := settings.layer):
            return depth
        stock = settings.sanding  # in the file, a pocket also runs through the stock to be sanded off
        layers = max(round((depth + stock) / layer), math.ceil(stock / layer + 0.5))
        return round(layers * layer - stock, 9)

    panel = settings.panel and in_layers(settings.panel)
    depth = settings.depth
    if "depth" not in entries and settings.raised:
        depth = BRAILLE_HEIGHT if settings.braille else panel or depth
    depth = in_layers(depth)
    if tool := settings.tool:
        settings, depth = _adjusted_for_tool(tool, settings, depth)
    ornament_depth = in_layers(settings.ornament_depth)
    if "ornament_depth" not in entries:
        ornament_depth = min(ornament_depth, depth)
        if tool and settings.has_flat_tip:
            deepest = (_ORNAMENT_GROOVE_WIDTH / 2 - tool.flat) / (tool.radius(1) - tool.flat)
            ornament_depth = min(ornament_depth, max(round(deepest, 2), _LEAST_ORNAMENT_DEPTH))
    return replace(settings, depth=depth, panel=panel, ornament_depth=ornament_depth)


def _adjusted_for_tool(tool: "Tool", settings: Settings, depth: float) -> tuple[Settings, float]:
    """Return the settings and the depth in mm as a tool changes them. A ball mill's pip is one plunge where
    it can be, and a single-stroke font is cut as single lines.
    """
    from fab._cam.cutters import BallMill

    if isinstance(tool, BallMill) and settings.pips:
        if settings.pip_size and settings.pip_size <= tool.diameter and "depth" not in settings.given:
            depth = round(tool.depth_for(settings.pip_size), 9)
        return replace(settings, pip_size=settings.pip_size or 2 * tool.radius(depth)), depth
    with suppress(InputError):  # a wrong font is reported where it is used
        font_decides = "single_line" not in settings.given and not settings.pips
        if font_decides and find_font(settings.font).has_open_strokes:
            return replace(settings, single_line=True), depth
    return settings, depth


def is_rank(typed: str) -> bool:
    """Return whether a face table's name is `highest` or `lowest`, rather than a value."""
    return plain_key(typed) in RANKS


def face_name(typed: str) -> str:
    """Return a face table's name: a rank in its plain spelling, or else as typed."""
    return plain_key(typed.strip()) if is_rank(typed.strip()) else typed.strip()


def _ranks_first(
    scope: Literal["set", "die"], tables: Mapping[str, Entries], values: Mapping[str, Fraction | None]
) -> list[FaceTable]:
    """Return the tables that have `values`, with those for a rank before those for a value."""
    names = sorted(values, key=lambda typed: not is_rank(typed))
    return [FaceTable(scope, typed, values[typed], tables[typed]) for typed in names]


def _refuse_repeats(values: dict[str, Fraction | None]) -> dict[str, Fraction | None]:
    """Return `values`, or refuse two face tables that name the same value or the same rank."""
    seen = set()
    for typed, value in values.items():
        if (name := plain_key(typed) if is_rank(typed) else value) in seen:
            with about(f"face {typed}", face=typed):
                raise InputError("this face is set twice. Keep one.")
        seen.add(name)
    return values


def face_value(kind: DieKind, typed: str) -> Fraction | None:
    """Return the value that `typed` names: a number, a usual label such as 00, a rank, or re-roll (None)."""
    named = {face_key(value): value for value in kind.face_values}
    named |= zip(kind.labels, kind.values, strict=True)
    named |= {rank: pick(kind.values) for rank, pick in RANKS.items()}
    key = plain_key(typed).replace("re_roll", REROLL) if typed[:1].isalpha() else typed
    with suppress(InputError):
        key = key if key in named else value_text(parse_fraction(key))
    if key not in named:
        raise InputError(f"a {kind.name} has no such value. {suggest(typed, named)}")
    return named[key]


def _with_changes(entries: Entries, changes: Remedy) -> Entries:
    """Return the entries with each change read by its option's kind. A change to None removes the entry."""
    kept = {key: value for key, value in entries.items() if key not in changes}
    return kept | {key: OPTIONS[key].kind.read(given) for key, given in changes.items() if given is not None}
