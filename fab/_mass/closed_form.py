"""Closed-form moments of a die: its blank, its labels, and any cavity with its drains and plugs."""

import numpy as np

from fab._die.die import Die, Drain, Face
from fab._mass.blanks import blank_moments, grown_moments
from fab._mass.moments import NOTHING, Moments, mesh_moments, prism_moments
from fab._mass.regions import region_moments
from fab._shapes.convex_area import ConvexArea
from fab._shapes.polytope import from_planes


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
    plugs = (
        prism_moments(drain.pocket.outline.rings, -die.cavity.wall, 0).moved(
            die.faces[drain.face].frame.matrix
        )
        for drain in die.cavity.drains
    )
    return sum(plugs, NOTHING)


def _within_cavity(die: Die, drain: Drain) -> Moments:
    """Return the moments of the end of a drain that lies inside the cavity, in its face's frame."""
    assert die.cavity
    frame, (ring,) = die.faces[drain.face].frame, drain.pocket.outline.rings
    core, rounding = die.blank.grown(-die.cavity.wall)
    middle = np.array([*drain.centre, 0.01 - drain.depth])  # a point inside it
    normals = core.normals @ frame.rotation
    offsets = core.offsets + rounding - core.normals @ frame.to_die(middle)
    top = np.column_stack([ring, np.zeros(len(ring))]) - middle
    cutting = (normals[:, 2] > 0) & ((top @ normals.T).max(axis=0) > offsets)
    sides = ConvexArea.of_polygon(top[:, :2])
    end = from_planes(
        np.concatenate([normals[cutting], np.pad(sides.normals, ((0, 0), (0, 1))), [(0.0, 0.0, -1.0)]]),
        np.concatenate([offsets[cutting], sides.offsets, [0.01]]),
    )
    return mesh_moments(end.vertices + middle, end.triangles)
