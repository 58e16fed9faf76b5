"""Tests a log of real rolls against the odds of fair dice."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from fab._base.errors import InputError, about, choose
from fab._base.findings import Finding
from fab._commands.rolled_dice import RolledDice, rolled_dice
from fab._mass.bias.roll_statistics import FEWEST_EXPECTED
from fab._measure.rolls.cells import Reading
from fab._measure.rolls.guessing import guess_die, mentioned_die
from fab._measure.rolls.judging import judge, together
from fab._measure.rolls.log import log_text, read_log
from fab._measure.rolls.options import ReadOptions
from fab._measure.rolls.readers import chat
from fab._measure.rolls.results import Rolls
from fab._measure.rolls.series import Series, tallied
from fab._measure.rolls.skipped import Skipped


def rolls(
    file: str | Path,
    *,
    die: str | Path | None = None,
    read_as: str | None = None,
    column: str | None = None,
    only: str | Iterable[str] | None = None,
    layout: str | Path | None = None,
    sheet: str | None = None,
    each: bool = False,
    one_die: bool = False,
) -> Rolls:
    """Test the rolls in a text file, a spreadsheet or a pasted chat.

    `die` is such as `d20`, `2d6` or `4dF`, or a job or layout file. `only` picks a job's die, or several
    that are added up. With a file or a `layout`, the result says which flaw the rolls look like.
    `read_as` (`list` or `counts`), `column` (headings, or places from 1) and `sheet` settle a doubtful
    log. `each` takes each of its columns, labels or sheets for a die, and `one_die` takes all for one.
    """
    path = Path(file)
    dice = rolled_dice(die, only, layout)
    text = log_text(path)
    with about(str(path)):
        return judge_log(text, dice, read_as=read_as, column=column, sheet=sheet, each=each, one_die=one_die)


def judge_log(
    text: str,
    dice: RolledDice,
    *,
    read_as: str | None,
    column: str | None,
    sheet: str | None,
    each: bool,
    one_die: bool = False,
) -> Rolls:
    """Test the rolls in a log's `text`. The options are those of `rolls`."""
    if each and one_die:
        raise InputError("<<each>> and <<one_die>> contradict each other. Give one of them.")
    form = choose(read_as, ("list", "counts"), "form") if read_as else None
    column, sheet = (None if given is None else str(given) for given in (column, sheet))
    skipped = Skipped()
    options = ReadOptions(dice.thrown, form, column, sheet, each=each, one_die=one_die)
    readings = _wanted(read_log(text, options, skipped), dice, skipped)
    pairs, guessed = [], []
    for name, reading in readings.items():
        with about(name):
            series = tallied(name, reading)
            known = dice.of(series) or mentioned_die(series)
            pairs.append((series, known or guess_die(series)))
            guessed.append(known is None)
    results = [
        _with_doubts(result, series, is_guessed, form)
        for result, (series, _), is_guessed in zip(judge(pairs), pairs, guessed, strict=True)
    ]
    result = results[0] if len(results) == 1 else together(results)
    sources = list(dict.fromkeys(die.read_from for die in results))
    source = " and ".join(sources if len(sources) <= 3 else [sources[0], f"{len(sources) - 1} more"])
    result = replace(result, read_from=source, passed_over=skipped.entries())
    return replace(result, findings=(*result.findings, *_account(result, skipped)))


def _wanted(readings: dict[str, Reading], dice: RolledDice, skipped: Skipped) -> dict[str, Reading]:
    wanted = {name: reading for name, reading in readings.items() if not dice.passes_over(name)}
    if not wanted:
        raise InputError(f"it has rolls of {', '.join(list(readings)[:12])} only. Check <<die>>.")
    for name in [name for name in readings if name not in wanted]:
        for cell in readings[name].counts or readings[name].values:
            skipped.add(cell.line, cell.text, "of other dice")
    return wanted


def _with_doubts(result: Rolls, series: Series, is_guessed: bool, form: str | None) -> Rolls:
    findings = list(result.findings)
    is_few = result.n < FEWEST_EXPECTED * len(result.values)
    may_be_counts = series.form == "list" and form is None and (result.n == len(result.values) or is_guessed)
    if may_be_counts and is_few and result.n > 3 and not series.name:
        message = "if these numbers are the counts of each value, add <<read_as counts>>."
        findings.append(Finding("may-be-counts", "info", message))
    if is_guessed and result.die != "dF":
        message = (
            f"it was taken for a {result.die}, from its highest value. If it is not, name it with <<die>>."
        )
        findings.insert(0, Finding("die-guessed", "warning" if is_few else "info", message))
    if series.reading.source == chat.SOURCE and not series.name:
        message = f"the bot does not say which dice it threw, so all were taken for a {result.die}."
        findings.append(Finding("dice-unnamed", "warning", message))
    return replace(result, findings=tuple(findings))


def _account(result: Rolls, skipped: Skipped) -> list[Finding]:
    findings = []
    if skipped.titles:
        message = f"a title with a figure in it was left out: {_lines_text(tuple(skipped.titles))}."
        findings.append(Finding("title-skipped", "warning", message))
    if result.passed_over:
        passed = "; ".join(
            f"{each.count} {each.reason} ({_lines_text(each.lines)})" for each in result.passed_over
        )
        message = f"{result.n} rolls were taken from {result.read_from}. Numbers passed over: {passed}."
        findings.append(Finding("passed-over", "info", message))
    return findings


def _lines_text(lines: tuple[int, ...]) -> str:
    if len(lines) > 2 and lines[-1] - lines[0] == len(lines) - 1:
        return f"lines {lines[0]} to {lines[-1]}"
    more = f" and {len(lines) - 5} more" if len(lines) > 5 else ""
    return f"{'lines' if len(lines) > 1 else 'line'} {', '.join(map(str, lines[:5]))}{more}"
