"""A numbering's protection: the most that a shift or a squash, in any direction, moves the rolls.

A faulty die's faces come up as they do whatever is written on them. So the faces' chances are found once for
each direction, and every numbering is read from those.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fab._base.arrays import Floats, unit
from fab._mass.bias.estimate import largest_change, value_table
from fab._mass.bias.landings import landings
from fab._mass.bias.patterns import shift_patterns, squash_patterns, squashes_along
from fab._mass.bias.responses import Defect, response_terms, stored_response
from fab._mass.bias.sensitivity import sensitivities
from fab._mass.rolling.surfaces import DEFAULT_SURFACE, SURFACES
from fab._shapes.shape import Shape

DEFECTS: tuple[Defect, ...] = ("shift", "squash")
USUAL_SHIFT = 0.1  # mm; a bubble 5 mm wide and 7 mm off centre does this to a 20 mm d20
USUAL_SQUASH = 0.01

_SURFACE = list(SURFACES).index(DEFAULT_SURFACE)
_DIRECTIONS = 500  # over the whole sphere, so about 9 degrees apart
_ASKEW = unit(np.array([0.31, 0.17, 0.93]))  # lies on no plane of symmetry
_GAINS_HOLD_TO = 0.5  # in any face's log odds; `benchmarks/protection.py` compares them with throws
_LUCK = 3  # standard errors, since the worst of many placings is taken
_THROWS = 30_000  # in each of a few directions, for a defect beyond the estimate


class Defects(NamedTuple):
    """A die `size` mm across has its centroid out by `shift` mm, or one axis short by the share `squash`."""

    size: float
    shift: float
    squash: float

    def at_unit_scale(self, shape: Shape, defect: Defect) -> float:
        """Return one defect's size as `face_chances` takes it."""
        return self.shift / shape.scale_for(self.size) if defect == "shift" else self.squash


@dataclass(frozen=True)
class DefectEffect:
    """The most that one defect moves the mean roll, and any one value's chance as a share of that chance.

    Each is for the defect's worst direction. `throws` is 0 unless it was too large to be estimated. Then only
    a few directions were tried, and luck alone may add up to about `mean_luck` to the mean's change.
    """

    mean_change: float
    worst_value_relative: float
    throws: int
    mean_luck: float


@dataclass(frozen=True)
class Protection:
    """What a flaw does to a layout's rolls on the simulator's default table. Less is better.

    The die is `size_mm` across. `shift` is for a centre of gravity that a bubble has moved by `shift_mm`, and
    `squash` for one axis that is `squash_percent` short.
    """

    shift: DefectEffect
    squash: DefectEffect
    size_mm: float
    shift_mm: float
    squash_percent: float


def usual_defects(shape: Shape, size: float) -> Defects:
    """Return the defects to state for a die `size` mm across: the usual ones, or less on a touchy shape."""

    def within(usual: float, most: float) -> float:
        smaller = (usual * step / 10**power for power in range(6) for step in (1, 0.5, 0.2))
        return round(float(next(each for each in smaller if each <= most)), 12)

    most_shift = _reach(shape, "shift") * shape.scale_for(size)
    return Defects(size, within(USUAL_SHIFT, most_shift), within(USUAL_SQUASH, _reach(shape, "squash")))


def protection_of(shape: Shape, values: Sequence[Fraction | None], defects: Defects) -> Protection:
    """Return a layout's protection. `values` has one entry an outcome, and None for a re-roll."""
    distinct, shows, fair = value_table(values)
    numbers = np.array(distinct, dtype=float)

    def effect(defect: Defect) -> DefectEffect:
        chances, throws = face_chances(shape, defect, defects.at_unit_scale(shape, defect))
        odds = chances @ shows
        odds /= np.maximum(odds.sum(axis=1, keepdims=True), 1e-12)
        mean_change = float(np.abs((odds - fair) @ numbers).max())
        worst = float(np.abs(odds / fair - 1).max())
        luck = float(_LUCK * numbers.std() / _THROWS**0.5) if throws else 0.0
        return DefectEffect(round(mean_change, 6), round(worst, 6), throws, round(luck, 6))

    percent = round(defects.squash * 100, 10)
    return Protection(effect("shift"), effect("squash"), defects.size, defects.shift, percent)


@lru_cache(maxsize=16)
def face_chances(shape: Shape, defect: Defect, size: float) -> tuple[Floats, int]:
    """Return (directions, outcomes) each outcome's chance as a multiple of its fair one, and the throws made.

    `size` is a shift at unit scale, or a squash as a share. Any symmetry of the shape takes the directions to
    one another. They cover the sphere, unless the defect is so large that it is thrown.
    """
    if size > _reach(shape, defect):
        directions = np.array([shape.tops[0], -shape.tops[0], shape.point, _ASKEW])
        chances = np.array([_thrown(shape, defect, size, direction) for direction in directions])
        throws = _THROWS * len(directions)
    else:
        chances, throws = np.exp(_log_odds(shape, defect, size)), 0
    chances /= np.maximum(chances.mean(axis=1, keepdims=True), 1e-12)
    return chances[:, np.unique(shape.graph.symmetries, axis=0)].reshape(-1, shape.sides), throws


def _reach(shape: Shape, defect: Defect) -> float:
    """Return the size of the largest defect that can be estimated without throwing the die."""
    if response := stored_response(shape, defect):
        return response.reach
    return min(_GAINS_HOLD_TO / max(largest_change(_log_odds(shape, defect, 1.0)), 1e-9), 0.25)


def _log_odds(shape: Shape, defect: Defect, size: float) -> Floats:
    """Return (distinct directions, outcomes) the change in log odds, by the shape's fit or else its gains."""
    directions = _distinct_directions(shape)
    if response := stored_response(shape, defect):
        return np.asarray(
            response_terms(shape, defect, directions, size / response.reach) @ response.coefficients
        )
    to_shift, to_squash, _ = sensitivities(shape)[:, _SURFACE]
    if defect == "shift":
        return np.array([to_shift @ shift_patterns(shape, size * direction) for direction in directions])
    return np.asarray(to_squash @ squash_patterns(shape, squashes_along(directions, size)))


def _thrown(shape: Shape, defect: Defect, size: float, direction: Floats) -> Floats:
    """Return (outcomes,) how often each came up with this defect, over its share on the perfect blank."""
    from fab._mass.rolling.simulator import count_outcomes

    shift = size * direction * (defect == "shift")
    squash = size * np.outer(direction, direction) * (defect == "squash")
    counts = count_outcomes(shape, shift, squash, SURFACES[DEFAULT_SURFACE], _THROWS, seed=0)
    # Outcomes that are alike under this defect pool their throws, or luck would tell them apart.
    cosines = [direction @ matrix @ direction for matrix, _ in shape.graph.motions]
    keeps = (np.abs(cosines) if defect == "squash" else np.array(cosines)) > 1 - 1e-9
    pooled = counts[shape.graph.symmetries[keeps]].mean(axis=0)
    return np.asarray(pooled / landings(shape).shares[_SURFACE])


@lru_cache(maxsize=16)
def _distinct_directions(shape: Shape) -> Floats:
    """Return unit vectors (n, 3) that the shape's symmetries spread evenly over the sphere.

    Those of a face and its corners are among them, since a defect is often worst there.
    """
    places = np.arange(_DIRECTIONS) + 0.5
    heights, bearings = 1 - 2 * places / _DIRECTIONS, places * np.pi * (3 - np.sqrt(5))
    spiral = np.column_stack([np.cos(bearings), np.sin(bearings), heights / np.sqrt(1 - heights**2)])
    turned = np.array([matrix @ _ASKEW for matrix, _ in shape.graph.motions])
    is_nearest = spiral @ _ASKEW >= (spiral @ turned.T).max(axis=1) - 1e-12
    corners = shape.solid.vertices[list(shape.solid.faces[0][:3])]
    return unit(np.vstack([spiral[is_nearest], shape.tops[:1], -shape.tops[:1], corners]))
