"""The two sheets of a die's drawing: its views and tolerances, and its net with each face's depth."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

import fab
from fab._base.arrays import Floats
from fab._base.units import face_key, in_figures
from fab._base.wording import in_a_list, span_text
from fab._die.die import Die
from fab._die.regions import Flat
from fab._mass.bias.estimate import Bias, percent_range, worst_range
from fab._mass.bias.tolerances import PLACE_OVER_DEPTH, TIGHTEST_SIZE, Tolerances
from fab._mass.mass_model import MassModel
from fab._mass.materials import Material
from fab._mass.properties import Mass
from fab._report.drawing.sheet import HEIGHT, THICK, WIDTH, Sheets
from fab._report.drawing.views import (
    DEGREE,
    DIAMETER,
    RIGHT,
    UP,
    View,
    bottom_edge,
    draw_face,
    draw_net,
    draw_section,
    pictorial_axes,
    scale_text,
    scale_within,
    square_frame,
)

_EITHER_WAY = "\N{PLUS-MINUS SIGN}"
_BORDER = 10
_COLUMNS, _ROWS = (62, 157, 247), (226, 112)  # the middles of the views
_VIEW_ROOM = 70
_NOTES_LEFT, _NOTES_WIDTH = 300, 106
_BLOCK_LEFT, _BLOCK_ROW = 230, 11
_TABLE_ROWS, _TABLE_WIDTHS = 40, (11, 14, 15)
_GENERAL = 0.1  # mm each way, for a die that no tolerance keeps fair


class DrawnDie(NamedTuple):
    """What a drawing shows. `die` is as its files hold it before their `enlargement`, with any sanding stock.

    `wider` has, in words, each way to a wider tolerance on size, if this one is too tight.
    """

    die: Die
    layout: str
    mass: Mass
    bias: Bias
    tolerances: Tolerances
    wider: Sequence[str]
    materials: MassModel
    enlargement: float
    copies: int


def drawing_pdf(drawn: DrawnDie) -> bytes:
    """Return the content of a die's drawing."""
    sheet = Sheets(drawn.die.name)
    for number, draw in enumerate((_views_sheet, _net_sheet), 1):
        sheet.begin_sheet()
        sheet.box(_BORDER, _BORDER, WIDTH - 2 * _BORDER, HEIGHT - 2 * _BORDER, THICK)
        _title_block(sheet, drawn, draw(sheet, drawn), number)
    return sheet.content()


def _views_sheet(sheet: Sheets, drawn: DrawnDie) -> float:
    """Draw the views in third angle, with the tolerances and the notes beside them. Return their scale."""
    die, tolerances = drawn.die.finished, drawn.tolerances
    shown = die.highest_marked
    frame = square_frame(die, shown)
    right, up, front = frame.rotation.T
    core, radius = die.blank.body
    scale = scale_within(2 * float(np.abs(core.vertices @ frame.rotation).max() + radius), _VIEW_ROOM)

    def place(column: int, row: int) -> Floats:
        return np.array([_COLUMNS[column], _ROWS[row]], dtype=np.float64)

    def caption(column: int, row: int, text: str) -> None:
        sheet.text(place(column, row) - [0, 56], text, align="middle", bold=True, room=86)

    top = View(die, np.column_stack([right, -front, up]), place(0, 0), scale)
    face_on = View(die, frame.rotation, place(0, 1), scale)
    side = View(die, np.column_stack([-front, up, right]), place(1, 1), scale)
    for view in (top, face_on, side, View(die, pictorial_axes(frame), place(1, 0), scale)):
        view.draw(sheet)
    face_on.dimension_overall(sheet, -UP)
    face_on.dimension_overall(sheet, -RIGHT)
    on_size = _by_grade(tolerances.size_mm, tolerances.loose_size_mm)
    side.dimension_overall(sheet, UP, f"S = {{:.3f}}  {on_size}")
    edge, angle = bottom_edge(die, shown)
    tip = side.outline[np.linalg.norm(side.outline - side.on_paper(edge), axis=1).argmin()]
    knee = np.array([tip[0] + 5, side.outline[:, 1].min() - 7])
    between = [f"({angle:.3f}{DEGREE}) BETWEEN THESE FACES"] if angle else []
    sheet.leader(tip, knee, [_edge_finish(die), *between])
    face_scale = draw_face(sheet, die, shown, place(2, 0), _VIEW_ROOM - 8)
    caption(0, 0, "TOP")
    caption(1, 0, "PICTORIAL")
    caption(2, 0, f"FACE F{shown + 1} TO SHARP CORNERS, {scale_text(face_scale)}")
    caption(0, 1, f"FRONT, SQUARE TO F{shown + 1}")
    caption(1, 1, "RIGHT")
    if regions := [region for face in (die.faces[shown], *die.faces) for region in face.labels.regions]:
        draw_section(sheet, regions, place(2, 1), f"D = {_depths(die)}, SEE SHEET 2")
        caption(2, 1, "SECTION THROUGH A MARK, NOT TO SCALE")
    _notes(sheet, drawn, _tolerance_table(sheet, drawn))
    return scale


def _net_sheet(sheet: Sheets, drawn: DrawnDie) -> float:
    """Draw the net, and a table of each face's value and depth. Return the net's scale."""
    die = drawn.die.finished
    labels = [face.labels for face in die.faces]
    rows = [
        (f"F{number}", face_key(face.value), f"{face.depth:.3f}" if face.regions else "none")
        for number, face in enumerate(labels, 1)
    ]
    tables = math.ceil(len(rows) / _TABLE_ROWS)
    length, step = math.ceil(len(rows) / tables), sum(_TABLE_WIDTHS) + 2
    left = WIDTH - _BORDER - 2 - tables * step
    for number in range(tables):
        part = [("FACE", "VALUE", "D"), *rows[number * length : (number + 1) * length]]
        sheet.table(left + number * step, HEIGHT - _BORDER - 4, _TABLE_WIDTHS, part, 5.4)
    key = (
        "NET, SEEN FROM OUTSIDE. F1 is face 1, and is not marked on the die. D is how "
        f"{'high its marks stand' if die.has_raised_labels else 'deep its marks are cut'}, "
        "from that face."
    )
    if any(face.regions for face in die.faces):
        on_depth = _by_grade(drawn.tolerances.depth_mm, drawn.tolerances.loose_depth_mm)
        key += f" The tolerance on each D is {on_depth}."
    if len({round(face.depth, 3) for face in labels if face.regions}) > 1:
        key += " The depths differ on purpose: do not even them out."
    if die.shape.lies_on_own_face(0):
        key += " A face's value is the one that is read when the die rests on it."
    sheet.paragraph(_BORDER + 5, 40, _BLOCK_LEFT - _BORDER - 12, key)
    corner = np.array([_BORDER + 6.0, 50.0])
    return draw_net(sheet, die, corner, np.array([left - 6, HEIGHT - _BORDER - 6]) - corner)


def _tolerance_table(sheet: Sheets, drawn: DrawnDie) -> float:
    """Draw each grade's tolerances, and what stands in their way. Return the height at which that ends."""
    tolerances, limits = drawn.tolerances, drawn.bias.limits
    top: float = HEIGHT - _BORDER - 4
    top = sheet.paragraph(_NOTES_LEFT, top, _NOTES_WIDTH, "TOLERANCES FOR FAIRNESS", bold=True) - 1
    grades = (
        ("A: fair", limits.warn, tolerances.size_mm, tolerances.depth_mm),
        ("B: slightly biased", limits.fail, tolerances.loose_size_mm, tolerances.loose_depth_mm),
    )
    rows = [
        (grade, f"{limit * 100:g} %", _either_way(size), _either_way(depth) if depth else "none")
        for grade, limit, size, depth in grades
        if size
    ]
    if rows:
        rows.insert(0, ("GRADE", "ODDS WITHIN", "SIZE S", "DEPTH D"))
        top = sheet.table(_NOTES_LEFT, top, (34, 28, 22, 22), rows, 6.5) - 2
    if tolerances.size_mm is None:
        text = (
            f"NO TOLERANCE IS KNOWN TO KEEP THIS DIE FAIR. {_why_no_tolerance(drawn)} "
            f"{'Make it to grade B' if rows else f'Make S and D to {_either_way(_GENERAL)}'}."
        )
    elif not tolerances.can_be_made:
        can_loose = (tolerances.loose_size_mm or 0) >= TIGHTEST_SIZE
        text = (
            f"{'GRADE A IS' if can_loose else 'BOTH GRADES ARE'} TOO TIGHT TO MAKE: a precision shop holds "
            f"about {_either_way(TIGHTEST_SIZE)} on size. {'Quote grade B, or say' if can_loose else 'Say'} "
            "what you can hold."
        )
    else:
        return sheet.paragraph(_NOTES_LEFT, top, _NOTES_WIDTH, "Make it to grade A, unless the order says B.")
    top = sheet.paragraph(_NOTES_LEFT, top, _NOTES_WIDTH, text, bold=True)
    if drawn.wider:
        text = f"A less sensitive design would allow, at grade A: {'; '.join(drawn.wider)}."
        top = sheet.paragraph(_NOTES_LEFT, top - 1, _NOTES_WIDTH, text)
    return top


def _why_no_tolerance(drawn: DrawnDie) -> str:
    """Return the sentence that says why a die has no tolerance for fairness."""
    if drawn.die.shape.fair_by != "symmetry":
        return "No symmetry makes its shape fair."
    if drawn.bias.throws:
        return "It had to be judged by simulated throws, which cannot show so small a bias."
    return f"Even made exactly, its worst value is off by {worst_range(drawn.bias)}."


def _notes(sheet: Sheets, drawn: DrawnDie, top: float) -> None:
    """Write the numbered notes, from `top` down."""
    top = sheet.paragraph(_NOTES_LEFT, top - 5, _NOTES_WIDTH, "NOTES", bold=True)
    for number, text in enumerate(_note_texts(drawn), 1):
        sheet.paragraph(_NOTES_LEFT, top - 1.2, 7, f"{number}.")
        top = sheet.paragraph(_NOTES_LEFT + 7, top - 1.2, _NOTES_WIDTH - 7, text)


def _note_texts(drawn: DrawnDie) -> Iterator[str]:
    """Yield each note that applies to this die."""
    die, blank, fill = drawn.die.finished, drawn.die.blank, drawn.materials.fill
    yield "The 3D model defines the shape and the marks. Figures in brackets are for reference."
    across = (
        "each face and the one opposite" if die.shape.graph.opposites else "each face and what lies opposite"
    )
    yield (
        f"S is measured between {across}{', over the rim' if die.blank.rim else ''}. Every face must also "
        "lie within half of that tolerance of its true plane, either way, with the whole die best fitted "
        "to the model. A pair that is off centre or not parallel biases the die too."
    )
    yield (
        "What matters is that the faces agree. The whole die may be larger or smaller by 1 part in 200, if "
        "it is so in every direction. Then hold S about the mean of its measurements."
    )
    yield "Finish all edges and corners alike. One that is blunter than the others biases the die."
    if regions := [region for face in die.faces for region in face.regions]:
        yield (
            f"Place each mark within {PLACE_OVER_DEPTH} times the tolerance on D. Make all with one tool "
            "and one setting: a stroke that is wider on one face unbalances the die as a deeper one does, "
            "and uses up the same tolerance."
        )
    if any(region.profile == Flat() and not region.disc for region in regions):
        yield (
            "The marks are drawn with sharp inside corners. If your cutter cannot make those, name it in "
            "your quote, so that the die can be balanced again for it."
        )
    if die.blank.clip:
        yield f"Each point is cut back by {die.blank.clip:g}."
    for role, level in {each.role: each.level for each in regions if each.is_ornament}.items():
        relief = f"stands {level:g} high" if level > 0 else f"is cut {-level:g} deep"
        yield f"The {role} {relief} on each face, to the model. The tolerances on the marks hold for it too."
    if die.blank.is_panelled:
        yield (
            f"Each face is a panel, sunk {die.blank.rim:g} within a frame, and D is measured from its "
            "floor. The tolerance on D holds for the panel's depth too."
        )
    elif die.blank.rim:
        yield f"A rim {blank.rim_width:g} wide stands {blank.rim:g} above each face, along its edges."
    if die.shape.first_facet:
        yield "Its curves are modelled as fine facets, which are not drawn. Make them smooth, to the model."
    yield from _inside_notes(drawn)
    if fill and fill.density:
        what = "The marks are" if die.has_raised_labels else "Fill the marks flush with"
        yield f"{what} {_material_text(fill)}. The model has them as a part of their own."
    elif not die.has_raised_labels:
        yield "Leave the marks empty, or give them only a thin coat of paint. The die is balanced so."
    allowances = [f"{blank.stock:g} of stock on each face"] if blank.stock else []
    allowances += ["a rim to sand off"] if blank.rim and not blank.rim_stays else []
    allowances += [f"{(drawn.enlargement - 1) * 100:.3g} % for shrinkage"] if drawn.enlargement != 1 else []
    if allowances:
        yield f"This is the finished die. The model is larger, by {' and '.join(allowances)}."
    yield "The body's material must be of even density, with no flaws."
    if drawn.bias.stray_rests[1]:
        yield f"In {percent_range(drawn.bias.stray_rests)} of throws it stops with no value up."
    yield (
        f"Made exactly, its worst value's chance is off by {worst_range(drawn.bias)}. The tolerances hold "
        "with every face out in its worst way at once. All odds are simulated."
    )


def _inside_notes(drawn: DrawnDie) -> Iterator[str]:
    """Yield the notes on any hollow, its drains and its core, and on any ball of another material."""
    in_place = f"within {PLACE_OVER_DEPTH} times the tolerance on D"
    if cavity := drawn.die.cavity:
        core = drawn.materials.core
        filled = f" Fill it with {_material_text(core)}." if core and core.density else ""
        yield f"It is hollow, with a wall {cavity.wall:g} thick. Centre the hollow {in_place}.{filled}"
        if cavity.drains:
            faces = in_a_list([f"F{drain.face + 1}" for drain in cavity.drains])
            plugs = "Plug them flush, with the body's material" if cavity.is_plugged else "Leave them open"
            width = f"{DIAMETER}{2 * cavity.drains[0].radius:g}"
            yield f"The open circles on {faces} are holes {width} into the hollow. {plugs}."
    for ball in drawn.materials.inclusions:
        what = f"a ball of {_material_text(ball.material)}" if ball.material.density else "a round void"
        x, y, z = ball.centre
        yield (
            f"It holds {what}, {DIAMETER}{ball.diameter:g}, which the model lacks. Centre that on X{x:g} "
            f"Y{y:g} Z{z:g} in the model, {in_place}."
        )


def _title_block(sheet: Sheets, drawn: DrawnDie, scale: float, number: int) -> None:
    """Draw the title block of sheet `number`. Its last cells are for the maker to fill in."""
    mass, shape = drawn.mass, drawn.die.shape
    rows = (
        (
            ("DIE", drawn.die.name, 70),
            ("SHAPE", shape.name, 70),
            ("NUMBERING", drawn.layout, 40),
        ),
        (
            ("MATERIAL", _material_text(Material(mass.material, mass.density_g_cm3)), 70),
            ("MASS", f"{in_figures(mass.mass_g, 4)} g", 35),
            ("VOLUME", f"{mass.volume_mm3:.1f} mm\N{SUPERSCRIPT THREE}", 35),
            ("DRAWN BY", f"dicefab {fab.__version__}", 40),
        ),
        (
            ("UNITS", "mm", 15),
            ("SCALE ON A3", scale_text(scale), 25),
            ("PROJECTION", "third angle", 30),
            ("SHEET", f"{number} of 2", 20),
            ("QUANTITY", str(drawn.copies) if drawn.copies > 1 else "", 25),
            ("SURFACE FINISH", "", 35),
            ("DATE, REVISION", "", 30),
        ),
    )
    for row, cells in enumerate(reversed(rows)):
        left, bottom = float(_BLOCK_LEFT), _BORDER + row * _BLOCK_ROW
        for heading, text, width in cells:
            sheet.box(left, bottom, width, _BLOCK_ROW)
            sheet.text((left + 1.2, bottom + _BLOCK_ROW - 2.8), heading, 2.2)
            is_name = heading == "DIE"
            sheet.text((left + 2, bottom + 2), text, 6 if is_name else 4, bold=is_name, room=width - 4)
            left += width
    sheet.box(_BLOCK_LEFT, _BORDER, WIDTH - _BORDER - _BLOCK_LEFT, len(rows) * _BLOCK_ROW, THICK)


def _material_text(material: Material) -> str:
    return f"{material.name}, {material.density:g} g/cm\N{SUPERSCRIPT THREE}"


def _edge_finish(die: Die) -> str:
    """Return the callout for the die's edges."""
    if radius := die.blank.body[1]:
        return f"ALL EDGES R{radius:g}"
    if die.blank.chamfer:
        return f"ALL EDGES CHAMFERED, {die.blank.chamfer:g} ALONG EACH FACE"
    return "ALL EDGES SHARP, R0.05 MAX"


def _depths(die: Die) -> str:
    """Return the least and the greatest depth of a face's marks, or the one depth that all have."""
    depths = [depth for face in die.faces if (depth := face.labels.depth)]
    return span_text(min(depths), max(depths), ".3f").upper()


def _by_grade(fair: float | None, loose: float | None) -> str:
    """Return a tolerance for each grade that has one, or else the general one."""
    grades = (f"{grade} {_either_way(length)}" for grade, length in (("A", fair), ("B", loose)) if length)
    return ", ".join(grades) or _either_way(_GENERAL)


def _either_way(length: float) -> str:
    """Return a tolerance in mm as text, with three decimals or as many more as it has."""
    return f"{_EITHER_WAY}{np.format_float_positional(length, min_digits=3)}"
