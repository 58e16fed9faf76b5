"""The views on a die's drawing: the whole die, one face, a section through a mark, and the net."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import assert_never

import numpy as np
import shapely

from fab._base.arrays import Floats, cross, unit
from fab._die.die import Die
from fab._die.regions import Dome, Flat, Region, Round, Vee, Wrapped
from fab._outline.outline import rings_of
from fab._report.drawing.sheet import TEXT, THICK, THIN, Sheets
from fab._report.nets import unfold
from fab._shapes.frame import Frame

RIGHT, UP = np.eye(2)
DEGREE = "\N{DEGREE SIGN}"
DIAMETER = "\N{LATIN CAPITAL LETTER O WITH STROKE}"

_SCALES = (20, 10, 5, 4, 3, 2, 1, 0.5, 0.2, 0.1, 0.05, 0.02)
_DETAIL = 0.02  # mm on the paper by which an outline may be simplified
_MOST_DIMENSIONED_EDGES = 6
_MARK_GREY = 0.25


def scale_within(extent: float, room: float) -> float:
    """Return the largest usual scale at which `extent` mm takes no more than `room` mm of paper."""
    return next((scale for scale in _SCALES if extent * scale <= room), _SCALES[-1])


def scale_text(scale: float) -> str:
    return f"{scale:g}:1" if scale >= 1 else f"1:{1 / scale:g}"


def square_frame(die: Die, face: int) -> Frame:
    """Return a face's frame, turned as little as puts one of its edges level at the bottom."""
    frame = die.faces[face].frame
    corners = _sharp_corners(die, face, frame)
    sides = np.roll(corners, -1, axis=0) - corners
    angles = np.arctan2(sides[:, 1], sides[:, 0])
    return frame.turned(float(angles[np.abs(angles).round(6).argmin()]))


class View:
    """A finished die seen along the third of `axes` (3, 3), whose columns point right, up and at the viewer.

    Its centre is drawn at `middle` on the paper, and `scale` times as large as it is.
    """

    def __init__(self, die: Die, axes: Floats, middle: Floats, scale: float) -> None:
        self._die, self._axes, self._middle, self.scale = die, axes, middle, scale
        core, radius = die.blank.body
        hull = shapely.MultiPoint(self.on_paper(core.vertices)).convex_hull
        self.outline: Floats = shapely.get_coordinates(hull.buffer(radius * scale, 32) if radius else hull)

    def on_paper(self, points: Floats) -> Floats:
        """Return where points (..., 3) of the die are drawn."""
        return np.asarray(points @ self._axes[:, :2] * self.scale + self._middle)

    def draw(self, sheet: Sheets) -> None:
        """Draw its outline, its edges and its marks. The line where a rounding meets a face is thin."""
        die, (core, radius) = self._die, self._die.blank.body
        is_seen = core.normals @ self._axes[:, 2] > 1e-6
        first_facet = die.shape.first_facet
        facets = range(first_facet, len(die.shape.solid.faces)) if first_facet else ()  # of any curves
        borders = (
            self.on_paper(core.vertices[list(corners)] + core.normals[face] * radius)
            for face, corners in enumerate(core.faces)
            if corners and is_seen[face] and face not in facets
        )
        sheet.lines(borders, THIN if radius else THICK * 0.7, closed=True)
        for index in np.flatnonzero(is_seen[: die.shape.sides]).tolist():
            frame = die.faces[index].frame
            for rim in die.blank.rim_on(index, frame):
                sheet.lines(
                    [self.on_paper(frame.to_die(rim.enclosed) + frame.normal * rim.level)], closed=True
                )
            _draw_marks(sheet, die, index, self.scale, self.on_paper)
        sheet.lines([self.outline], THICK, closed=True)

    def dimension_overall(self, sheet: Sheets, outward: Floats, wording: str = "({:.2f})") -> None:
        """Dimension its whole width or height on the side `outward`. `wording` is a format for the length."""
        along = np.abs(outward[::-1])
        reach = self.outline @ along
        # Of the points that reach furthest, the one nearest to the dimension gives the shortest line.
        start, end = (
            self.outline[(side * reach + 1e-4 * self.outline @ outward).argmax()] for side in (-1, 1)
        )
        text = wording.format(np.ptp(reach) / self.scale)
        sheet.dimension(start, end, outward, float((self.outline @ outward).max()) + 8, text)


def bottom_edge(die: Die, face: int) -> tuple[Floats, float]:
    """Return the middle of the lowest edge in a face's `square_frame`, and its inside angle in degrees.

    The angle is 0 if a curve lies beyond that edge.
    """
    frame, solid = square_frame(die, face), die.shape.solid
    edges = [edge for edge in solid.edges if face in (edge.left, edge.right)]
    middles = np.array([solid.vertices[[edge.start, edge.end]].mean(axis=0) for edge in edges])
    lowest = int((middles @ frame.up).argmin())
    cosine = solid.normals[edges[lowest].left] @ solid.normals[edges[lowest].right]
    is_curve = max(edges[lowest].left, edges[lowest].right) >= (die.shape.first_facet or math.inf)
    return middles[lowest] * die.blank.scale, 0.0 if is_curve else 180 - math.degrees(math.acos(cosine))


def draw_face(sheet: Sheets, die: Die, face: int, middle: Floats, room: float) -> float:
    """Draw one face in its true shape to its sharp corners, with its edges' lengths. Return the scale."""
    frame = square_frame(die, face)
    corners = _sharp_corners(die, face, frame)
    scale = scale_within(float(np.ptp(corners, axis=0).max()), room)
    origin = middle - (corners.min(axis=0) + corners.max(axis=0)) / 2 * scale
    points = corners * scale + origin
    sheet.lines([points], THICK, closed=True)
    _draw_marks(sheet, die, face, scale, lambda marks: frame.to_face(marks)[:, :2] * scale + origin)
    if len(points) > _MOST_DIMENSIONED_EDGES:
        start, end = points[points[:, 0].argmin()], points[points[:, 0].argmax()]
        sheet.dimension(start, end, -UP, 7 - points[:, 1].min(), f"({np.ptp(corners[:, 0]):.3f})")
        return scale
    for start, end in zip(points, np.roll(points, -1, axis=0), strict=True):
        outward = unit(end - start)[::-1] * [1, -1]
        length = np.linalg.norm(end - start) / scale
        sheet.dimension(start, end, outward, float(start @ outward) + 7, f"({length:.3f})")
    return scale


def draw_section(sheet: Sheets, regions: Sequence[Region], middle: Floats, depth_text: str) -> None:
    """Draw a cut through the first of a die's regions, not to scale, with its depth and its walls."""
    region = regions[0]
    half, rise = 9.0, 9.0 if region.raised else -9.0
    wall, words = _wall(region, half, abs(rise))
    if any(_wall(other, half, abs(rise))[1] != words for other in regions):
        words = (
            "ROUND; SIZES VARY, SEE MODEL" if isinstance(region.profile, Dome) else "WALLS VARY, SEE MODEL"
        )
    side = wall * [1, np.sign(rise)]
    surface = np.vstack([[-28, 0], side * [-1, 1], side[::-1], [28, 0]]) + middle
    body = shapely.Polygon([*surface, middle + np.array([28, -18]), middle + np.array([-28, -18])])
    slopes = ([middle + np.array([x, -18]), middle + np.array([x + 30, 12])] for x in range(-58, 28, 3))
    hatching = shapely.get_parts(shapely.intersection(shapely.linestrings(list(slopes)), body))
    sheet.lines(shapely.get_coordinates(line) for line in hatching if line.length)
    sheet.lines([surface], THICK)
    sheet.dimension(surface[-1], middle + side[-1], RIGHT, middle[0] + 34, "D")
    sheet.leader(
        middle + (side[0] + side[1]) / 2 * [-1, 1], middle + np.array([-half + 4, 24]), [words, depth_text]
    )


def draw_net(sheet: Sheets, die: Die, corner: Floats, size: Floats) -> float:
    """Draw the die unfolded, with each face's marks and its number, within a box. Return the scale."""
    net, mm = unfold(die.shape), die.blank.scale
    extent = np.concatenate(net.outlines).max(axis=0) * mm
    largest = float((size / extent).min())
    scale = math.floor(largest * 10) / 10 or largest
    origin = corner + (size - extent * scale) / 2
    outlines = [outline * mm * scale + origin for outline in net.outlines]
    sheet.lines(outlines[: die.shape.first_facet], THICK * 0.7, closed=True)

    def on_paper(face: int, points: Floats) -> Floats:
        return np.asarray(net.place(face, points / mm) * mm * scale + origin)

    for index in range(len(die.faces)):
        # The number stands in the largest circle that the marks leave free.
        marks = _draw_marks(sheet, die, index, scale, partial(on_paper, index))
        taken = shapely.MultiPoint(marks).convex_hull
        (free,) = shapely.maximum_inscribed_circle([shapely.Polygon(outlines[index]) - taken], 0.1)
        height = float(np.clip(free.length * 3.2 / len(f"F{index + 1}"), 1.4, TEXT))
        sheet.text(np.subtract(free.coords[0], [0, 0.35 * height]), f"F{index + 1}", height, align="middle")
    return scale


def pictorial_axes(frame: Frame) -> Floats:
    """Return axes for a `View` from above and to the right of a face."""
    towards = unit(frame.rotation @ [0.42, 0.36, 1.0])
    right = unit(cross(frame.up, towards))
    return np.column_stack([right, cross(towards, right), towards])


def _sharp_corners(die: Die, face: int, frame: Frame) -> Floats:
    """Return the corners (n, 2) of a face in `frame`, as if its edges were sharp."""
    solid = die.shape.solid
    return frame.to_face(solid.vertices[list(solid.faces[face])] * die.blank.scale)[:, :2]


def _draw_marks(
    sheet: Sheets, die: Die, face: int, scale: float, on_paper: Callable[[Floats], Floats]
) -> Floats:
    """Fill a face's regions and outline its drains, and return all their points (n, 2) on the paper.

    `on_paper` takes points (n, 3) of the die there, at this `scale`.
    """

    def rings(regions: Iterable[Region]) -> list[Floats]:
        figures = (region.outline.polygon.simplify(_DETAIL / scale) for region in regions)
        return [on_paper(die.faces[face].frame.to_die(ring)) for each in figures for ring in rings_of(each)]

    marks = rings(die.faces[face].regions)
    drains = rings(drain.pocket for drain in (die.cavity.drains if die.cavity else ()) if drain.face == face)
    sheet.fill(marks, _MARK_GREY)
    sheet.lines(drains, THICK * 0.7, closed=True)
    return np.concatenate([np.empty((0, 2)), *marks, *drains])


def _wall(region: Region, half: float, depth: float) -> tuple[Floats, str]:
    """Return a stroke's right wall (n, 2), from `half` out on the face to `depth`; and its callout."""
    arc = np.linspace(0, np.pi / 2, 12)
    match region.profile:
        case Flat() | Wrapped():
            return np.array([[half, 0], [half, depth]]), "WALLS SQUARE TO THE FACE"
        case Vee() as vee:
            foot = max(half - vee.spread * depth, 1.0)
            return np.array([[half, 0], [foot, depth]]), f"WALLS LEAN {vee.angle / 2:g}{DEGREE}"
        case Round() as ball:
            curve = np.column_stack([half - 6 + 6 * np.cos(arc), depth * np.sin(arc)])
            return curve, f"WALLS R{ball.radius:g}"
        case Dome() as dome:
            words = f"{DIAMETER}{2 * dome.radius:.2f}, SR{dome.cap(region.depth)[1]:.2f}"
            return np.column_stack([half * np.cos(arc), depth * np.sin(arc)]), words
        case unknown:
            assert_never(unknown)
