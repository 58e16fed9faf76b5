"""The dice that `rolls` was told of, and which of them each part of a log is."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain
from pathlib import Path

from fab._base.errors import InputError, about, about_option, suggest
from fab._base.findings import Finding
from fab._base.kinds import plain_text
from fab._base.wording import first_few
from fab._build.shown_labels import (
    lookalike_values,
    shown_labels,
    shows_its_values,
    value_key_findings,
)
from fab._job.die_job import DieJob
from fab._job.job import Job
from fab._job.label_kinds import Label, number_shown, short_name_of
from fab._job.resolving import resolve
from fab._job.sources import job_of_file
from fab._measure.rolls.cells import is_numeric, normalised
from fab._measure.rolls.die_log import DieLog
from fab._measure.rolls.thrown import (
    MAX_DICE_IN_A_SUM,
    Thrown,
    Value,
    dice_named_in,
    from_notation,
    int_if_whole,
)
from fab._numbering.die_kind import Placement, die_name
from fab._numbering.layout_files import is_layout, read_layout_fields, written_values


@dataclass(frozen=True)
class RolledDice:
    """Either a `notation`, or the dice of a job; or neither. `are_picked` if the user chose among those."""

    notation: Thrown | None = None
    jobs: tuple[DieJob, ...] = ()
    are_picked: bool = False
    left_out: tuple[DieJob, ...] = ()

    @cached_property
    def thrown(self) -> Thrown | None:
        """The die, or the sum of dice, that the user said was thrown; None if the log must say."""
        if len(self.jobs) == 1:
            return _with_layout(self.jobs[0])
        return _sum_of(self.jobs) if self.are_picked else self.notation

    @property
    def findings(self) -> list[Finding]:
        """What the values stand for, if one die of symbols was rolled."""
        return value_key_findings(self.jobs[0], _logged_values(self.jobs[0])) if len(self.jobs) == 1 else []

    def die_whose_labels_are_in(self, text: str) -> str | None:
        """Return the name of the job's die with most of its symbols or words in a log's text. None if no die
        has any there, or if the user said which was thrown.
        """
        folded = normalised(text).casefold()
        found = {job.name: sum(name in folded for name, _ in _values_by_label(job)) for job in self.jobs}
        return None if self.thrown or not any(found.values()) else max(found, key=found.__getitem__)

    def passes_over(self, name: str) -> bool:
        """Whether a log's name for a die shows that it is not one of those asked for."""
        kind = dice_named_in(name)
        if _named_in(name, (*self.jobs, *self.left_out)) in self.left_out:
            return True
        if self.notation:
            return kind is not None and kind.name != self.notation.name
        kinds = {job.die for job in self.jobs}
        return bool(self.jobs and kind and kind.name not in kinds and not self._job_called(name))

    def thrown_in(self, log: DieLog) -> Thrown | None:
        """Return what was thrown for this part of a log, or None if only its rolls can say."""
        if not self.jobs:
            return self.notation or dice_named_in(log.name)
        if job := self._job_called(log.name):
            return _with_layout(job)
        if log.name and len(self.jobs) > 1:
            advice = suggest(log.name, [job.name for job in self.jobs])
            raise InputError(f"which of the job's dice is '{log.name}'? Give it that die's name. {advice}")
        if self.thrown:
            return self.thrown
        if len(self.jobs) == 2 and not any(set(log.counts) <= {0, *job.kind.values} for job in self.jobs):
            return _sum_of(self.jobs)  # neither die could have rolled these alone
        names = [job.name for job in self.jobs]
        raise InputError(
            f"which of the job's dice was rolled? Use <<only {names[0]}>>, or for a total "
            f"<<only {','.join(names[:2])}>>. It has {first_few(names, 12)}."
        )

    def _job_called(self, name: str) -> DieJob | None:
        """Return the job's one die that has this name, or is of the kind that it mentions; or None."""
        kind = dice_named_in(name)
        of_kind = [job for job in self.jobs if kind and job.die == kind.name]
        return _named_in(name, self.jobs) or (of_kind[0] if len(of_kind) == 1 else None)


def _named_in(heading: str, dice: Sequence[DieJob]) -> DieJob | None:
    """Return the die that a log's heading names, perhaps with its kind as in "red d6"; or None."""

    def words(text: str) -> list[str]:
        return re.split(r"[\s_-]+", text.casefold())

    typed = words(heading)
    exactly = (die for die in dice if typed == words(die.name))
    nearly = (
        die
        for die in dice
        if [each for each in typed if each not in (die.die, "die", "rolls")] == words(die.name)
    )
    return next(chain(exactly, nearly), None)


def rolled_dice(die: str | Path | None, only: str | Iterable[str] | None, layout: object) -> RolledDice:
    """Read the options `die`, `only` and `layout` of `rolls`."""
    if not isinstance(die, Path | None):
        with about_option("die"):
            die = plain_text(die)
    if isinstance(die, Path) or (die and any(mark in die for mark in "./\\")):
        job = _job_in(Path(die))
    elif only is not None:
        raise InputError("<<only>> picks among the dice of a job. Name its file with <<die>>.")
    elif layout is None:
        return RolledDice(None if die is None else from_notation(die))
    elif die is None:
        raise InputError("<<layout>> needs its die. Name that too, such as <<die d20>>.")
    else:
        job = Job({"dice": [die_name(die)]})
    resolved = resolve(job, {"layout": layout, "only": only})
    if only is None:
        return RolledDice(jobs=resolved.dice)
    picked = resolved.named_dice()
    if len(picked) > MAX_DICE_IN_A_SUM:
        raise InputError(f"<<only>>: name from 1 to {MAX_DICE_IN_A_SUM} dice.", option="only")
    others = tuple(die for die in resolved.dice if die not in picked)
    return RolledDice(jobs=picked, are_picked=True, left_out=others)


def _job_in(path: Path) -> Job:
    """Read a job file, or make a job of one die from a layout file."""
    if not is_layout((job := job_of_file(path)).table()):
        return job
    fields = read_layout_fields(path)
    with about(str(path)):
        table = _die_table(written_values(fields), fields.get("die"))
    shape = {"shape": fields["shape"]} if "shape" in fields else {}
    return Job({"dice": [{**table, **shape, "layout": path}]})


def _die_table(written: Placement | None, die: object) -> dict[str, object]:
    """Return the job's table for the die whose layout file has these values and this `die`."""
    if written is None:
        if die is None:
            raise InputError('its neighbours do not show which die it is. Add a line like die = "d20".')
        return {"die": die}
    values = sorted(value for value in written if value is not None)
    name = die_name(f"d{len(values)}" if die is None else str(die))
    usual = from_notation(name).faces
    if len(usual) == 10 and {value or usual[-1] for value in values} == set(usual):
        return {"die": name}  # its 0 is its highest value
    faces_per_value = max(len(values) // len(usual), 1)
    return {"die": name, "values": list(map(str, values[::faces_per_value]))}


def _with_layout(job: DieJob) -> Thrown:
    """Describe one die of a job, with its shape, the place of each value, and its labels."""
    from fab._build.numbering import layout_of

    with about(job.name):
        logged = dict(zip(job.kind.values, _logged_values(job), strict=True))
        placed = tuple(None if value is None else logged[value] for value in layout_of(job).values)
        return replace(_sum_of([job]), shape=job.kind.shape, placed=placed, labels=_values_by_label(job))


def _logged_values(job: DieJob) -> list[Fraction]:
    """Return what a log says for each of the die's values. Faces that look alike have one.

    Where the values only name the faces, a numeral is the number that it shows, and the others count on from
    it.
    """
    values = [value or Fraction() for value in lookalike_values(job).merged(job.kind.values)]
    numbers = list(map(number_shown, shown_labels(job, job.kind.values)))
    numerals_agree = all(number in (None, value) for number, value in zip(numbers, values, strict=True))
    if shows_its_values(job) or numerals_agree:
        return values
    highest = max(number for number in numbers if number is not None)
    others = sorted({value for number, value in zip(numbers, values, strict=True) if number is None})
    return [
        highest + 1 + others.index(value) if number is None else number
        for number, value in zip(numbers, values, strict=True)
    ]


def _values_by_label(job: DieJob) -> tuple[tuple[str, Value], ...]:
    """Return each name of a label that is no figure and that only one value has."""
    meanings: dict[str, set[Value]] = {}
    for label, value in zip(shown_labels(job, job.kind.values), _logged_values(job), strict=True):
        for name in _names_of(label):
            meanings.setdefault(normalised(name).strip().casefold(), set()).add(int_if_whole(value))
    clear = {name: min(values) for name, values in meanings.items() if len(values) == 1}
    return tuple((name, value) for name, value in clear.items() if name and not is_numeric(name))


def _names_of(label: Label) -> list[str]:
    """Return the ways in which a log may write a label. A picture goes by its file's name."""
    if label.art:
        return [str(label._replace(art=None)), label.art.stem]
    names = list(map(short_name_of, label.parts))
    counted = [f"{len(names)} {names[0]}s", f"{len(names)} {names[0]}"] if len(set(names)) == 1 else []
    return [str(label) or "blank", " ".join(names), " + ".join(names), *counted]


def _sum_of(jobs: Sequence[DieJob]) -> Thrown:
    """Describe the total of these dice of a job."""
    dice = tuple(tuple(sorted(map(int_if_whole, _logged_values(job)))) for job in jobs)
    return Thrown("+".join(job.name for job in jobs), dice)
