"""A die that has been made, judged from its readings: its odds, and what to sand."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from fab._base.arrays import Floats
from fab._base.findings import Finding
from fab._build.design import Design
from fab._build.weighing import finished_die, judged
from fab._mass.bias.estimate import Bias, percent_range, worst_range
from fab._mass.bias.judging import is_beyond_gains
from fab._mass.bias.stray_rests import find_stray_rests
from fab._mass.closed_form import blank_moments
from fab._measure.callipers.doubts import (
    can_be_one_sided,
    can_hide_a_flaw,
    change_hidden_by_error,
    one_sided_change,
    possible_log_odds,
    without_calliper_scatter,
)
from fab._measure.callipers.gauges import Gauges
from fab._measure.callipers.readings import Reading
from fab._measure.callipers.results import Across, MeasuredDie
from fab._measure.callipers.sanding import SandingPlan, can_be_sanded, least_sanding
from fab._measure.callipers.screening import screen_readings

CALLIPER_ERROR = 0.01  # mm

# Shares of the limit to warn, so that a hand that stops early still passes. A slant is harder to hit.
_AIM, _AIM_ON_A_SLANT = 0.9, 0.5
_ROLL_IT = "To settle it, roll the die and give the rolls to <<command rolls>>."


def as_measured(
    design: Design,
    gauges: Gauges,
    readings: Sequence[Reading],
    *,
    unit: str,
    error: float,
    is_from_design: bool,
) -> MeasuredDie:
    """Return a made die's odds and what to sand, from calliper readings in `unit` that may be `error` mm out.

    Unless the die `is_from_design`, its size and its marks are unknown.
    """
    lengths, findings = screen_readings(gauges, readings, unit=unit, error=error, size_known=is_from_design)
    odds_of = _odds_of_lengths(design, gauges, is_from_design)
    likely = without_calliper_scatter(gauges, lengths, error)
    even = gauges.nominal * (lengths / gauges.nominal).mean()  # as if it had its true proportions
    bias, at_best = odds_of(likely), odds_of(even)
    limit, least_error = bias.limits.warn, at_best.worst_value_relative[1]

    plan = SandingPlan((), lengths)
    if bias.worst_value_relative[1] > max(limit, least_error + limit / 10):
        if obstacle := _why_not_to_sand(design, gauges):
            findings.append(Finding("cannot-sand", "warning", obstacle))
        else:
            aim = max(limit * (_AIM if gauges.are_pairs else _AIM_ON_A_SLANT), least_error)
            plan = least_sanding(gauges, lengths, lambda left: odds_of(left).worst_value_relative[1] <= aim)
    sanded = odds_of(without_calliper_scatter(gauges, plan.lengths, error))
    hidden = change_hidden_by_error(gauges, even, error)
    findings += _sanding_findings(design, plan, at_best, is_from_design)
    findings += _calliper_error_findings(bias, odds_of(lengths), error)
    findings += _one_sided_findings(gauges, likely, limit)
    findings += _beyond_range_findings(gauges, lengths)
    if unseen := _hidden_flaw_text(gauges, hidden, error, limit):
        if bias.verdict == "pass":
            findings.append(Finding("cannot-tell", "warning", unseen))
        bias, sanded = _with_pass_unsettled(bias), _with_pass_unsettled(sanded)
    elif not bias.settled:
        message = (
            "dicefab cannot tell whether it is fair, since the quick estimate does not hold for its design, "
            f"and {bias.throws:,} simulated throws a table showed no bias. {_ROLL_IT}"
        )
        findings.append(Finding("cannot-tell", "warning", message))
    across = tuple(
        Across(gauge.names[0], (*gauge.names, None)[1], round(float(now), 4), round(float(then), 4))
        for gauge, now, then in zip(gauges.each, lengths, plan.lengths, strict=True)
    )
    die = design.die
    return MeasuredDie(
        die.name, die.shape.name, across, bias, plan.steps, sanded, error, hidden, tuple(findings)
    )


def _odds_of_lengths(design: Design, gauges: Gauges, with_marks: bool) -> Callable[[Floats], Bias]:
    """Return a function from a length for each gauge, in mm, to the odds of a die that reads so."""
    die, mass_model = design.die, design.mass_model
    weighted = mass_model.of_die(die) if with_marks else blank_moments(die.blank.finished)
    finished = finished_die(die, weighted, find_stray_rests(die.blank.finished, weighted.centroid))
    return lambda lengths: judged(design, finished, possible_log_odds(gauges, lengths)).bias


def _hidden_flaw_text(gauges: Gauges, hidden: tuple[float, float], error: float, limit: float) -> str:
    """Return why even perfect readings would not show this die to be fair, and what would; or ""."""
    if can_hide_a_flaw(gauges):
        return (
            "Its sizes agree, and the rest is unknown: a die with one face sanded low reads just the same, "
            "and can be badly biased. Faces of unequal size, or labels of unequal depth, give that away. "
            f"{_ROLL_IT}"
        )
    if hidden[1] > limit:
        return (
            f"Its sizes agree, but an error of {error:g} mm could hide {percent_range(hidden)} on this die. "
            "A micrometer can settle it; give its error with <<calliper_error>>."
        )
    return ""


def _with_pass_unsettled(bias: Bias) -> Bias:
    """Return the odds with any verdict of "pass" turned into "cannot tell"."""
    return replace(bias, verdict="warn", settled=False) if bias.verdict == "pass" else bias


def _beyond_range_findings(gauges: Gauges, lengths: Floats) -> list[Finding]:
    """Return a warning if the lengths differ by more than the estimate was measured for."""
    if not is_beyond_gains(possible_log_odds(gauges, lengths)):
        return []
    message = (
        "Its sizes differ by more than the estimate was measured for, so its odds are only roughly known, "
        "and their ranges are wide. Even it out and measure it again."
    )
    return [Finding("beyond-range", "warning", message)]


def _why_not_to_sand(design: Design, gauges: Gauges) -> str | None:
    """Return why sanding cannot even out this die, or None if it can."""
    if design.die.has_raised_regions or design.die.blank.is_panelled:
        raised = "ornament" if design.die.has_raised_regions else "frames"
        lost = "raised labels" if design.die.has_raised_labels else raised
        return f"Sanding would take off its {lost}. Make it again, with its axes equal."
    if not can_be_sanded(gauges):
        return (
            "Without parallel faces, its heights do not show which face to sand. Make it again, and check "
            "that the printer or the mould keeps all its axes equal."
        )
    return None


def _sanding_findings(
    design: Design, plan: SandingPlan, at_best: Bias, is_from_design: bool
) -> list[Finding]:
    """Return warnings that no sanding can make the die pass, or that it would take off much of a label."""
    findings = []
    if at_best.verdict != "pass" and at_best.settled:
        cause = "no symmetry makes its shape fair"
        if design.rests_on_raised_marks:
            cause = "it leans on its raised labels. Give the next one a rim, by building it with <<bumpers>>"
        elif is_from_design and design.die.shape.fair_by == "symmetry":
            is_balanced = design.settings.compensate != "none"
            cure = "shallower labels or another numbering" if is_balanced else "<<compensate auto>>"
            off_by = worst_range(at_best)
            cause = f"its uneven weight puts a value off by {off_by}. Build the next one with {cure}"
        message = f"No sanding can make it pass: even at its exact size, {cause}."
        findings.append(Finding("beyond-sanding", "warning", message))
    depth = min((region.depth for face in design.die.faces for region in face.regions), default=0.0)
    most = max((step.mm for step in plan.steps), default=0.0)
    if depth and most > depth / 2:
        message = (
            f"Up to {most:g} mm comes off a face, which is much of a mark {depth:.2g} mm deep. It may be "
            "better to make the die again."
        )
        findings.append(Finding("deep-sanding", "warning", message))
    return findings


def _one_sided_findings(gauges: Gauges, lengths: Floats, limit: float) -> list[Finding]:
    """Return a warning if the odds depend on which face of a pair is the low one."""
    if not can_be_one_sided(gauges) or (unseen := one_sided_change(gauges, lengths)) <= limit:
        return []
    message = (
        "The range is wide because callipers cannot tell which face of a pair is the low one. Check that "
        "opposite faces look the same size, with labels of the same depth. If they do not, sanding both "
        f"alike may leave a value up to {percent_range((unseen, unseen))} off."
    )
    return [Finding("one-sided", "warning", message)]


def _calliper_error_findings(bias: Bias, as_read: Bias, error: float) -> list[Finding]:
    """Return a note if the readings, taken as exact, would give worse odds."""
    is_worse = as_read.worst_value_relative[1] > max(bias.limits.warn, 1.1 * bias.worst_value_relative[1])
    if not is_worse and as_read.verdict == bias.verdict:
        return []
    message = (
        f"Some of the readings' scatter was put down to callipers that are out by {error:g} mm. Taken "
        f"as exact, they put a value off by {worst_range(as_read)}."
    )
    return [Finding("calliper-error", "info", message)]
