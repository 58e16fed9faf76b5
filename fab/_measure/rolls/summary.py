"""The verdict on real rolls in plain words, for the terminal and the studio alike."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from fab._base.units import value_text
from fab._base.wording import capitalised, in_a_list
from fab._measure.rolls.judging import FINE, GROSS
from fab._measure.rolls.results import Rolls, is_of_totals

VERDICT_WORDS = {"biased": "Biased", "suspect": "In doubt", "even": "Even", "too-few": "Too few"}

_HEADLINES = {
    "biased": "{Die} {is} biased.",
    "suspect": "{Die} may be biased.",
    "even": "{Die} {shows} no bias.",
    "too-few": "It is too soon to judge {die}.",
}
_CLAUSES = {
    "biased": ("{} is biased", "{} are biased"),
    "suspect": ("{} may be biased", "{} may be biased"),
    "even": ("{} shows no bias", "{} show no bias"),
    "too-few": ("it is too soon to judge {}", "it is too soon to judge {}"),
}
_MOST_NAMED = 4


class Summary(NamedTuple):
    """`cause` is empty unless there is an unevenness to explain, on a die whose layout is known."""

    headline: str
    evidence: str
    cause: str
    next_step: str


def summary(die: Rolls) -> Summary:
    """Word one die's verdict, its evidence, any cause and what to do next."""
    many = is_of_totals(die) and not die.name
    unnamed = f"these {die.die}" if many else f"this {die.die}"
    called = f"'{die.name}'" if die.name and die.name != die.die else unnamed
    words = {"die": called, "Die": capitalised(called)}
    words |= {"is": "are" if many else "is", "shows": "show" if many else "shows"}
    headline = _HEADLINES[die.verdict].format_map(words)
    return Summary(headline, _evidence(die), _cause(die), _next_step(die))


def overall(dice: Sequence[Rolls]) -> str:
    """Word the verdicts of several dice in one sentence."""
    found = {die.verdict for die in dice}
    if found == {"too-few"}:
        return f"It is too soon to judge any of these {len(dice)} dice."
    if found == {"even"}:
        return f"None of these {len(dice)} dice shows a bias."
    parts = []
    for verdict, (of_one, of_several) in _CLAUSES.items():
        names = [f"'{die.name}'" for die in dice if die.verdict == verdict]
        if names and (verdict != "even" or found.isdisjoint({"biased", "suspect"})):
            is_counted = len(names) > _MOST_NAMED and verdict in ("even", "too-few")
            clause = of_one if len(names) == 1 else of_several
            parts.append(clause.format(len(names) if is_counted else in_a_list(names)))
    return f"Of these {len(dice)} dice, {'; '.join(parts)}."


def _evidence(die: Rolls) -> str:
    """Say whether fair dice could roll like this and, if not, which value is furthest out."""
    subject = "Fair dice" if is_of_totals(die) else "A fair die"
    if not die.uneven:
        return f"{subject} could roll like this."
    odd = max(die.values, key=lambda each: (each.probability - each.fair) ** 2 / each.fair)
    due = odd.fair * die.n
    return (
        f"{subject} would seldom roll so unevenly. The {value_text(odd.value)} came up {odd.count:,} "
        f"{'time' if odd.count == 1 else 'times'}, where about {due:,.{int(due < 10)}f} would be fair."
    )


def _cause(die: Rolls) -> str:
    """Say which flaw uneven rolls look like, or nothing if the die's layout is unknown."""
    if die.flaw is None or not die.uneven:
        return ""
    flaw = die.flaw
    said = {
        "either": "On this die a heavy side and a short axis roll alike, so rolls cannot tell which it is.",
        "neither": "It looks like neither a heavy side nor a short axis. Look for a damaged face, or a slip "
        "in the log.",
        "unclear": "These rolls cannot tell whether the cause is a heavy side or a short axis.",
    }.get(flaw.kind)
    if said:
        return said
    parts = []
    if flaw.heavy_side is not None:
        side = value_text(flaw.heavy_side)
        parts.append(f"a heavy side, at or near the {side}, which tends to land underneath")
    if flaw.short_axis:
        short, long = _axis_text(flaw.short_axis), _axis_text(flaw.long_axis)
        parts.append(f"a short axis: thinnest {short}, and thickest {long}")
    cause = f"It looks like {', and also '.join(parts)}."
    return f"{cause} Callipers can confirm that." if flaw.short_axis else cause


def _axis_text(ends: Sequence[Fraction]) -> str:
    """Word an axis by the values at its ends, as `from the 1 to the 6`."""
    named = [f"the {value_text(value)}" for value in ends]
    return f"from {' to '.join(named)}" if len(named) == 2 else f"through {named[0]}"


def _remedy(die: Rolls) -> str:
    """Say what to do with a die that is biased."""
    if is_of_totals(die):
        return "Log each die by itself, to find which is at fault."
    if die.flaw and die.flaw.heavy_side is not None and not die.flaw.short_axis:
        return "Look for a bubble on the side opposite the heavy one, and make the die again."
    return (
        "Measure it with callipers: if it is out of size, sanding can mend it. If it is not, look for a "
        "bubble or a damaged edge, and make the die again."
    )


def _next_step(die: Rolls) -> str:
    """Say what so many rolls can show, and how many more would settle the verdict."""
    rolls = "1 roll." if die.n == 1 else f"{die.n:,} rolls."
    if die.verdict == "biased":
        return f"{rolls} That settles it. {_remedy(die)}"
    if die.verdict == "suspect":
        return (
            f"{rolls} To settle it, make about {die.more_rolls:,} more and test those by themselves: they "
            "would usually confirm a bias of this size."
        )
    value = "a value of one die" if is_of_totals(die) else "a value"
    percent = die.detectable_relative * 100
    reach = (
        f"That many would usually reveal {value} that is off by {percent:.{int(percent < 10)}f} % or more."
        if die.verdict == "even"
        else "That is too few to show much."
    )
    if die.more_rolls_roughly:
        more = (
            f"About {die.more_rolls_roughly:,} more would reveal {value} that is off by {GROSS * 100:g} %, "
            f"and {die.more_rolls:,} more would settle it to {FINE * 100:g} %."
        )
    elif die.more_rolls:
        more = f"About {die.more_rolls:,} more would settle it to {FINE * 100:g} %."
    else:
        more = "That settles it."
    if is_of_totals(die) and die.more_rolls:
        more += " Totals hide much, so it is quicker to log each die."
    return f"{rolls} {reach} {more}"
