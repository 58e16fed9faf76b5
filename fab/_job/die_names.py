"""The names of a job's dice, which are also the names of their files."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import count

from fab._base.errors import InputError
from fab._base.kinds import plain_text

SET_NAME = "set"
REPORT_NAME = "report"
START_PAGE = "start.html"
BLANKS_FOLDER, PLUGS_FOLDER, MOULDS_FOLDER = EXTRA_FOLDERS = ("blanks", "plugs", "moulds")
_SET_FILE_NAMES = re.compile(rf"{SET_NAME}(-\d+)?|{REPORT_NAME}")
_WINDOWS_DEVICE_NAMES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
_MAX_CHARACTERS = 100
_MAX_BYTES = 250  # most disks allow 255, with the suffix


def comparable_name(typed: str) -> str:
    """Return a die's name as a user typed it, in the spelling in which names are compared."""
    return typed.casefold().replace("d%", "d00")


def file_name(given: object, *, is_of_die: bool = True) -> str:
    """Return `given` as a name that means one file inside a folder on every system, or refuse it."""
    name = unicodedata.normalize("NFC", plain_text(given))
    is_plain = all(unicodedata.category(letter)[0] in "LMN" or letter in " -_+()&'" for letter in name)
    if not (name and is_plain and len(name) <= _MAX_CHARACTERS):
        raise InputError(
            f"'{name[:_MAX_CHARACTERS]}' cannot name a file. Use up to {_MAX_CHARACTERS} letters, digits, "
            "spaces, - and _."
        )
    if len(name.encode()) > _MAX_BYTES:
        fitting = len(name.encode()[:_MAX_BYTES].decode(errors="ignore"))
        raise InputError(
            f"'{name}' is longer than a disk allows in this script. Keep to its first {fitting} characters."
        )
    if _WINDOWS_DEVICE_NAMES.fullmatch(name.casefold()) or (is_of_die and is_reserved(name)):
        raise InputError(f"'{name}' is kept for another use. Choose a different name.")
    return name


def is_reserved(name: str) -> bool:
    """Return whether dicefab keeps this name for a file of the whole set."""
    return bool(_SET_FILE_NAMES.fullmatch(name.casefold()))


def numbered_names(name: str, stem: str | None = None) -> Iterator[str]:
    """Yield `name`, and then name-2, name-3 and so on. The numbers follow `stem` instead, if one is given."""
    yield name
    yield from (f"{stem or name}-{copy}" for copy in count(2))


def with_default_names(dice: Sequence[tuple[str, str]]) -> list[str]:
    """Return a name for each (kind, name or "") pair. The unnamed become d6, d6-2 and so on."""
    taken = {name.casefold() for _, name in dice}
    names = []
    for kind, name in dice:
        copies = numbered_names(kind or "die")
        names.append(name or next(free for free in copies if free not in taken))
        taken.add(names[-1].casefold())
    return names
