"""A spreadsheet is a job."""

import shutil
import zipfile

import openpyxl
import pytest
from sheets import FACES, as_csv, dice_in, save

import fab
from fab._base.resources import bundled
from fab._job.job_writer import job_text
from fab._job.label_kinds import OneLabel
from fab._job.resolving import resolve
from fab._job.sheets.faces import face_label
from fab._job.sources import job_of_file

HEADER = ["Die", "Copies", "Size", *FACES]
CLEAN = [
    HEADER,
    ["Épée", 3, 16.5, "sword", "2 swords", "", "Raté", "sword, shield", "Roll\nagain"],
    ["Pièces", 2, "", 0, 1, 1.5, 2, 2, -1],
]
GERMAN = [[str(cell).replace(".", ",") for cell in row] for row in CLEAN]
SAVED = {
    "semicolons": as_csv(GERMAN, ";").encode(),
    "decimal commas in quotes": as_csv(GERMAN).encode(),
    "tabs, in UTF-16": as_csv(CLEAN, "\t").encode("utf-16"),
    "Windows-1252": as_csv(GERMAN, ";").encode("cp1252"),
    "a byte-order mark": as_csv(CLEAN).encode("utf-8-sig"),
    "accents apart": as_csv(CLEAN).replace("é", "e\u0301").encode(),
    "old Mac lines": as_csv(CLEAN).replace("\r\n", "\r").encode(),
    "a named separator": ("sep=;\r\n" + as_csv(CLEAN, ";")).encode(),
    "a title and empty rows": as_csv(
        [["Dice, draft 3"], [], HEADER, [""] * 9, CLEAN[1], [], CLEAN[2]], ";"
    ).encode(),
    "an empty first column": as_csv([["", *row, "", ""] for row in CLEAN]).encode(),
    "a section and a total": as_csv([HEADER, ["Combat"], *CLEAN[1:], ["Total", 5]]).encode(),
    "a total under every column": as_csv([*CLEAN, ["Total", 5, "", *range(6)]]).encode(),
    "another header": as_csv([*CLEAN[:2], ["Name", *HEADER[1:]], CLEAN[2]]).encode(),
    "the header again": as_csv([*CLEAN[:2], HEADER, CLEAN[2]]).encode(),
    "other headings": as_csv(
        [["name", "Qty", "Size (mm)", *(f"side{n}" for n in range(1, 7))], *CLEAN[1:]]
    ).encode(),
    "padded decimals": as_csv(
        [*CLEAN[:2], ["Pièces", "2.0", "", *(f"{n:.2f}" for n in CLEAN[2][3:])]]
    ).encode(),
    "a column of notes": as_csv([[*row, "Notes" if row is HEADER else "try it"] for row in CLEAN]).encode(),
    "a die of no copies": as_csv([*CLEAN, ["Old", 0, "", *range(6)]]).encode(),
}


@pytest.fixture
def clean(tmp_path):
    return dice_in(save(tmp_path / "clean.csv", CLEAN))


def mistakes_in(path):
    with pytest.raises(fab.InputError) as refusal:
        fab.preview(path)
    return refusal.value


def test_a_sheet_gives_the_dice_of_the_job_that_says_the_same(clean, tmp_path):
    (tmp_path / "same.toml").write_text(
        'version = 2\n[[dice]]\ndie = "d6"\nname = "Épée"\ncopies = 3\nsize = 16.5\n'
        'labels = [":sword:", ":sword: :sword:", "", "Raté", ":sword: :shield:", "Roll\\nagain"]\n'
        '[[dice]]\ndie = "d6"\nname = "Pièces"\ncopies = 2\nvalues = [0, 1, 1.5, 2, 2, -1]\n',
        encoding="utf-8",
    )
    assert clean == dice_in(tmp_path / "same.toml")
    (tmp_path / "saved.toml").write_text(job_text(job_of_file(tmp_path / "clean.csv")), encoding="utf-8")
    assert clean == dice_in(tmp_path / "saved.toml")


@pytest.mark.parametrize("how", SAVED)
def test_a_sheet_as_people_save_it_gives_the_clean_dice(how, clean, tmp_path):
    (tmp_path / "game.csv").write_bytes(SAVED[how])
    assert dice_in(tmp_path / "game.csv") == clean


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
def test_a_workbook_gives_the_clean_dice(suffix, clean, tmp_path):
    assert dice_in(save(tmp_path / f"game{suffix}", [["My game"], [], *CLEAN])) == clean


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("word", ["é", "€", "½", "ß", "Ñu", "\u00d72", "\u2013"])
def test_one_letter_beyond_ascii_is_read_right(word, encoding, tmp_path):
    (tmp_path / "a.csv").write_bytes(as_csv([["Die", *FACES], ["a", word, *"BCDEF"]]).encode(encoding))
    assert dice_in(tmp_path / "a.csv")[0][2]["labels"][0].text == word


@pytest.mark.parametrize(
    ("word", "encoding", "read_as"),
    [("Меч", "cp1251", "Ìå÷"), ("Atak łukiem", "cp1250", "Atak ³ukiem"), ("Raté", "cp1252", "Raté")],
)
def test_letters_that_a_file_leaves_open_are_shown_as_they_were_read(word, encoding, read_as, tmp_path):
    def notes(encoding):
        (tmp_path / "a.csv").write_bytes(as_csv([["Die", *FACES], ["a", word, *"BCDEF"]]).encode(encoding))
        return job_of_file(tmp_path / "a.csv").notes[None]

    (warning,) = notes(encoding)
    assert (warning.code, warning.severity) == ("sheet-not-unicode", "warning")
    assert f"'{read_as}'" in warning.message
    assert notes("utf-8") == notes("utf-16") == []


@pytest.mark.parametrize(
    ("cell", "label"),
    [
        *((cell, ":sword:") for cell in ("sword", "Sword", "1 sword", ":sword:")),
        *(
            (cell, ":sword: :sword:")
            for cell in (
                "2 swords",
                "Two Swords",
                "2x sword",
                "2 x sword",
                "sword x2",
                "sword\u00d72",
                "sword sword",
                "sword+sword",
                "sword;sword",
            )
        ),
        ("2 swords and 1 shield", ":sword: :sword: :shield:"),
        ("sword/shield", ":sword: / :shield:"),
        ("Heal, heart", "Heal :heart:"),
        ("Heal 💀", "Heal :💀:"),
        ("sword (2)", ":sword: :sword:"),
        ("R&D, sword", "R&D :sword:"),
        ("1 + 1 + sword", "1 + 1 :sword:"),
        ("\N{BLACK STAR}", ":star:"),
        ("crossed swords", ":crossed-swords:"),
        ("3 leaves", ":leaf: :leaf: :leaf:"),
        ("dragon", ":dragon:"),
        ("tank", ":tank:"),
        ("💀💀", ":💀: :💀:"),
        ("2 + sword", "2 :sword:"),
        ("+2 sword", "+2 :sword:"),
        ("10 coins", "10 :coin:"),
        ('"Heal" heart', "Heal :heart:"),
        ("art/fire star.svg", "art/fire star.svg"),
        ("2 gem.png", ":gem.png: :gem.png:"),
        ("gem.png, sword", ":gem.png: :sword:"),
        *(
            (cell, cell)
            for cell in ("SWORD", "Stop", "Miss", "Roll again", "-", "+1", "00", "1/2", "x2", "Yes, and")
        ),
        *((cell, cell) for cell in ("Go home", "Draw a card", "lose a turn", "Fire away")),
        ('"sword"', "sword"),
        ("blank", ""),
        ("1,5", "1.5"),
    ],
)
def test_what_a_cell_shows(cell, label):
    assert face_label(cell) == OneLabel().read(label)


@pytest.mark.parametrize(
    ("row", "kind", "warns"),
    [
        (["a", "", *"123456"], "d6", False),
        (["a", "", *"1234"], "d4", False),
        (["a", "", *"12345678"], "d8", False),
        (["a", "", *"1122"], "d6", True),
        (["a", "", *"1122334"], "d8", True),
        (["a", 8, *"1122"], "d8", False),
        (["Attack d4", "", *"1122"], "d4", False),
        (["Attack d4", "", *"112233"], "d6", True),
        (["a", "8-sided", *"1122"], "d8", False),
        (["d20"], "d20", False),
        (["a", "d12"], "d12", False),
    ],
)
def test_the_kind_of_die_follows_from_its_row_and_a_guess_is_told(row, kind, warns, tmp_path):
    job = job_of_file(save(tmp_path / "a.csv", [["Die", "Sides", *FACES, "Face 7", "Face 8"], row]))
    assert job.table(0)["die"] == kind
    assert any(note.severity == "warning" for note in job.notes[0]) == warns


def test_any_option_may_be_a_column(tmp_path):
    rows = [
        ["Die", "Size (in)", "Pips", "Color", "Numeral depth", "Plate", "Rarity", *FACES],
        ["a", 0.75, "x", "Red", "0,5", "200x200", "rare", *range(1, 7)],
        ["b", "", "", "", "", "", "", *range(1, 7)],
    ]
    path = save(tmp_path / "a.csv", rows)
    first, second = (entries for _, _, entries in dice_in(path))
    assert (first["size"], first["pips"], first["colour"], first["depth"]) == (19.05, True, "#b8232f", 0.5)
    assert second["plate"] == (200, 200) and "size" not in second
    notes = [each.message for each in fab.preview(path, only="b").dice[0].findings]
    assert any("the column Rarity" in note for note in notes)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_all_mistakes_are_told_together_each_with_its_cell(suffix, tmp_path):
    rows = [
        ["A title"],
        ["Die", "Copies", "Colur", "Sides", *FACES],
        ["a", "many", "", "", ":swrod:", "gone.svg", "#NAME?", "2027-01-02", "1,000", 6],
        [],
        ["A", 1.5, "", 4, *range(1, 7), "seven"],
    ]
    error = mistakes_in(save(tmp_path / f"a{suffix}", rows))
    cells = sorted(problem.cell for problem in error.problems)
    assert cells == ["A5", "B3", "B5", "C2", "E3", "F3", "G3", "H3", "I3", "I5", "J5", "K5"]
    assert all(f"cell {cell}: " in str(error) for cell in cells)
    assert "Did you mean sword" in str(error) and "Did you mean Colour" in str(error)


def test_a_face_that_cannot_be_made_is_told_with_its_cell(tmp_path):
    error = mistakes_in(save(tmp_path / "a.csv", [["Die", *FACES], ["a", *range(6)], ["b", *"AB剣DEF"]]))
    assert [(problem.cell, problem.line, problem.die) for problem in error.problems] == [("D3", 3, "b")]
    assert "cell D3" in str(error)


def test_what_a_workbook_does_not_hand_over_never_becomes_a_blank_face(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Rules"
    book.active.append(["=1/0", "nothing here"])
    sheet = book.create_sheet("Dice")
    for row in (["Die", *FACES], ["a", "=1+1", 2, "sword", None, 5, 6]):
        sheet.append(row)
    sheet.merge_cells("D2:E2")
    book.save(tmp_path / "a.xlsx")
    problems = mistakes_in(tmp_path / "a.xlsx").problems
    assert [(each.cell, each.message[:11]) for each in problems] == [
        ("Dice!B2", "its formula"),
        ("Dice!E2", "it is merge"),
    ]


def test_pasted_pictures_are_warned_of(tmp_path):
    with zipfile.ZipFile(path := save(tmp_path / "a.xlsx", CLEAN), "a") as package:
        package.writestr("xl/media/image1.png", b"")
    assert [note.code for note in job_of_file(path).notes[None]] == ["sheet-pictures"]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([["Die", *FACES], *([f"n{at}", *range(6)] for at in range(501))], "the limit for a job is 500"),
        ([["Die", *FACES], *([f"n{at}", *range(6)] for at in range(20_000))], "the limit is 1,000"),
        ([["Die", *FACES], ["a", *range(400)]], "limit of 300 columns"),
        ([["Die", "Copies", *FACES], ["a", 10**9, *range(6)]], "from 1 to 1000"),
        ([["Die", "Copies", *FACES], *([f"n{at}", 1000, *range(6)] for at in range(11))], "may make 10,000"),
        ([["Die", *FACES], ["a", "x" * 3_000_000]], "larger than the limit"),
        ([["Die", *FACES]], "no die below them"),
        ([[1, 2, 3], [4, 5, 6]], "no row of headings"),
        ([["Die", "Face 1", "Face 3"], ["a", 1, 2]], "none left out"),
    ],
)
def test_a_sheet_past_a_limit_or_without_dice_is_refused(rows, words, tmp_path):
    assert words in str(mistakes_in(save(tmp_path / "a.csv", rows)))


def test_pictures_lie_beside_the_sheet_which_is_left_as_it_was(tmp_path):
    shutil.copy(bundled("examples") / "art/star.svg", tmp_path / "my star.svg")
    sheet = save(
        tmp_path / "a.csv", [["Die", *FACES], ["../up/a", "my star.svg", "2x my star.svg", 1, 2, 3, 4]]
    )
    before = sheet.read_bytes(), sheet.stat().st_mtime_ns
    (die,) = fab.build(sheet, out=tmp_path).dice
    assert die.files["stl"] == [tmp_path / "up-a.stl"]
    assert {outcome.label for outcome in die.outcomes} == {"my star.svg", "my star.svg x2", *"1234"}
    assert before == (sheet.read_bytes(), sheet.stat().st_mtime_ns)


def test_a_quotation_mark_that_is_never_closed_drops_no_die(tmp_path):
    (tmp_path / "a.csv").write_text('Die,Sides,Notes\nA,6,"big one\nB,8,\nC,4,\n')
    assert "row 2: a cell opens a quotation mark" in str(mistakes_in(tmp_path / "a.csv"))


def test_a_designers_own_headings_are_used_or_warned_of(tmp_path):
    rows = [
        ["Die", "Type", "# per box", "Dice colour", "Colour in the rules", "Plate", *FACES],
        ["a", "D4", "x2", "red", "blue", "", "+1", "+1", 0, -1],
        ["old", "d6", 0, "", "", "100x100", *"-BCDEF"],
        ["b", "d6", 1, "", "", "", *"-BCDEF"],
    ]
    path = save(tmp_path / "a.csv", rows)
    (_, kind, entries), _ = dice_in(path)
    assert (kind, entries["copies"], entries["colour"], entries["plate"]) == ("d4", 2, "#b8232f", (100, 100))
    warned = [
        note.code
        for notes in job_of_file(path).notes.values()
        for note in notes
        if note.severity == "warning"
    ]
    assert warned == ["sheet-unknown-column", "sheet-not-blank"]


def test_sides_and_whole_rows_that_a_workbook_does_not_hand_over_are_mistakes(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Die", "Sides", *FACES],
        ["a", 6, *range(6)],
        ["b", None, *range(6)],
        ["Monsters"],
        ["=A2", None, "=C2"],
    ):
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.active.merge_cells("A4:H4")
    book.save(tmp_path / "a.xlsx")
    assert [problem.cell for problem in mistakes_in(tmp_path / "a.xlsx").problems] == ["B3", "A5", "C5"]


def test_a_log_of_symbols_asks_which_die_of_a_sheet_it_is(tmp_path):
    sheet, log = save(tmp_path / "game.csv", CLEAN), tmp_path / "log.txt"
    log.write_text("sword\n2 swords\nblank\n" * 10)
    with pytest.raises(fab.InputError, match="--only Épée"):
        fab.rolls(log, die=sheet)
    assert fab.rolls(log, die=sheet, only="Épée").n == 30


def sheet_with(tmp_path, heading, cell):
    (tmp_path / "a.csv").write_text(as_csv([["Die", heading], ["d6", cell]]), encoding="utf-8")
    return tmp_path / "a.csv"


@pytest.mark.parametrize(
    ("heading", "cell", "key", "value"),
    [
        ("Feed (in/min)", "20", "feed", 508),
        ("Feed (IPM)", "20", "feed", 508),
        ("Feed (mm/min)", "200", "feed", 200),
        ("Depth (in.)", "0,04", "depth", 1.016),
        ("Depth (in)", "1 mm", "depth", 1),
        ("Depth [\N{MICRO SIGN}m]", "600", "depth", 0.6),
        ("Size (millimeters)", "18", "size", 18),
        ("Size (in mm)", "18", "size", 18),
        ("Offset (in)", "0.04,0.04", "offset", (1.016, 1.016)),
        ("Plate (in)", "8 x 10", "plate", (203.2, 254)),
        ("Copies (per box)", "3", "copies", 3),
    ],
)
def test_a_headings_unit_holds_for_each_number_below_it(heading, cell, key, value, tmp_path):
    (die,) = resolve(job_of_file(sheet_with(tmp_path, heading, cell))).dice
    assert getattr(die.settings, key) == pytest.approx(value)


@pytest.mark.parametrize("heading", ["Weight (oz)", "Size (ft)", "Feed (mm/s)", "Edge (mil)"])
def test_a_unit_that_is_not_known_is_refused(heading, tmp_path):
    with pytest.raises(fab.InputError, match=r"cell B1.* is not a unit of"):
        job_of_file(sheet_with(tmp_path, heading, "0.1"))


def test_two_kinds_for_one_die_are_refused(tmp_path):
    (tmp_path / "a.csv").write_text(
        as_csv([["Name", "Die", "Sides"], ["a", "d8", 6], ["b", "d00", 10], ["c", "d10", "d00"]])
    )
    with pytest.raises(fab.InputError, match="the column Die says d8, and this says 6") as caught:
        job_of_file(tmp_path / "a.csv")
    assert [problem.cell for problem in caught.value.problems] == ["C2", "C4"]


@pytest.mark.parametrize(
    ("name", "faces", "warns"),
    [("Sum", 6, True), ("Attack d10", 0, True), ("Total", 6, False), ("Combat", 0, False)],
)
def test_a_skipped_row_that_looks_like_a_die_is_a_warning(name, faces, warns, tmp_path):
    (tmp_path / "a.csv").write_text(as_csv([["Die", *FACES], ["a", *"ABCDEF"], [name, *range(faces)]]))
    (note,) = job_of_file(tmp_path / "a.csv").notes[None]
    assert f"row 3 ({name}" in note.message and (note.severity == "warning") == warns
