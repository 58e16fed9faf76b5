"""The bodies of a STEP file, through Open CASCADE. Call `require_cad` first, and read only in a worker."""

import io
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from OCP.Bnd import Bnd_Box
from OCP.BRep import BRep_Tool
from OCP.BRepBndLib import BRepBndLib
from OCP.BRepBuilderAPI import BRepBuilderAPI_Sewing
from OCP.BRepMesh import BRepMesh_IncrementalMesh
from OCP.BRepTools import BRepTools
from OCP.IFSelect import IFSelect_RetDone
from OCP.Interface import Interface_Static
from OCP.STEPCAFControl import STEPCAFControl_Reader
from OCP.TCollection import TCollection_ExtendedString
from OCP.TDataStd import TDataStd_Name
from OCP.TDF import TDF_Label, TDF_LabelSequence
from OCP.TDocStd import TDocStd_Document
from OCP.TopAbs import TopAbs_FACE, TopAbs_REVERSED, TopAbs_SHELL, TopAbs_SOLID
from OCP.TopLoc import TopLoc_Location
from OCP.TopoDS import TopoDS
from OCP.XCAFDoc import XCAFDoc_ColorTool, XCAFDoc_DocumentTool, XCAFDoc_ShapeTool

from fab._base.arrays import Mesh
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._base.wording import count_with_noun
from fab._measure.models.parts import (
    ModelPart,
    check_part_count,
    check_triangle_count,
    printable_names,
)
from fab._measure.models.shells import joined
from fab._solids.brep.topology import children

_DEVIATION = 1e-4  # of a solid's width; moves a die's centroid by about 0.1 um
_ANGLE = 0.3
_SEAM = 1e-3  # mm between surfaces that are sewn together
_NO_MESH = Mesh(np.empty((0, 3)), np.empty((0, 3), dtype=np.int64))
_KERNEL_NAME = re.compile(r"Open CASCADE STEP translator.*|SOLID|SHELL|FACE|COMPOUND|NONE|=>.*")
_SOLID_ENTITY = re.compile(rb"=\s*(?:MANIFOLD_SOLID_BREP|BREP_WITH_VOIDS|FACETED_BREP)\s*\(")


class _StepBody(NamedTuple):
    """A solid or a surface, and where its assembly puts it."""

    shape: Any
    location: Any
    names: tuple[str, ...]
    is_hidden: bool


def meshed_bodies(data: bytes) -> tuple[list[ModelPart], list[Finding]]:
    """Mesh each visible body of a STEP file, in mm, and report those that are hidden or could not be read."""
    reader, document = STEPCAFControl_Reader(), TDocStd_Document(TCollection_ExtendedString("XmlXCAF"))
    Interface_Static.SetIVal_s("read.stepcaf.subshapes.name", 1)
    Interface_Static.SetCVal_s("read.step.tessellated", "OnNoBRep")  # a stored mesh may be only a preview
    if reader.ReadStream("die", io.BytesIO(data)) != IFSelect_RetDone or not reader.Transfer(document):
        raise InputError("it is damaged, cut short or holds no solid. Export it again, or as an STL.")
    roots, bodies = TDF_LabelSequence(), []
    XCAFDoc_DocumentTool.ShapeTool_s(document.Main()).GetFreeShapes(roots)
    for body in (body for root in roots for body in _bodies_under(root, TopLoc_Location(), "", False)):
        bodies.append(body)
        check_part_count(len(bodies))
    parts, triangles = [], 0
    for body in bodies:
        if not body.is_hidden:
            parts.append(ModelPart(mesh_of(body.shape.Moved(body.location, False)), body.names))
            check_triangle_count(triangles := triangles + len(parts[-1].mesh.triangles))
    if bodies and not parts:
        raise InputError("all its bodies are hidden. Show the die in your CAD program, and export it again.")
    return parts, _findings(bodies, len(_SOLID_ENTITY.findall(data)))


def _findings(bodies: list[_StepBody], solids_in_file: int) -> list[Finding]:
    """Report the hidden bodies, and any of the file's solids that the kernel did not return."""
    found = []
    if hidden := [body for body in bodies if body.is_hidden]:
        names = ", ".join(list(dict.fromkeys(body.names[-1] for body in hidden if body.names))[:10])
        message = f"left out, as hidden in the file: {count_with_noun(len(hidden), 'part')}"
        found.append(Finding("left-out", "info", f"{message} ({names})." if names else f"{message}."))
    distinct = {hash(body.shape.Located(TopLoc_Location())) for body in bodies}
    if (lost := solids_in_file - len(distinct)) > 0:
        message = (
            f"{count_with_noun(lost, 'solid')} could not be read, and may be part of a die. Export it again."
        )
        found.append(Finding("unread", "warning", message))
    return found


def _bodies_under(label: Any, location: Any, name: str, is_hidden: bool) -> Iterator[_StepBody]:
    """Yield the bodies under one node of the assembly. `name` is that of the nearest named node above."""
    name, is_hidden = _name_of(label) or name, is_hidden or _is_hidden(label)
    inner, target = TDF_LabelSequence(), TDF_Label()
    if XCAFDoc_ShapeTool.GetReferredShape_s(label, target):
        placed = location.Multiplied(XCAFDoc_ShapeTool.GetLocation_s(label))
        yield from _bodies_under(target, placed, name, is_hidden)
        return
    if XCAFDoc_ShapeTool.GetComponents_s(label, inner):
        for component in inner:
            yield from _bodies_under(component, location, name, is_hidden)
        return
    whole = XCAFDoc_ShapeTool.GetShape_s(label)
    XCAFDoc_ShapeTool.GetSubShapes_s(label, inner)
    labels = {hash(XCAFDoc_ShapeTool.GetShape_s(each)): each for each in inner}
    hidden = {key for key, each in labels.items() if _is_hidden(each)}
    surfaces = [*children(whole, TopAbs_SHELL, TopAbs_SOLID), *children(whole, TopAbs_FACE, TopAbs_SHELL)]
    open_surfaces = [each for each in surfaces if hash(each) not in hidden and not _is_closed(each)]
    for shape in (*children(whole, TopAbs_SOLID), *(each for each in surfaces if each not in open_surfaces)):
        names = printable_names(name, _name_of(labels[hash(shape)]) if hash(shape) in labels else "")
        yield _StepBody(shape, location, names, is_hidden or hash(shape) in hidden)
    if open_surfaces:  # unless they are sewn, their meshes do not meet along curved edges
        sewing = BRepBuilderAPI_Sewing(_SEAM)
        for surface in open_surfaces:
            sewing.Add(surface)
        sewing.Perform()
        yield _StepBody(sewing.SewedShape(), location, printable_names(name), is_hidden)


def _is_closed(surface: Any) -> bool:
    return bool(surface.ShapeType() == TopAbs_SHELL and BRep_Tool.IsClosed_s(surface))


def _name_of(label: Any) -> str:
    """Return a node's name, or "" if the kernel made it up or the node only refers to a part."""
    found = TDataStd_Name()
    if XCAFDoc_ShapeTool.IsReference_s(label) or not label.IsAttribute(TDataStd_Name.GetID_s()):
        return ""
    label.FindAttribute(TDataStd_Name.GetID_s(), found)
    name = str(found.Get().ToExtString())
    return "" if _KERNEL_NAME.fullmatch(name) else name


def _is_hidden(label: Any) -> bool:
    """Whether a node is hidden, by itself or by being only on hidden layers."""
    tool, layers = XCAFDoc_DocumentTool.LayerTool_s(label), TDF_LabelSequence()
    is_on_hidden_layers = tool.GetLayers(label, layers) and not any(tool.IsVisible(each) for each in layers)
    return bool(is_on_hidden_layers or not XCAFDoc_ColorTool.IsVisible_s(label))


def mesh_of(shape: Any) -> Mesh:
    """Mesh a solid or a surface afresh, with its faces welded together."""
    BRepTools.Clean_s(shape)  # drops any stored mesh of a face that has a true surface
    box = Bnd_Box()
    BRepBndLib.Add_s(shape, box)
    deviation = _DEVIATION * box.SquareExtent() ** 0.5
    BRepMesh_IncrementalMesh(shape, deviation, False, _ANGLE, True)  # on all cores
    faces = [_face_mesh(TopoDS.Face_s(face)) for face in children(shape, TopAbs_FACE)]
    points, corners = joined(faces) if any(len(face.triangles) for face in faces) else _NO_MESH
    # Each face comes with its own copy of its edges.
    vertices, index = np.unique(points, axis=0, return_inverse=True)
    return Mesh(vertices, index.ravel()[corners])


def _face_mesh(face: Any) -> Mesh:
    """Return a face's triangles. One that cannot be meshed has none, which is later reported as a leak."""
    location = TopLoc_Location()
    if (mesh := BRep_Tool.Triangulation_s(face, location)) is None:
        return _NO_MESH
    move = location.Transformation()
    points = [mesh.Node(number + 1).Transformed(move).Coord() for number in range(mesh.NbNodes())]
    corners = np.array([mesh.Triangle(number + 1).Get() for number in range(mesh.NbTriangles())], np.int64)
    is_turned = (face.Orientation() == TopAbs_REVERSED) != move.IsNegative()
    return Mesh(np.reshape(points, (-1, 3)), corners.reshape(-1, 3)[:, :: -1 if is_turned else 1] - 1)
