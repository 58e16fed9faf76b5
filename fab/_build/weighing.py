"""The stage that reports a die's mass and bias, from its description alone."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from fab._base.arrays import Floats, as_vector, unit
from fab._base.wording import on_one_line
from fab._build.design import Design
from fab._build.design_findings import rim_above, shape_findings
from fab._build.results import BuiltDie, Hollow, Outcome
from fab._die.die import Die
from fab._mass.bias.estimate import bias_findings
from fab._mass.bias.judging import FinishedDie, Judgement, judge
from fab._mass.bias.stray_rests import StrayRests, find_stray_rests
from fab._mass.closed_form import blank_moments, grown_moments
from fab._mass.moments import Moments
from fab._mass.properties import mass_report
from fab._mass.rolling.hull import Hull


def weigh(design: Design, pose: Floats, *, is_trial: bool = False) -> BuiltDie:
    """Return a die's report: its mass, its odds and its findings, in the frame that `pose` (3 x 4) leads to.

    A trial only shows whether the die can be made, so its odds are not to be shown.
    """
    die, settings, mass_model = design.die, design.settings, design.mass_model
    shape, rotation = die.shape, unit(pose[:, :3])
    weighted = mass_model.of_die(die)
    tops = shape.tops @ rotation.T
    turned = weighted.moved(np.column_stack([rotation, np.zeros(3)]))
    stray = find_stray_rests(die.blank.finished, weighted.centroid)
    finished = finished_die(die, weighted, stray)
    if is_trial:  # as a bare, sharp blank it is judged at once
        finished = replace(finished, hull=finished.sharp, moments=blank_moments(die.blank), uneven=None)
    bias, judge_findings = judged(design, finished)
    on_own_face = {site.outcome for site in shape.sites if site.face == site.outcome}
    outcomes = tuple(
        Outcome(
            value=design.job.kind.mean if face.value is None else face.value,
            label=face.label,
            top=as_vector(tops[index]),
            text_up=as_vector(rotation @ face.frame.up) if index in on_own_face else None,
            depth_mm=round(face.labels.depth, 6),
            reroll=face.value is None,
        )
        for index, face in enumerate(die.faces)
    )
    return BuiltDie(
        name=die.name,
        shape=shape.name,
        size_mm=design.size,
        layout=design.layout.name,
        text_height_mm=design.text_height,
        centre_mm=as_vector(pose[:, 3]),
        files={},
        outcomes=outcomes,
        mass=mass_report(
            mass_model.volume(die), turned, settings.material, tops, [face.label for face in die.faces]
        ),
        bias=bias,
        compensation=design.compensation,
        findings=(
            *bias_findings(bias, goal=settings.compensate, remedy=_bias_advice(design)),
            *judge_findings,
            *shape_findings(design, stray),
            *design.findings,
        ),
        fair_by=shape.fair_by,
        proportions=dict(shape.proportions),
        numeral_heights_mm=design.numeral_heights,
        hollow=_hollow_report(die, pose),
        copies=settings.copies,
    )


def finished_die(die: Die, weighted: Moments, stray: StrayRests) -> FinishedDie:
    """Return the die after any sanding, as the judge takes it. `weighted` counts each part by its density."""
    shape, blank = die.shape, die.blank.finished
    return FinishedDie(
        shape,
        blank.scale,
        shape.solid.normals,
        sharp=Hull.of_points(shape.solid.vertices * blank.scale),
        hull=Hull(*die.hull),
        moments=weighted,
        values=die.shown_values,
        uneven=weighted.felt_unevenness(blank_moments(blank)),
        stray_rests=stray.chance,
    )


def judged(design: Design, die: FinishedDie, size_errors: Floats | None = None) -> Judgement:
    """Return the judge's verdict on the die, by the design's limits and with each value's label."""
    settings = design.settings
    limits = settings.limits
    bias, findings = judge(die, limits, settings.size_tolerance, size_errors)
    if design.die.lookalikes or len(set(settings.labels or ())) > 1:
        labels: dict[Fraction | None, dict[str, None]] = {}
        for face in design.die.faces:
            labels.setdefault(face.value, {})[on_one_line(face.label)] = None
        labelled = (replace(odds, label=" or ".join(labels[odds.value])) for odds in bias.values)
        bias = replace(bias, values=tuple(labelled))
    return Judgement(bias, findings)


def _hollow_report(die: Die, pose: Floats) -> Hollow | None:
    """Return the sizes of the die's cavity and drains, or None if it is solid."""
    if not (cavity := die.cavity):
        return None
    mouths = (die.faces[drain.face].frame.to_die(np.array(drain.centre)) for drain in cavity.drains)
    return Hollow(
        wall_mm=cavity.wall,
        cavity_ml=round(grown_moments(die.blank, -cavity.wall).total / 1000, 4),
        drain_mm=max((2 * drain.radius for drain in cavity.drains), default=0.0),
        drains_mm=tuple(as_vector(pose @ [*mouth, 1], 6) for mouth in mouths),
        plugged=cavity.is_plugged,
    )


def _bias_advice(design: Design) -> str | None:
    """Return advice for a die whose bias more balancing would not cure, or None if it might."""
    if design.rests_on_raised_marks:
        return f"Keep its raised labels off the table, with <<bumpers {rim_above(design.die):g}>>."
    if (cavity := design.die.cavity) and cavity.drains and not cavity.is_plugged:
        return "Use <<plugs>>, or a smaller <<drain>>."
    if not design.mass_model.inclusions:
        if design.settings.compensate != "auto" or design.compensation is None:
            return None
        # It has weighed the shift against the inertia already, and going further for either can be worse.
        body = "a thicker <<hollow>>" if cavity else "a larger die"
        return f"Use shallower labels, another numbering or {body}."
    if design.compensation is None and any(face.regions for face in design.die.faces):
        return (
            "Centre the <<inclusion>> or <<bubble>>. <<compensate centroid>> can remove only a small shift."
        )
    return "Centre the <<inclusion>> or <<bubble>>, or make it smaller."
