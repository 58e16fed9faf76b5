"""What goes wrong as a resin printer builds a die layer by layer: islands, and sealed cups."""

from typing import NamedTuple

import numpy as np

from fab._base.arrays import Floats
from fab._die.die import Die
from fab._shapes.frame import rotation_to_stand
from fab._solids.mesh.blanks import convex_solid
from fab._solids.mesh.dice import die_solid
from fab._solids.mesh.manifolds import prism

LAYER = 0.05  # mm; the usual one in resin


class Cup(NamedTuple):
    """The part of a cavity that prints before any drain lets air in: its depth in mm, and its top in mm2."""

    depth: float
    area: float


def largest_islands(die: Die, pose: Floats) -> Floats:
    """Return for each face the area in mm2 of its largest island, if the posed die is held at its point.

    An island is a piece of a layer that nothing yet joins to the plate.
    """
    areas = np.zeros(len(die.faces))
    downward = [face for face in die.faces if face.regions and pose[2, :3] @ face.frame.normal < -1e-9]
    if not downward:
        return areas
    heights = np.concatenate([face.frame.to_die(face.points) for face in downward]) @ pose[2, :3] + pose[2, 3]
    reach = max(face.depth for face in downward) + die.blank.stock
    solid = die_solid(die).transform(pose)
    point = convex_solid(die.blank, die.blank.oversize).transform(pose).bounding_box()[2]
    first, last = max(heights.min() - reach, point + LAYER) // LAYER, (heights.max() + reach) // LAYER
    layers = (np.arange(first, last + 1) + 0.5) * LAYER
    held, unposed = solid.slice(layers[0]), np.linalg.inv(pose[:, :3])
    for height in layers[1:]:
        layer = solid.slice(height)
        loose = [piece for piece in layer.decompose() if (piece ^ held).is_empty()]
        held = layer
        for piece in loose:
            held -= piece
            middle = unposed @ ([*np.reshape(piece.bounds(), (2, 2)).mean(axis=0), height] - pose[:, 3])
            nearest = np.argmax([face.frame.to_face(middle)[2] for face in die.faces])
            areas[nearest] = max(areas[nearest], piece.area())
    return areas


def sealed_cup(die: Die, down: Floats) -> Cup:
    """Return the cup that a drained die makes with `down` towards the plate, which seals a drain on it."""
    assert die.cavity
    upright = np.column_stack([rotation_to_stand(down), np.zeros(3)])
    cavity = convex_solid(die.blank, -die.cavity.wall).transform(upright)
    _, _, floor, _, _, opens = cavity.bounding_box()
    for drain in die.cavity.drains:
        frame, (ring,) = die.faces[drain.face].frame, drain.pocket.outline.rings
        if frame.normal @ down < 1 - 1e-9:
            bore = prism([ring], -drain.depth, 0).transform(frame.matrix).transform(upright)
            mouth = (frame.to_die(ring) @ -down).min()
            opens = min(opens, max(mouth, (bore ^ cavity).bounding_box()[2]))
    return Cup(opens - floor, cavity.slice(opens - 1e-6).area())
