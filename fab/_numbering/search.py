"""Solves any mix of rules: local search finds layouts, and CP-SAT proves what it can.

The work comes in rounds of doubling size. What a round does depends only on the seed, so a deadline
can cut the sequence short but never change it.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

import numpy as np

from fab._base.arrays import Ints
from fab._numbering.problem import Cost, NumberingProblem
from fab._numbering.projection import projector
from fab._numbering.rules import DIPOLE

if TYPE_CHECKING:
    from fab._numbering.cp_sat import ExactModel
    from fab._numbering.local_search import Annealer

Status: TypeAlias = Literal["optimal", "best-found", "infeasible", "unknown"]

SURELY_PROVED_FACES = 20

_TINY_FACES = 12  # CP-SAT alone settles these, so numba need not load
_PROVABLE_FACES = 30  # above this it seldom proves an optimum, only that no layout exists
_FIRST_PROOF_WORK = 0.5
_FIRST_RUN_WORK = 5e7  # rows summed; about a twentieth of a second
_RUNS = 12
_LONGEST_RUN = 32  # times the first: a run cannot be interrupted
_MAX_TIES = 300
_TIE_WORK = 5.0


class _Record(NamedTuple):
    """The least cost so far, and the states that have it, by their bytes.

    They are replaced together, so that Ctrl-C cannot leave a cost without its state.
    """

    cost: Cost
    states: dict[bytes, Ints]


class Search:
    """A search that runs one round for each call of `advance`, until it is `finished`. `best` is always the
    best state seen that meets the conditions, even if a round is interrupted.
    """

    def __init__(
        self, problem: NumberingProblem, seed: int, expired: Callable[[], bool] = lambda: False
    ) -> None:
        self.problem, self._seed, self._expired = problem, seed, expired
        self._random = np.random.default_rng(seed)
        self._goals = problem.rules.minimise
        self._record = _Record((np.inf,) * (1 + len(self._goals)), {})
        self._impossible = _plainly_impossible(problem)
        self._proved = 0  # how many of the cost's stages are known to be least
        self._zero_dipole_ruled_out = False
        self._best_annealer = 0
        self._projector = projector(problem) if problem.graph.sides > _PROVABLE_FACES else None
        self.rounds = 0

    @property
    def cost(self) -> Cost:
        """The least cost that has been seen."""
        return self._record.cost

    @property
    def best(self) -> Ints | None:
        """The first state with that cost, or None if it breaks a condition."""
        return next(iter(self._record.states.values())) if self.cost[0] == 0 else None

    @property
    def proved_goals(self) -> tuple[str, ...]:
        """The leading goals on which `best` is known to be least."""
        return self._goals[: max(0, self._stages_proved() - 1)]

    @property
    def status(self) -> Status:
        if self._impossible:
            return "infeasible"
        if self.best is None:
            return "unknown"
        return "optimal" if self.proved_goals == self._goals else "best-found"

    @property
    def finished(self) -> bool:
        """Whether the answer is proved, or time has run out."""
        return self.status in ("optimal", "infeasible") or self._expired()

    def advance(self) -> None:
        """Do one more round."""
        effort, faces = 2**self.rounds, self.problem.graph.sides
        if faces > _TINY_FACES or self.rounds > 2:
            self._search_locally(effort)
        # A proof starts afresh each round, so where one is likely it gets a long run early.
        if faces <= _TINY_FACES or (faces <= SURELY_PROVED_FACES and self.rounds > 1):
            self._prove(8 * effort * _FIRST_PROOF_WORK)
        elif faces <= _PROVABLE_FACES or (self.best is None and self.rounds >= faces // 40):
            self._prove(effort * _FIRST_PROOF_WORK * min(1, _PROVABLE_FACES / faces))
        self.rounds += 1

    def run(self, rounds: float = math.inf) -> None:
        """Advance until the search is finished, or has done this many rounds in all."""
        while not self.finished and self.rounds < rounds:
            self.advance()

    def ties(self) -> list[Ints]:
        """Return the states as good as the best: those met so far and, on a small proved die, CP-SAT's."""
        if self.status == "optimal" and self.problem.graph.sides <= _PROVABLE_FACES:
            exact = self._model(len(self.cost))
            self._solve(exact, _TIE_WORK, every_solution=True)
        return list(self._record.states.values())

    def _offer(self, state: Ints) -> Cost:
        """Score a state, keep it if it is as good as the best or better, and return its cost."""
        cost = self.problem.cost(state)
        if cost < self.cost:
            self._record = _Record(cost, {state.tobytes(): state})
        elif cost == self.cost:
            self._record.states.setdefault(state.tobytes(), state)
        return cost

    def _stages_proved(self) -> int:
        """Return how many leading stages of the cost are known to be least, by proof or by their floors."""
        floors, proved = self.problem.floors, self._proved
        while proved < len(floors) and self.cost[proved] == floors[proved]:
            proved += 1
        return proved

    @cached_property
    def _annealers(self) -> list["Annealer"]:
        from fab._numbering.local_search import annealers

        return annealers(self.problem)

    def _search_locally(self, effort: int) -> None:
        """Run the annealers and any projector, with work in proportion to `effort`."""
        length = min(effort, _LONGEST_RUN)
        work = _FIRST_RUN_WORK * length
        for run in range(_RUNS * effort // length):
            if self._projector and not self.finished:
                self._offer(self._projector.run(self._random, 2 * work))
            if self.finished:
                return
            # Every other run goes to whichever annealer last improved the best.
            index = self._best_annealer if run % 2 else (run // 2 + self.rounds) % len(self._annealers)
            before = self.cost
            at_zero = DIPOLE in self._goals and before[1 + self._goals.index(DIPOLE)] == 0
            aim_at_zero = at_zero or (not self._zero_dipole_ruled_out and bool(self._random.integers(2)))
            cost = self._offer(self._annealers[index].run(self._random, work, before, aim_at_zero))
            if cost < before:
                self._best_annealer = index
            stages = self._projector.stages if self._projector else 0
            if cost[:stages] <= self.problem.floors[:stages]:
                self._projector = None  # annealing gets there too, and also minds the later goals

    def _prove(self, work: float) -> None:
        """Settle one stage after another, until one takes more than `work`."""
        while not self.finished:
            stage = self._stages_proved()
            exact = self._model(stage)
            goal = self._goals[stage - 1] if stage else None
            zero_first = goal == DIPOLE and not self._zero_dipole_ruled_out
            if goal:
                gain = 0 if goal == DIPOLE else 1  # every other cost is a whole number
                better = 0 if zero_first else self.cost[stage] - gain
                exact.model.minimize(exact.limit(goal, better))
            complete, last = self._solve(exact, work)
            # A last solution that is worse than the best got in only by the rounding of a dipole.
            if not complete or (last and (last[0] > 0 or last[: stage + 1] > self.cost[: stage + 1])):
                return
            if stage == 0:
                self._impossible = last is None
            elif zero_first:
                self._zero_dipole_ruled_out = last is None
            else:
                self._proved = stage + 1

    def _model(self, stages: int) -> "ExactModel":
        """Return a model of the layouts that match the best on the first `stages` stages of the cost."""
        from fab._numbering.cp_sat import ExactModel

        exact = ExactModel(self.problem)
        for goal, most in zip(self._goals, self.cost[1:stages], strict=False):
            exact.limit(goal, most)
        return exact

    def _solve(
        self, exact: "ExactModel", work: float, every_solution: bool = False
    ) -> tuple[bool, Cost | None]:
        """Run CP-SAT on the model. Return whether it finished, and the cost of its last solution."""
        from fab._numbering import cp_sat

        costs: list[Cost] = []

        def found(state: Ints) -> bool:
            costs.append(self._offer(state))
            return not every_solution or len(costs) < _MAX_TIES

        complete = cp_sat.search(
            exact.model,
            exact.state,
            found,
            work=work,
            seed=self._seed + self.rounds,
            expired=self._expired,
            every_solution=every_solution,
        )
        return complete, costs[-1] if costs else None


def clashing_rules(
    problem: NumberingProblem, seed: int, rounds: int, expired: Callable[[], bool]
) -> list[str]:
    """Return, as typed, a subset of impossible rules that is still impossible. A rule is dropped only if a
    search of `rounds` rounds proves it needless.
    """
    rules = replace(problem.rules, minimise=())
    for typed, _ in list(rules.conditions()):
        fewer = dict(rules.conditions())[typed]
        search = Search(NumberingProblem(problem.kind, fewer), seed, expired)
        search.run(rounds)
        if search.status == "infeasible":
            rules = fewer
    return [typed for typed, _ in rules.conditions()]


def _plainly_impossible(problem: NumberingProblem) -> bool:
    """Return whether counting or linear algebra proves, at any size, that no layout meets the rules."""
    if problem.rules.opposite != "any" and problem.pairs(problem.rules.opposite) is None:
        return True
    rows = problem.conditions
    if ((rows.low > -rows.below) & (rows.high < rows.above)).any():
        return True
    # Exact sums may force several faces to be equal: those that move as one in the null space.
    exact = rows.weights[(rows.low == 0) & (rows.high == 0)]
    if not exact.any():
        return False
    freedom = np.eye(problem.graph.sides) - np.linalg.pinv(exact, rcond=1e-11) @ exact
    as_one = np.abs(freedom[:, None] - freedom).max(axis=2) < 1e-9
    return bool(as_one.sum(axis=1).max() > np.bincount(problem.levels, problem.counts).max())
