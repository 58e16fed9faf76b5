"""Draws the two pictures of docs/games.md: python tools/game_pictures.py"""

import shutil
import tempfile
from pathlib import Path

import shapely
from PIL import Image, ImageDraw, ImageFont

import fab
from fab._marking.symbols import GAME_ICONS, symbol_drawing
from fab._outline.outline import Outline

ROOT = Path(__file__).parents[1]
COLUMNS, CELL, ICON, FINER = 15, 96, 56, 3  # pixels, and how many times as large it is drawn


def draw_icons(path):
    rows, cell = -(-len(GAME_ICONS) // COLUMNS), CELL * FINER
    picture = Image.new("L", (COLUMNS * cell, rows * cell), 255)
    pen, font = ImageDraw.Draw(picture), ImageFont.truetype(ROOT / "fonts/Barlow-Bold.ttf", 12 * FINER)
    for place, name in enumerate(GAME_ICONS):
        middle = (place % COLUMNS + 0.5) * cell, (place // COLUMNS + 0.4) * cell
        ink = Outline.of_drawing(symbol_drawing(name).placed(8)).polygon
        for part in sorted(ink.geoms, key=lambda each: -each.envelope.area):
            for ring in (part.exterior, *part.interiors):
                points = shapely.get_coordinates(ring) * [1, -1] * ICON * FINER / 8 + middle
                pen.polygon(points.ravel().tolist(), fill=30 if ring == part.exterior else 255)
        pen.text((middle[0], middle[1] + 0.44 * cell), name, fill=90, font=font, anchor="mm")
    picture.reduce(FINER).quantize(16).save(path, optimize=True)


def draw_dice(path):
    with tempfile.TemporaryDirectory() as folder:
        built = fab.build(ROOT / "examples/skirmish.csv", format="png", edge="round:1.2", out=folder)
        shutil.copy(built.set_files["png"][0], path)
    Image.open(path).convert("RGB").reduce(2).save(path, optimize=True)


if __name__ == "__main__":
    draw_icons(ROOT / "docs/pictures/icons.png")
    draw_dice(ROOT / "docs/pictures/games.png")
