"""Numbers and lengths as people type them."""

import math
import re
import unicodedata
from decimal import Decimal
from fractions import Fraction

from fab._base.errors import InputError

REROLL = "reroll"
_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ"  # I and O would pass for figures
_MILLIMETRES = {"": 1.0, "mm": 1.0, "cm": 10.0, "um": 0.001, "μm": 0.001, "thou": 0.0254}
_MILLIMETRES |= dict.fromkeys(("in", "inch", "inches", '"'), 25.4)
_LONGEST = 100  # characters; the patterns' time grows with the square of this
_NUMBER = r"[+-]?(?:\d+/\d+|(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d{1,3})?)"


def _normalised(typed: object) -> str:
    """Return a typed number in lower case, with plain signs and spaces. Refuse one that is very long."""
    if len(text := " ".join(str(typed).split())) > _LONGEST:
        raise InputError(f"'{text[:20]}...' is longer than the limit of {_LONGEST} characters for a number.")
    # The fraction is spaced so that a mixed number such as 1½ cannot fold into 11/2.
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)
    text = unicodedata.normalize("NFKC", text)
    return text.replace("\N{MINUS SIGN}", "-").replace("\N{FRACTION SLASH}", "/").strip().lower()


def parse_fraction(typed: object) -> Fraction:
    """Read 4, 4.5, 4,5 or 9/2 exactly. A comma that may mark thousands is refused."""
    text = _normalised(typed)
    if len(text) > 40 or not re.fullmatch(_NUMBER, text) or not int(text.partition("/")[2] or 1):
        raise InputError(f"'{typed}' is not a number. Write it like 4 or 0.8.")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        readings = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise InputError(f"'{typed}' could mean {readings}. Write the one you mean.")
    value = Fraction(text.replace(",", "."))
    if abs(value) > 1e15:
        raise InputError(f"'{typed}' is too large a number.")
    return value


def parse_face_value(typed: object) -> Fraction | None:
    """Read a face's value exactly, or the word for a re-roll face as None."""
    is_reroll = re.fullmatch(r"re[-_ ]?rolls?", str(typed).strip().lower())
    return None if is_reroll else parse_fraction(typed)


def parse_number(typed: object) -> float:
    return float(parse_fraction(typed))


def parse_length(typed: object) -> float:
    """Return millimetres from a number, or from text such as `16mm`, `0.75in`, `1-1/4in` or `12 thou`."""
    match = re.fullmatch(rf"(?:(\d{{1,4}})[ -]+(?=\d+/\d+\s*[i\"]))?({_NUMBER})\s*(\D*)", _normalised(typed))
    if not match or match[3] not in _MILLIMETRES:
        raise InputError(f"'{typed}' is not a length. Write millimetres, like 16, or add a unit: 0.75in.")
    return round((int(match[1] or 0) + parse_number(match[2])) * _MILLIMETRES[match[3]], 12)


def parse_percent(typed: object) -> float:
    """Return a share of one from a percentage, written `2` or `2%`."""
    return parse_number(str(typed).strip().removesuffix("%")) / 100


def value_text(value: Fraction | int) -> str:
    """Return a die's value as text, such as 6, 4.5 or 1/3."""
    if value.denominator == 1:
        return str(value.numerator)
    return repr(float(value)) if 1000 % value.denominator == 0 else str(value)


def in_figures(number: float, digits: int = 3) -> str:
    """Return a number as text with so many significant digits, and never with an exponent."""
    return f"{Decimal(f'{number:.{digits}g}'):,f}"


def round_down(number: float, step: float = 0.01) -> float:
    """Round down to a multiple of `step`, so that "the largest that fits" still fits when typed back in."""
    return round(math.floor(number / step + 1e-9) * step, 9)


def decimals_beside_limit(number: float, limit: float, digits: int) -> str:
    """Return `number` to `digits` decimals, or to as many more as show on which side of `limit` it lies."""
    side = (number > limit) - (number < limit)
    for shown in range(digits, 12):
        rounded = round(number, shown)
        if (rounded > limit) - (rounded < limit) == side:
            break
    return f"{number:.{shown}f}"


def face_key(value: Fraction | None) -> str:
    """Return how files and messages name the faces of one value. A re-roll face has None for a value."""
    return REROLL if value is None else value_text(value)


def rerolls_last(value: Fraction | None) -> tuple[bool, Fraction]:
    """Return a key that sorts faces' values upwards, with re-rolls last."""
    return value is None, value or Fraction()


def face_letter(index: int) -> str:
    """Return the name of a face whose numeral is unknown: A to Z, then AA."""
    rounds, place = divmod(index, len(_LETTERS))
    return (face_letter(rounds - 1) if rounds else "") + _LETTERS[place]


def duration(minutes: float) -> str:
    """Return a time as text, such as "3 min 20 s" or "1 h 5 min"."""
    whole, seconds = divmod(math.ceil(minutes * 60), 60)
    return f"{whole // 60} h {whole % 60} min" if whole >= 60 else f"{whole} min {seconds} s"
