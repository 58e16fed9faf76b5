"""What balancing may vary: a face's depth, the size of its dots, or the weight of a label's strokes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, product
from typing import Literal, TypeAlias

import numpy as np

from fab._base.arrays import Floats
from fab._die.blank import WALL, Blank
from fab._die.clearance import LEAST_MARGIN, keeps_apart
from fab._die.die import Die, Face
from fab._die.regions import Region, dot
from fab._die.thinness import smallest_counter, thinnest_stroke, thinnest_wall
from fab._outline.outline import Outline

FacesByIndex: TypeAlias = dict[int, Face]  # some faces, each with some of its regions

_BELOW_RIM = 0.1  # mm by which a raised label stays under the rim
_PIP_SIZES = (0.72, 2.5)  # the least and the greatest factor on a dot's size
_BRAILLE_SIZES = (0.95, 1.08)  # a finger still reads them
_MOST_WEIGHT = 0.4  # of a stroke's width, gained or lost by a whole face
_LIGHTEST, _BOLDEST = 0.4, 0.8  # of a stroke's width, lost and gained by one label
_SPARE = 1.6  # a label keeps its form at this many times its change, so that nothing ends up a hairline


@dataclass(frozen=True, eq=False)
class Variable:
    """One thing that balancing may change, such as a face's depth in mm.

    `at` gives the faces that it bears on, at any setting from `low` to `high`; at `start` they are as drawn.
    A change of one `span` about doubles a face's volume, which makes unlike variables comparable.
    `rough_at` is a quicker `at`, good only for mass. `allows` is a slow check that is left to the end.
    """

    kind: Literal["depth", "size", "weight"]
    start: float
    low: float
    high: float
    span: float
    at: Callable[[float], FacesByIndex]
    rough_at: Callable[[float], FacesByIndex] | None = None
    allows: Callable[[float], bool] = lambda setting: True


def variable_for(
    die: Die, index: int, depths: tuple[float, float], *, fixed_depth: bool, braille: bool
) -> Variable | None:
    """Return what may vary on face `index`: the size of its dots, or else its depth; None if it is blank.

    `depths` is the least and the greatest depth in mm. With `fixed_depth`, or on a face with raised regions,
    the strokes vary in weight instead.
    """
    face = die.faces[index]
    if not face.regions:
        return None
    if any(region.disc for region in face.regions):
        return _size_variable(die.blank, index, face, *(_BRAILLE_SIZES if braille else _PIP_SIZES))
    if fixed_depth or face.height:
        return _face_weight_variable(die.blank, index, face)
    return depth_variable(die, index, *depths)


def depth_variable(die: Die, index: int, least: float, most: float) -> Variable:
    """Return a face's depth as a variable, from `least` to `most` mm or to what has room. Raised labels vary
    in height instead, and stay below the rim.
    """
    face, points = die.faces[index], die.faces[index].points

    def has_room(depth: float) -> bool:
        if face.height:
            return depth <= die.blank.rim - _BELOW_RIM
        return die.blank.room(index, face.frame, depth, 0).clearance(points) >= 0

    high = furthest(face.depth, most, has_room)
    return Variable(
        "depth", face.depth, least, high, face.depth, lambda depth: {index: face_at_depth(face, depth)}
    )


def face_at_depth(face: Face, depth: float) -> Face:
    """Return the face with all its regions at this depth, or height, in mm."""
    return replace(face, regions=tuple(region.at_depth(depth) for region in face.regions))


def kept_apart(variable: Variable, nearby: FacesByIndex) -> Variable:
    """Return `variable` with its upper bound lowered, so that its pockets cannot meet those `nearby`."""
    if not nearby:
        return variable

    def is_apart(setting: float) -> bool:
        return all(
            keeps_apart(face, (other for place, other in nearby.items() if place != index))
            for index, face in variable.at(setting).items()
        )

    return replace(variable, high=furthest(variable.start, variable.high, is_apart, halvings=6))


def kept_printable(variable: Variable, finest: float) -> Variable:
    """Return `variable`, kept from making a stroke, loop or gap finer than both `finest` mm and its start."""
    if variable.kind == "depth" or not finest:
        return variable

    @cache
    def finest_details(setting: float) -> Floats:
        measures = (thinnest_stroke, smallest_counter, thinnest_wall)
        faces = variable.at(setting).values()
        return np.array([measure(face.artwork, finest) for face in faces for measure in measures])

    def allows(setting: float) -> bool:
        return variable.allows(setting) and bool(
            (finest_details(setting) >= finest_details(variable.start)).all()
        )

    return replace(variable, allows=allows)


def plunge_variable(
    die: Die, index: int, depths: tuple[float, float], mark: Callable[[float], float]
) -> Variable:
    """Return the depth of a face's ball-milled pips as a variable. `mark` gives a pip's radius at a depth."""
    face = die.faces[index]
    discs = [region.disc for region in face.regions if region.disc]
    widest = _size_variable(die.blank, index, face, *_PIP_SIZES).high * discs[0].radius
    is_one_plunge = abs(discs[0].radius - mark(face.depth)) < 1e-6

    def at(depth: float) -> Face:
        if not is_one_plunge:
            return face_at_depth(face, depth)
        pips = (dot(disc.centre, mark(depth), -depth, face.regions[0].ink, domed=True) for disc in discs)
        return replace(face, regions=tuple(pips))

    def fits(depth: float) -> bool:
        room = die.blank.room(index, face.frame, depth, 0)
        return (
            mark(depth) <= (widest if is_one_plunge else discs[0].radius - 0.02)
            and room.clearance(at(depth).points) >= 0
        )

    high = furthest(face.depth, depths[1], fits)
    return Variable("depth", face.depth, depths[0], high, face.depth / 2, lambda depth: {index: at(depth)})


def _size_variable(blank: Blank, index: int, face: Face, low: float, high: float) -> Variable:
    """Return the size of a face's dots as a variable: a factor from `low` to `high`, or to what has room."""

    def resized(region: Region, factor: float) -> Region:
        if not region.disc:
            return region
        domed = region.profile == region.disc
        return dot(region.disc.centre, region.disc.radius * factor, region.level, region.ink, domed=domed)

    discs = [region.disc for region in face.regions if region.disc]
    centres, radius = np.array([disc.centre for disc in discs]), max(disc.radius for disc in discs)
    widest = blank.room(index, face.frame, face.pocket_depth, LEAST_MARGIN).clearance(centres)
    for a, b in combinations(centres, 2):
        widest = min(widest, (float(np.linalg.norm(a - b)) - WALL) / 2)
    dots = [region.outline.polygon for region in face.regions if region.disc]
    others = [region.outline.polygon for region in face.regions if not region.disc]
    for each, other in product(dots, others):
        widest = min(widest, radius + each.distance(other) - WALL)
    return Variable(
        "size",
        1.0,
        low,
        max(1.0, min(high, widest / radius)),
        0.5,
        lambda factor: {index: replace(face, regions=tuple(resized(each, factor) for each in face.regions))},
    )


def _face_weight_variable(blank: Blank, index: int, face: Face) -> Variable:
    """Return the mm added to each side of a face's strokes as a variable, while they keep their form.

    It stands in for a depth that cannot vary, so it treats the face as one, and is milder than
    `weight_variables`, which the maker asks for by name.
    """

    def thickened(by: float) -> Face:
        return _with_outlines(face, lambda outline: outline.thickened(by))

    room = blank.room(index, face.frame, face.pocket_depth, 0)
    artwork = face.artwork
    half_stroke = artwork.area / artwork.length
    rings = sum(len(region.outline.rings) for region in face.regions)

    def keeps_its_form(by: float) -> bool:
        """Return whether a third more than this change would still close no gap and break no stroke."""
        trial = thickened(by * 1.33)
        pieces = sum(len(region.outline.rings) for region in trial.regions)
        apart = trial.artwork.area >= sum(region.outline.polygon.area for region in trial.regions) - 1e-9
        return pieces == rings and apart and (by < 0 or room.clearance(trial.points) >= 0)

    low, high = (furthest(0.0, sign * _MOST_WEIGHT * half_stroke, keeps_its_form, 4) for sign in (-1, 1))
    return Variable("weight", 0.0, low, high, half_stroke, lambda by: {index: thickened(by)})


def _with_outlines(face: Face, change: Callable[[Outline], Outline]) -> Face:
    """Return the face with `change` made to the outline of each of its regions."""
    return replace(face, regions=tuple(replace(each, outline=change(each.outline)) for each in face.regions))


def furthest(start: float, limit: float, allowed: Callable[[float], bool], halvings: int = 10) -> float:
    """Return the number nearest to `limit`, going from `start`, for which `allowed` holds."""
    if allowed(limit):
        return limit
    for _ in range(halvings):
        middle = (start + limit) / 2
        start, limit = (middle, limit) if allowed(middle) else (start, middle)
    return start


def weight_variables(die: Die, finest: float, can_be_cut: Callable[[Face], bool]) -> list[Variable]:
    """Return a variable for the weight of each value's label, which is alike on every face that shows it.

    No stroke or wall becomes thinner than `finest` mm. Faces with pips or dots are left out.
    """
    by_label: dict[object, FacesByIndex] = {}
    for index, face in enumerate(die.faces):
        if any(region.disc for region in face.regions):
            continue
        for outcome in dict.fromkeys(region.outcome for region in face.regions):
            regions = tuple(region for region in face.regions if region.outcome == outcome)
            label = face if outcome is None else outcome  # one that fills a face is on no other
            by_label.setdefault(label, {})[index] = replace(face, regions=regions)
    return [_label_weight_variable(die, faces, finest, can_be_cut) for faces in by_label.values()]


def _label_weight_variable(
    die: Die, faces: FacesByIndex, finest: float, can_be_cut: Callable[[Face], bool]
) -> Variable:
    """Return the mm added to each side of one label's strokes as a variable. `faces` hold just that label."""

    sample = next(iter(faces.values())).regions[0].outline

    def at(by: float) -> FacesByIndex:
        return {index: _with_outlines(face, lambda each: each.thickened(by)) for index, face in faces.items()}

    def rough_at(by: float) -> FacesByIndex:
        return {
            index: _with_outlines(face, lambda each: each.fast_offset(by)) for index, face in faces.items()
        }

    def has_room(index: int, face: Face) -> bool:
        room = die.blank.room(index, face.frame, face.pocket_depth, LEAST_MARGIN)
        # Labels that share a face may each take half of the gap between them.
        others = [
            region.outline.polygon
            for region in die.faces[index].regions
            if region not in faces[index].regions
        ]
        is_apart = all(
            other.distance(face.artwork) >= other.distance(faces[index].artwork) / 2 + LEAST_MARGIN
            for other in others
        )
        return is_apart and room.clearance(face.points) >= 0

    def allows(by: float) -> bool:
        rough = rough_at(by)
        return (
            sample.fast_offset(by * _SPARE).topology == sample.topology
            and (by < 0 or all(has_room(index, face) for index, face in rough.items()))
            and all(map(can_be_cut, rough.values()))
        )

    half_stroke = sample.polygon.area / sample.polygon.length
    lighter, bolder = _LIGHTEST * half_stroke, _BOLDEST * half_stroke
    if finest:
        lighter = min(lighter, max(thinnest_stroke(sample.polygon, finest + 2 * lighter) - finest, 0) / 2.2)
        bolder = min(bolder, max(thinnest_wall(sample.polygon, finest + 2 * bolder) - finest, 0) / 2.2)
    return Variable("weight", 0.0, -lighter, bolder, half_stroke, at, rough_at, allows)
