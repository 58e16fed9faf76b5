"""Rolls a named die, a die of a job or a model in the simulator."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeGuard

import numpy as np

from fab._base.arrays import Ints, Vector, as_vector
from fab._base.bars import show_progress
from fab._base.errors import InputError, about, about_option, choose
from fab._base.findings import Finding, Severity
from fab._base.kinds import OptionValue, whole_number
from fab._base.results import Bars, Display, Result
from fab._base.units import value_text
from fab._build.die_models import design_of
from fab._build.results import BuiltDie
from fab._build.whole_set import geometries_of
from fab._commands.checking.options import CheckOptions
from fab._commands.thrown_dice import ThrownDie, blank_of, die_in_model, finished_die_of
from fab._job.clashes import refuse_clashes
from fab._job.job import Job
from fab._job.python_help import with_option_help
from fab._job.resolving import resolve
from fab._job.sources import SHEET_SUFFIXES, job_of_arguments
from fab._mass.bias.estimate import DEFAULT_LIMITS, value_table
from fab._mass.bias.roll_statistics import chi_square, interval
from fab._mass.rolling.body import Body
from fab._mass.rolling.simulator import count_rests, is_restless
from fab._mass.rolling.surfaces import DEFAULT_SURFACE, SURFACES
from fab._measure.models.in_memory import Model, model_given
from fab._numbering.die_kind import die_name

DEFAULT_THROWS = 20_000
MAX_THROWS = 100_000_000

_DIE_OPTIONS = ("shape", "proportions", "stretch", "values", "layout")
_RESTLESS_THROWS = 2_000  # a throw that never settles costs hundreds of times as much as one that does
_MOST_SLENDER = 20  # length over width; beyond it, the spin about the length outruns the simulator's steps


@dataclass(frozen=True)
class Rest:
    """One way to lie, with `down` towards the table. `interval` holds the true chance 19 times in 20.

    `value` is None on a re-roll face, and for a model without its job, whose numerals are not read. A `stray`
    rest is a face that shows nothing. The others come first, in the order of the die's outcomes.
    """

    down: Vector
    count: int
    probability: float
    interval: tuple[float, float]
    value: Fraction | None
    stray: bool = False


@dataclass(frozen=True)
class ThrownValue:
    """`probability` is its share of the throws that showed a value, and `fair` is what that should be.

    Without its job, a model's values are its sides, counted from 1 as `check` counts them.
    """

    value: Fraction
    count: int
    probability: float
    interval: tuple[float, float]
    fair: float


@dataclass(frozen=True)
class Simulation(Result):
    """`p_value` is how often a fair die would give `values` as uneven as these.

    `mean` is the mean roll, or None for a model without its job.
    """

    throws: int
    seed: int
    surface: str
    rests: tuple[Rest, ...]
    p_value: float | None
    findings: tuple[Finding, ...]
    values: tuple[ThrownValue, ...]
    mean: float | None

    def _display(self) -> Display:
        bars = [
            (value_text(each.value), each.count, f"{each.probability * 100:.2f} %") for each in self.values
        ]
        mean, p_value = ("" if each is None else f"{each:.4g}" for each in (self.mean, self.p_value))
        return Display(
            ("simulated throws", "surface", "mean roll", "p against a fair die"),
            [(f"{self.throws:,}", self.surface, mean, p_value)],
            charts=[Bars("How often each came up", bars)],
            findings=self.findings,
        )


@with_option_help((*_DIE_OPTIONS, "material", "fill", "only"))
@show_progress("Rolling")
def simulate(
    die: str | Path | Mapping[str, Any] | BuiltDie | Model,
    *,
    throws: int | None = None,
    seed: int = 0,
    surface: str = DEFAULT_SURFACE,
    shape: str | Path | OptionValue | Model = None,
    proportions: str | Mapping[str, float | str] | None = None,
    stretch: str | float | None = None,
    values: str | Iterable[object] | None = None,
    layout: str | Path | Iterable[object] | OptionValue | None = None,
    size: str | float | None = None,
    shift: str | float | Vector | None = None,
    squash: str | float | None = None,
    only: str | None = None,
    job: str | Path | Mapping[str, Any] | BuiltDie | None = None,
    solid: int | None = None,
    units: str | None = None,
    material: str | float | None = None,
    fill: str | float | None = None,
) -> Simulation:
    """Throw a die on a `surface`: felt, wood or glass. The same `seed` gives the same throws.

    It is thrown 20,000 times unless `throws` says otherwise, or 2,000 if it often rolls on without settling.

    A name such as `d20` is thrown as a sharp blank, `size` mm across. A job, or a die from `build` or
    `preview`, is thrown as the finished die. Either is posed as `build` exports it: `shift` moves its
    centroid by a length towards +Z, or by X, Y and Z, and `squash` shortens it along Z by a percentage.

    A model is anything that `check` takes, with the same `job` and `units`. `solid` picks one of several,
    from 1.
    """
    die_options = dict(zip(_DIE_OPTIONS, (shape, proportions, stretch, values, layout), strict=True))
    materials, defects = {"material": material, "fill": fill}, {"shift": shift, "squash": squash}
    model_options = {"job": job, "solid": solid, "units": units}
    if isinstance(die, BuiltDie):
        _refuse_given(
            die_options | materials | model_options | {"size": size, "only": only},
            "cannot change a built die.",
        )
        name, thrown = die.name, finished_die_of(design_of(die), shift, squash)
    elif _is_job(die):
        _refuse_given(model_options, "is for a model. Leave it out for a job.")
        resolved = resolve(job_of_arguments([die]), die_options | materials | {"size": size, "only": only})
        refuse_clashes(resolved)
        design = geometries_of(resolved.only_die())[0].design
        name, thrown = design.job.name, finished_die_of(design, shift, squash)
    elif isinstance(die, str) and not Path(die).suffix:
        _refuse_given(
            model_options | materials | {"only": only}, "is for a file. Leave it out for a named die."
        )
        resolved = resolve(Job({"dice": [die_name(die)]}), die_options)
        refuse_clashes(resolved)
        name, thrown = die, blank_of(resolved.dice[0], size, shift, squash)
    else:
        name = str(source := model_given(die))
        for_dice = die_options | defects | {"size": size, "only": only}
        _refuse_given(for_dice, f"is for a named die such as d20, or a job. {name} is rolled as it is.")
        thrown = die_in_model(source, solid, units, CheckOptions(materials, job))
    return throw(thrown, name, throws, seed, surface)


def _is_job(die: object) -> TypeGuard[str | Path | Mapping[str, Any]]:
    """Return whether `simulate` was given a job. A numpy-stl mesh is a mapping too, and has `vectors`."""
    if isinstance(die, str | Path):
        return Path(die).suffix.lower() in (".toml", ".zip", *SHEET_SUFFIXES)
    return isinstance(die, Mapping) and not hasattr(die, "vectors")


def throw(thrown: ThrownDie, name: str, throws: int | None, seed: int, surface: str) -> Simulation:
    """Throw a die, called `name` in any refusal."""
    with about_option("throws"):
        throws = None if throws is None else whole_number(throws)
        if throws is not None and not 1 <= throws <= MAX_THROWS:
            raise InputError(f"{throws} is out of range. Give from 1 to {MAX_THROWS}.")
    with about_option("seed"):
        if (seed := whole_number(seed)) < 0:
            raise InputError(f"{seed} is negative. Give a whole number from 0 up.")
    table = SURFACES[choose(surface, SURFACES, "surface")]
    with about(name):
        _refuse_slender(thrown.body)
    shows = thrown.places < len(thrown.values)
    throws = throws or (_RESTLESS_THROWS if is_restless(thrown.body, table, shows) else DEFAULT_THROWS)
    by_rest = count_rests(thrown.body, table, throws, seed, shows=shows)
    counts = np.bincount(thrown.places, by_rest, len(thrown.downs))
    if not counts.any():
        raise InputError(f"{name} never came to rest. Give it flat faces, or try <<surface felt>>.")

    counts, sides = counts.astype(np.int64), len(thrown.values)
    values = _count_by_value(thrown, counts[:sides])
    p_value = mean = None
    if len(values) > 1 and any(each.count for each in values):
        p_value = chi_square([each.count for each in values], np.array([each.fair for each in values]))[1]
        if thrown.shows_values:
            mean = sum(each.probability * float(each.value) for each in values)
    findings = (*thrown.findings, *_left_out_findings(throws, counts, sides))
    return Simulation(
        throws, seed, table.name, _count_by_rest(thrown, counts), p_value, findings, values, mean
    )


def _refuse_given(options: Mapping[str, object], reason: str) -> None:
    """Refuse the first of these options that was given, for this `reason`."""
    if given := [name for name, value in options.items() if value is not None]:
        raise InputError(f"<<{given[0]}>> {reason}")


def _refuse_slender(body: Body) -> None:
    """Refuse a body that is too long and thin for the simulator to follow."""
    _, width, length = np.sort(np.ptp(body.corners, axis=0))
    if round(length / width) > _MOST_SLENDER:
        raise InputError(
            f"it is {length / width:.0f} times as long as it is wide, and the simulator can follow "
            f"{_MOST_SLENDER} at most. If that is a sprue or a support, export the die without it."
        )


def _count_by_rest(thrown: ThrownDie, counts: Ints) -> tuple[Rest, ...]:
    """Return each way to lie with its share of the throws. `counts` has the outcomes, then the strays."""
    settled, sides = int(counts.sum()), len(thrown.values)
    return tuple(
        Rest(
            as_vector(down, 7),
            count,
            count / settled,
            interval(count, settled),
            thrown.values[place] if thrown.shows_values and place < sides else None,
            stray=place >= sides,
        )
        for place, (down, count) in enumerate(zip(thrown.downs, counts.tolist(), strict=True))
    )


def _count_by_value(thrown: ThrownDie, counts: Ints) -> tuple[ThrownValue, ...]:
    """Add up the outcomes' `counts` by their values. Re-rolls are left out."""
    distinct, shows, fair = value_table(thrown.values)
    totals = (counts @ shows).astype(np.int64).tolist()
    shown = max(sum(totals), 1)
    return tuple(
        ThrownValue(value, count, count / shown, interval(count, shown), chance)
        for value, count, chance in zip(distinct, totals, fair.tolist(), strict=True)
    )


def _left_out_findings(throws: int, counts: Ints, sides: int) -> list[Finding]:
    """Report the throws that never settled, and those that stopped on none of the die's `sides`."""
    findings, settled = [], int(counts.sum())
    if unsettled := throws - settled:
        message = (
            f"{unsettled:,} of {throws:,} throws ({unsettled / throws * 100:.2g} %) never came to rest. Such "
            "throws are left out: they roll on along a curve, or spin faster than the simulator can follow."
        )
        findings.append(Finding("unsettled", _severity(unsettled / throws), message))
    if stray_throws := int(counts[sides:].sum()):
        message = f"{stray_throws / settled * 100:.2g} % of the throws stopped on a face that shows nothing."
        findings.append(Finding("stray-rests", _severity(stray_throws / settled), message))
    return findings


def _severity(share: float) -> Severity:
    """Return how serious it is that this share of the throws showed nothing."""
    return "warning" if share > DEFAULT_LIMITS.warn else "info"
