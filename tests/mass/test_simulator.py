"""The simulator against real rolls, symmetry and its own stored figures."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import trimesh
from bias_models import TURN, blank, codes, hollowed, posed, saved
from manifold3d import Manifold
from scipy import stats
from sweeps import long

from fab._mass.bias.sensitivity import sensitivities
from fab._mass.moments import mesh_moments
from fab._mass.rolling.body import make_body, shape_body
from fab._mass.rolling.simulator import affordable_throws, count_outcomes, count_rests
from fab._mass.rolling.surfaces import SURFACES, Surface
from fab._mass.rolling.tumbling import roll
from fab._shapes.catalog import find_shape
from fab._shapes.customising import customised

PRISMS = np.loadtxt(Path(__file__).with_name("prisms.csv"), delimiter=",", skiprows=3)


def rests(run):
    assert run.status == 0, run.err
    return tuple(np.array([rest[key] for rest in run.json["rests"]]) for key in ("down", "probability"))


@pytest.mark.parametrize(("length", "radius", "on_an_end", "rolls"), PRISMS)
def test_prisms_land_as_real_ones_did(cli, length, radius, on_an_end, rolls):
    prism = posed(Manifold.cylinder(length, radius, quality=5))
    downs, chances = rests(cli("simulate", saved(prism, "prism.stl"), "--json"))
    assert len(downs) == 7
    assert chances[np.abs(downs @ TURN[:, 2]) > 0.99].sum() == pytest.approx(on_an_end / rolls, abs=0.04)


@pytest.mark.parametrize(("die", "throws"), [("d4", 8000), ("d10", 8000), ("d20", 12000), long("d120", 3000)])
def test_a_fair_die_comes_out_fair(cli, die, throws):
    result = cli("simulate", die, "--throws", throws, "--json").json
    counts = [rest["count"] for rest in result["rests"]]
    assert (len(counts), sum(counts)) == (int(die[1:]), throws)
    assert result["p_value"] == pytest.approx(stats.chisquare(counts).pvalue)
    assert result["p_value"] > 0.001


@pytest.mark.parametrize("surface", SURFACES)
@pytest.mark.parametrize(
    ("die", "shape", "inradius", "shift", "known"),
    [("d6", "cube", 8, 0.2, (1.5, 3.2)), long("d20", "icosahedron", 10, 0.09, (3.9, 6.7))],
)
def test_k_matches_the_stored_figure_and_an_earlier_simulator(
    cli, surface, die, shape, inradius, shift, known
):
    words = ("--shift", shift * inradius, "--surface", surface, "--throws", 16000, "--seed", 5, "--json")
    downs, chances = rests(cli("simulate", die, *words))
    k = np.polyfit(downs[:, 2] * shift, np.log(chances), 1)[0]
    stored = sensitivities(find_shape(shape))[0][list(SURFACES).index(surface), 0]
    assert k == pytest.approx(stored, rel=0.15)
    assert 0.8 * known[0] < stored < 1.2 * known[1]


def test_a_squash_favours_the_short_axis(cli):
    downs, chances = rests(cli("simulate", "d20", "--squash", "3%", "--json"))
    assert np.abs(downs[np.argsort(chances)[-2:], 2]) == pytest.approx([1, 1])


def test_a_rounded_mesh_rests_on_its_faces_and_rolls_to_its_heavy_side(cli):
    ball = trimesh.creation.icosphere(2, 1.5).vertices
    corners = find_shape("cube").solid.vertices * 6.5
    solid = hollowed(Manifold.hull_points((corners[:, None] + ball).reshape(-1, 3)), (0, 0, 3.5), 8)[0]
    downs, chances = rests(cli("simulate", saved(posed(solid), "d6.stl"), "--throws", 4000, "--json"))
    assert chances[np.abs(downs @ TURN).max(axis=1) > 0.9999].sum() > 0.99
    assert downs[chances.argmax()] @ TURN == pytest.approx([0, 0, -1], abs=1e-4)


def test_a_ball_comes_to_an_end(cli):
    assert rests(cli("simulate", saved(Manifold.sphere(8, 64), "ball.stl"), "--throws", 20, "--json"))[
        1
    ].sum() == pytest.approx(1)


def test_a_needle_is_refused_and_its_throws_end_even_so(cli):
    run = cli("simulate", saved(Manifold.cube((1, 1, 200)), "needle.stl"))
    assert (run.status, "200 times as long" in run.err) == (2, True)
    needle = trimesh.creation.box((1, 1, 200))
    body = make_body(needle.vertices, mesh_moments(needle.vertices, needle.faces))
    assert count_rests(body, SURFACES["glass"], 3, seed=1).sum() < 3


def test_a_throw_that_stops_behind_a_very_low_barrier_is_counted():
    cube = trimesh.creation.box((2, 2, 2))
    body = make_body(cube.vertices, mesh_moments(cube.vertices, cube.faces))
    body = replace(body, barriers=np.append(body.barriers[:-1], body.heights[-1] * 1.005))
    counts = count_rests(body, SURFACES["wood"], 1200, seed=1)
    assert counts.sum() > 1190 and counts[-1] == pytest.approx(200, abs=45)


@pytest.mark.long
def test_a_rod_that_rolls_on_is_thrown_less_often_unless_more_is_asked_for(cli):
    saved(Manifold.cylinder(14, 8, quality=96), "rod.stl")
    assert cli("simulate", "rod.stl", "--json").json["throws"] == 2000
    result = cli("simulate", "d2", "--shape", "rod.stl", "--throws", 500, "--json").json
    assert result["throws"] == 500 and "unsettled" in codes(result)


def test_only_a_blank_that_rolls_on_gets_fewer_throws():
    plain, thick = (customised(find_shape("coin"), (("thickness", each), ("ridge", 0))) for each in (3, 20))
    assert (affordable_throws(plain, 4000), affordable_throws(thick, 4000)) == (4000, 400)


def test_friction_turns_a_loaded_coin_heavy_side_up_and_a_thick_one_falls_like_a_die(cli):
    def heavy_side_down(shape, surface):
        counts = count_outcomes(shape, np.array([0, 0, 0.45]), np.zeros((3, 3)), surface, 1000, seed=1)
        return counts[shape.tops[:, 2].argmin()] / counts.sum()

    coin = find_shape("coin")
    assert heavy_side_down(coin, SURFACES["glass"]) == pytest.approx(0.32, abs=0.04)
    assert heavy_side_down(coin, Surface("ice", 0.8, 0.03)) > 0.47
    assert heavy_side_down(customised(coin, (("thickness", 12), ("ridge", 6))), SURFACES["wood"]) > 0.55
    assert "heavy side up" in cli("simulate", "d2", "--shape", "coin", "--shift", 0.5, "--throws", 10).err


def test_stray_rests_are_no_value(cli):
    words = ("simulate", "d2", "--shape", "coin", "--proportions", "ridge=0", "--throws", 500)
    result = cli(*words, "--json").json
    strays = sum(rest["count"] for rest in result["rests"] if rest["stray"])
    shown = [value["count"] for value in result["values"]]
    assert strays and sum(shown) + strays == sum(rest["count"] for rest in result["rests"])
    run = cli(*words)
    assert [
        int(line.split()[1]) for line in run.out.splitlines()[1:3]
    ] == shown and "shows nothing" in run.err


def test_the_seed_alone_decides_the_throws(cli, monkeypatch):
    first = cli("simulate", "d6", "--throws", 1100, "--seed", 3, "--json").out
    monkeypatch.setattr("fab._mass.rolling.simulator.cores", lambda: 1)
    assert cli("simulate", "d6", "--throws", 1100, "--seed", 3, "--json").out == first
    assert (
        cli("simulate", "d6", "--throws", 1100, "--seed", 4, "--json").json["rests"]
        != cli("simulate", "d6", "--throws", 1100, "--seed", 3, "--json").json["rests"]
    )


@pytest.mark.parametrize("name", ["icosahedron", "dodecahedron"])
def test_a_throw_ends_alike_alone_and_among_others(name):
    """Alone, the lowest corner is found by a walk; among others, by trying every corner."""
    body = shape_body(find_shape(name), np.array([0, 0, 0.1]), np.zeros((3, 3)))
    starts = np.random.default_rng(1).normal(size=(100, 3, 3))
    starts[:, 0] /= np.linalg.norm(starts[:, 0], axis=1, keepdims=True)
    together = roll(body, SURFACES["wood"], 0.05, starts, body.is_shallow).tolist()
    assert together == [
        roll(body, SURFACES["wood"], 0.05, start[None], body.is_shallow)[0] for start in starts
    ]
    assert min(together) >= 0 and len(set(together)) > 10


@pytest.mark.long
def test_a_damaged_cache_is_rebuilt(tmp_path):
    def roll():
        command = [sys.executable, "-m", "fab", "simulate", "d6", "--throws", "100", "--json"]
        settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_OPT": "0"}
        return subprocess.run(command, env=settings, capture_output=True, check=True).stdout

    first = roll()
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(b"damaged")
    assert roll() == first
    assert index.read_bytes() != b"damaged"


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("d6 --throws 0", "--throws"),
        ("d6 --seed -1", "--seed"),
        ("d6 --surface flet", "felt"),
        ("d6 --shift 9", "outside the die"),
        ("d6 --squash 90", "--squash"),
        ("two.stl", "--solid"),
        ("two.stl --solid 3", "from 1 to 2"),
        ("two.stl --shift 1", "named die"),
    ],
)
def test_bad_requests_name_their_cause(cli, words, named):
    saved(blank() + blank().translate((50, 0, 0)), "two.stl")
    run = cli("simulate", *words.split())
    assert (run.status, named in run.err) == (2, True)
