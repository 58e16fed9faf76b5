"""Whole-number equations that hold exactly when the dipole is zero, so no rounding decides that.

The normals' coordinates are algebraic numbers. A whole-number combination of them vanishes only if
its part along each member of the number field's basis does.
"""

import math
from functools import cache
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fab._base.arrays import Floats, Ints, cross, unit
from fab._base.errors import InputError
from fab._base.wording import with_article
from fab._shapes.graph import OutcomeGraph
from fab._shapes.isohedra import DIRECTIONS

_IRRATIONALS = ((1 + math.sqrt(5)) / 2, math.sqrt(2))
_LARGEST_COEFFICIENT = 60
_LARGEST_DENOMINATOR = 400


@cache
def zero_dipole_rows(graph: OutcomeGraph) -> Ints:
    """Return a matrix (n, faces) whose product with the faces' values is zero just when the dipole is."""
    if graph.axis is not None:
        rows = _cyclotomic_rows(graph, graph.axis)
    else:
        rows = _quadratic_rows(graph) if graph.name in DIRECTIONS else _rational_rows(graph)
    return _reduced_rows(_independent_rows(rows))


def _independent_rows(rows: NDArray[Any]) -> NDArray[Any]:
    """Return the rows that are not combinations of those before them."""
    basis: list[NDArray[Any]] = []
    for row in rows:
        if np.linalg.matrix_rank(np.array([*basis, row]), tol=1e-9) > len(basis):
            basis.append(row)
    return np.array(basis)


def _quadratic_rows(graph: OutcomeGraph) -> Ints:
    """Return the equations for a fixed isohedron. Its directions' dot products are each a + b phi or a + b
    sqrt 2, which gives rows of the a and rows of the b.
    """
    direction = DIRECTIONS[graph.name][0]
    products = graph.directions[:4] @ graph.directions.T * (direction @ direction)
    tried = np.arange(-_LARGEST_COEFFICIENT, _LARGEST_COEFFICIENT + 1)
    for irrational in _IRRATIONALS:
        rest = products[..., None] - tried * irrational
        whole = np.abs(rest - np.rint(rest)) < 1e-8
        if whole.any(axis=-1).all():
            b = tried[whole.argmax(axis=-1)]
            return np.vstack([np.rint(products - b * irrational).astype(np.int64), b])
    raise AssertionError(f"the normals of {graph.name} lie in no known number field")


def _rational_rows(graph: OutcomeGraph) -> Ints:
    """Return each direction in terms of the first few, scaled to whole numbers, or refuse the shape."""
    parts = np.linalg.lstsq(_independent_rows(graph.directions).T, graph.directions.T)[0]
    multiples = np.arange(1, _LARGEST_DENOMINATOR + 1)[:, None, None] * parts
    whole = np.abs(multiples - np.rint(multiples)).max(axis=(1, 2)) < 1e-8
    if not whole.any():
        raise _unprovable_error(graph)
    rows: Ints = np.rint(multiples[whole.argmax()]).astype(np.int64)
    return rows


def _unprovable_error(graph: OutcomeGraph) -> InputError:
    return InputError(
        f"the faces of {with_article(graph.name)} lie at angles for which a zero dipole cannot be proved. "
        "Use the layout balanced or halves, or leave the dipole out of the rules.",
        option="layout",
        remedies=[{"layout": "balanced"}],
    )


def _cyclotomic_rows(graph: OutcomeGraph, axis: Floats) -> Ints:
    """Return the equations for two rings of faces about an axis: both rings must weigh the same, and the
    bearings, which are roots of unity, must cancel.

    Adding a cosine to all its Galois conjugates gives a whole number, Ramanujan's sum.
    """
    across = unit(cross(axis, graph.directions[0]))
    bearings: Floats = np.arctan2(graph.directions @ across, graph.directions @ cross(across, axis))
    if np.abs(np.sin(bearings * graph.sides / 2)).max() > 1e-8:
        raise _unprovable_error(graph)
    conjugates = [k for k in range(graph.sides) if math.gcd(k, graph.sides) == 1]
    traces = np.cos(np.subtract.outer(bearings, bearings)[..., None] * conjugates).sum(axis=-1)
    rows: Ints = np.rint(np.vstack([np.sign(np.round(graph.directions @ axis, 9)), traces])).astype(np.int64)
    return rows


def _reduced_rows(rows: Ints) -> Ints:
    """Return equivalent equations with small coefficients, which local search meets much more easily."""
    changed = True
    while changed:
        changed = False
        rows //= np.gcd.reduce(rows, axis=1, keepdims=True)
        for i, j in permutations(range(len(rows)), 2):
            if times := round(int(rows[i] @ rows[j]) / int(rows[j] @ rows[j])):
                rows[i] -= times * rows[j]
                changed = True
    return rows
