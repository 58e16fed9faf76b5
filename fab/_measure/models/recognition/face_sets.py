"""Sets of flats that could be the faces that a die rests on."""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from fab._base.arrays import Floats, Ints, cross, unit
from fab._measure.models.recognition.flats import FlatArea
from fab._shapes.catalog import MAX_FACES

ASKEW = 0.015  # radians by which a face may be turned from where its shape has it

_MOST_GROUPS = 14


def face_sets(flats: list[FlatArea]) -> list[list[FlatArea]]:
    """Return the sets of `flats` that are worth trying as a die's faces. All lists have the largest first.

    A die's faces carry its marks, and are alike in area and in their distance from its centre. Its
    chamfers and caps may match them in either, or be larger.
    """
    flats = [flat for flat in flats if flat.area > flats[0].area / 1000]
    areas, spans, offsets = np.array([(f.area, f.surface.outline.area, f.offset) for f in flats]).T
    ends = np.flatnonzero(areas > 1.05 * np.append(areas[1:], 0)) + 1
    marked = areas * [flat.is_marked for flat in flats]
    found = [
        np.flatnonzero(marked > marked.max() / 4),
        *(np.arange(end) for end in ends),
        *_runs_of_like_size(-spans, np.log(1.02)),
        *_runs_of_like_size(offsets, np.log(1.003)),
    ]
    for group, step in product(_runs_of_like_size(-spans, np.log(1.02), 1), (0.03, 0.003)):
        found += [group[inner] for inner in _runs_of_like_size(offsets[group], step, 1)]
    distinct = dict.fromkeys(tuple(sorted(places.tolist())) for places in found)
    return [[flats[place] for place in places] for places in distinct if 2 <= len(places) <= MAX_FACES]


def _runs_of_like_size(sizes: Floats, step: float, longest: int = 3) -> Iterator[Ints]:
    """Yield the indices of the first few groups of like `sizes`, alone and with up to `longest` in a row.

    Within a group, the logarithm of the size never jumps by `step`.
    """
    order = np.argsort(sizes, kind="stable")
    jumps = np.abs(np.diff(np.log(np.abs(sizes[order]) + 1e-300))) > step
    breaks = [0, *(np.flatnonzero(jumps) + 1).tolist(), len(order)][:_MOST_GROUPS]
    for first, last in combinations(range(len(breaks)), 2):
        if last - first <= longest:
            yield order[breaks[first] : breaks[last]]


def ring_axes(normals: Floats) -> list[Floats]:
    """Return each axis to which all the `normals` (n, 3) lean alike, one way or the other."""
    steps = normals[np.argsort(-(normals @ normals[0]))[1:7]] - normals[0]
    tried = [*np.linalg.eigh(normals.T @ normals)[1].T, *(cross(a, b) for a, b in combinations(steps, 2))]
    axes: list[Floats] = []
    for axis in (unit(each) for each in tried if each @ each > 1e-12):
        if np.ptp(np.abs(normals @ axis)) < ASKEW and all(abs(axis @ other) < 0.99 for other in axes):
            axes.append(axis)
    return axes


def rings_about(axis: Floats, flats: list[FlatArea]) -> list[list[FlatArea]]:
    """Group `flats`, given largest first, by their area and their lean to `axis`. The most area is first."""
    rises = np.arcsin(np.clip([flat.normal @ axis for flat in flats], -1, 1))
    areas, left = np.array([flat.area for flat in flats]), np.arange(len(flats))
    rings = []
    while len(left):
        is_alike = (np.abs(rises[left] - rises[left[0]]) < ASKEW / 3) & (areas[left] > 0.8 * areas[left[0]])
        rings.append([flats[place] for place in left[is_alike]])
        left = left[~is_alike]
    return sorted(rings, key=lambda ring: -sum(flat.area for flat in ring))
