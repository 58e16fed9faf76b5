"""3MF with units, names, colours and the settings that make each slicer print it solid.

One form serves every slicer while each die is one part, and none does once a die has two. PrusaSlicer makes
each component an object of its own, and drops or arranges it apart from its die; Cura knows a die's parts
only as components.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, count
from typing import TypeAlias
from xml.sax.saxutils import quoteattr

import numpy as np

from fab._base.arrays import Floats, Ints, Mesh, Vector

_NAMESPACES = (
    'xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" '
    'xmlns:slic3rpe="http://schemas.slic3r.org/3mf/2017/06" '
    'xmlns:cura="http://software.ultimaker.com/xml/cura/3mf/2015/10"'
)
# Bambu Studio and OrcaSlicer read PrusaSlicer's parts, and none of their own settings, if this mentions it.
_FOR_PRUSA = "dicefab, in the form that PrusaSlicer reads"
_SOLID_IN_PRUSA = {"fill_density": "100%", "fill_pattern": "rectilinear"}
_SOLID_IN_BAMBU = {"sparse_infill_density": "100%", "sparse_infill_pattern": "zig-zag"}
_MATERIALS_ID = 1
_FIRST_OBJECT_ID = _MATERIALS_ID + 1

_XML = '<?xml version="1.0" encoding="UTF-8"?>\n'
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_CONTENT_TYPES = (
    f'<Types xmlns="{_PACKAGE}/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    '<Default Extension="config" ContentType="application/xml"/></Types>'
)
_RELATIONSHIPS = (
    f'<Relationships xmlns="{_PACKAGE}/relationships"><Relationship Target="/3D/3dmodel.model" '
    'Id="model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>'
)


@dataclass(frozen=True, eq=False)
class Part:
    """A closed mesh of one colour. `material` is as `--material` takes it, or empty if none was chosen.

    `painted` has the indices of any triangles that show another colour, by that colour. Slicers ignore it.
    """

    name: str
    role: str  # such as "body" or "inlay"
    colour: str  # as #rrggbb
    mesh: Mesh
    material: str = ""
    painted: Mapping[str, Ints] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Model:
    """One die in a 3MF, as the parts that are printed together. `layer_height` is in mm, if it has one."""

    name: str
    parts: tuple[Part, ...]
    layer_height: float | None

    @cached_property
    def corners(self) -> Floats:
        """The lowest and the highest corner (2, 3) of the box around it."""
        points = np.concatenate([part.mesh.vertices for part in self.parts])
        return np.array([points.min(axis=0), points.max(axis=0)])


# Each model, and for each of its copies the move that stands that on the plate.
Plate: TypeAlias = Mapping[Model, Sequence[Vector]]


def threemf_bytes(plate: Plate, slicer: str) -> bytes:
    """Return the content of a 3MF file of this plate, for the named slicer. Copies share their mesh."""
    if all(len(model.parts) == 1 for model in plate):
        files = _as_volumes(plate, "dicefab")
    elif slicer == "prusa":
        return _archive(_as_volumes(plate, _FOR_PRUSA))
    else:
        files = _as_components(plate)
    return _archive(files | _solid_ranges(plate))


def _base_materials(plate: Plate) -> dict[tuple[str, str], str]:
    """Return a name for each (colour, material) pair, in the order met: the material's, or a part's."""
    names: dict[tuple[str, str], str] = {}
    for part in (part for model in plate for part in model.parts):
        for colour in (part.colour, *part.painted):
            names.setdefault((colour, part.material), part.material or part.name)
    return names


def filament_colours(plate: Iterable[Model]) -> list[str]:
    """Return the parts' colours in the order met, which is the order of the filaments."""
    return list(dict.fromkeys(part.colour for model in plate for part in model.parts))


def _as_volumes(plate: Plate, application: str) -> dict[str, str]:
    """Return the files of the form in which a die is one mesh, and settings give each part's triangles."""
    colours, bases = filament_colours(plate), list(_base_materials(plate))
    resources, prusa, bambu = [_materials_element(plate)], [], []
    items: list[str] = []
    for number, (model, moves) in enumerate(plate.items(), _FIRST_OBJECT_ID):
        # The mesh itself stands on the bed, since `prusa-slicer --info` ignores an item's move.
        parts = [_raised(part, moves[0][2]) for part in model.parts]
        resources.append(_mesh_object(number, model.name, parts, colours, bases))
        items += [_item_element(number, (x, y, 0.0)) for x, y, _ in moves]
        prusa.append(_prusa_settings(number, model, len(moves), colours))
        bambu.append(_bambu_settings(number, model, {number: parts[0]}, colours))
    # Without a version, PrusaSlicer moves only a die's first part to its place on the plate.
    metadata = {"slic3rpe:Version3mf": "1", "Application": application}
    files = {
        "3D/3dmodel.model": _model_element(metadata, resources, items),
        "Metadata/Slic3r_PE_model.config": _element("config", prusa),
    }
    if application != _FOR_PRUSA:
        files["Metadata/model_settings.config"] = _element("config", bambu)
    return files


def _raised(part: Part, height: float) -> Part:
    return replace(part, mesh=part.mesh._replace(vertices=part.mesh.vertices + np.array([0, 0, height])))


def _prusa_settings(number: int, model: Model, copies: int, colours: list[str]) -> str:
    """Return the XML that makes a model solid, and gives each part its triangles and its extruder."""
    ends = accumulate(len(part.mesh.triangles) for part in model.parts)
    volumes = "".join(
        f'<volume firstid="{end - len(part.mesh.triangles)}" lastid="{end - 1}">'
        f'<metadata type="volume" key="name" value={_quoted(part.name)}/>'
        f'<metadata type="volume" key="extruder" value="{colours.index(part.colour) + 1}"/></volume>\n'
        for part, end in zip(model.parts, ends, strict=True)
    )
    own = "".join(
        f'<metadata type="object" key="{key}" value={_quoted(value)}/>'
        for key, value in {"name": model.name, **_SOLID_IN_PRUSA}.items()
    )
    return f'<object id="{number}" instances_count="{copies}">{own}\n{volumes}</object>\n'


def _as_components(plate: Plate) -> dict[str, str]:
    """Return the files of the standard form, in which a die is an object whose components are its parts.

    Bambu Studio and OrcaSlicer take each part's filament from a settings file, and Cura from the part's own
    metadata. Neither minds the other's.
    """
    colours, numbers = filament_colours(plate), count(_FIRST_OBJECT_ID)
    bases = list(_base_materials(plate))
    resources, settings = [_materials_element(plate)], []
    items: list[str] = []
    for model, moves in plate.items():
        parts = {next(numbers): part for part in model.parts}
        whole = next(numbers)
        resources += [
            _mesh_object(number, part.name, [part], colours, bases) for number, part in parts.items()
        ]
        resources.append(_whole_object(whole, model, parts))
        items += [_item_element(whole, move) for move in moves]
        settings.append(_bambu_settings(whole, model, parts, colours))
    return {
        "3D/3dmodel.model": _model_element({"Application": "dicefab"}, resources, items),
        "Metadata/model_settings.config": _element("config", settings),
    }


def _whole_object(number: int, model: Model, parts: dict[int, Part]) -> str:
    """Return the XML of a model whose components are the objects numbered in `parts`."""
    components = "".join(f'<component objectid="{part}"/>' for part in parts)
    return (
        f'<object id="{number}" name={_quoted(model.name)} type="model">'
        f"<components>{components}</components></object>\n"
    )


def _bambu_settings(number: int, model: Model, parts: dict[int, Part], colours: list[str]) -> str:
    """Return the XML that makes a model solid in Bambu Studio, and gives each part its name and extruder."""

    def described(name: str, colour: str, **more: str) -> str:
        settings = {"name": name, "extruder": str(colours.index(colour) + 1), **more}
        return "".join(f'<metadata key="{key}" value={_quoted(value)}/>' for key, value in settings.items())

    listed = "".join(
        f'<part id="{part_id}" subtype="normal_part">{described(part.name, part.colour)}</part>\n'
        for part_id, part in parts.items()
    )
    # The object has a filament too, since that of an only part is thrown away.
    own = described(model.name, model.parts[0].colour, **_SOLID_IN_BAMBU)
    return f'<object id="{number}">{own}\n{listed}</object>\n'


def _solid_ranges(plate: Plate) -> dict[str, str]:
    """Return the file that gives each model one solid height range, for Bambu Studio and OrcaSlicer.

    An import drops an object's settings but keeps its ranges. Both crash on a range with no layer height.
    """
    ranges = []
    for place, (model, moves) in enumerate(plate.items(), 1):
        if height := model.layer_height:
            settings = {"extruder": "0", "layer_height": f"{height:g}", **_SOLID_IN_BAMBU}
            options = "".join(f'<option opt_key="{key}">{value}</option>' for key, value in settings.items())
            top = model.corners[1, 2] + moves[0][2] + height
            ranges.append(
                f'<object id="{place}"><range min_z="0" max_z="{top:.3f}">{options}</range></object>\n'
            )
    return {"Metadata/layer_config_ranges.xml": _element("objects", ranges)} if ranges else {}


def _element(tag: str, children: Sequence[str]) -> str:
    return f"<{tag}>\n{''.join(children)}</{tag}>\n"


def _archive(files: dict[str, str]) -> bytes:
    """Return the zip of a 3MF, given the XML of its model and its slicer settings by path."""
    entries = {"[Content_Types].xml": _CONTENT_TYPES, "_rels/.rels": _RELATIONSHIPS, **files}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as package:
        for name, text in entries.items():
            package.writestr(zipfile.ZipInfo(name), _XML + text, zipfile.ZIP_DEFLATED, 4)  # undated
    return packed.getvalue()


def _model_element(metadata: dict[str, str], resources: Sequence[str], items: Sequence[str]) -> str:
    """Return the XML of a whole 3MF model, in millimetres."""
    entries = "".join(f'<metadata name="{name}">{value}</metadata>\n' for name, value in metadata.items())
    return (
        f'<model unit="millimeter" xml:lang="en" {_NAMESPACES}>\n{entries}'
        f"{_element('resources', resources)}{_element('build', items)}</model>\n"
    )


def _materials_element(plate: Plate) -> str:
    """Return the XML that lists the plate's materials, each with its name and its colour."""
    bases = "".join(
        f'<base name={_quoted(name)} displaycolor="{colour.upper()}FF"/>'
        for (colour, _), name in _base_materials(plate).items()
    )
    return f'<basematerials id="{_MATERIALS_ID}">{bases}</basematerials>\n'


def _mesh_object(
    number: int, name: str, parts: Sequence[Part], colours: list[str], bases: list[tuple[str, str]]
) -> str:
    """Return the XML of the parts as one mesh with Cura's settings, and each triangle in one of `bases`."""
    metadata = (
        f'<metadatagroup><metadata name="cura:extruder_nr">{colours.index(parts[0].colour)}</metadata>'
        '<metadata name="cura:infill_sparse_density">100</metadata></metadatagroup>'
    )
    vertices, triangles, start = [], [], 0
    for part in parts:
        points, corners = part.mesh
        vertices.append(
            '<vertex x="%.9g" y="%.9g" z="%.9g"/>\n' * len(points) % tuple(points.ravel().tolist())
        )
        rows = np.column_stack(
            [corners + start, np.full(len(corners), bases.index((part.colour, part.material)))]
        )
        for colour, places in part.painted.items():
            rows[places, 3] = bases.index((colour, part.material))
        if len(parts) > 1 or part.painted:
            triangle = f'<triangle v1="%d" v2="%d" v3="%d" pid="{_MATERIALS_ID}" p1="%d"/>\n'
        else:
            triangle, rows = '<triangle v1="%d" v2="%d" v3="%d"/>\n', rows[:, :3]
        triangles.append(triangle * len(rows) % tuple(rows.ravel().tolist()))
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
