"""Edits a surface without booleans: cuts it at level planes, and collapses its shortest edges."""

from collections import defaultdict

import numpy as np

from fab._base.arrays import Ints, Mesh

_SHORTEST_EDGE = 0.0002  # mm; the ends of a shorter one could fuse in a float32 file


def sliced(mesh: Mesh, level: float) -> Mesh:
    """Return the same surface, with its triangles split wherever they cross the height `level`.

    A vertex at that very height is used as it is.
    """
    vertices, triangles = mesh
    is_above = (vertices[:, 2] > level)[triangles]
    crossed = is_above.any(axis=1) & ~is_above.all(axis=1)
    odd_corner = (is_above[crossed] == (is_above[crossed].sum(axis=1) == 1)[:, None]).argmax(axis=1)
    tip, left, right = np.take_along_axis(
        triangles[crossed], (odd_corner[:, None] + np.arange(3)) % 3, axis=1
    ).T
    sides = np.sort(np.column_stack([tip, left, tip, right]).reshape(-1, 2), axis=1)
    keys, numbers = np.unique(sides @ [len(vertices), 1], return_inverse=True)
    first, last = np.divmod(keys, len(vertices))
    start, end = vertices[first], vertices[last]
    added = start + (end - start) * ((level - start[:, 2]) / (end[:, 2] - start[:, 2]))[:, None]
    added[:, 2] = level
    new = len(vertices) + np.arange(len(added))
    crossings = np.where(start[:, 2] == level, first, np.where(end[:, 2] == level, last, new))
    one, other = crossings[numbers].reshape(-1, 2).T
    split = np.column_stack([tip, one, other, one, left, right, one, right, other]).reshape(-1, 3)
    return Mesh(np.concatenate([vertices, added]), np.concatenate([triangles[~crossed], _proper(split)]))


def clipped(mesh: Mesh, bottom: float, top: float) -> Mesh:
    """Return the part of a surface between two heights, without any triangle that lies flat at either."""
    vertices, triangles = sliced(sliced(Mesh(mesh.vertices, _proper(mesh.triangles)), bottom), top)
    heights = vertices[triangles, 2]
    return Mesh(vertices, triangles[(heights > bottom).any(axis=1) & (heights < top).any(axis=1)])


def without_short_edges(mesh: Mesh, shortest: float = 0.0) -> Mesh:
    """Return the mesh with its tiniest edges, and any under `shortest` mm, collapsed where that tears
    nothing.

    An edge closes up at its upper end, unless that would move an open border. Where many sides are about
    equally near, as at a circle's centre, a medial axis has a knot of tiny links, and `Manifold.simplify`
    leaves some of them.
    """
    vertices, triangles = mesh
    count = len(vertices)
    while True:
        starts, ends = triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
        steps = vertices[ends] - vertices[starts]
        is_short = np.einsum("ij,ij->i", steps, steps) < max(shortest, _SHORTEST_EDGE) ** 2
        if not is_short.any():
            return Mesh(vertices, triangles)
        is_near = np.zeros(count, dtype=np.bool_)
        is_near[starts[is_short]] = is_near[ends[is_short]] = True
        after: dict[int, set[int]] = defaultdict(set)
        before: dict[int, set[int]] = defaultdict(set)
        for start, end in np.column_stack([starts, ends])[is_near[starts] | is_near[ends]].tolist():
            after[start].add(end)
            before[end].add(start)
        becomes = np.arange(count)
        disturbed: set[int] = set()
        for kept, lost in sorted(np.column_stack([starts, ends])[is_short & (steps[:, 2] <= 0)].tolist()):
            is_border = kept not in after[lost]
            if kept in disturbed or lost in disturbed or (not is_border and after[lost] != before[lost]):
                continue
            ours, theirs = after[kept] | before[kept], after[lost] | before[lost]
            if len(ours & theirs) == (1 if is_border else 2) and len(ours) + len(theirs) > 4:
                becomes[lost] = kept
                disturbed |= ours | theirs
        if not disturbed:
            return Mesh(vertices, triangles)
        triangles = _proper(becomes[triangles])


def _proper(triangles: Ints) -> Ints:
    """Return those of the triangles (T, 3) that have three different vertices."""
    found: Ints = triangles[(triangles != triangles[:, [1, 2, 0]]).all(axis=1)]
    return found
