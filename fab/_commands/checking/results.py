"""What `check` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from fab._base.arrays import Floats, Mesh, Vector
from fab._base.findings import Finding
from fab._base.results import Display, Result
from fab._base.units import face_letter
from fab._build.design import Design
from fab._mass.bias.estimate import Bias
from fab._mass.properties import Mass
from fab._measure.models.recognition.blank import RecoveredBlank
from fab._numbering.die_kind import Placement
from fab._report.view import DieView

MISMATCH = "job-mismatch"  # the code of a finding that a model is no die of its job


class Identified(NamedTuple):
    """What a job says of a model. If it is one of the job's dice, `design` is that die's, `values` has the
    value of each of the model's outcomes, and `pose` (3 x 4) takes the design's frame to the model's.
    """

    findings: Sequence[Finding] = ()
    design: Design | None = None
    values: Placement | None = None
    pose: Floats = np.eye(3, 4)


@dataclass(frozen=True)
class CheckedDie(Result):
    """`centre_mm` is the blank's centre in the file, and `tops[i]` points at the ceiling in outcome i.

    `name` is the one that a 3MF or STEP file gives it, or else such as `d6`.
    If it is a die of the job that was given, `job_die` names that, and outcome i shows `values[i]`, or None
    for a re-roll. Otherwise both are None: the numerals are not read, so `bias` calls outcome i value i + 1,
    and its `mean_change` spans every numbering. `axes_mm` is the least and the greatest size over the faces.
    A body of no known shape has the `shape` `convex body`, and its centre is that of its hull.
    """

    name: str
    sides: int
    shape: str
    size_mm: float
    axes_mm: tuple[float, float]
    centre_mm: Vector
    tops: tuple[Vector, ...]
    mass: Mass
    bias: Bias
    findings: tuple[Finding, ...]
    fair_by: Literal["symmetry", "simulation"]
    job_die: str | None
    values: tuple[Fraction | None, ...] | None
    _mesh: Mesh = field(repr=False, compare=False)
    _planes: Floats = field(repr=False, compare=False)
    _blank: RecoveredBlank | None = field(repr=False, compare=False)

    def _display(self) -> Display:
        return Check((self,), ())._display()


@dataclass(frozen=True)
class Check(Result):
    """`findings` are about the file as a whole, and `files` lists what was written."""

    dice: tuple[CheckedDie, ...]
    findings: tuple[Finding, ...]
    files: tuple[Path, ...] = ()

    def _display(self) -> Display:
        from fab._report.notebook import dice_display

        return dice_display(self.dice, view_of, self.findings)


def geometry_of(die: CheckedDie) -> tuple[Mesh, Floats]:
    """Return a checked die's outer mesh, and its faces' planes (n, 4) as normals and offsets in mm."""
    return die._mesh, die._planes


def view_of(die: CheckedDie) -> DieView:
    """Describe a checked die for the report, which names its faces by letter."""
    (mesh, planes), blank, mass = geometry_of(die), die._blank, die.mass
    if mass.shift_towards:
        heavy = int(mass.shift_towards.removeprefix("face ")) - 1
        mass = replace(mass, shift_towards=f"face {face_letter(heavy)}")
    return DieView(
        die.name,
        mesh,
        pose=np.column_stack([blank.rotation if blank else np.eye(3), die.centre_mm]),
        planes=planes,
        shape=blank.shape if blank else None,
        mass=mass,
        bias=die.bias,
        findings=die.findings,
        values=die.values,
        rows=(("Axes", f"{die.axes_mm[0]:.3f} to {die.axes_mm[1]:.3f} mm"),),
    )
