"""The gallery of styles, a maker's own tile, and a face's own colour."""

import pytest
from playwright.sync_api import expect
from studio_visit import job_of

from fab._job.styles import STYLES

pytestmark = pytest.mark.long

TRIANGLE = b'<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 10L7 0L14 10Z"/></svg>'


def test_a_style_from_the_gallery_shows_its_colours_and_gives_way_to_the_makers_own(visit):
    studio = visit(job_of("d6"))
    expect(studio.field("style").locator("img")).to_have_count(len(STYLES) + 1)
    assert studio.red_share() < 0.01
    studio.press("Enamel")
    studio.until(lambda: studio.red_share() > 0.02)
    expect(studio.box("panel")).to_have_value("0.45")
    expect(studio.box("depth")).to_have_value("0.45")
    expect(studio.field("panel")).to_contain_text("from the style")
    assert "panel" not in studio.text

    studio.type_in("panel", "0")
    studio.until(lambda: studio.red_share() < 0.01)
    studio.press("Use the style's")
    studio.until(lambda: studio.red_share() > 0.02 and "panel" not in studio.text)


def test_a_makers_own_tile_is_kept_with_the_job(visit):
    studio = visit(job_of("d6", settings='border_ink = "red"\n'))
    tile = {"name": "tooth.svg", "mimeType": "image/svg+xml", "buffer": TRIANGLE}
    studio.field("border").locator("input[type=file]").set_input_files(tile)
    studio.until(lambda: '"art/tooth.svg"' in studio.text and studio.red_share() > 0.002)
    expect(studio.field("border").locator("select")).to_have_value("art/tooth.svg")
