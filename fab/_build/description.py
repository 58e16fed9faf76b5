"""The first stage: from one die's settings to its description."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import median_high

from fab._base.errors import InputError, Remedy, placed
from fab._base.findings import Finding
from fab._base.units import face_key, round_down
from fab._build.design import Design
from fab._build.label_refusals import no_room_refusal, overrun_refusal
from fab._build.labels import inscriptions
from fab._build.shown_labels import lookalike_values, shown_labels
from fab._build.sizing import Fitter
from fab._build.type_findings import small_label_findings, weight_findings
from fab._die.blank import WALL
from fab._die.clearance import overrunning
from fab._die.die import Die
from fab._die.inscriptions import Inscription, LabelFit, LabelRegions, inscribe
from fab._job.die_job import DieJob
from fab._job.options import MAX_SIZE, MIN_SIZE
from fab._numbering.layout_files import Layout
from fab._outline.outline import MITRE_LIMIT
from fab._shapes.shape import FITTED_FROM

_FITTED_HEIGHT = 3.0  # mm; a die with no usual size grows until its numerals are this high
_OVERSHOOT = 0.06  # round digits pass flat ones by up to this share, and still count as that high


def describe(job: DieJob, layout: Layout, headroom: float | None = None) -> Design:
    """Return a die's design from its settings and its layout: sized, and with its labels fitted.

    The labels leave room to become `headroom` times as deep; by default, as much as the settings need.
    """
    settings, shape = job.settings, job.kind.shape
    shown = shown_labels(job, layout.values)
    labels, findings = inscriptions(job, layout.values, shown)
    if settings.pips:
        labels = [_with_pip_size(label, job.faces[label.value].pip_size) for label in labels]
    fitter = Fitter(shape, settings, labels, shows_tens=job.die == "d00", headroom=headroom)
    size = settings.size or shape.size.usual or fitter.smallest_size(FITTED_FROM, _FITTED_HEIGHT)
    size = _scaled_size(size or FITTED_FROM, settings.scale)
    if settings.braille and not settings.size and not fitter.fits(size):
        size = fitter.smallest_size(int(size)) or size
        message = f"Braille has a fixed size, so this die is made {size:g} mm to hold it."
        findings.append(Finding("enlarged-for-braille", "info", message))
    fit, die, inscribed = _fitted_die(job, fitter, size)
    die = replace(die, lookalikes=lookalike_values(job))
    height, heights = _text_heights(fit)
    if height:
        findings += small_label_findings(*(heights or (height, height)), settings)
    findings += weight_findings(inscribed)
    return Design(job, layout, shown, float(size), height, heights, die, die, tuple(findings))


def _with_pip_size(label: Inscription, size: float | None) -> Inscription:
    """Return the label with pips `size` mm across, if it has pips and a size is given."""
    return replace(label, pip_radius=size / 2) if size and label.motif.sizing == "pips" else label


def _check_pips_fit(job: DieJob, fit: LabelFit) -> None:
    """Refuse pips of a given size that would crowd a pattern which was fitted for the usual ones."""
    for _, label, placement in fit.placements:
        pitch = placement.scale * label.scale
        most = round_down(min(pitch - WALL, 2.4 * label.motif.dot_radius * pitch))
        if label.pip_radius and 2 * label.pip_radius > most:
            origin = "" if "pip_size" in job.settings.given else ", as the ball mill makes them,"
            wording = (
                f"pips {2 * label.pip_radius:.2f} mm wide{origin} are too crowded. Use <<pip_size {most:g}>> "
                "or less, or a larger die."
            )
            raise InputError(
                wording,
                option="pip_size",
                remedies=[{"pip_size": most} | ({"depth": None} if job.settings.tool else {})],
            )


def _fitted_die(job: DieJob, fitter: Fitter, size: float) -> tuple[LabelFit, Die, list[LabelRegions]]:
    """Return the labels' fit, the die and its regions at `size` mm, or refuse labels that do not fit.

    Bolder strokes keep their size for as long as the die has room, and then the labels shrink.
    """
    blank, weight = fitter.blank(size), max(job.settings.weight, 0)
    inscribed = partial(inscribe, job.name, blank, fitter.inscriptions, fitter.style)
    may_shrink = weight and not job.settings.text_height
    insets = (0, weight / 2, weight, 1.5 * weight, MITRE_LIMIT * weight) if may_shrink else (0,)
    for inset in insets:
        fitter = replace(fitter, inset=inset)
        fit = fitter.fit(blank)
        if not fitter.is_enough(fit):
            raise no_room_refusal(fitter, size)
        _check_pips_fit(job, fit)
        die, labels = inscribed(fit)
        culprits = [label.inscription for label in overrunning(die, labels)]
        # A label that overruns by an adjustment of its own is no reason to shrink the rest.
        if all(each.scale != 1 or any(each.offset) or each.weight != weight for each in culprits):
            break
    if culprits:
        raise overrun_refusal(job, culprits[0], fit, inscribed)
    _check_strokes_remain(job, labels)
    return fit, die, labels


def _check_strokes_remain(job: DieJob, labels: Sequence[LabelRegions]) -> None:
    """Refuse a negative weight that leaves nothing of a label."""
    for _, label, regions in labels:
        if any(region.outline.polygon.is_empty for region in regions):
            face = face_key(label.value)
            change: Remedy = {"weight": None}
            error = InputError(
                f"<<weight {label.weight:g}>> leaves nothing of the label. Use a weight nearer to 0.",
                option="weight",
                remedies=[{"face": {face: change}} if "weight" in job.faces[label.value].given else change],
            )
            raise placed(error, f"face {face}", face=face)


def _text_heights(fit: LabelFit) -> tuple[float | None, tuple[float, float] | None]:
    """Return the height in mm of the die's text, and those of its shortest and tallest numerals as cut."""
    if fit.lead not in ("numeral", "word"):
        return None, None
    numerals = [each for each in fit.placements if each.inscription.motif.sizing == "numeral"]
    if not numerals:
        return round(fit.scale, 3), None
    cut = [
        label.motif.height * placement.scale * label.scale + 2 * label.weight
        for _, label, placement in numerals
    ]
    labels = [each.inscription for each in numerals]
    typical = [label for label in labels if not label.other_typeface] or labels
    drawn_height = median_high(label.motif.height for label in typical)
    if abs(drawn_height - 1) <= _OVERSHOOT:
        drawn_height = 1
    height = fit.scale * drawn_height + 2 * median_high(label.weight for label in typical)
    return round(height, 3), (round(min(cut), 3), round(max(cut), 3))


def _scaled_size(size: float, scale: float) -> float:
    """Return `size` times `scale` in mm, or refuse a scale that takes it out of range."""
    if scale == 1:
        return size
    if MIN_SIZE <= size * scale <= MAX_SIZE:
        return round(size * scale, 9)
    limit = math.ceil(MIN_SIZE / size * 100) / 100 if scale < 1 else math.floor(MAX_SIZE / size * 100) / 100
    raise InputError(
        f"<<scale {scale:g}>> makes this die {size * scale:g} mm, and a die may be from {MIN_SIZE} to "
        f"{MAX_SIZE} mm. The scale can go {'down' if scale < 1 else 'up'} to {limit:g}.",
        option="scale",
        remedies=[{"scale": None if scale < 1 else limit}],  # at the least size, labels seldom fit
    )
