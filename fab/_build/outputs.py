"""The last stage for one die: the files that its settings ask for."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from fab._build import printing
from fab._build.piece import Made as Made
from fab._build.piece import Piece
from fab._job.options import MACHINED, Settings


def _writers(settings: Settings) -> Iterator[Callable[[Piece, Made], None]]:
    """Each function adds one kind of file. Most are imported only if needed, since imports are slow."""
    formats = set(settings.format)
    if "stl" in formats:
        yield printing.add_stl
    if "step" in formats:
        yield printing.add_step
    if "3mf" in formats:
        yield printing.add_3mf
    if formats & set(MACHINED):
        from fab._build import machining

        yield machining.add_machining_files
    if formats & {"png", "html"}:
        from fab._build import pictures

        yield pictures.add_picture if "png" in formats else pictures.add_view
    if "blank" in formats:
        from fab._build import inserts

        yield inserts.add_blank
    if settings.hollow and settings.drain and settings.plugs:
        from fab._build import inserts

        yield inserts.add_plugs
    if settings.mould != "none":
        from fab._build import masters

        yield masters.add_master


def outputs(piece: Piece) -> Made:
    """The die's files in memory, and its report with whatever their writers found."""
    made = Made(piece.report)
    for add_files in _writers(piece.design.settings):
        add_files(piece, made)
    made.report = replace(
        made.report,
        centre_mm=next(iter(made.centres.values()), piece.report.centre_mm),
        centres_mm=made.centres,
        findings=(*piece.report.findings, *made.findings),
    )
    return made
