"""Finds the natural dice in text pasted from a chat with a dice bot.

Avrae           Result: 2d20kh1 (8, 5) + 3
Dice Maiden     Request: [2d6 + 1] Roll: [4, 2] Result: 7
Rollem          7 \u27f5 [4, 2] 2d6 + 1
Roll20          rolling 2d6+1, then (4+2)+1 over any number of lines
Foundry         1d20 + 5 = 12 + 5 = 17
others          2d6+1: [4, 2]+1 = 7
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from fab._base.errors import InputError
from fab._measure.rolls.cells import Cell, Reading
from fab._measure.rolls.signs import sign_value
from fab._measure.rolls.skipped import Skipped
from fab._measure.rolls.thrown import Thrown, named_in

SOURCE = "the natural dice in the chat"

_LONGEST_LINE = 2000  # a chat message is no longer, and the patterns below would be slow
_MOST_LINES = 200  # over which Roll20 may spread one roll
_DICE = r"(?<![^\W_])(?P<count>\d{0,3})d(?P<sides>\d{1,4}|f|%)(?P<rules>[a-z!<>=\d]{0,30}?)(?![a-z!<>\d]|=\d)"
_TERM = re.compile(_DICE, re.I)
_SHOWN = r"-?\d{1,4}!?(?: -> \d{1,4})*"
_AVRAE = re.compile(rf"{_DICE} \((?P<shown>{_SHOWN}(?:, {_SHOWN})*+)\)", re.I)
_ROLLEM = re.compile(rf"\[(?P<shown>[-+\d, !]+)\] ?{_DICE}", re.I)
_LIST = re.compile(r"\[([-+\d, !d]+)\]")
_ROLL20_LIST = re.compile(r"\(([-+\d\s]+)\)")
_MAIDEN_REQUEST = re.compile(r"Request: (?P<asked>.*?)(?: Rolls?:(?P<shown>.*?))?(?:Result:| = |Reason:|$)")
_MAIDEN_SET = re.compile(r"\s*(?:Set \d+:? )?(?:Roll: )?(?P<shown>\[[-+\d, !d\[\]]*\])\s*(?:Result:|=)")
_MAIDEN_UNNAMED = re.compile(r"Roll: (?P<shown>\[.*?)Result:")
# A line that repeats a message: after `>`, in quotation marks, or as the subject of a reply.
_QUOTE = re.compile(
    r'(?i)(?:^|[:\]>] |,")\s*(?:>|&gt;|[\u21aa\u21b3\u256d\u250c])|\brepl(?:ying|ied) to\b'
    r'|(?<=\w: )["\u201c][^"\u201d]*\dd\d'
)
_LONG_QUOTE = re.compile(r"(?ims)^>>> .*?(?=\n\s*\n|\Z)|\[quote\b.{0,4000}?\[/quote\]")
# A name before a message, or on a line above it. The bots' own words are no names.
_SPEAKER = re.compile(
    r"(?i)\s*(?:\[[^\]]{0,30}\] ?)?(?:@(?P<mentioned>\w{1,32})"
    r"|<?(?!(?:result|total|roll|rolling|request|set)\b)(?P<named>[^\W\d][\w .'-]{0,31}?)"
    r"(?::|>| [-\u2014] | Request:| rolls\b| rolled\b))"
)
_FIGURES = re.compile(r"\D*+[\d\W]++")
_FOUNDRY = re.compile(r"(?P<asked>[^=]+) = (?P<shown>[-+*/ \d.]+) = -?[\d.]+\s*")
_OTHER = re.compile(r"(?:\[[^\]]*:\d\d[^\]]*\])?(?P<asked>[^\[(]++)(?P<shown>[\[(].*)(?:=|\u2192)\s*-?\d")
# Under these rules the bots still show every die as it fell. A re-roll may hide one.
_HARMLESS = re.compile(r"(?i)k[hlm]?|d[hl]?|c[sf]|i?e|s[ad]?|[tf]|(?<!!)!(?![!p])|[<>=\d]")
_REROLLS = re.compile(r"(?i)(?<![a-z])i?r[gor]?[<>=]*\d")
_MORE_DICE = re.compile(r"(?i)!|(?<![a-z])(?:i?e(?![a-z])|r[aor])")  # explosions, and Avrae's re-rolls
_LEFT_OUT = "in a roll that hides a die or does not fit its formula"


class _Group(NamedTuple):
    """`dice` is such as `2d6`, or empty if the bot does not say. `shown` is None if it hides them."""

    dice: str
    shown: list[str] | None
    is_total: bool = False


def read_chat(text: str, thrown: Thrown | None, skipped: Skipped) -> dict[str, Reading] | None:
    """By kind of die; None unless it is a chat. If a sum was `thrown`, its dice are added up."""
    if not re.search(r"(?i)d[\df%]|Roll: ", text):
        return None
    text = _LONG_QUOTE.sub(lambda quote: re.sub(r"(?m)^", "> ", quote[0]), re.sub(r"\*\*|~~|__|`", "", text))
    lines = text.split("\n")
    quoted = {index for index, line in enumerate(lines) if _QUOTE.search(line)}
    messages = list(_messages(["" if index in quoted else line for index, line in enumerate(lines)]))
    if not messages and any(_messages(lines)):
        raise InputError(
            "all its rolls are quoted, so some may be repeats. Take off the > before each new roll."
        )
    spanned = {index for span, _ in messages for index in span}
    # In a plain log whose title only looks like a message, lists of figures far outnumber the messages.
    lists = (line for index, line in enumerate(lines) if index not in spanned and _FIGURES.fullmatch(line))
    if not messages or sum(len(re.findall(r"\d+", line)) for line in lists) > 4 * len(messages):
        return None
    is_named = any(group.dice for _, groups in messages for group in groups)
    cells: dict[str, list[Cell]] = {}
    taken: Counter[int] = Counter()
    hidden = set()
    for span, groups in messages:
        for group in groups:
            found = _rolls(group, thrown) if group.dice or not is_named else None
            if found is None:
                hidden.add(span.start)
                continue
            name, values = found
            cells.setdefault(name, []).extend(Cell(span.start + 1, 0, 0, str(value)) for value in values)
            taken[span.start] += sum(shown[-1:].isdecimal() for shown in group.shown or ())
    for span, _ in messages:  # so that a roll over several lines is entered as one
        lines[span.start : span.stop] = [" ".join(lines[span.start : span.stop]), *[""] * (len(span) - 1)]
    for index, line in enumerate(lines):
        reason = _LEFT_OUT if index in hidden else "in a formula, total or message"
        skipped.add(index + 1, line, "in a quoted message" if index in quoted else reason, taken[index])
    if not cells:
        raise InputError(
            "its rolls do not show each die as it fell, or do not fit their formulas. Paste plain rolls, "
            "such as 1d20+5."
        )
    return {name: Reading(values, None, SOURCE) for name, values in cells.items()}


def speakers(text: str) -> list[str]:
    """For each line of a chat, the last name given on it or above it; or else no name."""
    names, name = [], ""
    for line in text.split("\n"):
        if match := _SPEAKER.match(line.replace("*", "")):
            name = match["mentioned"] or match["named"].strip()
        names.append(name)
    return names


def _rolls(group: _Group, thrown: Thrown | None) -> tuple[str, list[int]] | None:
    if group.shown is None:
        return None
    values = [int(shown) if shown[-1:].isdecimal() else sign_value(shown) for shown in group.shown]
    if not group.dice:
        return "", values
    whole, single = named_in(group.dice), named_in(group.dice.lstrip("0123456789"))
    if whole and (
        group.is_total or (thrown and thrown.name == whole.name and len(values) == len(whole.dice))
    ):
        return (whole.name, [sum(values)]) if sum(values) in whole.chances else None
    if single and single.name == "d00":  # 00 to 90 to some bots, and 1 to 100 to others
        return None
    is_sound = single and not group.is_total and set(values) <= set(single.faces)
    return (single.name, values) if single and is_sound else None


def _messages(lines: list[str]) -> Iterator[tuple[range, list[_Group]]]:
    """Each roll's lines, and its dice."""
    asked, end = "", 0  # Dice Maiden gives the sets of one request on the lines that follow it
    for index, line in enumerate(lines):
        if index < end or len(line) > _LONGEST_LINE or not line.strip():
            continue
        end, groups = index + 1, []
        if not (next_set := _MAIDEN_SET.match(line)):
            asked = ""
        avrae = _AVRAE.search(line)
        if match := _MAIDEN_REQUEST.search(line):
            asked = match["asked"].strip("[] ")
            if lists := _LIST.findall(match["shown"] or ""):
                groups = _aligned(asked, lists)
                asked = asked if re.match(r"\d+ +\d*d", asked) else ""  # `4 1d6` asks for four sets
        elif next_set and asked:
            groups = _aligned(asked, _LIST.findall(next_set["shown"]))
        elif avrae and (avrae["count"] or "=" in line) and "rolling" not in line.casefold():
            groups = [_beside(match, shows_all=True) for match in _AVRAE.finditer(line)]
        elif "\u27f5" in line:
            groups = [_beside(match, shows_all=False) for match in _ROLLEM.finditer(line)]
        elif match := _MAIDEN_UNNAMED.search(line):
            groups = _aligned("", _LIST.findall(match["shown"]))
        elif match := re.search(r"(?i)\brolling (.*?)(?= = |\(\s*-?\d+\s*[+)]|\([-+0\s]+\)|\($|$)", line):
            end, shown = _roll20_dice(lines, index, match.end())
            groups = _aligned(match[1], shown) if shown and "=" in "".join(lines[index:end]) else []
        elif not _TERM.search(line):
            continue
        elif match := _FOUNDRY.fullmatch(re.sub(r"\[[^\]]*\]", "", line)):
            groups = _term_totals(match["asked"], match["shown"])
        elif (match := _OTHER.match(line)) and _TERM.search(match["asked"]):
            lists = _LIST.findall(match["shown"].replace("(", "[").replace(")", "]"))
            groups = _aligned(match["asked"], lists) if lists else []
        if groups:
            yield range(index, end), groups


def _beside(match: re.Match[str], *, shows_all: bool) -> _Group:
    """Avrae shows each die that it throws, and a changed one as `1 -> 2`."""
    shown = [part.split(" -> ")[0].strip(" !") for part in match["shown"].split(",")]
    return _group(match, shown, match["rules"], shows_all or _is_harmless(match["rules"]))


def _is_harmless(rules: str) -> bool:
    return not _HARMLESS.sub("", rules)


def _group(term: re.Match[str], shown: list[str], rules: str, is_natural: bool) -> _Group:
    count = int(term["count"] or 1)
    fits = len(shown) == count or (len(shown) > count and _MORE_DICE.search(rules))
    is_figures = term["sides"] in "fF" or all(re.fullmatch(r"\d{1,4}", each) for each in shown)
    is_read = is_figures and all(re.fullmatch(r"[+-]?\d{0,4}", each) for each in shown)
    return _Group(f"{count}d{term['sides']}", shown if is_natural and is_read and fits else None)


def _aligned(asked: str, lists: list[str]) -> list[_Group]:
    """Each list of dice belongs to one term of the formula, in order."""
    terms = list(_TERM.finditer(asked))
    if not asked:
        return [_Group("", re.findall(r"\d{1,4}", shown)) for shown in lists]
    if len(terms) == 1 and len(lists) == 2:  # the dropped dice follow, whether or not the first list has them
        is_whole = lists[0].count(",") + 1 >= int(terms[0]["count"] or 1)
        lists = lists[:1] if is_whole else [",".join(lists)]
    if len(terms) != len(lists):
        return [_Group("?", None)]
    groups = []
    for term, shown in zip(terms, lists, strict=True):
        rules = re.split(r"[-+*/\[]", asked[term.start("rules") :])[0]  # some bots set them apart: `2d6 e6`
        is_natural = _is_harmless(term["rules"]) and not _REROLLS.search(asked)
        groups.append(_group(term, _parts(shown, term), rules, is_natural))
    return groups


def _parts(shown: str, term: re.Match[str]) -> list[str]:
    if "," in shown or not shown.strip():
        return [part.strip(" !d") for part in shown.split(",")]
    if term["sides"] not in "fF":
        return re.findall(r"\d+", shown)
    if re.search("[1-9]", shown):
        return re.findall(r"-?\d+", shown)
    signs = re.findall(r"[-+0]", shown)
    is_joined = len(signs) == 2 * int(term["count"] or 1) - 1 and set(signs[1::2]) == {"+"}
    return signs[::2] if is_joined else signs


def _roll20_dice(lines: list[str], index: int, start: int) -> tuple[int, list[str]]:
    """The end of the roll, and its lists. Copied from the page, each die and sign has a line to itself."""
    end = index + 1
    if not _ROLL20_LIST.search(lines[index], start):
        while end < min(len(lines), index + _MOST_LINES) and not re.search(r"[^\W\d]", lines[end]):
            end += 1
    return end, _ROLL20_LIST.findall(" ".join([lines[index][start:], *lines[index + 1 : end]]))


def _term_totals(asked: str, shown: str) -> list[_Group]:
    """Foundry's export has only the total of each term."""
    terms, totals = (re.split(r" [-+*/] ", part.strip()) for part in (asked, shown))
    if len(terms) != len(totals):
        return [_Group("?", None)] if _TERM.search(asked) else []
    groups = []
    for term, total in zip(terms, totals, strict=True):
        if dice := _TERM.search(term):
            is_plain = re.fullmatch(r"-?\d{1,6}", total) and not dice["rules"] and "(" not in term
            groups.append(_Group(dice[0], [total] if is_plain else None, is_total=True))
    return groups
