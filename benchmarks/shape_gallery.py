"""Draws every shape in the gallery, for the manual's page.

python benchmarks/shape_gallery.py     rewrites docs/pictures/shapes.png
"""

import io
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import fab
from fab._build.pictures import die_view
from fab._build.stages import build_geometry
from fab._job.job import Job
from fab._job.resolving import resolve
from fab._report.picture import die_picture, sprite_of

ROOT = Path(__file__).parents[1]
CELL, COLUMNS, CAPTION = 230, 8, 22


def main():
    offers = [offer for entry in fab.list_shapes() for offer in entry.offers]
    rows = -(-len(offers) // COLUMNS)
    sheet = Image.new("RGB", (CELL * COLUMNS, (CELL + CAPTION) * rows), (246, 245, 242))
    font = ImageFont.truetype(ROOT / "fonts/Barlow-Bold.ttf", 15)
    for index, (die, shape) in enumerate(offers):
        made = build_geometry(resolve(Job({"dice": [{"die": die, "shape": shape}]})).dice[0])
        left, top = index % COLUMNS * CELL, index // COLUMNS * (CELL + CAPTION)
        sheet.paste(Image.open(io.BytesIO(die_picture(sprite_of(die_view(made), CELL)))), (left, top))
        caption = f"{die} {shape.partition(':')[0]}"
        ImageDraw.Draw(sheet).text((left + CELL / 2, top + CELL), caption, (40, 44, 52), font, "mm")
    sheet.quantize(255, dither=Image.Dither.NONE).save(ROOT / "docs/pictures/shapes.png", optimize=True)


if __name__ == "__main__":
    main()
