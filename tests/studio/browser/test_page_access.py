"""By keyboard, in the dark, and on a phone."""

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

    panels = {"Fairness": ".chart", "Numbers": "table", "Export": ".finish", "Check": ".drop-zone"}
    for panel, last in panels.items():
        studio.open_panel(panel)
        expect(studio.panel.locator(last)).to_be_visible()
        assert page.evaluate(OVERFLOW) == 0, panel
    for button, last in {"Open": ".card", "Share": ".primary", "Add a die": ".card"}.items():
        studio.press(button)
        expect(page.get_by_role("dialog").locator(last).first).to_be_visible()
        assert page.evaluate(OVERFLOW) == 0, button
        studio.press("Close")

    studio.press("Light or dark")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", LIGHT)
