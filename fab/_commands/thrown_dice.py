"""What `simulate` throws: a named die's blank, a job's finished die, or a model as `check` finds it."""

from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fab._base.arrays import Floats, Ints, unit
from fab._base.errors import InputError, about, about_option
from fab._base.findings import Finding
from fab._base.kinds import Length, Percent, listed, whole_number
from fab._base.progress import progress
from fab._base.units import parse_length
from fab._build.design import Design
from fab._build.numbering import layout_of
from fab._build.shown_labels import lookalike_values, value_key_findings
from fab._commands.checking.judging import face_numbers, same_outcomes
from fab._commands.checking.options import CheckOptions
from fab._commands.checking.weighing import WeighedSolid, open_solids
from fab._job.die_job import DieJob
from fab._mass.bias.judging import outcomes_of_rests
from fab._mass.rolling.body import Body, make_body, shape_body
from fab._mass.rolling.hull import Hull, without_roughness
from fab._measure.models.bodies import Solid
from fab._measure.models.in_memory import ModelInMemory
from fab._measure.models.recognition.fitting import recover_blank
from fab._measure.models.resting import hull_centre, resting_faces
from fab._shapes.shape import Shape


class ThrownDie(NamedTuple):
    """`values` has one entry an outcome, None for a re-roll. Unless it `shows_values`, they only count its
    sides.

    `downs` (n, 3) points at the table in each outcome, and after those in each stray rest. `places`
    says which row of `downs` each of the body's rests counts for.
    """

    body: Body
    values: tuple[Fraction | None, ...]
    downs: Floats
    places: Ints
    findings: list[Finding]
    shows_values: bool


def blank_of(die: DieJob, size: object, shift: object, squash: object) -> ThrownDie:
    """Return a die's sharp blank with its numbering, and with the defects that `simulate` describes."""
    shape = die.kind.shape
    with about_option("size"):
        across = shape.size.nominal if size is None else Length(1, 1000).read(size)
    moved, scale, findings = _read_defects(shape, shape.scale_for(across), shift, squash)
    if size is not None and not moved.any():
        message = "<<size>> changes nothing here: it only sets the scale of <<shift>>."
        findings.append(Finding("size-unused", "info", message))
    body = shape_body(shape, moved / shape.scale_for(across), np.diag(1 - scale))
    outcomes = outcomes_of_rests(shape, unit(shape.solid.normals / scale), body)
    values = lookalike_values(die).merged(layout_of(die).values)
    return _thrown_die(body, values, unit(-shape.tops / scale), outcomes, findings, shows_values=True)


def finished_die_of(design: Design, shift: object, squash: object) -> ThrownDie:
    """Return a designed die with its labels, its finish and any bubble, and with these defects too."""
    die, shape = design.die, design.die.shape
    moved, scale, findings = _read_defects(shape, die.blank.scale, shift, squash)
    moments = design.mass_model.of_die(die).moved(np.eye(3, 4) * scale[:, None])
    corners = without_roughness(Hull(*die.hull).points(shape.solid.normals))
    body = make_body(corners * scale - moved, moments)
    outcomes = outcomes_of_rests(shape, unit(shape.solid.normals / scale), body)
    findings += value_key_findings(design.job, die.lookalikes.merged(design.job.kind.values))
    return _thrown_die(
        body, die.shown_values, unit(-shape.tops / scale), outcomes, findings, shows_values=True
    )


def die_in_model(
    source: Path | ModelInMemory, number: object, units: str | None, options: CheckOptions
) -> ThrownDie:
    """Return solid `number` of a model, from 1, without supports. Only a die of the job shows values."""
    with about_option("solid"):
        place = None if number is None else whole_number(number)
    _, solids, findings = open_solids(source, units)
    solid = _pick_solid(str(source), solids, place)
    with progress(f"Reading {source.name}"), about(str(source)):
        plain = WeighedSolid(solid, hull_centre(solid), options.settings)
        sides = _find_sides(solid, plain.centre, plain.body)
        weighed = options.weighed(solid, sides.centre, sides.planes, sides.tops)
        body, known = weighed.body, weighed.known
    findings += [*known.findings, *solid.findings(), *weighed.findings()]
    values = known.values or face_numbers(len(sides.tops))
    outcomes = same_outcomes(plain.body, sides.outcomes, body)
    return _thrown_die(body, values, -sides.tops, outcomes, findings, shows_values=bool(known.values))


def _read_defects(
    shape: Shape, mm_per_unit: float, shift: object, squash: object
) -> tuple[Floats, Floats, list[Finding]]:
    """Read `shift` as a vector in mm, and `squash` as a factor for each axis; with any finding about them."""
    with about_option("squash"):
        scale = np.array([1, 1, 1 - Percent(-50, 50).read(0 if squash is None else squash)])
    with about_option("shift"):
        moved = _read_shift(shift)
        if (shape.solid.normals @ (moved / mm_per_unit / scale) / shape.solid.offsets).max() > 0.95:
            raise InputError(
                "that puts its centre of gravity outside the die, or nearly. Give less, in mm or as 40um."
            )
    if shape.name != "coin" or not moved[2]:
        return moved, scale, []
    message = (
        "a thin coin, unlike a die, tends to land heavy side up here: it is an effect of friction "
        "with the table. No real coin was thrown to confirm that."
    )
    return moved, scale, [Finding("loaded-coin", "info", message)]


def _pick_solid(name: str, solids: list[Solid], number: int | None) -> Solid:
    """Return solid `number`, from 1. It may be None only if the file holds one solid."""
    if len(solids) == 1 and number not in (None, 1):
        raise InputError(f"{name} holds one solid. Leave out <<solid>>.")
    if len(solids) > 1 and not 1 <= (number or 0) <= len(solids):
        raise InputError(
            f"{name} holds {len(solids)} solids. Pick one with <<solid>>, from 1 to {len(solids)}."
        )
    return solids[(number or 1) - 1]


class _Sides(NamedTuple):
    """A solid's `centre`, its faces' `planes` (n, 4), and what points up on each side (sides, 3).

    `outcomes` says which side each of its body's rests shows, or -1.
    """

    centre: Floats
    planes: Floats
    tops: Floats
    outcomes: Ints


def _find_sides(solid: Solid, centre: Floats, body: Body) -> _Sides:
    """Return a solid's sides. One with no large flat faces has a side for each way that it can rest."""
    downs = body.downs_in_given_frame
    if blank := recover_blank(solid):
        outcomes = outcomes_of_rests(blank.shape, blank.planes[:, :3], body)
        return _Sides(blank.centre, blank.planes, blank.tops, outcomes)
    with suppress(InputError):
        return _Sides(centre, *resting_faces(solid, centre, downs))
    return _Sides(centre, np.empty((0, 4)), -downs, np.where(body.is_shallow, -1, np.arange(len(downs))))


def _thrown_die(
    body: Body,
    values: tuple[Fraction | None, ...],
    downs: Floats,
    outcomes: Ints,
    findings: list[Finding],
    *,
    shows_values: bool,
) -> ThrownDie:
    """Add the stray rests to `downs`, which has a row an outcome. `outcomes` has each rest's, or -1."""
    is_stray = outcomes < 0
    places = np.where(is_stray, len(values) + np.cumsum(is_stray) - 1, outcomes)
    stray_downs = body.downs_in_given_frame[is_stray]
    return ThrownDie(body, values, np.concatenate([downs, stray_downs]), places, findings, shows_values)


def _read_shift(given: object) -> Floats:
    """Read one length along Z, or three along X, Y and Z, as a vector in mm."""
    parts = [parse_length(part) for part in listed(0 if given is None else given)]
    if len(parts) not in (1, 3):
        raise InputError(f"'{given}' is neither one length nor three. Write it like 0.5 or 0,0.2,0.5.")
    return np.array(parts if len(parts) == 3 else [0.0, 0.0, *parts])
