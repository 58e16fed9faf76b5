"""Studio light, in the camera's frame: one soft lamp, a sky, and the shadows that they cast."""

import math

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFilter

from fab._base.arrays import Bools, Floats, Ints, Singles, cross, expand, perpendicular, unit
from fab._report.camera import Camera
from fab._report.raster import rasterise

_LAMP = unit(np.array([-0.52, 0.62, 0.6]))  # the direction towards it
_SKY = unit(np.array([0.1, 0.35, 1.0]))
_CREASE = math.cos(math.radians(28))  # triangles that meet at a sharper bend are not smoothed together
_DARKEST_SHADOW = 158  # of 255
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def corner_normals(triangles: Ints, normals: Floats, areas: Floats, curved: Bools) -> Floats:
    """Return a shading normal (T, 3, 3) for each triangle's corners. On a `curved` triangle it is the mean of
    the normals that meet there, short of a crease.
    """
    # Pair each `corner` of a curved triangle with each of the `others`, the triangles that share its vertex.
    by_vertex = np.argsort(triangles.ravel(), kind="stable") // 3
    degrees = np.bincount(triangles.ravel())
    vertices = triangles[curved].ravel()
    corner, nth = expand(degrees[vertices])
    others = by_vertex[(np.cumsum(degrees) - degrees)[vertices][corner] + nth]
    alike = (normals[others] * normals[curved][corner // 3]).sum(axis=1) > _CREASE
    # A flat neighbour outweighs the rest, so that a round edge runs into its face without a seam.
    weights = alike * np.where(curved[others], np.sqrt(areas[others]), 1e3)
    sums = [np.bincount(corner, weights * normals[others, axis], len(vertices)) for axis in range(3)]
    smooth = np.repeat(normals[:, None], 3, axis=1)
    smooth[curved] = unit(np.array(sums, dtype=np.float64).T + 1e-12).reshape(-1, 3, 3)
    return smooth


def light(
    camera: Camera, corners: Floats, points: Singles, normals: Singles, can_be_shadowed: Bools, detail: int
) -> tuple[Singles, Singles]:
    """Return how much of its own colour each surface point (3, n) shows, and the white gloss on top.

    `corners` (T, 3, 3) are the triangles that cast shadows, into maps up to `detail` samples across. Vectors
    are columns of single floats, for speed.
    """
    places, facing = points[:, can_be_shadowed], normals[:, can_be_shadowed]

    def reaching(directions: Floats, detail: int) -> Singles:
        """Return the share of the light from these directions that reaches each point."""
        lifted = places + facing * (3 * camera.radius / detail)  # or a surface would shadow itself
        weights = np.maximum(directions.astype(np.float32) @ facing, 0) + 1e-4
        seen = [_unshadowed(corners, lifted, direction, camera.radius, detail) for direction in directions]
        shares = np.ones(len(can_be_shadowed), dtype=np.float32)
        shares[can_be_shadowed] = (weights * seen).sum(axis=0) / weights.sum(axis=0)
        return shares

    lamp = reaching(_directions_in_cone(_LAMP, 0.2, 4), detail)
    sky = reaching(_directions_in_cone(_SKY, 1.0, 7), detail // 2)
    # A near lamp grades each flat face from light to dark.
    to_lamp = _unit_columns(_column(4.5 * camera.radius * _LAMP) - points)
    falloff = 1 + 0.3 * (_column(_LAMP / camera.radius) * points).sum(axis=0)
    direct = np.maximum((normals * to_lamp).sum(axis=0), 0) * falloff * (0.25 + 0.75 * lamp)
    ambient = (0.3 + 0.1 * (normals * _column(camera.up)).sum(axis=0) + 0.08 * normals[2]) * (0.4 + 0.6 * sky)
    halfway = _unit_columns(to_lamp + _unit_columns(_column(np.array([0, 0, camera.distance])) - points))
    glint = np.maximum((normals * halfway).sum(axis=0), 0.5)  # a lower one is unseen, and slow to raise
    grazing = (1 - np.clip(normals[2], 0, 1)) ** 3
    return ambient + 0.68 * direct, (0.045 * glint**10 + 0.07 * glint**70) * lamp + 0.03 * grazing * sky


def _column(vector: Floats) -> Singles:
    """Return a vector (3,) as a column (3, 1)."""
    return vector.astype(np.float32)[:, None]


def _unit_columns(vectors: Singles) -> Singles:
    scaled: Singles = vectors / np.sqrt((vectors * vectors).sum(axis=0))
    return scaled


def table_shadow(camera: Camera, scale: float) -> tuple[Image.Image, Floats]:
    """Return a mask of the light that the die keeps off the table, at `scale` pixels to the millimetre, and
    the place of its top left corner, in mm from the die's centre.
    """
    # The die is taken as convex, so its outermost vertices are enough, and each shadow is their hull.
    extremes = [(camera.vertices @ each).argmax() for each in _directions_in_cone(camera.up, math.pi, 400)]
    points = camera.vertices[sorted(set(extremes))]
    heights = points @ camera.up - (camera.vertices @ camera.up).min()
    overhead = _directions_in_cone(camera.up, 0.7, 32)
    from_lamp = _directions_in_cone(unit(_LAMP + 2 * camera.up), 0.3, 24)
    directions = np.concatenate([overhead, from_lamp])
    slants = directions / (directions @ camera.up)[:, None]
    fallen = camera.project(points - heights[:, None] * slants[:, None])[..., :2]
    blur = camera.radius / 35
    corner = fallen.min(axis=(0, 1)) - 3 * blur
    width, height = np.ceil((fallen.max(axis=(0, 1)) + 3 * blur - corner) * scale).astype(int).tolist()
    lost = np.zeros((height, width), dtype=np.uint16)
    for outline in shapely.convex_hull(shapely.linestrings((fallen - corner) * scale)):
        mask = Image.new("L", (width, height))
        ImageDraw.Draw(mask).polygon(shapely.get_coordinates(outline).ravel().tolist(), fill=255)
        lost += np.asarray(mask)
    shadow = Image.fromarray((lost // len(directions)).astype(np.uint8))
    blurred = shadow.filter(ImageFilter.GaussianBlur(blur * scale))
    return blurred.point(lambda level: round(_DARKEST_SHADOW * (level / 255) ** 1.5)), corner


def _directions_in_cone(axis: Floats, half_angle: float, count: int) -> Floats:
    """Return `count` unit vectors, spread evenly within `half_angle` radians of the axis."""
    steps = np.arange(count)
    along = 1 - (steps + 0.5) / count * (1 - math.cos(half_angle))
    around = np.sqrt(1 - along**2) * np.exp(1j * _GOLDEN_ANGLE * steps)
    return np.column_stack([around.real, around.imag, along]) @ _axes_about(axis)


def _axes_about(direction: Floats) -> Floats:
    """Return three unit vectors at right angles, as rows. The last is `direction`."""
    across = perpendicular(direction)
    return np.array([across, cross(direction, across), direction])


def _unshadowed(corners: Floats, points: Singles, direction: Floats, radius: float, detail: int) -> Bools:
    """Return a mask of the points (3, n) that light from `direction` reaches past the triangles `corners`."""
    # Draw the die as the light sees it. A point is lit if nothing in that picture is nearer.
    extent = np.array([detail, detail, 1.0])
    matrix = _axes_about(direction).T * [1, -1, 1] * extent / (2.1 * radius)
    depths = rasterise((corners.reshape(-1, 3) @ matrix + extent / 2).reshape(-1, 3, 3), detail, detail)
    column, row, nearness = matrix.T.astype(np.float32) @ points + _column(extent / 2)
    nearest = depths.nearness_at(row.astype(np.int64), column.astype(np.int64))
    return np.asarray(nearness > nearest - 1 / detail)
