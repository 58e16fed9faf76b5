"""Everything that a mill or a laser needs for one die: drawings, programs, workholding and a setup sheet."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from fab._base.arrays import unit
from fab._base.checksums import checksum_comment
from fab._build.design import DieGeometry, DieOutputs, Files
from fab._build.programs import Program, mounting_of, planned_passes, program_findings, programs
from fab._build.results import Machining
from fab._cam.kinematics import turning_order
from fab._die.blank import Blank
from fab._die.die import Die
from fab._export.drawings import Page, face_page, flat_jig_page, jig_page, pass_page, sheet_page
from fab._export.setup import FaceStep, Setup, rotary_csv
from fab._export.setup_sheet import setup_html
from fab._export.stl import stl_bytes
from fab._export.svg import svg_bytes
from fab._mass.closed_form import blank_moments
from fab._solids.fixture import Fixture, fixture_solid, fixtures, measured_blank, sheet_socket
from fab._solids.mesh.dice import die_solid
from fab._solids.mesh.soundness import sound_mesh


def add_machining_files(geometry: DieGeometry, outputs: DieOutputs) -> None:
    """Add the die's fixtures, its blank and its setup sheet, and any G-code and drawings."""
    design, settings = geometry.design, geometry.design.settings
    machining, formats, name = settings.machining, settings.format, design.die.name
    blank = measured_blank(design.die, machining.blank_size)
    holders = fixtures(design.drawn, blank, machining.fixture_clearance)
    bolted = _by_file_stem("fixture", [holder.bolted(machining.bolt) for holder in holders])
    order = turning_order(blank.shape.graph)
    stems = [_file_stem(design.die, face, order.index(face) + 1) for face in range(len(order))]
    mounting = mounting_of(design, blank, unit(geometry.solid.pose[:, :3]))
    per_face: Files = {}
    shared: Files = {
        "fixture": _stl_files(bolted),
        "stock": [("blank.stl", stl_bytes(sound_mesh(die_solid(Die.unmarked(blank)))))],
    }
    if "step" in formats:
        _add_step_files(shared, bolted, _by_file_stem("jaws", fixtures(design.drawn, blank, 0.0)), blank)

    passes, written = [], []
    if "gcode" in formats:
        passes = planned_passes(design)
        written = programs(design, passes, order, mounting)
        _add_programs(per_face, shared, written, stems, machining.program)
        outputs.findings += program_findings(design, passes, written)
    minutes = sum(program.moves.minutes for program in written)
    if written:
        blocks = sum(program.moves.blocks for program in written)
        outputs.report = replace(outputs.report, machining=Machining(round(minutes, 2), blocks))

    jigs = {}
    if {"dxf", "svg"} & set(formats):
        jigs = _by_file_stem("jig", [replace(holder, count=machining.jig_count) for holder in holders])
        _add_drawings(per_face, shared, geometry, jigs, stems)

    times = {program.faces[0]: program.moves.minutes for program in written if machining.program == "faces"}
    # Each list in `by_face` has one file a face. The passes hold such a list for each format, end to end.
    by_face, in_jig = list(per_face.values()), shared.get("passes", [])
    by_face += [in_jig[at : at + len(order)] for at in range(0, len(in_jig), len(order))]
    steps = [
        FaceStep(face, stems[face], tuple(files[face][0] for files in by_face), times.get(face))
        for face in order
    ]
    others = [path for kind, files in shared.items() if kind != "passes" for path, _ in files]
    groups = [(program.mounting, program.faces) for program in written if program.mounting]
    setup = Setup(
        die=design.die,
        machining=machining,
        material=settings.material.name,
        passes=passes,
        minutes=minutes,
        reach=[program.moves.reach for program in written],
        blank=blank,
        mounting=mounting,
        fixtures=bolted,
        jigs=jigs,
        steps=steps,
        groups=groups,
        files=[*others, "rotary.csv"],
    )
    angles = rotary_csv(setup)
    shared["setup"] = [("setup.html", setup_html(setup) + checksum_comment(angles))]
    shared["rotary"] = [("rotary.csv", angles)]
    outputs.die_files |= _in_folder(name, per_face)
    outputs.set_files |= _in_folder(name, shared)


def _add_programs(
    per_face: Files, shared: Files, written: Sequence[Program], stems: Sequence[str], kind: str
) -> None:
    """Add the G-code files: one for each face if `kind` is "faces", or else one for each setup."""

    def files(names: Sequence[str]) -> list[tuple[str, bytes]]:
        pairs = zip(names, written, strict=True)
        return [(f"gcode/{name}.nc", program.text.encode("ascii")) for name, program in pairs]

    if kind == "faces":
        per_face["gcode"] = files(stems)
    else:
        shared["program"] = files(["setup-1", "setup-2"] if len(written) > 1 else [kind])


def _add_drawings(
    per_face: Files, shared: Files, geometry: DieGeometry, jigs: dict[str, Fixture], stems: Sequence[str]
) -> None:
    """Add each face's DXF or SVG, the sheet of them all, and the jigs.

    They show the die as drawn, since a CAM program allows for its own tool. A single line is another figure
    altogether, so then they show the groove.
    """
    settings, drawn = geometry.design.settings, geometry.design.drawn
    shown = geometry.design.die if settings.single_line else drawn
    pages = [
        face_page(shown, face, centres=settings.centre_lines, hatch=settings.hatch)
        for face in range(len(stems))
    ]
    plans = {name: jig_page(drawn, jig) for name, jig in jigs.items()}
    flats = {
        f"{name}-flat": flat_jig_page(drawn, jig, sheet_socket(jig, settings.sheet)[0], settings.kerf)
        for name, jig in jigs.items()
    }
    holding = {face: name for name, jig in jigs.items() for face in jig.faces}
    filled = [pass_page(page, plans[holding[face]], jigs[holding[face]]) for face, page in enumerate(pages)]
    shared |= {"sheet": [], "jig": _stl_files(jigs), "flat_jig": [], "passes": []}
    for kind in (kind for kind in ("dxf", "svg") if kind in settings.format):
        write = _drawing_writer(kind)
        per_face[kind] = _face_files(kind, kind, stems, pages)
        shared["passes"] += _face_files("passes", kind, stems, filled)
        shared["sheet"].append((f"all-faces.{kind}", write(sheet_page(drawn.name, pages))))
        shared["jig"] += [(f"{name}.{kind}", write(page)) for name, page in plans.items()]
        shared["flat_jig"] += [(f"{name}.{kind}", write(page)) for name, page in flats.items()]


def _face_files(
    folder: str, kind: str, stems: Sequence[str], pages: Sequence[Page]
) -> list[tuple[str, bytes]]:
    """Return the path and the content of each face's drawing, as a file of this `kind`."""
    return [
        (f"{folder}/{stem}.{kind}", _drawing_writer(kind)(page))
        for stem, page in zip(stems, pages, strict=True)
    ]


def _add_step_files(
    shared: Files, holders: dict[str, Fixture], jaws: dict[str, Fixture], blank: Blank
) -> None:
    """Add the fixtures, the soft jaws and the blank as STEP files."""
    from fab._solids.brep.dice import die_brep
    from fab._solids.brep.fixture import fixture_step, jaws_step
    from fab._solids.brep.parts import BrepPart
    from fab._solids.brep.step import step_bytes

    shared["fixture"] += [(f"{name}.step", fixture_step(holder)) for name, holder in holders.items()]
    shared["jaws"] = [(f"{name}.step", jaws_step(holder)) for name, holder in jaws.items()]
    stock = die_brep(Die.unmarked(blank), 1.0, blank_moments(blank))
    shared["stock"].append(("blank.step", step_bytes("blank", [BrepPart("blank", stock.solid)])))


def _file_stem(die: Die, face: int, step: int) -> str:
    """Return a face's file name, such as `03-face-20`. Its `step` sorts the files in order of turning."""
    label = die.faces[face].label.lower().replace("+", " plus ")
    label = re.sub(r"^[-\N{MINUS SIGN}]", "minus ", label)
    words = "-".join(re.findall(r"[a-z0-9]+", label))[:24]
    number = f"{step:0{len(str(len(die.faces)))}}"
    return f"{number}-{'under' if die.shape.lies_on_own_face(face) else 'face'}-{words}".rstrip("-")


def _drawing_writer(kind: str) -> Callable[[Page], bytes]:
    """Return the function that turns a drawing into a file of this kind, "svg" or "dxf"."""
    if kind == "svg":
        return svg_bytes
    from fab._export.dxf import dxf_bytes

    return dxf_bytes


def _by_file_stem(stem: str, holders: list[Fixture]) -> dict[str, Fixture]:
    """Return the fixtures by name: `stem` for an only one, or else `stem-1`, `stem-2` and so on."""
    return {f"{stem}-{number}" if holders[1:] else stem: holder for number, holder in enumerate(holders, 1)}


def _stl_files(holders: dict[str, Fixture]) -> list[tuple[str, bytes]]:
    return [(f"{name}.stl", stl_bytes(sound_mesh(fixture_solid(holder)))) for name, holder in holders.items()]


def _in_folder(folder: str, files: Files) -> Files:
    """Return the files with `folder` put before each path."""
    return {
        key: [(f"{folder}/{path}", content) for path, content in entries] for key, entries in files.items()
    }
