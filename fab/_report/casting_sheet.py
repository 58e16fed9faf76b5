"""The page to keep on the bench while making moulds and casting, with its pictures of the boxes."""

from collections.abc import Sequence
from typing import NamedTuple

import htpy as h
import numpy as np
import shapely

from fab._base.arrays import Floats, unit
from fab._export.markup import file_link
from fab._export.svg import path_data
from fab._mass.bias.estimate import percent_range
from fab._report.markup import card, document, note, table
from fab._solids.moulds.parts import Box, section
from fab._solids.moulds.plan import BoxPlan

_SILICONE_DENSITY = 1.1  # g/cm3; platinum silicones for moulds are near this
_NO_BREAK = "\N{NO-BREAK SPACE}"
_SPARE = 1.1  # some always stays in the cup
_UNTRIED = (
    "None of this has been poured. The boxes are checked by computer only, so try one before you print them "
    "all, and follow the instructions for your silicone, resin and pot. Wear gloves, and air the room."
)
_PREPARATION = (
    "Print each master, which is the die that the mould will copy. Wash it, take off any supports, and cure "
    "it fully.",
    "Sand and polish each master, since the silicone copies every flaw. Take the same amount off every face.",
    "Measure each master with callipers, against the size that is given below. If it is uneven, every cast "
    "will be too.",
    "Print each part of its box as it lies in the file, with no supports.",
    "Cure a spoonful of your silicone on a scrap of each print. Some printed resins keep platinum silicone "
    "sticky, and must be sealed first.",
)
_NO_MASTER = "This build has no file of the master. Build it again with STL among its formats."
_INSERTS = (
    "Print and polish each blank, and make a second mould from it in its die's box, by the same steps. Cast "
    "a blank in that mould and decorate it. Then set it in the die's own mould, and pour resin around it."
)

_PLASTIC, _BODY, _LID, _MASTER, _RESIN = "#6b7380", "#f3b9c4", "#e58ea0", "#24508f", "#e0a526"
_APART = 9.0  # mm by which a piece is drawn lifted

_FIX_LID_FACE = (
    "Stick each master to the base, inside its groove and with its lid face down. Use thin double-sided tape "
    "under the whole face, and no glue, because the base must come off again."
)
_FIX_POINT = "Fix the master's point in the cup on top of the cone with a drop of glue, and let that set."
_SLEEVE = "Then stand the sleeve on the base. Its corner fits only one way."
_POUR_BODY = (
    "Seal the joint between the sleeve and the base with tape. Mix the silicone, and pour it in "
    "beside the master, up to the brim. Let it cure in the pressure pot."
)
_POUR_LID = (
    "Turn the box over, and ease off the base and all the tape, so that the master stays in the silicone. "
    "Brush release agent over all the bare silicone, or the lid will bond to it. Fit the collar, fill it "
    "with the silicone for the lid, and cure that in the pot."
)
_CAST_IN_CAP = (
    "Take off the collar and the sleeve, peel off the lid, and push the master out. Slightly overfill the "
    "mould with resin, wet the lid with more, and seat it on its keys. Cure it in the pot, then take out the "
    "die and sand its lid face."
)
_CUT_OPEN = (
    "Take off the tape and the sleeve. Cut a zigzag up one side of the silicone, from the base to the "
    "master, and peel it off the master and the cone. Turn it over: the cone has left a funnel."
)
_CAST_IN_SPRUE = (
    "Tape the cut shut, fill the mould and its funnel with resin, and cure it in the pot. Then open the cut, "
    "take out the die, saw off the funnel's resin, and sand that point to shape."
)


class CastDie(NamedTuple):
    """One die of a mould. `raised_lid` is the range by which a high lid changes a value's chance.

    `masters` and `blanks` are the paths of its files, from the sheet's folder.
    """

    name: str
    size: float  # of the sanded master, in mm
    copies: int  # in its box
    masters: Sequence[str]
    blanks: Sequence[str]
    lid_face: str
    raised_lid: tuple[float, float]


class SheetBox(NamedTuple):
    """One mould box. `width` is in mm, and `plan` is a picture of its base from above."""

    name: str
    copies: int  # how many of it are needed
    dice: Sequence[CastDie]
    files: Sequence[str]
    width: float
    pours_ml: Sequence[float]
    resin_ml: float
    resin_g: float
    plan: h.Element


def casting_sheet(
    kind: str, boxes: Sequence[SheetBox], steps: Sequence[h.Element], raised_lid: float
) -> bytes:
    """Return the page for moulds of this `kind`. `raised_lid` is the gap in mm whose effect it shows."""
    title = f"Casting sheet: {kind} {'moulds' if len(boxes) > 1 else 'mould'}"
    has_blanks = any(die.blanks for box in boxes for die in box.dice)
    content = [
        h.header(class_="warning")[h.h1[title], h.p[_UNTRIED]],
        h.h2["What to print"],
        h.ol[(h.li[words] for words in _PREPARATION)],
        h.div(class_="boxes")[(card(_with_copies(box), _box_details(box)) for box in boxes)],
        h.h2["Making the mould, and casting in it"],
        card("What to mix", _amounts_table(boxes), "wide"),
        h.ol(class_="steps")[steps],
        card("A raised lid", _raised_lid_table(boxes, raised_lid), "wide") if kind != "sprue" else None,
        card("Insert blanks", h.p[_INSERTS], "wide") if has_blanks else None,
    ]
    return b"".join(document(title, content))


def _with_copies(each: CastDie | SheetBox) -> str:
    return f"{each.name}, {each.copies} copies" if each.copies > 1 else each.name


def _amounts_table(boxes: Sequence[SheetBox]) -> h.Node:
    """Return a table of the silicone and the resin for each box, and for all with some to spare."""

    def ml_and_grams(ml: float, grams: float) -> str:
        digits = int(ml < 10)
        return f"{ml:.{digits}f}{_NO_BREAK}ml, {grams:.{digits}f}{_NO_BREAK}g"

    def row(name: str, some: Sequence[SheetBox], share: float = 1.0) -> list[str]:
        pours = (share * sum(pour) for pour in zip(*(box.pours_ml for box in some), strict=True))
        resin = share * sum(box.resin_ml for box in some), share * sum(box.resin_g for box in some)
        return [name, *(ml_and_grams(ml, ml * _SILICONE_DENSITY) for ml in pours), ml_and_grams(*resin)]

    pours = ("Silicone: body", "Silicone: lid") if boxes[0].pours_ml[1:] else ("Silicone",)
    every = [box for box in boxes for _ in range(box.copies)]
    rows = [row(_with_copies(box), [box], box.copies) for box in boxes]
    rows.append(row("To mix, with a tenth spare", every, _SPARE))
    caption = f"Silicone is taken as {_SILICONE_DENSITY:g} g/ml. The resin is for one cast."
    return [table(("Box", *pours, "Resin"), rows, "amounts"), note(caption)]


def _raised_lid_table(boxes: Sequence[SheetBox], raised: float) -> h.Node:
    """Return a warning and a table of how far each die is biased by a lid that sits `raised` mm high."""
    words = (
        "Resin that is trapped under the lid makes the die longer that way. That can matter more than all "
        "its numerals, so seat the lid fully, and sand the lid face back to size. These odds are simulated."
    )
    dice = {die.name: die for box in boxes for die in box.dice}
    rows = [(name, die.lid_face, percent_range(die.raised_lid)) for name, die in dice.items()]
    return [
        h.p[words],
        table(("Die", "Lid face", f"Change in the odds if the lid sits {raised:g} mm too high"), rows),
    ]


def _box_details(box: SheetBox) -> h.Node:
    """Return one box's picture from above, its width, each die's lid face and links to all their files."""
    files = {
        "Master": [path for die in box.dice for path in die.masters],
        "Insert blank": [path for die in box.dice for path in die.blanks],
        "Box": box.files,
    }
    rows: list[list[h.Node]] = [
        [kind, [h.div[file_link(path, path.rpartition("/")[2])] for path in paths]]
        for kind, paths in files.items()
        if paths
    ]
    sizes = [f" The sanded master of {die.name} measures {die.size:.2f} mm." for die in box.dice]
    lids = [f" The lid face of {die.name} is {die.lid_face}." for die in box.dice if die.lid_face]
    copies = [f" It holds {die.copies} masters of {die.name}." for die in box.dice if die.copies > 1]
    missing = None if all(die.masters for die in box.dice) else note(_NO_MASTER)
    return [
        box.plan,
        note([f"The box is {box.width:.0f} mm across.", copies, sizes, lids]),
        table((), rows),
        missing,
    ]


class _CutPiece(NamedTuple):
    """One piece in a section through the box: its rings (n, 2) in mm, and how far up it is drawn."""

    rings: Sequence[Floats]
    colour: str
    lift: float = 0.0


def step_cards(box: Box) -> list[h.Element]:
    """Return a list item for each step of making and using this mould, with a section through the box."""
    master, keys = box.plan.masters[0].circle[0], np.array(box.plan.keys)
    along = unit(keys[0] - master) if len(keys) else np.array([1.0, 0.0])
    through = master + 0.01  # a plane through a corner would show a hairline

    def cut(solids: Sequence[object], colour: str) -> _CutPiece:
        return _CutPiece([ring for solid in solids for ring in section(solid, through, along)], colour)

    base, sleeve, *collar = (cut([part], _PLASTIC) for part in box.parts.values())
    body, *lid = (cut([pour], colour) for pour, colour in zip(box.pours, (_BODY, _LID), strict=False))
    masters, resin = cut(box.masters, _MASTER), cut(box.masters, _RESIN)
    # Each step has its words and its layers. After the second, the box is upside down.
    fixing = _FIX_LID_FACE if lid else _FIX_POINT
    steps = [
        (f"{fixing} {_SLEEVE}", [base, masters, sleeve._replace(lift=_APART)]),
        (_POUR_BODY, [body, base, masters, sleeve]),
    ]
    if lid:
        steps.append((_POUR_LID, [body, *lid, masters, sleeve, *collar]))
        steps.append((_CAST_IN_CAP, [body, resin, lid[0]._replace(lift=-_APART)]))
    else:
        above_floor = shapely.clip_by_rect(shapely.Polygon(max(base.rings, key=len)), -1e3, 0.01, 1e3, 1e3)
        cone = _CutPiece([shapely.get_coordinates(above_floor)], _RESIN)
        steps += [(_CUT_OPEN, [body]), (_CAST_IN_SPRUE, [body, resin, cone])]
    corners = np.concatenate([*base.rings, *sleeve.rings])
    size = np.ptp(corners, axis=0) + np.array([4, 2 * _APART + 4])
    return [
        h.li(class_="card")[_section_picture(layers, size, f"Step {number}", number > 2), h.p[words]]
        for number, (words, layers) in enumerate(steps, 1)
    ]


def plan_picture(plan: BoxPlan) -> h.Element:
    """Return a picture of the box's base from above, with its keys and each master's name."""
    left, bottom, right, top = plan.ring(plan.overhang).bounds
    shapes = [
        _filled_path([shapely.get_coordinates(plan.ring(plan.overhang))], _PLASTIC),
        _filled_path([shapely.get_coordinates(plan.outline)], _BODY),
    ]
    key_radius = f"{plan.sizes.key_size / 2:g}"
    shapes += [h.circle(cx=f"{x:.2f}", cy=f"{-y:.2f}", r=key_radius, fill=_PLASTIC) for x, y in plan.keys]
    for master in plan.masters:
        (x, y), radius = master.circle
        size = min(radius / 2.2, 2.2 * radius / len(master.name))
        name = h.text(
            x=f"{x:.2f}", y=f"{size / 3 - y:.2f}", font_size=f"{size:.2f}", text_anchor="middle", fill="#fff"
        )
        shapes += [_filled_path([shapely.get_coordinates(master.shadow(np.inf))], _MASTER), name[master.name]]
    frame = f"{left:.2f} {-top:.2f} {right - left:.2f} {top - bottom:.2f}"
    return h.svg(viewBox=frame, role="img", aria_label="The base from above")[shapes]


def _filled_path(rings: Sequence[Floats], colour: str) -> h.Element:
    return h.path(d=path_data(ring.round(2) for ring in rings), fill=colour, fill_rule="evenodd")


def _section_picture(layers: Sequence[_CutPiece], size: Floats, description: str, turned: bool) -> h.Element:
    """Draw the layers from the back forwards, in a frame of `size` mm; upside down if the box is `turned`."""
    way = np.array([1, -1 if turned else 1])
    drawn = [([np.add(ring, [0, lift]) * way for ring in rings], colour) for rings, colour, lift in layers]
    corners = np.concatenate([ring for rings, _ in drawn for ring in rings])
    left, top = (corners.min(axis=0) + corners.max(axis=0)) / 2 * [1, -1] - size / 2
    frame = f"{left:.2f} {top:.2f} {size[0]:.2f} {size[1]:.2f}"
    return h.svg(viewBox=frame, role="img", aria_label=description)[(_filled_path(*layer) for layer in drawn)]
