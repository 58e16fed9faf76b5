"""With fingers, on a phone."""

import pytest
from playwright.sync_api import expect
from studio_visit import job_of

pytestmark = pytest.mark.long


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def swipe(page, *fingers):
    """Each finger is its start and its end. Playwright itself can only tap."""
    session = page.context.new_cdp_session(page)
    for step in range(5):
        points = [
            {"id": finger, "x": x + (to_x - x) * step / 4, "y": y + (to_y - y) * step / 4}
            for finger, ((x, y), (to_x, to_y)) in enumerate(fingers)
        ]
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_fingers_zoom_move_a_label_and_choose_several_faces(visit):
    studio = visit(job_of("d6", settings='colour = "red"'), width=390, height=844, has_touch=True)
    page, level = studio.page, studio.page.get_by_label("Settings for").locator("[aria-pressed=true]")
    x, y = middle(studio.viewport)
    studio.until(lambda: studio.red_share() > 0.15)
    before = studio.red_share()
    swipe(page, ((x - 50, y), (x - 35, y)), ((x + 50, y), (x + 35, y)))
    studio.until(lambda: studio.red_share() < 0.7 * before)
    expect(level).to_have_text("Whole set")

    page.touchscreen.tap(x, y)
    expect(level).to_have_text("Face 6")
    x, y = middle(page.locator("[data-grip=move]"))
    swipe(page, ((x, y), (x + 12, y)))
    right, _ = studio.until(lambda: studio.face("d6", 6).get("offset"))
    assert right > 0.5

    page.get_by_role("button", name="Choose several").tap()
    for value in "12":
        page.get_by_label("Faces", exact=True).get_by_role("button", name=value, exact=True).tap()
    expect(level).to_have_text("3 faces")
    studio.box("depth").fill("0.5")
    studio.box("depth").press("Enter")
    studio.until(lambda: [studio.face("d6", value).get("depth") for value in "1236"] == [0.5, 0.5, None, 0.5])
