"""What a maker should know about a die's shape: where it can stop blank, and what was left off it."""

from collections.abc import Iterator
from dataclasses import replace

from fab._base.errors import Remedy
from fab._base.findings import Finding, offering
from fab._base.wording import with_article
from fab._build.design import Design
from fab._die.blank import Blank
from fab._mass.bias.strays import Strays, stray_faces
from fab._mass.blanks import blank_moments
from fab._shapes.customising import nearest_proportion, proportions_of, stretches
from fab._shapes.proportions import measures_text
from fab._shapes.shape import Shape

_SAFELY = 0.004  # of the size; labels move the centroid by less, so a remedy still holds with them
_Advice = tuple[str, list[Remedy]]


def shape_findings(design: Design, strays: Strays) -> Iterator[Finding]:
    yield from _stray_findings(design, strays)
    settings, shape = design.settings, design.die.shape
    keys = {proportion.key for proportion in proportions_of(shape)}
    passed_over = [f"<<proportions {key}>>" for key, _ in settings.proportions if key not in keys]
    if settings.stretch != 1 and not stretches(shape):
        passed_over.append("<<stretch>>")
    if passed_over:
        options = " or ".join(passed_over)
        message = f"{with_article(shape.name)} has no use for {options}, which only other dice take."
        yield Finding("shape-unchanged", "info", message)
    if design.compensation and len(shape.idle_directions):
        way = "along the axis" if len(shape.idle_directions) == 1 else "towards the rim"
        message = (
            f"on {with_article(shape.name)}, a shift {way} favours no value. Compensation leaves that part "
            "alone, and the mass report still shows it."
        )
        yield Finding("harmless-shift", "info", message)
    if shape.first_facet and "step" in settings.format:
        message = (
            "its curves are fine flat facets in STEP, as in STL. The faces that it rests on are exact, but a "
            "CAD program will find no cylinder or ball to select."
        )
        yield Finding("faceted-step", "info", message)
    in_mm = {proportion.key for proportion in proportions_of(shape) if proportion.unit}
    growth = design.size / (shape.size.usual or design.size)
    if abs(growth - 1) > 1e-6 and (given := [pair for pair in settings.proportions if pair[0] in in_mm]):
        grown = ", ".join(f"{key} {number * growth:.4g} mm" for key, number in given)
        message = (
            f"at size {design.size:g} the whole shape is scaled by {growth:.3g}, which makes its {grown}."
        )
        yield Finding("proportions-scaled", "info", message)


def _stray_findings(design: Design, strays: Strays) -> Iterator[Finding]:
    """A finish is worth a word only above the limit to warn, for the finest chamfer can be stood on."""
    blank = design.die.blank.finished
    of_shape = any(face < len(blank.heights) for face in strays.faces)
    if not of_shape and strays.likeliest <= design.settings.warn_above:
        return
    advice, remedies = _other_proportions(design, blank) if of_shape else _other_finish(blank)
    message = f"{advice} {strays.wording[0].upper()}{strays.wording[1:]}"
    is_slight = not remedies and strays.chance[1] <= design.settings.warn_above
    yield offering(Finding("stray-rests", "info" if is_slight else "warning", message), *remedies)


def _other_finish(blank: Blank) -> _Advice:
    if blank.clip:
        return "Use a smaller <<clip>>, or roll again when it stops blank.", []
    rounded = f"round:{blank.chamfer:g}"
    return f"Use <<edge {rounded}>>, or at least a smaller chamfer.", [{"edge": rounded}]


def _other_proportions(design: Design, blank: Blank) -> _Advice:
    shape, settings = blank.shape, design.settings

    def is_sure(trial: Shape) -> bool:
        size = settings.size or trial.size.usual
        scale = trial.scale_for(size * settings.scale if size else design.size)
        changed = replace(blank, shape=trial, scale=scale)
        if not changed.has_faces:
            return False
        centroid = blank_moments(changed).centroid
        nudges = (sign * _SAFELY * scale * way for way in trial.idle_directions for sign in (1, -1))
        found = (stray_faces(changed, centroid + nudge) for nudge in (0.0, *nudges))
        return not any(face < len(trial.solid.faces) for faces in found for face in faces)

    if shape.usual.stray_faces or not (nearest := nearest_proportion(shape, is_sure)):
        if shape is not shape.usual and is_sure(shape.usual):
            return "Go back to its usual proportions.", [{"proportions": None, "stretch": None}]
        if not shape.proportions:
            return "Roll again when it stops blank.", []
        lessened = ", but a smaller cut lessens it" if "cut" in dict(shape.proportions) else ""
        return f"Roll again when it stops blank: no change of proportion ends that{lessened}.", []
    measures = dict(settings.proportions) | dict(nearest)
    return f"Use <<proportions {measures_text(tuple(measures.items()))}>>.", [{"proportions": measures}]
