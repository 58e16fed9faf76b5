"""`check` on other makers' dice, and on this product's own."""

from pathlib import Path

import numpy as np
import outside
import pytest
import trimesh
from bias_models import PLACE, TURN, assert_strays_alike, blank, codes, hollowed, posed, saved, to_trimesh
from manifold3d import Manifold
from sweeps import long
from variety import FIXED

from fab._shapes.catalog import find_shape


def only_die(run):
    assert run.status in (0, 1), run.err
    (die,) = run.json["dice"]
    return die


@pytest.mark.parametrize("name", ["d20.stl", "d20.obj", "d20.3mf"])
def test_a_turned_and_moved_d20_with_a_bubble_fails(cli, name):
    centre = np.array([2.0, -3.0, 3.5])
    bubble = Manifold.sphere(3.2, 48).translate(centre)
    shift = -centre * bubble.volume() / (blank().volume() - bubble.volume()) * 1000
    run = cli("check", saved(posed(blank() - bubble), name), "--json")
    die = only_die(run)
    assert (run.status, die["sides"], die["bias"]["verdict"]) == (1, 20, "fail")
    assert die["mass"]["centroid_um"] == pytest.approx(TURN @ shift, abs=0.02)
    assert die["centre_mm"] == pytest.approx(PLACE, abs=2e-5)
    assert "sealed-void" in codes(die)
    likeliest = die["tops"][np.argmax(die["bias"]["outcome_relative"])]
    assert likeliest @ TURN @ centre > 0.8 * np.linalg.norm(centre)


@pytest.mark.parametrize(
    "shape",
    [*FIXED, "trapezohedron:10", "trapezohedron:50", "trapezohedron:118", "bipyramid:12", "bipyramid:120"],
)
def test_every_shape_is_recognised_in_any_pose(cli, shape):
    solid, shift = hollowed(blank(shape), (1.0, 0.5, -1.0), 1.0)
    die = only_die(cli("check", saved(posed(solid), "die.stl"), "--json"))
    assert (die["shape"], die["sides"]) == (shape, find_shape(shape).sides)
    assert die["mass"]["centroid_um"] == pytest.approx(TURN @ shift, abs=0.05)
    assert "unequal-axes" not in codes(die)


@pytest.mark.long
@pytest.mark.parametrize("stretch", [0.7, 1.4])
def test_a_d10_of_other_proportions_is_still_fair(cli, stretch):
    points = find_shape("trapezohedron:10").solid.vertices * 8
    apex = next(p for p in points if np.abs(np.abs(points @ p / (p @ p)) - 0.5).min() > 0.3) / 8
    axis = apex / np.linalg.norm(apex)
    solid = Manifold.hull_points(points + (stretch - 1) * np.outer(points @ axis, axis))
    die = only_die(cli("check", saved(posed(solid), "d10.stl"), "--json"))
    assert die["sides"] == 10
    assert die["bias"]["worst_value_relative"][1] < 1e-4


def test_unequal_axes_count_in_the_verdict(cli):
    run = cli("check", saved(posed(Manifold.cube((16, 16, 15.52), True)), "short.stl"), "--json")
    die = only_die(run)
    assert (run.status, die["axes_mm"]) == (1, pytest.approx([15.52, 16], abs=1e-4))
    assert die["mass"]["centroid_shift_um"] < 0.02
    assert "unequal-axes" in codes(die)
    favoured = np.array(die["tops"])[np.array(die["bias"]["outcome_relative"]) > 0]
    assert np.abs(favoured @ TURN[:, 2]) == pytest.approx([1, 1], abs=1e-5)
    assert cli("check", "short.stl", "--warn-above", "20", "--fail-above", "30%").status == 0


@pytest.mark.long
def test_a_face_sanded_too_far_is_estimated_as_the_simulator_rolls_it(cli):
    saved(blank().trim_by_plane((0, 0, -1), -9.7), "sanded.stl")
    estimate = only_die(cli("check", "sanded.stl", "--json"))["bias"]["worst_value_relative"]
    rests = cli("simulate", "sanded.stl", "--throws", 40000, "--json").json["rests"]
    rolled = max(abs(20 * rest["probability"] - 1) for rest in rests)
    assert 0.7 * estimate[0] < rolled < 1.3 * estimate[1]


def test_a_pocket_wider_than_the_rest_of_its_face_is_not_taken_for_the_face(cli):
    pocket = Manifold.cube((14, 14, 1), True).translate((0, 0, 7.5))
    die = only_die(cli("check", saved(posed(Manifold.cube((16,) * 3, True) - pocket), "d6.stl"), "--json"))
    assert die["axes_mm"] == pytest.approx([16, 16], abs=1e-4)
    assert die["mass"]["centroid_shift_um"] == pytest.approx(7500 * 196 / (4096 - 196), abs=0.05)


def test_a_d6_cut_round_by_a_ball_and_finely_meshed(cli):
    solid, shift = hollowed(Manifold.cube((16,) * 3, True) ^ Manifold.sphere(11, 96), (0, 2, 0), 2)
    die = only_die(cli("check", saved(posed(solid.refine(2)), "d6.stl"), "--json"))
    assert die["shape"] == "rounded-cube"
    assert die["mass"]["centroid_um"] == pytest.approx(TURN @ shift, abs=0.05)


def cut_points(shape, inradius, cut):
    solid = blank(shape, inradius)
    for point in find_shape(shape).solid.vertices * inradius:
        solid = solid.trim_by_plane(-point / np.linalg.norm(point), cut - np.linalg.norm(point))
    return solid


@pytest.mark.parametrize(
    ("pointed", "inradius", "cut", "name", "size"),
    [
        ("tetrahedron", 5, 3, "truncated-tetrahedron", 17),
        ("octahedron", 15, 4, "truncated-octahedron", 30),
        ("octahedron", 7.5, 0.1, "octahedron", 15),
        ("cube", 8, 2, "cube", 16),
    ],
)
def test_cut_points_name_the_shape(cli, pointed, inradius, cut, name, size):
    die = only_die(cli("check", saved(posed(cut_points(pointed, inradius, cut)), "die.stl"), "--json"))
    assert (die["shape"], die["size_mm"]) == (name, pytest.approx(size, abs=1e-3))
    assert ("stray-rests" in codes(die)) == (name != pointed)


def test_a_d6_with_its_corners_cut_flat_stops_on_them(cli):
    die = only_die(cli("check", saved(posed(cut_points("cube", 8, 4)), "d6.stl"), "--json"))
    rests = cli("simulate", "d6.stl", "--throws", 2000, "--json").json["rests"]
    rolled = sum(rest["probability"] for rest in rests if np.abs(rest["down"] @ TURN).max() < 0.9)
    low, high = die["bias"]["stray_rests"]
    assert die["shape"] == "cube" and low < rolled < high


@pytest.mark.parametrize(
    ("words", "shape"),
    [
        long("d4 --shape truncated-tetrahedron --edge round:0.6", "truncated-tetrahedron"),
        ("d8 --shape truncated-octahedron --bumpers 0.5", "truncated-octahedron"),
        long("d6 --shape rounded-cube --pips", "rounded-cube"),
        ("d4 --edge round:1.5", "tetrahedron"),
        long("d6 --edge round:2", "cube"),
        ("d8 --edge chamfer:1", "octahedron"),
    ],
)
def test_a_finish_is_not_taken_for_blunt_points_nor_hides_them(cli, words, shape):
    (built,) = cli("build", *words.split(), "--json").json["dice"]
    die = only_die(cli("check", built["files"]["stl"][0], "--json"))
    assert (die["shape"], die["size_mm"]) == (shape, pytest.approx(built["size_mm"], abs=1e-3))


@pytest.mark.long
def test_another_tools_plate_in_ascii_inches_and_with_open_edges(cli):
    dice = [hollowed(blank(shape, 8), (0, 0, 2), 2) for shape in ("cube", "icosahedron", "icosahedron")]
    meshes = [
        to_trimesh(posed(solid).translate((40 * i, 0, 0)).scale((1 / 25.4,) * 3))
        for i, (solid, _) in enumerate(dice)
    ]
    meshes[1].update_faces(np.arange(len(meshes[1].faces)) != meshes[1].area_faces.argmin())
    meshes.append(to_trimesh(Manifold.cylinder(1, 0.1)))
    saved(trimesh.util.concatenate(meshes), "plate.stl", file_type="stl_ascii")
    guessed = cli("check", "plate.stl", "--json").json
    assert [die["name"] for die in guessed["dice"]] == ["d6", "d20-1", "d20-2"]
    assert codes(guessed) == {"not-a-die"}
    assert ["leaks" in codes(die) for die in guessed["dice"]] == [False, True, False]
    assert all("units" in codes(die) for die in guessed["dice"])
    assert "inches" in cli("check", "plate.stl").err
    for die, (_, shift) in zip(
        cli("check", "plate.stl", "--units", "in", "--json").json["dice"], dice, strict=True
    ):
        assert die["mass"]["centroid_um"] == pytest.approx(TURN @ shift, abs=0.05)
        assert "units" not in codes(die)


@pytest.mark.parametrize(
    ("damage", "code"),
    [
        (lambda t: t[:, ::-1], "inside-out"),
        (lambda t: np.concatenate([t[:3, ::-1], t[3:]]), "leaks"),
        (lambda t: np.concatenate([t, t[:5]]), "sealed-void"),
        (lambda t: t + np.random.default_rng(0).uniform(-1e-5, 1e-5, t.shape), "sealed-void"),
    ],
)
def test_a_damaged_mesh_still_gives_its_shift(cli, damage, code):
    solid, shift = hollowed(blank(), (0, 3, 0), 3)
    corners = damage(to_trimesh(posed(solid)).triangles).reshape(-1, 3)
    mesh = trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3), process=False)
    die = only_die(cli("check", saved(mesh, "die.stl"), "--json"))
    assert die["mass"]["centroid_um"] == pytest.approx(TURN @ shift, abs=0.05)
    assert code in codes(die)


def test_a_sprue_is_pointed_out(cli):
    sprued = blank() + Manifold.cylinder(16, 1)
    assert "supports" in codes(only_die(cli("check", saved(sprued, "d20.stl"), "--json")))


def test_shells_that_were_never_united_or_subtracted_are_doubted(cli):
    for place, code in (((0, 0, 3), "nested"), ((0, 0, 10), "overlap")):
        parts = [to_trimesh(blank()), to_trimesh(Manifold.cube((2, 2, 2), True).translate(place))]
        assert code in codes(
            only_die(cli("check", saved(trimesh.util.concatenate(parts), "die.stl"), "--json"))
        )


@pytest.mark.parametrize(
    "solid",
    [
        long(lambda: Manifold.sphere(10, 32)),
        lambda: Manifold.cube((4, 4, 30)),
        lambda: Manifold.cube((10, 14, 30)) - Manifold.cube((5, 5, 8)),
        lambda: Manifold.cube((16, 16, 16)) - Manifold.cube((14, 14, 16)),
    ],
)
def test_what_is_not_a_die_is_refused(cli, solid):
    run = cli("check", saved(solid(), "thing.stl"))
    assert run.status == 2
    assert "thing.stl is not a die" in run.err


@pytest.mark.parametrize(
    "words",
    [
        "d4 d6 d10 d20",
        long("d4 d6 d20 --emboss"),
        long("d4 d8 d20 --edge round:1"),
        long("d6 d8 d10 d20 --edge chamfer:1"),
        "d6 d20 --bumpers 0.5 --keep-bumpers",
        "d4 --shape truncated-tetrahedron",
        long("d6 --pips"),
    ],
)
def test_own_dice_measure_as_trimesh_weighs_them(cli, words):
    for built in cli("build", *words.split(), "--json").json["dice"]:
        (path,) = built["files"]["stl"]
        mesh = trimesh.load(path)
        die = only_die(cli("check", path, "--json"))
        assert die["sides"] == len(built["outcomes"])
        assert die["mass"]["centroid_um"] == pytest.approx(mesh.center_mass * 1000, abs=0.01)
        assert die["mass"]["volume_mm3"] == pytest.approx(mesh.volume, rel=1e-7)
        assert_strays_alike(die["bias"], built["bias"])
        (low, high), as_built = die["bias"]["worst_value_relative"], built["bias"]["worst_value_relative"]
        if built["bias"]["throws"]:  # then each range is that of its own throws
            assert die["bias"]["throws"] and low <= as_built[1] and as_built[0] <= high
            assert "pass" not in (die["bias"]["verdict"], built["bias"]["verdict"])
        else:
            assert [low, high] == pytest.approx(as_built, rel=0.15, abs=1e-4)
            of_rim = (
                {"within-rim"}
                if "--bumpers" in words or "--emboss" in words or "--braille" in words
                else set()
            )
            assert codes(die) - {"bias-warn", "bias-fail"} == {"stray-rests"} & codes(built) | of_rim


def test_a_clipped_d4_is_a_blunt_one_with_the_same_verdict(cli):
    """`build` uses the pointed d4's sensitivities for it. The two agree on the worst table, which judges."""
    (built,) = cli("build", "d4", "--clip", 3, "--compensate", "none", "--json").json["dice"]
    (path,) = built["files"]["stl"]
    die = only_die(cli("check", path, "--json"))
    assert (die["shape"], die["bias"]["verdict"]) == ("truncated-tetrahedron", built["bias"]["verdict"])
    assert die["mass"]["centroid_um"] == pytest.approx(trimesh.load(path).center_mass * 1000, abs=0.01)
    highest = built["bias"]["worst_value_relative"][1]
    assert die["bias"]["worst_value_relative"][1] == pytest.approx(highest, rel=0.15)


@pytest.mark.long
def test_own_plate_is_measured_die_by_die_with_or_without_its_inlay(cli):
    words = "build", "d6", "d20", "--format", "3mf", "--compensate", "none", "--json"
    built, (plate,) = cli(*words).json, cli(*words, "--fill", "resin").json["set_files"]["3mf"]
    for die, made in zip(
        cli("check", plate, "--fill", "none", "--json").json["dice"], built["dice"], strict=True
    ):
        assert die["mass"]["centroid_um"] == pytest.approx(made["mass"]["centroid_um"], abs=0.1)
    for die in cli("check", plate, "--json").json["dice"]:
        assert die["mass"]["centroid_shift_um"] < 0.01 and "inlay" in codes(die)


@pytest.mark.long
def test_a_step_file_in_inches(cli):
    try:
        import cadquery as cq
    except ImportError:
        outside.missing("cadquery")
    body = cq.Workplane().box(16, 16, 16).edges().fillet(1)
    pit = cq.Workplane().cylinder(2, 3).translate((0, 0, 7))
    solid = body.cut(pit).rotate((0, 0, 0), (1, 2, 3), 50)
    solid.translate((30, 5, 0)).val().exportStep("d6.step", outputUnit="INCH")
    assert "INCH" in Path("d6.step").read_text()
    die = only_die(cli("check", "d6.step", "--json"))
    assert die["size_mm"] == pytest.approx(16, abs=1e-4)
    assert die["mass"]["centroid_um"] == pytest.approx(
        np.array(solid.val().Center().toTuple()) * 1000, abs=0.2
    )


def test_the_page_is_written_beside_the_verdict(cli):
    run = cli(
        "check", saved(hollowed(blank(), (0, 0, 5), 5)[0], "loaded.stl"), "--format", "html", "-o", "pages"
    )
    assert run.status == 1
    assert "sealed void" in Path("pages/loaded-check.html").read_text(encoding="utf-8")
