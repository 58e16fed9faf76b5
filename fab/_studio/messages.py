"""Problems and findings as the page shows them: options by their titles, and each remedy as a button."""

import re
from collections.abc import Iterable
from typing import Any

from fab._base.errors import InputError, Problem, Remedy, wording_of
from fab._base.findings import Finding, finding_parts
from fab._base.wording import spelt
from fab._job.options import OPTIONS
from fab._job.schema import option_schema
from fab._studio.vocabulary import CHOICES, PHRASES, TITLES


def sentence(wording: str) -> str:
    """Return a message in the page's words, starting with a capital."""
    text = _in_page_words(wording)
    return text[:1].upper() + text[1:]


def _in_page_words(wording: str) -> str:
    """Swap the command line's phrases for the page's, and spell each option by its title."""
    for pattern, plain in PHRASES.items():
        wording = re.sub(pattern, plain, wording)
    return spelt(
        wording,
        lambda key, value: f"\u201c{_title(key)}{f': {_choice_text(key, value)}' if value else ''}\u201d",
    )


def error_text(error: InputError) -> str:
    """Return an error's message in the page's words. A file name at its start keeps its case."""
    text = sentence(wording_of(error))
    starts_with_name = wording_of(error).split(" ")[0].strip(":,").count(".")
    return wording_of(error)[:1] + text[1:] if starts_with_name else text


def shown_problem(problem: Problem) -> dict[str, Any]:
    """Return a problem as JSON for the page, with a button for each remedy."""
    return {
        "severity": "error",
        "message": sentence(wording_of(problem)),
        "option": problem.option,
        "face": problem.face,
        "remedies": _buttons(problem.remedies),
    }


def shown_mistake(problem: Problem) -> dict[str, Any]:
    """Return a problem with an entry of the job file as JSON, with the entry's line in its message."""
    key, cause = problem.option or "", sentence(wording_of(problem))
    place = f"Line {problem.line} of the job file" if problem.line else "In the job file"
    if wording_of(problem).startswith("is "):
        cause = f"\u201c{key}\u201d i{cause[1:]}"
    elif key:
        place += f", at \u201c{key}\u201d"
    return shown_problem(problem) | {"message": f"{place}: {cause}", "isEntry": True}


def shown_finding(finding: Finding) -> dict[str, Any]:
    """Return a finding as JSON for the page, with a button for each remedy."""
    wording, cause, detail, remedies = finding_parts(finding)
    return {
        "code": finding.code,
        "severity": finding.severity,
        "message": sentence(wording),
        "cause": sentence(cause),
        "detail": _in_page_words(detail),
        "remedies": _buttons(remedies),
    }


def _title(key: str) -> str:
    return TITLES.get(key) or (OPTIONS[key].title if key in OPTIONS else key.replace("_", " ").capitalize())


def _buttons(remedies: Iterable[Remedy]) -> list[dict[str, Any]]:
    return [{"label": _button_label(remedy), "changes": remedy} for remedy in remedies]


def _button_label(remedy: Remedy) -> str:
    """Return the text of a remedy's button, such as "Set label depth to 0.6 mm"."""
    changes = [_describe_change(key, _title(key), given) for key, given in remedy.items() if key != "face"]
    for table in remedy.get("face", {}).values():
        changes += [_describe_change(key, _title_on_face(key), given) for key, given in table.items()]
    return sentence(" and ".join(dict.fromkeys(changes)))


def _title_on_face(key: str) -> str:
    return str(option_schema(OPTIONS[key]).get("x-on-face", {}).get("title", _title(key)))


def _describe_change(key: str, title: str, given: object) -> str:
    """Say in words that an option is set to `given`, or is reset if that is None."""
    if given is None:
        return f"reset {title.lower()}"
    if isinstance(given, bool):
        return f"turn {'on' if given else 'off'} <<{key}>>"
    if isinstance(given, dict):
        return " and ".join(f"set the {name} to {number:g}" for name, number in given.items())
    return f"set {title.lower()} to {_value_text(key, given)}"


def _value_text(key: str, given: object) -> str:
    unit = OPTIONS[key].kind.schema.get("x-unit", "")
    return f"{given:g} {unit}".rstrip() if isinstance(given, int | float) else _choice_text(key, str(given))


def _choice_text(key: str, value: str) -> str:
    """Return an option's value as its control shows it: `round:0.5` is "Rounded, 0.5 mm"."""
    kind, _, size = value.partition(":")
    if re.fullmatch(r"-?[\d.]+", value) and key in OPTIONS:
        return _value_text(key, float(value))
    if key == "proportions":
        return value.replace(",", ", ").replace("=", " ")
    if key == "shape":
        return kind if size.isdigit() else value
    if kind not in CHOICES.get(key, {}):
        return value
    size, _, tip = size.partition(":")
    measure = f", {size}{'°' if kind == 'vbit' else ' mm'}" if size else ""
    return CHOICES[key][kind] + measure + (f", {tip} mm tip" if tip else "")
