"""PNG pictures of a die or a set: lays their sprites on a table."""

import io
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from fab._base.arrays import Floats
from fab._report.sprites import Layer, Sprite, draw_sprite
from fab._report.view import DieView

PICTURE_PIXELS = 800
SET_PIXELS = 2000  # the widest that a set's picture gets

_FILL = 0.74  # the share of its picture that a lone die spans
_TABLE, _SHADOW = (246, 245, 242), (28, 30, 40)  # their colours
_LONGEST_SINGLE_ROW = 8  # dice
_COLUMNS_TO_A_ROW = 2.2  # a larger set has about this many times as many columns as rows


def sprite_of(view: DieView, pixels: int = PICTURE_PIXELS) -> Sprite:
    """Return the die drawn at the size that suits a square picture of this many pixels."""
    return draw_sprite(view, _FILL * pixels)


def die_picture(sprite: Sprite) -> bytes:
    """Return a square PNG of one die on a table."""
    pixels = round(sprite.size.max() * sprite.scale / _FILL)
    middle = np.array([[0.49, 0.46]]) * pixels  # leaves room for the shadow
    return _on_table([sprite], middle, sprite.scale, (pixels, pixels))


def set_picture(sprites: Sequence[Sprite]) -> bytes:
    """Return a PNG of the dice in rows, all at one scale."""
    sizes, count = np.array([sprite.size for sprite in sprites]), len(sprites)
    row_count = 1 if count <= _LONGEST_SINGLE_ROW else round(math.sqrt(count / _COLUMNS_TO_A_ROW))
    columns = math.ceil(count / row_count)
    rows = [sizes[at : at + columns] for at in range(0, count, columns)]
    # The dice are laid out in mm, and only then scaled to pixels.
    gap, margin = 0.2 * float(sizes.max(axis=1).mean()), 0.25 * sizes.max()
    width = max(float((row[:, 0] + gap).sum()) for row in rows) - gap + 2 * margin
    middles, top = [], margin
    for row in rows:
        steps, height = row[:, 0] + gap, row[:, 1].max()
        indent = (width - steps.sum()) / 2
        middles += [(x, top + height / 2) for x in np.cumsum(steps) - steps / 2 + indent]
        top += height + gap
    scale = min(SET_PIXELS / width, *(sprite.scale for sprite in sprites))
    size = round(width * scale), round((top - gap + 1.15 * margin) * scale)
    return _on_table(sprites, np.array(middles) * scale, scale, size)


def _on_table(sprites: Sequence[Sprite], middles: Floats, scale: float, size: tuple[int, int]) -> bytes:
    """Return a PNG of `size` pixels, with each die at its row of `middles` and `scale` pixels to the mm."""
    picture = Image.new("RGB", size, _TABLE)
    for sprite, middle in zip(sprites, middles, strict=True):
        shadow, corner = _placed(sprite.shadow, middle, scale, Image.Resampling.BILINEAR)
        picture.paste(_SHADOW, corner, shadow)
    for sprite, middle in zip(sprites, middles, strict=True):
        die, corner = _placed(sprite.die, middle, scale, Image.Resampling.HAMMING)
        picture.paste(die, corner, die)
    file = io.BytesIO()
    notes = PngInfo()
    notes.add_text("Software", "dicefab")
    picture.save(file, "PNG", pnginfo=notes, compress_level=3)  # the usual 6 takes twice as long
    return file.getvalue()


def _placed(
    layer: Layer, middle: Floats, scale: float, resampling: Image.Resampling
) -> tuple[Image.Image, tuple[int, int]]:
    """Return a layer's image at `scale` pixels to the mm, and its top left if its die is at `middle`."""
    width, height = (max(1, round(pixels * scale / layer.scale)) for pixels in layer.image.size)
    left, top = np.rint(middle + layer.corner * scale).astype(int).tolist()
    return layer.image.resize((width, height), resampling), (left, top)
