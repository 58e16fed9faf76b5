"""Opens a picture of any kind. Each reader loads only when it is needed."""

from pathlib import Path
from typing import TYPE_CHECKING

from fab._base.reading import read_bytes

if TYPE_CHECKING:
    from fab._marking.art import Art

BITMAP_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
PICTURE_SUFFIXES = (".svg", *BITMAP_SUFFIXES)
MAX_BITMAP_BYTES = 30_000_000

_BITMAP_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"RIFF")


def read_picture(path: Path, invert: bool | None = None) -> "Art":
    """Read an SVG or a bitmap as the art to cut. `invert` True cuts the light parts and False the dark ones.
    None cuts the light parts only of light art on a dark ground.
    """
    is_named_bitmap = path.suffix.lower() in BITMAP_SUFFIXES
    data = read_bytes(path, MAX_BITMAP_BYTES)
    if is_named_bitmap or data.startswith(_BITMAP_STARTS):
        from fab._marking.bitmap.tracing import read_bitmap

        return read_bitmap(path, data, invert)
    from fab._marking.svg.svg_art import read_svg

    return read_svg(path, invert)
