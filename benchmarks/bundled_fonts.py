"""Builds the default set in every bundled font, and draws the manual's picture.

python benchmarks/bundled_fonts.py     rewrites docs/pictures/fonts.png
"""

import io
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import fab
from fab._marking.fonts.names import BUNDLED, DEFAULT, SYMBOLS

ROOT = Path(__file__).parents[1]
CELL, CAPTION = 135, 26


def main():
    fonts = [font for font in BUNDLED if font is not SYMBOLS]
    width, height = 7 * CELL, CELL + CAPTION
    sheet = Image.new("RGB", (2 * width, -(-len(fonts) // 2) * height), (246, 245, 242))
    caption = ImageFont.truetype(DEFAULT.source.path, 17)
    for place, font in enumerate(fonts):
        left, top = place % 2 * width, place // 2 * height
        with tempfile.TemporaryDirectory() as folder:
            dice = fab.build(out=folder, font=font.name, format="png").dice
            for column, die in enumerate(dice):
                picture = Image.open(io.BytesIO(die.files["png"][0].read_bytes()))
                sheet.paste(
                    picture.resize((CELL, CELL), Image.Resampling.LANCZOS),
                    (left + column * CELL, top + CAPTION),
                )
        name = f"{font.name.removesuffix(' Regular')} ({font.look})"
        ImageDraw.Draw(sheet).text((left + 16, top + CAPTION - 6), name, (40, 44, 52), caption, "lm")
    sheet.quantize(255, dither=Image.Dither.NONE).save(ROOT / "docs/pictures/fonts.png", optimize=True)


if __name__ == "__main__":
    main()
