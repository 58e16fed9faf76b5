"""Exact odds of dice against each other, and of their sum. A die is a list of its faces' values."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

MOST_SUMS = 2000

_Values = Sequence[Fraction | int]


def win_table(dice: Sequence[_Values]) -> list[list[Fraction]]:
    """Return the chance that die i rolls higher than die j, for each i and j."""
    ranks = {value: rank for rank, value in enumerate(sorted({value for die in dice for value in die}))}
    ranked = [sorted(ranks[value] for value in die) for die in dice]
    return [
        [Fraction(sum(bisect_left(other, rank) for rank in die), len(die) * len(other)) for other in ranked]
        for die in ranked
    ]


def sum_odds(dice: Sequence[_Values]) -> dict[Fraction, Fraction] | None:
    """Return the chance of each sum of the dice, the lowest first; None if there are over `MOST_SUMS`."""
    scale = math.lcm(*(value.denominator for die in dice for value in die))
    ways = Counter({0: 1})
    for die in dice:
        before, ways = ways, Counter()
        for value, faces in Counter(int(value * scale) for value in die).items():
            for total, count in before.items():
                ways[total + value] += count * faces
        if len(ways) > MOST_SUMS:
            return None
    every = math.prod(map(len, dice))
    return {Fraction(total, scale): Fraction(ways[total], every) for total in sorted(ways)}
