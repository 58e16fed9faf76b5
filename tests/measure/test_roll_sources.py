"""Several dice in one log, chats with dice bots, and spreadsheets."""

import datetime
import random
import re
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from odf import opendocument, table
from odf import text as odf_text
from scipy import stats
from sweeps import long

import fab

DRAW = random.Random(3)
RED, BLUE = DRAW.choices(range(1, 7), k=120), DRAW.choices(range(1, 7), [1, 1, 1, 1, 1, 4], k=120)
D20 = DRAW.choices(range(1, 21), k=120)
PAIRS = list(zip(RED, BLUE, strict=True))


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def judge(text, **options):
    Path("log.txt").write_text(text, encoding="utf-8")
    return fab.rolls("log.txt", **options)


def tallies(result):
    return [{each.value: each.count for each in die.values if each.count} for die in result.dice or [result]]


def rows(form, head=""):
    lines = (form.format(i=i, r=r, b=b, t=r + b, d=D20[i - 1]) for i, (r, b) in enumerate(PAIRS, start=1))
    return head + "\n".join(lines)


def counts(rolls, gap=","):
    return gap.join(str(rolls.count(face)) for face in range(1, 7))


def numbers_in(text):
    return len(re.findall(r"\d+(?:[.:/-]\d+)*", text))


def by_face(form, head):
    return head + "\n".join(form.format(v=v, r=RED.count(v), b=BLUE.count(v)) for v in range(1, 7))


@pytest.mark.parametrize(
    ("text", "each"),
    [
        (rows("{r},{b}", "Red die,Blue die\n"), False),
        (rows("{r},{b}", "D1,D2\n"), False),
        (rows("{r},{b},{t}", "Red,Blue,Both\n"), False),
        (rows("{i},{t},{r},{b}", "Wurf,Summe,Rot,Blau\n"), False),
        (rows("{r} {b} {t}"), True),
        (by_face("{r},{b},{v}", "red,blue,face\n"), False),
        (rows("{i};{r};{b};{t}", "Test of 2 dice\nthrow;Die 1;Die 2;Total\n"), False),
        (rows("{i}\t{r}\t{b}", "Roll\tred d6\tblue d6\n"), False),
        (rows("red,{r}\nblue,{b}", "die,roll\n"), False),
        (rows("1,{r}\n2,{b}", "die,result\n"), True),
        (rows("{r} {b}"), True),
        (rows("red: {r}\nblue: {b}"), True),
        (by_face("{v},{r},{b}", "face,red,blue\n"), False),
        (by_face("red,{v},{r}\nblue,{v},{b}", "die,face,count\n"), False),
        (f"die,1,2,3,4,5,6\nred,{counts(RED)}\nblue,{counts(BLUE)}", False),
    ],
    ids=lambda given: str(given)[:20],
)
@pytest.mark.parametrize("die", [None, "d6"])
def test_each_die_of_a_table_is_judged(text, each, die):
    result = judge(text, die=die, each=each)
    assert tallies(result) == [Counter(RED), Counter(BLUE)]
    assert ([die.uneven for die in result.dice], result.uneven, result.n) == ([False, True], True, 240)
    if result.read_as == "list":
        assert 240 + sum(entry.count for entry in result.passed_over) == numbers_in(text)


@pytest.mark.parametrize(
    "text", [rows("{r},{d}", "d6,d20\n"), rows("d6,{r}\nd20,{d}", "Die,Result\n"), rows("d6: {r}\nd20: {d}")]
)
def test_unlike_dice_are_known_by_their_names(text):
    assert tallies(judge(text)) == [Counter(RED), Counter(D20)]
    alone = judge(text, die="d20")
    assert (tallies(alone), alone.passed_over[-1].count) == ([Counter(D20)], 120)
    Path("set.toml").write_text('dice = ["d6", "d8", "d20"]')
    assert [die.flaw.kind for die in judge(text, die="set.toml").dice] == ["unclear"] * 2


def test_columns_that_were_named_are_still_one_die():
    assert tallies(judge(rows("{r},{b}", "red,blue\n"), column="red,blue")) == [Counter(RED + BLUE)]


def offered(text, **options):
    with pytest.raises(fab.InputError, match="which columns") as raised:
        judge(text, **options)
    return re.findall(r'--column ("[^"]+"|[\w,-]*\w)', str(raised.value))


def test_no_offered_answer_pools_a_sum_or_unlike_dice():
    table = rows("{r},{b},{t}", "Red,Dark blue,Both\n")
    assert offered(table, die="2d6") == ["Red", '"Dark blue"', "Both", '"Red,Dark blue"']
    assert tallies(judge(table, die="2d6", column="Both")) == [Counter(map(sum, PAIRS))]
    assert offered(rows("{r} {d}")) == ["1", "2"]
    alike = "\n".join(f"{one} {other} {one + other}" for one, other in zip(RED[::2], RED[1::2], strict=True))
    assert offered(alike) == ["1", "2", "3", "1-2"]
    with pytest.raises(fab.InputError, match="column 3 is the sum of other columns"):
        judge(table, column="1-3")


def test_dice_with_too_few_rolls_are_not_called_even(cli):
    judge(rows("{r},{d}", "d6,d20\n"))
    out = cli("rolls", "log.txt").out
    assert out.startswith("Of these 2 dice, 'd6' shows no bias; it is too soon to judge 'd20'.")
    assert re.search(r"verdict\nd6 .* even\nd20 .* too few\n", out)


def test_one_odd_die_among_many_is_no_proof(cli):
    odd, even = [10, 10, 10, 10, 10, 24], [12, 12, 12, 12, 12, 12]
    text = "die,1,2,3,4,5,6\n" + "".join(
        f"{name},{','.join(map(str, odd if name == 'a' else even))}\n" for name in "abcdefgh"
    )
    first, alone = judge(text).dice[0], stats.chisquare(odd).pvalue
    assert alone < 0.05
    assert (first.p_value, first.adjusted_p_value) == pytest.approx((alone, 8 * alone))
    assert cli("rolls", "log.txt").out.startswith("It is too soon to judge any of these 8 dice.")


CHATS = {
    "Avrae": "@Ann  :game_die:\n**Result**: 1d20 (**{d}**) + 5\n**Total**: {t}\n"
    "**Damage**: 2d6kh1 ({r}, ~~{b}~~) [fire] + 3 = `{t}`",
    "Avrae as shown": "Ann \u2014 Today at 9:15 PM\n!r 1d20+5\nResult: 1d20 ({d}) + 5\nTotal: {t}\n"
    "2d6mi2 ({r} -> 2, {b}) = {t}",
    "Dice Maiden": "Ann Request: `[1d20 + 2d6 + 5]` Roll: `[[{d}], [{r}, {b}]]` Result: `{t}` Reason: go {i}",
    "new Dice Maiden": "\U0001f3b2 **Ann** Request: `1d20 + 5` Roll: `[{d}]` = **{t}**\n"
    "\U0001f3b2 **Ann** Request: `2d6 k1` Roll: `[{r}, {b}]` ~~[{b}]~~ = **{r}**",
    "Rollem": "'swing', ` {t} ` \u27f5 [**{d}**] 1d20 + 5\n{r} \u27f5 [{r}, ~~{b}~~] 2d6dl1",
    "Roll20": "Ann:rolling 1d20+5\n(\n{d}\n)+5\n= {t}\nrolling 2d6kh1\n(\n{r}\n+\n{b}\n)\n=\n{t}",
    "Roll20 inline": "Rolling 1d20cs>20 + 3[CHA] + 2d6 = ({d})+3+({r}+{b})",
    "Foundry": "[3/1/2024, 9:15:02 PM] Ann\n{t}\n1d20 + 5 = {d} + 5 = {t}\n---------------------------\n"
    "1d6[fire] + 1d6 - 1 = {r} + {b} - 1 = {t}",
    "others": "1d20+5: [{d}]+5 = {t}\n2d6: [{r}, {b}] = {t}",
}


@pytest.mark.parametrize("bot", CHATS)
def test_a_chat_gives_the_natural_dice(bot):
    text = rows(CHATS[bot])
    result = judge(text)
    assert tallies(result) == [Counter(D20), Counter(RED + BLUE)]
    assert 360 + sum(entry.count for entry in result.passed_over) == numbers_in(text)
    assert tallies(judge(text, die="d20")) == [Counter(D20)]


def test_a_chat_gives_the_sum_that_is_asked_for():
    sums = [Counter(map(sum, PAIRS))]
    assert tallies(judge(rows("Result: 2d6 ({r}, {b}) + 4"), die="2d6")) == sums
    assert tallies(judge(rows("2d6 + 4 = {t} + 4 = 99"))) == sums
    assert tallies(judge("Ann Request: 4df Roll: [+, -,  , +] = 1")) == [{1: 2, 0: 1, -1: 1}]


@pytest.mark.parametrize(
    "hiding",
    [
        "rolling 2d6\n(4+2+5)\n=11",
        "rolling 4dF\n(+ - + 0 +)\n=2",
        "Result: 1d20 (4, 9) + 1",
        "2d6: [4, 2, 5] = 11",
        "11 \u27f5 [4, 2, 5] 2d6",
        "Ann Request: [2d6] Roll: [4, 2, 5] Result: 11",
        "2d20kh + 5 = 19 + 5 = 24",
        "Ann Request: [1d20 r1] Roll: [7] Result: 7",
        "rolling 1d20!!\n(27)\n= 27",
    ],
)
def test_a_roll_that_hides_a_die_or_belies_its_formula_is_reported(hiding):
    result = judge(f"1d20 + 5 = 3 + 5 = 8\n{hiding}")
    assert (result.n, result.passed_over[-1].lines) == (1, (2,))
    with pytest.raises(fab.InputError, match="do not show each die"):
        judge(hiding)


@pytest.mark.parametrize("gap", ["\n", " "])
@pytest.mark.parametrize("shown", ["+ + - + 0 + +", "++-+0++", "+ - 0 +", "1+-1+0+1"])
def test_the_signs_that_join_fate_dice_are_no_rolls(shown, gap):
    assert tallies(judge(f"rolling 4dF{gap}({shown}){gap}= 1")) == [{1: 2, 0: 1, -1: 1}]


@pytest.mark.parametrize(
    "text",
    [
        "rolling 2d6!\n(6+2+5)\n=13",
        "Ann Request: [2d6 e6] Roll: [6, 5, 2] Result: 13",
        "Result: 2d6ro6 (6, 2, 5)",
    ],
)
def test_a_rule_may_add_dice_to_the_formula(text):
    assert tallies(judge(text)) == [{2: 1, 5: 1, 6: 1}]


@pytest.mark.parametrize("title", ["Rolling my d20 (2024)", "1d20 (16)"])
def test_a_title_does_not_make_a_chat(title):
    assert tallies(judge(rows("Ann: {d}", f"{title}\n"))) == [Counter(D20)]


@pytest.mark.parametrize(
    "form", ["{} \u2014 Today at 9:00 PM\n1d6: [{}] = 1\n", "[9:00] {}: 1d6: [{}] = 1\n"]
)
def test_two_peoples_unlike_rolls_in_a_chat_are_not_pooled(form):
    pairs = zip([1, 1, 2, 2, 3, 4] * 30, [3, 4, 5, 5, 6, 6] * 30, strict=True)
    text = "".join(form.format("Ann", one) + form.format("Bob", other) for one, other in pairs)
    with pytest.raises(fab.InputError, match=r"one die, or several.*'Ann', 'Bob'"):
        judge(text)
    assert [(die.name, die.verdict) for die in judge(text, each=True).dice] == [
        ("Ann d6", "biased"),
        ("Bob d6", "biased"),
    ]
    assert judge(text, one_die=True).verdict == "even"


def test_counts_may_come_before_their_values():
    result = judge(
        "".join(f"{count:7} {value}\n" for value, count in enumerate([99, 94, 98, 109, 101, 91], 1))
    )
    assert (result.die, result.n) == ("d6", 592)


def test_the_header_that_pandas_gives_a_list_is_no_roll():
    result = judge(",0\n" + "".join(f"{throw},{throw * 7 % 20 + 1}\n" for throw in range(200)))
    assert (result.die, result.n) == ("d20", 200)


def test_a_bot_that_names_no_dice_is_warned_of():
    result = judge(rows("Ann Roll: [{d}] Result: {t}"))
    assert tallies(result) == [Counter(D20)]
    assert "dice-unnamed" in [finding.code for finding in result.findings]


def xlsx(sheets):
    book = openpyxl.Workbook()
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append(row)
    book.save("log.xlsx")
    return "log.xlsx"


def ods(sheets, repeats=1):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, cells in sheets.items():
        sheet = table.Table(name=name, parent=book.spreadsheet)
        for values in cells:
            row = table.TableRow(numberrowsrepeated=repeats, parent=sheet)
            for value in values:
                kind = (
                    {"valuetype": "float", "value": value}
                    if isinstance(value, int)
                    else {"valuetype": "string"}
                )
                cell = table.TableCell(numbercolumnsrepeated=min(repeats, 1000), parent=row, **kind)
                odf_text.P(text=str(value or ""), parent=cell)
    book.save("log.ods")
    return "log.ods"


@pytest.mark.parametrize("save", [xlsx, ods])
def test_a_spreadsheet_reads_as_its_cells_do(save):
    day = datetime.date(2024, 3, 1)
    cells = [["My dice"], [None], [None, "Date", "red", "blue", "Notes"]]
    cells += [[None, day, *pair, 'off the "table",\n2 times' * (pair == (1, 1))] for pair in PAIRS]
    assert tallies(fab.rolls(save({"Rolls": cells, "Notes": [["Made in 2024"]]}))) == [
        Counter(RED),
        Counter(BLUE),
    ]


def test_several_sheets_are_asked_about():
    file = xlsx({"Red": [[roll] for roll in RED], "Blue": [[roll] for roll in [*BLUE, 7]]})
    with pytest.raises(fab.InputError, match="--sheet Red, --sheet Blue, or --each"):
        fab.rolls(file)
    red = fab.rolls(file, sheet="red")
    assert (tallies(red), red.passed_over[0].count) == ([Counter(RED)], 121)
    with pytest.raises(fab.InputError, match="Blue: line 121: a d6 has no 7"):
        fab.rolls(file, die="d6", each=True)


def test_each_also_answers_for_a_column_within_a_sheet():
    owned = [["owner", "roll"], *(["Ann", roll] for roll in RED), *(["Bob", roll] for roll in BLUE)]
    result = fab.rolls(xlsx({"Old": owned, "New": [[roll] for roll in RED]}), each=True)
    assert [die.name for die in result.dice] == ["Old, Ann", "Old, Bob", "New"]


def far_apart(corner):
    book = openpyxl.Workbook()
    book.active["A1"], book.active[corner] = 1, 2
    book.save("log.xlsx")
    return "log.xlsx"


def bomb():
    with zipfile.ZipFile("log.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(101_000_000))
    return "log.xlsx"


def renamed():
    Path("log.ods").write_text("1 2 3")
    return "log.ods"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (bomb, "unpacks to more than the limit of 100 MB"),
        (lambda: far_apart("XFD1048576"), "too far apart"),
        long(lambda: far_apart("CV1000000"), "too far apart"),
        (lambda: ods({"Rolls": [[1]]}, repeats=3000), "too many"),
        (renamed, "cannot be read as a spreadsheet"),
    ],
)
def test_a_spreadsheet_past_the_limits_is_refused(make, cause):
    with pytest.raises(fab.InputError, match=cause):
        fab.rolls(make())


def test_a_heading_that_holds_a_dies_name_is_that_dies(tmp_path):
    loaded = [1, 1, 1, 2, 3, 6]
    job = f'[[dice]]\ndie = "d6"\nname = "red"\n[[dice]]\ndie = "d6"\nname = "blue"\nvalues = {loaded}\n'
    (tmp_path / "a.toml").write_text(job)
    reds, blues = np.random.default_rng(1).permuted([[1, 2, 3, 4, 5, 6] * 50, loaded * 50], axis=1)
    rows = "".join(f"{red},{blue}\n" for red, blue in zip(reds, blues, strict=True))
    (tmp_path / "log.csv").write_text("red d6,blue d6\n" + rows)
    for only, names in (("red", ["red"]), (None, ["red", "blue"])):
        judged = fab.rolls(tmp_path / "log.csv", die=tmp_path / "a.toml", only=only)
        assert [(die.die, die.n, die.chi_square) for die in judged.dice or [judged]] == [
            (name, 300, 0) for name in names
        ]


MONDAY, TUESDAY = [30, 20, 19, 19, 19, 13], [28, 22, 19, 19, 20, 12]
BESIDE = "face,mon,tue\n" + "".join(f"{face + 1},{MONDAY[face]},{TUESDAY[face]}\n" for face in range(6))
BELOW = f"face,1,2,3,4,5,6\nmon,{str(MONDAY)[1:-1]}\ntue,{str(TUESDAY)[1:-1]}\n"
DAYS = (("mon", MONDAY), ("tue", TUESDAY))
BY_DAY = "day,face,count\n" + "".join(
    f"{day},{face + 1},{counts[face]}\n" for day, counts in DAYS for face in range(6)
)


@pytest.mark.parametrize(
    ("text", "options"),
    [*((text, {"one_die": True}) for text in (BESIDE, BELOW, BY_DAY)), (BESIDE, {"column": "mon,tue"})],
)
def test_counts_of_one_die_are_added_up(text, options, tmp_path):
    (tmp_path / "a.csv").write_text(text)
    assert [value.count for value in fab.rolls(tmp_path / "a.csv", **options).values] == [
        58,
        42,
        38,
        38,
        39,
        25,
    ]


def test_strokes_of_a_tally_are_not_taken_for_a_number(tmp_path):
    (tmp_path / "a.csv").write_text(
        "face,tally\n" + "".join(f"{face},{'1' * (face + 3)}\n" for face in range(1, 7))
    )
    with pytest.raises(fab.InputError, match="strokes of a tally"):
        fab.rolls(tmp_path / "a.csv")


def test_a_sheet_that_is_asked_for_must_be_the_one_that_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "blue"
    for roll in [1, 2, 3, 4, 5, 6] * 10:
        book.active.append([roll])
    book.create_sheet("red")
    book.save(tmp_path / "a.xlsx")
    assert fab.rolls(tmp_path / "a.xlsx", sheet="blue").n == 60
    with pytest.raises(fab.InputError, match="no sheet 'red' with anything on it"):
        fab.rolls(tmp_path / "a.xlsx", sheet="red")


def test_a_heading_that_only_ends_in_a_dies_name_is_not_that_dies(tmp_path):
    job = '[[dice]]\ndie = "d6"\nname = "red"\n[[dice]]\ndie = "d6"\nname = "dark-red"\n'
    (tmp_path / "a.toml").write_text(job)
    rolls = np.random.default_rng(1).integers(1, 7, (60, 2))
    np.savetxt(tmp_path / "a.csv", rolls, "%d", ",", header="red,dark red", comments="")
    assert [die.die for die in fab.rolls(tmp_path / "a.csv", die=tmp_path / "a.toml").dice] == [
        "red",
        "dark-red",
    ]
