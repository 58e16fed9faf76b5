"""Moments of one region of a face, by its wall profile."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import assert_never

import numpy as np
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats
from fab._die.regions import Dome, Flat, Region, Round, Vee, Wrapped
from fab._mass.moments import NOTHING, Moments, mesh_moments, prism_moments
from fab._outline.outline import Outline, offset

_MIRROR_Z = np.diag([1.0, 1.0, -1.0, 0.0])[:3]
_SLICE = 1e-3  # mm; a section is weighed as a prism so thin
_SPANS, _SPANS_WITH_FLOORS = (
    2,
    8,
)  # of equal depth; a pocket needs more if some strokes end short of its floor
_EVEN = 0.1  # the most by which a stroke of even width widens, for each mm along it
_AREA_PER_FLOOR = 0.2  # mm2 of level floor for each depth at which a sum is split
_MOST_FLOORS = 20
_GAUSS = (1 + np.array([-1, 1]) / math.sqrt(3)) / 2  # the two points of Gauss's rule, from 0 to 1


def region_moments(region: Region, stock: float) -> Moments:
    """Return what a region adds to the body, in its face's frame. `stock` mm lie on the finished face."""
    if isinstance(region.profile, Wrapped):
        return prism_moments([region.enclosed], stock, region.level) * -1
    pocket = _pocket_moments(region.outline, region.depth, region.profile)
    if region.raised:
        return pocket.moved(_MIRROR_Z)
    if stock:
        pocket += prism_moments(region.outline.rings, 0, stock)
    return pocket * -1


@lru_cache(maxsize=512)
def _pocket_moments(outline: Outline, depth: float, profile: Flat | Dome | Vee | Round) -> Moments:
    """Return the moments of a pocket that reaches `depth` mm below z = 0."""
    match profile:
        case Flat():
            return prism_moments(outline.rings, -depth, 0)
        case Dome():
            return _dome_moments(profile, depth)
        case Round():
            return _ball_milled_moments(outline, depth, profile)
        case Vee():
            if profile.tip or outline.is_rough:
                return _sliced_vee_moments(outline, depth, profile)
            return _pointed_vee_moments(outline, depth, profile)
        case unknown:
            assert_never(unknown)


def _dome_moments(dome: Dome, depth: float) -> Moments:
    """Return a domed pocket's moments as a stack of discs. Three Gauss points are exact for these."""
    height, sphere = dome.cap(depth)
    nodes, weights = (1 + math.sqrt(0.6) * np.array([-1.0, 0.0, 1.0])) / 2, np.array([5.0, 8.0, 5.0]) / 18
    rise = np.concatenate([height * nodes, height + (depth - height) * nodes])
    squared_radius = np.where(rise < height, rise * (2 * sphere - rise), dome.radius**2)
    volumes = math.pi * squared_radius * np.concatenate([height * weights, (depth - height) * weights])
    z, radial = rise - depth, volumes @ squared_radius / 4
    centred = Moments(
        float(volumes.sum()), np.array([0, 0, volumes @ z]), np.diag([radial, radial, volumes @ z**2])
    )
    return centred.shifted(np.array([*dome.centre, 0]))


def _pointed_vee_moments(outline: Outline, depth: float, profile: Vee) -> Moments:
    """Return the exact moments of the pocket that a pointed V-bit cuts below z = 0.

    Each link of the medial axis owns a strip that runs straight to the outline: a wall, and then any floor.
    The opening needs no triangles, for it is level with the origin that they are summed from.
    """
    from fab._outline.medial import medial_axis, nearest_on_sides, split_at  # slow to load

    axis = medial_axis(outline)
    wall_width = depth * profile.spread
    ends, link = split_at(axis.nodes[axis.links], wall_width)
    ridge, clearance = ends[..., :2], ends[..., 2:]
    brim = nearest_on_sides(ridge, axis.nodes[axis.sites[link], :2])
    across = np.minimum(clearance, wall_width)
    toe = brim + (ridge - brim) * across / np.maximum(clearance, 1e-30)
    z = -across / profile.spread
    # A strip has six points: the two ends of its brim, of its toe and of its ridge.
    strips = np.concatenate([np.dstack([brim, 0 * z]), np.dstack([toe, z]), np.dstack([ridge, z])], axis=1)
    facets = np.array([(0, 1, 3), (0, 3, 2), (2, 3, 5), (2, 5, 4)])
    triangles = 6 * np.arange(len(strips))[:, None, None] + facets
    return mesh_moments(strips.reshape(-1, 3), triangles.reshape(-1, 3))


def _sliced_vee_moments(outline: Outline, depth: float, profile: Vee) -> Moments:
    """Return the moments of a V-carved pocket, summed over its sections at several depths."""
    outline = outline.before_rounding or outline

    def section(level: float) -> BaseGeometry:
        """Return what the tip sweeps, `level` mm down."""
        return offset(offset(outline.polygon, -level * profile.spread - profile.tip / 2), profile.tip / 2)

    if outline.is_rough:
        return _moments_between(section, 0, depth)  # exact, until a stroke ends short of the floor
    floors = _stroke_floors(outline, depth, profile)
    spans = _SPANS_WITH_FLOORS if floors else _SPANS
    levels = sorted({*floors, *np.linspace(0, depth, spans + 1).tolist()})
    return sum((_moments_between(section, *span) for span in pairwise(levels)), NOTHING)


def _stroke_floors(outline: Outline, depth: float, profile: Vee) -> list[float]:
    """Return a few depths, short of `depth`, that stand for the level floors which a flat tip leaves.

    The section's area jumps at such a floor, so a sum must not span it. The depths are quantiles by area.
    """
    clearances, areas = _level_places(outline, profile.tip)
    floors = (clearances - profile.tip / 2) / profile.spread
    is_within = (floors > 0) & (floors < depth)
    if not is_within.any():
        return []
    count = min(math.ceil(areas[is_within].sum() / _AREA_PER_FLOOR), _MOST_FLOORS)
    shares = (np.arange(count) + 0.5) / count
    return list(np.quantile(floors[is_within], shares, weights=areas[is_within], method="inverted_cdf"))


def _level_places(outline: Outline, tip: float) -> tuple[Floats, Floats]:
    """Return the clearance (n,) and the area (n,) of each place where a flat `tip` mm wide cuts level.

    Those are the links of the medial axis along a stroke of even width, and the nodes where one is widest.
    """
    from fab._outline.medial import medial_axis  # slow to load

    axis = medial_axis(outline)
    ends = axis.nodes[axis.trunk]
    lengths = np.linalg.norm(ends[:, 1, :2] - ends[:, 0, :2], axis=1)
    is_even = np.ptp(ends[:, :, 2], axis=1) < _EVEN * lengths
    narrower_ends = axis.trunk[np.arange(len(ends)), ends[:, :, 2].argmin(axis=1)]
    widest = np.setdiff1d(axis.trunk, narrower_ends)
    clearances = np.append(ends[is_even, :, 2].mean(axis=1), axis.nodes[widest, 2])
    areas = np.append(tip * lengths[is_even], np.full(len(widest), math.pi / 4 * tip**2))
    return clearances, areas


def _moments_between(section: Callable[[float], BaseGeometry], top: float, bottom: float) -> Moments:
    """Return the moments of a pocket between two depths in mm, from its sections at two Gauss points."""
    levels = (top + (bottom - top) * _GAUSS).tolist()
    return sum((_slab_moments(section(level), level, (bottom - top) / 2) for level in levels), NOTHING)


def _ball_milled_moments(outline: Outline, depth: float, profile: Round) -> Moments:
    """Return the moments of a ball mill's pocket below z = 0, summed over four of its sections."""
    radius, sweep = profile.radius, profile.sweep(depth)
    total = prism_moments(outline.rings, min(radius - depth, 0), 0)
    nodes, weights = np.polynomial.legendre.leggauss(4)
    for angle, weight in zip((nodes + 1) * sweep / 2, weights * sweep / 2, strict=True):
        section = offset(outline.polygon, -radius * (math.sin(sweep) - math.sin(angle)))
        level = depth - radius * (1 - math.cos(angle))
        total += _slab_moments(section, level, thickness=weight * radius * math.sin(angle))
    return total


def _slab_moments(section: BaseGeometry, level: float, thickness: float) -> Moments:
    """Return the moments of a section `level` mm below z = 0, weighted as a slab `thickness` mm thick."""
    rings = [] if section.is_empty else Outline.rough(section).rings
    return prism_moments(rings, -level - _SLICE / 2, -level + _SLICE / 2) * (thickness / _SLICE)
