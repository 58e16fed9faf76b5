"""Meshes a STEP file in another process, because a damaged one can crash the CAD kernel."""

from fab._base.cad import require_cad
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._base.workers import in_workers
from fab._measure.models.parts import ModelPart

_REMEDY = "Export it again, or as an STL."


def read_step(data: bytes) -> tuple[list[ModelPart], list[Finding]]:
    """Return its visible solids and surfaces in millimetres, and findings about whatever else it holds."""
    if b"ISO-10303-21" not in data[:1000]:
        raise InputError(f"it is not a STEP file. {_REMEDY}")
    (found,) = in_workers(_read, [data], crash_message=f"the CAD kernel crashed while reading it. {_REMEDY}")
    return found


def _read(data: bytes) -> tuple[list[ModelPart], list[Finding]]:
    """Load the CAD kernel and mesh the file. This runs in the worker."""
    require_cad()
    from fab._measure.models.formats.step_bodies import meshed_bodies

    return meshed_bodies(data.removeprefix(b"\xef\xbb\xbf"))
