"""Builds random dice, throws each exported file, and holds the throws against the verdict and its ranges.

python benchmarks/audit.py [DICE [FIRST_SEED]]     1,000 dice from seed 0, unless told otherwise

It exits 1 if a die that was called fair is shown to be biased, or if a value lies outside its range.
"""

import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))
from audited_dice import STANDARD_ERRORS, audit

THROWS = 15_000


def standing(result):
    return result.bias.verdict if result.bias.settled else "cannot tell"


def audited(seed):
    """The die's result; or else a word on why there is none."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            return audit(seed, Path(folder), THROWS) or "refused by check"
        except Exception as error:  # the other dice are still worth throwing
            return f"CRASH {type(error).__name__}: {str(error)[:80]!r}"


def main(count=1000, first=0):
    results, refused, crashed = [], 0, 0
    with ProcessPoolExecutor() as pool:
        for seed, result in enumerate(pool.map(audited, range(first, first + count)), first):
            if isinstance(result, str):
                refused, crashed = refused + ("refused" in result), crashed + ("CRASH" in result)
                print(f"{seed:5} {result}", flush=True)
                continue
            results.append(result)
            low, high = result.bias.worst_value_relative
            print(
                f"{seed:5} {'WRONG' if result.is_wrong else 'ok':5} {standing(result):11} "
                f"{low:6.1%} to {high:6.1%} thrown {result.bias.throws:5} beyond {result.beyond_range:4.1f} "
                f"{result.flaw:8} {result.job}",
                flush=True,
            )
    fair = [result for result in results if result.bias.verdict == "pass"]
    freedom, shown = sum(len(each.bias.values) - 1 for each in fair), sum(each.shown for each in fair)
    excess, error = (sum(each.chi_square for each in fair) - freedom) / shown, np.sqrt(2 * freedom) / shown
    print(f"\n{len(results)} dice: {dict(Counter(map(standing, results)))}; `check` refused {refused} more")
    print(f"crashed: {crashed}")
    print(f"judged by throws: {sum(bool(each.bias.throws) for each in results)}")
    print(f"called fair and shown biased: {sum(each.beyond_limit > STANDARD_ERRORS for each in fair)}")
    print(f"a value outside its range: {sum(each.beyond_range > STANDARD_ERRORS for each in results)}")
    print(
        f"the fair dice together: their values are off by {np.sqrt(max(excess, 0)):.2%}, root mean square, "
        f"and by at most {np.sqrt(max(excess + 2 * error, 0)):.2%}"
    )
    return int(bool(crashed) or any(result.is_wrong for result in results))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
