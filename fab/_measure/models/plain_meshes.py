"""STL and OBJ.

General mesh libraries skip what they cannot parse and open the files that an OBJ names. A
measurement must do neither, so these few lines read the geometry and refuse anything doubtful.
"""

import re
from array import array

import numpy as np

from fab._base.arrays import Floats, Mesh
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._measure.models.limits import check_triangle_count, has_usable_coordinates
from fab._measure.models.polygons import polygon_mesh
from fab._measure.models.shells import is_closed

_HEADER = 84
_NO_COUNT = (0, 0xFFFFFFFF)  # left by a writer that never went back to fill it in
_PADDING = b"\0\xff\x1a \r\n"
_AGAIN = "Download or export it again."
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def is_binary_stl(data: bytes) -> bool:
    """Many binary files start with `solid` too, so the first word does not tell."""
    if len(data) == _HEADER + _facet_count(data) * _FACET.itemsize:
        return True
    return b"\0" in data[:1000] and b"facet" not in data[_HEADER:1000].replace(b"\0", b"").lower()


def _facet_count(data: bytes) -> int:
    return int.from_bytes(data[_HEADER - 4 : _HEADER], "little")


def read_binary_stl(data: bytes) -> tuple[Mesh, list[Finding]]:
    """Where the count and the length disagree, only triangles that close prove the file whole."""
    room = max(len(data) - _HEADER, 0) // _FACET.itemsize
    count = _facet_count(data)
    if len(data) < _HEADER or (count > room and count not in _NO_COUNT):
        raise InputError(
            f"its header promises {count:,} triangles but it has room for {room:,}, so it is cut short, "
            f"damaged or no STL. {_AGAIN}"
        )
    filled = -(-max(len(data.rstrip(_PADDING)) - _HEADER, 0) // _FACET.itemsize)
    if count == room or filled <= count <= room:
        return _binary_facets(data, count), []
    if filled <= room and _is_whole(mesh := _binary_facets(data, filled)):
        return mesh, [_unproven_end(f"its header counts {count:,} triangles, but it holds {filled:,}")]
    if count not in _NO_COUNT and _is_whole(mesh := _binary_facets(data, count)):
        extra = len(data) - _HEADER - count * _FACET.itemsize
        return mesh, [_unproven_end(f"{extra:,} bytes after its last triangle were passed over")]
    raise InputError(
        f"its header counts {count:,} triangles, it has room for {room:,}, and they do not close, so it is "
        f"cut short, damaged or no STL. {_AGAIN}"
    )


def _binary_facets(data: bytes, count: int) -> Mesh:
    check_triangle_count(count)
    return _loose_triangles(np.frombuffer(data, _FACET, count, _HEADER)["corners"].astype(np.float64))


def _is_whole(mesh: Mesh) -> bool:
    return len(mesh.triangles) > 3 and has_usable_coordinates(mesh) and is_closed(mesh)


def _unproven_end(fault: str) -> Finding:
    message = f"{fault}. Its surfaces are closed, so it was read. If a part is missing, export it again."
    return Finding("stl-end", "info", message)


def read_ascii_stl(text: str) -> tuple[Mesh, list[Finding]]:
    text = text.lower()
    facets = text.count("endfacet")
    check_triangle_count(facets)
    numbers = array("d")
    for vertex in re.finditer(r"\bloop\s+" + r"vertex\s+(\S+)\s+(\S+)\s+(\S+)\s+" * 3 + "endloop", text):
        numbers.extend(_coordinate(word, text, vertex.start()) for word in vertex.groups())
    if "solid" not in text[:1000]:
        raise InputError("it is not an STL file. Download or export it again.")
    ending = text.rpartition("endfacet")[2]
    if len(numbers) == 9 * facets and not re.search(r"^[^\S\n]*(facet|vertex)\b", ending, re.MULTILINE):
        mesh = _loose_triangles(np.array(numbers))
        if "endsolid" in ending:
            return mesh, []
        if _is_whole(mesh):
            return mesh, [_unproven_end("it lacks its last line, `endsolid`")]
    raise InputError(f"it is cut short, or a facet does not have three corners. {_AGAIN}")


def _loose_triangles(corners: Floats) -> Mesh:
    vertices = corners.reshape(-1, 3)
    return Mesh(vertices, np.arange(len(vertices)).reshape(-1, 3))


def _coordinate(word: str, text: str, position: int) -> float:
    try:
        return float(word.replace(",", "."))  # some exporters follow the computer's language
    except ValueError:
        raise _bad_line(text, position, f"'{word[:20]}' is not a number") from None


def _bad_line(text: str, position: int, cause: str) -> InputError:
    line = text.count("\n", 0, position) + 1
    return InputError(f"near line {line}, {cause}. Export it again.")


def read_obj(text: str) -> Mesh:
    text = text.replace("\\\n", " ")
    numbers, corners, sizes = array("d"), array("q"), array("q")
    for line in re.finditer(r"^[^\S\n]*([vf])[^\S\n]([^#\n]*)", text, re.MULTILINE | re.IGNORECASE):
        check_triangle_count(max(len(corners) - 2 * len(sizes), len(numbers) // 9, len(line[2]) // 2))
        words = line[2].split()
        if len(words) < 3:
            raise _bad_line(text, line.start(), "three numbers are needed")
        if line[1] in "vV":
            numbers.extend(_coordinate(word, text, line.start()) for word in words[:3])
            continue
        try:
            ring = [int(word.partition("/")[0]) for word in words]
            corners.extend(index + len(numbers) // 3 if index < 0 else index - 1 for index in ring)
            sizes.append(len(ring))
        except (ValueError, OverflowError):
            raise _bad_line(text, line.start(), "a face is not a list of vertex numbers") from None
    return polygon_mesh(np.array(numbers).reshape(-1, 3), corners, sizes)
