"""A fixture as a B-rep. Import it only in a worker: it loads the CAD kernel."""

import cadquery as cq

from fab._base.errors import InputError
from fab._solids.brep.parts import BrepPart
from fab._solids.brep.step import step_bytes
from fab._solids.fixture import JAW_GAP, Fixture, fixture_solid

_VOLUME_TOLERANCE = 2e-3  # the mesh's holes are polygons


def fixture_step(fixture: Fixture) -> bytes:
    """Return a fixture as the content of a STEP file."""
    return step_bytes("fixture", [BrepPart("fixture", _block(fixture).wrapped)])


def jaws_step(fixture: Fixture) -> bytes:
    """Return the fixture as a STEP file of two soft jaws, parted at Y0 with a gap for the vice to close."""
    width, _, height = fixture.size
    gap = cq.Solid.makeBox(2 * width, JAW_GAP, 3 * height, (-width, -JAW_GAP / 2, fixture.bottom - height))
    jaws = sorted(_block(fixture).cut(gap).Solids(), key=lambda jaw: jaw.Center().y)
    names = (
        ["front jaw", "back jaw"] if len(jaws) == 2 else [f"jaw {place + 1}" for place in range(len(jaws))]
    )
    return step_bytes(
        "soft jaws", [BrepPart(name, jaw.wrapped) for name, jaw in zip(names, jaws, strict=True)]
    )


def _block(fixture: Fixture) -> cq.Solid:
    """Return the fixture as one solid, or refuse it if its volume disagrees with its mesh's."""
    width, depth, height = fixture.size
    socket = fixture.socket
    sides = [_face(socket.vertices[list(face)].tolist()) for face in socket.faces if face]
    holes = [
        cq.Solid.makeCylinder(radius, -bottom, (x, y, bottom)) for x, y, radius, bottom in fixture.all_holes
    ]
    corners, floor = fixture.arrow
    arrow = cq.Solid.extrudeLinear(_face([[x, y, floor] for x, y in corners.tolist()]), (0, 0, -floor))
    block = cq.Solid.makeBox(width, depth, height, (-width / 2, -depth / 2, fixture.bottom))
    solid = block.cut(cq.Solid.makeSolid(cq.Shell.makeShell(sides)), arrow)
    for hole in holes:
        solid = solid.cut(hole)
    if not solid.isValid() or abs(solid.Volume() / fixture_solid(fixture).volume() - 1) > _VOLUME_TOLERANCE:
        raise InputError(
            "the CAD kernel could not make a sound fixture. Change <<fixture_clearance>> a little, "
            "or leave out the step format."
        )
    return solid.Solids()[0]


def _face(corners: list[list[float]]) -> cq.Face:
    return cq.Face.makeFromWires(cq.Wire.makePolygon([cq.Vector(*corner) for corner in corners], close=True))
