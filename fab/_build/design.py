"""One die on its way through the stages: its design, then its solid, then its files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from fab._base.arrays import Floats, Ints, Mesh, Vector
from fab._base.checksums import Content
from fab._base.findings import Finding
from fab._build.results import BuiltDie, Compensation
from fab._die.die import Die
from fab._job.die_job import DieJob
from fab._job.label_kinds import Label
from fab._job.options import Settings
from fab._mass.mass_model import MassModel
from fab._numbering.layout_files import Layout

if TYPE_CHECKING:
    from fab._export.threemf import Model
    from fab._report.sprites import Sprite
    from fab._report.view import DieView
    from fab._solids.moulds.plan import Master

Files: TypeAlias = dict[str, list[tuple[str, bytes]]]  # by kind: each file's relative path and content


@dataclass(frozen=True, eq=False)
class Design:
    """A die before it has a mesh. `drawn` has its labels as drawn; `die`, as a tool or draft leaves them.

    `labels` has the text and the picture of each outcome. `size` and the heights are in mm.
    """

    job: DieJob
    layout: Layout
    labels: Sequence[Label]
    size: float
    text_height: float | None
    numeral_heights: tuple[float, float] | None
    drawn: Die
    die: Die
    findings: tuple[Finding, ...]
    compensation: Compensation | None = None

    @property
    def settings(self) -> Settings:
        return self.job.settings

    @property
    def mass_model(self) -> MassModel:
        """What the die is made of, with any bubble or inclusion, as its settings say."""
        settings = self.settings
        balls = tuple(filter(None, (settings.bubble, settings.inclusion)))
        return MassModel(settings.material, settings.fill, balls, settings.core)

    @property
    def rests_on_raised_marks(self) -> bool:
        """Whether any face's raised marks reach the table, so that the die leans on them."""
        return any(map(self.die.stands_on, self.die.faces))

    def with_findings(self, *findings: Finding, **changes: Any) -> "Design":
        """Return the design with these findings added, and any of its other fields changed."""
        return replace(self, findings=(*self.findings, *findings), **changes)


Designer: TypeAlias = Callable[[DieJob], Design]  # `stages.design_die`, handed to code that tries remedies


@dataclass(frozen=True, eq=False)
class PosedSolid:
    """A checked mesh, with any fins. `pose` (3 x 4) takes the description's frame to the mesh's.

    `surfaces` has each triangle's id, as `_die/die.py` numbers them.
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


class MouldedDie(NamedTuple):
    """What a mould needs to know of a die. `raised_lid` is how far flash under the lid puts a value off.

    `size` is the sanded master's, in mm. `files` has the paths of the die's own files, by kind.
    """

    master: "Master"
    size: float
    lid_face: str
    density: float
    raised_lid: tuple[float, float]
    copies: int
    files: Mapping[str, Sequence[str]] = {}


@dataclass(eq=False)
class DieOutputs:
    """A die's files in memory, with its report. `set_files`, such as its fixture, are listed with the set's.

    `centres` says where the die's centre is in each solid file. The `model`, the `sprite`, the `view` and the
    `cast` go into the set's plate, its picture, its page and its moulds.
    """

    report: BuiltDie
    die_files: Files = field(default_factory=dict)
    set_files: Files = field(default_factory=dict)
    centres: dict[str, Vector] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    model: "Model | None" = None
    sprite: "Sprite | None" = None
    view: "DieView | None" = None
    cast: MouldedDie | None = None
