"""Finds the stretches of a polyline that are arcs of a circle."""

import cmath
import math
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from fab._base.arrays import Bools, Floats, Ints, expand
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


def fit_arcs(points: Floats, tolerance: float, fixed: Bools | None = None) -> Arcs:
    """Split a polyline (n, 2) into lines and arcs within `tolerance`. The `fixed` points stay corners."""
    places = points[:, 0] + 1j * points[:, 1]
    steps = np.diff(places)
    is_corner = np.ones(len(places), dtype=np.bool_)
    is_corner[1:-1] = np.abs(np.angle(steps[1:] * steps[:-1].conj())) > _CORNER
    if fixed is not None:
        is_corner |= fixed
    centres, turns = np.zeros(len(places), dtype=np.complex128), np.zeros(len(places))
    corners = np.flatnonzero(is_corner)
    first, last = corners[:-1], corners[1:]
    while (long := last - first > 1).any():
        first, last = first[long], last[long]
        centre, turn, fits, worst = _fit_stretches(places, first, last, tolerance)
        centres[first[fits]], turns[first[fits]] = centre[fits], turn[fits]
        is_corner[worst[~fits]] = True
        first = np.concatenate([first[~fits], worst[~fits]])
        last = np.concatenate([worst[~fits], last[~fits]])
    corners = np.flatnonzero(is_corner)
    return Arcs(corners, centres[corners[:-1]], turns[corners[:-1]])


def _fit_stretches(
    places: NDArray[np.complex128], first: Ints, last: Ints, tolerance: float
) -> tuple[NDArray[np.complex128], Floats, Bools, Ints]:
    """Fit a circle to each stretch of the complex `places` from `first` to `last`. Return its centre, its
    turn, whether it fits, and the point at which to split it if not.
    """
    counts = last - first
    owner, place = expand(counts)
    starts, index = np.flatnonzero(place == 0), first[owner] + place

    def total(values: Floats) -> Floats:
        """Return the sum of the samples' values within each stretch."""
        return np.add.reduceat(values.sum(axis=0), starts)

    def greatest(values: Floats) -> Floats:
        """Return the greatest of the samples' values within each stretch."""
        return np.maximum.reduceat(np.atleast_2d(values).max(axis=0), starts)

    chord, middle = places[last] - places[first], (places[first] + places[last]) / 2
    chord[np.abs(chord) < 1e-9] = 1e-9
    half = np.abs(chord) / 2
    # Each point, and the middle of the side after it, in the frame of its stretch's chord.
    samples = np.stack([places[index], (places[index] + places[index + 1]) / 2])
    local = (samples - middle[owner]) * (chord.conj() / (2 * half))[owner]
    # There the circle is x2 + y2 - 2 lift y = half2, so the centre's `lift` follows by least squares.
    rise, power = local.imag, np.abs(local) ** 2 - half[owner] ** 2
    lift = total(power * rise) / np.maximum(2 * total(rise**2), 1e-30)
    radius = np.hypot(lift, half)
    misses = np.abs(np.abs(local - 1j * lift[owner]) - radius[owner])
    side, bulge = np.sign(total(rise)), greatest(np.abs(rise))
    is_straight = (bulge < _STRAIGHT) & (greatest(np.abs(local[0].real)) < half + _STRAIGHT)
    is_close = (greatest(misses) < tolerance) & (greatest(-rise * side[owner]) < tolerance)
    is_shallow = (lift * side < 0) & (bulge < _MOST_BULGE * 2 * half)
    is_sizeable = (2 * half > _LEAST_CHORD) & (_RADII[0] < radius) & (radius < _RADII[1])
    is_arc = ~is_straight & is_close & is_shallow & is_sizeable
    badness = np.where(index == first[owner], -1, misses[0] + 1e-3 * np.abs(local[0].imag))
    worst = np.maximum.reduceat(np.where(badness == greatest(badness)[owner], index, 0), starts)
    centre = middle + 1j * lift * chord / (2 * half)
    return centre, np.where(is_arc, -2 * side * np.arcsin(half / radius), 0.0), is_straight | is_arc, worst


def circle_of(ring: Floats, tolerance: float) -> tuple[complex, float] | None:
    """Return the centre and the equal-area radius of a ring (n, 2) that is a circle, or else None."""
    places = ring[:, 0] + 1j * ring[:, 1]
    after = np.roll(places, -1)
    areas = (places.conj() * after).imag / 2
    centre = complex(areas @ (places + after) / 3 / areas.sum())
    radius = float(np.sqrt(abs(areas.sum()) / np.pi))
    misses = np.abs(np.abs(np.concatenate([places, (places + after) / 2]) - centre) - radius)
    return (centre, radius) if len(ring) > 7 and misses.max() < tolerance else None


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
