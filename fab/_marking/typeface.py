"""A font with all the choices that bear on how its text is set."""

from dataclasses import dataclass
from functools import cached_property
from statistics import median_high

from fab._base.errors import InputError, suggest
from fab._marking.fonts.files import Features, Font
from fab._outline.drawing import filled

_LEVEL = 1.2  # a font's digits count as level while the tallest is within this of the shortest


@dataclass(frozen=True)
class Typeface:
    """A font and how to set it. `spacing` is in numeral heights, and `figures` is as the option."""

    font: Font
    fallback: Font | None = None
    spacing: float = 0.0
    features: Features = ()
    figures: str = "lining"

    @property
    def all_features(self) -> Features:
        """The maker's OpenType features, and the one for old-style digits if `figures` asks for them."""
        return (("onum", 1), *self.features) if self.figures == "old-style" else self.features

    @cached_property
    def has_uneven_digits(self) -> bool:
        heights = self._digit_heights
        return bool(heights) and max(heights) > _LEVEL * min(heights)

    @cached_property
    def evened_height(self) -> float | None:
        """The height, in numeral heights, to bring the digits to, or None if they are left as they are."""
        return median_high(self._digit_heights) if self.figures == "even" and self.has_uneven_digits else None

    def check(self) -> None:
        """Refuse an OpenType feature or old-style digits that the font does not have."""
        font = self.font
        for tag, choice in self.features:
            if choice and tag not in font.features:
                advice = suggest(tag, sorted(font.features)) if font.features else "It has none."
                raise InputError(
                    f"the font {font.name} has no feature '{tag}'. {advice}",
                    option="font_features",
                    remedies=[{"font_features": None}],
                )
        if self.figures == "old-style" and "onum" not in font.features and not self.has_uneven_digits:
            raise InputError(
                f"the font {font.name} has no old-style digits. Leave out <<figures>>, or change font.",
                option="figures",
                remedies=[{"figures": None}],
            )

    @cached_property
    def _digit_heights(self) -> list[float]:
        """The height of each digit that the font has, in numeral heights."""
        font = self.font
        glyphs = (font.shape(digit, features=self.all_features)[0][0] for digit in "0123456789")
        return [filled(contours).height for glyph in glyphs if glyph and (contours := font.contours(glyph))]
