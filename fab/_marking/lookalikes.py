"""Finds the labels of a die that, when turned, read as another of its labels."""

import unicodedata
from collections.abc import Collection
from functools import lru_cache
from itertools import permutations, repeat
from typing import NamedTuple, TypeAlias

import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from fab._base.errors import InputError
from fab._marking.fonts.names import BUNDLED
from fab._marking.text import Typeface, clusters, set_text
from fab._outline.outline import Outline

Text: TypeAlias = tuple[str, Typeface]  # a label or one character, and how it is set

# People misread these even in a font that draws them differently, as some do the 6 and the 9.
_UPSIDE_DOWN = dict(zip("01869MWnudpbqHINOSXZosxz", "01896WMunpdqbHINOSXZosxz", strict=True))
_BUNDLED_NAMES = {name for font in BUNDLED for name in (font.name, font.family)}
_ALIKE = 0.08  # of a character's size. In the bundled fonts, unlike digits are 0.1 or more apart
_ALIKE_ITSELF = 0.15  # a stroke such as the Arabic 1 has no other character to be taken for
_HEIGHT = 4.0  # mm, at which outlines are compared


class _Glyph(NamedTuple):
    """A character's outline as lines, its numbers of pieces and holes, and its larger extent in mm."""

    edge: BaseGeometry
    topology: tuple[int, int]
    size: float


def misread_labels(labels: Collection[Text], face_turns: int = 1) -> set[Text]:
    """Return the labels that read as another of the labels when upside down.

    A face that looks the same in `face_turns` positions also shows a single character in each of them.
    """
    spelt = {unicodedata.normalize("NFKC", text) for text, _ in labels}  # a circled 6 is a 6
    found = {label for label in labels if _is_known_pair(unicodedata.normalize("NFKC", label[0]), spelt)}
    if all(text.isascii() and text.isdigit() and face.font.name in _BUNDLED_NAMES for text, face in labels):
        return found  # the table serves for these, and is much quicker
    split = {(text, face): [(cluster, face) for cluster in clusters(text)] for text, face in labels if text}
    angles = {180.0, *(360 * step / face_turns for step in range(1, face_turns))}
    for (label, parts), (other, other_parts) in permutations(split.items(), 2):
        if label not in found and label[0] != other[0] and len(parts) == len(other_parts):
            for angle in angles if len(parts) == 1 else [180.0]:
                if all(map(_turns_into, reversed(parts), other_parts, repeat(angle))):
                    found.add(label)
    return found


def _is_known_pair(text: str, texts: Collection[str]) -> bool:
    """Return whether the table of upside-down characters turns `text` into another of the `texts`."""
    if not all(character in _UPSIDE_DOWN for character in text):
        return False
    turned = "".join(_UPSIDE_DOWN[character] for character in reversed(text))
    return turned != text and turned in texts


@lru_cache(maxsize=4096)
def _turns_into(one: Text, other: Text, angle: float) -> bool:
    """Return whether one character, turned by `angle` degrees, looks like the other."""
    if angle == 180 and _UPSIDE_DOWN.get(one[0]) == other[0]:
        return True
    is_same = one[0] == other[0]
    first, second = _glyph(one), _glyph(other)
    if first is None or second is None:
        return is_same
    tolerance = (_ALIKE_ITSELF if is_same and not one[0].isascii() else _ALIKE) * second.size
    turned = affinity.rotate(first.edge, angle, origin=(0, 0))
    turned = affinity.translate(turned, *-shapely.get_coordinates(turned.envelope.centroid)[0])
    bounds_differ = abs(shapely.bounds(turned) - shapely.bounds(second.edge)).max() > tolerance
    if bounds_differ or first.topology != second.topology:
        return False
    apart = shapely.hausdorff_distance(turned, second.edge)
    # Where a shared ring or frame makes two characters alike however they stand, turning is not the cause.
    is_due_to_turn = is_same or apart < 0.7 * shapely.hausdorff_distance(first.edge, second.edge)
    return bool(apart < tolerance and is_due_to_turn)


@lru_cache(maxsize=512)
def _glyph(character: Text) -> _Glyph | None:
    """Return a character's outline, centred on the origin, or None for a space or a missing character."""
    try:
        drawing = set_text(*character)
    except InputError:  # which the label that has it reports
        return None
    if not drawing or (outline := Outline.of_drawing(drawing.centred().placed(_HEIGHT))).polygon.is_empty:
        return None
    size = 2 * max(outline.polygon.bounds)
    return _Glyph(outline.polygon.boundary.simplify(size / 200).segmentize(size / 25), outline.topology, size)
