"""From a job and any flags to one `DieJob` a die. A face wins over its die and the set; a flag, over all."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from fab._base.errors import InputError, combined, placed, raise_together, suggest, wording_of
from fab._base.kinds import listed, plain_text
from fab._base.units import face_key
from fab._job.die_job import DieJob, Entries, is_rank, settings_from
from fab._job.die_names import file_name, with_default_names
from fab._job.entry_reader import EntryReader
from fab._job.file_kinds import NO_LABELS, read_path
from fab._job.job import VERSION, Job, Keys, job_key
from fab._job.options import APART_ON_FACES, OPTIONS, Settings
from fab._numbering.die_kind import STANDARD_SET, die_name

MAX_DICE = 500


@dataclass(frozen=True)
class SetJob:
    """A job resolved into its dice and its output folder."""

    job: Job
    dice: tuple[DieJob, ...]
    out: Path
    left_out: tuple[str, ...] = ()  # the names of the job's other dice
    places: tuple[int, ...] = ()  # if there are any, where each of `dice` stands in the job

    def chosen(self) -> "SetJob":
        """Return the set with just the dice that the option `only` names."""
        if not (only := self.dice[0].settings.only):
            return self
        names = [die.name.casefold() for die in self.dice]
        wanted = [typed.casefold().replace("d%", "d00") for typed in only]
        for typed, name in zip(only, wanted, strict=True):
            if name not in names:
                advice = suggest(typed, [die.name for die in self.dice])
                raise InputError(
                    f"<<only>>: no die is called '{typed}'. {advice}",
                    option="only",
                    remedies=[{"only": None}],
                )
        places = tuple(place for place, name in enumerate(names) if name in wanted)
        others = tuple(die.name for die in self.dice if die.name.casefold() not in wanted)
        return replace(self, dice=tuple(self.dice[place] for place in places), left_out=others, places=places)

    def raise_for_dice(self, mistakes: Sequence[tuple[int, InputError]]) -> None:
        """Raise the errors, given with each die's index, as one. A cause that dice share is told once."""
        by_cause: dict[str, dict[str, InputError]] = {}
        for index, error in mistakes:
            die = self.dice[index].name
            error.problems = tuple(
                replace(problem, line=problem.line or self._line(index, problem.face, problem.option))
                for problem in error.problems
            )
            by_cause.setdefault(wording_of(error), {})[die] = placed(error, die=die, file=self.job.file)
        file = f"{self.job.file}: " if self.job.file else ""
        raise_together(
            [
                combined([*errors.values()], f"{file}{', '.join(errors)}: {cause}")
                for cause, errors in by_cause.items()
            ]
        )

    def repeating(self) -> Job:
        """Return a job that builds the same dice from any folder, and needs no flags."""

        def written(entries: Entries, scope: str) -> dict[str, object]:
            return {
                key: OPTIONS[key].kind.written(value)
                for key, value in entries.items()
                if scope in OPTIONS[key].scopes
            }

        dice = []
        for die in self.dice:
            faces = {
                face_key(value): written(table, "face")
                for value, table in die.entries_by_face.items()
                if table
            }
            dice.append(
                {"die": die.die, "name": die.name, **written(die.entries, "die")}
                | ({"face": faces} if faces else {})
            )
        shared = {
            key: value for key, value in written(self.dice[0].entries, "set").items() if key not in dice[0]
        }
        return Job({"version": VERSION, **shared, "dice": dice})

    def _line(self, index: int, face: str | None, option: str | None) -> int | None:
        """Return the line that sets `option` for this die or face, or else the line of its table."""
        die = self.dice[index]
        table: Keys = ("dice", self.places[index] if self.places else index)
        faces: list[Keys] = []
        if face:
            with suppress(InputError):  # the mistake may be in those very keys
                for way, values in ((table, die.die_table_values), ((), die.set_table_values)):
                    names = sorted(
                        (typed for typed in values if face_key(values[typed]) == face), key=is_rank
                    )
                    faces += [(*way, "face", job_key(typed)) for typed in names]
            faces = faces or [(*table, "face", job_key(face))]
        lines = (self.job.line_of((*way, option or ""), or_its_table=False) for way in (*faces, table, ()))
        return next(filter(None, lines), None) or self.job.line_of(next(iter(faces), table))


def resolve(job: Job, flags: Mapping[str, object] | None = None) -> SetJob:
    """Read a job and its flags into a `SetJob`. Raises one `InputError` with every mistaken entry."""
    resolved, mistakes = resolve_leniently(job, flags)
    raise_together(mistakes)
    return resolved


def resolve_leniently(job: Job, flags: Mapping[str, object] | None = None) -> tuple[SetJob, list[InputError]]:
    """Return the set without its mistaken entries, and those mistakes. A die of no known kind has ""."""
    mistakes: list[InputError] = []
    caller, reader = EntryReader(None, mistakes), EntryReader(job, mistakes)
    chosen = caller.options(caller.table(flags or {}, ()), "set", ())
    top = reader.table(job.document, ())
    _check_version(job, top.get("version", VERSION))
    shared = reader.options(top, "set", (), other_keys=("version", "out", "dice", "face"))
    shared_faces = _read_faces(reader, top, (), chosen)
    dice, names, places = [], set(), []
    for index, entry in enumerate(_die_entries(reader, top) or implied_dice(shared | chosen)):
        keys, known = ("dice", index), len(mistakes)
        die = _read_die(
            reader,
            reader.table({"die": entry} if isinstance(entry, str) else entry, keys),
            keys,
            shared,
            chosen,
        )
        if die.name and die.name.casefold() in names:  # most disks do not tell letter cases apart
            reader.complain((*keys, "name"), f"two dice are called '{die.name}'. Give each its own name.")
        names.add(die.name.casefold())
        dice.append(die)
        places += [(index, error) for error in mistakes[known:]]
    out = Path("out")
    with reader.at(("out",)):
        out = read_path(top["out"], job.folder) if "out" in top else out
    named = with_default_names([(die.die, die.name) for die in dice])
    for index, error in places:
        placed(error, die=named[index])
    dice = [replace(die, name=name, shared_faces=shared_faces) for die, name in zip(dice, named, strict=True)]
    return SetJob(job, tuple(dice), out), mistakes


def dice_of(job: Job) -> tuple[DieJob, ...]:
    """Return the job's dice, passing over any mistaken entries."""
    return resolve_leniently(job)[0].dice


def read_settings(flags: Mapping[str, object]) -> Settings:
    """Read flags into `Settings`, for a command that shares some of `build`'s options."""
    mistakes: list[InputError] = []
    entries = EntryReader(None, mistakes).options(flags, "set", ())
    raise_together(mistakes)
    return settings_from(entries)


def implied_dice(entries: Entries) -> Sequence[str]:
    """Return the dice of a job that names none: one with a side for each value or label, or the usual set."""
    listing = entries.get("values") or entries.get("labels")
    return [f"d{len(listing)}"] if listing and listing != NO_LABELS else STANDARD_SET


def _check_version(job: Job, version: object) -> None:
    """Refuse a job whose `version` is not the one that this dicefab reads."""
    if str(version).strip() not in (str(VERSION), f"{VERSION}.0"):
        error = InputError(
            f"{job.file or 'the job'} says version = {version!r}, and this dicefab reads job files "
            f"of version {VERSION}. Upgrade dicefab, or correct the line.",
            option="version",
        )
        raise placed(error, file=job.file, line=job.line_of(("version",)))


def _die_entries(reader: EntryReader, top: Mapping[str, Any]) -> list[object]:
    """Return the items under the job's `dice`, each a name or a table."""
    if isinstance(top.get("dice"), Mapping):
        reader.complain(("dice",), "start each die with [[dice]], in double brackets.")
        return []
    entries = listed(top["dice"]) if top.get("dice") else []
    if "dice" in top and not entries:
        reader.complain(
            ("dice",), "no dice are listed. Name some, or leave the line out for the set of seven."
        )
    if len(entries) > MAX_DICE:
        raise InputError(
            f"a job may hold {MAX_DICE} dice, and this one has {len(entries)}. Split it.", option="dice"
        )
    return entries


def _read_die(
    reader: EntryReader, table: dict[str, Any], keys: Keys, shared: Entries, flags: Entries
) -> DieJob:
    """Read one die's table, laid over the set's entries and under the flags. Its name may still be ""."""
    entries = reader.options(table, "die", keys, other_keys=("die", "name", "face"))
    faces = _read_faces(reader, table, keys, flags)
    die = name = ""
    with reader.at((*keys, "die")):
        if "die" not in table:
            raise InputError('each die needs its kind, such as die = "d20".')
        die = die_name(plain_text(table["die"]))
    with reader.at((*keys, "name")):
        name = file_name(table["name"]) if "name" in table else ""
    return DieJob(name, die, {**shared, **entries, **flags}, faces)


def _read_faces(
    reader: EntryReader, table: Mapping[str, Any], keys: Keys, flags: Entries
) -> dict[str, Entries]:
    """Read the face tables under `table`, by name as typed, leaving out entries that a flag overrules."""
    overruled = {
        *flags,
        *(("label", "art", "art_above", "across") if "labels" in flags else ()),
    } - APART_ON_FACES
    by_value, faces = table.get("face", {}), {}
    if not isinstance(by_value, Mapping):
        example = "[dice.face.20]" if keys else "[face.1] or [face.highest]"
        reader.complain((*keys, "face"), f"start each face with its value, like {example}.")
        by_value = {}
    for value, given in by_value.items():
        place = (*keys, "face", job_key(value))
        entries = reader.options(reader.table(given, place), "face", place)
        if str(value).strip() in faces:
            reader.complain(place, "this face is set twice. Keep one.")
        faces[str(value).strip()] = {key: entry for key, entry in entries.items() if key not in overruled}
    return dict(faces)
