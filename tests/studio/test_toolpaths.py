"""The toolpaths that the page shows are those of the export."""

import re

import numpy as np
import pytest
import shapely
from sweeps import one_in


def planned(studio, settings, die="d6"):
    text = f'format = ["gcode"]\nmaterial = "brass"\ndepth = 0.3\n{settings}\ndice = ["{die}"]\n'
    studio.edit("text", text=text)
    return text, studio.http.get("/api/toolpaths", params={"die": die}).raise_for_status().json()


def lines_of(data):
    return [np.array(re.findall(r"-?[\d.]+", run), float).reshape(-1, 2) for run in data.split("M")[1:]]


def area_of(data):
    area = shapely.Polygon()
    for loop in lines_of(data):
        area = area.symmetric_difference(shapely.Polygon(loop).buffer(0))
    return area


@pytest.mark.long
@pytest.mark.parametrize(
    ("die", "settings"),
    [
        pytest.param("d20", 'tool = "vbit:30:0.2"\nrough = "endmill:0.4"', marks=pytest.mark.long),
        ("d4", 'tool = "endmill:0.3"\nprogram = "single"\npost = "linuxcnc"'),
        ("d6", 'tool = "ball:2"\npips = true\nprogram = "indexed"\ngcode_units = "in"'),
    ],
)
def test_times_are_the_setup_sheets_and_paths_lie_in_the_cut(studio, cli, tmp_path, die, settings):
    text, answer = planned(studio, settings, die)
    assert answer["problems"] == []
    plan = answer["plan"]
    (tmp_path / "mill.toml").write_text(text)
    assert cli("build", tmp_path / "mill.toml", "--out", "built").status == 0
    sheet = (tmp_path / "built" / die / "setup.html").read_text(encoding="utf-8")

    assert f"<dd>{plan['time']} in all" in sheet
    assert len(plan["faces"]) == int(die[1:])
    assert plan["isByFace"] == ("program" not in settings)
    if plan["isByFace"]:
        steps = re.findall(r"\. Face (.*?)</b>.*?<p>([\d.]+) mm deep with [^<]*, (.*?)</p>", sheet, re.DOTALL)
        assert steps == [(face["name"], f"{face['depth']:.2f}", face["time"]) for face in plan["faces"]]
    for face in plan["faces"]:
        cut = area_of(face["cut"])
        assert area_of(face["edge"]).contains(cut)
        assert face["finishing"]
        assert bool(face["roughing"]) == ("rough" in settings)
        for line in lines_of(face["finishing"] + face["roughing"]):
            assert cut.buffer(0.01).contains(shapely.LineString(line))
        uncut = area_of(face["uncut"]).area
        assert face["uncutShare"] == pytest.approx(uncut / (uncut + cut.area), abs=0.002)


@pytest.mark.parametrize(
    ("settings", "option"),
    one_in(2, [('tool = "endmill:3"', "tool"), ('tool = "vbit:60"\nrough = "endmill:4"', "rough")]),
)
def test_a_cutter_that_will_not_do_is_a_problem_with_that_option(studio, settings, option):
    answer = planned(studio, settings)[1]
    assert answer["plan"] is None
    assert [problem["option"] for problem in answer["problems"]] == [option]


@pytest.mark.long
@pytest.mark.parametrize("formats", ["gcode", "stl"])
def test_a_die_with_no_cutter_is_refused(studio, formats):
    studio.edit("text", text=f'format = ["{formats}"]\ndice = ["d6"]\n')
    answer = studio.http.get("/api/toolpaths?die=d6").json()
    assert "cutter" in (answer.get("error") or answer["problems"][0]["message"]).lower()
