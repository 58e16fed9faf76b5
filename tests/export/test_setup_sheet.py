"""Each figure that a machinist reads, against the exported solid."""

import csv
import re
from pathlib import Path

import ezdxf
import lxml.html
import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation
from sweeps import one_in

import fab


def sheet(built):
    return lxml.html.parse(built.set_files["setup"][0]).getroot().text_content()


@pytest.mark.parametrize(
    ("die", "options", "height"),
    one_in(
        2,
        [
            ("d6", {"blank_size": 16.7, "tool": "vbit:60", "format": "gcode", "depth": 0.1}, 8.35),
            ("d6", {"blank_size": 15.8}, 7.9),
            ("d4", {"blank_size": 20.4}, 5.1),
            ("d4", {"blank_size": 18.4, "clip": 2}, 5.1),
            ("d8", {"sanding": 0.2}, 7.7),
            ("d6", {"sanding": 0.1, "bumpers": 0.4}, 8.1),
        ],
    ),
)
def test_the_height_of_the_face_is_that_of_the_real_blank(tmp_path, die, options, height):
    built = fab.build(die, out=tmp_path, **{"format": "svg"} | options)
    assert f"face is then {height:.3f} mm above" in sheet(built)


@pytest.mark.parametrize("options", [{}, {"sanding": 0.25}, {"sanding": 0.1, "depth": 0.5, "bumpers": 0.3}])
def test_the_depth_on_the_sheet_is_that_of_the_solids_pockets(tmp_path, options):
    built = fab.build("d6", out=tmp_path, format="stl,svg", **options)
    mesh = trimesh.load_mesh(built.dice[0].files["stl"][0])
    depths = set()
    for outcome in built.dice[0].outcomes:
        levels = np.unique(
            (mesh.triangles_center @ outcome.top)[mesh.face_normals @ outcome.top > 0.9999].round(4)
        )
        floor, face = levels[levels > 6.5][:2]
        depths.add(f"{face - floor:.2f}")
    assert set(re.findall(r"(\d+\.\d+) mm deep", sheet(built).replace(".svg", " "))) == depths


@pytest.mark.parametrize("options", [{}, {"fins": True}])
def test_the_rotary_angles_level_each_face_of_the_exported_solid(tmp_path, options):
    built = fab.build("d8", out=tmp_path, format="stl,svg", **options)
    rows = csv.DictReader(Path(built.set_files["rotary"][0]).read_text().splitlines())
    for row, outcome in zip(rows, built.dice[0].outcomes, strict=True):
        turned = Rotation.from_euler(
            "zxz", [float(row[f"{k}_deg"]) for k in ("c", "a", "turn")], degrees=True
        )
        assert turned.apply([outcome.text_up, outcome.top]) == pytest.approx(np.eye(3)[1:], abs=1e-5)


def test_a_lasers_sheet_leads_with_its_own_files_and_gives_their_true_size(tmp_path):
    built = fab.build("d8", out=tmp_path, format="dxf", depth=0.25)
    page = lxml.html.parse(built.set_files["setup"][0]).getroot()
    (steps,), words = page.xpath("//ol[@class='steps']"), page.text_content()
    assert not any(term in words for term in ("G54", "3+2", "rpm", str(tmp_path)))
    assert "Send the black ENGRAVE" in words and "assume a depth of 0.25 mm" in words
    links = steps.xpath(".//a/@href")
    assert [re.split(r"[/.]", link)[0] for link in links] == ["jig-flat", "jig", "passes", "dxf"]
    drawing = ezdxf.readfile(tmp_path / "d8" / links[2]).modelspace()
    sizes = [
        np.ptp(drawing.query(f"*[layer=='{layer}']").first.get_points("xy"), axis=0)
        for layer in ("REGISTER", "OUTLINE")
    ]
    stated = re.findall(r"([\d.]+) \N{MULTIPLICATION SIGN} ([\d.]+) mm", steps.text_content())
    assert np.array(stated, float) == pytest.approx(np.array(sizes), abs=0.05)
