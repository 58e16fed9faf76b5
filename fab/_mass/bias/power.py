"""How many rolls a chi-square test needs, without importing scipy."""

import math
from functools import cache
from statistics import NormalDist

SIGNIFICANCE = 0.05
POWER = 0.8


@cache
def noticeable_excess(values: int, significance: float = SIGNIFICANCE) -> float:
    """Return the noncentrality, rolls x sum((p - fair)^2 / fair), that the test notices four times in five.

    Uses Patnaik's match of moments and Wilson and Hilferty's cube root; good to 5 % or better.
    """
    freedom = values - 1
    critical = _quantile(freedom, 1 - significance)
    low, high = 0.0, 30.0 + 2 * freedom
    for _ in range(30):
        excess = (low + high) / 2
        scale = (freedom + 2 * excess) / (freedom + excess)
        if scale * _quantile((freedom + excess) / scale, 1 - POWER) < critical:
            low = excess
        else:
            high = excess
    return low


def _quantile(freedom: float, share: float) -> float:
    """Return the chi-square value, roughly, under which this `share` of the distribution lies."""
    spread = 2 / (9 * freedom)
    return freedom * (1 - spread + NormalDist().inv_cdf(share) * math.sqrt(spread)) ** 3
