"""One die, or the set's mould boxes, for the page. Runs in the engine."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any, NamedTuple

import numpy as np

from fab._base.arrays import unit
from fab._base.errors import InputError
from fab._base.json_form import to_json
from fab._base.units import face_key
from fab._build.design import Design, MouldedDie, PosedSolid
from fab._build.masters import mould_sizes, moulded_die
from fab._build.printing import posed_solid
from fab._build.results import BuiltDie
from fab._build.stages import build_geometry, with_tested_advice
from fab._die.die import Die
from fab._job.clashes import check_die
from fab._job.die_job import DieJob
from fab._mass.bias.estimate import Bias, has_only_stray_rests, percent_range, worst_range
from fab._mass.bias.stray_rests import stray_faces
from fab._report.cutaway import cutaway
from fab._report.scene import PackedMesh, die_scene, packed_mesh, packed_view
from fab._report.verdicts import rolls_text, standing
from fab._report.view import DieView
from fab._shapes.catalog import row_of
from fab._shapes.customising import proportions_of, stretches
from fab._solids.mesh.manifolds import to_mesh
from fab._solids.moulds.parts import box
from fab._solids.moulds.plan import BoxSizes, plans
from fab._studio.mesh_message import mesh_message
from fab._studio.messages import shown_finding, shown_problem
from fab._studio.preview_key import preview_key


class _Drawn(NamedTuple):
    design: Design
    content: bytes


_UNMOVED = np.eye(3, 4)
_OF_THE_BOX = {field.name for field in fields(BoxSizes)}
_MOST_MASTERS = 16
_masters: dict[tuple[str, str], _Drawn] = {}


def preview(job: DieJob) -> bytes:
    """Return a mesh message of one die, or of its problems. The first mesh is the die in its own frame."""
    try:
        return _drawn(job).content if job.settings.mould == "none" else moulded(job)[1]
    except InputError as error:
        return mesh_message({"problems": list(map(shown_problem, with_tested_advice(error, job).problems))})


def moulded(job: DieJob) -> tuple[MouldedDie, bytes]:
    """Return the die as a master, and its preview. A change to its box alone reuses the slow drafted die."""
    entries = {key: entry for key, entry in job.entries.items() if key not in _OF_THE_BOX}
    key = job.name, preview_key(replace(job, entries=entries))
    design, content = _masters[key] = _masters.pop(key) if key in _masters else _drawn(job)
    if len(_masters) > _MOST_MASTERS:
        del _masters[next(iter(_masters))]
    return moulded_die(replace(design, job=job), _UNMOVED), content


def _drawn(job: DieJob) -> _Drawn:
    """Return the die's design and mesh message, made by the very stages that an export uses."""
    made = build_geometry(job)
    design, report, pose = made.design, made.report, made.solid.pose
    is_posed = bool(job.settings.fins or job.settings.shrinkage)
    meshes = [_packed(design, made.solid)]
    if is_posed:
        unposed = replace(design, job=job.changed({"fins": None, "shrinkage": None}))
        meshes.insert(0, _packed(design, posed_solid(unposed)))
    turns = {value: settings.turn for value, settings in job.faces.items()}
    shift = np.array(report.mass.centroid_um) @ unit(pose[:, :3])
    idle = np.reshape(design.die.shape.idle_directions, (-1, 3))  # a shift along these favours no value
    heading = {
        "problems": [],
        "printed": 1 if is_posed else 0,
        "inside": _add_cutaway(design.die, meshes) if design.die.cavity else None,
        "findings": [shown_finding(finding) for finding in report.findings],
        "scene": die_scene(
            design.die, turns, job.settings.read == "bottom", _stray_face_indices(design, report)
        ),
        "adjustments": {
            face_key(value): {"offset": face.offset, "turn": face.turn, "scale": face.scale}
            for value, face in job.faces.items()
        },
        "figures": {
            "shape": report.shape,
            "shapeTitle": getattr(row_of(design.die.shape), "title", "") or report.shape,
            "proportions": [each._asdict() for each in proportions_of(design.die.shape)],
            "stretches": stretches(design.die.shape),
            "size": report.size_mm,
            "textHeight": report.text_height_mm,
            "grams": report.mass.mass_g,
            "material": report.mass.material,
            "compensation": str(report.compensation or ""),
        },
        "colours": {"body": job.settings.colour, "ink": job.settings.ink},
        "odds": odds(report.bias),
        "shift": (shift - shift @ idle.T @ idle).tolist(),
        "heavyLabel": report.mass.shift_towards,
    }
    return _Drawn(design, mesh_message(heading, meshes))


def _packed(design: Design, solid: PosedSolid) -> PackedMesh:
    return packed_view(DieView(design.die.name, solid.mesh, design.die, solid.pose, solid.surfaces))


def _add_cutaway(die: Die, meshes: list[PackedMesh]) -> dict[str, Any]:
    """Add a hollow die's cut-away to `meshes`, and return where the page should label its parts."""
    assert die.cavity
    cut = cutaway(die)
    meshes.append(packed_mesh(cut.mesh, cut.paint))
    return {
        "mesh": len(meshes) - 1,
        "wall": {"width": die.cavity.wall, "at": cut.wall.tolist()},
        "drains": [
            {"width": 2 * drain.radius, "at": at.tolist()}
            for drain, at in zip(die.cavity.drains, cut.drains, strict=True)
        ],
        "plugs": [at.tolist() for at in cut.plugs],
    }


def _stray_face_indices(design: Design, report: BuiltDie) -> tuple[int, ...]:
    """Return the indices of the unmarked faces that the die can stop on, if it has a finding about those."""
    if not any(finding.code == "stray-rests" for finding in report.findings):
        return ()
    return stray_faces(design.die.blank.finished, design.mass_model.of_die(design.die).centroid)


def odds(bias: Bias) -> dict[str, Any]:
    """Return a die's verdict and each value's change of chance, as JSON for the page."""
    return {
        "verdict": standing(bias),
        "worst": bias.worst_value_relative[1],
        "worstText": worst_range(bias),
        "straysText": percent_range(bias.stray_rests) if has_only_stray_rests(bias) else None,
        "warnAbove": bias.limits.warn,
        "rollsToNotice": rolls_text(bias.rolls_to_notice[0]) if bias.rolls_to_notice[0] else None,
        "sizeTolerance": bias.size_tolerance_mm,
        "sizeToleranceText": percent_range(bias.size_tolerance_relative),
        "values": [
            {"value": to_json(each.value), "change": [chance / each.fair - 1 for chance in each.probability]}
            for each in bias.values
        ],
    }


def moulds(dice: Sequence[DieJob]) -> bytes:
    """Return a mesh message of the set's mould boxes, with each part in its assembled position. A master's
    pose maps its die's frame into the box. Dice that cannot be built are listed as left out.
    """
    masters, left_out = [], []
    for die in dice:
        try:
            check_die(die)
            masters.append(moulded(die)[0].master)
        except InputError:  # its own preview says why
            left_out.append(die.name)
    boxes = []
    meshes: list[PackedMesh] = []
    for mould in map(box, plans(masters, mould_sizes(dice[0].settings)) if masters else ()):
        boxes.append(
            {
                "parts": {name: place for place, name in enumerate(mould.parts, len(meshes))},
                "masters": [
                    {"die": master.name, "pose": master.pose.tolist()} for master in mould.plan.masters
                ],
                "width": mould.plan.width,
                "silicone": sum(mould.pours_ml),
                "resin": mould.resin_ml,
            }
        )
        meshes += [packed_view(DieView(name, to_mesh(part))) for name, part in mould.parts.items()]
    return mesh_message({"boxes": boxes, "leftOut": left_out}, meshes)
