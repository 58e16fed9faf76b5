"""Studio light, in the camera's frame: one soft lamp, a sky, and the shadows that they cast."""

import math

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from fab._base.arrays import Bools, Floats, Ints, cross, expand, perpendicular, unit
from fab._report.camera import Camera
from fab._report.raster import rasterise

_LAMP = unit(np.array([-0.52, 0.62, 0.6]))
_SKY = unit(np.array([0.1, 0.35, 1.0]))
_CREASE = math.cos(math.radians(28))
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def corner_normals(triangles: Ints, normals: Floats, areas: Floats, curved: Bools) -> Floats:
    """Return a shading normal (T, 3, 3) for each triangle's corners. On a `curved` triangle it is the mean of
    the normals that meet there, short of a crease.
    """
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
    camera: Camera, corners: Floats, points: Floats, normals: Floats, detail: int
) -> tuple[Floats, Floats]:
    """Return how much of its own colour each surface point (n, 3) shows, and the white gloss on top.

    `corners` (T, 3, 3) are the triangles that cast shadows, into maps `detail` samples across.
    """
    texel = 2 * camera.radius / detail
    lifted = (points + 1.5 * texel * normals).astype(np.float32)

    def reaching(directions: Floats) -> Floats:
        """Return the share of the light from these directions that reaches each point."""
        facing = np.maximum(directions @ normals.T, 0) + 1e-4
        seen = sum(
            share * _unshadowed(corners, lifted, direction, camera.radius, detail)
            for direction, share in zip(directions, facing, strict=True)
        )
        shares: Floats = seen / facing.sum(axis=0)
        return shares

    lamp, sky = reaching(_directions_in_cone(_LAMP, 0.2, 4)), reaching(_directions_in_cone(_SKY, 1.0, 7))
    # A near lamp grades each flat face from light to dark.
    to_lamp = unit(4.5 * camera.radius * _LAMP - points)
    falloff = 1 + 0.3 * (points @ _LAMP) / camera.radius
    direct = np.maximum((normals * to_lamp).sum(axis=1), 0) * falloff * (0.25 + 0.75 * lamp)
    ambient = (0.3 + 0.1 * normals @ camera.up + 0.08 * normals[:, 2]) * (0.4 + 0.6 * sky)
    halfway = unit(to_lamp + unit(np.array([0, 0, camera.distance]) - points))
    glint = np.maximum((normals * halfway).sum(axis=1), 0)
    grazing = (1 - np.clip(normals[:, 2], 0, 1)) ** 3
    return ambient + 0.68 * direct, (0.045 * glint**10 + 0.07 * glint**70) * lamp + 0.03 * grazing * sky


def table_shadow(camera: Camera, scale: float, origin: Floats, size: tuple[int, int]) -> Image.Image:
    """Return a mask of the light that the die keeps off the table. The picture is `size` pixels, at `scale`
    pixels to the millimetre, with the die's centre at the pixel `origin`.
    """
    reach = _directions_in_cone(camera.up, math.pi, 400)
    points = camera.vertices[np.unique([(camera.vertices @ direction).argmax() for direction in reach])]
    heights = points @ camera.up - (camera.vertices @ camera.up).min()
    small = size[0] // 2, size[1] // 2
    overhead, lamp = (camera.up, 0.7, 32), (unit(_LAMP + 2 * camera.up), 0.3, 24)
    directions = np.concatenate([_directions_in_cone(*overhead), _directions_in_cone(*lamp)])
    lost = np.zeros(small[::-1], dtype=np.uint16)
    for direction in directions:
        fallen = points - np.outer(heights, direction / (direction @ camera.up))
        outline = shapely.LineString((camera.project(fallen)[:, :2] * scale + origin) / 2).convex_hull
        mask = Image.new("L", small)
        ImageDraw.Draw(mask).polygon(shapely.get_coordinates(outline).ravel().tolist(), fill=255)
        lost += np.asarray(mask)
    blur = ImageFilter.GaussianBlur(float(scale) * camera.radius / 70)
    shadow = Image.fromarray((lost // len(directions)).astype(np.uint8)).filter(blur)
    return shadow.resize(size, Image.Resampling.BILINEAR).point(lambda lost: round(158 * (lost / 255) ** 1.5))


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


def _unshadowed(
    corners: Floats, points: NDArray[np.float32], direction: Floats, radius: float, detail: int
) -> Bools:
    """Return a mask of the points (n, 3) that light from `direction` reaches past the triangles `corners`."""
    extent = np.array([detail, detail, 1.0], dtype=np.float32)
    matrix = _axes_about(direction).T * [1, -1, 1] * extent / (2.1 * radius)
    nearest = rasterise(corners @ matrix + extent / 2, detail, detail).nearness
    column, row, nearness = (points @ matrix.astype(np.float32) + extent / 2).T
    place = row.astype(np.int64) * detail + column.astype(np.int64)
    return np.asarray(nearness > nearest.take(place, mode="clip") - 1 / detail)
