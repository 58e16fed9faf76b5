"""Findings on the page: what to do, at its top, and each die's own notes."""

import json
from collections.abc import Mapping, Sequence

import htpy as h

from fab._base.findings import Finding, Group, grouped
from fab._base.wording import as_flag, split_at_options
from fab._report.markup import bullets, note
from fab._report.view import PageView

_SEVERITIES = {"error": "Put right", "warning": "Warning", "info": "Note"}  # gravest first


def what_to_do(view: PageView, anchors: Mapping[str, str], *, is_build: bool) -> h.Node:
    """A list with the cause of each warning or error once. `anchors` has the link to each die's section."""
    pairs = [(die.name, finding) for die in view.dice for finding in die.findings]
    pairs += [("", finding) for finding in view.findings]
    items = []
    for group in grouped((name, finding) for name, finding in pairs if finding.severity != "info"):
        links = [h.a(href=anchors[name])[name] for name in group.dice if name and len(anchors) > 1]
        dice = [_separated(links, ", "), ": "] if links else None
        items.append(h.li[dice, _cause(group), _line_for_a_job(group) if is_build else None])
    return [h.h2["What to do"], h.ol[items]] if items else None


def notes(findings: Sequence[Finding]) -> h.Element | None:
    """Each finding with its badge, the gravest first; None if there are none."""
    ordered = sorted(findings, key=lambda finding: list(_SEVERITIES).index(finding.severity))
    return bullets(
        [
            [h.span(class_=["badge", finding.severity])[_SEVERITIES[finding.severity]], " ", finding.message]
            for finding in ordered
        ]
    )


def _cause(group: Group) -> list[h.Node]:
    """The group's wording, with its options set as code."""
    pieces = split_at_options(group.wording[:1].upper() + group.wording[1:], as_flag)
    return [h.code[piece] if place % 2 else piece for place, piece in enumerate(pieces)]


def _line_for_a_job(group: Group) -> h.Element | None:
    """The setting that cures all the group's dice, for a maker who does not use flags."""
    for remedy in group.remedies:
        if all(isinstance(given, str | float | int) for given in remedy.values()):
            lines = [
                h.code[f"{key} = {json.dumps(given, ensure_ascii=False)}"] for key, given in remedy.items()
            ]
            return note(["In a job file: ", _separated(lines, " and "), ". The studio has a button for it."])
    return None


def _separated(elements: Sequence[h.Element], separator: str) -> list[h.Node]:
    return [[separator if place else None, element] for place, element in enumerate(elements)]
