"""What every kind of cutter must be able to say. A new kind is a class like this, and a row in `catalog`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from fab._base.arrays import Floats
from fab._base.findings import Finding
from fab._die.die import Die, Face
from fab._die.regions import Profile, Region
from fab._outline.outline import Outline

STOUT = 1.5  # mm; beyond this diameter the hold on the blank is the limit, not the tool
USUAL_REACH = 3.0  # diameters; small mills seldom have longer flutes


class Level(NamedTuple):
    """One step down, from the depth `above`."""

    above: float
    depth: float
    stepover: float


class Tool(Protocol):
    """`str` of a tool is how it is typed."""

    @property
    def description(self) -> str: ...

    @property
    def profile(self) -> Profile:
        """The walls that it leaves."""

    @property
    def depth_follows_stroke(self) -> bool:
        """Whether a bolder stroke, rather than a greater depth, is the way to remove more."""

    @property
    def loaded_diameter(self) -> float:
        """That of the end mill that would be fed alike."""

    @property
    def alternatives(self) -> str:
        """What else to try when it spoils a label."""

    @property
    def flat(self) -> float:
        """The radius of the level part of its end."""

    def radius(self, depth: float) -> float:
        """Of the mark that it leaves on the face when its tip is this deep."""

    def smaller(self) -> Sequence["Tool"]:
        """The finer tools of its kind, the finest first."""

    def leaves(self, region: Region) -> Region:
        """What it really removes of a pocket."""

    def spoils(self, face: Face) -> str | None:
        """How it would ruin the face's label, to follow its description."""

    def findings(self, drawn: Die, cut: Die) -> list[Finding]:
        """How what it leaves differs from what was drawn."""

    def usual_reach(self) -> float:
        """The depth past which such a tool may be too short."""

    def stepover(self, asked: float | None, depth: float) -> float:
        """The distance between passes on a floor. Refuses one that would leave islands."""

    def passes(self, outline: Outline, levels: Sequence[Level]) -> Iterator[list[Floats]]:
        """The paths (n, 3) that clear a pocket, stage by stage."""

    def ridges(self, drawn: Face, stepover: float) -> float:
        """About what volume it leaves standing between its passes over the floors."""
