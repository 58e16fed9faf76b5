"""How a shape's outcomes lie towards one another, which is all that numbering needs to know."""

from functools import cached_property
from itertools import product

import numpy as np

from fab._base.arrays import Floats, Ints, unit
from fab._shapes.frame import Frame
from fab._shapes.polytope import Polytope


class OutcomeGraph:
    """The outcomes' `directions` (sides, 3), and which are neighbours, opposite, or meet at a vertex."""

    def __init__(self, name: str, solid: Polytope, sides: int, axis: Floats | None) -> None:
        self.name, self.sides, self.axis = name, sides, axis
        self.directions = solid.normals[:sides]
        self._solid = solid

    @cached_property
    def edges(self) -> tuple[tuple[int, int], ...]:
        """Each two outcomes whose faces share an edge."""
        pairs = ((edge.left, edge.right) for edge in self._solid.edges)
        return tuple(pair for pair in pairs if max(pair) < self.sides)

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        """For each outcome, those whose faces share an edge with its face."""
        touching = self._solid.neighbours[: self.sides]
        return tuple(tuple(other for other in near if other < self.sides) for near in touching)

    @cached_property
    def neighbours_clockwise(self) -> tuple[tuple[int, ...], ...]:
        """The `neighbours` of each outcome, in their order round its face as seen from outside."""
        across = {(edge.left, edge.end): edge.right for edge in self._solid.edges}
        across |= {(edge.right, edge.start): edge.left for edge in self._solid.edges}
        around = ([across[face, corner] for corner in self._solid.faces[face]] for face in range(self.sides))
        return tuple(tuple(other for other in reversed(ring) if other < self.sides) for ring in around)

    @cached_property
    def opposites(self) -> tuple[int, ...] | None:
        """The outcome opposite each one, or None unless every outcome has an opposite."""
        cosines = self.directions @ self.directions.T
        is_paired = cosines.min(axis=1).max() < -1 + 1e-9
        return tuple(cosines.argmin(axis=1).tolist()) if is_paired else None

    @cached_property
    def opposite_pairs(self) -> tuple[tuple[int, int], ...]:
        """Each two opposite outcomes once, the lower first; none unless every outcome has an opposite."""
        return tuple((a, b) for a, b in enumerate(self.opposites or ()) if a < b)

    @cached_property
    def rings(self) -> tuple[tuple[int, ...], ...]:
        """The outcomes that meet at each vertex."""
        return tuple(ring for ring, _ in self._meetings)

    @cached_property
    def poles(self) -> Floats:
        """The point (rings, 3) at which each ring of outcomes meets."""
        return np.array([self._solid.vertices[at].mean(axis=0) for _, at in self._meetings]).reshape(-1, 3)

    @cached_property
    def symmetries(self) -> Ints:
        """A row for each rotation and reflection of the solid: the outcome to which it takes each one."""
        return np.array([moves for _, moves in self.motions])

    @cached_property
    def turns(self) -> Ints:
        """The rows of `symmetries` that are rotations, and so only other ways to hold the same die."""
        return np.array([moves for matrix, moves in self.motions if np.linalg.det(matrix) > 0])

    @cached_property
    def motions(self) -> list[tuple[Floats, Ints]]:
        """The matrix (3, 3) of each of the `symmetries`, and its row."""
        solid = self._solid

        def corner_basis(face: int, vertex: int) -> Floats:
            """Return the axes, as columns, of a face's frame with Y towards one of its corners."""
            normal = solid.normals[face]
            return Frame(normal, unit(solid.vertices[vertex] - normal * solid.offsets[face]), normal).rotation

        # A symmetry is fixed by where it takes one corner of face 0, and by whether it mirrors.
        first, reach = solid.faces[0][0], np.linalg.norm(solid.vertices, axis=1)
        source, found = corner_basis(0, first), []
        for face in range(self.sides):
            alike = [at for at in solid.faces[face] if abs(reach[at] - reach[first]) < 1e-4]
            for vertex, mirror in product(alike, (1.0, -1.0)):
                matrix = corner_basis(face, vertex) * [mirror, 1.0, 1.0] @ source.T
                cosines = solid.normals @ matrix.T @ solid.normals.T
                moves = cosines.argmax(axis=1)
                if cosines.max(axis=1).min() > 1 - 1e-10 and np.allclose(solid.offsets[moves], solid.offsets):
                    found.append((matrix, moves[: self.sides]))
        return [(matrix, moves) for matrix, moves in found if moves.max() < self.sides]

    @cached_property
    def _meetings(self) -> list[tuple[tuple[int, ...], list[int]]]:
        """Each ring once, with its vertices: the same outcomes meet at both ends of a prism's edge."""
        found: dict[frozenset[int], tuple[tuple[int, ...], list[int]]] = {}
        for vertex, faces in enumerate(self._solid.vertex_faces):
            ring = tuple(face for face in faces if face < self.sides)
            if len(ring) > 1:
                found.setdefault(frozenset(ring), (ring, []))[1].append(vertex)
        return list(found.values())
