"""Settings, labels, fonts and pictures."""

import outside
import pytest
from playwright.sync_api import expect
from studio_driver import choose_die, drag, drop, type_in
from studio_visit import FONT, PICTURE, job_of

pytestmark = pytest.mark.long


def test_a_setting_is_inherited_until_a_die_or_a_face_has_its_own(visit):
    studio = visit(job_of("d6", "d8"))
    page, depth = studio.page, studio.field("depth")
    type_in(page, "depth", 0.6)
    studio.until(lambda: studio.job.get("depth") == 0.6)

    choose_die(page, "d6")
    expect(depth).to_contain_text("from the set")
    type_in(page, "depth", 0.7)
    studio.until(lambda: studio.die("d6") == {"depth": 0.7})

    studio.press("A face")
    expect(depth).to_contain_text("from the die")
    page.get_by_label("Faces", exact=True).get_by_role("button", name="2").click(modifiers=["Shift"])
    type_in(page, "depth", 0.5)
    studio.until(lambda: studio.face("d6", 6) == studio.face("d6", 2) == {"depth": 0.5})
    studio.press("Reset Numeral depth")
    expect(studio.box("depth")).to_have_value("0.7")
    assert studio.face("d6", 6) == studio.face("d6", 2) == studio.die("d8") == {}

    before = studio.text
    type_in(page, "depth", "deep")
    expect(depth.get_by_role("alert")).to_contain_text("deep")
    assert studio.text == before

    studio.press("Whole set", "Settings for")
    search = page.get_by_label("Search all settings")
    search.fill("material")
    expect(page.locator(".field").first).to_have_attribute("data-option", "material")
    page.get_by_label("Material", exact=True).select_option(label="Brass")
    studio.until(lambda: studio.job.get("material") == "brass")
    page.get_by_label("Material", exact=True).select_option(label="Something else…")
    type_in(page, "material", 2.5)
    studio.until(lambda: str(studio.job["material"]) == "2.5")
    for flag, option in ("--fin-body", "fin_body"), ("--no-vent", "vent"), ("best-face", "best_face"):
        search.fill(flag)
        expect(studio.field(option)).to_be_visible()
    search.fill("whole face")
    studio.press("Show those for a face")
    expect(page.locator(".field label")).to_have_text(["Across the whole face"])


def test_a_label_follows_the_pointer_and_the_keys_and_is_copied(visit):
    studio = visit(job_of("d6", settings="text_height = 6"))
    page = studio.page

    def six():
        return studio.face("d6", 6)

    studio.open_panel("Fairness")
    expect(studio.viewport.locator("canvas")).to_have_attribute("data-dice", "1")
    studio.viewport.click()
    expect(page.get_by_label("Settings for").locator("[aria-pressed=true]")).to_have_text("Face 6")

    drag(page, "move", 25, 0, lets_go=False)
    expect(page.locator(".handles .ghost")).to_be_visible()
    assert six() == {}
    page.mouse.up()
    right, up = studio.until(lambda: six().get("offset"))
    assert right > 0.5 > abs(up)
    drag(page, "turn", -40, 0)
    assert 5 < studio.until(lambda: six().get("turn")) < 45
    drag(page, "scale", -20, -10)
    assert 0.4 < studio.until(lambda: six().get("scale")) < 1

    dragged = six()
    for key in ("Shift+ArrowUp", "[", "-"):
        studio.viewport.press(key)
    nudged = {
        "offset": [right, round(up + 0.25, 2)],
        "turn": dragged["turn"] + 5,
        "scale": round(dragged["scale"] - 0.02, 2),
    }
    studio.until(lambda: six() == nudged)

    studio.press("Copy size, turn and place to other faces…")
    studio.press("1", "Copy to")
    studio.press("4", "Copy to")
    studio.press("Copy")
    expect(studio.notice).to_contain_text("Copied to 2 faces.")
    assert [studio.face("d6", value) for value in (1, 2, 4)] == [nudged, {}, nudged]


def test_a_face_is_copied_as_it_looks_whatever_table_sets_it(visit):
    studio = visit('version = 2\n[face.highest]\nscale = 0.8\n[face.1]\nturn = 20\n[[dice]]\ndie = "d6"\n')
    studio.press(studio.viewport)
    studio.press("Copy size, turn and place to other faces…")
    studio.press("1", "Copy to")
    studio.press("Copy")
    expect(studio.notice).to_contain_text("Copied to 1 face.")
    assert studio.face("d6", 1) == {"scale": 0.8, "turn": 0}


def test_a_font_is_picked_by_its_digits(visit):
    outside.installed_font("DejaVuSans-Bold.ttf", "fonts-dejavu-core")
    studio = visit(job_of("d6"))
    shown = studio.field("font").locator(".font-choice path")
    usual = studio.until(lambda: shown.get_attribute("d"))
    studio.press("Font")
    studio.page.get_by_label("Search the fonts").fill("dejavu sans bold")
    card = studio.page.get_by_role("button", name="DejaVu Sans Bold", exact=True)
    digits = studio.until(lambda: card.locator("path").get_attribute("d"))
    assert digits != usual
    card.click()
    expect(shown).to_have_attribute("d", digits)
    assert studio.job["font"] == "DejaVu Sans Bold"


def test_dropped_files_are_used_saved_and_shared(visit):
    studio = visit(job_of("d6"))
    drop(studio.page, "mine.ttf", FONT)
    expect(studio.notice).to_contain_text("mine.ttf is now the font of the whole set.")
    drop(studio.page, "star.svg", PICTURE)
    studio.press("Use this picture")
    expect(studio.notice).to_contain_text("star.svg is now on face 6 of d6.")
    studio.press("Save")
    expect(studio.notice).to_contain_text("Saved job.toml.")
    assert (studio.server.folder / studio.job["font"]).read_bytes() == FONT
    assert (studio.server.folder / studio.face("d6", 6)["art"]).read_bytes() == PICTURE

    studio.wait_for_dice()
    studio.press("Share")
    name, shared = studio.download("Download the set as one file")
    friend = visit(job_of("d4"), folder="friend")
    drop(friend.page, name, shared)
    expect(friend.verdict).to_contain_text("d6 ")
    expect(friend.verdict).to_contain_text("its odds are off by")
    expect(friend.verdict).to_have_text(studio.verdict.text_content())
    assert friend.text == studio.text

    friend.press("Save")
    friend.page.get_by_role("dialog").get_by_label("Name").fill("gift")
    friend.page.keyboard.press("Enter")
    expect(friend.notice).to_contain_text("Saved gift.toml.")
    assert (friend.server.folder / friend.job["font"]).read_bytes() == FONT


def test_a_dropped_file_stands_for_a_missing_one_only_by_its_whole_name(visit):
    studio = visit('version = 2\n[[dice]]\ndie = "d6"\n[dice.face.6]\nart = "art/superstar.svg"\n')
    expect(studio.verdict).to_contain_text("superstar.svg is not in the job's folder")
    drop(studio.page, "star.svg", PICTURE)
    expect(studio.page.get_by_role("dialog", name="What will be cut")).to_be_visible(timeout=5000)
    studio.press("Cancel")
    drop(studio.page, "superstar.svg", PICTURE)
    expect(studio.notice).to_contain_text("The job now has superstar.svg.")
    expect(studio.verdict).to_contain_text("its odds are")
