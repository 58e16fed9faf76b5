"""The one judge of a finished die, whether it was built, read from a file or measured."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fab._base.arrays import Floats, Ints
from fab._base.findings import Finding
from fab._mass.bias.counted import Tally, counted_bias, counted_findings, tally_throws
from fab._mass.bias.estimate import Bias, Limits, estimate_bias, largest_change, log_odds_of
from fab._mass.bias.hull_fit import HullFit, fit_hull
from fab._mass.moments import Moments
from fab._mass.rolling.hull import Hull, without_roughness
from fab._shapes.shape import Shape

if TYPE_CHECKING:
    from fab._mass.rolling.body import Body

_MEASURED_RANGE = 0.3  # the stored gains were measured for changes up to this in a face's log odds
_NEARLY_SHARP = 0.97  # of the sharp blank's barrier
_MOST_LEAN = 0.45  # of the turn to the next outcome; halfway there, a die shows two faces alike


@dataclass(frozen=True, eq=False)
class FinishedDie:
    """All that a die's odds depend on. Lengths are mm about the blank's centre, in the shape's frame.

    `scale` is mm to the shape's unit. `sharp` is the blank with its faces extended to sharp edges, and
    `normals` (faces, 3) are theirs. `hull` is what really touches the table. `values` has one entry an
    outcome, None for a re-roll. `uneven` is the inertia's `Moments.felt_unevenness`, and `stray_rests`
    the low and the high chance of stopping on a face that shows nothing. `misshapen` (surfaces x
    outcomes) is what faces at unequal distances add to the log odds. `hull_error` is that of `fit_hull`.
    """

    shape: Shape
    scale: float
    normals: Floats
    sharp: Hull
    hull: Hull
    moments: Moments
    values: tuple[Fraction | None, ...]
    uneven: Floats | None
    stray_rests: tuple[float, float]
    misshapen: Floats | None = None
    hull_error: float = 0.0

    @cached_property
    def fit(self) -> HullFit:
        """How far its hull is from the sharp blank."""
        return fit_hull(self.shape, self.scale, self.normals, self.sharp, self.hull, self.hull_error)


class Judgement(NamedTuple):
    """The odds, with findings about how they were reached and what is left in doubt."""

    bias: Bias
    findings: list[Finding]


def judge(
    die: FinishedDie, limits: Limits, size_tolerance: float, size_errors: Floats | None = None
) -> Judgement:
    """Return the die's odds and verdict: from the stored gains where those hold, or else from throwing it.

    `size_errors` (ways x surfaces x outcomes) is what calliper readings may add to the log odds. They
    are not in the hull, and every range spans all the ways.
    """
    errors = [each for each in (die.misshapen, size_errors) if each is not None]
    estimate = estimate_bias(
        die.shape,
        die.scale,
        die.moments.centroid,
        die.values,
        limits=limits,
        size_tolerance=size_tolerance,
        misshapen=sum(errors[1:], errors[0]) if errors else None,
        stray_rests=die.stray_rests,
        uneven=die.uneven,
        barrier=1.0 if die.fit.mismatch else die.fit.barrier,
    )
    if not (reason := why_gains_do_not_hold(die)):
        return Judgement(estimate, [])
    tally = _throw(die, limits)
    counted = counted_bias(tally, die.values, limits, size_errors, is_symmetric=die.shape.is_symmetric)
    bias = replace(
        counted,
        size_tolerance_mm=size_tolerance,
        size_tolerance_relative=estimate.size_tolerance_relative,
        shape_relative=estimate.shape_relative,
        inertia_relative=estimate.inertia_relative,
    )
    if estimate.unstable_faces:
        bias = replace(bias, verdict="fail", settled=True, unstable_faces=estimate.unstable_faces)
    return Judgement(bias, counted_findings(bias, reason))


def is_beyond_gains(log_odds: Floats) -> bool:
    """Whether any face's change, in log odds (... x outcomes), is more than the gains were measured for."""
    return largest_change(log_odds) > _MEASURED_RANGE


def outcomes_of_rests(shape: Shape, normals: Floats, body: "Body") -> Ints:
    """Return the outcome that shows in each of the body's rests, or -1 for none. A die may lean a little.

    `normals` (faces, 3) are those of the shape's faces, in the frame that the body was given in.
    """
    cosines = body.downs_in_given_frame @ normals.T
    if shape.first_facet:  # a firm rest is on no curve, however far a raised label tips it towards one
        cosines[~body.is_shallow, shape.first_facet :] = -1
    resting = normals[list(shape.resting)]
    to_next = min(np.arccos(np.sort(resting @ resting.T, axis=1)[:, -2].max().clip(-1, 1)), np.pi / 2)
    faces, is_level = cosines.argmax(axis=1), cosines.max(axis=1) >= np.cos(_MOST_LEAN * to_next)
    return np.where(is_level, [shape.resting.get(face, -1) for face in faces.tolist()], -1)


def why_gains_do_not_hold(die: FinishedDie) -> str:
    """Return why the stored gains cannot be used for this die, or "" if they can."""
    if die.fit.mismatch:
        return die.fit.mismatch
    if not die.shape.is_symmetric and die.fit.barrier < _NEARLY_SHARP:
        return "blunt edges change the odds of a shape that no symmetry makes fair"
    log_odds = log_odds_of(die.shape, die.moments.centroid / die.scale, die.uneven)
    if die.misshapen is not None:
        log_odds = log_odds + die.misshapen
    if is_beyond_gains(log_odds / die.fit.barrier):
        return "it is too lopsided or misshapen for the quick estimate"
    return ""


@lru_cache(maxsize=1)  # the search for the least sanding judges one die many times
def _throw(die: FinishedDie, limits: Limits) -> Tally:
    """Throw the die's real hull on each surface, and count its outcomes."""
    from fab._mass.rolling.body import make_body

    body = make_body(without_roughness(die.hull.points(die.normals)), die.moments)
    outcomes = outcomes_of_rests(die.shape, die.normals, body)
    return tally_throws(body, outcomes, die.values, limits)
