"""`compare`: the exact odds of a job's dice against each other, and of their sum."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from fab._base.bars import show_progress
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._build.compared_dice import compared_die
from fab._job.resolving import MAX_DICE, resolve
from fab._job.sources import job_of_arguments
from fab._numbering.comparison import Comparison, compare_dice


@show_progress("Comparing")
def compare(*dice: str | Path | Mapping[str, Any], only: str | Iterable[str] | None = None) -> Comparison:
    """Return the chance that each die beats each other one, the odds of their sum, and those of each symbol.

    It takes the names of dice, a job file, a sheet or a mapping. The sum has each die once, whatever its
    `copies`. `only` picks some of the dice by name, and one that it names twice is in the sum twice.
    """
    job = resolve(job_of_arguments(dice), {"only": only}).chosen()
    named = [die.name for die in job.named_dice()]
    if job.dice[0].settings.only and len(named) > MAX_DICE:
        raise InputError(f"<<only>> names {len(named)} dice, and the limit is {MAX_DICE}.", option="only")
    found, mistakes = [], []
    for index, die in enumerate(job.dice):
        try:
            found.append(compared_die(die, named.count(die.name)))
        except InputError as error:
            mistakes.append((index, error))
    job.raise_for_dice(mistakes)
    result = compare_dice(found)
    notes = [note for note in job.job.notes.get(None, ()) if note.severity != "info"]
    for index, die in enumerate(job.dice):
        of_die = (note for note in job.job.notes.get(job.place_of(index), ()) if note.severity != "info")
        notes += [Finding(note.code, note.severity, f"{die.name}: {note.message}") for note in of_die]
    return replace(result, findings=(*result.findings, *notes))
