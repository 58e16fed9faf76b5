"""The last stage for one die: the files that its settings ask for."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from fab._build import printing
from fab._build.geometry import DieGeometry, DieOutputs
from fab._job.options import MACHINED, Settings


def _writers(settings: Settings) -> Iterator[Callable[[DieGeometry, DieOutputs], None]]:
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


def write_outputs(geometry: DieGeometry) -> DieOutputs:
    """The die's files in memory, and its report with whatever their writers found."""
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
