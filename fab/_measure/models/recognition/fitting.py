"""Lays shapes on a solid's flats, and picks the one that fits best.

Each likely set of flats is tried as the faces of each shape that has their angles. The shape that
carries the marks on its faces, and that accounts for most of the surface, is the die's.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from fab._base.arrays import Floats, Ints, Mesh, unit
from fab._mass.moments import mesh_moments
from fab._measure.models.bodies import Solid
from fab._measure.models.convex import face_areas
from fab._measure.models.mesh_arrays import thinned
from fab._measure.models.recognition.alignment import alignments, classic_alignment
from fab._measure.models.recognition.blank import RecoveredBlank, with_blunt_points
from fab._measure.models.recognition.face_sets import ASKEW, face_sets
from fab._measure.models.recognition.flats import FlatArea, find_flats, rim_height
from fab._measure.models.recognition.isohedra import isohedra_like
from fab._measure.models.recognition.long_dice import long_dice_like
from fab._shapes.catalog import CLASSIC
from fab._shapes.polytope import from_planes
from fab._shapes.shape import Shape

_MOST_UNEVEN = 1.5  # the furthest face over the nearest
_EXACT = 1e-3  # radians
_LEAST_EXPLAINED = 0.25  # of the hull's area
_LEAST_CAP = 0.2  # of a cap's area that is flat; one facet of a round end has less
_LEAST_LEFT = 0.2  # of the share that is left of the most complete face
_SMALLEST_CAPS = 0.03  # of the hull's area
_LEAST_FILLED = 0.7  # of the shape's volume
_ROUNDEST = 1.08  # the furthest corner over the nearest face; under this, any ball would fit
_OFF_CURVE = 0.02  # radii by which the hull may stray from a shape's curve
# What a share of the surface adds to a score, where one on the outcomes' faces adds 1.
_BEVEL_WEIGHT, _CAP_WEIGHT, _MARK_WEIGHT = 0.99, 0.8, 2.0
_FLAW_WEIGHT = 0.4  # what a radian of angle error, or as much unevenness, takes off
_LEAST_AREA = 1 / 8  # of the best faces so far; a set with less is only chamfers or facets


class ShapeFit(NamedTuple):
    """`angle_error` is the greatest angle, in radians, between a face of the shape and its flat."""

    blank: RecoveredBlank
    score: float
    angle_error: float


def recover_blank(solid: Solid) -> RecoveredBlank | None:
    """Return the solid's blank, if its flats are the faces of a known shape in any proportions; or None."""
    fitter = _ShapeFitter(solid)
    sets = face_sets(fitter.flats) if fitter.flats else []
    best, least_area = None, 0.0
    for faces in sorted(sets, key=lambda faces: (-fitter.marked_share(faces), -_total_area(faces))):
        if best and best.score > fitter.highest_possible_score(faces):
            break
        if _total_area(faces) <= least_area:
            continue
        for fit in fitter.fits(faces):
            if best is None or fit.score > best.score:
                best, least_area = fit, _LEAST_AREA * _total_area(faces)
    return with_blunt_points(best.blank, solid) if best else None


def _total_area(faces: list[FlatArea]) -> float:
    return sum(face.area for face in faces)


class _ShapeFitter:
    """Fits shapes to a solid's flats and hull, which it keeps about the solid's centroid."""

    def __init__(self, solid: Solid) -> None:
        self._origin = solid.outer.middle + solid.outer.moments.centroid
        self._hull = solid.hull
        self._corners, self._radius = solid.hull_corners - self._origin, solid.radius
        vertices, triangles = solid.surface
        self.flats = find_flats(Mesh(vertices - self._origin, triangles), self._radius)
        self._normals = np.array([flat.normal for flat in self.flats])
        self._offsets = np.array([flat.offset for flat in self.flats])
        self._shares = np.array([flat.area for flat in self.flats]) / solid.hull.area
        self._marked = {flat: flat.area / solid.hull.area for flat in self.flats if flat.is_marked}

    def marked_share(self, faces: list[FlatArea]) -> float:
        """Return the share of all marked flats' area that is on `faces`, a little less if some are bare.

        A few specks on a blank die count for little.
        """
        areas = [self._marked.get(face, 0.0) for face in faces]
        return float(sum(areas) / (sum(self._marked.values()) + 0.02) * (0.9 + 0.1 * np.sign(areas).mean()))

    def highest_possible_score(self, faces: list[FlatArea]) -> float:
        """Return a score that no fit on these faces can beat, even with the marks on a prism's ends."""
        return float(self._shares.sum()) + _MARK_WEIGHT * 3 * self.marked_share(faces)

    def fits(self, faces: list[FlatArea]) -> Iterator[ShapeFit]:
        """Yield a fit of each shape that could rest on these faces."""
        normals, offsets = np.array([f.normal for f in faces]), np.array([f.offset for f in faces])
        is_exact = False
        if classic := classic_alignment(normals, offsets):
            shape, rotation, order = classic
            if fit := self._fit(shape, rotation, [faces[place] for place in order]):
                is_exact = fit.angle_error < _EXACT
                yield fit
        if not is_exact:
            for shape in isohedra_like(normals):
                yield from self._first_fit(shape, faces)
        rim = rim_height(faces, self._radius)
        for shape, resting in long_dice_like(faces, self.flats, self._corners, rim):
            yield from self._first_fit(shape, resting)

    def _first_fit(self, shape: Shape, faces: list[FlatArea]) -> Iterator[ShapeFit]:
        """Yield the first way of laying `shape` on these faces in which the rest of the shape fits too."""
        ways = alignments(shape, np.array([face.normal for face in faces]))
        for rotation, order in islice(ways, 1 if len(shape.solid.faces) == shape.sides else None):
            if fit := self._fit(shape, rotation, [faces[place] for place in order]):
                yield fit
                return

    def _fit(self, shape: Shape, rotation: Floats, faces: list[FlatArea]) -> ShapeFit | None:
        """Score `shape`, turned by `rotation`, with its outcomes on `faces` in order; or return None."""
        # A shape's faces are its outcomes', then any flat caps, and then the facets of any curve.
        sides, flat_faces = shape.sides, shape.first_facet or len(shape.solid.faces)
        ideal = shape.solid.normals @ rotation.T
        caps = self._flats_along(ideal[sides:flat_faces])
        if (caps < 0).any() or any(self.flats[cap] in faces for cap in caps):
            return None
        normals = np.vstack([[face.normal for face in faces], self._normals[caps], ideal[flat_faces:]])
        curve = (self._corners @ ideal[flat_faces:].T).max(axis=0)
        offsets = np.concatenate([[face.offset for face in faces], self._offsets[caps], curve])
        rim = rim_height(faces, self._radius)
        centre = _blank_centre(shape, normals, offsets - rim)
        if centre is None:
            return None
        heights = offsets - rim - normals @ centre
        scales = heights / shape.solid.offsets
        scale = float(scales[:sides].mean())
        off_curve = np.abs(heights - scale * shape.solid.offsets)[flat_faces:]
        is_even = 0 < scales.max() < _MOST_UNEVEN * scales.min()
        follows_curve = not len(curve) or np.quantile(off_curve, 0.7) < _OFF_CURVE * self._radius
        if not (is_even and follows_curve):
            return None
        chamfer, chamfer_share = self._find_chamfer(shape, normals, offsets - rim, rim)
        bevel_share = chamfer_share + (self._cut_point_share(shape, rotation) if flat_faces == sides else 0.0)
        face_share, cap_share = _total_area(faces) / self._hull.area, float(self._shares[caps].sum())
        areas = face_areas(shape.solid) * scale**2
        if not self._has_its_faces(areas[:sides], faces):
            return None
        is_explained = face_share + cap_share + bevel_share > _LEAST_EXPLAINED * (0.4 if len(curve) else 1)
        full_caps = areas[sides:flat_faces].sum() / self._hull.area
        has_caps = not full_caps or cap_share + chamfer_share > max(_LEAST_CAP * full_caps, _SMALLEST_CAPS)
        volume = areas @ shape.solid.offsets * scale / 3
        is_filled = _is_classic(shape) or chamfer_share or self._hull.volume > _LEAST_FILLED * volume
        if not ((is_explained and has_caps and is_filled) or self._is_rounded(shape, normals, offsets)):
            return None
        angle_error = float(np.linalg.norm(normals - ideal, axis=1).max())
        flaws = _flaws(shape, angle_error, float(np.ptp(scales[:flat_faces]) / scale))
        score = face_share + _CAP_WEIGHT * cap_share + _BEVEL_WEIGHT * bevel_share
        score += _MARK_WEIGHT * self.marked_share(faces)
        centre = centre + self._origin
        blank = RecoveredBlank(shape, centre, rotation, normals[:sides], heights[:sides], 0.0, chamfer, rim)
        return ShapeFit(blank, round(float(score - _FLAW_WEIGHT * flaws), 6), angle_error)

    def _has_its_faces(self, full_areas: Floats, faces: list[FlatArea]) -> bool:
        """Whether a like share is left of each face's full area, and any marks are on these faces."""
        left = np.array([face.surface.outline.area for face in faces]) / full_areas
        has_marks = sum(self._marked.values()) < _LEAST_EXPLAINED or self.marked_share(faces) > 0.1
        return bool(left.min() > _LEAST_LEFT * left.max() and has_marks)

    def _is_rounded(self, shape: Shape, normals: Floats, offsets: Floats) -> bool:
        """Whether the hull is the solid behind these planes with all its edges rounded by one radius."""
        left, right = np.array(shape.solid.edges)[:, 2:].T
        midway = unit(normals[left] + normals[right])
        secants = 1 / (midway * normals[left]).sum(axis=1)
        lost = (offsets[left] + offsets[right]) / 2 * secants - (self._corners @ midway.T).max(axis=0)
        radius = float(np.median(lost / (secants - 1)))
        is_ball = np.linalg.norm(self._corners, axis=1).max() < _ROUNDEST * offsets.min()
        if is_ball or shape.first_facet or not 0 < radius < offsets.min():
            return False
        core = from_planes(normals, offsets - radius).vertices
        directions = unit(thinned(self._corners, 200))
        errors = (core @ directions.T).max(axis=0) + radius - (self._corners @ directions.T).max(axis=0)
        return bool(np.quantile(np.abs(errors), 0.7) < _OFF_CURVE / 2 * self._radius)

    def _flats_along(self, directions: Floats) -> Ints:
        """Return the index of the flat that looks along each of the unit `directions`, or -1."""
        cosines = directions @ self._normals.T
        return np.where(cosines.max(axis=1) > np.cos(ASKEW), cosines.argmax(axis=1), -1)

    def _cut_point_share(self, shape: Shape, rotation: Floats) -> float:
        """Return the share of the surface on flats that cut off every point alike, or 0."""
        found = self._flats_along(unit(shape.solid.vertices @ rotation.T))
        shares = self._shares[found] * (found >= 0)
        return float(shares.sum()) if shares.min() > shares.max() / 4 else 0.0

    def _find_chamfer(
        self, shape: Shape, normals: Floats, offsets: Floats, rim: float
    ) -> tuple[float, float]:
        """Return the setback in mm of a chamfer along the edges, and its share of the surface; or zeros."""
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


def _flaws(shape: Shape, angle_error: float, unevenness: float) -> float:
    """Return what counts against a fit, in radians. `unevenness` is the relative range of its heights."""
    flaws = angle_error + unevenness
    # A shape with proportions to choose can follow any small error, so it must fit plainly better.
    flaws += 0 if _is_classic(shape) else angle_error + _EXACT
    flaws += _EXACT * (shape is not shape.usual) + 1e-4 * (shape.stretch != 1)
    return flaws


def _is_classic(shape: Shape) -> bool:
    """Whether it is one of the classic shapes, in its usual proportions."""
    return shape is shape.usual and shape.name.partition(":")[0] in CLASSIC


def _blank_centre(shape: Shape, normals: Floats, offsets: Floats) -> Floats | None:
    """Return the centroid of the blank behind these planes, or None if they do not make that solid."""
    if len(normals) > shape.sides:  # it is where the planes agree best, the outcomes' above all
        weights = np.where(np.arange(len(normals)) < shape.sides, 1e3, 1.0)
        terms = np.column_stack([normals, shape.solid.offsets]) * weights[:, None]
        return np.asarray(np.linalg.lstsq(terms, offsets * weights)[0][:3])
    blank = from_planes(normals, offsets)
    return mesh_moments(blank.vertices, blank.triangles).centroid if all(blank.faces) else None
