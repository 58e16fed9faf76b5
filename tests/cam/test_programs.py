import re
from pathlib import Path

import numpy as np
import pytest
import shapely
from sweeps import long
from swept import errors_of, followed, interpret, moves_of, sweep, swept_face
from variety import machining_with, standard_die

from fab._base.errors import InputError
from fab._cam import toolpaths
from fab._cam.cutters import EndMill, VBit, parse_tool
from fab._cam.cutting import cut_face
from fab._cam.feeds import Feeds
from fab._cam.posts import POSTS
from fab._cam.program import Cut, Note
from fab._cam.verify import verify
from fab._die.die import Face
from fab._die.regions import Region
from fab._export.gcode import gcode_text
from fab._mass.closed_form import blank_moments, face_moments
from fab._outline.outline import Outline

# GRBL 1.1 lists each of these among its supported codes.
SHARED_WORD = re.compile(r"G(0|1|2|3|4|17|21|40|54|61|80|90|94)|M[235]|[XYZIJF]-?\d+\.\d{0,3}|[SP]\d+")


def programs(cli, *words):
    run = cli("build", "--format", "gcode", "--compensate", "none", "--json", *words)
    assert run.status == 0, run.err
    die = run.json["dice"][0]
    return die, [Path(path).resolve() for path in die["files"]["gcode"]]


def as_flags(options):
    flags = {f"--{key.replace('_', '-')}": value for key, value in options.items()}
    return [flag if value is True else f"{flag}={value}" for flag, value in flags.items()]


def check_cut(report, paths, drawn, machining):
    removed = 0.0
    for face, path, outcome in zip(drawn.faces, paths, report["outcomes"], strict=True):
        if not face.regions:
            continue
        moves, rapid, numbers, *_ = followed(interpret(path))
        described = cut_face(face, machining)
        cut = swept_face(moves, numbers, machining, described.artwork)
        stray, shortfall, error = errors_of(cut, face, described, machining)
        assert stray < 0.01 and shortfall < 0.01 and error < 0.02
        assert -moves[..., 2].min() == pytest.approx(outcome["depth_mm"], abs=0.01)
        assert -moves[..., 2].min() <= face.depth + 1e-9
        sideways = (moves[:, 0, :2] != moves[:, 1, :2]).any(axis=1)
        assert (moves[rapid & sideways, :, 2] >= 3).all() and (moves[rapid, 1, 2] > 0).all()
        removed += cut.volume
    assert removed == pytest.approx(blank_moments(drawn.blank).total - report["mass"]["volume_mm3"], rel=0.02)


def two_labels(sides):
    """A plain stroke and a figure with loops, and the other faces blank, which is quick to cut."""
    return ",".join(["1", "8", *[""] * (sides - 2)])


@pytest.mark.parametrize(
    ("name", "tool", "labels"),
    [
        ("d8", "vbit:60", two_labels(8)),
        ("d8", "endmill:0.4", two_labels(8)),
        long("d4", "vbit:60", None),
        long("d10", "vbit:90", None),
        long("d20", "endmill:0.4", None),
    ],
)
def test_linuxcnc_cuts_a_die_as_reported(cli, name, tool, labels):
    drawn = {"labels": labels} if labels else {}
    report, paths = programs(cli, name, "--tool", tool, *as_flags(drawn))
    check_cut(report, paths, standard_die(name, **drawn), machining_with(tool=parse_tool(tool)))


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "tool", "rough", "drawn", "most_minutes"),
    [
        ("d6", "vbit:60:0.1", "endmill:0.8", {"labels": two_labels(6)}, 5),
        ("d6", "ball:1", None, {"labels": two_labels(6)}, 5),
        long("d20", "vbit:30:0.2", None, {}, 60),
        long("d6", "vbit:60", "endmill:0.8", {}, 15),
        long("d8", "vbit:60:0.1", None, {"font": "Cinzel Bold"}, 30),
        long("d6", "endmill:0.4", "endmill:1", {}, 30),
        long("d6", "ball:1", None, {}, 15),
        long("d6", "ball:2", None, {"pips": True, "pip_size": 2.5}, 15),
    ],
    ids=str,
)
def test_shop_tools_cut_brass_as_reported_in_good_time(cli, name, tool, rough, drawn, most_minutes):
    words = "--tool", tool, "--rough", rough or "none", "--depth=0.3", "--material=brass"
    report, paths = programs(cli, name, *words, *as_flags(drawn))
    machining = machining_with(tool=parse_tool(tool), rough=rough and parse_tool(rough))
    check_cut(report, paths, standard_die(name, depth=0.3, **drawn), machining)
    calls = "".join(map(interpret, paths))
    made = len(re.findall(r"STRAIGHT_|ARC_FEED", calls))
    assert report["machining"]["moves"] == made < 30_000 and calls.count("ARC_FEED") > made / 20
    assert report["machining"]["minutes"] < most_minutes


@pytest.mark.parametrize("tool", ["vbit:30", long("endmill:0.4")])
def test_single_lines_are_cut_as_reported(cli, tool):
    report, paths = programs(cli, "d6", "--tool", tool, "--single-line")
    check_cut(report, paths, standard_die("d6"), machining_with(tool=parse_tool(tool), single_line=True))


@pytest.mark.parametrize("tool", [long("vbit:120"), "endmill:1"])
def test_pips_are_cut_as_reported(cli, tool):
    drawn = {"pips": True, "depth": 0.6, "size": 10}
    report, paths = programs(cli, "d6", "--tool", tool, *as_flags(drawn))
    check_cut(report, paths, standard_die("d6", **drawn), machining_with(tool=parse_tool(tool)))


def test_a_v_bit_leaves_true_walls_and_a_nearly_level_floor(cli):
    drawn = {"labels": ",,,,,6"}
    _, paths = programs(cli, "d6", "--tool", "vbit:60", *as_flags(drawn))
    faces = zip(standard_die("d6", **drawn).faces, paths, strict=True)
    artwork, path = next((face.artwork, path) for face, path in faces if face.regions)
    cut = sweep(moves_of(interpret(path))[0], VBit(60), artwork)
    inside = cut.within(artwork)
    to_wall = shapely.distance(artwork.boundary, shapely.points(cut.x[inside], cut.y[inside]))
    left = np.minimum(to_wall * np.sqrt(3), 0.8) - cut.depth[inside]
    assert left.min() / np.sqrt(3) > -0.005 and left.max() < 0.025


def test_settings_reach_the_program(cli):
    settings = "--feed 210 --plunge 35 --spindle 9000 --step-down 0.3 --stepover 0.1 --safe-height 0.25in"
    calls = interpret(programs(cli, "d6", "--tool", "endmill:0.4", *settings.split())[1][0])
    moves, rapid = moves_of(calls)
    assert set(map(float, re.findall(r"SET_FEED_RATE\((.*)\)", calls))) >= {0, 35, 210}
    assert "SET_SPINDLE_SPEED(0, 9000.0000)" in calls
    is_level = moves[:, 0, 2] == moves[:, 1, 2]
    assert set(moves[is_level, 1, 2]) - {0.1} == {6.35, -0.267, -0.533, -0.8}
    artwork = standard_die("d6").faces[0].artwork
    insets = shapely.distance(artwork.boundary, shapely.points(moves[~rapid, 1, :2]))
    assert set(np.round(insets, 2)) >= {0.2, 0.3, 0.4, 0.5}


def test_harder_materials_get_slower_feeds_and_unknown_ones_the_slowest(cli):
    def feed(material):
        words = "--tool=endmill:0.8", "--depth=0.1", "--labels=1,1,1,1,1,1", f"--material={material}"
        return max(map(int, re.findall(r" F(\d+)", programs(cli, "d6", *words)[1][0].read_text())))

    # Each is the preset's rpm, times its advance a turn, times the diameter.
    assert [feed(material) for material in ("wood", "brass", "steel", "2.9")] == [336, 144, 64, 38]


def test_a_slope_sinks_no_faster_than_the_plunge_feed():
    run = np.array([(0, 0, 0), (0.3, 0, -0.4), (5, 0, -0.41), (5.3, 0, 0)])
    text = gcode_text([], [Cut([run], Feeds(200, 40, 9000, 1, 1, 3))], POSTS["generic"])
    assert re.findall(r"F(\d+)", text) == ["40", "50", "200"]


def test_text_stays_a_comment_and_every_word_is_one_that_grbl_shares(tmp_path):
    texts = ["a) G0 Z-9 (b", "x\nG0 Z-9\r%", "MSG, hello", "!?~;\x18é骰", "#1=2 [3]", "long " * 99]
    path = tmp_path / "face.nc"
    path.write_text(
        gcode_text(
            [Note("Face", t) for t in texts],
            [Cut([np.array([(1, 2, -0.5)])], Feeds(200, 40, 9000, 1, 1, 3))],
            POSTS["generic"],
        )
    )
    calls, lines = interpret(path), path.read_text().splitlines()
    assert calls.count('COMMENT("Face: ') == len(texts) and "MESSAGE" not in calls
    assert moves_of(calls)[0][..., 2].min() == -0.5
    assert all(re.fullmatch(r"\([ \w.,:+/=-]{1,68}\)", line, re.ASCII) for line in lines[: len(texts)])
    assert all(SHARED_WORD.fullmatch(word) for line in lines[len(texts) :] for word in line.split())
    assert lines[len(texts) :][:2] == ["G21", "G17 G90 G94"]


def test_a_blank_face_gets_a_program_that_cuts_nothing(cli):
    _, paths = programs(cli, "d6", "--tool", "endmill:0.8", "--labels", ",2,3,4,5,6", "--depth", "0.2")
    assert sorted("STRAIGHT_FEED" in interpret(path) for path in paths) == [False] + [True] * 5


HEADER = "G21 G17 G90 G94\nG40 G80 G54 G61\nG0 Z3\nM3 S9000\nG0 X0 Y0\nG1 Z0 F60\n"


def simulated(program, tool):
    """In a pocket 4 by 1 mm, with a small island at X1."""
    pocket = Outline.of_polygon(shapely.box(-2, -0.5, 2, 0.5) - shapely.box(1, -0.02, 1.04, 0.02))
    face = Face(standard_die("d6").faces[0].frame, None, "", (Region(pocket, -0.5),))
    return verify(program, [cut_face(face, machining_with(tool=tool))], [tool])


@pytest.mark.parametrize(
    ("tool", "moves", "fault"),
    [
        (EndMill(0.4), "G1 Z-0.51", "below the depth limit"),
        (EndMill(0.4), "G0 Z1\nG0 Y0.32\nG1 Z-0.1", "into a wall"),
        (EndMill(0.4), "G1 Z-0.1\nG1 Y0.32", "into a wall"),
        (EndMill(0.4), "G1 Z-0.1\nG1 X1.7", "into a wall"),
        (VBit(90), "G1 Z-0.4\nG1 Y0.12", "into a wall"),
        (VBit(90), "G1 X1.7 Z-0.2", "into a wall"),
        (VBit(90), "G0 Z1\nG0 Y2\nG1 Z-0.01", "outside the artwork"),
        (VBit(90), "G0 Z-0.1", "rapid"),
        (VBit(90), "G1 Z-0.1\nG0 X-1 Z3", "rapid"),
        (VBit(90), "M5\nG1 Z-0.1", "spindle"),
        (VBit(90), "G91\nG1 Z-0.1", "G91"),
        (EndMill(0.4), "G1 Z-0.1\nG2 X0.7 Y0 I0.35 J0", "into a wall"),
        (EndMill(0.4), "G1 Z-0.1\nG2 X0.2 Y0 I0.12 J0", "miss their circle"),
        (EndMill(0.4), "G20\nG1 Z-0.03", "below the depth limit"),
        (EndMill(0.4), "G0 Z3\nM0", "with the spindle running"),
        (EndMill(0.4), "G1 Z-0.1\nM5\nT1 M6", "before it has lifted"),
        (EndMill(0.4), "G0 Z30\nM5\n(Tool 1: fit it)\nM0\nG0 X1", "before its length is known"),
        (EndMill(0.4), "G0 Z30\nM5\nT1 M6\nG0 Z3", "before its length is known"),
        (EndMill(0.4), "M5\nG91 G28 Z0.\nG90\nT1 M6\nG0 G43 H1 Z30.", "before it is over the work"),
        (EndMill(0.4), "O1001\nG0 Z30\nG0 A90.", "before the tool has gone home"),
        (EndMill(0.4), "G4 X3.", "dwells without P"),
    ],
)
def test_the_simulator_stops_a_bad_program(tool, moves, fault):
    with pytest.raises(InputError, match=fault):
        simulated(HEADER + moves, tool)


def test_the_simulator_passes_a_climb_into_a_corner_and_times_it():
    moves = simulated(HEADER + "G1 Z-0.5\nG1 X-1.5\nG1 X-2 Y0.5 Z0\nG0 Z3\nG4 P6", VBit(90))
    assert moves.minutes == pytest.approx((3 + 0.5 + 1.5 + 0.75**0.5) / 60 + 3 / 1000 + 0.1)


def test_a_faulty_toolpath_is_never_written(cli, tmp_path, monkeypatch):
    planned = toolpaths.route
    monkeypatch.setattr(
        toolpaths, "route", lambda *given: [run + np.array([0.03, 0, 0]) for run in planned(*given)]
    )
    run = cli("build", "d6", "--tool", "endmill:0.4", "--format", "stl,gcode")
    assert run.status == 2 and "cuts into a wall" in run.err
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_coarse_stepover_is_reported_with_the_ridges_that_it_leaves(cli):
    report, paths = programs(cli, "d6", "--tool", "vbit:60", "--stepover", "0.15", "--depth", "0.4")
    (message,) = (finding["message"] for finding in report["findings"] if finding["code"] == "floor-ridges")
    shares = []
    for face, path in zip(standard_die("d6", depth=0.4).faces, paths, strict=True):
        cut = sweep(moves_of(interpret(path))[0], VBit(60), face.artwork)
        shares.append(1 + cut.volume / face_moments(cut_face(face, machining_with(tool=VBit(60)))).total)
    assert int(re.search(r"(\d+)%", message)[1]) / 100 == pytest.approx(max(shares), rel=0.25)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--format gcode", "needs a tool"),
        ("--format svg --single-line", "needs a tool"),
        ("--format dxf --emboss", "--emboss cannot be made with --format dxf"),
        ("--format gcode --tool endmill:0.4 --stepover 0.3", "0.2 or less"),
        ("--format gcode --tool vbit:10 --size 300 --depth 30 --step-down 0.01", "1,000,000 moves"),
        ("--tool vbit:60 --tool endmill:1", "clears the floors first as --rough"),
        ("--tool vbit:60,endmill:1", "names two tools"),
        long("--format gcode --tool vbit:60 --rough endmill:3", "Use --rough endmill:1."),
        (
            "--format gcode --tool endmill:0.8 --rough endmill:3 --depth 0.1",
            "too wide for the labels' floors",
        ),
        ("--format gcode --tool vbit:60 --rough ball:1", "takes a flat end mill"),
        (
            "--tool vbit:30:2.5 --labels 1,1,1,1,1,1",
            "The largest tool that can cut every label is --tool vbit:30:1.",
        ),
        long("--tool ball:4", "The largest tool that can cut every label is --tool ball:1."),
        ("--tool ball:8 --pips", "are too crowded"),
        ("--format gcode --tool vbit:60 --program indexed --post grbl", "GRBL drives three axes"),
        ("--format gcode --tool vbit:60 --probe 1 --post fanuc", "--probe is not for"),
        ("--route mill --probe 0 --material wood", "--probe 0 needs a blank of metal"),
        ("--route mill --material glass --feed 9 --step-down 0.01 --rough endmill:1", "Leave out --rough"),
        ("--format gcode --tool endmill:1 --program indexed --max-tilt 80", "Give --max-tilt 90"),
        ("--format svg --blank-size 19", "laid out for a blank of 16.00"),
    ],
)
def test_what_cannot_be_made_is_refused(cli, words, cause):
    run = cli("build", "d6", *words.split())
    assert run.status == 2 and cause in " ".join(run.err.split())


def test_every_length_and_feed_has_a_decimal_point(cli):
    for path in programs(cli, "d6", "--tool", "endmill:0.8", "--depth", "1", "--step-down", "1")[1]:
        words = re.sub(r"\(.*\)", "", path.read_text()).split()
        assert "Z3." in words and "Z-1." in words
        assert all(SHARED_WORD.fullmatch(word) for word in words)


@pytest.mark.parametrize(
    ("more", "rash"),
    [
        ("--feed 9000", ["--feed"]),
        ("--feed 300", []),
        ("--plunge 2000", ["--plunge"]),
        ("--feed 140 --spindle 1200", ["--feed"]),
        ("--step-down 5 --depth 1", ["--step-down"]),
    ],
)
def test_a_feed_far_above_the_preset_gets_a_warning(cli, more, rash):
    words = "d6", "--tool", "endmill:0.8", "--material", "brass", "--depth", "0.1", *more.split()
    findings = programs(cli, *words)[0]["findings"]
    assert [f["message"].split()[5] for f in findings if f["code"] == "rash-feed"] == rash
