"""Gives each reading to its gauge, and names those that cannot be right."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from statistics import fmean, median_low

import numpy as np

from fab._base.arrays import Floats
from fab._base.errors import InputError, placed, raise_together, suggest
from fab._base.findings import Finding
from fab._base.units import parse_length
from fab._measure.callipers.gauges import Gauge, Gauges, spelling
from fab._measure.callipers.readings import FORM, Reading

_SIZES = (4.0, 100.0)  # mm, of a die whose job is unknown
_IMPOSSIBLE, _ODD = 0.15, 0.025  # shares by which a reading differs from the others
_REPEATS_WITHIN = 0.05  # mm; a sanded face is never quite flat
_SLIPS = {
    25.4: "It looks like inches among millimetres: write {}in, or give all in one unit.",
    1 / 25.4: "It looks like millimetres among inches: write {}mm, or give all in one unit.",
    **{10.0**power: "Its decimal point seems to have slipped." for power in (-3, -2, -1, 1, 2, 3)},
}


def screen_readings(
    gauges: Gauges, readings: Sequence[Reading], *, unit: str, error: float, size_known: bool
) -> tuple[Floats, list[Finding]]:
    """Return the mm for each gauge, with any doubts. Raises an InputError that lists every mistake.

    `unit` is for bare numbers, `error` is the callipers' own in mm, and `size_known` if a job gives the
    die's size.
    """
    taken, mistakes = assign_readings(gauges, readings, unit=unit, size_known=size_known)
    lengths, findings = [], []
    for gauge in gauges.each:
        repeated = taken.get(gauge, [])
        if len(repeated) > 1:
            span = f"from {min(repeated):g} to {max(repeated):g} mm"
            repeats = f"{gauge.title} is given {len(repeated)} times, {span}"
            if round(max(repeated) - min(repeated), 9) > max(2 * error, _REPEATS_WITHIN):
                advice = f"Measure it again, in the middle.{_layout_hint(gauge)}"
                mistakes.append(InputError(f"{repeats}. {advice}"))
            findings.append(Finding("repeated-reading", "info", f"{repeats}. Their mean was taken."))
        lengths.append(fmean(repeated or [0.0]))
    named = {problem.face for mistake in mistakes for problem in mistake.problems}
    if missing := [gauge for gauge in gauges.each if gauge not in taken and gauge.names[0] not in named]:
        titles = ", ".join(gauge.title for gauge in missing)
        hint = _layout_hint(missing[0]) if findings else ""
        mistakes.append(InputError(f"there is no reading for {titles}. {gauges.method}{hint}"))
    raise_together(mistakes)
    measured = np.array(lengths)
    if size_known and abs((ratio := float(np.median(measured / gauges.nominal))) - 1) > _ODD:
        message = (
            f"it is {abs(ratio - 1) * 100:.0f} % {'larger' if ratio > 1 else 'smaller'} than the job's "
            f"{gauges.die.name}. Check that these readings are of that die."
        )
        findings.append(Finding("other-size", "warning", message))
    return measured, findings + _odd_reading_findings(gauges, measured)


def assign_readings(
    gauges: Gauges, readings: Sequence[Reading], *, unit: str, size_known: bool
) -> tuple[dict[Gauge, list[float]], list[InputError]]:
    """Return each gauge's readings in mm that can be right, however few, and a mistake for each other one."""
    mistakes: list[InputError] = []
    found = []
    for reading in readings:
        with _collecting_mistakes(mistakes, reading):
            gauge = _gauge_of(gauges, reading.faces)
            with _collecting_mistakes(mistakes, reading, gauge):
                found.append((reading, gauge, _millimetres(reading, unit)))
    plausible = [mm / gauge.mm for _, gauge, mm in found if _is_plausible(mm, gauge, size_known)]
    taken: dict[Gauge, list[float]] = {}
    for reading, gauge, mm in found:
        with _collecting_mistakes(mistakes, reading, gauge):
            if plausible:
                _refuse_if_far_from(reading, mm, gauge.mm * median_low(plausible), "the others suggest")
            elif size_known:
                _refuse_if_far_from(reading, mm, gauge.mm, "the job's die should measure")
            else:
                raise InputError(
                    f"{reading.length} is no usual size for a die. {_advice_on_odd_size(mm, unit)}"
                )
            taken.setdefault(gauge, []).append(mm)
    return taken, mistakes


@contextmanager
def _collecting_mistakes(
    mistakes: list[InputError], reading: Reading, gauge: Gauge | None = None
) -> Iterator[None]:
    """Catch an InputError about one reading, and add it to `mistakes` with its place."""
    try:
        yield
    except InputError as error:
        place = [f"{reading.file}, line {reading.line}"] if reading.file else []
        if gauge:
            place.append(gauge.title)
        face = gauge.names[0] if gauge else None
        mistakes.append(placed(error, ": ".join(place), face=face, file=reading.file, line=reading.line))


def _gauge_of(gauges: Gauges, typed: str) -> Gauge:
    """Return the gauge that one face, or a pair such as `1 to 6`, names."""
    whole = re.sub(r"\.0$", "", spelling(typed))
    words = re.sub(r"\b(to|and|face(?= ))\b|[\u2013/&,]", " ", whole).split()
    if not gauges.spellings.keys() >= set(words):  # its signs then join faces, as in 1-6
        words = re.sub("[-+]", " ", " ".join(words)).split()
    if not words or whole in gauges.spellings:
        words = [whole]
    places = []
    for word in words:
        if word not in gauges.spellings:
            names = (name for gauge in gauges.each for name in gauge.names)
            advice = FORM if re.search(r"\d\.\d", word) else suggest(word, names)
            raise InputError(f"the {gauges.die.name} has no face '{word[:40]}'. {advice}")
        places.append({gauges.places[outcome] for outcome in gauges.spellings[word]})
    first = gauges.each[min(places[0])]
    if not (shared := set.intersection(*places)):
        raise InputError(
            f"'{typed}' is no pair of opposite faces here: the reading is {first.title}.{_layout_hint(first)}"
        )
    if len(shared) > 1:
        raise InputError(f"'{typed}' is on several pairs of faces. {gauges.request}")
    return gauges.each[shared.pop()]


def _millimetres(reading: Reading, unit: str) -> float:
    """Read a reading's length. A bare number is in `unit`, or else in that of the file's heading."""
    is_bare = reading.length[-1:].isdigit()
    if is_bare and unit and reading.unit and parse_length(f"1{unit}") != parse_length(f"1{reading.unit}"):
        raise InputError(f"the file's heading says {reading.unit}, but <<units>> says {unit}.")
    return parse_length(reading.length + (unit or reading.unit) if is_bare else reading.length)


def _is_plausible(mm: float, gauge: Gauge, size_known: bool) -> bool:
    """Whether `mm` is near the job's size or, if that is not known, a usual size for a die."""
    return abs(mm / gauge.mm - 1) <= _IMPOSSIBLE if size_known else _SIZES[0] <= mm <= _SIZES[1]


def _advice_on_odd_size(mm: float, unit: str) -> str:
    """Name the slip of unit or decimal point that would explain a size of `mm`."""
    if _SIZES[0] <= mm * 25.4 <= _SIZES[1]:
        return "If it is in inches, add <<units in>>; or else its decimal point has slipped."
    if unit == "in" and _SIZES[0] <= mm / 25.4 <= _SIZES[1]:
        return "If it is in millimetres, leave out <<units in>>."
    return "Check its decimal point. If it is right, name the die's job file."


def _refuse_if_far_from(reading: Reading, mm: float, expected: float, source: str) -> None:
    """Refuse a reading that is far from the `expected` mm, which `source` gives, and name any likely slip."""
    if abs(mm / expected - 1) > _IMPOSSIBLE:
        slips = (words for factor, words in _SLIPS.items() if abs(mm * factor / expected - 1) <= _IMPOSSIBLE)
        advice = next(slips, "Measure it again, and check that the callipers read zero when closed.")
        raise InputError(
            f"{reading.length} cannot be right, since {source} about {expected:.2f} mm. "
            + advice.format(reading.length)
        )


def _odd_reading_findings(gauges: Gauges, lengths: Floats) -> list[Finding]:
    """Warn of each reading that is possible, but unusually far from the rest."""
    expected = gauges.nominal * np.median(lengths / gauges.nominal)
    return [
        Finding(
            "odd-reading",
            "warning",
            f"{gauge.title} is {abs(mm - usual):.2f} mm {'over' if mm > usual else 'under'} the rest. "
            "Measure it again before you sand.",
        )
        for gauge, mm, usual in zip(gauges.each, lengths, expected, strict=True)
        if abs(mm / usual - 1) > _ODD
    ]


def _layout_hint(gauge: Gauge) -> str:
    """Return a sentence on naming the layout, if this gauge is of a pair of faces; or else nothing."""
    return " If your die is numbered another way, name its <<layout>>." if len(gauge.outcomes) > 1 else ""
