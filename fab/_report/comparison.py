"""The odds between a set's dice: in words, and as the report's table and charts."""

import math
from collections.abc import Sequence

import htpy as h

from fab._base.units import value_text
from fab._base.wording import first_few
from fab._numbering.comparison import Comparison, SumChance, chance_text
from fab._report.markup import card, inline_svg, note, table

MOST_COMPARED = 40  # dice in a table that is to be read

_MOST_BARS, _MOST_NAMED = 120, 12
_WIDTH, _HEIGHT, _LEFT, _TOP, _BOTTOM = 420, 150, 52, 10, 22


def counting_text(result: Comparison) -> str:
    """Return sentences that say which dice were added up, and what their faces count for."""
    names = [
        f"{result.summed.count(name)} x {name}" if result.summed.count(name) > 1 else name
        for name in dict.fromkeys(result.summed)
    ]
    sentences = ["The odds are exact, for fair dice."]
    if names:
        sentences.append(f"The dice that are added up are {first_few(names, _MOST_NAMED)}.")
    worths = [
        f"{die.name}: {' '.join(map(value_text, die.values))}"
        for die in result.dice
        if die.symbols or die.counts == "symbols"
    ]
    if worths:
        sentences.append(
            f"On dice with symbols or words, the faces count for this much. {first_few(worths, _MOST_NAMED)}."
        )
    return " ".join(sentences)


def likeliest(odds: Sequence[SumChance]) -> list[SumChance]:
    """Return the sums that a chart has room for, in order. The rarest are left out."""
    kept = sorted(odds, key=lambda each: -each.probability)[:_MOST_BARS]
    return sorted(kept, key=lambda each: each.sum)


def comparison_section(result: Comparison, dice_in_set: int) -> h.Element:
    """Return the report's section on the dice together. `result` may be of just the first of its dice."""
    first = f" These are the first {len(result.dice)} dice." if dice_in_set > len(result.dice) else ""
    notes = " ".join(finding.message for finding in result.findings)
    return h.div(id="together")[
        h.h2["The dice together"],
        h.p[counting_text(result), first, " ", notes],
        h.div(class_="cards")[
            card("The chance that the die on the left rolls higher", _contests(result), "wide"),
            (card(title, _distribution(title, odds)) for title, odds in result.distributions),
        ],
    ]


def _contests(result: Comparison) -> h.Node:
    """Return the table of each die against each other one, shaded by which is ahead."""

    def cell(one: int, other: int) -> h.Element:
        if one == other:
            return h.span
        win, loss, tie = result.wins[one][other], result.wins[other][one], result.ties[one][other]
        shade = "ahead" if win > loss else "behind" if win < loss else ""
        return h.span(class_=shade, title=f"exactly {win}; a tie is {tie}")[chance_text(win)]

    places = range(len(result.dice))
    rows = (
        [die.name, f"{float(die.mean):.2f}", *(cell(one, other) for other in places)]
        for one, die in enumerate(result.dice)
    )
    return [
        h.div(class_="scrolling")[table(("", "Mean", *(die.name for die in result.dice)), rows, "contests")],
        note("Blue is ahead: it wins more often than it loses. Orange is behind."),
    ]


def _distribution(title: str, odds: Sequence[SumChance]) -> h.Node:
    """Return a chart with a bar for each sum, and under it the same in figures."""
    shown = likeliest(odds)
    most = max(each.probability for each in shown)
    step, foot = (_WIDTH - _LEFT) / len(shown), _HEIGHT - _BOTTOM
    every = math.ceil((7.5 * max(len(value_text(each.sum)) for each in shown) + 8) / step)
    parts = [
        h.path(class_="grid", d=f"M{_LEFT} {_TOP}H{_WIDTH}M{_LEFT} {foot}H{_WIDTH}"),
        h.text(x=_LEFT - 6, y=_TOP + 4, text_anchor="end")[chance_text(most)],
    ]
    for place, each in enumerate(shown):
        height, left = (foot - _TOP) * float(each.probability / most), _LEFT + step * place
        bar = h.rect(
            class_="range",
            x=f"{left + 0.1 * step:.1f}",
            y=f"{foot - height:.1f}",
            width=f"{0.8 * step:.1f}",
            height=f"{height:.1f}",
        )
        parts.append(bar[h.title[f"{value_text(each.sum)}: {chance_text(each.probability)}"]])
        if place % every == 0:
            parts.append(
                h.text(x=f"{left + step / 2:.1f}", y=_HEIGHT - 6, text_anchor="middle")[value_text(each.sum)]
            )
    rows = [
        (value_text(each.sum), chance_text(each.probability), chance_text(each.at_least)) for each in shown
    ]
    return [
        h.div(class_="chart")[inline_svg(_WIDTH, _HEIGHT, title, parts)],
        note("The rarest are left out.") if len(shown) < len(odds) else None,
        h.details[h.summary["In figures"], table(("", "Exactly", "At least"), rows)],
    ]
