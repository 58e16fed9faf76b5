"""Times the studio in Chromium, and watches its memory: python benchmarks/studio.py"""

import shutil
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))
from studio_driver import BROWSER_FLAGS, Server, choose_die, drag, press, settle

PLAIN = 'version = 2\n[[dice]]\ndie = "d20"\n'
ROUNDED = f'edge = "round:0.6"\n{PLAIN}'
FINISHED = f'compensate = "centroid"\n{ROUNDED}'
EVEN_DEPTH = f'vary = "weight"\n{FINISHED}'
REPEATS = 15
EDITS = 1000

# From the change until the frame that shows the new die has begun.
TIME_A_CHANGE = """([option, text]) => new Promise((done) => {
    const box = document.querySelector(`[data-option=${option}] input[type=text]`);
    let wasBusy = false;
    const watch = new MutationObserver(() => {
        const isBusy = !!document.querySelector("[aria-busy=true]");
        if (wasBusy && !isBusy) {
            watch.disconnect();
            requestAnimationFrame(() => done(performance.now() - start));
        }
        wasBusy ||= isBusy;
    });
    watch.observe(document.body, { subtree: true, attributeFilter: ["aria-busy"] });
    const start = performance.now();
    box.value = text;
    box.dispatchEvent(new Event("change", { bubbles: true }));
})"""
# The pointer moves once a frame; the label should have followed by the next.
FOLLOW_A_DRAG = """() => new Promise((done) => {
    const grip = () => document.querySelector("[data-grip=move]");
    const { x, y, width, height } = grip().getBoundingClientRect();
    const frames = [];
    const step = (time) => {
        frames.push([time, grip().getBoundingClientRect().x]);
        if (frames.length > 120) return done(frames);
        const place = { clientX: x + width / 2 + (frames.length % 10), clientY: y + height / 2 };
        const details = { ...place, pointerId: 1, isPrimary: true, buttons: 1, bubbles: true };
        grip().dispatchEvent(new PointerEvent("pointermove", details));
        requestAnimationFrame(step);
    };
    requestAnimationFrame(step);
})"""


def folder_with(scratch, job):
    folder = Path(tempfile.mkdtemp(dir=scratch))
    (folder / "job.toml").write_text(job)
    return folder


def first_die(page, scratch):
    started = time.perf_counter()
    with Server(folder_with(scratch, "")) as studio:
        page.goto(studio.address)
        page.wait_for_function("() => Number(document.querySelector('[data-dice]')?.dataset.dice) > 0")
        page.evaluate("() => new Promise(requestAnimationFrame)")
        seconds = time.perf_counter() - started
        page.goto("about:blank")
    return seconds


def change_times(page, option, values):
    times = []
    for value in values:
        page.wait_for_timeout(700)  # the last change has been drawn
        times.append(page.evaluate(TIME_A_CHANGE, [option, str(value)]))
    return median(times)


def editing(page, scratch, name, job):
    with Server(folder_with(scratch, job), "job.toml") as studio:
        page.goto(studio.address)
        settle(page)
        choose_die(page, "d20")
        depths = [round(0.6 + step / 100, 2) for step in range(REPEATS)]
        print(f"{name} d20, a changed depth: {change_times(page, 'depth', depths):.0f} ms")
        press(page, "A face")
        sizes = [round(0.8 + step / 200, 3) for step in range(REPEATS)]
        print(f"{name} d20, one label resized: {change_times(page, 'scale', sizes):.0f} ms")
        page.wait_for_timeout(1000)
        drag(page, "move", 3, 0, lets_go=False)
        times, places = zip(*page.evaluate(FOLLOW_A_DRAG), strict=True)
        page.mouse.up()
        moves = sum(one != other for one, other in pairwise(places))
        print(f"{name} d20, a dragged label: {moves / (times[-1] - times[0]) * 1000:.0f} moves a second")
        page.goto("about:blank")


def peak_memory(scratch):
    with Server(folder_with(scratch, PLAIN), "job.toml") as studio:
        server, peak = psutil.Process(studio.process.pid), 0
        for step in range(EDITS):
            changes = {"turn": step / 10} if step % 2 else {"depth": 0.5 + step / 4000}
            studio.edit(die="d20", faces=["20"] if step % 2 else None, changes=changes).raise_for_status()
            studio.http.get("/api/preview?die=d20").raise_for_status()
            if step % 10 == 9:
                peak = max(peak, sum(each.memory_info().rss for each in (server, *server.children(True))))
    return peak / 1e6


def main():
    with tempfile.TemporaryDirectory() as scratch:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=BROWSER_FLAGS)
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            print(f"the first die: {median(first_die(page, scratch) for _ in range(5)):.2f} s", flush=True)
            editing(page, scratch, "plain", PLAIN)
            editing(page, scratch, "rounded", ROUNDED)
            editing(page, scratch, "rounded and balanced", FINISHED)
            editing(page, scratch, "rounded and balanced by boldness", EVEN_DEPTH)
            editing(page, scratch, "dragon", f'style = "dragon"\npanel = 0.8\n{PLAIN}')
            editing(page, scratch, "harbour", f'style = "harbour"\n{PLAIN}')
        print(f"the server and its workers through {EDITS} edits: {peak_memory(scratch):.0f} MB")


if __name__ == "__main__":
    main()
