"""What the pictures and the page show, as plain data that a pipeline fills."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from fab._base.arrays import Floats, Ints, Mesh
from fab._base.findings import Finding
from fab._die.die import Die
from fab._mass.bias.estimate import Bias
from fab._mass.properties import Mass
from fab._numbering.comparison import Comparison
from fab._numbering.die_kind import Placement
from fab._shapes.shape import Shape

BODY_COLOUR = "#24508f"
INK_COLOUR = "#f5f3ee"


@dataclass(frozen=True, eq=False)
class Numbering:
    """A die's numbering: outcome i of `shape` has `values[i]`. `layout` names the preset or the file."""

    shape: Shape
    values: Placement
    layout: str = ""


@dataclass(frozen=True, eq=False)
class DieView:
    """One die. Only `name` and `mesh` are needed; whatever else is missing is left off the page.

    `mesh` is as exported, fins and all. `pose` (3 x 4, any uniform scale) takes the shape's frame,
    with the blank's centre at the origin, to the mesh's.

    A build gives `die`, and in `surfaces` each triangle's id, as `_die/die.py` numbers them.
    A check has neither, and gives `planes` instead: one row (unit normal, offset)
    for each face, in the mesh's frame, with `normal . x = offset` on the face. If it knows the
    `shape`, it gives that too, with the planes in the order of the shape's faces. The page names its
    faces by letters, and gives each outcome's value too if it is told the `values`.

    `rows` are extra (label, text) pairs for the table of figures.
    """

    name: str
    mesh: Mesh
    die: Die | None = None
    pose: Floats = field(default_factory=lambda: np.eye(3, 4))
    surfaces: Ints | None = None
    planes: Floats | None = None
    shape: Shape | None = None
    mass: Mass | None = None
    bias: Bias | None = None
    findings: tuple[Finding, ...] = ()
    numbering: Numbering | None = None
    values: Placement | None = None
    body_colour: str = BODY_COLOUR
    ink_colour: str = INK_COLOUR
    files: tuple[str, ...] = ()
    rows: tuple[tuple[str, str], ...] = ()

    @property
    def known_shape(self) -> Shape | None:
        """The shape of a built die, or of a checked one if that was recognised."""
        return self.die.shape if self.die else self.shape


@dataclass(frozen=True, eq=False)
class PageView:
    """A whole report. `title` is the job or the checked file, and `settings` what repeats the run.

    `files` and `findings` belong to the whole set rather than to one die. `about` says what was built.
    """

    title: str
    dice: Sequence[DieView]
    settings: str = ""
    files: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    about: str = ""
    comparison: Comparison | None = None
