"""Checks the drawings' tolerances in the simulator.

python benchmarks/tolerances.py          # dice made at random within them, and within three times them
python benchmarks/tolerances.py faces    # what faces at unequal distances do, estimated and thrown

Each die is thrown on one table, and the tables take turns. Luck alone lifts a die's worst value by up to
about two and a half standard errors.
"""

import sys
from itertools import cycle
from pathlib import Path

import numpy as np

import fab
from fab._build.die_models import design_of
from fab._build.factory_drawing import tolerances_for
from fab._mass.bias.patterns import sanding_patterns
from fab._mass.bias.sensitivity import lowered_log_odds
from fab._mass.rolling.surfaces import SURFACES
from fab._shapes.catalog import find_shape

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))
from faulty_dice import error_of_made_die, thrown_counts

# The die, its grade, and the throws of each of the dice that are made.
CASES = (
    ("d4", "A", 1_000_000),
    ("d6", "A", 1_500_000),
    ("d20", "A", 3_000_000),
    ("d10", "B", 200_000),
    ("d20", "B", 300_000),
    ("d30", "B", 300_000),
)
MADE = 6
SHAPES = (
    *("cube", "octahedron", "trapezohedron:10", "dodecahedron", "icosahedron", "tetrakis-hexahedron"),
    *("rhombic-triacontahedron", "deltoidal-hexecontahedron", "disdyakis-triacontahedron"),
    *("trapezohedron:22", "bipyramid:16", "crystal:10"),
)


def made_dice():
    print("die  grade  size    depth   times  error  worst value of each die, %")
    for name, grade, throws in CASES:
        (built,) = fab.preview(name).dice
        found = tolerances_for(design_of(built))
        size, depth = (
            (found.size_mm, found.depth_mm) if grade == "A" else (found.loose_size_mm, found.loose_depth_mm)
        )
        for times in (1, 3):
            errors = [
                error_of_made_die(built, times * size, times * depth, surface, throws, seed)
                for seed, surface in zip(range(MADE), cycle(SURFACES), strict=False)
            ]
            luck = 100 * ((len(built.outcomes) - 1) / throws) ** 0.5
            figures = " ".join(f"{100 * error:5.2f}" for error in errors)
            print(f"{name:4} {grade:6} {size:<7} {depth:<7} {times:5} {luck:6.2f}  {figures}", flush=True)


def uneven_faces(throws=40_000):
    """Moves each face in or out at random, and then the other way. Compares the spread of the log odds."""
    print("shape                       estimated (felt, wood, glass)  thrown, less luck")
    for shape in map(find_shape, SHAPES):
        below = [outcome.rests[0] for outcome in shape.outcomes]
        sanded = np.random.default_rng(0).uniform(-1, 1, shape.sides)
        spreads = lowered_log_odds(shape, sanding_patterns(shape) @ sanded).std(axis=1)
        sanded *= 0.12 / spreads.max()
        seen = []
        for surface in SURFACES:
            counts = []
            for seed, sign in enumerate((1, -1)):
                offsets = shape.solid.offsets.copy()
                offsets[below] *= 1 - sign * sanded
                counts.append(thrown_counts(shape, shape.solid.normals, offsets, [], surface, throws, seed))
            variance = np.var(np.log(counts[0] / counts[1]) / 2)
            seen.append(max(variance - shape.sides / throws / 2, 0) ** 0.5)
        print(
            f"{shape.name:27} {(spreads * 0.12 / spreads.max()).round(3)!s:30} {np.round(seen, 3)}",
            flush=True,
        )


if __name__ == "__main__":
    uneven_faces() if sys.argv[1:] == ["faces"] else made_dice()
