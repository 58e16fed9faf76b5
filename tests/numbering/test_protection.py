"""Protection against throws, and the rules that designers state against brute force."""

from itertools import permutations
from xml.etree import ElementTree

import numpy as np
import pytest
from faulty_dice import read_by_value
from numbering_oracle import Numbered

import fab
from fab._mass.bias.protection import protection_of, usual_defects
from fab._numbering.die_kind import die_kind

D120 = "disdyakis-triacontahedron"


def worst_of_throws(die, shown, throws, **defect):
    """The worst value and mean with the defect under the top face, and that face taken by each in turn."""
    rests = fab.simulate(die, shape=shown.shape, throws=throws, **defect).rests
    counts = np.array([rest.count for rest in rests])[die_kind(die, shown.shape).graph.symmetries]
    values, means = read_by_value(counts, [outcome.value for outcome in shown.outcomes])
    return np.abs(values).max(), np.abs(means).max()


def test_a_d20s_protection_is_what_throws_show():
    classic, balanced = fab.show_layouts("d20", ["classic", "balanced"], shift=0.8, squash=6)
    value, mean = worst_of_throws("d20", classic, 60_000, shift=0.8)
    assert classic.protection.shift.worst_value_relative == pytest.approx(value, rel=0.15)
    assert classic.protection.shift.mean_change == pytest.approx(mean, abs=0.07)
    assert balanced.protection.shift.mean_change < classic.protection.shift.mean_change / 3
    value, _ = worst_of_throws("d20", balanced, 60_000, squash=6)
    assert balanced.protection.squash.worst_value_relative == pytest.approx(value, rel=0.1)
    assert balanced.protection.squash.mean_change == 0  # a squash favours opposites, which sum alike


@pytest.mark.long
def test_repeated_values_are_protected_as_throws_show():
    equal, summed = fab.show_layouts("d20", ["halves", "balanced"], shape=D120, shift=0.5)
    for shown in (equal, summed):
        value, _ = worst_of_throws("d20", shown, 100_000, shift=0.5)
        assert shown.protection.shift.worst_value_relative == pytest.approx(value, rel=0.25)
    equal, summed = fab.show_layouts("d20", ["halves", "balanced"], shape=D120, shift=0.05)
    assert equal.protection.shift.worst_value_relative < summed.protection.shift.worst_value_relative / 5


def test_protection_goes_by_the_shift_over_the_size_and_not_by_how_the_die_is_held(cli):
    one = cli("layout", "show", "d12", "--shift", "0.2", "--size", "36", "--json").json["layouts"][0]
    values = np.array([outcome["value"] for outcome in one["outcomes"]])
    (other,) = fab.show_layouts("d12", values[die_kind("d12").graph.symmetries[77]], shift=0.1, size=18)
    assert other.to_json()["protection"]["shift"] == one["protection"]["shift"]
    assert one["protection"]["shift_mm"] == 0.2 and one["protection"]["size_mm"] == 36


def test_a_defect_beyond_the_estimate_is_thrown_and_one_beyond_reason_is_refused(cli):
    run = cli("layout", "show", "d6", "--squash", "25")
    assert "beyond the estimate" in " ".join(run.out.split())
    (shown,) = fab.show_layouts("d6", squash=25)
    assert shown.protection.squash.mean_change == 0  # and not luck, since opposites pool their throws
    value, _ = worst_of_throws("d6", shown, 20_000, squash=25)
    assert shown.protection.squash.worst_value_relative == pytest.approx(value, rel=0.08)
    run = cli("layout", "show", "d6", "--shift", "6")
    assert run.status == 2 and "--shift" in run.err and "up to 4 mm" in " ".join(run.err.split())


def test_the_chart_has_a_bar_for_each_layout_in_proportion(cli, tmp_path):
    shown = cli("layout", "show", "d20", "--layout", "classic,balanced", "-o", "d20.svg", "--json").json
    svg = "{http://www.w3.org/2000/svg}"
    chart = next(ElementTree.parse(tmp_path / "d20.svg").getroot().iterfind(f"{svg}svg"))
    classic, balanced = (float(bar.get("width")) for bar in chart.iter(f"{svg}rect"))
    means = [each["protection"]["shift"]["mean_change"] for each in shown["layouts"]]
    assert balanced / classic == pytest.approx(means[1] / means[0], abs=0.001)


@pytest.mark.parametrize(
    ("die", "values", "goal"),
    [
        ("d6", "1,2,3,5,8,13", "shift"),
        ("d6", "1,2,3,5,8,13", "squash"),
        ("d3", None, "shift-values"),
        ("d3", None, "squash-values"),
    ],
)
def test_the_solver_finds_the_best_protection_of_all(die, values, goal):
    found = fab.solve_layout(die, values=values, minimise=goal)
    kind, (defect, _, of_values) = die_kind(die), goal.partition("-")
    figure = "worst_value_relative" if of_values else "mean_change"
    every = (
        protection_of(kind.shape, placed, usual_defects(kind.shape, 16))
        for placed in set(permutations(outcome.value for outcome in found.outcomes))
    )
    figures = [getattr(getattr(each, defect), figure) for each in every]
    assert found.status == "optimal" and max(figures) > 1.3 * min(figures)
    assert getattr(getattr(found.protection, defect), figure) == pytest.approx(min(figures), abs=2e-5)


@pytest.mark.long
def test_a_search_protects_repeated_values_better_than_the_preset():
    found = fab.solve_layout("d20", shape=D120, minimise="shift-values", time_limit=5)
    (preset,) = fab.show_layouts("d20", "halves", shape=D120)
    assert found.protection.shift.worst_value_relative < preset.protection.shift.worst_value_relative


def solved(cli, *words):
    run = cli("layout", "solve", *words, "--json")
    assert run.status == 0, run.err
    return Numbered(run.json["outcomes"]), run.json


def test_opposites_keep_within_a_gap_and_use_it(cli):
    die, found = solved(cli, "d8", "--opposite", "within:2", "--minimise", "vertices")
    every = np.array(list(permutations(range(1, 9))))
    gaps = np.max([np.abs(every[:, a] - every[:, b]) for a, b in die.opposites], axis=0)
    assert max(high - low for low, high in die.pairs) <= 2 and found["status"] == "optimal"
    assert die.scores("vertices")[0] == die.score("vertices", every[gaps <= 2]).min()
    refused = cli("layout", "solve", "d6", "--values", "1,2,3,4,5,9", "--opposite", "within:3", "--json")
    assert refused.json["clash"] == ["--opposite within:3"]


@pytest.mark.parametrize(("typed", "weight"), [("vertices+faces*0.1", 0.1), ("vertices + 3*faces", 3)])
def test_sums_are_weighed_against_each_other(cli, typed, weight):
    die, found = solved(cli, "d8", "--minimise", typed)
    every = np.array(list(permutations(range(1, 9))))
    least = (die.score("vertices", every) + weight * die.score("faces", every)).min()
    assert np.dot(die.scores("vertices", "faces"), [1, weight]) == pytest.approx(least)
    assert found["proved"] == [f"vertices+faces*{weight}"]


def test_rerolls_are_kept_apart_and_scored(cli):
    die, found = solved(cli, "d8", "--shape", "dodecahedron", "--apart", "6,8", "--apart", "reroll,1")
    touching = sum(die.rerolls[a] and die.rerolls[b] for a, b in die.edges)
    assert found["scores"]["touching_rerolls"] == touching > 0  # four faces of twelve cannot all be apart
    assert 4.5 not in die.around(1)
    die, found = solved(cli, "d9", "--shape", "dodecahedron", "--apart", "reroll")
    assert not any(die.rerolls[a] and die.rerolls[b] for a, b in die.edges)
    assert found["scores"]["touching_rerolls"] == 0


def test_two_numbers_from_python_are_one_pair_and_a_weight_may_follow_a_comma():
    found = fab.solve_layout(
        "d10", shape="icosahedron", apart=(6, 9), minimise="vertices*2,3*faces+halves", time_limit=0.1
    )
    assert found.rules == "--apart 6,9 --minimise vertices*2,faces*3+halves"


def test_the_score_says_whether_six_touches_nine():
    for shown in fab.show_layouts("d20", ["classic", "balanced", "halves", "spindown"]):
        assert shown.scores.six_touches_nine == (9 in Numbered(shown.to_json()["outcomes"]).around(6))
    assert fab.show_layouts("d8")[0].scores.six_touches_nine is None


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--opposite", "within"), "within:2"),
        (("--opposite", "within:-1"), "negative"),
        (("--minimise", "vertices+dipole"), "dipole is no sum"),
        (("--minimise", "vertices+faces*0"), "no weight"),
        (("--minimise", "vertices+faces*0.00001"), "too fine"),
        (("--require", "shift"), "--minimise shift"),
        (("--minimise", "shift", "--shift", "0"), "--shift is 0"),
        (("--apart", "reroll"), "no re-roll faces"),
    ],
)
def test_a_rule_that_makes_no_sense_is_named(cli, words, cause):
    run = cli("layout", "solve", "d6", *words)
    assert run.status == 2 and cause in " ".join(run.err.split())
