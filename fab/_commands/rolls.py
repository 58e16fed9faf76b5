"""Tests a log of real rolls against the odds of fair dice."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from fab._base.bars import show_progress
from fab._base.errors import InputError, about, choose, combined, wording_of
from fab._base.findings import Finding
from fab._base.kinds import OptionValue, described, path_given, plain_text
from fab._commands.rolled_dice import RolledDice, rolled_dice
from fab._mass.bias.roll_statistics import FEWEST_EXPECTED
from fab._measure.rolls.die_log import DieLog, ReadOptions
from fab._measure.rolls.guessing import guess_die, mentioned_die
from fab._measure.rolls.judging import combine_results, judge_dice
from fab._measure.rolls.log import log_text, read_log
from fab._measure.rolls.readers import chat
from fab._measure.rolls.results import Rolls
from fab._measure.rolls.skipped import Skipped


@show_progress("Reading the rolls")
def rolls(
    file: str | Path,
    *,
    die: str | Path | None = None,
    read_as: str | None = None,
    column: str | None = None,
    only: str | Iterable[str] | None = None,
    layout: str | Path | Iterable[object] | OptionValue | None = None,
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
    path = path_given(file, "file")
    for key, given in {"each": each, "one_die": one_die}.items():
        if not isinstance(given, int | np.bool_ | None):
            raise InputError(f"<<{key}>>: {described(given)} is neither True nor False.")
    dice = rolled_dice(die, only, layout)
    text = log_text(path, titles_every_sheet=sheet is not None)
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
    form = None if read_as is None else choose(read_as, ("list", "counts"), "form")
    column, sheet = (None if given is None else plain_text(given) for given in (column, sheet))
    skipped = Skipped()
    options = ReadOptions(dice.thrown, form, column, sheet, each=each, one_die=one_die)
    try:
        logs = read_log(text, options, skipped)
    except InputError as error:
        if not (name := dice.die_whose_labels_are_in(text)):
            raise
        advice = f"If it logs the symbols or words on one die, name that, as in <<only {name}>>."
        raise combined([error], f"{wording_of(error)} {advice}") from None
    logs = _without_other_dice(logs, dice, skipped)
    pairs, guessed = [], []
    for log in logs:
        with about(log.name):
            log.check()
            known = dice.thrown_in(log) or mentioned_die(log)
            pairs.append((log, known or guess_die(log)))
            guessed.append(known is None)
    results = [
        _with_doubts(result, log, is_guessed, form)
        for result, log, is_guessed in zip(judge_dice(pairs), logs, guessed, strict=True)
    ]
    result = results[0] if len(results) == 1 else combine_results(results)
    sources = list(dict.fromkeys(die.read_from for die in results))
    source = " and ".join(sources if len(sources) <= 3 else [sources[0], f"{len(sources) - 1} more"])
    result = replace(result, read_from=source, passed_over=skipped.entries())
    return replace(result, findings=(*result.findings, *dice.findings, *_skipped_findings(result, skipped)))


def _without_other_dice(logs: list[DieLog], dice: RolledDice, skipped: Skipped) -> list[DieLog]:
    """Return the logs of the dice that were asked for, and add the rest to `skipped`."""
    wanted = [log for log in logs if not dice.passes_over(log.name)]
    if not wanted:
        raise InputError(f"it has rolls of {', '.join(log.name for log in logs[:12])} only. Check <<die>>.")
    for cell in (cell for log in logs if dice.passes_over(log.name) for cell in log.cells):
        skipped.add(cell.line, cell.text, "of other dice")
    return wanted


def _with_doubts(result: Rolls, log: DieLog, is_guessed: bool, form: str | None) -> Rolls:
    """Add a finding for each thing that was assumed: the kind of die, or that its numbers are rolls."""
    findings = list(result.findings)
    is_few = result.n < FEWEST_EXPECTED * len(result.values)
    may_be_counts = not log.counted and form is None and (result.n == len(result.values) or is_guessed)
    if may_be_counts and is_few and result.n > 3 and not log.name:
        message = "if these numbers are the counts of each value, use <<read_as counts>>."
        findings.append(Finding("may-be-counts", "info", message))
    if is_guessed and result.die != "dF":
        message = (
            f"it was taken for a {result.die}, from its highest value. If it is not, name it with <<die>>."
        )
        findings.insert(0, Finding("die-guessed", "warning" if is_few else "info", message))
    if log.source == chat.SOURCE and not log.name:
        message = f"the bot does not say which dice it threw, so all were taken for a {result.die}."
        findings.append(Finding("dice-unnamed", "warning", message))
    return replace(result, findings=tuple(findings))


def _skipped_findings(result: Rolls, skipped: Skipped) -> list[Finding]:
    """Report the titles and the other numbers that were passed over."""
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
    """Word line numbers as `line 3`, `lines 1 to 9` or `lines 2, 5, 8`."""
    if len(lines) > 2 and lines[-1] - lines[0] == len(lines) - 1:
        return f"lines {lines[0]} to {lines[-1]}"
    more = f" and {len(lines) - 5} more" if len(lines) > 5 else ""
    return f"{'lines' if len(lines) > 1 else 'line'} {', '.join(map(str, lines[:5]))}{more}"
