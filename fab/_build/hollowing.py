"""The stage that hollows a die."""

from dataclasses import replace

from fab._base.errors import InputError
from fab._base.findings import Finding, Severity, offering
from fab._base.remedies import Offer, RemediableError
from fab._base.units import round_down
from fab._build.design import Design
from fab._die.die import UNDER_LABELS, Cavity, Die
from fab._die.drains import placed_drains

_LEAST_CAVITY = 1.0  # mm from the centre to the nearest wall
_STEP = 0.25  # mm between the drains that are offered


def hollowed(design: Design, wall: float) -> Design:
    """Return the design with a cavity inside a wall `wall` mm thick, and any drains."""
    die, settings = design.drawn, design.settings
    _check_wall(die, wall, design.size)
    drains = placed_drains(die, wall, settings.drain) if settings.drain else ()
    if drains is None:
        widths = (step * _STEP for step in range(int(settings.drain / _STEP - 1e-9), 1, -1))
        raise RemediableError(
            f"two drains {settings.drain:g} mm wide find no room beside the labels.",
            [[Offer(f"use <<drain {width:g}>>", {"drain": width}) for width in widths]],
            [Offer("use smaller labels or a larger die, or seal it with <<drain 0>>", {"drain": 0})],
            besides="smaller labels or a larger die",
            option="drain",
        )
    die = replace(die, cavity=Cavity(wall, drains, bool(drains) and settings.plugs))
    return design.with_findings(*_hollow_findings(design, die), drawn=die, die=die)


def _check_wall(die: Die, wall: float, size: float) -> None:
    """Refuse a wall that is too thin to go under the labels, or too thick to leave a hollow."""
    least = round(UNDER_LABELS + max(face.pocket_depth for face in die.faces), 6)
    most = round_down(float(die.blank.grown(0)[0].offsets.min()) + die.blank.rounding - _LEAST_CAVITY)
    if least > most:
        raise InputError(
            f"at size {size:g} there is no room for a hollow under the labels. Leave out <<hollow>>, or "
            "make the die larger.",
            option="hollow",
            remedies=[{"hollow": None}],
        )
    if wall < least:
        raise InputError(
            f"a wall of {wall:g} mm is too thin: {UNDER_LABELS:g} mm must be left under the labels. "
            f"Use <<hollow {least:g}>> or more.",
            option="hollow",
            remedies=[{"hollow": least}],
        )
    if wall > most:
        walls = [*(round_down(least + (most - least) * share) for share in (1, 0.75, 0.5, 0.25)), least]
        offers = [Offer(f"use <<hollow {each:g}>> or less", {"hollow": each}) for each in walls]
        raise RemediableError(f"a wall of {wall:g} mm leaves no hollow.", [], offers, option="hollow")


def _hollow_findings(design: Design, die: Die) -> list[Finding]:
    """Return what the maker of a hollow die must know about its drains, its plugs and its core."""
    assert die.cavity
    settings, found = design.settings, []
    if not die.cavity.drains and settings.process.kind != "fdm":
        message = (
            "Do not print it in resin without a <<drain>>. It is sealed, so liquid resin would stay inside."
        )
        severity: Severity = "warning" if settings.process.kind == "resin" else "info"
        found.append(offering(Finding("sealed-hollow", severity, message), {"drain": 2}))
    elif die.cavity.is_plugged:
        message = (
            "Glue in the two plugs, flush with their faces. The weight and the odds are of the plugged die."
        )
        found.append(Finding("plugged", "info", message))
    elif die.cavity.drains:
        message = (
            "Use <<plugs>> for a fairer die. The weight and the odds are of the die with its drains open."
        )
        found.append(offering(Finding("unplugged", "info", message), {"plugs": True}))
    if settings.core:
        message = (
            "Fill it completely. The odds take the <<core>> to turn with the die, which a liquid does not "
            "quite."
        )
        found.append(Finding("assumed-core", "info", message))
    return found
