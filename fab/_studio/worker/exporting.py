"""The task that makes a job's files."""

import zipfile
from pathlib import Path

from fab._base.checksums import Content, chunks_of
from fab._build.whole_set import make_set
from fab._job.clashes import refuse_clashes
from fab._job.resolving import SetJob
from fab._studio.messages import shown_finding
from fab._studio.tasks import RESULT_FILE
from fab._studio.wire.tasks import Exported


def export(folder: Path, job: SetJob) -> Exported:
    """Build the set into a ZIP archive, which is the task's file."""
    refuse_clashes(job)
    with zipfile.ZipFile(folder / RESULT_FILE, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:

        def keep(name: str, content: Content) -> Path:
            with archive.open(name, "w", force_zip64=True) as file:
                file.writelines(chunks_of(content))
            return Path(name)

        built = make_set(job.chosen(), keep)
        names = archive.namelist()
    findings = [shown_finding(finding, die.name) for die in built.dice for finding in die.findings]
    return Exported(names, (folder / RESULT_FILE).stat().st_size, built.totals.plates, findings)
