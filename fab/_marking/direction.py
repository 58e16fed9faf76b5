"""Puts a line's characters in the order in which they stand, by the Unicode bidirectional algorithm."""

import unicodedata
from collections.abc import Sequence

_RIGHT_TO_LEFT = {"R", "AL", "AN", "RLE", "RLO"}
_UNRESOLVED = {"", "LRI", "RLI", "FSI", "PDI", "B"}  # python-bidi's resolver stops at these


def visual_order(characters: Sequence[str]) -> list[tuple[int, bool]]:
    """Return each character's index, from left to right, and whether its text runs leftwards."""
    classes = [unicodedata.bidirectional(character) for character in characters]
    if not _RIGHT_TO_LEFT.intersection(classes):
        return [(index, False) for index in range(len(characters))]
    from bidi import algorithm

    # `get_display` would give the order alone, and shaping needs each run's direction too.
    text = "".join("*" if kind in _UNRESOLVED else c for c, kind in zip(characters, classes, strict=True))
    line = algorithm.get_empty_storage()
    line["base_level"] = algorithm.get_base_level(text)
    line["base_dir"] = "LR"[line["base_level"]]
    algorithm.get_embedding_levels(text, line)
    for index, character in enumerate(line["chars"]):
        character["index"] = index
    algorithm.explicit_embed_and_overrides(line, False)
    algorithm.resolve_weak_types(line, False)
    algorithm.resolve_neutral_types(line, False)
    algorithm.resolve_implicit_levels(line, False)
    algorithm.reorder_resolved_levels(line, False)
    return [(character["index"], bool(character["level"] % 2)) for character in line["chars"]]
