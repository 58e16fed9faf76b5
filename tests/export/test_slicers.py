"""What slicers make of the 3MF. A file can be valid, and change tools, with its numerals adrift."""

import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
import trimesh
from scipy.spatial import ConvexHull
from slicing import LAYER_HEIGHT, prusa_sizes, slice_in_cura, slice_in_prusa
from strict_3mf import read_strictly
from sweeps import one_in

import fab

BODY, INK = "#102030", "#ffeedd"
BEAD = 0.5  # how far the nozzle's path may lie from the surface that it prints
STYLES = {"engraved": {}, "embossed": {"emboss": True}, "finned": {"fins": True}}
SLICERS = {"prusa": ("3mf", slice_in_prusa), "cura": ("cura_3mf", slice_in_cura)}


def test_prusaslicer_finds_each_die_whole_and_on_the_bed(tmp_path):
    built = fab.build("d6", "d20", out=tmp_path, format="3mf")
    d6, d20 = prusa_sizes(built.set_files["3mf"][0])
    (alone,) = prusa_sizes(built.dice[0].files["3mf"][0])
    assert [*np.ptp(d6, axis=0), *np.ptp(alone, axis=0)] == pytest.approx([16] * 6, abs=1e-4)
    assert [*d6[:, 2], *alone[:, 2], *d20[:, 2]] == pytest.approx([0, 16, 0, 16, 0, 20], abs=1e-4)


# One worker for each slicer: it then slices only once.
@pytest.fixture(
    scope="module", params=[pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in SLICERS]
)
def sliced(request, tmp_path_factory):
    """For each style: the standard set, its plate, and what each extruder lays down."""
    kind, slice_all = SLICERS[request.param]
    job = {"format": "3mf", "colour": BODY, "ink": INK, "fill": "pla"}
    sets = [fab.build(out=tmp_path_factory.mktemp(name), **job, **style) for name, style in STYLES.items()]
    plates = [built.set_files[kind][0] for built in sets]
    return dict(zip(STYLES, zip(sets, plates, slice_all(plates), strict=True), strict=True))


def outside_by(points, solid_points):
    """How far each point lies outside the convex hull of the others."""
    planes = ConvexHull(solid_points).equations
    return (points @ planes[:, :3].T + planes[:, 3]).max(axis=1)


def within(points, bounds, margin):
    return points[np.all((points > bounds[0] - margin) & (points < bounds[1] + margin), axis=1)]


@pytest.mark.long
@pytest.mark.parametrize("style", STYLES)
def test_each_inlay_is_printed_in_its_own_die_and_on_every_face(sliced, style):
    built, plate, beads = sliced[style]
    dice, ink_in_dice = read_strictly(plate), 0
    assert len(dice) == 7 and set(beads) == {0, 1}
    for die in built.dice:
        body, labels = dice[die.name][BODY], dice[die.name][INK]
        printed_body, ink = (within(beads[tool], body.bounds, 2) for tool in (0, 1))
        ink_in_dice += len(ink)
        assert len(ink) and len(printed_body), die.name
        middle = (printed_body.min(axis=0) + printed_body.max(axis=0)) / 2
        assert middle == pytest.approx(body.bounds.mean(axis=0), abs=2 * LAYER_HEIGHT), die.name
        relief = max(0, outside_by(labels.convex_hull.vertices, body.vertices).max())
        assert outside_by(ink, printed_body).max() < relief + BEAD, die.name

        shells = trimesh.graph.connected_components(labels.edges)
        glyphs = [points for shell in shells if np.ptp(points := labels.vertices[shell], axis=0).max() > 2]
        assert len(glyphs) >= len(die.outcomes)
        for glyph in glyphs:
            near = within(ink, (glyph.min(axis=0), glyph.max(axis=0)), 0)
            assert len(near) and outside_by(near, glyph).min() < 0, die.name
    assert ink_in_dice == len(beads[1])


def parts_in_bambu(path):
    """Each die's parts, as name, filament and triangle count, by the rules of Bambu Studio's importer.

    OrcaSlicer shares it. The rules are from `read_from_archive` in Model.cpp, and from 3mf.cpp and
    bbs_3mf.cpp, in the source of both.
    """
    with zipfile.ZipFile(path) as archive:
        files = {name: ElementTree.fromstring(archive.read(name)) for name in archive.namelist()}
    model = files["3D/3dmodel.model"]
    objects = {element.get("id"): element for element in model.iterfind(".//{*}object")}
    metadata = {element.get("name"): element.text for element in model.iterfind("{*}metadata")}
    assert metadata["Application"].startswith("dicefab")
    by_ranges = "PrusaSlicer" in metadata["Application"] and "3D/_rels/3dmodel.model.rels" not in files
    settings = files["Metadata/Slic3r_PE_model.config" if by_ranges else "Metadata/model_settings.config"]
    # Without a version, the importer of ranges moves only the first part.
    assert not by_ranges or metadata["slic3rpe:Version3mf"] == "1"

    def values(element):
        return {entry.get("key"): entry.get("value") for entry in element.iterfind("metadata")}

    def ranges(number, listed):
        edges = [(int(part.get("firstid")), int(part.get("lastid")) + 1) for part in listed.iter("volume")]
        assert [*(start for start, _ in edges), triangle_count(number)] == [0, *(end for _, end in edges)]
        return zip(listed.iter("volume"), (end - start for start, end in edges), strict=True)

    def components(number, listed):
        ids = [component.get("objectid") for component in objects[number].iterfind(".//{*}component")]
        ids = ids or [number]  # an object with a mesh is its own only part
        return [(listed.find(f"part[@id='{i}'][@subtype='normal_part']"), triangle_count(i)) for i in ids]

    def triangle_count(number):
        return len(objects[number].findall(".//{*}triangle"))

    dice = {}
    for number in (item.get("objectid") for item in model.iterfind("{*}build/{*}item")):
        listed = settings.find(f"object[@id='{number}']")
        parts = list((ranges if by_ranges else components)(number, listed))
        only_part = len(parts) == 1 and not by_ranges  # which takes its object's filament
        dice[values(listed)["name"]] = [
            (values(part)["name"], int(values(listed if only_part else part)["extruder"]), count)
            for part, count in parts
        ]
    return dice


each_way = pytest.mark.parametrize("form", [{}, {"slicer": "bambu"}, {"slicer": "orca"}], ids=str)


@pytest.mark.unjudged
@each_way
@pytest.mark.parametrize(("style", "second"), one_in(3, [("engraved", "inlay"), ("embossed", "labels")]))
def test_bambu_and_orca_find_two_parts_with_two_filaments(tmp_path, style, second, form):
    job = {"format": "3mf", "colour": BODY, "ink": INK, "fill": "pla", **STYLES[style], **form}
    built = fab.build("d6", "d20", out=tmp_path, **job)
    for path in (built.set_files["3mf"][0], built.dice[0].files["3mf"][0]):
        assert parts_in_bambu(path) == {
            name: [("body", 1, len(parts[BODY].faces)), (second, 2, len(parts[INK].faces))]
            for name, parts in read_strictly(path).items()
        }


@each_way
def test_dice_of_one_part_keep_their_names_and_their_own_filaments(tmp_path, form):
    (tmp_path / "job.toml").write_text(
        '[[dice]]\ndie = "d6"\nname = "D&D \'é\'"\ncolour = "red"\n[[dice]]\ndie = "d4"\ncolour = "white"',
        "utf-8",
    )
    built = fab.build(tmp_path / "job.toml", out=tmp_path, format="3mf", process="resin", **form)
    dice = parts_in_bambu(built.set_files["3mf"][0])
    filaments = {name: [filament for _, filament, _ in parts] for name, parts in dice.items()}
    assert filaments == {"D&D 'é'": [1], "d4": [2]}


@pytest.mark.parametrize(("fill", "kind"), [(None, "3mf"), ("pla", "cura_3mf")])
def test_bambu_and_orca_get_a_solid_height_range_over_each_die(tmp_path, fill, kind):
    """Their importers number the objects from 1, and slicing crashes on a range with no layer height."""
    built = fab.build("d6", "d8", out=tmp_path, route="filament", fill=fill, layer_height=0.16)
    (plate,) = built.set_files[kind]
    with zipfile.ZipFile(plate) as archive:
        assert b"PrusaSlicer" not in archive.read("3D/3dmodel.model")  # or they would skip the ranges
        ranges = ElementTree.fromstring(archive.read("Metadata/layer_config_ranges.xml"))
    for place, parts in enumerate(read_strictly(plate).values(), 1):
        (whole,) = ranges.find(f"object[@id='{place}']")
        top = max(part.bounds[1, 2] for part in parts.values())
        assert float(whole.get("min_z")) == 0 and top <= float(whole.get("max_z")) < top + 1
        options = {option.get("opt_key"): option.text for option in whole}
        assert options.items() >= {"sparse_infill_density": "100%", "layer_height": "0.16"}.items()
