"""Blanks, jaws, bolts, and what a laser needs."""

import re

import cadquery
import ezdxf
import lxml.etree
import lxml.html
import numpy as np
import pytest
import shapely
import trimesh
from reloading import closed_body, cross_section, step_solid
from swept import followed, interpret

import fab


def entities(path, layer):
    return [each for each in ezdxf.readfile(path).modelspace() if each.dxf.layer == layer]


def figures(path, layer):
    return [shapely.Polygon(each.get_points("xy")) for each in entities(path, layer)]


def test_the_blank_the_jaws_and_a_milled_die_go_into_step(tmp_path):
    built = fab.build(
        "d6", out=tmp_path, format="stl,step,dxf", tool="endmill:0.5", blank_size=16.1, labels=",,3,4,5,8"
    )
    stl, step = built.set_files["stock"]
    assert (closed_body(stl).volume, step_solid(step).Volume()) == pytest.approx((16.1**3,) * 2)
    jaws = cadquery.importers.importStep(str(built.set_files["jaws"][0])).solids().vals()
    blank = cadquery.Solid.makeBox(16.1, 16.1, 16.1, (-8.05, -8.05, -16.1))
    assert len(jaws) == 2 and jaws[0].distance(jaws[1]) == pytest.approx(1)
    assert [(jaw.intersect(blank).Volume(), jaw.distance(blank)) for jaw in jaws] == [
        pytest.approx((0, 0), abs=1e-6)
    ] * 2
    milled = step_solid(built.dice[0].files["step"][0])
    kinds = [face.geomType() for face in milled.Faces()]
    assert milled.Volume() == pytest.approx(built.dice[0].mass.volume_mm3, rel=1e-4)
    assert set(kinds) == {"PLANE", "CYLINDER"} and kinds.count("CYLINDER") > 50 and len(kinds) < 300


@pytest.mark.parametrize(("bolt", "holes"), [(4, 4), (0, 0)])
def test_the_fixture_has_holes_for_its_bolts(tmp_path, bolt, holes):
    mesh = closed_body(fab.build("d20", out=tmp_path, format="svg", bolt=bolt).set_files["fixture"][0])
    block = cross_section(
        mesh, np.array([0, 0, mesh.bounds[0, 2] + 0.5]), np.array([0, 0, 1.0]), np.array([0, 1.0, 0])
    )
    corners = [shapely.Polygon(ring) for ring in block.interiors if abs(ring.centroid.x) > 5]
    assert [each.area for each in corners] == pytest.approx([np.pi * 2.25**2] * holes, rel=0.02)


def test_each_pass_has_its_face_on_every_blank_of_the_jig(tmp_path):
    built = fab.build("d6", out=tmp_path, format="dxf", jig_count=4)
    blanks = figures(built.set_files["jig"][1], "OUTLINE")
    for face, filled in zip(built.dice[0].files["dxf"], built.set_files["passes"], strict=True):
        one, every = (shapely.union_all(figures(path, "ENGRAVE")) for path in (face, filled))
        copies = shapely.union_all(
            [shapely.affinity.translate(one, *each.centroid.coords[0]) for each in blanks]
        )
        assert len(blanks) == 4 and copies.symmetric_difference(every).area < 1e-3
    links = lxml.html.parse(built.set_files["setup"][0]).xpath("//a/@href")
    assert len(links) > 15 and all((tmp_path / "d6" / link).is_file() for link in links)


def test_the_flat_jig_holds_the_blank_once_the_kerf_is_gone(tmp_path):
    built = fab.build(
        "d12", out=tmp_path, format="stl,dxf", sheet=4, kerf=0.3, fixture_clearance=0, jig_count=1, labels=""
    )
    hole, edge = figures(built.set_files["flat_jig"][0], "CUT")
    top = built.dice[0].outcomes[0]
    mesh = trimesh.load_mesh(built.dice[0].files["stl"][0])
    held = cross_section(mesh, np.array(top.top) * (4 - 9), np.array(top.top), np.array(top.text_up))
    assert hole.buffer(0.15, join_style="mitre").symmetric_difference(held).area < 0.01 and edge.contains(
        hole
    )


def test_a_thin_jig_is_raised_to_where_a_rounded_blank_is_at_its_full_width(tmp_path):
    built = fab.build("d6", out=tmp_path, format="stl,dxf", sheet=1.5, edge="round:4", labels="")
    spacers = float(re.search(r"spacers ([\d.]+) mm", built.set_files["setup"][0].read_text())[1])
    blank = trimesh.load_mesh(built.set_files["stock"][0])
    held = blank.section([0, 0, 1], [0, 0, blank.bounds[0, 2] + spacers + 1.5])
    assert np.ptp(held.vertices[:, :2], axis=0) == pytest.approx([16, 16], abs=0.02)


@pytest.mark.parametrize(
    ("die", "shape", "measured", "measures"),
    [("d2", "coin", 3.1, "diameter=24,thickness=3.1"), ("d5", "prism", 14, "width=18,length=14")],
)
def test_a_blank_with_two_sizes_is_given_by_its_proportions(tmp_path, die, shape, measured, measures):
    with pytest.raises(fab.InputError, match=f"--proportions {measures}") as refusal:
        fab.build(die, out=tmp_path, route="laser", shape=shape, blank_size=measured)
    advised = re.search(r"--proportions (\S+)\.", str(refusal.value))[1]
    built = fab.build(die, out=tmp_path, route="laser", shape=shape, proportions=advised)
    assert min(trimesh.load_mesh(built.set_files["stock"][0]).extents) == pytest.approx(measured, abs=1e-4)
    assert f"of {measured:.2f} mm" in built.set_files["setup"][0].read_text()


def test_pips_are_circles(tmp_path):
    (die,) = fab.build("d6", out=tmp_path, format="dxf,svg", pips=True, pip_size=3).dice
    for dxf, svg, each in zip(die.files["dxf"], die.files["svg"], die.outcomes, strict=True):
        radii = [float(circle.get("r")) for circle in lxml.etree.parse(svg).iter("{*}circle")]
        assert (
            [circle.dxf.radius for circle in entities(dxf, "ENGRAVE")]
            == radii
            == pytest.approx([1.5] * int(each.value), abs=1e-4)
        )


def test_hatching_fills_the_artwork_and_centre_lines_run_along_it(tmp_path):
    path = (
        fab.build("d6", out=tmp_path, format="dxf", hatch=0.1, centre_lines=True, labels="1,1,1,1,1,1")
        .dice[0]
        .files["dxf"][0]
    )
    (artwork,) = figures(path, "ENGRAVE")
    hatching, centres = (
        shapely.MultiLineString([each.get_points("xy") for each in entities(path, layer)])
        for layer in ("HATCH", "CENTRE")
    )
    assert hatching.length * 0.1 == pytest.approx(artwork.area, rel=0.02) and artwork.buffer(1e-4).contains(
        hatching
    )
    assert centres.distance(artwork.boundary) > 0.4 and centres.length > 8


def test_a_single_stroke_font_is_cut_once_along_each_stroke(tmp_path):
    (die,) = fab.build(
        "d6",
        out=tmp_path,
        format="gcode",
        font="EMS Readability",
        tool="vbit:60",
        depth=0.2,
        step_down=0.2,
        labels="7,7,7,7,7,7",
    ).dice
    moves, *_ = followed(interpret(die.files["gcode"][0]))
    deep = shapely.MultiLineString(list(moves[(moves[:, :, 2] == -0.2).all(axis=1), :, :2]))
    left, bottom, right, top = deep.bounds
    assert top - bottom == pytest.approx(die.text_height_mm, rel=0.13)
    assert deep.length == pytest.approx(right - left + np.hypot(top - bottom, 0.6 * (right - left)), rel=0.08)
