"""What the open job's text means, as the page draws it. Any text at all has such a state."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from fab._base.errors import InputError
from fab._base.json_form import to_json
from fab._base.units import face_key, rerolls_last
from fab._job.clashes import check_die, refuse_unsuited
from fab._job.die_job import RANKS, DieJob, face_name, is_rank
from fab._job.die_names import comparable_name
from fab._job.job import Job
from fab._job.job_changes import face_tables, table_in_effect
from fab._job.named_files import files_in
from fab._job.options import OPTIONS
from fab._job.resolving import SetJob, route_of
from fab._job.unused_options import unused_options
from fab._numbering.layout_lookup import find_layout
from fab._studio.faces import with_known_faces
from fab._studio.messages import (
    error_text,
    fault_text,
    shown_finding,
    shown_lost_face,
    shown_mistake,
    shown_problems,
)
from fab._studio.model_shapes import ShapeNotLoaded
from fab._studio.open_job import OpenJob
from fab._studio.preview_key import preview_key
from fab._studio.snapshots import read_job
from fab._studio.wire.common import Note, Values
from fab._studio.wire.state import DesignState, DieState, Faces, FaceTable, Search


class _Checked(NamedTuple):
    """A die's preview `key` and `sound` settings if nothing rules it out, or else its `problems`.

    `with_faces` is as `with_known_faces` gives it. A die whose model is not loaded yet has only its key.
    """

    key: str | None
    sound: DieJob | None
    with_faces: DieJob | None
    problems: list[Note]


def design_state(open_job: OpenJob, solving: Mapping[str, str]) -> DesignState:
    """Return the set's settings and problems, and each die's. `solving` has running searches, by die id."""
    try:
        return _design_state(open_job, solving)
    except InputError as error:
        message = error_text(error)
    except Exception as error:  # the page must open, so that the text can be mended or undone
        message = fault_text(error)
    return DesignState({}, [], {}, None, [Note("error", message, [], is_entry=True)], [])


def refuse_die(die: DieJob) -> None:
    """Refuse a located die whose settings clash, or whose numbering was made for another die."""
    check_die(die)
    if not isinstance(layout := die.settings.layout, str):
        try:
            find_layout(die.kind, layout)
        except InputError:
            raise InputError(
                "its own numbering does not suit this shape and these values. Use the balanced numbering, or "
                "change them back.",
                option="layout",
                remedies=[{"layout": "balanced"}],
            ) from None


def _design_state(open_job: OpenJob, solving: Mapping[str, str]) -> DesignState:
    """As `design_state`, but raises if the job's text cannot be read."""
    resolved, mistakes = read_job(open_job.text)
    job = resolved.job
    route, shared_faces = route_of(job), _face_values(job, None)
    checked = {die_id: _check(open_job, die) for die_id, die in open_job.dice.items()}
    sound = {die_id: each.sound for die_id, each in checked.items() if each.sound}
    findings = dict(zip(sound, unused_options(list(sound.values())), strict=True))
    left_out, notes = _check_set(resolved, list(checked.values()))
    notes += [shown_mistake(problem) for mistake in mistakes for problem in mistake.problems]
    dice = []
    for place, (die_id, die) in enumerate(open_job.dice.items()):
        with_faces, readings = checked[die_id].with_faces, open_job.readings(die_id)
        dice.append(
            DieState(
                id=die_id,
                name=die.name,
                die=die.die,
                key=checked[die_id].key,
                is_exported=die.name not in left_out,
                settings=_option_values(table_in_effect(job, place)),
                on_route=sorted(job.route_table(route, place)),
                faces=_faces(with_faces, shared_faces, _face_values(job, place)),
                problems=[*(note for note in notes if note.die == die.name), *checked[die_id].problems],
                findings=list(map(shown_finding, findings.get(die_id, ()))),
                readings=readings.current,
                readings_steps=readings.can_move,
                searches=_searches(open_job, die_id, with_faces),
                copied=open_job.stored.copied.get(die_id, {}),
                solving=solving.get(die_id),
            )
        )
    return DesignState(
        settings=_option_values(table_in_effect(job)),
        on_route=sorted(job.route_table(route)),
        faces=shared_faces,
        route=route,
        problems=[note for note in notes if note.die is None],
        dice=dice,
    )


def _check(open_job: OpenJob, die: DieJob) -> _Checked:
    """Find what rules a die out, short of building it. Settings that have lost their face are told apart."""
    if not die.die:  # its mistaken kind is told as a line of the job
        return _Checked(None, None, None, [])
    with_faces, lost = None, []
    with suppress(InputError, ShapeNotLoaded):
        with_faces = with_known_faces(open_job, die)
        if die.entries.keys() & {"shape", "values"} <= with_faces.entries.keys():
            lost = [typed for typed in die.face_entries if typed not in with_faces.face_entries]
    problems = [shown_lost_face(typed, die.face_entries[typed], is_shared=False) for typed in lost]
    kept = replace(die, face_entries={key: each for key, each in die.face_entries.items() if key not in lost})
    try:
        located = open_job.file_store.located(kept)
        shaped = None
        with suppress(ShapeNotLoaded):  # asking for its preview has it read
            refuse_die(shaped := open_job.model_shapes.with_shape(located))
    except InputError as error:
        return _Checked(None, None, with_faces, [*problems, *shown_problems(error)])
    if problems:
        return _Checked(None, None, with_faces, problems)
    return _Checked(preview_key(located), shaped, with_faces, [])


def _check_set(resolved: SetJob, checked: list[_Checked]) -> tuple[tuple[str, ...], list[Note]]:
    """Return the names of the dice that `only` leaves out, and the problems that concern the whole set."""
    left_out: tuple[str, ...] = ()
    with_faces = [each.with_faces for each in checked]
    shared = resolved.dice[0].shared_faces
    lost = [typed for typed in shared if all(die and typed not in die.shared_faces for die in with_faces)]
    notes = [shown_lost_face(typed, shared[typed], is_shared=True) for typed in lost]
    try:
        left_out = resolved.chosen().left_out
        if not lost and len(sound := [each.sound for each in checked if each.sound]) == len(checked):
            refuse_unsuited(replace(resolved, dice=tuple(sound)))
    except InputError as error:
        notes += shown_problems(error)
        if any(problem.option == "only" for problem in error.problems):
            named = set(map(comparable_name, resolved.dice[0].settings.only or ()))
            left_out = tuple(die.name for die in resolved.dice if die.name.casefold() not in named)
    return left_out, notes


def _searches(open_job: OpenJob, die_id: str, die: DieJob | None) -> list[Search]:
    """Return the solver's results for a die, each with whether the die could still take it."""
    if not (found := open_job.stored.searches.get(die_id)):
        return []
    now = die and (die.kind.shape.name, sorted(map(face_key, die.kind.face_values)))
    return [Search(solved, fits=now == (solved.shape, sorted(solved.faces))) for solved in found]


def _option_values(table: Mapping[str, Any]) -> Values:
    """Return each option that a table sets: in its plain form, or as typed if it is a file or wrong."""
    values = {}
    for key in sorted(table.keys() & OPTIONS.keys()):
        kind = OPTIONS[key].kind
        try:
            value = kind.read(table[key])
            values[key] = table[key] if files_in({key: value}) else kind.written(value)
        except InputError:
            values[key] = str(table[key])
    return dict(to_json(values))


def _face_values(job: Job, place: int | None) -> dict[str, Values]:
    """Return the options of each face table of the set, or of the die at `place`, by the face's name."""
    return {name: _option_values(table) for name, table in face_tables(job, place).items()}


def _faces(die: DieJob | None, shared: Mapping[str, Values], own: Mapping[str, Values]) -> Faces:
    """Return a die's values, what its tables set for each, and which other tables reach each.

    `shared` and `own` are the face tables of the set and of the die. `die` is None if its faces are unknown.
    """
    if die is None:
        return Faces([], {}, {}, {})
    tables = {"set": shared, "die": own}
    faces = Faces(
        values=[face_key(value) for value in sorted(set(die.kind.face_values), key=rerolls_last)],
        own={},
        shared={},
        ranks={rank: face_key(pick(die.kind.values)) for rank, pick in RANKS.items()},
    )
    for scope, typed, value, _ in die.tables_in_effect:
        settings = tables[scope].get(face_name(typed), {})
        if scope == "die" and not is_rank(typed):
            faces.own[face_key(value)] = settings
        else:
            faces.shared.setdefault(face_key(value), []).append(FaceTable(scope, face_name(typed), settings))
    return faces
