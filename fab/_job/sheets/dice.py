"""From the faces in one row to a die: its sides, its values and its labels."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from fab._base.errors import InputError
from fab._base.findings import Finding, Severity, with_shared_cause
from fab._base.units import parse_fraction, value_text
from fab._job.label_kinds import Label, Labels, Symbol, number_shown
from fab._job.options import OPTIONS
from fab._numbering.die_kind import die_name

_USUAL_SIDES = (6, 8, 10, 12, 20)
_MAY_MEAN_BLANK = ("-", "--", "\N{EN DASH}", "\N{EM DASH}", "n/a", "none", "nothing", "tbd")


def kind_in(name: str) -> str | None:
    """Return the kind of die that a name mentions, as "Attack d8" does; or None."""
    if mention := re.search(r"(?i)(?<![^\W_])d(\d+|%)(?![^\W_])", name):
        with suppress(InputError):
            return die_name(mention[0])
    return None


def sides_of(kind: str) -> int:
    return 10 if kind == "d00" else int(kind[1:])


def likely_kind(name: str, texts: Sequence[str]) -> str:
    """Return the kind of a die whose row does not state it. `texts` are the cells under every face's heading.

    Empty cells at the end may be blank faces, or lie beyond a smaller die. So the die is the one that its
    name mentions, or a d4 if it reads 1 to 4, or else the smallest usual one that reaches its last filled
    cell.
    """
    filled = _last_filled(texts)
    if (named := kind_in(name)) and (not filled or filled <= sides_of(named) <= len(texts)):
        return named
    if not texts:
        raise InputError(
            "say what kind of die this is, in a column Sides, or with columns Face 1, Face 2 and so on."
        )
    if list(texts[:filled]) == ["1", "2", "3", "4"]:
        return "d4"
    return die_name(f"d{min(sides for sides in (*_USUAL_SIDES, len(texts)) if sides >= filled)}")


def guessed_kind_findings(kind: str, name: str, texts: Sequence[str]) -> Iterator[Finding]:
    """Yield a finding if a row that does not state its kind ends in empty cells, or its name says another."""
    advice = "For another kind of die, give the sheet a column Sides."
    if (named := kind_in(name)) == kind:
        return
    if named and name.casefold() != named:  # by itself, D7 may be no more than the seventh die
        message = f"Its name says {named}, but its faces make it a {kind}. {advice}"
        yield Finding("sheet-sides", "warning", message)
    elif any(texts) and not texts[-1]:
        blanks = sides_of(kind) - _last_filled(texts)
        read = f"a {kind}"
        if blanks:
            read += " whose last face is blank" if blanks == 1 else f" whose last {blanks} faces are blank"
        # Under six headings, four or five faces and some blanks are plainly a cube.
        severity: Severity = "warning" if blanks and len(texts) > _USUAL_SIDES[0] else "info"
        finding = Finding(
            "sheet-sides", severity, f"Its row ends in empty cells, and is read as {read}. {advice}"
        )
        cause = f"Empty cells at a row's end are read as {'blank faces' if blanks else 'no faces'}. {advice}"
        yield with_shared_cause(finding, cause, f"read as {read}")


def _last_filled(texts: Sequence[str]) -> int:
    """Return the number, from 1, of the last cell that holds anything; or 0."""
    return max((number for number, text in enumerate(texts, 1) if text), default=0)


def face_entries(labels: Sequence[Label], *, has_values: bool) -> dict[str, Any]:
    """Return the entries that give a die these faces. If all are numbers or blank, those are its values too,
    unless it `has_values` already.
    """
    entries = {"labels": Labels().written(tuple(labels))}
    is_numbered = all(label == Label() or number_shown(label) is not None for label in labels)
    if has_values or not is_numbered or not any(label.text for label in labels):
        return entries
    values = tuple(parse_fraction(label.text or 0) for label in labels)
    is_plain = [label.text for label in labels] == list(map(value_text, values))
    return {"values": OPTIONS["values"].kind.written(values)} | ({} if is_plain else entries)


def reading_findings(labels: Sequence[Label]) -> Iterator[Finding]:
    """Yield a finding that lists a row's symbols and its words, and one for a face that may be meant as
    blank.
    """
    parts = [part for label in labels for part in label.parts or [label.text]]
    symbols = dict.fromkeys(part.name for part in parts if isinstance(part, Symbol))
    words = dict.fromkeys(
        " ".join(part.split())
        for part in parts
        if isinstance(part, str) and number_shown(Label(part)) is None
    )
    lists = (("the symbols", list(symbols)), ("the words", list(filter(None, words))))
    if read := "; ".join(f"{noun} {', '.join(found)}" for noun, found in lists if found):
        advice = "A word that names a symbol is cut as that symbol, unless it is in quotes or in capitals."
        yield with_shared_cause(
            Finding("sheet-symbols", "info", f"{advice} This die has {read}."), advice, read
        )
    if "+" not in words and (dashes := [word for word in words if word.casefold() in _MAY_MEAN_BLANK]):
        message = f"'{dashes[0]}' is cut as it stands. For a blank face, leave its cell empty or write blank."
        yield Finding("sheet-not-blank", "warning", message)
