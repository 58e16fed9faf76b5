"""Judges one solid of a file: as the known shape that it is, or else by throwing it on each table."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
from scipy.spatial import HalfspaceIntersection

from fab._base.arrays import Floats, Ints, as_vector
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._base.units import in_figures
from fab._base.wording import span_text
from fab._commands.checking.findings import stray_finding, unit_findings, verdict_findings
from fab._commands.checking.options import CheckOptions
from fab._commands.checking.results import CheckedDie
from fab._commands.checking.weighing import WeighedSolid
from fab._die.blank import Blank
from fab._job.options import Settings
from fab._mass.bias.counted import counted_bias, counted_findings, tally_throws
from fab._mass.bias.estimate import Bias, estimate_bias, percent_range
from fab._mass.bias.judging import FinishedDie, judge
from fab._mass.bias.sensitivity import best_squash, log_odds_of_heights
from fab._mass.bias.stray_rests import StrayRests, find_stray_rests
from fab._mass.moments import Moments, mesh_moments
from fab._mass.rolling.body import Body
from fab._mass.rolling.hull import Hull
from fab._measure.models.bodies import Solid
from fab._measure.models.open_model import LoadedModel
from fab._measure.models.recognition.blank import RecoveredBlank
from fab._measure.models.resting import hull_centre, refuse_unless_die_like, resting_faces
from fab._numbering.die_kind import Placement

UNKNOWN_SHAPE = "convex body"
_SAME_REST = 0.999  # the cosine between two directions that are down
_UNDER_SUPPORTS = 0.06  # mm by which an edge may be out, where it was rebuilt under a support


def judge_known_shape(
    solid: Solid, blank: RecoveredBlank, options: CheckOptions, model: LoadedModel
) -> CheckedDie:
    """Return the figures and the verdict of a solid whose `blank` was recognised."""
    weighed, shape = options.weighed(solid, blank.centre, blank.planes, blank.tops), blank.shape
    settings = weighed.settings
    moments = weighed.moments.moved(np.column_stack([blank.rotation.T, np.zeros(3)]))
    plain = Blank(shape, blank.inradius, clip=blank.clip)
    chamfered = replace(plain, chamfer=blank.chamfer)
    stray = find_stray_rests(chamfered if chamfered.has_faces else plain, moments.centroid)
    die = _finished_die(solid, blank, moments, stray, weighed.known.values)
    findings = []
    if height := blank.sprue_height(solid):
        message = (
            f"something stands {in_figures(height)} mm out of it and is counted as part of the die. "
            "If that is a support or a sprue, these figures are wrong: check the file without it."
        )
        findings.append(Finding("supports", "warning", message))
    tolerance = min(settings.size_tolerance, blank.inradius / 5)
    if settings.size_tolerance not in (tolerance, Settings().size_tolerance):
        message = (
            f"<<size_tolerance>> is too large for so small a die, so {in_figures(tolerance, 2)} mm was used."
        )
        findings.append(Finding("size-tolerance", "info", message))
    bias, judge_findings = judge(die, settings.limits, tolerance)
    findings += judge_findings
    if stray.faces and (shape.stray_faces or stray.likeliest > bias.limits.warn):
        findings.append(stray_finding(stray.wording, bias))
    of_shape_alone = estimate_bias(
        shape, blank.inradius, np.zeros(3), die.values, size_tolerance=0, misshapen=die.misshapen
    ).worst_value_relative
    if of_shape_alone[1] > bias.shape_relative[1] + bias.limits.warn / 2:
        message = (
            f"its faces lie {_mm_range(blank.heights)} from its centre, and its axes measure "
            f"{_mm_range(blank.axes)}. That alone puts a face off by {percent_range(of_shape_alone)} "
            "(simulated). Undo any stretch, and move back any face that stands in or out."
        )
        findings.append(Finding("unequal-axes", "warning", message))
    if blank.rim:
        message = (
            f"it has a rim, or frames, {blank.rim:.2f} mm high. Its size is that of the faces within them."
        )
        findings.append(Finding("within-rim", "info", message))
    findings += verdict_findings(solid, bias, of_shape_alone[1], die.fit.mismatch)
    return _checked_die(weighed, model, blank, blank.planes, blank.tops, blank.axes, bias, findings)


def judge_by_throwing(solid: Solid, options: CheckOptions, model: LoadedModel) -> CheckedDie:
    """Return the figures and the verdict of a convex body of no known shape. Raises if it is no die."""
    refuse_unless_die_like(solid)
    plain = WeighedSolid(solid, hull_centre(solid), options.settings)
    faces = resting_faces(solid, plain.centre, plain.body.downs_in_given_frame)
    weighed = options.weighed(solid, plain.centre, faces.planes, faces.tops)
    body, settings = weighed.body, weighed.settings
    values = weighed.known.values or face_numbers(len(faces.tops))
    outcomes = same_outcomes(plain.body, faces.outcomes, body)
    limits = settings.limits
    tally = tally_throws(body, outcomes, values, limits)
    if not tally.counts.any(axis=1).all():
        raise InputError("it never came to rest on one of its flat faces.")
    bias = counted_bias(tally, values, limits)
    bias = replace(bias, shape_relative=bias.worst_value_relative)
    findings = counted_findings(bias, "it is no shape that dicefab knows")
    if bias.stray_rests[1]:
        share = percent_range(bias.stray_rests)
        findings.append(
            stray_finding(f"it stops on none of its large faces in {share} of throws (simulated).", bias)
        )
    if settings.size_tolerance != Settings().size_tolerance:
        message = "<<size_tolerance>> changes nothing here: that comparison is made only for a known shape."
        findings.append(Finding("size-tolerance", "info", message))
    findings += verdict_findings(solid, bias)
    axes = np.ptp(weighed.smooth_corners() @ faces.planes[: len(values), :3].T, axis=0)
    return _checked_die(weighed, model, None, faces.planes, faces.tops, axes, bias, findings)


def _checked_die(
    weighed: WeighedSolid,
    model: LoadedModel,
    blank: RecoveredBlank | None,
    planes: Floats,
    tops: Floats,
    axes: Floats,
    bias: Bias,
    findings: list[Finding],
) -> CheckedDie:
    """Put the result together. `tops` and `axes` have a row for each outcome, as do the first `planes`."""
    sides, size, solid, known = len(tops), float(axes.mean()), weighed.solid, weighed.known
    if not known.values:  # then the mean roll may change as much as any numbering could make it
        most = round(float(np.sort(bias.outcome_relative) @ np.arange(sides)) / sides, 9)
        bias = replace(bias, mean_change=(0.0 - most, most))
    job_die = known.design.job.name if known.design else None
    return CheckedDie(
        name=job_die or (f"d{sides}" if blank else f"{sides}-sided body"),
        sides=sides,
        shape=blank.shape.name if blank else UNKNOWN_SHAPE,
        size_mm=round(size, 4),
        axes_mm=(round(float(axes.min()), 4), round(float(axes.max()), 4)),
        centre_mm=as_vector(weighed.centre, 6),
        tops=tuple(as_vector(top, 7) for top in tops),
        mass=weighed.mass(planes[:sides, :3]),
        bias=bias,
        findings=(
            *known.findings,
            *solid.findings(),
            *unit_findings(size, model),
            *weighed.findings(),
            *findings,
        ),
        fair_by=blank.shape.fair_by if blank else "simulation",
        job_die=job_die,
        values=known.values,
        _mesh=solid.outer.outward,
        _planes=planes,
        _blank=blank,
    )


def same_outcomes(known: Body, outcomes: Ints, other: Body) -> Ints:
    """Return the outcome of each rest of the `other` body, or -1. `outcomes` are those of the rests of the
    `known` body, which has the same hull but another weight.
    """
    cosines = other.downs_in_given_frame @ known.downs_in_given_frame.T
    return np.where(cosines.max(axis=1) > _SAME_REST, outcomes[cosines.argmax(axis=1)], -1)


def face_numbers(sides: int) -> tuple[Fraction, ...]:
    """Return 1 to `sides`, which stand in for the values of a die whose numerals are not read."""
    return tuple(Fraction(face + 1) for face in range(sides))


def _finished_die(
    solid: Solid, blank: RecoveredBlank, moments: Moments, stray: StrayRests, values: Placement | None
) -> FinishedDie:
    """Describe the solid for the judge. `moments` are about the blank's centre, in the shape's frame."""
    shape, planes = blank.shape, blank.planes
    normals, heights = planes[:, :3] @ blank.rotation, planes[:, 3] - planes[:, :3] @ blank.centre
    sharp = HalfspaceIntersection(np.column_stack([normals, -heights]), np.zeros(3)).intersections
    squashed = shape.solid.vertices @ (np.eye(3) - best_squash(shape, blank.heights))
    return FinishedDie(
        shape,
        blank.inradius,
        normals,
        sharp=Hull.of_points(sharp),
        hull=Hull.of_points((solid.hull_corners - blank.centre) @ blank.rotation),
        moments=moments,
        values=values or face_numbers(shape.sides),
        uneven=moments.felt_unevenness(mesh_moments(squashed * blank.inradius, shape.solid.triangles)),
        stray_rests=stray.chance,
        misshapen=log_odds_of_heights(shape, blank.heights),
        hull_error=_UNDER_SUPPORTS if any(shell.was_supported for shell in solid.shells) else 0.0,
    )


def _mm_range(lengths: Floats) -> str:
    """Word the least and the greatest length, with enough digits to tell them apart at any scale."""
    digits = 3 + max(0, -int(np.floor(np.log10(lengths.max()))))
    return f"{span_text(lengths.min(), lengths.max(), f'.{digits}f')} mm"
