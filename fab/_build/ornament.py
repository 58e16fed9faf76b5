"""The stage that gives each face its border, its pattern and its panel's colour."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats
from fab._base.errors import InputError, Remedy, placed
from fab._base.remedies import Offer, RemediableError
from fab._base.units import face_key
from fab._build.design import Design
from fab._build.ornament_sizes import WIDEST_BORDER, OrnamentSizes, ornament_sizes, tile_findings
from fab._die.blank import Blank
from fab._die.clearance import faces_beyond_their_room, keeps_apart
from fab._die.die import Die, Face
from fab._die.regions import Region, RegionRole
from fab._job.options import MAX_SIZE, Settings
from fab._ornament.areas import mapped
from fab._ornament.bands import border_area
from fab._ornament.face_forms import FaceForm, FormOnFace, face_forms
from fab._ornament.fields import clearing, pattern_area, trimmed
from fab._outline.outline import Outline, mitred, opened

_FROM_LABELS = 1.3  # lines between a label and the pattern
_LEAST_PATTERN = 0.03  # of a face; less looks like stray marks
_MOST_REPEATS = 40  # across a face
_CHORDS = 0.002  # mm between a rounded corner and its chords
_GROWTHS = (1.1, 1.2, 1.3, 1.45, 1.6, 1.8, 2, 2.5, 3)


def decorated(design: Design) -> Design:
    """Return the design with its ornament among the regions of its faces."""
    die = design.drawn
    faces = (
        replace(
            face, regions=face.regions + ornament.regions, panel_ink=design.job.faces[face.value].panel_ink
        )
        for face, ornament in zip(die.faces, ornament_faces(design), strict=True)
    )
    whole = replace(die, faces=tuple(faces))
    _check_moved_labels(whole)
    return design.with_findings(*tile_findings(design.settings), drawn=whole, die=whole)


def _check_moved_labels(die: Die) -> None:
    """Refuse a label that was moved so near to an edge that it runs under the next face's ornament."""
    labelled = replace(die, faces=tuple(face.labels for face in die.faces))
    for index in sorted(faces_beyond_their_room(labelled, range(len(die.faces)))):
        others = (face.ornament.pockets for other, face in enumerate(die.faces) if other != index)
        if not keeps_apart(labelled.faces[index].pockets, others):
            face = face_key(die.faces[index].value)
            error = InputError(
                "the label is so near the edge that its pocket would meet the next face's ornament. Move it "
                "back, or use less <<depth>>.",
                option="offset",
                remedies=[{"pattern": "none", "border": "none"}],
            )
            raise placed(error, f"face {face}", face=face)


def ornament_faces(design: Design) -> list[Face]:
    """Return each face with its border and its pattern, and without its labels. Refuse what has no room."""
    die, settings = design.drawn, design.settings
    if not (settings.border or settings.pattern):
        return [replace(face, regions=()) for face in die.faces]
    sizes = ornament_sizes(replace(die.blank, border_inset=0.0), settings)
    _check_sizes(sizes, settings, design.size)
    on_faces = _forms_on_faces(die.blank, tuple(tuple(face.frame.up.tolist()) for face in die.faces))
    forms = dict.fromkeys(each.form for each in on_faces)
    borders = {form: _border_area(form, sizes) for form in forms}
    patterns = {form: _pattern_area(form, sizes, _label_hulls(die, on_faces, form), design) for form in forms}
    tool = settings.tool if settings.has_flat_tip else None
    rounding = 1.04 * tool.radius(settings.ornament_depth) if tool else 0.0

    def regions(index: int) -> Iterator[Region]:
        lying, inks = on_faces[index], design.job.faces[die.faces[index].value]
        pattern = _around_drains(patterns[lying.form], die, index, lying, sizes.line)
        parts: list[tuple[RegionRole, BaseGeometry, bool, str | None]] = [
            ("border", borders[lying.form], settings.raises_border, inks.border_ink or settings.ink),
            ("pattern", pattern, settings.raises_pattern, inks.pattern_ink),
        ]
        for role, area, is_raised, ink in parts:
            if not area.is_empty:
                level = settings.ornament_height if is_raised else -settings.ornament_depth
                outline = _outline(area, lying.key, rounding)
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
    for face, lying in zip(die.faces, on_faces, strict=True):
        by_label: dict[int | None, list[Floats]] = {}
        for region in face.regions if lying.form == form else ():
            by_label.setdefault(region.outcome, []).append(region.outline.points)
        for points in by_label.values():
            yield lying.to_form(
                shapely.get_coordinates(shapely.LineString(np.concatenate(points)).convex_hull)
            )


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
    settings, ways = design.settings, []
    cause = f"the labels leave no room for <<pattern {_name(settings.pattern)}>>"
    if settings.pattern_size:
        cause += f" with <<pattern_size {settings.pattern_size:g}>>"
        ways.append([Offer("leave out <<pattern_size>>", {"pattern_size": "auto"})])
    else:
        ways.append(_larger_sizes(settings, design.size))
    if design.text_height and not settings.braille:
        heights = (round(design.text_height * share, 1) for share in (0.9, 0.8, 0.7))
        ways.append([Offer(f"use <<text_height {each:g}>>", {"text_height": each}) for each in heights])
    if settings.border:
        ways.append([Offer("use <<border none>>", {"border": "none"})])
    raise RemediableError(
        f"at size {design.size:g}, {cause}.",
        ways,
        _last_resorts("use <<pattern none>>", {"pattern": "none"}),
        option="pattern",
    )


def _around_drains(
    pattern: BaseGeometry, die: Die, index: int, lying: FormOnFace, line: float
) -> BaseGeometry:
    """Return a pattern, in its form's frame, without what would touch a drain in this face."""
    for drain in die.cavity.drains if die.cavity and not pattern.is_empty else ():
        if drain.face == index:
            hole = shapely.Point(lying.to_form(np.array(drain.centre))).buffer(drain.radius + 2 * line)
            pattern = trimmed(pattern, pattern.envelope - hole, line)
    return pattern


def _check_sizes(sizes: OrnamentSizes, settings: Settings, size: float) -> None:
    """Refuse ornament that is too fine to make, or that would crowd the labels of a die `size` mm across."""
    finest = f"its lines would be finer than the {sizes.least:.2f} mm that can be made"
    if sizes.border and sizes.border_line < sizes.least - 1e-6:
        raise _too_fine("border_width", finest, sizes.border.lines * sizes.least)
    if sizes.pattern and sizes.pitch < sizes.pattern.fewest_lines * sizes.least - 1e-6:
        raise _too_fine("pattern_size", finest, sizes.pattern.fewest_lines * sizes.least)
    if sizes.pattern and sizes.pitch < (least := 2 * sizes.radius / _MOST_REPEATS):
        raise _too_fine("pattern_size", f"it would repeat over {_MOST_REPEATS} times across a face", least)
    if (
        sizes.border
        and sizes.border_width
        > (2 * WIDEST_BORDER if settings.border_width else WIDEST_BORDER) * sizes.radius
    ):
        own = (
            [[Offer("leave out <<border_width>>", {"border_width": "auto"})]] if settings.border_width else []
        )
        plainer = [Offer("use <<border line>>", {"border": "line"})] if settings.border != "line" else []
        raise RemediableError(
            f"at size {size:g}, <<border {_name(settings.border)}>> is {sizes.border_width:.1f} mm wide, and "
            "would crowd the labels.",
            [*own, _larger_sizes(settings, size), plainer],
            _last_resorts("use <<border none>>", {"border": "none"}),
            option="border_width" if own else "border",
        )


def _too_fine(option: str, cause: str, limit: float) -> InputError:
    """Return the refusal of a size of ornament, which offers its `limit` in mm."""
    value = math.ceil(limit * 20) / 20
    offers = [Offer(f"use <<{option} {value:g}>> or more", {option: value})]
    return RemediableError(
        f"with this <<{option}>>, {cause}.",
        [offers],
        _last_resorts(f"leave out <<{option}>>", {option: "auto"}),
        option=option,
    )


def _last_resorts(words: str, remedy: Remedy) -> list[Offer]:
    """Return an offer to try when no other works, and then its words alone in case even that does not."""
    return [Offer(words, remedy), Offer(words)]


def _larger_sizes(settings: Settings, size: float) -> list[Offer]:
    sizes = dict.fromkeys(settings.size_for(math.ceil(size * growth)) for growth in _GROWTHS)
    return [Offer(f"use <<size {each:g}>>", {"size": each}) for each in sizes if each <= MAX_SIZE]


def _name(ornament: str | Path | None) -> str:
    return ornament.name if isinstance(ornament, Path) else str(ornament)
