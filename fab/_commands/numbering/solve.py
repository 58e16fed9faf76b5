"""`layout solve`."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from numbers import Real
from pathlib import Path

from fab._base.arrays import Floats
from fab._base.bars import show_progress
from fab._base.errors import InputError, about_option
from fab._base.kinds import Count, Number, OptionValue, listed, path_given
from fab._base.progress import progress
from fab._base.writing import write_output
from fab._commands.numbering.reading import read_defects, read_die
from fab._commands.numbering.results import LayoutSolution, placed_values
from fab._mass.bias.protection import DEFECTS, Defects, face_chances, protection_of
from fab._measure.models.in_memory import Model
from fab._numbering.die_kind import DieKind, sorted_levels
from fab._numbering.layout_files import Layout, layout_text
from fab._numbering.preset_solving import describe_search
from fab._numbering.problem import MAX_STEPS, NumberingProblem
from fab._numbering.rules import Rules, parse_rules
from fab._numbering.scores import score_layout
from fab._numbering.search import Search, clashing_rules

DEFAULT_SECONDS = 60
MAX_SECONDS = 7 * 24 * 3600
MAX_SEED = 2**31 - 1


@show_progress("Solving")
def solve_layout(
    die: str,
    *,
    shape: str | Path | OptionValue | Model = None,
    values: str | Iterable[object] | None = None,
    opposite: str = "any",
    require: str | Iterable[str] = (),
    minimise: str | Iterable[str] = (),
    min_gap: float | str = 0,
    apart: str | Iterable[str | tuple[float | str, float | str]] = (),
    shift: str | float | None = None,
    squash: str | float | None = None,
    size: str | float | None = None,
    seed: int = 1,
    time_limit: float | str = DEFAULT_SECONDS,
    output: str | Path | None = None,
) -> LayoutSolution:
    """Search for a numbering of a `die` such as `d20`, with any other `shape` or `values`.

    `opposite` is any, sum, close, equal, extremes, or a gap such as `within:2`. `require` names groups whose
    sums must be even, such as `vertices` or `halves=1`. `minimise` names goals, the first of which counts
    most: a group, groups with weights such as `vertices+faces*2`, dipole, spread, or the protection against
    `shift` or `squash`, which with `shift-values` or `squash-values` is of single values. Faces that share an
    edge differ by `min_gap` or more, and are none of the pairs in `apart`, such as `6,9` or `reroll`.

    `shift`, `squash` and `size` are as for `show_layouts`. Another `seed` gives another search. It ends after
    `time_limit` seconds or at Ctrl-C, with its best, which `output` gets as a layout file.
    """
    kind = read_die(die, shape, values)
    pairs: list[object] = [apart] if isinstance(apart, str) else listed(apart)
    if len(pairs) == 2 and all(isinstance(each, Real) for each in pairs):  # one pair, such as (6, 9)
        pairs = [pairs]
    rules = parse_rules(kind, opposite, require, minimise, min_gap, pairs)
    defects = read_defects(kind.shape, size, shift, squash)
    with about_option("time_limit"):
        seconds = Number(0.1, MAX_SECONDS).read(time_limit)
    with about_option("seed"):
        seed = Count(0, MAX_SEED).read(seed)
    path = None if output is None else _checked_output_path(path_given(output, "output"))

    search, clash, interrupted = _search(_problem(kind, rules, defects), seed, seconds)
    placement = None if search.best is None else search.problem.placement(search.best)
    findings = []
    if placement and path:
        text = layout_text(kind, Layout(path.stem, placement, describe_search(search, seed)))
        findings = write_output(path, text.encode())
    return LayoutSolution(
        kind.name,
        kind.shape.name,
        str(rules),
        search.status,
        search.proved_goals,
        clash,
        interrupted,
        placed_values(kind, placement) if placement else (),
        score_layout(kind.graph, placement) if placement else None,
        protection_of(kind.shape, placement, defects) if placement else None,
        path if placement else None,
        tuple(findings),
    )


def _problem(kind: DieKind, rules: Rules, defects: Defects) -> NumberingProblem:
    """Return the die and its rules for the solvers, with what each goal's defect does to the faces."""
    if (steps := sorted_levels(kind.values)[-1]) > MAX_STEPS:
        raise InputError(
            f"<<values>>: they span {steps} equal steps, and the limit is {MAX_STEPS}. Round them."
        )
    chances: dict[str, Floats] = {}
    for defect in DEFECTS:
        if any(goal.startswith(defect) for goal in rules.minimise):
            if not (size := defects.at_unit_scale(kind.shape, defect)):
                raise InputError(f"<<{defect}>> is 0, so every layout would do. Give more, or another goal.")
            chances[defect] = face_chances(kind.shape, defect, size)[0]
    return NumberingProblem(kind, rules, chances)


def _checked_output_path(path: Path) -> Path:
    """Return the path, or refuse one that cannot take a layout file, before a long search is lost to it."""
    if path.suffix.lower() != ".toml":
        raise InputError(
            f"<<output>>: {path} is no name for a layout file. Give a file name that ends in .toml."
        )
    folder = next(folder for folder in path.absolute().parents if os.access(folder, os.F_OK))
    if not (folder.is_dir() and os.access(folder, os.W_OK)) or (os.access(path, os.F_OK) and path.is_dir()):
        raise InputError(f"<<output>>: cannot write {path}. Name a file in a folder that you can write to.")
    return path


def _search(problem: NumberingProblem, seed: int, seconds: float) -> tuple[Search, tuple[str, ...], bool]:
    """Search for up to `seconds`. Return the search, the rules that clash, and whether Ctrl-C ended it."""
    start = time.monotonic()
    clash = [typed for typed, _ in problem.rules.conditions()]
    interrupted = True
    with progress(f"Solving the {problem.kind.name} (stopping keeps the best so far)", seconds) as report:

        def expired() -> bool:
            report(elapsed := time.monotonic() - start)
            return elapsed > seconds

        search = Search(problem, seed, expired)
        with suppress(KeyboardInterrupt):
            search.run()
            if search.status == "infeasible":
                clash = clashing_rules(problem, seed, search.rounds + 1, expired)
            interrupted = False
    return search, tuple(clash) if search.status == "infeasible" else (), interrupted
