"""Someone else's model, and real rolls."""

import pytest
import trimesh
from playwright.sync_api import expect
from studio_driver import choose_die, drop
from studio_visit import job_of

pytestmark = pytest.mark.long


def test_a_dropped_model_gets_a_verdict_and_leaves_the_job_alone(visit):
    studio = visit(job_of("d8"))
    before = studio.text
    drop(studio.page, "squat.stl", trimesh.creation.box((16, 16, 15)).export(file_type="stl"))
    expect(studio.verdict).to_contain_text("This d6 will probably be biased")
    expect(studio.page.locator(".caption")).to_have_text("squat.stl")
    expect(studio.page.locator(".chart .bar.more")).to_have_count(2)
    expect(studio.page.locator(".chart .bar.less")).to_have_count(4)
    expect(studio.page.locator(".chart .bar text")).to_have_text(list("ABCDEF"))

    choose_die(studio.page, "d8")
    expect(studio.verdict).to_contain_text("d8 should roll fairly")
    assert studio.text == before


def test_rolls_are_tapped_pasted_and_dropped(visit):
    studio = visit(job_of("d6"))
    page, rolls = studio.page, studio.page.get_by_label("The rolls")
    studio.open_panel("Check")
    studio.press("Real rolls")
    for value in "365":
        studio.press(value, "Tap each roll")
    studio.press("Take back the last")
    expect(rolls).to_have_value("3 6")
    expect(studio.verdict).to_contain_text("2 rolls. That is too few to show much.")
    expect(studio.viewport).to_be_hidden()

    rolls.fill("1 2 3 4 5 6 6 6\n" * 40)
    expect(studio.verdict).to_contain_text("A fair die would seldom roll so unevenly.")
    expect(page.locator(".chart .bar.more title")).to_have_text("6: +130 %")

    drop(page, "evening.txt", b"1 2 3 4 5 6\n" * 50)
    expect(studio.verdict).to_contain_text("A fair die could roll like this.")
    page.reload()
    studio.open_panel("Check")
    studio.press("Real rolls")
    expect(studio.verdict).to_contain_text("300 rolls.")
