"""The one user of OR-Tools: a problem as a CP-SAT model, for proofs and ties, and a repeatable search."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import combinations

import numpy as np
from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import CpModel, Domain, IntVar, LinearExpr

from fab._base.arrays import Ints
from fab._numbering.problem import NumberingProblem, SumBounds, WorstCase
from fab._numbering.rules import DIPOLE, SPREAD
from fab._numbering.scores import closeness
from fab._shapes.graph import OutcomeGraph

# The dipole's three parts are whole numbers up to about this, so that their squares add up in 64 bits.
_DIPOLE_RANGE = 10**9

_POLL_SECONDS = 0.1
_PATH_WORK = 1.0
_MAX_PATHS = 300


class ExactModel:
    """Holds every layout that meets the conditions, at least once up to the shape's symmetry.

    `state` are the variables to read. A dipole other than zero has to be rounded, always so as to
    admit more: a proof stays sound, and solutions are scored afresh by `NumberingProblem.cost`.
    """

    def __init__(self, problem: NumberingProblem) -> None:
        self.problem, self.model = problem, CpModel()
        faces, symbols = range(problem.graph.sides), range(len(problem.symbols))
        self._span = int(problem.levels.max())
        self._has = [[self.model.new_bool_var("") for _ in symbols] for _ in faces]
        self._levels = [self._face_variable(face, problem.levels) for face in faces]
        self.state = self._levels
        if not np.array_equal(problem.levels, symbols):
            self.state = [self._face_variable(face, np.array(symbols)) for face in faces]
        for face in faces:
            self.model.add_exactly_one(self._has[face])
        for symbol, count in enumerate(problem.counts.tolist()):
            self.model.add(sum(has[symbol] for has in self._has) == count)
        self.model.add(sum(self._levels) == int(problem.levels @ problem.counts))
        self._pairs = problem.opposite_faces.tolist()
        self._differences = [self._add_opposite_rule(a, b) for a, b in self._pairs]
        self._add_neighbour_rules()
        rows = problem.conditions
        for total, low, high in zip(self._sums(rows), rows.low.tolist(), rows.high.tolist(), strict=True):
            self.model.add_linear_constraint(total, low, high)
        self._break_symmetry()
        if problem.dipole_limit is not None:
            self._squared_dipole(problem.dipole_limit)

    def limit(self, goal: str, most: float) -> LinearExpr:
        """Keep the goal's cost at `most` or below, and return what to minimise to lower it."""
        if goal == DIPOLE and most > 0:
            return self._squared_dipole(most)
        if goal in self.problem.worst_cases:
            return self._worst_case(self.problem.worst_cases[goal], int(most))
        cost = self._crowding() if goal == SPREAD else self._deviation(self.problem.goal_rows[goal])
        self.model.add(cost <= int(most))
        return cost

    def _face_variable(self, face: int, numbers: Ints) -> IntVar:
        """Return a variable that equals `numbers[symbol]` for whichever symbol the face has."""
        variable = self.model.new_int_var_from_domain(Domain.from_values(numbers.tolist()), "")
        for number in set(numbers.tolist()):
            symbols = np.flatnonzero(numbers == number)
            for symbol in symbols:
                self.model.add(variable == number).only_enforce_if(self._has[face][symbol])
            self.model.add(variable != number).only_enforce_if([~self._has[face][s] for s in symbols])
        return variable

    def _add_opposite_rule(self, a: int, b: int) -> IntVar:
        """Apply the rule for opposites, and return the difference across the pair."""
        problem = self.problem
        # A symbol with only one copy cannot lie opposite itself.
        allowed = problem.may_oppose(problem.rules.opposite) * ~np.diag(problem.counts == 1)
        if problem.rules.opposite != "any":
            for symbol, partners in enumerate(allowed):
                for near, far in ((a, b), (b, a)):
                    choices = [self._has[far][partner] for partner in np.flatnonzero(partners)]
                    self.model.add_bool_or([~self._has[near][symbol], *choices])
        if problem.rules.opposite == "sum":
            self.model.add(self._levels[a] + self._levels[b] == self._span)
        possible = np.unique(np.subtract.outer(problem.levels, problem.levels)[allowed > 0])
        difference = self.model.new_int_var_from_domain(Domain.from_values(possible.tolist()), "")
        self.model.add(difference == self._levels[a] - self._levels[b])
        return difference

    def _add_neighbour_rules(self) -> None:
        """Apply the rules for faces that share an edge: the least gap, and the values to keep apart."""
        problem = self.problem
        far = Domain(1 - problem.gap, problem.gap - 1).complement()
        for a, b in problem.edges.tolist():
            if problem.gap:
                # Any re-roll is the last symbol, and needs no gap.
                numbered = [] if problem.numbered.all() else [~self._has[a][-1], ~self._has[b][-1]]
                difference = self._levels[a] - self._levels[b]
                self.model.add_linear_expression_in_domain(difference, far).only_enforce_if(numbered)
            for pair in problem.apart:
                for one, other in (pair, pair[::-1]):
                    self.model.add_bool_or([~self._has[a][one], ~self._has[b][other]])

    def _break_symmetry(self) -> None:
        """Rule out symmetric copies of a layout. The last in dictionary order always remains."""
        moves = self.problem.graph.symmetries
        self.model.add(self._has[0][-1] == 1)
        for face in range(1, len(self.state)):
            moves = moves[moves[:, face - 1] == face - 1]
            for image in sorted(set(moves[:, face].tolist()) - {face}):
                self.model.add(self.state[face] >= self.state[image])

    def _weighted(self, weights: Ints) -> LinearExpr:
        """Return the weighted sum of the faces' levels, in differences across opposites where it can be,
        since proofs are far shorter in those terms.
        """
        if self._pairs and all(weights[a] == -weights[b] for a, b in self._pairs):
            return LinearExpr.weighted_sum(self._differences, [int(weights[a]) for a, _ in self._pairs])
        return LinearExpr.weighted_sum(self._levels, weights.tolist())

    def _sums(self, rows: SumBounds) -> Iterator[LinearExpr]:
        """Yield each row's weighted sum of the faces' offsets from the mean."""
        mean = self.problem.mean_level
        for weights in rows.weights:
            yield self._weighted(weights) * mean.denominator - int(weights.sum()) * mean.numerator

    def _deviation(self, rows: SumBounds) -> LinearExpr:
        """Return the total by which the rows' sums miss their ideals."""
        misses = []
        furthest = int(np.abs(rows.weights).sum(axis=1).max(initial=0) * np.abs(self.problem.offsets).max())
        gaps = zip(rows.below.tolist(), rows.above.tolist(), strict=True)
        for total, (below, above) in zip(self._sums(rows), gaps, strict=True):
            miss = self.model.new_int_var(min(below, above), furthest, "")
            self.model.add_abs_equality(miss, total)
            if above:  # no sum falls between the two nearest, so the line that joins them is a bound
                self.model.add((above + below) * miss >= (above - below) * total + 2 * above * below)
            misses.append(miss)
        return LinearExpr.weighted_sum(misses, rows.copies.tolist())

    def _squared_dipole(self, most: float) -> LinearExpr:
        """Bound the dipole's length by `most` steps, and return its square in scaled whole numbers."""
        graph = self.problem.graph
        scale = _DIPOLE_RANGE / (graph.sides * max(1, self._span))
        weights = np.rint(graph.directions.T * scale).astype(np.int64)
        rounding = math.sqrt(3) / 2 * graph.sides * self._span
        reach = math.ceil(min(most * scale + rounding, _DIPOLE_RANGE))
        squares = []
        for axis in weights:
            part, square = self.model.new_int_var(-reach, reach, ""), self.model.new_int_var(0, reach**2, "")
            self.model.add(part == self._weighted(axis))
            self.model.add_multiplication_equality(square, [part, part])
            squares.append(square)
        self.model.add(sum(squares) <= reach**2)
        return LinearExpr.sum(squares)

    def _worst_case(self, goal: WorstCase, most: int) -> LinearExpr:
        """Return a variable, up to `most`, that no figure of a goal of protection moves by more than."""
        worst = self.model.new_int_var(0, max(most, 0), "")
        self.model.add(worst <= most)
        for reading in goal.readings:
            counts_for = [self._face_variable(face, reading) for face in range(len(self.state))]
            for effects in goal.effects.tolist():
                moved = LinearExpr.weighted_sum(counts_for, effects)
                self.model.add(moved <= worst)
                self.model.add(moved >= -worst)
        return worst

    def _crowding(self) -> LinearExpr:
        """Return the cost of the goal `spread`: closeness times repulsion, summed over pairs of faces."""
        repulsion, near = self.problem.repulsion, closeness(self.problem.graph)
        repelling = np.flatnonzero(repulsion.any(axis=1))
        pushes, weights = [], []
        for a, b in combinations(range(len(self.state)), 2):
            push = self.model.new_int_var(0, int(repulsion.max()), "")
            for symbol in repelling:
                felt = LinearExpr.weighted_sum(self._has[b], repulsion[symbol].tolist())
                self.model.add(push == felt).only_enforce_if(self._has[a][symbol])
            self.model.add(push == 0).only_enforce_if([~self._has[a][symbol] for symbol in repelling])
            pushes.append(push)
            weights.append(int(near[a, b]))
        return LinearExpr.weighted_sum(pushes, weights)


class _SolutionCallback(cp_model.CpSolverSolutionCallback):
    def __init__(self, read: Sequence[IntVar], found: Callable[[Ints], bool]) -> None:
        super().__init__()
        self._read, self._found = read, found

    def on_solution_callback(self) -> None:
        if not self._found(np.array([self.value(variable) for variable in self._read])):
            self.stop_search()


def search(
    model: CpModel,
    read: Sequence[IntVar],
    found: Callable[[Ints], bool],
    *,
    work: float,
    seed: int,
    expired: Callable[[], bool] = lambda: False,
    every_solution: bool = False,
) -> bool:
    """Pass the `read` variables of each solution to `found`, which says whether to go on. Return whether the
    search was complete. `work` is in CP-SAT's deterministic seconds; Ctrl-C and `expired` also stop it.
    """
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_deterministic_time = work
    solver.parameters.random_seed = seed % 2**31
    solver.parameters.catch_sigint_signal = False
    solver.parameters.enumerate_all_solutions = every_solution
    # Python sees Ctrl-C only between its own instructions, so the main thread has to stay free.
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(solver.solve, model, _SolutionCallback(read, found))
        try:
            while not wait([running], _POLL_SECONDS).done and not expired():
                pass
        finally:
            while not running.done():
                solver.stop_search()
                wait([running], _POLL_SECONDS)
    if running.result() == cp_model.MODEL_INVALID:
        raise AssertionError(f"invalid model: {model.validate()}")
    return running.result() in (cp_model.OPTIMAL, cp_model.INFEASIBLE)


def paths_over_faces(graph: OutcomeGraph, seed: int) -> list[list[int]]:
    """Return up to 300 orders in which to visit every face once from face 0, over an edge at each step."""
    model, paths = CpModel(), []
    steps = [(face, other) for face, near in enumerate(graph.neighbours) for other in near if other]
    steps += [(face, 0) for face in range(1, graph.sides)]  # closes the path into a circuit
    taken = [model.new_bool_var("") for _ in steps]
    model.add_circuit([(*step, used) for step, used in zip(steps, taken, strict=True)])

    def found(used: Ints) -> bool:
        after, path = dict(steps[step] for step in np.flatnonzero(used)), [0]
        while after[path[-1]]:
            path.append(after[path[-1]])
        paths.append(path)
        return len(paths) < _MAX_PATHS

    search(model, taken, found, work=_PATH_WORK, seed=seed, every_solution=True)
    return paths
