"""Finds the natural dice in text pasted from a chat with a dice bot. docs/rolls.md shows each bot's form."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from fab._base.errors import InputError
from fab._measure.rolls.cells import Cell
from fab._measure.rolls.die_log import DieLog
from fab._measure.rolls.signs import sign_value
from fab._measure.rolls.skipped import Skipped
from fab._measure.rolls.thrown import Thrown, dice_named_in

SOURCE = "the natural dice in the chat"

_LONGEST_LINE = 2000  # a chat message is no longer, and the patterns below would be slow
_MOST_LINES = 200  # over which Roll20 may spread one roll
_DICE = r"(?<![^\W_])(?P<count>\d{0,3})d(?P<sides>\d{1,4}|f|%)(?P<rules>[a-z!<>=\d]{0,30}?)(?![a-z!<>\d]|=\d)"
_TERM = re.compile(_DICE, re.I)
_SHOWN = r"-?\d{1,4}!?(?: -> \d{1,4})*"
_AVRAE = re.compile(rf"{_DICE} \((?P<shown>{_SHOWN}(?>(?:, {_SHOWN})*))\)", re.I)
_ROLLEM = re.compile(rf"\[(?P<shown>[-+\d, !]+)\] ?{_DICE}", re.I)
_LIST = re.compile(r"\[([-+\d, !d]+)\]")
_ROLL20 = re.compile(r"(?i)\brolling (?P<formula>.*?)(?= = |\(\s*-?\d+\s*[+)]|\([-+0\s]+\)|\($|$)")
_ROLL20_LIST = re.compile(r"\(([-+\d\s]+)\)")
_MAIDEN = re.compile(r"Request: (?P<formula>.*?)(?: Rolls?:(?P<shown>.*?))?(?:Result:| = |Reason:|$)")
_MAIDEN_SET = re.compile(r"\s*(?:Set \d+:? )?(?:Roll: )?(?P<shown>\[[-+\d, !d\[\]]*\])\s*(?:Result:|=)")
_MAIDEN_UNNAMED = re.compile(r"Roll: (?P<shown>\[.*?)Result:")
_FOUNDRY = re.compile(r"(?P<formula>[^=]+) = (?P<shown>[-+*/ \d.]+) = -?[\d.]+\s*")
_OTHER_BOT = re.compile(
    r"(?:\[[^\]]*:\d\d[^\]]*\])?(?P<formula>[^\[(]++)(?P<shown>[\[(].*)(?:=|\u2192)\s*-?\d"
)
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
# Under these rules the bots still show every die as it fell. A re-roll may hide one.
_HARMLESS_RULES = re.compile(r"(?i)k[hlm]?|d[hl]?|c[sf]|i?e|s[ad]?|[tf]|(?<!!)!(?![!p])|[<>=\d]")
_REROLLS = re.compile(r"(?i)(?<![a-z])i?r[gor]?[<>=]*\d")
_MORE_DICE = re.compile(r"(?i)!|(?<![a-z])(?:i?e(?![a-z])|r[aor])")  # explosions, and Avrae's re-rolls


class _Term(NamedTuple):
    """One group of like dice in a roll. `dice` is such as `2d6`, or empty if the bot does not say.

    `shown` has what each die showed, or only their sum if `is_total`. It is empty if the bot hides them.
    """

    dice: str
    shown: list[str]
    is_total: bool = False


def read_chat(text: str, thrown: Thrown | None, skipped: Skipped) -> list[DieLog]:
    """Read a chat into a log for each kind of die. If a sum was `thrown`, its dice are added up."""
    if not re.search(r"(?i)d[\df%]|Roll: ", text):
        return []
    text = _LONG_QUOTE.sub(lambda quote: re.sub(r"(?m)^", "> ", quote[0]), re.sub(r"\*\*|~~|__|`", "", text))
    lines = text.split("\n")
    reasons = {index: "in a quoted message" for index, line in enumerate(lines) if _QUOTE.search(line)}
    rolls = list(_find_rolls(["" if index in reasons else line for index, line in enumerate(lines)]))
    if not rolls and any(_find_rolls(lines)):
        raise InputError(
            "all its rolls are quoted, so some may be repeats. Take off the > before each new roll."
        )
    spanned = {index for span, _ in rolls for index in span}
    # In a plain log whose title only looks like a message, lists of figures far outnumber the messages.
    lists = (line for index, line in enumerate(lines) if index not in spanned and _FIGURES.fullmatch(line))
    if not rolls or sum(len(re.findall(r"\d+", line)) for line in lists) > 4 * len(rolls):
        return []
    are_named = any(term.dice for _, terms in rolls for term in terms)
    cells: dict[str, list[Cell]] = {}
    taken: Counter[int] = Counter()
    for span, terms in rolls:
        # A roll over several lines is accounted for on its first.
        lines[span.start : span.stop] = [" ".join(lines[span.start : span.stop]), *[""] * (len(span) - 1)]
        for term in terms:
            if (term.dice or not are_named) and (found := _die_and_values(term, thrown)):
                name, values = found
                cells.setdefault(name, []).extend(Cell(span.start + 1, 0, 0, str(value)) for value in values)
                taken[span.start] += sum(shown[-1:].isdecimal() for shown in term.shown)
            else:
                reasons[span.start] = "in a roll that hides a die or does not fit its formula"
    for index, line in enumerate(lines):
        skipped.add(index + 1, line, reasons.get(index, "in a formula, total or message"), taken[index])
    if not cells:
        raise InputError(
            "its rolls do not show each die as it fell, or do not fit their formulas. Paste plain rolls, "
            "such as 1d20+5."
        )
    return [DieLog(of_die, SOURCE, name=name) for name, of_die in cells.items()]


def speaker_of_each_line(text: str) -> list[str]:
    """Return, for each line of a chat, the last name given on it or above it; or else an empty one."""
    names, name = [], ""
    for line in text.split("\n"):
        if match := _SPEAKER.match(line.replace("*", "")):
            name = match["mentioned"] or match["named"].strip()
        names.append(name)
    return names


def _die_and_values(term: _Term, thrown: Thrown | None) -> tuple[str, list[int]] | None:
    """Return the name of a term's die and its rolls, or None if that die could not have rolled them."""
    if not (values := [int(shown) if shown[-1:].isdecimal() else sign_value(shown) for shown in term.shown]):
        return None
    if not term.dice:
        return "", values
    whole, single = dice_named_in(term.dice), dice_named_in(term.dice.lstrip("0123456789"))
    is_asked_sum = whole and thrown and thrown.name == whole.name and len(values) == len(whole.dice)
    if whole and (term.is_total or is_asked_sum):
        return (whole.name, [sum(values)]) if sum(values) in whole.chances else None
    if not single or term.is_total or single.name == "d00":  # 00 to 90 to some bots, and 1 to 100 to others
        return None
    return (single.name, values) if set(values) <= set(single.faces) else None


def _find_rolls(lines: list[str]) -> Iterator[tuple[range, list[_Term]]]:
    """Yield the indices of each roll's lines, and its terms."""
    request, end = "", 0  # Dice Maiden gives the sets of one request on the lines that follow it
    for index, line in enumerate(lines):
        if index < end or len(line) > _LONGEST_LINE or not line.strip():
            continue
        end, terms = index + 1, []
        if not (next_set := _MAIDEN_SET.match(line)):
            request = ""
        avrae = _AVRAE.search(line)
        if match := _MAIDEN.search(line):
            request = match["formula"].strip("[] ")
            if terms := _match_to_formula(request, _LIST.findall(match["shown"] or "")):
                request = request if re.match(r"\d+ +\d*d", request) else ""  # `4 1d6` asks for four sets
        elif next_set and request:
            terms = _match_to_formula(request, _LIST.findall(next_set["shown"]))
        elif avrae and (avrae["count"] or "=" in line) and "rolling" not in line.casefold():
            terms = [_inline_term(match, shows_every_die=True) for match in _AVRAE.finditer(line)]
        elif "\u27f5" in line:
            terms = [_inline_term(match, shows_every_die=False) for match in _ROLLEM.finditer(line)]
        elif match := _MAIDEN_UNNAMED.search(line):
            terms = _match_to_formula("", _LIST.findall(match["shown"]))
        elif match := _ROLL20.search(line):
            end, lists = _roll20_lists(lines, index, match.end())
            terms = _match_to_formula(match["formula"], lists) if "=" in "".join(lines[index:end]) else []
        elif not _TERM.search(line):
            continue
        elif match := _FOUNDRY.fullmatch(re.sub(r"\[[^\]]*\]", "", line)):
            terms = _foundry_terms(match["formula"], match["shown"])
        elif (match := _OTHER_BOT.match(line)) and _TERM.search(match["formula"]):
            lists = _LIST.findall(match["shown"].replace("(", "[").replace(")", "]"))
            terms = _match_to_formula(match["formula"], lists)
        if terms:
            yield range(index, end), terms


def _inline_term(match: re.Match[str], *, shows_every_die: bool) -> _Term:
    """Read a term that has its dice beside it. Of a die that was changed, as in `1 -> 2`, take the first."""
    shown = [part.split(" -> ")[0].strip(" !") for part in match["shown"].split(",")]
    is_natural = shows_every_die or not _HARMLESS_RULES.sub("", match["rules"])
    return _checked_term(match, shown if is_natural else [], match["rules"])


def _checked_term(dice: re.Match[str], shown: list[str], rules: str) -> _Term:
    """Return the term, with nothing shown unless `shown` has a value for each die that `rules` allow."""
    count = int(dice["count"] or 1)
    fits = len(shown) == count or (len(shown) > count and _MORE_DICE.search(rules))
    value = r"[+-]?\d{0,4}" if dice["sides"] in "fF" else r"\d{1,4}"
    is_sound = fits and all(re.fullmatch(value, each) for each in shown)
    return _Term(f"{count}d{dice['sides']}", shown if is_sound else [])


def _match_to_formula(formula: str, lists: list[str]) -> list[_Term]:
    """Give each list of dice, such as `4, 2`, to one term of the formula, in order."""
    if not (formula and lists):
        return [_Term("", re.findall(r"\d{1,4}", shown)) for shown in lists]
    named = list(_TERM.finditer(formula))
    if len(named) == 1 and len(lists) == 2:  # the dropped dice follow, whether or not the first list has them
        is_whole = lists[0].count(",") + 1 >= int(named[0]["count"] or 1)
        lists = lists[:1] if is_whole else [",".join(lists)]
    if len(named) != len(lists):
        return [_Term("?", [])]
    terms = []
    for dice, shown in zip(named, lists, strict=True):
        rules = re.split(r"[-+*/\[]", formula[dice.start("rules") :])[0]  # some bots set them apart: `2d6 e6`
        is_natural = not _HARMLESS_RULES.sub("", dice["rules"]) and not _REROLLS.search(formula)
        terms.append(_checked_term(dice, _split_dice(shown, dice) if is_natural else [], rules))
    return terms


def _split_dice(shown: str, dice: re.Match[str]) -> list[str]:
    """Split a list of dice at its commas or pluses. Fate dice may show pluses of their own."""
    if "," in shown or not shown.strip():
        return [part.strip(" !d") for part in shown.split(",")]
    if dice["sides"] not in "fF":
        return re.findall(r"\d+", shown)
    if re.search("[1-9]", shown):
        return re.findall(r"-?\d+", shown)
    signs = re.findall(r"[-+0]", shown)
    is_joined = len(signs) == 2 * int(dice["count"] or 1) - 1 and set(signs[1::2]) == {"+"}
    return signs[::2] if is_joined else signs


def _roll20_lists(lines: list[str], index: int, start: int) -> tuple[int, list[str]]:
    """Return the index after a roll that begins at `lines[index][start:]`, and its lists of dice."""
    end = index + 1
    if not _ROLL20_LIST.search(lines[index], start):  # copied from the page, each die has a line to itself
        while end < min(len(lines), index + _MOST_LINES) and not re.search(r"[^\W\d]", lines[end]):
            end += 1
    return end, _ROLL20_LIST.findall(" ".join([lines[index][start:], *lines[index + 1 : end]]))


def _foundry_terms(formula: str, shown: str) -> list[_Term]:
    """Pair each term of the formula with its total, which is all that Foundry's export has."""
    parts, totals = (re.split(r" [-+*/] ", each.strip()) for each in (formula, shown))
    if len(parts) != len(totals):
        return [_Term("?", [])] if _TERM.search(formula) else []
    terms = []
    for part, total in zip(parts, totals, strict=True):
        if dice := _TERM.search(part):
            is_plain = re.fullmatch(r"-?\d{1,6}", total) and not dice["rules"] and "(" not in part
            terms.append(_Term(dice[0], [total] if is_plain else [], is_total=True))
    return terms
