"""Compares `measure` with the simulator on random misshapen dice, then follows its advice.

python benchmarks/callipers.py [FIRST_SEED]
"""

import sys
from functools import reduce
from pathlib import Path

import numpy as np

import fab
from fab._mass.rolling.surfaces import SURFACES

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))
from misshapen import Misshapen, random_die

THROWS = 100_000


def main(first):
    within = values = agreeing = evened = 0
    for seed in range(first, first + 20):
        die, surface = random_die(seed), list(SURFACES)[(seed + seed // 6) % 3]
        judged, shares = fab.measure(die.die, die.readings()), die.shares(surface, THROWS, seed)
        fair = 1 / len(shares)
        noise = 2 * np.sqrt(fair * (1 - fair) / THROWS)
        inside = [
            odds.probability[0] - noise <= shares[odds.value] <= odds.probability[1] + noise
            for odds in judged.bias.values
        ]
        worst = max(abs(share / fair - 1) for share in shares.values())
        low, high = judged.bias.worst_value_relative
        sanded = reduce(Misshapen.sanded, judged.sand, die)
        again = fab.measure(die.die, sanded.readings())
        verdict = again.bias.verdict if again.bias.settled else "cannot tell"
        left = max(abs(share / fair - 1) for share in sanded.shares(surface, THROWS, seed).values())
        print(
            f"{die.die:4}{die.fault:20}{surface:6} stated {low:4.0%} to {high:4.0%}, thrown {worst:4.0%}; "
            f"{sum(inside)} of {len(inside)} values in range; sanded: {verdict}, thrown {left:4.0%}",
            flush=True,
        )
        within, values = within + sum(inside), values + len(inside)
        agreeing += low - noise / fair <= worst <= high + noise / fair
        evened += not again.sand
    print(f"Worst value in range: {agreeing} of 20. Values: {within} of {values}.")
    print(f"Sizes that agreed once sanded: {evened} of 20.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 0)
