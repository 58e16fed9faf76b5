"""Markup in a maker's text, bad files and crashes."""

import re
from contextlib import suppress

import psutil
import pytest
from playwright.sync_api import expect
from studio_driver import drop, type_in
from studio_visit import IS_PAINTED, job_of

MARKUP = "<img src=x onerror=window.ran=1>"
NO_WEBGL = """const usual = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind === "2d" ? usual.call(this, kind, ...rest) : null;
};"""

pytestmark = pytest.mark.long


def test_a_makers_text_stays_text(visit):
    studio = visit(f'# {MARKUP}\nversion = 1\ndice = ["d6"]\n')
    page = studio.page

    def expect_as_text(part):
        expect(part).to_contain_text(MARKUP[:12])
        expect(page.locator("img:not(.styles img)")).to_have_count(0)
        assert page.evaluate("window.ran") is None

    drop(page, f"{MARKUP}.exe", b"")
    expect_as_text(studio.notice)

    studio.press("A face")
    type_in(page, "label", MARKUP)
    studio.until(lambda: studio.face("d6", 6).get("label") == MARKUP)
    studio.press("d6", "Settings for")
    page.get_by_label("Name", exact=True).fill(MARKUP)
    page.keyboard.press("Enter")
    expect_as_text(studio.panel.get_by_role("alert"))

    drop(page, "log.txt", f"1 2 3 {MARKUP}".encode())
    expect(page.get_by_label("The rolls", exact=True)).to_have_value(f"1 2 3 {MARKUP}")
    expect_as_text(studio.panel.get_by_role("alert"))

    studio.open_panel("Design")
    studio.press("Open")
    studio.press("See this job's file")
    page.get_by_label("The job's text").fill(f'"{MARKUP}" = 1\n{studio.text}')
    studio.press("Apply")
    expect_as_text(studio.verdict)


def test_a_bad_file_gets_a_message_and_changes_nothing(visit):
    studio = visit(job_of("d6"))
    page, before = studio.page, studio.server.state
    for name in ("broken.ttf", "broken.svg", "broken.png", "broken.zip", "broken.toml", "broken.exe"):
        drop(page, name, b"\x00\xff not what it says")
        expect(page.locator(".notice.error")).to_contain_text(name)
    drop(page, "broken.stl", b"not a model")
    expect(studio.panel.locator(".note.error")).to_contain_text("broken.stl")

    huge = studio.server.folder.with_name("huge.stl")
    with huge.open("wb") as file:
        file.truncate(studio.server.http.get("/api/catalogue").json()["maxUpload"] + 1)
    studio.panel.locator("input[type=file]").set_input_files(huge)
    expect(studio.notice).to_contain_text(re.compile(r"huge\.stl is larger than the limit of \d+ MB"))
    assert studio.server.state == before


def test_the_page_works_on_after_the_engine_is_killed(visit):
    studio = visit(job_of("d6"))
    studio.open_panel("Fairness")
    weight = studio.page.get_by_role("row", name=re.compile("^Weight")).get_by_role("cell")
    before = float(weight.inner_text().split()[0])
    [engine] = studio.server.workers
    engine.kill()

    studio.open_panel("Design")
    type_in(studio.page, "size", 32)
    studio.open_panel("Fairness")
    studio.until(lambda: float(weight.inner_text().split()[0]) > 7 * before)
    expect(studio.banner).to_have_count(0)

    def kill_until_it_gives_up():
        for worker in studio.server.workers:
            with suppress(psutil.NoSuchProcess):
                worker.kill()
        return "The engine crashed" in studio.verdict.inner_text()

    studio.server.workers[0].suspend()  # so that it cannot answer first
    studio.server.edit(changes={"depth": 0.5})
    expect(studio.verdict).to_have_attribute("aria-busy", "true")
    studio.until(kill_until_it_gives_up)
    studio.press("Undo")
    expect(studio.verdict).to_contain_text("d6 should roll fairly")


def test_a_mistaken_job_opens_and_says_where(visit):
    studio = visit('deph = 1\n[[dice]]\ndie = "d8"\nvalues = [1]\nshape = "cube"\n[[dice]]\ndie = "d6"\n')
    expect(studio.verdict).to_contain_text("Line 1 of the job file: “deph” is not a setting here.")
    expect(studio.page.locator(".tile .badge").first).to_have_text("Cannot be made")
    studio.viewport.click()  # the die that was made has the middle of the table to itself
    expect(studio.page.get_by_label("Name", exact=True)).to_have_value("d6")


def test_without_webgl_the_die_is_shown_flat(visit):
    studio = visit(job_of("d6"), script=NO_WEBGL)
    expect(studio.viewport).to_contain_text("3D drawing (WebGL) turned off")
    studio.until(lambda: studio.page.locator(".tile canvas").evaluate(IS_PAINTED))
    studio.press("Show the die flat")
    expect(studio.page.get_by_role("img", name="d6, unfolded").locator(".side")).to_have_count(6)
