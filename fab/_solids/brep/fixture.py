"""A fixture as a B-rep. Import it only in a worker: it loads the CAD kernel."""

from typing import Any

import numpy as np
from OCP.BRepAlgoAPI import BRepAlgoAPI_Cut
from OCP.BRepCheck import BRepCheck_Analyzer
from OCP.BRepPrimAPI import BRepPrimAPI_MakeBox, BRepPrimAPI_MakeCylinder, BRepPrimAPI_MakePrism
from OCP.gp import gp_Ax2, gp_Dir, gp_Pnt, gp_Vec
from OCP.TopAbs import TopAbs_SOLID

from fab._base.errors import InputError
from fab._solids.brep.parts import BrepPart
from fab._solids.brep.step import step_bytes
from fab._solids.brep.topology import Wireframe, children, plane_face, solid_of, volume_and_centroid
from fab._solids.fixture import JAW_GAP, Fixture, fixture_solid

_VOLUME_TOLERANCE = 2e-3  # the mesh's holes are polygons


def fixture_step(fixture: Fixture) -> bytes:
    """Return a fixture as the content of a STEP file."""
    return step_bytes("fixture", [BrepPart("fixture", _block(fixture))])


def jaws_step(fixture: Fixture) -> bytes:
    """Return the fixture as a STEP file of two soft jaws, parted at Y0 with a gap for the vice to close."""
    width, _, height = fixture.size
    gap = BRepPrimAPI_MakeBox(
        gp_Pnt(-width, -JAW_GAP / 2, fixture.bottom - height), 2 * width, JAW_GAP, 3 * height
    )
    parted = BRepAlgoAPI_Cut(_block(fixture), gap.Shape()).Shape()
    jaws = sorted(children(parted, TopAbs_SOLID), key=lambda jaw: volume_and_centroid(jaw)[1][1])  # by Y
    names = (
        ["front jaw", "back jaw"] if len(jaws) == 2 else [f"jaw {place + 1}" for place in range(len(jaws))]
    )
    return step_bytes("soft jaws", [BrepPart(name, jaw) for name, jaw in zip(names, jaws, strict=True)])


def _block(fixture: Fixture) -> Any:
    """Return the fixture as one solid, or refuse it if its volume disagrees with its mesh's."""
    width, depth, height = fixture.size
    solid = BRepPrimAPI_MakeBox(gp_Pnt(-width / 2, -depth / 2, fixture.bottom), width, depth, height).Shape()
    holes = [
        BRepPrimAPI_MakeCylinder(gp_Ax2(gp_Pnt(x, y, bottom), gp_Dir(0, 0, 1)), radius, -bottom).Shape()
        for x, y, radius, bottom in fixture.all_holes
    ]
    for hollow in (_socket(fixture), _arrow(fixture), *holes):
        solid = BRepAlgoAPI_Cut(solid, hollow).Shape()
    volume, _ = volume_and_centroid(solid)
    error = abs(volume / fixture_solid(fixture).volume() - 1)
    if not BRepCheck_Analyzer(solid).IsValid() or error > _VOLUME_TOLERANCE:
        raise InputError(
            "the CAD kernel could not make a sound fixture. Change <<fixture_clearance>> a little, "
            "or leave out the step format."
        )
    return children(solid, TopAbs_SOLID)[0]


def _socket(fixture: Fixture) -> Any:
    """Return the space that the blank sits in, as a solid."""
    socket = fixture.socket
    edges = Wireframe(socket.vertices, tolerance=1e-6)
    sides = zip(socket.faces, socket.normals, strict=True)
    return solid_of(
        [plane_face(socket.vertices[face[0]], normal, [edges.wire(face)]) for face, normal in sides if face]
    )


def _arrow(fixture: Fixture) -> Any:
    """Return the sunken arrow that marks the back, as a solid."""
    corners, floor = fixture.arrow
    points = np.column_stack([corners, np.full(len(corners), floor)])
    normal = np.cross(points - points[0], np.roll(points, -1, axis=0) - points[0]).sum(axis=0)
    bottom = plane_face(points[0], normal, [Wireframe(points).wire(range(len(points)))])
    return BRepPrimAPI_MakePrism(bottom, gp_Vec(0, 0, -floor)).Shape()
