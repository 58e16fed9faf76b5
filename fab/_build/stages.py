"""The one chain of stages that makes a die, for every command and the studio. None touches the disk.

layout_of -> describe -> hollow -> compensate -> decorate -> cut -> posed_solid -> weigh -> write_outputs
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from fab._base.arrays import unit
from fab._base.errors import InputError, Remedy
from fab._base.remedies import RemediableError
from fab._build import printing
from fab._build.auto_balance import auto_balanced
from fab._build.compensation import compensated
from fab._build.description import describe
from fab._build.design import Design, DieGeometry, DieOutputs, PosedSolid
from fab._build.design_findings import setting_findings
from fab._build.die_models import DesignedModel
from fab._build.numbering import layout_of
from fab._build.printing import posed_solid
from fab._build.thin_details import thin_detail_findings
from fab._build.weighing import weigh
from fab._job.clashes import check_die
from fab._job.die_job import DieJob
from fab._job.options import Settings

_NOT_WORTH_TRYING = {"step", "pdf", "png", "html"}  # slow, and no remedy bears on them


def hollow(design: Design) -> Design:
    """Return the design with its cavity and drains, if its settings ask for a hollow die."""
    if not (wall := design.settings.hollow):
        return design
    from fab._build.hollowing import hollowed

    return hollowed(design, wall)


def compensate(design: Design) -> Design:
    """Return the design with its labels varied until it balances, if its settings ask for that."""
    if design.settings.compensate == "none":
        return design
    if design.settings.compensate == "auto":
        return auto_balanced(design, hollow)
    return compensated(design)


def decorate(design: Design) -> Design:
    """Return the design with any border, pattern and panel colour on its faces."""
    if not (design.settings.border or design.settings.pattern or design.settings.panel):
        return design
    from fab._build.ornament import decorated

    return decorated(design)


def cut(design: Design) -> Design:
    """Return the design with the walls that its draft, or its cutter, gives to the drawn labels."""
    if design.settings.draft:
        from fab._build.draft import with_draft

        return with_draft(design)
    if design.settings.tool is None:
        return design
    from fab._cam.cutting import cut_die

    die, findings = cut_die(design.drawn, design.settings.machining)
    return design.with_findings(*findings, die=die)


def design_die(job: DieJob) -> Design:
    """Number, describe, hollow, balance, decorate and cut one die, without making its mesh."""
    return cut(decorate(compensate(hollow(describe(job, layout_of(job))))))


def build_geometry(job: DieJob, *, is_trial: bool = False) -> DieGeometry:
    """Design, mesh and judge one die, without making any file.

    A trial only shows whether the die can be made, so it is never thrown.
    """
    design = design_die(job)
    design.mass_model.check_inclusions(design.die)
    solid = posed_solid(design)
    _check_files(design, solid)
    design = design.with_findings(
        *setting_findings(design), *thin_detail_findings(design, design_die), *solid.findings
    )
    report = weigh(design, solid.pose, is_trial=is_trial)
    return DieGeometry(design, solid, replace(report, _model=DesignedModel(design, solid.pose)))


def _check_files(design: Design, solid: PosedSolid) -> None:
    """Refuse a die whose other files could not be made, so that a preview says so before an export does."""
    if design.settings.is_machined:
        from fab._build.programs import check_machining

        check_machining(design, unit(solid.pose[:, :3]))
    if "blank" in design.settings.format:
        from fab._build.inserts import insert_inset

        insert_inset(design)


def geometry_or_error(job: DieJob) -> DieGeometry | InputError:
    """Return `build_geometry`, or else its refusal, so that those of all the dice can be told together."""
    try:
        return build_geometry(job)
    except InputError as error:
        return with_tested_advice(error, job)


def outputs_or_error(job: DieJob) -> DieOutputs | InputError:
    """Return one die's files in memory, or else its refusal, as `geometry_or_error` does."""
    try:
        return write_outputs(build_geometry(job))
    except InputError as error:
        return with_tested_advice(error, job)


def with_tested_advice(error: InputError, job: DieJob) -> InputError:
    """Return `error`, with only such remedies as were tried on this die and seen to work."""

    def works(remedy: Remedy) -> bool:
        formats = tuple(name for name in job.settings.format if name not in _NOT_WORTH_TRYING)
        try:
            changed = job.changed(remedy)
            check_die(changed)
            trial = replace(changed, entries={**changed.entries, "format": formats})
            write_outputs(build_geometry(trial, is_trial=True))
        except InputError:
            return False
        return True

    return error.with_advice(works) if isinstance(error, RemediableError) else error


def _writers(settings: Settings) -> Iterator[Callable[[DieGeometry, DieOutputs], None]]:
    """Yield a function to add each kind of file that is asked for. Most are slow to import, so they wait."""
    formats = set(settings.format)
    if "stl" in formats:
        yield printing.add_stl
    if "step" in formats:
        yield printing.add_step
    if "3mf" in formats:
        yield printing.add_3mf
    if settings.is_machined:
        from fab._build import machining

        yield machining.add_machining_files
    if "pdf" in formats:
        from fab._build import factory_drawing

        yield partial(factory_drawing.add_drawing, design_die=design_die)
    if formats & {"png", "html"}:
        from fab._build import pictures

        if "png" in formats:
            yield pictures.add_picture
        if "html" in formats:
            yield pictures.add_view
    if "blank" in formats:
        from fab._build import inserts

        yield inserts.add_blank
    if settings.hollow and settings.drain and settings.plugs:
        from fab._build import inserts

        yield inserts.add_plugs
    if settings.mould != "none":
        from fab._build import masters

        yield masters.add_master


def write_outputs(geometry: DieGeometry) -> DieOutputs:
    """Return the die's files in memory, and its report with whatever their writers found."""
    outputs = DieOutputs(geometry.report)
    for add_files in _writers(geometry.design.settings):
        add_files(geometry, outputs)
    outputs.report = replace(
        outputs.report,
        centre_mm=next(iter(outputs.centres.values()), geometry.report.centre_mm),
        centres_mm=outputs.centres,
        findings=(*geometry.report.findings, *outputs.findings),
    )
    return outputs
