"""Times the numbering solvers from a cold command, with no stored or cached layout.

Run `python benchmarks/numbering.py`. CPU time is the steadier figure on a busy machine.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time

D20_PROBLEMS = (
    "--opposite sum --minimise vertices,faces",
    "--minimise halves,vertices --apart 6,9",
    "--require halves=1 --minimise halves,vertices",
    "--minimise dipole,vertices,halves",
    "--require halves",
    "--require full-faces",
)
PENTAGON_DICE = ("d4", "d6", "d8", "d10", "d00", "d12", "d20", "d60")
SIXTY_FACES = ("deltoidal-hexecontahedron", "pentakis-dodecahedron")
D120_PROBLEM = "d120 --opposite sum --require vertices"

# What `build` does for a preset that is neither stored nor cached. It fails unless the rules hold.
DERIVE = """
import sys
from fab._numbering.preset_solving import derive_preset
from fab._numbering.die_kind import die_kind
derive_preset(die_kind(*sys.argv[1:]), "pentagons")
"""


def timed(*words):
    """Wall seconds, CPU seconds and the finished process."""
    start, before = time.perf_counter(), os.times()
    done = subprocess.run([sys.executable, *words], capture_output=True, text=True)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - start, cpu, done


def solve(words):
    wall, cpu, done = timed("-m", "fab", "layout", "solve", *words.split(), "--time-limit", "300", "--json")
    if not done.stdout:
        sys.exit(done.stderr)
    return wall, cpu, json.loads(done.stdout)


def derive_pentagons(die, shape):
    wall, cpu, done = timed("-c", DERIVE, die, shape)
    if done.returncode:
        sys.exit(done.stderr)
    return wall, cpu


def row(what, wall, cpu, remark=""):
    print(f"{what:<58}{wall:7.1f}{cpu:7.1f}  {remark}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=15, help="how many d120 searches to time")
    parser.add_argument("--first-seed", type=int, default=1000)
    args = parser.parse_args()

    print(f"{'':<58}{'wall s':>7}{'CPU s':>7}")
    row("first solve (compiles the annealer if it is not cached)", *solve("d20 --min-gap 2")[:2])
    for rules in D20_PROBLEMS:
        wall, cpu, result = solve(f"d20 {rules}")
        families = result["scores"]["families"] if result["scores"] else {}
        deviations = [f"{name} {families[name]['deviation']}" for name in ("halves", "vertices") if families]
        row(f"d20 {rules}", wall, cpu, ", ".join([result["status"], *deviations]) + " (target: 30 s)")

    times = [derive_pentagons(die, shape) for shape in SIXTY_FACES for die in PENTAGON_DICE]
    row(f"pentagons, slowest of {len(times)}", *map(max, zip(*times, strict=True)), "(target: 5 s)")

    seeds = range(args.first_seed, args.first_seed + args.seeds)
    walls, cpus, results = zip(*(solve(f"{D120_PROBLEM} --seed {seed}") for seed in seeds), strict=True)
    found = f"{sum(result['status'] == 'optimal' for result in results)} of {args.seeds} seeds solved"
    row(f"{D120_PROBLEM}, median", statistics.median(walls), statistics.median(cpus), "(target: 30 s)")
    row(f"{D120_PROBLEM}, slowest", max(walls), max(cpus), found)


if __name__ == "__main__":
    main()
