"""The stages that make one die. Each takes what the one before gave, and none touches the disk.

layout_of -> describe -> hollow -> compensate -> cut -> posed_solid -> weigh -> outputs
"""

from dataclasses import replace

from fab._base.errors import InputError, Remedy
from fab._base.remedies import Curable
from fab._build.description import describe
from fab._build.design import Design
from fab._build.findings import design_findings
from fab._build.fineness import fine_findings
from fab._build.numbering import layout_of
from fab._build.outputs import Made, outputs
from fab._build.piece import Piece
from fab._build.printing import posed_solid
from fab._build.weighing import weigh
from fab._job.clashes import check_die
from fab._job.die_job import DieJob

_NOT_WORTH_TRYING = {"step", "png", "html"}  # slow, and no remedy bears on them


def hollow(design: Design) -> Design:
    if not (wall := design.settings.hollow):
        return design
    from fab._build.hollowing import hollowed

    return hollowed(design, wall)


def compensate(design: Design) -> Design:
    if design.settings.compensate == "none":
        return design
    from fab._build.compensation import compensated

    return compensated(design)


def cut(design: Design) -> Design:
    """What a tool, or a draft, makes of the labels as they are drawn."""
    if design.settings.draft:
        from fab._build.draft import with_draft

        return with_draft(design)
    if design.settings.tool is None:
        return design
    from fab._cam.cutting import cut_die

    die, findings = cut_die(design.drawn, design.settings.machining)
    return design.noting(*findings, die=die)


def designed(job: DieJob) -> Design:
    return cut(compensate(hollow(describe(job, layout_of(job)))))


def piece(job: DieJob, *, is_trial: bool = False) -> Piece:
    """Every stage but the last. A trial only shows whether the die can be made, so it is never thrown."""
    design = designed(job)
    design.makeup.check_inclusions(design.die)
    solid = posed_solid(design)
    design = design.noting(*design_findings(design), *fine_findings(design, designed), *solid.findings)
    return Piece(design, solid, weigh(design, solid.pose, is_trial=is_trial))


def tried(job: DieJob) -> Piece | InputError:
    try:
        return piece(job)
    except InputError as error:
        return advised(error, job)


def make(job: DieJob) -> Made | InputError:
    """A mistake is returned rather than raised, so that those of all the dice can be told together."""
    try:
        return outputs(piece(job))
    except InputError as error:
        return advised(error, job)


def advised(error: InputError, job: DieJob) -> InputError:
    """`error`, with only such remedies as were seen to work."""

    def works(remedy: Remedy) -> bool:
        formats = tuple(name for name in job.settings.format if name not in _NOT_WORTH_TRYING)
        try:
            changed = job.changed(remedy)
            check_die(changed)
            outputs(piece(replace(changed, entries={**changed.entries, "format": formats}), is_trial=True))
        except InputError:
            return False
        return True

    return error.with_advice(works) if isinstance(error, Curable) else error
