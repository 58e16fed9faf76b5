"""Roll logs as people save them."""

from collections import Counter
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy import stats

LABBY = [53222, 52118, 52465, 52338, 52244, 53285]  # Labby, Chance 22(4), 2009
SEEDED = settings(
    max_examples=100, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


def read(cli, text, *words, encoding="utf-8"):
    Path("log.csv").write_bytes(text.encode(encoding))
    return cli("rolls", "log.csv", "--json", *words)


def counts(run):
    assert run.status == 0, run.err
    return [value["count"] for value in run.json["values"]]


def table(row, head=""):
    return head + "".join(row(face, count) + "\n" for face, count in enumerate(LABBY, start=1))


@pytest.mark.parametrize(
    "text",
    [
        table("{},{}".format),
        table("{},{}".format, "Weldon's dice, 2009\n\nFace, Count\n") + "Total,315672\n",
        table("{1};{0}".format, "sep=;\nRolls;Value\n"),
        table("{}\t{:,}".format, "Augenzahl\tHäufigkeit\n"),
        table('{},"{:,}",16.7%'.format, "roll,times rolled,share\n"),
        table(lambda face, count: f"{face};{count:,}".replace(",", ".")),
        table(lambda face, count: f"{face},0;{count:_}".replace("_", "\N{NARROW NO-BREAK SPACE}")),
        table("{}: {:,}".format),
        table("Face {} = {}".format),
        table("| {} | {} |".format, "| value | n |\n|---|---|\n"),
        table(",{},{},,".format, ",,,,\n,value,count,,\n"),
        table("{};{}".format, "Face;Anzahl\n"),
        table('"{}","{}"'.format, '"face","count"\n'),
        table("{:E},{:E}".format),
        table("{1}".format, "count\n"),
        " ".join(map(str, LABBY)),
        "face,1,2,3,4,5,6\ncount," + ",".join(map(str, LABBY)),
    ],
)
def test_labbys_counts(cli, text):
    run = read(cli, text)
    assert counts(run) == LABBY
    assert (run.json["n"], round(run.json["chi_square"], 1)) == (315672, 24.7)
    assert run.json["p_value"] == pytest.approx(stats.chisquare(LABBY).pvalue)


@pytest.mark.parametrize(
    "text",
    [
        "3 1 3 6 2 3",
        "3, 1, 3,\n6, 2, 3,\n",
        "Rolls: 3 1 3 6 2 3",
        "roll\n3,0\n1,0\n3,0\n6,0\n2,0\n3,0",
        "# blue d6\nResults\n3.0\n1.0\n\n3.0\n6.0\n2.0\n3.0",
        "Roll,Result\n1,3\n2,1\n3,3\n4,6\n5,2\n6,3",
        "n,roll\n1,3\n2,1\n3,3\n4,6\n5,2\n6,3",
        "Roll #,Face,Notes\n1,3\n2,1,cocked\n3,3\n4,6\n5,2\n6,3\n7,\n8,",
        "".join(f"2024-03-0{day} 10:15,{roll}\n" for day, roll in enumerate([3, 1, 3, 6, 2, 3], start=1)),
        "３ １ ３ ٦ 2 3",  # noqa: RUF001
    ],
)
def test_lists(cli, text):
    assert counts(read(cli, text)) == [1, 1, 3, 0, 0, 1]


def test_a_value_never_rolled_still_counts(cli):
    run = read(cli, "\n".join(map(str, list(range(1, 20)) * 10)), "--die", "D20")
    assert counts(run) == [10] * 19 + [0]
    assert run.json["chi_square"] == pytest.approx(10)
    for value in run.json["values"][-2:]:
        assert value["interval"] == pytest.approx(
            stats.binomtest(value["count"], 190).proportion_ci(method="wilson"), abs=1e-8
        )


def test_what_so_few_rolls_could_detect(cli):
    change = read(cli, "1 2 3 4 5 6\n" * 100).json["detectable_relative"]
    excess = 600 / 6 * (change**2 + 5 * (change / 5) ** 2)
    assert stats.ncx2.sf(stats.chi2.isf(0.05, 5), 5, excess) == pytest.approx(0.8, abs=0.01)


def test_zero_is_ten_and_double_zero_a_hundred(cli):
    assert counts(read(cli, "0 9 0 1")) == [1, 0, 0, 0, 0, 0, 0, 0, 1, 2]
    assert counts(read(cli, "00 90 00 10 20")) == [1, 1, 0, 0, 0, 0, 0, 0, 1, 2]


@pytest.mark.parametrize(
    ("text", "words", "cause"),
    [
        ("", "", "no rolls"),
        ("1,2\n2,1\n3,3\n4,4\n5,2\n6,1", "", "--as counts"),
        ("1\n2\n7\n", "--die d6", "line 3: a d6 has no 7"),
        ("1\n2\nl\n4\n", "", "line 3"),
        ("1 2 3 4 5 6 I 2", "", "'1 2 3 4 5 6 I 2'"),
        ("4\n2.5\n", "", "line 2"),
        ("roll\nNaN\n1\n4", "", "line 2"),
        ("roll\n3\n#DIV/0!\n4", "", "line 3"),
        ("face,count\n#VALUE!,53\n2,52\n3,41", "", "line 2"),
        ("value,count\nn/a,5\n2,4\n3,4", "", "line 2"),
        ("value,count\n1,5\n2,-4", "", "line 3"),
        ("value,count\n1,5\n2,\n3,4", "", "line 3"),
        ("note,value\n,2\n,5\n,5", "--column 1", "no rolls"),
        ("value,count\n1,\n2,\n3,", "", "line 2 lacks a figure"),
        ("value,count\n1,5\n1,4", "", "lines 2 and 3"),
        ("value,count\n1,53,222\n2,52,118", "", "more cells"),
        ("value;count\n1;53.000\n2;52.000", "", "could mean"),
        ("roll,result\n1,2\n1,5\n3,3", "", "--column roll, or --column result"),
        ("die,roll\n1,2\n2,15\n1,2", "--column roll --each --die d6", "die 2: line 3"),
        ("1,4,4\n2,6,1\n3,2,2\n4,1,5", "", "--column"),
    ],
)
def test_doubt_is_refused_with_its_cause(cli, text, words, cause):
    run = read(cli, text, *words.split())
    assert run.status == 2
    assert "log.csv" in run.err
    assert cause in run.err


def test_the_user_settles_a_doubt(cli):
    pairs = "1,2\n2,1\n3,3\n4,4\n5,2\n6,1"
    assert counts(read(cli, pairs, "--as", "counts")) == [2, 1, 3, 4, 2, 1]
    assert counts(read(cli, pairs, "--as", "list")) == [2, 2, 1, 1]
    assert counts(read(cli, "red,blue\n1,2\n1,3\n3,3", "--column", "Blue")) == [0, 1, 2]


@SEEDED
@given(
    die=st.sampled_from([4, 6, 10, 20]).flatmap(
        lambda sides: st.tuples(st.just(sides), st.lists(st.integers(1, sides), min_size=1, max_size=40))
    ),
    form=st.sampled_from(["column", "row", "numbered", "counts"]),
    headed=st.booleans(),
    title=st.sampled_from(["", "Würfel", "My d20, March", "Test 3 of my dice", "骰子"]),
    separator=st.sampled_from([",", ";", "\t", " ", " , "]),
    ending=st.sampled_from(["\n", "\r\n", "\r", " \n\n"]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_way_of_saving_gives_the_same_tally(
    cli, die, form, headed, title, separator, ending, case, encoding
):
    sides, rolled = die
    head, rows = {
        "column": (["roll"], [[roll] for roll in rolled]),
        "row": (["rolls"], [rolled]),
        "numbered": (["throw", "value"], list(enumerate(rolled, start=1))),
        "counts": (["face", "count"], list(Counter(rolled).items())),
    }[form]
    lines = [title, *(separator.join(map(str, row)) for row in [head] * headed + rows)]
    run = read(cli, case(ending.join(lines)), "--die", f"d{sides}", encoding=encoding)
    if run.status == 2 and not headed and all(len(row) == 2 for row in rows):
        assert "--as" in run.err
    else:
        assert counts(run) == [rolled.count(face) for face in range(1, sides + 1)]


@SEEDED
@given(
    pieces=st.lists(
        st.sampled_from([*'0126,;\t \n\n."-:#x²', "value", "count", "total", "die", "roll", "000"]),
        max_size=25,
    ),
    words=st.sampled_from(["", "--die d6", "--as counts", "--as list", "--column 2", "--column value"]),
)
def test_any_text_gives_a_tally_or_a_message(cli, pieces, words):
    run = read(cli, "".join(pieces), *words.split())
    assert run.status == 2 or sum(counts(run)) == run.json["n"]


def test_a_long_log_on_one_line(cli):
    assert counts(read(cli, "1 2 3 4 5 6 " * 12_000)) == [12_000] * 6
