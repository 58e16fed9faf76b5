"""Seeded dice of every shape and finish, and the faults in what `check` finds in their files.

The dice are made without a verdict, which would cost each new shape a minute in the simulator.
"""

import random
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

from fab._base.errors import InputError
from fab._build.description import describe
from fab._build.design import DieGeometry, DieOutputs
from fab._build.printing import add_3mf, add_step, add_stl, posed_solid
from fab._build.stages import cut, hollow
from fab._job.clashes import refuse_clashes
from fab._job.job import Job
from fab._job.resolving import resolve
from fab._mass.closed_form import die_moments
from fab._measure.models.grouping import find_solids
from fab._measure.models.open_model import read_model
from fab._measure.models.recognition.fitting import recover_blank
from fab._numbering.layout_files import Layout
from fab._shapes.catalog import CATALOG
from fab._shapes.shape import Shape

WRITERS = {"stl": add_stl, "3mf": add_3mf, "step": add_step}


@dataclass
class Sample:
    """A die's files by format, and the truth about it. `normals` are its outcomes' faces in the STL."""

    files: dict[str, bytes]
    shape: Shape
    normals: np.ndarray
    heights_mm: np.ndarray
    volume_mm3: float
    shift_mm: float
    shows_cuts: bool  # a wide finish can leave no trace of a truncated shape's cuts


def random_options(kind, chance):
    row = CATALOG[kind]
    count = chance.choice(row.shown if row.shown and chance.random() < 0.6 else row.counts)
    options = {"dice": [f"d{count}"], "shape": f"{kind}:{count}" if row.is_family else kind}
    proportions = {}
    for each in row.proportions_for(count):
        if chance.random() < 0.5:
            near = each.default * 2 ** chance.uniform(-1, 1) if each.unit else chance.uniform(0, each.most)
            number = chance.choice([near] * 5 + [each.least if each.default < 1 else near])
            proportions[each.key] = round(min(max(number, each.least), each.most), 2)
    drawn = {
        "proportions": (bool(proportions), proportions),
        "stretch": (0.5 * row.stretches, round(1.6 ** chance.uniform(-1, 1), 2)),
        "scale": (0.3, round(chance.uniform(0.9, 2), 2)),
        "edge": (0.6, f"{chance.choice(['round', 'chamfer'])}:{0.2 * 12 ** chance.random():.2f}"),
        "clip": (0.5 * (kind == "tetrahedron"), round(chance.uniform(0.5, 5), 1)),
        "depth": (0.4, round(chance.uniform(0.3, 1.4), 1)),
        "emboss": (0.25, True),
        "bumpers": (0.25, round(chance.uniform(0.3, 1.2), 1)),
        "pips": (0.2 * (count < 10), True),
        "braille": (0.05, True),
        "labels": (0.08, [""]),
        "draft": (0.05, 5),
        "sanding": (0.05, 0.15),
        "hollow": (0.2, round(chance.uniform(1.5, 3), 1)),
        "fins": (0.25, True),
    }
    options |= {name: value for name, (share, value) in drawn.items() if chance.random() < share}
    if "hollow" in options:
        options["drain"] = chance.choice([0, 1, 2])
    return options | {"slicer": chance.choice(["prusa", "bambu"])}


def random_sample(seed, formats):
    """The shapes take turns by `seed`. Options are drawn again until the die can be built."""
    chance, kind = random.Random(seed), list(CATALOG)[seed % len(CATALOG)]
    while True:
        options = random_options(kind, chance)
        try:
            return options, sample_of(options, formats)
        except InputError:
            continue


def sample_of(options, formats):
    """A format that refuses the die, as STEP refuses fins, is left out."""
    job = resolve(Job(options))
    refuse_clashes(job)
    (die_job,) = job.dice
    design = cut(hollow(describe(die_job, Layout("in order", die_job.kind.face_values))))
    solid, die = posed_solid(design), design.die
    made = DieOutputs(SimpleNamespace(name=die.name, centre_mm=(0, 0, 0)))
    for name in formats:
        try:
            refuse_clashes(resolve(Job(options | {"format": [name]})))
            WRITERS[name](DieGeometry(design, solid, made.report), made)
        except InputError:
            continue
    moments, sides = die_moments(die), die.shape.sides
    flats = sum(map(bool, die.blank.grown(0)[0].faces))  # a d4 or a d8 has 1.5 edges to each side
    return Sample(
        {name: files[0][1] for name, files in made.die_files.items()},
        die.shape,
        die.shape.solid.normals[:sides] @ solid.pose[:, :3].T,
        die.blank.heights[:sides] + die.blank.stock,
        moments.total,
        float(np.linalg.norm(moments.centroid)),
        die.shape.name.startswith("truncated") and flats > (sides * 2.5 if die.blank.chamfer else sides),
    )


def fault_in(sample, path):
    """What is wrong with the die that is found in the file at `path`, or None."""
    solids, _ = find_solids(read_model(path).parts, keep_supports=False)
    if len(solids) != 1:
        return f"{len(solids)} solids"
    (solid,) = solids
    if not (blank := recover_blank(solid)):
        return "no known shape"
    found = f"{blank.shape.name} {dict(blank.shape.proportions)}, stretched by {blank.shape.stretch}"
    if blank.shape.sides != sample.shape.sides:
        return f"taken for a {found}"
    if sample.shows_cuts and blank.shape.name != sample.shape.name:
        return f"taken for a pointed {found}"
    cosines = sample.normals @ blank.normals.T
    if cosines.max(axis=1).min() < np.cos(0.002):
        return f"other faces, of a {found}"
    if (miss := np.abs(blank.heights[cosines.argmax(axis=1)] - sample.heights_mm).max()) > 0.005:
        return f"a face is {miss:.3f} mm out, on a {found}"
    ideal = blank.shape.solid.normals[: blank.shape.sides] @ blank.rotation.T
    if np.abs(ideal - blank.normals).max() > 0.01 or np.ptp(blank.scales) > 0.001 * blank.inradius:
        return f"other proportions, of a {found}"
    moments = solid.moments(blank.centre, 0.0)
    if abs(moments.total / sample.volume_mm3 - 1) > 0.002:
        return f"{moments.total:.1f} mm3 for {sample.volume_mm3:.1f}"
    if abs((shift := np.linalg.norm(moments.centroid)) - sample.shift_mm) > 0.003:
        return f"a shift of {shift:.4f} mm for {sample.shift_mm:.4f}, on a {found}"
    return None
