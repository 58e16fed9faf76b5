import itertools
import json
from functools import reduce

import numpy as np
import openpyxl
import pytest
import trimesh
from misshapen import Misshapen, random_die
from sweeps import long_unless
from variety import offered

import fab
from fab._cli.main import run
from fab._die.blank import Blank
from fab._die.die import Die, Face
from fab._mass.rolling.surfaces import SURFACES
from fab._measure.callipers.doubts import possible_log_odds
from fab._measure.callipers.gauges import gauges_of
from fab._numbering.die_kind import die_kind

CUBE = {"1": 16.02, "2": 15.84, "3": 16.10}
EVEN_D20 = dict.fromkeys(range(1, 11), 20.0)


def refusal(*given, **options):
    with pytest.raises(fab.InputError) as caught:
        fab.measure(*given, **options)
    return str(caught.value)


def codes(measured):
    return [finding.code for finding in measured.findings]


@pytest.mark.long
def test_the_simulator_lands_within_the_stated_ranges():
    """Each die's worst value, and 19 in 20 of the others: a pair can hide two faults that cancel."""
    throws, inside = 10_000, []
    for seed in range(40, 60):
        die = random_die(seed)
        shares = die.shares(list(SURFACES)[seed % 3], throws, seed)
        bias, fair = fab.measure(die.die, die.readings()).bias, 1 / len(shares)
        noise = 3 * np.sqrt(fair * (1 - fair) / throws)
        low, high = np.array(bias.worst_value_relative) * fair
        assert low - noise <= max(abs(share - fair) for share in shares.values()) <= high + noise
        inside += [
            o.probability[0] - noise <= shares[o.value] <= o.probability[1] + noise for o in bias.values
        ]
    assert np.mean(inside) >= 0.95


@pytest.mark.parametrize("seed", long_unless(lambda seed: seed < 6, range(18)))
def test_a_die_that_is_sanded_as_advised_has_sizes_that_agree(seed):
    die = random_die(seed, scale=0.6)
    before = fab.measure(die.die, die.readings())
    after = fab.measure(die.die, reduce(Misshapen.sanded, before.sand, die).readings())
    assert before.bias.verdict != "pass"
    assert not after.sand
    for bias in (before.sanded, after.bias):  # only a tetrahedron's or a cube's sizes can show it fair
        assert bias.worst_value_relative[1] <= 0.01
        assert (bias.verdict, bias.settled) == (
            ("pass", True) if die.die in ("d4", "d6") else ("warn", False)
        )
    slanted = sum(step.mm for step in before.sand if step.corner)  # tilts are worked out to first order
    foreseen = pytest.approx([own.sanded_mm for own in before.across], abs=0.011 + 0.04 * slanted)
    assert [own.mm for own in after.across] == foreseen


def test_no_plan_that_takes_off_less_leaves_the_same_margin():
    advised = sum(step.mm for step in fab.measure("d6", CUBE).sand)
    assert advised < (16.02 - 15.84) + (16.10 - 15.84)
    for one, three in itertools.product(np.arange(15.85, 15.95, 0.02), repeat=2):
        if (16.02 - one) + (16.10 - three) < advised - 0.011:
            left = fab.measure("d6", {1: one, 2: 15.84, 3: three}, calliper_error=0).bias
            assert left.worst_value_relative[1] > 0.009


def test_a_short_axis_favours_its_own_two_faces_as_check_finds_from_the_solid(tmp_path):
    trimesh.creation.box(list(CUBE.values())).export(tmp_path / "box.stl")
    measured, (checked,) = fab.measure("d6", CUBE), fab.check(tmp_path / "box.stl").dice
    low, high = measured.bias.worst_value_relative
    assert (
        low < checked.bias.worst_value_relative[0] < checked.bias.worst_value_relative[1] < high < 1.4 * low
    )
    assert [odds.value for odds in measured.bias.values if odds.probability[0] > odds.fair] == [2, 5]


def test_differences_that_the_callipers_explain_are_not_sanded():
    readings = EVEN_D20 | {2: 20.02, 5: 19.99}
    rough, exact = (fab.measure("d20", readings, calliper_error=error) for error in (0.02, 0))
    assert (rough.bias.settled, rough.sand, codes(rough)) == (False, (), ["calliper-error", "cannot-tell"])
    assert (
        exact.bias.verdict == "warn"
        and exact.bias.settled
        and exact.sand
        and exact.calliper_relative == (0, 0)
    )


def test_a_job_counts_its_labels_and_sanding_cannot_cure_those():
    plain, balanced = ({"dice": ["d6", "d12"], "compensate": goal} for goal in ("none", "centroid"))
    even = dict.fromkeys(range(1, 7), 18)
    measured = fab.measure(plain, even, only="d12")
    assert measured.bias.worst_value_relative == fab.preview(plain).dice[1].bias.worst_value_relative
    assert (measured.bias.verdict, measured.sand, codes(measured)) == (
        "warn",
        (),
        ["beyond-sanding"],
    )
    assert fab.measure(balanced, even | {3: 17.9}, only="d12").sanded.worst_value_relative[1] < 0.01
    assert "--only d12" in refusal(plain, even)
    assert "the job's die should measure about 16.00" in refusal(plain, {1: 25, 2: 25, 3: 25}, only="d6")


@pytest.mark.parametrize(
    "text",
    [
        "1=16.02\n2=15.84\n3=16.10\n",
        "face,mm\r\n1,16.02\r\n2,15.84\r\n3,16.1\r\n",
        "Face;Size\n1;16,02;\n2;15,84;\n3;16,10;\n;;\n",
        '"1","16,02"\n"2","15,84"\n"3","16,10"',
        "# after 400 grit\n1 to 6: 16.02 mm\n5-2: 15.84mm  # twice\n\n3/4: 16.10",
        "from\tto\tsize (cm)\n1\t6\t1.602\n2\t5\t1.584\n3\t4\t1.61",
        "6 16.02\n5 15,84 mm\n4 16.10",
        "1, 6, 16.02\n2, 5, 15.84\n3, 4, 16.10",
        "1=16,02,2=15,84, 3 = 16,10",
        "face,size,unit,notes\n1.0,16.02,mm,ok\n2.0,1.584,cm,sanded twice\n3.0,16.10,,",
        "1=16.01\n6=16.03\n2=15.84\n3=16.10",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_people_write_them(text, encoding, tmp_path):
    (tmp_path / "readings.csv").write_bytes(text.encode(encoding))
    assert {own.label: own.mm for own in fab.measure("d6", tmp_path / "readings.csv").across} == CUBE


def test_inches_are_read_where_they_are_named():
    wanted = [pytest.approx(inches * 25.4) for inches in (0.625, 0.62, 0.63)]
    for readings, units in (("1=.625,2=.62,3=.63", "in"), ('1=5/8in,2=.62",3=16.002', None)):
        assert [own.mm for own in fab.measure("d6", readings, units=units).across] == wanted


@pytest.mark.parametrize(
    ("readings", "words"),
    [
        ("1=160.2,2=16,3=16", "1 to 6: 160.2 cannot be right, since the others suggest about 16.00 mm"),
        ("1=160.2,2=16,3=16", "Its decimal point seems to have slipped"),
        ("1=1.6,2=16,3=1600", "2 things to put right"),
        ("1=16,2=0.63,3=16", "It looks like inches among millimetres"),
        ("1=0.63,2=0.63,3=16", "write 0.63in"),
        ("1=0.63,2=0.63,3=0.63", "add --units in"),
        ("1=16,2=22.6,3=16", "read zero when closed"),
        ("1=16,2=-16,3=16", "-16 cannot be right"),
        ("1=16,2=,3=16", "2 to 5: '' is not a length"),
        ("1=16,2=nan,3=16", "'nan' is not a length"),
        ("1=16,2=16", "there is no reading for 3 to 4"),
        ("1=16,6=16.2,2=16,3=16", "1 to 6 is given 2 times, from 16 to 16.2 mm"),
        ("1=16,2=16,7=16", "no face '7'"),
        ("1-2=16,3-4=16,5-6=16", "name its --layout"),
        ("readings.txt", "does not exist"),
        ("1=160.2,2=158.4,3=161", "160.2 is no usual size for a die. Check its decimal point"),
        ("1=160.2,2=158.4,3=16.1", "1 to 6: 160.2 cannot be right"),
        ("16.02,15.84,16.10", "each reading needs its face"),
        ([16.02, 15.84, 16.1], "each reading needs its face"),
    ],
)
def test_impossible_readings_are_named(readings, words):
    assert words in refusal("d6", readings)


def test_a_mistake_in_a_file_names_its_line(tmp_path):
    (tmp_path / "r.txt").write_text("face,in\n1,0.63\n2,16\n3,0.63\n")
    with pytest.raises(fab.InputError, match=r"line 3: 2 to 5: .* millimetres among inches") as caught:
        fab.measure("d6", tmp_path / "r.txt")
    assert [(problem.line, problem.face) for problem in caught.value.problems] == [(3, "2")]


def test_faces_go_by_label_by_value_and_by_place():
    by_label = fab.measure("d00", "00=16.1,20=16,30=16,40=16,50=16")
    assert fab.measure("d00", "100=16.1,20=16,30=16,40=16,50=16") == by_label
    assert "is on several pairs" in refusal("d2", "1=16,2=16")
    assert fab.measure("d2", "1a=16,1b=16,1c=16").bias.verdict == "pass"
    fate = {"dice": ["d3"], "values": "-1,0,1", "labels": "\N{MINUS SIGN},,+"}
    shortest = min(fab.measure(fate, "+a=16,-b=16,0=15.8").across, key=lambda own: own.mm)
    assert (shortest.label, shortest.opposite) == ("0", "0")


def test_a_spreadsheet_is_read_and_odd_columns_are_named(tmp_path):
    book = openpyxl.Workbook()
    for row in (("face", "mm"), *((int(face), mm) for face, mm in CUBE.items())):
        book.active.append(row)
    book.save(tmp_path / "r.xlsx")
    assert fab.measure("d6", tmp_path / "r.xlsx") == fab.measure("d6", CUBE)
    for text in ("16.02,1", "1,16.3,16.02", "1 16.02 (was 16.3)", "1 16.02 16.03 16.01"):
        (tmp_path / "r.txt").write_text(text)
        assert "one face and then one length" in refusal("d6", tmp_path / "r.txt")


def test_what_is_doubted_or_left_out_is_said():
    assert codes(fab.measure({"dice": ["d6"], "compensate": "centroid"}, "1=18,2=18,3=18")) == ["other-size"]
    (note,) = fab.measure("d6", "1=16,2=16,3=16.18", calliper_error=0.1).findings
    exact = fab.measure("d6", "1=16,2=16,3=16.18", calliper_error=0).bias.worst_value_relative
    assert f"off by {exact[0] * 100:.1f} to {exact[1] * 100:.1f} %" in note.message
    assert "leave out --units in" in refusal("d6", CUBE, units="in")


@pytest.mark.parametrize(("die", "shape"), [pair for pair in offered() if pair[1] != "coin"])
def test_every_shape_says_what_to_measure_and_favours_a_face_that_rests_low(die, shape):
    solid = die_kind(die, shape).shape
    faces = tuple(Face(solid.frame(at), at + 1, str(at + 1), ()) for at in range(solid.sides))
    gauges = gauges_of(Die(die, Blank(solid, 10), faces))
    assert sorted(outcome for gauge in gauges.each for outcome in gauge.outcomes) == list(range(solid.sides))
    assert ("pair of opposite faces" if gauges.are_pairs else "highest point") in gauges.request
    short = gauges.nominal * (1 - 0.01 * (np.arange(len(gauges.each)) == 0))
    log_odds = possible_log_odds(gauges, short)[0].mean(axis=0)
    assert log_odds[gauges.each[0].outcomes[0]] > log_odds.mean()


def test_what_cannot_be_sanded_or_measured_says_so():
    assert "only one size" in refusal("d2", "1=3", shape="coin")
    assert "highest point or edge" in refusal("d4")
    shard = fab.measure("d4", "1=12,2=12.4,3=12,4=12", shape="shard")
    raised = fab.measure({"dice": ["d6"], "emboss": True, "bumpers": 1}, CUBE)
    for measured in (shard, raised):
        assert measured.bias.verdict != "pass" and not measured.sand and "cannot-sand" in codes(measured)


def test_the_command_prints_the_plan_and_its_json(capsys):
    assert run(["measure", "d6", "--across", "1=16.02,2=15.84", "--across", "3=16.10"]) == 0
    assert "3 to 4  16.10 mm  15.88 mm" in capsys.readouterr().out
    assert run(["measure", "d6", "--across", "1=16.3,2=15.84,3=16.3", "--json"]) == 1
    answer = json.loads(capsys.readouterr().out)
    assert answer["bias"]["verdict"] == "fail"
    assert [step["label"] for step in answer["sand"]] == ["1", "6", "3", "4"]
    assert all(0.2 < step["mm"] < 0.23 for step in answer["sand"])


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1=1/\N{ARABIC-INDIC DIGIT ZERO}", "not a number"),
        ("1=" + "9" * 150 + "x1", "limit of 100 characters"),
        ("1=16" + " " * 190_000 + "x", "limit of 200 characters"),
        ("1" + "\t" * 190_000 + "x", "limit of 200 characters"),
    ],
    ids=range(4),
)
def test_a_reading_of_any_length_is_soon_refused(tmp_path, typed, cause):
    (tmp_path / "readings.csv").write_text(typed, encoding="utf-8")
    assert cause in refusal("d6", tmp_path / "readings.csv")


def test_a_long_list_is_read_to_its_end():
    assert "cannot be right" in refusal("d6", "1=16,2=16,3=16" + " " * 200_000 + "3=160")


@pytest.mark.parametrize(
    "table",
    [
        "face,first,second\n1,16.02,16.3\n2,16.00,\n3,16.01,",
        "face,target (mm),measured\n1,16,16\n2,16,17\n3,16,16",
    ],
)
def test_a_second_column_of_lengths_is_refused(table, tmp_path):
    (tmp_path / "a.csv").write_text(table)
    with pytest.raises(fab.InputError, match="hold lengths"):
        fab.measure("d6", tmp_path / "a.csv")


def test_a_column_of_targets_or_of_opposite_faces_is_passed_over(tmp_path):
    (tmp_path / "a.csv").write_text("face,opposite,target,read\n1,6,16,16.02\n2,5,16,16.00\n3,4,16,15.9")
    assert [pair.mm for pair in fab.measure("d6", tmp_path / "a.csv").across] == [16.02, 16, 15.9]


@pytest.mark.parametrize(
    ("values", "typed"),
    [
        ("1,2,3,4,5,6", "1 to 6=16.02,2 to 5=16.00, 3-4=15.9"),
        ("-2,-1,0,1,2,3", "-2 to 3=16.02 2 to -1=16 0=15.9"),
    ],
)
def test_pairs_are_taken_as_they_are_printed(values, typed):
    assert [pair.mm for pair in fab.measure("d6", typed, values=values).across] == [16.02, 16, 15.9]
