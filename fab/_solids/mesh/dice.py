"""A die's description as a triangle mesh, by booleans. Each triangle keeps the id of its surface."""

import math
from collections.abc import Iterable
from typing import assert_never

import numpy as np
from manifold3d import CrossSection, Manifold

from fab._die.die import BODY, HOLLOW, Die
from fab._die.regions import Dome, Flat, Region, Round, Vee, Wrapped
from fab._shapes.frame import Frame
from fab._solids.mesh.blanks import arc_step, arc_swell, convex_solid
from fab._solids.mesh.manifolds import prism, union
from fab._solids.mesh.stitching import stitched

_OVERSHOOT = 0.05  # mm; cutters pass right through a surface, so that no two faces coincide


def die_solid(die: Die) -> Manifold:
    """Return the whole die as it is made, with any stock, in its own frame."""
    ornament: list[tuple[int, Frame, Region]] = []
    others: list[tuple[int, Frame, Region]] = []
    for surface, frame, region in die.numbered_regions:
        can_be_stitched = region.is_ornament and region.profile == Flat()
        (ornament if can_be_stitched else others).append((surface, frame, region))
    cut, added = _region_solids(die, others)
    solid = _body(die) - cut + added
    return stitched(solid, ornament, die.blank.stock) if ornament else solid


def die_parts(die: Die) -> tuple[Manifold, dict[str, Manifold]]:
    """Return the die in the body's colour, and a solid for each ink: its flush inlays and raised regions."""
    by_ink: dict[str | None, list[tuple[int, Frame, Region]]] = {}
    for surface, frame, region in die.numbered_regions:
        by_ink.setdefault(region.ink if region.takes_fill else None, []).append((surface, frame, region))
    cut, added = _region_solids(die, by_ink.pop(None, []))
    plain = body = _body(die) - cut + added
    inked = {}
    for ink, regions in by_ink.items():
        cut, added = _region_solids(die, regions)
        body, inked[str(ink)] = body - cut, (plain ^ cut) + (added - plain)
    return body, inked


def _body(die: Die) -> Manifold:
    """Return the convex solid that the regions are cut from, with any cavity and its drains."""
    body = convex_solid(die.blank, die.blank.oversize).as_original(BODY)
    if not die.cavity:
        return body
    drains = [
        _region_solid(drain.pocket, die.blank.stock)[0].transform(die.faces[drain.face].frame.matrix)
        for drain in die.cavity.drains
    ]
    hollow = convex_solid(die.blank, -die.cavity.wall).as_original(HOLLOW)
    return body - (hollow + union(drains).as_original(BODY))


def _region_solids(die: Die, regions: Iterable[tuple[int, Frame, Region]]) -> tuple[Manifold, Manifold]:
    """Return all that these of the die's numbered regions cut from its body, and all that they add to it."""
    cut: list[Manifold] = []
    added: list[Manifold] = []
    made: dict[object, tuple[Manifold, bool]] = {}  # ornament is the same on many faces
    for surface, frame, region in regions:
        if (key := (region.outline, region.level, region.profile)) not in made:
            made[key] = _region_solid(region, die.blank.stock)
        solid, is_cut = made[key]
        (cut if is_cut else added).append(solid.as_original(surface).transform(frame.matrix))
    return union(cut), union(added)


def _region_solid(region: Region, stock: float) -> tuple[Manifold, bool]:
    """Return the solid that makes a region, in its face's frame, and whether it is to be cut away."""
    match region.profile:
        case Wrapped():
            return prism([region.enclosed], stock, region.level + _OVERSHOOT), True
        case Flat():
            pocket = prism(region.outline.rings, -region.depth, stock + _OVERSHOOT)
        case Dome() as dome:
            pocket = _dome(dome, region.depth, stock)
        case Vee() | Round() as profile:
            from fab._solids.mesh.sloping import sloping_solid

            pocket = sloping_solid(region.outline, region.depth, profile, stock + _OVERSHOOT)
        case unknown:
            assert_never(unknown)
    return (pocket.mirror((0, 0, 1)), False) if region.raised else (pocket, True)


def _dome(dome: Dome, depth: float, stock: float) -> Manifold:
    """Return a domed pocket below z = 0 that runs on through `stock` mm. Its facets keep the true volume."""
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
