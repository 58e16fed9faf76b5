"""A job's options for machining, and its feeds. The presets are slow, and no machine has tried them."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from fab._base.findings import Finding, with_remedies
from fab._base.wording import with_article
from fab._cam.tool import Tool
from fab._mass.materials import Material


@dataclass(frozen=True, kw_only=True)
class MachiningOptions:
    """A job's options for milling and lasers. A feed, speed or step of None is the material's preset."""

    tool: Tool | None
    rough: Tool | None
    single_line: bool
    feed: float | None
    plunge: float | None
    spindle: float | None
    step_down: float | None
    stepover: float | None
    safe_height: float
    blank_size: float | None
    fixture_clearance: float
    jig_count: int
    bolt: float
    rotary: str
    program: str
    post: str
    gcode_units: str
    probe: float | None
    park: float
    max_tilt: float
    reverse_rotary: bool
    sheet: float
    kerf: float
    centre_lines: bool
    hatch: float | None

    @property
    def parking_height(self) -> float:
        """How many mm above the die the tool waits, in a pause or a turn."""
        return max(self.park, self.safe_height)


class _FeedPreset(NamedTuple):
    spindle: float  # rpm
    advance: float  # tool diameters a turn
    step_down: float  # tool diameters


_PLASTIC, _SOFT_METAL = _FeedPreset(10_000, 0.03, 0.5), _FeedPreset(12_000, 0.015, 0.2)
_SLOWEST = _FeedPreset(8_000, 0.006, 0.08)
_PRESETS = {
    **dict.fromkeys(("resin", "pla", "petg", "abs", "acrylic"), _PLASTIC),
    **dict.fromkeys(("aluminium", "brass", "copper", "zinc", "pewter", "silver", "gold"), _SOFT_METAL),
    "wood": _FeedPreset(12_000, 0.035, 0.5),
    "steel": _FeedPreset(10_000, 0.008, 0.1),
    "bronze": _FeedPreset(11_000, 0.012, 0.15),
    **dict.fromkeys(("stainless", "titanium"), _SLOWEST),
}
_FINEST_STEP = 0.01  # mm
_RASH = 5  # times the preset; the presets are slow, so a shop may well run at two or three


@dataclass(frozen=True)
class Feeds:
    """How one tool is run: `feed` and `plunge` in mm/min, `spindle` in rpm, and the rest in mm."""

    feed: float
    plunge: float
    spindle: float
    step_down: float
    stepover: float
    safe_height: float


def choose_feeds(machining: MachiningOptions, tool: Tool, material: Material, depth: float) -> Feeds:
    """Return the feeds that the maker set, and the material's preset for the rest. An unknown material gets
    the slowest. `depth` is that of the shallowest pocket, in mm.
    """
    preset = _PRESETS.get(material.name, _SLOWEST)
    diameter = tool.feed_diameter
    spindle = round(machining.spindle or preset.spindle)
    feed = max(1, round(machining.feed or spindle * preset.advance * diameter))
    return Feeds(
        feed=feed,
        plunge=max(1, round(machining.plunge or feed / 3)),
        spindle=spindle,
        step_down=machining.step_down or max(_FINEST_STEP, round(preset.step_down * diameter, 3)),
        stepover=tool.stepover(machining.stepover, depth),
        safe_height=machining.safe_height,
    )


def roughing_feeds(machining: MachiningOptions, tool: Tool, material: Material, depth: float) -> Feeds:
    """Return the feeds of the roughing tool. The maker's are for finishing, so only the rpm carries over."""
    widest_stepover = tool.radius(0)
    unset = replace(machining, feed=None, plunge=None, step_down=None, stepover=widest_stepover)
    return choose_feeds(unset, tool, material, depth)


def excessive_feed_findings(
    machining: MachiningOptions, tool: Tool, material: Material, depth: float
) -> list[Finding]:
    """Return a warning for each feed or step so far above the preset that it would break the tool."""
    # The usual feed follows the spindle's speed, so a spindle that is too slow for the feed shows too.
    usual = choose_feeds(replace(machining, feed=None, plunge=None, step_down=None), tool, material, depth)
    findings = []
    for key, unit, given, preset in (
        ("feed", "mm/min", machining.feed, usual.feed),
        ("plunge", "mm/min", machining.plunge, usual.plunge),
        ("step_down", "mm", machining.step_down and min(machining.step_down, depth), usual.step_down),
    ):
        if given and given > _RASH * preset:
            message = (
                f"Check the figure, or use <<{key} {preset:g}>>. {given:g} {unit} is {given / preset:.0f} "
                f"times the preset for {with_article(tool.description)} in {material.name} at "
                f"{usual.spindle:g} rpm, and may break it."
            )
            findings.append(with_remedies(Finding("rash-feed", "warning", message), {key: preset}))
    return findings
