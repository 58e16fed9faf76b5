"""`preview`: a job's dice in memory."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from fab._base.bars import show_progress
from fab._base.kinds import path_given
from fab._base.results import Display, Result
from fab._build.results import BuiltDie, display_of
from fab._build.whole_set import all_findings, geometries_of
from fab._job.clashes import refuse_clashes
from fab._job.keywords import BuildOptions
from fab._job.python_help import SET_OPTIONS, with_option_help
from fab._job.resolving import resolve
from fab._job.sources import job_of_arguments
from fab._job.unused_options import unused_options


@dataclass(frozen=True, kw_only=True)
class PreviewedDie(BuiltDie):
    """A `BuiltDie` without files, and with the mesh that its STL would hold.

    `vertices` (V, 3) are in millimetres, and `triangles` (T, 3) run anticlockwise seen from outside.
    """

    vertices: NDArray[np.float64] = field(repr=False, compare=False)
    triangles: NDArray[np.int64] = field(repr=False, compare=False)


@dataclass(frozen=True)
class Preview(Result):
    """The `dice` of a job, each with its figures and its mesh."""

    dice: tuple[PreviewedDie, ...]

    def _display(self) -> Display:
        return display_of(self.dice)


@with_option_help(SET_OPTIONS)
@show_progress("Building")
def preview(
    job: str | Path | Mapping[str, Any] | None = None,
    *dice: str,
    out: str | Path | None = None,
    **options: Unpack[BuildOptions],
) -> Preview:
    """Make and judge dice in memory, and write no file.

    It takes what `build` takes: the names of dice, a job file or a mapping, or nothing for the seven-piece
    set. It takes `out` too, so that either function can stand for the other, but puts nothing there.
    """
    if out is not None:
        path_given(out, "out")
    resolved = resolve(job_of_arguments(dice if job is None else (job, *dice)), options)
    refuse_clashes(resolved)
    resolved = resolved.chosen()
    previewed = []
    made = zip(geometries_of(resolved), unused_options(resolved.dice), strict=True)
    for index, (piece, unused) in enumerate(made):
        report = replace(piece.report, findings=all_findings(resolved, index, piece.report, unused))
        previewed.append(PreviewedDie(**vars(report), **piece.solid.mesh._asdict()))
    return Preview(tuple(previewed))
