"""Merges a mesh's triangles into the plane faces that they lie in."""

from typing import NamedTuple

import numpy as np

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


def border_loops(triangles: Ints) -> list[list[int]] | None:
    """Return the loops of vertices round a patch of triangles (T, 3); None if the border touches itself."""
    sides = {side for triangle in triangles.tolist() for side in _sides(triangle)}
    border = sorted(side for side in sides if side[::-1] not in sides)
    following, loops = dict(border), []
    if len(following) < len(border):
        return None
    while following:
        loop = [next(iter(following))]
        while (after := following.pop(loop[-1])) != loop[0]:
            loop.append(after)
        loops.append(loop)
    return loops


def _sides(corners: list[int]) -> list[tuple[int, int]]:
    return list(zip(corners, corners[1:] + corners[:1], strict=True))
