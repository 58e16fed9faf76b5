"""Reads users' files as bytes or as text, within a limit of size and with any line ending."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from fab._base.errors import InputError, placed

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".ods")
_TYPED_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


class TypedText(NamedTuple):
    """A file's `text`. Unless it `is_unicode`, its letters beyond ASCII may not be those that were typed."""

    text: str
    is_unicode: bool


def is_file(name: str) -> bool:
    """Return whether `name` is a file. A name that the system refuses to look up is not."""
    with suppress(OSError):
        return Path(name).is_file()
    return False


def read_bytes(path: Path, limit: int) -> bytes:
    """Return the whole file, or refuse one that is missing, unreadable or over `limit` bytes."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file. Name a file, not a folder or a device.")
        if path.stat().st_size > limit:
            raise InputError(f"{path} is larger than the limit of {limit / 1e6:g} MB for this kind of file.")
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the name and the folder.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def read_text(path: Path, limit: int, *, exact: bool = False) -> str:
    """Return the text of a file in UTF-8, UTF-16 or UTF-32. Nothing is guessed. Other bytes are replaced,
    which is harmless in a comment. Where they could end up on a die, `exact` refuses them.
    """
    data = read_bytes(path, limit)
    if exact:
        return exact_text(data, path)
    return _normalised(data.decode(json.detect_encoding(data), "replace"), path)


def exact_text(data: bytes, path: Path) -> str:
    """Decode UTF-8, UTF-16 or UTF-32, or refuse the bytes with the line of `path` that is not Unicode."""
    try:
        return _normalised(data.decode(json.detect_encoding(data)), path)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        mistake = InputError("the text is not Unicode. Save it as UTF-8.")
        raise placed(mistake, f"{path}, line {line}", file=path, line=line) from None


def read_typed_text(path: Path, limit: int) -> TypedText:
    """Return the text of a file from a spreadsheet or a notepad, which may also be in Windows-1252.

    Bytes that neither can hold leave the replacement character, which no label may hold.
    """
    import chardet  # slow to load, and only logs and sheets need it

    data = read_bytes(path, limit)
    encoding = (
        chardet.detect(data, include_encodings=_TYPED_ENCODINGS, max_bytes=limit)["encoding"] or "utf-8"
    )
    return TypedText(_normalised(data.decode(encoding, "replace"), path), encoding.lower().startswith("utf"))


def _normalised(text: str, path: Path) -> str:
    """Return the text with Unix line endings and no byte-order mark or padding. Refuse binary data."""
    text = text.rstrip("\0\x1a")  # what old programs pad a file with
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as plain text.")
    return re.sub(r"\r+\n|\r", "\n", text).lstrip("\ufeff")


def is_workbook(path: Path) -> bool:
    """Return whether the file is a spreadsheet that is not text. Refuse a kind that is not read."""
    if path.suffix.lower() in (".xls", ".xlsb", ".numbers"):
        raise InputError(f"{path}: this kind of spreadsheet is not read. Save it as XLSX, ODS or CSV.")
    return path.suffix.lower() in WORKBOOK_SUFFIXES
