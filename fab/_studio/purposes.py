"""What a maker may export for, and the settings that each needs."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Purpose(NamedTuple):
    """One way to make a set. It always sets `needs`, and sets `suggests` unless the maker chose otherwise.
    The page shows the options in `fields` first.
    """

    title: str
    summary: str
    needs: Mapping[str, Any]
    suggests: Mapping[str, object]
    fields: tuple[str, ...]


_NOT_CUT = dict.fromkeys(("tool", "rough", "single_line"))
_NOT_PRINTED = dict.fromkeys(("process", "fins", "shrinkage"))
_NOT_CAST = {"mould": None}
_FROM_A_BLANK = dict.fromkeys(("draft", "hollow")) | _NOT_CAST | _NOT_PRINTED

PURPOSES = {
    "resin": Purpose(
        "Resin printer",
        "An STL of each die, to print and finish as it is.",
        {"format": ["stl", "html"], "process": "resin", **_NOT_CUT, **_NOT_CAST},
        {},
        ("fins", "bumpers", "sanding", "shrinkage", "layer_height", "hollow"),
    ),
    "filament": Purpose(
        "Filament printer",
        "Two-colour 3MF files, laid out on your plate.",
        {"format": ["3mf", "html"], "process": "fdm:0.4", "fins": None, **_NOT_CUT, **_NOT_CAST},
        {"material": "pla", "fill": "pla"},
        ("slicer", "plate", "process", "material", "fill", "layer_height"),
    ),
    "casting": Purpose(
        "Casting",
        "Masters to print, boxes to pour silicone in, and a sheet of steps. None of it has been poured yet.",
        {"format": ["stl", "html"], "process": "resin", "hollow": None, **_NOT_CUT},
        {"mould": "cap", "draft": 5},
        ("mould", "draft", "silicone", "pot", "sanding", "fins"),
    ),
    "mill": Purpose(
        "CNC mill",
        "G-code for each face, a fixture and a setup sheet. No machine has run these yet.",
        {"format": ["gcode", "html"], "tool": "vbit:60", "bumpers": None, "sanding": None, **_FROM_A_BLANK},
        {"material": "brass", "depth": 0.3},
        ("tool", "rough", "material", "depth", "blank_size", "single_line", "feed", "spindle"),
    ),
    "laser": Purpose(
        "Laser",
        "SVG and DXF drawings of each face, and a jig for the blanks.",
        {"format": ["dxf", "svg", "html"], **_NOT_CUT, **_FROM_A_BLANK},
        {"material": "wood"},
        ("material", "blank_size", "jig_count", "fixture_clearance"),
    ),
    "cad": Purpose(
        "CAD",
        "STEP solids with true curves, for your own CAD or CAM program.",
        {"format": ["step", "html"], "process": None, "fins": None, **_NOT_CUT, **_NOT_CAST},
        {},
        ("material", "shrinkage"),
    ),
}


def purpose_of(settings: Mapping[str, Any]) -> str | None:
    """Name the purpose that a set's settings suit, or None. An STL alone does not tell."""
    if settings.get("mould", "none") != "none":
        return "casting"
    formats = settings.get("format")
    found = [
        name
        for name, purpose in PURPOSES.items()
        if isinstance(formats, list)
        and name != "casting"
        and purpose.needs["format"][0] in formats
        and (name != "resin" or settings.get("process") == "resin")
    ]
    return found[-1] if found else None
