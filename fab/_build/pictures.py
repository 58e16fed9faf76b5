"""A die as the pictures and the page show it."""

from collections.abc import Callable, Sequence

from fab._build.piece import Made, Piece
from fab._build.results import changes_text
from fab._job.die_job import DieJob
from fab._job.options import Settings
from fab._marking.fonts.names import find_font
from fab._report.view import DieView, Numbering


def add_picture(piece: Piece, made: Made) -> None:
    from fab._report.picture import die_picture

    made.view = die_view(piece)
    made.own["png"] = [(f"{piece.report.name}.png", die_picture(made.view))]


def add_view(piece: Piece, made: Made) -> None:
    made.view = die_view(piece)


def die_view(piece: Piece) -> DieView:
    report, die, settings = piece.report, piece.design.die, piece.design.settings
    rows = [("Size", f"{report.size_mm:g} mm")]
    if report.text_height_mm:
        rows.append(("Numeral height", f"{report.text_height_mm:.1f} mm"))
    if report.compensation:
        rows.append(("Balanced by", changes_text(report.compensation)))
    return DieView(
        name=report.name,
        mesh=piece.solid.mesh,
        die=die,
        surfaces=piece.solid.surfaces,
        pose=piece.solid.pose,
        mass=report.mass,
        bias=report.bias,
        findings=report.findings,
        numbering=Numbering(die.shape, tuple(face.value for face in die.faces), report.layout),
        body_colour=settings.colour,
        ink_colour=settings.ink,
        rows=tuple(rows),
    )


def described(dice: Sequence[DieJob]) -> str:
    """What tells this build from the maker's last one."""

    def each(fact: Callable[[Settings], str]) -> str:
        return " or ".join(dict.fromkeys(fact(die.settings) for die in dice))

    def marks(settings: Settings) -> str:
        kind = "Braille" if settings.braille else "pips" if settings.pips else f"numerals in {find_font(settings.font).name}"
        return f"{kind}, {settings.depth:g} mm {'high' if settings.raised else 'deep'}"

    balance = each(lambda settings: "not balanced" if settings.compensate == "none" else "balanced")
    return f"Made of {each(lambda settings: settings.material.name)}; {each(marks)}; {balance}."
