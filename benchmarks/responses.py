"""Throws the named dice's blanks with shifts and squashes, and stores the fits that protection is read from.

python benchmarks/responses.py

Each shape is thrown on the default table with each defect at four sizes, each in four random directions.
The column `misfit` is the root of the mean chi-square for one count: 1 means that only luck is left.
"""

import json

import numpy as np

from fab._base.arrays import unit
from fab._mass.bias.responses import STORED, response_terms
from fab._mass.rolling.simulator import count_outcomes
from fab._mass.rolling.surfaces import DEFAULT_SURFACE, SURFACES
from fab._numbering.die_kind import USUAL_SHAPES
from fab._shapes.catalog import find_shape
from fab._shapes.polytope import tipping_tangents

THROWS = 75_000
SHARES = (0.25, 0.5, 0.75, 1.0) * 4
OF_TIPPING = 0.25  # the largest defect, as a share of the tangent of the tilt that tips the blank
LARGEST = {"shift": 0.25, "squash": 0.12}
PRIOR = 0.5  # the size that a coefficient is expected to have; it settles those that the throws cannot


def thrown(shape, defect, reach):
    """Returns the terms (trials, outcomes, terms) and the counts (trials, outcomes) of each trial."""
    directions = unit(np.random.default_rng(1).normal(size=(len(SHARES), 3)))
    terms, counts = [], []
    for seed, (share, direction) in enumerate(zip(SHARES, directions, strict=True)):
        shift = share * reach * direction * (defect == "shift")
        squash = share * reach * np.outer(direction, direction) * (defect == "squash")
        terms.append(response_terms(shape, defect, direction[None], share)[0])
        counts.append(count_outcomes(shape, shift, squash, SURFACES[DEFAULT_SURFACE], THROWS, seed))
    return np.array(terms), np.array(counts)


def fitted(terms, counts):
    """Returns the likeliest coefficients, by Newton's method, and the misfit."""
    coefficients = np.zeros(terms.shape[-1])
    for _ in range(30):
        chances = np.exp(terms @ coefficients)
        chances /= chances.sum(axis=1, keepdims=True)
        expected = chances * counts.sum(axis=1, keepdims=True)
        centred = (terms - np.einsum("to,tok->tk", chances, terms)[:, None]).reshape(counts.size, -1)
        curvature = (centred.T * expected.ravel()) @ centred + np.eye(len(coefficients)) / PRIOR**2
        coefficients += np.linalg.solve(curvature, centred.T @ counts.ravel() - coefficients / PRIOR**2)
    return coefficients, np.sqrt(((counts - expected) ** 2 / expected).mean())


def main():
    shapes = {}
    print("shape                       defect  reach  misfit")
    for name in dict.fromkeys(name for names in USUAL_SHAPES.values() for name in names):
        shape = find_shape(name)
        tipping = tipping_tangents(shape.solid, np.zeros(3)).min()
        for defect, largest in LARGEST.items():
            reach = round(min(OF_TIPPING * tipping, largest), 4)
            coefficients, misfit = fitted(*thrown(shape, defect, reach))
            row = {"reach": reach, "coefficients": (coefficients.round(4) + 0.0).tolist()}
            shapes.setdefault(name, {})[defect] = row
            print(f"{name:27} {defect:7} {reach:5.3f} {misfit:6.2f}", flush=True)
    rows = ",\n".join(f"  {json.dumps(name)}: {json.dumps(row)}" for name, row in shapes.items())
    head = f'"command": "python benchmarks/responses.py", "surface": "{DEFAULT_SURFACE}"'
    STORED.write_text(f'{{{head}, "shapes": {{\n{rows}\n}}}}\n', encoding="utf-8")


if __name__ == "__main__":
    main()
