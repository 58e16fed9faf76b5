"""What a maker should know about a die's settings and its shape, beyond its odds."""

from collections.abc import Iterable, Iterator
from colorsys import rgb_to_yiq
from dataclasses import replace

from fab._base.errors import Remedy
from fab._base.findings import Finding, with_remedies
from fab._base.wording import a_shape, capitalised
from fab._build.design import Design
from fab._build.printing import prints_fill
from fab._die.blank import Blank
from fab._die.die import Die
from fab._job.options import Settings
from fab._mass.bias.stray_rests import StrayRests, stray_faces
from fab._mass.closed_form import blank_moments
from fab._shapes.customising import nearest_proportion, proportions_of, stretches
from fab._shapes.shape import Shape, measures_text

_PRINTED_BY_LAYER = ("pla", "petg", "abs")
_COLOURED_FORMATS = {"png", "html", "step", "3mf"}
_LEAST_GAP = 0.1  # mm; half of a usual layer
_LEAST_CONTRAST = 0.25  # in lightness, from 0 to 1
_MOST_LABEL_SHIFT = 0.004  # of the size; labels move the centroid by less, so a remedy still holds with them
_Advice = tuple[str, list[Remedy]]


def rim_above(die: Die) -> float:
    """Return the height in mm of a rim that keeps the die's raised labels well off the table."""
    return round(max(face.depth for face in die.faces) + 0.2, 3)


def setting_findings(design: Design) -> Iterator[Finding]:
    """Yield the findings that follow from a die's settings, such as its material or its inlay."""
    die, settings = design.die, design.settings
    if design.rests_on_raised_marks:
        rim = rim_above(die)
        remedy = "Raise its rim" if die.blank.rim else "Add a rim"
        message = f"{remedy}, with <<bumpers {rim:g}>>. The die rests on its raised labels, and leans."
        yield with_remedies(Finding("rests-on-numerals", "warning", message), {"bumpers": rim})
    is_printed_plastic = settings.material.name in _PRINTED_BY_LAYER and not settings.is_machined
    if settings.process.kind == "fdm" or is_printed_plastic:
        message = f"{_infill_advice(settings)} The weight and the odds hold only for a solid print."
        yield Finding("sparse-infill", "info", message)
    if settings.process.kind == "fdm" and not settings.fins:
        yield from _plate_gap_findings(die)
    if "stl" in settings.format and any(face.pocket_depth for face in die.faces):
        yield from _empty_label_findings(settings)
    if settings.material.name == "wood":
        yield Finding(
            "uneven-wood",
            "info",
            "Choose wood with an even grain and no knots. The odds assume one density throughout.",
        )
    if "ink" not in settings.given and (settings.style or not _COLOURED_FORMATS.isdisjoint(settings.format)):
        yield from _contrast_findings(die, settings)
    if settings.bubble or settings.inclusion:
        yield Finding(
            "assumed-inclusion", "info", "the bubble or inclusion is in the figures, but not in the files."
        )
    if "3mf" in settings.format and any(face.regions for face in die.faces):
        yield from _inlay_findings(die, settings, design.job.faces.values())
        if prints_fill(settings) and any(face.panel_ink for face in die.faces):
            message = "Paint the panels afterwards. The 3MF shows their colour, but prints them as the body."
            yield Finding("painted-panels", "info", message)


def _plate_gap_findings(die: Die) -> Iterator[Finding]:
    """Yield a warning if a rim or raised marks hold the lowest face off a filament printer's plate."""
    if (gap := max(die.blank.rim, *(face.height for face in die.faces))) >= _LEAST_GAP:
        message = (
            "Turn on your slicer's supports, and clean up the lowest face afterwards. What stands out from "
            f"that face holds it {gap:.1f} mm above the plate, so it would print over air. A die with cut "
            "numerals, and no rim or panel, needs no supports."
        )
        yield Finding("needs-supports", "warning", message)


def _empty_label_findings(settings: Settings) -> Iterator[Finding]:
    """Yield a finding that the STL of a die with a fill is fair only once its labels are filled."""
    if settings.fill and settings.fill.density and settings.fill.name != "paint":
        message = (
            "The STL has empty labels, and the odds hold only once they are filled flush. To leave them "
            "empty, or only to paint them, build again without <<fill>>."
        )
        yield Finding("fill-not-in-stl", "warning" if settings.process.kind == "fdm" else "info", message)


def _contrast_findings(die: Die, settings: Settings) -> Iterator[Finding]:
    """Yield a warning if the labels are in an ink that is about as light or as dark as their ground."""
    if all(region.ink != settings.ink for face in die.faces for region in face.labels.regions):
        return
    ground, ink = (
        rgb_to_yiq(*bytes.fromhex(colour[1:]))[0] / 255
        for colour in ((settings.panel and settings.panel_ink) or settings.colour, settings.ink)
    )
    # An inlay in the body's very colour has a warning of its own.
    is_blank = prints_fill(settings) and settings.ink == settings.colour and not settings.raised
    if abs(ground - ink) < _LEAST_CONTRAST and not is_blank:
        other = "white" if ground < 0.5 else "black"
        message = f"Use <<ink {other}>>. The numerals are hard to read on this colour."
        yield with_remedies(Finding("faint-ink", "warning", message), {"ink": other})


def _infill_advice(settings: Settings) -> str:
    """Return what a maker must do for the files to print solid."""
    if "3mf" not in settings.format:
        return "Print at 100 % infill."
    if settings.layer_height and not (prints_fill(settings) and settings.slicer == "prusa"):
        return "The 3MF asks for 100 % infill. See that your slicer's preview shows it solid."
    return "The 3MF asks for 100 % infill, but set that yourself in Bambu Studio or OrcaSlicer."


def _inlay_findings(die: Die, settings: Settings, faces: Iterable[Settings]) -> Iterator[Finding]:
    """Yield how to get the labels of a 3MF in a second filament, or why its inlay would hide them."""
    if not (settings.fill and prints_fill(settings)):
        is_coloured = settings.style or any(
            key.endswith("ink") for each in (settings, *faces) for key in each.given
        )
        if is_coloured and settings.process.kind != "resin":
            material = settings.material.name if settings.material.name in _PRINTED_BY_LAYER else "pla"
            message = (
                f"Add <<fill {material}>> to print the labels in the <<ink>>. The 3MF prints in one colour."
            )
            yield with_remedies(Finding("no-inlay", "info", message), {"fill": material})
    elif not any(face.pocket_depth for face in die.faces):
        return
    elif settings.process.kind == "resin" or settings.fill.name == "paint":
        message = (
            "Print it from an STL, and fill its labels afterwards. The 3MF holds the <<fill>> as an inlay, "
            "so in one material it prints as a blank die."
        )
        yield Finding("one-colour", "warning", message)
    elif {region.ink for face in die.faces for region in face.labels.regions} == {settings.colour}:
        message = "Choose another <<ink>>. The inlay has the body's colour, so the 3MF prints as a blank die."
        yield Finding("one-colour", "warning", message)


def shape_findings(design: Design, stray_rests: StrayRests) -> Iterator[Finding]:
    """Yield where the die can stop with no value up, and any settings that did not suit its shape."""
    yield from _stray_findings(design, stray_rests)
    settings, shape = design.settings, design.die.shape
    keys = {proportion.key for proportion in proportions_of(shape)}
    passed_over = [f"<<proportions {key}>>" for key, _ in settings.proportions if key not in keys]
    if settings.stretch != 1 and not stretches(shape):
        passed_over.append("<<stretch>>")
    if passed_over:
        options = " or ".join(passed_over)
        message = f"{a_shape(shape.name)} has no use for {options}, which only other dice take."
        yield Finding("shape-unchanged", "info", message)
    if design.compensation and len(shape.idle_directions):
        way = "along the axis" if len(shape.idle_directions) == 1 else "towards the rim"
        message = (
            f"on {a_shape(shape.name)}, a shift {way} favours no value. Balancing leaves that part "
            "alone, so it is still counted in how far its weight is off centre."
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


def _stray_findings(design: Design, stray_rests: StrayRests) -> Iterator[Finding]:
    """Yield a finding if the die can stop with no value up. A finish counts only above the limit to warn."""
    blank = design.die.blank.finished
    # The shape's own faces are numbered before those of a chamfer or a clip.
    of_shape = any(face < len(blank.heights) for face in stray_rests.faces)
    if not of_shape and stray_rests.likeliest <= design.settings.warn_above:
        return
    advice, remedies = _proportions_advice(design, blank) if of_shape else _finish_advice(blank)
    message = f"{advice} {capitalised(stray_rests.wording)}"
    is_slight = not remedies and stray_rests.chance[1] <= design.settings.warn_above
    yield with_remedies(Finding("stray-rests", "info" if is_slight else "warning", message), *remedies)


def _finish_advice(blank: Blank) -> _Advice:
    """Return advice, and its remedies, for a die that can stop on a clipped point or a chamfer."""
    if blank.clip:
        return "Use a smaller <<clip>>, or roll again when it stops blank.", []
    rounded = f"round:{blank.chamfer:g}"
    return f"Use <<edge {rounded}>>, or at least a smaller bevel.", [{"edge": rounded}]


def _proportions_advice(design: Design, blank: Blank) -> _Advice:
    """Return advice, and its remedies, for a die that can stop on an unmarked face of its shape."""
    shape, settings = blank.shape, design.settings

    def never_stops_blank(trial: Shape) -> bool:
        size = settings.size or trial.size.usual
        scale = trial.scale_for(size * settings.scale if size else design.size)
        changed = replace(blank, shape=trial, scale=scale)
        if not changed.has_faces:
            return False
        centroid = blank_moments(changed).centroid
        nudges = (sign * _MOST_LABEL_SHIFT * scale * way for way in trial.idle_directions for sign in (1, -1))
        found = (stray_faces(changed, centroid + nudge) for nudge in (0.0, *nudges))
        return not any(face < len(trial.solid.faces) for faces in found for face in faces)

    if shape.usual.stray_faces or not (nearest := nearest_proportion(shape, never_stops_blank)):
        if shape is not shape.usual and never_stops_blank(shape.usual):
            return "Go back to its usual proportions.", [{"proportions": None, "stretch": None}]
        if not shape.proportions:
            return "Roll again when it stops blank.", []
        lessened = ", but a smaller cut lessens it" if "cut" in dict(shape.proportions) else ""
        return f"Roll again when it stops blank: no change of proportion ends that{lessened}.", []
    measures = dict(settings.proportions) | dict(nearest)
    return f"Use <<proportions {measures_text(tuple(measures.items()))}>>.", [{"proportions": measures}]
