"""Turns the elements that htpy builds, and escapes, into the bytes of an HTML or SVG file."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from urllib.parse import quote

import htpy as h

# XML and HTML forbid these even when they are escaped; the last two ranges would reorder the text round them.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]")
_CHUNKS_AT_ONCE = 500


def encoded(element: h.Renderable) -> Iterator[bytes]:
    """Yield an element's markup as UTF-8, piece by piece, so that a long page is never in memory at once."""
    chunks = element.iter_chunks()
    while some := list(islice(chunks, _CHUNKS_AT_ONCE)):
        yield _UNSAFE.sub(" ", "".join(some)).encode()
    yield b"\n"


def svg_file(root: h.Element) -> bytes:
    """Return the content of an SVG file, given its `svg` element."""
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + b"".join(encoded(root))


def file_link(path: str, text: str | None = None) -> h.Element:
    """Return a link to a file beside the page. It is quoted, so that a colon cannot make it an address."""
    return h.a(href=quote(path))[text or path]


def joined(elements: Iterable[h.Element], separator: str) -> list[h.Node]:
    """Return the elements with `separator` between each two."""
    return [[separator if place else None, element] for place, element in enumerate(elements)]
