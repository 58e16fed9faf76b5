"""Details that are finer than the named printer makes, and the settings that were seen to cure them."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from fab._base.errors import InputError, Remedy
from fab._base.findings import Finding, with_remedies, with_shared_cause
from fab._base.units import decimals_beside_limit
from fab._base.wording import first_few
from fab._build.design import Design, Designer
from fab._build.sizing import largest_advised
from fab._die.thinness import smallest_counter, thinnest_stroke, thinnest_wall
from fab._job.options import MAX_SIZE
from fab._marking.pictures import PICTURE_SUFFIXES

_TRIES = 5


class _Detail(NamedTuple):
    """A kind of detail: its name, what else would mend it, and the function that measures its width in mm."""

    noun: str
    otherwise: str
    measure: Callable[..., float]


_DETAILS = {
    "stroke": _Detail("a stroke", "a bolder font", thinnest_stroke),
    "counter": _Detail("a loop's hole", "a more open font", smallest_counter),
    "wall": _Detail("a gap between strokes", "more <<spacing>>", thinnest_wall),
}

_Thin = dict[str, dict[int, float]]  # for each kind of detail, the faces where it is too fine, finest first


def thin_detail_findings(design: Design, design_die: Designer) -> Iterator[Finding]:
    """Yield a warning for each kind of detail too fine for the printer. `design_die` tries the remedies."""
    settings, limit = design.settings, design.settings.finest
    if not limit or not (thin := _thin_details(design)):
        return
    printer = f"a {limit:g} mm nozzle" if settings.process.kind == "fdm" else "resin"
    lettering, cured = _best_lettering(design, thin, design_die)
    finest = min(_finest(thin, kind) for kind in thin)
    larger = _larger_size(design, 1.02 * limit / max(finest, 0.005))
    cause = (
        f"Use bolder, more open or larger labels. Some details are too fine for {printer}, "
        f"which needs {limit:g} mm."
    )
    for kind, widths in thin.items():
        noun, otherwise, _ = _DETAILS[kind]
        worst_face = next(iter(widths))
        if design.die.faces[worst_face].label.lower().endswith(PICTURE_SUFFIXES):
            otherwise = "a simpler picture"
        elif design.labels[worst_face].parts:
            otherwise = "fewer or plainer symbols"
        offers = [remedy for remedy in (lettering if kind in cured else {}, larger) if remedy]
        ways = list(map(_as_options, offers))
        if kind not in cured and not settings.braille:
            ways.append(otherwise)
        names = list(dict.fromkeys(map(design.die.face_name, widths)))
        others = f" (also on {first_few(names[1:], 7)})" if names[1:] else ""
        found = f"{noun} {decimals_beside_limit(_finest(thin, kind), limit, 2)} mm wide"
        advice = f"Use {', or '.join(ways)}. " if ways else ""
        finding = Finding(
            f"thin-{kind}",
            "warning",
            f"{advice}Face {names[0]} has {found}{others}, and {printer} needs {limit:g} mm.",
        )
        best = lettering if cured == thin.keys() else larger
        detail = f"use {_as_options(best)}; {found}" if best and kind == next(iter(thin)) else found
        yield with_remedies(with_shared_cause(finding, cause, detail), *offers)


def _thin_details(design: Design) -> _Thin:
    """Return, for each kind of detail, its width in mm on each face where it is too fine."""
    limit, found = design.settings.finest, {}
    labels = (face.labels for face in design.die.faces)  # ornament is drawn no finer than the limit
    artwork = {index: face.artwork for index, face in enumerate(labels) if face.regions}
    for kind, detail in _DETAILS.items():
        widths = sorted((detail.measure(figure, limit), index) for index, figure in artwork.items())
        if thin := {index: width for width, index in widths if width < limit}:
            found[kind] = thin
    return found


def _finest(thin: _Thin, kind: str) -> float:
    """Return the width in mm of the finest detail of this `kind`."""
    return next(iter(thin[kind].values()))


def _best_lettering(design: Design, thin: _Thin, design_die: Designer) -> tuple[Remedy, set[str]]:
    """Return the changes that leave the fewest kinds of detail too fine, and the kinds that they cure."""
    trial, left = design, thin
    remedy: Remedy = {}
    best: tuple[Remedy, set[str]] = {}, set()
    for _ in range(_tries(design, thin)):
        if not (change := _next_change(trial, left, may_lighten="stroke" not in thin)):
            break
        remedy = {**remedy, **change}
        try:
            trial = design_die(design.job.changed(remedy))
        except InputError:
            break
        left = _thin_details(trial)
        cured = thin.keys() - left.keys()
        if len(cured) > len(best[1]) or not left:
            best = remedy, cured
    return best


def _tries(design: Design, thin: _Thin) -> int:
    """Return how many changes of lettering are worth a trial. Symbols have only their weight to change, and
    that cannot widen both their strokes and their gaps.
    """
    if design.settings.single_line:
        return 0
    if any(design.labels[face].parts for faces in thin.values() for face in faces):
        return 0 if "stroke" in thin and len(thin) > 1 else 1
    return _TRIES


def _next_change(design: Design, thin: _Thin, *, may_lighten: bool) -> Remedy:
    """Return the change of weight, mark or spacing that should mend the finest detail, if there is one."""
    settings = design.settings
    short = {kind: settings.finest - _finest(thin, kind) for kind in thin}  # mm too fine
    if "stroke" in thin:
        return {"weight": math.ceil((settings.weight + short["stroke"] / 2) * 100 + 0.5) / 100}
    if "wall" in thin and design.text_height:
        label = design.die.faces[next(iter(thin["wall"]))].label
        if label in ("6", "9") and settings.mark == "dot":  # a bar stands twice as far off
            return {"mark": "bar"}
        if len(label) > 1:
            return {"spacing": math.ceil((settings.spacing + short["wall"] / design.text_height) * 100 + 1)}
    if thin and may_lighten:
        return {"weight": math.floor((settings.weight - max(short.values()) / 2) * 100 - 0.5) / 100}
    return {}


def _larger_size(design: Design, growth: float) -> Remedy:
    """Return the change of size that makes labels `growth` times as large; none if that is too much."""
    settings, size = design.settings, design.settings.size_for(math.ceil(design.size * growth))
    is_too_large = design.size * growth > largest_advised(design.die.shape, design.size)
    if size > MAX_SIZE or is_too_large or settings.braille:
        return {}
    if not settings.text_height:
        return {"size": size}
    height = math.ceil(settings.text_height * growth * 10) / 10
    size = min(settings.size_for(math.ceil(design.size * height / settings.text_height)), MAX_SIZE)
    return {"size": size, "text_height": height}


def _as_options(remedy: Remedy) -> str:
    """Return a remedy as a message names it, such as `<<weight 0.1>> with <<size 20>>`."""
    return " with ".join(f"<<{key} {given}>>" for key, given in remedy.items())
