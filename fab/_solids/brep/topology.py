"""The CAD kernel's vertices, wires, faces and solids, put together by hand."""

from collections.abc import Sequence
from typing import Any

from OCP.BRep import BRep_Builder, BRep_Tool
from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeEdge, BRepBuilderAPI_MakeVertex
from OCP.BRepLib import BRepLib
from OCP.Geom import Geom_Plane
from OCP.gp import gp_Dir, gp_Pnt
from OCP.TopAbs import TopAbs_EDGE
from OCP.TopExp import TopExp_Explorer
from OCP.TopoDS import TopoDS, TopoDS_Face, TopoDS_Shell, TopoDS_Solid, TopoDS_Wire

from fab._base.arrays import Floats

TOLERANCE = 1e-7
_BUILDER = BRep_Builder()


class Wireframe:
    """Straight edges between numbered points, each shared by the two faces that meet on it."""

    def __init__(self, points: Floats, tolerance: float = TOLERANCE) -> None:
        self._corners, self._tolerance = [vertex_at(point) for point in points], tolerance
        self._edges: dict[tuple[int, int], Any] = {}

    def wire(self, loop: Sequence[int]) -> Any:
        return wire_of([self._edge(*side) for side in zip(loop, [*loop[1:], loop[0]], strict=True)])

    def _edge(self, start: int, end: int) -> Any:
        if start > end:
            return self._edge(end, start).Reversed()
        if (start, end) not in self._edges:
            edge = BRepBuilderAPI_MakeEdge(self._corners[start], self._corners[end]).Edge()
            for corner in (start, end):
                _BUILDER.UpdateVertex(self._corners[corner], self._tolerance)
            _BUILDER.UpdateEdge(edge, self._tolerance)
            self._edges[start, end] = edge
        return self._edges[start, end]


def vertex_at(point: Floats) -> Any:
    return BRepBuilderAPI_MakeVertex(gp_Pnt(*point.tolist())).Vertex()


def wire_of(edges: list[Any], closed: bool = True) -> Any:
    wire = TopoDS_Wire()
    _BUILDER.MakeWire(wire)
    for edge in edges:
        _BUILDER.Add(wire, edge)
    wire.Closed(closed)
    return wire


def plane_face(point: Floats, normal: Floats, wires: list[Any]) -> Any:
    face = TopoDS_Face()
    _BUILDER.MakeFace(face, Geom_Plane(gp_Pnt(*point), gp_Dir(*normal)), TOLERANCE)
    for wire in wires:
        _BUILDER.Add(face, wire)
    for edge in children(face, TopAbs_EDGE):  # or each check would project it on the plane afresh
        BRepLib.BuildPCurveForEdgeOnPlane_s(TopoDS.Edge_s(edge), face)
    return face


def solid_of(faces: list[Any]) -> Any:
    shell, solid = TopoDS_Shell(), TopoDS_Solid()
    _BUILDER.MakeShell(shell)
    for face in faces:
        _BUILDER.Add(shell, face)
    shell.Closed(BRep_Tool.IsClosed_s(shell))
    _BUILDER.MakeSolid(solid)
    _BUILDER.Add(solid, shell)
    return solid


def children(shape: Any, kind: Any) -> list[Any]:
    explorer, found = TopExp_Explorer(shape, kind), []
    while explorer.More():
        found.append(explorer.Current())
        explorer.Next()
    return found
