"""Real rolls, as the page asks about them. Each function runs in a worker, and gives plain data."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from fab._base.errors import InputError, wording_of
from fab._base.units import value_text
from fab._base.wording import spelt
from fab._job.die_job import DieJob
from fab._studio.messages import error_text, sentence, shown_finding
from fab._studio.scratch import scratch_file

if TYPE_CHECKING:
    from fab._measure.rolls.results import Rolls

_MAX_BYTES = 1_000_000  # the page sends the whole text again with each change
_ON_BUTTONS = re.compile(r" Add (?:<<(?:\w+ [^<>]+|each|one_die)>>[^.<]*)+\.")
_BUTTONS = {
    "die": "It is {}",
    "read_as": "They are {}",
    "column": "Column {}",
    "sheet": "Sheet {}",
    "each": "Each is a die",
    "one_die": "All are one die",
}


def read_log(name: str, content: bytes) -> str:
    """Return the text of an uploaded roll log, which may be a spreadsheet."""
    from fab._measure.rolls.log import log_text

    with scratch_file(name, content) as path:
        return log_text(path, _MAX_BYTES)


def judge_rolls(text: str, options: Mapping[str, Any], jobs: tuple[DieJob, ...] = ()) -> dict[str, Any]:
    """Judge a roll log for the page. `jobs` are the open job's dice that were rolled, if any. Even a refusal
    lists the die's `faces`, so that the page can offer a button for each.
    """
    from fab._commands.rolled_dice import RolledDice
    from fab._commands.rolls import judge_log
    from fab._measure.rolls.summary import overall
    from fab._measure.rolls.thrown import from_notation

    answer: dict[str, Any] = {"faces": [], "dice": [], "findings": [], "answers": []}
    try:
        typed = options.get("die")  # never read as a path, which could lead out of the studio's folder
        dice = RolledDice(from_notation(typed) if typed and not jobs else None, jobs, bool(jobs))
        answer["faces"] = list(map(value_text, dice.thrown.faces)) if dice.thrown else []
        if not text.strip():
            return answer
        read_as, column, sheet = (options.get(key) or None for key in ("read_as", "column", "sheet"))
        each, one_die = bool(options.get("each")), bool(options.get("one_die"))
        judged = judge_log(
            text, dice, read_as=read_as, column=column, sheet=sheet, each=each, one_die=one_die
        )
    except InputError as error:
        return answer | _refusal_with_buttons(wording_of(error))
    by_die = [shown_finding(finding) | {"die": die.name} for die in judged.dice for finding in die.findings]
    return answer | {
        "overall": overall(judged.dice) if judged.dice else "",
        "dice": list(map(_rolls_json, judged.dice or [judged])),
        "findings": [*by_die, *map(shown_finding, judged.findings)],
    }


def _refusal_with_buttons(wording: str) -> dict[str, Any]:
    """Turn each setting that a refusal offers into a button, and reword the refusal to name them."""
    answers: dict[str, dict[str, str]] = {}

    def button(key: str, value: str) -> str:
        if key not in _BUTTONS or not (value or key in ("each", "one_die")):
            return f"<<{key} {value}>>"
        label = _BUTTONS[key].format("rolls" if (key, value) == ("read_as", "list") else value)
        answers[label] = {"key": key, "value": value, "label": label}
        return f"\u201c{label}\u201d"

    spelt(wording, button)
    text = re.sub(r"\b(?:add|use) (?=\u201c)", "press ", spelt(_ON_BUTTONS.sub("", wording), button))
    return {"refusal": error_text(InputError(text)), "answers": list(answers.values())}


def _rolls_json(die: "Rolls") -> dict[str, Any]:
    """Return one die's verdict for the page, with each value's share and the range that luck allows."""
    from fab._mass.bias.roll_statistics import fair_share_bounds
    from fab._measure.rolls.summary import VERDICT_WORDS, summary

    said = summary(die)
    bands = fair_share_bounds(np.array([each.fair for each in die.values]), die.n).tolist()
    return {
        "name": die.name,
        "n": die.n,
        "verdict": die.verdict,
        "badge": VERDICT_WORDS[die.verdict],
        "headline": said.headline,
        "evidence": said.evidence,
        "cause": said.cause,
        "nextStep": sentence(said.next_step),
        "values": [
            {"label": value_text(each.value), "share": each.probability, "fair": each.fair, "luck": band}
            for each, band in zip(die.values, bands, strict=True)
        ],
    }
