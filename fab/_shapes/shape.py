"""A die's solid at unit scale, in its exported pose: its proportions, how it lies and where labels go."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from fab._base.arrays import Floats, unit
from fab._shapes.frame import Frame
from fab._shapes.graph import OutcomeGraph
from fab._shapes.polytope import Polytope, stable_faces

FITTED_FROM = 16  # mm; a die with no usual size grows from this

Measures: TypeAlias = tuple[tuple[str, float], ...]  # a number for each of some proportions' keys


class Proportion(NamedTuple):
    """One measure of a shape, with its default and range. `unit` is `mm`, or "" for a plain number."""

    key: str
    title: str
    default: float
    least: float
    most: float
    unit: str = "mm"

    @property
    def step(self) -> float:
        """The finest change that is worth naming."""
        return 0.1 if self.unit else 0.01


def measures_text(measures: Measures) -> str:
    """Return measures as `--proportions` takes them, such as body=20,cap=6."""
    return ",".join(f"{key}={number:g}" for key, number in measures)


class RestingPose(NamedTuple):
    """One outcome: the die lies on any of the faces `rests`, and `top` then points at the ceiling."""

    top: Floats
    rests: tuple[int, ...]


class Sector(NamedTuple):
    """The part of a shared face that is one label's. It lies behind the lines through the face's centre that
    have these `normals`, in the site's frame. `share` is how much of the face's width a label may take.
    """

    normals: Floats
    share: float


class Site(NamedTuple):
    """Where an outcome's label goes: on `face`, standing along `up`."""

    face: int
    outcome: int
    up: Floats
    sector: Sector | None = None


class SizeRule(NamedTuple):
    """How a die's size is measured: it is `span` times its scale, from face 0 to its `opposite`. If it
    `is_width`, it is the shape's first proportion instead, such as a coin's diameter.
    """

    span: float
    opposite: str = "the opposite face"
    usual: float | None = None  # mm; without one, the die grows to suit its labels
    is_width: bool = False

    @property
    def nominal(self) -> float:
        """The size in mm that is taken for a blank when none is given."""
        return self.usual or FITTED_FROM


class Stand(NamedTuple):
    """How a die is printed on fins, with `down` towards the plate. A fin runs out from under its centre to
    below each of `fin_ends`; with none, under each lower edge.
    """

    down: Floats
    fin_ends: Floats


@dataclass(frozen=True, eq=False)
class Shape:
    """A die's solid, the ways that it can land, and the places of its labels.

    Each outcome has a face of its own, for its files and its depth: face i for outcome i.
    Any further faces, such as a crystal's caps, come after those and carry nothing. Layout files
    rely on the order of the outcomes, so it never changes. `ups` gives every face a way up. `axis`
    is the one about which the outcomes stand in rings, if there is one. The origin is the centroid.

    `is_symmetric` says that symmetries carry every outcome to every other. Faces from `first_facet`
    on stand for a curved surface. `label_growth` lets labels outgrow the usual share of a face.
    If it `centres_labels`, one on a skewed face stands in the middle of its leeway.
    Without a `stand`, it is printed on the point where most edges meet.
    `recipe` is a call that gives this very object.
    """

    name: str
    solid: Polytope
    ups: Floats
    outcomes: tuple[RestingPose, ...]
    sites: tuple[Site, ...]
    size: SizeRule
    axis: Floats | None = None
    has_points_to_clip: bool = False
    reads_at_bottom: bool = False
    is_symmetric: bool = True
    first_facet: int | None = None
    label_growth: float = 1.0
    centres_labels: bool = False
    stand: Stand | None = None
    proportions: Measures = ()
    stretch: float = 1.0
    changed_from: "Shape | None" = None
    recipe: tuple[Callable[..., "Shape"], tuple[Any, ...]] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Caches go by a shape's identity, so one that comes back from a worker must be the same object."""
        return self.recipe or (Shape, tuple(getattr(self, name) for name in self.__dataclass_fields__))

    @property
    def usual(self) -> "Shape":
        """This shape as it was before any `proportions` or `stretch` changed it."""
        return self.changed_from or self

    @cached_property
    def stray_faces(self) -> tuple[int, ...]:
        """The faces on which the blank can stop with nothing to read."""
        stable = stable_faces(self.solid, np.zeros(3), self.first_facet)
        return tuple(face for face in stable if face not in self.resting)

    @cached_property
    def resting(self) -> dict[int, int]:
        """The outcome of lying on each face that has one."""
        return {face: index for index, outcome in enumerate(self.outcomes) for face in outcome.rests}

    @property
    def fair_by(self) -> Literal["symmetry", "simulation"]:
        """How its fairness is known: by symmetry only if that covers every face that it can rest on."""
        return "symmetry" if self.is_symmetric and not self.stray_faces else "simulation"

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the solid's corners and its number of outcomes, which names what is cached about it."""
        from hashlib import sha256

        corners = np.round(self.solid.vertices, 6) + 0.0
        return sha256(corners.tobytes() + self.sides.to_bytes(2, "big")).hexdigest()[:20]

    @cached_property
    def thickness(self) -> float:
        """The distance from face 0 to whatever is opposite, at unit scale, as callipers would read it."""
        return round(float(np.ptp(self.solid.vertices @ self.solid.normals[0])), 10)

    @cached_property
    def idle_directions(self) -> Floats:
        """Rows along which the centroid can move and favour no outcome, such as a crystal's axis."""
        leaning = self.tops - self.tops.mean(axis=0)
        spread, directions = np.linalg.eigh(leaning.T @ leaning)
        return directions.T[spread < 1e-9].astype(np.float64)

    @property
    def sides(self) -> int:
        return len(self.outcomes)

    @cached_property
    def tops(self) -> Floats:
        """The direction (sides, 3) that points up in each outcome."""
        return np.array([outcome.top for outcome in self.outcomes])

    @property
    def faces_below(self) -> list[int]:
        """A face that the die lies on in each outcome."""
        return [outcome.rests[0] for outcome in self.outcomes]

    @cached_property
    def graph(self) -> OutcomeGraph:
        return OutcomeGraph(self.name, self.solid, self.sides, self.axis)

    @property
    def point(self) -> Floats:
        """The direction that is down when it stands on fins, or on a sprue."""
        if self.stand:
            return self.stand.down
        return unit(self.solid.vertices[np.argmax([len(faces) for faces in self.solid.vertex_faces])])

    def stand_with_up(self, face: int | None) -> Stand:
        """Return its usual stand, or whichever like one points this face further up."""
        usual = self.stand or Stand(self.point, np.empty((0, 3)))
        if face is None:
            return usual
        alike = (Stand(matrix @ usual.down, usual.fin_ends @ matrix.T) for matrix, _ in self.graph.motions)
        return min([usual, *alike], key=lambda stand: round(stand.down @ self.solid.normals[face], 6))

    def lies_on_own_face(self, outcome: int) -> bool:
        """Return whether the die rests on the outcome's own face when it shows it, as a d4 does."""
        return outcome in self.outcomes[outcome].rests

    def scale_for(self, size: float) -> float:
        """Return the millimetres per unit of the solid that make a die of `size` millimetres."""
        return size / self.size.span

    def frame(self, face: int, scale: float = 1.0) -> Frame:
        """Return a face's frame at `scale`. Its origin is the point of its plane nearest the die's centre."""
        normal = self.solid.normals[face]
        return Frame(normal * (self.solid.offsets[face] * scale), self.ups[face], normal)


def read_on_top(
    name: str, solid: Polytope, ups: Floats, sides: int, size: SizeRule, axis: Floats | None = None
) -> Shape:
    """Return a shape whose first `sides` faces each come to lie level on top, with one label."""
    below = (solid.normals[:sides] @ solid.normals.T).argmin(axis=1).tolist()
    outcomes = tuple(RestingPose(solid.normals[face], (below[face],)) for face in range(sides))
    sites = tuple(Site(face, face, ups[face]) for face in range(sides))
    return Shape(name, solid, ups, outcomes, sites, size, axis)
