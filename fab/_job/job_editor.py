"""The one writer of job files. An edit keeps the other entries as typed, and the author's comments."""

import re
import tomllib
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import pairwise
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Table

from fab._base.errors import InputError, Remedy
from fab._base.kinds import listed
from fab._base.units import face_key, value_text
from fab._job.clashes import check_die
from fab._job.die_job import face_value, is_rank
from fab._job.file_kinds import read_path
from fab._job.job import Job, job_key, plain_table
from fab._job.migration import migration_changes, with_labels_as_text
from fab._job.named_files import Locate, keep_paths
from fab._job.on_route import belongs_to_route
from fab._job.option_spec import Entries
from fab._job.options import APART_ON_FACES, OPTIONS
from fab._job.resolving import dice_of, route_of
from fab._job.routes import ROUTES

# [[dice]], with the comment lines directly above it.
_DIE_HEADER = re.compile(r"""(?im)^(?:[ \t]*#.*\n){0,100}[ \t]*\[\[\s*["']?dice["']?\s*\]\]""")
# Tables under the key {0} that lack a header each, as in `face.6.label = "X"`, or under a bare [face].
_WITHOUT_HEADERS = r"""(?im)^[^\S\n]*(?:["']?{0}["']?\s*[.=]|\[\s*(?:dice\.)?{0}\s*\])"""
_KEYS_OF_TABLES = ("face", "routes")  # keys that hold a table for each name


class Commented(NamedTuple):
    """A value in a new job, with comment lines `above` it. One that `is_off` is written as a comment."""

    value: object
    above: Sequence[str] = ()
    is_off: bool = False


def job_text(job: Job) -> str:
    """Return the job's TOML: as it was written, or else generated from its tables."""
    if job.text is not None:
        return job.text
    document = tomlkit.document()
    _fill(document, job.document)
    return tomlkit.dumps(document).lstrip("\n")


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


def face_tables(job: Job, die: int | None = None) -> dict[str, dict[str, Any]]:
    """Return the entries of each face table of the set or of one die, by the face's name as typed, with
    those for the job's route laid over them.
    """
    tables, of_route = _faces_in(job.table(die)), _faces_in(job.route_table(route_of(job), die))
    return tables | {name: tables.get(name, {}) | entries for name, entries in of_route.items()}


def _faces_in(table: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Return the face tables under one table, by name as typed, each with its entries under plain keys."""
    tables = table["face"] if isinstance(table.get("face"), Mapping) else {}
    return {str(name).strip(): plain_table(entries) for name, entries in tables.items()}


def table_in_effect(job: Job, die: int | None = None) -> dict[str, Any]:
    """Return the entries of the set or of one die as typed, with those for the job's route laid over them."""
    return job.table(die) | job.route_table(route_of(job), die)


def is_for_route(job: Job, key: str, die: int | None = None) -> bool:
    """Return whether a new value of this option, for the set or one die, goes into the route's table."""
    route = route_of(job)
    return bool(route and belongs_to_route(key, route, job.route_table(route) | job.route_table(route, die)))


def with_edit(
    job: Job, changes: Remedy, die: int | None = None, locate: Locate = keep_paths, *, for_route: bool = False
) -> Job:
    """As `with_settings`, but what belongs to the job's route goes to its table; all does if `for_route`."""
    route = route_of(job)

    def goes_to_route(key: str) -> bool:
        if not route or key == "face":
            return False
        if changes[key] is None:  # an entry is removed from where it stands
            return key in job.route_table(route, die)
        return for_route or is_for_route(job, key, die)

    of_route = {key: given for key, given in changes.items() if goes_to_route(key)}
    of_design = {key: given for key, given in changes.items() if key not in of_route}
    return with_settings(job, of_design | ({"routes": {route: of_route}} if of_route else {}), die, locate)


def with_face_edit(
    job: Job, changes: Mapping[str, Remedy], die: int | None = None, locate: Locate = keep_paths
) -> Job:
    """Return the job with entries of these faces changed: in the route's table if they are set there, and
    else in the design.
    """
    of_route, of_design = _faces_in(job.route_table(route_of(job), die)), {}
    for face, entries in changes.items():
        on_route = {key: given for key, given in entries.items() if key in of_route.get(face, {})}
        if on_route:
            of_route[face] = {
                key: given for key, given in (of_route[face] | on_route).items() if given is not None
            }
            job = _with_route_faces(job, of_route, die)
        if others := {key: given for key, given in entries.items() if key not in on_route}:
            of_design[face] = others
    return with_settings(job, {"face": of_design}, die, locate) if of_design else job


def without_face(job: Job, face: str, die: int | None = None) -> Job:
    """Return the job without the table of that name, for the set or one die, in its design and its route."""
    if face in (of_route := _faces_in(job.route_table(route_of(job), die))):
        job = _with_route_faces(job, of_route | {face: {}}, die)
    if face in (of_design := _faces_in(job.table(die))):
        job = with_settings(job, {"face": {face: dict.fromkeys(of_design[face])}}, die)
    return job


def _with_route_faces(job: Job, faces: Mapping[str, Remedy], die: int | None) -> Job:
    """Return the job with these face tables in place of those that the set or a die has for the route."""
    route, kept = route_of(job), {name: entries for name, entries in faces.items() if entries}
    job = with_settings(job, {"routes": {route: {"face": None}}}, die)
    return with_settings(job, {"routes": {route: {"face": kept}}}, die) if kept else job


def with_remedy(job: Job, remedy: Remedy, place: int, locate: Locate = keep_paths) -> Job:
    """Return the job edited so that the remedy holds for the die at index `place`. An option that the remedy
    resets and the set gives is overridden for that die, or else removed.
    """
    shared = {
        key: given for key, given in remedy.items() if key != "face" and "die" not in OPTIONS[key].scopes
    }
    die_changes = {key: given for key, given in remedy.items() if key != "face" and key not in shared}
    job = _without_face_overrides(job, place, locate, die_changes, remedy.get("face", {}))
    job = with_edit(job, shared)
    job = with_edit(job, {**die_changes, "face": remedy.get("face")}, place, locate)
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
            job = with_settings(job, {"face": {typed: dict.fromkeys(found)}}, place, locate)
    for _, typed, value, entries in (table for table in die.tables_in_effect if table.scope == "set"):
        for key, given in overridden(entries, value).items():
            owner = None if given is None else place  # a reset can only be made in the set's own table
            job = with_settings(job, {"face": {typed: {key: given}}}, owner, locate)
    return job


def with_settings(job: Job, changes: Remedy, die: int | None = None, locate: Locate = keep_paths) -> Job:
    """Return the job with entries changed for the set, or for the die at index `die`. Changes under `face` or
    `routes` go to the tables that they name, and a change to None removes the entry.
    """
    if die is not None and changes.get("face"):
        changes = {**changes, "face": _under_typed_names(job, changes["face"], die, locate)}
    with _editing():
        blocks = _blocks(job, listing_dice=die is not None)
        place = 0 if die is None else die + 1
        document = tomlkit.parse(blocks[place].rstrip("\n") + "\n")
        table = document if die is None else _die_table(document)
        for key, given in changes.items():
            if key not in _KEYS_OF_TABLES:
                _set_entry(table, key, given)
        for outer in (key for key in _KEYS_OF_TABLES if changes.get(key)):
            key = _key_as_typed(table, outer)
            if key in table and re.search(_WITHOUT_HEADERS.format(outer), blocks[place]):
                earlier = table.unwrap()[key]  # tomlkit cannot add a table beside dotted keys
                del table[key]
                table[key] = _toml_item(outer, earlier)
            for name, entries in changes[outer].items():
                _change_table(table, outer, name, entries)
        blocks[place] = tomlkit.dumps(document)
        return _job_from_blocks(blocks, job)


def _under_typed_names(job: Job, faces: Remedy, die: int, locate: Locate) -> Remedy:
    """Return changes to a die's faces, each under the name that its table already has, such as 00 for 100."""
    named, typed = {}, _faces_in(job.table(die))
    for name, entries in faces.items():
        if name not in typed and not is_rank(name):
            located = locate(dice_of(job)[die])
            value = face_value(located.kind, name)
            name = located.face_keys.get(value, face_key(value))
        named[name] = entries
    return named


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
        entries = listed(job.document[key]) if top.pop(key, None) else [die.die for die in dice_of(job)]
        dice = [job_text(Job({key: [die if isinstance(die, Mapping) else {"die": die}]})) for die in entries]
    return [tomlkit.dumps(top), *dice]


def _move_up(top: Any, key: str, table: Any) -> None:
    """Move a table of the set's, found after a die, into the set's document `top`."""
    if job_key(key) not in _KEYS_OF_TABLES:
        top[key] = _toml_value(table.unwrap())
        return
    tables = top.setdefault(key, tomlkit.table(is_super_table=True))
    for name, entries in table.items():
        if name in tables:  # its own tables, such as a route's faces, may stand apart from it
            tables[name].update(entries)
        else:
            tables[name] = entries


def _job_from_blocks(blocks: list[str], job: Job) -> Job:
    """Join what `_blocks` split into a new job, which has the file of `job`."""
    return Job.of_text("\n\n".join(block.strip("\n") for block in blocks if block.strip()) + "\n", job.file)


def _die_table(document: Any) -> Any:
    """Return the first table under `dice` in a TOML document, which is one die's block of the job."""
    return document[_key_as_typed(document, "dice")][0]


def _fill(table: Any, entries: Mapping[Any, Any]) -> None:
    """Add entries to a TOML table, plain values first, since TOML puts a value after a table inside it."""
    for key, given in sorted(
        entries.items(), key=lambda entry: job_key(entry[0]) in ("dice", *_KEYS_OF_TABLES)
    ):
        noted = given if isinstance(given, Commented) else Commented(given)
        if noted.above:
            table.add(tomlkit.nl())
        for line in noted.above:
            table.add(tomlkit.comment(line))
        if noted.is_off:
            alone = {"dice": {key: noted.value}} if key == "face" else {key: noted.value}
            for line in tomlkit.dumps(alone).splitlines():
                table.add(tomlkit.comment(line))
        elif noted.value is not None:
            table.add(str(key), _toml_item(job_key(key), noted.value))


def _toml_item(key: str, given: Any) -> Any:
    """Return an entry's value for tomlkit, with `dice`, `face` and `routes` as tables rather than inline."""
    if key == "dice" and isinstance(given, list | tuple) and any(isinstance(die, Mapping) for die in given):
        return AoT([_toml_table({"die": die} if isinstance(die, str) else die) for die in given])
    if key in _KEYS_OF_TABLES and isinstance(given, Mapping):
        tables = tomlkit.table(is_super_table=True)
        for name, entries in given.items():
            tables.add(str(name), _toml_table(entries))
        return tables
    return _toml_value(given)


def _toml_table(entries: Mapping[Any, Any]) -> Table:
    """Return the entries as a TOML table, with an empty line above it."""
    table = tomlkit.table(is_super_table=False)
    table.trivia.indent = "\n"
    _fill(table, entries)
    return table


def _toml_value(given: Any) -> Any:
    """Return a value for tomlkit, in a form that fits on one line."""
    match given:
        case bool() | int() | float() | str():
            return given
        case Fraction():
            return int(given) if given.denominator == 1 else value_text(given)
        case PurePath():
            return given.as_posix()
        case Mapping():
            table = tomlkit.inline_table()
            table.update({str(key): _toml_value(value) for key, value in given.items()})
            return table
    array = tomlkit.array()
    array.extend(map(_toml_value, given))
    return array


def _key_as_typed(table: Mapping[str, Any], key: str) -> str:
    """Return `key` as the author spelt it in this table, or unchanged if it is not there."""
    return next((typed for typed in table if job_key(typed) == key), key)


def _set_entry(table: MutableMapping[str, Any], key: str, given: object) -> None:
    """Set an entry under the author's spelling of its key, or delete it if `given` is None."""
    typed = _key_as_typed(table, key)
    if given is not None:
        table[typed] = _toml_value(given)
    elif typed in table:
        del table[typed]


def _change_table(owner: Any, outer: str, name: str, entries: Remedy) -> None:
    """Change the entries of one face or route in a die's or the set's table. Remove tables left empty."""
    key = _key_as_typed(owner, outer)
    if key not in owner:
        owner[key] = tomlkit.table(is_super_table=True)
    name = name if name in owner[key] else _key_as_typed(owner[key], name)
    if name not in owner[key]:
        owner[key][name] = _toml_table({})
    for option, given in entries.items():
        _set_entry(owner[key][name], option, given)
    if not owner[key][name]:
        del owner[key][name]
    if key in owner and not owner[key]:
        del owner[key]
