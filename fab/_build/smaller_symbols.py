"""The last resort of `compensate auto`. A solid symbol can outweigh the face opposite it at any depth."""

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from fab._base.findings import Finding, with_shared_cause
from fab._base.units import face_key, round_down
from fab._build.description import describe
from fab._build.design import Design
from fab._die.die import Die
from fab._job.label_kinds import Label

_LEAST_SCALE = 0.45
_FACING = 0.5  # the cosine within which a face lies on one side of a die
_ADVICE = "With <<compensate none>> every symbol keeps its size."


def most_engraved_side(die: Die) -> set[int]:
    """Return the faces on the side of the die that has lost most to its labels."""
    normals = np.array([face.frame.normal for face in die.faces])
    moment = np.array([face.artwork.area * face.depth for face in die.faces]) @ normals
    return set(np.flatnonzero(normals @ moment > _FACING * np.linalg.norm(moment)).tolist())


def with_smaller_symbols(design: Design, share: float, outcomes: Iterable[int]) -> Design | None:
    """Return the design with the largest symbols of these `outcomes` made smaller, until none has over this
    `share` of the largest one's area. None if they have no symbols that may change.

    Equal faces shrink together. A picture counts as a symbol if some faces are blank, but not most: a lone
    logo keeps its size.
    """
    job, values, labels = design.job, design.layout.values, design.labels
    has_few_blanks = 0 < 2 * labels.count(Label()) <= len(labels)
    chosen = {labels[outcome] for outcome in outcomes}
    areas: dict[int | None, float] = defaultdict(float)
    for face in design.drawn.faces:
        for region in face.regions:
            areas[region.outcome] += region.outline.polygon.area
    free = [
        outcome
        for outcome, label in enumerate(labels)
        if label in chosen
        and (label.parts or (label.art and has_few_blanks))
        and areas[outcome]
        and "scale" not in job.faces[values[outcome]].given
    ]
    most = share * max((areas[outcome] for outcome in free), default=0)
    scales = {
        outcome: max(round_down(math.sqrt(most / areas[outcome])), _LEAST_SCALE)
        for outcome in free
        if areas[outcome] > most
    }
    if not scales:
        return None
    smaller = job.changed({"face": {face_key(values[at]): {"scale": scale} for at, scale in scales.items()}})
    detail = ", ".join(dict.fromkeys(f"{labels[at]} at {scale * 100:.0f} %" for at, scale in scales.items()))
    finding = Finding(
        "symbols-smaller",
        "info",
        f"To make the die fair, symbols were made smaller: {detail} of the usual size. {_ADVICE}",
    )
    cause = f"Some symbols are smaller than usual, to make the dice fair. {_ADVICE}"
    return describe(smaller, design.layout).with_findings(with_shared_cause(finding, cause, detail))
