"""Finds a die's layout: in a user's file, among the stored presets, in the cache or by solving."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import TypeAlias

import numpy as np

from fab._base.errors import InputError, about, suggest
from fab._base.reading import is_file
from fab._base.resources import bundled, cache_folder
from fab._base.writing import write_cached
from fab._numbering.die_kind import (
    DieKind,
    Lookalikes,
    are_digits,
    die_kind,
    sorted_levels,
    with_values_by_rank,
)
from fab._numbering.layout_files import Layout, WrittenLayout, layout_from_fields, layout_text, read_layout
from fab._numbering.presets import APART, INK, PRESETS
from fab._numbering.spreading import spread_order
from fab._shapes.catalog import row_of

LayoutChoice: TypeAlias = str | Path | WrittenLayout  # a preset's name, a file, or the layout itself

OWN = "own"  # the name of a layout that is written out

# Raise this when a preset's rules or the solvers change, so that cached answers are not reused.
_SOLVER_VERSION = 1


def find_layout(kind: DieKind, layout: LayoutChoice = "balanced") -> Layout:
    """Return the die's layout. For `ink` it is the balanced layout, from which the build then chooses."""
    if isinstance(layout, WrittenLayout):
        return layout_from_fields(OWN, layout.fields, kind)
    if isinstance(layout, Path):
        return read_layout(layout, kind)
    if (preset := preset_name(layout)) == APART:
        return apart_layout(kind, Lookalikes())
    if preset in PRESETS:
        return _preset(kind, "balanced" if preset == INK else preset)
    if not any(mark in layout for mark in "./\\") and not is_file(layout):
        raise InputError(f"unknown layout '{layout}'. {suggest(preset, PRESETS)} Or name a layout file.")
    return read_layout(Path(layout), kind)


def apart_layout(
    kind: DieKind, lookalikes: Lookalikes, areas: Mapping[Fraction | None, float] | None = None
) -> Layout:
    """Return the balanced layout of a plain die, with equal faces moved apart.

    With the area of each value's label in `areas`, light labels also go opposite light ones.
    """
    plain = _preset(_plain_die(kind), "balanced")
    start = with_values_by_rank(plain.values, kind.face_values)
    on_faces = np.array([areas[value] for value in start]) if areas else None
    order = spread_order(kind.shape.usual.graph, lookalikes.merged(start), on_faces)
    found = "Found by swapping faces, until equal ones lie no further apart."
    return Layout(APART, tuple(start[face] for face in order), found)


def preset_name(typed: LayoutChoice) -> str:
    """Return typed text in a preset's spelling, such as zero-dipole, or "" for what is not text."""
    return "-".join(typed.casefold().replace("_", " ").split()) if isinstance(typed, str) else ""


def stored_name(kind: DieKind, preset: str) -> Path:
    """Return the path within `layouts/` of that preset for a die numbered from 1 up."""
    return Path(preset, f"d{len(kind.values)}-{kind.shape.name.replace(':', '-')}.toml")


def _plain_die(kind: DieKind) -> DieKind:
    """Return the die of the same shape that has as many values, numbered from 1 up."""
    return die_kind(f"d{len(kind.values)}", kind.shape)


def _preset(kind: DieKind, preset: str) -> Layout:
    """Return a preset's layout: the stored one if it serves these values, or else a cached or new one."""
    kind = replace(kind, shape=kind.shape.usual)  # so that no change of proportion moves a number
    plain = _plain_die(kind)
    stored = bundled("layouts") / stored_name(kind, preset)
    with about(f"the layout {preset} does not apply to this {kind.name}"):
        if not _numbered_alike(kind, plain, preset):
            return _cached(kind, preset)
        layout = None if stored.is_file() else _cached(plain, preset)
    layout = layout or read_layout(stored, plain)  # outside `about`, as a damaged file is no fault of the die
    placement = layout.values
    if preset == "classic" and are_digits(kind.values):  # on a shop's d10, the 0 stands for 10
        placement = tuple(value and value % 10 for value in placement)
    return Layout(preset, with_values_by_rank(placement, kind.face_values), layout.found)


def _numbered_alike(kind: DieKind, plain: DieKind, preset: str) -> bool:
    """Return whether the preset asks the same of this die as of the `plain` one, numbered from 1 up."""
    rules = PRESETS[preset].rules
    if rules is None:  # only the values' order counts
        return True
    names_values = bool(rules(kind).apart) and sorted(kind.values) != list(plain.values)
    return sorted_levels(kind.values) == sorted_levels(plain.values) and not names_values


def _cached(kind: DieKind, preset: str) -> Layout:
    """Return a preset's layout from the cache, or solve and cache it. A checksum shows any damage."""
    shape = kind.shape.name if row_of(kind.shape) else kind.shape.fingerprint
    question = _digest(_SOLVER_VERSION, preset, shape, kind.face_values)
    path = cache_folder() / "layouts" / f"{preset}-{question}.toml"
    with suppress(InputError):
        layout = read_layout(path, kind)
        found, _, signature = layout.found.rpartition(" ")
        if signature == _digest(question, found, layout.values):
            return Layout(preset, layout.values, found)
    from fab._numbering.preset_solving import derive_preset

    layout = derive_preset(kind, preset)
    signed = replace(layout, found=f"{layout.found} {_digest(question, layout.found, layout.values)}")
    write_cached(path, layout_text(kind, signed).encode())
    return layout


def _digest(*parts: object) -> str:
    """Return a short hash of the parts' text."""
    from hashlib import sha256

    return sha256(repr(parts).encode()).hexdigest()[:20]
