"""Tells the blunt d4 and d8 and the ball-cornered d6 from the pointed dice that have the same faces."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull

from fab._base.arrays import Floats, doubled_areas, unit
from fab._base.errors import InputError
from fab._shapes.catalog import cached_shape, find_shape
from fab._shapes.curved import ball_reach
from fab._shapes.customising import proportions_of
from fab._shapes.shape import Shape

BLUNTED = {
    "tetrahedron": "truncated-tetrahedron",
    "octahedron": "truncated-octahedron",
    "cube": "rounded-cube",
}

# In inradii: what the points lose beyond what the edges' finish takes, and how far they may differ.
_LEAST_LOSS = 0.035
_EVEN = 0.05
# A cut's area over its depth squared: with sharp edges, and with rounded ones. A ball's facet has less.
_FULL_FLAT, _LEAST_FLAT = 0.3, 0.05
_SAME_REACH = 0.004


class Points(NamedTuple):
    """`clip` is what flat cuts take off the points of a die that is no blunt shape, such as a tall d8."""

    shape: Shape
    clip: float = 0.0


def measure_points(
    pointed: Shape, inradius: float, hull: ConvexHull, rotation: Floats, centre: Floats, is_chamfered: bool
) -> Points:
    """`pointed` lies on the die's faces when scaled by `inradius`, turned and moved to `centre`."""
    if pointed.name not in BLUNTED:
        return Points(pointed)
    corners = (hull.points[hull.vertices] - centre) @ rotation / inradius
    tips = pointed.solid.vertices
    middles = tips[np.array(pointed.solid.edges)[:, :2]].mean(axis=1)
    reaches, edge_reaches = np.linalg.norm(tips, axis=1), np.linalg.norm(middles, axis=1)
    reach, edge_reach = float(reaches.mean()), float(edge_reaches.mean())
    edges_lost = edge_reach - float((corners @ unit(middles).T).max(axis=0).mean())
    rim = max(-edges_lost, 0.0) / edge_reach
    lost = reaches + rim - (corners @ unit(tips).T).max(axis=0)
    # A point loses more than an edge does, and more to rounding than to a chamfer.
    by_finish = max(edges_lost, 0.0) * (
        reach / edge_reach if is_chamfered else (reach - 1) / (edge_reach - 1)
    )
    areas = np.linalg.norm(doubled_areas(hull.points[hull.simplices]), axis=1) / 2 / inradius**2
    flats = areas @ (hull.equations[:, :3] @ rotation @ unit(tips).T > 1 - 1e-6)
    is_cut, is_cut_clean = (bool((flats > least * lost**2).all()) for least in (_LEAST_FLAT, _FULL_FLAT))
    loss = max(float(lost.mean()), 0.0)
    if pointed is pointed.usual and np.ptp(lost) < _EVEN and loss > by_finish + _LEAST_LOSS:
        if pointed.name == "cube" and not (flats > lost**2).any():
            return Points(_ball_cornered(reach - loss) or pointed)
        if pointed.name != "cube" and is_cut and (blunt := _cut(pointed, loss)):
            return Points(blunt)
    return Points(pointed, loss * inradius if is_cut_clean else 0.0)


def _cut(pointed: Shape, loss: float) -> Shape | None:
    """Its `cut` is as on a die of the usual size."""
    cut = round(loss * pointed.scale_for(pointed.size.usual or 1.0), 1)
    try:
        return cached_shape(BLUNTED[pointed.name], pointed.sides, (("cut", cut),), 1.0)
    except InputError:
        return None


def _ball_cornered(reach: float) -> Shape | None:
    """The roundest serves for dice that are rounder still."""
    usual = find_shape(BLUNTED["cube"])
    (corner,) = proportions_of(usual)
    if abs(reach - ball_reach(corner.default)) < _SAME_REACH:
        return usual
    if reach > ball_reach(corner.least) + _SAME_REACH:
        return None
    offered = np.arange(corner.least, corner.most + 0.01, 0.05).round(2).tolist()
    nearest = min(offered, key=lambda each: abs(ball_reach(each) - reach))
    return cached_shape(usual.name, usual.sides, ((corner.key, nearest),), 1.0)
