import csv
import html
import io
import re
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path

import lxml.html
import numpy as np
import outside
import pytest
import trimesh
from manifold3d import Manifold, Mesh64
from scipy.spatial.transform import Rotation
from sweeps import one_in
from swept import interpret, moves_of
from variety import FAMILIES, FIXED

from fab._cam.kinematics import rotary_angles, turning_order
from fab._die.blank import Blank
from fab._die.die import Die, Face
from fab._export.stl import stl_bytes
from fab._shapes.catalog import find_shape
from fab._solids.fixture import fixture_solid, fixtures
from fab._solids.mesh.soundness import sound_mesh

EVERY_SHAPE = [*FIXED, *(f"{name}:{faces}" for name, counts in FAMILIES.items() for faces in counts)]
SOME_SHAPES = [*FIXED, "trapezohedron:10", "trapezohedron:50", "bipyramid:16", "bipyramid:48"]
TOUCHING = 2e-3  # mm3; an STL's 32 bits cannot put a wall exactly on a face


@cache
def unmarked(name):
    shape = find_shape(name)
    blank = Blank(shape, shape.scale_for(20))
    return Die(
        name, blank, tuple(Face(shape.frame(i, blank.inradius), None, "", ()) for i in range(shape.sides))
    )


def reloaded(content):
    mesh = trimesh.load(io.BytesIO(content), "stl")
    assert mesh.is_volume and mesh.body_count == 1
    return Manifold(Mesh64(np.array(mesh.vertices), np.array(mesh.faces, dtype=np.uint64)))


def seated(corners, top, up):
    """The blank with one face level at Z0 and its label upright."""
    corners = corners @ np.column_stack([np.cross(up, top), up, top])
    return Manifold.hull_points(corners - [0, 0, corners[:, 2].max()])


def overlap(a, b):
    return (a ^ b).volume()


@pytest.mark.parametrize("name", one_in(4, SOME_SHAPES))
def test_the_blank_seats_on_every_face_and_can_neither_sink_nor_slide_nor_turn(name):
    die = unmarked(name)
    holders = fixtures(die, die.blank, 0.05)
    assert sorted(face for holder in holders for face in holder.faces) == list(range(die.shape.sides))
    assert len(holders) == (2 if name.startswith("disdyakis") else 1)
    for holder in holders:
        block = reloaded(stl_bytes(sound_mesh(fixture_solid(holder))))
        for face in holder.faces:
            frame = die.faces[face].frame
            blank = seated(die.shape.solid.vertices * die.blank.inradius, frame.normal, frame.up)
            assert overlap(blank, block) < TOUCHING
            assert overlap(blank.translate((0, 0, 2)), block) < TOUCHING
        slides = [(0, 0, -0.02), (0.2, 0, 0), (-0.2, 0, 0), (0, 0.2, 0), (0, -0.2, 0)]
        for moved in [*map(blank.translate, slides), blank.rotate((0, 0, 3)), blank.rotate((0, 0, -3))]:
            assert overlap(moved, block) > 5 * TOUCHING


@pytest.mark.parametrize("more", [[], ["--edge", "round:1"]])
def test_the_files_hold_the_blank_as_measured_with_the_stated_clearance(cli, more):
    words = "d6 --format svg --blank-size 15.8 --fixture-clearance 0.1 --jig-count 5 --json"
    files = cli("build", *words.split(), *more).json["set_files"]
    block, jig = (reloaded(Path(files[key][0]).read_bytes()) for key in ("fixture", "jig"))

    def cube(gap, x=0, y=0):
        side = 15.8 + 2 * gap
        return Manifold.cube((side, side, 15.8), True).translate((x, y, -7.9))

    assert overlap(cube(0.099), block) < TOUCHING < overlap(cube(0.101), block)
    sheet = lxml.html.parse(files["setup"][0]).getroot().text_content()
    left, front = map(float, re.search(r"left side is X(\S+) and its front Y(-\d+)", sheet).groups())
    assert block.bounding_box()[:2] == (left, front)
    pitch = float(re.search(r"3 columns and 2 rows, (\d+) mm apart", sheet)[1])
    places = [(x * pitch, y * pitch) for y in (0.5, -0.5) for x in (-1, 0, 1)]
    assert [overlap(cube(0.099, *at), jig) < TOUCHING for at in places] == [True] * 5 + [False]


def test_a_clipped_d4_is_measured_to_its_flat_point(cli):
    def fixture(*more):
        files = cli("build", "d4", "--clip", "2", "--format", "svg", "--json", *more).json["set_files"]
        return reloaded(Path(files["fixture"][0]).read_bytes()).volume()

    assert fixture("--blank-size", "18") == pytest.approx(fixture())


def test_the_step_fixture_is_the_stl_one(cli):
    try:
        import cadquery
    except ImportError:
        outside.missing("cadquery")
    stl, step = cli("build", "d10", "--format", "dxf,step", "--json").json["set_files"]["fixture"]
    solid, mesh = cadquery.importers.importStep(step).val(), trimesh.load(stl)
    assert solid.isValid() and len(solid.Solids()) == 1
    assert solid.Volume() == pytest.approx(mesh.volume, rel=1e-3)
    assert solid.Center().toTuple() == pytest.approx(mesh.center_mass, abs=0.01)


@pytest.mark.parametrize("name", EVERY_SHAPE)
def test_rotary_angles_level_every_face_and_the_order_of_turning_visits_each(name):
    shape = find_shape(name)
    frames = [shape.frame(face).turned(0.3 * (face % 2)) for face in range(shape.sides)]
    for axes, sequence in (("ac", "zxz"), ("bc", "zyz")):
        angles = [(a.table, a.tilt, a.turn) for a in (rotary_angles(frame, axes) for frame in frames)]
        turned = Rotation.from_euler(sequence, angles, degrees=True).as_matrix() @ [
            f.rotation for f in frames
        ]
        assert np.abs(turned - np.eye(3)).max() < 1e-5
    order = turning_order(shape.graph)
    assert sorted(order) == list(range(shape.sides))
    assert all(len(set(shape.solid.faces[a]) & set(shape.solid.faces[b])) == 2 for a, b in pairwise(order))


def test_the_listed_angles_suit_the_exported_die(cli):
    built = cli("build", "d12", "--format", "svg", "--rotary", "bc", "--json").json
    die = built["dice"][0]
    rows = list(csv.DictReader(Path(built["set_files"]["rotary"][0]).read_text().splitlines()))
    for row, outcome, path in zip(rows, die["outcomes"], die["files"]["svg"], strict=True):
        table, tilt, turn, toolpath = (
            float(row[f"{key}_deg"]) for key in ("c", "b", "turn", "toolpath_turn")
        )
        assert row["name"] == Path(path).stem
        turned = Rotation.from_euler("zyz", (table, tilt, turn), degrees=True)
        assert turned.apply([outcome["text_up"], outcome["top"]]) == pytest.approx(np.eye(3)[1:], abs=1e-5)
        label_up = Rotation.from_euler("zy", (table, tilt), degrees=True).apply(outcome["text_up"])
        assert Rotation.from_euler("z", toolpath, degrees=True).apply([0, 1, 0]) == pytest.approx(
            label_up, abs=1e-5
        )


def test_following_the_setup_sheet_puts_every_label_where_the_report_has_it(cli):
    built = cli(
        "build",
        "d8",
        "--format",
        "gcode",
        "--tool",
        "endmill:0.5",
        "--feed",
        "90",
        "--plunge",
        "90",
        "--json",
    ).json
    die, sheet = built["dice"][0], lxml.html.parse(built["set_files"]["setup"][0]).getroot()
    assert "Cut air first" in sheet.text_content()
    outcomes = dict(zip(die["files"]["gcode"], die["outcomes"], strict=True))
    rows = [" ".join(row.itertext()) for row in sheet.xpath("//li[svg]")]
    paths = [f"out/d8/{re.search(r'gcode/[^ ]+', row)[0]}" for row in rows]
    assert paths == sorted(outcomes)

    def hour(top, other):
        up, toward = np.array(outcomes[top]["text_up"]), outcomes[other]["top"]
        return (
            round(np.arctan2(np.cross(up, outcomes[top]["top"]) @ toward, up @ toward) * 6 / np.pi) % 12 or 12
        )

    for row, (last, path) in zip(rows[1:], pairwise(paths), strict=True):
        assert re.findall(r"(\d+) o'clock", html.unescape(row)) == [
            str(hour(last, path)),
            str(hour(path, last)),
        ]
        assert "0.80 mm deep" in row and "endmill:0.5" in row
        moves, rapid = moves_of(interpret(Path(path).resolve()))
        cutting = np.linalg.norm(np.diff(moves[~rapid], axis=1), axis=2).sum() / 90
        minutes, seconds = map(int, re.search(r"(\d+) min (\d+) s", row).groups())
        assert cutting < minutes + seconds / 60 < cutting * 1.1


def test_a_face_turned_its_own_way_gets_its_own_fixture():
    die = unmarked("cube")
    faces = (replace(die.faces[0], frame=die.faces[0].frame.turned(0.5)), *die.faces[1:])
    assert [holder.faces for holder in fixtures(replace(die, faces=faces), die.blank, 0)] == [
        (0,),
        (1, 2, 3, 4, 5),
    ]
