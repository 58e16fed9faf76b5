"""Up to what shift do equal opposites protect the 120-sided d20? Each range spans the three tables.

python benchmarks/drilled.py [THROWS]

The blank is thrown once for each shift, and read under each numbering with the shift in every place.
"""

import sys

import numpy as np
from scipy.stats import chi2, ncx2

import fab
from fab._mass.rolling.surfaces import SURFACES
from fab._shapes.catalog import find_shape

D120 = "disdyakis-triacontahedron"
SHIFTS = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.75)  # mm, on a die 50 mm across; 0 shows what luck alone does
ROLLS = 2000


def at_its_worst(counts, layout):
    """The worst value's error, and the chance that a test of 2,000 rolls notices."""
    (shown,) = fab.show_layouts("d20", layout, shape=D120)
    values = np.array([int(outcome.value) for outcome in shown.outcomes])
    places = find_shape(D120).graph.symmetries
    odds = np.array([np.bincount(values[place] - 1, counts) for place in places]) / sum(counts)
    unevenness = 20 * ((odds - 0.05) ** 2).sum(axis=1).max() - 19 / sum(counts)  # less what luck adds
    return np.abs(20 * odds - 1).max(), ncx2.sf(chi2.isf(0.05, 19), 19, ROLLS * max(unevenness, 1e-9))


def main(throws=300_000):
    print("shift mm  layout    worst value  caught by 2,000 rolls")
    for shift in SHIFTS:
        thrown = (
            fab.simulate("d20", shape=D120, shift=shift, surface=name, throws=throws) for name in SURFACES
        )
        tallies = [[rest.count for rest in each.rests] for each in thrown]
        for layout in ("halves", "balanced"):
            worst, caught = np.array([at_its_worst(counts, layout) for counts in tallies]).T
            print(
                f"{shift:8}  {layout:9} {worst.min():4.0%} to {worst.max():4.0%}  "
                f"{caught.min():4.0%} to {caught.max():4.0%}",
                flush=True,
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
