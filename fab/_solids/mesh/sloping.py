"""Pockets with sloping or curved walls. Those of a flat tip and of a ball start from a pointed V-bit's."""

from collections import defaultdict

import numpy as np
from manifold3d import Manifold, triangulate

from fab._base.arrays import Floats, Ints, Mesh
from fab._die.regions import Round, Vee
from fab._outline.medial import MedialAxis, carving_links, medial_axis, split_at
from fab._outline.outline import Outline, opened
from fab._solids.mesh.blanks import arc_swell
from fab._solids.mesh.manifolds import to_mesh, to_solid, union

_CIRCLE = np.exp(2j * np.pi * (np.arange(32) + 0.3) / 32)
_CONE_GAP = 0.0007  # mm by which a cone keeps from the walls, so that the two cross rather than graze
_RAGGED = 0.001  # mm
_CHORDS = 6  # in a ball's wall
SINK = 0.0003  # mm; a ring of vertices exactly on the face would leave slivers
_SHORTEST_EDGE = 0.0002  # mm; the ends of a shorter one could fuse in a float32 file


def sloping_solid(outline: Outline, depth: float, profile: Vee | Round, overshoot: float) -> Manifold:
    """Return a pocket `depth` mm below z = 0, with upright walls from there up to `overshoot`."""
    if isinstance(profile, Round):
        return _rounded_solid(outline, depth, profile, overshoot)
    return (_tipped_solid if profile.tip else vee_solid)(outline, depth, profile, overshoot)


def sloping_surface(outline: Outline, depth: float, profile: Vee, stock: float, shortest: float) -> Mesh:
    """Return a V pocket's walls and floor alone, open at z = `stock`, with no edge under `shortest` mm."""
    if profile.tip:  # a cut die has no stock
        return _tipped_surface(outline, depth, profile, shortest)
    top = stock or 1.0
    vertices, triangles = without_short_edges(
        to_mesh(sloping_solid(outline, depth + SINK, profile, top)), shortest
    )
    is_above = vertices[triangles, 2] > (top - 1e-6 if stock else 0)
    vertices[vertices[:, 2] < 0, 2] += SINK
    return Mesh(vertices, triangles[~(is_above.all(axis=1) if stock else is_above.any(axis=1))])


def _tipped_surface(outline: Outline, depth: float, profile: Vee, shortest: float) -> Mesh:
    """Return `sloping_surface` for a flat tip. The union leaves the brim ragged, so it is cut level."""
    solid = _tipped_solid(outline, depth + _RAGGED, profile, 1.0).trim_by_plane((0, 0, -1), _RAGGED)
    vertices, triangles = without_short_edges(to_mesh(solid), shortest)
    is_lid = (vertices[triangles, 2] > -_RAGGED - 1e-9).all(axis=1)
    return Mesh(vertices + np.array([0, 0, _RAGGED]), triangles[~is_lid])


def _tipped_solid(outline: Outline, depth: float, profile: Vee, overshoot: float) -> Manifold:
    """Return a flat-tipped bit's pocket: a V pocket where it goes to full depth, and its path elsewhere."""
    flat = profile.tip / 2
    widest = flat + depth * profile.spread
    links = split_at(split_at(carving_links(outline), flat)[0], widest)[0]
    clearances = links[:, :, 2].mean(axis=1)

    def bit(x: float, y: float, clearance: float) -> Floats:
        rings = [
            (flat, (flat - clearance) / profile.spread - SINK),
            (clearance, -SINK),
            (clearance, overshoot),
        ]
        circles = [(complex(x, y) + (radius - _CONE_GAP) * _CIRCLE, max(z, -depth)) for radius, z in rings]
        return np.concatenate(
            [np.column_stack([circle.real, circle.imag, np.full(len(circle), z)]) for circle, z in circles]
        )

    rising = links[(clearances > flat) & (clearances < widest + _CONE_GAP)].tolist()
    deep = vee_solid(Outline.of_polygon(opened(outline.polygon, widest)), depth, profile, overshoot)
    solid = union([deep, *(Manifold.hull_points(np.concatenate([bit(*a), bit(*b)])) for a, b in rising)])
    return (
        solid
        if solid.is_empty()
        else to_solid(without_short_edges(to_mesh(solid.as_original().simplify(_CONE_GAP / 4))))
    )


def _rounded_solid(outline: Outline, depth: float, profile: Round, overshoot: float) -> Manifold:
    """Return a ball mill's pocket: one with 45 degree walls, whose depths are bent to the ball's curve."""
    radius, sweep = profile.radius, profile.sweep(depth)
    angles, radii = np.linspace(sweep, 0, _CHORDS + 1), radius * arc_swell(sweep, _CHORDS)
    insets = np.maximum.accumulate(radius * np.sin(sweep) - radii * np.sin(angles))
    depths = np.minimum(depth - radius + radii * np.cos(angles), depth)
    mesh = to_mesh(vee_solid(outline, insets[-1] + SINK, Vee(90), overshoot))
    for inset in insets[1:-1].tolist():
        mesh = _sliced(mesh, -inset - SINK)
    vertices = mesh.vertices.copy()
    below = vertices[:, 2] < 0
    vertices[below, 2] = -np.interp(-vertices[below, 2] - SINK, insets, np.maximum(depths, SINK))
    return to_solid(without_short_edges(Mesh(vertices, mesh.triangles)))


def _sliced(mesh: Mesh, level: float) -> Mesh:
    """Return the same surface, with its triangles split wherever they cross the height `level`."""
    vertices, triangles = mesh
    is_above = (vertices[:, 2] > level)[triangles]
    crossed = is_above.any(axis=1) & ~is_above.all(axis=1)
    odd_corner = (is_above[crossed] == (is_above[crossed].sum(axis=1) == 1)[:, None]).argmax(axis=1)
    tip, left, right = np.take_along_axis(
        triangles[crossed], (odd_corner[:, None] + np.arange(3)) % 3, axis=1
    ).T
    sides = np.sort(np.column_stack([tip, left, tip, right]).reshape(-1, 2), axis=1)
    edges, numbers = np.unique(sides, axis=0, return_inverse=True)
    start, end = vertices[edges[:, 0]], vertices[edges[:, 1]]
    added = start + (end - start) * ((level - start[:, 2]) / (end[:, 2] - start[:, 2]))[:, None]
    one, other = (numbers.reshape(-1, 2) + len(vertices)).T
    split = np.column_stack([tip, one, other, one, left, right, one, right, other]).reshape(-1, 3)
    return Mesh(np.concatenate([vertices, added]), np.concatenate([triangles[~crossed], split]))


def vee_solid(outline: Outline, depth: float, profile: Vee, overshoot: float) -> Manifold:
    """Return a pointed V-bit's pocket, built from the outline's medial axis. See `sloping_solid`."""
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
    """Return triangles (T, 3) on the axis's nodes: a fan at each inward corner, and a plane on each side."""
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
    """Return the mesh with its tiniest edges, and any under `shortest` mm, collapsed where it stays closed.

    Where many sides are about equally near, as at a circle's centre, the medial axis has a knot of tiny
    links, and `Manifold.simplify` leaves some of them.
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
