"""Builds seeded mixes of ornament, shape, finish and route, and checks each one's STL.

python benchmarks/ornament.py [COUNT [FIRST_SEED]]
"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import fab

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))
from ornate_dice import built_or_mended, check_ornate_die, random_mix

ORNAMENT = ("style", "border", "pattern", "panel")


def outcome(seed):
    die, options = random_mix(seed)
    with tempfile.TemporaryDirectory() as folder:
        built, options, was_refused = built_or_mended(die, options, folder)
        check_ornate_die(built, options)
    verdict = "fair"
    if built.bias.verdict != "pass":
        plain = {key: given for key, given in options.items() if not key.startswith(ORNAMENT)}
        is_own = fab.preview(die, **plain).dice[0].bias.verdict == "pass"
        verdict = "NOT FAIR" if is_own else "not fair, nor is the plain die"
        if built.bias.worst_value_relative[1] <= built.bias.limits.warn:
            verdict = "even, but its shape can stop blank"
    return f"refused, and by its remedy {verdict}" if was_refused else verdict


def main(count=200, first=0):
    tally = Counter()
    for seed in range(first, first + count):
        start = time.perf_counter()
        try:
            tally[found := outcome(seed)] += 1
        except Exception as error:
            tally["FAILED"] += 1
            found = f"FAILED: {error!r}"
        if (seconds := time.perf_counter() - start) > 8 or found != found.lower():
            print(seed, random_mix(seed), found, f"{seconds:.0f} s", flush=True)
    print(*(f"{times:4} {name}" for name, times in tally.most_common()), sep="\n")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
