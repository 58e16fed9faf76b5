"""A die's G-code: planned, written for its control, and read back by the simulator."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fab._base.arrays import Floats
from fab._base.checksums import NO_CHECKSUM
from fab._base.errors import InputError, about
from fab._base.findings import Finding, with_shared_cause
from fab._base.progress import progress
from fab._base.remedies import Offer, RemediableError, from_first_passing
from fab._base.units import duration
from fab._build.design import Design
from fab._cam.feeds import Feeds, choose_feeds, excessive_feed_findings, roughing_feeds
from fab._cam.interpreter import Moves
from fab._cam.kinematics import Mounting
from fab._cam.posts import POSTS
from fab._cam.program import Note, Step
from fab._cam.sequencing import Pass, by_hand, indexed, noted_name, setups
from fab._cam.tool import Tool
from fab._cam.toolpaths import finishing_runs, ridged_area, roughed_area, roughing_runs
from fab._cam.verify import verify
from fab._die.blank import Blank
from fab._export.gcode import gcode_text
from fab._mass.closed_form import face_moments
from fab._solids.fixture import fixtures, measured_blank

_RIDGES_WORTH_A_WARNING = 0.03  # of a face's pockets
_WORTH_ROUGHING = 0.05  # of the labels' area


@dataclass(frozen=True, eq=False)
class Program:
    """One G-code file: the `faces` in the order of cutting, its text, its moves as read back, and the
    die's `mounting` if the machine turns it.
    """

    faces: Sequence[int]
    text: str
    moves: Moves
    mounting: Mounting | None


def check_machining(design: Design, rotation: Floats) -> None:
    """Refuse settings with which the die cannot be machined, as far as that shows without its toolpaths.

    `rotation` (3, 3) turns the die as its file has it.
    """
    settings, machining = design.settings, design.settings.machining
    blank = measured_blank(design.die, machining.blank_size)
    if "gcode" not in settings.format or settings.tool is None:
        return
    settings.tool.stepover(machining.stepover, _shallowest(design))  # which refuses one that is too wide
    if machining.rough:
        _check_roughing(design, settings.tool, machining.rough)
    if machining.program == "indexed":
        setups(design.die, mounting_of(design, blank, rotation), machining.max_tilt)
    is_single = machining.program == "single"
    if is_single and (count := len(fixtures(design.drawn, blank, machining.fixture_clearance))) > 1:
        raise InputError(
            f"<<program single>> keeps one origin, but this die needs {count} fixtures, and a swap would "
            "lose it. Use <<program faces>>.",
            option="program",
            remedies=[{"program": "faces"}],
        )


def planned_passes(design: Design) -> list[Pass]:
    """Return the toolpaths of any roughing tool and then of the finishing tool, for every face."""
    drawn, cut, settings = design.drawn, design.die, design.settings
    machining, tool = settings.machining, settings.tool
    assert tool
    feeds = choose_feeds(machining, tool, settings.material, _shallowest(design))
    finishing, passes = [], []
    with progress(f"Planning toolpaths for {drawn.name}", len(drawn.faces)) as report:
        for index, face in enumerate(drawn.faces):
            with about(f"face {drawn.face_name(index)}"):
                finishing.append(finishing_runs(face, machining, tool, feeds))
            report(index + 1)
    if rough := machining.rough:
        rough_feeds = roughing_feeds(machining, rough, settings.material, _shallowest(design))
        roughing = [roughing_runs(face, tool, rough, rough_feeds) for face in cut.faces]
        passes.append(Pass(1, rough, rough_feeds, roughing))
    return [*passes, Pass(len(passes) + 1, tool, feeds, finishing)]


def programs(
    design: Design, passes: Sequence[Pass], order: Sequence[int], mounting: Mounting
) -> list[Program]:
    """Return the die's G-code: a program for each face in the order of the outcomes, or for each setup."""
    die, machining = design.die, design.settings.machining
    tools, post = [each.tool for each in passes], POSTS[machining.post]

    def checked(
        place: int, faces: Sequence[int], steps: Iterator[Step], notes: list[Note], held: Mounting | None
    ) -> Program:
        """Return the program of these steps, or refuse it if the simulator finds that it cuts wrongly.

        `place` is its number among the die's programs, and the first of `notes` says which one it is.
        """
        heading = [
            Note("Die", die.name),
            notes[0],
            *(Note("Rough", each.description) for each in tools[:-1]),
            Note("Tool", tools[-1].description),
            Note("Depth", f"{max((die.faces[face].depth for face in faces), default=0):.3f} mm"),
            *notes[1:],
            Note("Caution", "checked in simulation only. Cut air first."),
            Note("Seal", NO_CHECKSUM),
        ]
        text = gcode_text(heading, list(steps), post, inches=machining.gcode_units == "in", place=place)
        with about(f"face {die.face_name(faces[0])}" if len(faces) == 1 else ""):
            moves = verify(text, [die.faces[face] for face in faces], tools, held)
        return Program(faces, text, moves, held)

    def turned_by_machine(place: int, held: Mounting, faces: Sequence[int]) -> Program:
        axis = "Y" if machining.rotary == "bc" else "X"
        lying = f"turned over about {axis}" if held.is_turned_over else "as in its STL"
        notes = [
            Note("Setup", f"the die lies {lying}"),
            Note("Origin", "G54, centre of the die, where the rotary axes cross"),
            Note("Length", "Z is to the tip, so the length offset must be active"),
            Note("Angles", f"{'left' if held.way < 0 else 'right'}-handed turns of the die"),
        ]
        return checked(place, faces, indexed(die, faces, passes, machining, held), notes, held)

    def turned_by_hand(faces: Sequence[int], heading: str) -> Program:
        notes = [
            Note(heading, noted_name(die, faces[0])),
            Note("Origin", "G54, centre of the face, Z0 on it, label upright to +Y"),
        ]
        return checked(order.index(faces[0]), faces, by_hand(die, faces, passes, machining), notes, None)

    if machining.program == "indexed":
        held_ways = setups(die, mounting, machining.max_tilt)
        return [turned_by_machine(place, held, faces) for place, (held, faces) in enumerate(held_ways)]
    if machining.program == "single":
        return [turned_by_hand(order, "First face")]
    return [turned_by_hand([face], "Face") for face in range(len(order))]


def mounting_of(design: Design, blank: Blank, rotation: Floats) -> Mounting:
    """Return how the measured `blank` lies on a 3+2 machine, when `rotation` (3, 3) turns its file."""
    machining = design.settings.machining
    corners = blank.shape.solid.vertices * blank.scale
    return Mounting(rotation, machining.rotary, -1 if machining.reverse_rotary else 1, corners)


def program_findings(design: Design, passes: Sequence[Pass], written: Sequence[Program]) -> Iterator[Finding]:
    """Yield what a machinist must know before running these programs."""
    machining, material, feeds = design.settings.machining, design.settings.material, passes[-1].feeds
    cause = (
        f"Cut air first: no machine has run these programs. They are set for {material.name} (see "
        f"<<material>>), at {feeds.spindle:g} rpm and {feeds.feed:g} mm/min"
    )
    time = f"about {duration(sum(program.moves.minutes for program in written))}"
    yield with_shared_cause(
        Finding("cut-air-first", "info", f"{cause}, and take {time} in all."), f"{cause}.", time
    )
    yield from _ridge_findings(design, passes[-1].tool, feeds)
    if machining.rough:
        deepest = max((-run[:, 2].min() for runs in passes[0].runs for run in runs), default=0.0)
        yield from machining.rough.reach_findings(deepest)
    yield from excessive_feed_findings(machining, passes[-1].tool, material, _shallowest(design))
    if machining.program == "indexed" and (second := [program for program in written if program.faces][1:]):
        cause = (
            "Turn the die over for its second program. Some faces lie beyond a tilt of "
            f"{machining.max_tilt:g} degrees"
        )
        faces = ", ".join(map(design.die.face_name, second[0].faces))
        yield with_shared_cause(Finding("second-setup", "info", f"{cause}: {faces}."), f"{cause}.", faces)
    post = POSTS[machining.post]
    if machining.rough and machining.probe is None and (post.asks_for_lengths or not post.change):
        or_probe = ", or use <<probe>>" if machining.program != "indexed" else ""
        message = (
            f"Enter both tools' lengths in the control's tool table{or_probe}. The program takes them from "
            "there, and with an empty table the second tool cuts at the wrong depth."
            if post.change
            else f"Set both tools to one length, with collars{or_probe}. The program pauses for the change, "
            "and most controls cannot touch off while paused."
        )
        yield Finding("tool-lengths", "warning", message)


def _shallowest(design: Design) -> float:
    """Return the depth in mm of the die's shallowest label, or 1 if it has none."""
    return min((face.depth for face in design.drawn.faces if face.regions), default=1.0)


def _check_roughing(design: Design, finisher: Tool, rough: Tool) -> None:
    """Refuse a roughing tool that is too wide to clear much of the labels' floors."""
    regions = [region for face in design.die.faces for region in face.regions]

    def helps(tool: Tool) -> bool:
        cleared = sum(roughed_area(region, finisher, tool).polygon.area for region in regions)
        return cleared >= _WORTH_ROUGHING * sum(region.outline.polygon.area for region in regions)

    def finer_tools() -> Iterator[Offer]:
        if finer := from_first_passing(rough.smaller()[::-1], helps):
            yield Offer(f"use <<rough {finer[0]}>> or finer", {"rough": str(finer[0])})

    if not helps(rough):
        raise RemediableError(
            f"a {rough.description} is too wide for the labels' floors.",
            [finer_tools()],
            [Offer("leave out <<rough>>", {"rough": None})],
            besides="leave it out",
            option="rough",
        )


def _ridge_findings(design: Design, tool: Tool, feeds: Feeds) -> Iterator[Finding]:
    """Yield a warning if the tool's stepover leaves ridges that fill much of a face's pockets."""
    if design.settings.single_line:
        return
    rough, height = design.settings.rough, tool.ridge_height(feeds.stepover)
    shares = (
        ridged_area(before, after, tool, rough) * height / -face_moments(after).total
        for before, after in zip(design.drawn.faces, design.die.faces, strict=True)
        if after.regions
    )
    if (share := max(shares, default=0.0)) > _RIDGES_WORTH_A_WARNING:
        roughing = "a finer <<rough>>" if rough else "<<rough>>"
        cause = (
            f"Use a smaller <<stepover>>, a bit with a flat tip, or {roughing}. At a stepover of "
            f"{feeds.stepover:g} mm the tool leaves ridges on the floors, which the odds leave out"
        )
        extent = f"up to about {min(share, 1):.0%} of a face's pockets"
        yield with_shared_cause(
            Finding("floor-ridges", "warning", f"{cause}: {extent}."), f"{cause}.", extent
        )
