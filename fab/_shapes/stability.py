"""Which faces a convex solid can lie on. It is plain geometry, and needs no simulator."""

import numpy as np

from fab._base.arrays import Floats, cross, unit
from fab._shapes.polytope import Polytope

# A facet of a curve holds a die only if it is this wide. Tipping off less lifts a 20 mm die by 2 um.
FACET_FOOTING = 0.02
_FLAT_FOOTING = 1e-7


def footings(solid: Polytope, centroid: Floats, first_facet: int | None = None) -> Floats:
    """Return, for each face, the tangent of the least tilt that tips the solid off it; negative if it falls.

    Rocking from one facet of a curve to another as low is no way off: a thick coin stays on its rim.
    """
    start, end, left, right = np.array(solid.edges).T
    faces = np.concatenate([left, right])
    starts, ends = (solid.vertices[np.concatenate(pair)] for pair in ((start, end), (end, start)))
    inside = (unit(cross(ends - starts, solid.normals[faces])) * (starts - centroid)).sum(axis=1)
    heights = solid.offsets - solid.normals @ centroid
    if first_facet is not None:
        is_level = (np.minimum(left, right) >= first_facet) & np.isclose(heights[left], heights[right], 1e-9)
        inside[np.tile(is_level, 2) & (inside > 0)] = np.inf
    least = np.where([bool(face) for face in solid.faces], np.inf, -np.inf)
    np.minimum.at(least, faces, inside)
    tangents: Floats = least / heights
    return tangents


def stable_faces(solid: Polytope, centroid: Floats, first_facet: int | None = None) -> list[int]:
    """Return the faces that the solid can rest on. Faces from `first_facet` on stand for a curve."""
    needed = np.full(len(solid.faces), _FLAT_FOOTING)
    if first_facet is not None:
        needed[first_facet:] = FACET_FOOTING
    return np.flatnonzero(footings(solid, centroid, first_facet) > needed).tolist()
