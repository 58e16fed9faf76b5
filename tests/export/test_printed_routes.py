"""Each printed route's default files, through slicers, against the die that was judged."""

from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
import pytest
import shapely
import trimesh
from reloading import closed_body, cross_section
from slicing import FINE_RESIN, resin_layers, untouched_in_cura, untouched_in_prusa

import fab

pytestmark = pytest.mark.long
UP, BACK = np.array([0, 0, 1]), np.array([0, 1, 0])
RAISED = 7  # mm; PrusaSlicer stands a resin print this high, on a pad and supports
PRUSA = pytest.param(untouched_in_prusa, id="prusa")
CURA = pytest.param(untouched_in_cura, id="cura")


def sections(mesh, height):
    """What is solid just above or just below a height, and what is both: a layer may lie on a floor."""
    above, below = (cross_section(mesh, UP * (height + by), UP, BACK) for by in (0.002, -0.002))
    return above | below, above & below


def judged_mesh(name, folder, route):
    """The die's mesh, about its centre, from a build of its own that the slicer never sees."""
    (die,) = fab.build(name, out=folder / "judged", route=route, format="stl").dice
    return closed_body(die.files["stl"][0])


@pytest.mark.parametrize("name", ["d6", "d20"])
@pytest.mark.parametrize("sliced", [PRUSA, CURA])
def test_filament_prints_the_die_solid_with_its_numerals_open(tmp_path, sliced, name):
    (die,) = fab.build(name, out=tmp_path, route="filament").dice
    (ends, tools, filament), diameter, place = sliced(die.files["3mf"][0])
    mesh, plastic = judged_mesh(name, tmp_path, "filament"), filament * np.pi * diameter**2 / 4
    heights, layer_of = np.unique(ends[:, 0, 2], return_inverse=True)
    middles = heights - np.diff(heights, prepend=0) / 2 + mesh.bounds[0, 2]
    paths = ends[..., :2] - place
    astray = bare = whole = 0
    for layer, height in enumerate(middles):
        either, both = sections(mesh, height)
        beads = shapely.linestrings(paths[layer_of == layer])
        astray += shapely.length(shapely.difference(beads, either)).sum()
        bare += (both - shapely.union_all(shapely.buffer(beads, 0.4, quad_segs=2))).area
        whole += both.area
    centre = np.average(np.column_stack([paths.mean(axis=1), middles[layer_of]]), axis=0, weights=plastic)
    assert set(tools) == {0} and bare < whole / 1000
    assert astray < 5  # mm of bead in the numerals; to fill one would take hundreds
    assert plastic.sum() == pytest.approx(die.mass.volume_mm3, rel=0.05)
    # Sparse infill moves it by 47 um or more, and layers that do not divide the die's height by up to 25.
    assert np.linalg.norm(centre * 1000 - die.mass.centroid_um) < 40


@pytest.mark.parametrize(
    ("sliced", "kind"),
    [pytest.param(*PRUSA.values, "3mf"), pytest.param(*CURA.values, "cura_3mf", marks=CURA.marks)],
)
def test_an_inlaid_die_prints_solid_too(tmp_path, sliced, kind):
    (die,) = fab.build("d6", out=tmp_path, route="filament", fill="pla").dice
    beads, diameter, _ = sliced(die.files[kind][0])
    assert beads.filament.sum() * np.pi * diameter**2 / 4 == pytest.approx(16**3, rel=0.05)


@pytest.mark.parametrize("name", ["d6", "d20"])
@pytest.mark.parametrize("route", ["resin", "casting"])
def test_resin_layers_hold_the_die_with_its_numerals_open(tmp_path, route, name):
    (die,) = fab.build(name, out=tmp_path, route=route).dice
    mesh, layers = judged_mesh(name, tmp_path, route), resin_layers(die.files["stl"][0])
    heights = (np.arange(len(layers.light)) + 0.5) * layers.voxel[2] - RAISED + mesh.bounds[0, 2]
    assert heights[-1] == pytest.approx(mesh.bounds[1, 2], abs=1.5 * layers.voxel[2])
    top = layers.points(0, layers.light[-1] >= 128)[:, :2]  # it centres the pad, and not the die
    outline = np.reshape(sections(mesh, heights[-1])[0].bounds, (2, 2))
    place = (top.min(axis=0) + top.max(axis=0)) / 2 - outline.mean(axis=0)
    filled = missing = pockets = 0
    for index in np.flatnonzero(heights > mesh.bounds[0, 2]):
        either, both = sections(mesh, heights[index])
        is_lit = layers.light[index] >= 128
        lit, dark = ((layers.points(index, pixels)[:, :2] - place).T for pixels in (is_lit, ~is_lit))
        numerals = (either.convex_hull - either).buffer(-0.05)
        filled += shapely.contains_xy(numerals, *lit).sum() * layers.voxel[:2].prod()
        missing += shapely.contains_xy(both.buffer(-0.05), *dark).sum()
        pockets += numerals.area
    assert missing == 0 and filled < pockets / 100  # the tips of its supports stand in the lowest numerals


@pytest.mark.parametrize(("route", "name"), [("resin", "d20"), ("casting", "d6")])
def test_fine_resin_layers_have_the_volume_and_the_centre_that_were_judged(tmp_path, route, name):
    (die,) = fab.build(name, out=tmp_path, route=route).dice
    layers = resin_layers(die.files["stl"][0], FINE_RESIN)
    moments = [light[light > 0] @ layers.points(index, light) for index, light in enumerate(layers.light)]
    centre = np.sum(moments, axis=0) / layers.light.sum() - UP * die.size_mm / 2
    assert layers.light.sum() / 255 * layers.voxel.prod() == pytest.approx(die.mass.volume_mm3, rel=5e-4)
    assert centre * 1000 == pytest.approx(die.mass.centroid_um, abs=1)


@pytest.mark.parametrize("options", [{}, {"emboss": True}, {"style": "enamel"}, {"bumpers": 0.6}])
def test_a_die_needs_supports_if_most_of_its_lowest_face_is_off_the_plate(options, tmp_path):
    (die,) = fab.build("d6", route="filament", **options, out=tmp_path).dice
    mesh = trimesh.load_mesh(die.files["3mf"][0])
    on_plate = mesh.area_faces[mesh.triangles[:, :, 2].max(axis=1) < 0.01].sum() / 16**2
    is_warned = "needs-supports" in [finding.code for finding in die.findings]
    assert is_warned == bool(options) == (on_plate < 0.5)


@pytest.mark.parametrize(("formats", "is_warned"), [("3mf", False), ("3mf,stl", True)])
def test_the_odds_of_a_filled_die_are_not_claimed_for_its_empty_stl(formats, is_warned):
    (die,) = fab.preview("d6", route="filament", fill="pla", format=formats).dice
    assert (
        ("fill-not-in-stl", "warning") in [(each.code, each.severity) for each in die.findings]
    ) == is_warned


def test_each_die_on_a_plate_keeps_its_layer_height_and_is_sanded_to_size(tmp_path):
    dice = [{"die": "d6", "layer_height": 0.3, "sanding": 0.3}, {"die": "d8", "layer_height": 0.08}]
    built = fab.build({"dice": dice}, route="filament", out=tmp_path)
    ranges = ElementTree.fromstring(
        ZipFile(built.set_files["3mf"][0]).read("Metadata/layer_config_ranges.xml")
    )
    assert [each.text for each in ranges.iterfind(".//option[@opt_key='layer_height']")] == ["0.3", "0.08"]
    page = (tmp_path / "start.html").read_text(encoding="utf-8")
    assert "layers of 0.08 and 0.3 mm" in page and "Sand each face evenly" in page
