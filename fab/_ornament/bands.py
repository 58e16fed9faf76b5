"""Lays a border along the edges of a face, with a whole number of repeats on each, and closes its corners."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats, unit
from fab._ornament.areas import alike_at_each_turn, disc, without_slivers
from fab._ornament.borders import Border, repeated
from fab._ornament.face_forms import FaceForm
from fab._outline.contours import distances_along
from fab._outline.outline import mitred

_CORNER = np.cos(np.radians(20))  # a lesser turn is part of a curve
_JOIN = 1e-4  # mm by which pieces overlap


@lru_cache(maxsize=64)
def border_area(border: Border, form: FaceForm, edge: float, width: float, line: float) -> BaseGeometry:
    """Return the area of a border `width` mm wide, which runs `edge` mm inside a face of this form."""
    outer = mitred(form.outline, -edge)
    inner = shapely.orient_polygons(mitred(outer, -width).simplify(1e-6), exterior_cw=True)
    corners = shapely.get_coordinates(inner)[:-1]
    after = unit(np.roll(corners, -1, axis=0) - corners)[:, ::-1] * [-1, 1]  # each side's outward normal
    before = np.roll(after, 1, axis=0)
    cosines = (before * after).sum(axis=1)
    mitres = (before + after) / (1 + cosines)[:, None]
    sharp = np.flatnonzero(cosines < _CORNER).tolist()
    starts = sharp or [0]  # a round face has one run, all the way round

    pieces = []
    for start, end in pairwise([*starts, starts[0] + len(corners)]):
        run = np.arange(start, end + 1) % len(corners)
        outward, ends = mitres[run], run[[0, -1]]
        spare = np.zeros(2)
        if sharp:
            outward[0], outward[-1] = after[ends[0]], before[ends[1]]
            if border.has_studs:  # the nearest repeat keeps its usual distance from the stud
                beyond = width / 2 * np.sqrt((1 - cosines[ends]) / (1 + cosines[ends]))
                spare = np.maximum(border.pitch * line / 2 - beyond, 0)
        pieces.append(_run(border, corners[run], outward, spare, width, line, 1 if sharp else form.turns))
    for corner in sharp:
        ways = np.array([before[corner], mitres[corner], after[corner]])
        pieces += _corner_pieces(border, corners[corner], ways, width, line)
    whole = shapely.union_all([mitred(piece, _JOIN) for piece in pieces]) & outer
    return alike_at_each_turn(
        without_slivers(whole, line, keeps_corners=True, least_area=line**2 / 2), form.turns
    )


def _run(
    border: Border, points: Floats, outward: Floats, spare: Floats, width: float, line: float, multiple: int
) -> BaseGeometry:
    """Return the border between two corners. Its inner edge follows `points` (n, 2), and it widens along
    `outward` (n, 2). `spare` (2,) mm are left bare at its ends, and its count of repeats is a
    multiple of `multiple`.
    """
    distances = distances_along(points)
    length, pitch = distances[-1] - spare.sum(), border.pitch * line
    if length < pitch and border.has_studs:
        return shapely.Polygon()
    count = max(int(length / pitch / multiple), 1) * multiple

    def placed(in_strip: Floats) -> Floats:
        """Take points (n, 2) of a straight strip along X to their places on the face."""
        along, across = in_strip[:, 0] + spare[0], in_strip[:, 1:]
        foot, way = (
            np.column_stack([np.interp(along, distances, each) for each in rows.T])
            for rows in (points, outward)
        )
        return np.asarray(foot + way * across)

    strip: BaseGeometry
    if length < min(0.8 * pitch, 4 * line):  # too short for a repeat, so its lines just run on
        spans = _spans_at_ends(border, width, line)
        strip = shapely.MultiPolygon([shapely.box(0, low, length, high) for low, high in spans])
    else:
        strip = repeated(border, count, length, width, line)
    return shapely.transform(strip.segmentize(line) if len(points) > 2 else strip, placed)


def _corner_pieces(
    border: Border, corner: Floats, ways: Floats, width: float, line: float
) -> Iterator[BaseGeometry]:
    """Yield what stands outside one `corner` of the inner edge. `ways` (3, 2) lead outward from it: square to
    the side before, along the mitre, and square to the side after.
    """
    if border.has_studs:
        x, y = corner + ways[1] * width / 2
        yield disc(x, y, width / 2)
    for low, high in _spans_at_ends(border, width, line):
        yield shapely.Polygon([*(corner + ways * low), *(corner + ways[::-1] * high)]).buffer(0)


def _spans_at_ends(border: Border, width: float, line: float) -> list[tuple[float, float]]:
    """Return the spans across the border, in mm from its inner edge, that a repeat's end cuts through."""
    one = repeated(border, 1, border.pitch * line, width, line)
    cut = shapely.get_parts(one & shapely.box(0, 0, _JOIN, width))
    return [(low, high) for _, low, _, high in shapely.bounds(cut).tolist() if high - low > line / 2]
