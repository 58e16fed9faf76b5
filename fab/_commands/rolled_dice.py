"""The dice that `rolls` was told of, and which of them each part of a log is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from fab._base.errors import InputError, about, about_option, suggest
from fab._base.kinds import listed
from fab._base.reading import read_text
from fab._base.toml_text import MAX_TOML_BYTES, parse_toml, plain_key
from fab._base.units import REROLL, parse_fraction
from fab._job.die_job import DieJob
from fab._job.file_kinds import Label
from fab._job.job import Job
from fab._job.resolving import resolve
from fab._measure.rolls.cells import is_numeric
from fab._measure.rolls.lines import tidied
from fab._measure.rolls.series import Series
from fab._measure.rolls.thrown import MAX_DICE, Thrown, Value, from_notation, named_in, plain
from fab._numbering.die_kind import die_name


@dataclass(frozen=True)
class RolledDice:
    """Either a `notation`, or the dice of a job; or neither. `are_picked` if the user chose among those."""

    notation: Thrown | None = None
    jobs: tuple[DieJob, ...] = ()
    are_picked: bool = False
    left_out: tuple[str, ...] = ()

    @cached_property
    def thrown(self) -> Thrown | None:
        """What a log of one series is, if that is settled."""
        if len(self.jobs) == 1:
            return _laid_out(self.jobs[0])
        return _added(self.jobs) if self.are_picked else self.notation

    def passes_over(self, name: str) -> bool:
        """Whether a log's name for a die shows that it is not one of those asked for."""
        kind = named_in(name)
        if name.casefold() in self.left_out:
            return True
        if self.notation:
            return kind is not None and kind.name != self.notation.name
        kinds = {job.die for job in self.jobs}
        return bool(self.jobs and kind and kind.name not in kinds and not self._called(name))

    def of(self, series: Series) -> Thrown | None:
        """None if only its rolls can say."""
        if not self.jobs:
            return self.notation or named_in(series.name)
        if job := self._called(series.name):
            return _laid_out(job)
        if series.name and len(self.jobs) > 1:
            advice = suggest(series.name, [job.name for job in self.jobs])
            raise InputError(f"which of the job's dice is '{series.name}'? Give it that die's name. {advice}")
        if self.thrown:
            return self.thrown
        if len(self.jobs) == 2 and not any(set(series.counts) <= {0, *job.kind.values} for job in self.jobs):
            return _added(self.jobs)  # neither die could have rolled these alone
        names = [job.name for job in self.jobs]
        listing = ", ".join(names[:12]) + (" and more" if len(names) > 12 else "")
        raise InputError(
            f"which of the job's dice was rolled? Add <<only {names[0]}>>, or for a total "
            f"<<only {','.join(names[:2])}>>. It has {listing}."
        )

    def _called(self, name: str) -> DieJob | None:
        kind = named_in(name)
        by_name = [job for job in self.jobs if job.name.casefold() == name.casefold()]
        found = by_name or [job for job in self.jobs if kind and job.die == kind.name]
        return found[0] if len(found) == 1 else None


def rolled_dice(
    die: str | Path | None, only: str | Iterable[str] | None, layout: str | Path | None
) -> RolledDice:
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
    resolved = resolve(job, {} if layout is None else {"layout": layout})
    if only is None:
        return RolledDice(jobs=resolved.dice)
    with about_option("only"):
        return _picked(
            resolved.dice, [str(name).strip() for name in listed(only if isinstance(only, str) else [*only])]
        )


def _picked(dice: Sequence[DieJob], names: Sequence[str]) -> RolledDice:
    """A die that is named twice is thrown twice."""
    by_name = {die.name.casefold(): die for die in dice}
    if not 1 <= len(names) <= MAX_DICE:
        raise InputError(f"name from 1 to {MAX_DICE} dice.")
    wanted = [name.casefold().replace("d%", "d00") for name in names]
    for typed, name in zip(names, wanted, strict=True):
        if name not in by_name:
            raise InputError(f"no die is called '{typed}'. {suggest(typed, [die.name for die in dice])}")
    return RolledDice(None, tuple(by_name[name] for name in wanted), True, tuple(by_name.keys() - wanted))


def _job_in(path: Path) -> Job:
    """A layout file makes a job of one die."""
    if path.suffix.lower() != ".toml":
        return Job.of_file(path)
    fields = {
        plain_key(key): given for key, given in parse_toml(read_text(path, MAX_TOML_BYTES), path).items()
    }
    if "faces" not in fields or "dice" in fields:
        return Job.of_file(path)
    with about(str(path)):
        table = _layout_die(fields["faces"], fields.get("die"))
    shape = {"shape": fields["shape"]} if "shape" in fields else {}
    return Job({"dice": [{**table, **shape, "layout": path}]})


def _layout_die(faces: object, die: object) -> dict[str, object]:
    """A value that stands on several faces is listed as often as the die's name leaves room for."""
    shown = [face for face in listed(faces) if plain_key(str(face)).replace("_", "") != REROLL]
    values = sorted(map(parse_fraction, shown))
    name = die_name(f"d{len(values)}" if die is None else str(die))
    usual = from_notation(name).faces
    if len(usual) == 10 and {value or usual[-1] for value in values} == set(usual):
        return {"die": name}  # its 0 is its highest value
    return {"die": name, "values": list(map(str, values[:: max(len(values) // len(usual), 1)]))}


def _laid_out(job: DieJob) -> Thrown:
    from fab._build.numbering import layout_of

    with about(job.name):
        placed = tuple(layout_of(job).values)
        return replace(_added([job]), shape=job.kind.shape, placed=placed, labels=_labels(job))


def _labels(job: DieJob) -> tuple[tuple[str, Value], ...]:
    """Those that are no figure, and that only one value has. A picture goes by its file's name."""
    shown = list(zip(job.settings.labels or (), job.kind.values, strict=False))
    shown += [(Label("blank"), value) for label, value in shown if label == Label() and len(shown) > 1]
    for value, face in job.faces.items():
        if value is not None:
            shown.append(
                (Label(face.label.text if "label" in face.given else "", face.art or face.art_above), value)
            )
    meanings: dict[str, set[Value]] = {}
    for label, value in shown:
        for name in (label.text, label.art.stem if label.art else ""):
            meanings.setdefault(tidied(name).strip().casefold(), set()).add(plain(value))
    clear = {name: min(values) for name, values in meanings.items() if len(values) == 1}
    return tuple((name, value) for name, value in clear.items() if name and not is_numeric(name))


def _added(jobs: Sequence[DieJob]) -> Thrown:
    dice = tuple(tuple(sorted(map(plain, job.kind.values))) for job in jobs)
    return Thrown("+".join(job.name for job in jobs), dice)
