"""Says why an adjusted label does not fit, and how far each adjustment can go."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from fab._base.errors import InputError, Remedy, placed
from fab._base.units import face_key
from fab._die.clearance import overrunning
from fab._die.die import Die
from fab._die.inscribing import LEAST_SCALE, Inscribed
from fab._die.inscriptions import Fit, Inscription
from fab._job.die_job import DieJob

_STEP = 0.01  # of a scale, or mm


def overrun(
    job: DieJob, culprit: Inscription, fit: Fit, inscribed: Callable[[Fit], tuple[Die, list[Inscribed]]]
) -> InputError:
    """An adjustment that the face takes from its die is tried, and offered, for the whole die."""
    given, face = job.faces[culprit.value].given, face_key(culprit.value)
    offers: list[tuple[str, str, Remedy]] = []
    for key, wording, values in _lesser(culprit):
        if key == "scale" and not given & {"scale", "offset"}:
            continue  # a die's scale is another thing
        is_own = key in given or key == "scale"

        def is_meant(other: Inscription, key: str = key, is_own: bool = is_own) -> bool:
            return other.value == culprit.value if is_own else key not in job.faces[other.value].given

        def fails(value: Any, key: str = key) -> bool:
            placements = tuple(
                each._replace(inscription=replace(each.inscription, **{key: value}))
                if is_meant(each.inscription)
                else each
                for each in fit.placements
            )
            return any(
                is_meant(label.inscription)
                for label in overrunning(*inscribed(replace(fit, placements=placements)))
            )

        if fitting := bisect_left(values, True, key=fails):
            most = values[fitting - 1]
            change = {key: list(most) if key == "offset" else most}
            offers.append((key, wording.format(most), {"face": {face: change}} if is_own else change))
    advice = " ".join(words for _, words, _ in offers) or "Move it back, or make it smaller."
    error = InputError(
        f"the label runs off its face, or its pocket would meet another. {advice}",
        option=offers[0][0] if offers else "offset" if any(culprit.offset) else "scale",
        remedies=[remedy for _, _, remedy in offers],
    )
    return placed(error, f"face {face}", face=face)


def _lesser(label: Inscription) -> Iterator[tuple[str, str, list[Any]]]:
    """For each adjustment, its wording, and its values from the least up to the present one."""
    if reach := max(map(abs, label.offset)):
        count = min(round(reach / _STEP), 2000)
        shares = (step / count for step in range(count))
        yield (
            "offset",
            "It can move as far as {0[0]:g}, {0[1]:g}.",
            [tuple(round(part * share, 2) + 0.0 for part in label.offset) for share in shares],
        )
    if label.scale > 1 or reach:
        at = " at this offset" if reach else ""
        yield "scale", f"The largest scale that fits{at} is {{:g}}.", _steps(LEAST_SCALE, label.scale)
    if label.weight > 0:
        yield "weight", "The most <<weight>> that fits is {:g}.", _steps(0, label.weight)


def _steps(start: float, end: float) -> list[float]:
    return [round(step * _STEP, 2) for step in range(round(start / _STEP), round(end / _STEP))]
