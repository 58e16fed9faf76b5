"""Real rolls beyond one plain die: totals, the job's own dice, and spreadsheets."""

import io
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect
from studio_driver import drop
from studio_visit import job_of

pytestmark = pytest.mark.long

TWO_D6 = Path(__file__).parents[2] / "measure/cases/two-d6.txt"


def test_totals_a_spreadsheet_and_a_die_of_the_job(visit):
    studio = visit(job_of("d6", "d20"))
    page, die = studio.page, studio.page.get_by_label("The die that you rolled")
    drop(page, "totals.txt", TWO_D6.read_bytes())
    studio.press("It is 2d6")
    expect(studio.verdict).to_contain_text("These 2d6 show no bias.")

    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["face", "<i>red</i>", "blue"])
    for row in zip(range(1, 7), [98, 104, 99, 97, 101, 101], [150, 100, 100, 100, 100, 66], strict=True):
        book.active.append(row)
    book.save(saved)
    drop(page, "two dice.xlsx", saved.getvalue())
    die.select_option(label="d6 of this set")
    expect(studio.panel).to_contain_text("Of these 2 dice, 'blue' is biased.")
    expect(studio.verdict).to_contain_text("a heavy side, at or near the 6")
    page.locator(".rolled-dice button").first.click()
    expect(studio.verdict).to_contain_text("'<i>red</i>' shows no bias.")

    page.get_by_label("The rolls").fill("")
    die.select_option("4dF")
    for value in ("-4", "2", "0"):
        page.get_by_role("button", name=value, exact=True).click()
    expect(studio.verdict).to_contain_text("3 rolls.")
