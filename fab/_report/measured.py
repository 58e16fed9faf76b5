"""What `measure` found, in a maker's words, for the terminal and the studio."""

from fab._base.wording import in_a_list
from fab._mass.bias.estimate import Bias, ValueOdds
from fab._measure.callipers.results import MeasuredDie
from fab._report.verdicts import PREDICATES, explanation, verdict_of_odds

_MOST_NAMED = 4


def verdict_text(die: MeasuredDie) -> str:
    """Return the verdict on a measured die, with its reason."""
    return f"This {die.name} {PREDICATES[verdict_of_odds(die.bias)]}. {reason_text(die)}"


def reason_text(die: MeasuredDie) -> str:
    """Return the reason for a measured die's verdict, naming the values that it favours if it is biased."""
    bias = die.bias
    if not bias.settled and not bias.throws:
        return "Its sizes agree, but they cannot show everything."
    if bias.worst_value_relative[1] < die.calliper_relative[0]:
        return "Its sizes agree as closely as the callipers can tell."
    odds = f"{explanation(bias, 'value')} The odds are simulated."
    if bias.settled and bias.worst_value_relative[1] > bias.limits.warn:
        return f"It favours {_most_affected(bias, 1)}, at the cost of {_most_affected(bias, -1)}. {odds}"
    return odds


def sanding_advice(die: MeasuredDie) -> str:
    """Return how to sand a die that needs it, in words that go above its `sanding_rows`."""
    aims = {"pass": "To make it fair", "unknown": "To make its sizes agree"}
    aim = aims.get(verdict_of_odds(die.sanded), "To get as near to fair as it can")
    if die.sand[0].corner:
        return (
            f"{aim}, sand these faces on a slant: that much at the corner, and nothing along the far edge. "
            "Then measure all four heights again."
        )
    return (
        f"{aim}, sand these pairs down. Take half off each face, or more off the one whose label is deeper, "
        "and measure as you go."
    )


def sanding_rows(die: MeasuredDie, *, in_inches: bool = False) -> list[tuple[str, ...]]:
    """Return the table of what to sand off: its headings, and then a row for each face or pair."""

    def length(mm: float) -> str:
        return f"{mm / 25.4:.4f} in" if in_inches else f"{mm:.3f}".removesuffix("0") + " mm"

    if die.sand[0].corner:
        slants = ((f"under {step.label}", step.corner or "", length(step.mm)) for step in die.sand)
        return [("face", "at the corner marked", "take off"), *slants]
    rows: list[tuple[str, ...]] = [("faces", "now", "sand to", "off each face")]
    for pair in die.across:
        if pair.sanded_mm < pair.mm:
            lengths = pair.mm, pair.sanded_mm, (pair.mm - pair.sanded_mm) / 2
            rows.append((f"{pair.label} to {pair.opposite}", *map(length, lengths)))
    return rows


def _most_affected(bias: Bias, sign: int) -> str:
    """Return, as text, the values that come up most often if `sign` is 1, or least often if it is -1."""

    def change(odds: ValueOdds) -> float:
        return sign * (sum(odds.probability) / 2 / odds.fair - 1)

    most = max(map(change, bias.values))
    names = [odds.name for odds in bias.values if change(odds) >= 0.8 * most]
    if len(names) > _MOST_NAMED:
        return f"{', '.join(names[: _MOST_NAMED - 1])} and {len(names) - _MOST_NAMED + 1} others"
    return in_a_list(names)
