"""Reads STL. Mesh libraries take a file that is cut short for a whole one, which a measurement must not."""

import math
import re
from array import array

import numpy as np

from fab._base.arrays import Floats, Mesh
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._measure.models.formats.polygon_files import read_coordinate
from fab._measure.models.parts import MAX_COORDINATE, ModelPart, check_triangle_count
from fab._measure.models.shells import find_shells

_HEADER = 84
_NO_COUNT = (0, 0xFFFFFFFF)  # left by a writer that never went back to fill it in
_PADDING = b"\0\xff\x1a \r\n"
_AGAIN = "Download or export it again."
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def is_binary_stl(data: bytes) -> bool:
    """Tell a binary STL by its length or its zero bytes, since many start with `solid` too."""
    if len(data) == _HEADER + _facet_count(data) * _FACET.itemsize:
        return True
    return b"\0" in data[:1000] and b"facet" not in data[_HEADER:1000].replace(b"\0", b"").lower()


def _facet_count(data: bytes) -> int:
    """Return the number of triangles that a binary STL's header promises."""
    return int.from_bytes(data[_HEADER - 4 : _HEADER], "little")


def read_binary_stl(data: bytes) -> tuple[Mesh, list[Finding]]:
    """Read a binary STL. Where its count and its length disagree, it is read only if its triangles close."""
    room = max(len(data) - _HEADER, 0) // _FACET.itemsize
    count = _facet_count(data)
    if len(data) < _HEADER or (count > room and count not in _NO_COUNT):
        raise InputError(
            f"its header promises {count:,} triangles but it has room for {room:,}, so it is cut short, "
            f"damaged or no STL. {_AGAIN}"
        )
    filled = math.ceil(max(len(data.rstrip(_PADDING)) - _HEADER, 0) / _FACET.itemsize)
    if count == room or filled <= count <= room:
        return _read_facets(data, count), []
    if filled <= room and _is_closed(mesh := _read_facets(data, filled)):
        return mesh, [_odd_ending(f"its header counts {count:,} triangles, but it holds {filled:,}")]
    if count not in _NO_COUNT and _is_closed(mesh := _read_facets(data, count)):
        extra = len(data) - _HEADER - count * _FACET.itemsize
        return mesh, [_odd_ending(f"{extra:,} bytes after its last triangle were passed over")]
    raise InputError(
        f"its header counts {count:,} triangles, it has room for {room:,}, and they do not close, so it is "
        f"cut short, damaged or no STL. {_AGAIN}"
    )


def _read_facets(data: bytes, count: int) -> Mesh:
    check_triangle_count(count)
    return _loose_triangles(np.frombuffer(data, _FACET, count, _HEADER)["corners"].astype(np.float64))


def _is_closed(mesh: Mesh) -> bool:
    """Whether it has usable coordinates and no hole, whichever way its triangles face."""
    is_usable = len(mesh.triangles) > 3 and (np.abs(mesh.vertices) < MAX_COORDINATE).all()
    return bool(is_usable) and not any(shell.patched_share for shell in find_shells([ModelPart(mesh)]))


def _odd_ending(fault: str) -> Finding:
    """Return the finding for a file that was read in spite of this `fault` in its ending."""
    message = f"{fault}. Its surfaces are closed, so it was read. If a part is missing, export it again."
    return Finding("stl-end", "info", message)


def read_ascii_stl(text: str) -> tuple[Mesh, list[Finding]]:
    """Read an ASCII STL. One that lacks its last line is read only if its triangles close."""
    text = text.lower()
    facets = text.count("endfacet")
    check_triangle_count(facets)
    numbers = array("d")
    for vertex in re.finditer(r"\bloop\s+" + r"vertex\s+(\S+)\s+(\S+)\s+(\S+)\s+" * 3 + "endloop", text):
        numbers.extend(read_coordinate(word, text, vertex.start()) for word in vertex.groups())
    if "solid" not in text[:1000]:
        raise InputError("it is not an STL file. Download or export it again.")
    ending = text.rpartition("endfacet")[2]
    if len(numbers) == 9 * facets and not re.search(r"^[^\S\n]*(facet|vertex)\b", ending, re.MULTILINE):
        mesh = _loose_triangles(np.array(numbers))
        if "endsolid" in ending:
            return mesh, []
        if _is_closed(mesh):
            return mesh, [_odd_ending("it lacks its last line, `endsolid`")]
    raise InputError(f"it is cut short, or a facet does not have three corners. {_AGAIN}")


def _loose_triangles(corners: Floats) -> Mesh:
    """Make a mesh in which each triangle has three vertices of its own."""
    vertices = corners.reshape(-1, 3)
    return Mesh(vertices, np.arange(len(vertices)).reshape(-1, 3))
