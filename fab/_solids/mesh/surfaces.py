"""Edits a surface without booleans: cuts it at level planes, and collapses its shortest edges."""

from collections import defaultdict

import numpy as np

from fab._base.arrays import Bools, Floats, Ints, Mesh

_SHORTEST_EDGE = 0.0002  # mm; the ends of a shorter one could fuse in a float32 file


def sliced(mesh: Mesh, level: float) -> Mesh:
    """Return the same surface, with its triangles split wherever they cross the height `level`.

    A vertex at that very height is used as it is.
    """
    vertices, triangles = mesh
    is_above = (vertices[:, 2] > level)[triangles]
    crossed = is_above.any(axis=1) & ~is_above.all(axis=1)
    # Each crossed triangle is turned to start at its `tip`: the corner that is alone on its side.
    is_tip_above = is_above[crossed].sum(axis=1, keepdims=True) == 1
    from_tip = ((is_above[crossed] == is_tip_above).argmax(axis=1)[:, None] + np.arange(3)) % 3
    tip, left, right = np.take_along_axis(triangles[crossed], from_tip, axis=1).T
    added, crossings = _crossings(vertices, np.column_stack([tip, left, tip, right]).reshape(-1, 2), level)
    one, other = crossings.reshape(-1, 2).T
    split = np.column_stack([tip, one, other, one, left, right, one, right, other]).reshape(-1, 3)
    return Mesh(np.concatenate([vertices, added]), np.concatenate([triangles[~crossed], _proper(split)]))


def _crossings(vertices: Floats, edges: Ints, level: float) -> tuple[Floats, Ints]:
    """Return new vertices where the edges (n, 2) cross the height `level`, and the index (n,) of each edge's.

    The new ones are numbered after the old. An edge that is listed twice, either way, gets just one.
    """
    keys, numbers = np.unique(np.sort(edges, axis=1) @ [len(vertices), 1], return_inverse=True)
    first, last = np.divmod(keys, len(vertices))
    start, end = vertices[first], vertices[last]
    added = start + (end - start) * ((level - start[:, 2]) / (end[:, 2] - start[:, 2]))[:, None]
    added[:, 2] = level
    new = len(vertices) + np.arange(len(added))
    return added, np.where(start[:, 2] == level, first, np.where(end[:, 2] == level, last, new))[numbers]


def clipped(mesh: Mesh, bottom: float, top: float) -> Mesh:
    """Return the part of a surface between two heights, without any triangle that lies flat at either."""
    vertices, triangles = sliced(sliced(Mesh(mesh.vertices, _proper(mesh.triangles)), bottom), top)
    heights = vertices[triangles, 2]
    return Mesh(vertices, triangles[(heights > bottom).any(axis=1) & (heights < top).any(axis=1)])


def without_short_edges(mesh: Mesh, shortest: float = 0.0) -> Mesh:
    """Collapse the edges that are under `shortest` mm, or too short for a file, wherever that tears nothing.

    An edge closes up at its upper end, unless that would move an open border. Where many sides are about
    equally near, as at a circle's centre, a medial axis has a cluster of tiny links, and `Manifold.simplify`
    leaves some of them.
    """
    vertices, triangles = mesh
    while True:
        edges = np.column_stack([triangles.ravel(), triangles[:, [1, 2, 0]].ravel()])
        steps = vertices[edges[:, 1]] - vertices[edges[:, 0]]
        is_short = np.einsum("ij,ij->i", steps, steps) < max(shortest, _SHORTEST_EDGE) ** 2
        collapses = _safe_collapses(edges, is_short & (steps[:, 2] <= 0)) if is_short.any() else {}
        if not collapses:
            return Mesh(vertices, triangles)
        becomes = np.arange(len(vertices))
        becomes[list(collapses)] = list(collapses.values())
        triangles = _proper(becomes[triangles])


def _safe_collapses(edges: Ints, is_wanted: Bools) -> dict[int, int]:
    """Return the end and the start of as many wanted edges as can all lose their ends at once.

    `edges` (n, 2) are the sides of all the triangles. So an inner edge is there each way, and a border once.
    """
    is_near = np.zeros(edges.max() + 1, dtype=np.bool_)
    is_near[edges[is_wanted]] = True
    after: dict[int, set[int]] = defaultdict(set)
    before: dict[int, set[int]] = defaultdict(set)
    for start, end in edges[is_near[edges[:, 0]] | is_near[edges[:, 1]]].tolist():
        after[start].add(end)
        before[end].add(start)

    collapses = {}
    disturbed: set[int] = set()  # their neighbours have changed, so they wait for the next round
    for kept, lost in sorted(edges[is_wanted].tolist()):
        is_border = kept not in after[lost]
        moves_border = not is_border and after[lost] != before[lost]
        if moves_border or kept in disturbed or lost in disturbed:
            continue
        # The ends may share only the far corners of the edge's own triangles, and a lone triangle must stay.
        round_kept, round_lost = after[kept] | before[kept], after[lost] | before[lost]
        if len(round_kept & round_lost) == (1 if is_border else 2) and len(round_kept) + len(round_lost) > 4:
            collapses[lost] = kept
            disturbed |= round_kept | round_lost
    return collapses


def _proper(triangles: Ints) -> Ints:
    """Return those of the triangles (T, 3) that have three different vertices."""
    found: Ints = triangles[(triangles != triangles[:, [1, 2, 0]]).all(axis=1)]
    return found
