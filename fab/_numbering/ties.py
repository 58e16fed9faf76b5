"""The layouts that score exactly as a balanced one does, found without a solver."""

from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fab._base.arrays import Bools, Floats, Ints
from fab._numbering.die_kind import DieKind, Placement, rerolls_as_mean, scale_of
from fab._numbering.groups import WHOLE, group_weights
from fab._numbering.presets import balanced_rules

_MAX_STEPS = 10  # faces, or pairs of opposite ones
_MAX_AT_ONCE = 400_000  # partial layouts


@lru_cache(maxsize=32)
def equally_balanced(kind: DieKind, balanced: Placement, *, turned: bool = True) -> list[Placement]:
    """Return `balanced`, then the layouts that score as it does: on a large die, just its symmetric copies.

    Unless `turned`, layouts that differ only by a turn of the die count as one.
    """
    symbols: list[Fraction | None] = list(dict.fromkeys(balanced))
    original = np.array([symbols.index(value) for value in balanced])
    found = np.concatenate([original[None], _enumerated(kind, balanced, original)])
    moves = kind.graph.symmetries
    copies = np.concatenate([original[None], found[:, moves].reshape(-1, len(original))])
    copies = copies[np.sort(np.unique(copies, axis=0, return_index=True)[1])]
    if not turned:
        directions = kind.graph.directions
        turns = [move for move in moves if np.linalg.det(directions.T @ directions[move]) > -1e-9]
        by_class = {min(copy[turn].tobytes() for turn in turns): copy for copy in copies[::-1]}
        copies = np.array([original, *by_class.values()])
    return list(dict.fromkeys(tuple(symbols[symbol] for symbol in copy) for copy in copies.tolist()))


def _enumerated(kind: DieKind, balanced: Placement, original: Ints) -> Ints:
    """Return the states (n, faces) that score as well as `original`, or just that one if the die is large.
    Faces are filled step by step, and a layout is dropped once its finished groups miss by too much.
    """
    graph, rules = kind.graph, balanced_rules(kind)
    order = dict.fromkeys([*(face for ring in graph.rings for face in ring), *range(graph.sides)])
    across = graph.opposites if rules.opposite == "sum" and graph.opposites else range(graph.sides)
    steps = list({frozenset((face, across[face])): (face, across[face]) for face in order}.values())
    if len(steps) > _MAX_STEPS:
        return original[None]
    worth = rerolls_as_mean(balanced)
    scale = scale_of(worth)
    levels = np.zeros(original.max() + 1)
    levels[original] = [scale.level(value) for value in worth]
    families = [group_weights(graph, family) / WHOLE for family in rules.minimise]
    pieces = original[np.array(steps)]
    layouts, used = np.zeros((1, graph.sides), dtype=np.int8), np.zeros((1, len(steps)), dtype=np.bool_)
    filled = np.zeros(graph.sides, dtype=np.bool_)
    for number, faces in enumerate(steps):
        # Symmetry brings any face to the first, so that one may as well keep its value.
        rows, chosen = np.nonzero(~used) if number else ([0], [0])
        if len(rows) > _MAX_AT_ONCE:
            return original[None]
        layouts, used = layouts[rows], used[rows]
        used[np.arange(len(used)), chosen] = True
        layouts[:, faces] = pieces[chosen]
        if number and faces[0] != faces[1]:
            flipped = layouts.copy()
            flipped[:, faces] = layouts[:, faces[::-1]]
            layouts, used = np.concatenate([layouts, flipped]), np.concatenate([used, used])
        filled[list(faces)] = True
        kept = _slack(families, levels, layouts, original, filled) > -1e-6
        layouts, used = layouts[kept], used[kept]
    return layouts.astype(np.int64)


def _slack(
    families: list[Floats],
    levels: Floats,
    layouts: NDArray[np.int8],
    original: Ints,
    filled: Bools,
) -> Floats:
    """Return how much more each partial layout could miss by, in its worst family, and still tie."""
    spare, placed = np.full(len(layouts), np.inf), levels[layouts.T[filled]]
    for weights in families:
        ideals = weights.sum(axis=1) * levels[original].mean()
        done = ~weights[:, ~filled].any(axis=1)
        if not done.any():
            continue
        misses = np.abs(weights[done][:, filled] @ placed - ideals[done, None]).sum(axis=0)
        least = np.abs(ideals - np.round(ideals))[~done].sum()
        spare = np.minimum(spare, np.abs(weights @ levels[original] - ideals).sum() - misses - least)
    return spare
