"""Unfolds a shape flat, along a tree of its edges, with no face on top of another."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray

from fab._base.arrays import Floats, unit
from fab._shapes.polytope import Edge
from fab._shapes.shape import Shape

_ASPECT = 1.45  # width over height of the space that a net should fill best
_TILT = np.array([0.001, 0.002, 0.003])  # breaks ties between equally steep edges
_GAP = 1e-6  # faces that only touch are this far apart once shrunk


@dataclass(frozen=True, eq=False)
class Net:
    """A shape unfolded, seen from outside with Y up, at unit scale, with its lower left at the origin.

    A point z of face i, as a complex number in the shape's frame for that face, lies at
    `centres[i] + turns[i] * z`.
    """

    shape: Shape
    centres: NDArray[np.complex128]
    turns: NDArray[np.complex128]

    def place(self, face: int, points: Floats) -> Floats:
        """Return where points (n, 3) on one face of the solid lie on the net (n, 2)."""
        placed = self.centres[face] + self.turns[face] * _on_face(self.shape, face, points)
        return np.column_stack([placed.real, placed.imag])

    @property
    def outlines(self) -> list[Floats]:
        """Each face's corners (n, 2) on the net."""
        placed = self.centres[:, None] + self.turns[:, None] * _vertices_on_faces(self.shape)
        points = np.stack([placed.real, placed.imag], axis=2)
        return [points[face, list(corners)] for face, corners in enumerate(self.shape.solid.faces)]


@cache
def unfold(shape: Shape) -> Net:
    """Return the net without overlap that can be drawn largest, of the unfoldings that are tried."""
    fitted = [_turned_to_fit(_unfolded_on(shape, hinges)) for hinges in _hinge_sets(shape)]
    return next(net for _, net in sorted(fitted, key=lambda pair: pair[0]) if not _overlaps(net))


def _on_face(shape: Shape, face: int, points: Floats) -> NDArray[np.complex128]:
    """Return points (n, 3) of the solid as complex numbers in a face's frame."""
    return np.asarray(shape.frame(face).to_face(points) @ [1, 1j, 0])


@lru_cache(maxsize=1)
def _vertices_on_faces(shape: Shape) -> NDArray[np.complex128]:
    """Return every vertex of the solid in every face's frame, as complex numbers (faces, vertices)."""
    return np.array([_on_face(shape, face, shape.solid.vertices) for face in range(len(shape.solid.faces))])


def _hinge_sets(shape: Shape) -> Iterator[list[Edge]]:
    """Yield sets of edges to unfold on: all of them, and then those left by cutting along an axis.

    Each vertex's steepest edge is cut, which seldom gives an overlap: towards one pole for a star,
    or towards the nearer pole for a belt.
    """
    solid = shape.solid
    yield list(solid.edges)
    starts, ends = np.array(solid.edges)[:, :2].T
    along = unit(solid.vertices[ends] - solid.vertices[starts])
    leaves = np.arange(len(solid.vertices))[:, None]
    signs = (leaves == starts).astype(np.float64) - (leaves == ends)
    corners = unit(solid.vertices[list(solid.faces[0])])
    corners = corners[:2] if shape.first_facet else corners  # a round face has too many to try
    for axis in (*corners, solid.normals[0]):
        tilted = axis + _TILT
        for way in (np.ones(len(leaves)), np.sign(solid.vertices @ tilted)):
            rises = way[:, None] * signs * (along @ tilted)
            cut = set(rises.argmax(axis=1)[rises.max(axis=1) > 0].tolist())
            yield [edge for index, edge in enumerate(solid.edges) if index not in cut]


def _unfolded_on(shape: Shape, hinges: list[Edge]) -> Net:
    """Return the net that opens outwards from face 0, breadth first, across these edges only."""
    across: list[list[tuple[int, Edge]]] = [[] for _ in shape.solid.faces]
    for edge in hinges:
        across[edge.left].append((edge.right, edge))
        across[edge.right].append((edge.left, edge))
    centres, turns = np.zeros((2, len(across)), dtype=np.complex128)
    turns[0] = 1
    flat, waiting = _vertices_on_faces(shape), deque([0])
    while waiting:
        face = waiting.popleft()
        for other, edge in across[face]:
            if not turns[other]:
                ends = [edge.start, edge.end]
                here, there = centres[face] + turns[face] * flat[face, ends], flat[other, ends]
                turns[other] = (here[1] - here[0]) / (there[1] - there[0])
                centres[other] = here[0] - turns[other] * there[0]
                waiting.append(other)
    return Net(shape, centres, turns)


def _turned_to_fit(net: Net) -> tuple[float, Net]:
    """Turn a net, with some edge level or upright, to need the least width. Return that width and the net."""
    outlines = [outline @ [1, 1j] for outline in net.outlines]
    sides = np.concatenate([outline - np.roll(outline, 1) for outline in outlines])
    quarter = np.round(np.angle(sides) + 1e-9, 7) % (np.pi / 2)
    angles = np.unique(np.round(quarter, 5))
    spins = np.exp(-1j * np.concatenate([angles, angles + np.pi / 2]))
    points = spins[:, None] * np.concatenate(outlines)
    needs = np.round(np.maximum(np.ptp(points.real, axis=1), _ASPECT * np.ptp(points.imag, axis=1)), 3)
    best = int(needs.argmin())
    corner = complex(points[best].real.min(), points[best].imag.min())
    return float(needs[best]), Net(net.shape, net.centres * spins[best] - corner, net.turns * spins[best])


def _overlaps(net: Net) -> bool:
    """Return whether any face of the net lies on another."""
    faces = shapely.buffer([shapely.Polygon(outline) for outline in net.outlines], -_GAP)
    return len(shapely.STRtree(faces).query(faces, "intersects")[0]) > len(faces)
