"""Meshes of blanks."""

import math
from functools import lru_cache

import numpy as np
from manifold3d import Manifold

from fab._base.arrays import Floats, Mesh, unit
from fab._die.blank import Blank
from fab._outline.contours import CHORD_TOLERANCE
from fab._shapes.polytope import Polytope
from fab._solids.mesh.manifolds import to_solid


@lru_cache(maxsize=8)
def convex_solid(blank: Blank, grown_by: float) -> Manifold:
    """Return the finished blank, without any rim, grown by `grown_by` mm."""
    core, radius = blank.grown(grown_by)
    if not radius:
        return to_solid(Mesh(core.vertices, core.triangles))
    # The more of the die is round, the finer it must be to keep the volume.
    step = min(arc_step(radius), 0.02 + 0.018 * blank.inradius / radius)
    patches = [
        vertex + radius * _corner_patch(core, list(faces), step)
        for vertex, faces in zip(core.vertices, core.vertex_faces, strict=True)
    ]
    points, sides = np.concatenate(patches), blank.shape.sides
    # Between faces that are nearly level with each other, a swollen point may stand just proud of one.
    heights = points @ core.normals[:sides].T - (core.offsets[:sides] + radius)
    excess = heights.max(axis=1, keepdims=True)
    points -= np.where(excess > 1e-9, 2 * excess, 0) * core.normals[heights.argmax(axis=1)]
    return Manifold.hull_points(points)


def arc_step(radius: float) -> float:
    """Return the angle in radians that one facet may span on a round surface of this radius in mm."""
    return min(0.2, math.sqrt(4 * CHORD_TOLERANCE / radius))


def arc_swell(angle: float, chords: int) -> Floats:
    """Return radii (chords + 1,) for a unit arc's points, ends fixed, whose chords enclose the arc's area."""
    swell = np.full(chords + 1, 1 + (angle / chords) ** 2 / 12 * chords / (chords - 1))
    swell[[0, -1]] = 1
    return swell


def _corner_patch(core: Polytope, faces: list[int], step: float) -> Floats:
    """Return points (n, 3) on the unit sphere between the normals of these faces, `step` radians apart.

    The normals themselves are among them, so every face keeps its exact plane; a stock sphere would sink the
    faces unevenly. The others swell a little, to keep the volume.
    """
    normals = core.normals[faces]
    middle = unit(normals.sum(axis=0))
    reach = math.acos((normals @ middle).min())
    rings = math.ceil(reach / step)
    border, inside = [], [middle[None]]
    for start, end in zip(normals, np.roll(normals, -1, axis=0), strict=True):
        angle = math.acos(start @ end)
        chords = max(2, math.ceil(angle / step - 1e-6))
        border.append((_slerp(start, end, chords) * arc_swell(angle, chords)[:, None])[:-1])
        spokes = _slerp(middle, start, rings), _slerp(middle, end, rings)
        for ring in range(1, rings):
            inside.append(_slerp(spokes[0][ring], spokes[1][ring], math.ceil(chords * ring / rings))[:-1])
    directions = np.concatenate(inside)
    swell = np.minimum(
        1 + (step**2 + (reach / rings) ** 2) / 18, 1 / np.sqrt((directions @ normals.T).max(axis=1))
    )
    return np.concatenate([*border, directions * swell[:, None]])


def _slerp(start: Floats, end: Floats, chords: int) -> Floats:
    """Return evenly spaced points (chords + 1, 3) on the great circle between two unit vectors."""
    angles = np.linspace(0, math.acos(start @ end), chords + 1)
    return unit(np.outer(np.sin(angles[::-1]), start) + np.outer(np.sin(angles), end))
