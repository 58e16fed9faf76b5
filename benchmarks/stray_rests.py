"""Fits the formula for the chance of stopping on a chamfer or a cut point, and says how far it errs.

python benchmarks/stray_rests.py     prints the constants for fab/_mass/bias/stray_rests.py
"""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from fab._die.blank import Blank
from fab._mass.bias.landings import count_on_each_surface
from fab._mass.bias.stray_rests import face_measures, stray_faces
from fab._mass.closed_form import blank_moments
from fab._shapes.catalog import find_shape
from fab._shapes.customising import customised

THROWS = 3000
CHAMFERED = "tetrahedron cube octahedron trapezohedron:10 dodecahedron icosahedron crystal crystal:6 wedge"


def blanks():
    def blank(name, proportions=(), **finish):
        shape = customised(find_shape(name), proportions)
        return Blank(shape, shape.scale_for(shape.size.usual), **finish)

    yield from (blank(name, chamfer=width) for name in CHAMFERED.split() for width in (0.6, 1, 1.6))
    yield from (blank("tetrahedron", clip=clip) for clip in (5, 6, 7))
    yield from (blank("truncated-octahedron", (("cut", cut),)) for cut in (2, 3, 4))
    yield from (blank(name, (("cap", cap),)) for name in ("crystal", "wedge") for cap in (2, 3, 4))


def main():
    cases, seen = [], []
    for blank in blanks():
        core, centroid = blank.grown(0)[0], blank_moments(blank).centroid
        faces = (list(blank.shape.resting), list(stray_faces(blank, centroid)))
        cases.append([face_measures(core, centroid, each) for each in faces])
        seen.append([row[-1] for row in count_on_each_surface(replace(blank.shape, solid=core), THROWS)])
    seen = np.array(seen)

    def odds(powers):
        return np.array([np.exp(stray @ powers).sum() / np.exp(own @ powers).sum() for own, stray in cases])

    enough = seen >= 10  # fewer say little
    simulated = np.log(np.maximum(seen, 1) / (THROWS - seen))

    def misses(terms):
        return (np.log(odds(terms[:3]))[:, None] + terms[3] - simulated)[enough]

    terms = minimize(lambda terms: (misses(terms) ** 2).sum(), np.array([1.0, 1, -1, 0])).x.round(2)
    factors = np.exp(np.abs(misses(terms)))
    print(f"POWERS {terms[:3].tolist()}, STRAY_WEIGHT {np.exp(terms[3]):.2f}")
    print(f"over {enough.sum()} cases, SPREAD {factors.max():.2f}")
    print(f"median factor {np.median(factors):.2f}; nine in ten are under {np.quantile(factors, 0.9):.2f}")


if __name__ == "__main__":
    main()
