"""`layout solve` and presets solved on demand, against brute force and known results."""

import signal
from collections import Counter
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from itertools import count, permutations

import numpy as np
import pytest
from numbering_oracle import Numbered, Solid, shown
from sweeps import long

from fab._base.progress import listener
from fab._commands.numbering.solve import solve_layout
from fab._numbering.die_kind import die_kind
from fab._numbering.layout_lookup import find_layout
from fab._numbering.local_search import annealers
from fab._numbering.problem import NumberingProblem
from fab._numbering.rules import parse_rules
from fab._numbering.search import Search


def solved(cli, words, status="optimal"):
    run = cli("layout", "solve", *words.split(), "--time-limit", "600", "--json")
    assert (run.json["status"], run.status) == (status, int(status == "infeasible"))
    return run.json["clash"] if status == "infeasible" else Numbered(run.json["outcomes"])


@cache
def every_layout(values):
    """The faces are all alike, so the first value may stay on the first face."""
    return np.array([(values[0], *rest) for rest in set(permutations(values[1:]))], dtype=float)


def least(solid, layouts, goals):
    best = []
    for goal in goals:
        scores = solid.score(goal, layouts)
        best.append(round(float(scores.min()), 3))
        layouts = layouts[scores < scores.min() + 1e-9]
    return tuple(best)


@pytest.mark.parametrize("name", ["d4", "d6", "d8", long("d10")])
def test_stored_small_dice_match_brute_force(cli, name):
    for preset, goals in (
        ("halves", ("halves", "vertices")),
        ("zero-dipole", ("dipole", "vertices", "halves")),
    ):
        die = shown(cli, name, preset)
        layouts = every_layout(tuple(range(1, die.count + 1)))
        if preset == "halves":
            for a, b in die.edges:
                layouts = layouts[~np.isin(layouts[:, [a, b]], (6, 9)).all(axis=1) | (die.count < 9)]
        assert die.scores(*goals) == least(die, layouts, goals)


OPPOSITE = {
    "any": lambda a, b, values: a == a,
    "sum": lambda a, b, values: a + b == min(values) + max(values),
    "close": lambda a, b, values: abs(a - b) == 1,
    "equal": lambda a, b, values: a == b,
    "extremes": lambda a, b, values: (np.maximum(a, b) < max(values)) | (np.minimum(a, b) == min(values)),
}
GOALS = ("vertices", "faces", "full-faces", "halves", "vertex-halves", "dipole")


@pytest.mark.parametrize("seed", range(40))
def test_random_rules_match_brute_force(cli, seed):
    random = np.random.default_rng(seed)
    shape, sides = [("cube", 6), ("octahedron", 8), ("trapezohedron:6", 6)][seed % 3]
    pool = [range(1, sides + 1), [*range(1, sides // 2 + 1)] * 2, [0, 1, *random.integers(-2, 7, sides - 2)]]
    values = tuple(map(int, pool[random.integers(3)]))
    opposite = random.choice(["any", "any", *OPPOSITE])
    required, *goals = random.choice(GOALS, 3, replace=False)
    tolerance, gap = random.integers(1, 12) / 2, random.choice([0, 0, 1, 2])

    solid = Solid(die_kind(f"d{sides}", shape).shape.solid.normals)
    layouts = every_layout(values)
    centred = layouts - np.mean(values)
    misses = np.abs(centred @ solid.weights(required).T).max(axis=1) if required != "dipole" else None
    fit = (solid.score("dipole", layouts) if misses is None else misses) <= tolerance + 1e-9
    for a, b in solid.opposites:
        fit &= OPPOSITE[opposite](layouts[:, a], layouts[:, b], values)
    for a, b in solid.edges:
        fit &= np.abs(layouts[:, a] - layouts[:, b]) >= gap

    words = f"d{sides} --shape {shape} --values={','.join(map(str, values))} --opposite {opposite} "
    words += f"--require {required}={tolerance} --min-gap {gap} --minimise {','.join(goals)}"
    if not fit.any():
        assert solved(cli, words, "infeasible")
        return
    die = solved(cli, words)
    assert die.scores(*goals) == least(solid, layouts[fit], goals)
    assert die.gap >= gap
    assert all(OPPOSITE[opposite](a, b, values) for a, b in die.pairs)


@pytest.mark.long
@pytest.mark.parametrize("goals", ["halves,vertices", "dipole,faces", "spread,vertices"])
def test_annealing_alone_reaches_what_is_proved(goals):
    kind = die_kind("d5", "dodecahedron")
    proof = solve_layout("d5", shape="dodecahedron", minimise=goals, min_gap=1, time_limit=600)
    assert proof.status == "optimal"
    problem = NumberingProblem(kind, parse_rules(kind, "any", (), goals, 1, ()))
    faces = [None if outcome.reroll else outcome.value for outcome in proof.outcomes]
    proved = problem.cost(np.array([problem.symbols.index(value) for value in faces]))
    annealer, random = annealers(problem)[0], np.random.default_rng(0)
    assert min(problem.cost(annealer.run(random, 2e7, proved, False)) for _ in range(8)) == proved


def test_spread_puts_copies_opposite_each_other(cli):
    assert solved(cli, "d3 --minimise spread").pairs.count([2, 2]) == 1


@pytest.mark.long
def test_the_d20_beats_the_published_halves(cli):
    assert solved(cli, "d20 --minimise halves,vertices --apart 6,9").scores("halves", "vertices") == (4, 12)


@pytest.mark.long
def test_the_published_d20_halves_allow_better_vertices(cli):
    die = solved(cli, "d20 --require halves=1 --minimise halves,vertices -o mine.toml")
    assert die.scores("halves", "vertices", "dipole") == (8, 11, 0.472)
    assert die.sums("halves") == {105: 12, 104: 4, 106: 4}
    assert list(shown(cli, "d20", "mine.toml").values) == list(die.values)


@pytest.mark.parametrize(
    ("words", "clash"),
    [
        ("d20 --require halves --apart 6,9", ["--require halves"]),
        ("d20 --opposite sum --require full-faces", ["--require full-faces"]),
        long("d20 --opposite sum --require dipole --min-gap 1", ["--opposite sum", "--require dipole"]),
        ("d20 --opposite close --require dipole", ["--opposite close", "--require dipole"]),
        ("d20 --opposite equal --minimise halves", ["--opposite equal"]),
        long("d20 --min-gap 1e15", ["--min-gap 1000000000000000"]),
        ("d120 --require halves", ["--require halves"]),
        ("d6 --shape pentakis-dodecahedron --require vertices:5=0", ["--require vertices:5=0"]),
    ],
)
def test_impossible_rules_are_proved_so_and_named(cli, tmp_path, words, clash):
    assert solved(cli, f"{words} -o none.toml", "infeasible") == clash
    assert not (tmp_path / "none.toml").exists()


@pytest.mark.long
def test_the_deltoidal_d60_cannot_have_every_vertex_ideal():
    kind = die_kind("d60", "deltoidal-hexecontahedron")
    search = Search(NumberingProblem(kind, parse_rules(kind, "sum", "vertices", (), 0, ())), seed=1)
    search.run(rounds=7)
    assert search.status == "infeasible"


def test_a_balanced_d120_is_found_from_nothing(cli):
    die = solved(cli, "d120 --opposite sum --require vertices")
    assert die.sums("vertices") == {242: 30, 363: 20, 605: 12}
    assert sorted(die.values) == list(range(1, 121))
    assert {sum(pair) for pair in die.pairs} == {121}


def test_one_seed_gives_one_layout_for_good(cli):
    """A maker with a mould needs the same master again."""
    seven, eight = (solved(cli, f"d48 --require vertices:8 --seed {seed}").values.tolist() for seed in "78")
    assert seven[:8] == [43, 40, 34, 38, 21, 12, 5, 33] and eight != seven


def test_running_out_of_time_is_not_a_proof(cli):
    run = cli("layout", "solve", "d120", "--min-gap", "49", "--require", "vertices", "--time-limit", "0.1")
    assert run.status == 1
    assert "unknown: Time ran out" in run.out


def test_an_unwritable_file_is_refused_before_the_search(cli, tmp_path):
    (tmp_path / "plain").touch()
    run = cli("layout", "solve", "d60", "--minimise", "faces", "-o", "plain/mine.toml")
    assert (run.status, "Name a file in a folder" in run.err) == (2, True)


def test_ctrl_c_keeps_the_best_layout(cli, tmp_path):
    @contextmanager
    def impatient(activity, total):
        reports = count()
        yield lambda done: next(reports) == 8 and signal.raise_signal(signal.SIGINT)

    token, handler = listener.set(impatient), signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        solution = solve_layout("d60", minimise="faces", time_limit=600, output=tmp_path / "kept.toml")
    finally:
        listener.reset(token)
        signal.signal(signal.SIGINT, handler)
    assert (solution.status, solution.interrupted) == ("best-found", True)
    assert shown(cli, "d60", "kept.toml").scores("faces") == (solution.scores.families["faces"].deviation,)
    assert "not proved: faces" in (tmp_path / "kept.toml").read_text()


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("d20 --require vertics", "Did you mean vertices"),
        ("d20 --require vertices:10", "5 faces meet"),
        ("d20 --require faces:3", "takes no vertex degree"),
        ("d20 --require spread", "--minimise spread"),
        ("d20 --require halves=-1", "negative"),
        ("d20 --require halves=", "not a number"),
        ("d6 --minimise bands", "a cube has no bands"),
        ("d2 --shape coin --minimise faces", "a coin has no faces that share an edge"),
        ("d4 --opposite sum", "lies opposite"),
        ("d6 --apart 6,9", "no value 9"),
        ("d20 --apart 6", "not two values"),
        ("d20 --time-limit 0", "--time-limit"),
        ("d20 --seed -1", "--seed"),
        ("d20 -o d20.stl", ".toml"),
        ("d4 --values 0,1,2,1e9", "limit is 10000"),
    ],
)
def test_bad_rules_are_refused(cli, words, said):
    run = cli("layout", "solve", *words.split())
    assert run.status == 2
    assert said in run.err


@pytest.mark.parametrize(
    "values",
    ["-1,-1,0,0,1,1", "1,2,2,3,3,4", "1,3,4,5,6,8", "1,1,1,2,2,9", "0.5,1,1.25,2,3,7", "4,4,4,4,4,4"],
)
def test_balanced_custom_values_match_brute_force(cli, values):
    die = shown(cli, "d6", "balanced", "--values", values)
    numbers = tuple(map(float, values.split(",")))
    goals = ("opposites", "vertices", "faces")
    assert sorted(die.values) == sorted(numbers)
    assert die.scores(*goals) == least(die, every_layout(numbers), goals)


@pytest.mark.parametrize("preset", ["balanced", "halves", "zero-dipole", "spindown"])
@pytest.mark.parametrize(
    ("name", "shape", "values"),
    [
        ("d7", "octahedron", None),
        ("d3", "tetrahedron", None),
        ("d2", "cube", "6,9"),
        ("d4", "tetrahedron", "-1e15,1/3,3.14159265,1e15"),
        ("d5", "cube", "0,0,0,0,0"),
    ],
)
def test_any_die_on_any_shape_gets_its_values(name, shape, values, preset):
    kind = die_kind(name, shape, values and [Fraction(value) for value in values.split(",")])
    assert Counter(find_layout(kind, preset).values) == Counter(kind.face_values)


def test_halves_parts_six_and_nine_wherever_they_rank(cli):
    assert 9 not in shown(cli, "d8", "halves", "--values", "4,5,6,7,8,9,10,11").around(6)
