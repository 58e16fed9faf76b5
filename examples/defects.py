"""Which rule of a numbering guards against which defect? All figures are counts of simulated throws.

    python examples/defects.py

A faulty die's faces come up as they do whatever is written on them. So each die is rolled once,
with its defect under the top face, and then read under each numbering with the defect under every
face in turn. The worst place is printed.
"""

from itertools import permutations

import numpy as np
from scipy.stats import chi2, ncx2

import fab

ROLLS = 2000
D120 = "disdyakis-triacontahedron"


def placements(downs):
    """For each face, the symmetry that takes face 0 there, as the face that each face goes to."""
    near = np.argsort(-downs @ downs[0])[:3]
    found = []
    for face in range(len(downs)):
        for pair in permutations(np.argsort(-downs @ downs[face])[1:4], 2):
            cosines = downs @ np.linalg.solve(downs[near], downs[[face, *pair]]) @ downs.T
            if np.allclose(cosines.max(axis=1), 1, atol=1e-5):
                found.append(cosines.argmax(axis=1))
                break
    return np.array(found)


def at_its_worst(counts, layout, shape):
    """The worst value's error, the mean roll's, and the chance that a test of 2,000 rolls notices."""
    faces = fab.simulate("d20", shape=shape, layout=layout, throws=1).rests
    values = np.array([int(face.value) for face in faces])
    places = placements(np.array([face.down for face in faces]))
    odds = np.array([np.bincount(values[place] - 1, counts) for place in places]) / sum(counts)
    unevenness = 20 * ((odds - 0.05) ** 2).sum(axis=1).max() - 19 / sum(counts)  # less what luck adds
    caught = ncx2.sf(chi2.isf(0.05, 19), 19, ROLLS * max(unevenness, 1e-9))
    return np.abs(20 * odds - 1).max(), np.abs(odds @ np.arange(1, 21) - 10.5).max(), caught


def compare(title, layouts, shape="icosahedron", **defect):
    counts = [rest.count for rest in fab.simulate("d20", shape=shape, throws=100_000, **defect).rests]
    print(f"{title}\n  layout    opposites  worst value  mean roll  caught by {ROLLS} rolls")
    for layout, opposites in layouts.items():
        worst, mean, caught = at_its_worst(counts, layout, shape)
        print(f"  {layout:9} {opposites:9} {worst:12.0%} {mean:10.2f} {caught:21.0%}")


if __name__ == "__main__":
    # Taking 6 % of the mass from halfway out moves the centroid by 0.03 of the 25 mm inradius.
    compare("120-sided d20, drilled", {"balanced": "sum 21", "halves": "equal"}, D120, shift=0.75)
    usual = {"classic": "sum 21", "balanced": "sum 21", "halves": "within 1"}
    compare("d20, 3 % short on one axis", usual, squash=3)
    # A bubble 8 mm wide and 5.5 mm off centre moves it by 0.31 mm.
    compare("d20 with a large bubble", usual, shift=0.31)
