"""Tells dicefab's own files from a user's, by their content alone.

Each file carries a seal: a checksum of the rest of it, in a place that its readers pass over. While that
holds, nobody has edited the file, so a later run may replace it.
"""

import re
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple, TypeAlias

Content: TypeAlias = bytes | Iterable[bytes]

UNSEALED = "dicefab 00000000"


class _Ending(NamedTuple):
    """The last bytes of a kind of file, and what they become with a seal among them."""

    plain: bytes
    with_seal: Callable[[bytes], bytes]


def _png_text(text: bytes) -> bytes:
    chunk = b"tEXtComment\0" + text
    return struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))


_PNG_END, _STEP_END = b"\0\0\0\0IEND\xaeB`\x82", b"END-ISO-10303-21;\n"
_ENDINGS = {
    ".html": _Ending(b"", lambda seal: b"<!-- %s -->\n" % seal),
    ".toml": _Ending(b"", lambda seal: b"\n# By this checksum, %s, dicefab knows of any edit.\n" % seal),
    ".step": _Ending(_STEP_END, lambda seal: b"/* %s */\n" % seal + _STEP_END),
    ".png": _Ending(_PNG_END, lambda seal: _png_text(seal) + _PNG_END),
    ".3mf": _Ending(b"\0\0", lambda seal: struct.pack("<H", len(seal)) + seal),  # the zip's comment
}
# Their writers leave `UNSEALED` in these. Faces' files differ by name, so the name is sealed in too.
_SEALED_WITH_NAME = (".nc", ".dxf", ".svg")
_STL_HEADER_BYTES = 80
_SEAL = re.compile(rb"(dicefab|DICEFAB) [0-9a-fA-F]{8}")
_HEAD_BYTES = 16_000
_MOST_BYTES = 1_000_000_000  # no file of ours is larger
_MARKS = {
    ".stl": rb"^dicefab, millimetres",
    ".step": rb"'2000-01-01T00:00:00'",
    ".3mf": rb'name="Application">dicefab',
    ".png": rb"Software\x00dicefab",
    ".html": rb"<title>(dicefab build|Setup sheet|Casting sheet): ",
    ".csv": rb"^name,[ab]_deg,c_deg,turn_deg",
    ".nc": rb"(?i)\(Caution(:| -) checked in simulation only",
    ".svg": rb'<g id="ENGRAVE" inkscape:groupmode="layer" inkscape:label="ENGRAVE">',
    ".dxf": rb"\$VERSIONGUID\s+2\s+\{0{8}-",
}


def sealed(name: str | PurePath, content: Content) -> Content:
    """`content` with the seal that suits a file of this name. A CSV has no room for one: see `vouching`."""
    path = PurePath(name)
    if ending := _ENDINGS.get(path.suffix.lower()):
        chunks = _with_ending([content] if isinstance(content, bytes) else content, ending)
        return b"".join(chunks) if isinstance(content, bytes) else chunks
    return _sealed_in_place(path, content if isinstance(content, bytes) else b"".join(content))


def vouching(csv: bytes) -> bytes:
    """A comment for the `setup.html` beside a CSV, which seals that CSV."""
    return b"<!-- its table: %s -->\n" % _seal(zlib.crc32(csv))


def is_untouched(path: Path) -> bool:
    """Whether dicefab wrote it, and nobody has changed it since."""
    with suppress(OSError):
        if path.is_symlink() or not path.is_file() or path.stat().st_size > _MOST_BYTES:
            return False
        content, suffix = path.read_bytes(), path.suffix.lower()
        if suffix == ".csv":
            return vouching(content) in path.with_name("setup.html").read_bytes()
        if ending := _ENDINGS.get(suffix):
            unsealed = content[: -len(ending.with_seal(_seal(0)))] + ending.plain
            return sealed(path, unsealed) == content
        has_seal = _SEAL.search(content[:_STL_HEADER_BYTES] if suffix == ".stl" else content)
        return suffix in (".stl", *_SEALED_WITH_NAME) and bool(has_seal) and sealed(path, content) == content
    return False


def _seal(checksum: int) -> bytes:
    return b"dicefab %08x" % checksum


def _with_ending(chunks: Iterable[bytes], ending: _Ending) -> Iterator[bytes]:
    checksum, last = 0, b""
    for chunk in chunks:
        yield last
        checksum, last = zlib.crc32(chunk, checksum), chunk
    yield last.removesuffix(ending.plain) + ending.with_seal(_seal(checksum))


def _sealed_in_place(path: PurePath, content: bytes) -> bytes:
    """Any `UNSEALED`, or earlier seal, in `content` becomes its seal."""
    if path.suffix.lower() == ".stl":
        head, rest, named = content[:_STL_HEADER_BYTES], content[_STL_HEADER_BYTES:], b""
    else:
        head, rest, named = content, b"", path.name.encode(errors="replace")
    blank = _SEAL.sub(rb"\1 00000000", head)
    seal = _seal(zlib.crc32(rest, zlib.crc32(blank, zlib.crc32(named))))
    return _SEAL.sub(lambda found: seal.upper() if found[1].isupper() else seal, blank) + rest


def is_ours(path: Path) -> bool:
    """Whether a build wrote it, though someone may have changed it since."""
    return path.suffix in _MARKS and bool(re.search(_MARKS[path.suffix], _head(path)))


def _head(path: Path) -> bytes:
    with suppress(Exception):  # a stranger's archive can be damaged in any way
        if path.is_file() and path.suffix == ".3mf":
            import zipfile

            with zipfile.ZipFile(path) as archive, archive.open("3D/3dmodel.model") as model:
                return model.read(_HEAD_BYTES)
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_HEAD_BYTES)
    return b""
