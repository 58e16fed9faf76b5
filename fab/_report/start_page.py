"""The page to open first: the verdict, and which file to open in what program."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import htpy as h

from fab._base.findings import Finding, grouped
from fab._base.wording import span_text
from fab._mass.bias.estimate import Bias, worst_range
from fab._report.markup import badge, bullets, card, document, file_list, note, table, with_options
from fab._report.verdicts import BADGES, headline, verdict, worst_verdict

_BASIS = (
    "The odds are simulated, for dice of exact size with no bubbles. Nobody has made dice from dicefab's "
    "files yet, so try one before you make them all."
)
_OTHER_FILES = (
    "Use only the files that this page and its sheets link to. If an earlier build was in this folder, the "
    "others may be for other dice."
)
# The codes of findings that are no warnings, but that change the design or leave the maker more to do.
_NOTES_SHOWN = ("set-aside", "symbols-smaller", "painted-panels", "fill-not-in-stl")


class Step(NamedTuple):
    """One thing to do. Its `text` names options as messages do, and its `files` are relative to the page."""

    heading: str
    text: str
    files: Sequence[str] = ()


class ListedDie(NamedTuple):
    """What the page tells of one die. `size` is in mm, as are the `depths` or heights of its labels."""

    name: str
    bias: Bias
    copies: int
    size: float
    depths: Sequence[float]
    grams: float
    findings: Sequence[Finding]


def start_page(
    title: str,
    about: str,
    dice: Sequence[ListedDie],
    steps: Sequence[Step],
    fields: Mapping[str, str],
    other_sizes: Mapping[str, Sequence[float]],
) -> bytes:
    """Return the page for one route. `title` names the route, and `about` says what was built. `fields` has
    each option's title, for a maker who has never seen a flag. `other_sizes` are more columns for the table,
    each in mm under its heading.
    """
    content = [
        h.header(class_=worst_verdict(dice))[h.h1[f"{title}: start here"], h.p[headline(dice), " ", about]],
        card("Before you start", bullets(_cautions(dice, fields)), "findings"),
        h.ol(class_="next")[(_step(step, fields) for step in steps)],
        note(_OTHER_FILES),
        card("The dice", [_dice_table(dice, other_sizes), note(_BASIS)]),
    ]
    return b"".join(document(f"Start here: {title}", content))


def _cautions(dice: Sequence[ListedDie], fields: Mapping[str, str]) -> list[h.Node]:
    """Return each warning, and each note that a maker must see, once with the names of its dice."""
    pairs = [
        (die.name, finding)
        for die in dice
        for finding in die.findings
        if finding.severity != "info" or finding.code in _NOTES_SHOWN
    ]
    return [
        [
            _about(group.dice, group.wording, fields),
            bullets([_about(names, detail, fields) for names, detail in group.details]),
        ]
        for group in grouped(pairs)
    ]


def _about(dice: Sequence[str], wording: str, fields: Mapping[str, str]) -> h.Node:
    return [h.strong[", ".join(dice), ": "], with_options(wording, fields)]


def _step(step: Step, fields: Mapping[str, str]) -> h.Element:
    links = h.div(class_="files")[file_list(step.files)] if step.files else None
    return h.li(class_="card")[h.h3[step.heading], h.p[with_options(step.text, fields)], links]


def _dice_table(dice: Sequence[ListedDie], other_sizes: Mapping[str, Sequence[float]]) -> h.Element:
    """Return a table of each die's verdict, and the size and weight that it should have when it is done."""
    rows = [
        (
            f"{die.name}, {die.copies} copies" if die.copies > 1 else die.name,
            badge(verdict(die), BADGES[verdict(die)]),
            worst_range(die.bias),
            *(f"{sizes[place]:.2f} mm" for sizes in other_sizes.values()),
            f"{die.size:g} mm",
            f"{span_text(min(die.depths), max(die.depths), '.2f')} mm" if die.depths else "",
            f"{die.grams:.1f} g",
        )
        for place, die in enumerate(dice)
    ]
    return table(
        ("Die", "Verdict", "Odds are off by", *other_sizes, "Finished size", "Marks, deep or high", "Weight"),
        rows,
    )
