"""By keyboard, in the dark, and on a phone."""

import re

import pytest
from playwright.sync_api import expect
from studio_visit import job_of

pytestmark = pytest.mark.long

LIGHT, DARK = "rgb(255, 255, 255)", "rgb(25, 27, 32)"
OVERFLOW = """() => Math.max(...[document.documentElement, ...document.querySelectorAll("dialog .body")]
    .map((element) => element.scrollWidth - element.clientWidth))"""


def tab_to(page, target):
    expect(target).to_be_visible()
    for _ in range(120):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {target}")


def test_the_keyboard_alone_changes_a_face_and_saves(visit):
    studio = visit(job_of("d6", "d8"))
    page, keys = studio.page, studio.page.keyboard
    tab_to(page, page.get_by_role("button", name="Help"))
    keys.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Choose a face")
    keys.press("Escape")
    expect(page.get_by_role("button", name="Help")).to_be_focused()

    tab_to(page, page.locator(".tiles .tile").first)
    keys.press("ArrowRight")
    expect(page.locator(".tiles .tile").last).to_be_focused()
    keys.press("ArrowRight")
    keys.press("Enter")
    tab_to(page, studio.viewport)
    keys.press("PageDown")
    keys.press("PageDown")
    keys.press("ArrowLeft")
    studio.until(lambda: studio.face("d6", 2) == {"offset": [-0.05, 0]})
    tab_to(page, studio.box("label"))
    keys.type("II")
    keys.press("Control+s")
    expect(studio.notice).to_contain_text("Saved job.toml.")
    assert 'label = "II"' in (studio.server.folder / "job.toml").read_text()


def test_a_dark_phone_shows_every_screen_within_its_width(visit):
    job = job_of("d6", "d20", settings='format = ["stl"]')
    studio = visit(job, width=390, height=844, color_scheme="dark", has_touch=True)
    page = studio.page
    expect(page.locator("body")).to_have_css("background-color", DARK)
    studio.press("A face")
    studio.field("mark").scroll_into_view_if_needed()
    expect(page.locator(".top")).not_to_be_in_viewport()
    expect(studio.viewport).to_be_in_viewport(ratio=1)
    assert page.evaluate(OVERFLOW) == 0

    panels = {"Fairness": ".chart", "Numbers": "table.numberings", "Export": ".finish", "Check": ".drop-zone"}
    for panel, last in panels.items():
        studio.open_panel(panel)
        expect(studio.panel.locator(last)).to_be_visible()
        assert page.evaluate(OVERFLOW) == 0, panel
    for button, last in {"New": ".card", "Open": ".card", "Share": ".primary", "Add a die": ".card"}.items():
        studio.press(button)
        expect(page.get_by_role("dialog").locator(last).first).to_be_visible()
        assert page.evaluate(OVERFLOW) == 0, button
        studio.press("Close")

    studio.press("Help")
    studio.press("Switch between light and dark")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", LIGHT)


def test_the_font_is_a_few_keys_away(visit_on_each):
    studio = visit_on_each()
    for key in ("Tab", "Enter", "Tab", "Tab", "Tab", "Tab", "Tab"):
        studio.page.keyboard.press(key)
    expect(studio.page.locator(".font-choice")).to_be_focused()


def test_results_and_errors_come_into_sight_beside_their_cause(visit_on_each):
    studio = visit_on_each(job_of("d6"))
    page = studio.page
    studio.type_in("depth", "deep")
    studio.expect_in_sight(studio.field("depth").get_by_role("alert"))
    studio.open_panel("Numbers")
    expect(page.locator(".numberings")).to_be_visible()
    studio.press(page.get_by_text("Add Sicherman dice"))
    page.get_by_label("The roll to match").fill("two dice")
    studio.press("Find")
    studio.expect_in_sight(studio.panel.locator(".note.error"))
    page.get_by_label("The roll to match").fill("2d6")
    studio.press("Find")
    studio.expect_in_sight(page.get_by_role("button", name="Add to the set"))
    studio.check("Real rolls")
    page.get_by_label("The rolls", exact=True).fill("1 2 3 4 5 6 6 6 " * 40)
    studio.expect_in_sight(studio.verdict.get_by_text("This d6 is biased"))
    assert studio.verdict.bounding_box()["height"] < 100


def test_each_word_of_the_trade_is_explained_where_it_appears(visit_on_each):
    studio = visit_on_each()
    expect(studio.panel.locator(".field label").first).to_have_text("Style")
    expect(studio.panel).not_to_contain_text("changed")
    studio.press("Raised")
    studio.until(lambda: studio.job.get("emboss"))
    studio.press("Undo")
    studio.choose_route("Laser")
    expect(studio.field("format").get_by_role("button", name="DXF")).to_contain_text(
        "A flat drawing of each face"
    )
    studio.press(studio.field("blank_size").locator("dfn", has_text="jig"))
    expect(studio.field("blank_size")).to_contain_text("A tray with pockets")
    studio.choose_die("d6")
    studio.open_panel("Fairness")
    expect(studio.panel).to_contain_text("A hair is about")
    assert not re.search(r"µm|\bum\b|[Ll]abel|Rolls to notice|Worst value", studio.panel.inner_text())
