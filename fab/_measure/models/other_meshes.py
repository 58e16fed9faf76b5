"""GLB, glTF and PLY, through trimesh; and OFF.

trimesh's parsers are called on bytes and given no resolver, so they can open nothing that a file names.
"""

import io
import re
from collections.abc import Callable, Iterator
from itertools import islice, takewhile
from typing import Any, TypeVar

import numpy as np

from fab._base.arrays import Floats, Mesh
from fab._base.errors import InputError
from fab._measure.models.gltf_header import check_header
from fab._measure.models.limits import check_triangle_count
from fab._measure.models.polygons import polygon_mesh
from fab._measure.models.shells import welded

_Parsed = TypeVar("_Parsed")
_HEADER_BYTES = 100_000
_PLY_ELEMENT = re.compile(rb"element\s+(\w+)\s+(\d{1,30})\s+((?:property.*\s+)*)")
_PLY_SIZES = {b"char": 1, b"8": 1, b"short": 2, b"16": 2, b"double": 8, b"64": 8}  # bytes; any other has 4
_SPARE_LINES = 1000
_LINE = re.compile(r"(?=\S)(\d{1,12})?.*")  # a face's begins with its number of corners


def read_gltf(data: bytes) -> list[Mesh]:
    """Each piece where the scene puts it, in the file's own numbers."""
    is_binary = data.startswith(b"glTF")
    _parsed("glTF", lambda: check_header(data, is_binary))
    from trimesh.exchange.gltf import load_glb, load_gltf

    load = load_glb if is_binary else load_gltf
    return _parsed("glTF", lambda: list(_placed(load(io.BytesIO(data), skip_materials=True))))


def read_ply(data: bytes) -> Mesh:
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
    from trimesh.exchange.ply import load_ply

    def load() -> Mesh:
        found = load_ply(io.BytesIO(header + data), fix_texture=False, skip_materials=True)
        # Its own triangles are fans, which are wrong for a concave face.
        listed = found["metadata"]["_ply_raw"]["face"]["data"]
        if isinstance(listed, dict):
            return _mesh(found["vertices"], listed.get("vertex_indices", listed.get("vertex_index")))
        return _mesh(found["vertices"], found["faces"])

    return _parsed("PLY", load)


def _binary_ply_corners(header: bytes, data: bytes) -> int:
    """Of the first face, which trimesh takes for all. 0 if another list comes before it."""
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
    text = re.sub(r"#.*", "", text)
    header = re.match(r"\s*C?OFF\s*(\d{1,30})\s+(\d{1,30})", text)
    if not header:
        raise InputError("it does not begin as a plain OFF file does. Export it again, or as an STL.")
    points, faces = int(header[1]), int(header[2])
    _check_counts(points, faces)
    _check_lines("OFF", text[header.end() :], points + faces, points, faces)
    rows = [words for line in text[header.end() :].splitlines()[1:] if (words := line.split())]

    def load() -> Mesh:
        rings = [
            [int(row[place + 1]) for place in range(int(row[0]))] for row in rows[points : points + faces]
        ]
        return _mesh([row[:3] for row in rows[:points]], rings)

    return _parsed("OFF", load)


def _check_counts(points: int, faces: int) -> None:
    check_triangle_count(max(points // 3, faces))
    if not faces:
        raise InputError("it holds points but no faces. Turn the scan into a mesh, and export that.")


def _check_lines(kind: str, body: str, promised: int, before_faces: int, faces: int) -> None:
    """trimesh returns what there is of a file that is cut short, and parses all of one that runs on."""
    most = 2 * promised + _SPARE_LINES  # an OFF may list its edges too
    found = triangles = 0
    for found, line in enumerate(islice(_LINE.finditer(body, body.find("\n") + 1), most), 1):
        if before_faces < found <= before_faces + faces and line[1]:
            triangles += min(int(line[1]), len(line[0]) // 2) - 2
    if not promised <= found < most:
        raise _damaged(kind)
    check_triangle_count(triangles)


def _parsed(kind: str, parse: Callable[[], _Parsed]) -> _Parsed:
    try:
        return parse()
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


def _mesh(points: Any, faces: Any) -> Mesh:
    """`faces` has a row of vertex numbers for each, and the rows may differ in length."""
    if isinstance(faces, np.ndarray) and faces.ndim == 2:
        corners, sizes = faces.ravel(), np.full(len(faces), faces.shape[1])
    else:
        corners, sizes = np.concatenate(faces), np.array([len(face) for face in faces])
    check_triangle_count(len(corners) - 2 * len(sizes))
    return welded(polygon_mesh(np.asarray(points, dtype=np.float64).reshape(-1, 3), corners, sizes))


def _placed(scene: dict[str, Any]) -> Iterator[Mesh]:
    """Parents come before their children in the graph. Lines and points are no part of a solid."""
    poses: dict[str, Floats] = {scene["base_frame"]: np.eye(4)}
    for edge in scene["graph"]:
        pose = poses[edge["frame_to"]] = poses[edge["frame_from"]] @ edge["matrix"]
        found = scene["geometry"].get(edge.get("geometry"), {})
        if "faces" in found:
            vertices, triangles = _mesh(found["vertices"], found["faces"])
            is_mirrored = np.linalg.det(pose[:3, :3]) < 0
            yield Mesh(vertices @ pose[:3, :3].T + pose[:3, 3], triangles[:, :: -1 if is_mirrored else 1])
