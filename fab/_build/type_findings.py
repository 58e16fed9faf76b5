"""What a font, and the choices made for it, do to a die's labels."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from fab._base.findings import Finding, with_remedies, with_shared_cause
from fab._base.remedies import from_first_passing
from fab._base.units import face_key
from fab._base.wording import first_few
from fab._die.inscriptions import LabelRegions
from fab._job.options import Settings
from fab._marking.text import Typeface, runs_together
from fab._outline.outline import Outline

_SMALL_HEIGHT = 2.0  # mm; smaller text is hard to read across a table


def type_findings(typeset: Collection[tuple[str, Typeface]], settings: Settings) -> list[Finding]:
    """Return the findings on uneven digits and on characters that touch, given each text and its typeface."""
    return [
        *_uneven_digit_findings(typeset, settings),
        *_fused_label_findings([pair for pair in typeset if runs_together(*pair)]),
    ]


def small_label_findings(least: float, most: float, settings: Settings) -> Iterator[Finding]:
    """Yield a warning if text, from `least` to `most` mm high, has come out too small to read well."""
    if least >= _SMALL_HEIGHT or (settings.text_height and most - least < 0.1):
        return
    advice = "Make the die larger, or the labels shorter"
    if settings.fit != "condense":
        advice += ", or try <<fit condense>>"
    message = f"{advice}. The labels fit only at {least:.1f} mm high."
    cause = f"{advice}. Labels under {_SMALL_HEIGHT:g} mm high are hard to read."
    yield with_shared_cause(Finding("small-labels", "warning", message), cause, f"{least:.1f} mm")


def weight_findings(labels: Sequence[LabelRegions]) -> Iterator[Finding]:
    """Yield warnings for labels whose weight has filled a loop, closed a gap or broken a stroke."""
    spoilt: dict[bool, set[str]] = {}  # the faces' names, by whether their weight is above 0
    for _, inscription, regions in labels:
        for region in regions:
            if _is_spoilt_by_weight(region.outline):
                spoilt.setdefault(region.outline.weight > 0, set()).add(face_key(inscription.value))
    for is_bolder, faces in spoilt.items():
        cause = (
            "Use less <<weight>>, or more <<spacing>>. It fills a loop or closes a gap"
            if is_bolder
            else "Use a <<weight>> nearer to 0. It breaks a thin stroke"
        )
        finding = Finding("weight-spoils", "warning", f"{cause} on {_faces_text(faces)}.")
        yield with_shared_cause(finding, f"{cause} on some faces.", _faces_text(faces))


def _is_spoilt_by_weight(outline: Outline) -> bool:
    """Return whether its weight has given an outline other pieces or holes than it was drawn with."""
    if not (outline.weight and outline.drawing):
        return False
    return outline.topology != Outline.of_drawing(outline.drawing).topology


def _faces_text(names: set[str]) -> str:
    return f"{'faces' if len(names) > 1 else 'face'} {_listed(names)}"


def _listed(names: set[str]) -> str:
    """Return the first few names as text, the shortest first, so that 9 comes before 10."""
    return first_few(sorted(names, key=lambda name: (len(name), name)), 8)


def _uneven_digit_findings(
    typeset: Collection[tuple[str, Typeface]], settings: Settings
) -> Iterator[Finding]:
    """Yield a note for each font whose digits rise and fall, unless the maker chose that."""
    typefaces = dict.fromkeys(each for text, each in typeset if each.figures == "lining" and text.isdigit())
    for typeface in typefaces:
        if (
            "figures" not in settings.given
            and not dict(typeface.features).get("onum")
            and typeface.has_uneven_digits
        ):
            message = (
                f"Use <<figures even>> for digits of one height. Those of {typeface.font.name} rise and fall."
            )
            yield with_remedies(Finding("uneven-digits", "info", message), {"figures": "even"})


def _fused_label_findings(labels: Sequence[tuple[str, Typeface]]) -> Iterator[Finding]:
    """Yield a warning about these texts, whose characters touch, with a spacing that parts them."""
    if not labels:
        return

    def parts_them(percent: int) -> bool:
        return not any(runs_together(text, replace(face, spacing=percent / 100)) for text, face in labels)

    percents = range(math.floor(labels[0][1].spacing * 100) + 1, 100)
    enough = next(iter(from_first_passing(percents, parts_them)), 100) + 1  # one more leaves a wall
    which = _listed({" ".join(text.split()) for text, _ in labels})
    advice = "Choose another font" if enough > 100 else f"Use <<spacing {enough}>> or more"
    finding = Finding("fused-labels", "warning", f"{advice}. The characters of {which} run together.")
    cause = "Add <<spacing>>. The characters of some labels run together."
    remedies = [{"spacing": enough}] if enough <= 100 else []
    yield with_remedies(with_shared_cause(finding, cause, f"{advice}, for {which}"), *remedies)
