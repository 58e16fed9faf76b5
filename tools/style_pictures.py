"""Draws each style for the studio's gallery and for the manual. Run it after adding or changing a style."""

import io
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw

import fab
from fab._job.styles import STYLES

ROOT = Path(__file__).parents[1]
_THUMBNAIL = 176  # pixels
_IN_THE_README = (
    ("d6", "sunburst"),
    ("d12", "enamel"),
    ("d20", "dragon"),
    ("d8", "pearl"),
    ("d10", "knotwork"),
)


def pictured(dice: list[dict[str, str]], name: str) -> Image.Image:
    """Return the picture of this `name` that a build of these dice writes."""
    with tempfile.TemporaryDirectory() as folder:
        fab.build({"dice": dice}, format="png", out=folder)
        return Image.open(io.BytesIO((Path(folder) / f"{name}.png").read_bytes()))


def main() -> None:
    rows = []
    for style in ("none", *STYLES):
        die = pictured([{"die": "d12", "style": style}], "d12").crop((70, 45, 720, 695))
        die.resize((_THUMBNAIL, _THUMBNAIL)).save(ROOT / "styles" / f"{style}.webp", quality=82)
    for style in STYLES:
        row = pictured([{"die": die, "style": style} for die in ("d6", "d8", "d12", "d20")], "set")
        rows.append(row.resize((800, 800 * row.height // row.width)))
        ImageDraw.Draw(rows[-1]).text((16, 8), style, fill="#333", font_size=22)
    height = max(row.height for row in rows)
    sheet = Image.new("RGB", (1600, height * -(-len(rows) // 2)), rows[0].getpixel((0, 0)))
    for place, row in enumerate(rows):
        sheet.paste(row, (place % 2 * 800, place // 2 * height))
    sheet.save(ROOT / "docs/pictures/styles.webp", quality=85)
    leading = pictured([{"die": die, "style": style} for die, style in _IN_THE_README], "set")
    leading.save(ROOT / "docs/pictures/ornate.webp", quality=90)


if __name__ == "__main__":
    main()
