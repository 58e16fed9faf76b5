"""What `build` returns. The fields are the keys of `--json`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, Protocol

from fab._base.arrays import Vector
from fab._base.findings import Finding
from fab._base.results import Display, Result
from fab._base.wording import in_a_list, span_text
from fab._mass.bias.estimate import Bias
from fab._mass.bias.tolerances import Tolerances
from fab._mass.properties import Mass

_RANGES = {  # the wording, and the format of its figures
    "depth": ("depths {} mm", ".2f"),
    "size": ("dots {} times their size", ".2f"),
    "weight": ("strokes {} mm a side", "+z.3f"),
}


@dataclass(frozen=True)
class Outcome:
    """One way for the die to lie: `top` then points at the ceiling, in the exported file's frame."""

    value: Fraction
    label: str
    top: Vector
    text_up: Vector | None
    depth_mm: float
    reroll: bool


@dataclass(frozen=True)
class Imbalance:
    """How far a die's centroid is from its centre, and its inertia tensor from a multiple of the blank's."""

    centroid_shift_um: float
    inertia_error_ppm: float


@dataclass(frozen=True)
class Compensation:
    """What balancing gained. `varied` gives the range of each thing that it changed.

    `depth` is in mm, `size` is a factor on the dots, and `weight` is mm added to each side of a stroke.
    """

    goal: str
    before: Imbalance
    after: Imbalance
    varied: dict[str, tuple[float, float]]

    def __str__(self) -> str:
        before, after = self.before, self.after
        parts = [f"shift {span_text(before.centroid_shift_um, after.centroid_shift_um, '.2f')} um"]
        if self.goal == "inertia":
            parts.append(f"inertia {span_text(before.inertia_error_ppm, after.inertia_error_ppm, '.0f')} ppm")
        return "; ".join([*parts, changes_text(self)] if self.varied else parts)


def changes_text(compensation: Compensation) -> str:
    """Return what balancing varied as text, such as "depths 0.52 to 0.94 mm"."""
    changes = []
    for kind, (low, high) in compensation.varied.items():
        wording, form = _RANGES[kind]
        changes.append(wording.format(span_text(low, high, form)))
    return "; ".join(changes) or "no change"


@dataclass(frozen=True)
class Hollow:
    """A hollow die's sizes. `drains_mm` are the middles of the holes on its faces, in the file's frame."""

    wall_mm: float
    cavity_ml: float
    drain_mm: float
    drains_mm: tuple[Vector, ...]
    plugged: bool


@dataclass(frozen=True)
class Machining:
    """The time and the moves of a die's programs, at the programmed feeds. An arc is one move."""

    minutes: float
    moves: int


@dataclass(frozen=True)
class Mould:
    """One box. Each of `masters` (3 x 4) takes the solid file of one of `dice` to its place on the base.

    The `parts` are in the order of assembly. Each is raised by its `lifts_mm` to meet the others.
    `pours_ml` divides the silicone between the body and any lid. A box that is needed twice is listed twice.
    """

    dice: tuple[str, ...]
    silicone_ml: float
    resin_ml: float
    kind: str
    width_mm: float
    pours_ml: tuple[float, ...]
    parts: tuple[Path, ...]
    lifts_mm: tuple[float, ...]
    masters: tuple[tuple[tuple[float, ...], ...], ...]


class DieModel(Protocol):
    """What a built die's solids and its picture are made from, when they are asked for."""

    def trimesh(self) -> Any: ...

    def workplane(self) -> Any: ...

    def view(self, report: "BuiltDie") -> Any: ...


@dataclass(frozen=True)
class BuiltDie(Result):
    """One die as it was built: its `files`, the `mass` of the finished die, and its `bias` with the verdict.

    `centres_mm` says where its centre lies in each solid file.
    `centre_mm` is the first of those: the STL's or the STEP's if there is one, or else the 3MF's.
    `text_height_mm` is that of most numerals; `numeral_heights_mm` has the shortest's and the tallest's.
    `tolerances` are those of its drawing, if it has one.
    """

    name: str
    shape: str
    size_mm: float
    layout: str
    text_height_mm: float | None
    centre_mm: Vector
    files: dict[str, list[Path]]
    outcomes: tuple[Outcome, ...]
    mass: Mass
    bias: Bias
    compensation: Compensation | None
    findings: tuple[Finding, ...]
    centres_mm: dict[str, Vector] = field(default_factory=dict)
    fair_by: Literal["symmetry", "simulation"] = "symmetry"
    proportions: dict[str, float] = field(default_factory=dict)
    numeral_heights_mm: tuple[float, float] | None = None
    hollow: Hollow | None = None
    machining: Machining | None = None
    tolerances: Tolerances | None = None
    copies: int = 1
    _model: DieModel = field(default=None, repr=False, compare=False)  # type: ignore[assignment]

    def to_trimesh(self) -> Any:
        """Return a new `trimesh.Trimesh` of the die, in millimetres, just as its STL holds it."""
        return self._model.trimesh()

    def to_cadquery(self) -> Any:
        """Return a new `cadquery.Workplane` with the die's solid and any inlay, as its STEP holds them."""
        return self._model.workplane()

    def _display(self) -> Display:
        return display_of([self])


@dataclass(frozen=True)
class Amount:
    """How much of one material the finished dice hold, without supports or waste."""

    material: str
    ml: float
    grams: float


@dataclass(frozen=True)
class Totals:
    """The number of `dice` with all their copies, the `plates` that those `on_plates` fill, and their
    materials.
    """

    dice: int
    plates: int
    on_plates: int
    materials: tuple[Amount, ...]

    @staticmethod
    def of(dice: Sequence[BuiltDie], plates: int) -> "Totals":
        amounts = []
        for material in dict.fromkeys(die.mass.material for die in dice):
            made = [die for die in dice if die.mass.material == material]
            ml = sum(die.copies * die.mass.volume_mm3 for die in made) / 1000
            grams = sum(die.copies * die.mass.mass_g for die in made)
            amounts.append(Amount(material, round(ml, 3), round(grams, 3)))
        on_plates = sum(die.copies for die in dice if "3mf" in die.files)
        return Totals(sum(die.copies for die in dice), plates, on_plates, tuple(amounts))

    def __str__(self) -> str:
        plates = {0: "", 1: " on one plate"}.get(self.plates, f" on {self.plates} plates")
        if 0 < self.on_plates < self.dice:
            plates = f", of which {self.on_plates:,} are{plates},"
        amounts = [f"{each.ml:,.1f} ml ({each.grams:,.1f} g) of {each.material}" for each in self.materials]
        return f"{self.dice:,} dice{plates} take {in_a_list(amounts)}, before any supports or waste."


@dataclass(frozen=True)
class Build(Result):
    """All that a build made: its dice, the paths of the set's files by kind, any mould boxes, and totals."""

    dice: tuple[BuiltDie, ...]
    set_files: dict[str, list[Path]]
    moulds: tuple[Mould, ...]
    totals: Totals

    def _display(self) -> Display:
        return display_of(self.dice)


def display_of(dice: Sequence[BuiltDie]) -> Display:
    """Return what a notebook shows of some built dice."""
    from fab._report.notebook import dice_display

    return dice_display(dice, lambda die: die._model.view(die))
