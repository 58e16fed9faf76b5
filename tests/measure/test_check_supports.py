"""A die on its supports measures as it does without them."""

import numpy as np
import pytest
import trimesh
from bias_models import TURN, blank, codes, hollowed, posed, saved, solid_of
from manifold3d import Manifold
from slicer_supports import side_by_side, strut, supports_under, united
from sweeps import long

USUAL = ["d4", "d6", "d8", "d10", "d12", "d20"]


def built(cli, *words):
    return [die["files"]["stl"][0] for die in cli("build", *words, "--json").json["dice"]]


def assert_alike(cli, supported, bare, within_um):
    (held,), (free,) = (cli("check", path, "--json").json["dice"] for path in (supported, bare))
    weighed = trimesh.load(bare)
    shift = np.linalg.norm(weighed.center_mass - free["centre_mm"]) * 1000
    assert held["mass"]["centroid_shift_um"] == pytest.approx(shift, abs=within_um)
    assert held["mass"]["volume_mm3"] == pytest.approx(weighed.volume, rel=1e-4)
    assert (held["shape"], held["bias"]["verdict"]) == (free["shape"], free["bias"]["verdict"])
    assert codes(held) == codes(free) | {"supports"}


@pytest.mark.parametrize(
    "words", [["d4"], long(USUAL), long(["d8", "--edge", "round:1"]), ["d6", "--emboss", "--bumpers", "1"]]
)
def test_own_fins_come_off(cli, words):
    for finned, bare in zip(built(cli, *words, "--fins", "-o", "fins"), built(cli, *words), strict=True):
        assert_alike(cli, finned, bare, 0.05)


@pytest.mark.parametrize(
    ("die", "tree", "seed"), [("d4", False, 0), long("d4", False, 13), long("d20", True, 0)]
)
def test_a_slicers_supports_come_off_whether_united_or_not(cli, die, tree, seed):
    """On the d4, some tips reach into the numerals."""
    solid = posed(solid_of(built(cli, die)[0]))
    parts = [solid, *supports_under(solid, tree=tree, seed=seed)]
    bare = saved(solid, "bare.stl")
    assert_alike(cli, saved(side_by_side(parts), "apart.stl"), bare, 0.01)
    assert_alike(cli, saved(united(parts), "united.stl"), bare, 0.3)


@pytest.mark.parametrize("towards", [(1, 1, 1), (1, 1, 0)], ids=["corner", "edge"])
def test_what_a_sprue_hides_is_rebuilt(cli, towards):
    cube = blank("cube", 8)
    sprued = cube + strut(np.zeros(3), 20 * np.array(towards), 1.5, 1.5)
    assert_alike(cli, saved(sprued, "sprued.stl"), saved(cube, "bare.stl"), 0.05)


@pytest.mark.long
def test_a_tip_in_a_pip_does_not_fill_it(cli):
    die = solid_of(built(cli, "d6", "--pips", "--depth", "1")[0])
    one = min(
        np.vstack([np.eye(3), -np.eye(3)]), key=lambda way: (die ^ strut(7 * way, 9 * way, 0.1, 0.1)).volume()
    )
    aside = 0.4 * np.roll(one, 1)
    held = die + strut(7 * one + aside, 20 * one + aside, 0.2, 0.5)
    assert_alike(cli, saved(held, "held.stl"), saved(die, "bare.stl"), 0.3)


@pytest.mark.parametrize("join", [united, side_by_side])
def test_dice_that_share_a_raft_keep_their_voids(cli, join):
    loaded, shift = hollowed(blank("cube", 8), (0, 0, 3), 3)
    dice = [posed(loaded), posed(blank()).translate((27, 0, 0))]
    parts = [*dice, *(part for die in dice for part in supports_under(die, 10))]
    floor = min(part.bounding_box()[2] for part in parts)
    parts.append(Manifold.cube((60, 30, 1.9)).translate((65, -55, floor - 0.1)))
    result = cli("check", saved(join(parts), "plate.stl"), "--json").json
    found = {die["name"]: die["mass"]["centroid_um"] for die in result["dice"]}
    assert found == {"d6": pytest.approx(TURN @ shift, abs=0.05), "d20": pytest.approx([0] * 3, abs=0.05)}


def test_spikes_all_round_are_no_supports(cli):
    spikes = [Manifold.cylinder(30, 0.8, center=True).rotate(turn) for turn in 90 * np.eye(3)]
    spiked = united([blank("cube", 8), *spikes])
    (die,) = cli("check", saved(spiked, "spiked.stl"), "--json").json["dice"]
    assert die["mass"]["volume_mm3"] == pytest.approx(spiked.volume())


def test_a_lone_lump_is_part_of_the_die(cli):
    lumpy = blank("cube", 8) + Manifold.sphere(3, 24).translate((0, 0, 10.5))
    (die,) = cli("check", saved(lumpy, "lumpy.stl"), "--json").json["dice"]
    assert (die["bias"]["verdict"], die["mass"]["volume_mm3"]) == ("fail", pytest.approx(lumpy.volume()))


def test_simulate_says_that_it_took_off_the_supports(cli):
    assert "supports" in codes(cli("simulate", built(cli, "d6", "--fins")[0], "--throws", 20, "--json").json)
