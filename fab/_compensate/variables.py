"""The one thing that may vary on each face: its depth, the size of its dots, or its stroke weight."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from typing import Literal, TypeAlias

import numpy as np

from fab._base.arrays import Floats
from fab._die.blank import WALL, Blank
from fab._die.clearance import LEAST_MARGIN, keeps_apart
from fab._die.die import Die, Face
from fab._die.regions import Region, dot
from fab._die.thinness import smallest_counter, thinnest_stroke, thinnest_wall

Part: TypeAlias = dict[int, Face]  # some faces, each with some of its regions

_PIP_SIZES = (0.72, 2.5)
_BRAILLE_SIZES = (0.95, 1.08)  # a finger still reads them
_MOST_WEIGHT = 0.4  # of a stroke's width, gained or lost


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
    at: Callable[[float], Part]
    rough_at: Callable[[float], Part] | None = None
    allows: Callable[[float], bool] = lambda setting: True


def variable_for(
    die: Die, index: int, depths: tuple[float, float], *, fixed_depth: bool, braille: bool
) -> Variable | None:
    """What may vary on face `index`: the size of its dots, or else its depth; None if it is blank.

    `depths` is the least and the greatest depth in mm. With `fixed_depth`, or on a face with raised
    regions, the strokes vary in weight instead.
    """
    face = die.faces[index]
    if not face.regions:
        return None
    if any(region.disc for region in face.regions):
        return _size_variable(die.blank, index, face, *(_BRAILLE_SIZES if braille else _PIP_SIZES))
    if fixed_depth or face.height:
        return _weight_variable(die.blank, index, face)

    points = face.points
    deepest = furthest(
        face.depth,
        depths[1],
        lambda depth: die.blank.room(index, face.frame, depth, 0).clearance(points) >= 0,
    )
    return Variable(
        "depth", face.depth, depths[0], deepest, face.depth, lambda depth: {index: at_depth(face, depth)}
    )


def at_depth(face: Face, depth: float) -> Face:
    """The face with all its regions at this depth, or height, in mm."""
    return replace(face, regions=tuple(region.at_depth(depth) for region in face.regions))


def limited_to_avoid_collisions(variable: Variable, nearby: Part) -> Variable:
    """`variable` with its upper bound lowered, so that its pockets cannot meet those on the other faces."""

    def is_apart(setting: float) -> bool:
        return all(
            keeps_apart(face, (other for place, other in nearby.items() if place != index))
            for index, face in variable.at(setting).items()
        )

    return (
        replace(variable, high=furthest(variable.start, variable.high, is_apart, 6)) if nearby else variable
    )


def printable(variable: Variable, finest: float) -> Variable:
    """`variable`, kept from making a stroke, a loop or a gap finer than `finest` mm, or than it was drawn."""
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
    """The depth of the pips that a ball mill makes on a face. `mark` gives its radius in mm at a depth."""
    face = die.faces[index]
    discs = [region.disc for region in face.regions if region.disc]
    widest = _size_variable(die.blank, index, face, *_PIP_SIZES).high * discs[0].radius
    is_one_plunge = abs(discs[0].radius - mark(face.depth)) < 1e-6

    def at(depth: float) -> Face:
        if not is_one_plunge:
            return at_depth(face, depth)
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
    """The size of a face's dots, as a factor from `low` up to `high` or to what there is room for."""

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
    others = [region.outline.polygon for region in face.regions if not region.disc]
    for region in face.regions:
        if region.disc and others:
            widest = min(
                widest, radius + min(region.outline.polygon.distance(other) for other in others) - WALL
            )
    return Variable(
        "size",
        1.0,
        low,
        max(1.0, min(high, widest / radius)),
        0.5,
        lambda factor: {index: replace(face, regions=tuple(resized(each, factor) for each in face.regions))},
    )


def _weight_variable(blank: Blank, index: int, face: Face) -> Variable:
    """The mm added to each side of a face's strokes, for as long as they keep their pieces and loops."""

    def thickened(by: float) -> Face:
        return replace(face, regions=tuple(replace(f, outline=f.outline.thickened(by)) for f in face.regions))

    room = blank.room(index, face.frame, face.pocket_depth, 0)
    artwork = face.artwork
    half_stroke = artwork.area / artwork.length
    rings = sum(len(region.outline.rings) for region in face.regions)

    def keeps_its_form(by: float) -> bool:
        """With a third to spare, so that no gap or stroke ends up a hairline."""
        trial = thickened(by * 1.33)
        pieces = sum(len(region.outline.rings) for region in trial.regions)
        apart = trial.artwork.area >= sum(region.outline.polygon.area for region in trial.regions) - 1e-9
        return pieces == rings and apart and (by < 0 or room.clearance(trial.points) >= 0)

    low, high = (furthest(0.0, sign * _MOST_WEIGHT * half_stroke, keeps_its_form, 4) for sign in (-1, 1))
    return Variable("weight", 0.0, low, high, half_stroke, lambda by: {index: thickened(by)})


def furthest(start: float, limit: float, allowed: Callable[[float], bool], halvings: int = 10) -> float:
    """How far one can go from `start` towards `limit` while `allowed` holds."""
    if allowed(limit):
        return limit
    for _ in range(halvings):
        middle = (start + limit) / 2
        start, limit = (middle, limit) if allowed(middle) else (start, middle)
    return start
