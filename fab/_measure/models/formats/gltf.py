"""Reads GLB and glTF through trimesh, once the header shows that the file is safe to give to it."""

import io
import json
from typing import Any

import trimesh

from fab._base.arrays import Mesh
from fab._base.errors import InputError
from fab._measure.models.formats.polygon_files import mesh_of_rows, refusing_damage
from fab._measure.models.parts import MAX_TRIANGLES, check_part_count, check_triangle_count

_GLB_HEADER = 20
_STRIP, _FAN = 5, 6
_MOST_ITEMS = 20 * MAX_TRIANGLES  # split corners, each with a normal, a colour and texture coordinates
_MOST_VALUES = 5_000_000  # in the JSON, where each takes far more memory than text
_COMPRESSIONS = {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"}
_PLAINLY = "Export it without that, or as an STL."


def read_gltf(data: bytes) -> list[Mesh]:
    """Return each piece where the scene puts it, in the file's own numbers. Lines and points are left out."""
    is_binary = data.startswith(b"glTF")
    with refusing_damage("glTF"):
        _check_header(data, is_binary)
        # From a stream, trimesh has no resolver with which to open another file.
        kind = "glb" if is_binary else "gltf"
        pieces = trimesh.load_scene(io.BytesIO(data), kind, skip_materials=True, process=False).dump()
        return [
            mesh_of_rows(each.vertices, each.faces) for each in pieces if isinstance(each, trimesh.Trimesh)
        ]


def _check_header(data: bytes, is_binary: bool) -> None:
    """Refuse a file that is past the limits, or that stores its mesh in a way that is not read."""
    if is_binary:
        data = data[_GLB_HEADER : _GLB_HEADER + int.from_bytes(data[12:16], "little")]
    if sum(map(data.count, (b",", b"[", b"{"))) > _MOST_VALUES:
        raise InputError(
            f"it lists more than the limit of {_MOST_VALUES:,} values. Export the die alone, or as an STL."
        )
    header = json.loads(data)
    if str(header["asset"]["version"]).partition(".")[0] != "2":
        raise InputError("it is not of glTF version 2. Export it again, or as an STL.")
    if _COMPRESSIONS & set(header.get("extensionsRequired", ())):
        raise InputError(f"its mesh is compressed, with Draco or meshopt. {_PLAINLY}")
    for buffer in header.get("buffers", ()):
        if "uri" in buffer and not (buffer["uri"].startswith("data:") and "base64," in buffer["uri"]):
            raise InputError(
                "its mesh is kept in another file, and no file that a model names is opened. "
                "Export it as one GLB file."
            )
    accessors, nodes = header.get("accessors", []), header.get("nodes", [])
    meshes = [mesh["primitives"] for mesh in header.get("meshes", ())]
    shown = [meshes[node["mesh"]] for node in nodes if "mesh" in node]
    check_part_count(max(len(nodes), sum(map(len, meshes)), sum(map(len, shown))))
    check_triangle_count(sum(abs(each["count"]) for each in accessors) * MAX_TRIANGLES // _MOST_ITEMS)
    for pieces in (meshes, shown):
        check_triangle_count(sum(_triangle_count(piece, accessors) for mesh in pieces for piece in mesh))
    _check_nodes(nodes, header.get("meshes", []))


def _triangle_count(piece: dict[str, Any], accessors: list[dict[str, Any]]) -> int:
    """Return a piece's triangles, or a third of its points if that is more. Refuses any that is misread."""
    points = accessors[piece["attributes"]["POSITION"]]
    corners = accessors[piece["indices"]] if "indices" in piece else points
    if piece.get("mode") == _FAN:
        raise InputError(f"it is drawn in triangle fans. {_PLAINLY}")
    if any(
        "sparse" in each or "bufferView" not in each or each.get("normalized") for each in (points, corners)
    ):
        raise InputError(f"its points are stored in a sparse or quantised form. {_PLAINLY}")
    return int(max(corners["count"] // (1 if piece.get("mode") == _STRIP else 3), points["count"] // 3))


def _check_nodes(nodes: list[dict[str, Any]], meshes: list[dict[str, Any]]) -> None:
    """Refuse a scene that trimesh would place or shape wrongly."""
    children = [child for node in nodes for child in node.get("children", ())]
    if len(set(children)) < len(children):
        raise InputError("one of its objects has two parents, so it is damaged. Export it again.")
    for node in nodes:
        if "camera" in node and ("mesh" in node or node.get("children")):
            raise InputError(f"an object in it hangs from a camera. {_PLAINLY}")
        if "EXT_mesh_gpu_instancing" in node.get("extensions", ()):
            raise InputError(f"it repeats its objects by GPU instancing. {_PLAINLY}")
        usual_weights = meshes[node["mesh"]].get("weights", ()) if "mesh" in node else ()
        if "mesh" in node and ("skin" in node or any(node.get("weights", usual_weights))):
            raise InputError(f"its shape is changed by a skeleton or a shape key. {_PLAINLY}")
