"""What a job puts on each face, before anything is drawn, and which faces look alike."""

from collections.abc import Sequence
from fractions import Fraction

from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._base.units import face_key
from fab._base.wording import on_one_line
from fab._job.die_job import DieJob
from fab._job.label_kinds import NO_LABELS, Label, number_shown
from fab._job.options import Settings
from fab._numbering.die_kind import DieKind, Lookalikes

REROLL_LABEL = Label("reroll")

# Faces with one label are still told apart by any of these, as colours and arrows are.
_DISTINGUISHING_OPTIONS = ("ink", "panel_ink", "border_ink", "pattern_ink", "turn", "invert", "font")


def shown_labels(job: DieJob, placed: Sequence[Fraction | None]) -> list[Label]:
    """Return the text and the picture that the job gives to each outcome."""
    usual = usual_labels(job.settings, job.kind, placed)
    return [_with_face_settings(label, job.faces[value]) for label, value in zip(usual, placed, strict=True)]


def has_few_numerals(job: DieJob) -> bool:
    """Return whether under half of the die's faces keep their usual numerals."""
    labels = shown_labels(job, job.kind.values)
    kept = sum(label.text == usual for label, usual in zip(labels, job.kind.labels, strict=True))
    return 2 * kept < len(labels)


def is_numbered(job: DieJob) -> bool:
    """Return whether the die keeps its usual numerals, apart from a few faces with labels of their own."""
    return not (job.settings.labels or has_few_numerals(job))


def shows_its_values(job: DieJob) -> bool:
    """Return whether the faces are worth the die's values, or else those only name its faces.

    They are if the values were given, or if it is a blank, or a numbered die with a few labels.
    """
    return bool(job.settings.values) or job.settings.labels == NO_LABELS or is_numbered(job)


def value_key_findings(job: DieJob, values: Sequence[Fraction | None]) -> list[Finding]:
    """Return a finding that says what each value stands for, if the values only name the faces.

    `values` has what each of the die's own values is read as.
    """
    if shows_its_values(job):
        return []
    shown = dict(zip(values, shown_labels(job, job.kind.values), strict=True))
    key = [
        f"{face_key(value)} is {on_one_line(str(label))}"
        for value, label in shown.items()
        if number_shown(label) != value
    ]
    return [Finding("value-key", "info", f"In these figures, {', '.join(key)}.")] if key else []


def lookalike_values(job: DieJob) -> Lookalikes:
    """Return, for each value whose faces look like those of a lower one, the lowest such value.

    A die whose faces all look alike has none, since it is a blank that is to be marked later.
    """
    values = job.kind.values
    labels: dict[Fraction, set[Label]] = {value: set() for value in sorted(values)}
    for value, label in zip(values, shown_labels(job, values), strict=True):
        labels[value].add(label)
    lowest: dict[tuple[object, ...], Fraction] = {}
    found: dict[Fraction, Fraction] = {}
    for value, shown in labels.items():
        face = job.faces[value]
        look = (
            frozenset(shown),
            face.across and value,  # it keeps its numerals on other faces, so it looks like no other value
            *(getattr(face, key) for key in _DISTINGUISHING_OPTIONS),
        )
        if lowest.setdefault(look, value) != value:
            found[value] = lowest[look]
    return Lookalikes(found if len(lowest) > 1 else {})


def usual_labels(settings: Settings, kind: DieKind, placed: Sequence[Fraction | None]) -> list[Label]:
    """Return each outcome's label before any face's settings. A repeated value takes its labels in turn."""
    if settings.labels == NO_LABELS:
        return [Label()] * len(placed)
    written = settings.labels or tuple(map(Label, kind.labels))
    if len(written) != len(kind.values):
        raise InputError(
            f"labels: a {kind.name} takes {len(kind.values)}, one for each value, not {len(written)}.",
            option="labels",
        )
    waiting: dict[Fraction | None, list[Label]] = {}
    for value, label in list(zip(kind.values, written, strict=True)) * (len(placed) // len(written)):
        waiting.setdefault(value, []).append(label)
    return [REROLL_LABEL if value is None else waiting[value].pop(0) for value in placed]


def _with_face_settings(label: Label, face: Settings) -> Label:
    """Return the label as the face's `label`, `art` or `art_above` changes it."""
    if face.art:
        return face.label._replace(art=face.art)
    label = face.label if "label" in face.given else label
    return label._replace(art=face.art_above) if face.art_above else label
