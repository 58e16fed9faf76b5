"""The solid that a V-bit removes, built facet by facet from the outline's medial axis."""

from collections import defaultdict

import numpy as np
from manifold3d import Manifold, triangulate

from fab._base.arrays import Ints, Mesh
from fab._die.regions import Vee
from fab._outline.medial import MedialAxis, medial_axis
from fab._outline.outline import Outline
from fab._solids.mesh.manifolds import to_mesh, to_solid

SINK = 0.0003  # mm; a ring of vertices exactly on the face would leave slivers
_SHORTEST_EDGE = 0.0002  # mm; the ends of a shorter one could fuse in a float32 file


def vee_solid(outline: Outline, depth: float, profile: Vee, overshoot: float) -> Manifold:
    """The pocket below z = 0, with upright walls from there to `overshoot`."""
    axis = medial_axis(outline)
    if not axis.rings:
        return Manifold()
    here = np.concatenate(axis.rings)
    after = np.concatenate([np.roll(ring, -1) for ring in axis.rings])
    above = len(axis.nodes)
    vertices = np.concatenate([axis.nodes * [1, 1, -1 / profile.spread], axis.nodes[here]])
    vertices[:above, 2] -= SINK
    vertices[above:, 2] = overshoot
    lid = np.asarray(triangulate([axis.nodes[ring, :2] for ring in axis.rings]), dtype=np.int64) + above
    collar = np.column_stack([here, after, after + above, here, after + above, here + above]).reshape(-1, 3)
    solid = to_solid(Mesh(vertices, np.concatenate([_walls(axis)[:, ::-1], collar, lid])))
    if axis.widest / profile.spread > depth + SINK:
        solid = solid.trim_by_plane((0, 0, 1), -depth)
    return to_solid(without_short_edges(to_mesh(solid)))


def _walls(axis: MedialAxis) -> Ints:
    """Anticlockwise from above: a cone's fan at each inward corner, and a plane wall on each side."""
    at_corner = axis.sites[:, 0] == axis.sites[:, 1]
    triangles = [np.column_stack([axis.sites[at_corner, 0], axis.links[at_corner]])]
    ridges: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
    for first, last, start, end in np.hstack([axis.sites, axis.links])[~at_corner].tolist():
        ridges[first, last][start] = end
    for side, following in ridges.items():
        ridge = [min(following.keys() - following.values())]
        while ridge[-1] in following:
            ridge.append(following.pop(ridge[-1]))
        wall = np.array(list(dict.fromkeys([*side, *ridge])))
        triangles.append(wall[np.asarray(triangulate([axis.nodes[wall, :2]]), dtype=np.int64)])
    return np.concatenate(triangles)


def without_short_edges(mesh: Mesh, shortest: float = 0.0) -> Mesh:
    """Where many sides are about equally near, as at a circle's centre, the axis has a knot of tiny links.

    `Manifold.simplify` leaves some of them, so they are collapsed here, wherever the mesh stays closed.
    So is any edge under `shortest` mm.
    """
    vertices, triangles = mesh
    while True:
        edges = np.column_stack([triangles.ravel(), triangles[:, [1, 2, 0]].ravel()])
        steps = vertices[edges[:, 1]] - vertices[edges[:, 0]]
        short = (np.linalg.norm(steps, axis=1) < max(shortest, _SHORTEST_EDGE)) & (steps[:, 2] <= 0)
        if not short.any():
            return Mesh(vertices, triangles)
        order = np.argsort(edges[:, 0] * len(vertices) + edges[:, 1], kind="stable")
        edges, short = edges[order], short[order]
        first = np.searchsorted(edges[:, 0], np.arange(len(vertices) + 1))
        becomes = np.arange(len(vertices))
        disturbed: set[int] = set()
        for upper, lower in edges[short].tolist():
            if upper in disturbed or lower in disturbed:
                continue
            ours, theirs = (set(edges[first[end] : first[end + 1], 1].tolist()) for end in (upper, lower))
            if len(ours & theirs) == 2:
                becomes[lower] = upper
                disturbed |= ours | theirs
        if not disturbed:
            return Mesh(vertices, triangles)
        triangles = becomes[triangles]
        triangles = triangles[(triangles != triangles[:, [1, 2, 0]]).all(axis=1)]
