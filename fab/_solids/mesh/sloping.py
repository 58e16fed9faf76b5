"""Pockets with sloping or curved walls. Those of a ball start from a pointed V-bit's."""

from collections import defaultdict

import numpy as np
from manifold3d import Manifold, triangulate

from fab._base.arrays import Ints, Mesh
from fab._die.regions import Round, Vee
from fab._outline.medial import MedialAxis, medial_axis
from fab._outline.outline import Outline
from fab._solids.mesh.blanks import arc_swell
from fab._solids.mesh.flat_tip import flat_tip_walls
from fab._solids.mesh.manifolds import to_mesh, to_solid, triangles_within, walls
from fab._solids.mesh.planes import open_loops
from fab._solids.mesh.surfaces import sliced, without_short_edges

_CHORDS = 6  # in a ball's wall
SINK = 0.0003  # mm; a ring of vertices exactly on the face would leave slivers
_SHORTEST_OF_A_TIP = 0.002  # mm; its rounded corners have many, and three in a row would span no area


def sloping_solid(outline: Outline, depth: float, profile: Vee | Round, overshoot: float) -> Manifold:
    """Return a pocket `depth` mm below z = 0, with upright walls from there up to `overshoot`."""
    if isinstance(profile, Round):
        return _rounded_solid(outline, depth, profile, overshoot)
    if (
        profile.tip
    ):  # the face must cross its collar halfway up, or the brim's short sides would leave slivers
        return _tipped_solid(outline, depth, profile, SINK)
    return vee_solid(outline, depth, profile, overshoot)


def sloping_surface(outline: Outline, depth: float, profile: Vee, stock: float, shortest: float) -> Mesh:
    """Return a V pocket's walls and floor alone, open at z = `stock`, with no edge under `shortest` mm."""
    top = stock or 1.0
    solid = (_tipped_solid if profile.tip else vee_solid)(outline, depth + SINK, profile, top)
    vertices, triangles = without_short_edges(to_mesh(solid), shortest)
    is_above = vertices[triangles, 2] > (top - 1e-6 if stock else 0)
    vertices[vertices[:, 2] < 0, 2] += SINK
    return Mesh(vertices, triangles[~(is_above.all(axis=1) if stock else is_above.any(axis=1))])


def _tipped_solid(outline: Outline, depth: float, profile: Vee, top: float) -> Manifold:
    """Return a flat-tipped bit's pocket: its walls, closed by a floor, and a collar up to a lid at `top`."""
    vertices, triangles = without_short_edges(flat_tip_walls(outline, depth, profile), _SHORTEST_OF_A_TIP)
    if not len(triangles):
        return Manifold()
    loops = [np.array(loop) for loop in open_loops(triangles)]
    brims = [loop[::-1] for loop in loops if vertices[loop[0], 2] == 0]
    brim, rings = np.concatenate(brims), [vertices[loop, :2] for loop in brims]
    lid = len(vertices) + np.arange(len(brim))
    parts = [triangles, np.append(brim, lid)[walls(rings)], lid[triangles_within(rings)]]
    if floors := [loop for loop in loops if vertices[loop[0], 2] < 0]:
        floor = triangles_within([vertices[loop, :2] for loop in floors])
        parts.append(np.concatenate(floors)[floor[:, ::-1]])
    vertices[:, 2] = np.maximum(vertices[:, 2] - SINK, -depth)
    above = np.column_stack([np.concatenate(rings), np.full(len(brim), top)])
    return to_solid(Mesh(np.concatenate([vertices, above]), np.concatenate(parts)))


def _rounded_solid(outline: Outline, depth: float, profile: Round, overshoot: float) -> Manifold:
    """Return a ball mill's pocket: one with 45 degree walls, whose depths are bent to the ball's curve."""
    radius, sweep = profile.radius, profile.sweep(depth)
    angles, radii = np.linspace(sweep, 0, _CHORDS + 1), radius * arc_swell(sweep, _CHORDS)
    insets = np.maximum.accumulate(radius * np.sin(sweep) - radii * np.sin(angles))
    depths = np.minimum(depth - radius + radii * np.cos(angles), depth)
    mesh = to_mesh(vee_solid(outline, insets[-1] + SINK, Vee(90), overshoot))
    for inset in insets[1:-1].tolist():
        mesh = sliced(mesh, -inset - SINK)
    vertices = mesh.vertices.copy()
    below = vertices[:, 2] < 0
    vertices[below, 2] = -np.interp(-vertices[below, 2] - SINK, insets, np.maximum(depths, SINK))
    return to_solid(without_short_edges(Mesh(vertices, mesh.triangles)))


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
