"""Small operations on the arrays of a mesh: its points, its planes and the labels that group them."""

from typing import TypeVar

import numpy as np
import trimesh

from fab._base.arrays import Floats, Ints

_Rows = TypeVar("_Rows", Floats, Ints)


def triangle_areas(corners: Floats) -> Floats:
    """Return the area of each of the triangles (n, 3, 3)."""
    return np.asarray(trimesh.triangles.area(corners))


def unit_or_zero(vectors: Floats) -> Floats:
    """Scale vectors to length one, but leave any of length zero as they are."""
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-300))


def plane_distances(points: Floats, planes: Floats) -> Floats:
    """Return (n, m) how far each point (n, 3) lies outside each of a `ConvexHull`'s equations (m, 4)."""
    return np.asarray(points @ planes[:, :3].T + planes[:, 3])


def thinned(rows: _Rows, most: int) -> _Rows:
    """Return up to `most` of the rows, evenly spaced."""
    return rows[:: len(rows) // most + 1]


def component_labels(links: Ints, count: int) -> Ints:
    """Label each of `count` nodes by its connected component, given the `links` (n, 2) between them."""
    return np.asarray(trimesh.graph.connected_component_labels(links, count), dtype=np.int64)


def indices_by_label(labels: Ints) -> list[Ints]:
    """Return the indices that have each label, in order."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(labels) else []


def sums_by_label(labels: Ints, rows: Floats) -> Floats:
    """Add up the `rows` (n, k) that share a label. Row i of the result is the sum for label i."""
    return np.column_stack([np.bincount(labels, column) for column in rows.T]).astype(np.float64)
