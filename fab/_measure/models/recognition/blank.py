"""The blank that was recovered from a mesh, and what the state of its points says of its shape."""

from dataclasses import dataclass, replace

import numpy as np

from fab._base.arrays import Floats, unit
from fab._base.errors import InputError
from fab._measure.models.bodies import Solid
from fab._measure.models.mesh_arrays import triangle_areas
from fab._shapes.catalog import cached_shape, find_shape
from fab._shapes.curved import ball_reach
from fab._shapes.customising import proportions_of
from fab._shapes.shape import Shape

BLUNTED = {
    "tetrahedron": "truncated-tetrahedron",
    "octahedron": "truncated-octahedron",
    "cube": "rounded-cube",
}

# In inradii: what the points lose beyond what the edges' finish takes, and how far they may differ.
_LEAST_LOSS = 0.035
_EVEN = 0.05
# A cut's area over its depth squared: with sharp edges, and with rounded ones. A ball's facet has less.
_FULL_FLAT, _LEAST_FLAT = 0.3, 0.05
_MOST_FLAT = 4.0  # one facet of a rounded point is far wider, for its depth, than a cut
_SAME_REACH = 0.004
_HIGHEST_MARK = 0.3  # inradii above a face


@dataclass(frozen=True, eq=False)
class RecoveredBlank:
    """Face i of `shape` looks along `normals[i]` in the file, `heights[i]` from the blank's `centre`.

    `rotation` takes the shape's frame to the file's, and may mirror it. These are the outcomes' faces
    alone. `clip` is what a flat cut has taken off each point, where no blunt shape accounts for it.
    `chamfer` is the setback of a flat bevel, and `rim` the height of any rim. Lengths are in mm.
    """

    shape: Shape
    centre: Floats
    rotation: Floats
    normals: Floats
    heights: Floats
    clip: float = 0.0
    chamfer: float = 0.0
    rim: float = 0.0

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
            return np.asarray((self.scales + self.scales[list(opposites)]) * (self.shape.size.span / 2))
        return self.scales * self.shape.size.span

    @property
    def tops(self) -> Floats:
        """What points at the ceiling in each outcome, in the file."""
        is_level = (self.shape.tops * self.shape.graph.directions).sum(axis=1) > 1 - 1e-9
        return np.where(is_level[:, None], self.normals, -self.normals[self.shape.faces_below])

    def sprue_height(self, solid: Solid) -> float:
        """Return how many mm the solid stands out of the blank, or 0 if that could be a raised mark."""
        corners = solid.hull_corners - self.centre
        height = float(((corners @ self.normals.T).max(axis=0) - self.heights).max())
        return height if height > _HIGHEST_MARK * self.inradius else 0.0


def with_blunt_points(blank: RecoveredBlank, solid: Solid) -> RecoveredBlank:
    """Return the blank of a d4, d6 or d8 with cut points as the shape in `BLUNTED` that it is.

    Where no such shape fits, any flat cut becomes its `clip`. Other blanks are returned as they are.
    """
    pointed, inradius = blank.shape, blank.inradius
    if pointed.name not in BLUNTED:
        return blank
    tips = pointed.solid.vertices
    middles = tips[np.array(pointed.solid.edges)[:, :2]].mean(axis=1)
    reaches, edge_reaches = np.linalg.norm(tips, axis=1), np.linalg.norm(middles, axis=1)
    reach, edge_reach = float(reaches.mean()), float(edge_reaches.mean())
    edges_lost = edge_reach - float(_reach(solid, blank, unit(middles)).mean())
    lost = reaches - _reach(solid, blank, unit(tips))
    # A point loses more than an edge does, and more to rounding than to a chamfer.
    point_to_edge = reach / edge_reach if blank.chamfer else (reach - 1) / (edge_reach - 1)
    by_finish = max(edges_lost, 0.0) * point_to_edge
    loss, flats = max(float(lost.mean()), 0.0), _flat_areas(solid, blank, unit(tips))
    excess = loss - by_finish
    if pointed is pointed.usual and np.ptp(lost) < _EVEN and loss > _LEAST_LOSS:
        if pointed.name == "cube":
            if excess > _LEAST_LOSS and not (flats > lost**2).any():
                return _as_shape(blank, _ball_cornered(reach - loss) or pointed)
        else:
            is_wide = excess > _LEAST_LOSS and (flats > _LEAST_FLAT * lost**2).all()
            # A wide finish leaves only a remnant of the cut, which is in proportion to the `excess`.
            is_remnant = excess > 0 and _FULL_FLAT * excess**2 < flats.min() < _MOST_FLAT * excess**2
            cut = loss if is_wide or is_remnant else _clip_from_chamfers(solid, blank)
            if cut and (blunt := _truncated(pointed, cut)):
                return _as_shape(blank, blunt)
    return replace(blank, clip=loss * inradius if (flats > _FULL_FLAT * lost**2).all() else 0.0)


def _reach(solid: Solid, blank: RecoveredBlank, directions: Floats) -> Floats:
    """Return how many inradii the hull, less any rim, reaches along each direction of the shape's frame."""
    corners = (solid.hull_corners - blank.centre) @ blank.rotation
    return np.asarray(((corners @ directions.T).max(axis=0) - blank.rim) / blank.inradius)


def _flat_areas(solid: Solid, blank: RecoveredBlank, directions: Floats) -> Floats:
    """Return the hull's area, in inradii squared, that looks along each direction of the shape's frame."""
    areas = triangle_areas(solid.hull.points[solid.hull.simplices]) / blank.inradius**2
    return np.asarray(areas @ (solid.hull.equations[:, :3] @ blank.rotation @ directions.T > 1 - 1e-6))


def _clip_from_chamfers(solid: Solid, blank: RecoveredBlank) -> float:
    """Return how far each point was cut back, in inradii, judged by the chamfers round the cut; or 0."""
    sharp = blank.shape.solid
    faces, tips = np.array([(face, tip) for face, around in enumerate(sharp.faces) for tip in around]).T
    bevels = unit(sharp.normals[faces] + unit(sharp.vertices[tips]))
    if not blank.chamfer or _flat_areas(solid, blank, bevels).min() < 1e-6:
        return 0.0
    cosine = float(bevels[0] @ sharp.normals[faces[0]])
    to_edge = _reach(solid, blank, bevels).mean() + blank.chamfer / blank.inradius * np.sqrt(1 - cosine**2)
    return float(np.linalg.norm(sharp.vertices[0]) - (2 * cosine * to_edge - 1))


def _as_shape(blank: RecoveredBlank, shape: Shape) -> RecoveredBlank:
    """Return the blank as a `shape` that has the same faces, perhaps in another order."""
    order = (shape.solid.normals[: blank.shape.sides] @ blank.shape.solid.normals.T).argmax(axis=1)
    return replace(blank, shape=shape, normals=blank.normals[order], heights=blank.heights[order])


def _truncated(pointed: Shape, loss: float) -> Shape | None:
    """Return the shape whose points have each lost `loss` inradii, or None if that is no die."""
    cut = round(loss * pointed.scale_for(pointed.size.usual or 1.0), 1)
    try:
        return cached_shape(BLUNTED[pointed.name], pointed.sides, (("cut", cut),), 1.0)
    except InputError:
        return None


def _ball_cornered(reach: float) -> Shape | None:
    """Return the rounded cube whose corners `reach` nearest to so many inradii; None if too sharp."""
    usual = find_shape(BLUNTED["cube"])
    (corner,) = proportions_of(usual)
    if abs(reach - ball_reach(corner.default)) < _SAME_REACH:
        return usual
    if reach > ball_reach(corner.least) + _SAME_REACH:
        return None
    offered = np.arange(corner.least, corner.most + 0.01, 0.05).round(2).tolist()
    nearest = min(offered, key=lambda each: abs(ball_reach(each) - reach))
    return cached_shape(usual.name, usual.sides, ((corner.key, nearest),), 1.0)
