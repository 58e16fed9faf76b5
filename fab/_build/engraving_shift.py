"""How far engraving would move the centroid, for choosing among layouts that tie."""

from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from fab._base.arrays import Floats
from fab._build.description import describe
from fab._die.die import Die
from fab._job.die_job import DieJob
from fab._mass.closed_form import die_moments, face_moments
from fab._numbering.die_kind import DieKind
from fab._numbering.layout_files import Layout


def engraving_shift(kind: DieKind) -> Callable[[Sequence[Fraction | None]], float]:
    """Return a function from the value on each face to the shift in um, with the default labels."""
    job = DieJob(kind.name, kind.name, {"shape": kind.shape.name})

    def engraved(placed: Sequence[Fraction | None]) -> Die:
        return describe(job, Layout("trial", tuple(placed))).die

    if shares_faces(kind):
        return lambda placed: float(np.linalg.norm(die_moments(engraved(placed)).centroid)) * 1000
    return estimated_shift(engraved(kind.face_values))


def shares_faces(kind: DieKind) -> bool:
    """Return whether a value's label stands on other faces than its own, as on a d4."""
    return any(site.face != site.outcome for site in kind.shape.sites)


def estimated_shift(die: Die) -> Callable[[Sequence[Fraction | None]], float]:
    """Return a function from the value on each face to the shift in um, for this die's labels.

    Each label is weighed once. Labels are centred by their ink, so on a mirror-image face a label's centre
    moves with the face, while its lopsidedness stays with the label.
    """
    volume = die_moments(die).total
    spans = (face.points if face.regions else np.zeros((1, 2)) for face in die.faces)
    middles = [(points.min(axis=0) + points.max(axis=0)) / 2 for points in spans]
    centres = np.array([face.frame.to_die(middle) for face, middle in zip(die.faces, middles, strict=True)])
    rotations = np.array([face.frame.rotation for face in die.faces])
    moments: dict[Fraction | None, Floats] = {}
    for face, centre in zip(die.faces, centres, strict=True):
        pocket = face_moments(face)
        moments[face.value] = np.array(
            [*((pocket.first - pocket.total * centre) @ face.frame.rotation), pocket.total]
        )

    def shift(placed: Sequence[Fraction | None]) -> float:
        placed_moments = np.array([moments[value] for value in placed])
        first = np.einsum("fij,fj->i", rotations, placed_moments[:, :3]) + placed_moments[:, 3] @ centres
        return float(np.linalg.norm(first)) / volume * 1000

    return shift
