"""Finds how a described die lies in a model, by where its labels break the model's faces."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image, ImageDraw

from fab._base.arrays import Bools, Floats, Ints, Mesh, cross, doubled_areas, perpendicular, unit
from fab._die.die import Die
from fab._shapes.frame import Frame

_PIXELS = 256  # along each side of a face's picture
_GRID = 20  # points along each side of a label's bounds, and of its face's
_INSIDE, _OUTSIDE, _FROM_EDGES = 0.08, 0.2, 0.7  # mm that a point keeps from an outline, or from an edge
_SAME_DIRECTION = np.cos(np.radians(4))
_LEVEL = 0.98
_MOST_RANKED = 4000  # points by which the ways to lie are compared
_FOUND, _UNBROKEN = 0.85, 0.99  # shares of a face's points


class LabelMatch(NamedTuple):
    """The way in which a die best fits a model. The die's face i is the model's `faces[i]`.

    `rotation` (3, 3) takes the die's frame to the model's, and may mirror it. `scale` is the model's size
    over the die's. `missing` are the die's faces whose labels are not there, and `altered` those with other
    marks or holes. Only a model that `has_labels` shows any trace of them.
    """

    rotation: Floats
    faces: Ints
    scale: float
    missing: list[int]
    altered: list[int]
    has_labels: bool

    @property
    def is_mirrored(self) -> bool:
        return bool(np.linalg.det(self.rotation) < 0)


class _Probes(NamedTuple):
    """Points on a die's `faces`, as `offsets` (n, 3) in mm from their origins: in a label, or well clear."""

    faces: Ints
    offsets: Floats
    in_label: Bools


def match_labels(die: Die, surface: Mesh, centre: Floats, planes: Floats) -> LabelMatch | None:
    """Return how the die best fits a model, or None if their faces do not lie alike.

    `planes` (n, 4) are the model's faces as normals and offsets, and `centre` is that of its blank.
    """
    sides, normals = die.shape.sides, planes[:, :3]
    if not (ways := list(_alignments(die.shape.solid.normals, normals, sides))):
        return None
    heights = planes[:, 3] - normals @ centre
    own_heights = die.blank.heights[:sides] + die.blank.stock
    scale = float(heights[ways[0][1]].mean() / own_heights.mean())
    if np.abs(heights[ways[0][1]] / own_heights / scale - 1).max() > 0.1:
        return None
    probes = _probes(die)
    reach = float(np.linalg.norm(probes.offsets, axis=1).max(initial=1.0)) * scale * 1.02
    depth = min((face.depth for face in die.faces if face.regions), default=1.0)
    used = sorted({face for _, faces in ways for face in faces.tolist()})
    frames = {
        at: Frame(centre + normals[at] * heights[at], perpendicular(normals[at]), normals[at]) for at in used
    }
    axes, is_flat = np.zeros((len(planes), 3, 2)), np.zeros((len(planes), _PIXELS, _PIXELS), dtype=np.bool_)
    for face, picture in zip(
        used, _flat_parts(surface, list(frames.values()), reach, min(depth, 0.2) / 2 * scale), strict=True
    ):
        axes[face], is_flat[face] = frames[face].rotation[:, :2], picture

    def is_broken(rotation: Floats, faces: Ints, every: int) -> Bools:
        """Return whether the model's face is cut or covered at each of every so many probes."""
        on = faces[probes.faces[::every]]
        places = np.einsum("pi,pij->pj", probes.offsets[::every] @ rotation.T * scale, axes[on])
        columns, rows = _in_pixels(places, reach).astype(np.int64).T
        return np.asarray(~is_flat[on, rows, columns])

    def merit(way: tuple[Floats, Ints]) -> float:
        """Return the share of probes that agree. Of equal ways, one unmirrored and least turned is best."""
        every = len(probes.faces) // _MOST_RANKED + 1
        agree = is_broken(*way, every) == probes.in_label[::every]
        return float(
            agree.sum() / max(len(agree), 1) + 2e-3 * np.linalg.det(way[0]) + 1e-6 * np.trace(way[0])
        )

    rotation, faces = max(ways, key=merit)
    broken = is_broken(rotation, faces, 1)

    def faces_under(share: float, asked: Bools, holds: Bools) -> list[int]:
        counts = (np.bincount(probes.faces, each, sides) for each in (asked & holds, asked * share))
        return list(np.flatnonzero(np.less(*counts)).tolist())

    missing = faces_under(_FOUND, probes.in_label, broken)
    altered = faces_under(_UNBROKEN, ~probes.in_label, ~broken)
    has_labels = (broken & probes.in_label).sum() > 0.15 * probes.in_label.sum()
    return LabelMatch(rotation, faces, scale, missing, altered, bool(has_labels))


def _alignments(own: Floats, normals: Floats, sides: int) -> Iterator[tuple[Floats, Ints]]:
    """Yield each rotation or reflection that lays the first `sides` of a die's `own` normals along a model's
    `normals`, with the face of the model on which each then lies.
    """

    def axes(first: Floats, second: Floats) -> Floats:
        across = unit(cross(first, second))
        return np.column_stack([first, cross(across, first), across])

    cosines = own @ own[0]
    second = np.where(np.abs(cosines) < 0.999, cosines, -1).argmax()  # the nearest that is not parallel
    angles = np.arccos(np.clip(normals @ normals.T, -1, 1))
    for one, other in np.argwhere(np.cos(angles - np.arccos(cosines[second])) > _SAME_DIRECTION):
        for mirror in (1, -1) if one != other else ():
            rough = axes(normals[one], normals[other]) * [1, 1, mirror] @ axes(own[0], own[second]).T
            faces = (own[:sides] @ rough.T @ normals.T).argmax(axis=1)
            # Two faces give the turn only roughly on a die that is out of true, so it is fitted to them all.
            left, _, right = np.linalg.svd(normals[faces].T @ own[:sides] + 0.01 * rough)
            is_parallel = ((own[:sides] @ (left @ right).T) * normals[faces]).sum(axis=1) > _SAME_DIRECTION
            if is_parallel.all() and len(set(faces.tolist())) == sides:
                yield left @ right, faces


def _probes(die: Die) -> _Probes:
    """Return points well inside each label, and points of each face that nothing is cut into or stands on."""
    faces, offsets, in_label = [], [], []
    for index, face in enumerate(die.faces):
        drains = [
            each.pocket.outline.polygon
            for each in (die.cavity.drains if die.cavity else ())
            if each.face == index
        ]
        flat = shapely.Polygon(die.blank.flat_corners(index, face.frame))
        artwork = face.artwork.simplify(_INSIDE / 4)
        inside = artwork.buffer(-_INSIDE, quad_segs=2)
        clear = flat.buffer(-_FROM_EDGES) - shapely.union_all([artwork, *drains]).buffer(
            _OUTSIDE, quad_segs=2
        )
        points = np.concatenate([_grid(area.bounds) for area in (flat, artwork) if not area.is_empty])
        for area, is_label in ((inside, True), (clear, False)):
            held = points[shapely.contains_xy(area, points)]
            faces.append(np.full(len(held), index))
            offsets.append(held @ face.frame.rotation[:, :2].T)
            in_label.append(np.full(len(held), is_label))
    return _Probes(np.concatenate(faces), np.concatenate(offsets), np.concatenate(in_label))


def _grid(bounds: tuple[float, float, float, float]) -> Floats:
    """Return points (n, 2) spread evenly within (left, bottom, right, top)."""
    shares = (np.indices((_GRID, _GRID)).reshape(2, -1).T + 0.5) / _GRID
    return np.asarray(bounds[:2] + shares * np.subtract(bounds[2:], bounds[:2]))


def _flat_parts(surface: Mesh, frames: list[Frame], reach: float, give: float) -> Iterator[Bools]:
    """Yield a picture, `reach` mm each way, of where the surface lies within `give` mm of each plane."""
    corners = surface.vertices[surface.triangles]
    normals = doubled_areas(corners)
    lengths = np.linalg.norm(normals, axis=1)
    for frame in frames:
        local = frame.to_face(corners[normals @ frame.normal > _LEVEL * lengths])
        picture = Image.new("1", (_PIXELS, _PIXELS))
        draw = ImageDraw.Draw(picture)
        for triangle in _in_pixels(local[np.abs(local[..., 2]).max(axis=1) < give, :, :2], reach):
            draw.polygon(triangle.ravel().tolist(), fill=1)
        yield np.asarray(picture)


def _in_pixels(points: Floats, reach: float) -> Floats:
    return (points / reach + 1) * (_PIXELS / 2)
