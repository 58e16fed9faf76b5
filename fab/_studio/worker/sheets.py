"""Sheets of dice, as the page opens them."""

from fab._base.findings import grouped
from fab._job.job_writer import job_text
from fab._job.resolving import resolve_leniently
from fab._studio.messages import sentence
from fab._studio.worker.scratch import scratch_file


def is_sheet_of_dice(name: str, content: bytes) -> bool:
    """Return whether a spreadsheet has columns for the faces of dice, and so is no log of rolls."""
    from fab._job.sheets.tables import has_dice

    with scratch_file(name, content) as path:
        return has_dice(path)


def read_sheet(name: str, content: bytes) -> tuple[str, str]:
    """Return a sheet of dice as a job's text, and a remark on how it was read."""
    from fab._job.sheets.reading import job_of_sheet

    with scratch_file(name, content) as path:
        job = job_of_sheet(path, has_files=False)
    resolved, _ = resolve_leniently(job)
    of_dice = ((die.name, note) for place, die in enumerate(resolved.dice) for note in job.notes[place])
    remarks = [sentence(note.message) for note in job.notes[None]]
    for group in (group for group in grouped(of_dice) if group.severity != "info"):
        details = "".join(f" {', '.join(names)}: {detail}." for names, detail in group.details)
        remarks.append(("" if details else f"{', '.join(group.dice)}: ") + sentence(group.wording) + details)
    return job_text(job), " ".join(remarks)
