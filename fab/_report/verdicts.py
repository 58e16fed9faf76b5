"""The verdict in plain words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from fab._base.wording import in_a_list
from fab._mass.bias.estimate import Bias, only_strays, percent_range, worst_range

if TYPE_CHECKING:
    from fab._report.view import PageView

BADGES = {
    "fail": "Biased",
    "warn": "Slightly biased",
    "unknown": "Cannot tell",
    "pass": "Fair",
}  # worst first
PREDICATES = {
    "pass": "should roll fairly",
    "warn": "may be slightly biased",
    "fail": "will probably be biased",
    "unknown": "could not be shown to be fair",
}

_MOST_NAMED = 4


class Judged(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def bias(self) -> Bias | None: ...


def verdict(die: Judged) -> str:
    """A key of `BADGES`."""
    return standing(die.bias) if die.bias else "unknown"


def standing(bias: Bias) -> str:
    """The verdict, or `unknown` if it was not settled."""
    return bias.verdict if bias.settled else "unknown"


def worst_verdict(dice: Sequence[Judged]) -> str:
    found = set(map(verdict, dice))
    return next((kind for kind in BADGES if kind in found), "unknown")


def headline(dice: Sequence[Judged]) -> str:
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


def summary(page: "PageView", noun: str) -> str:
    """What the headline rests on."""
    judged = [(die.name, die.bias) for die in page.dice if die.bias]
    sentences = []
    if judged:
        name, bias = max(
            judged, key=lambda pair: (bool(pair[1].unstable_faces), pair[1].worst_value_relative[1])
        )
        if len(judged) > 1:
            sentences.append(f"The least fair is {name}.")
        sentences.append(explanation(bias, noun))
    return " ".join(sentences)


def explanation(bias: Bias | None, noun: str) -> str:
    """`noun` is what a roll shows: a value or, when the numbering is unknown, a face."""
    if bias is None:
        return "Its odds could not be estimated."
    if bias.unstable_faces:
        return (
            f"Its weight is so far off centre that it cannot rest on {len(bias.unstable_faces)} of its faces."
        )
    if not bias.settled:
        at_most = percent_range((bias.worst_value_relative[1],) * 2)
        return f"Simulated throws showed no bias, but a {noun} could be up to {at_most} off unseen."
    if only_strays(bias):
        return f"Its {noun}s are even, but {percent_range(bias.stray_rests)} of throws show none of them."
    if bias.worst_value_relative[1] < 0.00005:
        return f"Every {noun} comes up as often as it should, to within 0.01 %."
    size = worst_range(bias)
    limits = bias.limits
    rule = {
        "pass": f"up to {limits.warn * 100:g} % passes",
        "warn": f"over {limits.warn * 100:g} % is a warning",
        "fail": f"over {limits.fail * 100:g} % fails",
    }
    if bias.shape_relative[1] and bias.worst_value_relative[1] <= limits.warn:
        rule["warn"] = "a shape that no symmetry makes fair never passes"
    fewest = bias.rolls_to_notice[0]
    notice = (
        f"A test would need some {rolls_text(fewest)} rolls to show it."
        if fewest
        else "No test would notice."
    )
    return (
        f"The worst {noun} comes up {size} more or less often than it should ({rule[bias.verdict]}). {notice}"
    )


def rolls_text(count: int) -> str:
    for size, word in ((10**12, "trillion"), (10**9, "billion"), (10**6, "million")):
        if count >= size:
            return f"{count / size:g} {word}"
    return f"{count:,}"
