"""What a designer of numberings does: compares their protection, copies a die, and checks one by value."""

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.spatial.transform import Rotation
from studio_driver import drop
from studio_visit import job_of

import fab

pytestmark = pytest.mark.long


class DieInHand:
    """A real die seen from above, which knows nothing of the page but the way that it is told to tip."""

    def __init__(self, shown, seed):
        self.outcomes, self.top = shown.outcomes, seed % len(shown.outcomes)
        self.tops = np.array([each.top for each in shown.outcomes])
        self.turn(self.tops[self.top], [0, 0, 1])

    def turn(self, vector, to):
        self.tops = Rotation.align_vectors([to], [vector])[0].apply(self.tops)

    def neighbour_towards(self, way):
        near = [face - 1 for face in self.outcomes[self.top].neighbour_faces]
        return max(near, key=lambda face: self.tops[face] @ way / np.hypot(*self.tops[face, :2]))

    def tip(self, way):
        self.top = self.neighbour_towards(way)
        self.turn(self.tops[self.top], [0, 0, 1])


def chips(page):
    """Each visible face's way from the middle as seen, by outcome; and whether it has a number."""
    found = page.locator(".turned-blank .number").evaluate_all(
        "all => all.map(g => [+g.dataset.outcome, g.getAttribute('transform'), "
        "g.classList.contains('empty')])"
    )
    ways = {
        at: np.array([*map(float, move[10:].partition(")")[0].split()), 0]) * [1, -1, 1]
        for at, move, _ in found
    }
    return ways, {at for at, _, is_empty in found if is_empty}


def around_each(shown):
    """The values round each value, clockwise from the least."""
    tops, rings = np.array([each.top for each in shown.outcomes]), {}
    for each, top in zip(shown.outcomes, tops, strict=True):
        near = sorted((face - 1 for face in each.neighbour_faces), key=lambda at: shown.outcomes[at].value)
        right = np.cross(tops[near[0]], top)
        near.sort(key=lambda at: round(np.arctan2(tops[at] @ right, tops[at] @ np.cross(top, right)), 6) % 7)
        rings[each.value] = [shown.outcomes[at].value for at in near]
    return rings


@pytest.mark.parametrize("name", ["d4", "d6", "d20"])
def test_a_die_is_copied_by_turning_a_blank_as_the_real_one_is_turned(visit_on_each, tmp_path, name):
    studio, (real,) = visit_on_each(job_of(name)), fab.show_layouts(name, "spindown")
    page, hand = studio.page, DieInHand(real, seed=7)
    studio.open_panel("Numbers")
    studio.press("Copy it from your hand")
    box, top, path = page.get_by_label("Number on top"), 0, []
    beside = {at: [face - 1 for face in each.neighbour_faces] for at, each in enumerate(real.outcomes)}
    expect(box).to_be_focused()
    way = chips(page)[0][beside[0][0]]
    hand.turn(hand.tops[hand.neighbour_towards(way)] * [1, 1, 0], way)

    while True:
        box.fill(hand.outcomes[hand.top].label)
        ways, empty = chips(page)
        if not (unread := [at for at in beside[top] if at in empty]) and not path:
            break
        path, top = ([*path, top], unread[0]) if unread else (path[:-1], path[-1])
        hand.tip(ways[top])
        studio.press(page.locator(f'[data-outcome="{top}"]'))
        studio.until(lambda top=top: np.linalg.norm(chips(page)[0][top]) < 1e-3)

    studio.press("Use this numbering")
    expect(page.get_by_role("radio", name="Your own")).to_be_checked()
    studio.press(page.get_by_text("Download this numbering"))
    (tmp_path / "copy.toml").write_bytes(studio.download("As a file to drop on another die")[1])
    assert around_each(fab.show_layouts(name, tmp_path / "copy.toml")[0]) == around_each(real)


def test_a_copy_names_what_no_die_could_have_and_outlives_a_reload(visit):
    studio = visit(job_of("d10"))
    page, box = studio.page, studio.page.get_by_label("Number on top")
    studio.open_panel("Numbers")
    studio.press("Copy it from your hand")
    for typed, key in ("0", "ArrowLeft"), ("10", "ArrowUp"), ("11", "ArrowUp"):
        box.fill(typed)
        box.press(key)
    faults = ["10 is on 2 faces, but belongs on 1.", "This die has no 11."]
    assert sorted(page.get_by_role("dialog").locator(".note.error").all_text_contents()) == faults
    expect(page.get_by_role("button", name="Use this numbering")).to_be_disabled()
    studio.until(lambda: "11" in str(studio.state_of("d10")["copied"]))
    page.evaluate("localStorage.clear()")  # as after a new start, which has another port
    page.reload()
    studio.wait_for_dice()
    studio.open_panel("Numbers")
    studio.press("Copy it from your hand")
    expect(box).to_have_value("0")
    studio.press("Start again")
    studio.press("Clear them")
    expect(page.get_by_role("dialog").locator(".note.error")).to_have_count(0)


def test_numberings_are_charted_against_a_flaw_and_searched_for_against_it(visit):
    studio = visit(job_of("d8", settings="layout = [1, 2, 3, 4, 5, 6, 7, 8]"))
    page, chart = studio.page, studio.page.locator(".protection").first
    studio.open_panel("Numbers")
    page.get_by_label("Off centre by, mm").fill("90")
    studio.press("Compare with these flaws")
    expect(studio.panel.locator(".note.error")).to_contain_text("no bubble moves")
    page.get_by_label("Off centre by, mm").fill("0.5")
    studio.press("Compare with these flaws")
    (own,) = fab.show_layouts("d8", range(1, 9), shift=0.5)
    expect(chart.locator(".chosen")).to_have_text(f"Your own{own.protection.shift.mean_change:.2g}")

    studio.press(page.get_by_text("Search for your own numbering"))
    page.get_by_label("Even out").select_option("shift,vertices")
    studio.press("Search")
    best = fab.solve_layout("d8", minimise="shift", shift=0.5).protection.shift.mean_change
    expect(studio.panel).to_contain_text(f"A shift of 0.5 mm moves the average roll by {round(best, 5):.2g} ")


def test_a_model_is_judged_by_the_numbers_of_the_set(visit):
    studio = visit(job_of("d8", "d3"))
    model = fab.preview("d3").dice[0].to_trimesh().apply_scale([1, 1, 0.97])
    drop(studio.page, "made.stl", model.export(file_type="stl"))
    expect(studio.page.locator(".chart .bar text")).to_have_text(list("ABCDEF"))
    studio.page.get_by_label("It was made from this set").check()
    expect(studio.page.locator(".chart .bar text")).to_have_text(list("123"))
    expect(studio.verdict).to_contain_text("This d3")
