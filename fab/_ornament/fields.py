"""Fills a face with a pattern, which is alike at each of the face's turns and clear of all its labels."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats
from fab._ornament.areas import alike_at_each_turn, moved, turned_copies, without_slivers
from fab._ornament.face_forms import FaceForm
from fab._ornament.patterns import Field, Pattern

_ROUND_ENOUGH = 1.55  # a circle is left clear if it is at most so many times the area that must be
_STEP = 0.05  # mm; a clearing grows by these, so that a slightly bolder label seldom changes it
_LEAST_PIECE = 2.2  # times the square of a line's width


def clearing(form: FaceForm, labels: Sequence[Floats], gap: float) -> BaseGeometry:
    """Return the area that a pattern must leave bare on all faces of one form.

    `labels` has, for each label on any of them, points (n, 2) round it in the form's frame. Labels whose
    middles lie near each other, at any turn of the form, share one circle or one rounded outline.
    """
    groups: list[list[Floats]] = []
    for points in (copy for label in labels for copy in form.turned_copies(label)):
        around = shapely.MultiPoint(points).convex_hull
        near = (group for group in groups if shapely.contains_xy(around, *group[0].mean(axis=0)))
        if (group := next(near, None)) is None:
            groups.append(group := [])
        group.append(points)
    return shapely.union_all([_smooth_outline(np.concatenate(group), gap) for group in groups])


def _smooth_outline(points: Floats, gap: float) -> BaseGeometry:
    """Return a circle, or else a rounded outline, that keeps `gap` mm from the points (n, 2)."""
    hull = shapely.MultiPoint(points).convex_hull
    centre = shapely.get_coordinates(shapely.minimum_bounding_circle(hull).centroid)[0].round(3)
    radius = np.ceil((np.linalg.norm(points - centre, axis=1).max() + gap) / _STEP) * _STEP
    close = hull.buffer(gap, quad_segs=4)
    is_round = np.pi * radius**2 < _ROUND_ENOUGH * close.area
    return shapely.Point(centre).buffer(radius, quad_segs=15) if is_round else close.simplify(_STEP / 5)


@lru_cache(maxsize=64)
def pattern_area(
    pattern: Pattern, form: FaceForm, room: BaseGeometry, bare: BaseGeometry, pitch: float, line: float
) -> BaseGeometry:
    """Return the area of a pattern within `room` and outside the `bare` area, all in the form's frame."""
    centre = bare.centroid if form.turns == 1 and not bare.is_empty else shapely.Point(0, 0)
    hub = bare.boundary.distance(centre) if bare.contains(centre) else 0.0
    reach = float(shapely.hausdorff_distance(centre, room))
    field, free = Field(max(hub, 1.2 * pitch), reach, pitch, line, form.turns), room - bare
    drawn = shapely.union_all(turned_copies(pattern.draw(field) & field.sector, form.turns))
    drawn = moved(drawn, centre.x, centre.y)
    if pattern.least_kept:
        pieces = shapely.get_parts(drawn)
        kept = shapely.area(shapely.intersection(pieces, free)) / shapely.area(pieces)
        drawn = shapely.MultiPolygon(list(pieces[kept >= pattern.least_kept]))
    return alike_at_each_turn(trimmed(drawn, free, line), form.turns)


def trimmed(area: BaseGeometry, room: BaseGeometry, line: float) -> BaseGeometry:
    """Return the part of a pattern's area that lies in `room`, without the slivers that this leaves."""
    return without_slivers(area & room, line, keeps_corners=False, least_area=_LEAST_PIECE * line**2)
