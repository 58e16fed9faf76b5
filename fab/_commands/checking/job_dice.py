"""Tells which die of a job a model is, and so which value each of its faces shows."""

import numpy as np

from fab._base.arrays import Floats
from fab._base.errors import InputError, about
from fab._base.findings import Finding
from fab._base.units import in_figures
from fab._base.wording import first_few
from fab._build.design import Design
from fab._build.die_models import design_of
from fab._build.results import Build, BuiltDie
from fab._build.stages import design_die, with_tested_advice
from fab._commands.checking.results import MISMATCH, Identified
from fab._commands.preview import Preview
from fab._job.clashes import refuse_clashes
from fab._job.die_job import DieJob
from fab._job.resolving import SetJob, resolve
from fab._job.sources import job_of_arguments
from fab._mass.closed_form import die_moments
from fab._measure.models.bodies import Solid
from fab._measure.models.label_matching import LabelMatch, match_labels

_MOST_NAMED = 8
_SAME_SIZE, _SAME_VOLUME = 0.005, 0.002  # shares by which a model may differ from its job without remark
_BY_FACE = "So it is judged face by face, as if it had no job."


class JobDice:
    """The dice of a job: given as `build` takes it, as built dice, or by the studio as a `SetJob`."""

    def __init__(self, job: object) -> None:
        built = [job] if isinstance(job, BuiltDie) else job.dice if isinstance(job, Build | Preview) else []
        self._designs = {design.job.name: design for design in map(design_of, built)}
        self.dice = tuple(design.job for design in self._designs.values())
        if not built:
            resolved = job if isinstance(job, SetJob) else resolve(job_of_arguments([job]))
            refuse_clashes(resolved)
            self.dice = tuple(die for die in resolved.dice if die.die)

    def identify(self, solid: Solid, centre: Floats, planes: Floats, tops: Floats) -> Identified:
        """Return which die a solid is. `planes` (n, 4) are its faces, and `tops` point up in its outcomes."""
        matches = []
        for design in (self._design(die) for die in self.dice if die.kind.shape.sides == len(tops)):
            if match := match_labels(design.die, solid.surface, centre, planes):
                matches.append((design, match))
                if _is_exact(design, match):
                    break
        if not matches:
            shapes = first_few([f"{die.name} ({die.kind.shape.name})" for die in self.dice], _MOST_NAMED)
            message = f"its shape is that of no die in the job, which has {shapes}. {_BY_FACE}"
            return Identified([Finding(MISMATCH, "error", message)])
        design, match = min(matches, key=lambda pair: _difference(*pair))
        if fault := _fault(design, match):
            return Identified([Finding(MISMATCH, "error", f"{fault} {_BY_FACE}")])
        outcomes = (tops @ match.rotation @ design.die.shape.tops.T).argmax(axis=1)
        values = tuple(design.die.shown_values[outcome] for outcome in outcomes.tolist())
        pose = np.column_stack([match.rotation * match.scale, centre])
        return Identified(_remarks(design, match, solid), design, values, pose)

    def _design(self, die: DieJob) -> Design:
        """Return a die's design, which is made only when a model might be that die."""
        if die.name not in self._designs:
            with about(die.name, die=die.name):
                try:
                    self._designs[die.name] = design_die(die)
                except InputError as error:
                    raise with_tested_advice(error, die) from None
        return self._designs[die.name]


def _is_exact(design: Design, match: LabelMatch) -> bool:
    """Return whether a model is so like a die that no other of the job need be tried."""
    return (
        not (match.is_mirrored or match.missing or match.altered) and _size_error(design, match) < _SAME_SIZE
    )


def _difference(design: Design, match: LabelMatch) -> tuple[bool, int, int, float]:
    """Return a key by which the die that a model is most like comes first."""
    return (
        match.is_mirrored and not match.missing,
        len(match.missing),
        len(match.altered),
        _size_error(design, match),
    )


def _size_error(design: Design, match: LabelMatch) -> float:
    """Return the share by which a model's size differs from its die's, as exported or as finished."""
    blank = design.die.blank
    sizes = design.settings.enlargement, blank.inradius / (blank.inradius + blank.stock)
    return min(abs(match.scale / size - 1) for size in sizes)


def _lies_as_exported(match: LabelMatch) -> bool:
    """Return whether the model is turned by less than about 6 degrees from its die's own pose."""
    return bool(np.trace(match.rotation) > 2.99)


def _fault(design: Design, match: LabelMatch) -> str:
    """Return why a model's values cannot be taken from this die, or "" if they can."""
    name = design.job.name
    if not match.has_labels:
        if _lies_as_exported(match):
            return ""
        return f"it has no labels to show how the job's {name} lies in it, and it is not posed as exported."
    if match.missing:
        return (
            f"it does not have the labels of the job's {name}: they differ on "
            f"{_faces(design, match.missing)}. It may have been made with another numbering, font or size "
            "of label."
        )
    return f"it is the mirror image of the job's {name}. Mirror it back." if match.is_mirrored else ""


def _remarks(design: Design, match: LabelMatch, solid: Solid) -> list[Finding]:
    """Report how a model differs from the die that it was found to be."""
    name, found = design.job.name, []
    if match.missing:
        message = (
            f"it has none of the labels of the job's {name}. It was taken for that die's blank, posed as it "
            "is exported; if it was turned since, its values are elsewhere."
        )
        found.append(Finding("job-unlabelled", "warning", message))
    if _size_error(design, match) > _SAME_SIZE:
        size = in_figures(match.scale / design.settings.enlargement, 4)
        found.append(Finding("job-size", "warning", f"it is {size} times the size of the job's {name}."))
    volume = solid.moments(np.zeros(3)).total / match.scale**3 / die_moments(design.die).total - 1
    changes = [f"it has other marks or holes on {_faces(design, match.altered)}"] if match.altered else []
    if abs(volume) > _SAME_VOLUME and not match.missing:
        changes.append(
            f"its volume is {in_figures(abs(volume) * 100, 2)} % {'more' if volume > 0 else 'less'}"
        )
    if changes:
        message = f"it is the job's {name}, but {', and '.join(changes)}. It is judged as it is."
        found.append(Finding("job-altered", "info", message))
    return found


def _faces(design: Design, faces: list[int]) -> str:
    """Name some faces of a die by their labels, or count them if they are many."""
    if len(faces) > _MOST_NAMED:
        return f"{len(faces)} of its {len(design.die.faces)} faces"
    return f"face{'s' if len(faces) > 1 else ''} {', '.join(map(design.die.face_name, faces))}"
