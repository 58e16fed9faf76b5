"""Which die a log is of, where nobody has said."""

import math
from collections.abc import Mapping
from functools import cache

from fab._base.errors import InputError
from fab._base.units import value_text
from fab._measure.rolls.die_log import DieLog
from fab._measure.rolls.thrown import FATE, Thrown, Value, from_notation
from fab._shapes.catalog import MAX_FACES

_SIDES = (4, 6, 8, 10, 12, 20)
# Dice that are not one value short of another usual die, as a d3 is of a d4.
_PLAIN_SIDES = (*_SIDES, 24, 30, 48, 60, 100, 120)
_MOST_DICE = 8
_FEWEST_ROLLS = 25
_LIKELIER = math.log(20)  # by which a sum must beat one die; one with a modifier needs three times this


def mentioned_die(log: DieLog) -> Thrown | None:
    """Return the die that the log's heading, labels or title name, if it has every value that was rolled."""
    kind = log.mentioned
    return kind if kind and set(log.counts) <= {0, *kind.faces} else None


def guess_die(log: DieLog) -> Thrown:
    """Return the die that the rolls show. Asks if they could be totals, or another's that lacks a value."""
    counts = log.counts
    if set(counts) <= set(FATE) and {-1, 1} <= set(counts):
        return from_notation("dF")
    if odd := [value for value in counts if value < 0 or value.denominator > 1]:
        advice = "<<die dF>>, <<die 4dF>> or a job file" if odd[0] < 0 else "a job file under <<die>>"
        raise InputError(
            f"line {log.first_line_of(odd[0])}: no usual die has a {value_text(odd[0])}. Correct it, or "
            f"name the die, with {advice}."
        )
    highest = max(counts)
    if highest > MAX_FACES:
        raise InputError(
            f"line {log.first_line_of(highest)}: no die has a {highest}. If these are counts, use "
            "<<read_as counts>>."
        )
    if len(counts) > 3 and not any(value % 10 for value in counts):
        return from_notation("d00")
    if 0 in counts and highest in (9, 99):
        return from_notation(f"d{highest + 1}")
    if highest < 2:
        raise InputError("its rolls do not show which die it is. Name it, such as <<die d20>>.")
    if total := likely_sum(counts):
        single = next((sides for sides in _SIDES if sides >= highest), highest)
        raise InputError(
            f"are these totals, as of {total}? They run from {min(counts)} to {highest}, and look more like "
            f"those than like one die's rolls. Use <<die {total}>>, or <<die d{single}>> if it is one die."
        )
    # A short log may lack its highest value by chance, and is too short to be called even.
    is_unusual = highest not in _PLAIN_SIDES and sum(counts.values()) >= 3 * highest
    if is_unusual or (0 in counts and highest not in (10, 100)):
        larger = next((sides for sides in _PLAIN_SIDES if sides > highest), MAX_FACES)
        larger = max(larger, 10) if 0 in counts else larger
        raise InputError(
            f"which die is this? Its values run from {min(counts)} to {highest}, so it may be a d{larger} "
            f"with a value that never comes up. Use <<die d{larger}>>, or <<die d{highest}>> if it is one."
        )
    return from_notation(f"d{highest}")


def likely_sum(counts: Mapping[Value, int]) -> str | None:
    """Return the usual sum, such as `2d6`, that explains the counts far better than one die; or None."""
    rolls = sum(counts.values())
    if rolls < _FEWEST_ROLLS or min(counts) < 2 or sum(map(bool, counts.values())) < 3:
        return None
    mean = sum(value * count for value, count in counts.items()) / rolls
    # Fits are log likelihoods. A sum must beat that of one die with just enough sides.
    best, name = _LIKELIER - rolls * math.log(max(counts)), None
    for thrown in _usual_sums():
        chances = thrown.chances
        middle = (min(chances) + max(chances)) / 2
        for modifier in {0, max(math.floor(mean - middle), 0), max(math.ceil(mean - middle), 0)}:
            if not all(value - modifier in chances for value in counts):
                continue
            fit = sum(count * math.log(chances[value - modifier]) for value, count in counts.items())
            if modifier:
                fit -= 2 * _LIKELIER
            if fit > best:
                best = fit
                name = f"{thrown.name}+{modifier}" if modifier else thrown.name
    return name


@cache
def _usual_sums() -> list[Thrown]:
    """Return the rolls to try on a log: one to four dice of each usual kind, and more of the d6."""
    counts = {sides: range(1, _MOST_DICE + 1 if sides == 6 else 5) for sides in _SIDES}
    return [from_notation(f"{count}d{sides}") for sides in _SIDES for count in counts[sides]]
