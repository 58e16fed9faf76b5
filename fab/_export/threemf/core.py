"""The standard 3MF elements and archive, which every form shares."""

import io
import re
import zipfile
from collections.abc import Sequence
from xml.sax.saxutils import quoteattr

from fab._base.arrays import Vector
from fab._export.threemf.models import Part, Placed, base_materials

_MATERIALS_ID = 1
FIRST_OBJECT_ID = _MATERIALS_ID + 1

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


def archive(model: str, settings_path: str, settings: Sequence[str]) -> bytes:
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


def model_element(
    namespace: str, metadata: dict[str, str], resources: Sequence[str], items: Sequence[str]
) -> str:
    entries = "".join(f'<metadata name="{name}">{value}</metadata>\n' for name, value in metadata.items())
    return (
        '<model unit="millimeter" xml:lang="en" '
        f'xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" {namespace}>\n{entries}'
        f"<resources>\n{''.join(resources)}</resources>\n<build>{''.join(items)}</build>\n</model>\n"
    )


def materials(placed: Placed) -> str:
    bases = "".join(
        f'<base name={quoted(name)} displaycolor="{colour.upper()}FF"/>'
        for (colour, _), name in base_materials(placed).items()
    )
    return f'<basematerials id="{_MATERIALS_ID}">{bases}</basematerials>\n'


def mesh_object(
    number: int, name: str, parts: Sequence[Part], bases: list[tuple[str, str]], metadata: str = ""
) -> str:
    """The parts one after another in one mesh, each triangle in its part's entry of `bases`."""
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
        f'<object id="{number}" name={quoted(name)} type="model" pid="{_MATERIALS_ID}" '
        f'pindex="{bases.index((parts[0].colour, parts[0].material))}">{metadata}<mesh>\n'
        f"<vertices>\n{''.join(vertices)}</vertices>\n"
        f"<triangles>\n{''.join(triangles)}</triangles>\n</mesh></object>\n"
    )


def item(number: int, move: Vector) -> str:
    x, y, z = move
    return f'<item objectid="{number}" transform="1 0 0 0 1 0 0 0 1 {x:.6f} {y:.6f} {z:.6f}"/>'


def quoted(text: str) -> str:
    """An attribute's value with its quotes. lib3mf refuses the `&#x27;` that `html.escape` would write."""
    return quoteattr(re.sub(r"[\x00-\x1f]", " ", text))
