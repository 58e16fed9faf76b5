"""What `check` returns."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from fab._base.arrays import Floats, Mesh, Vector
from fab._base.findings import Finding
from fab._mass.bias.estimate import Bias
from fab._mass.properties import Mass
from fab._measure.models.recognition.blank import RecoveredBlank


@dataclass(frozen=True)
class CheckedDie:
    """`centre_mm` is the blank's centre in the file, and `tops[i]` points at the ceiling in outcome i.

    `name` is the one that a 3MF or STEP file gives it, or else such as `d6`.
    The numerals are not read, so `bias` calls outcome i value i + 1, and its `mean_change` spans
    every numbering. `axes_mm` is the least and the greatest size over the faces. A body of no known
    shape has the `shape` `convex body`, and its centre is that of its hull.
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
    _mesh: Mesh = field(repr=False, compare=False)
    _planes: Floats = field(repr=False, compare=False)
    _blank: RecoveredBlank | None = field(repr=False, compare=False)


@dataclass(frozen=True)
class Check:
    """`findings` are about the file as a whole, and `files` lists what was written."""

    dice: tuple[CheckedDie, ...]
    findings: tuple[Finding, ...]
    files: tuple[Path, ...] = ()


def geometry_of(die: CheckedDie) -> tuple[Mesh, Floats]:
    """Return a checked die's outer mesh, and its faces' planes (n, 4) as normals and offsets in mm."""
    return die._mesh, die._planes


def blank_of(die: CheckedDie) -> RecoveredBlank | None:
    """Return a checked die's blank, or None if it is of no known shape."""
    return die._blank
