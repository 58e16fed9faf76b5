"""What showing and solving layouts return. The fields are the keys of their JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from fab._base.arrays import Vector, as_vector
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._base.kinds import OptionValue
from fab._base.results import Display, Result
from fab._base.units import REROLL, face_key
from fab._mass.bias.protection import Protection
from fab._numbering.die_kind import DieKind, Placement
from fab._numbering.scores import Scores
from fab._numbering.search import Status
from fab._report.layout_scores import NamedScores, protection_charts, score_rows


@dataclass(frozen=True)
class PlacedValue:
    """What one face carries. Faces count from 1, in a layout file's order. A re-roll's value is the mean."""

    face: int
    value: Fraction
    label: str
    reroll: bool
    top: Vector
    opposite_face: int | None
    neighbour_faces: tuple[int, ...]


@dataclass(frozen=True)
class ScoredLayout(Result, OptionValue):
    """One layout on one die: the value on each face, its `scores`, and its `protection` against flaws.

    `found` says how it was found. The whole result may be given as the option `layout`.
    """

    die: str
    shape: str
    layout: str
    found: str
    outcomes: tuple[PlacedValue, ...]
    scores: Scores
    protection: Protection
    findings: tuple[Finding, ...] = ()

    def as_option(self) -> object:
        return _as_layout(self.die, self.shape, self.outcomes)

    def _display(self) -> Display:
        return ScoredLayouts([self])._display()


class ScoredLayouts(tuple[ScoredLayout, ...], Result, OptionValue):
    """A tuple of layouts on one die, which a notebook shows side by side."""

    def as_option(self) -> object:
        if len(self) > 1:
            raise InputError(f"these are {len(self)} layouts. Pick one, such as the first with [0].")
        return self[0].as_option()

    def _display(self) -> Display:
        named = [NamedScores(each.layout, each.scores, each.protection) for each in self]
        return _side_by_side(named, self[0].findings)


@dataclass(frozen=True)
class LayoutSolution(Result, OptionValue):
    """What a search found. Without a layout, `outcomes` is empty and `scores`, `protection` and `file` are
    None.

    `proved` lists the goals that are known to be least, and `clash` the rules that cannot hold together.
    The whole result may be given as the option `layout`.
    """

    die: str
    shape: str
    rules: str
    status: Status
    proved: tuple[str, ...]
    clash: tuple[str, ...]
    interrupted: bool
    outcomes: tuple[PlacedValue, ...]
    scores: Scores | None
    protection: Protection | None
    file: Path | None
    findings: tuple[Finding, ...] = ()

    def as_option(self) -> object:
        if not self.outcomes:
            raise InputError(f"that search found no layout: its status is {self.status}. Ease its rules.")
        return _as_layout(self.die, self.shape, self.outcomes)

    def _display(self) -> Display:
        if self.scores is None or self.protection is None:
            return Display(
                ("rules", "status", "clash"), [(self.rules, self.status, " and ".join(self.clash))]
            )
        return _side_by_side([NamedScores(self.status, self.scores, self.protection)], self.findings)


@dataclass(frozen=True)
class LayoutPreset(OptionValue):
    """A named numbering. `stored` maps a shape to the dice that need no solving on it.

    The entry itself may be given as the option `layout`.
    """

    name: str
    summary: str
    stored: dict[str, tuple[str, ...]]

    def as_option(self) -> str:
        return self.name


def placed_values(kind: DieKind, placement: Placement) -> tuple[PlacedValue, ...]:
    """Return what each face carries, and which faces lie opposite and beside it."""
    graph, labels = kind.graph, dict(zip(kind.values, kind.labels, strict=True))
    return tuple(
        PlacedValue(
            face + 1,
            kind.mean if value is None else value,
            REROLL if value is None else labels[value],
            value is None,
            as_vector(kind.shape.tops[face]),
            graph.opposites[face] + 1 if graph.opposites else None,
            tuple(other + 1 for other in graph.neighbours[face]),
        )
        for face, value in enumerate(placement)
    )


def _as_layout(die: str, shape: str, outcomes: Sequence[PlacedValue]) -> dict[str, object]:
    """Return the entries of a layout file that has these outcomes."""
    faces = [face_key(None if each.reroll else each.value) for each in outcomes]
    return {"die": die, "shape": shape, "faces": faces}


def _side_by_side(layouts: Sequence[NamedScores], findings: Sequence[Finding]) -> Display:
    headings = ("lower is better", *(each.name for each in layouts))
    return Display(headings, score_rows(layouts), charts=protection_charts(layouts), findings=findings)
