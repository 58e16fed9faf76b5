"""The page to keep on the bench while making moulds and casting in them."""

from collections.abc import Sequence
from typing import NamedTuple

import htpy as h

from fab._export.markup import file_link
from fab._mass.bias.estimate import percent_range
from fab._report.markup import card, document, note, table

_SILICONE_DENSITY = 1.1  # g/cm3; platinum silicones for moulds are near this
_NO_BREAK = "\N{NO-BREAK SPACE}"
_SPARE = 1.1  # some always stays in the cup
_UNTRIED = (
    "None of this has been poured. The boxes are checked by computer only, so try one before you print them "
    "all, and follow the instructions for your silicone, resin and pot."
)
_PREPARATION = (
    "Print the parts as they lie, with no supports. Sand and polish each master first: the silicone copies "
    "every flaw. Some printed resins stop platinum silicone from curing, so test a scrap."
)
_INSERTS = (
    "Mould each blank in the same box as its die. Decorate a cast of it, set that in the numbered mould, and "
    "fill around it."
)


class CastDie(NamedTuple):
    """One die of a mould. `raised_lid` is the range by which a high lid changes a value's chance."""

    name: str
    lid_face: str
    raised_lid: tuple[float, float]


class SheetBox(NamedTuple):
    """One mould box. `width` is in mm, and `plan` is a picture of its base from above."""

    name: str
    dice: Sequence[CastDie]
    files: Sequence[str]
    width: float
    pours_ml: Sequence[float]
    resin_ml: float
    resin_g: float
    plan: h.Element


def casting_sheet(
    kind: str, boxes: Sequence[SheetBox], steps: Sequence[h.Element], raised_lid: float, has_blanks: bool
) -> bytes:
    """Return the page for moulds of this `kind`. `raised_lid` is the gap in mm whose effect it shows."""
    title = f"Casting sheet: {kind} {'moulds' if len(boxes) > 1 else 'mould'}"
    content = [
        h.header(class_="warning")[h.h1[title], h.p[_UNTRIED]],
        card("What to mix", _amounts_table(boxes), "wide"),
        h.h2["Steps"],
        h.p[_PREPARATION],
        h.ol(class_="steps")[steps],
        card("A raised lid", _raised_lid_table(boxes, raised_lid), "wide") if kind != "sprue" else None,
        card("Insert blanks", h.p[_INSERTS], "wide") if has_blanks else None,
        h.h2["Boxes"],
        h.div(class_="boxes")[(card(box.name, _box_details(box)) for box in boxes)],
    ]
    return b"".join(document(title, content))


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
    rows = [*(row(box.name, [box]) for box in boxes), row("To mix, with a tenth spare", boxes, _SPARE)]
    caption = f"Silicone is taken as {_SILICONE_DENSITY:g} g/ml. The resin is for one cast."
    return [table(("Box", *pours, "Resin"), rows, "amounts"), note(caption)]


def _raised_lid_table(boxes: Sequence[SheetBox], raised: float) -> h.Node:
    """Return a warning and a table of how far each die is biased by a lid that sits `raised` mm high."""
    words = (
        "Resin that is trapped under the lid makes the die longer that way. That can matter more than all "
        "its numerals, so seat the lid fully, and sand the lid face back to size. These odds are simulated."
    )
    rows = [(die.name, die.lid_face, percent_range(die.raised_lid)) for box in boxes for die in box.dice]
    return [h.p[words], table(("Die", "Lid face", f"A lid {raised:g} mm high puts a value off by"), rows)]


def _box_details(box: SheetBox) -> h.Node:
    """Return one box's picture from above, its width and links to its files."""
    links = table((), ([file_link(name)] for name in box.files))
    return [box.plan, note(f"{box.width:.0f} mm across"), links]
