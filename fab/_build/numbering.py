"""The layout that a die's settings ask for, and how far each layout's labels would move the centroid."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from fab._base.arrays import Floats
from fab._base.errors import InputError, about
from fab._build.description import describe
from fab._build.shown_labels import has_few_numerals, is_numbered, lookalike_values, shown_labels
from fab._die.die import Die
from fab._job.die_job import DieJob
from fab._mass.closed_form import die_moments, face_moments
from fab._numbering.die_kind import DieKind, Placement
from fab._numbering.layout_files import Layout
from fab._numbering.layout_lookup import apart_layout, find_layout, preset_name
from fab._numbering.presets import APART, INK

_MOST_BUILT = 6  # layouts that are built in full to be compared
_FOUND = "Of {} layouts as well balanced as `balanced`, these labels shift the centroid least on this one."


def layout_of(job: DieJob) -> Layout:
    """Return which value goes on which face, as the option `layout` asks or else as suits the faces."""
    kind, preset = job.kind, preset_name(job.settings.layout)
    if preset == APART or ("layout" not in job.settings.given and wants_apart(job)):
        areas = _label_areas(job) if _mostly_shows_symbols(job) and not _shares_faces(kind) else None
        return apart_layout(kind, lookalike_values(job), areas)
    with about(option="layout"):
        layout = find_layout(kind, job.settings.layout)
    return _layout_with_least_shift(job, layout.values) if preset == INK else layout


def wants_apart(job: DieJob) -> bool:
    """Return whether `apart` suits the die best: it is given equal faces, or mostly shows symbols.

    A few labels on a numbered die leave its numbering alone.
    """
    values = job.kind.values
    if 1 < len(set(values)) < len(values):
        return True
    return not is_numbered(job) and (_mostly_shows_symbols(job) or bool(lookalike_values(job)))


def _mostly_shows_symbols(job: DieJob) -> bool:
    return has_few_numerals(job) and any(
        label.parts or label.art for label in shown_labels(job, job.kind.values)
    )


def _label_areas(job: DieJob) -> dict[Fraction | None, float]:
    """Return the area in mm2 of each value's label."""
    faces = describe(job, Layout(APART, job.kind.face_values)).die.faces
    return {face.value: round(face.artwork.area, 2) for face in faces}


def _layout_with_least_shift(job: DieJob, balanced: Placement) -> Layout:
    """Return the layout, of those as good as `balanced`, whose labels move the centroid least."""
    from fab._numbering.ties import equally_balanced

    start = describe(job, Layout(INK, balanced))
    is_shared = _shares_faces(job.kind)
    ties = equally_balanced(replace(job.kind, shape=job.kind.shape.usual), balanced, turned=not is_shared)
    likely = ties[:_MOST_BUILT] if is_shared else [balanced, min(ties, key=_estimated_shift(start.die))]

    def shift(placed: Placement) -> float:
        try:
            design = start if placed == balanced else describe(job, Layout(INK, placed))
        except InputError:  # a label that was moved may meet its new neighbour
            return np.inf
        moments = design.mass_model.of_die(design.die).ignoring(design.die.shape.idle_directions)
        return round(float(np.linalg.norm(moments.centroid)), 7)

    return Layout(INK, min(likely, key=shift), _FOUND.format(len(ties)))


def engraving_shift(kind: DieKind) -> Callable[[Sequence[Fraction | None]], float]:
    """Return a function from the value on each face to the shift in um, with the default labels."""
    # The stored layouts were chosen with a d10's numerals this way up, and must not change.
    job = DieJob(kind.name, kind.name, {"shape": kind.shape.name, "orient": "feet-to-point"})

    def engraved(placed: Sequence[Fraction | None]) -> Die:
        return describe(job, Layout("trial", tuple(placed))).die

    if _shares_faces(kind):
        return lambda placed: float(np.linalg.norm(die_moments(engraved(placed)).centroid)) * 1000
    return _estimated_shift(engraved(kind.face_values))


def _shares_faces(kind: DieKind) -> bool:
    """Return whether a value's label stands on other faces than its own, as on a d4."""
    return any(site.face != site.outcome for site in kind.shape.sites)


def _estimated_shift(die: Die) -> Callable[[Sequence[Fraction | None]], float]:
    """Return a function from the value on each face to the shift in um, for this die's labels.

    Each label is weighed once. Labels are centred by their ink, so on a mirror-image face a label's centre
    moves with the face, while its lopsidedness stays with the label.
    """
    volume = die_moments(die).total
    spans = (face.points if face.regions else np.zeros((1, 2)) for face in die.faces)
    middles = [(points.min(axis=0) + points.max(axis=0)) / 2 for points in spans]
    centres = np.array([face.frame.to_die(middle) for face, middle in zip(die.faces, middles, strict=True)])
    rotations = np.array([face.frame.rotation for face in die.faces])
    # Each label's first moment about its centre, in its face's frame, and then its volume.
    moments: dict[Fraction | None, Floats] = {}
    for face, centre in zip(die.faces, centres, strict=True):
        pocket = face_moments(face)
        moments[face.value] = np.array(
            [*((pocket.first - pocket.total * centre) @ face.frame.rotation), pocket.total]
        )

    def shift(placed: Sequence[Fraction | None]) -> float:
        placed_moments = np.array([moments[value] for value in placed])
        first = np.einsum("fij,fj->i", rotations, placed_moments[:, :3]) + placed_moments[:, 3] @ centres
        return float(np.linalg.norm(first)) / volume * 1000

    return shift
