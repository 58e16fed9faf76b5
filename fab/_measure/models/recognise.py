"""Recovers the unmarked, sharp solid behind a die's mesh, and says which shape it is.

Each likely set of flats is tried as the faces of each shape that has their angles. The shape that
carries the marks on its faces, and that accounts for most of the surface, is the die's.
"""

from dataclasses import dataclass, replace

import numpy as np

from fab._base.arrays import Floats
from fab._measure.models.bodies import Solid
from fab._measure.models.face_sets import face_sets
from fab._measure.models.fitting import Surface, area_of
from fab._measure.models.points import measure_points
from fab._shapes.shape import Shape

_HIGHEST_MARK = 0.3  # inradii above a face
_LEAST_AREA = 1 / 8  # of the best faces so far; a set with less is only chamfers or facets


@dataclass(frozen=True, eq=False)
class Recovered:
    """Face i of `shape` looks along `normals[i]` in the file, `heights[i]` from the blank's `centre`.

    `rotation` takes the shape's frame to the file's, and may mirror it. These are the outcomes' faces
    alone. `clip` is what a flat cut has taken off each point, where no blunt shape accounts for it.
    `chamfer` is the setback of a flat bevel along each face. Lengths are in mm.
    """

    shape: Shape
    centre: Floats
    rotation: Floats
    normals: Floats
    heights: Floats
    clip: float = 0.0
    chamfer: float = 0.0

    @property
    def scales(self) -> Floats:
        """Millimetres to the shape's unit, as each face has it."""
        return self.heights / self.shape.solid.offsets[: self.shape.sides]

    @property
    def inradius(self) -> float:
        return float(self.scales.mean())

    @property
    def planes(self) -> Floats:
        """A row (normal, offset) in the file for every face of the shape."""
        solid, sides = self.shape.solid, self.shape.sides
        normals = np.concatenate([self.normals, solid.normals[sides:] @ self.rotation.T])
        heights = np.concatenate([self.heights, solid.offsets[sides:] * self.inradius])
        return np.column_stack([normals, heights + normals @ self.centre])

    @property
    def axes(self) -> Floats:
        """The size measured at each face: to the opposite face or point."""
        if opposites := self.shape.graph.opposites:
            across: Floats = (self.scales + self.scales[list(opposites)]) * (self.shape.size.span / 2)
            return across
        return self.scales * self.shape.size.span

    @property
    def tops(self) -> Floats:
        """What points at the ceiling in each outcome, in the file."""
        below = [outcome.rests[0] for outcome in self.shape.outcomes]
        is_level = (self.shape.tops * self.shape.graph.directions).sum(axis=1) > 1 - 1e-9
        return np.where(is_level[:, None], self.normals, -self.normals[below])

    def sprue(self, solid: Solid) -> float:
        """How far the solid stands out of the blank, or 0 if a raised mark could account for it."""
        corners = solid.hull.points[solid.hull.vertices] - self.centre
        proud = float(((corners @ self.normals.T).max(axis=0) - self.heights).max())
        return proud if proud > _HIGHEST_MARK * self.inradius else 0.0


def recover_blank(solid: Solid) -> Recovered | None:
    """None unless its flats are the faces of a known shape, in any proportions, or of an uneven copy."""
    surface = Surface(solid)
    sets = face_sets(surface.flats) if surface.flats else []
    best, least_area = None, 0.0
    for faces in sorted(sets, key=lambda faces: (-surface.marked_share(faces), -area_of(faces))):
        if best and best.score > surface.best_possible(faces):
            break
        for fit in surface.fits(faces) if area_of(faces) > least_area else ():
            if best is None or fit.score > best.score:
                best, least_area = fit, _LEAST_AREA * area_of(faces)
    if best is None:
        return None
    blank = Recovered(
        best.shape, best.centre, best.rotation, best.normals, best.heights, chamfer=best.chamfer
    )
    return _with_its_points(blank, solid)


def _with_its_points(blank: Recovered, solid: Solid) -> Recovered:
    """A d4, d6 or d8 is found by its faces alone. What is left of its points says which one it is."""
    points = measure_points(
        blank.shape, blank.inradius, solid.hull, blank.rotation, blank.centre, bool(blank.chamfer)
    )
    if points.shape is blank.shape:
        return replace(blank, clip=points.clip)
    order = (points.shape.solid.normals[: blank.shape.sides] @ blank.shape.solid.normals.T).argmax(axis=1)
    return replace(blank, shape=points.shape, normals=blank.normals[order], heights=blank.heights[order])
