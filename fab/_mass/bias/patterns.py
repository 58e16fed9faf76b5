"""Which outcomes a shift, a squash or sanding favours."""

from functools import lru_cache

import numpy as np

from fab._base.arrays import Floats, doubled_areas
from fab._shapes.shape import Shape


def shift_patterns(shape: Shape, shift: Floats) -> Floats:
    """Return (2, outcomes) how far a shift, at unit scale, lowers the centroid in each outcome.

    The rows are the parts across and along the axis of a trapezohedron or bipyramid, which answer
    very differently. Other shapes have no axis, and the same sensitivity for both.
    """
    return -(_tops_across_and_along(shape) @ shift)


def squash_patterns(shape: Shape, squash: Floats) -> Floats:
    """Return (2, outcomes) how far a symmetric 3 x 3 squash lowers the centroid in each outcome.

    Row 0 has the terms purely across or along the main axis, and row 1 the cross terms. A die 1 % short along
    the unit vector `a` has the squash `0.01 * outer(a, a)`. A stack of squashes gives a stack of patterns.
    """
    across, along = _tops_across_and_along(shape)
    square = ((across @ squash) * across + (along @ squash) * along).sum(axis=-1)
    slanting = 2 * ((across @ squash) * along).sum(axis=-1)
    return np.stack([square, slanting], axis=-2)


def squashes_along(directions: Floats, share: float = 1.0) -> Floats:
    """Return the squashes (n, 3, 3) of a die that is short by `share` along each unit direction (n, 3)."""
    return share * directions[:, :, None] * directions[:, None, :]


@lru_cache(maxsize=32)
def sanding_patterns(shape: Shape) -> Floats:
    """Return (outcomes, outcomes) how much lower the centroid rests in each, as a share of its height.

    Column j is for sanding that share off the face under outcome j. The centroid retreats from that
    face, so it comes nearer to those across from it.
    """
    solid, below = shape.solid, shape.faces_below
    corners = solid.vertices[solid.triangles]
    areas = np.linalg.norm(doubled_areas(corners), axis=1) / 2
    faces = solid.triangle_faces
    volume = areas @ solid.offsets[faces] / 3
    retreats = (np.equal.outer(below, faces) * areas) @ corners.mean(axis=1) / volume
    heights = solid.offsets[below]
    return np.asarray(np.eye(shape.sides) + shape.tops @ retreats.T * heights / heights[:, None])


def has_two_cones(shape: Shape) -> bool:
    """Whether its faces stand in two rings about an axis, and it is too far from regular to answer alike."""
    if shape.axis is None:
        return False
    leaning = shape.tops @ shape.axis
    is_regular = shape.sides <= 8 and abs(3 * leaning[0] ** 2 - 1) < 0.15
    return bool(leaning.min() < -1e-6 < 1e-6 < leaning.max()) and not is_regular


def has_uneven_faces(shape: Shape) -> bool:
    """Whether a face tips more easily one way than another, and no second gain allows for that."""
    corners = shape.solid.vertices[list(shape.solid.faces[0])]
    lengths = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1)
    return bool(np.ptp(lengths) > 0.01 * lengths.max()) and not has_two_cones(shape)


def main_axis(shape: Shape) -> Floats:
    """Return the direction that the outcomes lean along most; any direction where they lean along none.

    On a long die that stands in two rings, it is the axis, along which they lean least.
    """
    if shape.axis is not None and has_two_cones(shape) and abs(shape.tops[0] @ shape.axis) < 3**-0.5:
        return shape.axis
    return np.linalg.eigh(shape.tops.T @ shape.tops)[1][:, -1].astype(np.float64)


@lru_cache(maxsize=256)
def _tops_across_and_along(shape: Shape) -> Floats:
    """Split each outcome's up direction into its parts across and along the main axis (2, outcomes, 3)."""
    axis = main_axis(shape)
    along = np.outer(shape.tops @ axis, axis)
    return np.array([shape.tops - along, along])
