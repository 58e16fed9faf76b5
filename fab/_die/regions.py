"""The regions of a face: areas that are cut into it or stand on it, each with its level and its walls."""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from fab._base.arrays import Floats
from fab._outline.contours import Point, circle
from fab._outline.drawing import filled
from fab._outline.outline import Outline


@dataclass(frozen=True)
class Flat:
    """Upright walls and a level floor."""


@dataclass(frozen=True)
class Dome:
    """A spherical cap on a disc. One deeper than its radius is a hemisphere on a cylinder."""

    centre: Point
    radius: float

    def cap(self, depth: float) -> tuple[float, float]:
        """Return the cap's height and its sphere's radius in mm, for a dome `depth` mm deep."""
        height = min(depth, self.radius)
        return height, (self.radius**2 + height**2) / (2 * height)


@dataclass(frozen=True)
class Vee:
    """Walls that slope in from the outline, as a pointed cutter of this included angle leaves them.

    They meet in a groove, or end on a level floor at the region's depth. A cutter with a flat `tip`
    cannot go as deep into a narrow stroke or a corner, and leaves a floor of that width there.
    """

    angle: float  # degrees
    tip: float = 0.0

    @property
    def spread(self) -> float:
        """How far a wall moves in for each millimetre down."""
        return math.tan(math.radians(self.angle) / 2)


@dataclass(frozen=True)
class Round:
    """Walls that curve into a level floor, as a ball mill of this radius leaves them."""

    radius: float

    def sweep(self, depth: float) -> float:
        """Return the angle in radians through which the wall of a pocket `depth` mm deep curves."""
        return math.acos(1 - min(depth / self.radius, 1))


@dataclass(frozen=True)
class Wrapped:
    """For a ring along a face's edges: its inner wall is upright, and outward it runs over the edges.

    The body is as large as the top of such a ring, so the ring is made by cutting away what it encloses.
    """


Profile: TypeAlias = Flat | Dome | Vee | Round | Wrapped
RegionRole: TypeAlias = Literal["label", "rim", "drain", "border", "pattern"]


@dataclass(frozen=True, eq=False)
class Region:
    """An area of a face that lies at another level. A face's regions never overlap.

    `outline` is in mm on the finished face, in the face's frame. `level` is how many mm its floor or its
    top is above that face, so it is negative for a pocket. `ink` is its colour as #rrggbb, or None if it has
    the body's. A rim's is the colour of what it encloses.
    """

    outline: Outline
    level: float
    profile: Profile = Flat()
    role: RegionRole = "label"
    ink: str | None = None
    disc: Dome | None = None  # set on a pip or a Braille dot, whatever its profile
    outcome: int | None = None  # whose label it is, as drawn; None for dots, and for one across a face

    @property
    def raised(self) -> bool:
        return self.level > 0

    @property
    def is_ornament(self) -> bool:
        """Whether it is a border or a pattern. A panel belongs to the blank."""
        return self.role in ("border", "pattern")

    @property
    def takes_fill(self) -> bool:
        """Whether an inlay fills it, or is what it is made of if it is raised. A panel is only painted."""
        return self.ink is not None and self.role != "rim"

    @property
    def depth(self) -> float:
        """How far it is from the face, in mm: its height, if it is raised."""
        return abs(self.level)

    @property
    def enclosed(self) -> Floats:
        """For a ring, the corners (n, 2) of the area inside it, anticlockwise."""
        return self.outline.rings[1][::-1]

    def at_depth(self, depth: float) -> "Region":
        """Return the same region, still cut or still raised, at `depth` mm from the face."""
        return replace(self, level=math.copysign(depth, self.level))


def dot(centre: Point, radius: float, level: float, ink: str | None, *, domed: bool) -> Region:
    """Return a round region, such as a pip. Its floor or its top is level unless it is `domed`."""
    disc = Dome(centre, radius)
    return Region(disc_outline(centre, radius), level, disc if domed else Flat(), ink=ink, disc=disc)


def disc_outline(centre: Point, radius: float) -> Outline:
    """Return a circle's outline, which keeps its true curve for STEP."""
    return Outline.of_drawing(filled([circle(centre, radius)]))
