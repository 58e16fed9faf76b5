"""From a job and any flags to one `DieJob` a die.

From the weakest: the style, the route's usual settings, the set, its table for the route, a die, the die's
table for the route, a face, and a flag.
"""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from fab._base.errors import (
    InputError,
    Problem,
    choose,
    combined,
    placed,
    raise_together,
    suggest,
    wording_of,
)
from fab._base.findings import Finding
from fab._base.kinds import listed, plain_text
from fab._base.units import face_key
from fab._job.die_job import DieJob, is_rank, settings_from
from fab._job.die_names import comparable_name, file_name, numbered_names, with_default_names
from fab._job.entry_reader import EntryReader
from fab._job.file_kinds import read_path
from fab._job.job import VERSION, Job, Keys, job_key
from fab._job.label_kinds import NO_LABELS
from fab._job.migration import as_if_new, migrated
from fab._job.named_files import files_of, with_paths
from fab._job.on_route import split_for_route, with_usual_formats
from fab._job.option_spec import Entries, Scope
from fab._job.options import APART_ON_FACES, OPTIONS, Settings
from fab._job.routes import ROUTES
from fab._numbering.die_kind import STANDARD_SET, die_name

MAX_DICE = 500


@dataclass(frozen=True)
class SetJob:
    """A job and its flags, resolved into its dice and its output folder."""

    job: Job
    dice: tuple[DieJob, ...]
    out: Path
    flags: Mapping[str, object]
    left_out: tuple[str, ...] = ()  # the names of the job's other dice
    places: tuple[int, ...] = ()  # if there are any, where each of `dice` stands in the job

    @cached_property
    def dice_if_new(self) -> dict[str, DieJob]:
        """The dice by name, as they would be if the job's file stated today's version; none if it has one."""
        new = as_if_new(self.job)
        return {die.name: die for die in resolve_leniently(new, self.flags)[0].dice} if new else {}

    def named_dice(self) -> tuple[DieJob, ...]:
        """Return the die for each name in the option `only`, repeats included; or all if it names none."""
        if not (only := self.dice[0].settings.only):
            return self.dice
        by_name = {die.name.casefold(): die for die in self.dice}
        known = [typed for typed in only if comparable_name(typed) in by_name]
        if unknown := [typed for typed in only if typed not in known]:
            advice = suggest(unknown[0], [die.name for die in self.dice])
            raise InputError(
                f"<<only>>: no die is called '{unknown[0]}'. {advice}",
                option="only",
                remedies=[{"only": known or None}],
            )
        return tuple(by_name[comparable_name(typed)] for typed in only)

    def chosen(self) -> "SetJob":
        """Return the set with just the dice that the option `only` names."""
        if not self.dice[0].settings.only:
            return self
        wanted = {die.name for die in self.named_dice()}
        places = tuple(place for place, die in enumerate(self.dice) if die.name in wanted)
        others = tuple(die.name for die in self.dice if die.name not in wanted)
        return replace(self, dice=tuple(self.dice[place] for place in places), left_out=others, places=places)

    def only_die(self) -> "SetJob":
        """Return the set with just the one die that it has, or that `only` names. Refuse several."""
        chosen = self.chosen()
        if len(dice := chosen.dice) > 1:
            names = ", ".join(each.name for each in dice)
            raise InputError(
                f"the job has {len(dice)} dice: {names}. Name one, like <<only {dice[-1].name}>>."
            )
        return chosen

    def place_of(self, index: int) -> int:
        """Return where the die at this index of `dice` stands among all those of the job."""
        return self.places[index] if self.places else index

    def notes_on(self, index: int) -> list[Finding]:
        """Return what is to be said of how a sheet was read: as a whole, and for the die at this index."""
        return [*self.job.notes.get(None, ()), *self.job.notes.get(self.place_of(index), ())]

    def raise_for_dice(self, mistakes: Sequence[tuple[int, InputError]]) -> None:
        """Raise the errors, given with each die's index, as one. A cause that dice share is told once."""
        by_cause: dict[str, dict[str, InputError]] = {}
        for index, error in mistakes:
            die = self.dice[index].name
            error.problems = tuple(self._located(problem, index) for problem in error.problems)
            named = f"{die} (cell {cell})" if (cell := error.problems[0].cell) else die
            by_cause.setdefault(wording_of(error), {})[named] = placed(error, die=die, file=self.job.file)
        file = f"{self.job.file}: " if self.job.file else ""
        raise_together(
            [
                combined([*errors.values()], f"{file}{', '.join(errors)}: {cause}")
                for cause, errors in by_cause.items()
            ]
        )

    def _located(self, problem: Problem, index: int) -> Problem:
        """Return a problem of the die at this index, with its line, and its cell if the job is a sheet."""
        table: Keys = ("dice", self.place_of(index))
        option = problem.option or ""
        nearest_first = ((*table, "face", problem.face or ""), (*table, option), (option,), table)
        if cell := next(filter(None, map(self.job.cells.get, nearest_first)), None):
            return replace(problem, line=cell.row, cell=cell.name)
        return replace(problem, line=problem.line or self._line(index, problem.face, problem.option))

    def _line(self, index: int, face: str | None, option: str | None) -> int | None:
        """Return the line that sets `option` for this die or face, or else the line of its table."""
        die = self.dice[index]
        table: Keys = ("dice", self.place_of(index))
        faces: list[Keys] = []
        if face:
            with suppress(InputError):  # the mistake may be in those very keys
                for owner, values in ((table, die.die_table_values), ((), die.set_table_values)):
                    names = sorted(
                        (typed for typed in values if face_key(values[typed]) == face), key=is_rank
                    )
                    faces += [(*owner, "face", job_key(typed)) for typed in names]
            faces = faces or [(*table, "face", job_key(face))]
        on_route = ("routes", die.settings.route or "")
        strongest_first = (*faces, (*table, *on_route), table, on_route, ())
        lines = (self.job.line_of((*keys, option or ""), or_its_table=False) for keys in strongest_first)
        return next(filter(None, lines), None) or self.job.line_of(next(iter(faces), table))

    def as_standalone_job(self) -> Job:
        """Return a job that builds the same dice with no flags. It may be shown to others, so a file that
        lies outside the job's folder is named without its path, and numbered if another has its name.
        """
        folder = _absolute(self.job.folder)
        files = (_absolute(path) for die in self.dice for path in files_of(die))
        name_of = {path: path.relative_to(folder) for path in files if path.is_relative_to(folder)}

        def shareable(key: str, path: Path) -> Path:
            names = (Path(stem + path.suffix) for stem in numbered_names(path.stem))
            return name_of.setdefault(
                _absolute(path), next(name for name in names if name not in name_of.values())
            )

        def written(entries: Entries, scope: str) -> dict[str, object]:
            return {
                key: OPTIONS[key].kind.written(value)
                for key, value in entries.items()
                if scope in OPTIONS[key].scopes
            }

        dice = []
        for die in self.dice:
            by_face = {face_key(value): table for value, table in die.entries_by_face.items() if table}
            shown = with_paths(replace(die, face_entries=by_face), shareable)
            faces = {face: written(table, "face") for face, table in shown.face_entries.items()}
            dice.append(
                {"die": die.die, "name": die.name, **written(shown.entries, "die")}
                | ({"face": faces} if faces else {})
            )
        shared = {
            key: value for key, value in written(self.dice[0].entries, "set").items() if key not in dice[0]
        }
        return Job({"version": VERSION, **shared, "dice": dice})


def _absolute(path: Path) -> Path:
    """Return a path from the root and without `..`. Links are not followed."""
    return Path(os.path.normpath(path.absolute()))


def resolve(job: Job, flags: Mapping[str, object] | None = None) -> SetJob:
    """Read a job and its flags into a `SetJob`. Raises one `InputError` with every mistaken entry."""
    resolved, mistakes = resolve_leniently(job, flags)
    raise_together(mistakes)
    return resolved


def resolve_leniently(job: Job, flags: Mapping[str, object] | None = None) -> tuple[SetJob, list[InputError]]:
    """Return the set without its mistaken entries, and those mistakes. A die of no known kind has ""."""
    mistakes: list[InputError] = []
    as_written, job = job, migrated(job, flags)
    flag_reader, reader = EntryReader(None, mistakes), EntryReader(job, mistakes)
    flag_entries = flag_reader.options(flag_reader.table(flags or {}, ()), "set", ())
    top = reader.table(job.document, ())
    route = flag_entries.get("route", route_of(job))
    shared, shared_faces = _read_table(reader, top, "set", (), route, flag_entries)
    dice, taken_names, mistakes_of_dice = [], set(), []
    for index, entry in enumerate(_die_entries(reader, top) or _implied_dice({**shared, **flag_entries})):
        keys, earlier_mistakes = ("dice", index), len(mistakes)
        table = reader.table({"die": entry} if isinstance(entry, str) else entry, keys)
        die = _read_die(reader, table, keys, shared, route, flag_entries)
        if die.name and die.name.casefold() in taken_names:  # most disks do not tell letter cases apart
            reader.complain((*keys, "name"), f"two dice are called '{die.name}'. Give each its own name.")
        taken_names.add(die.name.casefold())
        dice.append(die)
        mistakes_of_dice += [(index, error) for error in mistakes[earlier_mistakes:]]
    out = _read_out(reader, job, route)
    names = with_default_names([(die.die, die.name) for die in dice])
    for index, error in mistakes_of_dice:
        placed(error, die=names[index])
    dice = [replace(die, name=name, shared_faces=shared_faces) for die, name in zip(dice, names, strict=True)]
    return SetJob(as_written, _with_3mf_for_copies(dice), out, flags or {}), mistakes


def _read_out(reader: EntryReader, job: Job, route: str | None) -> Path:
    """Return the output folder that the job names for this route, or else for all, or else `out`."""
    out = Path("out")
    for keys, table in (((), job.table()), (("routes", route or ""), job.route_table(route))):
        if "out" in table:
            with reader.at((*keys, "out")):
                out = read_path(table["out"], job.folder)
    return out


def _with_3mf_for_copies(dice: Sequence[DieJob]) -> tuple[DieJob, ...]:
    """Return the dice, with STL and 3MF for those that name no format, if there are copies to print."""
    shared = dice[0].entries
    is_printed = shared.get("route") in (None, "resin") and shared.get("mould", "none") == "none"
    if not is_printed or all(die.entries.get("copies", 1) == 1 for die in dice):
        return tuple(dice)
    return tuple(replace(die, entries={"format": ("stl", "3mf"), **die.entries}) for die in dice)


def dice_of(job: Job) -> tuple[DieJob, ...]:
    """Return the job's dice, passing over any mistaken entries."""
    return resolve_leniently(job)[0].dice


def route_of(job: Job) -> str | None:
    """Return the route that the job names, or None if it names none that is known."""
    with suppress(InputError):
        route: str | None = OPTIONS["route"].kind.read(job.table().get("route", "none"))
        return route
    return None


def files_named_in(job: Job) -> dict[Path, str]:
    """Return each file that the job names, on any of its routes, with the key of an option that does."""
    dice = (die for route in ("none", *ROUTES) for die in resolve_leniently(job, {"route": route})[0].dice)
    return {path: key for die in dice for path, key in files_of(die).items()}


def read_settings(flags: Mapping[str, object]) -> Settings:
    """Read flags into `Settings`, for a command that shares some of `build`'s options."""
    mistakes: list[InputError] = []
    entries = EntryReader(None, mistakes).options(flags, "set", ())
    raise_together(mistakes)
    return settings_from(entries)


def _implied_dice(entries: Entries) -> Sequence[str]:
    """Return the dice of a job that names none: one with a side for each value or label, or the usual set."""
    listing = entries.get("values") or entries.get("labels")
    return [f"d{len(listing)}"] if listing and listing != NO_LABELS else STANDARD_SET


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


def _read_table(
    reader: EntryReader, table: dict[str, Any], scope: Scope, keys: Keys, route: str | None, flags: Entries
) -> tuple[Entries, dict[str, Entries]]:
    """Read the set's table or a die's, with its table for the `route` laid over it. Return its entries, and
    its faces' by name. The other routes' tables are read only for their mistakes.
    """
    own_keys = ("version", "dice") if scope == "set" else ("die", "name")
    in_routes_too = ("out", "face") if scope == "set" else ("face",)
    entries = reader.options(table, scope, keys, other_keys=(*own_keys, *in_routes_too, "routes"))
    entries = dict(with_usual_formats(entries, route))
    faces = _read_faces(reader, table, keys, flags)
    for name, given in reader.table(table.get("routes", {}), (*keys, "routes")).items():
        with reader.at(place := (*keys, "routes", name)):
            choose(name, ROUTES, "route")
            route_table = reader.table(given, place)
            route_entries = reader.options(route_table, scope, place, other_keys=in_routes_too)
            route_faces = _read_faces(reader, route_table, place, flags)
            if "route" in route_entries:
                reader.complain((*place, "route"), "is not a setting here. Move it to the top of the file.")
            elif name == route:
                entries |= route_entries
                faces |= {face: {**faces.get(face, {}), **each} for face, each in route_faces.items()}
    return entries, faces


def _read_die(
    reader: EntryReader, table: dict[str, Any], keys: Keys, shared: Entries, route: str | None, flags: Entries
) -> DieJob:
    """Read one die's table, laid over the set's entries and under the flags. Its name may still be ""."""
    entries, faces = _read_table(reader, table, "die", keys, route, flags)
    die = name = ""
    with reader.at((*keys, "die")):
        if "die" not in table:
            raise InputError('each die needs its kind, such as die = "d20".')
        die = die_name(plain_text(table["die"]))
    with reader.at((*keys, "name")):
        name = file_name(table["name"]) if "name" in table else ""
    usable, set_aside = split_for_route({**shared, **entries, **flags})
    return DieJob(name, die, usable, faces, set_aside=set_aside)


def _read_faces(
    reader: EntryReader, table: Mapping[str, Any], keys: Keys, flags: Entries
) -> dict[str, Entries]:
    """Read the face tables under `table`, by name as typed, leaving out entries that a flag overrules."""
    overruled = flags.keys() - APART_ON_FACES
    if "labels" in flags:
        overruled |= {"label", "art", "art_above", "across"}
    by_value = table.get("face", {})
    faces: dict[str, Entries] = {}
    if not isinstance(by_value, Mapping):
        example = "[dice.face.20]" if "dice" in keys else "[face.1] or [face.highest]"
        reader.complain((*keys, "face"), f"start each face with its value, like {example}.")
        by_value = {}
    for value, given in by_value.items():
        place = (*keys, "face", job_key(value))
        entries = reader.options(reader.table(given, place), "face", place)
        if str(value).strip() in faces:
            reader.complain(place, "this face is set twice. Keep one.")
        faces[str(value).strip()] = {key: entry for key, entry in entries.items() if key not in overruled}
    return faces
