"""Tells dicefab's own files from a user's, by their content alone.

Each file carries a checksum of the rest of it, in a place that its readers pass over. While that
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

NO_CHECKSUM = "dicefab 00000000"


class _Ending(NamedTuple):
    """The last bytes of a kind of file, and what they become with a checksum among them."""

    plain: bytes
    with_checksum: Callable[[bytes], bytes]


def _png_text(text: bytes) -> bytes:
    """Return a PNG chunk that holds `text` as a comment."""
    chunk = b"tEXtComment\0" + text
    return struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))


_PNG_END, _STEP_END = b"\0\0\0\0IEND\xaeB`\x82", b"END-ISO-10303-21;\n"
_ENDINGS = {
    ".html": _Ending(b"", lambda checksum: b"<!-- %s -->\n" % checksum),
    ".toml": _Ending(
        b"", lambda checksum: b"\n# By this checksum, %s, dicefab knows of any edit.\n" % checksum
    ),
    ".step": _Ending(_STEP_END, lambda checksum: b"/* %s */\n" % checksum + _STEP_END),
    ".png": _Ending(_PNG_END, lambda checksum: _png_text(checksum) + _PNG_END),
    # A zip ends with the length of its comment, and then the comment.
    ".3mf": _Ending(b"\0\0", lambda checksum: struct.pack("<H", len(checksum)) + checksum),
}
# Their writers leave `NO_CHECKSUM` in these. Faces' files differ by name, so the checksum covers the name.
_WITH_PLACEHOLDER = (".nc", ".dxf", ".svg", ".pdf")
_STL_HEADER_BYTES = 80
_CHECKSUM = re.compile(rb"(dicefab|DICEFAB) [0-9a-fA-F]{8}")
_HEAD_BYTES = 16_000
_MOST_BYTES = 1_000_000_000  # no file of ours is larger
# What the start of each kind of file holds if we wrote it, even after an edit.
_SIGNATURES = {
    ".stl": rb"^dicefab, millimetres",
    ".step": rb"'2000-01-01T00:00:00'",
    ".3mf": rb'name="Application">dicefab',
    ".pdf": rb"/Creator \(dicefab\)",
    ".png": rb"Software\x00dicefab",
    ".html": rb"<title>(dicefab build|(Setup|Mill setup|Laser setup) sheet|Casting sheet|Start here): ",
    ".csv": rb"^name,[ab]_deg,c_deg,turn_deg",
    ".nc": rb"(?i)\(Caution(:| -) checked in simulation only",
    ".svg": rb'<g id="ENGRAVE" inkscape:groupmode="layer" inkscape:label="ENGRAVE">',
    ".dxf": rb"\$VERSIONGUID\s+2\s+\{0{8}-",
}


def chunks_of(content: Content) -> Iterable[bytes]:
    """Return a file's content as pieces to write in turn, whether it is given whole or in pieces."""
    return [content] if isinstance(content, bytes) else content


def with_checksum(name: str | PurePath, content: Content) -> Content:
    """Return `content` with the checksum that suits a file of this name. A CSV has no room for one."""
    path = PurePath(name)
    if ending := _ENDINGS.get(path.suffix.lower()):
        chunks = _with_ending(chunks_of(content), ending)
        return b"".join(chunks) if isinstance(content, bytes) else chunks
    return _filled_in(path, b"".join(chunks_of(content)))


def checksum_comment(csv: bytes) -> bytes:
    """Return a comment that holds a CSV's checksum, for the `setup.html` beside it."""
    return b"<!-- its table: %s -->\n" % _checksum_text(zlib.crc32(csv))


def is_untouched(path: Path) -> bool:
    """Return whether dicefab wrote this file, and nobody has changed it since."""
    with suppress(OSError):
        if path.is_symlink() or not path.is_file() or path.stat().st_size > _MOST_BYTES:
            return False
        content, suffix = path.read_bytes(), path.suffix.lower()
        if suffix == ".csv":
            return checksum_comment(content) in path.with_name("setup.html").read_bytes()
        if ending := _ENDINGS.get(suffix):
            plain = content[: -len(ending.with_checksum(_checksum_text(0)))] + ending.plain
            return with_checksum(path, plain) == content
        if suffix in (".stl", *_WITH_PLACEHOLDER):
            has_checksum = _CHECKSUM.search(content[:_STL_HEADER_BYTES] if suffix == ".stl" else content)
            return bool(has_checksum) and with_checksum(path, content) == content
    return False


def _checksum_text(crc: int) -> bytes:
    return b"dicefab %08x" % crc


def _with_ending(chunks: Iterable[bytes], ending: _Ending) -> Iterator[bytes]:
    """Yield a file's chunks, with the checksum of them all worked into its ending."""
    crc, last = 0, b""
    for chunk in chunks:
        yield last
        crc, last = zlib.crc32(chunk, crc), chunk
    yield last.removesuffix(ending.plain) + ending.with_checksum(_checksum_text(crc))


def _filled_in(path: PurePath, content: bytes) -> bytes:
    """Return `content` with its checksum in place of any `NO_CHECKSUM` or earlier checksum."""
    if path.suffix.lower() == ".stl":
        head, rest, named = content[:_STL_HEADER_BYTES], content[_STL_HEADER_BYTES:], b""
    else:
        head, rest, named = content, b"", path.name.encode(errors="replace")
    blank = _CHECKSUM.sub(rb"\1 00000000", head)
    checksum = _checksum_text(zlib.crc32(rest, zlib.crc32(blank, zlib.crc32(named))))
    return _CHECKSUM.sub(lambda found: checksum.upper() if found[1].isupper() else checksum, blank) + rest


def is_ours(path: Path) -> bool:
    """Return whether a build wrote this file, though someone may have changed it since."""
    return path.suffix in _SIGNATURES and bool(re.search(_SIGNATURES[path.suffix], _head(path)))


def _head(path: Path) -> bytes:
    """Return the start of a file, or of the model inside a 3MF; nothing if it cannot be read."""
    with suppress(Exception):  # a stranger's archive can be damaged in any way
        if path.is_file() and path.suffix == ".3mf":
            import zipfile

            with zipfile.ZipFile(path) as archive, archive.open("3D/3dmodel.model") as model:
                return model.read(_HEAD_BYTES)
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_HEAD_BYTES)
    return b""
