"""A die as the pictures and the page show it."""

from collections.abc import Callable, Sequence

from fab._build.design import DieGeometry, DieOutputs
from fab._build.results import changes_text
from fab._job.die_job import DieJob
from fab._job.options import Settings
from fab._marking.fonts.names import find_font
from fab._report.view import DieView, Numbering


def add_picture(geometry: DieGeometry, outputs: DieOutputs) -> None:
    """Add the die's PNG, and its sprite for the set's picture."""
    from fab._report.picture import die_picture, sprite_of

    outputs.sprite = sprite_of(die_view(geometry))
    outputs.die_files["png"] = [(f"{geometry.report.name}.png", die_picture(outputs.sprite))]


def add_view(geometry: DieGeometry, outputs: DieOutputs) -> None:
    """Add the die's view for the set's page."""
    outputs.view = die_view(geometry)


def die_view(geometry: DieGeometry) -> DieView:
    """Return all that the pictures and the page show of one die."""
    report, die, settings = geometry.report, geometry.design.die, geometry.design.settings
    rows = [("Size", f"{report.size_mm:g} mm")]
    if report.copies > 1:
        rows.append(("Copies", str(report.copies)))
    if report.text_height_mm:
        rows.append(("Numeral height", f"{report.text_height_mm:.1f} mm"))
    if report.compensation:
        rows.append(("Balanced by", changes_text(report.compensation)))
    return DieView(
        name=report.name,
        mesh=geometry.solid.mesh,
        die=die,
        surfaces=geometry.solid.surfaces,
        pose=geometry.solid.pose,
        mass=report.mass,
        bias=report.bias,
        findings=report.findings,
        numbering=Numbering(die.shape, tuple(face.value for face in die.faces), report.layout),
        body_colour=settings.colour,
        ink_colour=settings.ink,
        rows=tuple(rows),
    )


def build_summary(dice: Sequence[DieJob]) -> str:
    """Return a sentence on the dice's material, marks and balance, to tell this build from the last."""

    def each(fact: Callable[[Settings], str]) -> str:
        """Return the different answers that the dice give, joined by "or"."""
        return " or ".join(dict.fromkeys(fact(die.settings) for die in dice))

    def marks(settings: Settings) -> str:
        if settings.braille:
            kind = "Braille"
        elif settings.pips:
            kind = "pips"
        else:
            kind = f"numerals in {find_font(settings.font).name}"
        may_change = settings.compensate != "none" and settings.vary != "weight" and not settings.raised
        when = " before any balancing" if may_change else ""
        return f"{kind}, {settings.depth:g} mm {'high' if settings.raised else 'deep'}{when}"

    wordings = {"none": "not balanced", "auto": "balanced where that was needed"}
    balance = each(lambda settings: wordings.get(settings.compensate, "balanced"))
    return f"Made of {each(lambda settings: settings.material.name)}; {each(marks)}; {balance}."
