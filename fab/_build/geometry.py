"""What the writers of files take, and what they give."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from fab._base.arrays import Floats, Ints, Mesh, Vector
from fab._base.checksums import Content
from fab._base.findings import Finding
from fab._build.design import Design
from fab._build.results import BuiltDie

if TYPE_CHECKING:
    from fab._export.threemf import Model
    from fab._report.view import DieView
    from fab._solids.moulds.plan import Master

Files: TypeAlias = dict[str, list[tuple[str, bytes]]]  # by kind: each file's relative path and content


@dataclass(frozen=True, eq=False)
class PosedSolid:
    """A checked mesh, with any fins. `pose` (3 x 4) takes the description's frame to the mesh's.

    `surfaces` has each triangle's id, as `_die/surfaces.py` numbers them.
    """

    pose: Floats
    mesh: Mesh
    surfaces: Ints
    findings: tuple[Finding, ...]


@dataclass(frozen=True, eq=False)
class DieGeometry:
    """A finished die, before it has any files."""

    design: Design
    solid: PosedSolid
    report: BuiltDie


class SetFile(NamedTuple):
    """A file of the whole set. `kind` is its key in `set_files`, and `name` its path within the folder."""

    kind: str
    name: str
    content: Content


class Cast(NamedTuple):
    """What a mould needs to know of a die. `raised_lid` is how far that puts a value off, low and high."""

    master: "Master"
    lid_face: str
    density: float
    raised_lid: tuple[float, float]


@dataclass(eq=False)
class DieOutputs:
    """A die's files in memory, with its report. `set_files`, such as its fixture, are listed with the set's.

    `centres` says where the die's centre is in each solid file. The `model`, the `view` and the `cast` go
    into the set's plate, its pictures and its moulds.
    """

    report: BuiltDie
    die_files: Files = field(default_factory=dict)
    set_files: Files = field(default_factory=dict)
    centres: dict[str, Vector] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    model: "Model | None" = None
    view: "DieView | None" = None
    cast: Cast | None = None
