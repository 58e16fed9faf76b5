"""The room in one seat, and how large and where a label can stand in it."""

import math

import numpy as np

from fab._base.arrays import Floats
from fab._die.blank import Blank
from fab._die.inscriptions import Placement, Seat, Style
from fab._marking.motif import Sizing
from fab._outline.drawing import turning
from fab._shapes.convex_area import ConvexArea

# Beyond these, in radii of the circle that a face holds, a label outgrows a shop die's.
_TALLEST = {"numeral": 1.2, "word": 1.2, "art": 1.5, "pips": 0.53}
_WORTH_TURNING = 1.15  # a label lies on its side only if it gains this much
_AS_DRAWN = 1e-4  # mm; a face from a maker's own file is symmetric only this nearly
_SECTOR_GAP = 0.4  # mm between labels that share a face and the line that parts them


def area_key(blank: Blank, seat: Seat) -> bytes:
    """Equal for seats that have the same room."""
    return _as_key(blank.flat(seat.face, seat.frame)) + (_as_key(seat.sector.normals) if seat.sector else b"")


def _seat_room(blank: Blank, seat: Seat, style: Style, margin: float) -> ConvexArea:
    room = blank.room(seat.face, seat.frame, 0.0 if style.raised else style.depth, margin)
    if not seat.sector:
        return room
    borders = seat.sector.normals * [1, -1 if style.read_bottom else 1]
    return room & ConvexArea(borders, np.full(len(borders), -min(_SECTOR_GAP, margin)))


def _as_key(points: Floats) -> bytes:
    return np.sort(np.round(points, 5).view(np.complex128) + 0.0, axis=0).tobytes()


class SeatArea:
    """The room in one kind of seat, and the turn that suits the die's lead labels there."""

    def __init__(self, blank: Blank, seat: Seat, style: Style, hull: Floats) -> None:
        corners = blank.flat(seat.face, seat.frame)
        flat = ConvexArea.of_polygon(corners)
        self._radius = flat.largest(np.ones(len(corners)), np.eye(2))[0]
        usual = max(0.3 if blank.rim or blank.rounding or blank.chamfer else 0.5, 0.11 * self._radius)
        margin = usual if style.margin is None else style.margin
        self._room = _seat_room(blank, seat, style, margin).inset(style.inset)

        mirrored = abs(flat.clearance(corners * [-1, 1])) < _AS_DRAWN
        turns = [0.0, math.pi / 2]
        if seat.sector:
            borders = seat.sector.normals
            is_even = mirrored and _as_key(borders) == _as_key(borders * [-1, 1])
            self._freedom, turns = np.eye(2)[1:] if is_even else np.eye(2), [0.0]
        elif np.abs(corners.mean(axis=0)).max() < _AS_DRAWN:
            self._freedom = np.eye(2)[:0]
        elif mirrored:
            self._freedom = np.eye(2)[1:]
        else:  # a scalene triangle has no upright, so labels stand on one of its sides
            self._freedom, turns = np.eye(2), [math.atan2(x, -y) for x, y in flat.normals]
        favour = [_WORTH_TURNING if mirrored and not turn else 1.0 for turn in turns]
        scales = [
            round(self._fit(hull, turn).scale * bonus, 6) for turn, bonus in zip(turns, favour, strict=True)
        ]
        self.turn = turns[scales.index(max(scales))]
        self._slides = bool(seat.sector) and not style.read_bottom
        self._radius *= seat.sector.share if seat.sector else 1
        self._centres = blank.shape.centres_labels and len(self._freedom) == 2 and not seat.sector
        self._growth = blank.shape.label_growth

    def largest(self, hull: Floats) -> Placement:
        return self._fit(hull, self.turn)

    def placed(self, hull: Floats, scale: float) -> Placement:
        """Where the largest label would stand; but one that is read at a point moves up towards it."""
        anchor = self.largest(hull).anchor
        if self._centres:
            room = self._room
            leeway = ConvexArea(
                room.normals, room.offsets - scale * room.reach(hull @ turning(self.turn))
            ).corners
            anchor = (leeway.min(axis=0) + leeway.max(axis=0)) / 2 if len(leeway) else anchor
        if self._slides:
            room = self._room
            rising = room.normals[:, 1] > 1e-6
            slack = room.offsets - room.normals @ anchor - scale * room.reach(hull)
            anchor = anchor + np.array([0, 0.8 * (slack[rising] / room.normals[rising, 1]).min()])
        return Placement(scale, self.turn, anchor)

    def holds(self, hull: Floats, placement: Placement) -> bool:
        points = hull @ turning(placement.turn) * placement.scale + placement.anchor
        return self._room.clearance(points) > -1e-9

    def tallest(self, sizing: Sizing, hull: Floats) -> float:
        width, height = np.ptp(hull, axis=0).tolist()
        # Numerals go by their height and pips by their pitch, whatever marks or values the die has.
        extent = {"numeral": 1.0, "pips": 1.0, "art": max(width, height)}.get(sizing, height)
        growth = self._growth if sizing in ("numeral", "word") else 1.0
        return _TALLEST.get(sizing, math.inf) * growth * self._radius / float(extent)

    def _fit(self, hull: Floats, turn: float) -> Placement:
        scale, anchor = self._room.largest(self._room.reach(hull @ turning(turn)), self._freedom)
        return Placement(scale, turn, anchor)
