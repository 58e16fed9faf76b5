"""Sizes the labels of a die, and finds where on a face each one stands."""

import math
from bisect import bisect_left
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from fab._base.arrays import Floats
from fab._die.blank import Blank
from fab._die.inscriptions import (
    Inscription,
    LabelFit,
    LabelPose,
    LabelSite,
    LabelStyle,
    PlacedLabel,
    label_sites,
    whole_face_site,
)
from fab._marking.motif import Sizing
from fab._outline.drawing import turning
from fab._shapes.convex_area import ConvexArea

_WIDTHS = tuple(percent / 100 for percent in range(100, 69, -1))  # any narrower looks like another font
# Beyond these, in radii of the circle that a face holds, a label outgrows a shop die's.
_TALLEST = {"numeral": 1.2, "word": 1.2, "art": 1.5, "pips": 0.53}
_WORTH_TURNING = 1.15  # a label lies on its side only if it gains this much
_AS_DRAWN = 1e-4  # mm; a face from a maker's own file is symmetric only this nearly
_SECTOR_GAP = 0.4  # mm between labels that share a face and the line that parts them
# The directions in which a label may move from its face's centre, to grow larger.
_NOWHERE, _UP_AND_DOWN, _ANYWHERE = np.empty((0, 2)), np.array([[0.0, 1.0]]), np.eye(2)


def fit_labels(
    blank: Blank, inscriptions: Sequence[Inscription], style: LabelStyle, scale: float | None = None
) -> LabelFit:
    """Return the size and the place of each outcome's label. They are as large as will fit.

    A `scale` fixes the size of the leading kind of label. If that is too large, the result has no placements,
    and gives the largest scale that fits.
    """
    drawn = [inscription for inscription in inscriptions if inscription.motif]
    kinds = {inscription.motif.sizing for inscription in drawn}
    lead: Sizing = next((kind for kind in get_args(Sizing) if kind in kinds), "art")
    leaders = [inscription for inscription in drawn if inscription.motif.sizing == lead]
    if not leaders:
        return LabelFit(lead, math.inf, tuple(_whole_face_labels(blank, inscriptions, style)))
    leading = _LeadingLabels(leaders, style.wide if lead == "numeral" else "same")

    alike: dict[bytes, _SiteRoom] = {}
    rooms = []
    for site in label_sites(blank):
        if (key := _room_key(blank, site)) not in alike:
            alike[key] = _SiteRoom(blank, site, style, leading.hull)
        rooms.append((site, alike[key]))
    largest = _largest(leading.setting_hull, alike.values())
    if scale is None:
        scale = min(largest, *(room.tallest(lead, leading.hull) for room in alike.values()))
    elif scale > largest + 1e-9:
        return LabelFit(lead, largest, ())

    shared = leading.placements(scale, alike.values()) if lead != "art" else {}
    placements = []
    for site, room in rooms:
        inscription = inscriptions[site.outcome]
        if not inscription.motif or inscriptions[site.face].whole_face:
            continue
        matched = scale if (lead, inscription.motif.sizing) == ("numeral", "word") else math.inf
        placement = shared.get((inscription, room)) or _sized_alone(inscription, room, matched)
        placements.append(PlacedLabel(site, inscription, placement))
    return LabelFit(lead, scale, (*placements, *_whole_face_labels(blank, inscriptions, style)))


class _SiteRoom:
    """The room in one kind of site, and the `turn` in radians that suits the leading labels there.

    A `hull` (n, 2) is the convex outline of a label at scale 1.
    """

    def __init__(self, blank: Blank, site: LabelSite, style: LabelStyle, hull: Floats) -> None:
        corners = blank.flat_corners(site.face, site.frame)
        flat = ConvexArea.of_polygon(corners)
        self._radius = flat.inradius
        margin = _usual_margin(blank, self._radius) if style.margin is None else style.margin
        self._room = _usable_area(blank, site, style, margin).inset(style.inset)

        mirrored = abs(flat.clearance(corners * [-1, 1])) < _AS_DRAWN
        turns = list(style.turns)
        if site.sector:
            borders = site.sector.normals
            is_even = mirrored and _as_key(borders) == _as_key(borders * [-1, 1])
            self._freedom, turns = _UP_AND_DOWN if is_even else _ANYWHERE, [0.0]
        elif np.abs(corners.mean(axis=0)).max() < _AS_DRAWN:
            self._freedom = _NOWHERE
        elif mirrored:
            self._freedom = _UP_AND_DOWN
        else:  # a scalene triangle has no upright, so labels stand on one of its sides
            self._freedom, turns = _ANYWHERE, [math.atan2(x, -y) for x, y in flat.normals]
        favour = [_WORTH_TURNING if mirrored and not turn else 1.0 for turn in turns]
        scales = [
            round(self._fit(hull, turn).scale * bonus, 6) for turn, bonus in zip(turns, favour, strict=True)
        ]
        self.turn = turns[scales.index(max(scales))]
        self._slides = bool(site.sector) and not style.read_bottom
        self._radius *= site.sector.share if site.sector else 1
        self._centres = blank.shape.centres_labels and self._freedom is _ANYWHERE and not site.sector
        self._growth, self._share = blank.shape.label_growth, style.share

    def largest(self, hull: Floats) -> LabelPose:
        """Return the pose at which the hull is as large as fits."""
        return self._fit(hull, self.turn)

    def placed(self, hull: Floats, scale: float) -> LabelPose:
        """Return the hull's pose at `scale`: where the largest would stand, or nearer the point to read."""
        room, anchor = self._room, self.largest(hull).anchor
        if self._centres:
            reach = scale * room.reach(hull @ turning(self.turn))
            leeway = ConvexArea(room.normals, room.offsets - reach).corners
            anchor = (leeway.min(axis=0) + leeway.max(axis=0)) / 2 if len(leeway) else anchor
        if self._slides:
            rising = room.normals[:, 1] > 1e-6
            slack = room.offsets - room.normals @ anchor - scale * room.reach(hull)
            anchor = anchor + np.array([0, 0.8 * (slack[rising] / room.normals[rising, 1]).min()])
        return LabelPose(scale, self.turn, anchor)

    def holds(self, hull: Floats, placement: LabelPose) -> bool:
        """Return whether the hull, in this pose, lies within the room."""
        points = hull @ turning(placement.turn) * placement.scale + placement.anchor
        return self._room.clearance(points) > -1e-9

    def tallest(self, sizing: Sizing, hull: Floats) -> float:
        """Return the largest scale at which a label of this kind still looks in proportion to the face."""
        width, height = np.ptp(hull, axis=0).tolist()
        # Numerals go by their height and pips by their pitch, whatever marks or values the die has.
        extent = {"numeral": 1.0, "pips": 1.0, "art": max(width, height)}.get(sizing, height)
        growth = self._growth if sizing in ("numeral", "word") else 1.0
        return _TALLEST.get(sizing, math.inf) * growth * self._share * self._radius / float(extent)

    def _fit(self, hull: Floats, turn: float) -> LabelPose:
        """Return the pose at which the hull, turned by `turn` radians, is as large as fits."""
        scale, anchor = self._room.largest(self._room.reach(hull @ turning(turn)), self._freedom)
        return LabelPose(scale, turn, anchor)


class _LeadingLabels:
    """The kind of label that sets the size: numerals, if the die has any.

    Those in one typeface share a size and a place. `wide` is the option `fit`; unless it is "same", they must
    have one length too. `hull` (n, 2) covers them all, and `setting_hull` those that decide the size.
    """

    def __init__(self, leaders: Sequence[Inscription], wide: str) -> None:
        self._leaders, self._wide = leaders, wide
        self._has_usual_typeface = any(label.other_typeface is None for label in leaders)
        # A label in its own typeface leaves the others as they would be without that.
        self._usual = [
            replace(label, motif=label.usual_motif)
            if self._own_typeface(label) and label.usual_motif
            else label
            for label in leaders
            if label.usual_motif or not self._own_typeface(label)
        ]
        shortest = min(map(self._length, self._usual))
        self.hull = np.concatenate([label.hull(self._widths(label)[-1]) for label in self._usual])
        self.setting_hull = np.concatenate(
            [label.hull(self._widths(label)[-1]) for label in self._usual if self._length(label) == shortest]
        )

    def placements(
        self, scale: float, rooms: Collection[_SiteRoom]
    ) -> dict[tuple[Inscription, _SiteRoom], LabelPose]:
        """Return the pose of each label in each kind of site, at `scale` wherever that fits."""
        plain = {
            length: self._sized_together(
                [label for label in self._usual if self._length(label) == length], scale, rooms
            )
            for length in set(map(self._length, self._usual))
        }
        groups: dict[tuple[Hashable, int], list[Inscription]] = {}
        for label in self._leaders:
            groups.setdefault((self._own_typeface(label), self._length(label)), []).append(label)
        found: dict[tuple[Inscription, _SiteRoom], LabelPose] = {}
        for (other_typeface, length), group in groups.items():
            placed = plain.get(length, {})
            fits = bool(placed) and all(
                room.holds(label.hull(placed[room].width), placed[room])
                for label in group
                for room in rooms
                if other_typeface
            )
            if not fits:
                tallest = min((placement.scale for placement in placed.values()), default=scale)
                placed = self._sized_together(group, tallest, rooms)
            found |= {(label, room): placed[room] for label in group for room in rooms}
        return found

    def _sized_together(
        self, group: Sequence[Inscription], scale: float, rooms: Collection[_SiteRoom]
    ) -> dict[_SiteRoom, LabelPose]:
        """Return the group's pose in each site: at `scale` and as little narrowed as can be, or smaller."""

        def hull(width: float) -> Floats:
            return np.concatenate([label.hull(width) for label in group])

        def fits(width: float) -> bool:
            return _largest(hull(width), rooms) >= scale - 1e-9

        widths = self._widths(group[0])
        width = widths[bisect_left(widths, True, hi=len(widths) - 1, key=fits)]
        points = hull(width)
        largest = _largest(points, rooms)
        size = scale if largest >= scale - 1e-9 else largest
        return {room: replace(room.placed(points, size), width=width) for room in rooms}

    def _own_typeface(self, label: Inscription) -> Hashable:
        """Return the label's typeface if that sets it apart from the others, or else None."""
        return label.other_typeface if self._has_usual_typeface else None

    def _length(self, label: Inscription) -> int:
        """Return the label's number of digits if that sets it apart from the others, or else 0."""
        return 0 if self._wide == "same" else label.digits

    def _widths(self, label: Inscription) -> Sequence[float]:
        """Return the factors by which the label may be narrowed, the widest first."""
        return _WIDTHS if self._wide == "condense" and label.digits > 1 else _WIDTHS[:1]


def _largest(hull: Floats, rooms: Collection[_SiteRoom]) -> float:
    """Return the largest scale at which the points `hull` (n, 2) fit in every one of the sites."""
    return min(room.largest(hull).scale for room in rooms)


def _sized_alone(inscription: Inscription, room: _SiteRoom, most: float = math.inf) -> LabelPose:
    """Return the pose of a label that is as large as suits its site, up to the scale `most`."""
    hull, motif = inscription.hull(), inscription.motif
    return room.placed(
        hull, min(room.largest(hull).scale, most, motif.share * room.tallest(motif.sizing, hull))
    )


def _whole_face_labels(
    blank: Blank, inscriptions: Sequence[Inscription], style: LabelStyle
) -> list[PlacedLabel]:
    """Return the labels that fill a shared face, each sized for that face alone."""
    found = []
    for face, inscription in enumerate(inscriptions):
        if (whole_face := inscription.whole_face) and whole_face.motif:
            site = whole_face_site(blank, face)
            room = _SiteRoom(blank, site, style, whole_face.hull())
            found.append(PlacedLabel(site, whole_face, _sized_alone(whole_face, room)))
    return found


def _room_key(blank: Blank, site: LabelSite) -> bytes:
    """Return bytes that are equal for sites of the same shape and size."""
    sector = _as_key(site.sector.normals) if site.sector else b""
    return _as_key(blank.flat_corners(site.face, site.frame)) + sector


def _usual_margin(blank: Blank, radius: float) -> float:
    """Return the margin in mm on a face that holds a circle of this radius, unless the maker gives one."""
    if blank.border_inset:
        return max(0.28, 0.07 * radius)
    return max(0.3 if blank.rim or blank.rounding or blank.chamfer else 0.5, 0.11 * radius)


def _usable_area(blank: Blank, site: LabelSite, style: LabelStyle, margin: float) -> ConvexArea:
    """Return where a label may lie in the site's frame, `margin` mm from the edges and other sites."""
    room = blank.room(site.face, site.frame, 0.0 if style.raised else style.depth, margin)
    if not site.sector:
        return room
    borders = site.sector.normals * [1, -1 if style.read_bottom else 1]
    return room & ConvexArea(borders, np.full(len(borders), -min(_SECTOR_GAP, margin)))


def _as_key(points: Floats) -> bytes:
    """Return bytes that are equal for the same points (n, 2) in any order."""
    return np.sort(np.round(points, 5).view(np.complex128) + 0.0, axis=0).tobytes()
