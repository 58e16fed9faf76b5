"""The routes: the ways in which one design can be made. Each option's row says which routes take it."""

from collections.abc import Mapping
from typing import NamedTuple

from fab._job.die_option_kinds import Format


class Route(NamedTuple):
    """One way to make dice.

    `usual` has its own defaults, as they would be typed. `formats` are all the kinds of file that it can
    write. `first_options` are the settings that its makers change most.
    """

    title: str
    summary: str
    usual: Mapping[str, object]
    formats: tuple[Format, ...]
    first_options: tuple[str, ...]


_ON_ANY_ROUTE: tuple[Format, ...] = ("stl", "step", "3mf", "pdf", "png", "html")

ROUTES = {
    "resin": Route(
        "Resin printer",
        "A 3D file (STL) of each die, to print and finish as it is.",
        {"format": ["stl"], "process": "resin"},
        _ON_ANY_ROUTE,
        ("fins", "bumpers", "sanding", "shrinkage", "layer_height", "hollow"),
    ),
    "filament": Route(
        "Filament printer",
        "One file (3MF) with the set laid out on your plate, which prints solid.",
        {"format": ["3mf"], "process": "fdm:0.4", "material": "pla", "layer_height": 0.2},
        _ON_ANY_ROUTE,
        ("slicer", "plate", "process", "material", "fill", "layer_height"),
    ),
    "casting": Route(
        "Casting",
        "Dice to print as masters, boxes for pouring silicone around them, and a sheet of steps. None of it "
        "has been poured yet.",
        {"format": ["stl"], "process": "resin", "mould": "cap", "draft": 5},
        (*_ON_ANY_ROUTE, "blank"),
        ("mould", "lid", "draft", "silicone", "pot", "sanding", "shrinkage", "fins"),
    ),
    "mill": Route(
        "CNC mill",
        "Cutting programs (G-code) for each face, a holder for the die and a setup sheet. No machine has run "
        "these yet.",
        {"format": ["gcode"], "tool": "vbit:60:0.1", "material": "brass", "depth": 0.3},
        (*_ON_ANY_ROUTE, "gcode", "dxf", "svg"),
        ("tool", "rough", "material", "depth", "post", "blank_size", "single_line", "feed", "spindle"),
    ),
    "laser": Route(
        "Laser",
        "Drawings of each face (SVG and DXF), and a tray that holds your plain dice.",
        # A laser burns every face alike, so any balancing is left to the strokes' weight.
        {"format": ["dxf", "svg"], "material": "wood", "depth": 0.2, "vary": "weight"},
        (*_ON_ANY_ROUTE, "dxf", "svg"),
        ("material", "depth", "blank_size", "jig_count", "fixture_clearance"),
    ),
    "cad": Route(
        "CAD",
        "Models with true curves (STEP), and drawings with tolerances (PDF), for a factory or your own CAD.",
        {"format": ["step", "pdf"]},
        _ON_ANY_ROUTE,
        ("material", "shrinkage", "draft"),
    ),
}

EVERY_ROUTE = frozenset(ROUTES)
MILL, LASER, CASTING = frozenset({"mill"}), frozenset({"laser"}), frozenset({"casting"})
ENGRAVED = MILL | LASER  # these cut into a blank that the maker already has
SOLID = EVERY_ROUTE - ENGRAVED
PRINTED = SOLID - {"cad"}
IN_RESIN = PRINTED - {"filament"}
HOLLOWED = SOLID - CASTING
