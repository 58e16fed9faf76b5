"""A cylinder with a hemisphere for its end. One plunge of it makes a round pip."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fab._base.arrays import Floats
from fab._base.findings import Finding
from fab._base.kinds import Length
from fab._cam.tools.tool import Mill, StepDown, at_depth, floor_loops, reachable, wall_loops
from fab._die.die import Die
from fab._die.regions import Region, Round
from fab._outline.medial import split_at
from fab._outline.outline import Outline
from fab._outline.skeleton import carving_links, chained

_SMALLEST, _LARGEST = 0.1, 12  # mm
_RIDGE, _RIDGE_SHARE = 0.01, 0.02  # the most that it leaves on a floor: in mm, and of the depth
_ONE_PLUNGE = 0.01  # mm; a pip whose radius is this near the ball's own mark


class BallMill(Mill):
    alternatives = "lower <<depth>>, or use <<single_line>>, a bolder font or a larger die"

    @staticmethod
    def of(size: str) -> "BallMill":
        """Read the diameter that follows `ball:`."""
        return BallMill(Length(_SMALLEST, _LARGEST).read(size))

    def __str__(self) -> str:
        return f"ball:{self.diameter:.12g}"

    @property
    def description(self) -> str:
        return f"{self.diameter:g} mm ball mill"

    @property
    def profile(self) -> Round:
        return Round(self.diameter / 2)

    def radius(self, depth: float) -> float:
        return self.diameter / 2 * math.sin(self.profile.sweep(max(depth, 0)))

    def depth_for(self, across: float) -> float:
        """Return the depth at which one plunge makes a pip that is `across` mm wide."""
        return (self.diameter - math.sqrt(self.diameter**2 - across**2)) / 2

    def smaller(self) -> list["BallMill"]:
        twentieths = range(round(_SMALLEST * 20), math.ceil(self.diameter * 20 - 1e-6))
        return [BallMill(size / 20) for size in twentieths]

    def leaves(self, region: Region) -> Region:
        """Return the pocket with curved walls. A pip as wide as the ball's own mark is one plunge."""
        radius = self.radius(region.depth)
        if region.disc and abs(region.disc.radius - radius) < _ONE_PLUNGE:
            return replace(region, profile=region.disc)
        is_whole = region.disc and region.disc.radius > radius
        outline = region.outline if is_whole else reachable(region.outline, radius)
        return replace(region, outline=outline, profile=self.profile)

    def findings(self, drawn: Die, cut: Die) -> list[Finding]:
        """Return a finding on what it leaves uncut, unless the die has only pips."""
        has_strokes = any(not region.disc for face in drawn.faces for region in face.regions)
        return super().findings(drawn, cut) if has_strokes else []

    def stepover(self, asked: float | None, depth: float) -> float:
        """Return the stepover `asked`, or else the widest that keeps the floor's ridges low."""
        return asked or round(2 * self.radius(min(_RIDGE, _RIDGE_SHARE * depth)), 3)

    def passes(self, outline: Outline, levels: Sequence[StepDown]) -> Iterator[list[Floats]]:
        """Yield each level's floor and then its wall. All levels follow the deepest one's wall, so that the
        ball alone gives the wall its curve.
        """
        radius = self.radius(levels[-1].depth)
        links = split_at(carving_links(outline), radius)[0]
        middle = [line[:, :2] for line in chained(links[links[:, :, 2].mean(axis=1) >= radius])]
        for level in levels:
            yield at_depth(level.depth, [*middle, *floor_loops(outline, radius, level.stepover)])
            yield at_depth(level.depth, wall_loops(outline, radius))

    def ridge_height(self, stepover: float) -> float:
        return stepover**2 / (12 * self.diameter)
