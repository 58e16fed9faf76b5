"""Pockets with sloping or curved walls. Those of a ball start from a pointed V-bit's."""

from collections import defaultdict

import numpy as np
from manifold3d import Manifold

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
_SINK = 0.0003  # mm by which walls are lowered; a ring of vertices exactly on the face would leave slivers
_SHORTEST_EDGE = 0.002  # mm; a flat tip's rounded corners have many shorter, of which three may span no area


def sloping_solid(outline: Outline, depth: float, profile: Vee | Round, overshoot: float) -> Manifold:
    """Return a pocket `depth` mm below z = 0, with upright walls from there up to `overshoot`.

    A flat tip's stops just above z = 0 instead, so it cannot cut through any stock.
    """
    if isinstance(profile, Round):
        return _rounded_solid(outline, depth, profile, overshoot)
    if profile.tip:
        # The face must cross the upright walls halfway up, or their short sides would leave slivers.
        return _flat_tip_solid(outline, depth, profile, top=_SINK)
    return vee_solid(outline, depth, profile, overshoot)


def sloping_surface(outline: Outline, depth: float, profile: Vee, stock: float, shortest: float) -> Mesh:
    """Return a V pocket's walls and floor alone, open at z = `stock`, with no edge under `shortest` mm."""
    top = stock or 1.0
    solid = (_flat_tip_solid if profile.tip else vee_solid)(outline, depth + _SINK, profile, top)
    vertices, triangles = without_short_edges(to_mesh(solid), shortest)
    heights = vertices[triangles, 2]
    # The lid goes, and so do the upright walls unless there is stock for them to pass through.
    is_dropped = (heights > top - 1e-6).all(axis=1) if stock else (heights > 0).any(axis=1)
    vertices[vertices[:, 2] < 0, 2] += _SINK
    return Mesh(vertices, triangles[~is_dropped])


def _flat_tip_solid(outline: Outline, depth: float, profile: Vee, top: float) -> Manifold:
    """Return a flat-tipped bit's pocket: its walls, closed by a floor below and by a lid at `top`."""
    vertices, triangles = without_short_edges(flat_tip_walls(outline, depth, profile), _SHORTEST_EDGE)
    if not len(triangles):
        return Manifold()
    loops = [np.array(loop) for loop in open_loops(triangles)]
    brims = [loop[::-1] for loop in loops if vertices[loop[0], 2] == 0]
    floors = [loop for loop in loops if vertices[loop[0], 2] < 0]
    vertices[:, 2] = np.maximum(vertices[:, 2] - _SINK, -depth)
    vertices, triangles = _with_lid(Mesh(vertices, triangles), brims, top)
    if floors:
        floor = triangles_within([vertices[loop, :2] for loop in floors])
        triangles = np.concatenate([triangles, np.concatenate(floors)[floor[:, ::-1]]])
    return to_solid(Mesh(vertices, triangles))


def _with_lid(pocket: Mesh, brims: list[Ints], top: float) -> Mesh:
    """Close a pocket's surface with upright walls, and a lid at the height `top`.

    `brims` are the loops of vertices round its openings, and run clockwise round holes.
    """
    brim, rings = np.concatenate(brims), [pocket.vertices[loop, :2] for loop in brims]
    above = np.column_stack([pocket.vertices[brim, :2], np.full(len(brim), top)])
    lid = len(pocket.vertices) + np.arange(len(brim))
    triangles = [pocket.triangles, np.append(brim, lid)[walls(rings)], lid[triangles_within(rings)]]
    return Mesh(np.concatenate([pocket.vertices, above]), np.concatenate(triangles))


def _rounded_solid(outline: Outline, depth: float, profile: Round, overshoot: float) -> Manifold:
    """Return a ball mill's pocket: one with 45 degree walls, whose depths are bent to the ball's curve."""
    radius, sweep = profile.radius, profile.sweep(depth)
    angles, radii = np.linspace(sweep, 0, _CHORDS + 1), radius * arc_swell(sweep, _CHORDS)
    insets = np.maximum.accumulate(radius * np.sin(sweep) - radii * np.sin(angles))
    depths = np.minimum(depth - radius + radii * np.cos(angles), depth)
    mesh = to_mesh(vee_solid(outline, insets[-1] + _SINK, Vee(90), overshoot))
    for inset in insets[1:-1].tolist():
        mesh = sliced(mesh, -inset - _SINK)
    vertices = mesh.vertices.copy()
    below = vertices[:, 2] < 0
    vertices[below, 2] = -np.interp(-vertices[below, 2] - _SINK, insets, np.maximum(depths, _SINK))
    return to_solid(without_short_edges(Mesh(vertices, mesh.triangles)))


def vee_solid(outline: Outline, depth: float, profile: Vee, overshoot: float) -> Manifold:
    """Return a pointed V-bit's pocket, built from the outline's medial axis. See `sloping_solid`."""
    axis = medial_axis(outline)
    if not axis.rings:
        return Manifold()
    vertices = axis.nodes * [1, 1, -1 / profile.spread] - [0, 0, _SINK]
    solid = to_solid(_with_lid(Mesh(vertices, _vee_walls(axis)[:, ::-1]), axis.rings, overshoot))
    if axis.widest / profile.spread > depth + _SINK:
        solid = solid.trim_by_plane((0, 0, 1), -depth)
    return to_solid(without_short_edges(to_mesh(solid)))


def _vee_walls(axis: MedialAxis) -> Ints:
    """Return triangles (T, 3) on the axis's nodes: a fan at each inward corner, and a plane on each side."""
    at_corner = axis.sites[:, 0] == axis.sites[:, 1]
    triangles = [np.column_stack([axis.sites[at_corner, 0], axis.links[at_corner]])]
    # A side's wall is bounded by the side, and by its ridge: the chain of links that have it on their left.
    ridges: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
    for first, last, start, end in np.hstack([axis.sites, axis.links])[~at_corner].tolist():
        ridges[first, last][start] = end
    for side, following in ridges.items():
        ridge = [min(following.keys() - following.values())]
        while ridge[-1] in following:
            ridge.append(following.pop(ridge[-1]))
        wall = np.array(list(dict.fromkeys([*side, *ridge])))
        triangles.append(wall[triangles_within([axis.nodes[wall, :2]])])
    return np.concatenate(triangles)
