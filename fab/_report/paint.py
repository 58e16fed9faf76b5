"""Tells, for each triangle of a mesh, whether it is body, ink or support."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from fab._base.arrays import Floats, Ints, doubled_areas
from fab._die.die import HOLLOW, SUPPORT, Die
from fab._report.colouring import channels
from fab._report.view import DieView

SUPPORT_COLOUR = "#a9b0b8"

_MEASURED_DEPTH = 0.03  # mm; a measured face may be this far from its plane
_PARALLEL = 0.9999
_BATCH = 20_000  # triangles compared with every face at once


class Coat(IntEnum):
    BODY = 0
    INK = 1
    SUPPORT = 2
    CUT = 3  # these two are only in the studio's views
    HOLLOW = 4


@dataclass(frozen=True, eq=False)
class Paint:
    """One entry a triangle: its `Coat`, its nearest face, and whether it is parallel to that face."""

    coats: Ints
    faces: Ints
    level: NDArray[np.bool_]


def palette(view: DieView) -> Floats:
    """The colour of each `Coat`, as sRGB from 0 to 1."""
    colours = view.body_colour, view.ink_colour, SUPPORT_COLOUR
    return channels(colours) / 255


def triangle_normals(corners: Floats) -> tuple[Floats, Floats]:
    """Unit normals and areas of triangles (T, 3, 3). One without area gets a zero normal."""
    doubled = doubled_areas(corners)
    lengths = np.linalg.norm(doubled, axis=1)
    return doubled / np.maximum(lengths, 1e-30)[:, None], lengths / 2


def in_shape_frame(view: DieView, points: Floats) -> Floats:
    """Undo the view's pose."""
    undone: Floats = (points - view.pose[:, 3]) @ np.linalg.inv(view.pose[:, :3]).T
    return undone


def paint(view: DieView) -> Paint:
    """From the ids of a built die's triangles, or else from the planes of a checked die's faces."""
    if view.die is not None and view.surfaces is not None:
        corners = in_shape_frame(view, view.mesh.vertices)[view.mesh.triangles]
        return _from_description(view.die, corners, view.surfaces)
    if view.planes is not None and len(view.planes):
        return _from_planes(view.planes, view.mesh.vertices[view.mesh.triangles])
    plain = np.zeros(len(view.mesh.triangles), dtype=np.int64)
    return Paint(plain, plain, plain != 0)


def with_dark_hollow(view: DieView, painted: Paint) -> Paint:
    """So that a drain looks like a hole, rather than a dent."""
    if view.surfaces is None:
        return painted
    return replace(painted, coats=np.where(view.surfaces == HOLLOW, Coat.HOLLOW, painted.coats))


def _nearest_faces(points: Floats, normals: Floats, offsets: Floats) -> tuple[Ints, Floats]:
    """The face that each point is least far behind, and its height above that face."""
    batches = range(0, len(points), _BATCH)
    faces = np.concatenate(
        [(points[at : at + _BATCH] @ normals.T - offsets).argmax(axis=1) for at in batches]
    )
    return faces, (points * normals[faces]).sum(axis=1) - offsets[faces]


def _from_description(die: Die, corners: Floats, surfaces: Ints) -> Paint:
    """`corners` (T, 3, 3) are in the die's frame."""
    normals = die.shape.solid.normals
    faces, _ = _nearest_faces(corners.mean(axis=1), normals, die.blank.heights)
    inked = [surface for surface, _, region in die.numbered_regions() if region.ink]
    coats = np.select([np.isin(surfaces, inked), surfaces == SUPPORT], [Coat.INK, Coat.SUPPORT], Coat.BODY)
    return Paint(coats, faces, (triangle_normals(corners)[0] * normals[faces]).sum(axis=1) > _PARALLEL)


def _from_planes(planes: Floats, corners: Floats) -> Paint:
    """With no description, marks are the level floors and upright walls that lie off a face's plane."""
    faces, heights = _nearest_faces(corners.mean(axis=1), planes[:, :3], planes[:, 3])
    normals, areas = triangle_normals(corners)
    facing = (normals * planes[faces, :3]).sum(axis=1)
    level = facing > _PARALLEL
    marked = (np.abs(heights) > _MEASURED_DEPTH) & (level | (np.abs(facing) < 0.05))
    if areas[marked & level].sum() > areas.sum() / 2:  # the recesses inside a rim, not marks
        marked[:] = False
    return Paint(np.where(marked, Coat.INK, Coat.BODY), faces, level)
