"""The finished die's moments, with each part counted by its density relative to the body's."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from fab._base.arrays import Vector
from fab._base.errors import InputError
from fab._die.die import Die, Face
from fab._mass.closed_form import blank_moments, cavity_moments, drain_moments, face_moments, plug_moments
from fab._mass.materials import Material
from fab._mass.moments import NOTHING, Moments, ball_moments


@dataclass(frozen=True)
class Inclusion:
    """A ball of another material inside the die."""

    centre: Vector
    diameter: float
    material: Material


@dataclass(frozen=True)
class MassModel:
    """What a die is made of. `fill` is in its pockets, or is its raised labels; `core` fills its cavity."""

    material: Material
    fill: Material | None = None
    inclusions: tuple[Inclusion, ...] = ()
    core: Material | None = None

    def of_die(self, die: Die) -> Moments:
        """Return the finished die's moments, with each part counted by its density relative to the body's."""
        return sum(map(self.of_face, die.faces), self.of_body(die))

    def of_body(self, die: Die) -> Moments:
        """Return the same as `of_die`, but without the labels."""
        balls = (
            ball_moments(np.array(ball.centre), ball.diameter)
            * (ball.material.density / self.material.density - 1)
            for ball in self.inclusions
        )
        filling = self.core.density / self.material.density if self.core else 0.0
        return blank_moments(die.blank.finished) + sum(balls, NOTHING) - _missing_from_hollow(die, filling)

    def of_face(self, face: Face) -> Moments:
        """Return what one face's regions add to `of_body`, in the die's frame."""
        if self.fill is None:
            return face_moments(face)
        fillable = _fillable(face)
        pockets, filled = face_moments(fillable.pockets), face_moments(fillable)
        ratio = self.fill.density / self.material.density
        return face_moments(face) - filled + pockets * (1 - ratio) + (filled - pockets) * ratio

    def volume(self, die: Die) -> float:
        """Return the volume in mm3 of all in the finished die that is not air."""
        marks = sum(face_moments(face).total for face in die.faces)
        if self.fill and self.fill.density:
            marks -= sum(face_moments(_fillable(face).pockets).total for face in die.faces)
        filling = 1.0 if self.core and self.core.density else 0.0
        return blank_moments(die.blank.finished).total + marks - _missing_from_hollow(die, filling).total

    def check_inclusions(self, die: Die) -> None:
        """Refuse a ball that does not lie wholly in solid material, since its moments would not then add."""
        for index, ball in enumerate(self.inclusions):
            centre, radius = np.array(ball.centre), ball.diameter / 2
            core, rounding = die.blank.grown(0)
            to_core = float((core.offsets - core.normals @ centre).min())
            gaps = [to_core + rounding if to_core >= 0 else to_core]  # a centre outside the core is refused
            gaps += [
                float(np.linalg.norm(centre - other.centre)) - other.diameter / 2
                for other in self.inclusions[:index]
            ]
            for face in (face.pockets for face in die.faces):
                if face.regions:
                    x, y, z = face.frame.to_face(centre)
                    beside, below = face.artwork.distance(shapely.Point(x, y)), max(-face.depth - z, 0)
                    gaps.append(float(np.hypot(beside, below)))
            if min(gaps) < radius:
                raise InputError(
                    f"a ball {ball.diameter:g} mm across at {', '.join(f'{part:g}' for part in ball.centre)} "
                    "would break the surface or meet a label or another ball. Move it towards 0, 0, 0, or "
                    "make it smaller."
                )


def _fillable(face: Face) -> Face:
    """Return the face with only the regions that a fill goes into."""
    return replace(face, regions=tuple(region for region in face.regions if region.takes_fill))


def _missing_from_hollow(die: Die, filling: float) -> Moments:
    """Return what a hollow die lacks, if its cavity holds something `filling` times as dense as its wall."""
    return (cavity_moments(die) + drain_moments(die) - plug_moments(die)) * (1 - filling)
