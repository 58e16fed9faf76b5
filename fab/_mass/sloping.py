"""Moments of pockets with sloping or curved walls, summed over their sections at several depths."""

import math
from collections.abc import Callable

import numpy as np
from shapely.geometry.base import BaseGeometry

from fab._die.regions import Round, Vee
from fab._mass.moments import NOTHING, Moments, prism_moments
from fab._outline.offsets import offset
from fab._outline.outline import Outline

_SLICE = 1e-3  # mm
_CLOSE_ENOUGH = 1e-3  # of the volume
_MOST_HALVINGS = 5
_GAUSS = (1 + np.array([-1, 1]) / math.sqrt(3)) / 2


def sloping_moments(outline: Outline, depth: float, profile: Vee | Round) -> Moments:
    """Of the pocket below z = 0."""
    if isinstance(profile, Round):
        return _rounded(outline, depth, profile)
    if not (profile.tip or outline.is_rough):
        from fab._mass.vee import vee_moments

        return vee_moments(outline, depth, profile)

    def section(level: float) -> BaseGeometry:
        return offset(offset(outline.polygon, -level * profile.spread - profile.tip / 2), profile.tip / 2)

    whole = _between(section, 0, depth)  # exact, until a stroke ends short of the floor
    return (
        whole
        if outline.is_rough
        else _refined(section, 0, depth, whole, _CLOSE_ENOUGH * whole.total, _MOST_HALVINGS)
    )


def _refined(
    section: Callable[[float], BaseGeometry],
    top: float,
    bottom: float,
    whole: Moments,
    allowed: float,
    halvings: int,
) -> Moments:
    middle = (top + bottom) / 2
    upper, lower = _between(section, top, middle), _between(section, middle, bottom)
    if not halvings or abs(upper.total + lower.total - whole.total) <= allowed:
        return upper + lower
    halves = ((top, middle, upper), (middle, bottom, lower))
    return sum((_refined(section, *half, allowed / 2, halvings - 1) for half in halves), NOTHING)


def _between(section: Callable[[float], BaseGeometry], top: float, bottom: float) -> Moments:
    levels = top + (bottom - top) * _GAUSS
    return sum((_slab(section(level), level, (bottom - top) / 2) for level in levels.tolist()), NOTHING)


def _rounded(outline: Outline, depth: float, profile: Round) -> Moments:
    radius, sweep = profile.radius, profile.sweep(depth)
    total = prism_moments(outline.rings, min(radius - depth, 0), 0)
    nodes, weights = np.polynomial.legendre.leggauss(4)
    for angle, weight in zip((nodes + 1) * sweep / 2, weights * sweep / 2, strict=True):
        section = offset(outline.polygon, -radius * (math.sin(sweep) - math.sin(angle)))
        total += _slab(section, depth - radius * (1 - math.cos(angle)), weight * radius * math.sin(angle))
    return total


def _slab(section: BaseGeometry, level: float, thickness: float) -> Moments:
    rings = [] if section.is_empty else Outline.rough(section).rings
    return prism_moments(rings, -level - _SLICE / 2, -level + _SLICE / 2) * (thickness / _SLICE)
