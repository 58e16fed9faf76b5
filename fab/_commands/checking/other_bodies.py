"""Judges a convex body of no known shape, by throwing it on each table."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from fab._base.arrays import as_vector
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._commands.checking.advice import stray_finding, verdict_findings
from fab._commands.checking.results import CheckedDie
from fab._commands.checking.weighing import (
    filled_moments,
    for_any_numbering,
    inlay_findings,
    mass_of,
    unit_findings,
)
from fab._job.options import Settings
from fab._mass.bias.counted import counted_bias, counted_findings, tally_throws
from fab._mass.bias.estimate import Bias, Limits, percent_range
from fab._mass.rolling.body import make_body
from fab._mass.rolling.hull import without_roughness
from fab._measure.models.bodies import Solid
from fab._measure.models.open_model import LoadedModel
from fab._measure.models.resting import hull_centre, refuse_unless_die_like, resting_faces


def simulated_die(solid: Solid, settings: Settings, model: LoadedModel) -> CheckedDie:
    """Raises `InputError` with the reason, if it is no die."""
    refuse_unless_die_like(solid)
    centre = hull_centre(solid)
    moments = filled_moments(solid, centre, settings)
    if np.linalg.eigvalsh(moments.inertia)[0] <= 0:
        raise InputError("its surfaces cross, so it has no proper mass. Repair the mesh.")
    corners = without_roughness(solid.hull_corners - centre)
    body = make_body(corners, moments)
    faces = resting_faces(solid, centre, body.downs @ body.axes.T)
    sides, limits = len(faces.tops), Limits(settings.warn_above, settings.fail_above)
    values = [Fraction(face + 1) for face in range(sides)]
    tally = tally_throws(body, faces.outcomes, values, limits)
    if not tally.counts.any(axis=1).all():
        raise InputError("it never came to rest on one of its flat faces.")
    bias = counted_bias(tally, values, limits)
    bias = replace(bias, shape_relative=bias.worst_value_relative)
    normals = faces.planes[:sides, :3]
    axes = np.ptp(corners @ normals.T, axis=0)
    findings = [
        *solid.findings(),
        *unit_findings(float(axes.mean()), model),
        *inlay_findings(solid, centre, settings),
        *counted_findings(bias, "it is no shape that dicefab knows"),
        *_doubts(bias, settings),
        *verdict_findings(solid, bias),
    ]
    return CheckedDie(
        name=f"{sides}-sided body",
        sides=sides,
        shape="convex body",
        size_mm=round(float(axes.mean()), 4),
        axes_mm=(round(float(axes.min()), 4), round(float(axes.max()), 4)),
        centre_mm=as_vector(centre, 6),
        tops=tuple(as_vector(top, 7) for top in faces.tops),
        mass=mass_of(solid, centre, normals, settings),
        bias=for_any_numbering(bias),
        findings=tuple(findings),
        fair_by="simulation",
        _mesh=solid.outer.outward,
        _planes=faces.planes,
        _blank=None,
    )


def _doubts(bias: Bias, settings: Settings) -> list[Finding]:
    found = []
    if bias.stray_rests[1]:
        share = percent_range(bias.stray_rests)
        message = f"it stops on none of its large faces in {share} of throws (simulated)."
        found.append(stray_finding(message, bias))
    if settings.size_tolerance != Settings().size_tolerance:
        message = "<<size_tolerance>> changes nothing here: that comparison is made only for a known shape."
        found.append(Finding("size-tolerance", "info", message))
    return found
