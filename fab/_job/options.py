"""The table of options. Flags, job keys, Python keywords, the schema and the manual all come from it.

After changing it, run `python tools/generate.py`.
"""

import math
from dataclasses import dataclass, fields
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from fab._base.kinds import Choice, Count, Feed, Length, Number, Or, Percent, Switch
from fab._die.inscriptions import LEAST_SCALE
from fab._job.die_option_kinds import (
    FORMATS,
    Ball,
    ColourName,
    Cutter,
    FaceName,
    Format,
    Formats,
    KindAndLength,
    MaterialName,
    Names,
    Offset,
    PlateSize,
    Proportions,
    ShapeName,
    Sized,
    Values,
)
from fab._job.file_kinds import (
    FontAxes,
    FontFeatures,
    FontName,
    Inversion,
    LayoutName,
    NameOrPicture,
    Picture,
)
from fab._job.label_kinds import Label, Labels, OneLabel
from fab._job.option_spec import ANY, FACE, SET, Group, Need, OnFace, Option, option
from fab._job.routes import (
    CASTING,
    ENGRAVED,
    HOLLOWED,
    IN_RESIN,
    LASER,
    MILL,
    PRINTED,
    ROUTES,
    SOLID,
)
from fab._job.styles import STYLES
from fab._marking.fonts.files import Axes, Features, FontSource
from fab._marking.fonts.names import DEFAULT_FONT
from fab._marking.motif import BRAILLE_HEIGHT, MARKS
from fab._mass.bias.estimate import Limits
from fab._mass.mass_model import Inclusion
from fab._mass.materials import Material
from fab._measure.models.in_memory import ModelInMemory
from fab._numbering.layout_lookup import LayoutChoice
from fab._ornament.borders import BORDERS
from fab._ornament.patterns import PATTERNS
from fab._shapes.shape import Measures

if TYPE_CHECKING:
    from fab._cam.feeds import MachiningOptions
    from fab._cam.tool import Tool

MIN_SIZE, MAX_SIZE = 4, 300
MACHINED: tuple[Format, ...] = ("dxf", "svg", "gcode")

GROUPS = (
    THE_DIE := Group("the die", is_design=True),
    LABELS := Group("labels", is_design=True),
    ORNAMENT := Group("ornament", is_design=True),
    FINISH := Group("edges and colours", is_design=True),
    BALANCE := Group("balance", is_design=True),
    MAKING := Group("files and materials", is_design=False),
    PRINTING := Group("printing", is_design=False, routes=PRINTED),
    HOLLOW := Group("hollow dice", is_design=False, routes=HOLLOWED),
    MOULDS := Group("casting", is_design=False, routes=CASTING),
    MILLING := Group("milling", is_design=False, routes=MILL),
    HOLDING := Group("holding a blank", is_design=False, routes=ENGRAVED),
    LASER_WORK := Group("laser", is_design=False, routes=LASER),
)


def _needs_format(*formats: Format) -> Need:
    """Return the `Need` that at least one of these formats is being written."""
    named = f"{', '.join(formats[:-1])} or {formats[-1]}" if len(formats) > 1 else formats[0]
    return Need(f"<<format {named}>>", lambda settings: set(formats) & set(settings.format))


FINEST_IN_RESIN = 0.25  # mm; this project's rule of thumb for a 50 um screen
_LABEL_RIM, _BRAILLE_RIM = 0.2, 0.3  # mm by which the usual rim tops raised labels, and Braille dots
_ORNAMENT_RIM = 0.1  # mm by which it tops a raised border or pattern
_ORNAMENT_DEPTH = 0.35  # mm
_DEPTH = Length(0.05, 50)
_RELIEF = Choice("auto", "cut", "raised")

# What else must hold for an option to have any effect.
_TEXT = Need("labels in text", lambda s: not s.braille and (not s.pips or s.labels or "label" in s.given))
_STROKES = Need("text or a picture", lambda s: _TEXT.is_met(s) or s.art or s.art_above)
_BORDER = Need("<<border>>", lambda settings: settings.border)
_PATTERN = Need("<<pattern>>", lambda settings: settings.pattern)
_FINS = Need("<<fins>>", lambda settings: settings.fins)
_BALANCED = Need("<<compensate>>", lambda settings: settings.compensate != "none")
_BALANCED_STROKES = Need(
    "<<compensate>> on text or a picture", lambda s: _BALANCED.is_met(s) and _STROKES.is_met(s)
)
_DEPTH_VARIES = Need(
    "<<compensate>> that varies the depth", lambda s: _BALANCED.is_met(s) and s.vary != "weight"
)
_HOLLOW = Need("<<hollow>>", lambda settings: settings.hollow)
_DRAINED = Need("<<hollow>> and a <<drain>>", lambda settings: settings.hollow and settings.drain)
_MOULDED = Need("<<mould>>", lambda settings: settings.mould != "none")
_LIDDED = Need("<<mould cap>> or <<mould slab>>", lambda settings: settings.mould in ("cap", "slab"))
_PLATED = Need("<<format 3mf>> or <<mould>>", lambda s: "3mf" in s.format or s.mould != "none")
_GCODE, _HELD, _DRAWN = _needs_format("gcode"), _needs_format(*MACHINED), _needs_format("dxf", "svg")
_INDEXED = Need("<<program indexed>>", lambda s: _GCODE.is_met(s) and s.program == "indexed")
_PAUSED = Need(
    "a program that pauses or turns",
    lambda s: _GCODE.is_met(s) and (s.program != "faces" or s.rough or s.probe is not None),
)


@dataclass(frozen=True, kw_only=True, repr=False)
class Settings:
    """What holds for one die, or for its faces of one value.

    `given` names the options that were set: for faces, only those that were set for them.
    """

    given: frozenset[str] = frozenset()

    # fmt: off
    size: float | None = option(Or("auto", Length(MIN_SIZE, MAX_SIZE)), "auto", THE_DIE, "Size",
        "what callipers read on the finished die, face to opposite face; on a d4, point to face; on a long "
        "die or a coin, its width",
        usually="the usual size", common=True)
    depth: float = option(_DEPTH, 0.8, THE_DIE, "Numeral depth",
        "depth of the labels, or their height when embossed",
        scopes=ANY, usually=f"0.8; Braille {BRAILLE_HEIGHT}; embossed in a panel, its depth", common=True)
    shape: str | Path | ModelInMemory | None = option(Or("auto", ShapeName()), "auto", THE_DIE, "Shape",
        "the solid: one that `dicefab shapes` lists, or a convex model of your own",
        usually="the die's usual one")
    proportions: Measures = option(Proportions(), {}, THE_DIE, "Proportions",
        "a shape's own measures, such as body=20,cap=6; `dicefab shapes` lists them",
        usually="the shape's usual ones")
    stretch: float = option(Number(0.5, 2), 1, THE_DIE, "Stretch",
        "times as tall along the axis, on shapes that stay fair by it; a set's other dice are left alone")
    scale: float = option(Number(LEAST_SCALE, 20), 1, THE_DIE, "Scale",
        "times the size of each die; for a face, times the fitted size of its label",
        scopes=ANY, common=True, on_face=OnFace("Numeral size", "times the fitted size"))
    layout: LayoutChoice = option(LayoutName(), "balanced", THE_DIE, "Numbering",
        "which value goes where: a preset of `dicefab layout list`, a layout file, or each face's value",
        usually="balanced; apart, for equal faces or symbols")
    values: tuple[Fraction, ...] | None = option(Or("auto", Values()), "auto", THE_DIE, "Values",
        "other values for the die, such as 1,3,4,5,6,8", usually="the die's own")
    labels: tuple[Label, ...] | None = option(Or("auto", Labels()), "auto", THE_DIE, "Text for each value",
        "text, symbols such as :sword:, or a picture (SVG, PNG, JPEG or WebP) for each value, in order; \\n "
        "starts a new line; an empty label is a blank face, and one empty label alone a blank die",
        usually="the values")
    copies: int = option(Count(1, 1000), 1, THE_DIE, "Copies",
        "how many of the die go on plates or in moulds", common=True)

    label: Label = option(OneLabel(), "", LABELS, "Text",
        "text, with \\n between lines; symbols such as :sword:; an SVG, PNG, JPEG or WebP file; or nothing",
        scopes=FACE, usually="the die's", common=True)
    art: Path | None = option(Or("none", Picture()), "none", LABELS, "Picture",
        "an SVG, PNG, JPEG or WebP file, in place of the numeral; if the face is given a label too, above "
        "that", scopes=FACE, common=True)
    art_above: Path | None = option(Or("none", Picture()), "none", LABELS, "Picture above the numeral",
        "a picture file, above the numeral or label that the face already has", scopes=FACE)
    invert: bool | None = option(Inversion(), "auto", LABELS, "Swap dark and light",
        "cut the light parts of the picture, and leave the dark ones standing",
        scopes=FACE, usually="only for light art on a dark background")
    across: bool = option(Switch(), False, LABELS, "Across the whole face",
        "on a die that is read at a point, such as a d4: the label or picture fills the face under this "
        "value, and the value keeps its numerals", scopes=FACE)
    from_set: bool = option(Switch(), True, LABELS, "Take the set's settings for this face",
        "take what the set gives this face on every die; turned off in a die's table, that die is left out",
        scopes=FACE)
    font: str | FontSource = option(FontName(), DEFAULT_FONT, LABELS, "Font",
        "a font file, or a name that `dicefab fonts` lists", scopes=ANY, needs=_TEXT, common=True)
    font_axes: Axes = option(FontAxes(), [], LABELS, "Font axes",
        "a variable font's axes, such as wght=700,wdth=90", scopes=ANY, usually="the font's own", needs=_TEXT)
    font_features: Features = option(FontFeatures(), [], LABELS, "Font features",
        "OpenType features to turn on, such as ss01,zero; with a minus in front, off",
        scopes=ANY, usually="the font's usual ones", needs=_TEXT)
    figures: str = option(Choice("lining", "even", "old-style"), "lining", LABELS, "Style of digits",
        "the font's level digits, if it has them; any font's, brought to one height; or its old-style ones, "
        "which rise and fall", scopes=ANY, needs=_TEXT)
    weight: float = option(Length(-1, 1), 0, LABELS, "Boldness",
        "added to each side of every stroke; less than 0 for thinner",
        scopes=ANY, needs=_STROKES, common=True)
    fit: str = option(Choice("same", "condense", "shrink"), "same", LABELS, "Wide numerals",
        "labels of two or more digits: set the size of all, or are made narrower or smaller on their own",
        needs=_TEXT)
    fallback_font: str | FontSource | None = option(Or("none", FontName()), "none", LABELS, "Second font",
        "the font for characters that the first one lacks", usually="the bundled symbols", needs=_TEXT)
    text_height: float | None = option(Or("auto", Length(0.5, MAX_SIZE)), "auto", LABELS, "Numeral height",
        "height of the numerals", usually="as large as suits the face", common=True)
    spacing: float = option(Percent(-30, 100), 0, LABELS, "Letter spacing",
        "space added between characters, as a share of their height", scopes=ANY, needs=_TEXT)
    margin: float | None = option(Or("auto", Length(0.1, 50)), "auto", LABELS, "Margin",
        "least distance from a label to its face's edge or rim", usually="to suit the face")
    mark: str = option(Choice(*MARKS), "dot", LABELS, "Mark on 6 and 9",
        "the mark on labels that could be misread upside down; set for a face, it is always made",
        scopes=ANY, needs=_TEXT, common=True)
    turn: float = option(Number(-360, 360, "degrees"), 0, LABELS, "Turn",
        "how far labels are turned anticlockwise", scopes=ANY, common=True)
    offset: tuple[float, float] = option(Offset(), [0, 0], LABELS, "Move",
        "how far labels are moved right and up, before the turn", scopes=ANY, common=True)
    read: str = option(Choice("top", "bottom"), "top", LABELS, "Read a d4 at",
        "where a d4 is read")
    orient: str = option(Choice("auto", "head-to-point", "feet-to-point", "along"), "auto", LABELS,
        "Way up on a d10", "how labels stand on the kite-shaped faces of a d10 and its like",
        usually="head to the sharp point; a d00 reads along the axis")
    emboss: bool = option(Switch(), False, LABELS, "Numerals",
        "raise the labels instead of engraving them", routes=SOLID, common=True)
    pips: bool = option(Switch(), False, LABELS, "Pips",
        "pips instead of numerals, for values to 9")
    pip_style: str = option(Choice("round", "flat"), "round", LABELS, "Pip bottom",
        "the bottom of a pip", needs=Need("<<pips>>", lambda settings: settings.pips))
    pip_size: float | None = option(Or("auto", Length(0.3, 50)), "auto", LABELS, "Pip width",
        "the pips' diameter", usually="to suit the face; with a ball mill, its own mark",
        needs=Need("<<pips>>", lambda settings: settings.pips))
    braille: bool = option(Switch(), False, LABELS, "Braille",
        "raised Braille, inside a protecting rim", routes=SOLID)

    style: str | None = option(Or("none", Choice(*STYLES)), "none", ORNAMENT, "Style",
        "a whole look, with its ornament, font and colours; any setting of yours overrules it", common=True)
    border: str | Path | None = option(Or("none", NameOrPicture(BORDERS)), "none", ORNAMENT, "Border",
        f"along each face's edges: {', '.join(BORDERS)}, or a picture of one repeat", common=True)
    border_width: float | None = option(Or("auto", Length(0.1, 50)), "auto", ORNAMENT, "Border width",
        "the width of the border", usually="to suit the face", needs=_BORDER)
    border_relief: str = option(_RELIEF, "auto", ORNAMENT, "Border cut or raised",
        "whether the border is cut or raised", usually="as the labels are", needs=_BORDER, routes=SOLID)
    border_ink: str | None = option(Or("auto", ColourName()), "auto", ORNAMENT, "Border colour",
        "the border's colour", scopes=ANY, usually="the die's ink", needs=_BORDER)
    panel: float = option(Length(0, 5), 0, ORNAMENT, "Sunken panel",
        "how far each face sinks within a frame; raised labels rise level with that",
        routes=SOLID, common=True)
    panel_ink: str | None = option(Or("none", ColourName()), "none", ORNAMENT, "Panel colour",
        "the colour of the sunken panels", scopes=ANY, usually="the body's", routes=SOLID,
        needs=Need("<<panel>>", lambda settings: settings.panel))
    pattern: str | Path | None = option(Or("none", NameOrPicture(PATTERNS)), "none", ORNAMENT, "Pattern",
        f"around each face's label: {', '.join(PATTERNS)}, or a picture of one repeat", common=True)
    pattern_size: float | None = option(Or("auto", Length(0.3, 50)), "auto", ORNAMENT, "Pattern size",
        "the distance at which the pattern repeats", usually="to suit the face", needs=_PATTERN)
    pattern_relief: str = option(_RELIEF, "auto", ORNAMENT, "Pattern cut or raised",
        "whether the pattern is cut or raised", usually="as the labels are", needs=_PATTERN, routes=SOLID)
    pattern_ink: str | None = option(Or("none", ColourName()), "none", ORNAMENT, "Pattern colour",
        "the pattern's colour", scopes=ANY, usually="the body's", needs=_PATTERN)
    ornament_depth: float = option(Length(0.05, 5), _ORNAMENT_DEPTH, ORNAMENT, "Ornament depth",
        "depth of the border and the pattern, or their height when raised",
        usually=f"{_ORNAMENT_DEPTH}, or less with shallow labels or a V-bit; raised in a panel, its depth",
        needs=Need("<<border>> or <<pattern>>", lambda s: s.border or s.pattern))

    edge: Sized = option(KindAndLength({"sharp": 0, "round": None, "chamfer": None},
        "sharp|round:R|chamfer:W", "sharp, round:1 or chamfer:0.5"), "sharp", FINISH, "Edges",
        "the finish of the edges: a rounding's radius, or a chamfer's setback along each face", common=True)
    clip: float = option(Length(0, 100), 0, FINISH, "Blunt a d4's points",
        "how much to cut off each point of a d4; a set's other dice are left alone")
    bumpers: float | None = option(Or("auto", Length(0, 10)), "auto", FINISH, "Raised rim",
        "height of a rim along the edges: to sand off, or to protect raised labels",
        usually=f"0; {_LABEL_RIM} above raised labels, and {_BRAILLE_RIM} above Braille", routes=SOLID)
    keep_bumpers: bool = option(Switch(), False, FINISH, "Keep the rim",
        "count an engraved die's rim as part of the finished die", routes=SOLID)
    size_across: str = option(Choice("outside", "faces"), "outside", FINISH, "Size is measured across",
        "the outside, with any rim that stays or any raised labels; or the faces beneath them")
    colour: str = option(ColourName(), "blue", FINISH, "Colour",
        "the body's colour in 3MF files and pictures, by name or as #rrggbb", common=True)
    ink: str = option(ColourName(), "white", FINISH, "Ink",
        "the labels' colour", scopes=ANY, common=True)

    compensate: str = option(Choice("auto", "none", "centroid", "inertia"), "auto", BALANCE, "Balance",
        "vary the labels: just enough for a fair die; not at all; until it has no heavy side; or until it "
        "also spins alike about every axis", common=True)
    vary: str = option(Choice("depth", "weight", "both"), "depth", BALANCE, "Balance by",
        "what balancing changes from face to face: the labels' depth, their boldness, or some of each",
        needs=_BALANCED_STROKES, common=True)
    min_depth: float = option(_DEPTH, 0.4, BALANCE, "Shallowest numeral",
        "the shallowest that balancing may make a label", needs=_DEPTH_VARIES)
    max_depth: float | None = option(Or("auto", _DEPTH), "auto", BALANCE, "Deepest numeral",
        "the deepest that balancing may make a label",
        usually="twice the depth", needs=_DEPTH_VARIES)
    bubble: Inclusion | None = option(Or("none", Ball(is_air=True)), "none", BALANCE, "Air bubble",
        "count an air bubble in the mass report; it is not in the files")
    inclusion: Inclusion | None = option(Or("none", Ball(is_air=False)), "none", BALANCE, "Inclusion",
        "count a ball of another material in the mass report; it is not in the files")
    warn_above: float = option(Percent(0, 1000), 1, BALANCE, "Warn above",
        "warn when a value's chance may be off by more than this")
    fail_above: float = option(Percent(0, 1000), 5, BALANCE, "Fail above",
        "fail when a value's chance may be off by more than this")
    size_tolerance: float = option(Length(0, 1), 0.05, BALANCE, "Size tolerance",
        "how far your dice may be out of size, for comparison with the shift")

    route: str | None = option(Or("none", Choice(*ROUTES)), "none", MAKING, "Route",
        f"what the dice will be made on: {', '.join(ROUTES)}; it sets the files and the usual settings",
        scopes=SET)
    format: tuple[Format, ...] = option(Formats(), "stl", MAKING, "Files",
        f"files to write, from {', '.join(FORMATS)}")
    only: tuple[str, ...] | None = option(Or("all", Names()), "all", MAKING, "Only these dice",
        "the names of the dice to build, when you do not want the whole set", scopes=SET)
    material: Material = option(MaterialName(is_body=True), "resin", MAKING, "Material",
        "what the die is made of: resin, pla, brass, steel, aluminium, wood ... or g/cm3")
    fill: Material | None = option(Or("none", MaterialName(is_body=False)), "none", MAKING, "Numeral filling",
        "paint or an inlay that fills the labels flush; a 3MF then holds the inlay")

    process: Sized = option(KindAndLength({"none": 0, "resin": 0, "fdm": 0.4},
        "resin|fdm:NOZZLE", "resin or fdm:0.4"), "none", PRINTING, "Printer",
        "report details too fine for this kind of printer")
    layer_height: float | None = option(Or("none", Length(0.005, 1)), "none", PRINTING, "Layer height",
        "round depths to whole layers of this height")
    plate: tuple[float, float] = option(PlateSize(), "180x180", PRINTING, "Build plate",
        "the build plate that 3MF files are laid out on, and moulds must fit", scopes=SET, needs=_PLATED)
    slicer: str = option(Choice("prusa", "bambu", "orca", "cura"), "prusa", PRINTING, "Slicer",
        "the slicer that will open the 3MF files; Bambu Studio and OrcaSlicer also read those for prusa",
        scopes=SET, needs=_needs_format("3mf"))
    sanding: float = option(Length(0, 3), 0, PRINTING, "Sanding allowance",
        "stock added to every face, to be sanded off", routes=SOLID)
    shrinkage: float = option(Percent(-10, 30), 0, PRINTING, "Shrinkage",
        "how much the print or the casting shrinks; the solid is enlarged to allow for it", routes=SOLID)
    fins: bool = option(Switch(), False, PRINTING, "Fin supports",
        "stand the die on its point, on fin supports for resin printing", routes=IN_RESIN)
    fin_contact: float = option(Length(0.05, 1), 0.3, PRINTING, "Fin contact",
        "a fin's thickness where it meets the die", needs=_FINS, routes=IN_RESIN)
    fin_body: float = option(Length(0.2, 5), 1, PRINTING, "Fin thickness",
        "a fin's thickness elsewhere", needs=_FINS, routes=IN_RESIN)
    fin_lift: float = option(Length(2, 30), 5, PRINTING, "Height above the plate",
        "height of the die's point above the build plate", needs=_FINS, routes=IN_RESIN)
    best_face: str | None = option(Or("none", FaceName("auto")), "auto", PRINTING, "Best face",
        "the face that points up on fins, and is spared the drains", usually="a picture's, or the highest",
        needs=Need("<<fins>> or <<hollow>>", lambda settings: settings.fins or settings.hollow), routes=SOLID)

    hollow: float | None = option(Or("none", Length(0.4, 100)), "none", HOLLOW, "Hollow wall",
        "make the die hollow, with a wall this thick")
    drain: float = option(Length(0, 30), 2, HOLLOW, "Drain holes",
        "the width of the two holes that let resin out of a hollow die; 0 seals it", needs=_HOLLOW)
    vent: bool = option(Switch(), True, HOLLOW, "Vent the hollow",
        "put one drain where the hollow starts to print, so that it cannot suck at a resin printer's film",
        needs=_DRAINED)
    plugs: bool = option(Switch(), True, HOLLOW, "Plug the drains",
        "write plugs for the drains, and judge the die with them in", needs=_DRAINED)
    core: Material | None = option(Or("none", MaterialName(is_body=False)), "none", HOLLOW, "Core filling",
        "what a hollow die is filled with, such as water; it is in the figures, not the files", needs=_HOLLOW)

    draft: float = option(Number(0, 45, "degrees"), 0, MOULDS, "Draft",
        "how far the labels' walls lean, so that silicone lets go of them; 5 is usual", routes=SOLID)
    mould: str = option(Choice("none", "cap", "slab", "sprue"), "none", MOULDS, "Mould",
        "printable boxes to pour silicone in: a lidded one for each die, a lidded slab for the set, or one "
        "with a pouring cone for each die", scopes=SET)
    lid: str = option(FaceName(), "lowest", MOULDS, "Face under the lid",
        "the face under a mould's lid, which needs the most sanding", needs=_LIDDED)
    silicone: float = option(Length(3, 50), 8, MOULDS, "Silicone around a die",
        "the least silicone around each master, and the lid's thickness", scopes=SET, needs=_MOULDED)
    silicone_between: float = option(Length(2, 50), 6, MOULDS, "Silicone between dice",
        "the least silicone between two masters in a slab",
        scopes=SET, needs=Need("<<mould slab>>", lambda settings: settings.mould == "slab"))
    pot: float = option(Length(20, 2000), 229, MOULDS, "Pressure pot",
        "the inside width of your pressure pot; a slab that is wider is split", scopes=SET, needs=_MOULDED)
    mould_wall: float = option(Length(0.8, 10), 1.6, MOULDS, "Box wall",
        "the thickness of the mould box's wall", scopes=SET, needs=_MOULDED)
    mould_taper: float = option(Number(0, 10, "degrees"), 2, MOULDS, "Box taper",
        "how far the box's wall leans, so that the silicone slides out", scopes=SET, needs=_MOULDED)
    mould_clearance: float = option(Length(0.05, 1), 0.25, MOULDS, "Box clearance",
        "the gap where two parts of the box slide together", scopes=SET, needs=_MOULDED)
    key_size: float = option(Length(2, 15), 5, MOULDS, "Key size",
        "the width of the three cones that place the lid; they are 0.6 times as high",
        scopes=SET, needs=_LIDDED)
    sprue: float = option(Length(1, 8), 2, MOULDS, "Sprue",
        "the width of the pouring cone at the die; it is three times that at its mouth",
        scopes=SET, needs=Need("<<mould sprue>>", lambda settings: settings.mould == "sprue"))
    blank_gap: float = option(Length(0, 10), 0.2, MOULDS, "Gap around a core",
        "how far an insert blank stays below the labels' floors", needs=_needs_format("blank"))

    tool: "Tool | None" = option(Or("none", Cutter()), "none", MILLING, "Cutter",
        "the cutter that shapes the labels: vbit:ANGLE, vbit:ANGLE:TIP, endmill:DIAMETER or ball:DIAMETER")
    rough: "Tool | None" = option(Or("none", Cutter(("endmill:0.8", "endmill:0.5"))), "none", MILLING,
        "Roughing cutter", "an end mill that clears the floors first, at its preset feeds", needs=_GCODE)
    single_line: bool = option(Switch(), False, MILLING, "Single line",
        "run the tool once along the middle of each stroke, at one depth")
    program: str = option(Choice("faces", "single", "indexed"), "faces", MILLING, "Programs",
        "a file for each face; one that pauses for each turn; or one with rotary moves, for a 3+2 machine",
        needs=_GCODE)
    post: str = option(Choice("generic", "grbl", "linuxcnc", "fanuc"), "generic", MILLING, "Control",
        "the control that will run the programs", needs=_GCODE)
    gcode_units: str = option(Choice("mm", "in"), "mm", MILLING, "Program units",
        "the unit of the programs' lengths and feeds", needs=_GCODE)
    probe: float | None = option(Or("none", Length(0, 50)), "none", MILLING, "Probe Z, with a plate of",
        "probe for Z0 after each turn and tool, through a touch plate this thick; 0 for a metal blank alone",
        needs=_GCODE)
    park: float = option(Length(5, 300), 30, MILLING, "Parking distance",
        "how far the cutter rises, and moves back, for a turn or a change of tool", needs=_PAUSED)
    feed: float | None = option(Or("auto", Feed(1, 10_000)), "auto", MILLING, "Feed",
        "cutting feed", usually="by material and tool", needs=_GCODE)
    plunge: float | None = option(Or("auto", Feed(1, 5_000)), "auto", MILLING, "Plunge feed",
        "downward feed", usually="a third of the feed", needs=_GCODE)
    spindle: float | None = option(Or("auto", Number(100, 100_000, "rpm")), "auto", MILLING, "Spindle speed",
        "spindle speed", usually="by material", needs=_GCODE)
    step_down: float | None = option(Or("auto", Length(0.01, 10)), "auto", MILLING, "Step-down",
        "the most depth cut in one pass", usually="by material and tool", needs=_GCODE)
    stepover: float | None = option(Or("auto", Length(0.01, 6)), "auto", MILLING, "Stepover",
        "distance between passes on a floor", usually="by tool", needs=_GCODE)
    safe_height: float = option(Length(0.5, 100), 3, MILLING, "Safe height",
        "height above the face for rapid moves", needs=_GCODE)
    bolt: float = option(Length(0, 13), 4, MILLING, "Fixture bolts",
        "the thread of the four bolts that hold the fixture down, such as 4 for M4; 0 for "
        "no holes", needs=_HELD)
    max_tilt: float = option(Number(30, 180, "degrees"), 110, MILLING, "Greatest tilt",
        "how far your 3+2 machine tilts; faces beyond it go into a second program", needs=_INDEXED)
    reverse_rotary: bool = option(Switch(), False, MILLING, "Reverse the rotary axes",
        "for a control that counts a table's turn the other way", needs=_INDEXED)
    rotary: str = option(Choice("ac", "bc"), "ac", MILLING, "Rotary axes",
        "a 3+2 machine's tilt and table axes", needs=_HELD)

    blank_size: float | None = option(Or("auto", Length(3, 300)), "auto", HOLDING, "Size of each blank",
        "your blank as measured, for the fixture, the jig and the 3+2 height",
        usually="the die's size", needs=_HELD)
    fixture_clearance: float = option(Length(0, 1), 0.05, HOLDING, "Fixture clearance",
        "gap between the blank and each wall of the fixture and jig", needs=_HELD)

    jig_count: int = option(Count(1, 100), 6, LASER_WORK, "Blanks in the jig",
        "blanks that the laser jig holds", needs=_DRAWN)
    sheet: float = option(Length(0.5, 20), 3, LASER_WORK, "Jig sheet",
        "the thickness of the sheet that the flat jig is cut from", needs=_DRAWN)
    kerf: float = option(Length(0, 2), 0.15, LASER_WORK, "Kerf",
        "the width of your laser's cut, which the flat jig allows for", needs=_DRAWN)
    centre_lines: bool = option(Switch(), False, LASER_WORK, "Centre lines",
        "add a layer with the middle of each stroke, for scoring", needs=_DRAWN)
    hatch: float | None = option(Or("none", Length(0.02, 5)), "none", LASER_WORK, "Hatching",
        "add a layer of lines this far apart across the labels, for a laser that cannot fill", needs=_DRAWN)
    # fmt: on

    @property
    def is_machined(self) -> bool:
        """Whether any of the files are for a mill or a laser."""
        return not set(self.format).isdisjoint(MACHINED)

    @property
    def raised(self) -> bool:
        """Whether the labels stand above the face."""
        return self.emboss or self.braille

    @property
    def raises_border(self) -> bool:
        return bool(self.border) and self._is_raised(self.border_relief)

    @property
    def raises_pattern(self) -> bool:
        return bool(self.pattern) and self._is_raised(self.pattern_relief)

    def _is_raised(self, relief: str) -> bool:
        return self.emboss if relief == "auto" else relief == "raised"

    @property
    def ornament_height(self) -> float:
        """The height in mm of a raised border or pattern; 0 if there is none."""
        if not (self.raises_border or self.raises_pattern):
            return 0.0
        return self.panel if self.panel and "ornament_depth" not in self.given else self.ornament_depth

    @property
    def ornament_pocket_depth(self) -> float:
        """The depth in mm of a cut border or pattern; 0 if there is none."""
        is_cut = (self.border and not self.raises_border) or (self.pattern and not self.raises_pattern)
        return self.ornament_depth if is_cut else 0.0

    @property
    def rim(self) -> float:
        """The height of the rim in mm: a panel's frame, `bumpers`, or enough to top raised marks."""
        if self.panel or self.bumpers is not None:
            return self.panel or self.bumpers or 0.0
        over_ornament = self.ornament_height and round(self.ornament_height + _ORNAMENT_RIM, 9)
        if self.braille:
            return max(self.depth + _BRAILLE_RIM, over_ornament)
        return max(round(self.depth + _LABEL_RIM, 9) if self.emboss else 0.0, over_ornament)

    @property
    def has_level_labels(self) -> bool:
        """Whether the labels rise from a panel to the level of its frame."""
        return self.emboss and math.isclose(self.depth, self.panel)

    @property
    def keeps_rim(self) -> bool:
        """Whether any rim is part of the finished die, and is not sanded off."""
        return bool(self.raised or self.keep_bumpers or self.panel or self.ornament_height)

    @property
    def enlargement(self) -> float:
        """The factor by which the solid files are scaled up to allow for shrinkage."""
        return 1 / (1 - self.shrinkage)

    @property
    def layer(self) -> float | None:
        """One layer of the solid files, as a depth on the finished die; None if no height is given."""
        return self.layer_height and self.layer_height / self.enlargement

    @property
    def finest(self) -> float:
        """The narrowest stroke or wall that the named printer makes; 0 if none is named."""
        return FINEST_IN_RESIN if self.process.kind == "resin" else self.process.length

    @property
    def depth_follows_stroke(self) -> bool:
        """Whether the cutter goes deeper where a stroke is wider, as a V-bit does."""
        return bool(self.tool and self.tool.depth_follows_stroke) and not self.single_line

    @property
    def has_flat_tip(self) -> bool:
        """Whether the cutter is a V-bit with a flat tip. Ornament is drawn to suit its full depth."""
        return self.depth_follows_stroke and bool(self.tool and self.tool.flat)

    def size_for(self, finished: float) -> float:
        """The `size` to ask for, so that the die comes out at least this large at its `scale`."""
        return finished if self.scale == 1 else math.ceil(finished / self.scale * 10 - 1e-9) / 10

    @property
    def limits(self) -> Limits:
        """The limits between the verdicts. A pair in the wrong order is refused."""
        return Limits(self.warn_above, self.fail_above)

    @property
    def machining(self) -> "MachiningOptions":
        """The settings that the toolpaths and programs need."""
        from fab._cam.feeds import MachiningOptions

        return MachiningOptions(
            **{field.name: getattr(self, field.name) for field in fields(MachiningOptions)}
        )


OPTIONS: dict[str, Option] = {
    field.name: field.metadata["option"] for field in fields(Settings) if field.metadata
}
# These mean one thing for a die and another for a face, so neither passes to the other.
APART_ON_FACES = frozenset(key for key, row in OPTIONS.items() if row.on_face)
