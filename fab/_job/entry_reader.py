"""Reads a job's tables entry by entry, and gathers the mistakes with their places."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from fab._base.errors import MOST_PROBLEMS, InputError, placed, raise_together, suggest
from fab._job.job import Job, Keys, job_key
from fab._job.option_spec import Scope
from fab._job.options import OPTIONS


class EntryReader:
    """Reads options and adds each error, with its place, to `mistakes`. With no `job`, it reads flags."""

    def __init__(self, job: Job | None, mistakes: list[InputError]) -> None:
        self._job, self._mistakes = job or Job({}), mistakes
        self._are_flags = job is None

    @contextmanager
    def at(self, keys: Keys) -> Iterator[None]:
        """Record an `InputError` raised in the block as a mistake in the entry at `keys`, and carry on."""
        try:
            yield
        except InputError as error:
            self._record(keys, error)

    def complain(self, keys: Keys, cause: str) -> None:
        """Record a mistake, worded as `cause`, in the entry at `keys`."""
        self._record(keys, InputError(cause))

    def table(self, given: object, keys: Keys) -> dict[str, Any]:
        """Return a table's entries under their plain keys. Record a mistake if it is not a table."""
        if not isinstance(given, Mapping):
            self.complain(keys, f"a table of settings is expected here, not {given!r}.")
            return {}
        entries: dict[str, Any] = {}
        for typed, value in given.items():
            if (key := job_key(typed)) in entries:
                self.complain((*keys, key), "is given twice. Keep one.")
            entries[key] = value
        return entries

    def options(
        self, table: Mapping[str, object], scope: Scope, keys: Keys, other_keys: Sequence[str] = ()
    ) -> dict[str, Any]:
        """Read a table's options, each by its kind. Any key outside `scope` and `other_keys` is a mistake."""
        known = [key for key, option in OPTIONS.items() if scope in option.scopes]
        read = {}
        for key, given in table.items():
            if key in known and given is not None:
                with self.at((*keys, key)):
                    read[key] = OPTIONS[key].kind.read(given, self._job.folder)
            elif key not in known and key not in other_keys:
                self.complain((*keys, key), _misplaced(key, scope, [*known, *other_keys]))
        return read

    def _record(self, keys: Keys, error: InputError) -> None:
        """Add the error to the mistakes, placed at its flag, or at its file, line and key. Once they are
        too many to list, raise them all.
        """
        key = next((key for key in reversed(keys) if isinstance(key, str)), "")
        file, line = self._job.file, self._job.line_of(keys)
        if self._are_flags:
            place = f"<<{key}>>" if key.isascii() and key.replace("_", "").isalpha() else key
        elif file:
            place = f"{file}, line {line}: {key}" if line else f"{file}: {key}"
        else:
            dotted = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in keys)[1:]
            place = "" if key == "die" else dotted  # such as dice[0].size
        face = str(keys[keys.index("face") + 1]) if "face" in keys[:-1] else None
        self._mistakes.append(placed(error, place, option=key, face=face, file=file, line=line))
        if len(self._mistakes) > MOST_PROBLEMS:  # each costs a search for near spellings
            raise_together(self._mistakes)


def _misplaced(key: str, scope: Scope, valid: list[str]) -> str:
    """Return the message for a key that does not belong in `scope`: where it goes, or a near spelling."""
    scopes = OPTIONS[key].scopes if key in OPTIONS else ()
    if scopes == ("set",):
        return f"one {key} serves the whole set. Move it to the top of the file."
    if ("set" in scopes or key in ("version", "out")) and scope != "set":
        return "is not a setting here. Move it up, above the table that it now falls under."
    if "face" in scopes:
        near = " Did you mean labels?" if key == "label" else ""
        return (
            f"is not a setting here. It belongs under [dice.face.VALUE], or [face.VALUE] for every die.{near}"
        )
    return f"is not a setting here. {suggest(key, valid)}"
