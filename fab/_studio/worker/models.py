"""The tasks that judge an uploaded model, and that throw a die. Each takes its task's folder first.

They import their commands late, to keep scipy and trimesh out of the server's process.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from fab._base.arrays import Mesh, as_vector
from fab._base.units import face_key, face_letter
from fab._job.die_job import DieJob
from fab._job.resolving import SetJob
from fab._report.view import DieView
from fab._studio.messages import shown_finding
from fab._studio.tasks import RESULT_FILE
from fab._studio.wire.common import PackedMesh, with_meshes
from fab._studio.wire.tasks import (
    Checked,
    CheckedDie,
    CheckModel,
    LetteredFace,
    ThrowBlank,
    ThrowModel,
    Thrown,
)
from fab._studio.worker.previews import odds
from fab._studio.worker.rolls import rolled_values
from fab._studio.worker.scene import packed_view
from fab._studio.worker.scratch import scratch_file

if TYPE_CHECKING:
    from fab._commands.simulate import Simulation

_MAX_TRIANGLES_SHOWN = 400_000


def check_model(folder: Path, asked: CheckModel, job: SetJob | None, content: bytes) -> Checked:
    """Judge the dice in an uploaded model. The task's file is their centred meshes, or else its page."""
    from fab._commands.check import check
    from fab._commands.checking.options import CHECK_OPTIONS
    from fab._commands.checking.results import geometry_of

    options: dict[str, Any] = {key: getattr(asked, key) or None for key in ("units", *CHECK_OPTIONS)}
    options["job"] = job
    if asked.has_page:
        options |= {"format": "html", "out": folder}
    with scratch_file(asked.name, content) as path:
        checked = check(path, **options)
    dice = []
    meshes: list[PackedMesh] = []
    for die in checked.dice:
        outer, face_planes = geometry_of(die)
        mesh, planes = Mesh(outer.vertices - die.centre_mm, outer.triangles), face_planes.copy()
        planes[:, 3] -= planes[:, :3] @ die.centre_mm
        is_shown = sum(each.triangles for each in meshes) + len(mesh.triangles) <= _MAX_TRIANGLES_SHOWN
        if is_shown:
            meshes.append(packed_view(DieView(die.name, mesh, planes=planes)))
        faces = [
            LetteredFace(
                face_key(die.values[index]) if die.values else face_letter(index),
                as_vector(top * (mesh.vertices @ top).max()),
            )
            for index, top in enumerate(np.array(die.tops))
        ]
        dice.append(
            CheckedDie(
                name=die.name,
                shape=die.shape,
                size=die.size_mm,
                grams=die.mass.mass_g,
                material=die.mass.material,
                odds=odds(die.bias),
                faces=faces,
                shift=die.mass.centroid_um,
                findings=list(map(shown_finding, die.findings)),
                mesh=len(meshes) - 1 if is_shown else None,
                has_values=die.values is not None,
            )
        )
    made = checked.files[0].read_bytes() if asked.has_page else with_meshes(None, meshes).content
    (folder / RESULT_FILE).write_bytes(made)
    return Checked(dice, list(map(shown_finding, checked.findings)))


def throw_blank(folder: Path, die: DieJob, asked: ThrowBlank) -> Thrown:
    """Throw the blank of one of the job's dice, with its numbering and any flaw that is asked for."""
    from fab._commands.simulate import throw
    from fab._commands.thrown_dice import blank_of

    size = die.nominal_size if asked.shift else None
    blank = blank_of(die, size, asked.shift or None, asked.squash or None)
    return _thrown(throw(blank, die.name, asked.throws, asked.seed, asked.surface))


def throw_model(folder: Path, asked: ThrowModel, job: SetJob | None, content: bytes) -> Thrown:
    """Throw the die in an uploaded model. Without values, its sides go by the letters of `check_model`."""
    from fab._commands.simulate import simulate

    texts: dict[str, Any] = {key: getattr(asked, key) or None for key in ("units", "material", "fill")}
    texts["job"] = job
    with scratch_file(asked.name, content) as path:
        thrown = _thrown(
            simulate(
                path, throws=asked.throws, seed=asked.seed, surface=asked.surface, solid=asked.solid, **texts
            )
        )
    if thrown.mean is not None:
        return thrown
    lettered = [msgspec.structs.replace(each, label=face_letter(at)) for at, each in enumerate(thrown.values)]
    return msgspec.structs.replace(thrown, values=lettered)


def _thrown(simulation: "Simulation") -> Thrown:
    """Return a simulation's counts for the page."""
    shown = max(sum(each.count for each in simulation.values), 1)
    values, findings = rolled_values(simulation.values, shown), list(map(shown_finding, simulation.findings))
    fair_mean = sum(each.fair * float(each.value) for each in simulation.values)
    return Thrown(simulation.throws, simulation.p_value, simulation.mean, fair_mean, values, findings)
