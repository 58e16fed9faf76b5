"""Areas and moves as SVG path data, seen from above: in millimetres, with Y down."""

from collections.abc import Iterable

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats

_TOLERANCE = 0.002  # mm; well under a pixel, and it spares the page most of an arc's chords
_MARGIN = 0.04  # of a picture's side


def area_data(area: BaseGeometry) -> str:
    """Return an area's rings as SVG path data, to be filled by the even-odd rule."""
    rings = shapely.get_rings(shapely.get_parts(area))
    return "".join(f"{_line_data(ring)}Z" for ring in rings)


def moves_data(ends: Floats) -> str:
    """Return moves (n, 2, 3) as SVG path data. A plunge has no length, so round caps show a dot."""
    flat = ends[:, :, :2]
    breaks = np.flatnonzero((flat[1:, 0] != flat[:-1, 1]).any(axis=1)) + 1
    runs: Iterable[Floats] = np.split(flat, breaks) if len(flat) else ()
    lines = (shapely.LineString(np.vstack([run[0, 0], run[:, 1]])) for run in runs)
    return "".join(_line_data(line.simplify(_TOLERANCE, preserve_topology=False) or line) for line in lines)


def box_round(area: BaseGeometry) -> list[float]:
    """Return a square SVG `viewBox` around an area, with a margin."""
    left, bottom, right, top = area.bounds
    side = max(right - left, top - bottom) * (1 + 2 * _MARGIN)
    return [round(each, 3) for each in ((left + right - side) / 2, -(bottom + top + side) / 2, side, side)]


def _line_data(line: BaseGeometry) -> str:
    return "M" + "L".join(f"{x:.3f} {-y:.3f}" for x, y in shapely.get_coordinates(line).tolist())
