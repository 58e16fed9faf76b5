"""Draws one die, and its shadow, on a clear ground.

Which triangle shows is found at several samples a pixel, for smooth edges. Light is slower to work out, so
that is done just once for each triangle in a pixel, which is called a fragment.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from fab._base.arrays import Bools, Floats, Ints, Singles, cross
from fab._die.die import BODY
from fab._report.camera import Camera, aim_camera
from fab._report.lighting import corner_normals, light, table_shadow
from fab._report.paint import Coat, Paint, paint, palette, triangle_normals
from fab._report.raster import rasterise
from fab._report.view import DieView

_SAMPLES = 3  # along each side of a pixel
_GAMMA = 2.2
_PALEST_BODY = 0.7  # a white die is dimmed to this, to stand out from the table
_SHADOW_COARSER = 4  # times; it is soft, and so loses nothing
_PADDING = 2  # pixels round the die


class Layer(NamedTuple):
    """An image of `scale` pixels to the mm. Its top left `corner` is in mm from the middle of the die."""

    image: Image.Image
    scale: float
    corner: Floats


class Sprite(NamedTuple):
    """A `die` in colour, a mask of its `shadow` on the table, and its `size` (2,) in mm, as it is seen."""

    die: Layer
    shadow: Layer
    size: Floats

    @property
    def scale(self) -> float:
        return self.die.scale


class _Fragments(NamedTuple):
    """Each triangle that shows in a pixel: that pixel's index, the triangle's, and its share of the pixel."""

    pixels: Ints
    triangles: NDArray[np.int32]
    shares: Floats


def draw_sprite(view: DieView, span: float) -> Sprite:
    """Return the die from the viewpoint that shows it best, with its longer side `span` pixels long."""
    painted = paint(view)
    camera = aim_camera(view, painted)
    screen = camera.project(camera.vertices)
    low, high = screen[:, :2].min(axis=0), screen[:, :2].max(axis=0)
    scale, middle = span / float((high - low).max()), (low + high) / 2
    corner = low - _PADDING / scale
    width, height = (math.ceil(extent * scale) + 2 * _PADDING for extent in high - low)
    screen[:, :2] = (screen[:, :2] - corner) * scale * _SAMPLES
    seen = rasterise(screen[view.mesh.triangles], width * _SAMPLES, height * _SAMPLES).triangles

    fragments = _fragments(seen)
    rows, columns = np.divmod(fragments.pixels, width)
    places = np.array(
        [(columns + 0.5) / scale + corner[0], (rows + 0.5) / scale + corner[1]], dtype=np.float32
    )
    detail = min(max(width, height, 200), 512)
    colours = _shade(view, painted, camera, fragments.triangles, places, detail)
    image = _image(fragments, colours, _edge_lines(view, painted, seen))

    shadow_scale = scale / _SHADOW_COARSER
    shadow, shadow_corner = table_shadow(camera, shadow_scale)
    return Sprite(
        Layer(image, scale, corner - middle), Layer(shadow, shadow_scale, shadow_corner - middle), high - low
    )


def _fragments(seen: NDArray[np.int32]) -> _Fragments:
    """Return the fragments of a picture, given the triangle at each sample or -1."""
    samples = [seen[row::_SAMPLES, column::_SAMPLES] for row in range(_SAMPLES) for column in range(_SAMPLES)]
    is_mixed = np.logical_or.reduce([each != samples[0] for each in samples[1:]])
    is_whole = ~is_mixed & (samples[0] >= 0)
    # With the samples of a mixed pixel sorted, each run of one triangle is a fragment.
    mixed = np.sort(np.column_stack([each[is_mixed] for each in samples]), axis=1)
    starts = np.flatnonzero(np.diff(mixed, axis=1, prepend=-2))
    shares, shown = np.diff(starts, append=mixed.size) / len(samples), mixed.ravel()[starts]
    is_die = shown >= 0
    return _Fragments(
        np.append(np.flatnonzero(is_whole), np.flatnonzero(is_mixed)[starts[is_die] // len(samples)]),
        np.append(samples[0][is_whole], shown[is_die]),
        np.append(np.ones(is_whole.sum()), shares[is_die]),
    )


def _image(fragments: _Fragments, colours: Singles, edges: Singles) -> Image.Image:
    """Return an RGBA image of the fragments, in their linear `colours` (3, n).

    `edges` (rows, columns) says how much of each pixel lies on a sharp edge, which is drawn lighter.
    """
    pixels, _, shares = fragments
    cover = np.bincount(pixels, shares, edges.size).astype(np.float32)
    sums = np.array([np.bincount(pixels, shares * part, edges.size) for part in colours], dtype=np.float32)
    colour = sums / np.maximum(cover, 1e-9)
    colour += (0.12 + 0.9 * colour) * (1 - colour) * (0.55 * edges.ravel())
    bands = (np.clip([*colour ** (1 / _GAMMA), cover], 0, 1) * 255 + 0.5).astype(np.uint8)
    return Image.merge("RGBA", [Image.fromarray(band.reshape(edges.shape)) for band in bands])


def _edge_lines(view: DieView, painted: Paint, seen: NDArray[np.int32]) -> Singles:
    """Return how much of each pixel lies on a sharp edge of the blank, given each sample's triangle."""
    # An edge is where two facets meet. Faces count from 1, all bevels are -1, and 0 is no facet.
    die = view.die
    bevel = -1 if die is not None and not die.blank.rounding else 0
    faces = np.minimum(painted.faces, die.shape.first_facet or np.inf) if die else painted.faces
    facets = np.where(painted.level, faces + 1, bevel) * (painted.coats == Coat.BODY)
    facet = np.append(facets, 0).astype(np.int16)[seen]  # the last is for the -1 of an empty sample
    on_edge, is_facet = np.zeros(facet.shape, dtype=np.bool_), facet != 0
    reach = max(1, round(len(facet) / 900))
    before, middle, after = slice(None, -2 * reach), slice(reach, -reach), slice(2 * reach, None)
    on_edge[middle] = (facet[before] != facet[after]) & is_facet[before] & is_facet[after]
    on_edge[:, middle] |= (facet[:, before] != facet[:, after]) & is_facet[:, before] & is_facet[:, after]
    shares = Image.fromarray(on_edge).convert("L").reduce(_SAMPLES)
    return np.asarray(np.divide(np.asarray(shares), 255, dtype=np.float32))


def _shade(
    view: DieView, painted: Paint, camera: Camera, shown: NDArray[np.int32], places: Singles, detail: int
) -> Singles:
    """Return the linear colours (3, n) of fragments, given the triangle `shown` in each and their `places`
    (2, n) on the screen in mm. Shadows are cast into maps up to `detail` samples across.
    """
    die, corners = view.die, camera.vertices[view.mesh.triangles]
    points, facing = _surface_points(view, painted, camera, corners, shown, places)
    lit, gloss = light(camera, corners, points, facing, _can_be_shadowed(view, painted)[shown], detail)
    inked = np.isin(painted.coats, (Coat.INK, Coat.ORNAMENT))[shown]
    if die is None or not die.has_raised_regions:  # paint in a pocket lights its own walls
        lit = np.where(inked, 0.24 + 0.76 * lit, lit)
    srgb, chosen = palette(view, painted)
    linear = srgb**_GAMMA
    linear[Coat.BODY] /= max(1, linear[Coat.BODY].mean() / _PALEST_BODY)
    colours: Singles = np.minimum(
        _per_fragment(linear[chosen], shown) * lit + np.where(inked, gloss / 3, gloss), 1
    )
    return colours


def _surface_points(
    view: DieView, painted: Paint, camera: Camera, corners: Floats, shown: NDArray[np.int32], places: Singles
) -> tuple[Singles, Singles]:
    """Return the points (3, n) at which rays through the screen's `places` (2, n) meet the triangles `shown`,
    and the normals (3, n) to shade them by.
    """
    normals, areas = triangle_normals(corners)
    from_camera = corners - [0, 0, camera.distance]
    rays = np.array([places[0], -places[1], np.full_like(places[0], -camera.distance)])
    facing = _per_fragment(normals, shown)
    heights = _per_fragment((normals * from_camera[:, 0]).sum(axis=1, keepdims=True), shown)[0]
    # A pixel's middle may lie just outside its triangle, which matters if that is seen edge on.
    depths = -from_camera[:, :, 2] / camera.distance
    limits = _per_fragment(np.column_stack([depths.min(axis=1), depths.max(axis=1)]), shown)
    points = rays * np.clip(heights / np.minimum((facing * rays).sum(axis=0), -1e-9), *limits)
    points[2] += camera.distance

    is_rounded = view.die is not None and view.die.blank.rounding > 0
    curved = ~painted.level & ((painted.coats == Coat.INK) | (is_rounded & (painted.coats == Coat.BODY)))
    smooth = corner_normals(view.mesh.triangles, normals, areas, curved)
    at = np.flatnonzero(curved[shown])
    # Row k of this is proportional to corner k's barycentric weight along a ray from the camera.
    to_weights = cross(from_camera[:, [1, 2, 0]], from_camera[:, [2, 0, 1]])
    weights = np.maximum(-np.einsum("pkx,xp->pk", to_weights[shown[at]], rays[:, at]), 1e-30)
    blended = np.einsum("pk,pkx->xp", weights, smooth[shown[at]])
    facing[:, at] = blended / np.linalg.norm(blended, axis=0)
    return points, facing


def _can_be_shadowed(view: DieView, painted: Paint) -> Bools:
    """Return which triangles a shadow may fall on. The blank's own are safe if nothing stands above them."""
    if view.die is None or view.surfaces is None or view.die.has_raised_regions or view.die.cavity:
        return np.ones(len(painted.coats), dtype=np.bool_)
    return np.asarray((view.surfaces != BODY) | (painted.coats == Coat.SUPPORT).any())


def _per_fragment(rows: Floats, shown: NDArray[np.int32]) -> Singles:
    """Return the row (T, k) of each triangle `shown`, as columns (k, n)."""
    return np.ascontiguousarray(rows.T, dtype=np.float32).take(shown, axis=1)
