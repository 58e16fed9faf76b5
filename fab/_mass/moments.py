"""Moments up to the second, which add and subtract as the solids do."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fab._base.arrays import Floats, Ints, cross


@dataclass(frozen=True, eq=False)
class Moments:
    """The integrals of 1, x and x xT over a solid: a volume, or a mass once weighted by density."""

    total: float
    first: Floats
    second: Floats

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(self.total + other.total, self.first + other.first, self.second + other.second)

    def __sub__(self, other: "Moments") -> "Moments":
        return self + other * -1.0

    def __mul__(self, weight: float) -> "Moments":
        return Moments(self.total * weight, self.first * weight, self.second * weight)

    def moved(self, matrix: Floats) -> "Moments":
        """Return the moments of the solid after a 3 x 4 affine transform."""
        linear, shift = matrix[:, :3], matrix[:, 3]
        first = linear @ self.first
        mixed = np.outer(first, shift)
        second = linear @ self.second @ linear.T + mixed + mixed.T + self.total * np.outer(shift, shift)
        return Moments(self.total, first + self.total * shift, second) * abs(float(np.linalg.det(linear)))

    def shifted(self, by: Floats) -> "Moments":
        """Return the moments of the solid after it has moved `by` (3,), without turning."""
        return self.moved(np.column_stack([np.eye(3), by]))

    def ignoring(self, directions: Floats) -> "Moments":
        """Return these moments with no first moment along `directions` (k, 3), which are orthonormal."""
        return Moments(self.total, self.first - self.first @ directions.T @ directions, self.second)

    @property
    def centroid(self) -> Floats:
        return self.first / self.total

    @property
    def inertia(self) -> Floats:
        """The inertia tensor (3, 3) about the centroid."""
        central = self.second - np.outer(self.first, self.centroid)
        tensor: Floats = np.trace(central) * np.eye(3) - central
        return tensor

    def unevenness(self, like: "Moments") -> Floats:
        """Return how far the inertia tensor is from a multiple of `like`'s: (3, 3), in shares of its mean."""
        inertia, other = self.inertia, like.inertia
        excess: Floats = 3 * (inertia / np.trace(inertia) - other / np.trace(other))
        return excess

    def felt_unevenness(self, blank: "Moments") -> Floats:
        """Return `unevenness` in shares of the blank's mean moment at equal mass, which is more if hollow."""
        gyration = (np.trace(self.inertia) / self.total) / (np.trace(blank.inertia) / blank.total)
        return self.unevenness(blank) * float(gyration)


NOTHING = Moments(0.0, np.zeros(3), np.zeros((3, 3)))


def mesh_moments(vertices: Floats, triangles: Ints) -> Moments:
    """Return a closed mesh's moments, summed over the tetrahedra between the origin and its triangles."""
    a, b, c = (vertices[triangles[:, corner]] for corner in range(3))
    volumes = (a * cross(b, c)).sum(axis=1) / 6
    total = a + b + c
    second = sum(np.einsum("ij,ik->jk", points * volumes[:, None], points) for points in (a, b, c, total))
    return Moments(float(volumes.sum()), np.einsum("i,ij->j", volumes, total) / 4, np.asarray(second) / 20)


def prism_moments(rings: Iterable[Floats], bottom: float, top: float) -> Moments:
    """Return the moments of a polygon between two heights. Its rings (n, 2) run clockwise round holes."""
    rings = list(rings)
    if not rings:
        return NOTHING
    a = np.concatenate(rings)
    b = np.concatenate([part for ring in rings for part in (ring[1:], ring[:1])])
    areas = (a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]) / 2
    area, first = float(areas.sum()), areas @ (a + b) / 3
    z0, z1, z2 = ((top**n - bottom**n) / n for n in (1, 2, 3))
    second = np.empty((3, 3))
    second[:2, :2] = sum((points.T * areas) @ points for points in (a, b, a + b)) * (z0 / 12)
    second[2, :2] = second[:2, 2] = first * z1
    second[2, 2] = area * z2
    return Moments(area * z0, np.array([*(first * z0), area * z1]), second)


def ball_moments(centre: Floats, diameter: float) -> Moments:
    """Return the moments of a solid ball at `centre` (3,)."""
    volume = np.pi * diameter**3 / 6
    return Moments(
        volume, volume * centre, volume * (np.outer(centre, centre) + np.eye(3) * diameter**2 / 20)
    )
