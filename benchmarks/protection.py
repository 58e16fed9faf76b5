"""Compares the protection that `layout show` states with fresh throws of the faulty blank.

python benchmarks/protection.py

For each figure, the blank is thrown with the defect in the direction that is stated to be worst. `elsewhere`
is the worst of every placing of all the throws, which luck alone lifts by about three standard errors.
"""

import sys
from functools import cache
from pathlib import Path

import numpy as np

import fab
from fab._mass.bias import protection
from fab._mass.rolling.simulator import count_outcomes
from fab._mass.rolling.surfaces import SURFACES
from fab._numbering.die_kind import die_kind

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))
from faulty_dice import read_by_value

D120 = "disdyakis-triacontahedron"
# The die, its shape and layouts, the shift in mm, the squash in percent, and the throws in each direction.
CASES = (
    ("d20", "icosahedron", ("classic", "balanced", "halves"), 0.3, 3, 1_000_000),
    ("d20", D120, ("spindown", "balanced", "halves"), 0.4, 2, 200_000),
    ("d14", "trapezohedron:14", ("spindown",), 0.2, 2, 300_000),
    ("d24", "pentagonal-icositetrahedron", ("spindown",), 0.2, 2, 300_000),
)


@cache
def thrown(shape, defect, size, place, throws):
    """The counts with the defect in one of the estimate's directions, under each symmetry."""
    direction = protection._distinct_directions(shape)[place]
    shift = size * direction * (defect == "shift")
    squash = size * np.outer(direction, direction) * (defect == "squash")
    counts = count_outcomes(shape, shift, squash, SURFACES["wood"], throws, seed=1000 + place)
    return counts[np.unique(shape.graph.symmetries, axis=0)]


def compare(shape, values, defect, size, throws):
    """Yields each figure's name, what the throws give at its worst and elsewhere, and its standard error."""
    of_values, of_mean = read_by_value(protection.face_chances(shape, defect, size)[0], values)
    row, value = np.unravel_index(np.abs(of_values).argmax(), of_values.shape)
    turns = len(np.unique(shape.graph.symmetries, axis=0))
    (place, turn), (mean_place, mean_turn) = divmod(row, turns), divmod(np.abs(of_mean).argmax(), turns)
    seen_values, seen_means = read_by_value(
        np.vstack([thrown(shape, defect, size, each, throws) for each in (place, mean_place)]), values
    )
    mean_error, value_error = np.std(np.array(values, dtype=float)), np.sqrt(of_values.shape[1])
    yield "mean", abs(seen_means[turns + mean_turn]), np.abs(seen_means).max(), mean_error / throws**0.5
    yield "value", abs(seen_values[turn, value]), np.abs(seen_values).max(), value_error / throws**0.5


def main():
    print("shape                        layout    defect  figure  stated  thrown  elsewhere  error")
    for die, name, layouts, shift, squash, throws in CASES:
        shape = die_kind(die, name).shape
        for shown in fab.show_layouts(die, layouts, shape=name, shift=shift, squash=squash):
            values = [outcome.value for outcome in shown.outcomes]
            sizes = {"shift": shift / shape.scale_for(shown.protection.size_mm), "squash": squash / 100}
            for defect, size in sizes.items():
                effect = getattr(shown.protection, defect)
                assert not effect.throws
                stated = {"mean": effect.mean_change, "value": effect.worst_value_relative}
                for figure, at_worst, elsewhere, error in compare(shape, values, defect, size, throws):
                    print(
                        f"{name:28} {shown.layout:9} {defect:7} {figure:6} {stated[figure]:7.3f} "
                        f"{at_worst:7.3f} {elsewhere:10.3f} {error:6.3f}",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
