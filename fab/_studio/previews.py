"""One die for the page. Runs in the engine."""

from dataclasses import fields, replace
from typing import Any, NamedTuple

import numpy as np

from fab._base.arrays import unit
from fab._base.errors import InputError
from fab._base.json_form import to_json
from fab._base.units import face_key
from fab._build.design import Design
from fab._build.geometry import Cast, PosedSolid
from fab._build.masters import cast_of
from fab._build.printing import posed_solid
from fab._build.results import BuiltDie
from fab._build.stages import build_geometry, with_tested_advice
from fab._die.die import Die
from fab._job.die_job import DieJob
from fab._mass.bias.estimate import Bias, only_strays, percent_range, worst_range
from fab._mass.bias.strays import stray_faces
from fab._report.cutaway import cutaway
from fab._report.scene import PackedMesh, die_scene, packed_mesh, packed_view
from fab._report.verdicts import rolls_text, standing
from fab._report.view import DieView
from fab._shapes.catalog import row_of
from fab._shapes.customising import proportions_of, stretches
from fab._solids.moulds.plan import Sizes
from fab._studio.mesh_message import mesh_message
from fab._studio.messages import shown_finding, shown_problem
from fab._studio.preview_key import preview_key


class _Drawn(NamedTuple):
    design: Design
    content: bytes


_UNMOVED = np.eye(3, 4)
_OF_THE_BOX = {field.name for field in fields(Sizes)}
_MOST_MASTERS = 16
_masters: dict[tuple[str, str], _Drawn] = {}


def preview(job: DieJob) -> bytes:
    """The first mesh is the die in its own frame. The heading says which others there are."""
    try:
        return _drawn(job).content if job.settings.mould == "none" else moulded(job)[1]
    except InputError as error:
        return mesh_message({"problems": list(map(shown_problem, with_tested_advice(error, job).problems))})


def moulded(job: DieJob) -> tuple[Cast, bytes]:
    """Its master and its preview. A drafted die is slow to make, so a change to its box keeps it."""
    entries = {key: entry for key, entry in job.entries.items() if key not in _OF_THE_BOX}
    key = job.name, preview_key(replace(job, entries=entries))
    design, content = _masters[key] = _masters.pop(key) if key in _masters else _drawn(job)
    if len(_masters) > _MOST_MASTERS:
        del _masters[next(iter(_masters))]
    return cast_of(replace(design, job=job), _UNMOVED), content


def _drawn(job: DieJob) -> _Drawn:
    """Made by the very stages of a build, so that the page shows no die that an export refuses."""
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
        "inside": _inside(design.die, meshes) if design.die.cavity else None,
        "findings": [shown_finding(finding) for finding in report.findings],
        "scene": die_scene(design.die, turns, job.settings.read == "bottom", _strays(design, report)),
        "adjustments": {
            face_key(value): {"offset": face.offset, "turn": face.turn, "scale": face.scale}
            for value, face in job.faces.items()
        },
        "figures": {
            "shape": report.shape,
            "shapeTitle": getattr(row_of(design.die.shape), "title", "") or report.shape,
            "proportions": [own._asdict() for own in proportions_of(design.die.shape)],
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


def _inside(die: Die, meshes: list[PackedMesh]) -> dict[str, Any]:
    """Adds the cut-away to `meshes`."""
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


def _strays(design: Design, report: BuiltDie) -> tuple[int, ...]:
    if not any(finding.code == "stray-rests" for finding in report.findings):
        return ()
    return stray_faces(design.die.blank.finished, design.mass_model.of_die(design.die).centroid)


def odds(bias: Bias) -> dict[str, Any]:
    return {
        "verdict": standing(bias),
        "worst": bias.worst_value_relative[1],
        "worstText": worst_range(bias),
        "straysText": percent_range(bias.stray_rests) if only_strays(bias) else None,
        "warnAbove": bias.limits.warn,
        "rollsToNotice": rolls_text(bias.rolls_to_notice[0]) if bias.rolls_to_notice[0] else None,
        "sizeTolerance": bias.size_tolerance_mm,
        "sizeToleranceText": percent_range(bias.size_tolerance_relative),
        "values": [
            {"value": to_json(each.value), "change": [chance / each.fair - 1 for chance in each.probability]}
            for each in bias.values
        ],
    }
