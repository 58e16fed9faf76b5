"""The flat end mill, the ball mill and the V-bit, and how each is typed."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fab._base.arrays import Floats
from fab._base.errors import InputError, about, suggest
from fab._base.findings import Finding, with_shared_cause
from fab._base.kinds import Length, Number
from fab._base.units import round_down
from fab._base.wording import span_text
from fab._cam.tool import STOUT, Mill, StepDown, Tool, at_depth, floor_loops, reachable, wall_loops
from fab._die.die import Die, Face
from fab._die.regions import Flat, Region, Round, Vee
from fab._outline.medial import carving_links, chained, medial_axis, split_at, stroke_links
from fab._outline.outline import Outline, line_figure

_SMALLEST, _LARGEST = 0.05, 12  # mm

_SMALLEST_BALL = 0.1  # mm
_BALL_RIDGE, _BALL_RIDGE_SHARE = 0.01, 0.02  # the most that a ball leaves on a floor: in mm, and of the depth
_ONE_PLUNGE = 0.01  # mm; a pip whose radius is this near the ball's own mark

_SHARPEST, _WIDEST = 10, 150  # degrees
_FINEST_TIP, _WIDEST_TIP = 0.005, 3  # mm
_TIP_STEP = 0.9  # of a flat tip, between passes on a floor
_FED_LIKE = 0.75  # mm; a 60 degree point is fed like an end mill this wide, a sharper one more slowly
_RIDGE, _RIDGE_SHARE = 0.02, 0.03  # the most that a point leaves on a floor: in mm, and of the depth
_FINEST_STEPOVER = 0.01  # mm
_FAINT = 0.1  # mm

ONE_TOOL = "Give the finishing one as <<tool>>, and an end mill that clears the floors first as <<rough>>."
_FORMS = (
    "Give a V-bit's angle and any flat tip, as in <<tool vbit:30:0.2>>, or a mill's width, as in "
    "<<tool endmill:0.5>> or <<tool ball:1>>."
)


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
        rounded = reachable(region.outline, self.diameter / 2)
        stays_round = region.disc and not rounded.polygon.is_empty
        return replace(region, outline=region.outline if stays_round else rounded, profile=self.profile)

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


class BallMill(Mill):
    alternatives = "lower <<depth>>, or use <<single_line>>, a bolder font or a larger die"

    @staticmethod
    def of(size: str) -> "BallMill":
        """Read the diameter that follows `ball:`."""
        return BallMill(Length(_SMALLEST_BALL, _LARGEST).read(size))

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
        twentieths = range(round(_SMALLEST_BALL * 20), math.ceil(self.diameter * 20 - 1e-6))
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
        return asked or round(2 * self.radius(min(_BALL_RIDGE, _BALL_RIDGE_SHARE * depth)), 3)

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


@dataclass(frozen=True)
class VBit(Tool):
    angle: float  # included, in degrees
    tip: float = 0.0  # the flat's diameter

    alternatives = "lower <<depth>>, or make the die larger"
    depth_follows_stroke = True
    usual_reach = math.inf

    @staticmethod
    def of(size: str) -> "VBit":
        """Read the ANGLE or ANGLE:TIP that follows `vbit:`."""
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
    def feed_diameter(self) -> float:
        """The diameter of the end mill that would be given the same feeds. A sharper point is weaker."""
        return min(_FED_LIKE * min(1, self.angle / 60) + self.tip, STOUT)

    def radius(self, depth: float) -> float:
        return self.tip / 2 + depth * self.profile.spread

    def smaller(self) -> list["VBit"]:
        """Return the bits with a smaller flat at this angle or, if it has no flat, the sharper ones."""
        if self.tip:
            return [VBit(self.angle, size / 100) for size in (0, *range(5, math.ceil(self.tip * 100 - 1e-6)))]
        return [VBit(angle) for angle in range(_SHARPEST, math.ceil(self.angle))]

    def leaves(self, region: Region) -> Region:
        """Return the pocket with sloping walls, no deeper than its widest place lets the bit go."""
        if region.is_ornament and self.tip:  # it is drawn so that the bit is at full depth everywhere
            return replace(region, profile=Vee(self.angle))
        reached = min(region.depth, (medial_axis(region.outline).widest - self.flat) / self.profile.spread)
        outline = reachable(region.outline, self.flat)
        return replace(region, outline=outline, level=-max(reached, 0), profile=self.profile)

    def spoils(self, face: Face) -> str | None:
        """Return how a flat tip would ruin the face's label, or None. A point enters every stroke."""
        return super().spoils(face) if self.tip else None

    def findings(self, drawn: Die, cut: Die) -> list[Finding]:
        """Return a finding on how deep it reaches, and a warning if its flat tip leaves much uncut."""
        depths = [face.labels.depth or face.depth for face in cut.faces if face.regions]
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
        missed = super().findings(drawn, cut) if self.tip else []
        return [
            with_shared_cause(finding, cause, f"{span} mm"),
            *(each for each in missed if each.severity != "info"),
        ]

    def stepover(self, asked: float | None, depth: float) -> float:
        """Return the stepover `asked`, or else the widest that keeps the floor's ridges low."""
        between_ridges = 2 * self.profile.spread * min(_RIDGE, _RIDGE_SHARE * depth)
        return asked or round(max(_FINEST_STEPOVER, between_ridges, _TIP_STEP * self.tip), 3)

    def passes(self, outline: Outline, levels: Sequence[StepDown]) -> Iterator[list[Floats]]:
        """Yield each level's centre lines and floor, and then its wall: a V-carving down to that level."""
        for level in levels:
            radius = self.radius(level.depth)
            floor = at_depth(level.depth, floor_loops(outline, radius, level.stepover))
            yield [*self._centre_paths(outline, level, is_last=level is levels[-1]), *floor]
            yield at_depth(level.depth, wall_loops(outline, radius))

    def _centre_paths(self, outline: Outline, level: StepDown, *, is_last: bool) -> list[Floats]:
        """Return paths (n, 3) along the medial axis, as deep as the stroke's width and the level allow.

        Corners hold little, so their branches wait for the last level.
        """
        above, depth, stepover = level
        radius, links = self.radius(depth), carving_links(outline) if is_last else stroke_links(outline)
        for clearance in (self.flat, radius):
            links, _ = split_at(links, clearance)
        clearances = links[:, :, 2].mean(axis=1)
        is_needed = clearances >= (self.flat if is_last else self.radius(above))
        if self.tip and not is_last:  # the loops on either side may meet
            is_needed &= (clearances < radius) | ((clearances - radius) % stepover > stepover / 2)
        paths = [line for line in chained(links[is_needed]) if is_last or line_figure(line).length > stepover]
        for path in paths:  # from the clearance to the height of the tip
            path[:, 2] = -np.clip((path[:, 2] - self.flat) / self.profile.spread, 0, depth)
        return paths

    def ridge_height(self, stepover: float) -> float:
        return max(stepover - self.tip, 0) ** 2 / (4 * self.profile.spread * stepover)


def parse_tool(given: object) -> Tool:
    """Read a tool as it is typed, such as vbit:30:0.2, or refuse it."""
    if re.search(r"[,;+ ]\s*[a-z -]{3,}:", str(given).lower().partition(":")[2]):
        raise InputError(f"'{given}' names two tools. {ONE_TOOL}")
    kind, _, size = (part.strip() for part in str(given).lower().partition(":"))
    kind = re.sub("[ _-]", "", kind)
    if kind not in _KINDS:
        raise InputError(f"unknown tool '{given}'. {suggest(kind, [*_KINDS, 'none'])} {_FORMS}")
    if not size:
        raise InputError(f"'{given}' lacks its size. {_FORMS}")
    return _KINDS[kind](size)


_KINDS: dict[str, Callable[[str], Tool]] = {"vbit": VBit.of, "endmill": EndMill.of, "ball": BallMill.of}
