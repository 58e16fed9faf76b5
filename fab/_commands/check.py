"""Measures the dice in anyone's file, and says how fair they will be."""

from dataclasses import replace
from pathlib import Path

from fab._base.errors import InputError, choose, wording_of
from fab._base.findings import Finding
from fab._base.progress import progress
from fab._base.writing import write_output
from fab._commands.checking.judging import UNKNOWN_SHAPE, judge_by_throwing, judge_known_shape
from fab._commands.checking.results import Check as Check
from fab._commands.checking.results import CheckedDie as CheckedDie
from fab._commands.checking.weighing import open_solids
from fab._job.options import Settings
from fab._job.resolving import read_settings
from fab._mass.bias.estimate import Limits
from fab._measure.models.bodies import Solid
from fab._measure.models.open_model import LoadedModel
from fab._measure.models.recognition.fitting import recover_blank

SHARED_OPTIONS = ("material", "fill", "warn_above", "fail_above", "size_tolerance")

_MOST_SIMULATED = 10  # bodies of no known shape in one file, for each takes seconds


def check(
    file: str | Path,
    *,
    units: str | None = None,
    material: str | float | None = None,
    fill: str | float | None = None,
    warn_above: str | float | None = None,
    fail_above: str | float | None = None,
    size_tolerance: str | float | None = None,
    format: str | None = None,
    out: str | Path | None = None,
) -> Check:
    """Measure each die in a model file. `format="html"` also writes a page in `out`.

    It reads STL, 3MF, OBJ, STEP, GLB, glTF, PLY and OFF. `units` is for any but 3MF and STEP, which state
    their own. The other options are those of `build`.
    """
    path = Path(file)
    typed = zip(SHARED_OPTIONS, (material, fill, warn_above, fail_above, size_tolerance), strict=True)
    given = {name: value for name, value in typed if value is not None}
    settings = read_settings(given)
    Limits(settings.warn_above, settings.fail_above)  # refuses a pair that clashes, before any work
    if format is not None:
        choose(format, ["html"], "format")
    elif out is not None:
        raise InputError("<<out>> is the folder for a page. Add <<format html>>, or leave it out.")
    model, solids, findings = open_solids(path, units)
    dice, reasons = _judge_solids(solids, settings, model)
    why = " ".join(dict.fromkeys(reason[0].upper() + reason[1:] for reason in reasons[:3]))
    if not dice:
        raise InputError(f"{path} is not a die that can be judged. {why}")
    if reasons:
        message = f"{len(reasons)} of its {len(solids)} solids could not be judged, and were left out. {why}"
        findings.append(Finding("not-a-die", "warning", message))
    result = Check(_with_distinct_names(dice), tuple(findings))
    if format is None:
        return result
    from fab._commands.checking.page import page_of

    page = Path(out or "out") / f"{path.stem}-check.html"
    moved = write_output(page, page_of(path, result, given | ({"units": units} if units else {})), [path])
    return replace(result, findings=(*result.findings, *moved), files=(page,))


def _judge_solids(
    solids: list[Solid], settings: Settings, model: LoadedModel
) -> tuple[list[CheckedDie], list[str]]:
    """Return the dice among the solids, and why each other solid is none."""
    dice: list[CheckedDie] = []
    reasons: list[str] = []
    with progress("Measuring", len(solids)) as report:
        for done, solid in enumerate(solids, start=1):
            if blank := recover_blank(solid):
                judged: CheckedDie | str = judge_known_shape(solid, blank, settings, model)
            else:
                judged = _throw_or_refuse(
                    solid, settings, model, sum(die.shape == UNKNOWN_SHAPE for die in dice)
                )
            if isinstance(judged, str):
                reasons.append(judged)
            else:
                dice.append(replace(judged, name=_name_in_file(solid, solids) or judged.name))
            report(done)
    return dice, reasons


def _throw_or_refuse(solid: Solid, settings: Settings, model: LoadedModel, thrown: int) -> CheckedDie | str:
    """Judge a solid of no known shape, or say why not. So many others have been `thrown` already."""
    if solid.open_edges:
        return "it is no known shape, or leaks too badly to tell. Repair the mesh."
    if thrown == _MOST_SIMULATED:
        return f"only {_MOST_SIMULATED} bodies of no known shape are simulated in one file."
    try:
        return judge_by_throwing(solid, settings, model)
    except InputError as error:
        return wording_of(error)


def _name_in_file(solid: Solid, solids: list[Solid]) -> str:
    """Return the name of the solid's group; or its own, if the group also holds solids with other names."""
    if not solid.names:
        return ""
    is_shared = any(other.names[:1] == solid.names[:1] and other.names != solid.names for other in solids)
    return solid.names[-1 if is_shared else 0]


def _with_distinct_names(dice: list[CheckedDie]) -> tuple[CheckedDie, ...]:
    """Number the dice that share a name, as `d20-1` and `d20-2`."""
    names = [die.name for die in dice]
    return tuple(
        replace(die, name=f"{die.name}-{names[: index + 1].count(die.name)}")
        if names.count(die.name) > 1
        else die
        for index, die in enumerate(dice)
    )
