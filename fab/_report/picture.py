"""PNG pictures of a die or a set."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from fab._base.arrays import Floats, Ints, cross, unit
from fab._base.progress import progress
from fab._base.spool import Spool
from fab._report.camera import Camera, aim_camera
from fab._report.lighting import corner_normals, light, table_shadow
from fab._report.paint import Coat, Paint, paint, palette, triangle_normals
from fab._report.raster import rasterise
from fab._report.view import DieView

PICTURE_PIXELS = 800
SET_PIXELS = 2000  # the widest that a set's picture gets

_FILL = 0.74  # the share of its picture that a lone die spans
_TABLE = (246, 245, 242)
_SAMPLES = 4  # along each side of a pixel
_GAMMA = 2.2
_PALEST_BODY = 0.7  # a white die is dimmed to this, to stand out from the table
_LONGEST_SINGLE_ROW = 8


@dataclass(frozen=True, eq=False)
class _Subject:
    """A die that is ready to draw. `low` and `high` bound it as it is seen, in mm right and down."""

    view: DieView
    paint: Paint
    camera: Camera
    low: Floats
    high: Floats

    @staticmethod
    def of(view: DieView) -> "_Subject":
        painted = paint(view)
        camera = aim_camera(view, painted)
        seen = camera.project(camera.vertices)[:, :2]
        return _Subject(view, painted, camera, seen.min(axis=0), seen.max(axis=0))

    @property
    def size(self) -> Floats:
        """Its width and height (2,) in mm, as it is seen."""
        return self.high - self.low


def die_picture(view: DieView, pixels: int = PICTURE_PIXELS) -> bytes:
    """Return a square PNG of one die on a table."""
    subject = _Subject.of(view)
    middle = np.array([[0.49, 0.46]]) * pixels  # leaves room for the shadow
    return _compose([subject], middle, _FILL * pixels / subject.size.max(), (pixels, pixels))


def set_picture(views: Sequence[DieView]) -> bytes:
    """Return a PNG of the dice in rows, all at one scale."""
    subjects = Spool(map(_Subject.of, views))
    sizes, count = np.array([subject.size for subject in subjects]), len(subjects)
    columns = count if count <= _LONGEST_SINGLE_ROW else math.ceil(count / round(math.sqrt(count / 2.2)))
    rows = [sizes[at : at + columns] for at in range(0, count, columns)]
    largest = sizes.max()
    gap = 0.2 * float(sizes.max(axis=1).mean())
    margin = 0.25 * largest
    width = max(float((row[:, 0] + gap).sum()) for row in rows) - gap + 2 * margin
    middles, top = [], margin
    for row in rows:
        steps, height = row[:, 0] + gap, row[:, 1].max()
        middles += [(x, top + height / 2) for x in np.cumsum(steps) - steps / 2 + (width - steps.sum()) / 2]
        top += height + gap
    scale = min(SET_PIXELS / width, _FILL * PICTURE_PIXELS / largest)
    size = round(width * scale), round((top - gap + 1.15 * margin) * scale)
    return _compose(subjects, np.array(middles) * scale, scale, size)


def _compose(subjects: Sequence[_Subject], middles: Floats, scale: float, size: tuple[int, int]) -> bytes:
    """Return a PNG of `size` pixels, with each die at its row of `middles` and `scale` pixels to the mm."""
    picture = Image.new("RGB", size, _TABLE)
    pairs = zip(subjects, middles, strict=True)
    origins = [middle - (subject.low + subject.high) / 2 * scale for subject, middle in pairs]
    for subject, origin in zip(subjects, origins, strict=True):
        reach = math.ceil(2.4 * subject.camera.radius * scale) + 2
        corner = np.floor(origin) - reach
        shadow = table_shadow(subject.camera, scale, origin - corner, (2 * reach, 2 * reach))
        picture.paste((28, 30, 40), (int(corner[0]), int(corner[1])), shadow)
    with progress("Drawing", len(subjects)) as report:
        for done, (subject, origin) in enumerate(zip(subjects, origins, strict=True), 1):
            corner = np.floor(origin + subject.low * scale) - 1
            sprite = _sprite(subject, scale, origin - corner)
            picture.paste(sprite, (int(corner[0]), int(corner[1])), sprite)
            report(done)
    file = io.BytesIO()
    notes = PngInfo()
    notes.add_text("Software", "dicefab")
    picture.save(file, "PNG", pnginfo=notes)
    return file.getvalue()


def _sprite(subject: _Subject, scale: float, origin: Floats) -> Image.Image:
    """Return the die on a clear ground, centred on the pixel `origin`, at `scale` pixels to the mm.

    Each triangle that shows in a pixel is shaded once, and weighted by its share of that pixel's samples.
    """
    camera, triangles = subject.camera, subject.view.mesh.triangles
    width, height = (int(extent) + 2 for extent in origin + subject.high * scale)
    screen = camera.project(camera.vertices)
    screen[:, :2] = (screen[:, :2] * scale + origin) * _SAMPLES
    seen = rasterise(screen[triangles], width * _SAMPLES, height * _SAMPLES).triangles
    edges = _edge_lines(subject, seen)

    by_pixel = seen.reshape(height, _SAMPLES, width, _SAMPLES).swapaxes(1, 2).reshape(-1, _SAMPLES**2)
    by_pixel.sort(axis=1)
    starts = np.ones(by_pixel.shape, dtype=np.bool_)
    starts[:, 1:] = by_pixel[:, 1:] != by_pixel[:, :-1]
    first = np.flatnonzero(starts)
    shares, shown = np.diff(first, append=starts.size) / _SAMPLES**2, by_pixel.ravel()[first]
    pixel, shares, shown = first[shown >= 0] // _SAMPLES**2, shares[shown >= 0], shown[shown >= 0]

    across = (np.column_stack([pixel % width, pixel // width]) + 0.5 - origin) / scale
    colours = _shade(subject, shown.astype(np.int64), across, detail=min(max(width, height, 200), 512))
    cover = np.bincount(pixel, shares, width * height)
    sums = np.column_stack([np.bincount(pixel, shares * part, width * height) for part in colours.T])
    colour = sums / np.maximum(cover, 1e-9)[:, None]
    colour += (0.12 + 0.9 * colour) * (1 - colour) * 0.55 * edges.reshape(-1, 1)
    rgba = np.column_stack([colour ** (1 / _GAMMA), cover]).reshape(height, width, 4)
    return Image.fromarray((np.clip(rgba, 0, 1) * 255 + 0.5).astype(np.uint8))


def _edge_lines(subject: _Subject, seen: NDArray[np.int32]) -> Floats:
    """Return how much of each pixel lies on a sharp edge of the blank, given each sample's triangle."""
    painted, die = subject.paint, subject.view.die
    bevel = -1 if die is not None and not die.blank.rounding else 0
    faces = np.minimum(painted.faces, die.shape.first_facet or np.inf) if die else painted.faces
    facets = np.where(painted.level, faces + 1, bevel) * (painted.coats == Coat.BODY)
    facet = np.append(facets, 0).astype(np.int16)[seen]
    on_edge = np.zeros(facet.shape, dtype=np.bool_)
    reach = max(1, round(len(facet) / 900))
    for axis in (0, 1):
        before, after = np.roll(facet, reach, axis), np.roll(facet, -reach, axis)
        on_edge |= (before != after) & (before != 0) & (after != 0)
    return np.asarray(Image.fromarray(on_edge).convert("L").reduce(_SAMPLES), dtype=np.float64) / 255


def _shade(subject: _Subject, shown: Ints, across: Floats, detail: int) -> Floats:
    """Return the linear colour (n, 3) of triangle `shown[i]`, where it is seen at `across[i]`, in mm."""
    camera, painted, die = subject.camera, subject.paint, subject.view.die
    triangles = subject.view.mesh.triangles
    corners = camera.vertices[triangles]
    normals, areas = triangle_normals(corners)
    rounded = die is not None and die.blank.rounding > 0
    curved = ~painted.level & ((painted.coats == Coat.INK) | (rounded & (painted.coats == Coat.BODY)))
    smooth = corner_normals(triangles, normals, areas, curved)

    # Row k of this is proportional to corner k's barycentric weight along a ray from the camera.
    from_camera = corners - [0, 0, camera.distance]
    to_weights = cross(from_camera[:, [1, 2, 0]], from_camera[:, [2, 0, 1]])
    rays = np.column_stack([across[:, 0], -across[:, 1], np.full(len(across), -camera.distance)])
    weights = np.maximum(-np.einsum("pkx,px->pk", to_weights[shown], rays), 1e-30)
    weights /= weights.sum(axis=1, keepdims=True)
    points = np.einsum("pk,pkx->px", weights, corners[shown])
    facing = unit(np.einsum("pk,pkx->px", weights, smooth[shown]))

    lit, gloss = light(camera, corners, points, facing, detail)
    inked = np.isin(painted.coats[shown], (Coat.INK, Coat.ORNAMENT))
    if die is None or not die.has_raised_regions:  # paint in a pocket lights its own walls
        lit = np.where(inked, 0.24 + 0.76 * lit, lit)
    srgb, chosen = palette(subject.view, painted)
    linear = srgb**_GAMMA
    linear[Coat.BODY] /= max(1, linear[Coat.BODY].mean() / _PALEST_BODY)
    shine = np.where(inked, gloss / 3, gloss)[:, None]
    colours: Floats = np.minimum(linear[chosen[shown]] * lit[:, None] + shine, 1)
    return colours
