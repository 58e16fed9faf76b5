"""A PNG, JPEG or WebP as upright colours and opacities, cut down to a size that traces quickly."""

import io
import math
import re
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError
from scipy import ndimage

from fab._base.arrays import Bools
from fab._base.errors import InputError

Pixels = NDArray[np.float32]
Mask = Bools

MAX_PIXELS = 50_000_000
MAX_SCANS = 100  # of a progressive JPEG, which has about ten; each goes over every pixel
LEAST_SIDE = 8

_LONGEST = 1000  # pixels across the art; a hundredth of a millimetre on a usual face
_SCAN_START = re.compile(rb"\xff\xda\0[\x08\x0a\x0c\x0e][\x01-\x04]")
_UNLIKE = 24  # of 255; a margin within this of the corner's colour holds no art


def read_pixels(data: bytes) -> Pixels:
    """Decode a picture to RGBA (rows, columns, 4) from 0 to 1, at most 1,000 pixels each way."""
    picture = _trimmed(_decoded(data))
    picture.thumbnail((_LONGEST, _LONGEST), Image.Resampling.BICUBIC)
    return np.asarray(picture, dtype=np.float32) / np.float32(255)


def premultiplied(pixels: Pixels) -> Pixels:
    """Return RGBA with each colour times its alpha, so that all clear pixels are alike."""
    return np.concatenate([pixels[..., :3] * pixels[..., 3:], pixels[..., 3:]], axis=-1)


def unmultiplied(colours: Pixels) -> Pixels:
    """Undo `premultiplied`."""
    alpha = colours[..., 3:]
    return np.concatenate([(colours[..., :3] / np.maximum(alpha, 1e-3)).clip(0, 1), alpha], axis=-1)


def border_of(values: NDArray[Any]) -> NDArray[Any]:
    """Return the values along the picture's four edges, as one array."""
    return np.concatenate([values[0], values[-1], values[:, 0], values[:, -1]])


def widened(box: tuple[slice, ...], by: int) -> tuple[slice, ...]:
    """Return the slices of a box with `by` more pixels on every side, as far as the picture goes."""
    return tuple(slice(max(side.start - by, 0), side.stop + by) for side in box)


def colour_range(colours: Pixels, size: int) -> Pixels:
    """Return the largest range of any channel within `size` pixels square around each pixel."""
    spread: Pixels = ndimage.morphological_gradient(colours, (size, size, 1)).max(axis=2)
    return spread


def _decoded(data: bytes) -> Image.Image:
    """Open a picture as upright RGBA, or refuse one that is damaged, animated, tiny or too large."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of odd metadata, and of sizes that are refused here
            picture: Image.Image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "WEBP"])
            if picture.width * picture.height > MAX_PIXELS:
                raise _too_many_pixels_error()
            if min(picture.size) < LEAST_SIDE:
                raise InputError(
                    f"it is only {picture.width} by {picture.height} pixels. Use a larger picture, with at "
                    f"least {LEAST_SIDE} each way."
                )
            if picture.format in ("PNG", "WEBP") and getattr(picture, "is_animated", False):
                raise InputError("it is animated. Save one still frame as a PNG.")
            if picture.format in ("JPEG", "MPO") and sum(1 for _ in _SCAN_START.finditer(data)) > MAX_SCANS:
                raise InputError(
                    f"it is stored in more than the limit of {MAX_SCANS} scans. Save it as a PNG."
                )
            picture.draft(None, (2 * _LONGEST, 2 * _LONGEST))
            ImageOps.exif_transpose(picture, in_place=True)
            return _in_eight_bits(picture).convert("RGBA")
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise _too_many_pixels_error() from None
    except UnidentifiedImageError:
        raise InputError(
            "it is not a PNG, JPEG or WebP, whatever its name. Save it as a PNG in a paint program."
        ) from None
    except Exception as error:  # Pillow's decoders raise many kinds
        raise InputError(f"it is damaged or cut short ({error}). Save or download it again.") from None


def _too_many_pixels_error() -> InputError:
    return InputError(
        f"it has more than the limit of {MAX_PIXELS // 10**6} million pixels. Scale it down; {_LONGEST:,} "
        "pixels across is plenty."
    )


def too_busy(what: str) -> InputError:
    """Return the error for a picture with too much detail. `what` says what it has too much of."""
    return InputError(
        f"it has {what}, far more than a die's face can show. Use a simple picture in flat colours, not a "
        "photograph or a texture."
    )


def _in_eight_bits(picture: Image.Image) -> Image.Image:
    """Scale 16-bit greys to 8 bits. Pillow would clip them at 255, which makes nearly all white."""
    if not picture.mode.startswith("I"):
        return picture
    levels = np.asarray(picture)
    grey = Image.fromarray((levels >> 8).astype(np.uint8))
    if "transparency" in picture.info:
        grey.putalpha(Image.fromarray(levels != picture.info["transparency"]))
    return grey


def _trimmed(picture: Image.Image) -> Image.Image:
    """Crop most of a plain margin, so that a small logo on a large page keeps its detail."""
    step = math.ceil(max(picture.size) / _LONGEST)
    if step == 1:
        return picture
    small = np.asarray(picture.reduce(step).convert("RGBa"), dtype=np.int16)
    rows, columns = np.nonzero(np.abs(small - small[0, 0]).max(axis=2) > _UNLIKE)
    if not len(rows):
        return picture
    margin = 4 + int(max(np.ptp(rows), np.ptp(columns))) // 10
    left, top = (max(int(along.min()) - margin, 0) * step for along in (columns, rows))
    right, bottom = ((int(along.max()) + 1 + margin) * step for along in (columns, rows))
    return picture.crop((left, top, min(right, picture.width), min(bottom, picture.height)))
