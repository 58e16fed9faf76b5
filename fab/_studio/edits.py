"""What the page may do to a job's text. Each edit gives a new job, or is refused and changes nothing."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from fab._base.errors import InputError, Remedy, about
from fab._base.kinds import listed
from fab._base.reading import exact_text
from fab._base.units import parse_face_value
from fab._job.die_job import DieJob, face_value
from fab._job.die_names import comparable_name, file_name, numbered_names
from fab._job.job import VERSION, Job
from fab._job.job_changes import (
    is_for_route,
    table_in_effect,
    with_edit,
    with_face_edit,
    with_face_moved,
    with_remedy,
    without_face,
)
from fab._job.job_editor import with_die, with_settings, without_die
from fab._job.job_writer import job_text
from fab._job.named_files import Locate
from fab._job.option_spec import Scope
from fab._job.options import OPTIONS
from fab._job.resolving import dice_of
from fab._job.routes import ROUTES
from fab._numbering.die_kind import die_name
from fab._numbering.layout_files import Layout, layout_text
from fab._studio.faces import with_known_faces
from fab._studio.open_job import OpenJob
from fab._studio.wire import edits


def apply_edit(open_job: OpenJob, edit: edits.Edit) -> None:
    """Make the edit, as one step of the job's history. Raises `ShapeNotLoaded` if it needs a model."""
    if isinstance(edit, edits.ReplaceText):
        text = exact_text(edit.text.encode(), Path("the job"))  # as it would be read back from its file
        open_job.edit(text)
        open_job.keep_typed_text(None)
    else:
        open_job.edit(_edited(open_job, edit).text or "", edit.gesture)


def new_job_text(dice: Sequence[Mapping[str, Any]]) -> str:
    """Return the text of a job of just these dice, each given as its table."""
    return job_text(Job({"version": VERSION, "dice": list(map(_validated_die, dice))}))


def _edited(open_job: OpenJob, edit: edits.EditOfTables) -> Job:
    """Return the job as the edit leaves it. Raises if the job's text cannot be read."""
    job, locate = open_job.job, partial(with_known_faces, open_job)
    match edit:
        case edits.SetOptions():
            return _with_options(job, _place(open_job, edit.die), edit, locate)
        case edits.ApplyRemedy():
            places = [open_job.find_die(die_id)[0] for die_id in edit.dice or open_job.dice]
            return _with_remedy(job, places, edit.changes, locate)
        case edits.MoveFace(to=str(to)):
            return with_face_moved(job, edit.face, to, _place(open_job, edit.die), locate)
        case edits.MoveFace():
            return without_face(job, edit.face, _place(open_job, edit.die))
        case edits.AddDice():
            return _with_dice_added(job, edit.dice)
        case edits.DuplicateDie():
            place, die = open_job.find_die(edit.die)
            copy = {"die": die.die, **job.table(place), "name": _free_name(job, die.name)}
            return with_die(job, copy, place + 1)
        case edits.RenameDie():
            return _with_die_renamed(job, open_job.find_die(edit.die)[0], file_name(edit.name))
        case edits.RemoveDie():
            return _without_die(job, open_job.find_die(edit.die)[0]) if edit.die in open_job.dice else job
        case edits.NumberDie():
            return _with_numbering(open_job, edit)


def _place(open_job: OpenJob, die_id: str | None) -> int | None:
    """Return the index of the die with this id, or None, which stands for the set."""
    return None if die_id is None else open_job.find_die(die_id)[0]


def _validated(changes: Remedy, scope: Scope) -> Remedy:
    """Return the changes, or refuse one whose key does not belong in `scope` or whose value is wrong."""
    for key, given in changes.items():
        if given is not None:
            if key not in OPTIONS or scope not in OPTIONS[key].scopes:
                raise InputError(f"{key} is not a setting for a {scope}.")
            with about(option=key):
                OPTIONS[key].kind.read(given)
    return changes


def _with_options(job: Job, place: int | None, edit: edits.SetOptions, locate: Locate) -> Job:
    """Return the job with settings changed for the set or the die at `place`, or for some of its faces."""
    if not edit.faces:
        changes = _validated(edit.changes, "set" if place is None else "die")
        return with_edit(job, changes, place, for_route=edit.for_route)
    return with_face_edit(job, dict.fromkeys(edit.faces, _validated(edit.changes, "face")), place, locate)


def _with_remedy(job: Job, places: Sequence[int], changes: Remedy, locate: Locate) -> Job:
    """Return the job with a remedy applied to the dice at `places`, in the set's tables where it can be."""
    _validated({key: given for key, given in changes.items() if key != "face"}, "set")
    for entries in changes.get("face", {}).values():
        _validated(entries, "face")
    dice = dice_of(job)
    tables = (entries for die in dice for entries in (*die.face_entries.values(), *die.shared_faces.values()))
    on_faces = {"face"}.union(*tables)
    if len(places) == len(dice) and on_faces.isdisjoint(changes):
        # A lone die is mended where the value came from, or the set's field would keep the bad one.
        is_inherited = changes.keys() <= table_in_effect(job).keys() - table_in_effect(job, 0).keys()
        if len(dice) > 1 or is_inherited:
            return _for_every_die(job, changes)
    for place in places:
        of_set, of_die = _split_by_table(locate(dice[place]), changes.get("face", {}))
        job = with_remedy(with_face_edit(job, of_set), {**changes, "face": of_die}, place, locate)
    return job


def _split_by_table(die: DieJob, by_face: Remedy) -> tuple[Remedy, Remedy]:
    """Split a remedy's changes to faces into those that mend the set's face tables, and the die's own.

    A change goes to the set's table if that is where the face has the option from.
    """
    of_set: dict[str, dict[str, Any]] = {}
    of_die: dict[str, dict[str, Any]] = {}
    for face, changes in by_face.items():
        for key, given in changes.items():
            table = die.shared_table_setting(face_value(die.kind, face), key)
            tables, name = (of_die, face) if table is None else (of_set, table)
            tables.setdefault(name, {})[key] = given
    return of_set, of_die


def _for_every_die(job: Job, changes: Remedy) -> Job:
    """Make the changes for the whole set, so that no die's entries override them."""
    for place in range(len(dice_of(job))):
        for key in sorted(changes.keys() & table_in_effect(job, place).keys()):
            # Other routes still read the die's own entry, so this one overrules it rather than remove it.
            overrules = key in job.table(place) and is_for_route(job, key, place)
            job = with_edit(job, {key: changes[key] if overrules else None}, place)
    return with_edit(job, changes)


def _validated_die(entries: Mapping[str, Any]) -> dict[str, Any]:
    """Return a new die's table with its kind in its plain spelling, or refuse a wrong entry."""
    _validated({key: given for key, given in entries.items() if key not in ("die", "name")}, "die")
    return {**entries, "die": die_name(str(entries.get("die")))}


def _with_dice_added(job: Job, dice: Sequence[Mapping[str, Any]]) -> Job:
    """Return the job with these dice added at its end, each under a free name."""
    for entries in map(_validated_die, dice):
        named = {"name": _free_name(job, file_name(entries["name"]))} if "name" in entries else {}
        job = with_die(job, entries | named, len(dice_of(job)))
    return job


def _with_die_renamed(job: Job, place: int, name: str) -> Job:
    """Return the job with the die at `place` called `name`, unless another die has that name."""
    names = [die.name for die in dice_of(job)]
    if name.casefold() != names[place].casefold() and _free_name(job, name) != name:
        raise InputError(f"Another die is already called {name}.")
    old, names[place] = names[place], name
    return _with_only_changed(_with_names(job, names), old, name)


def _without_die(job: Job, place: int) -> Job:
    """Return the job without the die at `place`, unless that is its only one."""
    names = [die.name for die in dice_of(job)]
    if len(names) == 1:
        raise InputError("A set needs at least one die. Add another before you remove this one.")
    old = names.pop(place)
    return _with_only_changed(_with_names(without_die(job, place), names), old, None)


def _with_names(job: Job, names: Sequence[str]) -> Job:
    """Return the job with its dice called so. An unnamed d6-2 would otherwise become d6 when that goes."""
    dice = dice_of(job)
    for place, name in enumerate(names):
        if dice[place].name != name:
            job = with_settings(job, {"name": name}, place)
            dice = dice_of(job)  # naming one die may renumber the unnamed ones after it
    return job


def _with_only_changed(job: Job, old: str, new: str | None) -> Job:
    """Return the job with a die's name changed or left out wherever `only` lists it.

    A list of that die alone is kept, since with no list every die would be exported.
    """
    for route in (None, *ROUTES):
        names = listed((job.route_table(route) if route else job.table()).get("only", []))
        is_old = [comparable_name(str(name)) == old.casefold() for name in names]
        changed = [
            new if is_it else name for name, is_it in zip(names, is_old, strict=True) if new or not is_it
        ]
        if any(is_old) and changed:
            job = with_settings(job, {"routes": {route: {"only": changed}}} if route else {"only": changed})
    return job


def _with_numbering(open_job: OpenJob, edit: edits.NumberDie) -> Job:
    """Return the job with a new layout file for one die."""
    place, die = open_job.find_die(edit.die)
    kind = with_known_faces(open_job, die).kind
    values = tuple(map(parse_face_value, edit.faces))
    if sorted(values, key=str) != sorted(kind.face_values, key=str):
        raise InputError("That numbering was made for other values. Try again.")
    content = layout_text(kind, Layout(die.name, values)).encode()
    name = open_job.file_store.add("layouts", f"{die.name}.toml", content)
    return with_edit(open_job.job, {"layout": name}, place)


def _free_name(job: Job, name: str) -> str:
    """Return `name`, or the first of name-2, name-3 and so on that no die of the job has."""
    taken = {die.name.casefold() for die in dice_of(job)}
    return next(free for free in numbered_names(name, name[:95]) if free.casefold() not in taken)
