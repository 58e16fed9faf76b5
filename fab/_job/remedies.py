"""Puts a remedy into a job, so that it holds for one die and disturbs the others least."""

from fractions import Fraction

from fab._base.errors import InputError, Remedy
from fab._base.units import face_key
from fab._job.clashes import check_die
from fab._job.die_job import Entries
from fab._job.job import Job
from fab._job.job_editor import with_settings
from fab._job.named_files import Locate, keep_paths
from fab._job.options import APART_ON_FACES, OPTIONS
from fab._job.resolving import dice_of


def with_remedy(job: Job, remedy: Remedy, place: int, locate: Locate = keep_paths) -> Job:
    """Return the job edited so that the remedy holds for the die at index `place`. An option that the remedy
    resets and the set gives is overridden for that die, or else removed.
    """
    shared = {
        key: given for key, given in remedy.items() if key != "face" and "die" not in OPTIONS[key].scopes
    }
    die_changes = {key: given for key, given in remedy.items() if key != "face" and key not in shared}
    job = _without_face_overrides(job, place, locate, die_changes, remedy.get("face", {}))
    job = with_settings(
        with_settings(job, shared), {**die_changes, "face": remedy.get("face")}, place, locate
    )
    inherited = [key for key, given in die_changes.items() if given is None and key in job.table()]
    if not inherited:
        return job
    overruled = with_settings(job, {key: OPTIONS[key].default for key in inherited}, place)
    try:
        check_die(locate(dice_of(overruled)[place]))
    except InputError:  # some options clash merely by being given
        return with_settings(job, dict.fromkeys(inherited))
    return overruled


def _without_face_overrides(job: Job, place: int, locate: Locate, die_changes: Remedy, faces: Remedy) -> Job:
    """Remove the face entries that would override the remedy. The set's are overruled where they can be."""
    die = locate(dice_of(job)[place])

    def changes(entries: Entries, value: Fraction | None) -> Remedy:
        resets = {key: None for key, given in faces.get(face_key(value), {}).items() if given is None}
        wanted = {key: given for key, given in die_changes.items() if key not in APART_ON_FACES} | resets
        return {key: given for key, given in wanted.items() if key in entries}

    for typed, value in die.die_table_values.items():
        if found := changes(die.face_entries[typed], value):
            job = with_settings(job, {"face": {typed: dict.fromkeys(found)}}, place, locate)
    for typed, value in die.set_table_values.items():
        for key, given in changes(die.shared_faces[typed], value).items():
            job = with_settings(
                job, {"face": {typed: {key: given}}}, None if given is None else place, locate
            )
    return job
