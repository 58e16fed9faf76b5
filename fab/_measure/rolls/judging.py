"""Tests each die's tally, and says how many more rolls would settle it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np

from fab._base.arrays import Floats, Ints
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._base.units import value_text
from fab._mass.bias.estimate import DEFAULT_LIMITS
from fab._mass.bias.flaws import Flaw, find_flaw
from fab._mass.bias.power import SIGNIFICANCE, noticeable_excess
from fab._mass.bias.roll_statistics import FEWEST_EXPECTED, chi_square, holm_adjusted, interval, pooled_starts
from fab._measure.rolls.die_log import DieLog
from fab._measure.rolls.guessing import likely_sum
from fab._measure.rolls.results import RolledValue, Rolls
from fab._measure.rolls.thrown import Thrown, Value, total_chances

GROSS = 0.25  # a change in one value's chance that an evening's rolling can reveal
FINE = DEFAULT_LIMITS.fail
_BEYOND_DOUBT = 0.001


class _ChiSquareTest(NamedTuple):
    tally: list[int]
    starts: Ints  # where each class of values begins
    statistic: float
    p_value: float
    missing: dict[Value, float]  # each value whose absence is beyond chance, with the p-value of that


def judge_dice(dice: Sequence[tuple[DieLog, Thrown]]) -> list[Rolls]:
    """Return a result for each pair of a log and its die, allowing for how many are tested at once."""
    tests = [_test_against_fair(log, thrown) for log, thrown in dice]
    p_values = holm_adjusted([min([test.p_value, *test.missing.values()]) for test in tests])
    return [
        _judge_die(log, thrown, test, p_value, SIGNIFICANCE / len(dice))
        for (log, thrown), test, p_value in zip(dice, tests, p_values, strict=True)
    ]


def combine_results(dice: Sequence[Rolls]) -> Rolls:
    """Return one result for several dice: that of the least even, with the rolls of all."""
    worst = min(dice, key=lambda die: (die.adjusted_p_value, die.p_value))
    values: tuple[RolledValue, ...] = ()
    if len({tuple((each.value, each.fair) for each in die.values) for die in dice}) == 1:
        tally = np.sum([[each.count for each in die.values] for die in dice], axis=0).tolist()
        values = _rolled_values({each.value: each.fair for each in worst.values}, tally)
    return replace(
        worst,
        die=", ".join(dict.fromkeys(die.die for die in dice)),
        n=sum(die.n for die in dice),
        p_value=worst.adjusted_p_value,
        values=values,
        findings=(),
        dice=tuple(dice),
    )


def _test_against_fair(log: DieLog, thrown: Thrown) -> _ChiSquareTest:
    """Test the log's counts against the chances of fair dice."""
    if len(thrown.faces) < 2:
        raise InputError(f"{thrown.name} has only one value, so its rolls cannot show a bias.")
    tally = dict.fromkeys(thrown.faces, 0)
    for value, count in log.counts.items():
        tally[value if value in tally else _face_meant(value, log, thrown)] += count
    counts, chances = list(tally.values()), np.array(list(thrown.chances.values()))
    starts = _class_starts(thrown, sum(counts))
    pooled = np.add.reduceat(np.array(counts, dtype=np.float64), starts)
    statistic, p_value = chi_square(pooled.tolist(), np.add.reduceat(chances, starts))
    # Among many values the chi-square test can overlook one that never comes up.
    absences = {
        value: len(tally) * (1 - chance) ** sum(counts)
        for value, chance in thrown.chances.items()
        if not tally[value]
    }
    missing = {value: chance for value, chance in absences.items() if chance < _BEYOND_DOUBT}
    return _ChiSquareTest(counts, starts, statistic, p_value, missing)


def _face_meant(value: Value, log: DieLog, thrown: Thrown) -> Value:
    """Return the face that stands for a `value` that the die lacks, or raise an InputError with advice."""
    highest = thrown.faces[-1]
    # A d10's 0 and a percentile die's 00 are their highest values.
    if value == 0 and not thrown.is_sum and highest in (10, 100) and highest not in log.counts:
        return highest
    for face in map(Fraction, thrown.faces):
        if 1000 % face.denominator and abs(face - value) < 0.005:  # a third, as a spreadsheet shows it
            return face
    advice = "Correct it, or check <<die>> and <<read_as>>."
    if not thrown.is_sum and (total := likely_sum(log.counts)):
        advice = f"If these are totals, use <<die {total}>>."
    elif thrown.is_sum and set(log.counts) <= set().union(*thrown.dice):
        advice = (
            "If each figure is what one die showed, name that die alone under <<die>>. It tells more, too."
        )
    place = ": ".join(filter(None, (log.name, f"line {log.first_line_of(value)}")))
    raise InputError(f"{place}: {_with_article(thrown)} has no {value_text(value)}. {advice}")


def _with_article(thrown: Thrown) -> str:
    return f"a {thrown.name}" if thrown.name[0] == "d" and not thrown.is_sum else thrown.name


def _class_starts(thrown: Thrown, rolls: float) -> Ints:
    """Return the index at which each class of values begins. Only unequally likely ones are pooled."""
    chances = np.array(list(thrown.chances.values()))
    return pooled_starts(chances * rolls) if np.ptp(chances) else np.arange(len(chances))


def _judge_die(log: DieLog, thrown: Thrown, test: _ChiSquareTest, p_value: float, level: float) -> Rolls:
    """Return one die's result. `p_value` and the significance `level` allow for the other dice."""
    rolls, freedom, uneven = sum(test.tally), len(test.starts) - 1, p_value < SIGNIFICANCE
    is_even_die = len(set(thrown.chances.values())) == 1
    fewest = FEWEST_EXPECTED * (len(thrown.faces) if is_even_die else min(len(thrown.faces), 6))
    effects = _effects_of_doubling(thrown)

    def rolls_needed(at: float) -> float:
        """Return the rolls that would reveal a value off by 100 %, with the classes of `at` rolls."""
        starts = _class_starts(thrown, at)
        chances = np.add.reduceat(list(thrown.chances.values()), starts)
        distance = (np.add.reduceat(effects, starts, axis=1) ** 2 / chances).sum(axis=1).min()
        return noticeable_excess(len(starts), level) / max(float(distance), 1e-9)

    def more_to_reveal(change: float) -> int:
        """Return how many more rolls would reveal a value whose chance is off by this share."""
        roughly = rolls_needed(10_000) / change**2  # the classes depend on the answer, so it is found twice
        return _round_up(rolls_needed(roughly) / change**2 - rolls)

    detectable = (rolls_needed(rolls) / rolls) ** 0.5
    verdict: Literal["biased", "suspect", "even", "too-few"]
    if not uneven:
        verdict = "even" if detectable <= len(thrown.dice) else "too-few"
        more_rolls = more_to_reveal(FINE)
    elif p_value < _BEYOND_DOUBT and rolls >= fewest:
        verdict, more_rolls = "biased", 0
    else:  # chance alone adds the degrees of freedom to the statistic
        again = rolls * noticeable_excess(freedom + 1) / max(test.statistic - freedom, 1)
        verdict, more_rolls = "suspect", _round_up(max(again, fewest))
    flaw = None
    if thrown.shape:
        counts = dict(zip(map(Fraction, thrown.faces), test.tally, strict=True))
        can_tell = uneven and rolls >= fewest
        flaw = find_flaw(thrown.shape, thrown.placed, counts) if can_tell else Flaw("unclear")
    return Rolls(
        die=thrown.name,
        read_as="counts" if log.counted else "list",
        n=rolls,
        chi_square=test.statistic,
        degrees_of_freedom=freedom,
        p_value=test.p_value,
        uneven=uneven,
        detectable_relative=detectable,
        values=_rolled_values(thrown.chances, test.tally),
        findings=tuple(_findings(log, thrown, test, fewest)),
        read_from=log.source,
        verdict=verdict,
        adjusted_p_value=p_value,
        more_rolls=more_rolls,
        more_rolls_roughly=0 if uneven else more_to_reveal(GROSS),
        flaw=flaw,
        name=log.name,
        _is_sum=thrown.is_sum,
    )


def _effects_of_doubling(thrown: Thrown) -> Floats:
    """Return a row for each value of each die: what doubling its chance does to those of the totals."""
    fair = np.array(list(thrown.chances.values()))
    places = {total - thrown.modifier: place for place, total in enumerate(thrown.faces)}
    rows = []
    for die in set(thrown.dice):
        if len(set(die)) == 1:
            continue
        others = list(thrown.dice)
        others.remove(die)
        rest = total_chances(others)
        for value in set(die):
            given = np.zeros(len(fair))
            given[[places[total + value] for total in rest]] = list(rest.values())
            rows.append((given - fair) * die.count(value) / (len(die) - die.count(value)))
    return np.array(rows)


def _rolled_values(chances: dict[Value, float], tally: list[int]) -> tuple[RolledValue, ...]:
    """Return each value's count and share of the `tally`, beside its fair chance."""
    rolls = sum(tally)
    return tuple(
        RolledValue(value, count, count / rolls, interval(count, rolls), fair)
        for (value, fair), count in zip(chances.items(), tally, strict=True)
    )


def _findings(log: DieLog, thrown: Thrown, test: _ChiSquareTest, fewest: int) -> list[Finding]:
    """Report values that never came up, under `fewest` rolls, pooled values and rolls that look like sums."""
    findings = []
    if test.missing:
        values = ", ".join(map(value_text, list(test.missing)[:10]))
        message = f"fair dice would have shown every value by now, but these never came up: {values}."
        findings.append(Finding("never-rolled", "warning", message))
    if sum(test.tally) < fewest:
        message = (
            f"with under {fewest} rolls of {_with_article(thrown)}, the verdict is only rough. Roll more."
        )
        findings.append(Finding("few-rolls", "warning", message))
    stops = [*test.starts[1:], len(thrown.faces)]
    spans = [
        f"{value_text(thrown.faces[start])} to {value_text(thrown.faces[stop - 1])}"
        for start, stop in zip(test.starts, stops, strict=True)
        if stop - start > 1
    ]
    if spans:
        named = ", ".join(spans) if len(spans) <= 6 else f"{spans[0]}, {spans[-1]} and {len(spans) - 2} more"
        message = f"values too rare to test alone were counted together: {named}."
        findings.append(Finding("pooled", "info", message))
    is_plain = not thrown.is_sum and thrown.faces == tuple(range(1, len(thrown.faces) + 1))
    if is_plain and (total := likely_sum(log.counts)):
        message = f"these rolls look like totals. If they are, use <<die {total}>>."
        findings.append(Finding("looks-like-sum", "warning", message))
    return findings


def _round_up(rolls: float) -> int:
    """Round a number of rolls up to two figures, which is all that an estimate deserves."""
    if rolls <= 0:
        return 0
    step = 10 ** max(math.floor(math.log10(rolls)) - 1, 0)
    return int(math.ceil(rolls / step) * step)
