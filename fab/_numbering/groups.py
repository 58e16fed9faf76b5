"""The families of face groups whose sums a fair numbering evens out. A new one is a row of `FAMILIES`."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np

from fab._base.arrays import Floats, Ints, unit
from fab._shapes.graph import OutcomeGraph

# Weights count in halves, because a face at right angles to an axis lies half on each side.
WHOLE = 2


def _members(graph: OutcomeGraph, groups: Iterable[Sequence[int]]) -> Ints:
    """Return weights (groups, faces): `WHOLE` where a face is in a group, and 0 elsewhere."""
    rows = [[WHOLE * (face in group) for face in range(graph.sides)] for group in groups]
    return np.array(rows, dtype=np.int64).reshape(-1, graph.sides)


def _hemispheres(graph: OutcomeGraph, poles: Floats) -> Ints:
    """Return weights (poles, faces): 2 for a face on a pole's side, 1 on its equator and 0 beyond."""
    sides: Ints = np.sign(np.round(unit(poles) @ graph.directions.T, 9)).astype(np.int64)
    return sides + 1


def _axes(graph: OutcomeGraph, vertices: list[int]) -> tuple[Ints, Ints]:
    """Return, for each pair of opposite vertices, the weights of the faces at one end and at the other."""
    directions = unit(graph.poles[vertices])
    ends = np.nonzero(np.triu(directions @ directions.T < -1 + 1e-9))
    around = _vertices(graph, vertices)
    return around[ends[0]], around[ends[1]]


def _vertices(graph: OutcomeGraph, vertices: list[int]) -> Ints:
    """Return, for each of these vertices, the weights of the faces that meet there."""
    return _members(graph, (graph.rings[vertex] for vertex in vertices))


def _bands(graph: OutcomeGraph, vertices: list[int]) -> Ints:
    """Return, for each pair of opposite vertices, the weights of the faces that touch neither."""
    near, far = _axes(graph, vertices)
    return WHOLE - np.maximum(near, far)


def _opposite_vertices(graph: OutcomeGraph, vertices: list[int]) -> Ints:
    """Return, for each pair of opposite vertices, the weights of one's faces less the other's."""
    near, far = _axes(graph, vertices)
    return near - far


# Each takes the shape's graph and the vertices to count, and gives weights (groups, faces).
FAMILIES: dict[str, Callable[[OutcomeGraph, list[int]], Ints]] = {
    "vertices": _vertices,
    "faces": lambda graph, _: _members(graph, graph.neighbours),
    "full-faces": lambda graph, _: _members(graph, ((i, *near) for i, near in enumerate(graph.neighbours))),
    "bands": _bands,
    "halves": lambda graph, _: _hemispheres(graph, graph.directions),
    "vertex-halves": lambda graph, vertices: _hemispheres(graph, graph.poles[vertices]),
    "opposites": lambda graph, _: _members(graph, graph.opposite_pairs),
    "opposite-vertices": _opposite_vertices,
}
# These take a vertex degree, as in `vertices:10`.
BY_DEGREE = ("vertices", "bands", "vertex-halves", "opposite-vertices")


def vertex_degrees(graph: OutcomeGraph) -> list[int]:
    """Return the distinct numbers of outcomes that meet at a vertex, in ascending order."""
    return sorted({len(ring) for ring in graph.rings})


@cache
def group_weights(graph: OutcomeGraph, family: str) -> Ints:
    """Return a family's weights (groups, faces), in halves. A shape may have no group of a family."""
    name, _, degree = family.partition(":")
    rings = enumerate(graph.rings)
    weights = FAMILIES[name](graph, [vertex for vertex, ring in rings if degree in ("", str(len(ring)))])
    filled: Ints = weights[weights.any(axis=1)]
    return filled
