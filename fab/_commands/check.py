"""Measures the dice in anyone's file, and says how fair they will be."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from fab._base.bars import show_progress
from fab._base.errors import InputError, choose, wording_of
from fab._base.findings import Finding
from fab._base.kinds import path_given
from fab._base.progress import progress
from fab._base.wording import capitalised, told_apart
from fab._base.writing import write_output
from fab._build.results import BuiltDie
from fab._commands.checking.judging import UNKNOWN_SHAPE, judge_by_throwing, judge_known_shape
from fab._commands.checking.options import CHECK_OPTIONS, CheckOptions
from fab._commands.checking.results import Check, CheckedDie
from fab._commands.checking.weighing import open_solids
from fab._job.python_help import with_option_help
from fab._measure.models.bodies import Solid
from fab._measure.models.in_memory import Model, model_given
from fab._measure.models.open_model import LoadedModel
from fab._measure.models.recognition.fitting import recover_blank

_MOST_SIMULATED = 10  # bodies of no known shape in one file, for each takes seconds


@with_option_help(CHECK_OPTIONS)
@show_progress("Checking")
def check(
    file: str | Path | Model,
    *,
    job: str | Path | Mapping[str, Any] | BuiltDie | None = None,
    units: str | None = None,
    material: str | float | None = None,
    fill: str | float | None = None,
    warn_above: str | float | None = None,
    fail_above: str | float | None = None,
    size_tolerance: str | float | None = None,
    format: str | None = None,
    out: str | Path | None = None,
) -> Check:
    """Measure each die in a model, and judge its odds. `format="html"` also writes a page in `out`.

    `file` is an STL, 3MF, OBJ, STEP, GLB, glTF, PLY or OFF file; or a Trimesh, a numpy-stl Mesh or a cadquery
    solid. `units` is for any but 3MF and STEP, which state their own.

    `job` is what the model was made from: a job file or mapping, a die's name, or dice from `build` or
    `preview`. Its dice are then judged by their values, not by their faces, and a finding says how any
    differs.
    """
    if isinstance(file, BuiltDie):
        raise InputError("a built die has its own `bias`. To check it as a model, give its `to_trimesh()`.")
    source = model_given(file)
    flags = dict(zip(CHECK_OPTIONS, (material, fill, warn_above, fail_above, size_tolerance), strict=True))
    options = CheckOptions(flags, job)
    if format is not None:
        choose(format, ["html"], "format")
    elif out is not None:
        raise InputError("<<out>> is the folder for a page. Add <<format html>>, or leave it out.")
    folder = path_given("out" if out is None else out, "out")
    model, solids, findings = open_solids(source, units)
    dice, reasons = _judge_solids(solids, options, model)
    why = " ".join(dict.fromkeys(map(capitalised, reasons[:3])))
    if not dice:
        raise InputError(f"{source} is not a die that can be judged. {why}")
    if reasons:
        message = f"{len(reasons)} of its {len(solids)} solids could not be judged, and were left out. {why}"
        findings.append(Finding("not-a-die", "warning", message))
    names = told_apart([die.name for die in dice])
    result = Check(
        tuple(replace(die, name=name) for die, name in zip(dice, names, strict=True)), tuple(findings)
    )
    if format is None:
        return result
    from fab._commands.checking.page import page_of

    job_file = Path(job) if isinstance(job, str | Path) else None
    flags |= {"units": units, "job": job_file.name if job_file else None}
    page = page_of(source.name, result, {key: given for key, given in flags.items() if given is not None})
    path = folder / f"{source.stem}-check.html"
    moved = write_output(path, page, [each for each in (source, job_file) if isinstance(each, Path)])
    return replace(result, findings=(*result.findings, *moved), files=(path,))


def _judge_solids(
    solids: list[Solid], options: CheckOptions, model: LoadedModel
) -> tuple[list[CheckedDie], list[str]]:
    """Return the dice among the solids, and why each other solid is none."""
    dice: list[CheckedDie] = []
    reasons: list[str] = []
    with progress("Measuring", len(solids)) as report:
        for done, solid in enumerate(solids, start=1):
            if blank := recover_blank(solid):
                judged: CheckedDie | str = judge_known_shape(solid, blank, options, model)
            else:
                thrown = sum(die.shape == UNKNOWN_SHAPE for die in dice)
                judged = _throw_or_refuse(solid, options, model, thrown)
            if isinstance(judged, str):
                reasons.append(judged)
            else:
                dice.append(replace(judged, name=_name_in_file(solid, solids) or judged.name))
            report(done)
    return dice, reasons


def _throw_or_refuse(
    solid: Solid, options: CheckOptions, model: LoadedModel, thrown: int
) -> CheckedDie | str:
    """Judge a solid of no known shape, or say why not. So many others have been `thrown` already."""
    if solid.open_edges:
        return "it is no known shape, or leaks too badly to tell. Repair the mesh."
    if thrown == _MOST_SIMULATED:
        return f"only {_MOST_SIMULATED} bodies of no known shape are simulated in one file."
    try:
        return judge_by_throwing(solid, options, model)
    except InputError as error:
        return wording_of(error)


def _name_in_file(solid: Solid, solids: list[Solid]) -> str:
    """Return the name of the solid's group; or its own, if the group also holds solids with other names."""
    if not solid.names:
        return ""
    is_shared = any(other.names[:1] == solid.names[:1] and other.names != solid.names for other in solids)
    return solid.names[-1 if is_shared else 0]
