"""The page to keep beside the machine."""

from collections.abc import Iterable, Iterator

import htpy as h
import numpy as np
from markupsafe import Markup

from fab._base.units import duration
from fab._cam.interpreter import RAPID_RATE
from fab._cam.posts import POSTS
from fab._cam.sequencing import Pass
from fab._export.instructions import jig_step, laser_steps, mill_steps, size_text
from fab._export.markup import encoded, file_link
from fab._export.setup import Setup
from fab._export.turning import face_symbol, picture_of, placing_of
from fab._solids.fixture import JAW_GAP, Fixture, blank_height

_STYLE = """
body { font: 15px/1.4 system-ui, sans-serif; color: #111; background: #fff; max-width: 62em;
  margin: 1.5em auto; padding: 0 .9em; overflow-wrap: anywhere }
h1 { font-size: 1.6em } a { color: #17508c } p { margin: .3em 0 } code { white-space: nowrap }
.caution { border: 2px solid #b00020; padding: .6em 1em; margin-bottom: 1em }
dl { display: grid; grid-template-columns: 9em 1fr; margin: 0 } dt { font-weight: 700 }
dt, dd { margin: 0; padding: .35em 0; border-top: 1px solid #ccc }
.files a { margin-right: .8em; white-space: nowrap } .quiet { color: #555; font-size: .9em }
.steps { padding-left: 1.6em } .steps li { margin: .5em 0 } summary { cursor: pointer; margin: 1em 0 }
.faces { list-style: none; padding: 0; display: grid; gap: 0 1.5em;
  grid-template-columns: repeat(auto-fill, minmax(min(100%, 22em), 1fr)) }
.faces li { display: grid; grid-template-columns: 32mm 1fr; gap: .8em; padding: .6em 0;
  border-top: 1px solid #ccc; break-inside: avoid }
li svg { width: 32mm; height: 32mm } svg text { text-anchor: middle; dominant-baseline: central }
.edge { fill: inherit; stroke: #555; stroke-width: 1px; vector-effect: non-scaling-stroke }
.ink { fill: currentColor } .top { fill: #ffe9a8; color: #000 } .side { fill: #f4f4f4; color: #666 }
@media screen and (max-width: 520px) { dl { display: block } dd { border: 0; padding-top: 0 } }
@media print { body { font-size: 10pt; margin: 0 } a { color: inherit; text-decoration: none }
  h2 { break-after: avoid } }
"""
_CAUTION = (
    "No machine has run these programs; they were checked in simulation only. Cut air first, and "
    "then a scrap blank. The feeds are starting points."
)
_LASER_CAUTION = (
    "These drawings have not been tried on a laser. Start with a scrap blank, and engrave only a material "
    "that you know to be safe in one."
)
_PROGRAMS = {
    "faces": "One for each face",
    "single": "One, which parks and pauses for each turn",
    "indexed": "With rotary moves",
}


def setup_html(setup: Setup) -> bytes:
    """Return one die's sheet as an HTML file: a mill's if the die has a tool, or else a laser's."""
    is_milled = setup.machining.tool is not None
    title = f"{'Mill' if is_milled else 'Laser'} setup sheet: {setup.die.name}"
    head = h.head[
        h.meta(charset="utf-8"),
        h.meta(name="viewport", content="width=device-width, initial-scale=1"),
        h.title[title],
        h.style[Markup(_STYLE)],
    ]
    settings = other_files = None
    if is_milled:
        caution, steps = _CAUTION if setup.passes else None, mill_steps(setup)
        settings = [h.h2["Settings"], _table(setup, _mill_facts(setup))]
    else:
        caution, steps = _LASER_CAUTION, laser_steps(setup)
        other_files = h.details[h.summary["Other files"], _table(setup, _laser_facts(setup))]
    body = h.body[
        h.h1[title],
        h.p(class_="caution")[caution] if caution else None,
        h.h2["What to do"],
        h.ol(class_="steps")[(h.li[step] for step in steps)],
        settings,
        None if setup.groups else _order_of_turning(setup),
        other_files,
    ]
    return b"".join(encoded(h.html(lang="en")[head, body]))


def _table(setup: Setup, facts: Iterable[tuple[str, h.Node]]) -> h.Element:
    """Return a table of headings and their texts, which ends with the files of no one face."""
    return h.dl[([h.dt[name], h.dd[fact]] for name, fact in facts), h.dt["Files"], h.dd[_links(setup.files)]]


def _laser_facts(setup: Setup) -> Iterator[tuple[str, h.Node]]:
    """Yield the rows that a laser's sheet keeps for whoever takes its drawings to a mill."""
    yield from _holding_facts(setup)
    yield (
        "Rotary table",
        "rotary.csv has the turns that bring each face to the top. The face is then "
        f"{_heights_text(setup)} above the die's centre.",
    )


def _mill_facts(setup: Setup) -> Iterator[tuple[str, h.Node]]:
    """Yield a heading and its text for each row of a mill's table."""
    die, machining = setup.die, setup.machining
    yield (
        "Blank",
        f"{die.shape.name}, {blank_height(setup.blank):.2f} mm from a face to {die.shape.size.opposite}",
    )
    if machining.tool and not setup.passes:
        yield "Tool", machining.tool.description + (", single line" if machining.single_line else "")
    for each in setup.passes:
        yield f"Tool {each.number}" if setup.passes[1:] else "Tool", _tool_text(setup, each)
    if setup.passes:
        yield from _program_facts(setup)
    tilt, axis = ("A", "X") if machining.rotary == "ac" else ("B", "Y")
    if not setup.groups:
        yield from _holding_facts(setup)
        yield from (("Laser jig", jig_step(setup, name)) for name in setup.jigs)
        yield (
            "3+2 angles",
            f"Right-handed turns of the die from its exported pose: C about Z, then {tilt} about {axis}, "
            "then the turn about Z. In place of that last turn, rotate the toolpath by the opposite angle. "
            f"The face is then {_heights_text(setup)} above the die's centre.",
        )
        return
    yield (
        "Origin (G54)",
        f"X0 Y0 Z0 is the die's centre, which must lie where the {tilt} and C axes cross. The face to be "
        f"cut is then {_heights_text(setup)} above it. The angles are "
        f"{'left' if machining.reverse_rotary else 'right'}-handed turns of the die; check their signs in "
        "air. Z is to the tool's tip, so its length offset must be active. The simulator knows nothing of "
        "your clamp.",
    )
    for number, (mounting, faces) in enumerate(setup.groups, 1):
        lying = (
            f"Turn it half over about {axis} from blank.stl's pose"
            if mounting.is_turned_over
            else "Mount the blank as blank.stl lies"
        )
        names = ", ".join(map(die.face_name, faces))
        yield f"Setup {number}", f"{lying}. It cuts {'faces' if faces[1:] else 'face'} {names}."


def _tool_text(setup: Setup, cutting: Pass) -> str:
    """Return a sentence on one pass's tool and its feeds."""
    feeds, is_inch = cutting.feeds, setup.machining.gcode_units == "in"

    def rate(millimetres: float) -> str:
        in_inches = f" ({millimetres / 25.4:.1f} ipm)" if is_inch else ""
        return f"{millimetres:g} mm/min{in_inches}"

    use = ", single line" if setup.machining.single_line else ""
    if cutting is not setup.passes[-1]:
        use = ", to rough"
    return (
        f"{cutting.tool.description}{use}. For {setup.material}: {feeds.spindle:g} rpm clockwise, feed "
        f"{rate(feeds.feed)} sideways, plunge {rate(feeds.plunge)} downward, step-down "
        f"{feeds.step_down:g} mm from layer to layer, stepover {feeds.stepover:g} mm between passes."
    )


def _program_facts(setup: Setup) -> Iterator[tuple[str, h.Node]]:
    """Yield the table's rows on the programs, and the travel and the time that they take."""
    machining = setup.machining
    units = "inches" if machining.gcode_units == "in" else "millimetres"
    yield (
        "Programs",
        f"{_PROGRAMS[machining.program]}, for a {POSTS[machining.post].name} control, in {units}. The safe "
        f"height is {machining.safe_height:g} mm.",
    )
    lowest, highest = np.fmin.reduce(setup.reach)[0], np.fmax.reduce(setup.reach)[1]
    spans: list[h.Node] = [
        [h.code[f"{axis}{low:zg} to {axis}{high:zg}"], ", "]
        for axis, low, high in zip("XYZ", np.floor(lowest * 10) / 10, np.ceil(highest * 10) / 10, strict=True)
        if np.isfinite(low)
    ]
    probing = " The lowest Z is where the probe gives up, and any soft limit must allow it."
    if spans:
        yield "Travel", [spans, "in mm from the origin.", "" if machining.probe is None else probing]
    if machining.probe is not None:
        through = f"through a {machining.probe:g} mm plate" if machining.probe else "on the bare metal"
        yield "Probing", f"Before each cut the program probes {through}, and sets Z0 of G54."
    yield (
        "Time",
        f"{duration(setup.minutes)} in all, at full feed with rapids at {RAPID_RATE:g} mm/min; turning the "
        "die and acceleration add to that",
    )


def _holding_facts(setup: Setup) -> Iterator[tuple[str, h.Node]]:
    """Yield the table's rows on the fixtures and the soft jaws."""
    for name, fixture in setup.fixtures.items():
        half = fixture.pitch / 2
        bolts = (
            f" Its four M{fixture.bolt:g} bolts are {2 * fixture.bolt_places[-1][0]:g} mm apart."
            if fixture.bolt
            else ""
        )
        yield "Mill fixture", f"{name}.stl: {_fixture_text(fixture)}.{bolts}"
        sides = ["its left side is ", h.code[f"X-{half:g}"], " and its front ", h.code[f"Y-{half:g}"]]
        yield "Origin", ["X0 Y0 is the middle of the block. With its arrow pointing to +Y, ", sides, "."]
    if any(name.startswith("jaws") for name in setup.files):
        yield (
            "Soft jaws",
            f"Cut them with a {JAW_GAP:g} mm spacer between them. X0 Y0 is the socket's middle.",
        )


def _heights_text(setup: Setup) -> str:
    """Return as text how far the faces are from the die's centre, naming them if they differ."""
    by_height: dict[str, list[str]] = {}
    for index, face in enumerate(setup.die.faces):
        height = f"{setup.mounting.height_of(face) + setup.blank.stock:.3f} mm"
        by_height.setdefault(height, []).append(setup.die.face_name(index))
    if len(by_height) == 1:
        return next(iter(by_height))
    return " or ".join(f"{height} (face {', '.join(names)})" for height, names in by_height.items())


def _fixture_text(fixture: Fixture) -> str:
    """Return as text a fixture's size, its clearance, and how far the blank stands out of it."""
    fit = f"{fixture.clearance:g} mm clearance at each wall" if fixture.clearance else "no clearance"
    return f"{size_text(fixture.size)} mm, with {fit}; the face stands {-fixture.top:.1f} mm above it"


def _order_of_turning(setup: Setup) -> h.Node:
    """Return the section of the sheet that has a picture and instructions for each face."""
    faces = (face_symbol(setup.die, index) for index in range(len(setup.die.faces)))
    return [
        h.h2["Order of turning"],
        h.p[
            "Each picture is seen from above with the arrow, twelve o'clock, at the top. The faces round the "
            "one to cut are unfolded, and show what is already on them."
        ],
        h.svg(width="0", height="0", aria_hidden="true", style="position: absolute")[h.defs[faces]],
        h.ol(class_="faces")[(_step(setup, place) for place in range(len(setup.steps)))],
    ]


def _step(setup: Setup, place: int) -> h.Element:
    """Return the list item for the face at this place in the order of turning."""
    die, step = setup.die, setup.steps[place]
    face, angles = die.faces[step.face], setup.angles(step.face)
    cut = (
        f"{(face.labels.depth or face.depth) + die.blank.stock:.2f} mm deep"
        if face.regions
        else "Nothing to cut"
    )
    if step.minutes is not None and face.regions:
        tools = ", then ".join(str(each.tool) for each in setup.passes if each.runs[step.face])
        cut += f" with {tools}, {duration(step.minutes)}"
    turns = {setup.machining.rotary[0].upper(): angles.tilt, "C": angles.table, "turn": angles.turn}
    rotary = ", ".join(f"{name} {angle:.3f}\N{DEGREE SIGN}" for name, angle in turns.items())
    words = [
        h.b[f"{place + 1}. Face {die.face_name(step.face)}"],
        h.p[placing_of(setup, place)],
        h.p[cut],
        _links(step.files),
        h.p(class_="quiet")[f"3+2: {rotary}"] if setup.machining.tool else None,
    ]
    return h.li[picture_of(setup, place), h.div[words]]


def _links(paths: Iterable[str]) -> h.Element:
    return h.p(class_="files")[((file_link(path), " ") for path in paths)]
