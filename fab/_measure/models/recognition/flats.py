"""Finds the flat parts of a mesh that could be a die's faces, or its chamfers."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats, Mesh, cross, perpendicular, unit
from fab._measure.models.hulls import spread_over
from fab._measure.models.mesh_arrays import indices_by_label, sums_by_label, triangle_areas, unit_or_zero
from fab._measure.models.roughness import surface_normals

_PARALLEL = np.cos(np.radians(0.8))
_CELL = 2e-3  # radians
_MOST_CELLS, _MOST_FLATS = 20_000, 500
# In radii of the die.
_SAME_LEVEL = 3e-3
_DEEPEST = 0.4  # below the outside; raised labels and rims are lower than this
# In shares of the area that looks the same way.
_LEAST_ABOVE, _LEAST_BELOW = 0.02, 0.1
# The share of its outline that a face without marks fills. On a rough mesh its border is ragged.
_UNMARKED, _UNMARKED_IF_ROUGH = 0.995, 0.9


class FlatLevel(NamedTuple):
    """The triangles in the plane `normal . x = offset`. `outline` is their convex hull in that plane."""

    normal: Floats
    offset: float
    area: float
    outline: BaseGeometry


@dataclass(frozen=True, eq=False)
class FlatArea:
    """All the area that looks one way: a face, with the floors, tops and rim that are parallel to it.

    `surface` is the level that reaches furthest sideways, which is the top of any rim. `floor` is the
    widest one below that, if there is any. It `is_marked` if something is cut into it or stands on it.
    """

    area: float
    surface: FlatLevel
    floor: FlatLevel | None
    is_marked: bool

    @property
    def normal(self) -> Floats:
        return self.surface.normal

    @property
    def offset(self) -> float:
        return self.surface.offset


def find_flats(mesh: Mesh, radius: float) -> list[FlatArea]:
    """Return the flats on the outside of a mesh, the largest first.

    `mesh` faces outwards, round the origin. `radius` is that of a ball as large as the die.
    """
    corners = mesh.vertices[mesh.triangles]
    normals, is_rough = surface_normals(mesh)
    areas = triangle_areas(corners)
    is_outer = (normals * corners[:, 0]).sum(axis=1) > 0.02 * radius
    corners, normals, areas = corners[is_outer], normals[is_outer], areas[is_outer]
    # Triangles are put in cells by their normals. The fullest cell then takes in those parallel to it.
    keys = np.round(normals / _CELL).astype(np.int64) @ (2048 ** np.arange(3))
    cells = np.unique(keys, return_inverse=True)[1]
    members = indices_by_label(cells)
    sums = sums_by_label(cells, areas[:, None] * normals)
    waiting = np.argsort(-np.linalg.norm(sums, axis=1), kind="stable")[:_MOST_CELLS]
    directions = unit_or_zero(sums[waiting])
    points = spread_over(mesh)
    flats: list[FlatArea] = []
    for _ in range(3 * _MOST_FLATS):
        if not len(waiting) or not directions[0].any() or len(flats) == _MOST_FLATS:
            break
        normal = directions[0]
        is_parallel = directions @ normal > _PARALLEL
        found = np.concatenate([members[cell] for cell in waiting[is_parallel]])
        waiting, directions = waiting[~is_parallel], directions[~is_parallel]
        outside = np.sort(points @ normal)[-len(points) // 25]  # a spike or a sprue does not move it
        found = found[corners[found, 0] @ normal > outside - _DEEPEST * radius]
        if areas[found].sum() > 1e-4 * radius**2:
            flats.append(_flat_of(corners[found], areas[found], normal, radius, is_rough))
    return sorted(flats, key=lambda flat: -flat.area)


def _flat_of(corners: Floats, areas: Floats, normal: Floats, radius: float, is_rough: bool) -> FlatArea:
    """Sort triangles (n, 3, 3) that all look along `normal` into levels, and make a flat of them."""
    heights, total = corners.mean(axis=1) @ normal, float(areas.sum())
    steps = np.round((heights - heights.min()) / (_SAME_LEVEL * radius)).astype(np.int64)
    levels: list[FlatLevel] = []
    left = areas
    while left.sum() > _LEAST_ABOVE * total and len(levels) < 4:
        is_in = (np.abs(steps - np.bincount(steps, left).argmax()) <= 1) & (left > 0)
        left = left * ~is_in
        # The walls of labels on the next face look this way too, but they are small and lie lower.
        is_below = bool(levels) and heights[is_in].mean() < levels[0].offset
        if not levels or areas[is_in].sum() > (_LEAST_BELOW if is_below else _LEAST_ABOVE) * total:
            levels.append(_fit_level(corners[is_in], areas[is_in], normal, radius))
        elif areas[is_in].sum() < _LEAST_ABOVE * total:
            break
    surface, *others = sorted(levels, key=lambda level: -level.outline.area)
    floor = next((level for level in others if level.offset < surface.offset), None)
    is_marked = surface.area < (_UNMARKED_IF_ROUGH if is_rough else _UNMARKED) * surface.outline.area
    return FlatArea(total, surface, floor, bool(is_marked))


def _fit_level(corners: Floats, areas: Floats, normal: Floats, radius: float) -> FlatLevel:
    """Fit a plane to triangles (n, 3, 3). Outliers are dropped, or a rounded edge would pull it down."""
    across = perpendicular(normal)
    axes = np.array([across, cross(normal, across)])
    points = corners.reshape(-1, 3)
    plan, heights = points @ axes.T, points @ normal
    terms = np.column_stack([plan, np.ones(len(plan))])
    errors = np.abs(heights - areas.repeat(3) @ heights / areas.sum() / 3).reshape(-1, 3).max(axis=1)
    for _ in range(4):
        order = np.argsort(errors)
        usual = errors[order[np.searchsorted(np.cumsum(areas[order]), areas.sum() / 2)]]
        weights = np.sqrt(areas * (errors <= 3 * usual + 1e-7 * radius)).repeat(3)
        slopes = np.linalg.lstsq(terms * weights[:, None], heights * weights)[0]
        errors = np.abs(terms @ slopes - heights).reshape(-1, 3).max(axis=1)
        if errors.max() < 1e-6 * radius:
            break
    tilted = normal - slopes[:2] @ axes
    outline = shapely.LineString(plan).convex_hull
    return FlatLevel(unit(tilted), float(slopes[2] / np.linalg.norm(tilted)), float(areas.sum()), outline)


def rim_height(faces: list[FlatArea], radius: float) -> float:
    """Return how many mm a narrow rim stands above the floor of every one of `faces`, or 0 if none does."""
    floors = [face.floor for face in faces if face.floor]
    if len(floors) < len(faces):
        return 0.0
    outer, inner = [face.surface.outline for face in faces], [floor.outline for floor in floors]
    rim_areas = shapely.area(outer) - shapely.area(inner)
    widths = 2 * rim_areas / (shapely.length(outer) + shapely.length(inner))
    heights = np.array([face.offset - floor.offset for face, floor in zip(faces, floors, strict=True)])
    is_narrow = widths.max() < 0.1 * radius + 1.5 * heights.min()
    # The floor of a label does not follow the face's edges into its corners.
    corners = [shapely.get_num_coordinates(shapely.simplify(each, 1e-4 * radius)) for each in (outer, inner)]
    fills_corners = shapely.contains(inner, shapely.buffer(outer, -1.35 * widths))
    follows = (np.abs(corners[0] - corners[1]) <= 1) | fills_corners
    # A cut border or pattern does follow them, but leaves most of the face standing within it.
    standing = sum(face.surface.area for face in faces) - rim_areas.sum()
    is_sunk = standing < sum(floor.area for floor in floors)
    is_rim = is_narrow and is_sunk and follows.all() and np.ptp(heights) < 2 * _SAME_LEVEL * radius
    return float(np.median(heights)) if is_rim else 0.0
