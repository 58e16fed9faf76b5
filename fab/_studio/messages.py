"""Problems and findings as the page shows them: options by their titles, and each remedy as a button."""

from collections.abc import Iterable
from contextlib import suppress

import msgspec

from fab._base.errors import InputError, Problem, Remedy, wording_of
from fab._base.findings import Finding, finding_parts
from fab._base.wording import COMMAND, capitalised, in_a_list, spelt
from fab._job.option_spec import Entries
from fab._job.options import OPTIONS
from fab._studio.vocabulary import CHOICES, FIELD_NAMES, PLACES, TITLES
from fab._studio.wire.common import Note, RemedyButton


def sentence(wording: str) -> str:
    """Return a message in the page's words, starting with a capital unless a file's name leads it."""
    text = _in_page_words(wording)
    starts_with_file = "." in text.split(" ")[0].rstrip(".")
    return text if starts_with_file else capitalised(text)


def error_text(error: InputError) -> str:
    return sentence(wording_of(error))


def fault_text(error: Exception) -> str:
    """Return the message for an exception that no input should have caused."""
    return sendable(f"A fault in dicefab stopped this ({type(error).__name__}: {error}). Your work is safe.")


def sendable(text: str) -> str:
    """Return text that JSON can hold. Any bytes of a file's name that are no text become question marks."""
    return text.encode(errors="replace").decode()


def shown_problems(error: InputError) -> list[Note]:
    return list(map(_shown_problem, error.problems))


def _shown_problem(problem: Problem) -> Note:
    """Return a problem for the page, with a button for each remedy."""
    message, buttons = sentence(wording_of(problem)), _buttons(problem.remedies)
    return Note("error", message, buttons, die=problem.die, option=problem.option, face=problem.face)


def shown_mistake(problem: Problem) -> Note:
    """Return a problem with an entry of the job file, with the entry's line in its message."""
    key, wording = problem.option or "", wording_of(problem)
    cause = sentence(wording)
    place = f"Line {problem.line} of the job file" if problem.line else "In the job file"
    if wording.startswith("is "):  # such as "is given twice", which needs the key as its subject
        cause = f"{_quoted(key)} {_in_page_words(wording)}"
    elif key:
        place += f", at {_quoted(key)}"
    return msgspec.structs.replace(_shown_problem(problem), message=f"{place}: {cause}", is_entry=True)


def shown_lost_face(face: str, entries: Entries, *, is_shared: bool) -> Note:
    """Return the problem of settings for a face that their die, or if `is_shared` every die, now lacks."""
    lack = "No die has a face" if is_shared else "It has no face"
    written = {key: OPTIONS[key].kind.written(value) for key, value in entries.items()}
    settings = [
        _quoted(f"{_title_on_face(key)}: {_value_text(key, given)}") for key, given in written.items()
    ]
    named = in_a_list(settings or ["nothing"])
    message = f"{lack} {face}, for which you set {named}. Move that to another face, or remove it."
    return Note("error", message, [], lost_face=face)


def shown_finding(finding: Finding, die: str | None = None) -> Note:
    """Return a finding for the page, with a button for each remedy. `die` is the name of its die."""
    wording, cause, detail, remedies = finding_parts(finding)
    return Note(
        finding.severity,
        sentence(wording),
        _buttons(remedies),
        code=finding.code,
        cause=sentence(cause),
        detail=_in_page_words(detail),
        die=die,
    )


def setting_text(key: str, value: str) -> str:
    """Return an option as its field or its button reads, such as "Edges: Rounded, 0.5 mm"."""
    if f"{key} {value}" in TITLES:
        return TITLES[f"{key} {value}"]
    return f"{_title(key)}: {_choice_text(key, value)}" if value else FIELD_NAMES.get(key, _title(key))


def _in_page_words(wording: str) -> str:
    """Spell each option by its title, and each command by its place on the page."""
    text = spelt(
        wording, lambda key, value: PLACES[value] if key == COMMAND else _quoted(setting_text(key, value))
    )
    return text.replace(" %", "\N{NO-BREAK SPACE}%")


def _quoted(text: str) -> str:
    return f"\u201c{text}\u201d"


def _title(key: str) -> str:
    return TITLES.get(key) or (OPTIONS[key].title if key in OPTIONS else key.replace("_", " ").capitalize())


def _title_on_face(key: str) -> str:
    return on_face.title if (on_face := OPTIONS[key].on_face) else _title(key)


def _buttons(remedies: Iterable[Remedy]) -> list[RemedyButton]:
    return [RemedyButton(_button_label(remedy), dict(remedy)) for remedy in remedies]


def _button_label(remedy: Remedy) -> str:
    """Return the text of a remedy's button, such as "Set numeral depth to 0.6 mm"."""
    changes = [_describe_change(key, _title(key), given) for key, given in remedy.items() if key != "face"]
    for table in remedy.get("face", {}).values():
        changes += [_describe_change(key, _title_on_face(key), given) for key, given in table.items()]
    return sentence(" and ".join(dict.fromkeys(changes)))


def _describe_change(key: str, title: str, given: object) -> str:
    """Say in words that an option is set to `given`, or is reset if that is None."""
    if key == "only":
        return "export all the dice" if given is None else f"export {_value_text(key, given)}"
    if given is None:
        return f"reset {title.lower()}"
    if isinstance(given, bool):
        return f"turn {'on' if given else 'off'} <<{key}>>"
    if isinstance(given, dict):
        return " and ".join(f"set the {name} to {number:g}" for name, number in given.items())
    return f"set {title.lower()} to {_value_text(key, given)}"


def _value_text(key: str, given: object) -> str:
    """Return an option's value, as a job file would have it, in words."""
    if isinstance(given, bool):
        return CHOICES.get(key, {}).get(str(given).lower(), "on" if given else "off")
    return ", ".join(map(str, given)) if isinstance(given, list | tuple) else _choice_text(key, str(given))


def _choice_text(key: str, value: str) -> str:
    """Return an option's value as its control shows it: `round:0.5` is "Rounded, 0.5 mm"."""
    kind, _, size = value.partition(":")
    with suppress(ValueError, KeyError):
        return f"{float(value):g} {OPTIONS[key].kind.schema.get('x-unit', '')}".rstrip()
    if key == "proportions":
        return value.replace(",", ", ").replace("=", " ")
    if key == "shape":
        return kind if size.isdigit() else value
    if kind not in CHOICES.get(key, {}):
        return value
    size, _, tip = size.partition(":")
    measure = f", {size}{'°' if kind == 'vbit' else ' mm'}" if size else ""
    return CHOICES[key][kind] + measure + (f", {tip} mm tip" if tip else "")
