"""Rolls a shape on every surface, loaded, squashed and with uneven inertia, to find how its odds answer.

A real defect would take millions of throws to see, so each is exaggerated. Half of the throws
have the defect reversed, which cancels the error of second order that exaggeration brings.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fab._base.arrays import Floats, Ints, unit
from fab._base.progress import progress
from fab._mass.bias.patterns import has_two_cones, main_axis, shift_patterns, squash_patterns
from fab._mass.moments import mesh_moments
from fab._mass.rolling.simulator import count_outcomes
from fab._mass.rolling.surfaces import SURFACES
from fab._shapes.polytope import tipping_tangents
from fab._shapes.shape import Shape

DEFECTS = ("shift", "squash", "inertia")

_NO_SHIFT, _NONE = np.zeros(3), np.zeros((3, 3))
_WIDEST_FOOTING = 3.0  # a shift in proportion to a coin's would lie outside it


def calibrate(shape: Shape, throws: int, defects: Sequence[str] = DEFECTS) -> dict[str, Any]:
    """Simulate `throws` throws for each defect on each surface, and return the gains fitted to them.

    A gain is the change in log odds per unit of a pattern of `patterns.py`. Each defect's name has a pair for
    each surface, and `errors` has their standard errors in the same order.
    """
    shift, squash = _trial_defects(shape)
    uneven = _trial_inertia(shape, squash)
    trials = {
        "shift": (shift_patterns(shape, shift), shift, _NONE, _NONE),
        "squash": (squash_patterns(shape, squash), _NO_SHIFT, squash, _NONE),
        "inertia": (squash_patterns(shape, uneven), _NO_SHIFT, _NONE, uneven),
    }
    row: dict[str, Any] = {"throws": throws // 2 * 2, **{name: [] for name in defects}, "errors": []}
    title = f"Rolling the {shape.name}, for the first time only"
    with progress(title, len(defects) * len(SURFACES)) as report:
        for name in defects:
            patterns, moved, squashed, spun = trials[name]
            if not (has_two_cones(shape) and _can_be_told_apart(patterns, name)):
                patterns = patterns.sum(axis=0, keepdims=True)
            is_felt = np.ptp(patterns, axis=1).max() > 1e-9  # no squash favours one side of a coin
            each_way = throws // 2 if is_felt else 0
            for surface in SURFACES.values():
                counts = [
                    count_outcomes(shape, sign * moved, sign * squashed, surface, each_way, seed, sign * spun)
                    for seed, sign in enumerate((1, -1))
                ]
                fitted = (
                    _fit_gains(patterns, counts, even=shape.is_symmetric) if is_felt else (np.zeros(1),) * 2
                )
                for key, figures in zip((name, "errors"), fitted, strict=True):
                    row[key].append([float(f"{figure:.3g}") for figure in np.broadcast_to(figures, 2)])
                report(len(row["errors"]))
    return row


def _trial_inertia(shape: Shape, squash: Floats) -> Floats:
    """Return a 3 x 3 unevenness of inertia along the squash's axes, well within what a real body can have."""
    direction = squash - np.eye(3) * np.trace(squash) / 3
    moments = mesh_moments(shape.solid.vertices, shape.solid.triangles)
    thinnest = np.linalg.eigvalsh(moments.second)[0] / (np.trace(moments.inertia) / 3)
    return np.asarray(direction * 0.4 * thinnest / np.abs(np.linalg.eigvalsh(direction)).max())


def _can_be_told_apart(patterns: Floats, defect: str) -> bool:
    """Whether the two `patterns` favour different faces, and the second is strong enough to be seen."""
    strengths = np.ptp(patterns, axis=1)
    is_seen = defect == "shift" or strengths[1] > strengths[0] / 8
    return bool(is_seen and np.linalg.matrix_rank(np.diff(patterns), tol=1e-9) == 2)


def _trial_defects(shape: Shape) -> tuple[Floats, Floats]:
    """Return a shift and a squash that change the odds by about a third, well short of tipping a face."""
    tipping = min(float(tipping_tangents(shape.solid, _NO_SHIFT)[list(shape.resting)].min()), _WIDEST_FOOTING)
    face = shape.tops[0]
    if not has_two_cones(shape):
        return 0.15 * tipping * face, 0.07 * tipping * np.outer(face, face)
    along = main_axis(shape)
    across = unit(face - along * (face @ along))
    squash = np.outer(across, across) + (np.outer(across, along) + np.outer(along, across)) / 2
    return 0.12 * tipping * across + 0.25 * along, 0.07 * tipping * squash


def _fit_gains(patterns: Floats, counts: list[Ints], *, even: bool) -> tuple[Floats, Floats]:
    """Return the most likely gains and their standard errors, given counts with the defect and reversed.

    Unless the blank's odds are `even`, the two counts together stand for them.
    """
    gains = np.zeros(len(patterns))
    tallies = [np.maximum(seen, 0.5) for seen in counts]  # an outcome may never come up at all
    plain = 1.0 if even else np.sqrt(tallies[0] * tallies[1])
    for _ in range(20):
        slope, curvature = np.zeros(len(gains)), np.zeros((len(gains), len(gains)))
        for signed, seen in zip((patterns, -patterns), tallies, strict=True):
            odds = plain * np.exp(gains @ signed)
            odds /= odds.sum()
            centred = signed - (signed @ odds)[:, None]
            slope += centred @ seen
            curvature += seen.sum() * (centred * odds) @ centred.T
        gains += np.linalg.solve(curvature, slope)
    return gains, np.sqrt(np.diag(np.linalg.inv(curvature))).astype(np.float64)
