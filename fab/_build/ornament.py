"""The stage that gives each face its border, its pattern and its panel's colour."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats
from fab._build.design import Design
from fab._build.ornament_refusals import check_moved_labels, check_sizes, no_room_refusal
from fab._build.ornament_sizes import OrnamentSizes, ornament_sizes, tile_findings
from fab._die.blank import Blank
from fab._die.die import Die, Face
from fab._die.regions import Region, RegionRole
from fab._ornament.areas import mapped
from fab._ornament.bands import border_area
from fab._ornament.face_forms import FaceForm, FormOnFace, face_forms
from fab._ornament.fields import clearing, pattern_area, trimmed
from fab._outline.outline import Outline, mitred, opened

_FROM_LABELS = 1.3  # lines between a label and the pattern
_LEAST_PATTERN = 0.03  # of a face; less looks like stray marks
_CHORDS = 0.002  # mm between a rounded corner and its chords


def decorated(design: Design) -> Design:
    """Return the design with its ornament among the regions of its faces."""
    die = design.drawn
    inks = (design.job.faces[face.value].panel_ink if die.blank.is_panelled else None for face in die.faces)
    faces = (
        replace(face, regions=face.regions + ornament.regions, panel_ink=ink)
        for face, ornament, ink in zip(die.faces, ornament_faces(design), inks, strict=True)
    )
    whole = replace(die, faces=tuple(faces))
    check_moved_labels(whole)
    return design.with_findings(*tile_findings(design.settings), drawn=whole, die=whole)


def ornament_faces(design: Design) -> list[Face]:
    """Return each face with its border and its pattern, and without its labels. Refuse what has no room."""
    die, settings = design.drawn, design.settings
    if not (settings.border or settings.pattern):
        return [replace(face, regions=()) for face in die.faces]
    sizes = ornament_sizes(replace(die.blank, border_inset=0.0), settings)
    check_sizes(sizes, settings, design.size)
    on_faces = _forms_on_faces(die.blank, tuple(tuple(face.frame.up.tolist()) for face in die.faces))
    forms = dict.fromkeys(each.form for each in on_faces)
    borders = {form: _border_area(form, sizes) for form in forms}
    patterns = {form: _pattern_area(form, sizes, _label_hulls(die, on_faces, form), design) for form in forms}
    tool = settings.tool if settings.has_flat_tip else None
    rounding = 1.04 * tool.radius(settings.ornament_depth) if tool else 0.0

    def regions(index: int) -> Iterator[Region]:
        on_face, inks = on_faces[index], design.job.faces[die.faces[index].value]
        pattern = _around_drains(patterns[on_face.form], die, index, on_face, sizes.line)
        parts: list[tuple[RegionRole, BaseGeometry, bool, str | None]] = [
            ("border", borders[on_face.form], settings.raises_border, inks.border_ink or settings.ink),
            ("pattern", pattern, settings.raises_pattern, inks.pattern_ink),
        ]
        for role, area, is_raised, ink in parts:
            if not area.is_empty:
                level = settings.ornament_height if is_raised else -settings.ornament_depth
                outline = _outline(area, on_face.key, rounding)
                yield Region(outline, level, role=role, ink=ink)

    return [replace(face, regions=tuple(regions(index))) for index, face in enumerate(die.faces)]


@lru_cache(maxsize=16)
def _forms_on_faces(blank: Blank, ups: tuple[tuple[float, ...], ...]) -> list[FormOnFace]:
    """Return how each face's form lies in its frame, whose Y is that face's item of `ups`."""
    frames = (replace(blank.frame(index), up=np.array(up)) for index, up in enumerate(ups))
    return face_forms([blank.flat_corners(index, frame) for index, frame in enumerate(frames)])


@lru_cache(maxsize=256)
def _outline(area: BaseGeometry, key: tuple[float, ...], rounding: float) -> Outline:
    """Return an area as it lies on a face with this `FormOnFace.key`, with corners of radius `rounding` mm.

    Faces that lie alike get the same object, so that whatever is worked out from it is worked out once.
    """
    area = opened(area, rounding).simplify(_CHORDS) if rounding else area
    return Outline.of_polygon(mapped(area, np.reshape(key[:4], (2, 2)), np.array(key[4:])))


def _border_area(form: FaceForm, sizes: OrnamentSizes) -> BaseGeometry:
    if not sizes.border:
        return shapely.Polygon()
    return border_area(sizes.border, form, sizes.edge, sizes.border_width, sizes.border_line)


def _label_hulls(die: Die, on_faces: list[FormOnFace], form: FaceForm) -> Iterator[Floats]:
    """Yield the convex outline (n, 2) of each label on the faces of one form, in the form's frame."""
    for face, on_face in zip(die.faces, on_faces, strict=True):
        if on_face.form != form:
            continue
        by_label: dict[int | None, list[Floats]] = {}
        for region in face.regions:
            by_label.setdefault(region.outcome, []).append(region.outline.points)
        for points in by_label.values():
            hull = shapely.LineString(np.concatenate(points)).convex_hull
            yield on_face.to_form(shapely.get_coordinates(hull))


def _pattern_area(
    form: FaceForm, sizes: OrnamentSizes, labels: Iterator[Floats], design: Design
) -> BaseGeometry:
    """Return the pattern on one form of face, or refuse one of which next to nothing has room."""
    if not sizes.pattern:
        return shapely.Polygon()
    room = mitred(form.outline, -(sizes.inner_edge + sizes.line if sizes.border else sizes.edge))
    bare = clearing(form, list(labels), _FROM_LABELS * sizes.line)
    area = room if room.is_empty else pattern_area(sizes.pattern, form, room, bare, sizes.pitch, sizes.line)
    if area.area >= _LEAST_PATTERN * form.outline.area:
        return area
    raise no_room_refusal(design)


def _around_drains(
    pattern: BaseGeometry, die: Die, index: int, on_face: FormOnFace, line: float
) -> BaseGeometry:
    """Return a pattern, in its form's frame, without what would touch a drain in this face."""
    if pattern.is_empty or not die.cavity:
        return pattern
    for drain in die.cavity.drains:
        if drain.face == index:
            hole = shapely.Point(on_face.to_form(np.array(drain.centre))).buffer(drain.radius + 2 * line)
            pattern = trimmed(pattern, pattern.envelope - hole, line)
    return pattern
