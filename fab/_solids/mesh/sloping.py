"""Pockets with sloping or curved walls. Those of a flat tip and of a ball start from a pointed V-bit's."""

import numpy as np
from manifold3d import Manifold

from fab._base.arrays import Floats, Mesh
from fab._die.regions import Round, Vee
from fab._outline.medial import split_at
from fab._outline.offsets import opened
from fab._outline.outline import Outline
from fab._outline.skeleton import carving_links
from fab._solids.mesh.blanks import arc_swell
from fab._solids.mesh.manifolds import to_mesh, to_solid, union
from fab._solids.mesh.vee import SINK, vee_solid, without_short_edges

_CIRCLE = np.exp(2j * np.pi * (np.arange(32) + 0.3) / 32)
_SHY = 0.0007  # mm by which a cone keeps from the walls, so that the two cross rather than graze
_RAGGED = 0.001  # mm
_CHORDS = 6  # in a ball's wall


def sloping_solid(outline: Outline, depth: float, profile: Vee | Round, overshoot: float) -> Manifold:
    """The pocket below z = 0, with upright walls from there to `overshoot`."""
    if isinstance(profile, Round):
        return _rounded_solid(outline, depth, profile, overshoot)
    return (_tipped_solid if profile.tip else vee_solid)(outline, depth, profile, overshoot)


def sloping_surface(outline: Outline, depth: float, profile: Vee, stock: float, shortest: float) -> Mesh:
    """Its walls and floor alone, open at z = `stock`, with edges under `shortest` mm collapsed."""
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
    """The union leaves the rim ragged by a fraction of a micron, so it is cut level just below."""
    solid = _tipped_solid(outline, depth + _RAGGED, profile, 1.0).trim_by_plane((0, 0, -1), _RAGGED)
    vertices, triangles = without_short_edges(to_mesh(solid), shortest)
    is_lid = (vertices[triangles, 2] > -_RAGGED - 1e-9).all(axis=1)
    return Mesh(vertices + np.array([0, 0, _RAGGED]), triangles[~is_lid])


def _tipped_solid(outline: Outline, depth: float, profile: Vee, overshoot: float) -> Manifold:
    """Where the bit reaches its depth, a plain V pocket. Elsewhere, the bit itself from place to place."""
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
        circles = [(complex(x, y) + (radius - _SHY) * _CIRCLE, max(z, -depth)) for radius, z in rings]
        return np.concatenate(
            [np.column_stack([circle.real, circle.imag, np.full(len(circle), z)]) for circle, z in circles]
        )

    rising = links[(clearances > flat) & (clearances < widest + _SHY)].tolist()
    deep = vee_solid(Outline.of_polygon(opened(outline.polygon, widest)), depth, profile, overshoot)
    solid = union([deep, *(Manifold.hull_points(np.concatenate([bit(*a), bit(*b)])) for a, b in rising)])
    return (
        solid
        if solid.is_empty()
        else to_solid(without_short_edges(to_mesh(solid.as_original().simplify(_SHY / 4))))
    )


def _rounded_solid(outline: Outline, depth: float, profile: Round, overshoot: float) -> Manifold:
    """A V pocket of 45 degree walls, whose depths are then bent to the ball's curve."""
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
    """The same surface, with edges along that height."""
    vertices, triangles = mesh
    is_above = (vertices[:, 2] > level)[triangles]
    crossed = is_above.any(axis=1) & ~is_above.all(axis=1)
    lone = (is_above[crossed] == (is_above[crossed].sum(axis=1) == 1)[:, None]).argmax(axis=1)
    tip, left, right = np.take_along_axis(triangles[crossed], (lone[:, None] + np.arange(3)) % 3, axis=1).T
    sides = np.sort(np.column_stack([tip, left, tip, right]).reshape(-1, 2), axis=1)
    edges, numbers = np.unique(sides, axis=0, return_inverse=True)
    start, end = vertices[edges[:, 0]], vertices[edges[:, 1]]
    added = start + (end - start) * ((level - start[:, 2]) / (end[:, 2] - start[:, 2]))[:, None]
    one, other = (numbers.reshape(-1, 2) + len(vertices)).T
    split = np.column_stack([tip, one, other, one, left, right, one, right, other]).reshape(-1, 3)
    return Mesh(np.concatenate([vertices, added]), np.concatenate([triangles[~crossed], split]))
