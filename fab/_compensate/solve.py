"""Finds the smallest change, in the least-squares sense, that balances a die.

What is out of balance is a sum over the faces, each term depending on one variable. Depth enters
almost linearly, so a few rounds of bounded linear least squares settle it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeAlias

import numpy as np

from fab._base.arrays import Floats
from fab._base.progress import progress
from fab._compensate.variables import Variable, furthest
from fab._die.die import Die, Face
from fab._die.regions import Region
from fab._mass.moments import NOTHING, Moments

Share: TypeAlias = Callable[[Variable, float], Floats]  # the errors that a variable adds at a setting

# The cost of a micrometre and of a part per million, where doubling one face's volume costs 1.
# The shift comes first; the inertia is pursued as long as a visible change still buys a few ppm.
_PER_MICROMETRE, _PER_PPM = 1000.0, 0.05
_ROUNDED_PER_MICROMETRE = 5.0  # whole layers cannot reach zero, so the last nanometres are not chased
_PER_TOLERANCE, _ROUNDED_PER_TOLERANCE = 100.0, 2.0  # the cost of an error that passes its tolerance
_SHIFT_ERRORS = 3  # those of the centroid come first, and any others are of the inertia
_ROUNDS = 10
_LAST_ROUGH_STEP = 0.005  # of a span; it misses by far less than a rough shape is worth checking for
_RETRIES = 8
_MOST_STEPS = 20  # of bounded least squares, for each unknown
_NO_PULL = 1e-7  # a slope that is only rounding noise
NO_SHIFT_UM = 0.2  # a die whose centroid is off by no more counts as balanced
_SAME_SHIFT_UM = 0.005


def balance(
    die: Die,
    variables: Sequence[Variable],
    body: Moments,
    weigh: Callable[[Face], Moments],
    inertia_like: Moments | None,
    layer: float | None,
) -> tuple[Die, list[float]]:
    """Return the balanced die, and each variable's setting. The variables hold all of a face, or none.

    `weigh` gives what a face adds to `body`. With `inertia_like`, the inertia tensor is made a multiple of
    that solid's. With `layer`, depths come out as whole layers of that many mm.
    """

    def imbalance(moments: Moments) -> Floats:
        """Return the weighted errors: 3 of the centroid, and 9 more of the inertia if that is wanted."""
        shift = moments.first / body.total * 1000 * _PER_MICROMETRE
        if inertia_like is None:
            return shift
        target = inertia_like.second
        excess = moments.second - target * (np.trace(moments.second) / np.trace(target))
        return np.concatenate([shift, excess.ravel() / (np.trace(target) * 2 / 3) * 1e6 * _PER_PPM])

    return _varied(
        die, variables, weigh, imbalance, imbalance(body), partial(_solve_shift_first, layer=layer)
    )


def bring_within(
    die: Die,
    variables: Sequence[Variable],
    body: Moments,
    weigh: Callable[[Face], Moments],
    errors: Callable[[Moments], Floats],
    layer: float | None,
) -> tuple[Die, list[float]]:
    """As `balance`, but change only enough to bring all the `errors` of the whole die within 1 of zero."""
    of_body = errors(body)

    def imbalance(labels: Moments) -> Floats:
        return (errors(body + labels) - of_body) * _PER_TOLERANCE

    def solve(variables: list[Variable], share: Share, rest: Floats) -> Floats:
        exact = _solve_continuous(variables, share, rest, tolerance=_PER_TOLERANCE)
        if not layer:
            return exact
        aim = np.clip(_errors_at(exact, variables, share, rest), -_PER_TOLERANCE, _PER_TOLERANCE)
        weights = np.full(len(rest), _ROUNDED_PER_TOLERANCE / _PER_TOLERANCE)
        return _solve_in_layers(variables, share, rest - aim, exact, layer, weights)

    return _varied(die, variables, weigh, imbalance, of_body * _PER_TOLERANCE, solve)


def _varied(
    die: Die,
    variables: Sequence[Variable],
    weigh: Callable[[Face], Moments],
    imbalance: Callable[[Moments], Floats],
    of_body: Floats,
    solve: Callable[[list[Variable], Share, Floats], Floats],
) -> tuple[Die, list[float]]:
    """Return the die at the settings that `solve` finds, and those settings.

    `imbalance` gives the errors that some labels add to those `of_body`.
    """
    as_drawn = [variable.at(variable.start) for variable in variables]
    owned = {index for faces in as_drawn for index in faces}

    def share(variable: Variable, setting: float) -> Floats:
        """Return the errors that a variable's faces add at this setting."""
        first, *others = map(weigh, (variable.rough_at or variable.at)(setting).values())
        return imbalance(sum(others, first))

    def solved(variables: Sequence[Variable]) -> list[float]:
        """Return the best setting of each variable within its bounds."""
        free = [variable for variable in variables if variable.high - variable.low > 1e-9]
        if not free:
            return [variable.start for variable in variables]
        fixed = [face for index, face in enumerate(die.faces) if index not in owned]
        for variable, faces in zip(variables, as_drawn, strict=True):
            if variable not in free:
                fixed += faces.values()
        found = solve(free, share, of_body + imbalance(sum(map(weigh, fixed), NOTHING)))
        by_variable = dict(zip(free, found.tolist(), strict=True))
        return [by_variable.get(variable, variable.start) for variable in variables]

    settings = _within_slow_checks(variables, solved)
    regions: dict[int, tuple[Region, ...]] = {}
    for variable, setting in zip(variables, settings, strict=True):
        for index, face in variable.at(setting).items():
            regions[index] = regions.get(index, ()) + face.regions
    faces = (replace(face, regions=regions.get(index, face.regions)) for index, face in enumerate(die.faces))
    return replace(die, faces=tuple(faces)), settings


def _errors_at(settings: Floats, variables: list[Variable], share: Share, rest: Floats) -> Floats:
    """Return the errors `rest`, with each variable's share at its entry in `settings` (V,) added."""
    return sum(map(share, variables, settings.tolist()), rest)


def _within_slow_checks(
    variables: Sequence[Variable], solved: Callable[[Sequence[Variable]], list[float]]
) -> list[float]:
    """Return the settings from `solved`, solving again with tighter bounds where `allows` refuses one."""
    bounded = list(variables)
    for _ in range(_RETRIES):
        settings, is_settled = solved(bounded), True
        for place, (variable, setting) in enumerate(zip(bounded, settings, strict=True)):
            settings[place] = limit = furthest(variable.start, setting, variable.allows, 4)
            if limit != setting:
                low, high = (variable.low, limit) if setting > variable.start else (limit, variable.high)
                bounded[place] = replace(variable, low=low, high=high)
                is_settled = False
        if is_settled:
            break
    return settings


def _solve_shift_first(variables: list[Variable], share: Share, rest: Floats, layer: float | None) -> Floats:
    """Return the settings (V,) that cancel the errors `rest`, given each variable's `share` of them.

    Evening the inertia never leaves more shift than there would be without it.
    """
    weights = np.where(np.arange(len(rest)) < _SHIFT_ERRORS, _ROUNDED_PER_MICROMETRE / _PER_MICROMETRE, 1.0)

    def solved(share: Share, rest: Floats) -> Floats:
        exact = _solve_continuous(variables, share, rest)
        return (
            _solve_in_layers(variables, share, rest, exact, layer, weights[: len(rest)]) if layer else exact
        )

    def shift(settings: Floats) -> float:
        """Return how far off centre these settings leave the centroid, in um."""
        errors = _errors_at(settings, variables, share, rest)
        return float(np.linalg.norm(errors[:_SHIFT_ERRORS])) / _PER_MICROMETRE

    found = solved(share, rest)
    if len(rest) == _SHIFT_ERRORS or (left := shift(found)) <= NO_SHIFT_UM:
        return found
    centred = solved(lambda variable, setting: share(variable, setting)[:_SHIFT_ERRORS], rest[:_SHIFT_ERRORS])
    allowed = max(shift(centred), NO_SHIFT_UM)
    if left <= allowed + _SAME_SHIFT_UM:
        return found
    return _solve_in_layers(variables, share, rest, centred, layer, weights, allowed) if layer else centred


def _solve_continuous(
    variables: list[Variable], share: Share, rest: Floats, tolerance: float = 0.0
) -> Floats:
    """Return the settings (V,) that best cancel `rest`, by secant steps of bounded least squares.

    An error costs nothing while it is within `tolerance` of zero.
    """
    start, low, high, span = np.array(
        [(variable.start, variable.low, variable.high, variable.span) for variable in variables]
    ).T

    def shares(settings: Floats) -> Floats:
        return np.column_stack([share(*pair) for pair in zip(variables, settings.tolist(), strict=True)])

    with progress("Balancing", _ROUNDS) as report:
        here = np.clip(start, low, high)
        at_here = shares(here)
        probe = np.where(high - here > here - low, 0.1 * (high - here), -0.1 * (here - low))
        slopes = (shares(here + probe) - at_here) / probe
        best, least = here, math.inf
        for done in range(_ROUNDS):
            report(done)
            residual = rest + at_here.sum(axis=1)
            excess = residual - np.clip(residual, -tolerance, tolerance)
            if (cost := float(excess @ excess + (((here - start) / span) ** 2).sum())) < least:
                best, least = here, cost
            matrix = np.vstack([slopes, np.diag(1 / span)])
            wanted = np.concatenate([slopes @ here - residual, start / span])
            step = _least_squares_within(matrix, wanted, low, high, tolerance) - here
            if (longest := np.abs(step / span).max()) < 1e-5:
                break
            if longest < _LAST_ROUGH_STEP and any(variable.rough_at for variable in variables):
                return np.asarray(here + step)
            at_next = shares(here + step)
            moved = np.abs(step / span) > 1e-3  # over shorter steps a secant would be mostly noise
            slopes[:, moved] = (at_next - at_here)[:, moved] / step[moved]
            here, at_here = here + step, at_next
    return np.asarray(best)


def _least_squares_within(
    matrix: Floats, wanted: Floats, low: Floats, high: Floats, tolerance: float
) -> Floats:
    """As `bounded_least_squares` of n unknowns, but all rows before the last n may miss by `tolerance`."""
    if not tolerance:
        return bounded_least_squares(matrix, wanted, low, high)
    misses = np.full(len(matrix) - len(low), tolerance)  # each is one more unknown, which costs nothing
    widened = np.hstack([matrix, np.eye(len(matrix), len(misses))])
    solved = bounded_least_squares(widened, wanted, np.append(low, -misses), np.append(high, misses))
    return solved[: len(low)]


def bounded_least_squares(matrix: Floats, wanted: Floats, low: Floats, high: Floats) -> Floats:
    """Return the x (n,) from `low` to `high` that brings `matrix @ x` nearest to `wanted`.

    This is Stark and Parker's method, which ends sooner than scipy's can load: go towards the best x, hold
    each unknown that meets its bound, and free any that pulls away from it.
    """
    solved, held = (low + high) / 2, np.zeros(len(low), dtype=np.bool_)
    for _ in range(_MOST_STEPS * len(low)):
        aim = solved.copy()
        aim[~held] = np.linalg.lstsq(matrix[:, ~held], wanted - matrix[:, held] @ solved[held], rcond=-1)[0]
        stop = np.clip(aim, low, high)
        if (beyond := np.flatnonzero(stop != aim)).size:
            shares = (stop - solved)[beyond] / (aim - solved)[beyond]
            solved, first = solved + shares.min() * (aim - solved), beyond[shares.argmin()]
            solved[first], held[first] = stop[first], True
            continue
        solved, slope = aim, matrix.T @ (matrix @ aim - wanted)
        pull = np.where(solved == low, -slope, slope) * held
        if pull.max() <= _NO_PULL:
            break
        held[pull.argmax()] = False
    return np.asarray(np.clip(solved, low, high))


def _solve_in_layers(
    variables: list[Variable],
    share: Share,
    rest: Floats,
    exact: Floats,
    layer: float,
    weights: Floats,
    most_shift: float = math.inf,
) -> Floats:
    """Return settings (V,) near `exact` whose depths are whole layers, `layer` mm each.

    Each depth is rounded, and then one or two at a time move by a layer or two for as long as that helps.
    Each error counts by its entry in `weights`. No move may leave a shift above `most_shift` um.
    """
    # Every setting that may be chosen is one of `levels`, and `owners` has the index of its variable.
    owners, levels = [], []
    for index, (variable, setting) in enumerate(zip(variables, exact.tolist(), strict=True)):
        layers = round((setting - variable.start) / layer)  # a depth starts at a whole layer
        near = [round(variable.start + (layers + step) * layer, 9) for step in (0, -1, 1, -2, 2)]
        allowed = [depth for depth in near if variable.low - 1e-9 <= depth <= variable.high + 1e-9]
        choices = (allowed or [variable.start]) if variable.kind == "depth" else [setting]
        owners += [index] * len(choices)
        levels += choices
    owner = np.array(owners)
    shares = np.array([share(variables[i], level) for i, level in zip(owners, levels, strict=True)]) * weights
    starts, spans = np.array([(variable.start, variable.span) for variable in variables])[owner].T
    effort = ((levels - starts) / spans) ** 2
    chosen = np.unique(owner, return_index=True)[1]  # each variable's first level, which is its nearest
    while True:
        residual = rest * weights + shares[chosen].sum(axis=0)
        moves = shares - shares[chosen[owner]]
        # The change of cost on going to one level alone, and to each pair of levels of different variables.
        alone = 2 * moves @ residual + (moves**2).sum(axis=1) + effort - effort[chosen[owner]]
        paired = np.where(
            owner[:, None] == owner, np.diag(alone), alone[:, None] + alone + 2 * moves @ moves.T
        )
        if most_shift < math.inf:
            shifts = moves[:, :_SHIFT_ERRORS] / _ROUNDED_PER_MICROMETRE
            second = shifts * (owner[:, None] != owner)[..., None]
            after = residual[:_SHIFT_ERRORS] / _ROUNDED_PER_MICROMETRE + shifts[:, None] + second
            paired[np.linalg.norm(after, axis=2) > most_shift] = 0
        if paired.min() > -1e-9:
            return np.array(levels)[chosen]
        for choice in np.unravel_index(paired.argmin(), paired.shape):
            chosen[owner[choice]] = choice
