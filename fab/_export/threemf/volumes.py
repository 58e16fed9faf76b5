"""PrusaSlicer's form: a die is one mesh, and a settings file gives each part's range of triangles."""

from dataclasses import replace
from itertools import accumulate

import numpy as np

from fab._export.threemf import core
from fab._export.threemf.models import Model, Part, Placed, base_materials, palette

_NAMESPACE = 'xmlns:slic3rpe="http://schemas.slic3r.org/3mf/2017/06"'
_METADATA = {
    # Without a version, PrusaSlicer moves only a die's first part to its place on the plate.
    "slic3rpe:Version3mf": "1",
    # Bambu Studio and OrcaSlicer read the settings file only if this mentions PrusaSlicer.
    "Application": "dicefab, in the form that PrusaSlicer reads",
}


def as_volumes(placed: Placed) -> bytes:
    colours, bases = palette(placed), list(base_materials(placed))
    resources, items, settings = [core.materials(placed)], [], []
    for number, (model, (x, y, z)) in enumerate(placed, core.FIRST_OBJECT_ID):
        # The mesh itself stands on the bed, since `prusa-slicer --info` ignores an item's move.
        parts = [_raised(part, z) for part in model.parts]
        resources.append(core.mesh_object(number, model.name, parts, bases))
        items.append(core.item(number, (x, y, 0.0)))
        settings.append(_settings(number, model, colours))
    document = core.model_element(_NAMESPACE, _METADATA, resources, items)
    return core.archive(document, "Metadata/Slic3r_PE_model.config", settings)


def _raised(part: Part, height: float) -> Part:
    return replace(part, mesh=part.mesh._replace(vertices=part.mesh.vertices + np.array([0, 0, height])))


def _settings(number: int, model: Model, colours: list[str]) -> str:
    ends = accumulate(len(part.mesh.triangles) for part in model.parts)
    volumes = "".join(
        f'<volume firstid="{end - len(part.mesh.triangles)}" lastid="{end - 1}">'
        f'<metadata type="volume" key="name" value={core.quoted(part.name)}/>'
        f'<metadata type="volume" key="extruder" value="{colours.index(part.colour) + 1}"/></volume>\n'
        for part, end in zip(model.parts, ends, strict=True)
    )
    name = f'<metadata type="object" key="name" value={core.quoted(model.name)}/>'
    return f'<object id="{number}" instances_count="1">{name}\n{volumes}</object>\n'
