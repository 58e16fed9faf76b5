"""Rolls the usual shapes that symmetry does not settle, and stores how they land.

python benchmarks/shape_odds.py          rewrites fab/_mass/bias/landings.json
python benchmarks/shape_odds.py --tune   prints the length at which each prism is fairest on all tables
"""

import json
import sys

import numpy as np

from fab._mass.bias.landings import STORED, count_on_each_surface
from fab._mass.rolling.surfaces import SURFACES
from fab._shapes.catalog import CATALOG, find_shape
from fab._shapes.customising import customised

THROWS = 60_000


def tune(name):
    """The log odds of an end fall in a straight line with the length, so three lengths fix it."""
    usual = find_shape(name)
    tried = dict(usual.proportions)["length"] * np.array([0.95, 1, 1.05])
    counts = np.array(
        [count_on_each_surface(customised(usual, (("length", each),)), THROWS // 4) for each in tried]
    )
    ends = counts[..., :2].sum(axis=2) / counts.sum(axis=2) * usual.sides / 2
    slope, start = np.polyfit(tried, np.log(ends), 1)
    lengths = np.arange(6, 30, 0.1)
    worst = np.abs(np.exp(np.outer(lengths, slope) + start) - 1).max(axis=1)
    print(f"{name}: length {lengths[worst.argmin()]:.1f}, worst value off by {worst.min():.1%}")


def store():
    names = (f"{kind}:{n}" if row.is_family else kind for kind, row in CATALOG.items() for n in row.counts)
    rows = {}
    for shape in (shape for shape in map(find_shape, names) if shape.fair_by == "simulation"):
        rows[shape.name] = count_on_each_surface(shape, THROWS)
        print(shape.name, rows[shape.name], flush=True)
    head = {"command": "python benchmarks/shape_odds.py", "surfaces": list(SURFACES)}
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(row)}" for name, row in rows.items())
    STORED.write_text(f'{json.dumps(head)[:-1]}, "shapes": {{\n{lines}\n}}}}\n', encoding="utf-8")


if __name__ == "__main__":
    if "--tune" in sys.argv:
        tune("prism:5")
        tune("prism:7")
    else:
        store()
