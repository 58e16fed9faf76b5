"""Flat drawings for laser and CAM programs, before they become DXF or SVG."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats
from fab._die.die import Die, Face
from fab._outline.arcs import circle_of
from fab._outline.contours import CHORD_TOLERANCE
from fab._outline.medial import centre_lines
from fab._solids.fixture import Fixture

_GAP = 1.0  # mm between a face and its marks, and between those and the page's edge
_MARK = 1.5  # mm
_DOT = 0.02  # mm; half the length of the line that stands for a point


class Layer(NamedTuple):
    """A layer of a drawing. Laser programs sort by its colour, and CAM programs by its name."""

    name: str
    colour: str
    colour_index: int  # AutoCAD's number for the same colour
    filled: bool
    is_open: bool = False


ENGRAVE = Layer("ENGRAVE", "#000000", 7, filled=True)
ORNAMENT = Layer("ORNAMENT", "#ff8000", 30, filled=True)
OUTLINE = Layer("OUTLINE", "#0000ff", 5, filled=False)
REGISTER = Layer("REGISTER", "#00ff00", 3, filled=False)
CENTRE = Layer("CENTRE", "#ff00ff", 6, filled=False, is_open=True)
HATCH = Layer("HATCH", "#00ffff", 4, filled=False, is_open=True)
CUT = Layer("CUT", "#ff0000", 1, filled=False)


@dataclass(frozen=True, eq=False)
class Page:
    """Loops (n, 2) by layer, or lines on an open one, in millimetres from the page's centre, with Y up."""

    title: str
    width: float
    height: float
    loops: dict[Layer, list[Floats]]


def face_page(die: Die, index: int, *, centres: bool = False, hatch: float | None = None) -> Page:
    """Return the drawing of one face: its labels, its edge, four marks, and any centre lines or hatching.

    The marks lie evenly about the origin, so a program that centres the drawing keeps it in place.
    """
    is_apart = ornament_depth_apart(die) is not None  # then the ornament has its own layer
    face = die.faces[index].labels if is_apart else die.faces[index]
    edge = die.blank.flat_corners(index, face.frame)
    reach = math.ceil(np.abs(edge).max() + _GAP - 1e-6)
    # Each mark is a triangle, as complex numbers. Three point at the face, and the top one points up.
    pointing_in = np.array([reach, reach + _MARK * (1 - 0.5j), reach + _MARK * (1 + 0.5j)])
    pointing_up = 1j * (2 * reach + _MARK - pointing_in)
    marks = [pointing_up, pointing_in, -pointing_in, -1j * pointing_in]
    side = 2 * (reach + _MARK + _GAP)
    loops = {
        ENGRAVE: artwork_loops(face),
        OUTLINE: [edge],
        REGISTER: [np.column_stack([mark.real, mark.imag]) for mark in marks],
    }
    if is_apart:
        loops[ORNAMENT] = artwork_loops(die.faces[index].ornament)
    if centres:
        lines = (line for region in face.regions for line in centre_lines(region.outline))
        loops[CENTRE] = [
            line if len(line) > 1 else line + np.array([[-_DOT, 0], [_DOT, 0]]) for line in lines
        ]
    if hatch:
        loops[HATCH] = _hatching(face.artwork, hatch)
    return Page(f"{die.name}, face {die.face_name(index)}", side, side, loops)


def ornament_depth_apart(die: Die) -> float | None:
    """Return the depth in mm of the die's ornament, if any label has another; it then has its own layer."""
    depth = max(face.ornament.depth for face in die.faces)
    return depth if depth and any(face.labels.depth not in (0, depth) for face in die.faces) else None


def _hatching(artwork: BaseGeometry, spacing: float) -> list[Floats]:
    """Return level lines (2, 2) across the artwork, `spacing` mm apart, which run to and fro."""
    if artwork.is_empty:
        return []
    left, bottom, right, top = artwork.bounds
    rows = np.arange(math.floor(bottom / spacing), math.ceil(top / spacing)) * spacing + spacing / 2
    lines = []
    for number, y in enumerate(rows.tolist()):
        pieces = shapely.get_parts(artwork.intersection(shapely.LineString([(left - 1, y), (right + 1, y)])))
        spans = sorted((piece.bounds[0], piece.bounds[2]) for piece in pieces if piece.length)
        way = -1 if number % 2 else 1
        lines += [np.array([(start, y), (end, y)])[::way] for start, end in spans[::way]]
    return lines


def artwork_loops(face: Face) -> list[Floats]:
    """Return a face's loops (n, 2). Holes run clockwise and the rest do not, so both fill rules agree."""
    return [ring for region in face.regions for ring in region.outline.rings]


def sheet_page(title: str, pages: Sequence[Page]) -> Page:
    """Return one drawing with all the pages on it, in reading order."""
    pitch, columns = max(page.width for page in pages), math.ceil(math.sqrt(len(pages)))
    rows = math.ceil(len(pages) / columns)
    loops: dict[Layer, list[Floats]] = {layer: [] for layer in pages[0].loops}
    for place, page in enumerate(pages):
        row, column = divmod(place, columns)
        centre = np.array([column - (columns - 1) / 2, (rows - 1) / 2 - row]) * pitch
        for layer, each in page.loops.items():
            loops[layer] += [loop + centre for loop in each]
    return Page(title, columns * pitch, rows * pitch, loops)


def jig_page(die: Die, jig: Fixture) -> Page:
    """Return a drawing of where the faces lie in the jig, with its edge and arrow to line it up by."""
    width, depth, _ = jig.size
    edge = die.blank.flat_corners(jig.faces[0], die.faces[jig.faces[0]].frame)
    block = _loop_of(_block_of(jig))
    loops = {ENGRAVE: [], OUTLINE: [edge + centre for centre in jig.centres], REGISTER: [block, jig.arrow[0]]}
    return Page(f"{die.name}, jig", width + 2 * _GAP, depth + 2 * _GAP, loops)


def pass_page(face: Page, jig_plan: Page, jig: Fixture) -> Page:
    """Return the jig's drawing with one face's labels on every blank in it."""
    layers = (layer for layer in face.loops if layer not in (OUTLINE, REGISTER))
    copies = {
        layer: [loop + centre for centre in jig.centres for loop in face.loops[layer]] for layer in layers
    }
    return Page(f"{face.title}, in the jig", jig_plan.width, jig_plan.height, jig_plan.loops | copies)


def flat_jig_page(die: Die, jig: Fixture, hole: BaseGeometry, kerf: float) -> Page:
    """Return the drawing of a jig to cut from sheet. The beam runs half its `kerf` off each finished edge."""
    width, depth, _ = jig.size
    inner = shapely.orient_polygons(hole.buffer(-kerf / 2, join_style="mitre"), exterior_cw=True)
    outer = shapely.orient_polygons(_block_of(jig).buffer(kerf / 2, join_style="mitre"))
    holes = [_loop_of(inner) + centre for centre in jig.centres]
    loops = {ENGRAVE: [jig.arrow[0]], CUT: [*holes, _loop_of(outer)]}
    return Page(f"{die.name}, jig to cut from sheet", width + 2 * _GAP + kerf, depth + 2 * _GAP + kerf, loops)


def _block_of(jig: Fixture) -> shapely.Polygon:
    """Return the jig's rectangle from above, about the origin."""
    width, depth, _ = jig.size
    return shapely.box(-width / 2, -depth / 2, width / 2, depth / 2)


def _loop_of(polygon: BaseGeometry) -> Floats:
    """Return a polygon's corners (n, 2), without the first again at the end."""
    return shapely.get_coordinates(polygon)[:-1]


def as_circle(loop: Floats) -> tuple[float, float, float] | None:
    """Return the x, y and radius of a loop (n, 2) if it is a circle, or else None."""
    if not (circle := circle_of(loop, CHORD_TOLERANCE)):
        return None
    centre, radius = circle
    return round(centre.real, 5) + 0.0, round(centre.imag, 5) + 0.0, round(radius, 5)


def is_hole(loop: Floats) -> bool:
    """Return whether a loop (n, 2) runs clockwise, as holes do."""
    return not shapely.LinearRing(loop).is_ccw


def is_solid(place: int, loops: Sequence[Floats]) -> bool:
    """Return whether this loop is no hole and holds no other, so that the way it runs cannot matter."""
    firsts = np.array([loop[0] for index, loop in enumerate(loops) if index != place]).reshape(-1, 2)
    return not (is_hole(loops[place]) or shapely.contains_xy(shapely.Polygon(loops[place]), *firsts.T).any())


def rounded(loops: Iterable[Floats]) -> list[list[list[float]]]:
    """Return loops as lists, rounded to ten nanometres, which is far inside the least gap between two."""
    return [(np.round(loop, 5) + 0.0).tolist() for loop in loops]
