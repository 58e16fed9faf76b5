"""The stage that hollows a die."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fab._base.arrays import Floats
from fab._base.errors import InputError, Remedy
from fab._base.findings import Finding, Severity, with_remedies
from fab._base.remedies import Offer, RemediableError
from fab._base.units import round_down
from fab._base.wording import in_a_list
from fab._build.chosen_faces import spared_faces, stand_of
from fab._build.design import Design
from fab._die.die import UNDER_LABELS, Cavity, Die
from fab._die.drains import placed_drains
from fab._solids.layers import LAYER, Cup, sealed_cup

_LEAST_CAVITY = 1.0  # mm from the centre to the nearest wall
_STEP = 0.25  # mm between the widths of drain that are offered
_HARMLESS_CUP = 1.0  # mm2; a rule of thumb
_DOWN_WITHOUT_FINS = np.array([0.0, 0.0, -1.0])


def hollowed(design: Design, wall: float) -> Design:
    """Return the design with a cavity inside a wall `wall` mm thick, and any drains."""
    settings = design.settings
    _check_wall(design.drawn, wall, design.size, settings.ornament_pocket_depth)
    if not (die := _with_cavity(design, wall)):
        widths = (step * _STEP for step in range(int(settings.drain / _STEP - 1e-9), 1, -1))
        raise RemediableError(
            f"two drains {settings.drain:g} mm wide find no room beside the labels.",
            [[Offer(f"use <<drain {width:g}>>", {"drain": width}) for width in widths]],
            [Offer("use smaller labels or a larger die, or seal it with <<drain 0>>", {"drain": 0})],
            besides="smaller labels or a larger die",
            option="drain",
        )
    found = *_hollow_findings(design, die), *_spared_findings(design, die), *_cup_findings(design, die, wall)
    return design.with_findings(*found, drawn=die, die=die)


def _with_cavity(design: Design, wall: float) -> Die | None:
    """Return the drawn die with its cavity, or None if its drains have no room.

    If the spared faces leave none, only the first two are spared, then only the best, and then none.
    """
    die, settings, spared = design.drawn, design.settings, spared_faces(design)
    if not settings.drain:
        return replace(die, cavity=Cavity(wall))
    down = _down(design) if settings.vent and settings.process.kind != "fdm" else None
    for faces in dict.fromkeys(tuple(spared[:count]) for count in (None, 2, 1, 0)):
        if drains := placed_drains(die, wall, settings.drain, faces, down):
            return replace(die, cavity=Cavity(wall, drains, settings.plugs))
    return None


def _down(design: Design) -> Floats:
    """Return the direction in the die's frame that is towards the plate in its files."""
    return stand_of(design).down if design.settings.fins else _DOWN_WITHOUT_FINS


def _spared_findings(design: Design, die: Die) -> Iterator[Finding]:
    """Yield a warning if a drain had to go in a face that was to be spared."""
    assert die.cavity
    spared = spared_faces(design)
    if names := [f"face {die.face_name(drain.face)}" for drain in die.cavity.drains if drain.face in spared]:
        message = (
            f"There is a drain beside the label on {in_a_list(names)}, since no two plainer faces have room. "
            "A narrower <<drain>> shows less, and <<best_face none>> accepts it."
        )
        yield with_remedies(Finding("drain-in-best-face", "warning", message), {"best_face": "none"})


def _cup_findings(design: Design, die: Die, wall: float) -> Iterator[Finding]:
    """Yield a finding if the cavity would print in resin as a sealed cup, with a change that vents it."""
    settings = design.settings
    if not settings.drain or settings.process.kind == "fdm" or not (cup := _harmful_cup(design, die)):
        return

    def vents(remedy: Remedy) -> bool:
        changed = replace(design, job=design.job.changed(remedy))
        trial = _with_cavity(changed, wall)
        return trial is not None and not _harmful_cup(changed, trial)

    offers: dict[str, Remedy] = {
        "Use <<drain 1>>.": {"drain": 1},
        "Use <<best_face none>>.": {"best_face": "none"},
        "Leave out <<fins>>." if settings.fins else "Use <<fins>>.": {"fins": not settings.fins},
    }
    tried = (offer for offer in offers.items() if vents(offer[1]))
    last_resort = "Tilt it in your slicer until a drain is lowest, or print it solid.", None
    advice, remedy = next(tried, last_resort) if settings.vent else ("Use <<vent>>.", {"vent": True})
    cause = "No vent has room" if settings.vent else "No drain is"
    message = (
        f"{advice} {cause} where the hollow starts to print, so its first {cup.depth:.1f} mm make a sealed "
        f"cup of {cup.area:.0f} mm2, which sucks at a resin printer's film."
    )
    is_grave = settings.vent or settings.fins or settings.process.kind == "resin"
    finding = Finding("sealed-cup", "warning" if is_grave else "info", message)
    yield with_remedies(finding, remedy) if remedy else finding


def _harmful_cup(design: Design, die: Die) -> Cup | None:
    """Return the cup that the die makes as it is printed, unless that is too small to matter."""
    cup = sealed_cup(die, _down(design))
    return cup if cup.depth > LAYER and cup.area > _HARMLESS_CUP else None


def _check_wall(die: Die, wall: float, size: float, ornament_depth: float) -> None:
    """Refuse a wall that is too thin to go under the labels and ornament, or too thick to leave a hollow."""
    least = round(UNDER_LABELS + max(ornament_depth, *(face.pocket_depth for face in die.faces)), 6)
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
        found.append(with_remedies(Finding("sealed-hollow", severity, message), {"drain": 2}))
    elif die.cavity.is_plugged:
        message = (
            "Glue in the two plugs, flush with their faces. The weight and the odds are of the plugged die."
        )
        found.append(Finding("plugged", "info", message))
    elif die.cavity.drains:
        message = (
            "Use <<plugs>> for a fairer die. The weight and the odds are of the die with its drains open."
        )
        found.append(with_remedies(Finding("unplugged", "info", message), {"plugs": True}))
    if settings.core:
        message = (
            "Fill it completely. The odds take the <<core>> to turn with the die, which a liquid does not "
            "quite."
        )
        found.append(Finding("assumed-core", "info", message))
    return found
