"""The shapes with faces all alike that some flats could be, each in the proportions that suit them best."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import numpy as np
from scipy.optimize import least_squares

from fab._base.arrays import Floats
from fab._base.errors import InputError
from fab._measure.models.face_sets import ASKEW, ring_axes
from fab._shapes.catalog import CATALOG, build_shape, cached_shape, find_shape, kind_and_count
from fab._shapes.customising import proportions_of, stretches
from fab._shapes.shape import Shape

_USUAL = 0.002  # of a proportion; within this it is the usual one, whose odds are stored
_STARTS = 5


def isohedra_like(normals: Floats) -> Iterator[Shape]:
    """Those with the same angles between their faces as there are between the unit `normals` (n, 3)."""
    cosines = np.sort(normals @ normals.T, axis=1)
    if np.ptp(cosines, axis=0).max() > 4 * ASKEW or np.linalg.norm(normals.mean(axis=0)) > ASKEW:
        return
    leans = [float(np.abs(normals @ axis).mean()) for axis in ring_axes(normals)]
    leans = [lean for lean in leans if ASKEW < lean < 1 - ASKEW]
    for usual in _isohedra(len(normals)):
        for stretch in [_stretch(usual, lean) for lean in leans] if stretches(usual) else [1.0]:
            with suppress(InputError):
                yield _fitted(usual, stretch, cosines.mean(axis=0))


def tidied(usual: Shape, measures: dict[str, float], stretch: float = 1.0) -> Shape:
    """`usual` with these proportions in round figures. Raises `InputError` if it is no die."""
    rounded = []
    for key, default in usual.proportions:
        number = measures.get(key, default)
        rounded.append(
            (key, default if abs(number - default) < _USUAL * (default or 5) else round(number, 3))
        )
    stretch = 1.0 if abs(stretch - 1) < _USUAL else round(stretch, 3)
    return cached_shape(*kind_and_count(usual.name), tuple(rounded), stretch)


@cache
def _isohedra(sides: int) -> list[Shape]:
    """A family comes last, since its smallest members are also a cube, a rhombohedron or an octahedron."""
    rows = sorted(CATALOG.items(), key=lambda each: each[1].is_family)
    kinds = [
        kind
        for kind, row in rows
        if sides in row.counts
        and kind != "rounded-cube"
        and not any(p.unit for p in row.proportions_for(sides))
    ]
    return [find_shape(f"{kind}:{sides}" if CATALOG[kind].is_family else kind) for kind in kinds]


def _stretch(usual: Shape, lean: float) -> float:
    """The one that makes `lean` the part of each face's normal that lies along the axis."""
    axis = usual.solid.vertices[0] if usual.axis is None else usual.axis
    usual_lean = abs(usual.solid.normals[0] @ axis) / np.linalg.norm(axis)
    return float(np.tan(np.arcsin(usual_lean)) / np.tan(np.arcsin(lean)))


def _fitted(usual: Shape, stretch: float, cosines: Floats) -> Shape:
    """`cosines` are those from one face to every face, sorted, which no turn of the die changes."""
    free = [each for each in proportions_of(usual) if each.key == "skew" or not stretches(usual)]
    if not free:
        return tidied(usual, {}, stretch)
    keys = [each.key for each in free]

    def misses(numbers: Floats) -> Floats:
        measures = tuple(zip(keys, numbers.tolist(), strict=True))
        try:
            normals = build_shape(*kind_and_count(usual.name), measures, stretch).solid.normals
        except InputError:
            return np.ones(len(cosines))
        return np.asarray(np.sort(normals @ normals[0]) - cosines)

    least, most = np.array([(each.least, each.most) for each in free]).T
    grid = np.stack(np.meshgrid(*np.linspace(least, most, _STARTS + 2)[1:-1].T), axis=-1).reshape(
        -1, len(free)
    )
    fits = []
    for start in sorted(grid, key=lambda numbers: np.linalg.norm(misses(numbers)))[:3]:
        fits.append(
            least_squares(misses, start, bounds=(least, most), method="dogbox", xtol=1e-5, max_nfev=8)
        )
        if not 1e-4 < np.abs(fits[-1].fun).max() < 0.2:  # it is exact, or hopeless
            break
    best = min(fits, key=lambda fit: fit.cost)
    return tidied(usual, dict(zip(keys, best.x.tolist(), strict=True)), stretch)
