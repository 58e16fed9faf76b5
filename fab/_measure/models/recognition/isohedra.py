"""The shapes with faces all alike that some flats could be, each in the proportions that suit them best."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import numpy as np
from scipy.optimize import least_squares

from fab._base.arrays import Floats
from fab._base.errors import InputError
from fab._measure.models.recognition.face_sets import ASKEW, ring_axes
from fab._shapes.catalog import CATALOG, build_shape, cached_shape, find_shape, kind_and_count
from fab._shapes.customising import proportions_of, stretches
from fab._shapes.shape import Shape

_USUAL = 0.002  # of a proportion; within this it is the usual one, whose odds are stored
_STARTS = 5


def isohedra_like(normals: Floats) -> Iterator[Shape]:
    """Yield the shapes with the same angles between their faces as between the unit `normals` (n, 3)."""
    cosines = np.sort(normals @ normals.T, axis=1)
    if np.ptp(cosines, axis=0).max() > 4 * ASKEW or np.linalg.norm(normals.mean(axis=0)) > ASKEW:
        return
    leans = [float(np.abs(normals @ axis).mean()) for axis in ring_axes(normals)]
    leans = [lean for lean in leans if ASKEW < lean < 1 - ASKEW]
    for usual in _usual_isohedra(len(normals)):
        for stretch in [_stretch_for_lean(usual, lean) for lean in leans] if stretches(usual) else [1.0]:
            with suppress(InputError):
                yield _fit_proportions(usual, stretch, cosines.mean(axis=0))


def with_rounded_proportions(usual: Shape, measures: dict[str, float], stretch: float = 1.0) -> Shape:
    """Return `usual` with these proportions, in round figures. Raises an InputError if it is no die."""
    rounded = []
    for key, default in usual.proportions:
        number = measures.get(key, default)
        is_usual = abs(number - default) < _USUAL * (default or 5)
        rounded.append((key, default if is_usual else round(number, 3)))
    stretch = 1.0 if abs(stretch - 1) < _USUAL else round(stretch, 3)
    return cached_shape(*kind_and_count(usual.name), tuple(rounded), stretch)


@cache
def _usual_isohedra(sides: int) -> list[Shape]:
    """Return those with so many sides. Families come last, as their smallest members are other shapes too."""
    rows = sorted(CATALOG.items(), key=lambda each: each[1].is_family)
    return [
        find_shape(f"{kind}:{sides}" if row.is_family else kind)
        for kind, row in rows
        if sides in row.counts and kind != "rounded-cube"
        if not any(each.unit for each in row.proportions_for(sides))
    ]


def _stretch_for_lean(usual: Shape, lean: float) -> float:
    """Return the stretch that makes `lean` the part of each face's normal that lies along the axis."""
    axis = usual.solid.vertices[0] if usual.axis is None else usual.axis
    usual_lean = abs(usual.solid.normals[0] @ axis) / np.linalg.norm(axis)
    return float(np.tan(np.arcsin(usual_lean)) / np.tan(np.arcsin(lean)))


def _fit_proportions(usual: Shape, stretch: float, cosines: Floats) -> Shape:
    """Return `usual` in the proportions that best give the sorted `cosines` from one face to every face."""
    free = [each for each in proportions_of(usual) if each.key == "skew" or not stretches(usual)]
    if not free:
        return with_rounded_proportions(usual, {}, stretch)
    keys = [each.key for each in free]

    def errors(numbers: Floats) -> Floats:
        """Return how far the cosines of the shape with these proportions are from those measured."""
        measures = tuple(zip(keys, numbers.tolist(), strict=True))
        try:
            normals = build_shape(*kind_and_count(usual.name), measures, stretch).solid.normals
        except InputError:
            return np.ones(len(cosines))
        return np.asarray(np.sort(normals @ normals[0]) - cosines)

    least, most = np.array([(each.least, each.most) for each in free]).T
    grid = np.stack(np.meshgrid(*np.linspace(least, most, _STARTS + 2)[1:-1].T), axis=-1)
    fits = []
    for start in sorted(grid.reshape(-1, len(free)), key=lambda numbers: np.linalg.norm(errors(numbers)))[:3]:
        fits.append(
            least_squares(errors, start, bounds=(least, most), method="dogbox", xtol=1e-5, max_nfev=8)
        )
        if not 1e-4 < np.abs(fits[-1].fun).max() < 0.2:  # it is exact, or hopeless
            break
    best = min(fits, key=lambda fit: fit.cost)
    return with_rounded_proportions(usual, dict(zip(keys, best.x.tolist(), strict=True)), stretch)
