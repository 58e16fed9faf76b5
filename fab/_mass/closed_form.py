"""Closed-form moments of a die: its blank, less its pockets, plus its raised marks."""

import math
from functools import lru_cache
from typing import assert_never

import numpy as np

from fab._die.die import Die, Face
from fab._die.regions import Dome, Flat, Profile, Region, Round, Vee
from fab._mass.blanks import blank_moments
from fab._mass.hollow import cavity_moments, drain_moments
from fab._mass.moments import NOTHING, Moments, prism_moments
from fab._outline.outline import Outline

_MIRROR_Z = np.diag([1.0, 1.0, -1.0, 0.0])[:3]


def die_moments(die: Die) -> Moments:
    """Of the die as described, stock and rim included, at unit density."""
    solid = sum((face_moments(face, die.blank.stock) for face in die.faces), blank_moments(die.blank))
    return solid - cavity_moments(die) - drain_moments(die, die.blank.stock)


def face_moments(face: Face, stock: float = 0.0) -> Moments:
    """What a face's regions add to the blank, in the die's frame: negative for pockets."""
    total = NOTHING
    for region in face.regions:
        if region.raised:
            total += _hollow(region).moved(_MIRROR_Z)
        else:
            total -= _hollow(region)
            if stock:
                total -= prism_moments(region.outline.rings, 0, stock)
    return total.moved(face.frame.matrix)


def _hollow(region: Region) -> Moments:
    """Of the region as a pocket below z = 0."""
    return _pocket(region.outline, region.depth, region.profile)


@lru_cache(maxsize=512)
def _pocket(outline: Outline, depth: float, profile: Profile) -> Moments:
    match profile:
        case Flat():
            return prism_moments(outline.rings, -depth, 0)
        case Dome() as dome:
            return _dome(dome, depth)
        case Vee() | Round():
            from fab._mass.sloping import sloping_moments

            return sloping_moments(outline, depth, profile)
        case unknown:
            assert_never(unknown)


def _dome(dome: Dome, depth: float) -> Moments:
    """A stack of discs. Three Gauss points are exact, for the integrands are quartics at most."""
    height, sphere = dome.cap(depth)
    nodes, weights = (1 + math.sqrt(0.6) * np.array([-1.0, 0.0, 1.0])) / 2, np.array([5.0, 8.0, 5.0]) / 18
    rise = np.concatenate([height * nodes, height + (depth - height) * nodes])
    squared_radius = np.where(rise < height, rise * (2 * sphere - rise), dome.radius**2)
    volumes = math.pi * squared_radius * np.concatenate([height * weights, (depth - height) * weights])
    z, radial = rise - depth, volumes @ squared_radius / 4
    centred = Moments(
        float(volumes.sum()), np.array([0, 0, volumes @ z]), np.diag([radial, radial, volumes @ z**2])
    )
    return centred.moved(np.column_stack([np.eye(3), [*dome.centre, 0]]))
