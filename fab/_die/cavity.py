"""The hollow inside a die, and the holes that lead to it."""

from dataclasses import dataclass

from fab._die.regions import Region, dot
from fab._outline.contours import Point

UNDER_LABELS = 0.5  # mm of wall that is left under a label's floor


@dataclass(frozen=True)
class Drain:
    """A round hole, square to a face, at `centre` in that face's frame. By `depth` it is wholly inside."""

    face: int
    centre: Point
    radius: float
    depth: float

    @property
    def pocket(self) -> Region:
        return dot(self.centre, self.radius, -self.depth, domed=False)


@dataclass(frozen=True)
class Cavity:
    """It is the finished blank, less `wall` all round. A plug is as long as the wall is thick."""

    wall: float
    drains: tuple[Drain, ...] = ()
    is_plugged: bool = False
