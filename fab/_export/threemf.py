"""3MF with units, names and colours, in the form that a slicer takes for one die of two filaments.

No form serves them all. PrusaSlicer makes each component an object of its own, and drops or
arranges it apart from its die; Cura knows a die's parts only as components.
"""

import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, count
from typing import TypeAlias
from xml.sax.saxutils import quoteattr

import numpy as np

from fab._base.arrays import Mesh, Vector

_PRUSA_NAMESPACE = 'xmlns:slic3rpe="http://schemas.slic3r.org/3mf/2017/06"'
_PRUSA_METADATA = {
    # Without a version, PrusaSlicer moves only a die's first part to its place on the plate.
    "slic3rpe:Version3mf": "1",
    # Bambu Studio and OrcaSlicer read the settings file only if this mentions PrusaSlicer.
    "Application": "dicefab, in the form that PrusaSlicer reads",
}
_CURA_NAMESPACE = 'xmlns:cura="http://software.ultimaker.com/xml/cura/3mf/2015/10"'
_MATERIALS_ID = 1
_FIRST_OBJECT_ID = _MATERIALS_ID + 1

_XML = '<?xml version="1.0" encoding="UTF-8"?>\n'
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_CONTENT_TYPES = (
    f'<Types xmlns="{_PACKAGE}/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>'
    '<Default Extension="config" ContentType="application/xml"/></Types>'
)
_RELATIONSHIPS = (
    f'<Relationships xmlns="{_PACKAGE}/relationships"><Relationship Target="/3D/3dmodel.model" '
    'Id="model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>'
)


@dataclass(frozen=True, eq=False)
class Part:
    """A closed mesh of one colour. `material` is as `--material` takes it, or empty if none was chosen."""

    name: str
    colour: str  # as #rrggbb
    mesh: Mesh
    material: str = ""


@dataclass(frozen=True, eq=False)
class Model:
    """One die in a 3MF, as the parts that are printed together."""

    name: str
    parts: tuple[Part, ...]


Plate: TypeAlias = Sequence[tuple[Model, Vector]]  # each model, and the move that stands it on the plate


def threemf_bytes(plate: Plate, slicer: str) -> bytes:
    """Return the content of a 3MF file of these models, each moved by its vector, for the named slicer."""
    return (_as_volumes if slicer == "prusa" else _as_components)(plate)


def _base_materials(plate: Plate) -> dict[tuple[str, str], str]:
    """Return a name for each (colour, material) pair, in the order met: the material's, or a part's."""
    names: dict[tuple[str, str], str] = {}
    for part in (part for model, _ in plate for part in model.parts):
        names.setdefault((part.colour, part.material), part.material or part.name)
    return names


def _colours(plate: Plate) -> list[str]:
    """Return the parts' colours in the order met, which is the order of the filaments."""
    return list(dict.fromkeys(part.colour for model, _ in plate for part in model.parts))


def _as_volumes(plate: Plate) -> bytes:
    """Return PrusaSlicer's form: a die is one mesh, and a settings file gives each part's triangles."""
    colours, bases = _colours(plate), list(_base_materials(plate))
    resources, items, settings = [_materials_element(plate)], [], []
    for number, (model, (x, y, z)) in enumerate(plate, _FIRST_OBJECT_ID):
        # The mesh itself stands on the bed, since `prusa-slicer --info` ignores an item's move.
        parts = [_raised(part, z) for part in model.parts]
        resources.append(_mesh_object(number, model.name, parts, bases))
        items.append(_item_element(number, (x, y, 0.0)))
        settings.append(_prusa_settings(number, model, colours))
    document = _model_element(_PRUSA_NAMESPACE, _PRUSA_METADATA, resources, items)
    return _archive(document, "Metadata/Slic3r_PE_model.config", settings)


def _raised(part: Part, height: float) -> Part:
    return replace(part, mesh=part.mesh._replace(vertices=part.mesh.vertices + np.array([0, 0, height])))


def _prusa_settings(number: int, model: Model, colours: list[str]) -> str:
    """Return the XML that gives each part of a model its range of triangles and its extruder."""
    ends = accumulate(len(part.mesh.triangles) for part in model.parts)
    volumes = "".join(
        f'<volume firstid="{end - len(part.mesh.triangles)}" lastid="{end - 1}">'
        f'<metadata type="volume" key="name" value={_quoted(part.name)}/>'
        f'<metadata type="volume" key="extruder" value="{colours.index(part.colour) + 1}"/></volume>\n'
        for part, end in zip(model.parts, ends, strict=True)
    )
    name = f'<metadata type="object" key="name" value={_quoted(model.name)}/>'
    return f'<object id="{number}" instances_count="1">{name}\n{volumes}</object>\n'


def _as_components(plate: Plate) -> bytes:
    """Return the standard form, in which a die is an object whose components are its parts.

    Bambu Studio and OrcaSlicer take each part's filament from a settings file, and Cura from the part's own
    metadata. Neither minds the other's.
    """
    colours, numbers = _colours(plate), count(_FIRST_OBJECT_ID)
    bases = list(_base_materials(plate))
    resources, items, settings = [_materials_element(plate)], [], []
    for model, move in plate:
        parts = {next(numbers): part for part in model.parts}
        whole = next(numbers)
        resources += [_part_object(number, part, colours, bases) for number, part in parts.items()]
        resources.append(_whole_object(whole, model, parts))
        items.append(_item_element(whole, move))
        settings.append(_bambu_settings(whole, model, parts, colours))
    document = _model_element(_CURA_NAMESPACE, {"Application": "dicefab"}, resources, items)
    return _archive(document, "Metadata/model_settings.config", settings)


def _part_object(number: int, part: Part, colours: list[str], bases: list[tuple[str, str]]) -> str:
    """Return the XML of one part's mesh, with its extruder for Cura."""
    extruder = f'<metadata name="cura:extruder_nr">{colours.index(part.colour)}</metadata>'
    return _mesh_object(number, part.name, [part], bases, f"<metadatagroup>{extruder}</metadatagroup>")


def _whole_object(number: int, model: Model, parts: dict[int, Part]) -> str:
    """Return the XML of a model whose components are the objects numbered in `parts`."""
    components = "".join(f'<component objectid="{part}"/>' for part in parts)
    return (
        f'<object id="{number}" name={_quoted(model.name)} type="model">'
        f"<components>{components}</components></object>\n"
    )


def _bambu_settings(number: int, model: Model, parts: dict[int, Part], colours: list[str]) -> str:
    """Return the XML that names a model and its parts for Bambu Studio, and gives each its extruder."""

    def described(name: str, colour: str) -> str:
        return (
            f'<metadata key="name" value={_quoted(name)}/>'
            f'<metadata key="extruder" value="{colours.index(colour) + 1}"/>'
        )

    listed = "".join(
        f'<part id="{part_id}" subtype="normal_part">{described(part.name, part.colour)}</part>\n'
        for part_id, part in parts.items()
    )
    # The object has a filament too, since that of an only part is thrown away.
    return f'<object id="{number}">{described(model.name, model.parts[0].colour)}\n{listed}</object>\n'


def _archive(model: str, settings_path: str, settings: Sequence[str]) -> bytes:
    """Return the zip of a 3MF, given the XML of its model and of each object's slicer settings."""
    entries = {
        "[Content_Types].xml": _CONTENT_TYPES,
        "_rels/.rels": _RELATIONSHIPS,
        "3D/3dmodel.model": model,
        settings_path: f"<config>\n{''.join(settings)}</config>\n",
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as package:
        for name, text in entries.items():
            package.writestr(zipfile.ZipInfo(name), _XML + text, zipfile.ZIP_DEFLATED, 4)  # undated
    return packed.getvalue()


def _model_element(
    namespace: str, metadata: dict[str, str], resources: Sequence[str], items: Sequence[str]
) -> str:
    """Return the XML of a whole 3MF model, in millimetres."""
    entries = "".join(f'<metadata name="{name}">{value}</metadata>\n' for name, value in metadata.items())
    return (
        '<model unit="millimeter" xml:lang="en" '
        f'xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" {namespace}>\n{entries}'
        f"<resources>\n{''.join(resources)}</resources>\n<build>{''.join(items)}</build>\n</model>\n"
    )


def _materials_element(plate: Plate) -> str:
    """Return the XML that lists the plate's materials, each with its name and its colour."""
    bases = "".join(
        f'<base name={_quoted(name)} displaycolor="{colour.upper()}FF"/>'
        for (colour, _), name in _base_materials(plate).items()
    )
    return f'<basematerials id="{_MATERIALS_ID}">{bases}</basematerials>\n'


def _mesh_object(
    number: int, name: str, parts: Sequence[Part], bases: list[tuple[str, str]], metadata: str = ""
) -> str:
    """Return the XML of the parts as one mesh, with each triangle in its part's entry of `bases`."""
    vertices, triangles, start = [], [], 0
    for part in parts:
        points, corners = part.mesh
        vertices.append(
            '<vertex x="%.9g" y="%.9g" z="%.9g"/>\n' * len(points) % tuple(points.ravel().tolist())
        )
        paint = (
            f' pid="{_MATERIALS_ID}" p1="{bases.index((part.colour, part.material))}"'
            if len(parts) > 1
            else ""
        )
        triangle = f'<triangle v1="%d" v2="%d" v3="%d"{paint}/>\n'
        triangles.append(triangle * len(corners) % tuple((corners + start).ravel().tolist()))
        start += len(points)
    return (
        f'<object id="{number}" name={_quoted(name)} type="model" pid="{_MATERIALS_ID}" '
        f'pindex="{bases.index((parts[0].colour, parts[0].material))}">{metadata}<mesh>\n'
        f"<vertices>\n{''.join(vertices)}</vertices>\n"
        f"<triangles>\n{''.join(triangles)}</triangles>\n</mesh></object>\n"
    )


def _item_element(number: int, move: Vector) -> str:
    """Return the XML that puts an object on the plate, moved by `move` mm."""
    x, y, z = move
    return f'<item objectid="{number}" transform="1 0 0 0 1 0 0 0 1 {x:.6f} {y:.6f} {z:.6f}"/>'


def _quoted(text: str) -> str:
    """Return an attribute's value in quotes. lib3mf refuses the `&#x27;` that `html.escape` would write."""
    return quoteattr(re.sub(r"[\x00-\x1f]", " ", text))
