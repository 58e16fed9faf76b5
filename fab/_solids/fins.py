"""Fin supports for resin printing: the die stands on its point, on a fin under each lower edge."""

from dataclasses import dataclass

import numpy as np
import shapely
from manifold3d import Manifold

from fab._base.arrays import Floats, Mesh, cross, doubled_areas, unit
from fab._base.errors import InputError
from fab._die.die import SUPPORT, Die
from fab._outline.outline import Outline
from fab._shapes.frame import Frame, rotation_to_stand
from fab._shapes.shape import Stand
from fab._solids.mesh.blanks import convex_solid
from fab._solids.mesh.manifolds import prism, to_mesh, union

_LEAST_VOID = 0.1  # mm3
_RAFT_HEIGHT, _RAFT_BORDER = 1.0, 1.5
_OVERLAP = 0.08  # how far a fin reaches into the die
_NECK = 0.8  # the height of the thin contact strip, where a fin snaps off
_OVERHANG = -0.7  # an edge between two faces that look further down than this gets a fin
_SHORT_BY = 0.7  # a fin stops this far from its upper corner, which stays crisp
_STAGGER = 0.023  # the most that one fin stands higher than another
_STATIONS = 40


@dataclass(frozen=True)
class Fins:
    """A fin's thickness in mm where it meets the die and elsewhere, and the die's height above the plate."""

    contact: float
    body: float
    lift: float
    stand: Stand


def finned_pose(die: Die, scale: float, fins: Fins) -> Floats:
    """Return the 3 x 4 transform that enlarges the die by `scale` and stands it on its point above z = 0."""
    down = fins.stand.down
    linear = rotation_to_stand(down) * scale
    core, radius = die.blank.body
    return np.column_stack([linear, [0, 0, fins.lift + scale * ((core.vertices @ down).max() + radius)]])


def on_fins(solid: Manifold, die: Die, pose: Floats, fins: Fins, aside: float = 0.0) -> Manifold:
    """Return the posed `solid` fused with its fins and their raft. The fins stand `aside` mm off centre."""
    underside = _Underside(to_mesh(convex_solid(die.blank, die.blank.oversize).transform(pose)))
    standing_out = max(face.height for face in die.faces) - die.blank.rim
    neck = _NECK + 2 * max(standing_out, 0.0)
    pieces, footprint = [], []
    edges = _lower_edges(die, pose, fins.stand)
    for index, (start, end) in enumerate(edges):
        # Where equal fins cross, their top edges would meet in single points and pinch the mesh.
        stagger = (aside, aside / 3, _STAGGER * index / len(edges))
        pieces += [plate.translate(stagger) for plate in _fin(underside, start, end, fins, neck)]
        footprint += [start[:2], end[:2]]
    raft = shapely.MultiPoint(footprint).convex_hull.buffer(_RAFT_BORDER + fins.body / 2, quad_segs=4)
    supports = union([*pieces, prism(Outline.of_polygon(raft).rings, 0, _RAFT_HEIGHT)])
    _check_clear_of_artwork(die, pose, supports)
    fused = solid + supports.as_original(SUPPORT)
    own_voids = 1 if die.cavity and not die.cavity.drains else 0
    if _count_voids(fused) > own_voids:
        raise InputError(
            "the fins would seal in a pocket of resin. Use a thinner <<fin_body>>, or a larger die."
        )
    return fused


def _count_voids(solid: Manifold) -> int:
    """Return the number of sealed spaces in a solid that are large enough to hold a drop of resin."""
    low, high = np.reshape(solid.bounding_box(), (2, 3))
    air = Manifold.cube(high - low + 2).translate(low - 1) - solid
    return sum(piece.volume() > _LEAST_VOID for piece in air.decompose()) - 1


def _lower_edges(die: Die, pose: Floats, stand: Stand) -> list[Floats]:
    """Return both ends (2, 3) of each edge that gets a fin, dropped onto the plate. The lower end is first.

    A corner is reached by one edge only, its steepest, for a ring of fins would trap resin.
    """
    solid = die.shape.solid
    if len(stand.fin_ends):
        ends = np.round(stand.fin_ends * die.blank.scale @ pose[:, :3].T, 9) * [1, 1, 0]
        return [np.array([np.zeros(3), end]) for end in ends]
    corners = np.round(solid.vertices * die.blank.scale @ pose[:, :3].T, 9)
    slopes = unit(solid.normals @ pose[:, :3].T)[:, 2]
    tip = int(corners[:, 2].argmin())
    below: dict[int, list[int]] = {}
    for edge in solid.edges:
        low, high = sorted((edge.start, edge.end), key=lambda vertex: corners[vertex, 2])
        overhangs = max(slopes[edge.left], slopes[edge.right]) < _OVERHANG
        if low == tip or (overhangs and corners[high, 2] > corners[low, 2] + 1e-6):
            below.setdefault(high, []).append(low)

    def steepest(high: int) -> int:
        return max(below[high], key=lambda low: (low == tip, round(unit(corners[high] - corners[low])[2], 6)))

    return [corners[[steepest(high), high]] * [1, 1, 0] for high in below]


class _Underside:
    """The lower surface of a convex mesh."""

    def __init__(self, mesh: Mesh) -> None:
        corners = mesh.vertices[mesh.triangles]
        normals = doubled_areas(corners)
        below = normals[:, 2] < -1e-9
        self._planes = (
            np.column_stack([-normals[below, :2], (normals * corners[:, 0]).sum(axis=1)[below]])
            / normals[below, 2:]
        )
        self._shadow = shapely.MultiPoint(mesh.vertices[:, :2]).convex_hull

    def heights(self, points: Floats) -> Floats:
        """Return the height (n,) of the lower surface above each of the points (n, 3)."""
        found: Floats = (points[:, :2] @ self._planes[:, :2].T + self._planes[:, 2]).max(axis=1)
        return found

    def covers(self, points: Floats, border: float) -> Floats:
        """Return those of the points (n, 3) that lie under the mesh, `border` mm inside its shadow."""
        return points[shapely.contains_xy(self._shadow.buffer(-border), points[:, 0], points[:, 1])]


def _fin(underside: _Underside, start: Floats, end: Floats, fins: Fins, neck: float) -> list[Manifold]:
    """Return the fin under one edge: a thin blade that reaches it, and a thicker body `neck` mm lower."""
    along = unit(end - start)
    frame = Frame(start, np.array([0.0, 0.0, 1.0]), cross(along, np.array([0.0, 0.0, 1.0])))
    line = np.linspace(start - along * fins.contact / 3, end - along * _SHORT_BY, _STATIONS)
    stations = underside.covers(line, fins.contact / 2 + 0.3)
    if len(stations) < 2:
        return []

    def plate(stations: Floats, thickness: float, tops: Floats, base: float) -> Manifold:
        distances = (stations - start) @ along
        corners = [(distances[0], base), *zip(distances, tops, strict=True), (distances[-1], base)]
        profile = Outline.of_polygon(shapely.Polygon(corners).simplify(0.005))
        return prism(profile.rings, -thickness / 2, thickness / 2).transform(frame.matrix)

    def heights(stations: Floats, thickness: float) -> Floats:
        """Return the die's heights (3, n) over a plate's one side, its middle and its other side."""
        return np.array(
            [underside.heights(stations + frame.normal * side * thickness) for side in (-0.5, 0, 0.5)]
        )

    blade = plate(
        stations, fins.contact, heights(stations, fins.contact).max(axis=0) + _OVERLAP, _RAFT_HEIGHT / 2
    )
    if fins.body <= fins.contact:
        return [blade]
    longer = np.vstack([stations[0] - along * 0.1, stations[1:-1], stations[-1] + along * 0.1])
    tops = np.maximum(heights(longer, fins.body).min(axis=0) - neck, _RAFT_HEIGHT * 0.7)
    return [blade, plate(longer, fins.body, tops, _RAFT_HEIGHT / 3)]


def _check_clear_of_artwork(die: Die, pose: Floats, supports: Manifold) -> None:
    """Refuse supports that would touch a label on one of the downward faces."""
    for index, face in enumerate(die.faces):
        if face.regions and (pose[:, :3] @ face.frame.normal)[2] < 0:
            bottom, top = -face.pocket_depth, max(face.height, die.blank.stock) + 0.05
            rings = Outline.of_polygon(face.artwork.buffer(0.03, quad_segs=1)).rings
            label = prism(rings, bottom, top).transform(face.frame.matrix).transform(pose)
            if not (label ^ supports).is_empty():
                raise InputError(
                    f"a fin would touch the label on face {die.face_name(index)}. Use a thinner "
                    "<<fin_contact>>, or a wider <<margin>>."
                )
