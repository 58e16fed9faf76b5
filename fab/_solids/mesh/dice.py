"""A die's description as a triangle mesh, by booleans. Each triangle keeps the id of its surface."""

import math
from typing import assert_never

import numpy as np
from manifold3d import CrossSection, Manifold

from fab._die.blank import Blank
from fab._die.die import Die
from fab._die.regions import Dome, Flat, Region, Round, Vee
from fab._die.surfaces import BODY, FIRST_REGION, HOLLOW
from fab._solids.mesh.blanks import arc_step, arc_swell, convex_solid
from fab._solids.mesh.manifolds import prism, union

_OVERSHOOT = 0.05  # mm; cutters pass right through a surface, so that no two faces coincide


def die_solid(die: Die) -> Manifold:
    """The whole die as it is made, with any stock, in its own frame."""
    pockets, raised = _region_solids(die)
    return _body(die) - pockets + raised


def die_parts(die: Die) -> tuple[Manifold, Manifold]:
    """The body, and what takes the second colour: a flush inlay in each pocket, and the raised regions."""
    body, (pockets, raised) = _body(die), _region_solids(die)
    return body - pockets, (body ^ pockets) + (raised - body)


def _body(die: Die) -> Manifold:
    """The blank with any hollow and its drains, before the faces' regions are made."""
    blank = blank_solid(die.blank).as_original(BODY)
    if not die.cavity:
        return blank
    drains = [
        _region_solid(drain.pocket, die.blank.stock).transform(die.faces[drain.face].frame.matrix)
        for drain in die.cavity.drains
    ]
    hollow = convex_solid(die.blank, -die.cavity.wall).as_original(HOLLOW)
    return blank - (hollow + union(drains).as_original(BODY))


def blank_solid(blank: Blank) -> Manifold:
    solid = convex_solid(blank, blank.proud)
    if not blank.rim:
        return solid
    frames = [blank.frame(face) for face in range(blank.shape.sides)]
    recesses = [
        prism([blank.recess(face, frame)], blank.stock, blank.proud + _OVERSHOOT).transform(frame.matrix)
        for face, frame in enumerate(frames)
    ]
    return solid - union(recesses)


def _region_solids(die: Die) -> tuple[Manifold, Manifold]:
    """All that is cut from the body, and all that stands on it."""
    pockets: list[Manifold] = []
    raised: list[Manifold] = []
    placed = ((face.frame.matrix, region) for face in die.faces for region in face.regions)
    for surface, (matrix, region) in enumerate(placed, FIRST_REGION):
        solid = _region_solid(region, die.blank.stock).as_original(surface).transform(matrix)
        (raised if region.raised else pockets).append(solid)
    return union(pockets), union(raised)


def _region_solid(region: Region, stock: float) -> Manifold:
    match region.profile:
        case Flat():
            pocket = prism(region.outline.rings, -region.depth, stock + _OVERSHOOT)
        case Dome() as dome:
            pocket = _dome(dome, region.depth, stock)
        case Vee() | Round() as profile:
            from fab._solids.mesh.sloping import sloping_solid

            pocket = sloping_solid(region.outline, region.depth, profile, stock + _OVERSHOOT)
        case unknown:
            assert_never(unknown)
    return pocket.mirror((0, 0, 1)) if region.raised else pocket


def _dome(dome: Dome, depth: float, stock: float) -> Manifold:
    """Turned from a profile whose facets keep the true volume."""
    height, sphere = dome.cap(depth)
    angle = math.acos(1 - height / sphere)
    chords = max(6, math.ceil(angle / arc_step(sphere)))
    angles, radii = np.linspace(0, angle, chords + 1), sphere * arc_swell(angle, chords)
    profile = np.column_stack([radii * np.sin(angles), sphere - depth - radii * np.cos(angles)])
    top = stock + _OVERSHOOT
    if stock or depth - height > 1e-3:
        profile = np.vstack([profile, (dome.radius, top)])
    else:  # a ring of vertices exactly on the face would leave slivers, so the last facet runs on
        slope = profile[-1] - profile[-2]
        top = min(top, slope[1] / 2)
        profile[-1] += slope * (top - profile[-1, 1]) / slope[1]
    sides = 4 * math.ceil(math.pi / 2 / arc_step(dome.radius))
    swell = math.sqrt(math.tau / sides / math.sin(math.tau / sides))
    section = CrossSection([np.vstack([profile * [swell, 1], (0, top)])])
    return section.revolve(sides).translate((*dome.centre, 0))
