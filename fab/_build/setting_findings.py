"""The findings that follow from a die's settings."""

from collections.abc import Iterator

from fab._base.findings import Finding, offering
from fab._build.design import Design
from fab._build.printing import has_two_parts
from fab._die.die import Die

_PRINTED_BY_LAYER = ("pla", "petg", "abs")


def rim_above(die: Die) -> float:
    """The height in mm of a rim that keeps its raised labels well off the table."""
    return round(max(face.depth for face in die.faces) + 0.2, 3)


def design_findings(design: Design) -> Iterator[Finding]:
    die, settings = design.die, design.settings
    if any(map(die.stands_on, die.faces)):
        rim = rim_above(die)
        remedy = "Raise its rim" if die.blank.rim else "Add a rim"
        message = f"{remedy}, with <<bumpers {rim:g}>>. The die rests on its raised labels, and leans."
        yield offering(Finding("rests-on-numerals", "warning", message), {"bumpers": rim})
    if settings.process.kind == "fdm" or settings.material.name in _PRINTED_BY_LAYER:
        message = "Print at 100 % infill. The weight and the odds hold only if it is as solid as the file."
        yield Finding("sparse-infill", "info", message)
    if settings.material.name == "wood":
        yield Finding(
            "uneven-wood",
            "info",
            "Choose wood with an even grain and no knots. The odds assume one density throughout.",
        )
    if settings.bubble or settings.inclusion:
        yield Finding(
            "assumed-inclusion", "info", "the bubble or inclusion is in the figures, but not in the files."
        )
    has_pockets = any(face.pocket_depth for face in die.faces)
    has_inlay = "3mf" in settings.format and has_two_parts(design) and has_pockets
    if has_inlay and settings.colour == settings.ink:
        message = "Choose another <<ink>>. The inlay has the body's colour, so the 3MF prints as a blank die."
        yield Finding("one-colour", "warning", message)
    if has_inlay and not settings.fill and settings.compensate != "none":
        yield Finding(
            "inlay-not-counted",
            "warning",
            "If you print the 3MF's inlay, name its material with <<fill>>. The die is balanced for empty "
            "labels, and the inlay fills them.",
        )
