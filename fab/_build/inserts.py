"""Small parts that go into a die: its insert blank, and the plugs of its drains."""

import numpy as np

from fab._base.errors import InputError
from fab._base.units import round_down
from fab._build.design import Design, DieGeometry, DieOutputs
from fab._die.regions import disc_outline
from fab._export.stl import stl_bytes
from fab._job.die_names import BLANKS_FOLDER, PLUGS_FOLDER
from fab._mass.closed_form import grown_moments
from fab._solids.mesh.blanks import convex_solid
from fab._solids.mesh.manifolds import prism
from fab._solids.mesh.soundness import check_mesh, sound_mesh

_PLUG_GAP = 0.05  # mm all round, for glue
_LEAST_INSERT = 0.4  # mm from its centre to a face


def insert_inset(design: Design) -> float:
    """Return how far in mm the insert blank's faces lie below the die's, or refuse one that would vanish."""
    die, settings = design.die, design.settings
    depth = max(face.depth for face in die.faces) or settings.depth
    inset, most = depth + settings.blank_gap, die.blank.inradius - _LEAST_INSERT
    if inset <= most:
        return inset
    if depth < most:
        key, less = "blank_gap", round_down(most - depth)
    else:
        key, less = "depth", round_down(most - settings.blank_gap)
    cause = "nothing would be left of the insert blank."
    if less < 0.05:
        raise InputError(f"{cause} Make the die larger.", option=key)
    raise InputError(f"{cause} Use <<{key} {less:g}>> or less.", option=key, remedies=[{key: less}])


def add_blank(geometry: DieGeometry, outputs: DieOutputs) -> None:
    """Add the STL of an insert blank: the die's shape, shrunk to just below its labels' floors."""
    die, inset = geometry.design.die, insert_inset(geometry.design)
    pose = np.eye(3, 4) * geometry.design.settings.enlargement
    mesh = sound_mesh(convex_solid(die.blank, -inset).transform(pose))
    check_mesh(mesh, grown_moments(die.blank, -inset).moved(pose))
    outputs.die_files["blank"] = [(f"{BLANKS_FOLDER}/{die.name}-blank.stl", stl_bytes(mesh))]


def add_plugs(geometry: DieGeometry, outputs: DieOutputs) -> None:
    """Add the STL of a plug for each of the die's drains."""
    die, pose = geometry.design.die, np.eye(3, 4) * geometry.design.settings.enlargement
    assert die.cavity
    outputs.die_files["plugs"] = []
    for number, drain in enumerate(die.cavity.drains, 1):
        disc = disc_outline((0, 0), drain.radius - _PLUG_GAP)
        plug = prism(disc.rings, 0, die.cavity.wall + die.blank.stock).transform(pose)
        outputs.die_files["plugs"].append(
            (f"{PLUGS_FOLDER}/{die.name}-plug-{number}.stl", stl_bytes(sound_mesh(plug)))
        )
