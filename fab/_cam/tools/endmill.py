"""A cylinder with a flat end that can plunge."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from fab._base.arrays import Floats
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._base.kinds import Length
from fab._base.units import round_down
from fab._cam.details import misses, too_wide
from fab._cam.tools.paths import at_depth, clearing, reachable
from fab._cam.tools.tool import STOUT, USUAL_REACH, Level
from fab._die.die import Die, Face
from fab._die.regions import Flat, Region
from fab._outline.offsets import borders, offset
from fab._outline.outline import Outline

_SMALLEST, _LARGEST = 0.05, 12  # mm


@dataclass(frozen=True)
class EndMill:
    diameter: float

    profile: ClassVar = Flat()
    depth_follows_stroke: ClassVar = False
    alternatives: ClassVar = "use a V-bit, a bolder font or a larger die"

    @staticmethod
    def of(size: str) -> "EndMill":
        return EndMill(Length(_SMALLEST, _LARGEST).read(size))

    def __str__(self) -> str:
        return f"endmill:{self.diameter:.12g}"

    @property
    def description(self) -> str:
        return f"{self.diameter:g} mm flat end mill"

    @property
    def loaded_diameter(self) -> float:
        return min(self.diameter, STOUT)

    @property
    def flat(self) -> float:
        return self.diameter / 2

    def radius(self, depth: float) -> float:
        return self.diameter / 2

    def smaller(self) -> list["EndMill"]:
        hundredths = range(round(_SMALLEST * 100), math.ceil(self.diameter * 100 - 1e-6))
        return [EndMill(size / 100) for size in hundredths]

    def leaves(self, region: Region) -> Region:
        opened = reachable(region.outline, self.diameter / 2)
        stays_round = region.disc and not opened.polygon.is_empty
        return replace(region, outline=region.outline if stays_round else opened, profile=self.profile)

    def spoils(self, face: Face) -> str | None:
        return too_wide(self, face)

    def findings(self, drawn: Die, cut: Die) -> list[Finding]:
        return misses(self, drawn, cut)

    def usual_reach(self) -> float:
        return USUAL_REACH * self.diameter

    def stepover(self, asked: float | None, depth: float) -> float:
        if asked and asked > self.diameter / 2:
            widest = round_down(self.diameter / 2, 0.001)
            raise InputError(
                f"a stepover of {asked:g} mm would leave islands behind a {self.description}. "
                f"Give {widest:g} or less.",
                option="stepover",
                remedies=[{"stepover": widest}],
            )
        return asked or round(0.4 * self.diameter, 3)

    def passes(self, outline: Outline, levels: Sequence[Level]) -> Iterator[list[Floats]]:
        """At each level the middle is cleared first, which leaves the wall a light cut."""
        radius = self.diameter / 2
        middle, wall = (
            clearing(outline, radius, levels[0].stepover),
            borders(offset(outline.polygon, -radius)),
        )
        for level in levels:
            yield at_depth(level.depth, middle)
            yield at_depth(level.depth, wall)

    def ridges(self, drawn: Face, stepover: float) -> float:
        return 0.0
