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
from fab._mass.bias.roll_statistics import FEWEST_EXPECTED, adjusted, chi_square, interval, pooled_starts
from fab._measure.rolls.guessing import likely_sum
from fab._measure.rolls.results import RolledValue, Rolls
from fab._measure.rolls.series import Series
from fab._measure.rolls.thrown import Thrown, Value, total_chances

GROSS = 0.25  # a change in one value's chance that an evening's rolling can reveal
FINE = DEFAULT_LIMITS.fail
_BEYOND_DOUBT = 0.001


class _Test(NamedTuple):
    tally: list[int]
    starts: Ints  # where each class of values begins
    statistic: float
    p_value: float
    missing: dict[Value, float]  # each value whose absence is beyond chance, with the p-value of that


def judge(dice: Sequence[tuple[Series, Thrown]]) -> list[Rolls]:
    tests = [_test(series, thrown) for series, thrown in dice]
    p_values = adjusted([min([test.p_value, *test.missing.values()]) for test in tests])
    return [
        _result(series, thrown, test, p_value, SIGNIFICANCE / len(dice))
        for (series, thrown), test, p_value in zip(dice, tests, p_values, strict=True)
    ]


def together(dice: Sequence[Rolls]) -> Rolls:
    worst = min(dice, key=lambda die: (die.adjusted_p_value, die.p_value))
    values: tuple[RolledValue, ...] = ()
    if len({tuple((each.value, each.fair) for each in die.values) for die in dice}) == 1:
        tally = [
            sum(each.count for each in alike) for alike in zip(*(die.values for die in dice), strict=True)
        ]
        values = _values({each.value: each.fair for each in worst.values}, tally)
    return replace(
        worst,
        die=", ".join(dict.fromkeys(die.die for die in dice)),
        n=sum(die.n for die in dice),
        p_value=worst.adjusted_p_value,
        values=values,
        findings=(),
        dice=tuple(dice),
    )


def _test(series: Series, thrown: Thrown) -> _Test:
    if len(thrown.faces) < 2:
        raise InputError(f"{thrown.name} has only one value, so its rolls cannot show a bias.")
    tally = dict.fromkeys(thrown.faces, 0)
    for value, count in series.counts.items():
        tally[value if value in tally else _face_meant(value, series, thrown)] += count
    counts, chances = list(tally.values()), np.array(list(thrown.chances.values()))
    starts = _classes(thrown, sum(counts))
    pooled = np.add.reduceat(np.array(counts, dtype=np.float64), starts)
    statistic, p_value = chi_square(pooled.tolist(), np.add.reduceat(chances, starts))
    # Among many values the chi-square test can overlook one that never comes up.
    absences = {
        value: len(tally) * (1 - chance) ** sum(counts)
        for value, chance in thrown.chances.items()
        if not tally[value]
    }
    missing = {value: chance for value, chance in absences.items() if chance < _BEYOND_DOUBT}
    return _Test(counts, starts, statistic, p_value, missing)


def _face_meant(value: Value, series: Series, thrown: Thrown) -> Value:
    highest = thrown.faces[-1]
    # A d10's 0 and a percentile die's 00 are their highest values.
    if value == 0 and len(thrown.dice) == 1 and highest in (10, 100) and highest not in series.counts:
        return highest
    for face in map(Fraction, thrown.faces):
        if 1000 % face.denominator and abs(face - value) < 0.005:  # a third, as a spreadsheet shows it
            return face
    advice = "Correct it, or check <<die>> and <<read_as>>."
    if len(thrown.dice) == 1 and (total := likely_sum(series.counts)):
        advice = f"If these are totals, use <<die {total}>>."
    elif len(thrown.dice) > 1 and set(series.counts) <= set().union(*thrown.dice):
        advice = (
            "If each figure is what one die showed, name that die alone under <<die>>. It tells more, too."
        )
    place = f"{series.name}: " if series.name else ""
    raise InputError(
        f"{place}line {series.lines[value]}: {_with_article(thrown)} has no {value_text(value)}. {advice}"
    )


def _with_article(thrown: Thrown) -> str:
    return f"a {thrown.name}" if thrown.name[0] == "d" and len(thrown.dice) == 1 else thrown.name


def _classes(thrown: Thrown, rolls: float) -> Ints:
    """Equally likely values stay apart, since the test bears small counts well when all are alike."""
    chances = np.array(list(thrown.chances.values()))
    return pooled_starts(chances * rolls) if np.ptp(chances) else np.arange(len(chances))


def _result(series: Series, thrown: Thrown, test: _Test, p_value: float, level: float) -> Rolls:
    rolls, freedom, uneven = sum(test.tally), len(test.starts) - 1, p_value < SIGNIFICANCE
    is_even_die = len(set(thrown.chances.values())) == 1
    fewest = FEWEST_EXPECTED * (len(thrown.faces) if is_even_die else min(len(thrown.faces), 6))
    changes = _changes(thrown)

    def needed(at: float) -> float:
        """The rolls that would reveal a value off by 100 %, with the classes of `at` rolls."""
        starts = _classes(thrown, at)
        chances = np.add.reduceat(list(thrown.chances.values()), starts)
        distance = (np.add.reduceat(changes, starts, axis=1) ** 2 / chances).sum(axis=1).min()
        return noticeable_excess(len(starts), level) / max(float(distance), 1e-9)

    def more(change: float) -> int:
        return _rounded_up(needed(needed(10_000) / change**2) / change**2 - rolls)

    detectable = (needed(rolls) / rolls) ** 0.5
    verdict: Literal["biased", "suspect", "even", "too-few"]
    if not uneven:
        verdict, more_rolls = "even" if detectable <= len(thrown.dice) else "too-few", more(FINE)
    elif p_value < _BEYOND_DOUBT and rolls >= fewest:
        verdict, more_rolls = "biased", 0
    else:  # chance alone adds the degrees of freedom to the statistic
        again = rolls * noticeable_excess(freedom + 1) / max(test.statistic - freedom, 1)
        verdict, more_rolls = "suspect", _rounded_up(max(again, fewest))
    flaw = None
    if thrown.shape:
        counts = dict(zip(map(Fraction, thrown.faces), test.tally, strict=True))
        flaw = (
            find_flaw(thrown.shape, thrown.placed, counts) if uneven and rolls >= fewest else Flaw("unclear")
        )
    return Rolls(
        die=thrown.name,
        read_as=series.form,
        n=rolls,
        chi_square=test.statistic,
        degrees_of_freedom=freedom,
        p_value=test.p_value,
        uneven=uneven,
        detectable_relative=detectable,
        values=_values(thrown.chances, test.tally),
        findings=tuple(_findings(series, thrown, test, fewest)),
        read_from=series.reading.source,
        verdict=verdict,
        adjusted_p_value=p_value,
        more_rolls=more_rolls,
        more_rolls_roughly=0 if uneven else more(GROSS),
        flaw=flaw,
        name=series.name,
        _is_sum=len(thrown.dice) > 1,
    )


def _changes(thrown: Thrown) -> Floats:
    """A row for each value of each die: what doubling its chance does to those of the totals."""
    fair = np.array(list(thrown.chances.values()))
    places = {total - thrown.modifier: place for place, total in enumerate(thrown.faces)}
    rows = []
    for die in set(thrown.dice):
        others = list(thrown.dice)
        others.remove(die)
        rest = total_chances(others)
        for value in set(die) if len(set(die)) > 1 else ():
            given = np.zeros(len(fair))
            given[[places[total + value] for total in rest]] = list(rest.values())
            rows.append((given - fair) * die.count(value) / (len(die) - die.count(value)))
    return np.array(rows)


def _values(chances: dict[Value, float], tally: list[int]) -> tuple[RolledValue, ...]:
    rolls = sum(tally)
    return tuple(
        RolledValue(value, count, count / rolls, interval(count, rolls), fair)
        for (value, fair), count in zip(chances.items(), tally, strict=True)
    )


def _findings(series: Series, thrown: Thrown, test: _Test, fewest: int) -> list[Finding]:
    findings = []
    if test.missing:
        values = ", ".join(map(value_text, list(test.missing)[:10]))
        message = f"fair dice would have shown every value by now, but these never came up: {values}."
        findings.append(Finding("never-rolled", "warning", message))
    if sum(test.tally) < fewest:
        message = (
            f"with under {fewest} rolls of {_with_article(thrown)}, the p-value is only rough. Roll more."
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
    is_plain = len(thrown.dice) == 1 and thrown.faces == tuple(range(1, len(thrown.faces) + 1))
    if is_plain and (total := likely_sum(series.counts)):
        message = f"these rolls look like totals. If they are, use <<die {total}>>."
        findings.append(Finding("looks-like-sum", "warning", message))
    return findings


def _rounded_up(rolls: float) -> int:
    """To two figures, which is all that such an estimate deserves."""
    if rolls <= 0:
        return 0
    step = 10 ** max(math.floor(math.log10(rolls)) - 1, 0)
    return int(math.ceil(rolls / step) * step)
