"""The CAD kernel's vertices, wires, faces and solids, put together by hand."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from OCP.BRep import BRep_Builder, BRep_Tool
from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeEdge, BRepBuilderAPI_MakeVertex, BRepBuilderAPI_Transform
from OCP.BRepGProp import BRepGProp
from OCP.BRepLib import BRepLib
from OCP.GC import GC_MakeArcOfCircle
from OCP.Geom import Geom_Plane, Geom_SphericalSurface
from OCP.gp import gp_Ax3, gp_Dir, gp_Pnt, gp_Trsf
from OCP.GProp import GProp_GProps
from OCP.ShapeFix import ShapeFix_Edge
from OCP.TopAbs import TopAbs_EDGE, TopAbs_SHAPE
from OCP.TopExp import TopExp_Explorer
from OCP.TopoDS import TopoDS, TopoDS_Compound, TopoDS_Face, TopoDS_Shell, TopoDS_Solid, TopoDS_Wire

from fab._base.arrays import Floats

TOLERANCE = 1e-7
_BUILDER = BRep_Builder()


class Wireframe:
    """Straight edges between numbered points, each shared by the two faces that meet on it."""

    def __init__(self, points: Floats, tolerance: float = TOLERANCE) -> None:
        self._corners, self._tolerance = [vertex_at(point) for point in points], tolerance
        self._edges: dict[tuple[int, int], Any] = {}

    def wire(self, loop: Sequence[int]) -> Any:
        """Return the closed wire through the points of these indices."""
        return wire_of([self._edge(*side) for side in zip(loop, [*loop[1:], loop[0]], strict=True)])

    def _edge(self, start: int, end: int) -> Any:
        """Return the edge from one point to another, made only once for both of its directions."""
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


def arc_edge(start: Any, through: Floats, end: Any) -> Any:
    """Return the circular edge from one vertex to another that passes `through` a point (3,)."""
    arc = GC_MakeArcOfCircle(
        BRep_Tool.Pnt_s(TopoDS.Vertex_s(start)), gp_Pnt(*through), BRep_Tool.Pnt_s(TopoDS.Vertex_s(end))
    )
    return BRepBuilderAPI_MakeEdge(arc.Value(), TopoDS.Vertex_s(start), TopoDS.Vertex_s(end)).Edge()


def wire_of(edges: list[Any]) -> Any:
    """Return the closed wire of these edges, which must share their vertices."""
    wire = TopoDS_Wire()
    _BUILDER.MakeWire(wire)
    for edge in edges:
        _BUILDER.Add(wire, edge)
    wire.Closed(True)
    return wire


def plane_face(point: Floats, normal: Floats, wires: list[Any]) -> Any:
    """Return the face in this plane that lies within the first wire and outside the others."""
    face = TopoDS_Face()
    _BUILDER.MakeFace(face, Geom_Plane(gp_Pnt(*point), gp_Dir(*normal)), TOLERANCE)
    for wire in wires:
        _BUILDER.Add(face, wire)
    for edge in children(face, TopAbs_EDGE):  # or each check would project it on the plane afresh
        BRepLib.BuildPCurveForEdgeOnPlane_s(TopoDS.Edge_s(edge), face)
    return face


def ball_face(centre: Floats, radius: float, pole: Floats, seam: Floats, wire: Any, is_convex: bool) -> Any:
    """Return the part of a ball within `wire`, which runs anticlockwise seen from outside the solid.

    `pole` and `seam` are directions from the centre, at right angles.
    """
    face, axes = TopoDS_Face(), gp_Ax3(gp_Pnt(*centre), gp_Dir(*pole), gp_Dir(*seam))
    _BUILDER.MakeFace(face, Geom_SphericalSurface(axes, radius), TOLERANCE)
    _BUILDER.Add(face, wire if is_convex else wire.Reversed())
    fix = ShapeFix_Edge()
    for edge in map(TopoDS.Edge_s, children(face, TopAbs_EDGE)):
        fix.FixAddPCurve(edge, face, False, TOLERANCE)
        fix.FixSameParameter(edge, face)
    return face if is_convex else face.Reversed()


def solid_of(faces: list[Any]) -> Any:
    """Return the solid that these faces enclose. They must share their edges, and look outward."""
    shell, solid = TopoDS_Shell(), TopoDS_Solid()
    _BUILDER.MakeShell(shell)
    for face in faces:
        _BUILDER.Add(shell, face)
    shell.Closed(BRep_Tool.IsClosed_s(shell))
    _BUILDER.MakeSolid(solid)
    _BUILDER.Add(solid, shell)
    return solid


def compound_of(shapes: list[Any]) -> Any:
    """Return these shapes as one, without joining them."""
    compound = TopoDS_Compound()
    _BUILDER.MakeCompound(compound)
    for shape in shapes:
        _BUILDER.Add(compound, shape)
    return compound


def children(shape: Any, kind: Any, outside: Any = TopAbs_SHAPE) -> list[Any]:
    """Return a shape's parts of one `kind`, but none that belongs to a part of the kind `outside`."""
    explorer, found = TopExp_Explorer(shape, kind, outside), []
    while explorer.More():
        found.append(explorer.Current())
        explorer.Next()
    return found


def volume_and_centroid(solid: Any) -> tuple[float, Floats]:
    """Return a solid's volume in mm3, and its centroid (3,)."""
    properties = GProp_GProps()
    BRepGProp.VolumeProperties_s(solid, properties)
    return properties.Mass(), np.array(properties.CentreOfMass().Coord())


def moved_copy(shape: Any, rotation: Floats, shift: Floats) -> Any:
    """Copy a shape, turned by `rotation` (3, 3) and then moved by `shift` (3,) mm.

    The result's `Shape()` is the copy, and its `ModifiedShape(face)` is the copy of one of the faces.
    """
    motion = gp_Trsf()
    motion.SetValues(*(number for row, by in zip(rotation, shift, strict=True) for number in (*row, by)))
    return BRepBuilderAPI_Transform(shape, motion, True)
