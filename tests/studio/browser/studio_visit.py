"""One tab on a running studio, and the parts of its page that the tests read."""

import io
import time
import tomllib
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect
from studio_driver import button

PATIENCE_SECONDS = 90
MAKE = "Make the files and download"
ROOT = Path(__file__).parents[3]
FONT = (ROOT / "fonts/Barlow-Bold.ttf").read_bytes()
PICTURE = (ROOT / "examples/art/star.svg").read_bytes()
IS_UNCOVERED = """part => {
    const { x, y, width, height } = part.getBoundingClientRect();
    return part.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""
IS_PAINTED = "canvas => canvas.getContext('2d').getImageData(72, 72, 1, 1).data[3] > 0"


def job_of(*dice, settings=""):
    return f"version = 2\n{settings}\ndice = {list(dice)}\n"


class Visit:
    def __init__(self, server, context, has_touch=False):
        self.server, self.page, self.has_touch = server, context.new_page(), has_touch
        self.verdict = self.page.get_by_role("region", name="Verdict")
        self.notice = self.page.locator(".notice")
        self.banner = self.page.locator(".banner")
        self.panel = self.page.locator(".panel .content")
        self.tiles = self.page.locator(".tiles .tile > span:not(.badge)")
        self.viewport = self.page.get_by_role("application")
        self.page.goto(server.address)
        self.wait_for_dice()

    def another_tab(self):
        return Visit(self.server, self.page.context, self.has_touch)

    @property
    def text(self):
        return self.server.state["text"]

    @property
    def job(self):
        return tomllib.loads(self.text)

    def die(self, name):
        """What the job sets for that die alone."""
        return self.state_of(name)["settings"]

    def face(self, name, value):
        return self.state_of(name)["faces"]["own"].get(str(value), {})

    def field(self, option):
        return self.page.locator(f"[data-option={option}]")

    def box(self, option):
        return self.field(option).locator("input[type=text]").first

    def press(self, control, within=None):
        """Clicks or taps a button of that name, or any located part."""
        part = button(self.page, control, within) if isinstance(control, str) else control
        part.tap() if self.has_touch else part.click()

    def choose_die(self, name):
        self.press(self.page.locator(".tile", has=self.page.get_by_text(name, exact=True)))

    def type_in(self, option, text):
        self.box(option).fill(str(text))
        self.box(option).press("Enter")

    def search_for(self, words):
        self.page.get_by_label("Search all settings").fill(words)

    def choose_route(self, title):
        self.open_panel("Export")
        self.press(title, "Route")
        expect(button(self.page, title, "Route")).to_have_attribute("aria-pressed", "true")

    def check(self, kind):
        self.open_panel("Check")
        self.press(kind, "What to check")

    def expect_in_sight(self, part):
        """It is on the screen, and nothing lies over its middle."""
        expect(part).to_be_in_viewport(ratio=0.9)
        self.until(lambda: part.evaluate(IS_UNCOVERED))

    def open_panel(self, name):
        self.press(name, "Panel")

    def wait_for_dice(self):
        expect(self.verdict).to_be_visible()
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0)

    def until(self, holds):
        """Playwright's `expect`, for what is not in the page."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := holds()):
            assert time.monotonic() < deadline, f"It never came true. The job is:\n{self.text}"
            self.page.wait_for_timeout(30)
        return found

    def download(self, name):
        with self.page.expect_download() as started:
            self.press(name)
        return started.value.suggested_filename, started.value.path().read_bytes()

    def red_share(self):
        """How much of the 3D view a red die fills."""
        red, green, blue = self._channels()
        return np.mean((red > 1.6 * green) & (red > 1.6 * blue))

    def amber_share(self):
        """How much of it the ring on the heavy side fills. The key to it, at the top, is left out."""
        red, green, blue = self._channels()[:, 60:]
        return np.mean((red > 220) & (abs(green - 155) < 25) & (blue < 90))

    def _channels(self):
        picture = Image.open(io.BytesIO(self.page.screenshot(clip=self.viewport.bounding_box())))
        return np.asarray(picture.convert("RGB"), dtype=int).transpose(2, 0, 1)

    def state_of(self, name):
        return next(die for die in self.server.design["dice"] if die["name"] == name)
