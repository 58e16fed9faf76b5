"""The stage that gives a die's labels their draft, if they can take it."""

from dataclasses import replace

from fab._base.findings import Finding, with_remedies, with_shared_cause
from fab._base.remedies import Offer, RemediableError
from fab._base.units import face_key, round_down
from fab._build.design import Design
from fab._die.drafting import deepest_dome, draft_that_keeps_floors, drafted, most_draft


def with_draft(design: Design) -> Design:
    """Return the design with its labels' walls leaning, or refuse a draft that they cannot take."""
    die, degrees = design.drawn, design.settings.draft
    for index, face in enumerate(die.faces):
        if face.depth > deepest_dome(face, degrees):
            depth = round_down(min(deepest_dome(each, degrees) for each in die.faces))
            cause = (
                f"face {die.face_name(index)}: a round dot this deep leans less than <<draft {degrees:g}>>."
            )
            raise _refusal(cause, face_key(face.value), "depth", depth)
    kept = [draft_that_keeps_floors(face, degrees) for face in die.faces]
    worst = kept.index(min(kept))
    findings = []
    if kept[worst] < degrees - 1e-6:
        most = int(kept[worst] * 2) / 2  # rounded down to half a degree
        if (limit := min(map(most_draft, die.faces))) < degrees:
            cause = (
                f"face {die.face_name(worst)}: with <<draft {degrees:g}>> a label's walls meet before its "
                "full depth."
            )
            raise _refusal(cause, face_key(die.faces[worst].value), "draft", most or round_down(limit))
        advice = f"Use <<draft {most:g}>>, or more <<weight>>" if most else "Use more <<weight>>"
        reason = "The walls of the thinnest strokes meet, so those are shallower"
        finding = Finding(
            "draft-closes", "warning", f"{advice}. {reason}, as on face {die.face_name(worst)}."
        )
        cause = f"Use less <<draft>>, or more <<weight>>. {reason}."
        remedies = [{"draft": most}] if most else []
        findings.append(
            with_remedies(with_shared_cause(finding, cause, f"up to {most:g} degrees"), *remedies)
        )
    return design.with_findings(
        *findings, die=replace(die, faces=tuple(drafted(face, degrees) for face in die.faces))
    )


def _refusal(cause: str, face: str, option: str, most: float) -> RemediableError:
    """Return a refusal that offers `option` at `most`, or at some share of that."""
    lesser = (round_down(most * share) for share in (1, 0.9, 0.75, 0.5))
    offers = [Offer(f"use <<{option} {value:g}>> or less", {option: value}) for value in lesser]
    leave_out = Offer("use <<draft 0>>", {"draft": 0})
    return RemediableError(cause, [offers], [leave_out], option=option, face=face)
