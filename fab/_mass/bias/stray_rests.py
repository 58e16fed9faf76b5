"""The chance that a finished die stops with nothing to read.

Which faces can hold it is exact. The chance is simulated for a shape's own faces. For those that a finish
adds or alters it comes from a formula fitted to the simulator by `python benchmarks/stray_rests.py`, so
that a chamfer costs a build no throws.
"""

import math
from typing import NamedTuple

import numpy as np

from fab._base.arrays import Floats, cross, unit
from fab._die.blank import Blank
from fab._mass.bias.estimate import percent_range
from fab._mass.bias.landings import landings
from fab._shapes.polytope import Polytope, stable_faces, tipping_tangents

# A face's weight goes by these powers of its footing, its solid angle and its height.
POWERS = np.array([1.44, 0.79, 1.03])
STRAY_WEIGHT = 0.33  # a stray face counts for this much of that
SPREAD = 4.0  # the factor on the odds that takes in all the benchmark's cases, on any table


class StrayRests(NamedTuple):
    """`faces` are of the finished blank, whose first faces are the shape's. `chance` is low and high."""

    faces: tuple[int, ...] = ()
    chance: tuple[float, float] = (0.0, 0.0)

    @property
    def likeliest(self) -> float:
        """The single best estimate of the chance."""
        return math.sqrt(self.chance[0] * self.chance[1])

    @property
    def wording(self) -> str:
        share = percent_range(self.chance) if self.chance[1] >= 0.0001 else "under 0.01 %"
        return f"it can stop on {len(self.faces)} faces that show nothing, in {share} of throws (simulated)."


def stray_faces(blank: Blank, centroid: Floats) -> tuple[int, ...]:
    """Return the faces that it can lie on and that show nothing. A rounded die stands as its core would."""
    core, shape = blank.body[0], blank.shape
    if len(core.faces) == shape.sides:
        return ()
    if shape.first_facet:  # what the labels do to a facet's footing says nothing of the true curve
        centroid = np.zeros(3)
    return tuple(
        face for face in stable_faces(core, centroid, shape.first_facet) if face not in shape.resting
    )


def find_stray_rests(blank: Blank, centroid: Floats) -> StrayRests:
    """Return the blank's stray faces and the chance of stopping on one, given its `centroid` in mm."""
    if not (faces := stray_faces(blank, centroid)):
        return StrayRests()
    is_sharp = not (blank.rounding or blank.chamfer or blank.clip or blank.oversize)
    if is_sharp and faces == blank.shape.stray_faces:
        chances = landings(blank.shape).stray
    else:
        core = blank.body[0]
        of_resting, others = (
            face_measures(core, centroid, list(each)) for each in (blank.shape.resting, faces)
        )
        likeliest = STRAY_WEIGHT * np.exp(others @ POWERS).sum() / np.exp(of_resting @ POWERS).sum()
        odds = likeliest * np.array([1 / SPREAD, SPREAD])
        chances = odds / (1 + odds)
    return StrayRests(faces, (float(f"{chances.min():.3g}"), float(f"{chances.max():.3g}")))


def face_measures(solid: Polytope, centroid: Floats, faces: list[int]) -> Floats:
    """Return (faces, 3) the logarithms of the angle that tips each face, its solid angle and its height."""
    a, b, c = np.moveaxis(unit(solid.vertices - centroid)[solid.triangles], 1, 0)
    halves = np.arctan2((a * cross(b, c)).sum(axis=1), 1 + (a * b + b * c + c * a).sum(axis=1))
    measures = (
        np.arctan(tipping_tangents(solid, centroid)),
        2 * np.bincount(solid.triangle_faces, halves, len(solid.faces)),
        solid.offsets - solid.normals @ centroid,
    )
    return np.log(np.maximum(np.column_stack(measures)[faces], 1e-12))
