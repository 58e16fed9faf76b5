"""Merges a mesh's triangles into the plane faces that they lie in."""

from itertools import chain
from typing import NamedTuple

import numpy as np
import shapely

from fab._base.arrays import Floats, Ints, Mesh, doubled_areas, unit

_IN_PLANE = 2e-6  # mm


class PlaneFace(NamedTuple):
    """A flat face of a mesh. Each of `loops` lists the indices of vertices, with the face on its left."""

    normal: Floats
    loops: list[list[int]]


def plane_faces(mesh: Mesh) -> list[PlaneFace]:
    """Return a mesh's flat faces, each made of all the neighbouring triangles in one plane."""
    vertices, triangles = mesh
    doubled = doubled_areas(vertices[triangles])
    owner = {side: index for index, sides in enumerate(map(_sides, triangles.tolist())) for side in sides}
    taken, faces = np.zeros(len(triangles), dtype=np.bool_), []
    for seed in np.argsort(-np.linalg.norm(doubled, axis=1), kind="stable").tolist():
        if taken[seed]:
            continue
        normal, members = unit(doubled[seed]), [seed]
        taken[seed] = True
        for member in members:
            for start, end in _sides(triangles[member].tolist()):
                other = owner.get((end, start))
                if other is not None and not taken[other]:
                    heights = (vertices[triangles[other]] - vertices[triangles[seed, 0]]) @ normal
                    if np.abs(heights).max() < _IN_PLANE:
                        taken[other] = True
                        members.append(other)
        if loops := border_loops(triangles[members]):
            faces.append(PlaneFace(normal, loops))
        else:
            faces += [PlaneFace(normal, [triangle]) for triangle in triangles[members].tolist()]
    return faces


def has_crossed_border(vertices: Floats, face: PlaneFace) -> bool:
    """Return whether a flat face's loops cross, as they do where a triangle has been folded over."""
    in_plane = np.delete(np.arange(3), np.abs(face.normal).argmax())
    rings = [vertices[[*loop, loop[0]]][:, in_plane] for loop in face.loops if len(loop) > 3]
    return not shapely.MultiLineString(rings).is_simple


def border_loops(triangles: Ints) -> list[list[int]] | None:
    """Return the `open_loops` of a patch of triangles (T, 3), or None if its border touches itself."""
    loops = open_loops(triangles)
    return loops if len(set(chain(*loops))) == sum(map(len, loops)) else None


def open_loops(triangles: Ints) -> list[list[int]]:
    """Return the loops of vertices round a patch of triangles (T, 3), each with the patch on its left."""
    starts, ends, count = triangles.ravel(), triangles[:, [1, 2, 0]].ravel(), triangles.max(initial=0) + 1
    border = np.sort(np.setdiff1d(starts * count + ends, ends * count + starts, assume_unique=True))
    following: dict[int, list[int]] = {}
    for side in border.tolist():
        following.setdefault(side // int(count), []).append(side % int(count))
    loops = []
    for first, onward in following.items():
        while onward:
            loop = [first]
            while (after := following[loop[-1]].pop()) != first:
                loop.append(after)
            loops.append(loop)
    return loops


def _sides(corners: list[int]) -> list[tuple[int, int]]:
    return list(zip(corners, corners[1:] + corners[:1], strict=True))
