"""Closed-form moments of a blank, with its rounding and its rim."""

import math
from functools import lru_cache

import numpy as np

from fab._base.arrays import Floats, cross, unit
from fab._die.blank import Blank
from fab._die.die import Die
from fab._mass.moments import NOTHING, Moments, mesh_moments, prism_moments
from fab._mass.regions import region_moments
from fab._shapes.frame import Frame
from fab._shapes.polytope import Polytope


@lru_cache(maxsize=32)
def blank_moments(blank: Blank) -> Moments:
    """Return the moments of an unmarked die, with its stock and its rim, at unit density."""
    regions = Die.unmarked(blank).numbered_regions()
    added = (region_moments(region, blank.stock).moved(frame.matrix) for _, frame, region in regions)
    return sum(added, grown_moments(blank, blank.proud))


def grown_moments(blank: Blank, by: float) -> Moments:
    """Return the moments of the finished blank, without any rim, grown by `by` mm."""
    core, radius = blank.grown(by)
    total = mesh_moments(core.vertices, core.triangles)
    return total + _rounding_moments(core, radius) if radius else total


def _rounding_moments(core: Polytope, radius: float) -> Moments:
    """Return what rounding adds to `core`: a slab per face, a wedge per edge and a cone per corner."""
    total = NOTHING
    for normal, corners in zip(core.normals, core.faces, strict=True):
        if corners:
            points = core.vertices[list(corners)]
            frame = Frame(points[0], unit(points[1] - points[0]), normal)
            total += prism_moments([frame.to_face(points)[:, :2]], 0, radius).moved(frame.matrix)
    for edge in core.edges:
        start, end = core.vertices[edge.start], core.vertices[edge.end]
        left, right = core.normals[edge.left], core.normals[edge.right]
        wedge = _wedge_moments(radius, math.acos(left @ right), float(np.linalg.norm(end - start)))
        total += wedge.moved(Frame((start + end) / 2, unit(end - start), unit(left + right)).matrix)
    for vertex, faces in zip(core.vertices, core.vertex_faces, strict=True):
        total += _ball_sector_moments(core.normals[list(faces)], radius).moved(
            np.column_stack([np.eye(3), vertex])
        )
    return total


def _wedge_moments(radius: float, angle: float, length: float) -> Moments:
    """Return the moments of a sector of a cylinder about Y, which opens by `angle` radians towards Z."""
    volume = angle * radius**2 * length / 2
    across, outward = (radius**4 * length / 8 * (angle + sign * math.sin(angle)) for sign in (-1, 1))
    first = np.array([0, 0, 2 / 3 * radius**3 * math.sin(angle / 2) * length])
    return Moments(volume, first, np.diag([across, volume * length**2 / 12, outward]))


def _ball_sector_moments(corners: Floats, radius: float) -> Moments:
    """Return the moments of the part of a ball under a spherical polygon, given its unit corners (n, 3)."""
    following = np.roll(corners, -1, axis=0)
    arcs = np.arccos((corners * following).sum(axis=1))
    inward = unit(cross(corners, following))
    turns = np.arccos(np.clip((inward * np.roll(inward, -1, axis=0)).sum(axis=1), -1, 1))
    solid_angle = math.tau - float(turns.sum())
    rim = inward.T @ ((corners + following) * np.tan(arcs / 2)[:, None])
    second = (solid_angle * np.eye(3) + (rim + rim.T) / 2) / 3
    return Moments(solid_angle * radius**3 / 3, arcs @ inward * radius**4 / 8, second * radius**5 / 5)
