"""Calliper readings of a die, judged as they are typed. Runs in the engine."""

from collections.abc import Sequence

from fab._base.errors import InputError
from fab._build.as_measured import CALLIPER_ERROR, as_measured
from fab._build.design import Design
from fab._build.stages import geometry_or_error
from fab._commands.measure import read_error
from fab._job.die_job import DieJob
from fab._measure.callipers.gauges import gauges_of
from fab._measure.callipers.readings import Reading, read_readings
from fab._measure.callipers.results import MeasuredDie
from fab._measure.callipers.screening import assign_readings, screen_readings
from fab._report.measured import reason_text, sanding_advice, sanding_rows
from fab._studio.messages import shown_finding, shown_problems
from fab._studio.preview_key import preview_key
from fab._studio.wire.records import Readings
from fab._studio.wire.verdicts import Gauge, Measured, MeasuredOdds
from fab._studio.worker.previews import odds
from fab._studio.worker.scratch import scratch_file

_last_design: dict[str, Design] = {}  # each key that is pressed asks again about the same die


def judge_readings(job: DieJob, typed: Readings) -> Measured:
    """Return the gauges to measure, any problems with the typed readings, and the die's odds."""
    design, unit = _design(job), typed.units
    gauges, error = gauges_of(design.die), read_error(typed.error or None)
    lengths = ((gauge.names[0], typed.across.get(_key(gauge.names), "").strip()) for gauge in gauges.each)
    readings = [Reading(name, length) for name, length in lengths if length]
    taken, mistakes = assign_readings(gauges, readings, unit=unit, size_known=True)
    result = None
    if len(taken) == len(gauges.each):
        die = as_measured(design, gauges, readings, unit=unit, error=error, is_from_design=True)
        result = _result(die, unit)
    return Measured(
        method=gauges.method,
        gauges=[
            Gauge(_key(gauge.names), list(gauge.names), gauge.outcomes[0], gauge.mm) for gauge in gauges.each
        ],
        problems=[note for mistake in mistakes for note in shown_problems(mistake)],
        result=result,
    )


def readings_in(job: DieJob, name: str, content: bytes) -> dict[str, str]:
    """Read an uploaded file of calliper readings. Return each gauge's length in millimetres, as text."""
    gauges = gauges_of(_design(job).die)
    with scratch_file(name, content) as path:
        lengths, _ = screen_readings(
            gauges, read_readings(path), unit="", error=CALLIPER_ERROR, size_known=True
        )
    return {_key(gauge.names): f"{mm:g}" for gauge, mm in zip(gauges.each, lengths, strict=True)}


def _key(names: Sequence[str]) -> str:
    """Return the key under which the reading between these faces is kept, such as "1 to 6"."""
    return " to ".join(names)


def _design(job: DieJob) -> Design:
    """Design the die, or reuse the last design if the job is unchanged."""
    if (key := preview_key(job)) not in _last_design:
        _last_design.clear()
        if isinstance(piece := geometry_or_error(job), InputError):
            raise piece
        _last_design[key] = piece.design
    return _last_design[key]


def _result(die: MeasuredDie, unit: str) -> MeasuredOdds:
    """Return a measured die's odds, its sanding advice in `unit` and its findings."""
    return MeasuredOdds(
        odds=odds(die.bias),
        reason=reason_text(die),
        advice=sanding_advice(die) if die.sand else "",
        rows=list(map(list, sanding_rows(die, in_inches=unit == "in"))) if die.sand else [],
        findings=list(map(shown_finding, die.findings)),
    )
