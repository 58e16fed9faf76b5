"""Turns a shape so that its faces look the way that a die's do."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from fab._base.arrays import Floats, Ints, cross, perpendicular, unit
from fab._measure.models.recognition.face_sets import ASKEW
from fab._shapes.catalog import CLASSIC, find_shape
from fab._shapes.shape import Shape

_WORST_MATCH = 0.15


def alignments(shape: Shape, normals: Floats) -> Iterator[tuple[Floats, Ints]]:
    """Yield each way found to lay the outcomes' faces along `normals` (n, 3), those that mirror it last.

    A way is the 3 x 3 rotation from the shape's frame, and which of the normals each face then has.
    """
    ideal = shape.solid.normals[: shape.sides]
    for hand in (1, -1):
        for error, rotation, order in _pairings(shape, ideal, normals, hand):
            if error < ASKEW:
                yield rotation, order


def classic_alignment(normals: Floats, offsets: Floats) -> tuple[Shape, Floats, Ints] | None:
    """Return the classic shape of which these planes are a stretched or uneven copy, and its alignment."""
    count = len(normals)
    # Planes that surround a solid evenly have normals that cancel and that reach every way.
    spread = np.linalg.eigvalsh(normals.T @ normals)[0]
    if np.linalg.norm(normals.mean(axis=0)) > _WORST_MATCH or spread < count / 50:
        return None
    # A family's smallest members are all but a cube and an octahedron.
    names = [
        name for name, row in CLASSIC.items() if count in row.counts and (count > 8 or not row.is_family)
    ]
    poles = _unstretched(normals / offsets[:, None])
    best, least = None, _WORST_MATCH
    for shape in (find_shape(name, count) for name in names):
        for error, _, order in _pairings(shape, _unstretched(shape.solid.normals), poles, 1):
            if error < least:
                best, least = (shape, _best_rotation(shape.solid.normals, normals[order], 1), order), error
    return best


def _unstretched(points: Floats) -> Floats:
    """Centre the points (n, 3) and undo any stretch, so that a squashed d20 matches a true one."""
    points = points - points.mean(axis=0)
    spread, axes = np.linalg.eigh(3 * points.T @ points / len(points))
    return np.asarray(points @ axes / np.sqrt(np.maximum(spread, 1e-12 * spread[-1])) @ axes.T)


def _pairings(shape: Shape, ideal: Floats, found: Floats, hand: int) -> Iterator[tuple[float, Floats, Ints]]:
    """Yield the worst distance, the rotation and the order, for each turn that pairs `ideal` with `found`.

    Faces are alike but for handedness, so only face 0 and those next to it need be tried as the first.
    """
    second = int(np.abs(found[1:] @ found[0] - 0.3).argmin()) + 1
    target = _basis(found[0], found[second]) * [1, hand, 1]
    anchors = {0, 1, *(face for face in shape.solid.neighbours[0] if face < shape.sides)}
    for anchor, rank in product(sorted(anchors), range(min(8, len(ideal)))):
        other = np.argsort(np.abs(ideal @ ideal[anchor] - found[second] @ found[0]))[rank]
        if other != anchor:
            order = (ideal @ _basis(ideal[anchor], ideal[other]) @ target.T @ found.T).argmax(axis=1)
            if len(set(order.tolist())) == len(order):
                rotation = _best_rotation(ideal, found[order], hand)
                yield float(np.linalg.norm(ideal @ rotation.T - found[order], axis=1).max()), rotation, order


def _basis(first: Floats, second: Floats) -> Floats:
    """Return three unit columns: along `first`, across both vectors, and in their plane."""
    across = cross(first, second)
    across = across if across @ across > 1e-6 else perpendicular(unit(first))
    return unit(np.array([first, across, cross(first, across)])).T


def _best_rotation(source: Floats, target: Floats, hand: int) -> Floats:
    """Return the rotation that takes the rows of `source` nearest to `target`. A `hand` of -1 mirrors."""
    left, _, right = np.linalg.svd(target.T @ source)
    return np.asarray(left * [1, 1, hand * np.linalg.det(left @ right)] @ right)
