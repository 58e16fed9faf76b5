"""Says why a die's labels do not fit, and which single changes would make them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from fab._base.errors import InputError, Remedy, placed
from fab._base.remedies import Offer, RemediableError, from_first_passing
from fab._base.units import face_key, round_down
from fab._build.sizing import LEAST_HEIGHT, Fitter, largest_advised
from fab._die.clearance import overrunning
from fab._die.die import Die
from fab._die.inscriptions import LEAST_SCALE, Inscription, LabelFit, LabelRegions
from fab._job.die_job import DieJob
from fab._job.die_option_kinds import Sized
from fab._job.options import MAX_SIZE, MIN_SIZE

_LENGTH_STEP = 0.05  # mm between the depths, or the finishes, that are offered
_ADJUSTMENT_STEP = 0.01  # of a scale, or mm


def no_room_refusal(fitter: Fitter, size: float) -> RemediableError:
    """Return the refusal of labels that do not fit a die `size` mm across, with the changes to try."""
    blank, settings = fitter.blank(size), fitter.settings
    fit, face, shorten = fitter.fit(blank), None, ""
    ways: list[list[Offer]] = []
    if not blank.has_faces:
        option = "clip" if blank.clip else "edge"
        cause = f"at size {size:g}, the finish of the edges or points leaves no faces."
    elif settings.braille:
        option, cause = "size", f"Braille has a fixed size, and does not fit at size {size:g}."
    elif fit.scale <= 0 and settings.margin and _changed(fitter, margin=None).fits(size):
        option = "margin"
        cause = f"at size {size:g}, a margin of {settings.margin:g} leaves no room for labels."
        ways.append([Offer("leave out <<margin>>", {"margin": None})])
    elif fit.scale <= 0:
        option = "depth"
        cause = f"at size {size:g} and depth {fitter.depth:g}, the pockets would meet or find no room."
    else:
        culprit, height = fitter.cramped(fit) or (_widest(fitter, fit), fit.scale)
        label, face = " ".join(culprit.label.split()), face_key(culprit.value)
        option = "text_height" if settings.text_height else "size"
        height = round_down(max(height, 0))
        cause = (
            f"face {face}: the label{f' {label}' if label != face else ''} is too large for its face. "
            f"At size {size:g} and depth {fitter.depth:g}, the largest height that fits is {height:g} mm."
        )
        shorten = "shorten the label" if len(label) > 3 else ""
        if settings.fit == "same" and fit.lead == "numeral" and culprit.digits > 1:
            ways.append([Offer("use <<fit condense>>", {"fit": "condense"})])
        if height >= LEAST_HEIGHT and settings.text_height:
            ways.append([Offer(f"use <<text_height {height:g}>> or less", {"text_height": height})])

    modest = math.inf if settings.braille else settings.size_for(largest_advised(fitter.shape, size))

    def last_resorts() -> Iterator[Offer]:
        if not shorten:
            yield from _larger_sizes(fitter, size, math.inf)
        yield Offer(shorten or "use a larger die, or a smaller margin, finish or depth")

    all_ways = chain(ways, _smaller_lengths(fitter, size), [_larger_sizes(fitter, size, modest)])
    return RemediableError(cause, all_ways, last_resorts(), besides=shorten, option=option, face=face)


def overrun_refusal(
    job: DieJob,
    culprit: Inscription,
    fit: LabelFit,
    inscribe: Callable[[LabelFit], tuple[Die, list[LabelRegions]]],
) -> InputError:
    """Return the refusal of a label that was moved, scaled or thickened too far, with how far each can go.

    Other labels may overrun too, so each change is tried on the labels that it is meant for, and no others.
    An adjustment that the face takes from its die is meant for every face that does the same.
    """
    given, face = job.faces[culprit.value].given, face_key(culprit.value)

    def is_for_face(key: str) -> bool:
        return key in given or key == "scale"

    def is_meant(key: str, label: Inscription) -> bool:
        return label.value == culprit.value if is_for_face(key) else key not in job.faces[label.value].given

    def fits(key: str, value: Any) -> bool:
        placements = tuple(
            each._replace(inscription=replace(each.inscription, **{key: value}))
            if is_meant(key, each.inscription)
            else each
            for each in fit.placements
        )
        overruns = overrunning(*inscribe(replace(fit, placements=placements)))
        return not any(is_meant(key, label.inscription) for label in overruns)

    advice: dict[str, str] = {}
    remedies: list[Remedy] = []
    for key, wording, values in _lesser_adjustments(culprit):
        if key == "scale" and not given & {"scale", "offset"}:  # a die's scale is another thing
            continue
        if fitting := from_first_passing(values, partial(fits, key)):
            most = fitting[0]
            advice[key] = wording.format(most)
            change = {key: list(most) if key == "offset" else most}
            remedies.append({"face": {face: change}} if is_for_face(key) else change)
    error = InputError(
        "the label runs off its face, or its pocket would meet another. "
        + (" ".join(advice.values()) or "Move it back, or make it smaller."),
        option=next(iter(advice), "offset" if any(culprit.offset) else "scale"),
        remedies=remedies,
    )
    return placed(error, f"face {face}", face=face)


def _smaller_lengths(fitter: Fitter, size: float) -> Iterator[list[Offer]]:
    """Yield the offers for the depth, the edge's finish and the clip in turn, at which the labels fit."""
    finish, amount = fitter.settings.edge

    def below(present: float, changed: Callable[[float], Fitter]) -> Sequence[float]:
        """Return the lengths from `present` mm down at which the labels fit, once `changed` applies one."""
        lengths = _steps_down(present + 1e-9, _LENGTH_STEP, _LENGTH_STEP)
        return from_first_passing(lengths, lambda less: changed(less).fits(size))

    def at_depth(depth: float) -> Fitter:
        return replace(fitter, inscriptions=[replace(each, depth=depth) for each in fitter.inscriptions])

    yield [
        Offer(f"use a depth of {less:g} or less", {"depth": less}) for less in below(fitter.depth, at_depth)
    ]
    edges = (
        f"{finish}:{less:g}" for less in below(amount, lambda mm: _changed(fitter, edge=Sized(finish, mm)))
    )
    yield [Offer(f"use <<edge {edge}>> or less", {"edge": edge}) for edge in edges]
    clips = below(fitter.blank(size).clip, lambda mm: _changed(fitter, clip=mm))
    yield [Offer(f"use <<clip {less:g}>> or less", {"clip": less}) for less in clips]


def _larger_sizes(fitter: Fitter, size: float, most: float) -> Iterator[Offer]:
    """Yield the least size above `size` at which the labels fit, and a few larger ones up to `most` mm."""
    if least := fitter.smallest_size(int(size) + 1):
        sizes = dict.fromkeys(min(math.ceil(least * factor), MAX_SIZE) for factor in (1, 1.05, 1.2, 1.5, 2))
        for larger in map(fitter.settings.size_for, sizes):
            if MIN_SIZE <= larger <= min(most, MAX_SIZE):
                yield Offer(f"use a size of {larger:g} or more", {"size": larger})


def _lesser_adjustments(label: Inscription) -> Iterator[tuple[str, str, Sequence[Any]]]:
    """Yield each of a label's adjustments: its option, its advice, and its lesser values, nearest first."""
    if reach := max(map(abs, label.offset)):
        count = min(round(reach / _ADJUSTMENT_STEP), 2000)
        shares = (step / count for step in reversed(range(count)))
        offsets = [tuple(round(part * share, 2) + 0.0 for part in label.offset) for share in shares]
        yield "offset", "It can move as far as {0[0]:g}, {0[1]:g}.", offsets
    if label.scale > 1 or reach:
        wording = f"The largest that fits{' at this offset' if reach else ''} is {{:g}} times its usual size."
        yield "scale", wording, _steps_down(label.scale - 1e-9, LEAST_SCALE, _ADJUSTMENT_STEP)
    if label.weight > 0:
        weights = _steps_down(label.weight - 1e-9, 0, _ADJUSTMENT_STEP)
        yield "weight", "The most <<weight>> that fits is {:g}.", weights


def _steps_down(most: float, least: float, step: float) -> list[float]:
    """Return the multiples of `step` from `most` down to `least`."""
    return [round(count * step, 2) for count in range(int(most / step), round(least / step) - 1, -1)]


def _changed(fitter: Fitter, **options: Any) -> Fitter:
    """Return a copy of the fitter with these options changed in its settings."""
    return replace(fitter, settings=replace(fitter.settings, **options))


def _widest(fitter: Fitter, fit: LabelFit) -> Inscription:
    """Return the label that reaches furthest from its centre, of those that set the size of the rest."""
    leaders = [label for label in fitter.inscriptions if label.motif and label.motif.sizing == fit.lead]
    return max(leaders, key=lambda label: (label.hull() ** 2).sum(axis=1).max())
