"""Walls that lean, so that a mould lets go of them. They keep their outline at the face."""

import math
from dataclasses import replace
from typing import assert_never

from fab._die.die import Face
from fab._die.regions import Dome, Flat, Region, Round, Vee, Wrapped
from fab._die.thinness import thinnest_stroke, widest


def drafted(face: Face, degrees: float) -> Face:
    """Return the face with its upright walls leaning in by `degrees`."""

    def leaning(region: Region) -> Region:
        match region.profile:
            case Flat():
                return replace(region, profile=Vee(2 * degrees))
            case Dome() | Vee() | Round() | Wrapped():  # these lean already, or stay upright
                return region
            case unknown:
                assert_never(unknown)

    return replace(face, regions=tuple(map(leaning, face.regions)))


def most_draft(face: Face) -> float:
    """Return the draft in degrees past which some piece of a label no longer reaches its depth."""
    pieces = [
        (part, region.depth) for region in _upright_regions(face) for part in region.outline.polygon.geoms
    ]
    largest = max((part.area for part, _ in pieces), default=0.0)
    return min(
        (
            _draft_at_which_walls_meet(widest(part), depth)
            for part, depth in pieces
            if part.area > largest / 50
        ),
        default=90.0,
    )


def draft_that_keeps_floors(face: Face, degrees: float) -> float:
    """Return `degrees`, or the lesser draft at which the walls of the thinnest stroke meet."""
    closed = 2 * math.tan(math.radians(degrees))
    kept = (
        _draft_at_which_walls_meet(
            thinnest_stroke(region.outline.polygon, closed * region.depth), region.depth
        )
        for region in _upright_regions(face)
    )
    return min([degrees, *kept])


def deepest_dome(face: Face, degrees: float) -> float:
    """Return the greatest depth in mm at which its round pips still lean by `degrees` at their edge."""
    share = math.tan(math.radians(90 - degrees) / 2)
    return min(
        (region.profile.radius * share for region in face.regions if isinstance(region.profile, Dome)),
        default=math.inf,
    )


def _upright_regions(face: Face) -> list[Region]:
    return [region for region in face.regions if isinstance(region.profile, Flat)]


def _draft_at_which_walls_meet(width: float, depth: float) -> float:
    """Return the draft in degrees that closes a stroke `width` mm wide at `depth` mm."""
    return math.degrees(math.atan2(width / 2, depth))
