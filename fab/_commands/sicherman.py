"""Other dice whose sum rolls like a given roll, and a job file that builds them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TypeAlias

from fab._base.bars import show_progress
from fab._base.errors import InputError, about, about_option
from fab._base.findings import Finding
from fab._base.kinds import listed, plain_text, whole_number
from fab._base.results import Bars, Display, Result
from fab._base.units import parse_fraction
from fab._base.writing import write_output
from fab._job.job import VERSION, Job
from fab._job.sources import job_output_path
from fab._numbering.die_kind import MAX_FITTED_SIDES, USUAL_SHAPES, die_name
from fab._shapes.catalog import MAX_FACES

MAX_DICE = 10
MAX_SUMS = 600

_Dice: TypeAlias = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class SumOdds:
    """One sum and its odds. `ways` are in lowest terms."""

    sum: int
    ways: int
    probability: float


@dataclass(frozen=True)
class SichermanDice(Result):
    """Each solution lists its dice, and each die its values. The ordinary dice, if they fit, come first.

    `chosen` counts from 1, and is the solution that `file` builds.
    """

    distribution: tuple[SumOdds, ...]
    solutions: tuple[_Dice, ...]
    includes_ordinary: bool
    chosen: int | None
    file: Path | None
    findings: tuple[Finding, ...] = ()

    def _display(self) -> Display:
        bars = [(str(each.sum), each.ways, f"{each.probability * 100:.3g} %") for each in self.distribution]
        rows = [(str(number), " and ".join(map(str, dice))) for number, dice in enumerate(self.solutions, 1)]
        return Display(("solution", "dice"), rows, charts=[Bars("Each sum", bars)], findings=self.findings)


@show_progress("Dealing out factors")
def sicherman(
    roll: str | None = None,
    *,
    target: str | Mapping[int, float] | None = None,
    sides: str | Iterable[int] | None = None,
    choose: int | None = None,
    output: str | Path | None = None,
) -> SichermanDice:
    """Find all dice with those numbers of `sides` whose sum is distributed as `roll`, or as `target` lists.

    Every die starts at 1, but the last is shifted if the lowest sum needs it. `output` gets a job
    file for solution number `choose`, or else for the first that is not the ordinary dice.
    """
    if (roll is None) == (target is None):
        raise InputError(
            "give either a roll, such as 2d6, or a distribution, such as <<target 2:1,3:2,4:1>>."
        )
    if choose is not None and output is None:
        raise InputError(
            "<<choose>> picks the solution to write as a job file. Name the file: <<output dice.toml>>."
        )
    with about_option("choose"):
        choose = None if choose is None else whole_number(choose)
    path = None if output is None else job_output_path(output)
    ordinary = () if roll is None else _read_roll(plain_text(roll))
    with about("<<target>>" if roll is None else roll):
        ways = _distribution(_ways_to_roll(ordinary) if target is None else _read_target(target))
    lowest = min(ways)
    polynomial = tuple(ways.get(total, 0) for total in range(lowest, max(ways) + 1))
    from fab._numbering.sicherman_factors import sicherman_dice  # slow to load

    solutions = [
        _face_values(dice, lowest)
        for counts in _side_counts(sides, ordinary, sum(polynomial))
        for dice in sicherman_dice(polynomial, counts)
    ]
    solutions = [
        ordinary if _without_shifts(dice) == _without_shifts(ordinary) else dice for dice in solutions
    ]
    solutions.sort(key=lambda dice: (dice != ordinary, [len(die) for die in dice], dice))
    includes_ordinary = ordinary in solutions[:1]
    odds = tuple(SumOdds(total, count, count / sum(polynomial)) for total, count in sorted(ways.items()))
    if path is None or not solutions:
        return SichermanDice(odds, tuple(solutions), includes_ordinary, None, None)
    first_new = 2 if includes_ordinary and len(solutions) > 1 else 1
    chosen = first_new if choose is None else choose
    if not 1 <= chosen <= len(solutions):
        raise InputError(f"<<choose>>: there is no solution {chosen}. Give from 1 to {len(solutions)}.")
    findings = write_output(path, _job_text(solutions[chosen - 1]).encode())
    return SichermanDice(odds, tuple(solutions), includes_ordinary, chosen, path, tuple(findings))


def _read_roll(roll: str) -> _Dice:
    """Read a roll such as 2d6 or d4+d6 as each die's values, the smallest die first."""
    dice: list[tuple[int, ...]] = []
    for term in roll.split("+"):
        match = re.fullmatch(r"\s*([1-9]\d{0,8})?\s*(d\S+)\s*", term, re.IGNORECASE | re.ASCII)
        if not match:
            raise InputError(f"'{roll}' is not a roll. Write it like 2d6 or d4+d6.")
        name, count = die_name(match[2]), int(match[1] or 1)
        _check_dice_count(len(dice) + count)
        dice += [tuple(range(10, 101, 10) if name == "d00" else range(1, int(name[1:]) + 1))] * count
    return tuple(sorted(dice, key=len))


def _check_dice_count(count: int) -> None:
    if count > MAX_DICE:
        raise InputError(f"{count} dice are too many: the search is too large above {MAX_DICE}.")


def _ways_to_roll(dice: _Dice) -> Mapping[int, int]:
    """Return the number of ways in which the dice make each sum."""
    ways = Counter({0: 1})
    for die in dice:
        before, ways = ways, Counter()
        for value in die:
            ways.update({total + value: count for total, count in before.items()})
    return ways


def _read_target(target: str | Mapping[int, float]) -> Mapping[int, Fraction]:
    """Read a distribution such as 2:1,3:2,4:1 as each sum's weight."""
    entries = [f"{total}:{odds}" for total, odds in target.items()] if isinstance(target, Mapping) else target
    odds: dict[int, Fraction] = {}
    for entry in filter(None, listed(entries)):
        typed_sum, colon, typed_weight = str(entry).partition(":")
        if not colon:
            raise InputError(f"'{entry}' is not a sum and its weight. Write them like 2:1,3:2,4:1.")
        total, weight = _read_whole_number(typed_sum), parse_fraction(typed_weight)
        if total in odds:
            raise InputError(f"the sum {total} is listed twice. Give it once.")
        if weight < 0:
            raise InputError(f"the sum {total} has a negative weight. Give 0 or more.")
        odds[total] = weight
    return odds


def _read_whole_number(typed: object) -> int:
    number = parse_fraction(typed)
    if number.denominator != 1:
        raise InputError(f"{typed} is not a whole number. Give one such as 6.")
    return int(number)


def _distribution(odds: Mapping[int, int] | Mapping[int, Fraction]) -> dict[int, int]:
    """Return the possible sums, with their weights as whole numbers in lowest terms."""
    weights = {total: Fraction(weight) for total, weight in odds.items() if weight}
    if not weights:
        raise InputError("no sum has any weight. Write them like 2:1,3:2,4:1.")
    if max(weights) - min(weights) >= MAX_SUMS:
        raise InputError(f"this search is too large to finish: its sums span more than {MAX_SUMS}.")
    scale = math.lcm(*(weight.denominator for weight in weights.values()))
    divisor = math.gcd(*(int(weight * scale) for weight in weights.values()))
    return {total: int(weight * scale) // divisor for total, weight in weights.items()}


def _side_counts(sides: str | Iterable[int] | None, ordinary: _Dice, outcomes: int) -> list[list[int]]:
    """Return the face counts to try: those given, the roll's own, or every pair with that many `outcomes`."""
    if sides is not None:
        with about_option("sides"):
            counts = sorted(_read_whole_number(str(n).lower().removeprefix("d")) for n in listed(sides))
            _check_dice_count(len(counts))
            if not counts or counts[0] < 2 or counts[-1] > MAX_FACES:
                raise InputError(f"a die has from 2 to {MAX_FACES} faces. List the dice like 4,9.")
        return [counts]
    if ordinary:
        return [[len(die) for die in ordinary]]
    faces = range(2, MAX_FACES + 1)
    if pairs := [[few, many] for few in faces for many in faces if few <= many and few * many == outcomes]:
        return pairs
    raise InputError(
        f"no two dice have exactly the {outcomes} outcomes of this distribution. "
        f"Give <<sides>>, with face counts whose product is a multiple of {outcomes}."
    )


def _face_values(polynomials: _Dice, lowest_sum: int) -> _Dice:
    """Turn each die's polynomial into its values from 1 up. The last die is shifted to give `lowest_sum`."""
    dice = [tuple(value for value, faces in enumerate(die, 1) for _ in range(faces)) for die in polynomials]
    *others, last = sorted(dice, key=lambda die: (len(die), die))
    return (*others, tuple(value + lowest_sum - len(dice) for value in last))


def _without_shifts(dice: _Dice) -> list[list[int]]:
    """Return the dice sorted and each counted from 0, so that sets which differ only by shifts are equal."""
    return sorted([value - die[0] for value in die] for die in dice)


def shape_with_spare_faces(sides: int) -> str | None:
    """Return a shape with faces to spare for a die of so many sides, or None if it has one of its own."""
    if sides <= MAX_FITTED_SIDES or f"d{sides}" in USUAL_SHAPES:
        return None
    return USUAL_SHAPES["d60" if sides < 60 else "d120"][0]


def _job_text(dice: _Dice) -> str:
    """Return the text of a job file that builds these dice."""
    from fab._job.job_writer import Commented, job_text

    tables = []
    for number, values in enumerate(dice, 1):
        table: dict[str, object] = {"die": f"d{len(values)}", "name": f"sicherman-{number}", "values": values}
        if shape := shape_with_spare_faces(len(values)):
            table["shape"] = Commented(shape, ["Spare faces become re-rolls."])
        tables.append(table)
    version = Commented(VERSION, ["Make these dice with `dicefab build` and this file's name."])
    return job_text(Job({"version": version, "dice": tables}))
