"""`check` takes each die for what it is: our own in every format, a scan, or another maker's."""

from pathlib import Path

import numpy as np
import pytest
import trimesh
from bias_models import PLACE, TURN, blank, hollowed, posed, saved, to_trimesh
from manifold3d import Manifold
from random_dice import fault_in, random_sample, sample_of
from sweeps import long, long_unless

import fab
from fab._measure.models.grouping import find_solids
from fab._measure.models.open_model import read_model
from fab._measure.models.recognition.fitting import recover_blank

CASES = Path(__file__).parent / "cases"
SEEDS = [17, 18, 42, 68, 96, 100, 105, 106, 119, 137, 178, 181, 184, 214, 226, 308, 341, 534, 2010, 2020]

pytestmark = pytest.mark.usefixtures("cli")  # for its empty folder


def faults_in(sample):
    for name, content in sample.files.items():
        Path(f"die.{name}").write_bytes(content)
    return {name: fault for name in sample.files if (fault := fault_in(sample, Path(f"die.{name}")))}


def found_in(name):
    (solid,), _ = find_solids(read_model(Path(name)).parts, keep_supports=False)
    return solid, recover_blank(solid)


@pytest.mark.parametrize("seed", long_unless(lambda seed: seed in (42, 178), SEEDS))
def test_random_dice_are_found_as_they_were_built(seed):
    options, sample = random_sample(seed, ["stl", "3mf"])
    assert len(sample.files) == 2 and not faults_in(sample), options


@pytest.mark.long
@pytest.mark.parametrize("seed", [17, 184])
def test_random_dice_are_found_in_step_files(seed):
    pytest.importorskip("OCP")
    options, sample = random_sample(seed, ["step"])
    assert sample.files and not faults_in(sample), options


@pytest.mark.parametrize(
    "options",
    [
        {"dice": ["d6"], "shape": "rhombohedron", "stretch": 1.3},
        {"dice": ["d8"], "shape": "truncated-octahedron", "edge": "chamfer:0.3"},
        {"dice": ["d4"], "shape": "truncated-tetrahedron", "edge": "chamfer:2.04", "labels": [""]},
        {"dice": ["d8"], "shape": "truncated-octahedron", "edge": "chamfer:2", "bumpers": 0.5},
        long({"dice": ["d8"], "shape": "truncated-octahedron", "edge": "round:2.4", "labels": [""]}),
        long({"dice": ["d4"], "shape": "tetrahedron", "edge": "round:3.6", "labels": [""]}),
        long({"dice": ["d4"], "shape": "wedge", "edge": "round:3.6", "labels": [""]}),
        long({"dice": ["d24"], "shape": "hexakis-tetrahedron", "edge": "chamfer:1.6", "labels": [""]}),
        {"dice": ["d4"], "shape": "shard", "hollow": 2},
        {"dice": ["d2"], "shape": "coin", "emboss": True, "bumpers": 0.4},
        long({"dice": ["d24"], "shape": "hexakis-tetrahedron", "edge": "chamfer:0.4"}),
        long({"dice": ["d30"], "shape": "barrel", "labels": [""], "proportions": {"body": 60, "cap": 30}}),
        long({"dice": ["d20"], "scale": 2.5, "fins": True}),
    ],
    ids=lambda options: options.get("shape", "large"),
)
def test_a_shape_keeps_its_name_and_proportions_under_any_finish(options):
    sample = sample_of(options, ["stl"])
    assert not faults_in(sample)
    shape = found_in("die.stl")[1].shape
    assert (shape.name, shape.stretch) == (sample.shape.name, sample.shape.stretch)
    assert dict(shape.proportions) == pytest.approx(dict(sample.shape.proportions))


def test_a_large_die_with_a_fine_mesh_comes_off_its_supports(monkeypatch):
    """It all but fills its hull even with them on, and they are narrow beside it."""
    monkeypatch.setattr("fab._measure.models.supports.removal._FINE_MESH", 0)
    die = blank("icosahedron", 40)
    pillars = [Manifold.cylinder(30, 0.5).translate((x, 0, -46)) for x in (-22, 0, 22)]
    solid, _ = found_in(saved(sum(pillars, die), "held.stl"))
    assert solid.outer.volume == pytest.approx(die.volume(), abs=3)


@pytest.mark.parametrize(
    ("shape", "edge", "noise"),
    [
        ("icosahedron", 0.5, 0.005),
        long("cube", 0.15, 0.003),
        ("cube", 0.5, 0.02),
        ("trapezohedron:10", 1, 0.01),
        long("crystal:4", 0.4, 0.005),
    ],
)
def test_a_scan_is_the_shape_that_was_scanned(shape, edge, noise):
    solid = blank(shape, 8)
    dent = Manifold.cube((3, 3, 1.6), True).translate((0, 0, 8))
    mesh = to_trimesh(posed((solid - dent).refine_to_length(edge)))
    mesh.vertices += np.random.default_rng(0).normal(0, noise, mesh.vertices.shape)
    found = found_in(saved(mesh, "scan.ply"))[1]
    assert found.shape.name == shape
    assert found.heights == pytest.approx(8, abs=noise / 2)
    assert found.centre == pytest.approx(PLACE, abs=noise)


@pytest.mark.parametrize(("sides", "length"), [(3, 30), (4, 28), (6, 35)])
def test_a_long_die_with_flat_ends_lands_on_its_sides(sides, length):
    shape = found_in(saved(posed(Manifold.cylinder(length, 9, quality=sides)), "long.stl"))[1].shape
    assert (shape.sides, len(shape.stray_faces)) == (sides, 2)


@pytest.mark.long
def test_a_long_d3_stands_on_end_as_often_as_it_is_thrown_so():
    saved(Manifold.cylinder(24, 9, quality=3), "long.stl")
    (die,) = fab.check("long.stl").dice
    rests = fab.simulate("long.stl", throws=3000).rests
    low, high = die.bias.stray_rests
    assert die.name == "d3" and die.bias.worst_value_relative[1] < 0.001
    assert 0 < 0.7 * low < sum(rest.probability for rest in rests if abs(rest.down[2]) > 0.9) < 1.3 * high


@pytest.mark.parametrize(
    ("name", "shape", "size"),
    [("d8-fins-to-corners.stl", "octahedron", 24 / 3**0.5), ("d6-stepped-fins.stl", "cube", 16)],
)
def test_another_generators_fins_come_off(name, shape, size):
    (die,) = fab.check(CASES / name).dice
    assert (die.shape, die.size_mm, die.bias.verdict) == (shape, pytest.approx(size, abs=1e-3), "pass")
    assert die.mass.centroid_shift_um < 0.5


@pytest.mark.parametrize("shape", ["octahedron", "icosahedron", "dodecahedron", "trapezohedron:10"])
@pytest.mark.parametrize("thickness", [0.3, 1.0])
def test_fins_under_every_lower_edge_come_off(shape, thickness):
    """They run past the corners, and wall in whole faces."""
    solid, shift = hollowed(blank(shape, 9), (1, 0, 2), 3)
    hull = to_trimesh(blank(shape, 9))
    turn = trimesh.geometry.align_vectors(hull.vertices[0], [0, 0, -1])
    hull.apply_transform(turn)
    floor, fins = hull.bounds[0, 2] - 5, []
    is_lower = (hull.face_normals[hull.face_adjacency, 2].max(axis=1) < -0.1) & (
        hull.face_adjacency_angles > 0.1
    )
    for ends in hull.vertices[hull.face_adjacency_edges[is_lower]]:
        post = to_trimesh(Manifold.cube((thickness, thickness, 0.2), True)).vertices
        feet = ends * [1, 1, 0] + [0, 0, floor]
        fins.append(Manifold.hull_points((np.vstack([ends, feet])[:, None] + post * 1.01).reshape(-1, 3)))
    bare, found = found_in(saved(posed(sum(fins, solid.transform(turn[:3]))), "fins.stl"))
    assert (found.shape.name, found.inradius) == (shape, pytest.approx(9, abs=1e-3))
    assert bare.moments(found.centre).centroid * 1000 == pytest.approx(TURN @ turn[:3, :3] @ shift, abs=0.5)


@pytest.mark.parametrize("suffix", ["obj", "off", "ply"])
def test_concave_faces_are_split_within_their_outlines(suffix):
    rows = [line.split() for line in (CASES / "concave-faces.obj").read_text().splitlines()]
    points = [" ".join(row[1:]) for row in rows if row[:1] == ["v"]]
    rings = [[int(word) - 1 for word in row[1:]] for row in rows if row[:1] == ["f"]]
    lines = "\n".join([*points, *(" ".join(map(str, [len(ring), *ring])) for ring in rings), ""])
    texts = {
        "obj": (CASES / "concave-faces.obj").read_text(),
        "off": f"OFF\n{len(points)} {len(rings)} 0\n{lines}",
        "ply": f"ply\nformat ascii 1.0\nelement vertex {len(points)}\nproperty float x\nproperty float y\n"
        f"property float z\nelement face {len(rings)}\nproperty list uchar int vertex_indices\n"
        f"end_header\n{lines}",
    }
    Path(f"die.{suffix}").write_text(texts[suffix])
    mesh = trimesh.Trimesh(*found_in(f"die.{suffix}")[0].outer.mesh)
    # Triangles that fold over would cover a face, or a floor, more than once.
    for axis in np.vstack([np.eye(3), -np.eye(3)]):
        is_level = (np.abs(mesh.face_normals @ axis) > 0.9999) & (mesh.triangles_center @ axis > 6.5)
        assert mesh.area_faces[is_level].sum() == pytest.approx(16 * 16, rel=1e-4)
