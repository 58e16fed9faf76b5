"""The stored presets and the product's scorer, against known values and the second scorer."""

import subprocess
import sys
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from numbering_oracle import Numbered, shown
from variety import FIXED

from fab._base.resources import bundled
from fab._build.numbering import engraving_shift
from fab._commands.regenerate import stored_presets
from fab._numbering.die_kind import die_kind
from fab._numbering.dipole import zero_dipole_rows
from fab._numbering.layout_lookup import find_layout, stored_name
from fab._shapes.catalog import find_shape

SIXTY = ("deltoidal-hexecontahedron", "pentakis-dodecahedron")
SHAPES = (*FIXED, "trapezohedron:6", "trapezohedron:18", "bipyramid:8", "bipyramid:16", "bipyramid:36")


@pytest.mark.parametrize("shape", SHAPES)
def test_the_two_scorers_agree_on_a_shuffled_die(cli, tmp_path, shape):
    sides = find_shape(shape).sides
    faces = np.random.default_rng(sides).permutation(np.array([*range(1, sides), '"reroll"'], dtype=object))
    (tmp_path / "mine.toml").write_text(f"version = 1\nfaces = [{', '.join(map(str, faces))}]")
    result = cli("layout", "show", f"d{sides - 1}", "--shape", shape, "--layout", "mine.toml", "--json").json
    die, scores = Numbered(result["outcomes"]), result["scores"]
    for family in ("vertices", "faces", "full-faces", "bands", "halves", "vertex-halves", "opposites"):
        reported = scores["families"].get(family, {"sums": [], "deviation": 0})
        assert Counter(reported["sums"]) == die.sums(family)
        assert reported["deviation"] == die.score(family, die.values)
    assert scores["dipole"] == pytest.approx(die.score("dipole", die.values), abs=1e-6)
    assert scores["min_gap"] == die.gap
    for face, outcome in enumerate(result["outcomes"]):
        assert {other - 1 for other in outcome["neighbour_faces"]} == die.neighbours(face)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_exact_dipole_equations_are_neither_too_few_nor_too_many(shape):
    from sympy import Matrix

    solid = find_shape(shape)
    rows = zero_dipole_rows(solid.graph)
    solutions = np.array(Matrix(rows).nullspace(), dtype=float).reshape(-1, solid.sides)
    assert np.abs(solutions @ solid.graph.directions).max() < 1e-8
    # Three axes times the degree of the normals' field; for cones, the axis and Euler's totient.
    ring = solid.sides // 2
    totient = sum(np.gcd(k, ring) == 1 for k in range(ring))
    rational = ("tetrahedron", "cube", "octahedron", "rhombic-dodecahedron", "tetrakis-hexahedron")
    assert len(rows) == (1 + totient if ":" in shape else 3 if shape in rational else 6)


def test_balanced_d20(cli):
    die = shown(cli, "d20")
    assert {sum(pair) for pair in die.pairs} == {21}
    assert (set(die.sums("vertices")), set(die.sums("faces"))) == ({52, 53}, {31, 32})
    assert die.sums("bands") == {105: 6}
    assert die.scores("halves", "vertices", "dipole") in ((196, 6, 1.357), (204, 6, 1.357))


def test_shop_d20(cli):
    die = shown(cli, "d20", "classic")
    assert die.scores("halves", "vertices", "dipole") == (124, 56, 11.002)
    assert (die.around(1), die.around(20), sum(die.around(13))) == ({7, 13, 19}, {14, 8, 2}, 17)
    assert {1, 13, 5, 15, 7} in [set(die.values[list(corner)]) for corner in die.corners]


def test_halves_d20(cli):
    die = shown(cli, "d20", "halves")
    assert die.scores("halves", "vertices", "dipole") == (4, 12, 0.764)
    assert die.sums("halves") == {105: 18, 103: 1, 107: 1}
    assert {high - low for low, high in die.pairs} == {1}
    assert 9 not in die.around(6)


def test_zero_dipole_d20(cli):
    die = shown(cli, "d20", "zero-dipole")
    assert die.scores("halves", "vertices") == (64, 6)
    assert die.score("dipole", die.values) < 1e-9


@pytest.mark.parametrize(("name", "least"), [("d6", (3, 6)), ("d8", (4, 6)), ("d12", (4, 76))])
def test_halves_of_small_dice(cli, name, least):
    assert shown(cli, name, "halves").scores("halves", "vertices") == least


@pytest.mark.parametrize(("name", "least"), [("d6", 20), ("d8", 12), ("d10", 12), ("d00", 120), ("d12", 34)])
def test_balanced_small_dice(cli, name, least):
    die = shown(cli, name)
    assert {sum(pair) for pair in die.pairs} == {die.values.min() + die.values.max()}
    assert die.scores("vertices") == (least,)


def test_shop_d6_and_d10(cli):
    cube = shown(cli, "d6", "classic")
    assert np.linalg.det(cube.normals[np.argsort(cube.values)[:3]]) == pytest.approx(1)
    assert (cube.sums("faces"), set(cube.sums("full-faces"))) == ({14: 6}, set(range(15, 21)))
    assert {(a % 10) + (b % 10) for a, b in shown(cli, "d10", "classic").pairs} == {9}
    assert {(a % 100) + (b % 100) for a, b in shown(cli, "d%", "classic").pairs} == {90}


@pytest.mark.parametrize(
    ("name", "shape", "sums"),
    [
        ("d30", "rhombic-triacontahedron", {46, 47, 77, 78}),
        ("d48", "disdyakis-dodecahedron", {98, 147, 196}),
        ("d60", "pentakis-dodecahedron", {152, 153, 183}),
        ("d120", "disdyakis-triacontahedron", {242, 363, 605}),
    ],
)
def test_large_balanced_dice_have_every_vertex_ideal(cli, name, shape, sums):
    die = shown(cli, name, "balanced", "--shape", shape)
    assert sorted(die.values) == list(range(1, die.count + 1))
    assert {sum(pair) for pair in die.pairs} == {die.count + 1}
    assert set(die.sums("vertices")) == sums


def test_halves_d120(cli):
    die = shown(cli, "d120", "halves")
    assert {high - low for low, high in die.pairs} == {1}
    assert (die.sums("vertices:10"), die.sums("vertex-halves")) == ({605: 12}, {3630: 62})
    assert all(abs(total - 3630) <= 3 for total in die.sums("halves"))
    assert die.gap >= 43
    assert die.closest(die.values > 114) > 40


def test_halves_of_the_120_sided_d20(cli):
    die = shown(cli, "d20", "halves", "--shape", "disdyakis-triacontahedron")
    assert Counter(die.values) == dict.fromkeys(range(1, 21), 6)
    assert all(low == high for low, high in die.pairs)
    assert (die.sums("vertices:10"), die.sums("halves")) == ({105: 12}, {630: 120})
    assert die.gap >= 7
    assert min(die.closest(die.values == value) for value in range(1, 21)) > 30


PENTAGON_SUMS = {
    "d4": {12, 13}, "d6": {17, 18}, "d8": {22, 22.5, 23}, "d10": {27, 28}, "d00": {270, 280}, "d12": {32, 33},
    "d20": {52, 53}, "d60": {152, 153},
}  # fmt: skip


@pytest.mark.parametrize("shape", SIXTY)
@pytest.mark.parametrize("name", PENTAGON_SUMS)
def test_pentagons(cli, name, shape):
    die = shown(cli, name, "pentagons", "--shape", shape)
    assert set(die.sums("vertices:5")) <= PENTAGON_SUMS[name]
    assert sum(die.rerolls) == (4 if name == "d8" else 0)
    assert all(low == die.values.min() for low, high in die.pairs if high == die.values.max())
    opposed = [die.values[list(a)].sum() - die.values[list(b)].sum() for a, b in die.axes if len(a) == 5]
    assert opposed == [0] * 6


@pytest.mark.parametrize(
    ("preset", "name", "shape"), [row for row in stored_presets() if row[0] == "spindown"]
)
def test_spindown(cli, preset, name, shape):
    die = shown(cli, name, preset, "--shape", shape)
    assert all(value + 1 in die.around(value) for value in range(1, int(name[1:])))


def test_exactly_the_promised_presets_are_stored_and_say_how_they_were_found():
    kinds = [(preset, die_kind(name, shape)) for preset, name, shape in stored_presets()]
    folder = bundled("layouts")
    assert {folder / stored_name(kind, preset) for preset, kind in kinds} == set(folder.glob("*/*"))
    for preset, kind in kinds:
        layout = find_layout(kind, preset)
        if kind.name == "d100":  # as saved jobs had it solved, before it was stored
            assert layout.found.startswith("Rules: --opposite sum")
        else:
            assert "centroid least" in layout.found
        if preset == "balanced" and kind.shape.graph.opposites:
            worth = [kind.mean if value is None else value for value in layout.values]
            assert {worth[a] + worth[b] for a, b in enumerate(kind.shape.graph.opposites)} == {2 * kind.mean}


@pytest.mark.parametrize("name", ["d6", "d10", "d20"])
def test_no_turned_or_mirrored_copy_of_a_stored_layout_shifts_the_centroid_less(name):
    kind = die_kind(name)
    shift, values = engraving_shift(kind), find_layout(kind).values
    copies = [[values[face] for face in faces] for faces in kind.graph.symmetries]
    assert shift(values) == pytest.approx(min(map(shift, copies)), abs=0.01)


def test_stored_layouts_load_no_solver():
    script = """
import sys
from fractions import Fraction
from fab._numbering.die_kind import die_kind
from fab._numbering.layout_lookup import find_layout
for name in [f"d{n}" for n in (*range(2, 51), 60, 120)] + ["d00"]:
    find_layout(die_kind(name))
find_layout(die_kind("d20", values=[Fraction(n, 2) for n in range(-4, 16)]))
print(sorted({"numba", "ortools", "scipy", "sympy", "fab._numbering.preset_solving"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_shifted_and_stretched_values_share_a_layout():
    plain = find_layout(die_kind("d20")).values
    from_zero = die_kind("d20", values=[Fraction(n) for n in reversed(range(20))])
    assert find_layout(from_zero).values == tuple(value - 1 for value in plain)
    assert find_layout(die_kind("d00")).values == tuple(10 * v for v in find_layout(die_kind("d10")).values)


@pytest.mark.parametrize(
    ("name", "layout", "said"),
    [
        ("d20", "pentagons", "--shape pentakis-dodecahedron"),
        ("d30", "classic", "shops share no one numbering"),
        ("d20", "ballanced", "Did you mean balanced"),
        ("d20", "gone.toml", "does not exist"),
        ("d20", "x" * 5000, "unknown layout"),
        ("d20", ",", "--layout is empty"),
    ],
    ids=lambda text: text[:12],
)
def test_a_layout_that_does_not_apply_says_why(cli, name, layout, said):
    run = cli("layout", "show", name, "--layout", layout)
    assert run.status == 2
    assert said in run.err


def test_layouts_side_by_side(cli):
    lines = cli(
        "layout", "show", "d20", "--layout", "classic,Zero_Dipole", "--layout", "halves"
    ).out.splitlines()
    assert ["halves", "deviation", "124", "64", "4"] in [line.split() for line in lines]
    result = cli("layout", "show", "d20", "--layout", "classic,halves", "--json").json
    assert [layout["layout"] for layout in result["layouts"]] == ["classic", "halves"]
    assert result["outcomes"] == result["layouts"][0]["outcomes"]


def test_list_names_what_is_stored(cli):
    presets = {preset["name"]: preset["stored"] for preset in cli("layout", "list", "--json").json["presets"]}
    assert presets["pentagons"]["pentakis-dodecahedron"] == ["d4", "d6", "d8", "d10", "d12", "d20", "d60"]
    assert "d9" in presets["balanced"]["trapezohedron"]
    assert "spindown" in cli("layout", "list").out


def test_regenerating_gives_a_layout_as_good_as_the_stored_one(cli):
    assert cli("layout", "regenerate", "d8", "--layout", "halves", "-o", "fresh").status == 0
    assert shown(cli, "d8", "fresh/halves/d8-octahedron.toml").scores("halves", "vertices") == (4, 6)
