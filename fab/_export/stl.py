"""Binary STL, in millimetres. This module owns numpy-stl."""

import io

import numpy as np
import stl

from fab._base.arrays import Mesh, doubled_areas, unit
from fab._base.checksums import NO_CHECKSUM


class _UndatedMesh(stl.Mesh):
    def get_header(self, name: object) -> str:
        """Return the file's first 80 characters. numpy-stl's hold the time, so no two runs would agree."""
        return f"dicefab, millimetres, {NO_CHECKSUM}".ljust(80)


def stl_bytes(mesh: Mesh) -> bytes:
    """Return a mesh as the content of a binary STL file."""
    corners = mesh.vertices[mesh.triangles]
    facets = np.zeros(len(corners), dtype=stl.Mesh.dtype)
    # numpy-stl would leave its own normals as long as twice the triangle's area.
    facets["normals"], facets["vectors"] = unit(doubled_areas(corners)), corners
    file = io.BytesIO()
    _UndatedMesh(facets, calculate_normals=False).save("die", file, stl.Mode.BINARY, update_normals=False)
    return file.getvalue()
