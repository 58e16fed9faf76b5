"""The stage for `compensate auto`: the least change that makes a die fair, in a way that nobody sees."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from fab._base.arrays import Floats
from fab._base.errors import InputError
from fab._build.compensation import Balancer
from fab._build.description import describe
from fab._build.design import Design
from fab._build.smaller_symbols import most_engraved_side, with_smaller_symbols
from fab._compensate.solve import bring_within
from fab._compensate.variables import Variable, depth_variable, face_at_depth
from fab._die.die import Die, Face
from fab._die.drafting import deepest_dome, draft_that_keeps_floors, most_draft
from fab._job.options import Settings
from fab._mass.bias.estimate import estimate_bias, log_odds_of, value_table
from fab._mass.bias.hull_fit import fit_hull
from fab._mass.closed_form import blank_moments
from fab._mass.moments import Moments
from fab._mass.rolling.hull import Hull

# Errors of the worst value, as shares of the limit to warn.
_AIM = 0.5  # what the solver is asked for
_NEAR_THE_AIM = 0.6  # above this, labels are moved in from the edges to go deeper
_WELL_INSIDE = 0.8  # above this, labels may also become shallower; smaller symbols aim for it

_HEADROOMS = (1.2, 1.4, 1.7)  # times their depth, for which labels are given room in turn
_LEAST_KEPT_A_TRY = 0.5  # of a symbol's area
_UNSEEN_CHANGE = 0.1  # of a stroke's width, or of a dot's


class _Attempt(NamedTuple):
    """A die, its worst value's relative error, and the kind and setting of each variable that made it."""

    error: float
    die: Die
    varied: Sequence[tuple[str, float]]


def auto_balanced(design: Design, hollow: Callable[[Design], Design]) -> Design:
    """Return the design as it is if it passes, or else with its labels changed by the least that will do.

    Symbols are made smaller only if nothing else makes the die fair: first those of one side, and then any.
    `hollow` is the stage before this one.
    """
    tool = design.settings.tool
    if tool and not design.settings.single_line and any(map(tool.spoils, design.drawn.faces)):
        return design  # it will be refused, and such pockets are slow to weigh
    balanced, error = _least_change(design)
    if not 0 < design.settings.warn_above < error:
        return balanced
    return (
        _shrunk_until_fair(design, hollow, error, most_engraved_side(balanced.drawn), tries=2)
        or _shrunk_until_fair(design, hollow, error, range(len(design.die.faces)), tries=5)
        or balanced
    )


def _shrunk_until_fair(
    design: Design, hollow: Callable[[Design], Design], error: float, outcomes: Collection[int], tries: int
) -> Design | None:
    """Return the design balanced with smaller symbols on these `outcomes`, or None if that is still not fair.

    `error` is the worst value's with the symbols as they are.
    """
    limit, share = design.settings.warn_above, 1.0
    for _ in range(tries):
        share *= max(_WELL_INSIDE * limit / error, _LEAST_KEPT_A_TRY)
        if not (smaller := with_smaller_symbols(design, share, outcomes)):
            break
        smaller, error = _least_change(hollow(smaller))
        if error <= limit:
            return replace(smaller, job=design.job)  # advice is tried on the job as the maker gave it
    return None


def _least_change(design: Design) -> tuple[Design, float]:
    """Return the design balanced with labels of the same size, and its worst value's relative error, which is
    0 if no balancing could help.

    Labels are deepened first. If that is not enough, others are also made shallower, and only then are
    strokes or dots changed, by too little to see. Labels that are level with a panel's frame stay so, and
    change only in weight. A bubble or an inclusion is not in the files, so it is not balanced.
    """
    drawn, limit = design.drawn, design.settings.warn_above
    if design.rests_on_raised_marks:  # it leans, and no balancing mends that
        return design, 0.0
    balancer = Balancer(design, replace(design.mass_model, inclusions=()))
    odds = _Odds(design, balancer)
    best = _Attempt(odds.worst(drawn), drawn, [])
    if best.error <= limit or not limit:
        return design, best.error

    def attempt(die: Die, variables: list[Variable]) -> _Attempt:
        """Return the die with these variables changed just enough to bring its errors within the aim."""
        free, errors = balancer.usable(die, variables), partial(odds.errors, aim=_AIM * limit)
        die, settings = bring_within(die, free, balancer.body, balancer.weigh, errors, design.settings.layer)
        varied = [(variable.kind, setting) for variable, setting in zip(free, settings, strict=True)]
        return _Attempt(odds.worst(die), die, varied)

    def depths(die: Die) -> list[Variable]:
        marked = (index for index, face in enumerate(die.faces) if face.regions)
        return [_depth_variable(die, index, design.settings, balancer) for index in marked]

    if design.settings.vary != "weight" and not design.settings.has_level_labels:
        for die in chain([drawn], _with_more_room(design)):
            only_deeper = [replace(depth, low=depth.start) for depth in depths(die)]
            best = _better(best, attempt(die, only_deeper))
            if best.error <= _NEAR_THE_AIM * limit:
                break
        if best.error > _WELL_INSIDE * limit:
            best = _better(best, attempt(drawn, depths(drawn)))
    if best.error > limit and (variables := _stroke_variables(design, balancer, best.die)):
        restyled = attempt(best.die, variables)
        if restyled.error <= limit:  # the lettering is touched only to make the die fair
            best = restyled._replace(varied=[*best.varied, *restyled.varied])
    balanced = balancer.design_with(best.die, best.varied) if best.varied else design
    return balanced, best.error


def _better(earlier: _Attempt, later: _Attempt) -> _Attempt:
    return later if later.error < earlier.error else earlier


class _Odds:
    """The quick estimate of one design's odds, for any labels on its blank."""

    def __init__(self, design: Design, balancer: Balancer) -> None:
        die, blank = design.drawn, design.drawn.blank.finished
        self._shape, self._scale, self._balancer = die.shape, blank.scale, balancer
        self._blank, self._values = blank_moments(blank), die.shown_values
        _, self._shows, self._fair = value_table(self._values)
        self._limits = design.settings.limits
        sharp = Hull.of_points(die.shape.solid.vertices * blank.scale)
        fit = fit_hull(die.shape, blank.scale, die.shape.solid.normals, sharp, Hull(*die.hull))
        self._barrier = fit.barrier

    def worst(self, die: Die) -> float:
        """Return the worst value's relative error on the worst table, as far as it comes from the mass."""
        moments = self._balancer.moments(die)
        if not self._shape.is_symmetric:  # its shape's own error is no matter of balance
            return float(np.abs(self.errors(moments, aim=1.0)).max())
        uneven = moments.felt_unevenness(self._blank)
        bias = estimate_bias(
            self._shape,
            self._scale,
            moments.centroid,
            self._values,
            limits=self._limits,
            size_tolerance=0.0,
            uneven=uneven,
            barrier=self._barrier,
        )
        return bias.worst_value_relative[1]

    def errors(self, moments: Moments, aim: float) -> Floats:
        """Return each value's relative error on each table, to the first order and in units of `aim`."""
        uneven = moments.felt_unevenness(self._blank)
        log_odds = log_odds_of(self._shape, moments.centroid / self._scale, uneven)
        by_value = log_odds @ self._shows / self._shows.sum(axis=0)
        errors: Floats = (by_value - (by_value @ self._fair)[:, None]).ravel() / self._barrier / aim
        return errors


def _with_more_room(design: Design) -> Iterator[Die]:
    """Yield the die with its labels moved in from the edges, so that they can go deeper. None may shrink."""

    def area(die: Die) -> float:
        return sum(region.outline.polygon.area for face in die.faces for region in face.regions)

    if design.drawn.cavity or design.settings.raised or design.settings.pattern:
        return
    with suppress(InputError):  # labels of a fixed size may not fit
        for headroom in _HEADROOMS:
            die = describe(design.job, design.layout, headroom).drawn
            if not math.isclose(area(die), area(design.drawn), rel_tol=1e-3):
                return
            yield die


def _depth_variable(die: Die, index: int, settings: Settings, balancer: Balancer) -> Variable:
    """Return one face's depth as a variable, within what the cutter reaches or the draft leaves open."""
    if plunge := balancer.plunge_variable(die, index):
        return plunge
    face, (shallowest, deepest) = die.faces[index], balancer.depth_limits(index)
    if settings.tool:
        deepest = max(min(deepest, settings.tool.usual_reach), face.depth)

    def can_be_made(depth: float) -> bool:
        if depth <= face.depth:
            return True
        if settings.tool:
            from fab._cam.cutting import label_fault

            return not label_fault(die.blank, index, face_at_depth(face, depth), settings.machining)
        return not settings.draft or _takes_draft(face, depth, settings.draft)

    return replace(depth_variable(die, index, max(shallowest, face.depth / 2), deepest), allows=can_be_made)


def _takes_draft(face: Face, depth: float, degrees: float) -> bool:
    """Return whether a face's labels take the draft as well at this `depth` as they do at their own."""
    deeper = face_at_depth(face, depth)
    if depth > deepest_dome(face, degrees):
        return False
    if draft_that_keeps_floors(deeper, degrees) >= degrees:
        return True
    # Walls that meet in a thin stroke are no objection if they meet at the face's own depth too.
    return draft_that_keeps_floors(face, degrees) < degrees <= most_draft(deeper)


def _stroke_variables(design: Design, balancer: Balancer, die: Die) -> list[Variable]:
    """Return the strokes' weights and the dots' sizes as variables, which hardly change unless asked to."""
    settings = design.settings
    is_asked = "vary" in settings.given
    is_depth_only = is_asked and settings.vary == "depth" and not settings.has_level_labels
    if settings.single_line or is_depth_only:
        return []
    variables = [variable for variable in balancer.weight_variables(die) if variable.kind != "depth"]
    if is_asked or settings.has_level_labels:  # level labels have no other way to balance
        return variables
    # A weight's span is half a stroke, and it is added to both sides. A dot's size is a factor.
    reaches = [_UNSEEN_CHANGE * (each.span if each.kind == "weight" else 1.0) for each in variables]
    return [
        replace(each, low=max(each.low, each.start - reach), high=min(each.high, each.start + reach))
        for each, reach in zip(variables, reaches, strict=True)
    ]
