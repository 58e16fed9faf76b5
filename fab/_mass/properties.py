"""The mass figures that a build or a check reports."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fab._base.arrays import Floats, Vector, as_vector
from fab._mass.materials import Material
from fab._mass.moments import Moments

_NO_DIRECTION_UM = 0.005


@dataclass(frozen=True)
class Mass:
    """A die's mass figures. Vectors are in the file's frame, from the blank's centre."""

    volume_mm3: float
    mass_g: float
    material: str
    density_g_cm3: float
    centroid_um: Vector
    centroid_shift_um: float
    shift_towards: str | None
    inertia_g_mm2: tuple[Vector, Vector, Vector]
    principal_moments_g_mm2: Vector
    inertia_spread_ppm: float


def mass_report(
    volume: float, weighted: Moments, material: Material, directions: Floats, names: Sequence[str]
) -> Mass:
    """Return the figures of a die. `weighted` counts each part by its density relative to `material`.

    The moments are about the blank's centre. The shift gets the name of whichever of the unit `directions`
    (n, 3) lies nearest to it.
    """
    grams = weighted * (material.density / 1000)
    centroid = weighted.centroid * 1000
    shift = float(np.linalg.norm(centroid))
    principal = np.linalg.eigvalsh(grams.inertia).astype(np.float64)
    x, y, z = (as_vector(row, 9) for row in grams.inertia)
    return Mass(
        volume_mm3=round(volume, 6),
        mass_g=round(grams.total, 9),
        material=material.name,
        density_g_cm3=material.density,
        centroid_um=as_vector(centroid, 4),
        centroid_shift_um=round(shift, 4),
        shift_towards=names[int((directions @ centroid).argmax())] if shift > _NO_DIRECTION_UM else None,
        inertia_g_mm2=(x, y, z),
        principal_moments_g_mm2=as_vector(principal, 9),
        inertia_spread_ppm=round(float(np.ptp(principal) / principal.mean() * 1e6), 2),
    )
