"""Says why a die's labels do not fit, and which single changes would make them."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from fab._base.errors import Remedy
from fab._base.remedies import RemediableError, Trial
from fab._base.units import face_key, round_down
from fab._build.sizing import LEAST_HEIGHT, Fitter, largest_advised
from fab._die.inscriptions import Fit, Inscription
from fab._job.die_option_kinds import Sized
from fab._job.options import MAX_SIZE, MIN_SIZE

_STEP = 0.05  # mm
_Offer = tuple[str, Remedy]


def misfit(fitter: Fitter, size: float) -> RemediableError:
    blank, settings = fitter.blank(size), fitter.settings
    fit = fitter.fit(blank)
    hints, face = [], None
    lower: list[_Offer] = []
    narrower: list[_Offer] = []

    def fits_with_usual_margin() -> bool:
        return replace(fitter, settings=replace(settings, margin=None)).fits(size)

    if not blank.has_faces:
        option, cause = (
            "clip" if blank.clip else "edge",
            f"at size {size:g}, the finish of the edges or points leaves no faces.",
        )
    elif settings.braille:
        option, cause = "size", f"Braille has a fixed size, and does not fit at size {size:g}."
    elif fit.scale <= 0 and settings.margin and fits_with_usual_margin():
        option, cause = (
            "margin",
            f"at size {size:g}, a margin of {settings.margin:g} leaves no room for labels.",
        )
        lower = [("leave out <<margin>>", {"margin": None})]
    elif fit.scale <= 0:
        option, cause = (
            "depth",
            f"at size {size:g} and depth {fitter.depth:g}, the pockets would meet or find no room.",
        )
    else:
        culprit, height = fitter.cramped(fit) or (_widest(fitter, fit), fit.scale)
        label, height, face = (
            " ".join(culprit.label.split()),
            round_down(max(height, 0)),
            face_key(culprit.value),
        )
        option, cause = (
            "text_height" if settings.text_height else "size",
            (
                f"face {face}: the label{f' {label}' if label != face else ''} is too large for its face. "
                f"At size {size:g} and depth {fitter.depth:g}, the largest height that fits is {height:g} mm."
            ),
        )
        if settings.fit == "same" and fit.lead == "numeral" and culprit.digits > 1:
            narrower = [("use <<fit condense>>", {"fit": "condense"})]
        hints = ["shorten the label"] if len(label) > 3 else []
        if height >= LEAST_HEIGHT and settings.text_height:
            lower = [(f"use <<text_height {height:g}>> or less", {"text_height": height})]

    def search(works: Trial) -> tuple[str, list[Remedy]]:
        tried = (
            next((offer for offer in offers if works(offer[1])), None)
            for offers in (narrower, lower, *_offers(fitter, size))
        )
        found = list(filter(None, tried))
        most = settings.size_for(largest_advised(fitter.shape, size))
        modest = [offer for offer in found if offer[1].get("size", 0) <= most]
        if (modest or hints) and not settings.braille:  # a far larger die is the last resort
            found = modest
        advice = (
            ", or ".join([*hints, *(words for words, _ in found)])
            or "use a larger die, or a smaller margin, finish or depth"
        )
        return f"{advice[0].upper()}{advice[1:]}.", [remedy for _, remedy in found]

    return RemediableError(cause, search, option=option, face=face)


def _offers(fitter: Fitter, size: float) -> Iterator[Iterable[_Offer]]:
    """For each option, the values that make the labels fit, the least change first."""
    settings, (finish, amount) = fitter.settings, fitter.settings.edge

    def fits_at_depth(depth: float) -> bool:
        return replace(
            fitter, inscriptions=[replace(each, depth=depth) for each in fitter.inscriptions]
        ).fits(size)

    def fits_with_edge(less: float) -> bool:
        return replace(fitter, settings=replace(settings, edge=Sized(finish, less))).fits(size)

    def fits_with_clip(less: float) -> bool:
        return replace(fitter, settings=replace(settings, clip=less)).fits(size)

    yield (
        (f"use a depth of {less:g} or less", {"depth": less}) for less in _below(fitter.depth, fits_at_depth)
    )
    yield (
        (f"use <<edge {finish}:{less:g}>> or less", {"edge": f"{finish}:{less:g}"})
        for less in _below(amount, fits_with_edge)
    )
    yield (
        (f"use <<clip {less:g}>> or less", {"clip": less})
        for less in _below(fitter.blank(size).clip, fits_with_clip)
    )
    if least := fitter.smallest_size(int(size) + 1):
        sizes = dict.fromkeys(min(math.ceil(least * factor), MAX_SIZE) for factor in (1, 1.05, 1.2, 1.5, 2))
        asked = (each for each in map(settings.size_for, sizes) if MIN_SIZE <= each <= MAX_SIZE)
        yield ((f"use a size of {larger:g} or more", {"size": larger}) for larger in asked)


def _below(present: float, fits: Callable[[float], bool]) -> list[float]:
    """The largest whole step below `present` that fits, and a few smaller ones."""
    most = bisect_left(range(1, int(present / _STEP) + 1), True, key=lambda steps: not fits(steps * _STEP))
    return [
        round(steps * _STEP, 2)
        for steps in dict.fromkeys((most, most - 1, most * 3 // 4, most // 2))
        if steps > 0
    ]


def _widest(fitter: Fitter, fit: Fit) -> Inscription:
    leaders = [label for label in fitter.inscriptions if label.motif and label.motif.sizing == fit.lead]
    return max(leaders, key=lambda label: (label.hull() ** 2).sum(axis=1).max())
