"""What `rolls` returns."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from fab._base.findings import Finding
from fab._base.results import Bars, Display, Result
from fab._mass.bias.flaws import Flaw
from fab._measure.rolls.skipped import PassedOver


@dataclass(frozen=True)
class RolledValue:
    """`interval` holds the true chance 19 times in 20, so on a fair d20 about one will miss `fair`."""

    value: int | Fraction
    count: int
    probability: float
    interval: tuple[float, float]
    fair: float = 0.0


@dataclass(frozen=True)
class Rolls(Result):
    """`detectable_relative` is the change in one value's chance that `n` rolls reveal four times in five.

    In a sum, that is a value of one of the dice. `read_from` says where in the file the rolls stand, and
    `passed_over` accounts for its other numbers. `more_rolls` would settle the `verdict`, and
    `more_rolls_roughly` would rule out a gross bias. `flaw` is None unless the layout is known.

    A log of several dice has a result for each in `dice`, under its `name`. `adjusted_p_value` allows for
    their number, and decides `uneven`. The outer result is then that of the least even die, but for `n`,
    `die` and `values`, which are of them all; `values` is empty unless they are of one kind.
    """

    die: str
    read_as: Literal["list", "counts"]
    n: int
    chi_square: float
    degrees_of_freedom: int
    p_value: float
    uneven: bool
    detectable_relative: float
    values: tuple[RolledValue, ...]
    findings: tuple[Finding, ...]
    read_from: str = ""
    passed_over: tuple[PassedOver, ...] = ()
    verdict: Literal["biased", "suspect", "even", "too-few"] = "too-few"
    adjusted_p_value: float = 1.0
    more_rolls: int = 0
    more_rolls_roughly: int = 0
    flaw: Flaw | None = None
    name: str = ""
    dice: "tuple[Rolls, ...]" = ()
    _is_sum: bool = field(default=False, repr=False)

    def _display(self) -> Display:
        dice = self.dice or (self,)
        rows = [(die.name or die.die, str(die.n), f"{die.p_value:.2g}", die.verdict) for die in dice]
        charts = [
            Bars(die.name or die.die, [(str(each.value), each.count, str(each.count)) for each in die.values])
            for die in dice
        ]
        return Display(("die", "rolls", "p", "verdict"), rows, charts=charts, findings=self.findings)


def is_of_totals(result: Rolls) -> bool:
    """Whether each roll is the total of several dice. That is no field, as the JSON has no key for it."""
    return result._is_sum
