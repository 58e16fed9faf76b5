"""From a centroid shift, uneven inertia and a shape error to the odds of each value, and a verdict."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from fab._base.arrays import Floats, Ints, cross
from fab._base.errors import InputError
from fab._base.findings import Finding, with_remedies, with_shared_cause
from fab._base.units import decimals_beside_limit, value_text
from fab._base.wording import span_text
from fab._mass.bias.landings import landings
from fab._mass.bias.patterns import has_uneven_faces, shift_patterns, squash_patterns, squashes_along
from fab._mass.bias.power import noticeable_excess
from fab._mass.bias.sensitivity import sensitivities
from fab._shapes.shape import Shape

_MOST_ROLLS = 1e15
# Gains are of the first order. A change x in one face's log odds hides up to this many times x squared.
_SECOND_ORDER = 0.5
# Where faces are uneven, the gains give the worst value well, but any one may be off by this share of it.
_PATTERN_ERROR = 0.4


@dataclass(frozen=True)
class Limits:
    """The relative changes in a value's probability above which a die warns and fails."""

    warn: float = 0.01
    fail: float = 0.05

    def __post_init__(self) -> None:
        if not 0 <= self.warn <= self.fail:
            raise InputError(
                f"the limit to warn above ({self.warn * 100:g} %) must lie between 0 and the limit to "
                f"fail above ({self.fail * 100:g} %). Set both <<warn_above>> and <<fail_above>>."
            )


DEFAULT_LIMITS = Limits()


@dataclass(frozen=True)
class ValueOdds:
    """`probability` is the low and the high estimate, once re-rolls have been rolled again.

    Faces that look alike count as the lowest of their values. `label` is what they show, on a die whose
    labels are not simply its values.
    """

    value: Fraction
    fair: float
    probability: tuple[float, float]
    label: str = ""

    @property
    def name(self) -> str:
        return self.label or value_text(self.value)


@dataclass(frozen=True)
class Bias:
    """Simulated odds. Each pair is the low and the high estimate, from tables soft to hard.

    `rolls_to_notice` is what a chi-square test at 5 % needs to notice four times in five; None if
    no number would do. `unstable_faces` and `outcome_relative` go by outcome: the ones that the
    die cannot rest in, and each one's relative change on the worst table.
    `size_tolerance_relative` is what one axis short by `size_tolerance_mm` would do to the worst
    value of a perfect die. It is given for comparison and is no part of the verdict.
    `stray_rests` is the chance of stopping with nothing to read; the other odds are of the throws
    that show something. `shape_relative` is the worst value's error on the perfect blank, which is
    zero wherever symmetry makes it so. Where it is not, the verdict is never `pass`; nor is it
    when stray rests are likelier than the limit to warn. `inertia_relative` is what
    its uneven inertia would do alone.

    `throws` is how often this very die was thrown on each table, or 0 if its odds are from the stored
    gains. Unless it is `settled`, the die was shown neither fair nor biased, and the verdict is `warn`.
    A thrown die's verdict goes by `shown_relative`: the worst value's error on the worst table, less luck.
    """

    verdict: Literal["pass", "warn", "fail"]
    worst_value_relative: tuple[float, float]
    values: tuple[ValueOdds, ...]
    mean_change: tuple[float, float]
    rolls_to_notice: tuple[int | None, int | None]
    unstable_faces: tuple[int, ...]
    outcome_relative: tuple[float, ...]
    size_tolerance_mm: float
    size_tolerance_relative: tuple[float, float]
    limits: Limits
    basis: Literal["simulated"] = "simulated"
    stray_rests: tuple[float, float] = (0.0, 0.0)
    shape_relative: tuple[float, float] = (0.0, 0.0)
    inertia_relative: tuple[float, float] = (0.0, 0.0)
    throws: int = 0
    settled: bool = True
    shown_relative: float = 0.0


class ValueTable(NamedTuple):
    """A die's `distinct` values in order, and the `fair` chance of each once re-rolls are rolled again.

    `shows` (outcomes x values) is 1 where an outcome shows a value.
    """

    distinct: list[Fraction]
    shows: Floats
    fair: Floats


def value_table(values: Sequence[Fraction | None]) -> ValueTable:
    """Tabulate which outcome shows which value. `values` has one entry an outcome, None for a re-roll."""
    distinct = sorted({value for value in values if value is not None})
    column = {value: index for index, value in enumerate(distinct)}
    shows = np.eye(len(distinct) + 1)[[-1 if value is None else column[value] for value in values], :-1]
    return ValueTable(distinct, shows, _shares(shows.sum(axis=0)))


def log_odds_of(shape: Shape, shift: Floats, uneven: Floats | None) -> Floats:
    """Return the change in log odds (surfaces, outcomes) of a sharp blank whose mass is uneven.

    `shift` (3,) is its centroid at unit scale, and `uneven` (3, 3) is `Moments.felt_unevenness`.
    """
    to_shift, _, to_inertia = sensitivities(shape)
    log_odds: Floats = to_shift @ shift_patterns(shape, shift)
    return log_odds if uneven is None else log_odds + to_inertia @ squash_patterns(shape, uneven)


def largest_change(log_odds: Floats) -> float:
    """Return how far any outcome's log odds (... x outcomes) are from the mean of their row."""
    return float(np.abs(log_odds - log_odds.mean(axis=-1, keepdims=True)).max())


def estimate_bias(
    shape: Shape,
    scale: float,
    shift: Floats,
    values: Sequence[Fraction | None],
    *,
    limits: Limits = DEFAULT_LIMITS,
    size_tolerance: float = 0.05,
    misshapen: Floats | None = None,
    stray_rests: tuple[float, float] = (0.0, 0.0),
    uneven: Floats | None = None,
    barrier: float = 1.0,
) -> Bias:
    """Return the odds by the stored gains. Only `judging.judge` knows whether those hold for a die.

    `shift` is in mm in the shape's frame; `values` has one entry an outcome, None for a re-roll.
    `misshapen` (surfaces x outcomes) is what a measured blank's own errors add to the log odds. If
    those are in doubt it is a stack, and every range spans it.
    `uneven` is the inertia's `Moments.felt_unevenness` against the blank's.
    `barrier` is that of `HullFit`. Blunt edges raise every gain, by up to 1 / `barrier`.
    """
    if not 0 <= size_tolerance <= scale:
        raise InputError(
            f"a size tolerance of {size_tolerance:g} mm does not suit this die. Give how far its size "
            "may be out, such as 0.05.",
            option="size_tolerance",
            remedies=[{"size_tolerance": 0.05}],
        )
    distinct, shows, fair = value_table(values)

    def with_blunt_edges(log_odds: Floats) -> Floats:
        """Stack the log odds as they are with the most that blunt edges could make of them."""
        return np.stack([log_odds, log_odds / barrier])

    def worst_span(log_odds: Floats) -> tuple[float, float]:
        """Return the worst value's least and greatest change, over the surfaces and the edges."""
        changes = np.abs(_shares(_chances(with_blunt_edges(log_odds)) @ shows) / fair - 1).max(axis=-1)
        return extremes(changes.reshape(2, -1, changes.shape[-1]).max(axis=1).ravel())

    defects = log_odds_of(shape, shift / scale, uneven)
    log_odds = with_blunt_edges(defects if misshapen is None else defects + misshapen)
    margin = _SECOND_ORDER * largest_change(log_odds) ** 2
    of_shape = (0.0, 0.0)
    if not shape.is_symmetric:
        shares = landings(shape).shares
        log_odds = log_odds + np.log(shares)
        of_shape = extremes(np.abs(_shares(shares @ shows) / fair - 1).max(axis=1))
    outcomes = _chances(log_odds).reshape(-1, shape.sides)
    unstable = _unstable_outcomes(shape, shift / scale)
    if len(unstable):
        outcomes[:, unstable] = np.finfo(float).tiny
        outcomes = _shares(outcomes)
    odds = _shares(outcomes @ shows)
    least, most = odds.min(axis=0) * math.exp(-margin), np.minimum(odds.max(axis=0) * (1 + margin), 1)
    worst = np.abs(odds / fair - 1).max(axis=1)
    high = max(np.abs(each / fair - 1).max() for each in (least, most)) if len(distinct) > 1 else 0.0
    if has_uneven_faces(shape):
        slack = _PATTERN_ERROR * high * fair
        least = np.maximum(least - slack, fair * max(1 - high, 0))
        most = np.minimum(most + slack, fair * (1 + high))
    distance = ((odds - fair) ** 2 / fair).sum(axis=1)

    _, to_squash, _ = sensitivities(shape)
    squashes = squashes_along(shape.tops, size_tolerance * (1.0 / shape.thickness) / scale)
    # Where only a finish makes the stray faces, their chance is rough, so the low estimate counts.
    often_strays = stray_rests[1 if shape.stray_faces else 0] > limits.warn
    is_doubtful = high > limits.warn or of_shape[1] > 0 or often_strays
    return Bias(
        verdict="fail" if len(unstable) or high > limits.fail else "warn" if is_doubtful else "pass",
        worst_value_relative=extremes(np.array([max(worst.min() - margin, 0), high])),
        values=tuple(
            ValueOdds(value, round(share, 9), (low, top))
            for value, share, low, top in zip(
                distinct, fair.tolist(), _rounded(least), _rounded(most), strict=True
            )
        ),
        mean_change=extremes((odds - fair) @ np.array(distinct, dtype=float)),
        rolls_to_notice=(
            rolls_to_notice(distance.max(), len(distinct)),
            rolls_to_notice(distance.min(), len(distinct)),
        ),
        unstable_faces=tuple(unstable.tolist()),
        outcome_relative=_rounded(outcomes[worst.argmax()] * shape.sides - 1),
        size_tolerance_mm=size_tolerance,
        size_tolerance_relative=worst_span(to_squash @ squash_patterns(shape, squashes)),
        limits=limits,
        stray_rests=stray_rests,
        shape_relative=of_shape,
        inertia_relative=worst_span(log_odds_of(shape, np.zeros(3), uneven)),
    )


def bias_findings(bias: Bias, *, goal: str = "none", remedy: str | None = None) -> list[Finding]:
    """Report a bias with its remedy. `goal` is what the die was balanced for; `remedy` replaces the usual."""
    if not is_shown_biased(bias):
        return []
    worst = bias.worst_value_relative[1]
    is_of_shape = bias.shape_relative[1] > (worst / 2 if worst > bias.limits.warn else 0)
    code, failed = f"bias-{bias.verdict}", bias.verdict == "fail"
    if is_of_shape and not bias.unstable_faces:
        message = (
            "For a fair die, choose a <<shape>> that <<command shapes>> lists as fair by symmetry. No "
            "symmetry makes this one fair, so its odds depend on the table. The worst value's chance is off "
            f"by {worst_range(bias)}, from the best table to the worst (simulated)."
        )
        return [Finding(code, "error" if failed else "warning", message)]
    wanted = "inertia" if bias.inertia_relative[1] > bias.limits.warn else "centroid"
    offers = [] if remedy or goal in (wanted, "inertia") else [{"compensate": wanted}]
    remedy = remedy or (
        f"Balance it, with <<compensate {wanted}>>."
        if offers
        else "Use shallower labels, another numbering or a larger die."
    )
    if bias.unstable_faces:
        message = f"It is so lopsided that it cannot rest on {len(bias.unstable_faces)} of its faces."
        return [Finding("unstable-face", "error", f"{remedy} {message}")]
    limit = f"{(bias.limits.fail if failed else bias.limits.warn) * 100:g} %"
    shown = percent_range((bias.shown_relative,) * 2, (bias.limits.warn, bias.limits.fail))
    on_worst_table = f", and the throws show {shown} on the worst table" if bias.throws else ""
    message = (
        f"{remedy} The worst value's chance is off by {worst_range(bias)} (simulated){on_worst_table}; "
        f"the limit to {bias.verdict} is {limit}."
    )
    cause = f"{remedy} A value's chance is off by over {limit} (simulated)."
    finding = with_shared_cause(
        Finding(code, "error" if failed else "warning", message), cause, worst_range(bias)
    )
    return [with_remedies(finding, *offers)]


def is_shown_biased(bias: Bias) -> bool:
    """Whether its values are uneven. Stray rests, and a verdict in doubt, have findings of their own."""
    return bias.verdict != "pass" and bias.settled and not has_only_stray_rests(bias)


def has_only_stray_rests(bias: Bias) -> bool:
    """Whether its values are even enough, and it is only its stray rests that keep it from passing."""
    is_even = bias.worst_value_relative[1] <= bias.limits.warn and not bias.shape_relative[1]
    return bias.verdict == "warn" and bias.settled and is_even


def worst_range(bias: Bias) -> str:
    """Word the worst value's error, with enough digits to agree with the verdict."""
    return percent_range(bias.worst_value_relative, (bias.limits.warn, bias.limits.fail))


def percent_range(span: tuple[float, float], limits: Sequence[float] = ()) -> str:
    """Word two shares as `0.14 to 0.24 %`, with no more digits than they deserve and the `limits` need."""
    usual = 2 if span[1] < 0.01 else 1 if span[1] < 0.1 else 0
    shown = (decimals_beside_limit(round(span[1] * 100, 9), round(limit * 100, 9), usual) for limit in limits)
    digits = max((len(figure.partition(".")[2]) for figure in shown), default=usual)
    return f"{span_text(span[0] * 100, span[1] * 100, f'.{digits}f')} %"


def _shares(weights: Floats) -> Floats:
    """Scale weights to add up to 1 along the last axis."""
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def _chances(log_odds: Floats) -> Floats:
    """Turn log odds (... x outcomes) into chances."""
    return _shares(np.exp(np.maximum(log_odds - log_odds.max(axis=-1, keepdims=True), -200)))


def _rounded(numbers: Floats) -> tuple[float, ...]:
    return tuple((np.round(numbers, 9) + 0.0).tolist())


def extremes(estimates: Floats) -> tuple[float, float]:
    """Return the lowest and the highest estimate, without rounding noise."""
    rounded = _rounded(estimates)
    return min(rounded), max(rounded)


def rolls_to_notice(distance: float, values: int) -> int | None:
    """Return the rolls that a chi-square test needs, or None. `distance` is sum((chance - fair)^2 / fair)."""
    if values < 2 or distance * _MOST_ROLLS < noticeable_excess(values):
        return None
    return int(float(f"{math.ceil(noticeable_excess(values) / distance):.2g}"))


def _unstable_outcomes(shape: Shape, centroid: Floats) -> Ints:
    """Return the outcomes in which the `centroid`, at unit scale, hangs beyond an edge of the face below."""
    outward, limits, outcomes = _tipping_edges(shape)
    return np.array(sorted(set(outcomes[outward @ centroid >= limits].tolist())), dtype=np.int64)


@lru_cache(maxsize=256)
def _tipping_edges(shape: Shape) -> tuple[Floats, Floats, Ints]:
    """Return, for each edge of each face that it rests on, an outward vector, its offset and the outcome."""
    start, end, faces, _ = shape.solid.directed_edges
    starts, ends = shape.solid.vertices[start], shape.solid.vertices[end]
    outward = cross(ends - starts, shape.solid.normals[faces])
    outcomes = np.array([shape.resting.get(face, -1) for face in faces.tolist()])
    return outward[outcomes >= 0], (outward * starts).sum(axis=1)[outcomes >= 0], outcomes[outcomes >= 0]
