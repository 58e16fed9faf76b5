"""Array type names, and the few vector helpers that several layers share."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Singles: TypeAlias = NDArray[np.float32]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Vector: TypeAlias = tuple[float, float, float]

_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])


class Mesh(NamedTuple):
    """Vertices (V, 3), and triangles (T, 3) that run anticlockwise seen from outside."""

    vertices: Floats
    triangles: Ints


def unit(vectors: Floats) -> Floats:
    """Scale each vector along the last axis to length one."""
    scaled: Floats = vectors / np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
    return scaled


def cross(a: Floats, b: Floats) -> Floats:
    """Return `np.cross` along the last axis, at a fifth of its cost on small arrays."""
    return a.take(_NEXT, -1) * b.take(_LAST, -1) - a.take(_LAST, -1) * b.take(_NEXT, -1)


def doubled_areas(corners: Floats) -> Floats:
    """Return the normal (T, 3) of each triangle (T, 3, 3), as long as twice its area."""
    return cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def perpendicular(direction: Floats) -> Floats:
    """Return some unit vector at right angles to `direction` (3,)."""
    return unit(cross(direction, np.eye(3)[np.abs(direction).argmin()]))


def as_vector(array: Floats, digits: int = 12) -> Vector:
    """Return three plain floats for a report, rounded to `digits` decimals and with no negative zero."""
    x, y, z = (round(float(part), digits) + 0.0 for part in array)
    return x, y, z


def expand(counts: Ints) -> tuple[Ints, Ints]:
    """For runs of these lengths laid end to end, return each item's run and its place in that run."""
    runs = np.repeat(np.arange(len(counts)), counts)
    return runs, np.arange(len(runs)) - (np.cumsum(counts) - counts)[runs]
