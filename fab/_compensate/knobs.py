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
class Knob:
    """`turn` makes its part of the die at any setting from `low` to `high`; at `start` that is unchanged.

    A change of one `span` about doubles the face's volume, which makes unlike knobs comparable.
    `sketch` is a quicker `turn`, for weighing. `allows` is a slow check that the bounds leave to the end.
    """

    kind: Literal["depth", "size", "weight"]
    start: float
    low: float
    high: float
    span: float
    turn: Callable[[float], Part]
    sketch: Callable[[float], Part] | None = None
    allows: Callable[[float], bool] = lambda setting: True


def knob_for(
    die: Die, index: int, depths: tuple[float, float], *, fixed_depth: bool, braille: bool
) -> Knob | None:
    """`depths` bounds a pocket's depth. With `fixed_depth`, strokes vary in weight instead."""
    face = die.faces[index]
    if not face.regions:
        return None
    if any(region.disc for region in face.regions):
        return _size_knob(die.blank, index, face, *(_BRAILLE_SIZES if braille else _PIP_SIZES))
    if fixed_depth or face.height:
        return _weight_knob(die.blank, index, face)

    points = face.points
    deepest = furthest(
        face.depth,
        depths[1],
        lambda depth: die.blank.room(index, face.frame, depth, 0).clearance(points) >= 0,
    )
    return Knob(
        "depth", face.depth, depths[0], deepest, face.depth, lambda depth: {index: at_depth(face, depth)}
    )


def at_depth(face: Face, depth: float) -> Face:
    return replace(face, regions=tuple(region.at_depth(depth) for region in face.regions))


def minding(knob: Knob, trespassers: Part) -> Knob:
    """`knob`, kept from growing into pockets that have left their own face's room."""

    def is_apart(setting: float) -> bool:
        return all(
            keeps_apart(face, (other for place, other in trespassers.items() if place != index))
            for index, face in knob.turn(setting).items()
        )

    return replace(knob, high=furthest(knob.start, knob.high, is_apart, 6)) if trespassers else knob


def printable(knob: Knob, finest: float) -> Knob:
    """`knob`, kept from making a stroke, a loop or a gap finer than `finest` mm, or than it was drawn."""
    if knob.kind == "depth" or not finest:
        return knob

    @cache
    def finest_details(setting: float) -> Floats:
        measures = (thinnest_stroke, smallest_counter, thinnest_wall)
        faces = knob.turn(setting).values()
        return np.array([measure(face.artwork, finest) for face in faces for measure in measures])

    def allows(setting: float) -> bool:
        return knob.allows(setting) and bool((finest_details(setting) >= finest_details(knob.start)).all())

    return replace(knob, allows=allows)


def plunge_knob(die: Die, index: int, depths: tuple[float, float], mark: Callable[[float], float]) -> Knob:
    """For pips that a ball mill makes, whose `mark` is its radius at a depth."""
    face = die.faces[index]
    discs = [region.disc for region in face.regions if region.disc]
    widest = _size_knob(die.blank, index, face, *_PIP_SIZES).high * discs[0].radius
    is_one_plunge = abs(discs[0].radius - mark(face.depth)) < 1e-6

    def at(depth: float) -> Face:
        if not is_one_plunge:
            return at_depth(face, depth)
        pips = (dot(disc.centre, mark(depth), -depth, domed=True) for disc in discs)
        return replace(face, regions=tuple(pips))

    def fits(depth: float) -> bool:
        room = die.blank.room(index, face.frame, depth, 0)
        return (
            mark(depth) <= (widest if is_one_plunge else discs[0].radius - 0.02)
            and room.clearance(at(depth).points) >= 0
        )

    high = furthest(face.depth, depths[1], fits)
    return Knob("depth", face.depth, depths[0], high, face.depth / 2, lambda depth: {index: at(depth)})


def _size_knob(blank: Blank, index: int, face: Face, low: float, high: float) -> Knob:
    def resized(region: Region, factor: float) -> Region:
        if not region.disc:
            return region
        domed = region.profile == region.disc
        return dot(region.disc.centre, region.disc.radius * factor, region.level, domed=domed)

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
    return Knob(
        "size",
        1.0,
        low,
        max(1.0, min(high, widest / radius)),
        0.5,
        lambda factor: {index: replace(face, regions=tuple(resized(each, factor) for each in face.regions))},
    )


def _weight_knob(blank: Blank, index: int, face: Face) -> Knob:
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
    return Knob("weight", 0.0, low, high, half_stroke, lambda by: {index: thickened(by)})


def furthest(start: float, limit: float, allowed: Callable[[float], bool], halvings: int = 10) -> float:
    """How far one can go from `start` towards `limit` while `allowed` holds."""
    if allowed(limit):
        return limit
    for _ in range(halvings):
        middle = (start + limit) / 2
        start, limit = (middle, limit) if allowed(middle) else (start, middle)
    return start
