"""A hollow die cut in two through its drains, with its plugs drawn out of them."""

from dataclasses import dataclass

import numpy as np

from fab._base.arrays import Floats, Mesh, perpendicular, unit
from fab._die.die import Cavity, Die, Drain
from fab._die.regions import disc_outline
from fab._report.paint import Coat, Paint, paint
from fab._report.view import DieView
from fab._solids.mesh.dice import die_solid
from fab._solids.mesh.manifolds import prism, to_mesh, to_mesh_with_ids

_ON_CUT = 1e-6  # mm
_DRAWN_OUT = 0.15  # of the die's inradius, between a plug and its face


@dataclass(frozen=True, eq=False)
class Cutaway:
    """Half a die, behind the plane z = 0. `wall`, `drains` and `plugs` are points at which to name those."""

    mesh: Mesh
    paint: Paint
    wall: Floats
    drains: list[Floats]
    plugs: list[Floats]


def cutaway(die: Die) -> Cutaway:
    """Cut a hollow die in two, and return the far half with any plugs."""
    assert die.cavity
    wall, drains, pose = die.cavity.wall, die.cavity.drains, _pose_for_cut(die, die.cavity)
    half, surfaces = to_mesh_with_ids(die_solid(die).transform(pose).trim_by_plane((0, 0, -1), 0))
    painted = paint(DieView(die.name, half, die, pose, surfaces))
    is_cut = (np.abs(half.vertices[:, 2]) < _ON_CUT)[half.triangles].all(axis=1)
    plugs = [_plug(die, drain, wall, pose) for drain in drains if die.cavity.is_plugged]
    vertices, triangles = half
    for plug in plugs:
        triangles = np.concatenate([triangles, plug.triangles + len(vertices)])
        vertices = np.concatenate([vertices, plug.vertices])
    added = 0, len(triangles) - len(half.triangles)  # how many entries to pad with, before and after
    coats = np.pad(np.where(is_cut, Coat.CUT, painted.coats), added, constant_values=Coat.SUPPORT)
    faces, level = np.pad(painted.faces, added), np.pad(painted.level & ~is_cut, added)
    painted = Paint(coats, faces, level, np.pad(np.where(is_cut, 0, painted.inks), added), painted.other_inks)
    holes = [pose @ [*_on_axis(die, drain, -wall / 2), 1] for drain in drains]
    in_wall = _within_wall(die, wall, pose, -1 if sum(hole[1] for hole in holes) > wall else 1)
    middles = [plug.vertices.mean(axis=0) for plug in plugs]
    return Cutaway(Mesh(vertices, triangles), painted, in_wall, holes, middles)


def _on_axis(die: Die, drain: Drain, height: float) -> Floats:
    """Return the point of a drain's axis that is `height` mm above its face, in the die's frame."""
    return die.faces[drain.face].frame.to_die(np.array([*drain.centre, height]))


def _pose_for_cut(die: Die, cavity: Cavity) -> Floats:
    """Return the transform (3, 4) that puts z = 0 nearest to both drains' axes, with X along the first.

    With no drains, z = 0 runs through the centre, parallel to the face with the highest value.
    """
    if drains := cavity.drains:
        ends = np.array([_on_axis(die, drain, height) for drain in drains for height in (0, -cavity.wall)])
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


def _plug(die: Die, drain: Drain, wall: float, pose: Floats) -> Mesh:
    """Return the mesh of a drain's plug, drawn a little way out of the die, under the transform `pose`."""
    start = die.blank.oversize + _DRAWN_OUT * die.blank.inradius
    disc = disc_outline(drain.centre, drain.radius)
    plug = prism(disc.rings, start, start + wall + die.blank.stock)
    return to_mesh(plug.transform(die.faces[drain.face].frame.matrix).transform(pose))


def _within_wall(die: Die, wall: float, pose: Floats, way: float) -> Floats:
    """Return the point halfway through the wall from the cut's middle: up if `way` is 1, or down if -1."""
    normals = die.shape.solid.normals @ pose[:, :3].T
    room = die.blank.heights - wall / 2 + normals @ pose[:, 3]
    closing = way * normals[:, 1]
    ahead = closing > _ON_CUT
    return np.array([0, way * (room[ahead] / closing[ahead]).min(), 0])
