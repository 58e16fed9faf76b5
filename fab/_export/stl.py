"""Binary STL, in millimetres.

numpy-stl would stamp the time into the header, and importing it takes a tenth of a d20's whole build.
"""

import numpy as np

from fab._base.arrays import Mesh, doubled_areas, unit
from fab._base.checksums import NO_CHECKSUM

_HEADER = f"dicefab, millimetres, {NO_CHECKSUM}".encode().ljust(80)
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])


def stl_bytes(mesh: Mesh) -> bytes:
    corners = mesh.vertices[mesh.triangles]
    facets = np.zeros(len(corners), dtype=_FACET)
    facets["normal"], facets["corners"] = unit(doubled_areas(corners)), corners
    return _HEADER + len(facets).to_bytes(4, "little") + facets.tobytes()
