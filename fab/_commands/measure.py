"""`measure`: judges a die that has been made, from calliper readings."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from fab._base.bars import show_progress
from fab._base.errors import InputError, about_option, choose
from fab._base.kinds import OptionValue, described
from fab._base.units import parse_length
from fab._build.as_measured import CALLIPER_ERROR, as_measured
from fab._build.whole_set import geometries_of
from fab._job.clashes import refuse_clashes
from fab._job.python_help import with_option_help
from fab._job.resolving import resolve
from fab._job.sources import job_of_arguments
from fab._measure.callipers.gauges import gauges_of
from fab._measure.callipers.readings import read_readings
from fab._measure.callipers.results import MeasuredDie
from fab._measure.models.in_memory import Model

MEASURE_OPTIONS = ("only", "shape", "proportions", "stretch", "values", "layout", "warn_above", "fail_above")
UNITS = ("mm", "in")

_MOST_ERROR = 0.1  # mm


@with_option_help(MEASURE_OPTIONS)
@show_progress("Judging")
def measure(
    die: str | Path | Mapping[str, Any],
    across: str | Path | Mapping[Any, Any] | None = None,
    *,
    units: str | None = None,
    calliper_error: str | float | None = None,
    only: str | None = None,
    shape: str | Path | OptionValue | Model = None,
    proportions: str | Mapping[str, float] | None = None,
    stretch: str | float | None = None,
    values: str | None = None,
    layout: str | Path | Iterable[object] | OptionValue | None = None,
    warn_above: str | float | None = None,
    fail_above: str | float | None = None,
) -> MeasuredDie:
    """Judge a die from its size `across` each pair of faces, and say what to sand.

    `die` is a name such as `d20`, or the job that it was made from; then its labels' weight counts too.
    `across` maps a face's label to a length, or is text like `1=16.02,2=15.97`, or a file. Bare numbers
    are in `units`, `mm` or `in`. A reading may be out by `calliper_error` mm (0.01).
    """
    typed = only, shape, proportions, stretch, values, layout, warn_above, fail_above
    flags = {key: given for key, given in zip(MEASURE_OPTIONS, typed, strict=True) if given is not None}
    job = job_of_arguments([die])
    resolved = resolve(job, flags)
    refuse_clashes(resolved)
    resolved = resolved.only_die()
    if not isinstance(across, str | Path | Mapping | list | tuple | None):  # a list is told what it lacks
        raise InputError(
            f"<<readings>>: {described(across)} is no mapping from labels to lengths, text or file."
        )
    unit = "" if units is None else choose(units, UNITS, "unit")
    error = read_error(calliper_error)
    design = geometries_of(resolved)[0].design
    gauges = gauges_of(design.die)
    if not (readings := read_readings(across) if across else []):
        raise InputError(f"there are no readings of the {design.die.name} yet. {gauges.request}")
    is_from_design = job.file is not None or isinstance(die, Mapping)
    return as_measured(design, gauges, readings, unit=unit, error=error, is_from_design=is_from_design)


def read_error(typed: str | float | None) -> float:
    """Read the option `calliper_error` as millimetres, or return the usual error."""
    with about_option("calliper_error"):
        error = CALLIPER_ERROR if typed is None else parse_length(typed)
        if not 0 <= error <= _MOST_ERROR:
            raise InputError(
                f"give how far a reading may be out, from 0 to {_MOST_ERROR:g} mm, such as 0.02."
            )
    return error
