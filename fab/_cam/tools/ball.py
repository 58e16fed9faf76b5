"""A cylinder with a hemisphere for its end. One plunge of it makes a round pip."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from fab._base.arrays import Floats
from fab._base.findings import Finding
from fab._base.kinds import Length
from fab._cam.details import misses, too_wide
from fab._cam.tools.paths import at_depth, clearing, reachable
from fab._cam.tools.tool import STOUT, USUAL_REACH, Level
from fab._die.die import Die, Face
from fab._die.regions import Region, Round
from fab._outline.medial import split_at
from fab._outline.offsets import borders, offset
from fab._outline.outline import Outline
from fab._outline.skeleton import carving_links, chained

_SMALLEST, _LARGEST = 0.1, 12  # mm
_RIDGE, _RIDGE_SHARE = 0.01, 0.02  # the most that it leaves on a floor: in mm, and of the depth
_ONE_PLUNGE = 0.01  # mm; a pip whose radius is this near the ball's own mark


@dataclass(frozen=True)
class BallMill:
    diameter: float

    flat: ClassVar = 0.0
    depth_follows_stroke: ClassVar = False
    alternatives: ClassVar = "lower <<depth>>, or use <<single_line>>, a bolder font or a larger die"

    @staticmethod
    def of(size: str) -> "BallMill":
        return BallMill(Length(_SMALLEST, _LARGEST).read(size))

    def __str__(self) -> str:
        return f"ball:{self.diameter:.12g}"

    @property
    def description(self) -> str:
        return f"{self.diameter:g} mm ball mill"

    @property
    def profile(self) -> Round:
        return Round(self.diameter / 2)

    @property
    def loaded_diameter(self) -> float:
        return min(self.diameter, STOUT)

    def radius(self, depth: float) -> float:
        return self.diameter / 2 * math.sin(self.profile.sweep(max(depth, 0)))

    def depth_for(self, across: float) -> float:
        """At which one plunge makes a pip this wide."""
        return (self.diameter - math.sqrt(self.diameter**2 - across**2)) / 2

    def smaller(self) -> list["BallMill"]:
        return [
            BallMill(size / 20) for size in range(round(_SMALLEST * 20), math.ceil(self.diameter * 20 - 1e-6))
        ]

    def leaves(self, region: Region) -> Region:
        radius = self.radius(region.depth)
        if region.disc and abs(region.disc.radius - radius) < _ONE_PLUNGE:
            return replace(region, profile=region.disc)
        is_whole = region.disc and region.disc.radius > radius
        return replace(
            region, outline=reachable(region.outline, 0 if is_whole else radius), profile=self.profile
        )

    def spoils(self, face: Face) -> str | None:
        return too_wide(self, face)

    def findings(self, drawn: Die, cut: Die) -> list[Finding]:
        has_strokes = any(not region.disc for face in drawn.faces for region in face.regions)
        return misses(self, drawn, cut) if has_strokes else []

    def usual_reach(self) -> float:
        return USUAL_REACH * self.diameter

    def stepover(self, asked: float | None, depth: float) -> float:
        return asked or round(2 * self.radius(min(_RIDGE, _RIDGE_SHARE * depth)), 3)

    def passes(self, outline: Outline, levels: Sequence[Level]) -> Iterator[list[Floats]]:
        """Every level follows the last one's wall, so that the ball alone gives the wall its curve."""
        radius = self.radius(levels[-1].depth)
        links = split_at(carving_links(outline), radius)[0]
        middle = [line[:, :2] for line in chained(links[links[:, :, 2].mean(axis=1) >= radius])]
        for level in levels:
            yield at_depth(level.depth, [*middle, *clearing(outline, radius, level.stepover)])
            yield at_depth(level.depth, borders(offset(outline.polygon, -radius)))

    def ridges(self, drawn: Face, stepover: float) -> float:
        floor = sum(
            offset(region.outline.polygon, -self.radius(region.depth)).area for region in drawn.regions
        )
        return floor * stepover**2 / (12 * self.diameter)
