"""Writes as figures what some dice show in other ways: Fate signs, labels, re-rolls and decimal commas."""

import re

from fab._base.errors import InputError
from fab._measure.rolls.cells import is_numeric, number_in
from fab._measure.rolls.skipped import Skipped
from fab._measure.rolls.thrown import Thrown, Value

_MINUSES = "-\u2013\u2014\u2796\u229f"
_PLUSES = "+\u2795\u229e"
_MARK = rf"[{_MINUSES}{_PLUSES}0_\u25a1\u2610\u2b1c]"
_ONE_SIGN = rf"\[ ?{_MARK}? ?\]|\( ?{_MARK}? ?\)|plus(?:es)?|minus(?:es)?|blanks?|[bo]|{_MARK}"
_SIGN = re.compile(rf"(?i){_ONE_SIGN}")
# Signs stand clear of words and figures, though they may touch one another.
_TOUCHING = rf"(?<![^\s,;|:=\"'\[(])(?>(?:{_ONE_SIGN})+)(?![^\s,;|:=\"'\])])"
_CLUSTER = re.compile(rf"(?i){_TOUCHING}")
_RUN = re.compile(
    rf"(?i)\[??{_TOUCHING}(?>(?:[ ,;|\t]{{1,4}}{_TOUCHING})*)\]?(?P<total>[ ,;|\t=]+[+-]?\d\b)?"
)
_PROSE_DASH = re.compile(rf"(?i)[{_MINUSES}] +(?!plus|minus|blank|[bo]\b)[^\W\d]")
_REROLL = re.compile(r"(?i)(?<![^\s,;|])(?:re-?roll|r|[\u21ba\u21bb\u27f3])(?=\s*(?:[,;|]|$)|\s+\S)")
_FEWEST_FOR_A_BLANK = 20  # a fair Fate die shows none in so many rolls once in 3,000 logs


def sign_value(sign: str) -> int:
    """Return 1 for a plus, -1 for a minus and 0 for a blank, however they are written."""
    if "plus" in sign.casefold() or any(mark in sign for mark in _PLUSES):
        return 1
    return -1 if "minus" in sign.casefold() or any(mark in sign for mark in _MINUSES) else 0


def _sign_values(text: str) -> list[int]:
    return [sign_value(sign) for cluster in _CLUSTER.findall(text) for sign in _SIGN.findall(cluster)]


def as_figures(text: str, thrown: Thrown | None, skipped: Skipped) -> str:
    """Return `text` with each sign and label written as its value, on as many lines as before."""
    if thrown is None:
        return _replace_signs(text, 1, skipped) if _is_fate_log(text) else text
    labels = {name: value for name, value in thrown.labels if not (thrown.is_fate and _SIGN.fullmatch(name))}
    if labels:
        text = _replace_labels(text, labels)
    if None in thrown.placed:
        text = _without_rerolls(text, skipped)
    if thrown.is_fate:
        return _replace_signs(text, len(thrown.dice), skipped)
    has_fractions = any(value.denominator > 1 for value in thrown.faces)
    return _with_decimal_points(text, thrown) if has_fractions else text


def _replace_labels(text: str, labels: dict[str, Value]) -> str:
    """Write labels as values, in cells that hold nothing else. A title such as `Skull die` stays one."""

    def figures(cell: re.Match[str]) -> str:
        """Return one cell with its labels as values, or as it is if it holds other words."""
        whole = cell[0].strip().casefold()
        words = [whole] if whole in labels else whole.split()
        if labels.keys().isdisjoint(words) or not all(word in labels or is_numeric(word) for word in words):
            return cell[0]
        return " " + " ".join(str(labels.get(word, word)) for word in words)

    return re.sub(r'[^,;|:"\t\n]+', figures, text)


def _is_fate_log(text: str) -> bool:
    """Whether the log ends in pluses and minuses, with no more figures than it takes to number them."""
    sample = text[-2000:]
    signs = _sign_values(sample)
    has_few_figures = len(re.findall(r"[1-9]\d*", sample)) <= len(signs) + 3
    # The last test leaves alone the rules of a table that is drawn in text.
    return has_few_figures and -1 in signs and 1 in signs and not re.search(r"\+-{3,}\+-{3,}\+", sample)


def _replace_signs(text: str, dice: int, skipped: Skipped) -> str:
    """Write each throw of `dice` Fate signs as its total. A log of figures is returned as it is."""
    lines = [_split_off_remark(line) for line in text.split("\n")]
    clusters = {cluster for line, _ in lines for cluster in _CLUSTER.findall(line)} - {"+0", "-0"}
    # A log of figures may have dashes and noughts too, but never a plus by itself.
    has_plus = any(1 in map(sign_value, _SIGN.findall(cluster)) for cluster in clusters)
    if not has_plus and re.search("[1-9]", text):
        return text
    seen: list[int] = []
    written = []
    for number, (line, remark) in enumerate(lines, start=1):
        if re.fullmatch(r"\s*-{6,}\s*", line):
            raise InputError(
                f"line {number}: are these dashes minuses? Space them out, or put # before them."
            )
        is_table_rule = re.fullmatch(r"[|:\s-]*", line) and re.search(r"\| ?:?---", line)  # as in Markdown
        if is_table_rule or (not seen and _is_title(line)):
            written.append(line + remark)
        else:
            written.append(_replace_signs_in_line(number, line, dice, seen, skipped) + remark)
    if len(seen) >= _FEWEST_FOR_A_BLANK and 0 not in seen:
        raise InputError(
            "it has no blanks. If empty cells, lines or spaces stand for them, write 0 for each."
        )
    return "\n".join(written)


def _split_off_remark(line: str) -> tuple[str, str]:
    """Return a line up to any # or //, and the rest of it."""
    before, *remark = re.split(r"(?=#|//)", line, maxsplit=1)
    return before, "".join(remark)


def _is_title(line: str) -> bool:
    """Whether a line could be a title or a header, in which B and Blank are names and not signs."""
    return bool(re.search(r"[^\W\d]", _CLUSTER.sub("", line))) and not re.search(r"[\d:+]", line)


def _replace_signs_in_line(number: int, line: str, dice: int, seen: list[int], skipped: Skipped) -> str:
    """Write each throw of `dice` signs on line `number` as its total, and add each sign to `seen`."""

    def figures(run: re.Match[str]) -> str:
        """Return one run of signs as the totals of its throws."""
        if _PROSE_DASH.match(line, run.start()):
            return run[0]
        total = run["total"] or ""
        values = _sign_values(shown := run[0].removesuffix(total))
        if len(values) == dice + 1 > 2 and shown.endswith("0") and not (total or sum(values)):
            values, total = values[:-1], "0"  # a total of nought, beside its signs
        seen.extend(values)
        if len(values) == 1 and (dice == 1 or not values[0]):
            return f"{values[0]}{total}"
        if len(values) % dice:
            raise InputError(
                f"line {number}: a throw has {dice} signs, and this has {len(values)}. "
                "Write 0 for a blank, or use <<die dF>> to count each sign as a roll."
            )
        if total and (len(values) == dice or "=" in total):
            skipped.add(number, total, "in a total")
            total = ""
        gap = next((mark for mark in "\t;|," if mark in shown), " ")
        return gap.join(str(sum(values[at : at + dice])) for at in range(0, len(values), dice)) + total

    return _RUN.sub(figures, line)


def _without_rerolls(text: str, skipped: Skipped) -> str:
    """Take out the re-rolls, since people seldom write down every one."""
    lines = text.split("\n")
    for index, line in enumerate(lines):
        if (count := len(_REROLL.findall(line))) and not line.lstrip().startswith(("#", "//")):
            rest = _REROLL.sub("", line)
            skipped.add_count(index + 1, count, "for a re-roll")
            if count == 1 and len(re.findall(r"\d+", rest)) == 1 and re.search(r"[,;|\t:.)]", rest):
                skipped.add(index + 1, rest, "beside a re-roll")  # its count, or the throw's number
                rest = ""
            lines[index] = rest
    return "\n".join(lines)


def _with_decimal_points(text: str, thrown: Thrown) -> str:
    """Write `0,5` as `0.5`, if all such figures are on the die and none is in a row of commas."""
    sizes = {abs(value) for value in thrown.faces}
    for figure in set(re.findall(r"\d[\d,]*,\d+", text)):
        if figure.count(",") > 1 or number_in(figure) not in sizes:
            return text
    return re.sub(r"(?<=\d),(?=\d)", ".", text)
