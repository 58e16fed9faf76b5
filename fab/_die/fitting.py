"""Sizes the labels of a die, and finds where on a face each one stands."""

import math
from bisect import bisect_left
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from fab._base.arrays import Floats
from fab._die.blank import Blank
from fab._die.inscriptions import Fit, Inscription, Placed, Placement, Style, seats, whole_seat
from fab._die.seat_area import SeatArea, area_key
from fab._marking.motif import Sizing

_WIDTHS = tuple(percent / 100 for percent in range(100, 69, -1))  # any narrower looks like another font


def fit_labels(
    blank: Blank, inscriptions: Sequence[Inscription], style: Style, scale: float | None = None
) -> Fit:
    """As large as will fit, or with the lead labels at `scale` whether they fit or not."""
    drawn = [inscription for inscription in inscriptions if inscription.motif]
    kinds = {inscription.motif.sizing for inscription in drawn}
    lead: Sizing = next((kind for kind in get_args(Sizing) if kind in kinds), "art")
    leaders = [inscription for inscription in drawn if inscription.motif.sizing == lead]
    if not leaders:
        return Fit(lead, math.inf, tuple(_covers(blank, inscriptions, style)))
    team = _LeadLabels(leaders, style.wide if lead == "numeral" else "same")

    alike: dict[bytes, SeatArea] = {}
    areas = []
    for seat in seats(blank):
        if (key := area_key(blank, seat)) not in alike:
            alike[key] = SeatArea(blank, seat, style, team.hull)
        areas.append((seat, alike[key]))
    largest = _largest(team.setting_hull, alike.values())
    if scale is None:
        scale = min(largest, *(area.tallest(lead, team.hull) for area in alike.values()))
    elif scale > largest + 1e-9:
        return Fit(lead, largest, ())

    shared = team.placements(scale, alike.values()) if lead != "art" else {}
    placements = []
    for seat, area in areas:
        inscription = inscriptions[seat.outcome]
        if not inscription.motif or inscriptions[seat.face].cover:
            continue
        matched = scale if (lead, inscription.motif.sizing) == ("numeral", "word") else math.inf
        placement = shared.get((inscription, area)) or _alone(inscription, area, matched)
        placements.append(Placed(seat, inscription, placement))
    return Fit(lead, scale, (*placements, *_covers(blank, inscriptions, style)))


class _LeadLabels:
    """The labels of the lead kind. Those in one typeface, and of one length if that matters, stand alike."""

    def __init__(self, leaders: Sequence[Inscription], wide: str) -> None:
        self._leaders, self._wide = leaders, wide
        self._has_plain = any(label.own_type is None for label in leaders)
        # A label in its own typeface leaves the others as they would be without that.
        self._plain = [
            replace(label, motif=label.stand_in) if self._type(label) and label.stand_in else label
            for label in leaders
            if label.stand_in or not self._type(label)
        ]
        shortest = min(map(self._length, self._plain))
        self.hull = np.concatenate([label.hull(self._widths(label)[-1]) for label in self._plain])
        self.setting_hull = np.concatenate(
            [label.hull(self._widths(label)[-1]) for label in self._plain if self._length(label) == shortest]
        )

    def placements(
        self, scale: float, areas: Collection[SeatArea]
    ) -> dict[tuple[Inscription, SeatArea], Placement]:
        plain = {
            length: self._together(
                [label for label in self._plain if self._length(label) == length], scale, areas
            )
            for length in set(map(self._length, self._plain))
        }
        groups: dict[tuple[Hashable, int], list[Inscription]] = {}
        for label in self._leaders:
            groups.setdefault((self._type(label), self._length(label)), []).append(label)
        found: dict[tuple[Inscription, SeatArea], Placement] = {}
        for (own_type, length), group in groups.items():
            placed = plain.get(length, {})
            fits = bool(placed) and all(
                area.holds(label.hull(placed[area].width), placed[area])
                for label in group
                for area in areas
                if own_type
            )
            if not fits:
                tallest = min((placement.scale for placement in placed.values()), default=scale)
                placed = self._together(group, tallest, areas)
            found |= {(label, area): placed[area] for label in group for area in areas}
        return found

    def _together(
        self, group: Sequence[Inscription], scale: float, areas: Collection[SeatArea]
    ) -> dict[SeatArea, Placement]:
        """At `scale` and as little narrowed as can be, or else smaller."""

        def hull(width: float) -> Floats:
            return np.concatenate([label.hull(width) for label in group])

        def fits(width: float) -> bool:
            return _largest(hull(width), areas) >= scale - 1e-9

        widths = self._widths(group[0])
        width = widths[bisect_left(widths, True, hi=len(widths) - 1, key=fits)]
        points = hull(width)
        largest = _largest(points, areas)
        size = scale if largest >= scale - 1e-9 else largest
        return {area: replace(area.placed(points, size), width=width) for area in areas}

    def _type(self, label: Inscription) -> Hashable:
        return label.own_type if self._has_plain else None

    def _length(self, label: Inscription) -> int:
        return 0 if self._wide == "same" else label.digits

    def _widths(self, label: Inscription) -> Sequence[float]:
        return _WIDTHS if self._wide == "condense" and label.digits > 1 else _WIDTHS[:1]


def _largest(hull: Floats, areas: Collection[SeatArea]) -> float:
    return min(area.largest(hull).scale for area in areas)


def _alone(inscription: Inscription, area: SeatArea, most: float = math.inf) -> Placement:
    hull = inscription.hull()
    return area.placed(
        hull, min(area.largest(hull).scale, most, area.tallest(inscription.motif.sizing, hull))
    )


def _covers(blank: Blank, inscriptions: Sequence[Inscription], style: Style) -> list[Placed]:
    found = []
    for face, inscription in enumerate(inscriptions):
        if (cover := inscription.cover) and cover.motif:
            seat = whole_seat(blank, face)
            found.append(Placed(seat, cover, _alone(cover, SeatArea(blank, seat, style, cover.hull()))))
    return found
