"""Turns fitted labels into the regions of each face."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fab._base.errors import InputError, about
from fab._base.units import face_key
from fab._die.blank import Blank
from fab._die.die import Die, Face
from fab._die.inscriptions import Fit, Inscription, Placed, Style, seats
from fab._die.regions import Region, dot
from fab._outline.drawing import turning
from fab._outline.outline import Outline
from fab._shapes.frame import Frame

LEAST_SCALE = 0.05


class Inscribed(NamedTuple):
    """One label as it is cut on one face."""

    face: int
    inscription: Inscription
    regions: list[Region]


def inscribe(
    name: str, blank: Blank, inscriptions: Sequence[Inscription], style: Style, fit: Fit
) -> tuple[Die, list[Inscribed]]:
    """Labels that are adjusted may have left their room; `clearance.overrunning` finds those."""
    frames = _face_frames(blank, inscriptions, fit)
    labels = []
    regions: list[list[Region]] = [[] for _ in frames]
    for placed in fit.placements:
        face, label = placed.seat.face, placed.inscription
        with about(f"face {' '.join(label.label.split())}", face=face_key(label.value)):
            labels.append(Inscribed(face, label, _regions(placed, frames[face], style, inscriptions[face])))
        regions[face] += labels[-1].regions
    faces = (
        Face(frame, label.value, label.label, tuple(cut), label.cover is not None)
        for frame, label, cut in zip(frames, inscriptions, regions, strict=True)
    )
    return Die(name, blank, tuple(faces)), labels


def _face_frames(blank: Blank, inscriptions: Sequence[Inscription], fit: Fit) -> list[Frame]:
    """Y runs up the face's label; where it has several, up the site of the highest value."""
    frames = [blank.frame(face) for face in range(blank.shape.sides)]
    values = [inscription.value for inscription in inscriptions]
    shared = (seat for seat in seats(blank) if seat.sector)
    for seat in sorted(
        shared, key=lambda seat: (values[seat.outcome] is not None, values[seat.outcome] or 0)
    ):
        frames[seat.face] = seat.frame
    for seat, inscription, placement in fit.placements:
        if not seat.sector:
            frames[seat.face] = seat.frame.turned(placement.turn + inscription.turn)
    return frames


def _regions(placed: Placed, frame: Frame, style: Style, host: Inscription) -> list[Region]:
    """`host` is the label of the face's own outcome, which says how deep all on that face are."""
    seat, inscription, placement = placed
    level, is_cover = host.depth if style.raised else -host.depth, host.cover is not None
    anchor = placement.anchor + np.array(inscription.offset) @ turning(placement.turn)
    up = seat.frame.turned(placement.turn + inscription.turn).up @ frame.rotation
    at, turn = frame.to_face(seat.frame.to_die(anchor))[:2], float(np.arctan2(-up[0], up[1]))
    motif, scale = inscription.motif, placement.scale * inscription.scale
    centres = np.array(motif.dots).reshape(-1, 2) @ turning(turn) * scale + at
    found = [
        dot((x, y), inscription.pip_radius or motif.dot_radius * scale, level, style.ink, domed=style.domed)
        for x, y in centres.tolist()
    ]
    if motif.drawing:
        outline = Outline.of_drawing(motif.drawing.stretched(placement.width).placed(scale, turn, at))
        if outline.polygon.is_empty:
            raise InputError("the label encloses no area at this size. Use bolder artwork or a larger die.")
        outcome = None if is_cover else seat.outcome
        found.append(Region(outline.thickened(inscription.weight), level, ink=style.ink, outcome=outcome))
    return found
