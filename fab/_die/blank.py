"""The unmarked solid: a shape at a size, with its finish and any stock to be sanded off."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import shapely

from fab._base.arrays import Floats, Ints, unit
from fab._die.regions import Region, Wrapped
from fab._outline.outline import Outline
from fab._shapes.convex_area import ConvexArea
from fab._shapes.frame import Frame
from fab._shapes.polytope import Polytope, from_planes
from fab._shapes.shape import Shape

WALL = 0.4  # mm left between the pockets of two faces
_RIM_WIDTH, _LEAST_FRAME = 0.5, 0.3  # mm of each face that a rim, or a panel's frame, stands on
_FRAME = 0.15  # of about the radius of a face
_GENTLE = 0.99  # the cosine of the angle between facets that stand for one smooth surface


@dataclass(frozen=True)
class Blank:
    """An unmarked die, in mm. Its finished faces lie at the shape's offsets times `scale`.

    `rounding` is the radius of its edges, `chamfer` is their setback along each face, and `clip` is what
    every point loses. `stock` lies on all faces until it is sanded off. A `rim` stands that high above the
    stock along the edges, and is sanded off too unless `rim_stays`. If it `is_panelled`, the faces are the
    floors of sunken panels, and the rim is their frame. A border ends `border_inset` inside each edge.
    """

    shape: Shape
    scale: float
    rounding: float = 0.0
    chamfer: float = 0.0
    clip: float = 0.0
    stock: float = 0.0
    rim: float = 0.0
    rim_stays: bool = False
    is_panelled: bool = False
    border_inset: float = 0.0

    @property
    def heights(self) -> Floats:
        """The distance (F,) in mm from the centre to each finished face."""
        return self.shape.solid.offsets * self.scale

    @property
    def inradius(self) -> float:
        """The distance in mm from the centre to the nearest finished face."""
        return float(self.heights.min())

    @property
    def finished(self) -> "Blank":
        """The same blank after sanding: with no stock, and with its rim only if that stays."""
        rim = self.rim if self.rim_stays else 0.0
        return self if (self.stock, self.rim) == (0, rim) else replace(self, stock=0.0, rim=rim)

    @property
    def oversize(self) -> float:
        """How many mm the solid as made reaches beyond the finished faces, with its stock and its rim."""
        return self.stock + self.rim

    @property
    def rim_width(self) -> float:
        """How many mm of each face the rim stands on; 0 without one. A panel's frame suits the die's size."""
        if self.is_panelled:
            return max(_LEAST_FRAME, _FRAME * self.inradius / self.shape.sides**0.5)
        return _RIM_WIDTH if self.rim else 0.0

    def frame(self, face: int) -> Frame:
        """Return the frame of one finished face: its origin on the face, and Z pointing out."""
        return self.shape.frame(face, self.scale)

    def grown(self, by: float) -> tuple[Polytope, float]:
        """Return the finished solid grown by `by` mm, as a polytope and the radius that rounds it.

        The solid is all that lies within that radius of the polytope, whose first faces are the shape's.
        """
        radius = self.rounding + by
        if self.rounding and radius > 0:
            return self._core, radius
        return (_grown_core(self, by) if by else self._core), 0.0

    def flat_corners(self, face: int, frame: Frame) -> Floats:
        """Return the corners (n, 2) of a finished face's level part, anticlockwise in `frame`."""
        return frame.to_face(self._core.vertices[list(self._core.faces[face])])[:, :2]

    @property
    def body(self) -> tuple[Polytope, float]:
        """The convex solid that the die is cut from, with its stock and its rim. See `grown`."""
        return self.grown(self.oversize)

    def rim_on(self, face: int, frame: Frame, ink: str | None = None) -> tuple[Region, ...]:
        """Return the rim of one face as a region in `frame`, or nothing if the blank has no rim."""
        if not self.rim:
            return ()
        edge = self.flat_corners(face, frame)
        ring = shapely.Polygon(edge, [ConvexArea.of_polygon(edge).inset(self.rim_width).corners])
        return (Region(Outline.rough(ring), self.oversize, Wrapped(), role="rim", ink=ink),)

    def room(self, face: int, frame: Frame, depth: float, margin: float) -> ConvexArea:
        """Return where in `frame` a pocket `depth` mm deep may lie, `margin` mm inside any rim or border.

        Each face owns the points that are nearer to its plane than to any other. A pocket that stays half a
        wall inside those cannot meet another or break out.
        """
        corners = self.flat_corners(face, frame)
        surface = ConvexArea.of_polygon(corners).inset(margin + max(self.rim_width, self.border_inset))
        if not depth:
            return surface
        room = surface & self._nearer_than(list(self.shape.solid.neighbours[face]), face, frame, depth)
        if self._is_even:  # then only its neighbours border on what a face owns
            return room
        far = sorted(set(range(len(self.heights))) - {face, *self.shape.solid.neighbours[face]})
        beyond = self._nearer_than(far, face, frame, depth)
        binding = beyond.reach(corners) > beyond.offsets
        return room & ConvexArea(beyond.normals[binding], beyond.offsets[binding])

    @property
    def has_faces(self) -> bool:
        """Whether the rounding, the chamfer and the clip leave something of every face."""
        if self._planes[1].min() <= max(self.rounding, self.inradius / 2):
            return False
        return all(self._core.faces[: self.shape.sides])

    def _nearer_than(self, others: list[int], face: int, frame: Frame, depth: float) -> ConvexArea:
        """Return where a floor `depth` mm down is half a wall nearer to its face than to the `others`."""
        apart = self.shape.solid.normals[others] - frame.normal
        sides = unit(apart) @ frame.rotation
        midway = (self.heights[others] - self.heights[face]) / np.linalg.norm(apart, axis=1)
        slope = np.maximum(np.hypot(sides[:, 0], sides[:, 1]), 1e-9)
        offsets = (midway - sides[:, 2] * (self.heights[face] - depth) - WALL / 2) / slope
        return ConvexArea(sides[:, :2] / slope[:, None], offsets)

    @property
    def _sharp_edges(self) -> Ints:
        """The two faces (n, 2) at each of the shape's edges, without the creases between a curve's facets."""
        solid = self.shape.solid
        faces = np.array(solid.edges)[:, 2:]
        left, right = faces.T
        is_gentle = (solid.normals[left] * solid.normals[right]).sum(axis=1) > _GENTLE
        is_on_curve = faces.max(axis=1) >= (self.shape.first_facet or np.inf)
        sharp: Ints = faces[~(is_gentle & is_on_curve)]
        return sharp

    @cached_property
    def _is_even(self) -> bool:
        """Whether all its faces are equally far from the centre."""
        return bool((self.shape.solid.offsets == 1).all())

    @cached_property
    def _core(self) -> Polytope:
        """The finished blank shrunk by its rounding's radius. Rounding adds all within that radius."""
        return self._offset(-self.rounding)

    def _offset(self, by: float) -> Polytope:
        """Return the finished blank, without its rounding, with every plane moved out by `by` mm."""
        if (self._is_even or not by) and not (self.chamfer or self.clip):
            return self.shape.solid.scaled(self.scale + by)
        normals, offsets = self._planes
        return from_planes(normals, offsets + by)

    @cached_property
    def _planes(self) -> tuple[Floats, Floats]:
        """The unit normals (P, 3) and offsets (P,) in mm of its faces, then its chamfers and clips."""
        solid = self.shape.solid
        normals, offsets = [solid.normals], [self.heights]
        if self.chamfer:
            left, right = self._sharp_edges.T
            normals.append(unit(solid.normals[left] + solid.normals[right]))
            cosine = (normals[-1] * solid.normals[left]).sum(axis=1)
            to_edge = (self.heights[left] + self.heights[right]) / 2 / cosine
            offsets.append(to_edge - self.chamfer * np.sqrt(1 - cosine**2))
        if self.clip:
            normals.append(unit(solid.vertices))
            offsets.append(np.linalg.norm(solid.vertices, axis=1) * self.scale - self.clip)
        return np.concatenate(normals), np.concatenate(offsets)


_grown_core = lru_cache(maxsize=8)(Blank._offset)  # slow on a curved shape, and each drain asks for it
