"""The one user of OR-Tools: runs CP-SAT repeatably, and so that a deadline or Ctrl-C can stop it."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
from ortools.sat.python import cp_model

from fab._base.arrays import Ints

Model = cp_model.CpModel
Variable = cp_model.IntVar
Expression = cp_model.LinearExpr
Domain = cp_model.Domain

_POLL_SECONDS = 0.1


class _SolutionCallback(cp_model.CpSolverSolutionCallback):
    def __init__(self, read: Sequence[Variable], found: Callable[[Ints], bool]) -> None:
        super().__init__()
        self._read, self._found = read, found

    def on_solution_callback(self) -> None:
        if not self._found(np.array([self.value(variable) for variable in self._read])):
            self.stop_search()


def search(
    model: Model,
    read: Sequence[Variable],
    found: Callable[[Ints], bool],
    *,
    work: float,
    seed: int,
    expired: Callable[[], bool] = lambda: False,
    every_solution: bool = False,
) -> bool:
    """Pass the `read` variables of each solution to `found`, which says whether to go on.

    Returns whether the search was complete. `work` is in CP-SAT's deterministic seconds.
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
