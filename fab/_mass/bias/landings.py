"""How often a blank lands each way, where symmetry does not settle it.

The usual shapes' counts are stored; `python benchmarks/shape_odds.py` writes them again. Any other
shape is rolled once, from a fixed seed, and kept in the cache.
"""

import json
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fab._base.arrays import Floats
from fab._base.progress import progress
from fab._base.resources import cache_folder
from fab._base.writing import write_cached
from fab._mass.rolling.surfaces import SURFACES
from fab._shapes.shape import Shape

STORED = Path(__file__).with_name("landings.json")
_THROWS_FOR_ODDS, _THROWS_FOR_STRAYS = 20_000, 4_000  # on each surface


class Landings(NamedTuple):
    """A row for each surface: the outcomes' shares of the throws that show one, and the chance of none."""

    shares: Floats
    stray: Floats


@lru_cache(maxsize=256)
def landings(shape: Shape) -> Landings:
    """Return how often the blank lands each way on each surface. Alike outcomes pool their throws."""
    if shape.fair_by == "symmetry":
        return Landings(np.full((len(SURFACES), shape.sides), 1 / shape.sides), np.zeros(len(SURFACES)))
    is_stored = shape is shape.usual and shape.name in _stored_counts()
    counts = np.array(_stored_counts()[shape.name], dtype=np.float64) if is_stored else _cached_counts(shape)
    alike = alike_outcomes(shape)
    shown = np.maximum(counts[:, :-1] @ alike / alike.sum(axis=0), 0.5)  # half a throw stands for none seen
    stray = np.maximum(counts[:, -1], 0.5 if shape.stray_faces else 0)
    return Landings(shown / shown.sum(axis=1, keepdims=True), stray / counts.sum(axis=1))


def alike_outcomes(shape: Shape) -> Floats:
    """Return (outcomes, outcomes) 1 for each pair that a symmetry exchanges, and 0 for the others."""
    if shape.is_symmetric:
        return np.ones((shape.sides, shape.sides))
    alike = np.eye(shape.sides)
    for moves in shape.graph.symmetries:
        alike[np.arange(shape.sides), moves] = 1
    return alike


def count_on_each_surface(shape: Shape, throws: int) -> list[list[int]]:
    """Count, for each surface, the throws that end in each outcome, and last those that show nothing."""
    from fab._mass.rolling.simulator import count_landings

    rows = []
    with progress(f"Rolling the {shape.name} for its odds, the first time only", len(SURFACES)) as report:
        for surface in SURFACES.values():
            rows.append(count_landings(shape, np.zeros(3), np.zeros((3, 3)), surface, throws, 0).tolist())
            if shape.stray_faces:  # one that never settles is left trembling on a narrow stray face
                rows[-1][-1] += throws - sum(rows[-1])
            report(len(rows))
    return rows


@cache
def _stored_counts() -> dict[str, list[list[int]]]:
    return dict(json.loads(STORED.read_text(encoding="utf-8"))["shapes"])


def _cached_counts(shape: Shape) -> Floats:
    """Return `count_on_each_surface` from the cache, or roll the shape and keep the result there."""
    path = cache_folder() / "landings" / f"{shape.fingerprint}.json"
    with suppress(OSError, ValueError, TypeError):
        counts = np.array(json.loads(path.read_bytes()), dtype=np.float64)
        if counts.shape == (len(SURFACES), shape.sides + 1) and counts.min() >= 0 < counts.sum(axis=1).min():
            return counts
    from fab._mass.rolling.simulator import affordable_throws

    throws = _THROWS_FOR_STRAYS if alike_outcomes(shape).all() else _THROWS_FOR_ODDS
    rows = count_on_each_surface(shape, affordable_throws(shape, throws))
    write_cached(path, json.dumps(rows).encode())
    return np.array(rows, dtype=np.float64)
