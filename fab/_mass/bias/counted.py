"""The odds and the verdict of a body from its simulated throws alone."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from fab._base.arrays import Floats, Ints
from fab._base.findings import Finding, with_shared_cause
from fab._mass.bias.estimate import (
    Bias,
    Limits,
    ValueOdds,
    ValueTable,
    extremes,
    percent_range,
    rolls_to_notice,
    value_table,
)
from fab._mass.rolling.surfaces import SURFACES

if TYPE_CHECKING:
    from fab._mass.rolling.body import Body

_ROUNDS = (3_000, 12_000, 36_000)  # throws on each surface, in all; a gross bias needs only the first
_SUSPICIOUS = 0.01  # the last round is thrown only if a fair die would seldom be so uneven
_OFTEN = 0.1  # a die that shows nothing in so many throws is no die to prove fair, and is slow to throw
_NO_THROWS = 1e-9  # added to each count, so that a die that never shows a face has odds too
_SURELY = 4  # standard errors
_STANDARD_ERRORS = 3  # by which each range is widened
_BY_LUCK = 0.0005  # how often the counts of a fair die, on one surface, may be called uneven


class Tally(NamedTuple):
    """`counts` (surfaces x outcomes) is of `throws` on each surface. The other throws showed nothing."""

    counts: Ints
    throws: int


class _CountedOdds(NamedTuple):
    """For each row of counts, each value's share (rows x values) and that share's standard error.

    `changes` are relative to the fair chances, and shrunk for sampling noise; otherwise the luckiest of many
    faces would fail a fair body. `p_values` (rows,) say how often a fair die would be so uneven.
    """

    odds: Floats
    errors: Floats
    changes: Floats
    p_values: Floats


def tally_throws(body: "Body", outcomes: Ints, values: Sequence[Fraction | None], limits: Limits) -> Tally:
    """Throw the body on each surface until its verdict is clear. `outcomes` has each rest's, or -1."""
    from fab._mass.rolling.simulator import count_rests

    table = value_table(values)
    shows = outcomes[:, None] == np.arange(len(values))
    tally = Tally(np.zeros((len(SURFACES), len(values)), dtype=np.int64), 0)
    for throws in _ROUNDS:
        rests = [
            count_rests(body, surface, throws - tally.throws, seed=throws + place, shows=outcomes >= 0)
            for place, surface in enumerate(SURFACES.values())
        ]
        tally = Tally(tally.counts + np.array(rests) @ shows, throws)
        odds, errors, _, p_values = _counted_odds(tally.counts.astype(np.float64) + _NO_THROWS, table)
        surely_fails = (np.abs(odds - table.fair) - _SURELY * errors > limits.fail * table.fair).any()
        often_shows_nothing = tally.counts.sum() < (1 - _OFTEN) * len(SURFACES) * throws
        looks_even = throws > _ROUNDS[0] and p_values.min() > _SUSPICIOUS
        if surely_fails or often_shows_nothing or looks_even:
            break
    return tally


def counted_bias(
    tally: Tally,
    values: Sequence[Fraction | None],
    limits: Limits,
    size_errors: Floats | None = None,
    *,
    is_symmetric: bool = False,
) -> Bias:
    """Return the odds and the verdict that a tally shows. Each range allows for the luck of the throws.

    `values` has one entry an outcome, None for a re-roll. `size_errors` (ways x surfaces x outcomes) is
    added to the log odds. Only a body that `is_symmetric` can pass, and then only if the throws rule out
    anything over the limit.
    """
    counts = tally.counts.astype(np.float64) + _NO_THROWS
    if size_errors is not None:
        counts = (counts * np.exp(size_errors)).reshape(-1, len(values))
    distinct, _, fair = table = value_table(values)
    odds, errors, changes, p_values = _counted_odds(counts, table)
    low, high = (np.clip(odds + sign * _STANDARD_ERRORS * errors, 0, 1) for sign in (-1, 1))
    at_most = float(np.maximum(high / fair - 1, 1 - low / fair).max())
    is_uneven = p_values < _BY_LUCK
    worst = np.abs(changes).max(axis=1)
    shown = float(worst[is_uneven].max(initial=0))
    stray_shares = 1 - tally.counts.sum(axis=1) / tally.throws

    verdict: Literal["pass", "warn", "fail"] = "fail" if shown > limits.fail else "warn"
    if is_symmetric and max(at_most, stray_shares.max()) <= limits.warn:
        verdict = "pass"
    numbers = np.array(distinct, dtype=float)
    widest = float(np.ptp(numbers))
    means = (odds - fair) @ numbers
    variances = (odds @ numbers**2 - (odds @ numbers) ** 2).clip(0)
    mean_errors = _STANDARD_ERRORS * np.sqrt(variances / counts.sum(axis=1))
    distances = (changes**2 * fair).sum(axis=1)
    by_outcome = counts[worst.argmax()] / counts[worst.argmax()].mean() - 1
    return Bias(
        verdict=verdict,
        worst_value_relative=extremes(np.array([(worst * is_uneven).min(), at_most])),
        values=tuple(
            ValueOdds(value, round(float(fair[place]), 9), extremes(np.append(low[:, place], high[:, place])))
            for place, value in enumerate(distinct)
        ),
        mean_change=extremes(np.append(means - mean_errors, means + mean_errors).clip(-widest, widest)),
        rolls_to_notice=(
            rolls_to_notice(max(distances.max(), (errors**2 / fair).sum(axis=1).max()), len(distinct)),
            rolls_to_notice((distances * is_uneven).min(), len(distinct)),
        ),
        unstable_faces=(),
        outcome_relative=tuple((by_outcome.round(9) + 0.0).tolist()),
        size_tolerance_mm=0.0,
        size_tolerance_relative=(0.0, 0.0),
        limits=limits,
        stray_rests=extremes(stray_shares),
        throws=tally.throws,
        settled=verdict != "warn" or shown > limits.warn,
        shown_relative=round(shown, 9),
    )


def counted_findings(bias: Bias, reason: str) -> list[Finding]:
    """Say why the die was thrown and, if the throws did not settle its verdict, what would."""
    cause = f"{reason}, so it was judged by throwing it on {len(SURFACES)} simulated tables"
    if bias.settled:
        throws = f"{bias.throws:,} times on each"
        return [with_shared_cause(Finding("simulated", "info", f"{cause}, {throws}."), f"{cause}.", throws)]
    at_most = percent_range((bias.worst_value_relative[1],) * 2)
    message = (
        f"dicefab cannot tell whether it is fair: {cause}, {bias.throws:,} times on each. No bias showed, "
        f"but a value could be up to {at_most} off unseen. To settle it, give its model to "
        "<<command simulate>> with <<throws 1000000>>."
    )
    return [Finding("cannot-tell", "warning", message)]


def _counted_odds(counts: Floats, table: ValueTable) -> _CountedOdds:
    """Return what the outcomes' `counts` (rows x outcomes) say of the values."""
    from scipy.special import chdtrc

    by_value, fair = counts @ table.shows, table.fair
    totals = by_value.sum(axis=1)
    odds = by_value / totals[:, None]
    errors = np.sqrt(np.maximum(odds * (1 - odds), fair * (1 - fair)) / totals[:, None])
    freedom = max(len(fair) - 1, 1)
    chi_squares = np.maximum(totals * ((odds - fair) ** 2 / fair).sum(axis=1), 1e-30)
    kept = np.maximum(1 - freedom / chi_squares, 0)
    return _CountedOdds(odds, errors, (odds / fair - 1) * kept[:, None], chdtrc(freedom, chi_squares))
