"""Reads OBJ, PLY and OFF, whose faces may be any polygons.

trimesh parses PLY, from bytes. It is not used for the others: it skips what it cannot parse, and splits a
concave face wrongly.
"""

import io
import re
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, takewhile
from typing import Any

import numpy as np
from trimesh.exchange import ply

from fab._base.arrays import Floats, Ints, Mesh, cross, doubled_areas, expand, perpendicular, unit
from fab._base.errors import InputError
from fab._measure.models.mesh_arrays import sums_by_label
from fab._measure.models.parts import check_coordinates, check_triangle_count
from fab._measure.models.shells import welded
from fab._solids.mesh.manifolds import triangles_within

_HEADER_BYTES = 100_000
_PLY_ELEMENT = re.compile(rb"element\s+(\w+)\s+(\d{1,30})\s+((?:property.*\s+)*)")
_PLY_SIZES = {b"char": 1, b"8": 1, b"short": 2, b"16": 2, b"double": 8, b"64": 8}  # bytes; any other has 4
_SPARE_LINES = 1000
_LINE = re.compile(r"(?=\S)(\d{1,12})?.*")  # a face's begins with its number of corners


def read_obj(text: str) -> Mesh:
    """Read the vertices and faces of an OBJ, and nothing else."""
    text = text.replace("\\\n", " ")
    numbers, corners, sizes = array("d"), array("q"), array("q")
    for line in re.finditer(r"^[^\S\n]*([vf])[^\S\n]([^#\n]*)", text, re.MULTILINE | re.IGNORECASE):
        check_triangle_count(max(len(corners) - 2 * len(sizes), len(numbers) // 9, len(line[2]) // 2))
        words = line[2].split()
        if len(words) < 3:
            raise _bad_line(text, line.start(), "three numbers are needed")
        if line[1] in "vV":
            numbers.extend(read_coordinate(word, text, line.start()) for word in words[:3])
            continue
        try:
            ring = [int(word.partition("/")[0]) for word in words]
            corners.extend(index + len(numbers) // 3 if index < 0 else index - 1 for index in ring)
            sizes.append(len(ring))
        except (ValueError, OverflowError):
            raise _bad_line(text, line.start(), "a face is not a list of vertex numbers") from None
    return polygon_mesh(np.array(numbers).reshape(-1, 3), corners, sizes)


def read_coordinate(word: str, text: str, position: int) -> float:
    """Read one number, which stands near `position` in the `text`."""
    try:
        return float(word.replace(",", "."))  # some exporters follow the computer's language
    except ValueError:
        raise _bad_line(text, position, f"'{word[:20]}' is not a number") from None


def _bad_line(text: str, position: int, cause: str) -> InputError:
    """Return the error for a fault at this `position` in the text, with its line."""
    line = text.count("\n", 0, position) + 1
    return InputError(f"near line {line}, {cause}. Export it again.")


def read_ply(data: bytes) -> Mesh:
    """Read a PLY, once its header and its length show that it is whole and within the limits."""
    header, end, _ = data[:_HEADER_BYTES].partition(b"end_header")
    # A comment may be in any encoding, and may hold any word.
    data, header = data[len(header) :], re.sub(rb"(?m)^(comment|obj_info).*\n", b"", header)
    if not end or not header.startswith(b"ply"):
        raise InputError("it is not a PLY file. Download or export it again.")
    counts = {name: int(count) for name, count in re.findall(rb"element\s+(\w+)\s+(\d{1,30})", header)}
    _check_counts(max(counts.values(), default=0), counts.get(b"face", 0))
    if b"format ascii" in header:
        before = sum(counts[name] for name in takewhile(b"face".__ne__, counts))
        _check_lines("PLY", data.decode("latin-1"), sum(counts.values()), before, counts[b"face"])
    else:
        check_triangle_count(counts[b"face"] * (_binary_ply_corners(header, data) - 2))
    with refusing_damage("PLY"):
        found = ply.load_ply(io.BytesIO(header + data), fix_texture=False, skip_materials=True)
        # Its own triangles are fans, which are wrong for a concave face.
        listed = found["metadata"]["_ply_raw"]["face"]["data"]
        if isinstance(listed, dict):
            return mesh_of_rows(found["vertices"], listed.get("vertex_indices", listed.get("vertex_index")))
        return mesh_of_rows(found["vertices"], found["faces"])


def _binary_ply_corners(header: bytes, data: bytes) -> int:
    """Return how many corners the first face has, which trimesh takes for all; or 0 if that is unclear."""
    at = data.find(b"\n") + 1
    for name, count, properties in _PLY_ELEMENT.findall(header):
        for is_list, kind in re.findall(rb"property\s+(list\s+)?(\w+)", properties):
            size = next((size for mark, size in _PLY_SIZES.items() if mark in kind), 4)
            if is_list:
                corners = int.from_bytes(data[at : at + size], "big" if b"big_endian" in header else "little")
                return corners if name == b"face" and corners * int(count) < len(data) else 0
            at += size * (1 if name == b"face" else int(count))
    return 0


def read_off(text: str) -> Mesh:
    """Read the vertices and faces of an OFF, once its lines show that it is whole and within the limits."""
    text = re.sub(r"#.*", "", text)
    header = re.match(r"\s*C?OFF\s*(\d{1,30})\s+(\d{1,30})", text)
    if not header:
        raise InputError("it does not begin as a plain OFF file does. Export it again, or as an STL.")
    points, faces = int(header[1]), int(header[2])
    _check_counts(points, faces)
    _check_lines("OFF", text[header.end() :], points + faces, points, faces)
    rows = [words for line in text[header.end() :].splitlines()[1:] if (words := line.split())]
    with refusing_damage("OFF"):
        rings = [[int(row[at + 1]) for at in range(int(row[0]))] for row in rows[points : points + faces]]
        return mesh_of_rows([row[:3] for row in rows[:points]], rings)


def _check_counts(points: int, faces: int) -> None:
    """Refuse a file whose header promises too much, or no faces."""
    check_triangle_count(max(points // 3, faces))
    if not faces:
        raise InputError("it holds points but no faces. Turn the scan into a mesh, and export that.")


def _check_lines(kind: str, body: str, promised: int, before_faces: int, faces: int) -> None:
    """Refuse a `body` with too few or too many lines for its header, or with too many triangles."""
    most = 2 * promised + _SPARE_LINES  # an OFF may list its edges too
    found = triangles = 0
    for found, line in enumerate(islice(_LINE.finditer(body, body.find("\n") + 1), most), 1):
        if before_faces < found <= before_faces + faces and line[1]:
            triangles += min(int(line[1]), len(line[0]) // 2) - 2
    if not promised <= found < most:
        raise _damaged(kind)
    check_triangle_count(triangles)


@contextmanager
def refusing_damage(kind: str) -> Iterator[None]:
    """Turn any failure of a parser into a message about a damaged file of this `kind`."""
    try:
        yield
    except InputError:
        raise
    except Exception:  # a parser fails in any way on a damaged file
        raise _damaged(kind) from None


def _damaged(kind: str) -> InputError:
    if kind == "PLY":
        return InputError(
            "it is cut short or damaged, or is a binary PLY that mixes triangles with larger faces. "
            "Export it again, with triangles only."
        )
    return InputError(f"it is cut short, damaged or no {kind} file. Download or export it again.")


def mesh_of_rows(points: Any, faces: Any) -> Mesh:
    """Make a welded mesh. `faces` has a row of vertex numbers for each, and the rows may differ in length."""
    if isinstance(faces, np.ndarray) and faces.ndim == 2:
        corners, sizes = faces.ravel(), np.full(len(faces), faces.shape[1])
    else:
        corners, sizes = np.concatenate(faces), np.array([len(face) for face in faces])
    check_triangle_count(len(corners) - 2 * len(sizes))
    return welded(polygon_mesh(np.asarray(points, dtype=np.float64).reshape(-1, 3), corners, sizes))


def polygon_mesh(vertices: Floats, corners: Sequence[int] | Ints, sizes: Sequence[int] | Ints) -> Mesh:
    """Split polygons into triangles. `corners` lists their vertices in turn, `sizes` how many each has."""
    corners, sizes = np.array(corners, dtype=np.int64), np.array(sizes, dtype=np.int64)
    if ((corners < 0) | (corners >= len(vertices))).any():
        raise InputError("a face names a vertex that is not there, so it is damaged. Export it again.")
    starts, counts = np.cumsum(sizes) - sizes, np.maximum(sizes - 2, 0)
    faces, places = expand(counts)  # each triangle's face, and its place in that face's fan
    seconds = starts[faces] + places + 1
    mesh = Mesh(vertices, corners[np.column_stack([starts[faces], seconds, seconds + 1])])
    check_coordinates(mesh)
    if (sizes <= 3).all():
        return mesh
    # A fan from the first corner folds over on a concave face, such as one round a numeral.
    doubled = doubled_areas(vertices[mesh.triangles])
    normals = sums_by_label(faces, doubled)
    firsts = np.cumsum(counts) - counts
    for face in np.unique(faces[(doubled * normals[faces]).sum(axis=1) < 0]):
        ring, normal = corners[starts[face] : starts[face] + sizes[face]], unit(normals[face])
        across = perpendicular(normal)
        split = triangles_within([vertices[ring] @ np.column_stack([across, cross(normal, across)])])
        if len(split) == counts[face]:
            mesh.triangles[firsts[face] : firsts[face] + counts[face]] = ring[split]
    return mesh
