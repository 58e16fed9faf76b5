"""Finds how a described die lies in a model, by where its labels break the model's faces."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image, ImageDraw

from fab._base.arrays import Bools, Floats, Ints, Mesh, cross, doubled_areas, perpendicular, unit
from fab._die.die import Die
from fab._shapes.frame import Frame

_PIXELS = 400  # along each side of a face's picture
_GRID = 28  # points along each side of a label's bounds, and of its face's
_INSIDE, _OUTSIDE, _FROM_EDGES = 0.08, 0.2, 0.7  # mm that a point keeps from an outline, or from an edge
_SAME_DIRECTION = np.cos(np.radians(4))
_LEVEL = 0.98
_MOST_RANKED = 4000  # points by which the ways to lie are compared
# Shares of one face's points: those that may be wrong by chance, and those of its label that may be lost.
_MOST_STRAY, _MOST_LOST = 0.01, 0.06
_FEWEST_WRONG = 3  # points on a face; a small 16 and 18 differ in hardly more
_FIRST_TRACE = 0.15  # of all the labels' points; a blank with a few holes has fewer
_SLIP = 0.02  # of a face's distance from the centre
_AROUND = np.array(list(product((0, -1, 1, -2, 2), repeat=2)))  # steps each way, the least first
_MOST_STRETCH = 1.1  # by which one face's distance from the centre may differ from the others'
_GIVE = 0.2  # mm; a face is whole within half of this, or of the shallowest label's depth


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
    """Places on a die's `faces`, as `points` (n, 2) in mm in their frames: in a label, or well clear."""

    faces: Ints
    points: Floats
    in_label: Bools

    def some(self, chosen: slice | Bools) -> "_Probes":
        return _Probes(self.faces[chosen], self.points[chosen], self.in_label[chosen])


def match_labels(die: Die, surface: Mesh, centre: Floats, planes: Floats) -> LabelMatch | None:
    """Return how the die best fits a model, or None if their faces do not lie alike.

    `planes` (n, 4) are the model's faces as normals and offsets, and `centre` is that of its blank.
    """
    sides, normals = die.shape.sides, planes[:, :3]
    if not (ways := list(_alignments(die.shape.solid.normals, normals, sides))):
        return None
    heights = planes[:, 3] - normals @ centre
    own_heights = die.blank.heights[:sides] + die.blank.stock
    _, first_faces = ways[0]  # the model's size and stretch are measured by the first way
    scale = float(heights[first_faces].mean() / own_heights.mean())
    if np.abs(heights[first_faces] / own_heights / scale - 1).max() > _MOST_STRETCH - 1:
        return None
    probes = _probes(die)
    depth = min((face.depth for face in die.faces if face.regions), default=1.0)
    reach = float(np.linalg.norm(probes.points, axis=1).max(initial=1.0)) * scale * _MOST_STRETCH
    reach += (_MOST_STRETCH - 1) * float(heights.min())
    used = np.unique([faces for _, faces in ways])
    give, raised = min(depth, _GIVE) / 2 * scale, max(face.labels.height for face in die.faces) * scale
    pictures = _FacePictures(surface, centre, planes, used, reach, give, raised)
    frames = np.array([face.frame.matrix[:, [0, 1, 3]] for face in die.faces])  # right, up and the origin
    # A die that is out of true has its labels stretched with it.
    stretch = _stretch(normals[first_faces], heights[first_faces] / own_heights, scale)

    def is_wrong(way: tuple[Floats, Ints], probed: _Probes) -> Bools:
        """Return whether each probe in a label finds the face whole, or one outside finds it broken."""
        rotation, faces = way
        maps = (pictures.axes[faces].transpose(0, 2, 1) @ stretch @ rotation @ frames)[probed.faces]
        places = np.einsum("pij,pj->pi", maps[..., :2], probed.points) + maps[..., 2]
        return np.asarray(pictures.is_flat(faces[probed.faces], places) == probed.in_label)

    ranked = probes.some(slice(None, None, len(probes.faces) // _MOST_RANKED + 1))

    def fault(way: tuple[Floats, Ints]) -> float:
        """Return the share of wrong probes. Of equal ways, the least turned, unmirrored one is best."""
        share = is_wrong(way, ranked).sum() / max(len(ranked.faces), 1)
        return float(share - 2e-3 * np.linalg.det(way[0]) - 1e-6 * np.trace(way[0]))

    best = min(ways, key=fault)
    # What no stretch explains, such as a face that slants, moves a label a little.
    slips = np.zeros((sides, 2))
    for face in np.unique(probes.faces[is_wrong(best, probes)]).tolist():
        own = probes.some(probes.faces == face)
        for step in _SLIP * own_heights[face] * np.array([1 / 2, 1 / 6]):
            tried = slips[face] + step * _AROUND
            errors = [is_wrong(best, own._replace(points=own.points + slip)).sum() for slip in tried]
            slips[face] = tried[np.argmin(errors)]
    wrong = is_wrong(best, probes._replace(points=probes.points + slips[probes.faces]))

    def share_by_face(of: Bools, among: Bools) -> Floats:
        """Return, for each face, the share of its probes in the mask `among` that are also in `of`."""
        totals = np.bincount(probes.faces, among, sides)
        return np.asarray(np.bincount(probes.faces, of & among, sides) / np.maximum(totals, 1))

    def has_another_label(face: int) -> bool:
        """Return whether some other face's label fits here, and much better. An 8 hides a 6, but has more."""
        here = _Probes(np.full(len(probes.faces), face), probes.points + slips[face], probes.in_label)
        errors = share_by_face(is_wrong(best, here), np.ones_like(probes.in_label))
        return bool(errors.min() < min(errors[face] / 3, _MOST_STRAY))

    lost, extra = share_by_face(wrong, probes.in_label), share_by_face(wrong, ~probes.in_label)
    differing = np.flatnonzero(np.bincount(probes.faces, wrong, sides) >= _FEWEST_WRONG).tolist()
    missing = [face for face in differing if lost[face] > _MOST_LOST or has_another_label(face)]
    altered = [face for face in differing if extra[face] > _MOST_STRAY]
    has_labels = (~wrong & probes.in_label).sum() > _FIRST_TRACE * probes.in_label.sum()
    return LabelMatch(*best, scale, missing, altered, bool(has_labels))


def _stretch(normals: Floats, scales: Floats, scale: float) -> Floats:
    """Return the matrix (3, 3) nearest to an even `scale` that best scales along `normals` by `scales`."""
    squares = (normals[:, :, None] * normals[:, None, :]).reshape(-1, 9)
    excess = np.linalg.lstsq(squares, scales - scale, rcond=1e-3)[0].reshape(3, 3)
    return np.asarray(scale * np.eye(3) + excess)


class _FacePictures:
    """Where some `faces` of a model lie within `give` mm of their planes, out to `reach` mm from their
    origins, and have nothing over them that is up to `raised` mm high.

    `axes` (planes, 3, 2) are the directions in the model of each picture's right and up.
    """

    def __init__(
        self,
        surface: Mesh,
        centre: Floats,
        planes: Floats,
        faces: Ints,
        reach: float,
        give: float,
        raised: float,
    ) -> None:
        self._reach, self.axes = reach, np.zeros((len(planes), 3, 2))
        self._flat = np.zeros((len(planes), _PIXELS, _PIXELS), dtype=np.bool_)
        corners = surface.vertices[surface.triangles]
        facing = doubled_areas(corners)
        lengths = np.linalg.norm(facing, axis=1)
        for face in faces.tolist():
            normal, offset = planes[face, :3], planes[face, 3]
            frame = Frame(centre + normal * (offset - normal @ centre), perpendicular(normal), normal)
            local = frame.to_face(corners[facing @ normal > _LEVEL * lengths])
            picture = Image.new("1", (_PIXELS, _PIXELS))
            draw = ImageDraw.Draw(picture)
            lowest, highest = local[..., 2].min(axis=1), local[..., 2].max(axis=1)
            # A raised label that is a part of its own stands on a whole face, so it is rubbed out after.
            is_level, is_over = (
                (lowest > -give) & (highest < give),
                (lowest > give) & (highest < raised + give),
            )
            for chosen, colour in ((is_level, 1), (is_over, 0)):
                for triangle in self._in_pixels(local[chosen, :, :2]):
                    draw.polygon(triangle.ravel().tolist(), fill=colour)
            self.axes[face], self._flat[face] = frame.rotation[:, :2], np.asarray(picture)

    def is_flat(self, faces: Ints, points: Floats) -> Bools:
        """Return whether each point (n, 2), in mm on its face's picture, is neither cut nor covered."""
        columns, rows = self._in_pixels(points).astype(np.int64).clip(0, _PIXELS - 1).T
        return np.asarray(self._flat[faces, rows, columns])

    def _in_pixels(self, points: Floats) -> Floats:
        return (points / self._reach + 1) * (_PIXELS / 2)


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
        if one == other:
            continue
        for mirror in (1, -1):
            rough = axes(normals[one], normals[other]) * [1, 1, mirror] @ axes(own[0], own[second]).T
            faces = (own[:sides] @ rough.T @ normals.T).argmax(axis=1)
            # Two faces give the turn only roughly on a die that is out of true, so it is fitted to them all.
            left, _, right = np.linalg.svd(normals[faces].T @ own[:sides] + 0.01 * rough)
            is_parallel = ((own[:sides] @ (left @ right).T) * normals[faces]).sum(axis=1) > _SAME_DIRECTION
            if is_parallel.all() and len(set(faces.tolist())) == sides:
                yield left @ right, faces


def _probes(die: Die) -> _Probes:
    """Return points well inside each label, and points of each face that nothing is cut into or stands on."""
    faces, kept, in_label = [], [], []
    drains = die.cavity.drains if die.cavity else ()
    for index, face in enumerate(die.faces):
        holes = [drain.pocket.outline.polygon for drain in drains if drain.face == index]
        flat = shapely.Polygon(die.blank.flat_corners(index, face.frame))
        artwork = face.labels.artwork.simplify(_INSIDE / 4)
        ornament = [region.outline.polygon for region in face.regions if region.is_ornament]
        inside = artwork.buffer(-_INSIDE, quad_segs=2)
        marked = shapely.union_all([artwork, *ornament, *holes]).buffer(_OUTSIDE, quad_segs=2)
        clear = flat.buffer(-_FROM_EDGES) - marked
        points = np.concatenate([_grid(area.bounds) for area in (flat, artwork) if not area.is_empty])
        for area, is_label in ((inside, True), (clear, False)):
            held = points[shapely.contains_xy(area, points)]
            faces.append(np.full(len(held), index))
            kept.append(held)
            in_label.append(np.full(len(held), is_label))
    return _Probes(np.concatenate(faces), np.concatenate(kept), np.concatenate(in_label))


def _grid(bounds: tuple[float, float, float, float]) -> Floats:
    """Return points (n, 2) spread evenly within (left, bottom, right, top)."""
    shares = (np.indices((_GRID, _GRID)).reshape(2, -1).T + 0.5) / _GRID
    return np.asarray(bounds[:2] + shares * np.subtract(bounds[2:], bounds[:2]))
