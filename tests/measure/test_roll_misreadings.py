"""Logs in which a biased die could pass for a fair one, or a fair one for a biased one."""

import random
from collections import Counter
from pathlib import Path

import pytest
from scipy import stats

import fab

CASES = Path(__file__).parent / "cases"
DRAW = random.Random(5)
# Each is biased, and together they are even.
HIGH, LOW = (DRAW.choices(range(1, 7), odds, k=300) for odds in ([1, 2, 2, 2, 2, 3], [3, 2, 2, 2, 2, 1]))


@pytest.fixture
def read(tmp_path):
    def call(text, **options):
        (tmp_path / "log.txt").write_text(text, encoding="utf-8")
        return fab.rolls(tmp_path / "log.txt", **options)

    return call


def tallies(result):
    return [{each.value: each.count for each in die.values if each.count} for die in result.dice or [result]]


def spaced(rolls):
    return " ".join(map(str, rolls))


def test_a_d20_with_no_20_is_asked_about():
    with pytest.raises(fab.InputError, match=r"which die is this\?.*--die d20, or --die d19"):
        fab.rolls(CASES / "never-20.txt")
    assert fab.rolls(CASES / "never-20.txt", die="d20").verdict == "biased"


@pytest.mark.parametrize(
    ("die", "values"),
    [
        *((f"d{sides}", range(1, sides + 1)) for sides in (3, 4, 6, 8, 10, 12, 20, 30, 100)),
        ("d10", range(10)),
        ("d100", range(100)),
        ("d00", range(0, 100, 10)),
        ("dF", range(-1, 2)),
    ],
)
@pytest.mark.parametrize("missing", [0, 1, -1])
def test_a_value_that_never_comes_up_is_never_fair(read, die, values, missing):
    shown = [value for value in values if value != values[missing]]
    text = spaced(shown * 22)  # the others are so even that the chi-square test alone would pass some
    if die != "dF" or missing != 1:
        assert read(text, die=die).verdict == "biased"
    try:
        assert read(text).verdict == "biased"
    except fab.InputError as question:
        assert "--die" in str(question)


@pytest.mark.parametrize(
    ("head", "form"), [("My d12\n", "{}"), ("Roll (d12)\n", "{}"), ("die,roll\n", "d12,{}"), ("", "d12: {}")]
)
def test_the_die_that_a_log_mentions_is_the_one_judged(read, head, form):
    result = read(head + "\n".join(map(form.format, list(range(1, 11)) * 20)))
    assert (result.die, result.verdict) == ("d12", "biased")
    assert "never came up: 11, 12" in result.findings[0].message


def test_two_sets_are_two_dice():
    result = fab.rolls(CASES / "two-sets.csv")
    assert [(die.die, die.verdict) for die in result.dice] == [("d6", "biased")] * 2
    assert fab.rolls(CASES / "two-sets.csv", one_die=True).verdict == "even"


def two_dice(form, head="", names=("amber", "jade")):
    """`first` is the die's name on its first row only, as a merged cell is saved."""
    rows = (
        form.format(name=name, first="" if at else name, roll=roll)
        for name, rolls in zip(names, (HIGH, LOW), strict=True)
        for at, roll in enumerate(rolls)
    )
    return head + "\n".join(rows)


@pytest.mark.parametrize(
    "text",
    [
        two_dice("{name},d6,{roll}", "owner,die,result\n"),
        two_dice("{roll},{name}", "result,batch\n", (7, 3)),
        two_dice("{name};{roll}", "Farbe;Wurf\n"),
        two_dice("{first},{roll}", "mould,roll\n"),
        two_dice("{roll},{name}", "roll,notes\n"),
        two_dice("{name},{roll}", "date,roll\n", ("2024-03-01", "2024-03-02")),
        two_dice("{name},{roll}"),
        two_dice("{name}: {roll}"),
        f"amber: {spaced(HIGH)}\njade: {spaced(LOW)}",
        f"amber\n{spaced(HIGH)}\njade\n{spaced(LOW)}",
        "\n".join(map(str, ["Amber:", *HIGH, "Jade:", *LOW])),
    ],
    ids=lambda text: text[:20],
)
def test_dice_that_are_even_only_together_are_not_pooled_unasked(read, text):
    with pytest.raises(fab.InputError, match=r"one die, or several\?.*--each.*--one-die"):
        read(text)
    assert tallies(read(text, each=True)) == [Counter(HIGH), Counter(LOW)]
    assert tallies(read(text, one_die=True)) == [Counter(HIGH + LOW)]


def test_picking_the_column_of_rolls_does_not_pool_dice_that_differ(read):
    with pytest.raises(fab.InputError, match="'owner' may tell dice apart"):
        read(two_dice("{name},{roll}", "owner,roll\n"), column="roll")


def test_each_adjusted_p_value_goes_to_its_die(read):
    counts = {"a": [20, 20, 20, 20, 20, 34], "b": [20, 21, 20, 22, 20, 27], "c": [20, 20, 20, 20, 20, 60]}
    result = read("die 1 2 3 4 5 6\n" + "\n".join(f"{name} {spaced(row)}" for name, row in counts.items()))
    a, b, c = (stats.chisquare(row).pvalue for row in counts.values())
    assert 3 * c < 2 * a < b
    assert [die.adjusted_p_value for die in result.dice] == pytest.approx([2 * a, b, 3 * c])
    assert [die.name for die in result.dice if die.uneven] == ["c"]


def test_quoted_rolls_are_not_counted_again():
    result = fab.rolls(CASES / "chat-quoted.txt")
    assert (result.n, result.uneven) == (200, False)
    assert "in a quoted message" in [entry.reason for entry in result.passed_over]


@pytest.mark.parametrize(
    "reply",
    [
        "> {}", ">> {}", "  >{}", "Pat: > {}", "[20:01] <Pat> > {}", "&gt; {}", "Replying to Bot: {}",
        ">>> look\n{}\n", "[quote=Bot]\n{}\n[/quote]", 'Pat: "{}" no way',
    ],
)  # fmt: skip
@pytest.mark.parametrize(
    "roll", ["Result: 1d20 ({}) + 3", "Request: [1d20] Roll: [{}] Result: 9", "9 \u27f5 [{}] 1d20"]
)
def test_a_quote_of_any_kind_is_left_out(read, roll, reply):
    chat = [f"<Bot> {roll.format(4)}", reply.format(roll.format(4)), roll.format(9)]
    assert tallies(read("\n".join(chat))) == [{4: 1, 9: 1}]


def test_sets_belong_to_their_own_request(read):
    result = fab.rolls(CASES / "chat-sets.txt")
    assert [(die.die, die.n) for die in result.dice] == [("d20", 200), ("d6", 160)]
    stray = read("Request: `1d20` Roll: `[17]` = 17\nSet 2: Roll: `[3]` = 3\nSet 3: Roll: `[4]` = 4")
    assert tallies(stray) == [{17: 1}]
