"""The patterns. A new one is a function that draws it over a `Field`, and a row of `PATTERNS`."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats
from fab._ornament.areas import strokes
from fab._outline.drawing import turning

_OVERLAP = 1e-4  # radians


class Field(NamedTuple):
    """Where a pattern is drawn, in mm. Its centre is the origin, and Y points to a corner of the face.

    The pattern must cover the ring from `hub` to `reach`, and repeat about every `pitch`. `line` is the width
    of a usual stroke or gap. Only the sector about Y is used, and that is copied to all of the face's
    `turns`.
    """

    hub: float
    reach: float
    pitch: float
    line: float
    turns: int

    @property
    def disc(self) -> BaseGeometry:
        """An area that covers all of it."""
        return shapely.Point(0, 0).buffer(1.1 * self.reach)

    @property
    def sector(self) -> BaseGeometry:
        """The part of it that is used. It overlaps the next by a hair."""
        if self.turns == 1:
            return self.disc
        rim = _polar(2 * self.reach, np.linspace(-1, 1, 5) * (np.pi / self.turns + _OVERLAP))
        return shapely.Polygon([(0, -_OVERLAP), *rim])

    def count_round(self, radius: float) -> int:
        """Return how many repeats go round a circle of this radius, alike at each turn."""
        return max(round(2 * np.pi * radius / self.pitch / self.turns), 1) * self.turns


class Pattern(NamedTuple):
    """A kind of pattern. Its pitch is usually `lines` times a line's width, and at least `fewest_lines`.

    A piece is left out unless the share `least_kept` of it has room.
    """

    draw: Callable[[Field], BaseGeometry]
    lines: float
    fewest_lines: float
    least_kept: float = 0.0


def _polar(radii: Floats | float, angles: Floats | float) -> Floats:
    """Return points (..., 2) at these radii, and these angles in radians from Y."""
    return np.stack(np.broadcast_arrays(radii * np.sin(angles), radii * np.cos(angles)), axis=-1)


def _scales(field: Field) -> BaseGeometry:
    """Pointed scales that grow outward in rings. Each ring lies under the one within it."""
    count = field.count_round(field.hub * 1.15)
    step = 2 * np.pi / count
    across = np.linspace(-1, 1, 11)
    rise = 1 - np.abs(across) ** 2.2 * 0.75 - np.abs(across) * 0.25  # a tip, from one hollow to the next
    edges, places = [], range(-count // field.turns // 2 - 1, count // field.turns // 2 + 2)  # one sector
    for ring in range(-1, int(np.log(field.reach / field.hub) / (0.62 * step)) + 1):
        radii = field.hub * np.exp(0.62 * step * (ring + rise))
        edges += [_polar(radii, step * (place + ring % 2 / 2 + across / 2)) for place in places]
    return field.disc - strokes(edges, field.line)


def _lattice(field: Field) -> BaseGeometry:
    """Diamonds between two sets of straight bars. On a square, the bars run along its diagonals."""
    slants = (0, np.pi / 2) if field.turns == 4 else (np.pi / 6, -np.pi / 6)
    count = int(field.reach / field.pitch) + 1
    bars = [
        np.array([[place * field.pitch, end * 2 * field.reach] for end in (-1, 1)]) @ turning(slant)
        for slant in slants
        for place in np.arange(-count, count) + 0.5
    ]
    return field.disc - shapely.union_all([strokes([bar], field.line) for bar in bars])


def _cracks(field: Field) -> BaseGeometry:
    """Jagged cracks that widen outward from the centre, and fork wherever they have drawn far apart."""
    random = np.random.default_rng(3)
    step, sector = 0.55 * field.pitch, 2 * np.pi / field.turns
    count = field.count_round(field.hub) // field.turns
    growing = [(sector * (place + 0.5) / count - sector / 2, sector / count) for place in range(count)]
    tips = [_polar(field.hub - step / 2, angle) for angle, _ in growing]
    pieces = []
    for ring, radius in enumerate(np.arange(field.hub + step / 2, field.reach + step, step)):
        starts, grown = [], []
        for tip, (angle, room) in zip(tips, growing, strict=True):
            forks = room * radius > random.uniform(1.35, 1.8) * field.pitch
            branches = (
                [(angle - room / 4, room / 2), (angle + room / 4, room / 2)] if forks else [(angle, room)]
            )
            starts += [tip] * len(branches)
            grown += branches
        sways = (-1) ** ring * random.uniform(0.02, 0.22, len(grown)) * field.pitch / radius
        radii = radius + random.uniform(-0.3, 0.3, len(grown)) * step
        growing, tips = grown, list(_polar(radii, np.array([angle for angle, _ in grown]) + sways))
        lines = [np.array(ends) for ends in zip(starts, tips, strict=True)]
        pieces.append(strokes(lines, field.line * min(1.05 + 0.1 * ring, 1.4)))
    return shapely.union_all(pieces)


def _rays(field: Field) -> BaseGeometry:
    """Beams that widen from the centre."""
    start = max(field.hub, 0.24 * field.reach)
    count = field.count_round(start)
    half = max(0.5 * np.pi / count, 0.5 * field.line / start)
    beams = (
        shapely.Polygon([(0, 0), *_polar(2 * field.reach, middle + np.array([-half, half]))])
        for middle in 2 * np.pi * np.arange(count) / count
    )
    return shapely.union_all(list(beams)) - shapely.Point(0, 0).buffer(0.7 * start)


def _waves(field: Field) -> BaseGeometry:
    """Rippled rings that spread from the centre."""
    count = field._replace(pitch=2.8 * field.pitch).count_round(max(field.hub * 1.25, 0.36 * field.reach))
    angles = np.linspace(0, 2 * np.pi, 10 * count + 1)
    rings = [
        _polar(radius + min(0.24 * field.pitch, 0.55 * radius / count) * (1 + np.cos(count * angles)), angles)
        for radius in np.arange(field.hub + 0.8 * field.line, field.reach, field.pitch)
    ]
    return strokes(rings, max(field.line, 0.42 * field.pitch))


PATTERNS = {
    "scales": Pattern(_scales, 6.6, 4),
    "lattice": Pattern(_lattice, 4.4, 3),
    "cracks": Pattern(_cracks, 5, 4),
    "rays": Pattern(_rays, 3, 2.2),
    "waves": Pattern(_waves, 3.3, 2.8),
}
