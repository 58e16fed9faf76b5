"""Numberings that follow custom rather than a sum: the shop layouts and the spindown."""

from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np

from fab._base.arrays import cross
from fab._base.errors import InputError
from fab._base.wording import with_article
from fab._numbering.die_kind import DieKind
from fab._shapes.graph import OutcomeGraph

# Each layout here is the number, from 1 up, of the value on each face.
_Numbers = list[int]

# The neighbours of 1 to 10 on a shop d20. Those of 21 - n are 21 minus those of n.
_SHOP_D20 = (
    (7, 13, 19), (12, 18, 20), (16, 17, 19), (11, 14, 18), (13, 15, 18),
    (9, 14, 16), (1, 15, 17), (10, 16, 20), (6, 11, 19), (8, 12, 17),
)  # fmt: skip


def classic_numbers(kind: DieKind) -> list[_Numbers]:
    """Return every way to number the die as shops do, each as the rank from 1 of every face's value."""
    graph = kind.graph
    if graph.name not in _SHOP_LAYOUTS or len(kind.values) != graph.sides:
        raise InputError(
            f"shops share no one numbering for a {kind.name} on {with_article(graph.name)}, only for the "
            "usual seven dice. Use balanced, or copy a die that you own into a layout file."
        )
    return list(_SHOP_LAYOUTS[graph.name](graph))


def _shop_d4(graph: OutcomeGraph) -> Iterator[_Numbers]:
    """Yield every numbering: up to mirroring, a tetrahedron has only one."""
    return map(list, permutations(range(1, graph.sides + 1)))


def _shop_d6(graph: OutcomeGraph) -> Iterator[_Numbers]:
    """Yield the numberings in which opposites sum to 7, and 1, 2, 3 run anticlockwise round their corner."""
    for numbers in map(list, permutations(range(1, 7))):
        one, two, three = (graph.directions[numbers.index(number)] for number in (1, 2, 3))
        sums = {numbers[a] + numbers[b] for a, b in graph.opposite_pairs}
        if sums == {7} and cross(one, two) @ three > 0:
            yield numbers


def _odd_half(graph: OutcomeGraph, half: Sequence[int]) -> Iterator[_Numbers]:
    """Yield the numberings with the most even corners among those in which opposites sum alike and the odd
    values fill the faces `half`. Shops differ on the d8 and the d12, so these keep the habits of their d20.
    """
    assert graph.opposites is not None
    layouts = []
    for odd in permutations(range(1, graph.sides, 2)):
        numbers = [0] * graph.sides
        for face, number in zip(half, odd, strict=True):
            numbers[face], numbers[graph.opposites[face]] = number, graph.sides + 1 - number
        layouts.append(numbers)
    corners = np.array(layouts)[:, graph.rings].sum(axis=2)
    misses = np.abs(corners - corners.mean()).sum(axis=1)
    return (numbers for numbers, miss in zip(layouts, misses, strict=True) if miss == misses.min())


def _shop_d10(graph: OutcomeGraph) -> Iterator[_Numbers]:
    """Yield the numberings in which the odd digits meet at one point, and opposite digits sum to 9."""
    assert graph.opposites is not None
    for ring in (ring for ring in graph.rings if len(ring) == 5):
        for odd in permutations((1, 3, 5, 7, 9)):
            numbers = [0] * graph.sides
            for face, digit in zip(ring, odd, strict=True):
                numbers[face] = digit
                numbers[graph.opposites[face]] = (9 - digit) or 10  # the digit 0 stands for 10
            yield numbers


def _shop_d20(graph: OutcomeGraph) -> Iterator[_Numbers]:
    """Yield every numbering in which each value has the neighbours that it has on a shop d20."""
    touches = dict(enumerate(map(set, _SHOP_D20), 1))
    touches |= {21 - number: {21 - other for other in others} for number, others in touches.items()}

    def extended(numbers: _Numbers) -> Iterator[_Numbers]:
        """Yield every way to complete a numbering of the first few faces."""
        if len(numbers) == graph.sides:
            yield numbers
            return
        placed = {numbers[face] for face in graph.neighbours[len(numbers)] if face < len(numbers)}
        for number, others in touches.items():
            if number not in numbers and placed == others.intersection(numbers):
                yield from extended([*numbers, number])

    return extended([])


_SHOP_LAYOUTS = {
    "tetrahedron": _shop_d4,
    "cube": _shop_d6,
    "octahedron": lambda graph: _odd_half(graph, graph.rings[0]),
    "trapezohedron:10": _shop_d10,
    "dodecahedron": lambda graph: _odd_half(graph, (0, *graph.neighbours[0])),
    "icosahedron": _shop_d20,
}


def spindown_numbers(kind: DieKind, seed: int) -> list[_Numbers]:
    """Return numberings along paths from face 0 that cross an edge at each step and visit every face once.

    Repeated values count up again and again along the path, and re-roll faces (0) come last.
    """
    from fab._numbering.cp_sat import paths_over_faces

    graph, count = kind.graph, len(kind.values)
    paths = paths_over_faces(graph, seed) if graph.edges else []
    if not paths:
        raise InputError(
            f"no path over the edges of {with_article(graph.name)} visits every face once. Use balanced.",
            option="layout",
            remedies=[{"layout": "balanced"}],
        )
    along = [place % count + 1 for place in range(graph.sides - graph.sides % count)]
    along += [0] * (graph.sides % count)
    return [[along[path.index(face)] for face in range(graph.sides)] for path in paths]
