"""The layout that a die's settings ask for. Only `ink` depends on what the labels look like."""

from dataclasses import replace

import numpy as np

from fab._base.errors import InputError, about
from fab._build.description import describe
from fab._job.die_job import DieJob
from fab._numbering.die_kind import Placement
from fab._numbering.layout_files import Layout
from fab._numbering.layout_lookup import find_layout, preset_name
from fab._numbering.presets import INK

_MOST_BUILT = 6  # layouts that are built in full to be compared
_FOUND = "Of {} layouts as well balanced as `balanced`, these labels shift the centroid least on this one."


def layout_of(job: DieJob) -> Layout:
    """Return which value goes on which face, as the die's option `layout` asks."""
    with about(option="layout"):
        layout = find_layout(job.kind, job.settings.layout)
    return _layout_with_least_shift(job, layout.values) if preset_name(job.settings.layout) == INK else layout


def _layout_with_least_shift(job: DieJob, balanced: Placement) -> Layout:
    """Return the layout, of those as good as `balanced`, whose labels move the centroid least."""
    from fab._build.engraving_shift import estimated_shift, shares_faces
    from fab._numbering.ties import equally_balanced

    start = describe(job, Layout(INK, balanced))
    is_shared = shares_faces(job.kind)
    ties = equally_balanced(replace(job.kind, shape=job.kind.shape.usual), balanced, turned=not is_shared)
    likely = ties[:_MOST_BUILT] if is_shared else [balanced, min(ties, key=estimated_shift(start.die))]

    def shift(placed: Placement) -> float:
        try:
            design = start if placed == balanced else describe(job, Layout(INK, placed))
        except InputError:  # a label that was moved may meet its new neighbour
            return np.inf
        moments = design.mass_model.of_die(design.die).ignoring(design.die.shape.idle_directions)
        return round(float(np.linalg.norm(moments.centroid)), 7)

    return Layout(INK, min(likely, key=shift), _FOUND.format(len(ties)))
