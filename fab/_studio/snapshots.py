"""What a job's text means, and the ids by which its dice stay themselves from one text to the next."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from fab._base.errors import InputError
from fab._base.toml_text import MAX_TOML_BYTES
from fab._job.job import Job
from fab._job.job_editor import migrated_text
from fab._job.resolving import SetJob, files_named_in, resolve_leniently
from fab._studio.autosave import Snapshot


@lru_cache(maxsize=4)
def read_job(text: str) -> tuple[SetJob, list[InputError]]:
    """Return the set that a text describes, and its mistaken entries. Raises if it is no job at all.

    It has no folder, so that its paths stay as typed for `FileStore` to find.
    """
    return resolve_leniently(Job.of_text(text, Path("the job")))


@lru_cache(maxsize=4)
def files_named_by(text: str) -> Mapping[Path, str]:
    """Return each file that a job's text names, with the key of an option that does. Raises as `read_job`."""
    return files_named_in(read_job(text)[0].job)


class _Die(NamedTuple):
    """What a die can be known by. `table` is its own entries, as text."""

    name: str
    kind: str
    table: str


def snapshot_of(text: str, earlier: Sequence[Snapshot] = (), used_ids: Iterable[str] = ()) -> Snapshot:
    """Return any text as a snapshot in today's version, in which each die keeps the id that it had in the
    `earlier` ones, latest first. A new die gets an id that is in none of them, nor among `used_ids`.
    """
    if len(text.encode()) > MAX_TOML_BYTES:
        raise InputError(f"A job may hold {MAX_TOML_BYTES / 1e6:g} MB.")
    dice = _dice_in(text := migrated_text(text))
    ids = [""] * len(dice)
    for known, likeness in _likenesses([step for step in earlier if step.die_ids]):
        unclaimed = defaultdict(list)
        for die_id in [die_id for die_id in known if die_id not in ids]:
            unclaimed[likeness(known[die_id])].append(die_id)
        for place, die in enumerate(dice):
            if not ids[place] and (alike := unclaimed[likeness(die)]):
                ids[place] = alike.pop(0)
        if all(ids):
            break
    taken = set(used_ids).union(*(step.die_ids for step in earlier))
    for place, die in enumerate(dice):
        ids[place] = ids[place] or (f"{die.name}.{os.urandom(3).hex()}" if die.name in taken else die.name)
    return Snapshot(text, tuple(ids))


def _likenesses(earlier: Sequence[Snapshot]) -> Iterator[tuple[dict[str, _Die], Callable[[_Die], object]]]:
    """Yield earlier dice by id, and what a die must share with one to be that die: the surest sign first."""
    if not earlier:
        return
    latest, exactly = _dice_by_id(earlier[0]), attrgetter("name", "kind", "table")
    yield latest, exactly
    yield latest, attrgetter("kind", "table")  # a d6-2 becomes the d6 when the die before it goes
    yield latest, attrgetter("name")
    seen = set(latest)
    for step in earlier:
        if not seen.issuperset(step.die_ids):  # a die that was cut out may be pasted back
            yield {key: die for key, die in _dice_by_id(step).items() if key not in seen}, exactly
            seen.update(step.die_ids)
    yield latest, attrgetter("kind")


def _dice_by_id(snapshot: Snapshot) -> dict[str, _Die]:
    return dict(zip(snapshot.die_ids, _dice_in(snapshot.text), strict=False))


def _dice_in(text: str) -> list[_Die]:
    """Return the dice of a job's text, or none if it cannot be read."""
    with suppress(InputError):
        resolved = read_job(text)[0]
        tables = ({**resolved.job.table(place), "die": None} for place in range(len(resolved.dice)))
        return [
            _Die(die.name, die.die, repr(sorted(table.items())))
            for die, table in zip(resolved.dice, tables, strict=True)
        ]
    return []
