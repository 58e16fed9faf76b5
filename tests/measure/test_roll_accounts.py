"""Logs with other numbers among the rolls: each number is taken or reported, or the log is questioned."""

import random
import re
from collections import Counter
from itertools import product
from pathlib import Path

import pytest

import fab

CASES = Path(__file__).parent / "cases"
NAMES = ("Ann", "Bob", "Mary Jo", "Zoë")


def thrown(sides=6, count=60, seed=1):
    return random.Random(seed).choices(range(1, sides + 1), k=count)


def tally(result):
    return {value.value: value.count for value in result.values if value.count}


@pytest.fixture
def read(tmp_path):
    def call(text, **options):
        (tmp_path / "log.txt").write_text(text, encoding="utf-8")
        return fab.rolls(tmp_path / "log.txt", **options)

    return call


def each(form, head="", foot=""):
    """A line for each roll. `i` numbers the throw, `s` the sitting, and `j` the throw within it."""

    def write(rolls):
        lines = (
            form.format(r=r, i=i + 1, s=i // 20 + 1, j=i % 20 + 1, who=NAMES[i % 4], t=r + 3, m=i % 60)
            for i, r in enumerate(rolls)
        )
        return head + "\n".join(lines) + foot

    return write


def in_rows(form, separator=" ", width=20, head="", foot=""):
    def write(rolls):
        rows = [separator.join(map(str, rolls[i : i + width])) for i in range(0, len(rolls), width)]
        lines = (form.format(row=row, s=s + 1, who=NAMES[s % 4]) for s, row in enumerate(rows))
        return head + "\n".join(lines) + foot

    return write


def sometimes(form, usual="{r}", head=""):
    return lambda rolls: head + "\n".join((usual if i % 7 else form).format(r=r) for i, r in enumerate(rolls))


def numbers_in(text):
    return len(re.findall(r"\d+(?:[.:/-]\d+)*", text))


@pytest.mark.parametrize(
    "name",
    [
        "player-names.txt", "word-before.txt", "numbered-sets.txt", "remarks.txt", "number-roll.csv",
        "note-two-lines.csv", "hash-numbered.txt", "brackets.txt", "modifier.csv",
    ],
)  # fmt: skip
@pytest.mark.parametrize("die", [None, "d6"])
def test_the_same_sixty_rolls(name, die):
    result = fab.rolls(CASES / name, die=die)
    assert (result.die, result.n, result.chi_square) == ("d6", 60, pytest.approx(5.8))
    assert 60 + sum(entry.count for entry in result.passed_over) == numbers_in((CASES / name).read_text())


@pytest.mark.parametrize("die", [(), ("--die", "d20")])
def test_a_row_of_counts_is_questioned(cli, die):
    run = cli("rolls", CASES / "tally-row.csv", *die)
    assert (run.status, "--as counts or --as list" in run.err) == (2, True)
    counted = cli("rolls", CASES / "tally-row.csv", *die, "--as", "counts", "--json").json
    assert (counted["n"], round(counted["chi_square"], 2)) == (322, 8.31)
    assert cli("rolls", CASES / "tally-row.csv", *die, "--as", "list", "--json").json["n"] == 20


def test_the_summary_says_what_was_passed_over(cli):
    run = cli("rolls", CASES / "numbered-sets.txt")
    assert "3 other numbers passed over" in " ".join(run.out.split())
    assert "3 in a label (lines 1 to 3)" in " ".join(run.err.split())


CLEAR = {
    **{
        form: each(form)
        for form in (
            "{i}. {r}", "{i}) {r}", "({i}) {r}", "#{i} {r}", "#{i},{r}", "# {i}: {r}", "{i}: {r}",
            "{i} - {r}",
            "{i} -> {r}", "{i}\t{r}", "Roll {i}: {r}", "Roll #{i} = {r}", "Throw {i} {r}", "{j}. {r}",
            "{j} {r}", "{who}: {r}", "{who} rolled a {r}", "Player {s},{r}",
            "Day {s}: {r}", "- {r}", "* {r}", "1d20: {r}", "d20 {r}",
            "[10:{m:02}] {who}: {r}", "10:{m:02} {r}", "25/12/2024 9:{m:02} PM,{r}", "3 Mar 2024;{r}",
            "2024-03-01T10:{m:02}:00Z {r}", "{r} // try {i}", "{r}\t# {i}", "{r} (try {i})", "Rolled {r}",
        )
    },
    **{
        head: each(form, head + "\n")
        for head, form in {
            "No.,Roll": "{i},{r}", "Number;Roll": "{j};{r}", "#,roll": "{i},{r}", "roll,d20": "{i},{r}",
            "throw,die": "{i},{r}",
            "roll,bonus,total": "{r},3,{t}", "roll total": "{r}", "date,roll": "2024-03-0{s},{r}",
            "Sides,20\nDate,2024-03-01\n\nthrow,result": "{i},{r}",
        }.items()
    },
    **{
        f"{form} by '{separator}'": in_rows(form, separator)
        for form, separator in product(
            (
                "{who}: {row}", "{who} {row}", "Set {s}: {row}", "Set {s} {row}", "Day {s}\n{row}",
                "{s}) {row}",
                "{s}: {row}", "{who}\n{row}", "[{row}]", "({row}),", "{row} # set {s}", "{row} (20 rolls)",
                "{who} (go {s}): {row}", "2024-03-0{s}: {row}", "rolls = [{row}]", "[{s}] {row}", "{row}.",
            ),
            (" ", ", ", ",", "\t", ";"),
        )
    },
    "days without a year": in_rows("{s} March\n{row}"),
    "row totals": lambda rolls: "\n".join(
        str([*rolls[i : i + 5], sum(rolls[i : i + 5])]) for i in range(0, 60, 5)
    ),
    "a short first set": lambda rolls: f"Ann: {rolls[:2]}\nBob: {rolls[2:30]}\nCy: {rolls[30:]}",
    "sets down a column": lambda rolls: "\n".join(
        f"Set {i // 20 + 1}: " * (i % 20 == 0) + str(r) for i, r in enumerate(rolls)
    ),
    "dashes": in_rows("{row}", "-"),
    "json": in_rows('{{"rolls": [{row}]}}', ", ", 60),
    "five a line": in_rows("{row}", " ", 5, "60 rolls of my 16 mm die\n", "\nTotal: 60\nMean = 3.5"),
    "two a line": in_rows("{row}", ",", 2),
    "facts": each("{r}", "Die: d20\nSides: 20\nTest 3\n", "\n60 rolls"),
    "notes in brackets": sometimes("{r} (fell off 2 times)"),
    "struck out": sometimes("#4\n{r}"),
    "ragged notes": sometimes("{r},fell off 2 times", head="roll,note\n"),
    "a note on the best roll": lambda rolls: "roll,note\n" + "\n".join(
        f"{r},{'crit' if r == max(rolls) else ''}" for r in rolls
    ),
}  # fmt: skip


@pytest.mark.parametrize("form", CLEAR)
def test_rolls_are_told_from_the_numbers_about_them(read, form):
    for sides, named, seed in ((6, False, 0), (6, True, 1), (20, False, 2), (20, True, 0)):
        rolls = thrown(sides, seed=seed)
        text = CLEAR[form](rolls)
        result = read(text, die=f"d{sides}" if named else None)
        assert tally(result) == Counter(rolls)
        if form != "dashes":
            assert 60 + sum(entry.count for entry in result.passed_over) == numbers_in(text)
        assert ("passed-over" in {finding.code for finding in result.findings}) == bool(result.passed_over)


@pytest.mark.parametrize(
    ("head", "form"),
    [
        ("", "{s},{r}"), ("", "{s};{j};{r}"), ("", "{who},{r}"), ("", "{r},{who}"), ("", "{i},{who},{r}"),
        ("session,roll,total\n", "{s},{r},{t}"), ("player,roll,bonus,total\n", "{who},{r},3,{t}"),
        ("Roll (d6)\tTable\n", "{r}\t{s}"), ("Sitzung;Wurf\n", "{s};{r}"), ("roll,n\n", "{r},{s}"),
    ],
)  # fmt: skip
def test_a_column_that_could_tell_dice_apart_is_asked_about(read, head, form):
    text = each(form, head)(thrown())
    with pytest.raises(fab.InputError, match=r"may tell dice apart.*--each.*--one-die"):
        read(text)
    assert tally(read(text, one_die=True)) == Counter(thrown())
    assert [die.n for die in read(text, each=True, die="d6").dice] == (
        [15] * 4 if "who" in form else [20] * 3
    )


def test_counts_under_spelled_out_values_are_asked_about(read):
    text = "Ones: 12\nTwos: 9\nThrees: 11\nFours: 8\nFives: 10\nSixes: 14"
    with pytest.raises(fab.InputError, match="--as counts or --as list"):
        read(text)
    assert tally(read(text, read_as="counts")) == {1: 12, 2: 9, 3: 11, 4: 8, 5: 10, 6: 14}


@pytest.mark.parametrize(
    "form",
    [
        "{v}: {n}", "{v}:{n}", "{v}s: {n}", "{v}'s = {n}", "{v} - {n}", "Face {v}: {n} times",
        "{v}: {n} (16%)", "{v} {n} 16.7%", "{v} x {n}", "Side {v},{n}", '"{v}": {n},',
    ],
)  # fmt: skip
@pytest.mark.parametrize("die", [None, "d6"])
def test_counts_however_typed(read, form, die):
    counts = dict(enumerate((12, 9, 11, 8, 10, 14), start=1))
    text = "\n".join(form.format(v=v, n=n) for v, n in counts.items())
    assert tally(read(text, die=die)) == counts
    assert tally(read(str(counts), die=die)) == counts


@pytest.mark.parametrize(
    ("write", "count"),
    [
        (each("{r},{t}"), 60),
        (each("{r},3"), 60),
        (each("{r},{i}"), 60),
        (each("1,{r}"), 60),
        (each("{r},3,{t}", "roll,modifier,result\n"), 60),
        (each("{r},{t}", "Wurf,Summe\n"), 60),
        (each("{i},{r}"), 6),
        (each("{i},{r}", "number,rolls\n"), 60),
        (in_rows("{s} {row}"), 60),
        (in_rows("{s} {row}", " ", 4), 60),
        (in_rows("Satz {s} {row}"), 60),
        (in_rows("{row}", ",", 3, "first,second,third\n"), 60),
        (in_rows("{s},{row}", ",", 3, "roll,red,green,blue\n"), 60),
    ],
)
def test_a_question_has_an_answer_that_gives_the_rolls(read, write, count):
    rolls = thrown(count=count)
    try:
        answers = [tally(read(write(rolls)))]
    except fab.InputError as question:
        offered = [{"read_as": form} for form in re.findall(r"--as (list)", str(question))]
        offered += [{"column": places} for places in re.findall(r"--column (\w(?:[,-]?\w)*)", str(question))]
        answers = [tally(read(write(rolls), die="d100", **option)) for option in offered]
    assert Counter(rolls) in answers


@pytest.mark.parametrize(
    "line",
    [
        "4 or 5",
        "six",
        "4?",
        "4 (3)",
        "3x6",
        "l",
        "then 4 fell off 2",
        "reroll 3",
        "3 4 l",
        "?",
        "4/5",
        "6 x3",
        "6 (x3)",
        "4 + 3",
        "4 cocked",
        "crit",
    ],
)
def test_a_line_that_may_hold_a_roll_is_never_dropped(read, line):
    with pytest.raises(fab.InputError, match="line 31"):
        read("\n".join(map(str, [*thrown(count=30), line, *thrown(count=30)])))


def test_odd_cells_of_a_table_without_a_header(read):
    assert read("face,1,2,3,4,5,6,total\ncount,12,9,11,8,10,10,60").n == 60
    assert tally(read("Ann 1: 3 4\nAnn 2: 5 6")) == {3: 1, 4: 1, 5: 1, 6: 1}
    with pytest.raises(fab.InputError, match="line 61: does '3,about 2' hold rolls"):
        read(each("{s},{r}", foot="\n3,about 2")(thrown()))


@pytest.mark.parametrize("text", ["Weight: 5\nRolls: 1 2 6", "Rolls: 1 2 6\nWeight: 5"])
def test_a_lone_figure_among_sets_is_questioned(read, text):
    with pytest.raises(fab.InputError, match="Weight: 5"):
        read(text)
    assert read(text.replace("Weight", "# Weight")).n == 3


@pytest.mark.long
def test_plain_grids_of_rolls_are_seldom_questioned(read):
    questioned = 0
    for seed, width in product(range(40), (2, 3, 5, 10, 20)):
        rolls = thrown((6, 20)[seed % 2], 100, seed)
        try:
            assert tally(read(in_rows("{row}", " ", width)(rolls))) == Counter(rolls)
        except fab.InputError:
            questioned += 1
    assert questioned <= 1


def test_a_column_of_plain_text_is_taken_or_refused(read):
    assert tally(read("1 2\n3 4\n3 4", column="2")) == {2: 1, 4: 2}
    for text, column in (("1\n2\n3", "2"), ("1\n2\n3", "blue"), ("1 2 3 4", "2")):
        with pytest.raises(fab.InputError, match="no column"):
            read(text, column=column)


def test_a_first_row_with_a_figure_in_its_name_is_not_taken_for_a_title(read):
    rows = [f"{'Bob' if place else 'Zoë 2'};{roll};groß" for place, roll in enumerate(thrown())]
    assert tally(read("\n".join(["Spieler;Würfel;Größe", *rows]), one_die=True)) == Counter(thrown())
