"""Builds a new job's set in every bundled font, measures the STLs, and draws the manual's picture.

python benchmarks/bundled_fonts.py     rewrites docs/fonts.png
"""

import io
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests/support"))

from reloading import closed_body  # noqa: E402

import fab  # noqa: E402
from fab._marking.fonts.names import BUNDLED, DEFAULT, SYMBOLS  # noqa: E402

CELL, CAPTION = 135, 26


def main():
    fonts = [font for font in BUNDLED if font is not SYMBOLS]
    width, height = 7 * CELL, CELL + CAPTION
    sheet = Image.new("RGB", (2 * width, -(-len(fonts) // 2) * height), (246, 245, 242))
    caption = ImageFont.truetype(DEFAULT.source.path, 17)
    print("font; then for each die its shift in um, from the STL; then the verdicts")
    for place, font in enumerate(fonts):
        left, top = place % 2 * width, place // 2 * height
        with tempfile.TemporaryDirectory() as folder:
            dice = fab.build(fab.init_job(Path(folder, "dice.toml")), out=folder, font=font.name).dice
            shifts = [
                np.linalg.norm(closed_body(die.files["stl"][0]).center_mass - die.centre_mm) for die in dice
            ]
            for column, die in enumerate(dice):
                picture = Image.open(io.BytesIO(die.files["png"][0].read_bytes()))
                sheet.paste(
                    picture.resize((CELL, CELL), Image.Resampling.LANCZOS),
                    (left + column * CELL, top + CAPTION),
                )
        verdicts = {die.bias.verdict for die in dice} | {
            finding.code for die in dice for finding in die.findings
        }
        print(f"{font.name:28}", *(f"{1000 * shift:6.3f}" for shift in shifts), *sorted(verdicts), flush=True)
        name = f"{font.name.removesuffix(' Regular')} ({font.look})"
        ImageDraw.Draw(sheet).text((left + 16, top + CAPTION - 6), name, (40, 44, 52), caption, "lm")
    sheet.quantize(255, dither=Image.Dither.NONE).save(ROOT / "docs/fonts.png", optimize=True)


if __name__ == "__main__":
    main()
