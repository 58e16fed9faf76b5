"""A die as plain frozen data: a blank, and the features on each of its faces."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats
from fab._die.blank import Blank
from fab._die.cavity import Cavity
from fab._die.features import Dome, Feature, Vee
from fab._shapes.frame import Frame
from fab._shapes.shape import Shape


@dataclass(frozen=True, eq=False)
class Face:
    """An outcome's own face, with that outcome's value and label. A re-roll has no value.

    The features are the labels of whichever outcomes have a site here. `frame` is that of the
    per-face files.
    """

    frame: Frame
    value: Fraction | None
    label: str
    features: tuple[Feature, ...]
    is_covered: bool = False  # one label fills it, in place of those that would share it

    @property
    def depth(self) -> float:
        return max((feature.depth for feature in self.features), default=0.0)

    @property
    def artwork(self) -> BaseGeometry:
        return shapely.union_all([feature.outline.polygon for feature in self.features])

    @property
    def points(self) -> Floats:
        """Every corner of the artwork."""
        return np.concatenate([np.empty((0, 2)), *(feature.outline.points for feature in self.features)])

    @property
    def raised_points(self) -> Floats:
        """Points (n, 3) in the die's frame, whose hull with the face is that of its raised features."""
        rings = (ring for feature in self.features if feature.raised for ring in _raised_rings(feature))
        points = [self.frame.to_die(ring) + height * self.frame.normal for ring, height in rings]
        return np.concatenate([np.empty((0, 3)), *points])


@dataclass(frozen=True, eq=False)
class Die:
    """Features never overlap and lie inside the blank, so their moments simply add and subtract."""

    name: str
    blank: Blank
    faces: tuple[Face, ...]
    cavity: Cavity | None = None

    @property
    def shape(self) -> Shape:
        return self.blank.shape

    @property
    def finished(self) -> "Die":
        return replace(self, blank=self.blank.finished)

    @property
    def embossed(self) -> bool:
        return any(feature.raised for face in self.faces for feature in face.features)

    @property
    def highest(self) -> int:
        """The first outcome with the highest value."""
        numbered = [(face.value, -index) for index, face in enumerate(self.faces) if face.value is not None]
        return -max(numbered)[1]

    def stands_on(self, face: Face) -> bool:
        """Whether a raised feature of this face reaches the table, as it does unless a rim is higher."""
        return any(feature.raised and feature.depth >= self.blank.finished.rim for feature in face.features)

    def face_name(self, index: int) -> str:
        """How a message names a face, to follow the word "face"."""
        label = " ".join(self.faces[index].label.split()) or "(blank)"
        return f"under {label}" if self.shape.lies_on_own_face(index) else label


def _raised_rings(feature: Feature) -> list[tuple[Floats, float]]:
    """Outlines (n, 2) round the top of a raised feature, each with its height above the face."""
    if isinstance(feature.profile, Vee):
        top = feature.outline.polygon.buffer(-feature.profile.spread * feature.depth)
        return [(shapely.get_coordinates(top), feature.depth)]
    if not isinstance(dome := feature.profile, Dome):
        return [(feature.outline.points, feature.depth)]
    height, sphere = dome.cap(feature.depth)
    angles = np.linspace(0, np.arccos(1 - height / sphere), 8)
    spokes = (feature.outline.points - dome.centre) / dome.radius
    return [
        (dome.centre + spokes * sphere * np.sin(angle), feature.depth - sphere * (1 - np.cos(angle)))
        for angle in angles
    ]
