"""A die as plain frozen data: a blank, and the regions on each of its faces."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import count

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats
from fab._base.wording import in_a_list, on_one_line
from fab._die.blank import Blank
from fab._die.regions import Dome, Region, Vee, disc_outline
from fab._numbering.die_kind import Lookalikes
from fab._outline.contours import Point
from fab._shapes.frame import Frame
from fab._shapes.shape import Shape

UNDER_LABELS = 0.5  # mm of wall that is left under a label's floor

# Each triangle of a die's mesh carries an id, which says what it is the surface of. Manifold does not keep 0.
BODY = 1  # the blank, and the bores of any drains
SUPPORT = 2  # the fins and their raft
HOLLOW = 3  # the wall of the cavity
FIRST_REGION = 4  # the die's regions count on from here, face by face


@dataclass(frozen=True)
class Drain:
    """A round hole, square to a face, at `centre` in that face's frame. It ends `depth` mm down."""

    face: int
    centre: Point
    radius: float
    depth: float

    @property
    def pocket(self) -> Region:
        """The hole as a region of its face."""
        return Region(disc_outline(self.centre, self.radius), -self.depth, role="drain")


@dataclass(frozen=True)
class Cavity:
    """The hollow in a die: the finished blank, less `wall` mm all round. A plug is as long as that."""

    wall: float
    drains: tuple[Drain, ...] = ()
    is_plugged: bool = False


@dataclass(frozen=True, eq=False)
class Face:
    """One face, with the value and the label of the outcome that owns it. A re-roll has no value.

    `regions` are the labels of whichever outcomes have a site here, and then any border and pattern. They are
    in `frame`, which is also the frame of the per-face files. `panel_ink` is the colour of a sunken panel.
    """

    frame: Frame
    value: Fraction | None
    label: str
    regions: tuple[Region, ...]
    is_covered: bool = False  # one label fills it, in place of those that would share it
    panel_ink: str | None = None

    @property
    def labels(self) -> "Face":
        """The same face without its border and its pattern."""
        return replace(self, regions=tuple(region for region in self.regions if not region.is_ornament))

    @property
    def ornament(self) -> "Face":
        """The same face with only its border and its pattern."""
        return replace(self, regions=tuple(region for region in self.regions if region.is_ornament))

    @property
    def depth(self) -> float:
        """The greatest depth of a pocket or height of a raised region, in mm; 0 on a blank face."""
        return max((region.depth for region in self.regions), default=0.0)

    @property
    def pocket_depth(self) -> float:
        """The depth of its deepest pocket in mm, or 0 if nothing is cut."""
        return self.pockets.depth

    @property
    def height(self) -> float:
        """The height of its highest raised region in mm, or 0 if nothing is raised."""
        return max((region.level for region in self.regions if region.raised), default=0.0)

    @property
    def pockets(self) -> "Face":
        """The same face with only the regions that are cut."""
        return replace(self, regions=tuple(region for region in self.regions if not region.raised))

    @property
    def artwork(self) -> BaseGeometry:
        """The area that its regions cover, in mm in the face's frame."""
        return shapely.union_all([region.outline.polygon for region in self.regions])

    @property
    def points(self) -> Floats:
        """Every corner (n, 2) of its regions' outlines, in mm in the face's frame."""
        return np.concatenate([np.empty((0, 2)), *(region.outline.points for region in self.regions)])

    @property
    def raised_points(self) -> Floats:
        """Points (n, 3) in the die's frame, whose hull with the face is that of its raised regions."""
        rings = (ring for region in self.regions if region.raised for ring in _raised_rings(region))
        points = [self.frame.to_die(ring) + height * self.frame.normal for ring, height in rings]
        return np.concatenate([np.empty((0, 3)), *points])


@dataclass(frozen=True, eq=False)
class Die:
    """A blank, its faces and any cavity. Regions never overlap, so their moments add and subtract."""

    name: str
    blank: Blank
    faces: tuple[Face, ...]
    cavity: Cavity | None = None
    lookalikes: Lookalikes = field(default_factory=Lookalikes)

    @staticmethod
    def unmarked(blank: Blank) -> "Die":
        """Return the blank as a die with no labels."""
        faces = (Face(blank.frame(index), None, "", ()) for index in range(blank.shape.sides))
        return Die("", blank, tuple(faces))

    @property
    def shape(self) -> Shape:
        return self.blank.shape

    @property
    def shown_values(self) -> tuple[Fraction | None, ...]:
        """The value that each outcome is read as. The odds go by these."""
        return self.lookalikes.merged(face.value for face in self.faces)

    @property
    def finished(self) -> "Die":
        """The same die after sanding."""
        return replace(self, blank=self.blank.finished)

    @property
    def has_raised_regions(self) -> bool:
        return any(face.height for face in self.faces)

    @property
    def has_raised_labels(self) -> bool:
        return any(face.labels.height for face in self.faces)

    @property
    def highest(self) -> int:
        """The index of the first face with the highest value."""
        values = {index: face.value for index, face in enumerate(self.faces) if face.value is not None}
        return max(values, key=values.__getitem__)

    @property
    def highest_marked(self) -> int:
        """The index of the face that pictures show: the highest that is not blank, if any is not."""
        values = {
            index: face.value
            for index, face in enumerate(self.faces)
            if face.label and face.value is not None
        }
        return max(values, key=values.__getitem__) if values else self.highest

    @property
    def hull(self) -> tuple[Floats, Floats]:
        """What the finished die rests on: the convex hull of balls, as centres (n, 3) and radii (n,) in mm.

        They are the corners of its body, and the tops of any raised regions that reach the table.
        """
        core, radius = self.blank.finished.body
        tops = [face.raised_points for face in self.faces if self.stands_on(face)]
        centres = np.concatenate([core.vertices, *tops])
        return centres, np.where(np.arange(len(centres)) < len(core.vertices), radius, 0.0)

    def regions_on(self, index: int) -> tuple[Region, ...]:
        """Return all the regions of one face: any rim of the blank, and then the face's own."""
        face = self.faces[index]
        return *self.blank.rim_on(index, face.frame, face.panel_ink), *face.regions

    @cached_property
    def numbered_regions(self) -> list[tuple[int, Frame, Region]]:
        """Each region of the die, after the id that its triangles carry and its face's frame."""
        ids = count(FIRST_REGION)
        return [
            (next(ids), face.frame, region)
            for index, face in enumerate(self.faces)
            for region in self.regions_on(index)
        ]

    def stands_on(self, face: Face) -> bool:
        """Whether the face rests on a raised region. A higher rim, or a frame as high, prevents that."""
        rim = self.blank.finished.rim
        return face.height > rim + 1e-9 if self.blank.is_panelled else face.height > 0 and face.height >= rim

    def drilled_face(self, drain: Drain) -> Face:
        """Return the drain's face, with the drain as its only pocket."""
        return replace(self.faces[drain.face], regions=(drain.pocket,))

    def face_name(self, index: int) -> str:
        """Return how a message names a face, to follow the word "face": such as "20" or "under 4"."""
        label = self._label_in_one_line(index)
        return f"under {label}" if self.shape.lies_on_own_face(index) else label

    def faces_in_words(self, indices: Sequence[int]) -> str:
        """Return some faces as a first-timer would find them, such as "the 3 and 5"."""
        labels = list(dict.fromkeys(map(self._label_in_one_line, indices)))
        if not self.shape.lies_on_own_face(indices[0]):
            return f"the {in_a_list(labels)}"
        return f"the face{'s' if indices[1:] else ''} that it lies on when it shows {' or '.join(labels)}"

    def _label_in_one_line(self, index: int) -> str:
        """Return a face's label. An empty one is in brackets, or it could be taken for the uncut die."""
        return on_one_line(self.faces[index].label.strip() or "(blank)")


def fill_roles(die: Die) -> dict[str, str]:
    """Return what the part is that a fill makes of each ink, such as "inlay" or "border"."""
    roles: dict[str, str] = {}
    for region in (region for face in die.faces for region in face.regions if region.takes_fill):
        of_labels = "labels" if region.raised else "inlay"
        roles.setdefault(str(region.ink), region.role if region.is_ornament else of_labels)
    return roles


def fill_names(die: Die) -> dict[str, str]:
    """Return a name for each ink's part: its role, with its colour if another has that role too."""
    roles = fill_roles(die)
    times = Counter(roles.values())
    return {ink: f"{role} {ink}" if times[role] > 1 else role for ink, role in roles.items()}


def _raised_rings(region: Region) -> list[tuple[Floats, float]]:
    """Return outlines (n, 2) round the top of a raised region, each with its height in mm."""
    if isinstance(region.profile, Vee):
        top = region.outline.polygon.buffer(-region.profile.spread * region.depth)
        return [(shapely.get_coordinates(top), region.depth)]
    if not isinstance(dome := region.profile, Dome):
        return [(region.outline.points, region.depth)]
    height, sphere = dome.cap(region.depth)
    angles = np.linspace(0, np.arccos(1 - height / sphere), 8)
    spokes = (region.outline.points - dome.centre) / dome.radius
    return [
        (dome.centre + spokes * sphere * np.sin(angle), region.depth - sphere * (1 - np.cos(angle)))
        for angle in angles
    ]
