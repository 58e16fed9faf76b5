"""Labels made of dots: pips and Braille."""

from fab._base.errors import InputError
from fab._marking.motif import Motif
from fab._outline.contours import rectangle
from fab._outline.drawing import filled

MOST_PIPS = 9
_PIP_RADIUS = 0.36  # of the grid's pitch
_PIP_PAIRS = ((1, 1), (1, -1), (1, 0), (0, 1))  # each with its opposite, in the order they join

# Millimetres, within the ranges that the ADA Standards (703.3.1) give for signs.
BRAILLE_HEIGHT = 0.6
_DOT_RADIUS, _DOT_PITCH, _CELL_PITCH = 0.75, 2.4, 6.1
_BAR_GAP, _BAR_WIDTH = 1.0, 0.8
_LETTERS = dict(zip("abcdefghijklmnopqrstuvwxyz", "⠁⠃⠉⠙⠑⠋⠛⠓⠊⠚⠅⠇⠍⠝⠕⠏⠟⠗⠎⠞⠥⠧⠺⠭⠽⠵", strict=True))
_CELLS = _LETTERS | dict(zip("1234567890", _LETTERS.values(), strict=False)) | {"-": "⠤", "+": "⠖", " ": "⠀"}
BRAILLE_REROLL = "⠿"


def pips(count: int) -> Motif:
    """Return `count` pips, up to nine, on a grid whose pitch is one unit."""
    pairs = [(sign * x, sign * y) for x, y in _PIP_PAIRS[: count // 2] for sign in (1.0, -1.0)]
    return Motif("pips", dots=(*pairs, *[(0.0, 0.0)] * (count % 2)), dot_radius=_PIP_RADIUS)


def braille_labels(labels: list[str]) -> list[str]:
    """Return labels with 1 to 26 as the letters a to z, one cell each, unless a number is over 26."""
    numbers = [int(label) for label in labels if label.isascii() and label.isdigit()]
    if max(numbers, default=0) > len(_LETTERS):
        return labels
    letter_for = {str(place): letter for place, letter in enumerate(_LETTERS, 1)}
    return [letter_for.get(label, label) for label in labels]


def braille(text: str) -> Motif:
    """Return Braille cells in millimetres, with no number sign, above a bar that shows which way is down."""
    if not text:
        return Motif("braille")
    width = (len(text) - 1) * _CELL_PITCH + _DOT_PITCH
    top = _DOT_PITCH + (_BAR_GAP + _BAR_WIDTH) / 2
    dots = []
    for place, character in enumerate(text):
        pattern = ord(_CELLS.get(character.lower(), character)) - 0x2800
        if not 0 <= pattern < 64:
            raise InputError(
                f"'{character}' has no six-dot Braille cell here. Use digits, a to z, or a cell such as ⠿."
            )
        left = place * _CELL_PITCH - width / 2
        dots += [(left + n // 3 * _DOT_PITCH, top - n % 3 * _DOT_PITCH) for n in range(6) if pattern >> n & 1]
    half, bottom = width / 2 + _DOT_RADIUS / 2, -top - _DOT_RADIUS
    bar = rectangle(-half, bottom, half, bottom + _BAR_WIDTH)
    return Motif("braille", filled([bar]), tuple(dots), _DOT_RADIUS)
