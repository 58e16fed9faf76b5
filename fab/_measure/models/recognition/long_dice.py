"""The long dice and coins that some flats could be the faces of, each measured from its ends."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from fab._base.arrays import Floats, cross, unit
from fab._base.errors import InputError
from fab._measure.models.recognition.face_sets import ASKEW, ring_axes, rings_about
from fab._measure.models.recognition.flats import FlatArea
from fab._measure.models.recognition.isohedra import with_rounded_proportions
from fab._shapes.catalog import CATALOG, find_shape
from fab._shapes.from_solid import shape_of
from fab._shapes.long_dice import AXIS, ring
from fab._shapes.polytope import from_planes
from fab._shapes.shape import Shape

_MOST_RINGS = 4  # that are tried as a cap; the others are chamfers, or facets of a rounded edge
_LEAST_LEAN = 1e-3  # radians between a barrel's neighbouring faces, along its axis
_LONG = 1.3  # length over width, from which a prism with bare ends is meant to land on its sides


@dataclass(frozen=True)
class _Cone:
    """A ring of planes about the axis. Each is `across * radius + along * height = offset`, in mm."""

    across: float
    along: float
    offset: float

    @property
    def apex(self) -> float:
        """The height along the axis at which its planes meet."""
        return self.offset / self.along

    @property
    def slope(self) -> float:
        """Its height over its radius."""
        return self.across / self.along


def long_dice_like(
    faces: list[FlatArea], flats: list[FlatArea], hull_corners: Floats, rim: float
) -> Iterator[tuple[Shape, list[FlatArea]]]:
    """Yield each shape that `faces` could be of, with the flats that it rests on.

    `flats` are all of the die's. A `rim` adds its height, in mm, to every surface.
    """
    normals = np.array([face.normal for face in faces])
    others = [flat for flat in flats if flat not in faces]
    if len(faces) == 2:
        if others and normals[0] @ normals[1] < -math.cos(ASKEW):
            with suppress(InputError):
                yield _measure_coin(faces, others, rim), faces
        return
    for axis in ring_axes(normals):
        rises = normals @ axis
        if np.linalg.norm(normals.mean(axis=0) - rises.mean() * axis) > ASKEW:
            continue
        axis = -axis if rises.mean() > 0 else axis  # a shard points down
        makers: list[Callable[[], Shape]] = []
        body = _cone_of(faces, axis, rim)
        caps = _possible_caps(others, axis, len(faces))
        if body.along < ASKEW:
            ends = [flat for flat in others if abs(flat.normal @ axis) > math.cos(ASKEW)]
            if len(ends) == 2:
                with suppress(InputError):
                    yield _measure_prism(faces, ends, body.offset, rim)
            makers += [partial(_measure_crystal, faces, body.offset, axis, cap, rim) for cap in caps]
            if len(faces) == 4:
                width, length = 2 * body.offset, float(np.ptp(hull_corners @ axis)) - 2 * rim
                makers.append(partial(_at_usual_width, "arch", 4, width=width, body=length - width))
        if np.ptp(rises) > _LEAST_LEAN and np.abs(rises).min() > _LEAST_LEAN / 2:
            makers += [partial(_measure_barrel, len(faces), body, _cone_of(cap, axis, rim)) for cap in caps]
        if len(faces) == 4 and rises.min() * rises.max() > ASKEW**2:
            upper = [cap for cap in rings_about(axis, others) if len(cap) == 4 and cap[0].normal @ axis > 0]
            makers += [partial(_measure_shard, body, _cone_of(cap, axis, rim)) for cap in upper[:_MOST_RINGS]]
        for make in makers:
            with suppress(InputError):
                yield make(), faces


def _cone_of(flats: list[FlatArea], axis: Floats, rim: float) -> _Cone:
    """Return the mean cone of a ring of flats, or of two rings that mirror each other."""
    along = float(np.mean([abs(flat.normal @ axis) for flat in flats]))
    offset = float(np.mean([flat.offset for flat in flats])) - rim
    return _Cone(math.sqrt(max(1 - along**2, 0)), along, offset)


def _possible_caps(flats: list[FlatArea], axis: Floats, sides: int) -> list[list[FlatArea]]:
    """Return pairs of rings that could cap both ends of a die with so many `sides`, upper end first."""
    rings = [each for each in rings_about(axis, flats) if len(each) in (sides, sides / 2)]
    rises = [float(each[0].normal @ axis) for each in rings]
    return [
        upper + lower
        for upper, up in zip(rings, rises, strict=True)
        for lower, down in zip(rings, rises, strict=True)
        if ASKEW < up < math.cos(ASKEW) and abs(up + down) < ASKEW / 2 and len(upper) == len(lower)
    ][:_MOST_RINGS]


def _measure_crystal(
    faces: list[FlatArea], apothem: float, axis: Floats, caps: list[FlatArea], rim: float
) -> Shape:
    """Return the crystal with these sides and `caps`; or the wedge, which has half as many cap faces."""
    sides, cone = len(faces), _cone_of(caps, axis, rim)
    if len(caps) == sides == 4:
        cap = apothem * cone.slope
        return _at_usual_width("wedge", 4, width=2 * apothem, body=2 * (cone.apex - cap), cap=cap)
    half, bearing = math.pi / sides, unit(cross(axis, cross(caps[0].normal, axis)))
    turn = math.acos(min(max(float(face.normal @ bearing) for face in faces), 1.0))
    cap = apothem * math.cos(half - turn) / math.cos(half) * cone.slope
    width, twist = _prism_width(sides, apothem), min(turn / half, 1.0)
    return _at_usual_width("crystal", sides, width=width, body=2 * (cone.apex - cap), cap=cap, twist=twist)


def _measure_barrel(sides: int, body: _Cone, cap: _Cone) -> Shape:
    """Return the barrel whose sides lie on the cone `body`, and whose ends lie on `cap`."""
    # At the base of a cap, the faces that lean that way are at the full radius of the corners.
    planes = [[body.across / math.cos(math.tau / sides), -body.along], [cap.across, cap.along]]
    if abs(np.linalg.det(planes)) < ASKEW:
        raise InputError("it is no barrel.")
    apothem, height = np.linalg.solve(planes, [body.offset, cap.offset]).tolist()
    width = 2 * apothem / math.cos(math.tau / sides)
    return _at_usual_width("barrel", sides, width=width, body=2 * height, cap=apothem * cap.slope)


def _measure_shard(long: _Cone, short: _Cone) -> Shape:
    """Return the shard that is made of a `long` and a `short` pyramid."""
    waist = (long.apex + short.apex) / (long.slope + short.slope)
    return _at_usual_width("shard", 4, width=2 * waist, long=waist * long.slope, short=waist * short.slope)


def _measure_coin(faces: list[FlatArea], others: list[FlatArea], rim: float) -> Shape:
    """Return the coin with these two faces, whose edge is the largest ring among the `others`."""
    axis = faces[0].normal
    edge = rings_about(axis, others)[0]
    cone = _cone_of(edge, axis, rim)
    if len(edge) < 12 or cone.across < 0.1:
        raise InputError("it is not round.")
    # The origin is off the middle by the coin's shift, and only one half of a ridge is measured.
    above = (faces[1].offset - faces[0].offset) / 2 * float(edge[0].normal @ axis)
    thickness = faces[0].offset + faces[1].offset - 2 * rim
    diameter = 2 * (cone.offset + above) / cone.across / math.cos(math.pi / max(len(edge), 96))
    ridge = thickness / 2 * cone.along / cone.across
    return _at_usual_width("coin", 2, diameter=diameter, thickness=thickness, ridge=ridge)


def _measure_prism(
    faces: list[FlatArea], ends: list[FlatArea], apothem: float, rim: float
) -> tuple[Shape, list[FlatArea]]:
    """Return the prism, and the flats that it rests on: its ends too, unless it is long and they are bare."""
    width, length = _prism_width(len(faces), apothem), ends[0].offset + ends[1].offset - 2 * rim
    is_numbered = any(face.is_marked for face in faces)
    if not any(end.is_marked for end in ends) and length > (1.1 if is_numbered else _LONG) * width:
        return _long_prism(len(faces), round(length / apothem, 2)), faces
    return _at_usual_width("prism", len(faces) + 2, width=width, length=length), ends + faces


@lru_cache(maxsize=16)
def _long_prism(sides: int, length: float) -> Shape:
    """Return a long die with flat ends, which dicefab does not make. `length` is in apothems."""
    walls = np.column_stack([np.cos(ring(sides)), np.sin(ring(sides)), np.zeros(sides)])
    solid = from_planes(np.vstack([walls, AXIS, -AXIS]), np.array([*[1.0] * sides, length / 2, length / 2]))
    return shape_of(
        f"long-prism:{sides}", solid, sides, AXIS, usual=None, width=_prism_width(sides, 1), axis=AXIS
    )


def _prism_width(sides: int, apothem: float) -> float:
    """Return the distance from a side of a regular prism to the side or the edge opposite."""
    return apothem * (1 + (1 / math.cos(math.pi / sides) if sides % 2 else 1))


def _at_usual_width(kind: str, sides: int, **measures: float) -> Shape:
    """Return the shape with these measures at its usual width. Raises an InputError if it is no die."""
    row = CATALOG[kind]
    lengths = {each.key for each in row.proportions_for(sides) if each.unit} if sides in row.counts else set()
    if not lengths or any(measures[key] <= 0 for key in lengths - {"ridge"}):
        raise InputError(f"it is no {kind}.")
    usual = find_shape(f"{kind}:{sides}" if row.is_family else kind)
    key, width = usual.proportions[0]
    scale = width / measures[key]
    return with_rounded_proportions(
        usual, {key: number * (scale if key in lengths else 1) for key, number in measures.items()}
    )
