"""Labels on their way onto a die: what each shows, the seats that they stand in, and how they stand."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from fab._base.arrays import Floats
from fab._die.blank import Blank
from fab._marking.motif import Motif, Sizing
from fab._outline.contours import Point
from fab._outline.drawing import turning
from fab._shapes.frame import Frame
from fab._shapes.shape import Sector


@dataclass(frozen=True, eq=False)
class Inscription:
    """One outcome's label, with the maker's adjustments: `turn` in radians, `offset` and `weight` in mm.

    One in a typeface of its own names that in `own_type`, and has the `stand_in` that the die's would give.
    `cover` fills the outcome's own face, in place of the labels that share it.
    """

    value: Fraction | None
    label: str
    motif: Motif
    depth: float
    scale: float = 1.0
    turn: float = 0.0
    offset: Point = (0.0, 0.0)
    weight: float = 0.0
    own_type: Hashable = None
    stand_in: Motif | None = None
    cover: "Inscription | None" = None
    pip_radius: float | None = None  # mm, in place of the motif's

    @property
    def is_adjusted(self) -> bool:
        return self.scale != 1 or any(self.offset) or self.weight > 0 or bool(self.pip_radius)

    @property
    def digits(self) -> int:
        return len(self.label)

    def hull(self, width: float = 1.0) -> Floats:
        return (self.motif.hull * [width, 1.0]) @ turning(self.turn)


@dataclass(frozen=True)
class Style:
    """`depth` is how deep the pockets may come to be; `margin` is None for the usual one.

    `inset` is kept clear besides, for strokes to grow into. `wide` is as the option `fit`.
    """

    depth: float
    ink: str
    raised: bool = False
    domed: bool = False
    margin: float | None = None
    read_bottom: bool = False
    inset: float = 0.0
    wide: str = "same"


@dataclass(frozen=True, eq=False)
class Seat:
    """A site on a blank, with a frame in which its label stands upright."""

    face: int
    outcome: int
    frame: Frame
    sector: Sector | None


@dataclass(frozen=True, eq=False)
class Placement:
    """In a seat's frame: the label is narrowed to `width`, scaled, turned, and centred on `anchor`."""

    scale: float
    turn: float
    anchor: Floats
    width: float = 1.0


class Placed(NamedTuple):
    seat: Seat
    inscription: Inscription
    placement: Placement


@dataclass(frozen=True, eq=False)
class Fit:
    """`scale` is shared by the motifs of the `lead` kind; for text, it is the height in mm."""

    lead: Sizing
    scale: float
    placements: tuple[Placed, ...]


def seats(blank: Blank) -> list[Seat]:
    return [
        Seat(site.face, site.outcome, replace(blank.frame(site.face), up=site.up), site.sector)
        for site in blank.shape.sites
    ]


def whole_seat(blank: Blank, face: int) -> Seat:
    """All of a face that several labels share."""
    return replace(next(seat for seat in seats(blank) if seat.face == face), outcome=face, sector=None)
