"""What to do at a mill or a laser, in order, as the sentences of a setup sheet."""

from collections.abc import Iterable, Iterator

import htpy as h
import numpy as np

from fab._base.wording import as_flag, in_a_list
from fab._cam.posts import POSTS
from fab._cam.program import SHORTER_TOOL
from fab._export.drawings import ornament_depth_apart
from fab._export.markup import file_link, joined
from fab._export.setup import Setup
from fab._solids.fixture import blank_height, separate_measures, sheet_socket


def mill_steps(setup: Setup) -> Iterator[h.Node]:
    """Yield each step from the bare blank to the last face, for a die that has a tool."""
    machining = setup.machining
    yield _measuring(setup)
    if not setup.groups:
        yield [
            "Print ",
            _links([f"{name}.stl" for name in setup.fixtures], "and"),
            ", socket up. Fix it square to the table with its arrow pointing to +Y. Seat the blank, and hold "
            "it down with tape or glue.",
        ]
    if not setup.passes:
        yield [
            "Open ",
            _links(_first_files(setup, ("svg/", "dxf/")), "or"),
            " in your CAM program, in millimetres. Cut the black ENGRAVE layer with the tool below, to the "
            "depth given for that face, and do the others in the order of turning.",
        ]
        if apart := ornament_depth_apart(setup.die):
            yield f"Cut the orange ORNAMENT layer of each face too, {apart:.2f} mm deep."
        return
    post, has_two_tools = POSTS[machining.post], bool(setup.passes[1:])
    if post.advice:
        yield post.advice
    if machining.probe is None and post.change and (has_two_tools or post.home or setup.groups):
        tools = "tools 1 and 2, and enter their lengths" if has_two_tools else "tool 1, and enter its length"
        yield (
            f"Measure {tools} in the control's tool table. The programs apply what is there with G43, so a "
            "wrong length cuts at the wrong depth. Have the loaded tool's length active when you set Z0."
        )
    elif machining.probe is None and has_two_tools:
        yield (
            "Set both tools to one length, with a depth ring on each shank, since Z0 cannot be set again in "
            "a pause. Fit tool 1 before you start each program, and change it when the program asks."
        )
    else:
        yield "Fit tool 1." if has_two_tools else "Fit the tool."
    yield _zeroing(setup)
    in_air = "run it with no blank in place"
    if machining.probe is not None:
        in_air = "lay a metal spacer, thicker than the depth, on the face whenever it probes"
    yield [
        "Open ",
        _links(_first_files(setup, ("gcode/",))[:1], "or"),
        f" in the program that runs your {post.name} control. Check that the machine has the travel given "
        f"below. To cut air first, {in_air}.",
    ]
    yield from _running(setup)


def _zeroing(setup: Setup) -> str:
    """Return how to set the origin before the first program."""
    machining = setup.machining
    if setup.groups:
        clearing = (
            "The tool goes home before each turn. Add the codes for any rotary clamps that need them."
            if POSTS[machining.post].home
            else "The table turns with the tool at the highest Z given below, so check that the table and "
            "the clamp clear it. If they do not, build again with a larger parking distance."
        )
        return f"Mount the blank as Setup 1 says below, and set G54 at its centre. {clearing}"
    if machining.probe is None:
        return "Set X0 Y0 of G54 at the middle of the fixture, and Z0 on the blank's face."
    return (
        "Set X0 Y0 of G54 at the middle of the fixture, and Z0 on the blank's face, within 2 mm. Test the "
        "probe by hand: if it makes no contact, the tool is driven into the blank."
    )


def _running(setup: Setup) -> Iterator[str]:
    """Yield how to go through the faces, and what the pauses ask for."""
    machining = setup.machining
    if setup.groups:
        yield "Run it on the blank." + (" Then do the same for Setup 2." if setup.groups[1:] else "")
    elif machining.program == "single":
        yield "Run it on the blank. When it pauses for a turn, seat the blank as the order of turning shows."
    else:
        zeroing = ", set Z0 on the new face" if machining.probe is None else ""
        yield (
            "Run it on the blank. For each face after that, move the tool clear, seat the blank as the order "
            f"of turning shows{zeroing}, and run that face's program with the tool over the blank."
        )
    if machining.probe is not None:
        yield (
            "Before each cut it pauses over the face for you to attach the probe, finds Z0, and pauses for "
            "you to take the probe away. Change tools only in the first of those pauses. A new tool may be "
            f"up to {SHORTER_TOOL:g} mm shorter than the last. A longer one needs more travel upward."
        )
    if machining.program == "single" or machining.probe is not None or setup.passes[1:]:
        yield "If you switch the spindle by hand, switch it off in each pause, and on before each cut."


def laser_steps(setup: Setup) -> Iterator[h.Node]:
    """Yield each step from the bare blank to the last face, for a die that has drawings and no tool."""
    machining, die, first = setup.machining, setup.die, setup.steps[0].face
    jig = next(jig for jig in setup.jigs.values() if first in jig.faces)
    yield _measuring(setup)
    yield from (jig_step(setup, name) for name in setup.jigs)
    yield [
        "Open ",
        _links(_first_files(setup, ("passes/",)), "or"),
        " in your laser's own program, such as LightBurn. It has the first face on every blank in the jig, "
        "so delete the labels over any empty sockets. For one blank with no jig, open ",
        _links(_first_files(setup, ("svg/", "dxf/")), "or"),
        ".",
    ]
    edge = np.ptp(die.blank.flat_corners(first, die.faces[first].frame), axis=0)
    yield (
        f"Check the size. The green rectangle must be {size_text(jig.size[:2])} mm, and each blue outline "
        f"{size_text(edge)} mm. If they are not, import the file again in millimetres."
    )
    lines = {"the cyan HATCH": machining.hatch, "the magenta CENTRE": machining.centre_lines}
    others = " or ".join(layer for layer, is_drawn in lines.items() if is_drawn)
    yield (
        "Send the black ENGRAVE layer, as a fill. Turn off the blue OUTLINE and the green REGISTER, "
        "which are for lining up."
        + (f" You may send {others} layer as lines in place of ENGRAVE, but never two." if others else "")
        + (" CENTRE removes less than the odds assume." if machining.centre_lines else "")
    )
    engraved = list(die.faces)
    if apart := ornament_depth_apart(die):
        engraved = [face.labels for face in die.faces]
        yield f"Send the orange ORNAMENT layer too, as a fill with its own power, {apart:.2f} mm deep."
    depths = sorted({f"{face.depth + die.blank.stock:.2f}" for face in engraved if face.regions}, key=float)
    if depths:
        depth = f"{depths[0]} mm"
        if depths[1:]:
            depth = f"{depths[0]} to {depths[-1]} mm, as given for each face below"
        yield (
            f"Find the power on scrap of the same material. The odds assume a depth of {depth}, and a "
            "drawing holds no depth. Fill a 5 mm square, measure its depth with callipers, and add passes "
            "until it is right."
        )
    yield (
        "Fix the jig to the bed with its arrow towards the top of the drawing, and line the green "
        "rectangle up with its edges. Seat the blanks, and focus on their top faces."
    )
    yield "Engrave the faces in the order of turning below. Line up again only if you move or swap the jig."


def _measuring(setup: Setup) -> h.Node:
    """Return the step that checks the blank's size."""
    stock, option = setup.die.blank.stock, "blank_size"
    expected = f"be {blank_height(setup.blank):.2f} mm from a face to {setup.die.shape.size.opposite}"
    if measures := separate_measures(setup.blank):
        lengths = [f"a {key} of {length:.2f} mm" for key, length in measures.items() if length]
        expected, option = f"have {in_a_list(lengths)}", "proportions"
    return [
        f"Measure your blank. It should {expected}. If not, build again with what you measured as ",
        h.code[as_flag(option)],
        f". The size and the depths include {stock:g} mm to be sanded off each face." if stock else ".",
    ]


def jig_step(setup: Setup, name: str) -> h.Node:
    """Return the step that cuts or prints the jig of this name."""
    machining, jig = setup.machining, setup.jigs[name]
    columns, rows = jig.grid
    spacers = sheet_socket(jig, machining.sheet)[1] - machining.sheet
    raised = ""
    if spacers > 0.05:
        raised = f". Set its corners on spacers {spacers:.1f} mm high, since the blanks stick out below"
    flats = [path for path in reversed(setup.files) if path.startswith(f"{name}-flat.")]
    return [
        "To make the jig, cut the red CUT layer of ",
        _links(flats, "or"),
        f" from {machining.sheet:g} mm sheet and engrave its black arrow{raised}. It allows for a kerf of "
        f"{machining.kerf:g} mm. Or print ",
        file_link(f"{name}.stl"),
        f". It holds {jig.count}, in {columns} columns and {rows} rows, {jig.pitch:g} mm apart.",
    ]


def _first_files(setup: Setup, folders: tuple[str, ...]) -> list[str]:
    """Return the paths in these folders that serve the first face or the whole die, any SVG first."""
    paths = [path for path in (*setup.steps[0].files, *setup.files) if path.startswith(folders)]
    return sorted(paths, key=lambda path: not path.endswith(".svg"))


def _links(paths: list[str], word: str) -> h.Node:
    """Return links to the files, with `word` between each and the next."""
    return joined(map(file_link, paths), f" {word} ")


def size_text(sides: Iterable[float]) -> str:
    """Return the lengths of a box's sides as text, to one decimal and with a times sign between them."""
    return " \N{MULTIPLICATION SIGN} ".join(f"{round(side, 1):g}" for side in sides)
