"""Draws the guides' pictures from what dicefab writes: python tools/manual_pictures.py

It needs Chromium. The galleries of fonts, shapes, styles and icons have scripts of their own.
"""

import contextlib
import io
import shutil
import sys
import tempfile
from pathlib import Path

import pypdfium2
import trimesh
from PIL import Image
from playwright.sync_api import sync_playwright

import fab
from fab._base.arrays import Mesh
from fab._report.picture import set_picture, sprite_of
from fab._report.view import DieView

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests/support"))
from studio_driver import BROWSER_FLAGS, Server, settle  # noqa: E402

WIDEST = 1200  # pixels
MOON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">'
    '<circle cx="50" cy="50" r="44"/><circle cx="68" cy="42" r="36" fill="white"/></svg>'
)
BRASS = {"die": "d6", "colour": "#b5923e", "ink": "#e3c878", "material": "brass"}
# Each picture's dice, as the tables of a job.
DICE = {
    "fins": [{"die": die, "fins": True, "colour": "#8a93a0"} for die in ("d6", "d10", "d20")],
    "finishes": [
        {"die": "d8", **finish}
        for finish in ({}, {"edge": "round:1"}, {"edge": "chamfer:0.8"}, {"bumpers": 0.3}, {"emboss": True})
    ],
    "two-colours": [{"die": die, "colour": "red"} for die in ("d6", "d8", "d12", "d20")],
    "cutters": [
        BRASS | {"tool": "vbit:60:0.1", "depth": 0.6},
        BRASS | {"tool": "endmill:0.8", "depth": 0.6},
        BRASS | {"tool": "ball:3", "depth": 0.8, "pips": True},
        BRASS | {"tool": "vbit:60:0.1", "depth": 0.5, "single_line": True},
    ],
    "artwork": [
        {"die": "d6", "face": {"6": face}}
        for face in ({"art": "moon.svg"}, {"art_above": "moon.svg"}, {"art": "moon.svg", "label": "CRIT"})
    ],
}


def save(name, png):
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.thumbnail((WIDEST, 2 * WIDEST), Image.Resampling.LANCZOS)
    picture.save(ROOT / f"docs/pictures/{name}.webp", quality=88)


def draw_dice():
    Path("moon.svg").write_text(MOON)
    save("set", fab.build(format="png", out="set").set_files["png"][0].read_bytes())
    for name, dice in DICE.items():
        save(name, fab.build({"dice": dice}, format="png", out=name).set_files["png"][0].read_bytes())


def draw_parts(name, files):
    meshes = map(trimesh.load_mesh, files)
    views = [DieView("", Mesh(mesh.vertices, mesh.faces), body_colour="#b9c0ca") for mesh in meshes]
    save(name, set_picture(list(map(sprite_of, views))))


def draw_tooling():
    cap, sprue = (fab.build("d20", out=kind, mould=kind).moulds[0] for kind in ("cap", "sprue"))
    slab = fab.build(out="slab", mould="slab").moulds[0]
    draw_parts("moulds", [*cap.parts, slab.parts[0], sprue.parts[0]])
    fab.build("d6", "d20", route="laser", out="laser")
    draw_parts(
        "fixtures", [f"laser/{die}/{part}.stl" for die in ("d6", "d20") for part in ("fixture", "blank")]
    )
    fab.build("d20", route="cad", material="brass", edge="round:0.4", out="quote")
    sheet = io.BytesIO()
    pypdfium2.PdfDocument("quote/d20.pdf")[0].render(2).to_pil().save(sheet, "PNG")
    save("drawing", sheet.getvalue())


def photograph_pages(page):
    def photograph(name, file, selector, width=1100):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(Path(file).resolve().as_uri())
        save(name, page.locator(selector).first.screenshot())

    fab.build("d20", route="casting", out="cast")
    photograph("casting-steps", "cast/moulds/casting.html", "ol.steps")
    fab.build("d6", route="mill", out="mill")
    photograph("turning", "mill/d6/setup.html", "ol.faces")
    photograph("laser-pass", "laser/d6/passes/1-face-2.svg", "svg")
    fab.build(route="resin", out="resin")
    photograph("start-page", "resin/start.html", "body")
    fab.build("d6", compensate="none", format="html", out="unbalanced")
    photograph("odds", "unbalanced/report.html", ".card:has(> .chart)")
    fab.build(format="stl,html", out="report")
    page.goto(Path("report/report.html").resolve().as_uri())
    save("report", page.screenshot())
    fab.check("resin/d8.stl", format="html", out="checked")
    photograph("checked-faces", "checked/d8-check.html", "section .card")
    fab.show_layouts("d20", ["classic", "balanced"], output="d20.html")
    photograph("nets", "d20.html", ".cards:not(.chart)")
    Path("heavy.csv").write_text("face,count\n1,150\n2,100\n3,104\n4,97\n5,101\n6,66\n")
    Path("rolls.html").write_text(fab.rolls("heavy.csv", die="d6")._repr_html_(), encoding="utf-8")
    photograph("rolls", "rolls.html", "svg", width=700)


def photograph_the_studio(page):
    Path("studio").mkdir()
    page.set_viewport_size({"width": 1400, "height": 850})
    with Server(Path("studio").resolve()) as studio:
        page.goto(studio.address)
        settle(page)
        page.wait_for_timeout(6000)  # for the small pictures of the dice
        save("studio", page.screenshot())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), sync_playwright() as playwright:
        draw_dice()
        draw_tooling()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=BROWSER_FLAGS)
        page = browser.new_page(device_scale_factor=2)
        photograph_pages(page)
        photograph_the_studio(page)
