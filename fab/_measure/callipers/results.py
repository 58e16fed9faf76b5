"""What `measure` returns. The fields are the keys of `--json`."""

from dataclasses import dataclass

from fab._base.findings import Finding
from fab._base.results import Bars, Display, Result
from fab._mass.bias.estimate import Bias, worst_range


@dataclass(frozen=True)
class Sanding:
    """Take `mm` off the face `label`, evenly.

    On a die that is read at its point, `label` is the face that it rests on to show that label. It is
    sanded on a slant: `mm` at the corner marked `corner`, and nothing along the far edge.
    """

    label: str
    mm: float
    corner: str | None = None


@dataclass(frozen=True)
class Across:
    """`opposite` is None where no parallel face is. `sanded_mm` is what it should read after sanding."""

    label: str
    opposite: str | None
    mm: float
    sanded_mm: float


@dataclass(frozen=True)
class MeasuredDie(Result):
    """The ranges of `bias` span the tables, and each way that the faces could give these readings.

    `sand` is the least that reaches `pass`, or else what evens the die, and `sanded` is the bias after it.
    `calliper_relative` is what one reading out by `calliper_error_mm` could hide, on the worst value.
    """

    name: str
    shape: str
    across: tuple[Across, ...]
    bias: Bias
    sand: tuple[Sanding, ...]
    sanded: Bias
    calliper_error_mm: float
    calliper_relative: tuple[float, float]
    findings: tuple[Finding, ...]

    def _display(self) -> Display:
        least = min(each.mm for each in self.across)
        bars = [(each.label, each.mm - least, f"{each.mm:g} mm") for each in self.across]
        rows = [("as measured", self.bias), *([("once sanded", self.sanded)] if self.sand else [])]
        return Display(
            (self.name, "worst value off by (simulated)", "verdict"),
            [(state, worst_range(bias), bias.verdict) for state, bias in rows],
            charts=[Bars("Each size, above the least", bars)],
            findings=self.findings,
        )
