"""The studio opens a sheet as a job of its own, and compares its dice."""

import shutil

from sheets import FACES, as_csv, dice_in, save
from studio_driver import Server

from fab._base.resources import bundled

STAR = bundled("examples") / "art/star.svg"
ROWS = [
    ["Die", "Copies", *FACES],
    ["a", 3, "sword", "sword", "star.svg", "2 star.svg", 1, 2],
    ["b", 2, *range(6)],
]


def test_a_sheet_in_the_folder_opens_with_its_pictures_and_is_never_written(tmp_path):
    (folder := tmp_path / "game").mkdir()
    shutil.copy(STAR, folder)
    before = (sheet := save(folder / "game.xlsx", ROWS)).read_bytes()
    with Server(folder, "game.xlsx") as server:
        assert [(die["name"], die["problems"]) for die in server.design["dice"]] == [("a", []), ("b", [])]
        assert server.act("save", name="game").is_success
        assert server.http.get("/api/jobs").json()["files"] == ["game.toml", "game.xlsx"]
        ids = ",".join(die["id"] for die in server.design["dice"])
        odds = server.http.get("/api/contests", params={"dice": ids, "counts": "2,1"}).json()
    assert sheet.read_bytes() == before and dice_in(folder / "game.toml") == dice_in(sheet)
    assert odds["wins"][0][1]["exact"] == "1/12"
    swords = next(each for each in odds["distributions"] if each["title"] == "Count of sword")
    assert [each["exactly"] for each in swords["sums"]] == ["44.4 %", "44.4 %", "11.1 %"]


def test_a_dropped_sheet_asks_for_its_pictures_and_tells_its_mistakes(tmp_path):
    (folder := tmp_path / "game").mkdir()
    shutil.copy(STAR, folder)
    with Server(folder) as server:
        assert server.upload("is-sheet", "rolls.csv", b"Roll\n1\n2\n").json() is False
        refused = server.upload("job", "bad.csv", as_csv([ROWS[0], ["a", "x", ":nope:"]]).encode()).json()
        assert "cell B2" in refused["error"] and "cell C2" in refused["error"]
        assert server.upload("job", "game.csv", as_csv(ROWS).encode()).is_success
        assert "star.svg is not in the job's folder" in server.design["dice"][0]["problems"][0]["message"]
        assert server.upload("missing", "star.svg", b"no picture").status_code == 422
        assert server.upload("missing", "star.svg", STAR.read_bytes()).is_success
        assert server.design["dice"][0]["problems"] == []


def test_a_sheet_is_opened_afresh_once_a_picture_beside_it_has_changed(tmp_path):
    (folder := tmp_path / "game").mkdir()
    shutil.copy(STAR, folder)
    (folder / "game.csv").write_text(as_csv(ROWS))
    with Server(folder, "game.csv") as server:
        first = server.state["job"]
        assert server.act("open", file="game.csv").is_success and server.state["job"] == first
        (folder / STAR.name).write_bytes(redrawn := STAR.read_bytes() + b"<!-- redrawn -->")
        assert server.act("open", file="game.csv").is_success and server.act("save", name="game").is_success
    assert {path.name: path.read_bytes() for path in folder.glob("*.svg")} == {STAR.name: redrawn}
