"""Judges a model of a known shape."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
from scipy.spatial import HalfspaceIntersection

from fab._base.arrays import Floats, as_vector
from fab._base.findings import Finding
from fab._base.units import in_figures
from fab._commands.checking.advice import stray_finding, verdict_findings
from fab._commands.checking.results import CheckedDie
from fab._commands.checking.weighing import (
    filled_moments,
    for_any_numbering,
    inlay_findings,
    mass_of,
    unit_findings,
)
from fab._die.blank import Blank
from fab._job.options import Settings
from fab._mass.bias.estimate import Limits, estimate_bias, percent_range
from fab._mass.bias.judging import FinishedDie, judge
from fab._mass.bias.sensitivity import as_squash, uneven_log_odds
from fab._mass.bias.strays import Strays, strays
from fab._mass.moments import Moments, mesh_moments
from fab._mass.rolling.hull import Hull
from fab._measure.models.bodies import Solid
from fab._measure.models.open_model import LoadedModel
from fab._measure.models.recognition.blank import RecoveredBlank

_UNDER_SUPPORTS = 0.06  # mm by which an edge may be out, where it was rebuilt under a support


def estimated_die(solid: Solid, blank: RecoveredBlank, settings: Settings, model: LoadedModel) -> CheckedDie:
    """The figures and the verdict of a solid whose `blank` was recognised."""
    shape, axes = blank.shape, blank.axes
    moments = filled_moments(solid, blank.centre, settings).moved(
        np.column_stack([blank.rotation.T, np.zeros(3)])
    )
    stray = strays(_finished(blank), moments.centroid)
    die = _as_judged(solid, blank, moments, stray)
    limits = Limits(settings.warn_above, settings.fail_above)
    bias, judge_findings = judge(die, limits, min(settings.size_tolerance, blank.inradius / 5))
    shape_alone = estimate_bias(
        shape, blank.inradius, np.zeros(3), die.values, size_tolerance=0, misshapen=die.misshapen
    )
    findings = [
        *solid.findings(),
        *unit_findings(float(axes.mean()), model),
        *inlay_findings(solid, blank.centre, settings),
        *_doubts(solid, blank, settings),
        *judge_findings,
    ]
    if stray.faces and (shape.stray_faces or stray.likeliest > bias.limits.warn):
        findings.append(stray_finding(stray.wording, bias))
    if shape_alone.worst_value_relative[1] > bias.shape_relative[1] + bias.limits.warn / 2:
        message = (
            f"its faces lie {_span(blank.heights)} from its centre, and its axes measure {_span(axes)}. "
            f"That alone puts a face off by {percent_range(shape_alone.worst_value_relative)} (simulated). "
            "Undo any stretch, and move back any face that stands in or out."
        )
        findings.append(Finding("unequal-axes", "warning", message))
    findings += verdict_findings(solid, bias, shape_alone.worst_value_relative[1], die.fit.misfit)
    return CheckedDie(
        name=f"d{shape.sides}",
        sides=shape.sides,
        shape=shape.name,
        size_mm=round(float(axes.mean()), 4),
        axes_mm=(round(float(axes.min()), 4), round(float(axes.max()), 4)),
        centre_mm=as_vector(blank.centre, 6),
        tops=tuple(as_vector(top, 7) for top in blank.tops),
        mass=mass_of(solid, blank.centre, blank.normals, settings),
        bias=for_any_numbering(bias),
        findings=tuple(findings),
        fair_by=shape.fair_by,
        _mesh=solid.outer.outward,
        _planes=blank.planes,
        _blank=blank,
    )


def _as_judged(solid: Solid, blank: RecoveredBlank, moments: Moments, stray: Strays) -> FinishedDie:
    """`moments` are in the shape's frame. The numerals are not read, so outcome i has the value i + 1."""
    shape, planes = blank.shape, blank.planes
    normals, heights = planes[:, :3] @ blank.rotation, planes[:, 3] - planes[:, :3] @ blank.centre
    sharp = HalfspaceIntersection(np.column_stack([normals, -heights]), np.zeros(3)).intersections
    corners = (solid.hull_corners - blank.centre) @ blank.rotation
    squashed = shape.solid.vertices @ (np.eye(3) - as_squash(shape, blank.heights)[0])
    return FinishedDie(
        shape,
        blank.inradius,
        normals,
        sharp=Hull.of_points(sharp),
        hull=Hull.of_points(corners),
        moments=moments,
        values=tuple(Fraction(face + 1) for face in range(shape.sides)),
        uneven=moments.felt_unevenness(mesh_moments(squashed * blank.inradius, shape.solid.triangles)),
        stray_rests=stray.chance,
        misshapen=uneven_log_odds(shape, blank.heights),
        hull_error=_UNDER_SUPPORTS if any(shell.was_supported for shell in solid.shells) else 0.0,
    )


def _finished(blank: RecoveredBlank) -> Blank:
    """With the cut points and chamfers that it could stop on."""
    plain = Blank(blank.shape, blank.inradius, clip=blank.clip)
    chamfered = replace(plain, chamfer=blank.chamfer)
    return chamfered if chamfered.has_faces else plain


def _span(lengths: Floats) -> str:
    """With enough digits to tell its ends apart, at any scale."""
    digits = 3 + max(0, -int(np.floor(np.log10(lengths.max()))))
    low, high = (f"{end:.{digits}f}" for end in (lengths.min(), lengths.max()))
    return f"{low} mm" if low == high else f"{low} to {high} mm"


def _doubts(solid: Solid, blank: RecoveredBlank, settings: Settings) -> list[Finding]:
    found = []
    if proud := blank.sprue_height(solid):
        message = (
            f"something stands {in_figures(proud)} mm out of it and is counted as part of the die. "
            "If that is a support or a sprue, these figures are wrong: check the file without it."
        )
        found.append(Finding("supports", "warning", message))
    if settings.size_tolerance > blank.inradius / 5 and settings.size_tolerance != Settings().size_tolerance:
        used = in_figures(blank.inradius / 5, 2)
        message = f"<<size_tolerance>> is too large for so small a die, so {used} mm was used."
        found.append(Finding("size-tolerance", "info", message))
    return found
