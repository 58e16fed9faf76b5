"""Makes every die of a job, in workers where that pays, and hands each file on as soon as it exists."""

import math
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from fab._base.checksums import Content, with_checksum
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._base.progress import progress
from fab._base.workers import can_fork, cores, in_workers
from fab._build.design import DieGeometry, DieOutputs, SetFile
from fab._build.results import Build, BuiltDie, Totals
from fab._build.set_files import SetFiles
from fab._build.shown_labels import shown_labels
from fab._build.stages import geometry_or_error, outputs_or_error
from fab._job.die_job import DieJob
from fab._job.die_names import START_PAGE
from fab._job.migration import FAIRER_AS_NEW, SYMBOLS_AS_NEW
from fab._job.resolving import SetJob
from fab._job.unused_options import unused_options

_WORK_FOR_A_COPY, _WORK_FOR_A_NEW_WORKER = 35, 150  # plain faces; fewer are made sooner than a worker starts
_OWN_LABELS_COST = 2  # times that of numerals; they are mostly balanced, which takes longer
_SLOW_COST = 10  # likewise, for toolpaths or STEP
_PICTURE_COST = 40  # plain faces
_MOST_WORKERS = 8
_UNCHANGED = "so nothing was written and earlier files are unchanged"


def make_set(job: SetJob, keep: Callable[[str, Content], Path]) -> Build:
    """Make every die and the set's files. `keep` takes a file's relative name and content, and gives its
    path.

    If this raises, whatever was kept must be thrown away.
    """
    reports, mistakes = [], []
    whole = SetFiles(job)
    names: dict[str, list[str]] = {}  # of the set's files, by kind
    of_dice: dict[str, list[str]] = {}
    paths: dict[str, Path] = {}

    def keep_with_checksum(name: str, content: Content) -> Path:
        return keep(name, with_checksum(name, content))

    def keep_shared(files: Iterable[SetFile]) -> None:
        for kind, name, content in files:
            names.setdefault(kind, []).append(name)
            paths[name] = keep_with_checksum(name, content)

    with progress("Building", len(job.dice)) as report, closing(_outputs_of_each_die(job)) as results:
        for index, (made, unused) in enumerate(zip(results, unused_options(job.dice), strict=True)):
            if isinstance(made, InputError):
                mistakes.append((index, made))
            elif not mistakes:
                kept = {
                    kind: [keep_with_checksum(*file) for file in files]
                    for kind, files in made.die_files.items()
                }
                for kind, files in made.die_files.items():
                    of_dice.setdefault(kind, []).extend(name for name, _ in files)
                findings = all_findings(job, index, made.report, unused)
                made.report = replace(made.report, files=kept, findings=findings)
                reports.append(made.report)
                keep_shared(SetFile(kind, *file) for kind, files in made.set_files.items() for file in files)
                keep_shared(whole.add(made))
            report(index + 1)
    job.raise_for_dice(mistakes)
    keep_shared(whole.finish())
    keep_shared(whole.page([name for listed in names.values() for name in listed]))
    moulds = []
    if boxes := whole.moulds:
        reports = [replace(die, findings=(*die.findings, *boxes.findings[die.name])) for die in reports]
        moulds = [
            replace(each, parts=tuple(paths[part.as_posix()] for part in each.parts))
            for each in boxes.results
        ]
    totals = Totals.of(reports, whole.plate_count or int("3mf" in of_dice))
    if route := job.dice[0].settings.route:
        from fab._build.next_steps import route_page

        every = {kind: [*of_dice.get(kind, ()), *names.get(kind, ())] for kind in of_dice | names}
        keep_shared([SetFile("start", START_PAGE, route_page(job, route, reports, every, totals))])
    by_kind = {kind: [paths[name] for name in listed] for kind, listed in names.items()}
    return Build(tuple(reports), by_kind, tuple(moulds), totals)


def all_findings(job: SetJob, index: int, die: BuiltDie, unused: Sequence[Finding]) -> tuple[Finding, ...]:
    """Return the findings of the job's die at this index: its own, those on its `unused` options, and those
    on how the job was read.
    """
    return (*die.findings, *unused, *job.notes_on(index), *_version_findings(job, die))


def _version_findings(job: SetJob, die: BuiltDie) -> list[Finding]:
    """Return a finding if the job's file states no version, and this die would have symbols or be fairer if
    it did.
    """
    if not (as_new := job.dice_if_new.get(die.name)):
        return []
    as_read = next(each for each in job.dice if each.name == die.name)
    if shown_labels(as_new, as_new.kind.values) != shown_labels(as_read, as_read.kind.values):
        return [SYMBOLS_AS_NEW]
    if die.bias.verdict == "pass":
        return []
    new = geometry_or_error(as_new)
    ranks = ("pass", "warn", "fail")
    is_fairer = isinstance(new, DieGeometry) and ranks.index(new.report.bias.verdict) < ranks.index(
        die.bias.verdict
    )
    return [FAIRER_AS_NEW] if is_fairer else []


def geometries_of(job: SetJob) -> list[DieGeometry]:
    """Return each die made and judged, with no files. Raise one `InputError` with all their mistakes."""
    results = [geometry_or_error(die) for die in job.dice]
    job.raise_for_dice([(index, each) for index, each in enumerate(results) if isinstance(each, InputError)])
    return [each for each in results if isinstance(each, DieGeometry)]


def _outputs_of_each_die(job: SetJob) -> Generator[DieOutputs | InputError, None, None]:
    """Yield each die's files or its refusal, in order. Workers make them if that is safer or faster."""
    needs_cad = any("step" in die.settings.format for die in job.dice)
    work = sum(map(_work, job.dice)) // (_WORK_FOR_A_COPY if can_fork() else _WORK_FOR_A_NEW_WORKER)
    count = max(1, min(int(work), len(job.dice), cores(), _MOST_WORKERS))
    if count == 1 and not needs_cad:
        return (outputs_or_error(die) for die in job.dice)
    crashed = (
        f"the CAD kernel crashed, {_UNCHANGED}. Try without STEP, or with another font or simpler artwork."
        if needs_cad
        else f"a worker process died, {_UNCHANGED}. Memory may have run out: try again with fewer dice."
    )
    return in_workers(outputs_or_error, job.dice, count=count, cost=_work, crash_message=crashed)


def _work(die: DieJob) -> float:
    """Return about how long a die takes to make, in units of one plain face."""
    settings, kind = die.settings, die.kind
    faces = len(kind.shape.sites) * math.sqrt(fmean(map(len, kind.labels)))
    faces *= _OWN_LABELS_COST if settings.labels else 1
    is_slow = settings.tool or "step" in settings.format
    return faces * (_SLOW_COST if is_slow else 1) + _PICTURE_COST * ("png" in settings.format)
