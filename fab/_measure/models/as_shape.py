"""A maker's own convex model, as a shape to be labelled."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from fab._base.errors import InputError, about, wording_of
from fab._base.progress import progress
from fab._mass.moments import mesh_moments
from fab._measure.models.convex import convex_polytope, face_areas
from fab._measure.models.grouping import find_solids
from fab._measure.models.in_memory import ModelInMemory
from fab._measure.models.open_model import read_model
from fab._measure.models.resting import LEAST_OUTCOME
from fab._shapes.catalog import MAX_FACES
from fab._shapes.from_solid import furthest_corners, shape_of
from fab._shapes.polytope import Polytope, stable_faces
from fab._shapes.shape import Shape

_USUAL_SIZES = (4, 300)  # mm


def model_shape(source: Path | ModelInMemory) -> Shape:
    """Return the shape that a model holds. A file is read again only when it has changed."""
    if isinstance(source, ModelInMemory):
        return _cached_shape(source, None)
    try:
        found = source.stat()
    except OSError:
        return _cached_shape(source, None)  # which says what is wrong
    return _cached_shape(source.absolute(), (found.st_mtime_ns, found.st_size))


def _cached_shape(source: Path | ModelInMemory, stamp: tuple[int, int] | None) -> Shape:
    """Return the shape of the file that has this `stamp` of time and size, or raise its refusal."""
    if isinstance(found := _shape_or_refusal(source, stamp), str):
        raise InputError(found)
    return found


@lru_cache(maxsize=16)
def _shape_or_refusal(source: Path | ModelInMemory, stamp: tuple[int, int] | None) -> Shape | str:
    """Return the shape, or the wording of its refusal, so that each die of a set need not read it again."""
    try:
        return replace(_read_shape(source), recipe=(_cached_shape, (source, stamp)))
    except InputError as error:
        return wording_of(error)


def _read_shape(source: Path | ModelInMemory) -> Shape:
    """Read a model that must hold one closed, convex solid."""
    with progress(f"Reading {source.name}"):
        model = read_model(source)
    with about(source.name):
        solids, _ = find_solids(model.parts)
        if len(solids) != 1:
            raise InputError(f"it holds {len(solids)} solids, and a shape is one. Export the blank alone.")
        if solids[0].voids or solids[0].inlays or solids[0].open_edges:
            raise InputError(
                "it leaks, or has a void or a second part inside. Export one closed, solid blank."
            )
        return _shape_of_polytope(source.name, convex_polytope(solids[0].outer.outward))


def _shape_of_polytope(name: str, solid: Polytope) -> Shape:
    """Centre the solid, and make outcomes of the large faces that it can lie on, from the top down."""
    centre = mesh_moments(solid.vertices, solid.triangles).centroid
    vertices = solid.vertices - centre
    areas = face_areas(solid)
    stable = stable_faces(solid, centre)
    resting = {face for face in stable if areas[face] >= LEAST_OUTCOME * areas[stable].max()}
    if not 2 <= len(resting) <= MAX_FACES:
        raise InputError(
            f"it can lie on {len(resting)} large flat faces, and a die needs from 2 to {MAX_FACES}."
        )
    x, y, z = np.round(solid.normals, 4).T + 0.0
    order = np.lexsort((x, y, -z, [face not in resting for face in range(len(x))]))
    normals, faces = solid.normals[order], tuple(solid.faces[face] for face in order)
    solid = Polytope(normals, solid.offsets[order] - normals @ centre, vertices, faces)
    size = float(np.ptp(vertices @ normals[0]))
    usual = round(size, 4) if _USUAL_SIZES[0] <= size <= _USUAL_SIZES[1] else None
    shape = shape_of(name, solid, len(resting), furthest_corners(solid), usual=usual)
    return replace(shape, is_symmetric=False)
