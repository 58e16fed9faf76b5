"""Each control's order of moves as LinuxCNC's interpreter reads it, and what the sheet says of it."""

import re

import lxml.html
import numpy as np
import pytest
from sweeps import long
from swept import followed, interpret

import fab
from fab._cam.interpreter import read_moves

TWO_TOOLS = {"format": "gcode", "tool": "endmill:0.5", "rough": "endmill:0.8", "depth": 0.1}


def built(tmp_path, labels="1,2,,,,7", **options):
    """A d6's first program, its sheet's text, and the die."""
    made = fab.build("d6", out=tmp_path, labels=labels, **TWO_TOOLS | options)
    paths = made.set_files.get("program") or sorted(made.dice[0].files["gcode"])
    return paths[0], lxml.html.parse(made.set_files["setup"][0]).getroot().text_content(), made.dice[0]


def pauses(calls):
    """What is said between each pause and the move before it."""
    stretches = (re.split(r"STRAIGHT_|ARC_FEED", before)[-1] for before in calls.split("PROGRAM_STOP")[:-1])
    return [" ".join(re.findall(r'(?:COMMENT|MESSAGE)\("(?!interpreter)(.*)"', each)) for each in stretches]


@pytest.mark.parametrize(
    ("program", "labels"),
    [("indexed", "1,2,,,,7"), ("single", ",,3,,,7"), long("faces", "1,2,3,4,5,6")],
)
def test_a_fanuc_turns_at_home_and_comes_down_only_over_the_work(tmp_path, program, labels):
    path, sheet, _ = built(tmp_path, labels, post="fanuc", program=program)
    parameters = tmp_path / "home.var"
    parameters.write_text("5163 10\n5220 1\n")  # G28 sends Z to 10 inches, less the length of the tool
    calls = interpret(path, "-v", parameters)
    moves, _, _, _, angles = followed(calls)
    at_home = moves[:, :, 2] > 200
    turning = np.append(angles[0].any(), np.diff(angles, axis=0).any(axis=1))
    assert turning.any() == (program == "indexed") and at_home[turning].all()
    descents = np.flatnonzero(at_home[:, 0] & ~at_home[:, 1])
    assert len(descents) >= 2
    for at in descents:
        crossing, down, to_face = moves[at - 1 : at + 2]
        assert at_home[at - 1].all() and np.ptp(crossing[:, :2], axis=0).any()
        assert (np.vstack([down, to_face])[:, :2] == crossing[1, :2]).all()
    assert calls.count("USE_TOOL_LENGTH_OFFSET") == len(descents) + 1  # G49 is the other
    assert "tool table" in sheet and "Setting 9" in sheet


@pytest.mark.parametrize("post", ["grbl", "linuxcnc", long("generic")])
@pytest.mark.parametrize("program", ["single", long("faces")])
def test_a_probe_finds_a_longer_or_a_shorter_tool_before_any_other_move(tmp_path, post, program):
    path, _, die = built(tmp_path, "1,2,,,,7", post=post, program=program, probe=5)
    calls = interpret(path)
    assert "CHANGE_TOOL" not in calls and "USE_TOOL_LENGTH_OFFSET" not in calls
    assert "tool-lengths" not in [finding.code for finding in die.findings]
    before, *after_each_change = re.split(r"Tool \d:", calls)
    assert len(after_each_change) == (6 if program == "single" else 2)
    for after in after_each_change:
        start = np.array(re.findall(r"STRAIGHT_TRAVERSE\((.*)\)", before)[-1].split(","), float)
        kind, end = re.search(r"(STRAIGHT_\w+|ARC_FEED)\((.*)\)", after).groups()
        end = np.array(end.split(","), float)
        assert kind == "STRAIGHT_PROBE" and (start[:2] == end[:2]).all()
        for longer in (-19, 29):  # the tip is then that much lower than the control believes
            assert end[2] - longer < 5 < start[2] - longer
        before = after


def test_linuxcnc_asks_for_its_tool_table_before_it_moves(tmp_path):
    path, sheet, die = built(tmp_path, post="linuxcnc")
    opening = re.split(r"STRAIGHT_|CHANGE_TOOL", interpret(path))[0]
    assert re.search(r"MESSAGE.*Tool table.*length.*\n.*PROGRAM_STOP", opening)
    assert "Measure tools 1 and 2, and enter their lengths" in sheet
    assert ["tool table" in each.message for each in die.findings if each.code == "tool-lengths"] == [True]


@pytest.mark.parametrize(("probe", "count"), [(1, 29), long("none", 11)])
def test_each_pause_names_its_face_and_the_sheet_gives_the_travel(tmp_path, probe, count):
    path, sheet, _ = built(tmp_path, "1,2,3,4,5,6", post="grbl", program="single", probe=probe)
    calls = interpret(path)
    named = [re.search(r"face (\d)", words)[1] for words in pauses(calls)]
    assert len(named) == count and list(dict.fromkeys(named)) == re.findall(r"\d\. Face (\d)", sheet)
    assert "...)" not in path.read_text() and "$1=255" in sheet
    places = np.array([each.split(",")[:3] for each in re.findall(r"STRAIGHT_\w+\((.*)\)", calls)], float)
    stated = np.array(re.findall(r"([XYZ])(\S+) to \1(\S+),", sheet))[:, 1:].astype(float)
    assert (stated[:, 0] <= places.min(axis=0)).all() and (places.max(axis=0) <= stated[:, 1]).all()
    assert pytest.approx(np.array([places.min(axis=0), places.max(axis=0)]), abs=0.2) == stated.T


def test_a_face_with_nothing_to_rough_still_pauses_for_the_second_tool(tmp_path):
    job = {"dice": ["d6"], "labels": "1,1,1,1,1,1", "layout": "balanced", "face": {"6": {"scale": 0.5}}}
    made = fab.build(
        job, out=tmp_path, **TWO_TOOLS | {"post": "grbl", "tool": "endmill:0.3", "rough": "endmill:1.2"}
    )
    sheet = lxml.html.parse(made.set_files["setup"][0]).getroot().text_content()
    unroughed = []
    for path in made.dice[0].files["gcode"]:
        calls = interpret(path)
        (asked,) = pauses(calls)
        assert "fit the 0.3 mm flat end mill" in asked
        unroughed.append("STRAIGHT_FEED" not in calls.partition("PROGRAM_STOP")[0])
    assert sum(unroughed) == 1 == sheet.count("deep with endmill:0.3")


def test_the_simulator_takes_tool_1_to_be_loaded_until_a_pause(tmp_path):
    path, _, _ = built(tmp_path, post="grbl", rough=None)
    moves = read_moves(path.read_text().replace("G21", "(Tool 2: fit the other)\nG21"))
    assert {tool for tool, *_ in moves.settings} == {1}


def test_a_roughing_tool_is_warned_of_its_reach_and_leaves_the_ridges_that_it_does_not_clear(tmp_path):
    def warnings(**options):
        _, _, die = built(tmp_path, "1,2,,,,", compensate="none", **options)
        return {each.code: each.message for each in die.findings if each.severity == "warning"}

    assert (
        "0.2 mm flat end mill"
        in warnings(tool="vbit:30", rough="endmill:0.2", depth=0.7, stepover=0.2)["tool-reach"]
    )
    coarse = {"tool": "vbit:60:0.1", "depth": 0.3, "stepover": 0.8}
    assert "a finer --rough" in warnings(**coarse, rough="endmill:1.3")["floor-ridges"]
    assert "floor-ridges" not in warnings(**coarse, rough="endmill:0.3")


def test_a_ball_pecks_its_pips_if_a_step_down_is_given(tmp_path):
    options = {"tool": "ball:3", "rough": None, "pips": True, "depth": 1, "compensate": "none"}
    _, _, die = built(tmp_path, None, step_down=0.25, **options)
    one_pip = next(path for path, own in zip(die.files["gcode"], die.outcomes, strict=True) if own.value == 1)
    ends = followed(interpret(one_pip))[0][:, 1, 2]
    assert ends[ends < 0] == pytest.approx([-0.25, -0.5, -0.75, -1])
