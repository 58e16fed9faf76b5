"""No work is lost."""

import pytest
from playwright.sync_api import expect
from studio_driver import type_in
from studio_visit import job_of

pytestmark = pytest.mark.long

COMMENTED = '# For Sam.\nversion = 1\nsize = 16  # fits the tray\ndice = ["d6"]\n'


def test_undo_redo_saving_and_edits_made_outside(visit):
    studio = visit(COMMENTED)
    page, file, size = studio.page, studio.server.folder / "job.toml", studio.box("size")
    type_in(page, "size", 18)
    expect(page.locator(".title")).to_contain_text("Changed")
    size.press("Control+z")
    expect(page.locator(".title")).to_contain_text("Saved")
    expect(size).to_have_value("16")
    studio.press("Redo")
    expect(size).to_have_value("18")
    assert file.read_text() == COMMENTED
    page.keyboard.press("Control+s")
    expect(studio.notice).to_contain_text("Saved job.toml.")
    assert file.read_text() == COMMENTED.replace("16", "18")

    file.write_text(COMMENTED.replace("16", "19"))
    expect(size).to_have_value("19")
    expect(studio.banner).to_have_count(0)

    type_in(page, "size", 20)
    expect(page.locator(".title")).to_contain_text("Changed")
    file.write_text(COMMENTED.replace("16", "21"))
    expect(studio.banner).to_contain_text("job.toml was changed outside the studio")
    studio.press("Save")
    expect(studio.notice).to_contain_text("Choose which version to keep.")
    assert "21" in file.read_text()
    studio.press("Use the file")
    expect(size).to_have_value("21")
    expect(studio.banner).to_have_count(0)
    studio.press("Undo")
    expect(size).to_have_value("20")

    file.write_text(COMMENTED.replace("16", "22"))
    studio.press("Keep mine")
    studio.press("Save")
    expect(page.locator(".title")).to_contain_text("Saved")
    assert file.read_text() == COMMENTED.replace("16", "20")


def test_work_outlives_a_reload_a_closed_tab_and_a_killed_server(visit):
    first = visit(job_of("d6"))
    type_in(first.page, "size", 18)
    first.until(lambda: first.job.get("size") == 18)
    first.page.reload()
    expect(first.box("size")).to_have_value("18")

    second = first.another_tab()
    type_in(second.page, "depth", 0.5)
    expect(first.box("depth")).to_have_value("0.5")
    expect(second.box("size")).to_have_value("18")
    first.page.close()

    unsaved = second.text
    second.server.process.kill()
    expect(second.banner).to_contain_text("The studio has stopped. Your work is kept")
    again = visit()
    assert again.text == unsaved
    again.press("Undo")
    expect(again.box("depth")).to_have_value("0.8")
    assert (again.server.folder / "job.toml").read_text() == job_of("d6")
