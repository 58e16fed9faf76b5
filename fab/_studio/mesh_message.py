"""The binary message that carries meshes to the page."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fab._report.scene import PackedMesh


def mesh_message(heading: dict[str, Any], meshes: Sequence["PackedMesh"] = ()) -> bytes:
    """Join a JSON heading's length (4 bytes), the heading, and the meshes that it counts. The heading is
    padded to a multiple of 4 bytes, so that the page can read the arrays in place.
    """
    counts = [{"vertices": mesh.vertices, "triangles": mesh.triangles} for mesh in meshes]
    text = json.dumps(heading | {"meshes": counts}, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    return b"".join([len(text).to_bytes(4, "little"), text, *(mesh.content for mesh in meshes)])
