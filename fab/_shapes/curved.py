"""Dice with curved surfaces, in facets too fine to rest on: the arch, the coin and the ball-cornered d6.

Each is drawn in millimetres, with the faces that it rests on first.
"""

import math
from itertools import pairwise, permutations, product

import numpy as np

from fab._base.arrays import Floats, unit
from fab._base.errors import InputError
from fab._shapes.from_solid import shape_of
from fab._shapes.long_dice import AXIS, bar_shape, ring
from fab._shapes.polytope import face_polygon, from_polygons
from fab._shapes.shape import Proportion, Shape, Stand

_ARCH_FACETS = 64  # to a half-turn; fewer would hold the die on its back
_RIM_FACETS = 96
_BALL_STEP = 0.055  # radians between facets
# In half widths along each axis. One ball about the die's centre would balance wherever it was put.
_BALL_OFF_CENTRE = 0.12

ARCH = (
    Proportion("width", "Width", 14, 8, 80),
    Proportion("body", "Length of the straight part", 5.6, 2, 100),
)
COIN = (
    Proportion("diameter", "Diameter", 24, 10, 150),
    Proportion("thickness", "Thickness", 3, 2.2, 40),
    Proportion("ridge", "Ridge round the rim", 0.5, 0, 10),
)
BALL_CUBE = (Proportion("corner", "Roundness of the corners", 0.95, 0.3, 1, ""),)


def arch(name: str, sides: int, *, width: float, body: float) -> Shape:
    """Build a square bar with half-round ends set crosswise. A label stands towards its face's round end."""
    angles = np.linspace(0, math.pi, _ARCH_FACETS + 1)
    radius = width / 2
    arc = np.column_stack([np.full(len(angles), radius), radius * np.cos(angles), radius * np.sin(angles)])
    arc[:, 2] += body / 2
    flat = np.vstack([arc, (radius, -radius, -body / 2), (radius, radius, -body / 2)])
    far = arc * [-1, 1, 1]
    facets = np.stack([arc[:-1], arc[1:], far[1:], far[:-1]], axis=1)
    # A quarter-turn with a reflection takes each face to the next.
    onward = np.array([[0.0, 1, 0], [-1, 0, 0], [0, 0, -1]])
    flats = [flat @ np.linalg.matrix_power(onward, turns) for turns in range(sides)]
    return bar_shape(name, from_polygons([*flats, *facets, *(facets @ onward)]), width, first_facet=sides)


def coin(name: str, sides: int, *, diameter: float, thickness: float, ridge: float) -> Shape:
    """Build a disc with a ridge round the middle of its rim, which tips it off its edge."""
    if ridge > diameter / 4:
        raise InputError("the ridge would leave too little of its faces.")
    angles = ring(_RIM_FACETS)

    def circle(radius: float, z: float) -> Floats:
        return np.column_stack([radius * np.cos(angles), radius * np.sin(angles), np.full_like(angles, z)])

    upper, lower = (circle(diameter / 2 - ridge, end * thickness / 2) for end in (1, -1))
    rings = [upper, circle(diameter / 2, 0), lower] if ridge else [upper, lower]
    facets = [
        np.stack([one, np.roll(one, 1, axis=0), np.roll(other, 1, axis=0), other], axis=1)
        for one, other in pairwise(rings)
    ]
    solid = from_polygons([upper, lower, *np.concatenate(facets)])
    up = np.array([0.0, 1, 0])
    stand = Stand(np.array([0.0, -1, 0]), np.outer([1, -1], [0.4 * diameter, 0, 0]))
    return shape_of(name, solid, sides, up, usual=diameter, width=diameter, first_facet=sides, stand=stand)


def ball_cube(name: str, sides: int, *, corner: float) -> Shape:
    """Build a cube with each corner turned to a ball. At a `corner` of 1, its faces are all but round."""
    tips = _ball_tips(corner)
    flats = np.array([(0.0, 0, 1), (0, 1, 0), (-1, 0, 0), (0, -1, 0), (1, 0, 0), (0, 0, -1)])
    patch = _corner_directions(tips)
    mirrors = np.array(list(product((1.0, -1.0), repeat=3)))
    normals = np.concatenate([flats, *(patch * mirror for mirror in mirrors)])
    reach = np.linalg.norm(tips[0]) + _BALL_OFF_CENTRE * np.abs(normals).sum(axis=1)
    offsets = np.where(np.arange(len(normals)) < sides, 1.0, reach)
    # Only one face and a sixth of one corner are worked out; the rest are their images.
    top = face_polygon(0, normals, offsets)
    polygons = [np.roll(top, int(np.abs(flat).argmax()) + 1, axis=1) * flat.sum() for flat in flats]
    for index in np.flatnonzero((np.diff(patch) > -1e-12).all(axis=1)).tolist():
        facet = face_polygon(sides + index, normals, offsets)
        orders = {tuple(patch[index, order].round(9)): order for order in map(list, permutations(range(3)))}
        polygons += [facet[:, order] * mirror for order in orders.values() for mirror in mirrors]
    solid = from_polygons(polygons)
    pointing = np.where(np.abs(solid.normals[:, 2:]) > 0.999, [0.0, 1, 0], AXIS)
    stand = Stand(np.ones(3), 1 - 1.2 * np.eye(3))  # on a corner, with a fin up to each edge
    return shape_of(name, solid, sides, pointing, usual=16.0, first_facet=sides, stand=stand)


def ball_reach(corner: float) -> float:
    """Return the distance from the centre to a corner of `ball_cube`, in half widths."""
    return float(np.linalg.norm(_ball_tips(corner)[0])) + _BALL_OFF_CENTRE * math.sqrt(3)


def _ball_tips(corner: float) -> Floats:
    """Return the points (3, 3) where a corner's ball meets the three edges, from the ball's centre."""
    return np.ones((3, 3)) - 0.85 * corner * np.eye(3) - _BALL_OFF_CENTRE


def _corner_directions(tips: Floats) -> Floats:
    """Return the normals (n, 3) of one corner's facets, spread evenly and alike about its mirror planes."""
    spread = float(np.linalg.norm(tips[0] - tips[1]) / np.linalg.norm(tips.mean(axis=0)))
    rows = 3 * math.ceil(spread / _BALL_STEP / 3) - 1  # three facets meet on top, and none lies level there
    weights = np.array([(i, j, rows - i - j) for i in range(rows + 1) for j in range(rows + 1 - i)]) + 1 / 3
    points = unit(weights @ tips)
    inside: Floats = points[points.max(axis=1) * np.linalg.norm(tips[0]) < tips.max()]
    return inside
