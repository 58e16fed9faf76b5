"""The tasks that compare numberings and search for them. A task takes its folder first."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from fab._base.errors import InputError
from fab._base.progress import progress
from fab._base.units import face_key
from fab._build.numbering import layout_of, wants_apart
from fab._build.shown_labels import lookalike_values
from fab._commands.numbering.reading import read_defects
from fab._commands.numbering.show import layout_content
from fab._commands.numbering.solve import solve_layout
from fab._commands.sicherman import shape_with_spare_faces, sicherman
from fab._job.die_job import DieJob
from fab._mass.bias import protection
from fab._numbering.layout_lookup import LayoutChoice
from fab._numbering.presets import APART, PRESETS
from fab._numbering.scores import score_layout
from fab._studio.wire.records import Protection, Solved, SolverRules
from fab._studio.wire.tasks import (
    Compare,
    Compared,
    FindSicherman,
    ScoredNumbering,
    SichermanDie,
    SichermanSets,
)
from fab._studio.worker.evenness import evenness

_MAX_SETS_SHOWN = 30


def compare_layouts(folder: Path, die: DieJob, asked: Compare) -> Compared:
    """Score each preset that suits the die, and its own layout if it has one."""
    current, shape = die.settings.layout, die.kind.shape
    defects = read_defects(shape, die.nominal_size, asked.shift or None, asked.squash or None)
    names: list[LayoutChoice] = [*([] if isinstance(current, str) else [current]), *PRESETS]
    if current != APART and not (wants_apart(die) or lookalike_values(die)):
        names.remove(APART)  # it would only repeat the balanced one
    rows = []
    with progress("Numbering", len(names)) as report:
        for done, name in enumerate(names, 1):
            with suppress(InputError):  # not every preset applies to every die
                values = layout_of(replace(die, entries={**die.entries, "layout": name})).values
                scores = score_layout(shape.graph, values)
                rows.append(
                    ScoredNumbering(
                        name if isinstance(name, str) else None,
                        evenness(shape.graph, values),
                        _protection(protection.protection_of(shape, values, defects)),
                        scores.six_touches_nine,
                        scores.touching_rerolls,
                    )
                )
            report(done)
    return Compared(rows)


def solve(_task_folder: Path, die: DieJob, rules: SolverRules) -> Solved:
    """Search for a numbering of the die under these rules. Every task gets a folder; this one needs none."""
    typed = msgspec.structs.asdict(rules)
    typed.update(shift=rules.shift or None, squash=rules.squash or None)
    found = solve_layout(
        die.die, shape=die.kind.shape, values=die.settings.values, size=die.nominal_size, **typed
    )
    values = [None if placed.reroll else placed.value for placed in found.outcomes]
    scores = evenness(die.kind.graph, values) if values else {}
    shown = _protection(found.protection) if found.protection else None
    return Solved(rules, die.kind.shape.name, found.status, list(map(face_key, values)), scores, shown)


def _protection(found: protection.Protection) -> Protection:
    """Return a layout's protection for the page."""
    shift, squash = found.shift, found.squash
    return Protection(
        shift.mean_change,
        shift.worst_value_relative,
        squash.mean_change,
        squash.worst_value_relative,
        found.size_mm,
        found.shift_mm,
        found.squash_percent,
        bool(shift.throws or squash.throws),
    )


def find_sicherman(folder: Path, asked: FindSicherman) -> SichermanSets:
    """Return the first few sets of renumbered dice whose sums roll as asked."""
    found = sicherman(asked.roll or None, target=asked.target or None, sides=asked.sides or None)
    unusual = found.solutions[1:] if found.includes_ordinary else found.solutions
    sets = [
        [
            SichermanDie(f"d{len(values)}", list(values), shape_with_spare_faces(len(values)))
            for values in dice
        ]
        for dice in unusual[:_MAX_SETS_SHOWN]
    ]
    return SichermanSets(sets, more=len(unusual) - len(sets))


def numbering_file(die: DieJob, suffix: str) -> bytes:
    """Return a die's numbering as a drawing of its net (.svg), or as a layout file (.toml)."""
    return layout_content(
        die.kind,
        [layout_of(die)],
        read_defects(die.kind.shape, die.nominal_size, None, None),
        Path(f"{die.name}{suffix}"),
    )
