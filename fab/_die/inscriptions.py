"""Labels on their way onto a die: what each shows, where it stands, and the regions that it becomes."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from fab._base.arrays import Floats
from fab._base.errors import InputError, about
from fab._base.units import face_key
from fab._die.blank import Blank
from fab._die.die import Die, Face
from fab._die.regions import Region, dot
from fab._marking.motif import Motif, Sizing
from fab._outline.contours import Point
from fab._outline.drawing import turning
from fab._outline.outline import Outline
from fab._shapes.frame import Frame
from fab._shapes.shape import Sector

LEAST_SCALE = 0.05
UPRIGHT_OR_SIDEWAYS = (0.0, np.pi / 2)


@dataclass(frozen=True, eq=False)
class Inscription:
    """One outcome's label, with the maker's adjustments: `turn` in radians, `offset` and `weight` in mm.

    A label in another typeface than the die's has that in `other_typeface`, and `usual_motif` is how it would
    look in the die's. `whole_face` fills the outcome's own face, in place of the labels that share it.
    """

    value: Fraction | None
    label: str
    motif: Motif
    depth: float
    ink: str
    scale: float = 1.0
    turn: float = 0.0
    offset: Point = (0.0, 0.0)
    weight: float = 0.0
    other_typeface: Hashable = None
    usual_motif: Motif | None = None
    whole_face: "Inscription | None" = None
    pip_radius: float | None = None  # mm, in place of the motif's

    @property
    def is_adjusted(self) -> bool:
        """Whether the maker has moved or enlarged it, so that it may have left its room."""
        return self.scale != 1 or any(self.offset) or self.weight > 0 or bool(self.pip_radius)

    @property
    def digits(self) -> int:
        """The number of characters in its label, be they digits or not."""
        return len(self.label)

    def hull(self, width: float = 1.0) -> Floats:
        """Return its convex outline (n, 2) at scale 1, narrowed by the factor `width` and then turned."""
        return (self.motif.hull * [width, 1.0]) @ turning(self.turn)


@dataclass(frozen=True)
class LabelStyle:
    """What all the labels of a die share. Lengths are in mm.

    `depth` is how deep the pockets may come to be, and `margin` is None for the usual one. `inset` is kept
    clear besides, for strokes to grow into. `wide` is the option `fit`. `turns` are the angles in radians at
    which labels may stand on a face that has a mirror line; the first is preferred.
    """

    depth: float
    raised: bool = False
    domed: bool = False
    margin: float | None = None
    read_bottom: bool = False
    inset: float = 0.0
    wide: str = "same"
    turns: tuple[float, ...] = UPRIGHT_OR_SIDEWAYS
    share: float = 1.0  # of the size that looks in proportion on a plain face


@dataclass(frozen=True, eq=False)
class LabelSite:
    """The place for one outcome's label on a face of a blank, with a frame in which it stands upright."""

    face: int
    outcome: int
    frame: Frame
    sector: Sector | None


@dataclass(frozen=True, eq=False)
class LabelPose:
    """How a label stands in its site's frame: narrowed to `width`, scaled, turned, and put at `anchor`."""

    scale: float
    turn: float
    anchor: Floats
    width: float = 1.0


class PlacedLabel(NamedTuple):
    site: LabelSite
    inscription: Inscription
    placement: LabelPose


@dataclass(frozen=True, eq=False)
class LabelFit:
    """Where all the labels stand. Those of the `lead` kind share `scale`, which for text is its height."""

    lead: Sizing
    scale: float
    placements: tuple[PlacedLabel, ...]


def label_sites(blank: Blank) -> list[LabelSite]:
    """Return each place on the blank that takes a label."""
    return [
        LabelSite(each.face, each.outcome, replace(blank.frame(each.face), up=each.up), each.sector)
        for each in blank.shape.sites
    ]


def whole_face_site(blank: Blank, face: int) -> LabelSite:
    """Return a site that takes up all of a face which several labels would share."""
    return replace(next(site for site in label_sites(blank) if site.face == face), outcome=face, sector=None)


class LabelRegions(NamedTuple):
    """The regions that one label makes on the face of this index."""

    face: int
    inscription: Inscription
    regions: list[Region]


def inscribe(
    name: str, blank: Blank, inscriptions: Sequence[Inscription], style: LabelStyle, fit: LabelFit
) -> tuple[Die, list[LabelRegions]]:
    """Return the die with its fitted labels as regions, and those regions label by label.

    Labels that are adjusted may have left their room; `clearance.overrunning` finds those.
    """
    frames = _face_frames(blank, inscriptions, fit)
    labels = []
    regions: list[list[Region]] = [[] for _ in frames]
    for placed in fit.placements:
        face, label = placed.site.face, placed.inscription
        with about(f"face {' '.join(label.label.split())}", face=face_key(label.value)):
            found = _regions(placed, frames[face], style, inscriptions[face])
        labels.append(LabelRegions(face, label, found))
        regions[face] += found
    faces = (
        Face(frame, label.value, label.label, tuple(cut), label.whole_face is not None)
        for frame, label, cut in zip(frames, inscriptions, regions, strict=True)
    )
    return Die(name, blank, tuple(faces)), labels


def _face_frames(blank: Blank, inscriptions: Sequence[Inscription], fit: LabelFit) -> list[Frame]:
    """Return each face's frame. Y runs up its label; where it has several, up that of the highest value."""
    frames = [blank.frame(face) for face in range(blank.shape.sides)]
    values = [inscription.value for inscription in inscriptions]
    shared = (site for site in label_sites(blank) if site.sector)
    for site in sorted(
        shared, key=lambda site: (values[site.outcome] is not None, values[site.outcome] or 0)
    ):
        frames[site.face] = site.frame
    for site, inscription, placement in fit.placements:
        if not site.sector:
            frames[site.face] = site.frame.turned(placement.turn + inscription.turn)
    return frames


def _regions(placed: PlacedLabel, frame: Frame, style: LabelStyle, host: Inscription) -> list[Region]:
    """Return a label's regions in its face's `frame`. `host`, the face's own label, gives their depth."""
    site, inscription, placement = placed
    level, fills_face = host.depth if style.raised else -host.depth, host.whole_face is not None
    anchor = placement.anchor + np.array(inscription.offset) @ turning(placement.turn)
    up = site.frame.turned(placement.turn + inscription.turn).up @ frame.rotation
    at, turn = frame.to_face(site.frame.to_die(anchor))[:2], float(np.arctan2(-up[0], up[1]))
    motif, scale = inscription.motif, placement.scale * inscription.scale
    centres = np.array(motif.dots).reshape(-1, 2) @ turning(turn) * scale + at
    radius = inscription.pip_radius or motif.dot_radius * scale
    found = [dot((x, y), radius, level, inscription.ink, domed=style.domed) for x, y in centres.tolist()]
    if motif.drawing:
        outline = Outline.of_drawing(motif.drawing.stretched(placement.width).placed(scale, turn, at))
        if outline.polygon.is_empty:
            raise InputError("the label encloses no area at this size. Use bolder artwork or a larger die.")
        outcome = None if fills_face else site.outcome
        found.append(
            Region(outline.thickened(inscription.weight), level, ink=inscription.ink, outcome=outcome)
        )
    return found
