"""Edits the text of a job file. An edit keeps the other entries as typed, and the author's comments."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from fab._base.errors import InputError, Remedy
from fab._base.kinds import listed
from fab._base.units import face_key
from fab._job.die_job import face_name, face_value, is_rank
from fab._job.file_kinds import read_path
from fab._job.job import Job, job_key, plain_table
from fab._job.job_writer import KEYS_OF_TABLES, job_text, toml_item, toml_table, toml_value
from fab._job.migration import migration_changes, with_labels_as_text
from fab._job.named_files import Locate
from fab._job.resolving import dice_of, route_of

# [[dice]], with the comment lines directly above it.
_DIE_HEADER = re.compile(r"""(?im)^(?:[ \t]*#.*\n){0,100}[ \t]*\[\[\s*["']?dice["']?\s*\]\]""")
# Tables under the key {0} that lack a header each, as in `face.6.label = "X"`, or under a bare [face].
_WITHOUT_HEADERS = r"""(?im)^[^\S\n]*(?:["']?{0}["']?\s*[.=]|\[\s*(?:[\w.]+\.)?{0}\s*\])"""
_STRING_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|'[^']*'|(?P<comment>#.*)""")


def migrated_text(text: str) -> str:
    """Return a job's TOML in today's version, with its comments kept. Any other text is left as it is."""
    with suppress(InputError):
        job = Job.of_text(text)
        if changes := migration_changes(job):
            with _editing():
                job = Job.of_text(tomlkit.dumps(with_labels_as_text(tomlkit.parse(text))))
        for die, entries in changes.items():
            job = with_settings(job, entries, die)
        return job.text or ""
    return text


def with_files_renamed(text: str, renamed: Mapping[str, str]) -> str:
    """Return a job's TOML with other names for some of its files. `renamed` maps old names to new ones."""

    def new_name(part: re.Match[str]) -> str:
        if not (name := part[0].strip()):
            return part[0]
        return part[0].replace(name, renamed.get(read_path(name, Path()).as_posix(), name))

    def rename_within(container: Any) -> None:
        for key, given in list(container.items() if isinstance(container, dict) else enumerate(container)):
            if isinstance(given, dict | list):
                rename_within(given)
            elif isinstance(given, str):  # a list of labels may be one text, and a font may end in #2
                changed = renamed.get(given) or re.sub(r"[^,#]+", new_name, given)
                changed = re.sub("(?<=:)[^:]+(?=:)", new_name, changed)  # pictures among symbols
                if changed != given:
                    container[key] = changed

    with suppress(TOMLKitError):
        rename_within(document := tomlkit.parse(text))
        return tomlkit.dumps(document)
    return text


def faces_in(table: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Return the face tables under one table, by `face_name`, each with its entries under plain keys."""
    tables = table["face"] if isinstance(table.get("face"), Mapping) else {}
    return {face_name(str(name)): plain_table(entries) for name, entries in tables.items()}


def with_settings(job: Job, changes: Remedy, die: int | None = None) -> Job:
    """Return the job with entries changed for the set, or for the die at index `die`. Changes under `face` or
    `routes` go to the tables that they name, and a change to None removes the entry.
    """
    with _editing():
        blocks = _blocks(job, listing_dice=die is not None)
        place = 0 if die is None else die + 1
        document = tomlkit.parse(blocks[place].rstrip("\n") + "\n")
        _change_entries(document if die is None else _die_table(document), changes, blocks[place])
        blocks[place] = tomlkit.dumps(document)
        return _job_from_blocks(blocks, job)


def typed_face_name(job: Job, name: str, die: int | None, locate: Locate) -> str:
    """Return the name that a face's table already has under the set or a die, such as 00 for 100."""
    tables = faces_in(job.table(die)) | faces_in(job.route_table(route_of(job), die))
    if die is None or name in tables or is_rank(name):
        return face_name(name)
    located = locate(dice_of(job)[die])
    value = face_value(located.kind, name)
    return located.face_keys.get(value, face_key(value))


def with_die(job: Job, entries: Mapping[str, Any], place: int) -> Job:
    """Return the job with a new die's table inserted at index `place`."""
    with _editing():
        blocks = _blocks(job, listing_dice=True)
        blocks.insert(place + 1, job_text(Job({_key_as_typed(job.document, "dice"): [entries]})))
        return _job_from_blocks(blocks, job)


def without_die(job: Job, place: int) -> Job:
    """Return the job without the die at index `place`, or the comments directly above it."""
    with _editing():
        blocks = _blocks(job, listing_dice=True)
        del blocks[place + 1]
        return _job_from_blocks(blocks, job)


@contextmanager
def _editing() -> Iterator[None]:
    """Refuse an edit that fails in the block because the job's tables are not laid out as a job's are."""
    try:
        yield
    except (TOMLKitError, tomllib.TOMLDecodeError, TypeError, AttributeError, LookupError):
        raise InputError(
            "the job file has a table in a form that cannot be edited here. Mend that in its text first."
        ) from None


def _blocks(job: Job, *, listing_dice: bool) -> list[str]:
    """Split the job into the text of the set's settings, then of each die under its own comments.

    tomlkit would keep those comments with the table before them. `listing_dice` gives every die a table,
    however the dice were listed or implied.
    """
    text = job_text(job).replace("\N{NO-BREAK SPACE}", " ") + "\n"
    starts = [0, *(die.start() for die in _DIE_HEADER.finditer(text)), len(text)]
    head, *dice = (text[start:end] for start, end in pairwise(starts))
    top, key = tomlkit.parse(head), _key_as_typed(job.document, "dice")
    for place, block in enumerate(dice):  # a table of the set's may stand after a die
        if misplaced := tomllib.loads(block).keys() - {key}:
            document = tomlkit.parse(block)
            for name in misplaced:
                _move_up(top, name, document.pop(name))
            dice[place] = tomlkit.dumps(document)
    if listing_dice and not dice:
        comments = _comments_in_list(top.item(key)) if top.get(key) else {}
        entries = listed(job.document[key]) if top.pop(key, None) else [die.die for die in dice_of(job)]
        for place, die in enumerate(entries):
            table = job_text(Job({key: [die if isinstance(die, Mapping) else {"die": die}]}))
            dice.append("\n".join([*comments.get(place, []), table]))
    return [tomlkit.dumps(top), *dice]


def _comments_in_list(dice: Any) -> dict[int, list[str]]:
    """Return the comments in and beside the TOML list of a job's dice, by the index of the die that each
    stands above or after.
    """
    text, comments = dice.as_string(), defaultdict(list)
    if dice.trivia.comment:
        comments[0].append(dice.trivia.comment)
    for found in (each for each in _STRING_OR_COMMENT.finditer(text) if each["comment"]):
        before = text[: found.start()]
        count = len(tomllib.loads(f"dice = {before}]")["dice"])
        is_after_die = count and before.rpartition("\n")[2].strip()
        comments[min(count - 1 if is_after_die else count, len(dice) - 1)].append(found["comment"])
    return comments


def _move_up(top: Any, key: str, table: Any) -> None:
    """Move a table of the set's, found after a die, into the set's document `top`."""
    if job_key(key) in KEYS_OF_TABLES:
        _merge(top.setdefault(key, tomlkit.table(is_super_table=True)), table)
    else:
        top[key] = toml_value(table.unwrap())


def _merge(into: Any, table: Any) -> None:
    """Add a table's entries to another. Tables within both, such as a route's faces, are merged too."""
    for name, given in table.items():
        if name in into:
            _merge(into[name], given)
        else:
            into[name] = given


def _job_from_blocks(blocks: list[str], job: Job) -> Job:
    """Join what `_blocks` split into a new job, which has the file of `job`."""
    return Job.of_text("\n\n".join(block.strip("\n") for block in blocks if block.strip()) + "\n", job.file)


def _die_table(document: Any) -> Any:
    """Return the first table under `dice` in a TOML document, which is one die's block of the job."""
    return document[_key_as_typed(document, "dice")][0]


def _key_as_typed(table: Mapping[str, Any], key: str) -> str:
    """Return `key` as the author spelt it in this table, or unchanged if it is not there."""
    return next((typed for typed in table if job_key(typed) == key), key)


def _set_entry(table: MutableMapping[str, Any], key: str, given: object) -> None:
    """Set an entry under the author's spelling of its key, or delete it if `given` is None."""
    typed = _key_as_typed(table, key)
    if given is not None:
        table[typed] = toml_value(given)
    elif typed in table:
        del table[typed]


def _change_entries(table: Any, changes: Remedy, block: str) -> None:
    """Change a table's entries, and those of its faces and routes. `block` is the text that it is from."""
    for key, given in changes.items():
        if key not in KEYS_OF_TABLES:
            _set_entry(table, key, given)
    for outer in (key for key in KEYS_OF_TABLES if changes.get(key)):
        key = _key_as_typed(table, outer)
        if key in table and re.search(_WITHOUT_HEADERS.format(outer), block):
            earlier = table.unwrap()[key]  # tomlkit cannot add a table beside dotted keys
            del table[key]
            table[key] = toml_item(outer, earlier)
        for name, entries in changes[outer].items():
            _change_table(table, key, name, entries, block)


def _change_table(owner: Any, key: str, name: str, changes: Remedy, block: str) -> None:
    """Change the table of one face or route, which is `name` under `key`. Remove tables left empty."""
    if key not in owner:
        owner[key] = tomlkit.table(is_super_table=True)
    name = name if name in owner[key] else _key_as_typed(owner[key], name)
    if name not in owner[key]:
        owner[key][name] = toml_table({})
    _change_entries(owner[key][name], changes, block)
    if name in owner[key] and not owner[key][name]:
        del owner[key][name]
    if key in owner and not owner[key]:
        del owner[key]
