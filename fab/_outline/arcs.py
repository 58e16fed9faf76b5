"""Finds the stretches of a polyline that are arcs of a circle."""

import cmath
import math
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from fab._base.arrays import Floats, Ints
from fab._outline.contours import Contour
from fab._outline.outline import Outline

_CORNER = 0.6  # radians; no arc runs through a sharper turn
_STRAIGHT = 0.0005  # mm
_RADII = (0.03, 200.0)  # mm; controls misjudge smaller arcs, and larger ones are all but straight
_LEAST_CHORD = 0.03  # mm
_MOST_BULGE = 0.4  # of the chord, which keeps an arc well short of a half turn


class Arcs(NamedTuple):
    """Piece i runs from point `corners[i]` to the next of those. A straight one has a `turn` of zero.

    `centres` are complex. `turns` are in radians, anticlockwise.
    """

    corners: Ints
    centres: NDArray[np.complex128]
    turns: Floats


def fit_arcs(points: Floats, tolerance: float, fixed: NDArray[np.bool_] | None = None) -> Arcs:
    """Split a polyline (n, 2) into lines and arcs within `tolerance`. The `fixed` points stay corners."""
    places = points[:, 0] + 1j * points[:, 1]
    steps = np.diff(places)
    is_corner = np.ones(len(places), dtype=np.bool_)
    is_corner[1:-1] = np.abs(np.angle(steps[1:] * steps[:-1].conj())) > _CORNER
    is_corner |= False if fixed is None else fixed
    centres, turns = np.zeros(len(places), dtype=np.complex128), np.zeros(len(places))
    corners = np.flatnonzero(is_corner)
    first, last = corners[:-1], corners[1:]
    while (long := last - first > 1).any():
        first, last = first[long], last[long]
        centre, turn, fits, worst = _fit_stretches(places, first, last, tolerance)
        centres[first[fits]], turns[first[fits]] = centre[fits], turn[fits]
        is_corner[worst[~fits]] = True
        first, last = (
            np.concatenate([first[~fits], worst[~fits]]),
            np.concatenate([worst[~fits], last[~fits]]),
        )
    corners = np.flatnonzero(is_corner)
    return Arcs(corners, centres[corners[:-1]], turns[corners[:-1]])


def _fit_stretches(
    places: NDArray[np.complex128], first: Ints, last: Ints, tolerance: float
) -> tuple[NDArray[np.complex128], Floats, NDArray[np.bool_], Ints]:
    """Fit a circle to each stretch of the complex `places` from `first` to `last`. Return its centre, its
    turn, whether it fits, and the point at which to split it if not.
    """
    counts = last - first
    starts, owner = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts)
    index = np.arange(len(owner)) - starts[owner] + first[owner]
    chord = places[last] - places[first]
    chord[np.abs(chord) < 1e-9] = 1e-9
    half = np.abs(chord) / 2
    # In each chord's own frame, the circle is x2 + y2 - 2 k y = half2, so k follows by least squares.
    ends = np.stack([places[index], (places[index] + places[index + 1]) / 2])
    local = (ends - ((places[first] + places[last]) / 2)[owner]) * (chord.conj() / (2 * half))[owner]
    rise, power = local.imag, np.abs(local) ** 2 - half[owner] ** 2
    lift = np.add.reduceat((power * rise).sum(axis=0), starts) / np.maximum(
        2 * np.add.reduceat((rise**2).sum(axis=0), starts), 1e-30
    )
    radius = np.hypot(lift, half)
    misses = np.abs(np.abs(local - 1j * lift[owner]) - radius[owner])
    side = np.sign(np.add.reduceat(rise.sum(axis=0), starts))
    bulge = np.maximum.reduceat(np.abs(rise).max(axis=0), starts)
    is_straight = (bulge < _STRAIGHT) & (
        np.maximum.reduceat(np.abs(local[0].real), starts) < half + _STRAIGHT
    )
    is_arc = (
        ~is_straight
        & (np.maximum.reduceat(misses.max(axis=0), starts) < tolerance)
        & (
            np.maximum.reduceat(
                -rise.min(axis=0) * (side[owner] > 0) + rise.max(axis=0) * (side[owner] < 0), starts
            )
            < tolerance
        )
        & (lift * side < 0)
        & (bulge < _MOST_BULGE * 2 * half)
        & (2 * half > _LEAST_CHORD)
        & (_RADII[0] < radius)
        & (radius < _RADII[1])
    )
    badness = np.where(index == first[owner], -1, misses[0] + 1e-3 * np.abs(local[0].imag))
    worst = np.maximum.reduceat(
        np.where(badness == np.maximum.reduceat(badness, starts)[owner], index, 0), starts
    )
    centre = (places[first] + places[last]) / 2 + 1j * lift * chord / (2 * half)
    return centre, np.where(is_arc, -2 * side * np.arcsin(half / radius), 0.0), is_straight | is_arc, worst


def circle_of(ring: Floats, tolerance: float) -> tuple[complex, float] | None:
    """Return the centre and the equal-area radius of a ring (n, 2) that is a circle, or else None."""
    places = ring[:, 0] + 1j * ring[:, 1]
    after = np.roll(places, -1)
    areas = (places.conj() * after).imag / 2
    centre = complex(areas @ (places + after) / 3 / areas.sum())
    radius = float(np.sqrt(abs(areas.sum()) / np.pi))
    strays = np.abs(np.abs(np.concatenate([places, (places + after) / 2]) - centre) - radius)
    return (centre, radius) if len(ring) > 7 and strays.max() < tolerance else None


def arc_parts(outline: Outline, tolerance: float) -> list[list[Contour]]:
    """Return each part's outer contour and then its holes, as lines and arcs that `arc_middle` knows."""
    parts = ((part.exterior, *part.interiors) for part in outline.polygon.geoms)
    return [[_arc_contour(shapely.get_coordinates(ring), tolerance) for ring in rings] for rings in parts]


def _arc_contour(ring: Floats, tolerance: float) -> Contour:
    """Return a closed ring (n, 2) as cubic segments, each standing for one fitted line or arc."""
    corners, _, turns = fit_arcs(ring, tolerance)
    ends = ring[corners] @ [1, 1j]
    start, end = ends[:-1], ends[1:]
    handles = (end - start) / (3 * np.cos(turns / 4) ** 2)
    poles = [start, start + handles * np.exp(-0.5j * turns), end - handles * np.exp(0.5j * turns), end]
    return np.column_stack(poles).view(np.float64).reshape(-1, 4, 2)


def arc_middle(segment: Floats) -> Floats | None:
    """Return the midpoint of a cubic (4, 2) that stands for an arc, or None for any other cubic."""
    start, first, second, end = (segment @ [1, 1j]).tolist()
    half_turn = cmath.phase((end - start) / (first - start)) if first != start else 0.0
    handle = (end - start) / (3 * math.cos(half_turn / 2) ** 2)
    misses = (
        first - start - handle * cmath.exp(-1j * half_turn),
        end - second - handle * cmath.exp(1j * half_turn),
    )
    middle = (start + 3 * first + 3 * second + end) / 8
    return np.array([middle.real, middle.imag]) if max(map(abs, misses)) < 1e-10 else None
