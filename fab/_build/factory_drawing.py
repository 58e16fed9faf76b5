"""A die's drawing for a factory, with the tolerances that keep it fair, and what would widen those."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from fab._base.arrays import Floats
from fab._base.errors import InputError, Remedy
from fab._base.findings import Finding, with_remedies, with_shared_cause
from fab._base.wording import a_shape
from fab._build.design import Design, Designer, DieGeometry, DieOutputs
from fab._build.weighing import finished_die, judged
from fab._job.clashes import check_die
from fab._job.options import MAX_SIZE
from fab._mass.bias.judging import why_gains_do_not_hold
from fab._mass.bias.stray_rests import find_stray_rests
from fab._mass.bias.tolerances import PLACE_OVER_DEPTH, TIGHTEST_SIZE, Tolerances, size_effects, tolerances_of
from fab._mass.closed_form import blank_moments
from fab._mass.moments import Moments, prism_moments
from fab._shapes.catalog import CATALOG, find_shape, offers
from fab._shapes.shape import Shape

_STEP = 0.01  # mm by which a label is deepened, to see what that does
_MOST_GROWTH = 1.3  # times as large a die, at each try
_WORTH_NAMING = 1.25  # times as wide a tolerance


class _Widening(NamedTuple):
    """A change to a die, the same in words, and the tolerance on size that it gives, in mm each way."""

    remedy: Remedy
    words: str
    tolerance: float


def add_drawing(geometry: DieGeometry, outputs: DieOutputs, design_die: Designer) -> None:
    """Add the die's PDF and its tolerances. `design_die` makes the other dice that its advice is tried on."""
    from fab._report.drawing.pages import DrawnDie, drawing_pdf

    design, report = geometry.design, geometry.report
    tolerances = tolerances_for(design)
    wider: list[_Widening] = []
    if tolerances.size_mm is not None and not tolerances.can_be_made:
        wider = list(_widenings(design, tolerances.size_mm, design_die))
        outputs.findings.append(_too_tight_finding(tolerances.size_mm, wider))
    ways = [f"\N{PLUS-MINUS SIGN}{each.tolerance:g} mm {each.words}" for each in wider]
    settings = design.settings
    drawn = DrawnDie(
        design.die,
        report.layout,
        report.mass,
        report.bias,
        tolerances,
        ways,
        design.mass_model,
        settings.enlargement,
        settings.copies,
    )
    outputs.die_files["pdf"] = [(f"{report.name}.pdf", drawing_pdf(drawn))]
    outputs.report = replace(outputs.report, tolerances=tolerances)


def tolerances_for(design: Design) -> Tolerances:
    """Return the tolerances of a designed die, by its own limits."""
    die, mass_model = design.die, design.mass_model
    weighted = mass_model.of_die(die)
    finished = finished_die(die, weighted, find_stray_rests(die.blank.finished, weighted.centroid))
    if die.shape.fair_by != "symmetry" or why_gains_do_not_hold(finished):
        return Tolerances(None, None, None, None, can_be_made=False)

    depth = min((region.depth for face in die.faces for region in face.regions), default=0.0)
    return tolerances_of(finished, judged(design, finished).bias, list(_error_moments(design)), depth)


def _error_moments(design: Design) -> Iterator[Moments]:
    """Yield what each error in making the die adds to its moments, for each mm of tolerance on depth.

    Each face's labels, border and pattern may be too deep or out of place, and its panel too deep. All that
    is inside the die may be out of place too.
    """
    die, mass_model = design.die, design.mass_model

    def misplaced(part: Moments, directions: Floats) -> Iterator[Moments]:
        for direction in directions:
            moved = part.moved(np.column_stack([np.eye(3), direction * _STEP * PLACE_OVER_DEPTH]))
            yield (moved - part) * (1 / _STEP)

    for whole, role in product(die.faces, ("label", "border", "pattern")):
        face = replace(whole, regions=tuple(region for region in whole.regions if region.role == role))
        if face.regions:
            marks = mass_model.of_face(face)
            deeper = replace(face, regions=tuple(each.at_depth(each.depth + _STEP) for each in face.regions))
            yield (mass_model.of_face(deeper) - marks) * (1 / _STEP)
            yield from misplaced(marks, face.frame.rotation.T[:2])
    for index, face in enumerate(die.faces if die.blank.is_panelled else ()):
        (rim,) = die.blank.rim_on(index, face.frame)
        yield prism_moments([rim.enclosed], 0, _STEP).moved(face.frame.matrix) * (1 / _STEP)
    yield from misplaced(mass_model.of_body(die) - blank_moments(die.blank.finished), np.eye(3))


def _too_tight_finding(tolerance: float, wider: list[_Widening]) -> Finding:
    """Return a note on a `tolerance` in mm that a shop cannot hold, with the changes that widen it."""
    cause = (
        "the tolerance on size that keeps it fair is too tight to make, since a precision shop holds about "
        f"{TIGHTEST_SIZE:g} mm each way. Its drawing also gives a looser one, for a slightly biased die."
    )
    detail = f"{tolerance:g} mm"
    for each in wider:
        options = " ".join(f"<<{key} {given}>>" for key, given in each.remedy.items() if given)
        detail += f"; {each.tolerance:g} with {options}"
    finding = with_shared_cause(Finding("tight-tolerance", "info", f"{cause} It is {detail}."), cause, detail)
    return with_remedies(finding, *(each.remedy for each in wider if each.tolerance >= TIGHTEST_SIZE))


def _widenings(design: Design, as_drawn: float, design_die: Designer) -> Iterator[_Widening]:
    """Yield the changes that were seen to widen the tolerance on size, which is `as_drawn` mm now."""

    def tolerance_with(remedy: Remedy) -> float:
        with suppress(InputError):
            check_die(changed := design.job.changed(remedy))
            return tolerances_for(design_die(changed)).size_mm or 0.0
        return 0.0

    best = as_drawn
    balanced: Remedy = {}
    if design.settings.compensate in ("auto", "none"):  # these leave some of the limit used up
        found, goal = max((tolerance_with({"compensate": goal}), goal) for goal in ("centroid", "inertia"))
        if found > as_drawn:
            best, balanced = found, {"compensate": goal}
        if found > _WORTH_NAMING * as_drawn or found >= TIGHTEST_SIZE:
            yield _Widening(balanced, "fully balanced", found)
    if best >= TIGHTEST_SIZE:
        return
    also = " and fully balanced" if balanced else ""
    if shape := _least_sensitive_shape(design):
        remedy = {**balanced, "shape": shape.name, "proportions": None, "stretch": None}
        if (found := tolerance_with(remedy)) > _WORTH_NAMING * best:
            yield _Widening(remedy, f"as {a_shape(shape.name)}{also}", found)
    # The tolerance grows in step with the size, but unevenly if the die's own bias takes most of the limit.
    across, found = design.size, best
    while 0 < found < TIGHTEST_SIZE and across < MAX_SIZE:
        across = min(math.ceil(across * min(TIGHTEST_SIZE / found * 1.02, _MOST_GROWTH)), MAX_SIZE)
        remedy = {**balanced, "size": across, "scale": None}
        found = tolerance_with(remedy)
    if found > best:
        yield _Widening(remedy, f"at {across} mm across{also}", found)


def _least_sensitive_shape(design: Design) -> Shape | None:
    """Return the fair shape on offer for this die whose odds depend least on its size, unless it has that."""

    def sensitivity(shape: Shape) -> float:
        return float(size_effects(shape, np.eye(shape.sides) - 1 / shape.sides).max()) * shape.size.span

    count = len(design.job.kind.values)
    offered = (
        find_shape(text, count) for name in CATALOG for die, text in offers(name) if die == f"d{count}"
    )
    shapes = [shape for shape in offered if shape.fair_by == "symmetry"]
    best = min([design.die.shape, *shapes], key=sensitivity)
    return None if best is design.die.shape else best
