"""Presets, sums, swaps, the solver and Sicherman dice."""

import re

import pytest
from playwright.sync_api import expect
from studio_visit import job_of

pytestmark = pytest.mark.long


def test_presets_are_compared_and_two_faces_are_swapped(visit):
    studio = visit(job_of("d20"))
    page, sums = studio.page, studio.page.locator(".overlay .sum")
    studio.open_panel("Numbers")
    expect(page.get_by_role("radio", name="Balanced")).to_be_checked()
    expect(page.get_by_role("row", name="Balanced").locator(".figure").first).to_have_text("6")
    assert set(studio.until(sums.all_text_contents)) <= {"52", "53"}

    page.get_by_role("radio", name="Spindown").click()
    expect(page.locator(".sum.uneven").first).to_be_visible()
    assert studio.die("d20")["layout"] == "spindown"
    page.get_by_role("radio", name="Balanced").click()
    expect(page.locator(".sum.uneven")).to_have_count(0)

    studio.press("Choose two faces")
    studio.press("1", "Faces")
    studio.press("20", "Faces")
    expect(studio.notice).to_contain_text("Swapped 1 and 20.")
    expect(page.get_by_role("radio", name="Your own")).to_be_checked()
    # The view has turned to the old 20, whose three corners each lose 19.
    expect(page.locator(".sum.uneven")).to_have_text([re.compile(r"^3[34]$")] * 3)

    page.get_by_text("Add Sicherman dice").click()
    studio.press("Find")
    studio.press("Add to the set")
    expect(studio.tiles).to_have_text(["d20", "sicherman", "sicherman-2"])
    assert [die["values"] for die in studio.job["dice"][1:]] == [[1, 2, 2, 3, 3, 4], [1, 3, 4, 5, 6, 8]]


def test_the_solver_shows_progress_and_stops_with_its_best(visit):
    studio = visit(job_of("d30"))
    page, search = studio.page, studio.page.locator("details", has_text="Search for your own numbering")
    studio.open_panel("Numbers")
    search.locator("summary").click()
    page.get_by_label("Even out").select_option(label="Halves, then corners")
    page.get_by_label("Seconds").fill("600")
    studio.press("Search")
    expect(search).to_contain_text("Solving the d30")
    studio.until(lambda: search.get_by_role("progressbar").evaluate("bar => bar.value") > 2 / 600)
    studio.press("Stop, and keep the best")
    expect(search).to_contain_text("A better one may exist.")
    scores = re.search(r"corners (\S+), neighbours (\S+), halves (\S+)\.", search.inner_text()).groups()

    studio.press("Use it")
    expect(page.get_by_role("row", name="Your own").locator(".figure")).to_have_text(list(scores))
    assert studio.die("d30")["layout"].endswith(".toml")
