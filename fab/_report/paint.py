"""Tells, for each triangle of a mesh, whether it is body, ink or support."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from fab._base.arrays import Bools, Floats, Ints, doubled_areas
from fab._die.die import BODY, FIRST_REGION, HOLLOW, SUPPORT, Die
from fab._report.view import DieView

SUPPORT_COLOUR = "#a9b0b8"

_MEASURED_DEPTH = 0.03  # mm; a measured face may be this far from its plane
_PARALLEL = 0.9999
_BATCH = 20_000  # triangles compared with every face at once


class Coat(IntEnum):
    """What a triangle is the surface of, which decides its colour."""

    BODY = 0
    INK = 1
    SUPPORT = 2
    CUT = 3  # where a cutaway is sliced; only in the studio's views
    HOLLOW = 4  # the cavity's wall; likewise
    ORNAMENT = 5  # a border, a pattern or a panel that has a colour


@dataclass(frozen=True, eq=False)
class Paint:
    """One entry a triangle: its `Coat`, its nearest face, and whether it is parallel to that face.

    `inks` has the index of its colour among `other_inks`, counted from 1; or 0 if it has its coat's usual
    one.
    """

    coats: Ints
    faces: Ints
    level: Bools
    inks: Ints
    other_inks: tuple[str, ...] = ()


def channels(colours: Sequence[str]) -> Floats:
    """Return a row of red, green and blue, from 0 to 255, for each `#rrggbb`."""
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours], dtype=np.float64)


def palette(view: DieView, painted: Paint) -> tuple[Floats, Ints]:
    """Return the colours (n, 3) as sRGB from 0 to 1, the body's first; and each triangle's index."""
    usual = [view.body_colour, view.ink_colour, SUPPORT_COLOUR]
    chosen = np.where(painted.inks, painted.inks + len(usual) - 1, painted.coats)
    return channels([*usual, *painted.other_inks]) / 255, chosen


def triangle_normals(corners: Floats) -> tuple[Floats, Floats]:
    """Return the unit normals and the areas of triangles (T, 3, 3). One with no area has a zero normal."""
    doubled = doubled_areas(corners)
    lengths = np.linalg.norm(doubled, axis=1)
    return doubled / np.maximum(lengths, 1e-30)[:, None], lengths / 2


def in_shape_frame(view: DieView, points: Floats) -> Floats:
    """Return points (..., 3) of the view's mesh in the shape's frame, with the view's pose undone."""
    undone: Floats = (points - view.pose[:, 3]) @ np.linalg.inv(view.pose[:, :3]).T
    return undone


def paint(view: DieView) -> Paint:
    """Return what each triangle is: by its surface id on a built die, or by the planes of a checked one."""
    if view.die is not None and view.surfaces is not None:
        corners = in_shape_frame(view, view.mesh.vertices)[view.mesh.triangles]
        return _from_description(view.die, corners, view.surfaces, view.ink_colour)
    if view.planes is not None and len(view.planes):
        return _from_planes(view.planes, view.mesh.vertices[view.mesh.triangles])
    plain = np.zeros(len(view.mesh.triangles), dtype=np.int64)
    return Paint(plain, plain, plain != 0, plain)


def with_dark_hollow(view: DieView, painted: Paint) -> Paint:
    """Return the paint with the cavity's wall marked, so that a drain looks like a hole and not a dent."""
    if view.surfaces is None:
        return painted
    return replace(painted, coats=np.where(view.surfaces == HOLLOW, Coat.HOLLOW, painted.coats))


def _nearest_faces(points: Floats, normals: Floats, offsets: Floats) -> tuple[Ints, Floats]:
    """Return the face that each point (n, 3) is least far behind, and its height above that face."""
    batches = np.split(points, range(_BATCH, len(points), _BATCH))
    faces = np.concatenate([(batch @ normals.T - offsets).argmax(axis=1) for batch in batches])
    return faces, (points * normals[faces]).sum(axis=1) - offsets[faces]


def _from_description(die: Die, corners: Floats, surfaces: Ints, usual_ink: str) -> Paint:
    """Paint a built die's triangles (T, 3, 3), in the die's frame, by their surface ids."""
    normals = die.shape.solid.normals
    faces, _ = _nearest_faces(np.einsum("tkx->tx", corners) / 3, normals, die.blank.heights)
    regions = die.numbered_regions
    coats, inks = np.zeros((2, FIRST_REGION + len(regions)), dtype=np.int64)
    coats[SUPPORT] = Coat.SUPPORT
    others: dict[str, int] = {}
    for surface, _, region in regions:
        if region.ink:
            coats[surface] = Coat.INK if region.role == "label" else Coat.ORNAMENT
            if region.role != "label" or region.ink != usual_ink:
                inks[surface] = others.setdefault(region.ink, len(others) + 1)
    level = (triangle_normals(corners)[0] * normals[faces]).sum(axis=1) > _PARALLEL
    surfaces = np.where(surfaces < len(coats), surfaces, BODY)  # a cut through the die has no id
    return Paint(coats[surfaces], faces, level, inks[surfaces], tuple(others))


def _from_planes(planes: Floats, corners: Floats) -> Paint:
    """Paint a checked die's triangles (T, 3, 3): ink is the floors and upright walls off a face's plane."""
    faces, heights = _nearest_faces(corners.mean(axis=1), planes[:, :3], planes[:, 3])
    normals, areas = triangle_normals(corners)
    facing = (normals * planes[faces, :3]).sum(axis=1)
    level = facing > _PARALLEL
    marked = (np.abs(heights) > _MEASURED_DEPTH) & (level | (np.abs(facing) < 0.05))
    if areas[marked & level].sum() > areas.sum() / 2:  # the recesses inside a rim, not marks
        marked[:] = False
    return Paint(np.where(marked, Coat.INK, Coat.BODY), faces, level, np.zeros_like(faces))
