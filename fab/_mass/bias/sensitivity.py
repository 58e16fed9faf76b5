"""How strongly each shape's odds answer to a shift, a squash or uneven inertia.

The figures come from the roll simulator. Those of the usual shapes are stored, so that a build needs
none of it; `python benchmarks/sensitivities.py` writes them again. They also serve for proportions
near the usual ones. Any other shape is rolled once.
"""

import json
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from fab._base.arrays import Floats
from fab._base.resources import cache_folder
from fab._base.writing import write_cached
from fab._mass.bias.patterns import has_two_cones, squash_patterns, squashes_along
from fab._shapes.polytope import tipping_tangents
from fab._shapes.shape import Shape

STORED = Path(__file__).with_name("sensitivities.json")
_THROWS_ON_DEMAND = 8_000  # for each defect on each surface
_WIDENING, _WIDENING_POWER = 0.08, 1.5  # fitted to throws; `benchmarks/tolerances.py faces` compares them
_NEAR = 1.2  # within this factor of the usual form, its figures are used


@lru_cache(maxsize=256)
def sensitivities(shape: Shape) -> Floats:
    """Return the log odds gained per unit of each pattern (3, surfaces, 2): for shift, squash and inertia."""
    if shape is not shape.usual:
        return _gains_in_other_proportions(shape)
    stored = json.loads(STORED.read_text(encoding="utf-8"))["shapes"]
    if shape.name in stored:
        return _gains_in(stored[shape.name])
    family = shape.name.partition(":")[0] + ":"
    members = {int(name.removeprefix(family)): row for name, row in stored.items() if name.startswith(family)}
    if not members:
        return _cached_gains(shape)
    # A family's figures are interpolated between the members that were rolled.
    below = max(faces for faces in members if faces < shape.sides)
    above = min(faces for faces in members if faces > shape.sides)
    share = (shape.sides - below) / (above - below)
    return _gains_in(members[below]) * (1 - share) + _gains_in(members[above]) * share


def _gains_in_other_proportions(shape: Shape) -> Floats:
    """Return the usual form's gains if the shape is near enough to that, or else roll it."""
    changes = _tipping_tangent_and_radius(shape) / _tipping_tangent_and_radius(shape.usual)
    is_near = np.abs(np.log(changes)).max() < np.log(_NEAR)
    is_near &= has_two_cones(shape) == has_two_cones(shape.usual)
    return sensitivities(shape.usual) if is_near else _cached_gains(shape)


@lru_cache(maxsize=256)
def _tipping_tangent_and_radius(shape: Shape) -> Floats:
    """Return (2,) the tangent of the least tilt that tips it, and its circumradius at unit scale."""
    footing = tipping_tangents(shape.solid, np.zeros(3))[list(shape.resting)].min()
    return np.array([footing, np.linalg.norm(shape.solid.vertices, axis=1).max()])


def _gains_in(row: dict[str, Any]) -> Floats:
    """Return (3, surfaces, 2) the gains in one shape's stored or cached figures."""
    return np.array([row["shift"], row["squash"], row["inertia"]], dtype=np.float64).reshape(3, -1, 2)


def _cached_gains(shape: Shape) -> Floats:
    """Return the shape's gains from the cache, or roll it and keep the result there."""
    path = cache_folder() / "sensitivities" / f"{shape.fingerprint}.json"
    with suppress(OSError, ValueError, KeyError, TypeError):
        return _gains_in(json.loads(path.read_bytes()))
    from fab._mass.bias.calibration import calibrate
    from fab._mass.rolling.simulator import affordable_throws

    row = calibrate(shape, affordable_throws(shape, _THROWS_ON_DEMAND))
    write_cached(path, json.dumps(row).encode())
    return _gains_in(row)


def log_odds_of_heights(shape: Shape, heights: Floats) -> Floats:
    """Return (surfaces, outcomes) the effect of faces at unequal `heights` from the blank's centre."""
    return lowered_log_odds(shape, _lowering(shape, heights))


def lowered_log_odds(shape: Shape, lowering: Floats) -> Floats:
    """Return (..., surfaces, outcomes) the effect of each outcome resting lower by a share (..., outcomes).

    As much as possible is explained as a squash. What is left, such as one face sanded too far,
    also widens that face at its neighbours' cost, so it counts for more on a shape that tips easily.
    """
    squash, left = _squash_and_remainder(shape, lowering)
    patterns = squash_patterns(shape, squash)
    patterns[..., 0, :] += left * (1 + _WIDENING / _tipping_tangent_and_radius(shape)[0] ** _WIDENING_POWER)
    _, to_squash, _ = sensitivities(shape)
    return np.asarray(to_squash @ patterns)


def best_squash(shape: Shape, heights: Floats) -> Floats:
    """Return the 3 x 3 squash that best explains the faces' `heights`."""
    return _squash_and_remainder(shape, _lowering(shape, heights))[0]


def _lowering(shape: Shape, heights: Floats) -> Floats:
    """Return how much lower than the mean each outcome rests, as a share, given the faces' `heights`."""
    heights = heights / shape.solid.offsets[: len(heights)]
    return np.asarray(1 - heights[shape.faces_below] / heights.mean())


def _squash_and_remainder(shape: Shape, lowering: Floats) -> tuple[Floats, Floats]:
    """Split `lowering` (..., outcomes) into a squash (..., 3, 3) and what that leaves unexplained."""
    terms = squashes_along(shape.tops).reshape(-1, 9)
    squash = np.linalg.lstsq(terms, lowering.T, rcond=1e-9)[0].T.astype(np.float64)
    return squash.reshape(*lowering.shape[:-1], 3, 3), lowering - squash @ terms.T
