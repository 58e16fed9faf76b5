"""Recovers the unmarked, sharp solid behind a die's mesh, and says which shape it is.

Each likely set of flats is tried as the faces of each shape that has their angles. The shape that
carries the marks on its faces, and that accounts for most of the surface, is the die's.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from fab._base.arrays import Floats, Ints, Mesh, doubled_areas, unit
from fab._mass.moments import mesh_moments
from fab._measure.models.alignment import alignments, classic_alignment
from fab._measure.models.bodies import Solid
from fab._measure.models.face_sets import ASKEW, face_sets
from fab._measure.models.flats import Flat, find_flats, rim_height
from fab._measure.models.isohedra import isohedra_like
from fab._measure.models.long_dice import long_dice_like
from fab._measure.models.points import measure_points
from fab._shapes.catalog import CLASSIC
from fab._shapes.polytope import from_planes
from fab._shapes.shape import Shape

_HIGHEST_MARK = 0.3  # inradii above a face
_MOST_UNEVEN = 1.5  # the furthest face over the nearest
_EXACT = 1e-3  # radians
_LEAST_EXPLAINED = 0.25  # of the hull's area
_LEAST_CAP = 0.2  # of a cap's area that is flat; one facet of a round end has less
_LEAST_LEFT = 0.2  # of the share that is left of the most complete face
_SMALLEST_CAPS = 0.03  # of the hull's area
_LEAST_FILLED = 0.7  # of the shape's volume
_OFF_CURVE = 0.02  # radii by which the hull may stray from a shape's curve
# What a share of the surface adds to a score, where one on the outcomes' faces adds 1.
_OF_BEVELS, _OF_CAPS, _OF_MARKS = 0.99, 0.8, 2.0


@dataclass(frozen=True, eq=False)
class Recovered:
    """Face i of `shape` looks along `normals[i]` in the file, `heights[i]` from the blank's `centre`.

    `rotation` takes the shape's frame to the file's, and may mirror it. These are the outcomes' faces
    alone. `clip` is what a flat cut has taken off each point, where no blunt shape accounts for it.
    `chamfer` is the setback of a flat bevel along each face. Lengths are in mm.
    """

    shape: Shape
    centre: Floats
    rotation: Floats
    normals: Floats
    heights: Floats
    clip: float = 0.0
    chamfer: float = 0.0

    @property
    def scales(self) -> Floats:
        """Millimetres to the shape's unit, as each face has it."""
        return self.heights / self.shape.solid.offsets[: self.shape.sides]

    @property
    def inradius(self) -> float:
        return float(self.scales.mean())

    @property
    def planes(self) -> Floats:
        """A row (normal, offset) in the file for every face of the shape."""
        solid, sides = self.shape.solid, self.shape.sides
        normals = np.concatenate([self.normals, solid.normals[sides:] @ self.rotation.T])
        heights = np.concatenate([self.heights, solid.offsets[sides:] * self.inradius])
        return np.column_stack([normals, heights + normals @ self.centre])

    @property
    def axes(self) -> Floats:
        """The size measured at each face: to the opposite face or point."""
        if opposites := self.shape.graph.opposites:
            across: Floats = (self.scales + self.scales[list(opposites)]) * (self.shape.size.span / 2)
            return across
        return self.scales * self.shape.size.span

    @property
    def tops(self) -> Floats:
        """What points at the ceiling in each outcome, in the file."""
        below = [outcome.rests[0] for outcome in self.shape.outcomes]
        is_level = (self.shape.tops * self.shape.graph.directions).sum(axis=1) > 1 - 1e-9
        return np.where(is_level[:, None], self.normals, -self.normals[below])

    def sprue(self, solid: Solid) -> float:
        """How far the solid stands out of the blank, or 0 if a raised mark could account for it."""
        corners = solid.hull.points[solid.hull.vertices] - self.centre
        proud = float(((corners @ self.normals.T).max(axis=0) - self.heights).max())
        return proud if proud > _HIGHEST_MARK * self.inradius else 0.0


class _Fit(NamedTuple):
    """`misfit` is the greatest angle between a face and its flat, in radians.

    It `misses_marks` if the die has many, and hardly any are on its faces.
    """

    blank: Recovered
    score: float
    misfit: float
    misses_marks: bool


def recover_blank(solid: Solid) -> Recovered | None:
    """None unless its flats are the faces of a known shape, in any proportions, or of an uneven copy."""
    surface = _Surface(solid)
    if not surface.flats:
        return None
    best, least_area = None, 0.0
    for faces in sorted(
        face_sets(surface.flats), key=lambda faces: (-surface.marked_share(faces), -_area(faces))
    ):
        # A prism's ends add their marks to those of its sides.
        if best and best.score > surface.flat_share + _OF_MARKS * 3 * surface.marked_share(faces):
            break
        for fit in surface.fits(faces) if _area(faces) > least_area else ():
            if best is None or fit.score > best.score:
                best, least_area = fit, _area(faces) / 8
    if best is None or best.misses_marks:
        return None
    return _with_its_points(replace(best.blank, centre=best.blank.centre + surface.origin), solid)


def _area(faces: list[Flat]) -> float:
    return sum(face.area for face in faces)


class _Surface:
    """A solid's flats and hull, about the `origin` at its centroid."""

    def __init__(self, solid: Solid) -> None:
        self.origin = solid.outer.middle + solid.outer.moments.centroid
        self._hull = solid.hull
        self._corners = solid.hull.points[solid.hull.vertices] - self.origin
        self._radius = float(np.cbrt(solid.hull.volume * 3 / (4 * np.pi)))
        vertices, triangles = solid.surface
        self.flats = find_flats(Mesh(vertices - self.origin, triangles), self._radius)
        self._normals = np.array([flat.normal for flat in self.flats])
        self._offsets = np.array([flat.offset for flat in self.flats])
        self._shares = np.array([flat.area for flat in self.flats]) / solid.hull.area
        self.flat_share = float(self._shares.sum())
        self._marked = {flat: flat.area / solid.hull.area for flat in self.flats if flat.is_marked}

    def marked_share(self, faces: list[Flat]) -> float:
        """Of all the marked flats' area, and a little less if some of `faces` are bare.

        A few specks on a blank die count for little.
        """
        areas = [self._marked.get(face, 0.0) for face in faces]
        return float(sum(areas) / (sum(self._marked.values()) + 0.02) * (0.9 + 0.1 * np.sign(areas).mean()))

    def fits(self, faces: list[Flat]) -> Iterator[_Fit]:
        """Each shape that could rest on these faces."""
        normals, offsets = (
            np.array([face.normal for face in faces]),
            np.array([face.offset for face in faces]),
        )
        is_exact = False
        if classic := classic_alignment(normals, offsets):
            shape, rotation, order = classic
            if fit := self._fit(shape, rotation, [faces[place] for place in order]):
                is_exact = fit.misfit < _EXACT
                yield fit
        for shape in () if is_exact else isohedra_like(normals):
            yield from self._laid(shape, faces)
        for shape, resting in long_dice_like(
            faces, self.flats, self._corners, rim_height(faces, self._radius)
        ):
            yield from self._laid(shape, resting)

    def _laid(self, shape: Shape, faces: list[Flat]) -> Iterator[_Fit]:
        """Where a shape has other faces than its outcomes', only they tell one way from another."""
        ways = alignments(shape, np.array([face.normal for face in faces]))
        for rotation, order in islice(ways, 1 if len(shape.solid.faces) == shape.sides else None):
            if fit := self._fit(shape, rotation, [faces[place] for place in order]):
                yield fit
                return

    def _fit(self, shape: Shape, rotation: Floats, faces: list[Flat]) -> _Fit | None:
        """`faces` are those of the shape's outcomes, in order. None if the die is not that shape."""
        sides, flat_faces = shape.sides, shape.first_facet or len(shape.solid.faces)
        ideal = shape.solid.normals @ rotation.T
        caps = self._flats_along(ideal[sides:flat_faces])
        if (caps < 0).any():
            return None
        normals = np.vstack([[face.normal for face in faces], self._normals[caps], ideal[flat_faces:]])
        curve = (self._corners @ ideal[flat_faces:].T).max(axis=0)
        offsets = np.concatenate([[face.offset for face in faces], self._offsets[caps], curve])
        rim = rim_height(faces, self._radius)
        centre = _centre(shape, normals, offsets - rim)
        if centre is None:
            return None
        heights = offsets - rim - normals @ centre
        scales = heights / shape.solid.offsets
        scale = float(scales[:sides].mean())
        off_curve = np.abs(heights - scale * shape.solid.offsets)[flat_faces:]
        if not 0 < scales.max() < _MOST_UNEVEN * scales.min() or (
            len(curve) and np.quantile(off_curve, 0.7) > _OFF_CURVE * self._radius
        ):
            return None
        chamfer, of_chamfers = self._chamfers(shape, normals, offsets - rim, rim)
        of_bevels = of_chamfers + (self._cut_points(shape, rotation) if flat_faces == sides else 0.0)
        of_faces, of_caps = _area(faces) / self._hull.area, self._shares[caps].sum()
        is_classic = shape is shape.usual and shape.name.partition(":")[0] in CLASSIC
        areas = _face_areas(shape) * scale**2
        volume = areas @ shape.solid.offsets * scale / 3
        left = np.array([face.surface.outline.area for face in faces]) / areas[:sides]
        if (
            of_faces + of_caps + of_bevels < _LEAST_EXPLAINED * (0.4 if len(curve) else 1)
            or (of_caps + of_chamfers) * self._hull.area < _LEAST_CAP * areas[sides:flat_faces].sum()
            or left.min() < _LEAST_LEFT * left.max()
            or (len(caps) and of_caps + of_chamfers < _SMALLEST_CAPS)
            or not (is_classic or chamfer or self._hull.volume > _LEAST_FILLED * volume)
        ):
            return None
        misfit = float(np.linalg.norm(normals - ideal, axis=1).max())
        # A shape with proportions to choose can follow any small error, so it must fit plainly better.
        flaws = misfit + np.ptp(scales[:flat_faces]) / scale + (0 if is_classic else misfit + _EXACT)
        flaws += _EXACT * (shape is not shape.usual) + 1e-4 * (shape.stretch != 1)
        score = of_faces + _OF_CAPS * of_caps + _OF_BEVELS * of_bevels + _OF_MARKS * self.marked_share(faces)
        blank = Recovered(shape, centre, rotation, normals[:sides], heights[:sides], chamfer=chamfer)
        misses_marks = sum(self._marked.values()) > _LEAST_EXPLAINED and self.marked_share(faces) < 0.1
        return _Fit(blank, round(float(score - 0.4 * flaws), 6), misfit, misses_marks)

    def _flats_along(self, directions: Floats) -> Ints:
        """The place of the flat that looks along each, or -1."""
        cosines = directions @ self._normals.T
        return np.where(cosines.max(axis=1) > np.cos(ASKEW), cosines.argmax(axis=1), -1)

    def _cut_points(self, shape: Shape, rotation: Floats) -> float:
        """The share of the surface on flats that cut off every point alike, or 0."""
        found = self._flats_along(unit(shape.solid.vertices @ rotation.T))
        shares = self._shares[found] * (found >= 0)
        return float(shares.sum()) if shares.min() > shares.max() / 4 else 0.0

    def _chamfers(self, shape: Shape, normals: Floats, offsets: Floats, rim: float) -> tuple[float, float]:
        """The setback of a chamfer that runs along the edges, and its share of the surface; or zeros."""
        edges = np.array(shape.solid.edges)
        start, end, left, right = edges[edges[:, 2:].min(axis=1) < (shape.first_facet or np.inf)].T
        midway = unit(normals[left] + normals[right])
        found = self._flats_along(midway)
        cosines = (midway * normals[left]).sum(axis=1)
        depths = (offsets[left] + offsets[right]) / 2 / cosines - (self._offsets[found] - rim)
        setbacks = np.where(found < 0, 0.0, depths / np.sqrt(np.maximum(1 - cosines**2, 1e-12)))
        # Wide chamfers leave nothing of those on the shortest edges.
        lengths = np.linalg.norm(shape.solid.vertices[start] - shape.solid.vertices[end], axis=1)
        setback = float(np.median(setbacks[lengths > 0.7 * lengths.max()]))
        is_alike = np.abs(setbacks - setback) < 0.2 * setback
        if lengths @ is_alike < 0.7 * lengths.sum():
            return 0.0, 0.0
        share = float(self._shares[np.unique(found[is_alike])].sum())
        scale = offsets[: shape.sides].mean() / shape.solid.offsets[: shape.sides].mean()
        full = (2 * setback * cosines * lengths * scale) @ is_alike / self._hull.area
        # One facet of a rounded edge is narrower than a chamfer that is as deep.
        return (setback, share) if share > min(0.5 * full, 0.3) else (0.0, 0.0)


def _centre(shape: Shape, normals: Floats, offsets: Floats) -> Floats | None:
    """The centroid of the blank behind these planes, or None if they do not make that solid."""
    if len(normals) > shape.sides:  # it is where the planes agree best, the outcomes' above all
        weights = np.where(np.arange(len(normals)) < shape.sides, 1e3, 1.0)
        terms = np.column_stack([normals, shape.solid.offsets]) * weights[:, None]
        return np.asarray(np.linalg.lstsq(terms, offsets * weights)[0][:3])
    blank = from_planes(normals, offsets)
    return mesh_moments(blank.vertices, blank.triangles).centroid if all(blank.faces) else None


def _face_areas(shape: Shape) -> Floats:
    solid = shape.solid
    face_of = np.repeat(np.arange(len(solid.faces)), [len(face) - 2 for face in solid.faces])
    areas = np.linalg.norm(doubled_areas(solid.vertices[solid.triangles]), axis=1) / 2
    return np.bincount(face_of, areas).astype(np.float64)


def _with_its_points(blank: Recovered, solid: Solid) -> Recovered:
    """A d4, d6 or d8 is found by its faces alone. What is left of its points says which one it is."""
    points = measure_points(
        blank.shape, blank.inradius, solid.hull, blank.rotation, blank.centre, bool(blank.chamfer)
    )
    if points.shape is blank.shape:
        return replace(blank, clip=points.clip)
    order = (points.shape.solid.normals[: blank.shape.sides] @ blank.shape.solid.normals.T).argmax(axis=1)
    return replace(blank, shape=points.shape, normals=blank.normals[order], heights=blank.heights[order])
