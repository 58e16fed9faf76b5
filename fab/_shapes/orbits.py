"""The further isohedra, each as the copies of one plane under a group of symmetries.

Faces come in the order of the group's members, so that a change of proportion moves no label.
"""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from fab._base.arrays import Floats, Vector, unit
from fab._shapes.from_solid import furthest_corners, shape_of
from fab._shapes.long_dice import AXIS, ring
from fab._shapes.polytope import Polytope, from_planes
from fab._shapes.shape import Proportion, Shape

_PHI = (1 + math.sqrt(5)) / 2
_TRIBONACCI = 1.839286755214161
_SNUB_CORNER = (0.3309210247298442, 0.3748216581145623, 2.0970538352520878)  # of a snub dodecahedron

_THIRD_TURN = (0, 1, 0, 0, 0, 1, 1, 0, 0)
_HALF_TURN = (-1, 0, 0, 0, -1, 0, 0, 0, 1)
_GENERATORS: dict[str, tuple[tuple[float, ...], ...]] = {
    "half-turns": (_HALF_TURN, (1, 0, 0, 0, -1, 0, 0, 0, -1)),
    "tetrahedral turns": (_HALF_TURN, _THIRD_TURN),
    "tetrahedral": (_HALF_TURN, _THIRD_TURN, (0, 1, 0, 1, 0, 0, 0, 0, 1)),
    "pyritohedral": (_HALF_TURN, _THIRD_TURN, (-1, 0, 0, 0, 1, 0, 0, 0, 1)),
    "octahedral turns": ((0, -1, 0, 1, 0, 0, 0, 0, 1), _THIRD_TURN),
    "icosahedral turns": (
        _HALF_TURN,
        _THIRD_TURN,
        tuple(part / 2 for part in (1 / _PHI, -_PHI, 1, _PHI, 1, 1 / _PHI, -1, 1 / _PHI, _PHI)),
    ),
}


# How far a shape departs from its regular form.
SKEW = (Proportion("skew", "Skew", 0.5, 0.05, 1, ""),)
SLIGHT_SKEW = (SKEW[0]._replace(default=0.3),)


def orbit(group: str, usual_size: float, seed: Callable[..., Vector]) -> Callable[..., Shape]:
    """Return a builder of the solid whose face normals are the group's images of `seed(**proportions)`."""

    def build(name: str, sides: int, **proportions: float) -> Shape:
        solid = _unit_inradius_solid(_distinct(_members(group) @ unit(np.array(seed(**proportions)))))
        return shape_of(name, solid, sides, furthest_corners(solid), usual=usual_size)

    return build


pyritohedron = orbit("tetrahedral turns", 18.0, lambda skew: (0, 0.6 - 0.4 * skew, 1))
tetartoid = orbit("tetrahedral turns", 20.0, lambda skew: (0.25 * skew, 0.6, 1))
triakis_tetrahedron = orbit("tetrahedral turns", 24.0, lambda: (1, 1, 3))
deltoidal_dodecahedron = orbit("tetrahedral turns", 21.0, lambda skew: (1, 1, 0.4 * skew))
hexakis_tetrahedron = orbit("tetrahedral", 26.0, lambda skew: (0.2 * skew, 0.5, 1))
triakis_octahedron = orbit("octahedral turns", 24.0, lambda: (1, 1, math.sqrt(2) - 1))
pentagonal_icositetrahedron = orbit("octahedral turns", 25.0, lambda: (1, 1 / _TRIBONACCI, _TRIBONACCI))
diploid = orbit("pyritohedral", 24.0, lambda skew: (0.4 - 0.15 * skew, 0.4 + 0.25 * skew, 1))
triakis_icosahedron = orbit("icosahedral turns", 40.0, lambda: (0, 1 / _PHI, 2 + _PHI))
pentagonal_hexecontahedron = orbit("icosahedral turns", 40.0, lambda: _SNUB_CORNER)

DISPHENOID = (
    Proportion("height", "Height, against its width", 1.25, 0.7, 1.6, ""),
    Proportion("breadth", "Breadth, against its width", 1, 0.7, 1.4, ""),
)


def disphenoid(name: str, sides: int, *, height: float, breadth: float) -> Shape:
    """Build a tetrahedron on every other corner of a box 1 x `breadth` x `height`. It is read at its top."""
    solid = _unit_inradius_solid(_members("half-turns") @ unit(np.array([1, 1 / breadth, 1 / height])))
    return shape_of(name, solid, sides, furthest_corners(solid), usual=20.0, at_points=True)


RHOMBOHEDRON = (Proportion("height", "Height, against a cube's", 1.3, 0.6, 2, ""),)


def rhombohedron(name: str, sides: int, *, height: float) -> Shape:
    """Build a cube that is made `height` times as long along a diagonal."""
    return _two_rings(name, ring(3), ring(3) + math.pi, math.sqrt(0.5) / height, 16.0)


def skew_cube(name: str, sides: int, *, skew: float) -> Shape:
    """Build a cube with the three faces at one corner twisted about its diagonal by `skew` x 30 degrees."""
    return _two_rings(name, ring(3), ring(3) + math.pi * (1 + skew / 6), math.sqrt(0.5), 18.0)


def skew_trapezohedron(name: str, sides: int, *, skew: float) -> Shape:
    """Build a trapezohedron with one half twisted. At a `skew` of 1, an edge lies on top."""
    upper = ring(sides // 2)
    return _two_rings(name, upper, upper + math.pi + skew * math.tau / sides, math.cos(math.pi / sides) ** 2)


def scalenohedron(name: str, sides: int, *, skew: float) -> Shape:
    """Build a bipyramid whose waist zigzags: faces turn each way by turns, by `skew` fifths of a face."""
    step = 2 * math.tau / sides
    upper = ring(sides // 2) + (-1.0) ** np.arange(sides // 2) * skew * step / 5
    return _two_rings(name, upper, upper + step, math.cos(math.tau / sides))


def _two_rings(name: str, upper: Floats, lower: Floats, slope: float, usual: float | None = None) -> Shape:
    """Build an isohedron whose normals have these bearings, in radians, and rise or fall by `slope`."""
    bearings, heights = np.concatenate([upper, lower]), np.repeat([slope, -slope], len(upper))
    solid = _unit_inradius_solid(unit(np.column_stack([np.cos(bearings), np.sin(bearings), heights])))
    return shape_of(name, solid, len(bearings), np.outer(heights, AXIS), usual=usual, axis=AXIS)


def _unit_inradius_solid(normals: Floats) -> Polytope:
    """Return the solid whose faces have these normals (n, 3), each one unit from the centre."""
    return from_planes(normals, np.ones(len(normals)))


def _distinct(directions: Floats) -> Floats:
    """Return the unit directions (n, 3) without repeats, in the order in which they first come."""
    first = (directions @ directions.T > 1 - 1e-12).argmax(axis=1)
    found: Floats = directions[first == np.arange(len(directions))]
    return found


@cache
def _members(group: str) -> Floats:
    """Return the group's matrices (n, 3, 3): every product of its generators, the shortest first."""
    generators = np.array(_GENERATORS[group], dtype=np.float64).reshape(-1, 3, 3)
    members = [np.eye(3)]
    known = {(members[0] + 0.0).tobytes()}
    for member in members:
        for product in generators @ member:
            if (key := (np.round(product, 6) + 0.0).tobytes()) not in known:
                known.add(key)
                members.append(product)
    return np.array(members)
