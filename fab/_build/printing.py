"""The stage that meshes and checks a die, and its STL, STEP and 3MF files."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from fab._base.arrays import Floats, Ints, as_vector, unit
from fab._base.cad import require_cad
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._base.wording import in_a_list
from fab._build.chosen_faces import stand_of
from fab._build.design import Design, DieGeometry, DieOutputs, PosedSolid
from fab._build.islands import island_findings
from fab._die.die import Die, fill_names, fill_roles
from fab._export.stl import stl_bytes
from fab._job.die_option_kinds import colour_text
from fab._job.options import Settings
from fab._mass.closed_form import die_moments
from fab._solids.fins import Fins, finned_pose, on_fins
from fab._solids.mesh.dice import die_parts, die_solid
from fab._solids.mesh.soundness import check_mesh, sound_mesh, sound_mesh_with_ids

if TYPE_CHECKING:
    from fab._export.threemf import Model, Plate
    from fab._solids.brep.parts import BrepPart


def posed_solid(design: Design) -> PosedSolid:
    """Return the die's mesh as its files hold it: checked against its mass, enlarged, and on any fins."""
    die, fins, scale = design.die, _fins(design), design.settings.enlargement
    pose = finned_pose(die, scale, fins) if fins else np.eye(3, 4) * scale
    solid = die_solid(die).transform(pose)
    mesh, surfaces = sound_mesh_with_ids(solid)
    check_mesh(mesh, die_moments(die).moved(pose))
    if not fins:
        return PosedSolid(pose, mesh, surfaces, ())
    fused = on_fins(solid, die, pose, fins)
    try:
        mesh, surfaces = sound_mesh_with_ids(fused)
    except InputError:  # on a few shapes, the sides of two fins cross exactly on an edge of the die
        mesh, surfaces = sound_mesh_with_ids(on_fins(solid, die, pose, fins, aside=0.007))
    return PosedSolid(pose, mesh, surfaces, tuple(island_findings(design, pose)))


def add_stl(geometry: DieGeometry, outputs: DieOutputs) -> None:
    outputs.die_files["stl"] = [(f"{geometry.report.name}.stl", stl_bytes(geometry.solid.mesh))]
    outputs.centres["stl"] = geometry.report.centre_mm


def brep_parts(design: Design, pose: Floats) -> "list[BrepPart]":
    """Return the die's body and any inlay with true curves, in its mesh's `pose`, but with no fins."""
    require_cad()
    from fab._solids.brep.parts import die_brep_parts

    settings = design.settings
    parts = die_brep_parts(design.die, settings.enlargement, settings.colour, has_fill=_has_fill(settings))
    return [part.moved(unit(pose[:, :3]), pose[:, 3]) for part in parts] if settings.fins else parts


def add_step(geometry: DieGeometry, outputs: DieOutputs) -> None:
    """Add the die's STEP file. `make_set` runs this in a worker."""
    parts, name = brep_parts(geometry.design, geometry.solid.pose), geometry.report.name
    from fab._solids.brep.step import step_bytes

    if geometry.design.settings.fins:
        message = "The STEP file has the die without its <<fins>>, standing as it does on them."
        outputs.findings.append(Finding("step-without-fins", "info", message))
    whole = f"{name} assembly" if parts[1:] else name  # some readers drop an assembly that has a part's name
    outputs.die_files["step"] = [(f"{name}.step", step_bytes(whole, parts))]
    outputs.centres["step"] = geometry.report.centre_mm


def add_3mf(geometry: DieGeometry, outputs: DieOutputs) -> None:
    """Add the die's 3MF files, and its model for the set's plate."""
    from fab._export.plate import overhangs, stand_alone

    settings = geometry.design.settings
    outputs.model = _model(geometry)
    move = stand_alone(outputs.model, *settings.plate)
    files = plate_files(geometry.report.name, {outputs.model: [move]}, settings, prints_fill(settings))
    outputs.die_files |= {kind: [(name, content)] for kind, name, content in files}
    if overhangs(outputs.model, *settings.plate):
        message = "it is larger than the {:g} x {:g} mm plate. Give your printer's with <<plate>>."
        outputs.findings.append(Finding("off-plate", "warning", message.format(*settings.plate)))
    outputs.centres["3mf"] = as_vector(geometry.solid.pose[:, 3] + move, 6)


def prints_fill(settings: Settings) -> bool:
    """Return whether the job has a 3MF in which the labels are a part of their own."""
    return "3mf" in settings.format and _has_fill(settings)


def _has_fill(settings: Settings) -> bool:
    return bool(settings.fill and settings.fill.density)


def plate_files(
    stem: str, plate: "Plate", settings: Settings, has_fill: bool
) -> Iterator[tuple[str, str, bytes]]:
    """Yield the kind, name and content of a plate's 3MF, and of Cura's form if it cannot read that one."""
    from fab._export.threemf import threemf_bytes

    yield "3mf", f"{stem}.3mf", threemf_bytes(plate, settings.slicer)
    if has_fill and settings.slicer == "prusa":
        yield "cura_3mf", f"{stem}.cura.3mf", threemf_bytes(plate, "cura")


def filament_uses(plate: "Iterable[Model]") -> list[str]:
    """Return what each of a plate's filaments is for, in order, such as "red, for the body of d6"."""
    from fab._export.threemf import filament_colours

    models, uses = list(plate), []
    for colour in filament_colours(models):
        found = [(model.name, part.role) for model in models for part in model.parts if part.colour == colour]
        dice = list(dict.fromkeys(die for die, _ in found))
        roles = list(dict.fromkeys(role for _, role in found))
        whose = f" of {in_a_list(dice)}" if len(dice) < len(models) else ""
        uses.append(f"{colour_text(colour)}, for the {in_a_list(roles)}{whose}")
    return uses


def _fins(design: Design) -> Fins | None:
    settings = design.settings
    if not settings.fins:
        return None
    return Fins(settings.fin_contact, settings.fin_body, settings.fin_lift, stand_of(design))


def _model(geometry: DieGeometry) -> "Model":
    """Return the die for a 3MF: its body, and a part for each ink if it has a fill."""
    from fab._export.threemf import Model, Part

    die, settings, pose = geometry.design.die, geometry.design.settings, geometry.solid.pose
    body, surfaces, parts = geometry.solid.mesh, geometry.solid.surfaces, []
    if settings.fill and prints_fill(settings):
        plain, inked = die_parts(die)
        names, roles, material = fill_names(die), fill_roles(die), settings.fill.name
        if die.has_raised_regions:  # then the die's own mesh would hold the labels a second time
            plain, fins = plain.transform(pose), _fins(geometry.design)
            body, surfaces = sound_mesh_with_ids(on_fins(plain, die, pose, fins) if fins else plain)
        parts = [
            Part(names[ink], roles[ink], ink, sound_mesh(solid.transform(pose)), material)
            for ink, solid in inked.items()
        ]
    painted = _painted_triangles(die, surfaces, settings.ink)
    whole = Part("body", "body", settings.colour, body, settings.material.name, painted)
    return Model(die.name, (whole, *parts), settings.layer_height)


def _painted_triangles(die: Die, surfaces: Ints, usual_ink: str) -> dict[str, Ints]:
    """Return the indices of each ink's triangles, by their ids (T,); none if all ink is the labels' usual."""
    inked = [(surface, region) for surface, _, region in die.numbered_regions if region.ink]
    if all(region.role == "label" and region.ink == usual_ink for _, region in inked):
        return {}
    by_ink: dict[str, list[int]] = {}
    for surface, region in inked:
        by_ink.setdefault(str(region.ink), []).append(surface)
    return {ink: np.flatnonzero(np.isin(surfaces, ids)) for ink, ids in by_ink.items()}
