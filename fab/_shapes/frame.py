"""A face's own coordinates."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fab._base.arrays import Floats, cross, perpendicular


@dataclass(frozen=True, eq=False)
class Frame:
    """A face seen from outside: X to the right, Y up, Z out of the die."""

    origin: Floats
    up: Floats
    normal: Floats

    @cached_property
    def rotation(self) -> Floats:
        """Its columns are X, Y and Z in the die's coordinates."""
        return np.column_stack([cross(self.up, self.normal), self.up, self.normal])

    @property
    def matrix(self) -> Floats:
        """The 3 x 4 transform from face coordinates to the die's."""
        return np.column_stack([self.rotation, self.origin])

    def to_face(self, points: Floats) -> Floats:
        """Return points (n, 3) of the die in the face's coordinates."""
        return (points - self.origin) @ self.rotation

    def to_die(self, points: Floats) -> Floats:
        """Return points (n, 3) in face coordinates, or (n, 2) on the face, in the die's coordinates."""
        return points @ self.rotation.T[: points.shape[-1]] + self.origin

    def turned(self, angle: float) -> "Frame":
        """Return this face's frame with Y turned anticlockwise by `angle` radians."""
        up = math.cos(angle) * self.up - math.sin(angle) * self.rotation[:, 0]
        return Frame(self.origin, up, self.normal)


def rotation_to_stand(down: Floats) -> Floats:
    """Return a rotation (3, 3) that takes the unit vector `down` to -Z."""
    return Frame(np.zeros(3), perpendicular(down), -down).rotation.T
