"""How far a die's sizes and depths may be out, all at once and each in its worst way, for it to stay fair."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fab._base.arrays import Floats
from fab._base.units import round_down
from fab._mass.bias.estimate import Bias, log_odds_of, value_table
from fab._mass.bias.judging import FinishedDie
from fab._mass.bias.patterns import has_uneven_faces, sanding_patterns, squash_patterns, squashes_along
from fab._mass.bias.sensitivity import lowered_log_odds, sensitivities
from fab._mass.moments import Moments
from fab._shapes.shape import Shape

# In mm, each way. This project's rule of thumb is that ground or lapped faces can hold the first.
TIGHTEST_SIZE, EASY_SIZE = 0.005, 0.1
PLACE_OVER_DEPTH = 2  # times the tolerance on depth, by which a label or a hollow may be out of place
_DEPTH_OVER_SIZE, _EASY_DEPTH = 2, 0.1
_MARGIN = 1.1  # on every effect, for what the gains leave out
_UNEVEN_FACES = 1.5  # more on a shift's, where it matters which edge it leans towards


@dataclass(frozen=True)
class Tolerances:
    """How far, each way, the size across any faces and the depth of any label may be out, for a fair die.

    No face may lie more than half of `size_mm` from its true place. The `loose` pair keeps the die from
    failing, though it may be slightly biased. A pair is None if no tolerance can promise that, and a depth is
    None on a die without labels. `can_be_made` says whether a precision shop could hold the fair pair.
    """

    size_mm: float | None
    depth_mm: float | None
    loose_size_mm: float | None
    loose_depth_mm: float | None
    can_be_made: bool


def tolerances_of(die: FinishedDie, bias: Bias, errors: Sequence[Moments], depth: float) -> Tolerances:
    """Return the tolerances of a die, given its `bias` as drawn and its shallowest label's `depth` in mm.

    `errors` has what each mistake in a label or a hollow adds to the moments, for each mm of tolerance on
    depth. Its shape must be fair by symmetry, and the stored gains must hold for it.
    """
    _, shows, fair = value_table(die.values)
    to_values = shows / shows.sum(axis=0) - shows.sum(axis=1, keepdims=True) / shows.sum()
    as_drawn = np.abs(np.array([each.probability for each in bias.values]) / fair[:, None] - 1).max(axis=1)
    of_size = size_effects(die.shape, to_values) / die.scale * _MARGIN / die.fit.barrier
    of_depth = _depth_effects(die, errors, to_values) * _MARGIN / die.fit.barrier

    def within(limit: float) -> tuple[float | None, float | None]:
        """Share what the limit leaves between size and depth. What one cannot use goes to the other."""
        if (spare := math.log1p(limit) - np.log1p(as_drawn)).min() <= 0:
            return None, None

        def most(used: Floats | float, rates: Floats, easy: float) -> float:
            """Return the tolerance, up to `easy` mm, that takes what is spare and not `used`."""
            return min(float(((spare - used) / np.maximum(rates, 1e-9)).min()), easy)

        easy_depth = min(_EASY_DEPTH, depth / 4)
        on_size = most(0, of_size + _DEPTH_OVER_SIZE * of_depth, EASY_SIZE)
        if on_size * _DEPTH_OVER_SIZE > easy_depth:
            on_size = max(on_size, most(of_depth * easy_depth, of_size, EASY_SIZE))
        on_size = _two_figures(on_size)
        return on_size, _two_figures(most(of_size * on_size, of_depth, easy_depth)) if depth else None

    size, on_depth = within(bias.limits.warn) if bias.verdict == "pass" else (None, None)
    loose = within(bias.limits.fail) if bias.verdict != "fail" else (None, None)
    return Tolerances(size, on_depth, *loose, can_be_made=size is not None and size >= TIGHTEST_SIZE)


def size_effects(shape: Shape, to_values: Floats) -> Floats:
    """Return (values,) the most that each value's log odds change, for each unit of tolerance on size.

    The unit is the shape's. `to_values` (outcomes, values) turns the outcomes' changes into the values'.
    """
    lowering = sanding_patterns(shape).T / shape.solid.offsets[shape.faces_below, None]
    by_face = lowered_log_odds(shape, lowering) @ to_values
    faces_each = max(len(outcome.rests) for outcome in shape.outcomes)
    of_places = np.abs(by_face).sum(axis=0) / 2 * faces_each
    # A face may also slant within its zone, and only so can a tetrahedron be out of true.
    _, to_squash, _ = sensitivities(shape)
    squashes = squashes_along(shape.tops) * 2 / shape.thickness
    of_slants = np.abs(to_squash @ squash_patterns(shape, squashes) @ to_values).max(axis=0)
    return np.asarray(np.maximum(of_places, of_slants).max(axis=0))


def _depth_effects(die: FinishedDie, errors: Sequence[Moments], to_values: Floats) -> Floats:
    """Return (values,) the most that each value's log odds change, for each mm of tolerance on depth."""
    step, by_error = 0.01, []  # mm
    for change in errors:
        moments = die.moments + change * step
        shift = (moments.centroid - die.moments.centroid) / die.scale
        by_error.append(
            log_odds_of(die.shape, shift, moments.felt_unevenness(die.moments)) @ to_values / step
        )
    worst = np.abs(by_error).sum(axis=0).max(axis=0)
    return np.asarray(worst * (_UNEVEN_FACES if has_uneven_faces(die.shape) else 1))


def _two_figures(length: float) -> float:
    """Round a length down to two significant figures."""
    return round_down(length, 10.0 ** (math.floor(math.log10(max(length, 1e-7))) - 1))
