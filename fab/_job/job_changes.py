"""Puts a maker's change, or a remedy, in the right table of a job: its design's or its route's."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from fab._base.errors import InputError, Remedy
from fab._base.units import face_key
from fab._base.wording import in_a_list
from fab._job.clashes import check_die
from fab._job.job import Job
from fab._job.job_editor import faces_in, typed_face_name, with_settings
from fab._job.named_files import Locate, keep_paths
from fab._job.on_route import belongs_to_route
from fab._job.option_spec import Entries
from fab._job.options import APART_ON_FACES, OPTIONS
from fab._job.resolving import dice_of, route_of
from fab._job.routes import ROUTES


def face_tables(job: Job, die: int | None = None) -> dict[str, dict[str, Any]]:
    """Return the entries of each face table of the set or of one die, by its `face_name`, with
    those for the job's route laid over them.
    """
    tables, of_route = faces_in(job.table(die)), faces_in(job.route_table(route_of(job), die))
    return tables | {name: tables.get(name, {}) | entries for name, entries in of_route.items()}


def table_in_effect(job: Job, die: int | None = None) -> dict[str, Any]:
    """Return the entries of the set or of one die as typed, with those for the job's route laid over them."""
    return job.table(die) | job.route_table(route_of(job), die)


def is_for_route(job: Job, key: str, die: int | None = None) -> bool:
    """Return whether a new value of this option, for the set or one die, goes into the route's table."""
    route = route_of(job)
    return bool(route and belongs_to_route(key, route, job.route_table(route) | job.route_table(route, die)))


def with_edit(job: Job, changes: Remedy, die: int | None = None, *, for_route: bool = False) -> Job:
    """As `with_settings`, but what belongs to the job's route goes to its table; all does if `for_route`."""
    route = route_of(job)

    def goes_to_route(key: str) -> bool:
        if not route:
            return False
        if changes[key] is None:  # an entry is removed from where it stands
            return key in job.route_table(route, die)
        return for_route or is_for_route(job, key, die)

    of_route = {key: given for key, given in changes.items() if goes_to_route(key)}
    of_design = {key: given for key, given in changes.items() if key not in of_route}
    return with_settings(job, of_design | ({"routes": {route: of_route}} if of_route else {}), die)


def with_face_edit(
    job: Job, changes: Mapping[str, Remedy], die: int | None = None, locate: Locate = keep_paths
) -> Job:
    """Return the job with entries of these faces changed: in the route's table if they are set there, and
    else in the design.
    """
    route = route_of(job)
    for typed, entries in changes.items():
        face = typed_face_name(job, typed, die, locate)
        set_for_route = faces_in(job.route_table(route, die)).get(face, {})
        of_route = {key: given for key, given in entries.items() if key in set_for_route}
        of_design = {key: given for key, given in entries.items() if key not in of_route}
        job = _with_face_entries(job, face, of_design, die, None)
        job = _with_face_entries(job, face, of_route, die, route)
    return job


def without_face(job: Job, face: str, die: int | None = None) -> Job:
    """Return the job without the table of that name, for the set or one die, in its design and its route."""
    for route in dict.fromkeys((None, route_of(job))):
        job = _with_face_entries(job, face, dict.fromkeys(_face_entries(job, face, die, route)), die, route)
    return job


def with_face_moved(job: Job, face: str, to: str, die: int | None, locate: Locate) -> Job:
    """Return the job with a face's entries given to another, in the design and on each route. Refuse a move
    that would replace one of the other's own.
    """
    to = typed_face_name(job, to, die, locate)
    for route in (None, *ROUTES):
        entries = _face_entries(job, face, die, route)
        own = _face_entries(job, to, die, route)
        if clashing := [f"<<{key}>>" for key in entries if own.get(key, entries[key]) != entries[key]]:
            raise InputError(
                f"Face {to} has its own {in_a_list(clashing)}. Reset that first, or choose another face."
            )
        job = _with_face_entries(job, face, dict.fromkeys(entries), die, route)
        job = _with_face_entries(job, to, entries, die, route)
    return job


def _face_entries(job: Job, face: str, die: int | None, route: str | None) -> dict[str, Any]:
    """Return a face's entries under the set or a die: those for one `route`, or with None the design's."""
    return faces_in(job.route_table(route, die) if route else job.table(die)).get(face, {})


def _with_face_entries(job: Job, face: str, changes: Remedy, die: int | None, route: str | None) -> Job:
    """Return the job with changes to the entries that `_face_entries` gives."""
    of_face = {"face": {face: changes}}
    return with_settings(job, {"routes": {route: of_face}} if route else of_face, die) if changes else job


def with_remedy(job: Job, remedy: Remedy, place: int, locate: Locate = keep_paths) -> Job:
    """Return the job edited so that the remedy holds for the die at index `place`. An option that the remedy
    resets and the set gives is overridden for that die, or else removed.
    """
    shared = {
        key: given for key, given in remedy.items() if key != "face" and "die" not in OPTIONS[key].scopes
    }
    die_changes = {key: given for key, given in remedy.items() if key != "face" and key not in shared}
    job = _without_face_overrides(job, place, locate, die_changes, remedy.get("face", {}))
    job = with_face_edit(job, remedy.get("face", {}), place, locate)
    job = with_edit(with_edit(job, shared), die_changes, place)
    inherited = [key for key, given in die_changes.items() if given is None and key in table_in_effect(job)]
    if not inherited:
        return job
    route = route_of(job)
    usual = ROUTES[route].usual if route else {}
    overruled = with_edit(job, {key: usual.get(key, OPTIONS[key].default) for key in inherited}, place)
    try:
        check_die(locate(dice_of(overruled)[place]))
    except InputError:  # some options clash merely by being given
        return with_edit(job, dict.fromkeys(inherited))
    return overruled


def _without_face_overrides(job: Job, place: int, locate: Locate, die_changes: Remedy, faces: Remedy) -> Job:
    """Remove the face entries that would override the remedy. The set's are overruled where they can be."""
    die = locate(dice_of(job)[place])

    def overridden(entries: Entries, value: Fraction | None) -> Remedy:
        """Return the remedy's changes that these entries, of the face with this value, would override."""
        resets = {key: None for key, given in faces.get(face_key(value), {}).items() if given is None}
        wanted = {key: given for key, given in die_changes.items() if key not in APART_ON_FACES} | resets
        return {key: given for key, given in wanted.items() if key in entries}

    for typed, value in die.die_table_values.items():
        if found := overridden(die.face_entries[typed], value):
            job = with_face_edit(job, {typed: dict.fromkeys(found)}, place, locate)
    for _, typed, value, entries in (table for table in die.tables_in_effect if table.scope == "set"):
        for key, given in overridden(entries, value).items():
            owner = None if given is None else place  # a reset can only be made in the set's own table
            job = with_face_edit(job, {typed: {key: given}}, owner, locate)
    return job
