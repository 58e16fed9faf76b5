"""Options that do nothing without another, or on this route, and are named rather than dropped in silence."""

from collections.abc import Sequence

from fab._base.findings import Finding
from fab._base.wording import in_a_list
from fab._job.die_job import DieJob
from fab._job.on_route import style_entries
from fab._job.options import OPTIONS
from fab._job.routes import ENGRAVED


def unused_options(dice: Sequence[DieJob]) -> list[list[Finding]]:
    """Return, for each die, findings for its options that are set aside, or have no effect on any die."""
    by_die = list(map(_needs_met, dice))
    used = {key for options in by_die for key, is_used in options.items() if is_used}
    return [
        [
            *_set_aside_findings(die),
            *_copies_findings(die),
            *_unmet_need_findings([key for key in options if key not in used]),
        ]
        for die, options in zip(dice, by_die, strict=True)
    ]


def _needs_met(die: DieJob) -> dict[str, bool]:
    """Return, for each given option that needs another, whether the die or any of its faces has that."""
    levels = [die.settings, *(face for face in die.faces.values() if face.given)]
    given = {key for settings in levels for key in settings.given}
    return {
        key: any(map(option.needs.is_met, levels))
        for key, option in OPTIONS.items()
        if option.needs and key in given
    }


def _set_aside_findings(die: DieJob) -> list[Finding]:
    """Return a finding that names what the die's route sets aside. It warns if the die itself differs."""
    if not (aside := die.set_aside):
        return []
    named = [f"<<format {','.join(aside[key])}>>" if key == "format" else f"<<{key}>>" for key in aside]
    changes_die = "hollow" in aside or any(OPTIONS[key].is_design for key in aside)
    are, them = ("are", "them") if len(named) > 1 else ("is", "it")
    message = (
        f"{in_a_list(named)} {are} set aside, since <<route {die.settings.route}>> "
        f"cannot use {them}. The files and the odds are of the die without."
    )
    if aside.keys() & style_entries(die.settings.style).keys():
        message += f" So <<style {die.settings.style}>> will look plainer."
    return [Finding("set-aside", "warning" if changes_die else "info", message)]


def _copies_findings(die: DieJob) -> list[Finding]:
    """Return a finding if copies are to be printed, and no file holds them."""
    settings = die.settings
    is_plain_print = (
        "stl" in settings.format and settings.mould == "none" and settings.route not in ENGRAVED | {"cad"}
    )
    if settings.copies == 1 or "3mf" in settings.format or not is_plain_print:
        return []
    message = "An STL holds one die. For plates that hold all the <<copies>>, add <<format 3mf>>."
    return [Finding("copies-not-plated", "info", message)]


def _unmet_need_findings(keys: list[str]) -> list[Finding]:
    """Return one finding for each unmet need, naming the options among `keys` that have it."""
    by_need: dict[str, list[str]] = {}
    for key in keys:
        if need := OPTIONS[key].needs:
            by_need.setdefault(need.wording, []).append(f"<<{key}>>")
    return [
        Finding(
            "unused-option",
            "info",
            f"{' and '.join(named)} {'have' if len(named) > 1 else 'has'} no effect without {need}.",
        )
        for need, named in by_need.items()
    ]
