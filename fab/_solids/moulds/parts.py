"""The parts of a box as solids, and the silicone that they hold, all where they stand when put together.

The sleeve stands on the base for the first pour. For a lid, the collar then takes the base's place. Each
part prints just as it stands here, and every wall leans so that it slides off the cured silicone.
"""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from manifold3d import Manifold

from fab._base.arrays import Floats, Mesh
from fab._outline.outline import Outline, mitred
from fab._shapes.convex_area import ConvexArea
from fab._solids.mesh.manifolds import prism, union
from fab._solids.mesh.soundness import sound_mesh
from fab._solids.moulds.plan import FUNNEL, KEY_RISE, PLATE, PLINTH, SPRUE_LENGTH, BoxPlan, Master

_SOCKET = 3.0  # how far the collar reaches up the sleeve
_KEY_TAPER = math.radians(15)
_MARK_DEPTH, _MARK_WIDTH, _MARK_GAP = 0.3, 0.6, 0.2
_NAME_HEIGHTS = (2.0, 4.0)
_GLUE = 0.05  # between a master's point and the cup that holds it
_SIDES = 48
_THROUGH = 0.5  # cutters pass right through, so that no two faces coincide


@dataclass(frozen=True, eq=False)
class Box:
    """A mould box, put together. `masters` are the dice's hulls; `pours` are the silicone's body and lid."""

    plan: BoxPlan
    parts: dict[str, Manifold]
    masters: list[Manifold]
    pours: list[Manifold]
    sprue: float  # mm3

    @property
    def pours_ml(self) -> list[float]:
        """The volume of each pour. The first also runs into the labels, which the hulls cover over."""
        pairs = zip(self.masters, self.plan.masters, strict=True)
        into_labels = sum(hull.volume() - master.volume for hull, master in pairs)
        volumes = [pour.volume() for pour in self.pours]
        volumes[0] += into_labels
        return [volume / 1000 for volume in volumes]

    @property
    def resin_ml(self) -> float:
        """The volume of resin for one casting, with any sprue."""
        return (sum(master.volume for master in self.plan.masters) + self.sprue) / 1000

    def bottom(self, part: str) -> float:
        """Return the height in mm of a part's underside, when the box is put together."""
        return float(self.parts[part].bounding_box()[2])

    def printed(self, part: str) -> Mesh:
        """Return a part's mesh, standing on z = 0."""
        return sound_mesh(self.parts[part].translate((0, 0, -self.bottom(part))))


def box(plan: BoxPlan) -> Box:
    """Return the printed parts of a planned box, and the silicone that they hold."""
    sizes, wall = plan.sizes, plan.sizes.mould_wall
    masters = [Manifold.hull_points(master.points) for master in plan.masters]
    is_lidded = sizes.mould != "sprue"
    standing = (
        union([_key(centre, sizes.key_size) for centre in plan.keys])
        if is_lidded
        else _sprue(plan, masters[0])
    )
    floor = union(
        [
            _upright_block(plan, plan.overhang, -PLINTH - PLATE, -PLINTH),
            _upright_block(plan, plan.flare(0) - sizes.mould_clearance, -PLINTH - PLATE / 2, 0),
        ]
    )
    marks = union([mark for master in plan.masters if is_lidded for mark in _placing_marks(master)])
    bore = _sleeve_interior(plan, -PLINTH - _THROUGH, plan.depth + _THROUGH)
    sleeve = _sleeve_interior(plan, -PLINTH, plan.depth, wall) - bore
    parts = {"base": floor - marks + standing, "sleeve": sleeve}
    pours = [_sleeve_interior(plan, 0, plan.depth) - standing - union(masters)]
    above_floor = standing.trim_by_plane((0, 0, 1), 0)
    if is_lidded:
        parts["collar"] = _collar(plan)
        pours.append(union([_sleeve_interior(plan, -PLINTH, 0), _lid_in_collar(plan, 0), above_floor]))
    return Box(plan, parts, masters, pours, 0.0 if is_lidded else above_floor.volume())


def _outline_at(plan: BoxPlan, grown_by: float, height: float) -> Floats:
    """Return the corners (n, 3) of the plan's outline, grown by so many mm, at this height."""
    corners = shapely.get_coordinates(plan.ring(grown_by))[:-1]
    return np.column_stack([corners, np.full(len(corners), height)])


def _upright_block(plan: BoxPlan, grown_by: float, bottom: float, top: float) -> Manifold:
    """Return the plan's outline, grown by so many mm, extruded between two heights."""
    return prism(Outline.of_polygon(plan.ring(grown_by)).rings, bottom, top)


def _sleeve_interior(plan: BoxPlan, bottom: float, top: float, grown_by: float = 0.0) -> Manifold:
    """Return the tapering space inside the sleeve between two heights, grown by so many mm."""
    return Manifold.hull_points(
        np.concatenate([_outline_at(plan, plan.flare(z) + grown_by, z) for z in (bottom, top)])
    )


def _lid_in_collar(plan: BoxPlan, through: float) -> Manifold:
    """Return the part of the lid that is in the collar, running on by `through` mm at both ends."""
    ends = -plan.sizes.silicone - through, -PLINTH + through
    return Manifold.hull_points(
        np.concatenate([_outline_at(plan, plan.flare(-2 * PLINTH - z), z) for z in ends])
    )


def _collar(plan: BoxPlan) -> Manifold:
    """Return the ring that takes the base's place, and holds the silicone of the lid."""
    wall = plan.sizes.mould_wall
    socket = plan.flare(-PLINTH) + wall + plan.sizes.mould_clearance
    ring = _upright_block(plan, socket + wall, -plan.sizes.silicone, _SOCKET - PLINTH)
    return ring - _upright_block(plan, socket, -PLINTH, _SOCKET) - _lid_in_collar(plan, _THROUGH)


def _cone(centre: Floats | tuple[float, float], radius: float, slope: float, height: float) -> Manifold:
    """Return a cone that rises from within the floor. `radius` is in mm at the floor's surface."""
    cone = Manifold.cylinder(height + _THROUGH, radius + slope * _THROUGH, radius - slope * height, _SIDES)
    return cone.translate((*centre, -_THROUGH))


def _key(centre: tuple[float, float], width: float) -> Manifold:
    """Return the tapered peg, `width` mm across at the floor, that moulds a registration key."""
    return _cone(centre, width / 2, math.tan(_KEY_TAPER), KEY_RISE * width)


def _sprue(plan: BoxPlan, master: Manifold) -> Manifold:
    """Return the pouring cone, whose tip is a cup that takes the master's point."""
    tip, width = plan.masters[0].lowest_point, plan.sizes.sprue
    slope = (FUNNEL - 1) * width / 2 / SPRUE_LENGTH
    cone = _cone(tip, FUNNEL * width / 2, slope, SPRUE_LENGTH + 0.6 * width)
    return cone - master.translate((0, 0, -_GLUE))


def _placing_marks(master: Master) -> list[Manifold]:
    """Return cutters for a groove round the face that a master stands on, and for its name if that fits."""
    face = shapely.orient_polygons(master.shadow(0.01))
    groove = mitred(face, _MARK_GAP + _MARK_WIDTH) - mitred(face, _MARK_GAP)
    outlines = [Outline.of_polygon(groove)]
    room = ConvexArea.of_polygon(shapely.get_coordinates(face.simplify(0.05))[:-1]).inset(_MARK_WIDTH)
    height, at = room.largest(room.reach(master.lettering.hull), np.eye(2))
    if height >= _NAME_HEIGHTS[0]:
        outlines.append(Outline.of_drawing(master.lettering.placed(min(height, _NAME_HEIGHTS[1]), at=at)))
    return [prism(outline.rings, -_MARK_DEPTH, _THROUGH) for outline in outlines]


def section(solid: Manifold, through: Floats, along: Floats) -> list[Floats]:
    """Return the rings (n, 2), as (along, up), in which an upright plane `through` a point cuts a solid."""
    x, y = along
    onto = np.array([[x, y, 0, -through @ along], [0, 0, 1, 0], [y, -x, 0, through[1] * x - through[0] * y]])
    return [np.asarray(ring) for ring in solid.transform(onto).slice(0.0).to_polygons()]
