"""Dice that roll about one axis: crystals, barrels, the shard, the wedge and flat prisms.

Each is drawn in millimetres with its axis along Z. The faces that it rests on run anticlockwise.
"""

import math
from dataclasses import replace

import numpy as np

from fab._base.arrays import Floats, unit
from fab._shapes.from_solid import shape_of
from fab._shapes.polytope import Polytope, from_planes
from fab._shapes.shape import Proportion, Shape, Stand

AXIS = np.array([0.0, 0.0, 1.0])
_NARROW_FACES = 1.35  # a long face holds a taller numeral than its width suggests
# Millimetres at which the ends come up as nearly as can be as often as the sides, on all three
# tables. From `python benchmarks/shape_odds.py --tune`.
_PRISM_LENGTHS = {5: 13.4, 7: 17.1}


def crystal_proportions(sides: int) -> tuple[Proportion, ...]:
    """Return the proportions of a crystal with this many sides, with defaults in millimetres to suit."""
    if sides == 4:
        width, body, cap = 13.0, 18.2, 5.2
    else:
        corners = max(18, sides * (3 if sides % 2 else 1.5))  # an odd one has two labels on a face
        apothem = corners / 2 * math.cos(math.pi / sides)
        width, body = round(apothem + (corners / 2 if sides % 2 else apothem), 1), float(corners)
        cap = _safe_cap(apothem, body)
    return (
        _width_proportion(width, "Width"),
        Proportion("body", "Length of the body", body, 6, 150),
        Proportion("cap", "Height of each cap", cap, 0.5, 80),
        Proportion("twist", "Twist of the caps", 0, 0, 1, ""),
    )


def crystal(name: str, sides: int, *, width: float, body: float, cap: float, twist: float) -> Shape:
    """Build a prism with a pointed cap at each end. At a `twist` of 1, a cap's faces stand over its edges."""
    half = math.pi / sides
    apothem = width / (1 + (1 / math.cos(half) if sides % 2 else 1))
    bearings = ring(sides)
    reach = apothem * math.cos(half * (1 - twist)) / math.cos(half)
    caps = (
        _pyramid_planes(bearings + end * twist * half, reach, end * body / 2, end * cap) for end in (1, -1)
    )
    solid = _solid_of_planes(_wall_planes(bearings, apothem), *caps)
    shape = shape_of(name, solid, sides, AXIS, usual=width, width=width, axis=AXIS)
    return replace(shape, label_growth=_NARROW_FACES) if sides > 4 and sides % 2 == 0 else shape


def barrel_proportions(sides: int) -> tuple[Proportion, ...]:
    width = float(max(18, math.ceil(1.25 * sides)))
    return (
        _width_proportion(width, "Width across the corners"),
        Proportion("body", "Length of the body", width, 8, 150),
        Proportion("cap", "Height of each cap", width / 2 if sides < 16 else width * 0.6, 0.5, 80),
    )


def barrel(name: str, sides: int, *, width: float, body: float, cap: float) -> Shape:
    """Build a capped antiprism. Even faces have their bases on the upper cap, and odd ones on the lower."""
    bearings, ends = ring(sides), (-1.0) ** np.arange(sides)
    apothem = width / 2 * math.cos(math.tau / sides)
    outward = body * _horizontal_normals(bearings)[:, :2]
    normals = unit(np.column_stack([outward, ends * (width / 2 - apothem)]))
    offset = normals[0] @ [apothem, 0, body / 2]
    caps = (_pyramid_planes(bearings[ends == end], apothem, end * body / 2, end * cap) for end in (1, -1))
    solid = _solid_of_planes(np.column_stack([normals, np.full(sides, offset)]), *caps)
    pointing = np.outer(-np.sign(solid.normals[:, 2]), AXIS)
    shape = shape_of(name, solid, sides, pointing, usual=width, width=width, axis=AXIS)
    return replace(shape, label_growth=1.15)


SHARD = (
    Proportion("width", "Width", 12, 8, 80),
    Proportion("long", "Height of the long point", 26, 12, 150),
    Proportion("short", "Height of the short point", 10, 1, 80),
)


def shard(name: str, sides: int, *, width: float, long: float, short: float) -> Shape:
    """Build a long and a short square pyramid, base to base. The long one points down from the labels."""
    bearings, waist = ring(sides), (long - short) / 4
    solid = _solid_of_planes(
        *(_pyramid_planes(bearings, width / 2, waist, height) for height in (-long, short))
    )
    shape = shape_of(name, solid, sides, AXIS, usual=width, width=width, axis=AXIS)
    return replace(shape, label_growth=1.15)


WEDGE = (
    Proportion("width", "Width", 12, 6, 80),
    Proportion("body", "Length of the body", 13, 3, 150),
    Proportion("cap", "Height of each wedge", 6, 0.5, 80),
)


def wedge(name: str, sides: int, *, width: float, body: float, cap: float) -> Shape:
    """Build a square bar with a chisel at each end, crosswise. A label stands towards its face's point."""
    bearings = ring(sides)
    solid = _solid_of_planes(
        _wall_planes(bearings, width / 2),
        _pyramid_planes(bearings[1::2], width / 2, body / 2, cap),
        _pyramid_planes(bearings[::2], width / 2, -body / 2, -cap),
    )
    return bar_shape(name, solid, width)


def prism_proportions(sides: int) -> tuple[Proportion, ...]:
    width = 18.0 if sides == 5 else 20.0
    length = Proportion("length", "Length, end to end", _PRISM_LENGTHS[sides], 6, 100)
    return _width_proportion(width, "Width, side to edge"), length


def prism(name: str, sides: int, *, width: float, length: float) -> Shape:
    """Build a prism that also lands on its two ends, which come first. It is not fair by symmetry."""
    half = math.pi / (sides - 2)
    ends = np.array([(0, 0, end, length / 2) for end in (1.0, -1.0)])
    solid = _solid_of_planes(ends, _wall_planes(ring(sides - 2), width / (1 + 1 / math.cos(half))))
    shape = shape_of(name, solid, sides, np.array([-1.0, 0, 0]), usual=width, width=width)
    return replace(shape, is_symmetric=False)


def bar_shape(name: str, solid: Polytope, width: float, first_facet: int | None = None) -> Shape:
    """Return the shape of a square bar whose two ends are level lines, set crosswise. Its labels stand
    towards either end by turns, and it is printed upright on a cross of fins.
    """
    pointing = np.outer((-1.0) ** np.arange(len(solid.faces)), AXIS)
    stand = Stand(AXIS, width / 2 * _horizontal_normals(ring(4)))
    return shape_of(
        name, solid, 4, pointing, usual=width, width=width, axis=AXIS, first_facet=first_facet, stand=stand
    )


def ring(count: int) -> Floats:
    """Return `count` angles in radians, evenly spaced round a circle from 0."""
    return math.tau / count * np.arange(count, dtype=np.float64)


def _width_proportion(usual: float, title: str) -> Proportion:
    """Return a long die's `width`, in mm, which may go down to 0.6 of its `usual`."""
    return Proportion("width", title, usual, math.ceil(0.6 * usual), 150)


def _safe_cap(apothem: float, body: float) -> float:
    """Return a cap height in mm well above 2 apothem^2 / body, below which the die can stand on its cap."""
    return math.ceil(2 * 1.15 * 2 * apothem**2 / body) / 2


def _horizontal_normals(bearings: Floats) -> Floats:
    """Return level unit vectors (n, 3) at these angles from +X, in radians."""
    return np.column_stack([np.cos(bearings), np.sin(bearings), np.zeros(len(bearings))])


def _wall_planes(bearings: Floats, apothem: float) -> Floats:
    """Return upright planes (n, 4), each a normal and an offset, at `apothem` from the axis."""
    return np.column_stack([_horizontal_normals(bearings), np.full(len(bearings), apothem)])


def _pyramid_planes(bearings: Floats, reach: float, base: float, rise: float) -> Floats:
    """Return the planes (n, 4) of a pyramid that is `reach` from the axis at `base`, and `rise` high."""
    normals = unit(abs(rise) * _horizontal_normals(bearings) + math.copysign(reach, rise) * AXIS)
    return np.column_stack([normals, normals[:, 2] * (base + rise)])


def _solid_of_planes(*planes: Floats) -> Polytope:
    """Return the solid within all the planes (n, 4), each a normal and an offset."""
    rows = np.concatenate(planes)
    return from_planes(rows[:, :3], rows[:, 3])
