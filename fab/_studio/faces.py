"""A die's faces and their tables of settings, found even while the die cannot be made."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from fab._base.errors import InputError
from fab._job.die_job import DieJob, face_name, face_value, is_rank
from fab._job.option_spec import Entries
from fab._numbering.die_kind import DieKind
from fab._studio.open_job import OpenJob


def with_known_faces(open_job: OpenJob, die: DieJob) -> DieJob:
    """Return the die in a form whose faces can be named: without the settings that keep its shape or values
    from being known, and without tables for faces that it lacks. Raises `ShapeNotLoaded`.
    """
    for keys in (tuple(die.entries), ("shape", "values"), ("values",)):
        with suppress(InputError):
            return _with_entries(open_job, die, {key: die.entries[key] for key in keys if key in die.entries})
    return _with_entries(open_job, die, {})


def _with_entries(open_job: OpenJob, die: DieJob, entries: Entries) -> DieJob:
    """Return the die with just these entries, located, and with the face tables that then name a face."""
    bare = open_job.with_shape(DieJob(die.name, die.die, entries))
    own, shared = (_naming_faces(bare.kind, tables) for tables in (die.face_entries, die.shared_faces))
    return replace(bare, face_entries=own, shared_faces=shared)


def _naming_faces(kind: DieKind, tables: Mapping[str, Entries]) -> dict[str, Entries]:
    """Return the tables that name a face of this kind of die. Of two for one face, the first is kept."""
    first: dict[object, str] = {}
    for typed in tables:
        with suppress(InputError):
            first.setdefault(face_name(typed) if is_rank(typed) else face_value(kind, typed), typed)
    return {typed: tables[typed] for typed in first.values()}
