"""A die's description as a B-rep with true planes and curves. Import only after `require_cad`.

The description has already proved that nothing collides, so the faces are joined edge to edge.
Booleans would take many times as long to find the same solid.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeAlias, assert_never

import numpy as np
from OCP.BRepAdaptor import BRepAdaptor_Surface
from OCP.BRepAlgoAPI import BRepAlgoAPI_Cut
from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeEdge
from OCP.BRepCheck import BRepCheck_Analyzer
from OCP.BRepOffset import BRepOffset_Skin
from OCP.BRepOffsetAPI import BRepOffsetAPI_MakeOffsetShape
from OCP.BRepPrimAPI import BRepPrimAPI_MakeCylinder, BRepPrimAPI_MakePrism
from OCP.BRepTools import BRepTools
from OCP.Geom import Geom_BezierCurve
from OCP.GeomAbs import GeomAbs_Arc, GeomAbs_Plane
from OCP.gp import gp_Ax2, gp_Circ, gp_Dir, gp_Pnt, gp_Vec
from OCP.TColgp import TColgp_Array1OfPnt
from OCP.TopAbs import TopAbs_EDGE, TopAbs_FACE, TopAbs_SOLID, TopAbs_VERTEX
from OCP.TopoDS import TopoDS
from shapely import Point, Polygon

from fab._base.arrays import Floats, Mesh, unit
from fab._base.errors import InputError
from fab._die.die import Die
from fab._die.regions import Dome, Flat, Region, Round, Vee, Wrapped
from fab._mass.moments import Moments
from fab._outline.arcs import arc_middle, arc_parts
from fab._outline.contours import Contour, flatten, polyline, sample, straight
from fab._outline.curve_booleans import curved_parts, straight_parts
from fab._outline.outline import Outline
from fab._shapes.frame import Frame
from fab._shapes.polytope import Polytope
from fab._solids.brep.topology import (
    TOLERANCE,
    Wireframe,
    arc_edge,
    ball_face,
    children,
    plane_face,
    solid_of,
    vertex_at,
    volume_and_centroid,
    wire_of,
)
from fab._solids.mesh.planes import border_loops, has_crossed_border, plane_faces
from fab._solids.mesh.sloping import sloping_surface
from fab._solids.mesh.soundness import check_mass

_SHORTEST_EDGE = 0.012  # mm; CAD programs fail to fillet or offset a face with shorter ones
_COARSE_ARCS, _FINE_ARCS = 0.006, 0.0015  # mm off an outline; the finer are tried if the mass disagrees
_FACET_TOLERANCE = 1e-5  # mm; the triangles of one facet are coplanar only so nearly

_Loops: TypeAlias = list[tuple[Polygon, Any]]  # where a region meets its face: each area, and its wire


class DieBrep(NamedTuple):
    """A die's `solid`, those of its regions that take a fill, and the faces of its panels by their colour."""

    solid: Any
    marks: "list[Mark]"
    panels: dict[str, list[Any]]


class Mark(NamedTuple):
    """A region as part of a solid. `faces` are its walls and its floor or top, looking out of that solid.

    It meets the plane through `origin` along its `openings`, and leaves its `counters` standing within those.
    """

    region: Region
    faces: list[Any]
    origin: Floats
    normal: Floats
    openings: _Loops
    counters: _Loops


def die_brep(die: Die, scale: float, expected: Moments) -> DieBrep:
    """Return the die, enlarged by `scale`, as one valid solid whose mass agrees with `expected`.

    Its labels have true curves wherever that works, and polylines otherwise.
    """
    attempts = [(_FINE_ARCS, _SHORTEST_EDGE), (_FINE_ARCS, 0.0)]
    upright = (region for face in die.faces for region in face.regions if region.profile == Flat())
    if not all(region.outline.drawing for region in upright):  # only those are fitted with arcs
        attempts.insert(0, (_COARSE_ARCS, _SHORTEST_EDGE))
    for tolerance, shortest in attempts:
        builder = _ShellBuilder(scale, partial(_curved_contours, tolerance), shortest)
        with suppress(InputError):
            return _checked(builder.build(die), expected)
    return _checked(_ShellBuilder(scale, straight_parts, 0.0).build(die), expected)


def nested(outer: _Loops, inner: _Loops) -> tuple[list[list[Any]], list[Any]]:
    """Return each outer loop's wire with those of the inner loops that it is the smallest to hold; and the
    wires of the inner loops that none holds.
    """
    groups = [(area, [wire]) for area, wire in sorted(outer, key=lambda loop: loop[0].area)]
    left: list[Any] = []
    for area, wire in inner:
        point = Point(area.exterior.coords[0])
        next((wires for around, wires in groups if around.contains(point)), left).append(wire)
    return [wires for _, wires in groups], left


def _curved_contours(tolerance: float, outline: Outline) -> list[list[Contour]]:
    """Return each piece's outer and inner contours: its own curves, or else arcs within `tolerance` mm."""
    return curved_parts(outline) if outline.drawing else arc_parts(outline, tolerance)


def _checked(brep: DieBrep, expected: Moments) -> DieBrep:
    """Return the B-rep, or refuse it if the kernel finds it invalid or its mass is not as `expected`."""
    if not BRepCheck_Analyzer(brep.solid).IsValid():
        raise InputError("the CAD kernel finds this solid invalid. Use STL or 3MF, or another font.")
    check_mass(*volume_and_centroid(brep.solid), expected)
    return brep


class _ShellBuilder:
    """Collects the faces of one die, each looking outward, and joins them into a solid.

    `parts_of` gives an outline's contours. Leaning walls get no edge under `shortest` mm. A `height` is in mm
    above the finished face, before the enlargement by `scale`.
    """

    def __init__(
        self, scale: float, parts_of: Callable[[Outline], list[list[Contour]]], shortest: float
    ) -> None:
        self._shortest = shortest
        self._scale = scale
        self._parts_of = parts_of
        self._faces: list[Any] = []
        self._marks: list[Mark] = []
        self._panels: dict[str, list[Any]] = {}

    def build(self, die: Die) -> DieBrep:
        """Return the die as a solid, not yet checked."""
        core, radius = die.blank.body
        borders = {}
        for surface in _blank_faces(core.scaled(self._scale), radius * self._scale):
            index = _face_index(surface, die.shape.graph.directions)
            if index is None:
                self._faces.append(surface)
            else:
                borders[index] = BRepTools.OuterWire_s(surface)
        for index, face in enumerate(die.faces):
            self._add_face(die.regions_on(index), face.frame, die.blank.stock, borders[index])
        return DieBrep(self._with_cavity(solid_of(self._faces), die), self._marks, self._panels)

    def _with_cavity(self, solid: Any, die: Die) -> Any:
        """Return the solid less any cavity and drains, which may meet over an edge and so need booleans."""
        if not die.cavity:
            return solid
        core, radius = die.blank.grown(-die.cavity.wall)
        cuts = [solid_of(_blank_faces(core.scaled(self._scale), radius * self._scale))]
        for drain in die.cavity.drains:
            frame = die.faces[drain.face].frame
            axis = gp_Ax2(
                gp_Pnt(*self._in_die_frame(frame, np.array(drain.centre), -drain.depth)),
                gp_Dir(*frame.normal),
            )
            length = drain.depth + die.blank.stock + 0.05
            cuts.append(
                BRepPrimAPI_MakeCylinder(axis, drain.radius * self._scale, length * self._scale).Solid()
            )
        for cut in cuts:
            solid = BRepAlgoAPI_Cut(solid, cut).Shape()
        return next(iter(children(solid, TopAbs_SOLID)), solid)

    def _add_face(self, regions: Sequence[Region], frame: Frame, height: float, border: Any) -> None:
        """Add a face's regions, and the surface that they leave at `height` within the wire `border`."""
        all_holes: _Loops = []
        all_islands: _Loops = []
        panel: list[Any] = []  # the walls and the floor within any rim
        panel_ink = None
        for region in regions:
            first = len(self._faces)
            holes: _Loops = []
            islands: _Loops = []
            match region.profile:
                case Wrapped():
                    top, foot = self._add_walls(polyline(region.enclosed), frame, region.level, height)
                    panel, panel_ink = self._faces[first:], region.ink
                    self._add_plane(frame, region.level, [border, top.Reversed()])
                    border = foot
                case Flat():
                    holes, islands = self._add_prism(region, frame, height)
                case Dome() as dome:
                    holes = [(Polygon(region.outline.points), self._add_dome(region, dome, frame, height))]
                case Vee() as vee:
                    holes, islands = self._add_leaning_walls(region, vee, frame, height)
                case Round():
                    raise InputError(
                        "the grooves that a ball mill leaves cannot be made in STEP. Build the STEP "
                        "without <<tool>>.",
                        option="tool",
                    )
                case unknown:
                    assert_never(unknown)
            all_holes += holes
            all_islands += islands
            if region.takes_fill:
                origin = self._in_die_frame(frame, np.zeros(2), height)
                self._marks.append(Mark(region, self._faces[first:], origin, frame.normal, holes, islands))
        of_islands, outside = nested(all_islands, all_holes)  # art may lie within a counter
        for wires in (*of_islands, [border, *outside]):
            self._add_plane(frame, height, wires)
            panel.append(self._faces[-1])
        if panel_ink:
            self._panels.setdefault(panel_ink, []).extend(panel)

    def _add_prism(self, region: Region, frame: Frame, height: float) -> tuple[_Loops, _Loops]:
        """Add a region with upright walls. Return the holes that it makes in the face, and the islands."""
        holes: _Loops = []
        islands: _Loops = []
        for outer, *inner in self._parts_of(region.outline):
            openings, floors = zip(
                *(self._add_walls(c, frame, height, region.level) for c in (outer, *inner)), strict=True
            )
            self._add_plane(frame, region.level, list(floors))
            holes.append((Polygon(flatten(outer)), openings[0].Reversed()))
            islands += [
                (Polygon(flatten(c)), wire.Reversed()) for c, wire in zip(inner, openings[1:], strict=True)
            ]
        return holes, islands

    def _add_leaning_walls(
        self, region: Region, vee: Vee, frame: Frame, height: float
    ) -> tuple[_Loops, _Loops]:
        """Add a V-walled region, and return its holes and islands as `_add_prism` does.

        It is made from its mesh's facets, since the kernel's tapered sweep crashes on a 6.
        """
        local, triangles = _unfolded_surface(region, vee, height, self._shortest)
        points = frame.to_die(local * [1, 1, -1 if region.raised else 1]) * self._scale
        edges, triangles = Wireframe(points, _FACET_TOLERANCE), triangles[:, ::-1]
        for normal, loops in plane_faces(Mesh(points, triangles)):
            self._faces.append(plane_face(points[loops[0][0]], normal, list(map(edges.wire, loops))))
        holes: _Loops = []
        islands: _Loops = []
        for loop in border_loops(triangles) or ():
            ring, wire = Polygon(local[loop, :2]), edges.wire(loop[::-1])
            (holes if ring.exterior.is_ccw else islands).append((ring, wire))
        return holes, islands

    def _add_plane(self, frame: Frame, height: float, wires: list[Any]) -> None:
        """Add a level face at `height`, bounded by an outer wire and those of its holes."""
        self._faces.append(plane_face(self._in_die_frame(frame, np.zeros(2), height), frame.normal, wires))

    def _add_walls(self, contour: Contour, frame: Frame, start: float, end: float) -> tuple[Any, Any]:
        """Add the upright walls along a contour between two heights, and return its wires at both."""
        wire = self._wire(contour, frame, start)
        return wire, self._add_sweep(wire, frame, end - start)

    def _add_sweep(self, wire: Any, frame: Frame, rise: float) -> Any:
        """Add the walls that the wire sweeps along the face's normal, and return it at their far end."""
        sweep = BRepPrimAPI_MakePrism(wire, gp_Vec(*(frame.normal * rise * self._scale)))
        self._faces += [wall.Reversed() for wall in children(sweep.Shape(), TopAbs_FACE)]
        return sweep.LastShape()

    def _wire(self, contour: Contour, frame: Frame, height: float) -> Any:
        """Return a contour at `height` as a wire: one circle, or else lines, arcs and Bezier curves."""
        poles = self._in_die_frame(frame, contour, height)
        centre = poles[:, 0].mean(axis=0)
        radii = np.linalg.norm(self._in_die_frame(frame, sample([contour], 3), height) - centre, axis=1)
        if np.ptp(radii) < 2e-5 * radii.mean():
            axis = np.cross(poles[0, 0] - centre, poles[0, 1] - centre)
            return wire_of(
                [BRepBuilderAPI_MakeEdge(gp_Circ(gp_Ax2(gp_Pnt(*centre), gp_Dir(*axis)), radii.max())).Edge()]
            )
        corners = [vertex_at(point) for point in poles[:, 0]]
        edges = []
        for index, (segment, is_line) in enumerate(zip(poles.tolist(), straight(contour), strict=True)):
            ends = corners[index], corners[(index + 1) % len(corners)]
            if is_line:
                edges.append(BRepBuilderAPI_MakeEdge(*ends).Edge())
                continue
            if (middle := arc_middle(contour[index])) is not None:
                edges.append(arc_edge(ends[0], self._in_die_frame(frame, middle, height), ends[1]))
                continue
            points = TColgp_Array1OfPnt(1, 4)
            for number, pole in enumerate(segment, 1):
                points.SetValue(number, gp_Pnt(*pole))
            edges.append(BRepBuilderAPI_MakeEdge(Geom_BezierCurve(points), *ends, 0.0, 1.0).Edge())
        return wire_of(edges)

    def _add_dome(self, region: Region, dome: Dome, frame: Frame, surface: float) -> Any:
        """Add a pip or a dot, and return the wire of its opening.

        It is two halves of a ball, each with its poles and its seam well outside it. A pole within a
        face becomes a triangle of no area in other programs' meshes, which they report as a hole.
        """
        height, radius = dome.cap(region.depth)
        outward = 1 if region.raised else -1
        equator = outward * (region.depth - height)

        def at(x: float, y: float, level: float) -> Floats:
            return self._in_die_frame(frame, np.add(dome.centre, np.multiply((x, y), dome.radius)), level)

        south, north = vertex_at(at(0, -1, surface)), vertex_at(at(0, 1, surface))
        mouth = rim = wire_of(
            [arc_edge(south, at(1, 0, surface), north), arc_edge(north, at(-1, 0, surface), south)]
        )
        if abs(equator - surface) > 1e-5:
            rim = self._add_sweep(mouth, frame, equator - surface)
        halves = children(rim, TopAbs_EDGE)
        south, north = children(halves[0], TopAbs_VERTEX)
        meridian = arc_edge(north, at(0, 0, outward * region.depth), south)
        centre = at(0, 0, outward * (region.depth - radius))
        for way, edges in ((1, [halves[0], meridian]), (-1, [halves[1], meridian.Reversed()])):
            middle = unit(way * frame.rotation[:, 0] + outward * frame.normal)
            pole = np.cross(middle, frame.rotation[:, 1])
            self._faces.append(
                ball_face(centre, radius * self._scale, pole, -middle, wire_of(edges), region.raised)
            )
        return mouth.Reversed()

    def _in_die_frame(self, frame: Frame, points: Floats, height: float) -> Floats:
        """Return points (..., 2) of a face, raised to `height`, in the enlarged die's frame (..., 3)."""
        return (frame.to_die(points) + frame.normal * height) * self._scale


def _unfolded_surface(region: Region, vee: Vee, height: float, shortest: float) -> Mesh:
    """Return a region's `sloping_surface`, without its edges under `shortest` mm.

    If dropping those folds one of a flat tip's small facets, this region alone keeps some of them.
    """
    for share in (1, 2 / 3, 1 / 3):
        surface = sloping_surface(region.outline, region.depth, vee, height, share * shortest)
        if not vee.tip or not any(
            has_crossed_border(surface.vertices, face) for face in plane_faces(surface)
        ):
            break
    return surface


def _blank_faces(core: Polytope, radius: float) -> list[Any]:
    """Return the faces of a polytope, with its edges and corners rounded outward by `radius` mm."""
    edges = Wireframe(core.vertices)
    faces = [
        plane_face(normal * offset, normal, [edges.wire(face)])
        for normal, offset, face in zip(core.normals, core.offsets, core.faces, strict=True)
        if face
    ]
    if not radius:
        return faces
    rounded = BRepOffsetAPI_MakeOffsetShape()
    rounded.PerformByJoin(solid_of(faces), radius, TOLERANCE, BRepOffset_Skin, False, False, GeomAbs_Arc)
    return [TopoDS.Face_s(face) for face in children(rounded.Shape(), TopAbs_FACE)]


def _face_index(face: Any, normals: Floats) -> int | None:
    """Return which of the unit `normals` (F, 3) a kernel's face looks along; None if it is a finish."""
    surface = BRepAdaptor_Surface(face, False)
    if surface.GetType() != GeomAbs_Plane:
        return None
    axis = surface.Plane().Axis()
    normal = np.array(axis.Direction().Coord())
    cosines = normals @ unit(normal * (normal @ axis.Location().Coord()))
    return int(cosines.argmax()) if cosines.max() > 1 - 1e-9 else None
