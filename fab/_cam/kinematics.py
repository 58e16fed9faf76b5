"""Bringing each face to the top: by hand, one edge at a time, or on two rotary axes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from fab._base.arrays import Floats
from fab._die.die import Die, Face
from fab._shapes.frame import Frame
from fab._shapes.graph import OutcomeGraph


@dataclass(frozen=True)
class RotaryAngles:
    """Degrees by which the die turns from its exported pose, each right-handed about a fixed axis.

    First `table` about Z; then `tilt` about X (or Y), which levels the face; then `turn` about Z,
    which stands its label upright. Turning the toolpath by minus `turn` does as well.
    """

    table: float
    tilt: float
    turn: float


@dataclass(frozen=True, eq=False)
class Mounting:
    """A die on rotary `axes`, turned by `rotation` from its own frame, with its centre where they cross.

    `way` is -1 on a machine that counts its angles the other way. `corners` (n, 3) are those of the sharp
    blank as it was measured, in mm in the die's frame.
    """

    rotation: Floats
    axes: str
    way: int
    corners: Floats
    is_turned_over: bool = False

    @property
    def radius(self) -> float:
        """The distance in mm from the centre to the blank's furthest corner."""
        return float(np.linalg.norm(self.corners, axis=1).max())

    def angles(self, frame: Frame) -> RotaryAngles:
        """Return the angles that bring a face to the top, given its frame on the die."""
        mounted = (self.rotation @ vector for vector in (frame.origin, frame.up, frame.normal))
        return rotary_angles(Frame(*mounted), self.axes)

    def turned_over(self) -> "Mounting":
        """Return the mounting with the die given half a turn about the tilt axis."""
        rotation = _rotation_about(self.axes[0], math.pi) @ self.rotation
        return replace(self, rotation=rotation, is_turned_over=True)

    def face_on_top(self, faces: Sequence[Face], angles: Sequence[float]) -> tuple[Face, Floats] | None:
        """Return the face that lies level on top at the angles A, B and C, in degrees, or None. With it comes
        the matrix that takes rows of points from the machine's axes to the face's.
        """
        a, b, c = map(_rotation_about, "abc", (self.way * math.radians(angle) for angle in angles))
        turned = a @ b @ c @ self.rotation
        level = (face for face in faces if (turned @ face.frame.normal)[2] > 1 - 1e-9)
        return next(((face, turned @ face.frame.rotation) for face in level), None)

    def height_of(self, face: Face) -> float:
        """Return the machine's Z, in mm, of the blank's surface when this face is on top."""
        return float((self.corners @ face.frame.normal).max())


def rotary_angles(frame: Frame, axes: str) -> RotaryAngles:
    """Return the angles that bring a face to the top. `axes` is `ac` to tilt about X, or `bc` about Y."""
    x, y, z = frame.normal.tolist()
    level = math.hypot(x, y) < 1e-9
    table = 0.0 if level else math.atan2(x, y) if axes == "ac" else math.atan2(y, -x)
    tilt = math.atan2(math.hypot(x, y), z)
    up = _rotation_about(axes[0], tilt) @ _rotation_about("c", table) @ frame.up
    return RotaryAngles(
        _signed_degrees(table), _signed_degrees(tilt), _signed_degrees(math.atan2(up[0], up[1]))
    )


def turning_order(graph: OutcomeGraph) -> list[int]:
    """Return an order of all the faces in which each shares an edge with the one before.

    A walk that hugs the faces already done finds one within a few tries. Where there is none, as on
    a coin, the die is turned right over to the faces that remain.
    """
    chance = Random(0)
    longest: list[int] = []
    for _ in range(10_000):
        order, waiting = [0], set(range(1, graph.sides))
        while fresh := sorted(waiting.intersection(graph.neighbours[order[-1]])):
            exits = [len(waiting.intersection(graph.neighbours[face])) + chance.random() for face in fresh]
            order.append(fresh[exits.index(min(exits))])
            waiting.remove(order[-1])
        if not waiting:
            return order
        longest = max(longest, order, key=len)
        if not graph.edges:
            break
    return longest + sorted(set(range(graph.sides)) - set(longest))


def bearing(die: Die, top: int, neighbour: int) -> float:
    """Return the degrees clockwise from the top face's +Y to the edge that it shares with a neighbour."""
    x, y, _ = die.faces[neighbour].frame.normal @ die.faces[top].frame.rotation
    return round(math.degrees(math.atan2(x, y)), 6) % 360


def _rotation_about(axis: str, angle: float) -> Floats:
    """Return the matrix of a right-handed turn by `angle` radians about X, Y or Z, named a, b or c."""
    cosine, sine = math.cos(angle), math.sin(angle)
    about_x = np.array([[1, 0, 0], [0, cosine, -sine], [0, sine, cosine]])
    return np.roll(about_x, "abc".index(axis), axis=(0, 1))


def _signed_degrees(angle: float) -> float:
    """Return an angle in radians as degrees above -180 and up to 180, to four decimals."""
    return round(180 - (180 - round(math.degrees(angle), 4)) % 360, 4)
