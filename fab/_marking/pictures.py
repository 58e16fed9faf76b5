"""Opens a picture of any kind. Each reader loads only when it is needed."""

from pathlib import Path

from fab._base.reading import read_bytes
from fab._marking.art import Art

BITMAP_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
PICTURE_SUFFIXES = (".svg", *BITMAP_SUFFIXES)
MAX_BITMAP_BYTES = 30_000_000

_BITMAP_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"RIFF")


def read_picture(path: Path, invert: bool | None = None) -> Art:
    """`invert` swaps what is cut with what is left; None does so for light art on a dark ground."""
    is_named_bitmap = path.suffix.lower() in BITMAP_SUFFIXES
    data = read_bytes(path, MAX_BITMAP_BYTES)
    if is_named_bitmap or data.startswith(_BITMAP_STARTS):
        from fab._marking.bitmap.reading import read_bitmap

        return read_bitmap(path, data, invert)
    from fab._marking.svg.reading import read_svg

    return read_svg(path, invert)
