"""How each face's chance answers to a shift or a squash of any direction, up to a large one.

The gains of `sensitivity.py` know only how far a defect lowers the centroid. On a face with unequal edges it
also matters which edge the defect leans towards, and that decides what a numbering can cancel. So for the
named dice's shapes, a face's log odds are fitted as a polynomial in the defect, seen from that face.
`python benchmarks/responses.py` throws the dice and stores the fits.
"""

import json
from functools import cache
from itertools import combinations_with_replacement
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from fab._base.arrays import Floats
from fab._shapes.shape import Shape

Defect: TypeAlias = Literal["shift", "squash"]

STORED = Path(__file__).with_name("responses.json")

# Each term's power of the size, and its degree in the direction. A squash is the same from either end.
_TERMS = {"shift": ((1, 1), (2, 2), (3, 3), (4, 4)), "squash": ((1, 2), (2, 4), (3, 4))}


class Response(NamedTuple):
    """A fit that holds for defects up to `reach`: a shift at unit scale, or a squash as a share."""

    reach: float
    coefficients: Floats


def stored_response(shape: Shape, defect: Defect) -> Response | None:
    """Return the shape's fit, or None if it has none or its proportions were changed."""
    row = _stored().get(shape.name) if shape is shape.usual else None
    return Response(row[defect]["reach"], np.array(row[defect]["coefficients"])) if row else None


def response_terms(shape: Shape, defect: Defect, directions: Floats, share: float) -> Floats:
    """Return (directions, outcomes, terms) what the coefficients multiply to give the log odds.

    `directions` (n, 3) are unit vectors in the shape's frame, and `share` is the defect's size over the
    reach.
    """
    matrices, moves = zip(*shape.graph.motions, strict=True)
    # Each motion takes outcome 0 to some outcome, so its inverse shows the defect as that outcome sees it.
    seen = np.einsum("mij,di->dmj", np.array(matrices), directions)
    terms = [
        share**power * seen[..., list(axes)].prod(axis=-1)
        for power, degree in _TERMS[defect]
        for axes in combinations_with_replacement(range(3), degree)
    ]
    reaches = np.equal.outer(np.arange(shape.sides), np.array(moves)[:, 0])
    return np.asarray((reaches / reaches.sum(axis=1, keepdims=True)) @ np.stack(terms, axis=-1))


@cache
def _stored() -> dict[str, dict[str, dict[str, Any]]]:
    return dict(json.loads(STORED.read_text(encoding="utf-8"))["shapes"])
