"""Derives the presets that ship in `layouts/`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from fab._base.bars import show_progress
from fab._base.errors import InputError, choose
from fab._base.findings import Finding
from fab._base.progress import progress
from fab._base.workers import cores, in_workers
from fab._base.writing import Batch
from fab._build.numbering import engraving_shift
from fab._numbering.die_kind import MAX_FITTED_SIDES, USUAL_SHAPES, die_kind, die_name
from fab._numbering.layout_files import layout_text
from fab._numbering.layout_lookup import stored_name
from fab._numbering.preset_solving import derive_preset
from fab._numbering.presets import PRESETS
from fab._shapes.catalog import CATALOG, CLASSIC, offers

_PENTAGON_DICE = ("d4", "d6", "d8", "d10", "d12", "d20", "d60")
_CLASSIC_DICE = ("d4", "d6", "d8", "d10", "d12", "d20")


def stored_presets() -> Iterator[tuple[str, str, str]]:
    """Yield the preset, the die and the shape of each stored layout. The d00 takes the d10's."""
    usual = ((die, shape) for die, shapes in USUAL_SHAPES.items() for shape in shapes)
    named = [(die, shape) for die, shape in usual if die not in ("d00", "d100")]  # these borrow a shape
    named.append(("d20", "disdyakis-triacontahedron"))
    for preset in ("balanced", "halves", "zero-dipole", "spindown"):
        yield from ((preset, die, shape) for die, shape in named)
    yield from (("classic", die, USUAL_SHAPES[die][0]) for die in _CLASSIC_DICE)
    yield from (("pentagons", die, shape) for shape in USUAL_SHAPES["d60"] for die in _PENTAGON_DICE)
    fitted = (f"d{count}" for count in range(2, MAX_FITTED_SIDES + 1))
    yield from (("balanced", die, die_kind(die).shape.name) for die in fitted if die not in USUAL_SHAPES)
    yield "balanced", "d100", USUAL_SHAPES["d100"][0]
    offered = (pair for kind in CATALOG if kind not in CLASSIC for pair in offers(kind))
    yield from (("balanced", die, die_kind(die, shape).shape.name) for die, shape in offered)


@show_progress("Deriving layouts")
def regenerate_layouts(
    folder: Path, dice: Sequence[str] = (), presets: Sequence[str] = ()
) -> tuple[list[Path], list[Finding]]:
    """Derive the stored presets afresh, or only those of some `dice` or `presets`, and write them. Return the
    files, and a finding if any that differed was moved aside.
    """
    dice = [die_name(die) for die in dice]
    presets = [choose(preset, PRESETS, "preset") for preset in presets]
    wanted = [
        (preset, die, shape)
        for preset, die, shape in stored_presets()
        if (not dice or die in dice) and (not presets or preset in presets)
    ]
    if not wanted:
        raise InputError("no stored layout matches. `dicefab layout list` shows those that are stored.")
    files = {}
    with progress("Deriving layouts", len(wanted)) as report:
        crashed = "a solver crashed. Please report it."
        for name, text in in_workers(_derive_file, wanted, count=cores(), crash_message=crashed):
            files[folder / name] = text.encode()
            report(len(files))
    with Batch() as batch:
        for path, content in files.items():
            batch.write(path, content)
    return list(files), batch.findings


def _derive_file(wanted: tuple[str, str, str]) -> tuple[Path, str]:
    """Solve one (preset, die, shape), and return its file's path within `layouts/` and its text."""
    preset, die, shape = wanted
    kind = die_kind(die, shape)
    # Saved jobs have had the d100 solved on demand, and must keep the numbering that gave them.
    shift = None if die == "d100" else engraving_shift(kind)
    return stored_name(kind, preset), layout_text(kind, derive_preset(kind, preset, shift))
