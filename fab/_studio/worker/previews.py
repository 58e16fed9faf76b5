"""One die, or the set's mould boxes, for the page. Runs in the engine."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import NamedTuple, cast

import numpy as np

from fab._base.arrays import as_vector, unit
from fab._base.errors import InputError
from fab._base.units import face_key
from fab._build.design import Design, MouldedDie, PosedSolid
from fab._build.masters import mould_sizes, moulded_die
from fab._build.printing import posed_solid
from fab._build.results import BuiltDie, changes_text
from fab._build.stages import build_geometry, with_tested_advice
from fab._die.die import Die
from fab._job.clashes import check_die
from fab._job.die_job import DieJob
from fab._mass.bias.estimate import Bias, has_only_stray_rests, percent_range, worst_range
from fab._mass.bias.stray_rests import stray_faces
from fab._report.cutaway import cutaway
from fab._report.verdicts import rolls_text, verdict_of_odds
from fab._report.view import DieView
from fab._shapes.catalog import row_of
from fab._shapes.customising import proportions_of, stretches
from fab._solids.mesh.manifolds import to_mesh
from fab._solids.moulds.parts import box
from fab._solids.moulds.plan import BoxSizes, plans
from fab._studio.messages import shown_finding, shown_problems
from fab._studio.preview_key import preview_key
from fab._studio.wire.common import Odds, PackedMesh, ValueOdds, Verdict, WithMeshes, with_meshes
from fab._studio.wire.previews import (
    Adjustment,
    Built,
    DiePreview,
    Figures,
    Inside,
    MouldBox,
    MouldBoxes,
    PlacedMaster,
    Proportion,
    Width,
)
from fab._studio.worker.scene import die_scene, packed_mesh, packed_view


class _Drawn(NamedTuple):
    design: Design
    preview: DiePreview
    meshes: list[PackedMesh]


_UNMOVED = np.eye(3, 4)
_BOX_OPTIONS = {field.name for field in fields(BoxSizes)}
_MOST_MASTERS = 16
_masters: dict[tuple[str, str], _Drawn] = {}  # by name and preview key, the last used last


def preview(job: DieJob, key: str = "") -> WithMeshes[Built]:
    """Return one die with its meshes, or its problems. `key` is its preview key, which is passed on."""
    try:
        drawn = _drawn(job) if job.settings.mould == "none" else _moulded(job)[1]
    except InputError as error:
        return with_meshes(Built(key, None, shown_problems(with_tested_advice(error, job))))
    return with_meshes(Built(key, drawn.preview, []), drawn.meshes)


def _moulded(job: DieJob) -> tuple[MouldedDie, _Drawn]:
    """Return the die as a master, and as drawn. A change to its box alone reuses the slow drafted die."""
    entries = {key: entry for key, entry in job.entries.items() if key not in _BOX_OPTIONS}
    key = job.name, preview_key(replace(job, entries=entries))
    drawn = _masters[key] = _masters.pop(key) if key in _masters else _drawn(job)
    if len(_masters) > _MOST_MASTERS:
        del _masters[next(iter(_masters))]
    return moulded_die(replace(drawn.design, job=job), _UNMOVED), drawn


def _drawn(job: DieJob) -> _Drawn:
    """Return the die's design, preview and meshes, made by the very stages that an export uses."""
    made = build_geometry(job)
    design, report, pose = made.design, made.report, made.solid.pose
    is_posed = bool(job.settings.fins or job.settings.shrinkage)
    meshes = [_packed(design, made.solid)]
    if is_posed:
        unposed = replace(design, job=job.changed({"fins": None, "shrinkage": None}))
        meshes.insert(0, _packed(design, posed_solid(unposed)))
    shift = np.array(report.mass.centroid_um) @ unit(pose[:, :3])
    idle = np.reshape(design.die.shape.idle_directions, (-1, 3))  # a shift along these favours no value
    shown = DiePreview(
        findings=[shown_finding(finding) for finding in report.findings],
        scene=die_scene(
            design.die, job.faces, job.settings.read == "bottom", _stray_face_indices(design, report)
        ),
        adjustments={
            face_key(value): Adjustment(face.offset, face.turn, face.scale)
            for value, face in job.faces.items()
        },
        figures=_figures(design, report),
        colour=job.settings.colour,
        ink=job.settings.ink,
        odds=odds(report.bias),
        shift=as_vector(shift - shift @ idle.T @ idle),
        heavy_label=report.mass.shift_towards,
        printed=1 if is_posed else 0,
        inside=_add_cutaway(design.die, meshes) if design.die.cavity else None,
    )
    return _Drawn(design, shown, meshes)


def _figures(design: Design, report: BuiltDie) -> Figures:
    """Return the measures of a built die and of its shape."""
    shape, compensation = design.die.shape, report.compensation
    return Figures(
        shape=report.shape,
        shape_title=getattr(row_of(shape), "title", "") or report.shape,
        proportions=[Proportion(**each._asdict()) for each in proportions_of(shape)],
        stretches=stretches(shape),
        layout=report.layout,
        copies=report.copies,
        size=report.size_mm,
        depth=design.settings.depth,
        ornament_depth=design.settings.ornament_height or design.settings.ornament_depth,
        text_height=report.text_height_mm,
        grams=report.mass.mass_g,
        material=report.mass.material,
        balancing=changes_text(compensation) if compensation and compensation.varied else "",
    )


def _packed(design: Design, solid: PosedSolid) -> PackedMesh:
    return packed_view(
        DieView(
            design.die.name,
            solid.mesh,
            design.die,
            solid.pose,
            solid.surfaces,
            ink_colour=design.settings.ink,
        )
    )


def _add_cutaway(die: Die, meshes: list[PackedMesh]) -> Inside:
    """Add a hollow die's cut-away to `meshes`, and return where the page should label its parts."""
    assert die.cavity
    cut = cutaway(die)
    meshes.append(packed_mesh(cut.mesh, cut.paint))
    drains = zip(die.cavity.drains, cut.drains, strict=True)
    return Inside(
        mesh=len(meshes) - 1,
        wall=Width(die.cavity.wall, as_vector(cut.wall)),
        drains=[Width(2 * drain.radius, as_vector(at)) for drain, at in drains],
        plugs=list(map(as_vector, cut.plugs)),
    )


def _stray_face_indices(design: Design, report: BuiltDie) -> tuple[int, ...]:
    """Return the indices of the unmarked faces that the die can stop on, if it has a finding about those."""
    if not any(finding.code == "stray-rests" for finding in report.findings):
        return ()
    return stray_faces(design.die.blank.finished, design.mass_model.of_die(design.die).centroid)


def odds(bias: Bias) -> Odds:
    """Return a die's verdict and each value's change of chance."""
    return Odds(
        verdict=cast(Verdict, verdict_of_odds(bias)),
        worst=bias.worst_value_relative[1],
        worst_text=worst_range(bias),
        strays_text=percent_range(bias.stray_rests) if has_only_stray_rests(bias) else None,
        warn_above=bias.limits.warn,
        rolls_to_notice=rolls_text(bias.rolls_to_notice[0]) if bias.rolls_to_notice[0] else None,
        size_tolerance=bias.size_tolerance_mm,
        size_tolerance_text=percent_range(bias.size_tolerance_relative),
        values=[
            ValueOdds(each.name, (each.probability[0] / each.fair - 1, each.probability[1] / each.fair - 1))
            for each in bias.values
        ],
    )


def moulds(dice: Sequence[DieJob]) -> WithMeshes[MouldBoxes]:
    """Return the mould boxes for these dice, with their parts' meshes."""
    masters, left_out = {}, []
    for die in dice:
        try:
            check_die(die)
            masters[_moulded(die)[0].master] = die.settings.copies
        except InputError:  # its own preview says why
            left_out.append(die.name)
    boxes = []
    meshes: list[PackedMesh] = []
    planned = plans(masters, mould_sizes(dice[0].settings))
    for mould in map(box, planned):
        boxes.append(
            MouldBox(
                parts={name: place for place, name in enumerate(mould.parts, len(meshes))},
                masters=[PlacedMaster(master.name, master.pose.tolist()) for master in mould.plan.masters],
                copies=planned[mould.plan],
                width=mould.plan.width,
                silicone=sum(mould.pours_ml),
                resin=mould.resin_ml,
            )
        )
        meshes += [packed_view(DieView(name, to_mesh(part))) for name, part in mould.parts.items()]
    return with_meshes(MouldBoxes(boxes, left_out), meshes)
