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
    expect(page.get_by_role("radio", name="Balanced", exact=True)).to_be_checked()
    expect(page.locator(".numberings td.figure").first).to_have_text("Best")
    assert set(studio.until(sums.all_text_contents)) <= {"52", "53"}

    page.get_by_role("radio", name="For counting").click()
    expect(page.locator(".sum.far").first).to_be_visible()
    assert studio.die("d20")["layout"] == "spindown"
    page.get_by_role("radio", name="Balanced", exact=True).click()
    expect(page.locator(".sum.far")).to_have_count(0)

    studio.press("Choose two faces")
    studio.press("1", "Faces")
    studio.press("20", "Faces")
    expect(studio.notice).to_contain_text("Swapped 1 and 20.")
    expect(page.get_by_role("radio", name="Your own")).to_be_checked()
    # The view has turned to the old 20, whose three corners each lose 19.
    expect(page.locator(".sum.far")).to_have_text([re.compile(r"^3[34]$")] * 3)
    page.get_by_role("radio", name="For counting").click()
    expect(studio.notice).to_contain_text("That replaces your own numbering. Undo brings it back.")
    studio.press("Undo")
    expect(page.get_by_role("radio", name="Your own")).to_be_checked()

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
    scores = search.locator("td.figure").all_text_contents()

    studio.press("Use it")
    expect(page.locator(".numberings").get_by_role("row", name="Your own").locator(".figure")).to_have_text(
        list(scores)
    )
    assert studio.die("d30")["layout"].endswith(".toml")


def test_a_search_goes_on_and_is_kept_whatever_the_maker_does(visit_on_each):
    studio = visit_on_each(job_of("d30"))
    page, search = studio.page, studio.page.locator("details", has_text="Search for your own numbering")
    studio.open_panel("Numbers")
    expect(page.locator(".numberings")).to_be_visible()
    studio.press(search.locator("summary"))
    page.get_by_label("Even out").select_option(label="Halves, then corners")
    page.get_by_label("Seconds").fill("600")
    studio.press("Search")
    expect(search).to_contain_text("Solving the d30")
    studio.open_panel("Design")
    page.reload()
    studio.open_panel("Numbers")
    studio.until(lambda: search.get_by_role("progressbar").evaluate("bar => bar.value") > 2 / 600)
    studio.press("Stop, and keep the best")
    expect(search).to_contain_text("A better one may exist.")
    studio.open_panel("Design")
    studio.open_panel("Numbers")
    expect(page.get_by_label("Seconds")).to_have_value("600")
    studio.press("Use it")
    studio.until(lambda: studio.die("d30").get("layout"))


def test_sicherman_dice_have_any_sides_or_any_odds(visit_on_each):
    studio = visit_on_each(job_of("d6"))
    page = studio.page
    studio.open_panel("Numbers")
    expect(page.locator(".numberings")).to_be_visible()
    studio.press(page.get_by_text("Add Sicherman dice"))
    page.get_by_label("Sides of each die").fill("4, 9")
    studio.press("Find")
    expect(page.locator(".values").first).to_have_text("d4: 1 2 2 3\nd9: 1 3 3 5 5 5 7 7 9")
    studio.press("With my own odds")
    page.get_by_label("Odds of each total").fill("2:1, 3:2, 4:1")
    page.get_by_label("Sides of each die").fill("")
    studio.press("Find")
    expect(page.locator(".values")).to_have_text(["d2: 1 2\nd2: 1 2"])


def test_a_d120s_scores_have_a_scale_and_its_sums_hide_no_numeral(visit_on_each):
    studio = visit_on_each(job_of("d120"))
    studio.open_panel("Numbers")
    expect(studio.page.locator(".numberings td.figure").first).to_have_text("Best")
    expect(studio.panel).to_contain_text("Best is as even as is possible.")
    expect(studio.panel).to_contain_text("Groups of 10 all come to 605.")
    studio.press("Neighbours")
    expect(studio.page.locator(".overlay text")).to_have_count(0)
    studio.press(studio.viewport)
    expect(studio.page.locator(".hint")).to_have_text(re.compile(r"The neighbours of \d+ add up to \d+\."))
