"""The odds of some dice against each other, and of their sum. The fields are the keys of `--json`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate
from typing import Literal

from fab._base.findings import Finding
from fab._base.results import Bars, Display, Result
from fab._base.units import value_text
from fab._numbering.odds import MOST_SUMS, sum_odds, win_table

_MOST_SYMBOLS = 24


@dataclass(frozen=True)
class ComparedDie:
    """One die. `values` are what its faces count for: the numbers that they show, or how many symbols.

    `times_rolled` is how often it is in the sum. `symbols` has how often each face shows each symbol or word.
    """

    name: str
    values: tuple[Fraction, ...]
    mean: Fraction
    counts: Literal["numbers", "symbols"]
    times_rolled: int
    symbols: Sequence[Mapping[str, int]] = field(default=(), repr=False)


@dataclass(frozen=True)
class SumChance:
    """The chance of exactly this `sum`, and of `at_least` that."""

    sum: Fraction
    probability: Fraction
    at_least: Fraction


@dataclass(frozen=True)
class Comparison(Result):
    """`wins[i][j]` is the chance that die i rolls higher than die j, and `ties[i][j]` that they roll alike.

    `sums` are of the dice that are `summed`: those with numbers, if there are any. `symbols` has, for each
    symbol or word, the odds of how many of it all the dice show together. Every chance is exact, for fair
    dice.
    """

    dice: tuple[ComparedDie, ...]
    wins: tuple[tuple[Fraction, ...], ...]
    ties: tuple[tuple[Fraction, ...], ...]
    summed: tuple[str, ...]
    sums: tuple[SumChance, ...]
    symbols: dict[str, tuple[SumChance, ...]]
    findings: tuple[Finding, ...]

    @property
    def distributions(self) -> list[tuple[str, tuple[SumChance, ...]]]:
        """A title and the odds: for the sum, and then for each symbol."""
        if not any(die.counts == "numbers" for die in self.dice if die.times_rolled):
            title = "Count of all symbols"
        elif len(self.summed) == sum(die.times_rolled for die in self.dice):
            title = "The sum"
        else:
            title = "The sum of the numbered dice"
        sums = [(title, self.sums)] if len(self.sums) > 1 else []
        return [*sums, *((f"Count of {name}", odds) for name, odds in self.symbols.items())]

    def _display(self) -> Display:
        rows = [(die.name, *map(chance_text, wins)) for die, wins in zip(self.dice, self.wins, strict=True)]
        charts = [Bars(title, list(map(_bar, odds))) for title, odds in self.distributions]
        return Display(
            ("beats", *(die.name for die in self.dice)), rows, charts=charts, findings=self.findings
        )


def compare_dice(dice: Sequence[ComparedDie]) -> Comparison:
    """Return the odds of the dice against each other, of their sum, and of each symbol that they show."""
    wins = win_table([die.values for die in dice])
    thrown = [die for die in dice for _ in range(die.times_rolled)]
    summed = [die for die in thrown if die.counts == "numbers"] or thrown
    sums = _chances([die.values for die in summed])
    names = Counter(name for die in thrown for face in die.symbols for name in face)
    with_symbols = [die.symbols for die in thrown if die.symbols]
    symbols = {
        name: _chances([[face.get(name, 0) for face in faces] for faces in with_symbols])
        for name, _ in names.most_common(_MOST_SYMBOLS)
    }
    findings = []
    if not sums:
        message = f"Their sum has over {MOST_SUMS:,} values, and is left out. Choose fewer dice."
        findings.append(Finding("too-many-sums", "warning", message))
    if len(names) > _MOST_SYMBOLS:
        message = f"They show {len(names)} symbols and words. Only the commonest {_MOST_SYMBOLS} are counted."
        findings.append(Finding("too-many-symbols", "info", message))
    return Comparison(
        tuple(dice),
        tuple(map(tuple, wins)),
        tuple(tuple(1 - win - wins[j][i] for j, win in enumerate(row)) for i, row in enumerate(wins)),
        tuple(die.name for die in summed),
        sums,
        {name: odds for name, odds in symbols.items() if odds},
        tuple(findings),
    )


def chance_text(chance: Fraction) -> str:
    """Return a chance in percent. One that is not 0 or 1 never reads as either."""
    if 0 < chance < Fraction(1, 2000):
        return "< 0.1 %"
    return "> 99.9 %" if Fraction(1999, 2000) <= chance < 1 else f"{float(chance) * 100:.1f} %"


def _bar(chance: SumChance) -> tuple[str, float, str]:
    """Return the label, the length and the figure of one sum's bar in a chart."""
    return value_text(chance.sum), float(chance.probability), chance_text(chance.probability)


def _chances(dice: Sequence[Sequence[Fraction | int]]) -> tuple[SumChance, ...]:
    """Return the odds of each sum of the dice, or none if there are too many."""
    odds = sum_odds(dice) or {}
    below = accumulate(odds.values(), initial=Fraction())
    return tuple(SumChance(*pair, 1 - less) for pair, less in zip(odds.items(), below, strict=False))
