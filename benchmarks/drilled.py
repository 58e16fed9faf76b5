"""Up to what shift do equal opposites protect the 120-sided d20? Each range spans the three tables.

python benchmarks/drilled.py [THROWS]
"""

import sys
from pathlib import Path

import numpy as np

import fab
from fab._mass.rolling.surfaces import SURFACES

sys.path.insert(0, str(Path(__file__).parents[1] / "examples"))
from defects import D120, at_its_worst

SHIFTS = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.75)  # mm, on a die 50 mm across; 0 shows what luck alone does


def main(throws=300_000):
    print("shift mm  layout    worst value  caught by 2,000 rolls")
    for shift in SHIFTS:
        thrown = (
            fab.simulate("d20", shape=D120, shift=shift, surface=name, throws=throws) for name in SURFACES
        )
        tallies = [[rest.count for rest in each.rests] for each in thrown]
        for layout in ("halves", "balanced"):
            worst, _, caught = np.array([at_its_worst(counts, layout, D120) for counts in tallies]).T
            print(
                f"{shift:8}  {layout:9} {worst.min():4.0%} to {worst.max():4.0%}  "
                f"{caught.min():4.0%} to {caught.max():4.0%}",
                flush=True,
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
