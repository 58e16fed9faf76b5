"""Sums, Fate dice and a job's dice; how many more rolls; and which flaw."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import fab

TWO_D6 = Path(__file__).parent / "cases/two-d6.txt"
D6, FATE = range(1, 7), (-1, 0, 1)


@pytest.fixture
def judge(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(log, **options):
        text = (
            "value,count\n" + "".join(f"{v},{n}\n" for v, n in log.items()) if isinstance(log, dict) else log
        )
        Path("log.txt").write_text(text, encoding="utf-8")
        return fab.rolls("log.txt", **options)

    return call


def tally(result):
    return {each.value: each.count for each in result.values if each.count}


def totals(dice, count, seed=0):
    draw = random.Random(seed)
    return [sum(draw.choice(die) for die in dice) for _ in range(count)]


def job(*dice):
    Path("job.toml").write_text("".join(f"[[dice]]\n{die}\n" for die in dice), encoding="utf-8")
    return "job.toml"


def test_two_dice_are_asked_about_and_then_judged(cli):
    asked = cli("rolls", TWO_D6)
    assert (asked.status, "--die 2d6" in " ".join(asked.err.split())) == (2, True)
    found = cli("rolls", TWO_D6, "--die", "2d6", "--json").json
    assert (round(found["chi_square"], 3), round(found["p_value"], 3)) == (6.915, 0.733)
    assert cli("rolls", TWO_D6, "--die", "2d6").out.startswith("These 2d6 show no bias.")
    assert "looks-like-sum" in [each.code for each in fab.rolls(TWO_D6, die="d12").findings]
    with pytest.raises(fab.InputError, match="--die 2d6"):
        fab.rolls(TWO_D6, die="d6")


@pytest.mark.parametrize(
    ("name", "dice"),
    [
        ("3d6", [D6] * 3),
        ("D8 + d6 - 2", [range(1, 9), D6, [-2]]),
        ("d6-d4", [D6, range(-4, 0)]),
        ("4dF", [FATE] * 4),
        ("1d20+5", [range(6, 26)]),
    ],
)
def test_a_sum_has_the_odds_of_every_throw_listed(judge, name, dice):
    ways = Counter(map(sum, product(*dice)))
    rolled = totals(dice, 3000)
    result = judge("\n".join(map(str, rolled)), die=name)
    due = [3000 * ways[total] / ways.total() for total in sorted(ways)]
    assert [each.fair * 3000 for each in result.values] == pytest.approx(due)
    expected = stats.chisquare([rolled.count(total) for total in sorted(ways)], due)
    assert (result.chi_square, result.p_value) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(
    ("head", "form"), [("Total", "{t}"), ("throw,total", "{i},{t}"), ("red;blue;Sum", "{a};{b};{t}")]
)
def test_a_sum_is_read_from_the_column_of_totals(judge, head, form):
    pairs = list(zip(totals([D6], 60, 1), totals([D6], 60, 2), strict=True))
    lines = (form.format(i=i, a=a, b=b, t=a + b) for i, (a, b) in enumerate(pairs, start=1))
    assert tally(judge("\n".join([head, *lines]), die="2d6")) == Counter(map(sum, pairs))


def test_rare_totals_are_tested_together(judge):
    rolled = totals([D6] * 3, 216)  # so 3 is due once, 4 three times and 5 six times
    result = judge(dict(Counter(rolled)), die="3d6")
    clipped = Counter(np.clip(rolled, 5, 16).tolist())
    due = [10, 10, 15, 21, 25, 27, 27, 25, 21, 15, 10, 10]
    expected = stats.chisquare([clipped[total] for total in range(5, 17)], due)
    assert (result.chi_square, result.p_value) == pytest.approx(tuple(expected))
    assert "3 to 5, 16 to 18" in result.findings[0].message
    assert tally(result) == Counter(rolled)


def test_one_die_is_seldom_taken_for_a_sum(judge):
    draw, asked = random.Random(1), 0
    for sides in (6, 8, 12, 20) * 25:
        odds = [draw.choice((0.3, 1, 1, 1, 3)) for _ in range(sides)]
        try:
            judge(" ".join(map(str, draw.choices(range(1, sides + 1), odds, k=100))))
        except fab.InputError as question:
            asked += "are these totals" in str(question)
    assert asked <= 2


@pytest.mark.parametrize(
    "signs",
    ["- 0 +", "\N{MINUS SIGN} blank +", "Minus Blank Plus", "[-] [\xa0] [+]", "-1 0 +1", "\u2013 _ +"],
)
@pytest.mark.parametrize("form", ["{r}\n", "{r} ", "{r}, ", "{i},{r}\n", "Roll {i}: {r}\n"])
@pytest.mark.parametrize("die", ["dF", None])
def test_fate_dice_however_written(judge, signs, form, die):
    rolled, marks = totals([FATE], 60), signs.split(" ")
    text = "".join(form.format(i=i, r=marks[roll + 1]) for i, roll in enumerate(rolled, start=1))
    assert tally(judge("Fate dice - blue\n" + text, die=die)) == Counter(rolled)


@pytest.mark.parametrize("form", ["{},{}", "{}: {}", "{}\t{}"])
def test_a_tally_of_signs(judge, form):
    text = "\n".join(form.format(*pair) for pair in (("+", 21), ("blank", 18), ("-", 25)))
    assert tally(judge(text, die="dF")) == {1: 21, 0: 18, -1: 25}
    assert tally(judge("+,blank,-\n21,18,25", die="dF")) == {1: 21, 0: 18, -1: 25}


@pytest.mark.parametrize(
    "form",
    [
        "{}{}{}{}",
        "{} {} {} {}",
        "{},{},{},{}",
        "[{}][{}][{}][{}] = {t:+}",
        "Ann: [{}, {}, {}, {}]",
        "{};{};{};{};{t}",
        "{t:+}",
    ],
)
def test_four_signs_make_one_throw(judge, form):
    throws = [totals([FATE], 4, seed) for seed in range(50)]
    text = "\n".join(form.format(*("-0+"[each + 1] for each in throw), t=sum(throw)) for throw in throws)
    assert tally(judge(text, die="4dF")) == Counter(map(sum, throws))


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("+-0+\n+-+\n", {"die": "4dF"}, "line 2: a throw has 4 signs, and this has 3"),
        ("+\n\n-\n" * 15, {"die": "dF"}, "no blanks"),
        ("+\n0\nnone\n-\n" * 5, {"die": "dF"}, "line 3: does 'none' hold rolls"),
        ("-3 1 2 0 4", {}, "--die 4dF"),
        ("2 3", {"die": "21d6"}, "1 to 20 dice"),
        ("2 3", {"die": "20d100"}, "over 1000 totals"),
        ("2 3", {"die": "2x6"}, "unknown die"),
        ("2 3", {"die": "d6", "only": "d6"}, "dice of a job"),
    ],
)
def test_what_cannot_be_judged_says_why(judge, text, options, cause):
    with pytest.raises(fab.InputError, match=cause):
        judge(text, **options)


def test_a_sicherman_pair_rolls_like_two_ordinary_dice(judge):
    fab.sicherman("2d6", output="pair.toml")
    for only in (None, "sicherman-1,sicherman-2", ["Sicherman-2", "sicherman-1"]):
        assert round(fab.rolls(TWO_D6, die="pair.toml", only=only).chi_square, 3) == 6.915
    counts = {1: 12, 2: 17, 3: 22, 4: 9}
    with pytest.raises(fab.InputError, match="--only sicherman-1"):
        judge(counts, die="pair.toml")
    expected = stats.chisquare(list(counts.values()), [10, 20, 20, 10]).pvalue
    assert judge(counts, die="pair.toml", only="sicherman-1").p_value == pytest.approx(expected)


@pytest.mark.parametrize(
    "marks", ["-1.5 0.5 1/3 2", "\N{MINUS SIGN}1\xbd \xbd \u2153 2", "-3/2 1/2 0.333 2.0", "-1,5 0,5 1/3 2"]
)
@pytest.mark.parametrize("form", ["{r}", "{i};{r}"])
def test_negative_and_fractional_values(judge, marks, form):
    values = [Fraction(-3, 2), Fraction(1, 2), Fraction(1, 3), 2]
    file = job('die = "d4"\nvalues = [-1.5, 0.5, "1/3", 2]')
    rolled = totals([range(4)], 40)
    text = "\n".join(form.format(i=i, r=marks.split()[at]) for i, at in enumerate(rolled, start=1))
    assert tally(judge(text, die=file)) == Counter(values[at] for at in rolled)


def test_a_face_may_be_logged_by_its_label(judge):
    file = job('die = "d4"\nface.4.label = "Crit"\nface.1.label = "Oh no"')
    assert tally(judge("Crit die\n2\nCRIT\noh no\n2\n3 crit", die=file)) == {1: 1, 2: 2, 3: 1, 4: 2}
    with pytest.raises(fab.InputError, match="line 2: does 'fumble' hold rolls"):
        judge("2\nfumble\n" * 3, die=file)
    fate = job('die = "d3"\nvalues = [-1, 0, 1]\nlabels = ["-", "", "+"]')
    assert tally(judge("+\nblank\n-\nblank", die=fate)) == {1: 1, 0: 2, -1: 1}


def test_rerolls_are_reported_and_left_out(judge):
    file = job('die = "d5"\nshape = "cube"')
    result = judge("1 2 R 3 reroll 4 5\n5 4 r 1", die=file)
    assert (result.n, len(result.values), result.passed_over[0].count) == (8, 5, 3)
    assert judge("face,count\n1,9\n2,8\n3,7\n4,9\n5,8\nre-roll,11", die=file).n == 41


@pytest.mark.parametrize(
    ("fields", "fair"),
    [
        ('die = "d3"\nshape = "cube"\nfaces = [1, 2, 3, 3, 2, 1]', {1: 1, 2: 1, 3: 1}),
        ("faces = [-1, 2, 2, 3, 3, 0.5]", {-1: 1, 0.5: 1, 2: 2, 3: 2}),
        ('die = "d5"\nshape = "cube"\nfaces = [1, 2, "reroll", 3, 4, 5]', dict.fromkeys(range(1, 6), 1)),
        ('die = "d10"\nfaces = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]', dict.fromkeys(range(1, 11), 1)),
    ],
)
def test_a_layout_file_names_the_die(judge, fields, fair):
    Path("own.toml").write_text(f"version = 1\n{fields}")
    result = judge({value: 20 * ways for value, ways in fair.items()}, die=Path("own.toml"))
    assert (result.chi_square, len(result.values)) == (pytest.approx(0), len(fair))


def test_so_many_more_rolls_would_reveal_a_face_of_one_die(judge):
    draw = np.random.default_rng(0)
    for name, others in (("d6", [1]), ("2d6", np.ones(6) / 6)):
        result = judge("\n".join(map(str, totals([D6] * (len(name) - 1), 100))), die=name)
        rolls, powers = 100 + result.more_rolls_roughly, []
        for face in range(6):
            odds = np.convolve(np.where(np.arange(6) == face, 1.25, 0.95) / 6, others)
            due = np.convolve(np.ones(6) / 6, others) * rolls
            powers.append(
                (stats.chisquare(draw.multinomial(rolls, odds, 3000), due, axis=1).pvalue < 0.05).mean()
            )
        assert min(powers) == pytest.approx(0.8, abs=0.05)
        assert 100 + result.more_rolls == pytest.approx(25 * rolls, rel=0.1)


def test_a_doubt_says_how_many_rolls_would_confirm_it(judge):
    counts = np.array([95, 90, 92, 96, 94, 133])
    result = judge(dict(enumerate(counts.tolist(), start=1)), die="d6")
    excess = (stats.chisquare(counts).statistic - 5) / 600 * result.more_rolls
    assert result.verdict == "suspect"
    assert stats.ncx2.sf(stats.chi2.isf(0.05, 5), 5, excess) == pytest.approx(0.8, abs=0.02)
    settled = judge(dict(enumerate((3 * counts).tolist(), start=1)), die="d6")
    assert (settled.verdict, settled.more_rolls, settled.flaw) == ("biased", 0, None)


def simulated(die, **flaw):
    """The counts, and the values on the top and the bottom face as `simulate` poses the die."""
    rests = fab.simulate(die, throws=4000, **flaw).rests
    by_height = sorted(rests, key=lambda rest: rest.down[2])
    return {rest.value: rest.count for rest in rests}, by_height[0].value, by_height[-1].value


@pytest.mark.parametrize("die", ["d6", "d20"])
def test_a_simulated_flaw_is_found_where_it_was_put(judge, die):
    counts, top, _ = simulated(die, shift=1)
    assert judge(counts, die=die, layout="balanced").flaw == fab.Flaw("heavy-side", top)
    counts, top, bottom = simulated(die, squash="5%")
    flaw = judge(counts, die=job(f'die = "{die}"')).flaw
    assert (flaw.kind, set(flaw.short_axis)) == ("short-axis", {top, bottom})
    assert judge(simulated(die)[0], die=die, layout="balanced").flaw.kind == "unclear"


def test_it_says_when_it_cannot_tell(judge, cli):
    assert judge(simulated("d4", shift=1)[0], die="d4", layout="balanced").flaw.kind == "either"
    assert "cannot tell" in " ".join(
        cli("rolls", "log.txt", "--die", "d4", "--layout", "balanced").out.split()
    )
    misread = dict.fromkeys(range(1, 21), 200) | {6: 400, 9: 0}
    assert judge(misread, die="d20", layout="balanced").flaw.kind == "neither"
