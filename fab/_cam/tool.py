"""What all cutters share. A new kind is a subclass of `Tool` in `cutters.py`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count, takewhile
from typing import ClassVar, NamedTuple

import numpy as np
from shapely import Polygon

from fab._base.arrays import Floats
from fab._base.findings import Finding, with_shared_cause
from fab._die.die import Die, Face
from fab._die.regions import Profile, Region
from fab._outline.medial import medial_axis
from fab._outline.outline import Outline, borders, offset, opened

STOUT = 1.5  # mm; beyond this diameter the hold on the blank is the limit, not the tool
DETAIL = 0.01  # of a label's area; a smaller piece or counter is reported when lost, but not refused

_USUAL_REACH = 3.0  # diameters; small mills seldom have longer flutes
_MOST_MISSED = 0.12  # of a label's area; beyond that a tool has lost strokes, not only corners
_WORTH_A_WARNING = 0.04  # of a face's artwork
_WORTH_A_NOTE = 0.001


class StepDown(NamedTuple):
    """One level of a pocket: from the depth `above` to `depth`, in passes `stepover` apart. All are in mm."""

    above: float
    depth: float
    stepover: float


class Tool(ABC):
    """A cutter. Lengths are in mm, and `str` of a tool is how it is typed."""

    alternatives: ClassVar[str]  # what else to try when it spoils a label
    depth_follows_stroke: ClassVar[bool] = False  # a bolder stroke, not a greater depth, removes more

    @property
    @abstractmethod
    def description(self) -> str:
        """Its name in a sentence, such as "60 degree V-bit"."""

    @property
    @abstractmethod
    def profile(self) -> Profile:
        """The form of the walls that it leaves."""

    @property
    @abstractmethod
    def feed_diameter(self) -> float:
        """The diameter of the end mill that would be given the same feeds."""

    @property
    @abstractmethod
    def usual_reach(self) -> float:
        """The depth past which such a tool's flutes may be too short."""

    @property
    def flat(self) -> float:
        """The radius of the level part of its end."""
        return self.radius(0)

    @abstractmethod
    def radius(self, depth: float) -> float:
        """Return the radius of the mark that it leaves on the face when its tip is this deep."""

    @abstractmethod
    def smaller(self) -> Sequence["Tool"]:
        """Return the finer tools of its kind, the finest first."""

    @abstractmethod
    def leaves(self, region: Region) -> Region:
        """Return the pocket that it really cuts for a drawn one."""

    @abstractmethod
    def stepover(self, asked: float | None, depth: float) -> float:
        """Return the distance between passes on a floor: the one `asked`, or else its usual one."""

    @abstractmethod
    def passes(self, outline: Outline, levels: Sequence[StepDown]) -> Iterator[list[Floats]]:
        """Yield the paths (n, 3) of its tip that clear a pocket, in groups that must be cut in this order."""

    @abstractmethod
    def ridge_height(self, stepover: float) -> float:
        """Return the mean height of the ridges that it leaves between passes over a floor."""

    def reach_findings(self, depth: float) -> list[Finding]:
        """Return a warning if its flutes may be too short for this depth."""
        if depth <= self.usual_reach:
            return []
        advice = f"Check that the flutes of the {self.description} are long enough, or lower <<depth>>."
        reach = f"{depth:.2f} mm is {depth / (2 * self.radius(depth)):.1f} times its diameter"
        finding = Finding("tool-reach", "warning", f"{advice} A depth of {reach}.")
        return [with_shared_cause(finding, advice, reach)]

    def spoils(self, face: Face) -> str | None:
        """Return how it would ruin the face's label, in words that follow its description, or None."""
        for region in face.regions:
            drawn, cut = region.outline.polygon, self.leaves(region).outline.polygon
            missed, least = 1 - cut.area / max(drawn.area, 1e-12), DETAIL * drawn.area
            if missed > _MOST_MISSED and not drawn.is_empty:
                return f"is too wide for the strokes and would miss {missed:.0%} of the {region.role}"
            pieces = [piece for piece in cut.geoms if piece.area > least / 2]
            for part in (part for part in drawn.geoms if part.area > least):
                inside = [piece for piece in pieces if part.contains(piece.representative_point())]
                if not inside:
                    return f"is too wide to enter one part of the {region.role}"
                if len(inside) > 1 or count_holes(inside[0], least) < count_holes(part, least):
                    return f"is too wide for the thinnest stroke and would leave the {region.role} broken"
        return None

    def findings(self, drawn: Die, cut: Die) -> list[Finding]:
        """Return a finding on how much of the drawn labels it leaves uncut, unless that is next to none."""
        shares = {
            index: 1 - cut.faces[index].artwork.area / area
            for index, face in enumerate(drawn.faces)
            if (area := face.artwork.area)
        }
        worst = max(shares, key=shares.__getitem__)
        if shares[worst] < _WORTH_A_NOTE:
            return []
        is_much = shares[worst] > _WORTH_A_WARNING
        start = f"{'Use a finer tool. ' if is_much else ''}The {self.description} leaves"
        share = f"up to {shares[worst]:.1%} of face {drawn.face_name(worst)}"
        message = f"{start} {share} uncut. The model and the odds show what it cuts."
        finding = Finding("tool-misses", "warning" if is_much else "info", message)
        return [with_shared_cause(finding, f"{start} some of the labels uncut.", share)]


@dataclass(frozen=True)
class Mill(Tool):
    """A cutter whose side is a cylinder."""

    diameter: float

    @property
    def feed_diameter(self) -> float:
        return min(self.diameter, STOUT)

    @property
    def usual_reach(self) -> float:
        return _USUAL_REACH * self.diameter


def count_holes(part: Polygon, least_area: float) -> int:
    """Return how many of a polygon's holes are larger than `least_area`."""
    return sum(Polygon(hole).area > least_area for hole in part.interiors)


def wall_loops(outline: Outline, inset: float) -> list[Floats]:
    """Return the closed loops (n, 2) that run `inset` mm inside the outline."""
    return borders(offset(outline.polygon, -inset))


def floor_loops(outline: Outline, inset: float, stepover: float) -> list[Floats]:
    """Return loops (n, 2), `stepover` apart, that clear what lies within the `wall_loops` at `inset`."""
    widest = medial_axis(outline).widest
    insets = takewhile(lambda further: further < widest, count(inset + stepover, stepover))
    return [loop for further in insets for loop in wall_loops(outline, further)]


def at_depth(depth: float, lines: list[Floats]) -> list[Floats]:
    """Return lines (n, 2) on the face as paths (n, 3) at `depth` below it."""
    return [np.column_stack([line, np.full(len(line), -depth)]) for line in lines]


@lru_cache(maxsize=256)
def reachable(outline: Outline, radius: float) -> Outline:
    """Return the part of the outline that a disc of this radius can sweep without leaving it."""
    if not radius:
        return outline
    return replace(Outline.of_polygon(opened(outline.polygon, radius)), before_rounding=outline)
