"""What a notebook shows of dice, whether they were built or checked."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from fab._base.findings import Finding
from fab._base.results import Display
from fab._mass.bias.estimate import Bias, worst_range
from fab._mass.properties import Mass
from fab._report.picture import set_picture, sprite_of
from fab._report.verdicts import BADGES, verdict_of_odds
from fab._report.view import DieView

_MOST_PICTURED = 24


class _Weighed(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def size_mm(self) -> float: ...

    @property
    def mass(self) -> Mass: ...

    @property
    def bias(self) -> Bias: ...

    @property
    def findings(self) -> Sequence[Finding]: ...


_Die = TypeVar("_Die", bound=_Weighed)


def dice_display(
    dice: Sequence[_Die], view_of: Callable[[_Die], DieView], findings: Sequence[Finding] = ()
) -> Display:
    """Return a picture of the first few dice, a row for each, and their findings after these others."""
    rows = [
        (
            die.name,
            f"{die.size_mm:.2f}",
            f"{die.mass.mass_g:.2f}",
            f"{die.mass.centroid_shift_um:.1f}",
            worst_range(die.bias),
            BADGES[verdict_of_odds(die.bias)].lower(),
        )
        for die in dice
    ]
    return Display(
        ("die", "size mm", "weight g", "off centre um", "odds off by (simulated)", "verdict"),
        rows,
        [set_picture([sprite_of(view_of(die)) for die in dice[:_MOST_PICTURED]])],
        findings=[*findings, *(each for die in dice for each in die.findings)],
    )
