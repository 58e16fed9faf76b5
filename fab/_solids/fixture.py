"""Blocks with sockets that hold blanks with one face level: one for a mill, several for a laser.

They are drawn in the frame of the face on top, so Z0 is on that face and +Y is its label's up.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import shapely
from manifold3d import Manifold

from fab._base.arrays import Floats
from fab._base.errors import InputError
from fab._base.wording import a_shape
from fab._die.blank import Blank
from fab._die.die import Die
from fab._shapes.convex_area import ConvexArea
from fab._shapes.polytope import Polytope, from_planes
from fab._shapes.shape import measures_text
from fab._solids.mesh.manifolds import prism, to_mesh, union

JAW_GAP = 1.0  # mm between soft jaws that hold a blank

_WALL = 5.0  # mm round each socket
_BASE = 3.0  # mm under it
_RELIEF = 0.8  # mm; a printer rounds inside corners, so the blank's corners stand in holes of this radius
_PUSH_OUT = 3.0  # mm; the largest radius of the hole under the blank
_ARROW = np.array([(-1.5, -4.0), (1.5, -4.0), (0.0, -0.8)])  # from the middle of the back edge
_ARROW_DEPTH = 0.6
_BOLT_HOLE, _BOLT_HEAD = 1.125, 2.0  # of the thread, which clears a metric cap screw
_BOLT_WALL = 1.0  # mm around a head
_SIZE_TOLERANCE = 0.05  # of the size; further off, it is another die
_END_TO_END = {"coin": "thickness", "prism": "length"}  # which does not follow such a blank's width


class Hole(NamedTuple):
    """An upright hole in a fixture, open at the top. Its `bottom` is a height in mm."""

    x: float
    y: float
    radius: float
    bottom: float


@dataclass(frozen=True, eq=False)
class Fixture:
    """A block with `count` sockets, `pitch` mm apart about X0 Y0, from the height `bottom` to `top`.

    `faces` are those that a socket brings to the top, and `clearance` is the gap in mm at each of its walls.
    The blank's edges may be rounded or chamfered off for `blunt_height` mm above its lowest point.
    """

    faces: tuple[int, ...]
    socket: Polytope
    holes: tuple[Hole, ...]
    clearance: float
    top: float
    bottom: float
    pitch: float
    blunt_height: float
    count: int = 1
    bolt: float = 0.0  # the thread's diameter

    @property
    def bolt_places(self) -> list[tuple[float, float]]:
        """The centres of the four bolts in mm, or none."""
        inset = self.pitch / 2 - _BOLT_HEAD * self.bolt / 2 - _BOLT_WALL
        return [(x * inset, y * inset) for x in (-1, 1) for y in (-1, 1)] if self.bolt else []

    @property
    def all_holes(self) -> list[Hole]:
        """Its `holes`, and those of the bolts, whose heads are sunk as far as the block allows."""
        floor = max(self.top - 1.1 * self.bolt, self.bottom + _BASE)
        sizes = ((_BOLT_HOLE * self.bolt / 2, self.bottom - 1), (_BOLT_HEAD * self.bolt / 2, floor))
        return [*self.holes, *(Hole(x, y, *size) for x, y in self.bolt_places for size in sizes)]

    def bolted(self, bolt: float) -> "Fixture":
        """Return the fixture made wide enough for a bolt at each corner, with a thread `bolt` mm across."""
        fixture = replace(self, bolt=bolt)
        socket = shapely.MultiPoint(self.socket.vertices[:, :2]).convex_hull
        least = _BOLT_HEAD * bolt / 2 + _BOLT_WALL + _RELIEF
        while bolt and shapely.distance(socket, shapely.points(fixture.bolt_places)).min() < least:
            fixture = replace(fixture, pitch=fixture.pitch + 2)
        return fixture

    @property
    def grid(self) -> tuple[int, int]:
        """The numbers of columns and of rows of sockets."""
        columns = math.ceil(math.sqrt(self.count))
        return columns, math.ceil(self.count / columns)

    @property
    def size(self) -> tuple[float, float, float]:
        """The block's width, depth and height in mm."""
        columns, rows = self.grid
        return columns * self.pitch, rows * self.pitch, self.top - self.bottom

    @property
    def centres(self) -> list[tuple[float, float]]:
        """The centre of each socket in mm, in reading order."""
        columns, rows = self.grid
        cells = (divmod(index, columns) for index in range(self.count))
        return [((x - (columns - 1) / 2) * self.pitch, ((rows - 1) / 2 - y) * self.pitch) for y, x in cells]

    @property
    def arrow(self) -> tuple[Floats, float]:
        """The corners and the floor of the sunken arrow that points along +Y."""
        return _ARROW + np.array([0, self.size[1] / 2]), self.top - _ARROW_DEPTH


def blank_height(blank: Blank) -> float:
    """Return what callipers read in mm, from a face of the blank to whatever is opposite."""
    core, radius = blank.body
    return float(np.ptp(core.vertices @ blank.shape.solid.normals[0])) + 2 * radius


def separate_measures(blank: Blank) -> dict[str, float]:
    """Return the proportions in mm of a coin or a prism, which no one reading gives; none of other shapes."""
    shape = blank.shape
    if shape.name.partition(":")[0] not in _END_TO_END:
        return {}
    enlarged = blank.scale * shape.size.span / shape.proportions[0][1]
    return {key: round(length * enlarged, 2) for key, length in shape.proportions}


def measured_blank(die: Die, measured: float | None) -> Blank:
    """Return the blank that callipers read as `measured` mm, or refuse it if the labels do not fit on it."""
    if measured is None:
        return die.blank
    height = blank_height(die.blank)
    if (measures := separate_measures(die.blank)) and abs(measured - height) > 0.005:
        measures[_END_TO_END[die.shape.name.partition(":")[0]]] += measured - height
        raise InputError(
            f"one <<blank_size>> does not describe {a_shape(die.shape.name)}. In its place, give all your "
            f"blank's measures, as in <<proportions {measures_text(tuple(measures.items()))}>>.",
            option="blank_size",
        )
    blank = replace(die.blank, scale=die.blank.scale + (measured - height) / die.shape.thickness)
    if abs(measured / height - 1) > _SIZE_TOLERANCE or any(
        blank.room(index, face.frame, 0, 0).clearance(face.points) < 0 for index, face in enumerate(die.faces)
    ):
        raise InputError(
            f"<<blank_size>> is {measured:g} mm, but the labels are laid out for a blank of {height:.2f} mm. "
            "Set <<size>> to suit your blank.",
            option="blank_size",
        )
    return blank


def fixtures(die: Die, blank: Blank, clearance: float) -> list[Fixture]:
    """Return a fixture for each way that the blank must lie. Faces that are mirror images need one each."""
    solid = die.shape.solid
    kinds: list[tuple[Floats, list[int]]] = []
    for index, face in enumerate(die.faces):
        # A pole is a point that stands for a plane. The blank lies alike under faces that see the same ones.
        poles = solid.normals @ face.frame.rotation / solid.offsets[:, None]
        for known, faces in kinds:
            squares = (poles**2).sum(axis=1)[:, None] + (known**2).sum(axis=1) - 2 * poles @ known.T
            if squares.min(axis=1).max() < 2e-10:
                faces.append(index)
                break
        else:
            kinds.append((poles, [index]))
    return [_fixture(die, blank, tuple(faces), clearance) for _, faces in kinds]


def _fixture(die: Die, blank: Blank, faces: tuple[int, ...], clearance: float) -> Fixture:
    """Return the fixture for these faces. Its socket fits the sharp solid, so that any finish will do."""
    solid, _ = Blank(die.shape, blank.scale).grown(blank.oversize)
    rotation, height = die.faces[faces[0]].frame.rotation, float(solid.offsets[faces[0]])
    normals, corners = solid.normals @ rotation, solid.vertices @ rotation
    is_lower = normals[:, 2] < -1e-9
    lower = normals[is_lower]
    is_floor = lower[:, 2] < -1 + 1e-9
    if not is_floor.any():
        clearance = 0.0  # a point settles into its taper, whatever the gap
    shadow = shapely.orient_polygons(shapely.MultiPoint(corners[:, :2]).convex_hull.simplify(1e-6))
    upright = ConvexArea.of_polygon(shapely.get_coordinates(shadow)[:-1])
    # The floor has no gap: the blank stands on it, which is what levels the top face.
    gaps = np.where(is_floor, 0.0, clearance)
    socket = from_planes(
        np.concatenate([lower, np.pad(upright.normals, ((0, 0), (0, 1))), [(0.0, 0.0, 1.0)]]),
        np.concatenate([solid.offsets[is_lower] + gaps, upright.offsets + clearance, [height * 0.99]]),
    )
    down = np.array([0.0, 0.0, height])
    socket = Polytope(
        socket.normals, socket.offsets - socket.normals @ down, socket.vertices - down, socket.faces
    )
    corners = corners - down

    lowest = float(corners[:, 2].min())
    top, bottom = lowest / 4, lowest - _BASE
    shortest = min(float(np.linalg.norm(corners[edge.start] - corners[edge.end])) for edge in solid.edges)
    relief = min(_RELIEF, shortest / 4)
    holes = [
        Hole(x, y, relief, z - relief) for x, y, z in corners.tolist() if z < top and math.hypot(x, y) > 1e-6
    ]
    to_edge = float(ConvexArea.of_polygon(corners[list(solid.faces[faces[0]]), :2]).offsets.min())
    holes.append(Hole(0.0, 0.0, min(_PUSH_OUT, to_edge / 2), bottom - 1))
    pitch = 2.0 * math.ceil(np.abs(corners[:, :2]).max() + _WALL - 1e-6)
    return Fixture(faces, socket, tuple(holes), clearance, top, bottom, pitch, blank.body[1] + blank.chamfer)


def fixture_solid(fixture: Fixture) -> Manifold:
    """Return the block with its sockets, its holes and its arrow cut out."""
    width, depth, height = fixture.size
    block = Manifold.cube((width, depth, height)).translate((-width / 2, -depth / 2, fixture.bottom))
    holes = [
        Manifold.cylinder(-hole.bottom, hole.radius, quality=24 if hole.radius < 2 else 64)
        .rotate((0, 0, 4))  # so that none of its edges meets one of the socket's
        .translate((hole.x, hole.y, hole.bottom))
        for hole in fixture.all_holes
    ]
    hollow = union([Manifold.hull_points(fixture.socket.vertices), *holes])
    corners, floor = fixture.arrow
    return block - union(
        [prism([corners], floor, 0), *(hollow.translate((*at, 0)) for at in fixture.centres)]
    )


def sheet_socket(fixture: Fixture, sheet: float) -> tuple[shapely.Polygon, float]:
    """Return the hole in a flat jig `sheet` mm thick, and the height in mm of its top above the bed.

    A blank that stands on a face is held just above any blunt edge, or at the sheet's own thickness if that
    is more. One on a point is held halfway up.
    """
    socket = Manifold.hull_points(fixture.socket.vertices)
    lowest = float(fixture.socket.vertices[:, 2].min())
    has_floor = np.count_nonzero(fixture.socket.vertices[:, 2] < lowest + 1e-6) > 2
    height = min(max(sheet, fixture.blunt_height), -0.75 * lowest) if has_floor else -lowest / 2
    below = socket.trim_by_plane((0, 0, -1), -lowest - height)
    hole = shapely.MultiPoint(to_mesh(below).vertices[:, :2]).convex_hull.simplify(1e-4)
    assert isinstance(hole, shapely.Polygon)
    return hole, height
