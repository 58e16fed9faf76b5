"""`build`: makes every die of a job, and puts the files in place only once all of them exist."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from fab._base.bars import show_progress
from fab._base.checksums import Content
from fab._base.kinds import path_given
from fab._base.locking import locked_folder
from fab._base.process import clearing_up_on_sigterm
from fab._base.writing import Batch
from fab._build.results import Build
from fab._build.whole_set import make_set
from fab._commands.stale_files import partial_set_findings, stale_file_findings, superseded
from fab._job.clashes import refuse_clashes
from fab._job.keywords import BuildOptions
from fab._job.named_files import files_of
from fab._job.python_help import SET_OPTIONS, with_option_help
from fab._job.resolving import SetJob, resolve
from fab._job.sources import job_of_arguments


@with_option_help(SET_OPTIONS)
@show_progress("Building")
def build(
    *dice: str | Path | Mapping[str, Any], out: str | Path | None = None, **options: Unpack[BuildOptions]
) -> Build:
    """Build the named dice, or those of one job, or else the seven-piece set.

    A job is a file, or a mapping with the same keys. Each option is the flag of the same name, and
    wins over the job. Files go into `out`, which is `out/` unless the job names another folder.
    Raises `InputError`, having changed no file, if any die cannot be made.
    """
    job = resolve(job_of_arguments(dice), options)
    return _build_into(job, job.out if out is None else path_given(out, "out"))


def _build_into(job: SetJob, folder: Path) -> Build:
    """Build a resolved job into `folder`, and return the result with findings on the folder's other files."""
    refuse_clashes(job)
    inputs = [*filter(None, [job.job.file]), *(path for die in job.dice for path in files_of(die))]
    job = job.chosen()
    with clearing_up_on_sigterm(), locked_folder(folder), Batch("build", inputs) as files:

        def keep(name: str, content: Content) -> Path:
            files.write(folder / name, content)
            return folder / name

        built = make_set(job, keep)
        removed = {path for path in superseded(built) if files.remove_if_untouched(path)}
        folder_findings = [
            *partial_set_findings(built, folder, job.left_out),
            *stale_file_findings(built, folder, files.paths | removed, files.is_input, job.left_out),
        ]
    folder_findings += files.findings
    return replace(
        built, dice=tuple(replace(die, findings=(*die.findings, *folder_findings)) for die in built.dice)
    )
