"""The stage that balances a die as its settings ask, and says what was gained."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from fab._base.arrays import Floats
from fab._base.findings import Finding, with_remedies, with_shared_cause
from fab._build.design import Design
from fab._build.results import Compensation, Imbalance
from fab._compensate.solve import NO_SHIFT_UM, balance
from fab._compensate.variables import (
    Variable,
    face_at_depth,
    kept_apart,
    kept_printable,
    plunge_variable,
    variable_for,
    weight_variables,
)
from fab._die.clearance import faces_beyond_their_room
from fab._die.die import UNDER_LABELS, Die, Face
from fab._die.drafting import drafted
from fab._die.regions import Round
from fab._mass.bias.estimate import estimate_bias, largest_change, log_odds_of
from fab._mass.closed_form import blank_moments
from fab._mass.mass_model import MassModel
from fab._mass.moments import Moments

_NO_INERTIA_ERROR_PPM = 100.0  # changes no value's chance by much over 0.01 %
_WORTH_A_WARNING = 0.1  # of the limit to warn
_MOST_FROM_INERTIA = 0.95  # of the limit to warn: an error from uneven inertia that calls for a second solve
_AIM_FROM_INERTIA = 0.8  # and what that solve aims for


def compensated(design: Design) -> Design:
    """Return the design with its labels varied until it balances, once any tool or draft has shaped them."""
    balancer, die, settings = Balancer(design, design.mass_model), design.drawn, design.settings
    if settings.vary == "depth":
        die = balancer.balanced(die, balancer.face_variables(die))
    elif settings.vary == "weight":
        die = balancer.balanced_to_pass(die, balancer.weight_variables(die))
    else:  # both: depths do half of the work, weights the rest, and then depths whatever is left
        die = _halfway(die, balancer.balanced(die, balancer.face_variables(die)), settings.layer)
        die = balancer.balanced_to_pass(die, balancer.weight_variables(die))
        if balancer.imbalance(die).centroid_shift_um > NO_SHIFT_UM:
            die = balancer.balanced(die, balancer.face_variables(die))
    balanced = balancer.design_with(die, balancer.settings_used)
    assert balanced.compensation
    shift = balancer.moments(die).centroid
    return balanced.with_findings(*_residual_findings(balanced.compensation, design, shift))


class Balancer:
    """Weighs and balances one design's faces.

    `body` has the moments of all but its labels. `settings_used` gathers each variable's kind and setting.
    """

    def __init__(self, design: Design, mass_model: MassModel) -> None:
        self._design, self._mass_model = design, mass_model
        self._drawn, self._settings, self._face_settings = design.drawn, design.settings, design.job.faces
        self._harmless_directions = design.drawn.shape.idle_directions  # such as along a crystal
        self.body = mass_model.of_body(design.drawn).ignoring(self._harmless_directions)
        if self._settings.border or self._settings.pattern:  # it is added later, but weighs all the same
            from fab._build.ornament import ornament_faces

            self.body = sum(map(self.weigh, ornament_faces(design)), self.body)
        self._blank = blank_moments(design.drawn.blank.finished)
        self.settings_used: list[tuple[str, float]] = []

    def design_with(self, die: Die, varied: Sequence[tuple[str, float]]) -> Design:
        """Return the design with its balanced `die`, and a record of the kinds and settings `varied`."""
        by_kind = {kind: [setting for each, setting in varied if each == kind] for kind, _ in varied}
        if "depth" in by_kind:
            by_kind["depth"] = [face.depth for face in die.faces if face.regions]
        spans = {kind: (round(min(values), 4), round(max(values), 4)) for kind, values in by_kind.items()}
        gained = Compensation(
            self._settings.compensate, self.imbalance(self._drawn), self.imbalance(die), spans
        )
        return replace(self._design, drawn=die, die=die, compensation=gained)

    def usable(self, die: Die, variables: Sequence[Variable]) -> list[Variable]:
        """Return those variables that the job leaves free, each kept within what can be made."""
        obstacles = {index: die.faces[index] for index in faces_beyond_their_room(die, range(len(die.faces)))}
        for number, drain in enumerate(die.cavity.drains if die.cavity else (), 1):
            obstacles[-number] = die.drilled_face(drain)  # no face's index, so its own face avoids it too
        return [
            kept_printable(kept_apart(variable, obstacles), self._settings.finest)
            for variable in variables
            if not self._is_set_by_job(variable)
        ]

    def balanced(self, die: Die, variables: Sequence[Variable], inertia_like: Moments | None = None) -> Die:
        """Return the die balanced by those of the variables that are `usable`.

        Its inertia is made a multiple of any `inertia_like`, or with `compensate inertia` of the blank's.
        """
        variables = self.usable(die, variables)
        like = self._blank if self._settings.compensate == "inertia" else inertia_like
        die, settings = balance(die, variables, self.body, self.weigh, like, self._settings.layer)
        self.settings_used += [(each.kind, at) for each, at in zip(variables, settings, strict=True)]
        return die

    def balanced_to_pass(self, die: Die, variables: Sequence[Variable]) -> Die:
        """Return the die balanced. If its uneven inertia alone would near the limit to warn, balance it
        afresh.

        The second solve aims to keep only a share of that unevenness, scaled to lie under the limit. With
        `compensate inertia` there is no second solve.
        """
        earlier = list(self.settings_used)
        balanced = self.balanced(die, variables)
        if self._settings.compensate == "inertia":
            return balanced
        moments, limit = self.moments(balanced), self._settings.warn_above
        uneven = moments.felt_unevenness(self._blank)
        bias = estimate_bias(die.shape, die.blank.scale, np.zeros(3), die.shown_values, uneven=uneven)
        if bias.inertia_relative[1] <= _MOST_FROM_INERTIA * limit:
            return balanced
        self.settings_used = earlier
        kept = _AIM_FROM_INERTIA * limit / bias.inertia_relative[1]
        of_die, of_blank = np.trace(moments.second), np.trace(self._blank.second)
        blend = moments * (kept / of_die) + self._blank * ((1 - kept) / of_blank)
        return self.balanced(die, variables, blend * of_die)

    def face_variables(self, die: Die) -> list[Variable]:
        """Return each face's depth or dot size as a variable. With `vary both`, only the depths."""
        variables = filter(None, (self._face_variable(die, index) for index in range(len(die.faces))))
        return [each for each in variables if each.kind == "depth" or self._settings.vary != "both"]

    def weight_variables(self, die: Die) -> list[Variable]:
        """Return each label's weight as a variable, and the size of any face's dots."""
        tool = self._settings.tool
        dotted = [
            index for index, face in enumerate(die.faces) if any(region.disc for region in face.regions)
        ]
        finest = self._settings.finest
        if draft := self._settings.draft:  # the walls of a stroke must not meet
            finest = max(finest, 2.1 * math.tan(math.radians(draft)) * max(face.depth for face in die.faces))
        variables = weight_variables(die, finest, lambda face: not (tool and tool.spoils(face)))
        if tool:  # a cutter's path needs a clean outline
            variables = [replace(variable, rough_at=None) for variable in variables]
        return [*filter(None, (self._face_variable(die, index) for index in dotted)), *variables]

    def moments(self, die: Die) -> Moments:
        """Return the die's moments, less any part of its shift that favours no value."""
        return sum(map(self.weigh, die.faces), self.body)

    def imbalance(self, die: Die) -> Imbalance:
        """Return how far the die's centroid and its inertia are from those of its blank."""
        moments = self.moments(die)
        return Imbalance(
            round(float(np.linalg.norm(moments.centroid)) * 1000, 4),
            round(float(np.ptp(np.linalg.eigvalsh(moments.unevenness(self._blank)))) * 1e6, 2),
        )

    def _is_set_by_job(self, variable: Variable) -> bool:
        """Return whether the job sets this very depth or weight for a face, so that it must not vary."""
        outcomes = set()
        for index, face in variable.at(variable.start).items():
            if variable.kind == "weight":  # on a d4, a face carries the labels of three other outcomes
                outcomes |= {index if region.outcome is None else region.outcome for region in face.regions}
            else:
                outcomes.add(index)
        values = (self._drawn.faces[outcome].value for outcome in outcomes)
        return any(variable.kind in self._face_settings[value].given for value in values)

    def _face_variable(self, die: Die, index: int) -> Variable | None:
        """Return what may vary on one face, within the job's limits of depth; None if it is blank."""
        settings = self._settings
        return self.plunge_variable(die, index) or variable_for(
            die,
            index,
            self.depth_limits(index),
            fixed_depth=settings.depth_follows_stroke,
            braille=settings.braille,
        )

    def depth_limits(self, index: int) -> tuple[float, float]:
        """Return the least and the greatest depth in mm that the job allows for one face."""
        settings, depth = self._settings, self._drawn.faces[index].depth
        deepest = min(settings.max_depth or 2 * depth, (settings.hollow or math.inf) - UNDER_LABELS)
        return min(settings.min_depth, depth), max(deepest, depth)

    def plunge_variable(self, die: Die, index: int) -> Variable | None:
        """Return the depth of a face's pips as a variable, if it has only pips and a ball mill cuts them."""
        tool, regions = self._settings.tool, die.faces[index].regions
        if tool and isinstance(tool.profile, Round) and regions and all(region.disc for region in regions):
            return plunge_variable(die, index, self.depth_limits(index), tool.radius)
        return None

    def weigh(self, face: Face) -> Moments:
        """Return what a face adds to the body, as any tool or draft leaves it."""
        if self._settings.tool:
            from fab._cam.cutting import cut_face

            face = cut_face(face, self._settings.machining)
        if self._settings.draft:
            face = drafted(face, self._settings.draft)
        return self._mass_model.of_face(face).ignoring(self._harmless_directions)


def _halfway(die: Die, balanced: Die, layer: float | None) -> Die:
    """Return the die with each face's depth halfway to that in `balanced`, in whole layers if given."""

    def between(face: Face, other: Face) -> Face:
        depth = (face.depth + other.depth) / 2
        if layer:  # rounded towards the drawn depth, which is sure to have room
            depth = round(face.depth + int(round((depth - face.depth) / layer, 6)) * layer, 9)
        return face_at_depth(face, depth)

    return replace(die, faces=tuple(map(between, die.faces, balanced.faces)))


def _residual_findings(compensation: Compensation, design: Design, shift: Floats) -> Iterator[Finding]:
    """Yield findings on what balancing could not remove, if it matters. `shift` (3,) is in mm."""
    before, after, settings = compensation.before, compensation.after, design.settings
    effect = largest_change(log_odds_of(design.die.shape, shift / design.die.blank.scale, None))
    could_deepen = settings.vary == "weight" and not (settings.raised or settings.depth_follows_stroke)
    offers = [{"vary": "both"}] if could_deepen and "weight" in compensation.varied else []
    ways = ["<<vary both>>"] if offers else []
    if any(label.parts for label in design.labels):
        offers.append({"compensate": "auto"})
        ways.append("<<compensate auto>>, which may make a symbol smaller")
    if "depth" in compensation.varied:
        ways.append(
            "a finer <<layer_height>>" if settings.layer_height else "wider <<min_depth>> and <<max_depth>>"
        )
    advice = f"For a better balance, try {', or '.join([*ways, 'labels that are more alike in area'])}."
    if after.centroid_shift_um > NO_SHIFT_UM and effect > _WORTH_A_WARNING * settings.warn_above:
        left = f"{after.centroid_shift_um / 1000:.4f} mm (from {before.centroid_shift_um / 1000:.4f})"
        finding = Finding(
            "residual-shift", "warning", f"{advice} The centre of gravity is still off by {left}."
        )
        yield with_remedies(
            with_shared_cause(finding, f"{advice} The centre of gravity is still off.", left), *offers
        )
    if compensation.goal == "inertia" and after.inertia_error_ppm > _NO_INERTIA_ERROR_PPM:
        left = f"by {after.inertia_error_ppm:.0f} parts in a million (from {before.inertia_error_ppm:.0f})"
        reason = "Evening out its weight comes first, and leaves its spin uneven"
        finding = Finding("residual-inertia", "info", f"{advice} {reason} {left}.")
        yield with_shared_cause(finding, f"{advice} {reason}.", left)
