"""A hollow die cut in two through its drains, with its plugs drawn out of them."""

from dataclasses import dataclass

import numpy as np

from fab._base.arrays import Floats, Mesh, perpendicular, unit
from fab._die.die import Die, Drain
from fab._die.regions import disc_outline
from fab._report.paint import Coat, Paint, paint
from fab._report.view import DieView
from fab._solids.mesh.dice import die_solid
from fab._solids.mesh.manifolds import prism, to_mesh, to_mesh_with_ids

_ON_CUT = 1e-6  # mm
_DRAWN_OUT = 0.15  # of the die's inradius, between a plug and its face


@dataclass(frozen=True, eq=False)
class Cutaway:
    """The cut is the plane z = 0, and the die lies behind it. The rest are points to name the parts at."""

    mesh: Mesh
    paint: Paint
    wall: Floats
    drains: list[Floats]
    plugs: list[Floats]


def cutaway(die: Die) -> Cutaway:
    assert die.cavity
    wall, drains, pose = die.cavity.wall, die.cavity.drains, _onto_cut(die)
    half, surfaces = to_mesh_with_ids(die_solid(die).transform(pose).trim_by_plane((0, 0, -1), 0))
    painted = paint(DieView(die.name, half, die, pose, surfaces))
    is_cut = (np.abs(half.vertices[:, 2]) < _ON_CUT)[half.triangles].all(axis=1)
    vertices, triangles, coats = (
        [half.vertices],
        [half.triangles],
        [np.where(is_cut, Coat.CUT, painted.coats)],
    )
    plugs = [_plug(die, drain, pose) for drain in drains if die.cavity.is_plugged]
    for plug in plugs:
        triangles.append(plug.triangles + sum(map(len, vertices)))
        vertices.append(plug.vertices)
        coats.append(np.full(len(plug.triangles), Coat.SUPPORT))
    holes = [pose @ [*_along(die, drain, -wall / 2), 1] for drain in drains]
    added = 0, sum(len(plug.triangles) for plug in plugs)
    return Cutaway(
        Mesh(np.concatenate(vertices), np.concatenate(triangles)),
        Paint(np.concatenate(coats), np.pad(painted.faces, added), np.pad(painted.level & ~is_cut, added)),
        _within_wall(die, pose, -1 if sum(hole[1] for hole in holes) > wall else 1),
        holes,
        [plug.vertices.mean(axis=0) for plug in plugs],
    )


def _along(die: Die, drain: Drain, height: float) -> Floats:
    return die.faces[drain.face].frame.to_die(np.array([*drain.centre, height]))


def _onto_cut(die: Die) -> Floats:
    """The plane is the one nearest to both drains' axes; X runs along the first."""
    assert die.cavity
    if drains := die.cavity.drains:
        ends = np.array([_along(die, drain, height) for drain in drains for height in (0, -die.cavity.wall)])
        through = ends.mean(axis=0)
        normal = np.linalg.svd(ends - through)[2][-1]
        normal *= -1 if normal @ through < 0 else 1  # keeps the larger half
        axis = die.faces[drains[0].face].frame.normal
        right = unit(axis - (axis @ normal) * normal)
    else:
        through, normal = np.zeros(3), die.faces[die.highest].frame.normal
        right = perpendicular(normal)
    turn = np.array([right, np.cross(normal, right), normal])
    return np.column_stack([turn, [0, 0, -normal @ through]])


def _plug(die: Die, drain: Drain, pose: Floats) -> Mesh:
    assert die.cavity
    start = die.blank.proud + _DRAWN_OUT * die.blank.inradius
    disc = disc_outline(drain.centre, drain.radius)
    plug = prism(disc.rings, start, start + die.cavity.wall + die.blank.stock)
    return to_mesh(plug.transform(die.faces[drain.face].frame.matrix).transform(pose))


def _within_wall(die: Die, pose: Floats, way: float) -> Floats:
    """Halfway through the wall, from the middle of the cut: straight up if `way` is 1, or down if -1."""
    assert die.cavity
    normals = die.shape.solid.normals @ pose[:, :3].T
    room = die.blank.heights - die.cavity.wall / 2 + normals @ pose[:, 3]
    closing = way * normals[:, 1]
    ahead = closing > _ON_CUT
    return np.array([0, way * (room[ahead] / closing[ahead]).min(), 0])
