"""How much more strongly a die answers to a shift or a squash once its edges are rounded or chamfered.

python benchmarks/blunt_edges.py

Each row has the greatest gain on any table, over the sharp blank's stored one. The estimate allows for
1 / barrier, so the last column, the ratio of the two, should not be much over 1.
"""

import numpy as np

from fab._die.blank import Blank
from fab._mass.bias.hull_fit import fit_hull
from fab._mass.bias.judging import outcomes_of_rests
from fab._mass.bias.sensitivity import sensitivities
from fab._mass.closed_form import blank_moments
from fab._mass.rolling.body import make_body
from fab._mass.rolling.hull import Hull
from fab._mass.rolling.simulator import count_rests
from fab._mass.rolling.surfaces import SURFACES
from fab._shapes.catalog import find_shape
from fab._shapes.polytope import tipping_tangents

SCALE, THROWS, CHANGE = 10.0, 10_000, 0.3


def gain(shape, points, moments, defect, size, surface):
    """Fitted to the throws with the defect, and with it reversed."""
    axis, counts = shape.tops[0], []
    for seed, signed in enumerate((size, -size)):
        squash = np.eye(3) - (signed if defect == "squash" else 0) * np.outer(axis, axis)
        moved = points @ squash - (signed if defect == "shift" else 0) * SCALE * axis
        body = make_body(moved, moments.moved(np.column_stack([squash, np.zeros(3)])))
        outcomes = outcomes_of_rests(shape, shape.solid.normals, body)
        counts.append(
            count_rests(body, surface, THROWS, seed) @ (outcomes[:, None] == np.arange(shape.sides))
        )
    cosines = shape.tops @ axis
    pattern = size * (-cosines if defect == "shift" else cosines**2 - 1 / 3)
    return np.log(counts[0] / counts[1]) @ pattern / (2 * pattern @ pattern)


def main():
    print("shape         finish        barrier  defect  gain  gain x barrier")
    for name in ("tetrahedron", "cube", "dodecahedron", "icosahedron"):
        shape = find_shape(name)
        footing, normals = SCALE * tipping_tangents(shape.solid, np.zeros(3)).min(), shape.solid.normals
        finishes = [("rounding", SCALE * share) for share in (0.1, 0.4, 0.68)]
        for finish, mm in [*finishes, *(("chamfer", footing * share) for share in (0.15, 0.4))]:
            blank = Blank(shape, SCALE, **{finish: mm})
            core, radius = blank.grown(0)
            hull = Hull(core.vertices, np.full(len(core.vertices), radius))
            barrier = fit_hull(
                shape, SCALE, normals, Hull.of_points(shape.solid.vertices * SCALE), hull
            ).barrier
            for defect, stored in zip(
                ("shift", "squash"), sensitivities(shape).max(axis=(1, 2)), strict=False
            ):
                thrown = (
                    shape,
                    hull.points(normals),
                    blank_moments(blank),
                    defect,
                    CHANGE * barrier / stored,
                )
                most = max(gain(*thrown, surface) for surface in SURFACES.values()) / stored
                print(
                    f"{name:13} {finish:8} {mm:4.1f} {barrier:7.2f}  "
                    f"{defect:6} {most:5.2f} {most * barrier:15.2f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
