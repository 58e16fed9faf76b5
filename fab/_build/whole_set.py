"""Makes every die of a job, in workers where that pays, and hands each file on as soon as it exists."""

import math
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import TypeAlias

from fab._base.checksums import Content, with_checksum
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._base.progress import progress
from fab._base.workers import can_fork, cores, in_workers
from fab._build.design import DieGeometry, DieOutputs, Files, SetFile
from fab._build.results import Build, BuiltDie, Totals
from fab._build.set_files import SetFiles
from fab._build.shown_labels import shown_labels
from fab._build.stages import geometry_or_error, outputs_or_error
from fab._job.die_job import DieJob
from fab._job.die_names import START_PAGE
from fab._job.migration import FAIRER_AS_NEW, SYMBOLS_AS_NEW
from fab._job.resolving import SetJob
from fab._job.unused_options import unused_options

# Work is counted in plain faces. A worker is started for each so many, since fewer are made sooner without.
_WORK_FOR_A_FORKED_WORKER, _WORK_FOR_A_FRESH_WORKER = 35, 150
_PICTURE_WORK = 40
_OWN_LABELS_FACTOR = 2  # times the work of numerals; they are mostly balanced, which takes longer
_SLOW_FACTOR = 10  # likewise, for toolpaths or STEP
_MOST_WORKERS = 8
_UNCHANGED = "so nothing was written and earlier files are unchanged"
_BEST_VERDICT_FIRST = ("pass", "warn", "fail")

Keep: TypeAlias = Callable[[str, Content], Path]  # takes a file's relative name and content; gives its path


class _KeptFiles:
    """Hands files to `keep` with their checksums, and remembers their relative names by kind."""

    def __init__(self, keep: Keep) -> None:
        self._keep = keep
        self.names: dict[str, list[str]] = {}
        self.path_of: dict[str, Path] = {}

    def add(self, files: Iterable[SetFile]) -> None:
        for kind, name, content in files:
            self.names.setdefault(kind, []).append(name)
            self.path_of[name] = self._keep(name, with_checksum(name, content))

    def add_by_kind(self, files: Files) -> dict[str, list[Path]]:
        """Keep the files that came with one die, and return their paths by kind."""
        self.add(SetFile(kind, *file) for kind, listed in files.items() for file in listed)
        return {kind: [self.path_of[name] for name, _ in listed] for kind, listed in files.items()}


def make_set(job: SetJob, keep: Keep) -> Build:
    """Make every die and the set's files, hand each file to `keep`, and return the report.

    If this raises, whatever was kept must be thrown away.
    """
    reports, mistakes = [], []
    whole = SetFiles(job)
    of_dice, of_set = _KeptFiles(keep), _KeptFiles(keep)
    with progress("Building", len(job.dice)) as report, closing(_outputs_of_each_die(job)) as results:
        for index, (made, unused) in enumerate(zip(results, unused_options(job.dice), strict=True)):
            if isinstance(made, InputError):
                mistakes.append((index, made))
            elif not mistakes:
                paths = of_dice.add_by_kind(made.die_files)
                findings = all_findings(job, index, made.report, unused)
                made.report = replace(made.report, files=paths, findings=findings)
                reports.append(made.report)
                of_set.add_by_kind(made.set_files)
                of_set.add(whole.add(made))
            report(index + 1)
    job.raise_for_dice(mistakes)

    of_set.add(whole.finish())
    of_set.add(whole.page([name for names in of_set.names.values() for name in names]))
    moulds = []
    if boxes := whole.moulds:
        reports = [replace(die, findings=(*die.findings, *boxes.findings[die.name])) for die in reports]
        moulds = [
            replace(each, parts=tuple(of_set.path_of[part.as_posix()] for part in each.parts))
            for each in boxes.results
        ]
    totals = Totals.of(reports, whole.plate_count or int("3mf" in of_dice.names))  # one die is its own plate
    if route := job.dice[0].settings.route:
        from fab._build.next_steps import Made, route_page

        kinds = of_dice.names | of_set.names
        every = {kind: of_dice.names.get(kind, []) + of_set.names.get(kind, []) for kind in kinds}
        made_for_route = Made([die.settings for die in job.dice], every, whole.filaments)
        of_set.add([SetFile("start", START_PAGE, route_page(job, route, reports, made_for_route, totals))])
    set_files = {kind: [of_set.path_of[name] for name in names] for kind, names in of_set.names.items()}
    return Build(tuple(reports), set_files, tuple(moulds), totals)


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
    if isinstance(new, InputError):
        return []
    rank = _BEST_VERDICT_FIRST.index
    return [FAIRER_AS_NEW] if rank(new.report.bias.verdict) < rank(die.bias.verdict) else []


def geometries_of(job: SetJob) -> list[DieGeometry]:
    """Return each die made and judged, with no files. Raise one `InputError` with all their mistakes."""
    results = [geometry_or_error(die) for die in job.dice]
    job.raise_for_dice([(index, each) for index, each in enumerate(results) if isinstance(each, InputError)])
    return [each for each in results if isinstance(each, DieGeometry)]


def _outputs_of_each_die(job: SetJob) -> Generator[DieOutputs | InputError, None, None]:
    """Yield each die's files or its refusal, in order. Workers make them if that is safer or faster."""
    needs_cad = any("step" in die.settings.format for die in job.dice)
    work_for_one = _WORK_FOR_A_FORKED_WORKER if can_fork() else _WORK_FOR_A_FRESH_WORKER
    worth_starting = int(sum(map(_work, job.dice)) // work_for_one)
    count = max(1, min(worth_starting, len(job.dice), cores(), _MOST_WORKERS))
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
    work = len(kind.shape.sites) * math.sqrt(fmean(map(len, kind.labels)))  # longer numerals take longer
    if settings.labels:
        work *= _OWN_LABELS_FACTOR
    if settings.tool or "step" in settings.format:
        work *= _SLOW_FACTOR
    if "png" in settings.format:
        work += _PICTURE_WORK
    return work
