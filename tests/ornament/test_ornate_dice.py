"""Ornament in the exported files. `benchmarks/ornament.py` tries further mixes."""

import math
import subprocess
import sys
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
import trimesh
from ornate_dice import built_or_mended, check_ornate_die, random_mix
from reloading import closed_body, coloured_step, cross_section, dxf_rings, ink, step_solid
from shapely import affinity
from sweeps import long_unless, one_in
from swept import errors_of, followed, interpret, swept_face
from variety import die_job

import fab
from fab._build.die_models import design_of
from fab._build.stages import build_geometry, write_outputs
from fab._die.thinness import smallest_counter, thinnest_stroke, thinnest_wall
from fab._job.styles import STYLES
from fab._ornament.borders import BORDERS
from fab._ornament.patterns import PATTERNS
from fab._solids.mesh.dice import die_solid
from fab._solids.mesh.manifolds import to_mesh_with_ids

KINDS = [*(("border", name) for name in BORDERS), *(("pattern", name) for name in PATTERNS)]
PIPS = {"pips": True, "pip_size": 2, "pip_style": "flat", "compensate": "none"}
PIP = math.pi  # mm2


def built(folder, die, **options):
    return fab.build(die, out=folder, **options).dice[0]


def cut_in_top(die, mesh, depth=0.1):
    """What is cut from the face with the highest value, `depth` mm down."""
    top = max(die.outcomes, key=lambda outcome: outcome.value)
    return ink(mesh, top.top, top.text_up, (mesh.vertices @ top.top).max() - depth)


@pytest.mark.parametrize("style", long_unless(lambda style: style == "dragon", STYLES))
def test_every_style_makes_a_fair_set_that_lies_flat_and_prints_in_resin(tmp_path, style):
    for die in fab.build(style=style, route="resin", out=tmp_path).dice:
        check_ornate_die(die, {})
        assert die.bias.verdict == "pass" and die.text_height_mm >= 3
        assert [finding.message for finding in die.findings if finding.severity != "info"] == []


@pytest.mark.unjudged
@pytest.mark.parametrize("seed", one_in(16, [*range(15, 45), 350, 434]))
def test_any_mix_gives_a_sound_die_or_a_remedy_that_does(tmp_path, seed):
    check_ornate_die(*built_or_mended(*random_mix(seed), tmp_path)[:2])


# A 16 mm cube, whose frame is 0.15 of the way to its floors, over the root of six.
FLOOR = 15 - 2 * 0.15 * 7.5 / 6**0.5
SOLIDS = [
    ({"labels": "", "panel": 0.5}, 16**3 - 6 * FLOOR**2 * 0.5),
    (PIPS | {"panel": 0.5, "depth": 0.3}, 16**3 - 6 * FLOOR**2 * 0.5 - 21 * PIP * 0.3),
    (PIPS | {"panel": 0.5, "emboss": True}, 16**3 - 6 * FLOOR**2 * 0.5 + 21 * PIP * 0.5),
]


@pytest.mark.parametrize(("options", "volume"), SOLIDS, ids=["blank", "cut", "level"])
def test_a_panel_sinks_within_the_size_that_was_asked_for(tmp_path, options, volume):
    files = built(tmp_path, "d6", format="stl,step", **options).files
    mesh = closed_body(files["stl"][0])
    assert [mesh.volume, *mesh.extents] == pytest.approx([volume, 16, 16, 16], rel=5e-5)
    assert step_solid(files["step"][0]).Volume() == pytest.approx(volume, rel=1e-5)


def test_embossed_numerals_are_level_with_the_frame_on_every_face_once_balanced(tmp_path):
    die = built(tmp_path, "d6", panel=1.2, emboss=True)
    mesh = closed_body(die.files["stl"][0])
    assert die.compensation.varied.keys() == {"weight"} and die.bias.verdict == "pass"
    for outcome in die.outcomes:
        top = cross_section(mesh, np.multiply(outcome.top, 7.999), outcome.top, outcome.text_up)
        assert len(shapely.get_parts(top)) == 2  # the frame and the numeral


def test_a_line_has_the_width_and_the_depth_that_were_asked_for(tmp_path):
    die = built(tmp_path, "d6", labels="", border="line", border_width=1, ornament_depth=0.2)
    mesh = closed_body(die.files["stl"][0])
    ring = cut_in_top(die, mesh, 0.19)
    side = ring.bounds[2] * 2
    assert ring.area == pytest.approx(side**2 - (side - 2) ** 2, rel=1e-3)
    assert mesh.volume == pytest.approx(16**3 - 6 * ring.area * 0.2, rel=1e-6)


@pytest.mark.parametrize(("kind", "name"), KINDS)
@pytest.mark.parametrize(
    ("die", "turns"), long_unless(lambda die, _: die == "d12", [("d6", 4), ("d8", 3), ("d12", 5), ("d20", 3)])
)
def test_ornament_is_alike_at_each_turn_and_has_no_slivers(tmp_path, die, turns, kind, name):
    made = built(tmp_path, die, depth=0.6, compensate="none", **{kind: name})
    mesh = closed_body(made.files["stl"][0])
    label = cut_in_top(made, mesh, 0.5)
    ornament = cut_in_top(made, mesh) - label.buffer(0.01)
    assert ornament.area > 1 and ornament.distance(label) > 0.25
    turned = affinity.rotate(ornament, 360 / turns, origin=(0, 0))
    assert ornament.buffer(0.03).contains(turned)
    assert [measure(ornament, 0.25) for measure in (thinnest_stroke, thinnest_wall, smallest_counter)] == [
        0.25
    ] * 3


@pytest.mark.parametrize(
    "options",
    [{"style": "dragon"}, {"border": "knot", "pattern": "waves", "sanding": 0.1, "hollow": 2, "size": 24}],
)
def test_stitched_ornament_is_what_booleans_would_cut(options):
    die = design_of(fab.preview("d6", **options).dice[0]).die
    as_labels = [
        replace(face, regions=tuple(replace(each, role="label") for each in face.regions))
        for face in die.faces
    ]
    areas = []
    for each in (die, replace(die, faces=tuple(as_labels))):
        mesh, ids = to_mesh_with_ids(die_solid(each))
        areas.append(np.bincount(ids, trimesh.Trimesh(*mesh, process=False).area_faces))
    assert areas[0] == pytest.approx(areas[1], abs=1e-6)


def colours_in_3mf(path):
    """The area in mm2 of each colour, by the core specification's triangle properties."""
    model = ElementTree.fromstring(zipfile.ZipFile(path).read("3D/3dmodel.model"))
    colours = [base.get("displaycolor")[:7].lower() for base in model.iterfind(".//{*}base")]
    points = np.array([[float(each.get(axis)) for axis in "xyz"] for each in model.iterfind(".//{*}vertex")])
    areas = dict.fromkeys(colours, 0.0)
    for each in model.iterfind(".//{*}triangle"):
        corners = points[[int(each.get(f"v{place}")) for place in "123"]]
        areas[colours[int(each.get("p1"))]] += trimesh.triangles.area([corners])[0]
    return areas


def colours_in_step(path):
    return {colour: sum(face.Area() for face in faces) for colour, faces in coloured_step(path)[2].items()}


COLOURED = PIPS | {"dice": ["d6"], "panel": 0.5, "depth": 0.3, "panel_ink": "#110000", "ink": "#002200"}
COLOURED |= {"face": {1: {"ink": "#000033", "panel_ink": "#444400"}}}


def test_each_face_and_each_kind_of_region_has_its_colour_in_3mf_and_step(tmp_path):
    files = built(tmp_path, COLOURED, format="3mf,step").files
    pip, panel = PIP + 2 * math.pi * 0.3, FLOOR**2 + 4 * FLOOR * 0.5
    expected = {"#002200": 20 * pip, "#000033": pip, "#110000": 5 * panel - 20 * PIP, "#444400": panel - PIP}
    for found in (colours_in_3mf(files["3mf"][0]), colours_in_step(files["step"][0])):
        assert {colour: found[colour] for colour in expected} == pytest.approx(expected, rel=1e-3)


def test_a_picture_shows_each_colour(tmp_path):
    from PIL import Image

    colours = {"panel_ink": "#ff0000", "border_ink": "#00ff00", "pattern_ink": "#0000ff", "colour": "grey"}
    job = {
        "dice": ["d6"],
        "panel": 0.3,
        "border": "double",
        "pattern": "rays",
        "face": {6: {"ink": "#ff00ff"}},
    }
    (path,) = built(tmp_path, job | colours, format="png").files["png"]
    pixels = np.asarray(Image.open(path)).reshape(-1, 3).astype(int)
    for colour in np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1]], dtype=bool):
        assert (pixels[:, colour].min(axis=1) > pixels[:, ~colour].max(axis=1) + 80).sum() > 1000


def test_a_fill_goes_into_coloured_ornament_alone_and_is_weighed(tmp_path):
    options = {"labels": "", "border": "line", "pattern": "rays", "fill": "brass", "format": "stl,3mf"}
    die = built(tmp_path, "d6", **options)
    body = closed_body(die.files["stl"][0])
    ring = max(shapely.get_parts(cut_in_top(die, body)), key=lambda part: part.length)
    inlay = 6 * ring.area * 0.35
    assert trimesh.load_mesh(die.files["3mf"][0], process=False).volume == pytest.approx(
        body.volume + inlay, rel=1e-5
    )
    assert die.mass.volume_mm3 == pytest.approx(body.volume + inlay, rel=1e-5)


@pytest.mark.parametrize(
    ("depth", "layers"), [(0.2, {"ENGRAVE": 0.2}), (0.5, {"ENGRAVE": 0.5, "ORNAMENT": 0.35})]
)
def test_a_lasers_layers_each_have_one_depth_and_make_the_die_that_was_weighed(tmp_path, depth, layers):
    die = built(tmp_path, "d6", border="beads", route="laser", depth=depth, **PIPS)
    burnt = sum(
        shapely.Polygon(ring).area * deep
        for layer, deep in layers.items()
        for path in die.files["dxf"]
        for ring in dxf_rings(path, layer)
    )
    assert 16**3 - die.mass.volume_mm3 == pytest.approx(burnt, rel=2e-3)
    assert ("ORNAMENT layer" in (tmp_path / "d6/setup.html").read_text()) == ("ORNAMENT" in layers)


def test_cut_ornament_keeps_its_own_depth_beside_raised():
    (die,) = fab.preview(
        "d6", panel=0.9, emboss=True, border="line", pattern="waves", pattern_relief="cut"
    ).dice
    assert {each.role: each.level for each in design_of(die).die.faces[0].regions} == {
        "label": 0.9,
        "border": 0.9,
        "pattern": -0.35,
    }


def test_a_moved_label_may_not_run_under_the_next_faces_pattern():
    job = {"dice": ["d6"], "pattern": "lattice", "depth": 1.5, "ornament_depth": 0.8, "compensate": "none"}
    with pytest.raises(fab.InputError, match=r"face 1: .* next face's ornament"):
        fab.preview(job | {"face": {1: {"offset": [6.65, 4], "scale": 0.65}}})


def test_a_panels_frame_is_not_to_be_sanded_away():
    measured = fab.measure({"dice": ["d6"], "panel": 0.3}, across={1: 16.7, 2: 16, 3: 16})
    assert any("take off its frames" in finding.message for finding in measured.findings)


def test_ornament_is_drawn_coarse_enough_for_the_cutter_or_the_nozzle(tmp_path):
    for options, finest in (({"route": "filament"}, 0.4), ({"route": "mill", "tool": "endmill:0.6"}, 0.6)):
        die = built(tmp_path, "d6", labels="", border="double", format="stl", **options)
        cut = cut_in_top(die, closed_body(die.files["stl"][0]))
        assert len(shapely.get_parts(cut)) == 2 and thinnest_stroke(cut, finest) == finest


@pytest.mark.long
def test_a_model_is_checked_against_its_ornate_job():
    job = {"dice": ["d8"], "style": "dragon"}
    (made,) = fab.preview(job).dice
    (checked,) = fab.check(made.to_trimesh(), job=job).dice
    assert checked.bias.verdict == "pass" and "job-mismatch" not in [each.code for each in checked.findings]


@pytest.mark.parametrize(
    ("die", "size", "options"), [("d6", 16, {"style": "knotwork"}), ("d4", 20, {"pattern": "rays"})]
)
def test_check_does_not_take_cut_ornament_for_the_floor_within_a_rim(die, size, options):
    (checked,) = fab.check(fab.preview(die, **options).dice[0].to_trimesh()).dice
    assert checked.axes_mm == pytest.approx((size, size), abs=1e-3)


@pytest.mark.long
def test_every_region_keeps_its_id_in_a_fresh_process(tmp_path):
    """The mesh library's own count of ids starts among ours."""
    command = [
        sys.executable,
        "-m",
        "fab",
        "build",
        "d4",
        "--style",
        "sunburst",
        "--format",
        "3mf",
        "--ink",
        "#010101",
    ]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    again = built(tmp_path / "again", "d4", style="sunburst", format="3mf", ink="#010101")
    assert colours_in_3mf(tmp_path / "out/d4.3mf") == pytest.approx(colours_in_3mf(again.files["3mf"][0]))


@pytest.mark.long
def test_the_usual_v_bit_cuts_the_ornament_that_was_weighed(tmp_path):
    job = die_job("d6", route="mill", border="rope", pattern="rays", labels="")
    made = build_geometry(job)
    drawn, cut = made.design.drawn.faces[0], made.design.die.faces[0]
    (tmp_path / "face.nc").write_bytes(write_outputs(made).die_files["gcode"][0][1])
    moves, _, numbers, *_ = followed(interpret(tmp_path / "face.nc"))
    swept = swept_face(moves, numbers, job.settings.machining, cut.artwork)
    stray, shortfall, volume = errors_of(swept, drawn, cut, job.settings.machining)
    assert max(stray, shortfall) < 0.01 and volume < 0.02
