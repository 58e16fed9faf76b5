"""Reads a job of version 1 as ordinary settings of version 2. No other code knows its defaults."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from fab._base.errors import InputError, placed
from fab._base.findings import Finding
from fab._base.kinds import listed
from fab._base.units import face_key
from fab._job.job import VERSION, Job, job_key, plain_table
from fab._job.label_kinds import escaped
from fab._job.options import OPTIONS
from fab._numbering.die_kind import are_digits
from fab._numbering.layout_lookup import preset_name

Changes = dict[int | None, dict[str, object]]  # entries to add, by the index of their die; None for the set

FAIRER_AS_NEW = Finding(
    "fairer-as-version-2",
    "warning",
    f"For a fairer die, put `version = {VERSION}` at the top of the job file. With no version, it is read "
    "as dicefab's first jobs were, and gives the same dice as it always has.",
)
SYMBOLS_AS_NEW = Finding(
    "symbols-as-version-2",
    "warning",
    f"For symbols, put `version = {VERSION}` at the top of the job file. With no version, a name between "
    "colons is cut as text, as it was in dicefab's first jobs.",
)


def migration_changes(job: Job, flags: Mapping[str, object] | None = None) -> Changes:
    """Return the entries that make a job of version 1 give its old dice; none for a job of this version.

    Each is a default that has changed. Most are added only if the job or the `flags` use what they bear on.
    """
    if _version(job) == VERSION:
        return {}
    top, dice = job.table(), [job.table(index) for index in range(len(_listed_dice(job)))]
    flagged = {key: given for key, given in (flags or {}).items() if given is not None}

    def values(key: str) -> list[Any]:
        """Return each value that the option has anywhere, unless that turns it off. A flag wins."""
        tables = [flagged] if key in flagged else [top, *dice]
        return [value for table in tables if (value := _value(table, key))]

    old: dict[str, object] = {"compensate": "none", "orient": "feet-to-point"}
    if values("emboss") or values("braille") or values("keep_bumpers"):
        old["size_across"] = "faces"
    if values("emboss") and not values("braille"):
        old["bumpers"] = 0
    if values("fins") or values("hollow"):
        old["best_face"] = "none"
    if values("hollow") and (values("drain") or not any("drain" in table for table in (top, *dice))):
        old["vent"] = False
    if {"cap", "slab"} & set(values("mould")):
        old["lid"] = "highest"
    if any(map(_gives_faces, (top, *dice, flags or {}))):
        old["layout"] = "balanced"
    changes: Changes = {None: {"version": VERSION} | {key: old[key] for key in old if key not in top}}
    if values("emboss") and values("braille") and "bumpers" not in top:  # Braille has always had its rim
        for index, die in enumerate(dice):
            if "bumpers" not in die and not _value(top | die, "braille"):
                changes[index] = {"bumpers": 0}
    for place in range(len(dice)) if dice else [None]:
        if faces := _old_shop_digits({**top, **job.table(place), **flagged}):
            changes.setdefault(place, {})["layout"] = faces
    return changes


def _old_shop_digits(table: Mapping[str, object]) -> list[str]:
    """Return where the layout `classic` used to put the values 0 to 9; nothing for any other die."""
    values, layout = _value(table, "values"), str(table.get("layout"))
    if preset_name(layout) != "classic" or not are_digits(values or ()):
        return []
    return [face_key(sorted(values)[rank]) for rank in (0, 4, 8, 6, 2, 5, 1, 9, 3, 7)]


def migrated(job: Job, flags: Mapping[str, object] | None = None) -> Job:
    """Return the job with its tables in this version. Its text is unchanged, for the lines of errors."""
    if not (changes := migration_changes(job, flags)):
        return job
    top = _overlaid(job.document, changes.pop(None))
    if changes:
        dice = (die if isinstance(die, Mapping) else {"die": die} for die in _listed_dice(job))
        key = next(key for key in top if job_key(key) == "dice")
        top[key] = [_overlaid(die, changes.get(index, {})) for index, die in enumerate(dice)]
    return replace(job, document=with_labels_as_text(_copied(top)))


def _overlaid(table: Mapping[str, Any], entries: Mapping[str, object]) -> dict[str, Any]:
    """Return a table with these entries in place of its own, however it spells their keys."""
    return {key: given for key, given in table.items() if job_key(key) not in entries} | dict(entries)


def with_labels_as_text(tables: Any, is_label: bool = False) -> Any:
    """Escape, in place, whatever this version would take for a symbol in the labels under these tables."""
    for key, given in list(tables.items() if isinstance(tables, dict) else enumerate(tables)):
        holds_labels = is_label or job_key(key) in ("label", "labels")
        if isinstance(given, dict | list):
            with_labels_as_text(given, holds_labels)
        elif holds_labels and isinstance(given, str) and escaped(given) != given:
            tables[key] = escaped(given)
    return tables


def _copied(given: Any) -> Any:
    """Return tables and lists as new ones, which may then be changed. What they hold is shared."""
    if isinstance(given, dict):
        return {key: _copied(each) for key, each in given.items()}
    return list(map(_copied, given)) if type(given) in (list, tuple) else given


def as_if_new(job: Job) -> Job | None:
    """Return a file that states no version as it would be read with this one; None for any other job."""
    if job.text is None or "version" in job.table():
        return None
    return replace(job, document={**job.document, "version": VERSION})


def _version(job: Job) -> int:
    """Return the job's version, or refuse one that is not known. A mapping that states none is new."""
    typed = job.table().get("version", VERSION if job.text is None else 1)
    if (version := str(typed).strip().removesuffix(".0")) not in ("1", str(VERSION)):
        error = InputError(
            f"{job.file or 'the job'} says version = {typed!r}, and this dicefab reads job files "
            f"of versions 1 and {VERSION}. Upgrade dicefab, or correct the line.",
            option="version",
        )
        raise placed(error, file=job.file, line=job.line_of(("version",)))
    return int(version)


def _gives_faces(table: Mapping[str, Any]) -> bool:
    """Return whether a table lists values or labels, or gives one of its faces a label or a picture."""
    of_faces = {key for face in plain_table(table.get("face")).values() for key in plain_table(face)}
    is_listed = table.get("values") is not None or table.get("labels") is not None
    return is_listed or bool(of_faces & {"label", "art", "art_above"})


def _listed_dice(job: Job) -> list[object]:
    """Return the items under the job's `dice`, each a name or a table; none if there is no such list."""
    dice = job.table().get("dice")
    return listed(dice) if isinstance(dice, str | list | tuple) else []


def _value(table: Mapping[str, object], key: str) -> Any:
    """Return an option's value in a table, or None. A wrong one is reported later, when the job is read."""
    with suppress(InputError):
        return OPTIONS[key].kind.read(table[key]) if key in table else None
    return None
