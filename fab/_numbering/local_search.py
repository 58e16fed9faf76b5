"""Local search: restarts of the annealer that learn how heavily to weigh each priority."""

import numpy as np

from fab._base.arrays import Floats, Ints
from fab._numbering.annealing import anneal
from fab._numbering.problem import Cost, NumberingProblem
from fab._numbering.rules import DIPOLE, SPREAD, WITHIN, weighted_families
from fab._numbering.scores import CROWDING_UNIT, closeness
from fab._shapes.graph import OutcomeGraph

_FIRST_RATIO = 0.2
_RATIO_LIMITS = (0.003, 3.0)
_PAIRED_SHARES = {"any": 0.2, "extremes": 0.5, WITHIN: 0.6}
_MOSTLY_PAIRED = 0.95
_COLDEST = 0.15
_STEP_OVERHEAD = 100  # a step's fixed cost, in rows


class Annealer:
    """Anneals under one rule for opposites, which every move keeps.

    `pairs` (n, 2) are symbols that keep that rule, or None on a shape without opposites. With a 0 or 1 for
    each face in `colours`, the higher value of each pair of opposites stays on the same colour.
    """

    def __init__(self, problem: NumberingProblem, pairs: Ints | None, colours: Ints | None = None) -> None:
        self._problem, self._pairs, self._colours = problem, pairs, colours
        # The weight of each goal over that of the stage before it.
        self._ratios = np.full(len(problem.rules.minimise), _FIRST_RATIO)

    def run(self, random: np.random.Generator, work: float, best: Cost, aim_at_zero: bool) -> Ints:
        """Anneal once from a random start, and return the state. `work` counts rows summed, and `best` is the
        cost to beat. `aim_at_zero` scores a dipole by its exact equations.
        """
        problem, goals = self._problem, self._problem.rules.minimise
        by_length = DIPOLE in goals and not aim_at_zero
        rows, worst_cases = self._rows(skipped=DIPOLE if by_length else None), self._worst_cases()
        limit = -1.0 if problem.dipole_limit is None else problem.dipole_limit
        normals = problem.graph.directions / problem.mean_level.denominator
        spread_stage = goals.index(SPREAD) + 1 if SPREAD in goals else -1
        priorities = np.cumprod([1.0, *self._ratios])
        has_conditions = len(problem.conditions.low) or problem.touch_penalty.any() or limit >= 0
        if goals and not has_conditions:  # then the first goal has the full weight
            priorities /= priorities[1]
        units = [problem.unit, *map(self._unit, goals)]
        hottest = max(1.0, problem.levels.max() / 8)
        coldest = _COLDEST * min(1.0, 3 * priorities[-1])
        spread_work = 2 * problem.graph.sides if SPREAD in goals else 0
        worst_work = sum(
            len(goal.effects) * min(len(goal.readings), 3) for goal in problem.worst_cases.values()
        )
        steps = int(work / (_STEP_OVERHEAD + len(rows[1]) + spread_work + worst_work))
        state = self._start(random)
        anneal(
            state,
            problem.offsets.astype(float),
            rows,
            (normals, limit, float(problem.unit), goals.index(DIPOLE) + 1 if by_length else -1),
            (_padded(problem.graph.neighbours), problem.touch_penalty.astype(float)),
            (closeness(problem.graph).astype(float), problem.repulsion.astype(float), spread_stage),
            worst_cases,
            self._moves(),
            priorities / units,
            np.array(problem.floors, dtype=float),
            (float(hottest), float(coldest), steps, int(random.integers(2**31))),
        )
        self._adapt_weights(problem.cost(state), best)
        return state

    def _adapt_weights(self, cost: Cost, best: Cost) -> None:
        """Lower the weight of what follows the first missed priority, and raise it after each one met."""
        for stage in range(len(self._ratios)):
            if cost[stage] > (best[stage] if stage else 0):
                self._ratios[stage] *= 0.6
                break
            self._ratios[stage] *= 1.3
        self._ratios = self._ratios.clip(*_RATIO_LIMITS)

    def _unit(self, goal: str) -> float:
        """Return about what one swap of near values changes a goal's cost by."""
        if goal in self._problem.worst_cases:
            return self._problem.worst_cases[goal].unit
        if goal == SPREAD:
            return CROWDING_UNIT
        return self._problem.unit * max(weight for _, weight in weighted_families(goal))

    def _worst_cases(self) -> tuple[Floats, Floats, Ints]:
        """Return the goals of protection: their effects (stages, faces, directions), padded with zeros, all
        their readings (n, symbols), and the stage of each reading.
        """
        problem = self._problem
        by_stage = {
            1 + problem.rules.minimise.index(name): goal for name, goal in problem.worst_cases.items()
        }
        directions = max((len(goal.effects) for goal in by_stage.values()), default=0)
        effects = np.zeros((1 + len(problem.rules.minimise), problem.graph.sides, directions))
        for stage, goal in by_stage.items():
            effects[stage, :, : len(goal.effects)] = goal.effects.T
        readings = [np.zeros((0, len(problem.symbols))), *(goal.readings for goal in by_stage.values())]
        stages = [stage for stage, goal in by_stage.items() for _ in goal.readings]
        return effects, np.vstack(readings), np.array(stages, dtype=np.int64)

    def _rows(self, skipped: str | None) -> tuple[Floats, Floats, Floats, Floats, Ints]:
        """Return the weights (faces, rows), lows, highs and copies of the sums, and each stage's first row.

        A goal that is `skipped`, or is no sum, has no rows. The last array ends with the number of rows.
        """
        problem = self._problem
        goals = (None if goal == skipped else problem.goal_rows.get(goal) for goal in problem.rules.minimise)
        stages = [problem.conditions, *goals]
        used = [rows for rows in stages if rows]
        return (
            np.ascontiguousarray(np.vstack([rows.weights for rows in used]).T, dtype=float),
            np.concatenate([rows.low for rows in used]).astype(float),
            np.concatenate([rows.high for rows in used]).astype(float),
            np.concatenate([rows.copies for rows in used]).astype(float),
            np.cumsum([0, *(len(rows.low) if rows else 0 for rows in stages)]),
        )

    def _moves(self) -> tuple[Ints, Ints, Ints, float]:
        """Return the opposite faces, which symbols may oppose, the colours, and the paired moves' share."""
        graph, rule = self._problem.graph, self._problem.rules.opposite
        opposites, allowed = np.array(graph.opposites or range(graph.sides)), self._problem.may_oppose(rule)
        if self._colours is not None:
            return opposites, allowed, self._colours, 1.0
        share = _PAIRED_SHARES.get(rule, _MOSTLY_PAIRED) if graph.opposites else 0.0
        return opposites, allowed, np.zeros(graph.sides, dtype=np.int64), share

    def _start(self, random: np.random.Generator) -> Ints:
        """Return a random state that keeps the rule for opposites."""
        problem = self._problem
        if self._pairs is None:
            return random.permutation(problem.in_order)
        ends, pairs = problem.opposite_faces, random.permutation(self._pairs)
        turned = random.integers(2, size=len(ends)) if self._colours is None else self._colours[ends[:, 0]]
        state = np.empty(problem.graph.sides, dtype=np.int64)
        state[ends] = np.where(turned[:, None], pairs[:, ::-1], pairs)
        return state


def annealers(problem: NumberingProblem) -> list[Annealer]:
    """Return an annealer for the rules as they are, and one for each promising narrower search.

    Even where opposites are free, `sum` halves the number of sums to balance, and `close` and `equal`
    all but balance the halves.
    """
    asked = problem.rules.opposite
    if problem.graph.opposites is None:
        return [Annealer(problem, None)]
    found = []
    narrower = {"any": ("sum", "close", "equal"), WITHIN: ("close", "equal")}.get(asked, ())
    for rule in (asked, *narrower):
        if (problem.may_oppose(rule) > problem.may_oppose(asked)).any():
            continue
        narrowed = problem.with_opposites(rule)
        if (pairs := narrowed.pairs(rule)) is not None:
            found.append(Annealer(narrowed, pairs))
            if rule == "close" and (colours := _two_colouring(problem.graph)) is not None:
                found.append(Annealer(narrowed, pairs, colours))
    return found


def _two_colouring(graph: OutcomeGraph) -> Ints | None:
    """Colour the faces 0 and 1, unlike across every edge and between opposites, or return None.

    Every vertex-half then holds as many faces of one colour as of the other.
    """
    assert graph.opposites is not None
    colours = {0: 0}
    reached = [0]
    for face in reached:  # grows as it goes
        for other in (*graph.neighbours[face], graph.opposites[face]):
            if other not in colours:
                colours[other] = 1 - colours[face]
                reached.append(other)
            elif colours[other] == colours[face]:
                return None
    return np.array([colours[face] for face in range(graph.sides)])


def _padded(neighbours: tuple[tuple[int, ...], ...]) -> Ints:
    """Return each face's neighbours as one array, with short rows ending in -1."""
    most = max(map(len, neighbours))
    return np.array([[*near, *[-1] * (most - len(near))] for near in neighbours], dtype=np.int64)
