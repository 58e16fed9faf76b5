"""What any checked body shares: its mass, and the doubts about its scale and its inlay."""

from dataclasses import replace

import numpy as np

from fab._base.arrays import Floats
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._base.units import in_figures
from fab._base.wording import in_a_list
from fab._job.options import Settings
from fab._mass.bias.estimate import Bias
from fab._mass.materials import Material
from fab._mass.moments import Moments
from fab._mass.properties import Mass, mass_report
from fab._measure.models.bodies import Solid
from fab._measure.models.open_model import UNITS, LoadedModel
from fab._measure.models.shells import ClosedShell

_USUAL_SIZES = (4.0, 200.0)  # mm
_UNIT_WORDS = {"mm": "millimetres", "in": "inches", "cm": "centimetres", "m": "metres"}


def filled_moments(solid: Solid, centre: Floats, settings: Settings) -> Moments:
    """About `centre`, with the body at unit density, and each other part at its density over the body's."""
    body = _body_material(solid, settings)
    is_left_out = "fill" in settings.given and not settings.fill
    moments = solid.moments(centre, 0.0 if is_left_out else 1.0)
    for shell, material in _part_materials(solid, settings).items():
        if material != body:
            moments += shell.moments_about(centre) * (material.density / body.density - 1)
    if moments.total <= 0:
        raise InputError("a die's voids are larger than the die, so they overlap. Repair the mesh.")
    return moments


def mass_of(solid: Solid, centre: Floats, normals: Floats, settings: Settings) -> Mass:
    names = [f"face {face + 1}" for face in range(len(normals))]
    moments = filled_moments(solid, centre, settings)
    return mass_report(solid.moments(centre).total, moments, _body_material(solid, settings), normals, names)


def _body_material(solid: Solid, settings: Settings) -> Material:
    named = solid.shells[0].material
    return named if named and named.density and "material" not in settings.given else settings.material


def _part_materials(solid: Solid, settings: Settings) -> dict[ClosedShell, Material]:
    """Of each inlay that counts, and of each part of the body that the file says is unlike the largest."""
    body, largest = _body_material(solid, settings), solid.shells[0]
    found = {
        shell: shell.material
        for shell in solid.shells
        if shell.material
        and shell.material != largest.material
        and shell not in (*solid.voids, *solid.inlays)
    }
    if settings.fill or "fill" not in settings.given:
        found |= {shell: settings.fill or shell.material or body for shell in solid.inlays}
    return found


def for_any_numbering(bias: Bias) -> Bias:
    """Its `mean_change` is then the most that the best and the worst numbering could do."""
    sides = len(bias.outcome_relative)
    most = round(float(np.sort(bias.outcome_relative) @ np.arange(sides)) / sides, 9)
    return replace(bias, mean_change=(0.0 - most, most))


def inlay_findings(solid: Solid, centre: Floats, settings: Settings) -> list[Finding]:
    """What was taken from the file, or assumed, about the die's materials."""
    found, materials = [], _part_materials(solid, settings)
    if (body := _body_material(solid, settings)) != settings.material:
        message = f"it is weighed as {body.name}, as the file says. <<material>> overrules that."
        found.append(Finding("material", "info", message))
    if unlike := sorted({each.name for shell, each in materials.items() if shell not in solid.inlays}):
        message = f"some of its parts are weighed as {in_a_list(unlike)}, as the file says."
        found.append(Finding("material", "info", message))
    if solid.inlays and "fill" not in settings.given:
        names = in_a_list(sorted({materials[shell].name for shell in solid.inlays}))
        is_named = all(shell.material for shell in solid.inlays)
        source = "as the file says" if is_named else "like the body, since the file names no material for it"
        empty = np.linalg.norm(solid.moments(centre).centroid)
        message = (
            f"its inlay is counted as {names}, {source}. Name another with <<fill>>. Without the inlay "
            f"(<<fill none>>), its weight would lie {empty:.3f} mm off centre."
        )
        found.append(Finding("inlay", "info", message))
    if settings.fill and not solid.inlays:
        message = "<<fill>> changes nothing, since the file holds no inlay as a part of its own."
        found.append(Finding("fill-unused", "warning", message))
    return found


def unit_findings(size: float, model: LoadedModel) -> list[Finding]:
    least, most = _USUAL_SIZES
    if least <= size <= most:
        return []
    sizes = {unit: size / model.scale * UNITS[unit] for unit in _UNIT_WORDS}
    guesses = [
        f"{word} (<<units {unit}>> makes it {in_figures(sizes[unit])} mm)"
        for unit, word in _UNIT_WORDS.items()
        if least <= sizes[unit] <= most
    ]
    advice = "Check the scale it was exported at."
    if guesses:
        advice = (
            f"{advice} It may be in inches." if model.unit_known else f"It looks like {' or '.join(guesses)}."
        )
    shown = in_figures(size)
    if least <= float(f"{size:.3g}") <= most:
        shown = f"just {'under' if size < least else 'over'} {shown}"
    message = f"it is {shown} mm across, an odd size for a die. {advice} The verdict holds at any scale."
    return [Finding("units", "warning", message)]
