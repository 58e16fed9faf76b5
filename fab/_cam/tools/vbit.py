"""A cone, with a point or a small flat at its tip."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from fab._base.arrays import Floats
from fab._base.errors import about
from fab._base.findings import Finding, sharing
from fab._base.kinds import Length, Number
from fab._base.wording import span_text
from fab._cam.details import misses, too_wide
from fab._cam.tools.paths import at_depth, clearing, reachable
from fab._cam.tools.tool import STOUT, Level
from fab._die.die import Die, Face
from fab._die.regions import Region, Vee
from fab._outline.medial import medial_axis, split_at
from fab._outline.offsets import borders, line_figure, offset
from fab._outline.outline import Outline
from fab._outline.skeleton import carving_links, chained, stroke_links

_SHARPEST, _WIDEST = 10, 150  # degrees
_FINEST_TIP, _WIDEST_TIP = 0.005, 3  # mm
_TIP_STEP = 0.9  # of a flat tip, between passes on a floor
_FED_LIKE = 0.75  # mm; a 60 degree point is fed like an end mill this wide, a sharper one more slowly
_RIDGE, _RIDGE_SHARE = 0.02, 0.03  # the most that a point leaves on a floor: in mm, and of the depth
_FINEST_STEPOVER = 0.01  # mm
_FAINT = 0.1  # mm


@dataclass(frozen=True)
class VBit:
    angle: float  # included, in degrees
    tip: float = 0.0  # the flat's diameter

    depth_follows_stroke: ClassVar = True
    alternatives: ClassVar = "lower <<depth>>, or make the die larger"

    @staticmethod
    def of(size: str) -> "VBit":
        angle, has_tip, tip = (part.strip() for part in size.partition(":"))
        degrees = Number(_SHARPEST, _WIDEST).read(angle.removesuffix("deg").removesuffix("\N{DEGREE SIGN}"))
        with about("its tip"):
            across = Length(0, _WIDEST_TIP).read(tip) if has_tip else 0.0
        return VBit(degrees, across if across >= _FINEST_TIP else 0.0)

    def __str__(self) -> str:
        return f"vbit:{self.angle:.12g}" + (f":{self.tip:.12g}" if self.tip else "")

    @property
    def description(self) -> str:
        return f"{self.angle:g} degree V-bit" + (f" with a {self.tip:g} mm tip" if self.tip else "")

    @property
    def profile(self) -> Vee:
        return Vee(self.angle, self.tip)

    @property
    def loaded_diameter(self) -> float:
        return min(_FED_LIKE * min(1, self.angle / 60) + self.tip, STOUT)

    @property
    def flat(self) -> float:
        return self.tip / 2

    def radius(self, depth: float) -> float:
        return self.flat + depth * self.profile.spread

    def smaller(self) -> list["VBit"]:
        if self.tip:
            return [VBit(self.angle, size / 100) for size in (0, *range(5, math.ceil(self.tip * 100 - 1e-6)))]
        return [VBit(angle) for angle in range(_SHARPEST, math.ceil(self.angle))]

    def leaves(self, region: Region) -> Region:
        reached = min(region.depth, (medial_axis(region.outline).widest - self.flat) / self.profile.spread)
        return replace(
            region,
            outline=reachable(region.outline, self.flat),
            level=-max(reached, 0),
            profile=self.profile,
        )

    def spoils(self, face: Face) -> str | None:
        """A point enters every stroke."""
        return too_wide(self, face) if self.tip else None

    def findings(self, drawn: Die, cut: Die) -> list[Finding]:
        depths = [face.depth for face in cut.faces if face.regions]
        least, most, limit = min(depths), max(depths), max(face.depth for face in drawn.faces)
        span = span_text(least, most, ".2f")
        is_faint = least < min(_FAINT, limit / 2)
        advice = "Use a sharper bit or more <<weight>>, to cut deeper. " if is_faint else ""
        finding = Finding(
            "tool-depth",
            "warning" if is_faint else "info",
            f"{advice}The {self.description} reaches {span} mm in these strokes, within a limit of "
            f"{limit:.2f} mm. The model and the odds use that.",
        )
        cause = f"{advice}The {self.description} goes only as deep as a stroke's width lets it."
        missed = misses(self, drawn, cut) if self.tip else []
        return [sharing(finding, cause, f"{span} mm"), *(each for each in missed if each.severity != "info")]

    def usual_reach(self) -> float:
        return math.inf

    def stepover(self, asked: float | None, depth: float) -> float:
        between_ridges = 2 * self.profile.spread * min(_RIDGE, _RIDGE_SHARE * depth)
        return asked or round(max(_FINEST_STEPOVER, between_ridges, _TIP_STEP * self.tip), 3)

    def passes(self, outline: Outline, levels: Sequence[Level]) -> Iterator[list[Floats]]:
        """Each level is a V-carving with that depth limit. Corners hold little, and wait for the last."""
        strokes = stroke_links(outline) if levels[1:] else np.empty((0, 2, 3))
        for level in levels:
            above, depth, stepover = level
            radius, is_last = self.radius(depth), level is levels[-1]
            links = split_at(split_at(carving_links(outline) if is_last else strokes, self.flat)[0], radius)[
                0
            ]
            clearances = links[:, :, 2].mean(axis=1)
            is_needed = clearances >= (self.flat if is_last else self.radius(above))
            if self.tip and not is_last:  # the loops on either side may meet
                is_needed &= (clearances < radius) | ((clearances - radius) % stepover > stepover / 2)
            lines = [at for at in chained(links[is_needed]) if is_last or line_figure(at).length > stepover]
            yield [
                *(
                    np.column_stack(
                        [at[:, :2], -np.clip((at[:, 2] - self.flat) / self.profile.spread, 0, depth)]
                    )
                    for at in lines
                ),
                *at_depth(depth, clearing(outline, radius, stepover)),
            ]
            yield at_depth(depth, borders(offset(outline.polygon, -radius)))

    def ridges(self, drawn: Face, stepover: float) -> float:
        floor = sum(
            offset(region.outline.polygon, -self.radius(region.depth)).area for region in drawn.regions
        )
        return floor * max(stepover - self.tip, 0) ** 2 / (4 * self.profile.spread * stepover)
