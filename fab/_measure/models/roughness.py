"""Sees through the roughness of a scan, whose small triangles each tilt at random."""

import numpy as np

from fab._base.arrays import Floats, Ints, Mesh, cross, doubled_areas
from fab._measure.models.mesh_arrays import unit_or_zero
from fab._measure.models.shells import neighbours_across

_FEWEST_TRIANGLES = 500  # on a coarser mesh, a few micrometres tilt no triangle far
_SMOOTH, _TOO_ROUGH = 5e-4, 0.4  # radians between neighbouring triangles
_PASSES = 24


def surface_normals(mesh: Mesh) -> tuple[Floats, bool]:
    """Return a unit normal (n, 3) for each triangle, and whether the mesh is rough.

    On a rough mesh, each normal is the mean over its triangle's surroundings.
    """
    corners = mesh.vertices[mesh.triangles]
    doubled = doubled_areas(corners)
    normals, areas = unit_or_zero(doubled), np.linalg.norm(doubled, axis=1)
    if _FEWEST_TRIANGLES * (areas @ areas) >= areas.sum() ** 2:  # it is coarse, or has no area
        return normals, False
    across = neighbours_across(mesh.triangles)
    roughness = _roughness(corners, normals, areas, across)
    if not _SMOOTH < roughness < _TOO_ROUGH:
        return normals, False
    for done in range(_PASSES):
        # As the tilts die down, ever gentler bends are left as true edges.
        sharpest = min(max(10 * roughness / (1 + done), 0.03), 0.7)
        is_alike = np.einsum("tx,tsx->ts", normals, normals[across]) > np.cos(sharpest)
        doubled = (doubled + np.einsum("ts,tsx->tx", is_alike, doubled[across])) / 4
        normals = unit_or_zero(doubled)
    return normals, True


def _roughness(corners: Floats, normals: Floats, areas: Floats, across: Ints) -> float:
    """Return the angle in radians by which a third of the surface's edges bend inwards, or more.

    It is 0 for a drawn surface, on which many edges do not bend at all.
    """
    sides = unit_or_zero(np.roll(corners, -1, axis=1) - corners)
    sines = (cross(normals[:, None], normals[across]) * sides).sum(axis=2)
    bends = np.arctan2(sines, np.einsum("tx,tsx->ts", normals, normals[across])).ravel()
    weights = areas.repeat(3)
    inwards = -float(np.quantile(bends, 1 / 3, weights=weights, method="inverted_cdf"))
    return inwards if weights @ (np.abs(bends) < inwards / 20) < 0.1 * weights.sum() else 0.0
