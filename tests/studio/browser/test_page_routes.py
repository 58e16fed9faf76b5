"""Each route keeps its own settings, and the verdict and the weight are those of its files."""

import pytest
from playwright.sync_api import expect
from studio_visit import MAKE, job_of
from zips import unzipped

import fab

pytestmark = pytest.mark.long


def test_nothing_of_one_route_is_lost_or_reaches_another(visit_on_each):
    studio = visit_on_each(job_of("d6", "d8"))
    page, summary = studio.page, studio.page.get_by_label("The export")
    resin = fab.preview({"dice": ["d6", "d8"]}, route="resin").dice
    weight = f"2 dice, {sum(die.mass.mass_g for die in resin):.1f} g of resin when finished."
    studio.choose_route("CNC mill")
    studio.type_in("depth", 0.2)
    page.get_by_label("Flat tip").fill("0.2")
    page.get_by_label("Blank for d6").fill("15.9")
    page.get_by_label("Blank for d8").fill("15.1")
    studio.press("d6", "Only these dice")
    expect(summary).to_contain_text("g of brass")
    studio.choose_route("Filament printer")
    page.get_by_label("Numeral filling", exact=True).select_option(label="PLA")
    page.get_by_label("Printer", exact=True).locator("..").locator("input").fill("0.25")
    studio.choose_route("Casting")
    studio.press("Slab")
    studio.choose_route("Resin printer")
    expect(summary).to_contain_text(weight)
    studio.open_panel("Fairness")
    shown = studio.server.http.get("/api/preview?die=d6").content
    assert f'"worst":{resin[0].bias.worst_value_relative[1]}'.encode() in shown

    studio.open_panel("Export")
    for option, value in ("hollow", 2), ("bumpers", 0.3), ("sanding", 0.1):
        studio.type_in(option, value)
    studio.press(studio.field("fins").locator("input"))
    studio.press("3MF", "Files")
    studio.until(lambda: "format" in studio.job["routes"].get("resin", {}))
    expect(studio.field("fins")).to_be_visible()
    before = studio.job
    for title in "Laser", "CAD", "Resin printer":
        studio.choose_route(title)
    assert studio.job == before and before["route"] == "resin"
    assert before["routes"] == {
        "mill": {"depth": 0.2, "tool": "vbit:60:0.2", "only": ["d6"]},
        "filament": {"fill": "pla", "process": "fdm:0.25"},
        "casting": {"mould": "slab"},
        "resin": {"hollow": 2, "bumpers": 0.3, "sanding": 0.1, "fins": True, "format": ["stl", "3mf"]},
    }
    assert [die["routes"] for die in before["dice"]] == [
        {"mill": {"blank_size": size}} for size in (15.9, 15.1)
    ]


def test_a_die_that_cannot_be_made_is_left_out_and_the_rest_are_downloaded(visit_on_each):
    studio = visit_on_each(
        'version = 2\n[[dice]]\ndie = "d6"\n[[dice]]\ndie = "d8"\nface.1.art = "gone.svg"\n'
    )
    studio.choose_route("Resin printer")
    studio.press("Leave d8 out of the export")
    name, content = studio.download(MAKE)
    assert name == "job-resin.zip" and {"d6.stl", "start.html"} <= unzipped(content).keys()
    assert "d8.stl" not in unzipped(content)
    expect(studio.verdict).to_contain_text("d6 should roll fairly")
    studio.choose_route("Filament printer")
    studio.press("Leave d8 out of the export")
    assert studio.download(MAKE)[0] == "job-filament.zip"


def test_a_hollow_says_which_dice_it_suits(visit_on_each):
    studio = visit_on_each(job_of("d4", "d6", "d20"))
    studio.choose_route("Resin printer")
    studio.type_in("hollow", 6)
    studio.expect_in_sight(studio.field("hollow").get_by_text("This suits d20, but not d4 and d6."))
    studio.press("Use it only where it suits")
    expect(studio.page.get_by_label("The export")).to_contain_text("3 dice,")
    assert [studio.die(name) for name in ("d4", "d6", "d20")] == [{"hollow": "none"}] * 2 + [{}]
