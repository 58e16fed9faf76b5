"""What a tally of rolls shows, real or simulated."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from scipy.special import bdtrik, chdtrc

from fab._base.arrays import Floats, Ints
from fab._mass.bias.power import SIGNIFICANCE

FEWEST_EXPECTED = 5  # below this the chi-square distribution is a poor guide


def chi_square(counts: Sequence[float], chances: Floats | None = None) -> tuple[float, float]:
    """Return Pearson's statistic against `chances`, or against equal ones, and its p-value."""
    seen = np.array(counts, dtype=float)
    due = seen.mean() if chances is None else chances * seen.sum()
    statistic = float(((seen - due) ** 2 / due).sum())
    return statistic, float(chdtrc(len(seen) - 1, statistic))


def interval(count: int, rolls: int) -> tuple[float, float]:
    """Return Wilson's 95 % interval for a chance, which holds up at counts near zero."""
    square = NormalDist().inv_cdf(1 - SIGNIFICANCE / 2) ** 2
    middle = count + square / 2
    reach = (square * (count * (rolls - count) / rolls + square / 4)) ** 0.5
    low, high = max(middle - reach, 0.0) / (rolls + square), (middle + reach) / (rolls + square)
    return round(low, 9), round(high, 9)


def pooled_starts(expected: Floats) -> Ints:
    """Pool neighbouring values whose `expected` counts are too low; return each class's first index.

    At least two classes remain, if there were two values.
    """
    starts = np.arange(len(expected))
    while len(starts) > 2 and (sizes := np.add.reduceat(expected, starts)).min() < FEWEST_EXPECTED - 1e-9:
        rarest = int(sizes.argmin())
        before, _, after = np.pad(sizes, 1, constant_values=np.inf)[rarest : rarest + 3]
        starts = np.delete(starts, rarest + (after < before))
    return starts


def holm_adjusted(p_values: Sequence[float]) -> list[float]:
    """Raise p-values by Holm's method, so that many fair dice raise no more false alarms than one would."""
    order = np.argsort(p_values)
    raised = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return [min(float(p_value), 1.0) for p_value in raised[np.argsort(order)]]


def fair_share_bounds(chances: Floats, rolls: int) -> Floats:
    """Return each value's least and greatest share (n, 2). A fair die keeps within all, 19 times in 20."""
    tail = SIGNIFICANCE / 2 / len(chances)
    counts = np.ceil(bdtrik([tail, 1 - tail], rolls, chances[:, None]))
    return np.asarray(np.clip(counts, 0, rolls) / rolls)
