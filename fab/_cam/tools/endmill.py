"""A cylinder with a flat end that can plunge."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fab._base.arrays import Floats
from fab._base.errors import InputError
from fab._base.kinds import Length
from fab._base.units import round_down
from fab._cam.tools.tool import Mill, StepDown, at_depth, floor_loops, reachable, wall_loops
from fab._die.regions import Flat, Region
from fab._outline.outline import Outline

_SMALLEST, _LARGEST = 0.05, 12  # mm


class EndMill(Mill):
    alternatives = "use a V-bit, a bolder font or a larger die"
    profile = Flat()

    @staticmethod
    def of(size: str) -> "EndMill":
        """Read the diameter that follows `endmill:`."""
        return EndMill(Length(_SMALLEST, _LARGEST).read(size))

    def __str__(self) -> str:
        return f"endmill:{self.diameter:.12g}"

    @property
    def description(self) -> str:
        return f"{self.diameter:g} mm flat end mill"

    def radius(self, depth: float) -> float:
        return self.diameter / 2

    def smaller(self) -> list["EndMill"]:
        hundredths = range(round(_SMALLEST * 100), math.ceil(self.diameter * 100 - 1e-6))
        return [EndMill(size / 100) for size in hundredths]

    def leaves(self, region: Region) -> Region:
        """Return the pocket with its corners rounded to the tool's radius. A pip that it enters is whole."""
        opened = reachable(region.outline, self.diameter / 2)
        stays_round = region.disc and not opened.polygon.is_empty
        return replace(region, outline=region.outline if stays_round else opened, profile=self.profile)

    def stepover(self, asked: float | None, depth: float) -> float:
        """Return the distance between passes, or refuse one that would leave islands."""
        if asked and asked > self.diameter / 2:
            widest = round_down(self.diameter / 2, 0.001)
            raise InputError(
                f"a stepover of {asked:g} mm would leave islands behind a {self.description}. "
                f"Give {widest:g} or less.",
                option="stepover",
                remedies=[{"stepover": widest}],
            )
        return asked or round(0.4 * self.diameter, 3)

    def passes(self, outline: Outline, levels: Sequence[StepDown]) -> Iterator[list[Floats]]:
        """Yield each level's floor and then its wall, which is thus left a light cut."""
        floor, wall = floor_loops(outline, self.flat, levels[0].stepover), wall_loops(outline, self.flat)
        for level in levels:
            yield at_depth(level.depth, floor)
            yield at_depth(level.depth, wall)

    def ridge_height(self, stepover: float) -> float:
        return 0.0
