"""Compares the hull that a die really lands on with the sharp blank that the stored gains are of."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fab._base.arrays import Floats, Ints, unit
from fab._mass.bias.sensitivity import sensitivities
from fab._mass.rolling.hull import Hull, roughness_height
from fab._shapes.shape import Shape

UNLIKE_EDGES = "its edges and corners are not all alike"

_TILTS = np.linspace(0, 1, 13)  # shares of the turn from one face to the next
_LEAST_BARRIER = 0.3  # of the sharp blank's; `benchmarks/blunt_edges.py` measures the gains down to this
_LEAST_FOOTPRINT = 0.85  # of what a rounding with the same barrier leaves
_UNEVEN_EDGES = 0.02  # a squash as deep as the edges' difference may change the odds by this much
_CORNERS_OVER_EDGES = 5  # a corner meets the table less often, so it may differ by more
_SLANT_OVER_EDGES = 2  # a slanting face is as high on one side as it is low on the other
_NOT_FLAT = "it does not lie flat on its faces"


class HullFit(NamedTuple):
    """`barrier` is how far the centre rises to tip the die over an edge, as a share of the sharp blank's.

    `mismatch` says why the stored gains do not hold for this hull, or is "" if they do.
    """

    barrier: float
    mismatch: str


class _RestingEdges(NamedTuple):
    """Each edge of each face that a shape rests on, with the face beyond it. Alike edges share a `kind`."""

    faces: Ints
    beyond: Ints
    kinds: Ints


def fit_hull(
    shape: Shape, scale: float, normals: Floats, sharp: Hull, hull: Hull, hull_error: float = 0.0
) -> HullFit:
    """Measure how far a die's real `hull` is from its `sharp` blank, whose faces have these `normals` (n, 3).

    Both hulls are in mm about the blank's centre, in the shape's frame. `scale` is mm to the shape's unit.
    `hull_error` is how many mm the edges of `hull` may be from those of the real die.
    """
    edges = _resting_edges(shape)
    down, beyond = normals[edges.faces], normals[edges.beyond]
    cosines = (down * beyond).sum(axis=1, keepdims=True)
    outward, angles = unit(beyond - down * cosines), np.arccos(cosines) * _TILTS
    tilted = np.cos(angles)[..., None] * down[:, None] + np.sin(angles)[..., None] * outward[:, None]
    heights, sharp_heights = (
        each.reach(tilted.reshape(-1, 3)).reshape(angles.shape) for each in (hull, sharp)
    )
    barrier = min(_total_rise(heights) / _total_rise(sharp_heights), 1.0)

    give = roughness_height(float(sharp_heights.mean()))
    footprints, sharp_footprints = (
        np.bincount(edges.faces, each.footprint(down, outward, give)) for each in (hull, sharp)
    )
    if (footprints < _LEAST_FOOTPRINT * barrier * sharp_footprints).any():
        return HullFit(barrier, _NOT_FLAT)
    _, to_squash, _ = sensitivities(shape)
    allowed = _UNEVEN_EDGES * scale / max(float(np.abs(to_squash).max()), 1.0) + hull_error
    if barrier < _LEAST_BARRIER:
        mismatch = "little is left of its edges"
    elif not _is_finished_alike(shape, allowed, sharp, hull, sharp_heights - heights):
        mismatch = UNLIKE_EDGES
    elif _worst_slant(shape, normals) * scale > _SLANT_OVER_EDGES * allowed:
        mismatch = "one of its faces lies askew"
    else:
        return HullFit(barrier, "")
    has_raised_marks = (heights[:, 0] - sharp_heights[:, 0]).max() > give
    return HullFit(barrier, _NOT_FLAT if has_raised_marks else mismatch)


def _is_finished_alike(shape: Shape, allowed: float, sharp: Hull, hull: Hull, edge_losses: Floats) -> bool:
    """Whether alike edges have lost alike, to within `allowed` mm. `edge_losses` is (edges, tilts)."""
    places = sorted({at for face in shape.resting for at in shape.solid.faces[face]})
    corners, degrees = shape.solid.vertices[places], [len(shape.solid.vertex_faces[at]) for at in places]
    corner_losses = sharp.reach(unit(corners)) - hull.reach(unit(corners))
    corner_kinds = _number_equal_rows(np.column_stack([np.linalg.norm(corners, axis=1), degrees]))
    return (
        _widest_spread(edge_losses, _resting_edges(shape).kinds) <= allowed
        and _widest_spread(corner_losses, corner_kinds) <= _CORNERS_OVER_EDGES * allowed
    )


def _worst_slant(shape: Shape, normals: Floats) -> float:
    """Return how far, at unit scale, a face's slant moves its furthest corner. A squash is no slant."""
    solid, faces = shape.solid, list(shape.resting)
    usual, measured = solid.normals[faces], normals[faces]
    squashed = unit(usual @ np.linalg.lstsq(usual, measured)[0])
    corners = solid.vertices[list(solid.faces[faces[0]])] - usual[0] * solid.offsets[faces[0]]
    return float(np.linalg.norm(measured - squashed, axis=1).max() * np.linalg.norm(corners, axis=1).max())


def _total_rise(heights: Floats) -> float:
    """Add up how far the centre rises over each edge, given its `heights` (edges, tilts)."""
    return float((heights.max(axis=1) - heights[:, 0]).sum())


def _widest_spread(lengths: Floats, kinds: Ints) -> float:
    """Return the greatest difference between two rows of `lengths` that are of one kind."""
    return max(float(np.ptp(lengths[kinds == kind], axis=0).max()) for kind in range(kinds.max() + 1))


def _number_equal_rows(measures: Floats) -> Ints:
    """Give each row a number from 0, the same for rows that are equal."""
    rows = [tuple(row) for row in measures.round(5).tolist()]
    numbers = {row: number for number, row in enumerate(dict.fromkeys(rows))}
    return np.array([numbers[row] for row in rows])


@lru_cache(maxsize=64)
def _resting_edges(shape: Shape) -> _RestingEdges:
    """List the edges over which the shape can tip, and number those that are alike."""
    solid = shape.solid
    start, end, faces, beyond = solid.directed_edges
    measures = np.column_stack(
        [
            solid.offsets[faces],
            solid.offsets[beyond],
            (solid.normals[faces] * solid.normals[beyond]).sum(axis=1),
            np.linalg.norm(solid.vertices[start] - solid.vertices[end], axis=1),
        ]
    )
    is_rested_on = np.array([face in shape.resting for face in faces.tolist()])
    return _RestingEdges(
        faces[is_rested_on], beyond[is_rested_on], _number_equal_rows(measures[is_rested_on])
    )
