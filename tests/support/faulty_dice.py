"""Dice with known faults, thrown in the simulator: what protection and tolerances are checked against."""

from dataclasses import replace

import numpy as np

from fab._build.die_models import design_of
from fab._mass.bias.estimate import value_table
from fab._mass.bias.judging import outcomes_of_rests
from fab._mass.closed_form import face_moments
from fab._mass.moments import mesh_moments
from fab._mass.rolling.body import make_body
from fab._mass.rolling.simulator import count_rests
from fab._mass.rolling.surfaces import SURFACES
from fab._shapes.polytope import from_planes


def read_by_value(counts, values):
    """Each value's relative error, and the mean roll's, for rows of counts by outcome."""
    distinct, shows, fair = value_table(values)
    odds = counts @ shows / (counts @ shows).sum(axis=-1, keepdims=True)
    return odds / fair - 1, (odds - fair) @ np.array(distinct, dtype=float)


def planes_within(shape, scale, zone, random):
    """The normals and offsets of faces that each lie, and slant, at random within `zone` mm either way."""
    normals, offsets = [], []
    for normal, offset, face in zip(shape.solid.normals, shape.solid.offsets, shape.solid.faces, strict=True):
        arms = (shape.solid.vertices[list(face)] - normal * offset) * scale
        move, slant = random.uniform(-zone, zone), np.cross(normal, random.normal(size=3))
        slant *= (zone - abs(move)) * random.random() / np.abs(arms @ slant).max()
        length = np.linalg.norm(normal - slant)
        normals.append((normal - slant) / length)
        offsets.append((offset * scale + move) / length)
    return np.array(normals), np.array(offsets)


def thrown_counts(shape, normals, offsets, marks, surface, throws, seed):
    """The counts by outcome of the solid within these planes, with the moments of its `marks`."""
    solid = from_planes(normals, offsets)
    body = make_body(solid.vertices, sum(marks, mesh_moments(solid.vertices, solid.triangles)))
    outcomes, counts = (
        outcomes_of_rests(shape, normals, body),
        count_rests(body, SURFACES[surface], throws, seed),
    )
    return np.bincount(outcomes[outcomes >= 0], counts[outcomes >= 0], shape.sides)


def error_of_made_die(built, size, depth, surface, throws, seed):
    """Makes a sharp die at random within these tolerances and throws it. Returns its worst value's error."""
    design, random = design_of(built), np.random.default_rng(seed)
    die, marks = design.die, []
    for face in die.faces:
        out = random.uniform(-depth, depth)
        regions = tuple(region.at_depth(region.depth + out) for region in face.regions)
        aside = face.frame.rotation[:, :2] @ random.uniform(-2 * depth, 2 * depth, 2)
        marks.append(face_moments(replace(face, regions=regions)).moved(np.column_stack([np.eye(3), aside])))
    planes = planes_within(die.shape, die.blank.scale, size / 2, random)
    counts = thrown_counts(die.shape, *planes, marks, surface, throws, seed)
    return float(np.abs(read_by_value(counts, design.layout.values)[0]).max())
