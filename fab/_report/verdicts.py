"""The verdict in plain words."""

from collections.abc import Sequence
from typing import Protocol

from fab._base.wording import in_a_list
from fab._mass.bias.estimate import Bias, has_only_stray_rests, percent_range, worst_range

# The worst comes first.
BADGES = {"fail": "Biased", "warn": "Slightly biased", "unknown": "Cannot tell", "pass": "Fair"}
PREDICATES = {
    "pass": "should roll fairly",
    "warn": "may be slightly biased",
    "fail": "will probably be biased",
    "unknown": "could not be shown to be fair",
}

_MOST_NAMED = 4


class Judged(Protocol):
    """Any die that has a name and may have odds: a built, a checked or a measured one."""

    @property
    def name(self) -> str: ...

    @property
    def bias(self) -> Bias | None: ...


def verdict(die: Judged) -> str:
    """Return a die's verdict as a key of `BADGES`: `unknown` if it has no odds, or they are not settled."""
    return verdict_of_odds(die.bias) if die.bias else "unknown"


def verdict_of_odds(bias: Bias) -> str:
    """Return the verdict of some odds, or `unknown` if it was not settled."""
    return bias.verdict if bias.settled else "unknown"


def worst_verdict(dice: Sequence[Judged]) -> str:
    """Return the worst of the dice's verdicts, as a key of `BADGES`."""
    found = set(map(verdict, dice))
    return next((kind for kind in BADGES if kind in found), "unknown")


def headline(dice: Sequence[Judged]) -> str:
    """Return one sentence that gives the worst verdict and the dice that have it."""
    worst = worst_verdict(dice)
    names = [die.name for die in dice if verdict(die) == worst]
    if len(dice) == 1:
        subject = "This die"
    elif len(names) == len(dice):
        subject = "Both dice" if len(dice) == 2 else f"All {len(dice)} dice"
    elif len(names) > _MOST_NAMED:
        subject = f"{len(names)} of the {len(dice)} dice"
    else:
        subject = in_a_list(names)
    return f"{subject} {PREDICATES[worst]}."


def summary(dice: Sequence[Judged], noun: str) -> str:
    """Return what the headline rests on: the `explanation` of the least fair die, or "" if none has odds."""
    judged = [(die.name, die.bias) for die in dice if die.bias]
    if not judged:
        return ""
    name, bias = max(judged, key=lambda pair: (bool(pair[1].unstable_faces), pair[1].worst_value_relative[1]))
    return (f"The least fair is {name}. " if len(judged) > 1 else "") + explanation(bias, noun)


def explanation(bias: Bias | None, noun: str) -> str:
    """Return the reason for a verdict. `noun` is what a roll shows: a value, or else a face."""
    if bias is None:
        return "Its odds could not be estimated."
    if bias.unstable_faces:
        count = len(bias.unstable_faces)
        return f"Its weight is so far off centre that it cannot rest on {count} of its faces."
    if not bias.settled:
        at_most = percent_range((bias.worst_value_relative[1],) * 2)
        return f"Simulated throws showed no bias, but a {noun} could be up to {at_most} off unseen."
    if has_only_stray_rests(bias):
        return f"Its {noun}s are even, but {percent_range(bias.stray_rests)} of throws show none of them."
    if bias.worst_value_relative[1] < 0.00005:
        return f"Every {noun} comes up as often as it should, to within 0.01 %."
    limits = bias.limits
    rule = {
        "pass": f"up to {limits.warn * 100:g} % passes",
        "warn": f"over {limits.warn * 100:g} % is a warning",
        "fail": f"over {limits.fail * 100:g} % fails",
    }
    if bias.shape_relative[1] and bias.worst_value_relative[1] <= limits.warn:
        rule["warn"] = "a shape that no symmetry makes fair never passes"
    size, reason = worst_range(bias), rule[bias.verdict]
    start = f"The worst {noun} comes up {size} more or less often than it should ({reason})."
    if fewest := bias.rolls_to_notice[0]:
        return f"{start} A test would need some {rolls_text(fewest)} rolls to show it."
    return f"{start} No test would notice."


def rolls_text(count: int) -> str:
    """Return a number of rolls in words that are quick to read, such as 4,500 or 2.5 million."""
    for size, word in ((10**12, "trillion"), (10**9, "billion"), (10**6, "million")):
        if count >= size:
            return f"{count / size:g} {word}"
    return f"{count:,}"
