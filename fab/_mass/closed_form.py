"""Closed-form moments of a die: its blank, its labels, and any cavity with its drains and plugs."""

import math
from functools import lru_cache

import numpy as np

from fab._base.arrays import Floats, cross, unit
from fab._die.blank import Blank
from fab._die.die import Die, Drain, Face
from fab._mass.moments import NOTHING, Moments, mesh_moments, prism_moments
from fab._mass.regions import region_moments
from fab._shapes.convex_area import ConvexArea
from fab._shapes.frame import Frame
from fab._shapes.polytope import Polytope, from_planes


def die_moments(die: Die) -> Moments:
    """Return the moments of the die as it is made, with any stock and rim, at unit density."""
    solid = sum((face_moments(face, die.blank.stock) for face in die.faces), blank_moments(die.blank))
    return solid - cavity_moments(die) - drain_moments(die, die.blank.stock)


def face_moments(face: Face, stock: float = 0.0) -> Moments:
    """Return what a face's labels add to the blank, in the die's frame. Pockets count as negative."""
    return sum((region_moments(region, stock) for region in face.regions), NOTHING).moved(face.frame.matrix)


def cavity_moments(die: Die) -> Moments:
    """Return the moments of the die's hollow, which are zero for a solid die."""
    return grown_moments(die.blank, -die.cavity.wall) if die.cavity else NOTHING


def drain_moments(die: Die, stock: float = 0.0) -> Moments:
    """Return the moments of what the drains take from the wall, and from `stock` mm on top of it."""
    total = NOTHING
    for drain in die.cavity.drains if die.cavity else ():
        bore = prism_moments(drain.pocket.outline.rings, -drain.depth, stock) - _within_cavity(die, drain)
        total += bore.moved(die.faces[drain.face].frame.matrix)
    return total


def plug_moments(die: Die) -> Moments:
    """Return the moments of the drains' plugs, with the glue round them, if the die is plugged."""
    if not (die.cavity and die.cavity.is_plugged):
        return NOTHING
    total = NOTHING
    for drain in die.cavity.drains:
        plug = prism_moments(drain.pocket.outline.rings, -die.cavity.wall, 0)
        total += plug.moved(die.faces[drain.face].frame.matrix)
    return total


def _within_cavity(die: Die, drain: Drain) -> Moments:
    """Return the moments of the end of a drain that lies inside the cavity, in its face's frame."""
    assert die.cavity
    frame, (ring,) = die.faces[drain.face].frame, drain.pocket.outline.rings
    core, rounding = die.blank.grown(-die.cavity.wall)
    middle = np.array([*drain.centre, 0.01 - drain.depth])  # a point inside it
    normals = core.normals @ frame.rotation
    offsets = core.offsets + rounding - core.normals @ frame.to_die(middle)
    top = np.column_stack([ring, np.zeros(len(ring))]) - middle
    cutting = (np.vstack([top, top - [0, 0, drain.depth]]) @ normals.T).max(axis=0) > offsets
    sides = ConvexArea.of_polygon(top[:, :2])
    end = from_planes(
        np.concatenate([normals[cutting], np.pad(sides.normals, ((0, 0), (0, 1))), [(0.0, 0.0, -1.0)]]),
        np.concatenate([offsets[cutting], sides.offsets, [0.01]]),
    )
    return mesh_moments(end.vertices + middle, end.triangles)


@lru_cache(maxsize=32)
def blank_moments(blank: Blank) -> Moments:
    """Return the moments of an unmarked die, with its stock and its rim, at unit density."""
    regions = Die.unmarked(blank).numbered_regions
    added = (region_moments(region, blank.stock).moved(frame.matrix) for _, frame, region in regions)
    return sum(added, grown_moments(blank, blank.oversize))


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
        total += _ball_sector_moments(core.normals[list(faces)], radius).shifted(vertex)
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
