"""Sorts a die's faces by their form, so that like faces can be given the very same ornament."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from fab._base.arrays import Floats
from fab._outline.drawing import turning

_SAME = 1e-3  # mm
_MOST_TURNS = 8  # a round face has more, but a pattern in so narrow a sector would be lost
_MIRROR = np.diag([-1.0, 1.0])


class FaceForm(NamedTuple):
    """A face's `outline` in mm, about its centroid. Y runs along a mirror line, if it has one.

    It looks the same after each of `turns` equal turns.
    """

    outline: shapely.Polygon
    turns: int

    def turned_copies(self, points: Floats) -> Floats:
        """Return points (n, 2) at each of the form's turns, as (turns, n, 2)."""
        return np.array([points @ turning(2 * np.pi * step / self.turns) for step in range(self.turns)])


class FormOnFace(NamedTuple):
    """How a form lies in a face's frame: its point p is at `p @ matrix + centre`. This may mirror it."""

    form: FaceForm
    matrix: Floats
    centre: Floats

    @property
    def key(self) -> tuple[float, ...]:
        """The matrix's rows and then the centre, rounded so that faces which lie alike have equal keys."""
        return tuple(np.append(self.matrix, self.centre).round(9).tolist())

    def to_form(self, points: Floats) -> Floats:
        """Return points (n, 2) of the face in the form's frame."""
        return (points - self.centre) @ self.matrix.T


def face_forms(faces: Sequence[Floats]) -> list[FormOnFace]:
    """Return the form of each face, from its corners (n, 2). Faces that are alike, or mirrored, share one."""
    forms: dict[FaceForm, Floats] = {}
    found = []
    for corners in faces:
        centre = shapely.get_coordinates(shapely.Polygon(corners).centroid)[0]
        points = corners - centre
        for form, own in forms.items():
            if ways := _ways_to_lie(own, points):
                found.append(FormOnFace(form, ways[0], centre))
                break
        else:
            matrix = _upright(points)
            own = (points @ matrix.T).round(9)
            form = FaceForm(shapely.Polygon(own), _count_turns(own))
            forms[form] = own
            found.append(FormOnFace(form, matrix, centre))
    return found


def _count_turns(corners: Floats) -> int:
    """Return the most equal turns, up to `_MOST_TURNS`, that each leave the corners (n, 2) as they were."""
    turns = sum(np.linalg.det(way) > 0 for way in _ways_to_lie(corners, corners))
    return max(count for count in range(1, _MOST_TURNS + 1) if turns % count == 0)


def _ways_to_lie(own: Floats, points: Floats) -> list[Floats]:
    """Return each matrix that takes the corners `own` (n, 2) onto `points`: the least turn first, and mirror
    images last.
    """
    if len(own) != len(points):
        return []
    ways = []
    for flip in (np.eye(2), _MIRROR):
        source, target = (own @ flip) @ [1, 1j], points @ [1, 1j]
        furthest = source[np.abs(source).argmax()]
        angles = np.angle(target[np.abs(np.abs(target) - abs(furthest)) < _SAME] / furthest)
        for angle in sorted(angles.tolist(), key=lambda angle: round(abs(angle - _SAME), 6)):
            if np.abs(source[:, None] * np.exp(1j * angle) - target).min(axis=1).max() < _SAME:
                ways.append(flip @ turning(angle))
    return ways


def _upright(points: Floats) -> Floats:
    """Return the turn that takes Y along the longest mirror line of corners (n, 2), or to the furthest."""
    middles = (points + np.roll(points, 1, axis=0)) / 2
    ends = sorted((np.concatenate([points, middles]) @ [1, 1j]).tolist(), key=lambda end: -round(abs(end), 4))
    corners = points @ [1, 1j]

    def is_mirror_line(end: complex) -> bool:
        return bool(
            np.abs(corners.conj()[:, None] * end / end.conjugate() - corners).min(axis=1).max() < _SAME
        )

    return turning(float(np.angle(next(filter(is_mirror_line, ends), ends[0]))) - np.pi / 2)
