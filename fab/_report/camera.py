"""Sets a die on a table in front of a camera, with its highest value showing and upright."""

import math
from dataclasses import dataclass

import numpy as np

from fab._base.arrays import Floats, perpendicular, unit
from fab._report.paint import Coat, Paint
from fab._report.view import DieView
from fab._shapes.frame import Frame

_CAMERA_RADII = 9.0  # how far away the camera stands: near enough for a little perspective


@dataclass(frozen=True, eq=False)
class Camera:
    """A die as a camera sees it: X to the right, Y up and Z towards the viewer, in the mesh's millimetres.

    `vertices` and `up` (away from the table) are in that frame, and all lie within `radius` of its origin.
    """

    vertices: Floats
    up: Floats
    radius: float

    @property
    def distance(self) -> float:
        """How far the camera is from the frame's origin, in mm."""
        return _CAMERA_RADII * self.radius

    def project(self, points: Floats) -> Floats:
        """Return points (..., 3) as (right, down, nearness from 0 to 1), true to scale at depth zero."""
        zoom = self.distance / (self.distance - points[..., 2])
        return np.stack([points[..., 0] * zoom, -points[..., 1] * zoom, zoom / 2], axis=-1)


def aim_camera(view: DieView, paint: Paint) -> Camera:
    """Return the die's mesh as seen from the viewpoint that shows it best."""
    table, elevation, swing = _viewpoint(view, supported=bool((paint.coats == Coat.SUPPORT).any()))
    right, away, up = table.turned(math.radians(swing)).rotation.T
    sine, cosine = math.sin(math.radians(elevation)), math.cos(math.radians(elevation))
    rotation = np.array([right, sine * away + cosine * up, sine * up - cosine * away])
    turned = view.mesh.vertices @ rotation.T
    # The die's own centre is the tighter one, unless it stands on supports.
    middles = (turned.min(axis=0) + turned.max(axis=0)) / 2, rotation @ view.pose[:, 3]
    radii = [float(np.linalg.norm(turned - middle, axis=1).max()) for middle in middles]
    return Camera(turned - middles[int(np.argmin(radii))], rotation @ up, min(radii))


def _viewpoint(view: DieView, supported: bool) -> tuple[Frame, float, float]:
    """Return the table's frame, with Y away from the camera, and the camera's elevation and swing in degrees.

    A die that is `supported` on fins is shown as it stands on the printer.
    """
    origin, ceiling, die = np.zeros(3), np.array([0.0, 0.0, 1.0]), view.die
    if die is None:
        return Frame(origin, np.array([0.0, 1.0, 0.0]), ceiling), 45, 20
    turn, best, shape = unit(view.pose[:, :3]), die.highest_marked, die.shape
    top = ceiling if supported else turn @ shape.tops[best]

    def facing(face: int) -> Frame:
        return Frame(origin, square_to(top, -(turn @ shape.solid.normals[face])), top)

    if shape.lies_on_own_face(best):  # then it is read from the side
        if shape.reads_at_bottom:
            return facing(best - 1), 24, 38
        return facing(next(site.face for site in shape.sites if site.outcome == best)), 42, 16
    if supported:
        return facing(best), 18, 12
    frame = die.faces[best].frame
    normal, text_up = turn @ frame.normal, turn @ frame.up
    if top @ normal < 1 - 1e-9:  # the face that is read slopes
        text_up, normal = square_to(top, text_up), top
    sides = shape.graph.directions[list(shape.graph.neighbours[best])]
    has_upright_sides = np.abs(sides @ frame.normal).max(initial=0) < 1e-9  # which need a lower eye
    elevation, swing = (54, 20) if has_upright_sides else (64, 7)
    return Frame(origin, text_up, normal), elevation, swing


def square_to(axis: Floats, direction: Floats) -> Floats:
    """Return the unit vector nearest to `direction` that is at right angles to the unit vector `axis`."""
    across = direction - axis * (direction @ axis)
    return unit(across) if across @ across > 1e-6 else perpendicular(axis)
