"""The English words by which a roll log says what its numbers are, each as `plain_name` spells it."""

import re

FACE_NAMES = ("face", "value", "side", "pips")
RESULT_NAMES = (*FACE_NAMES, "result", "outcome", "score", "rolled")
VALUE_NAMES = (*RESULT_NAMES, "number", "roll")  # the last two may also number the throws
COUNT_NAMES = ("count", "frequency", "freq", "tally", "observed", "occurrence", "times")
SUM_NAMES = ("total", "sum")
TOTAL_NAMES = (*SUM_NAMES, "grand total", "subtotal", "mean", "average", "avg", "median", "expected")
THROW_NAMES = ("throw", "toss", "trial", "try", "attempt", "turn", "no", "#")
MODIFIER_NAMES = ("modifier", "mod", "bonus")
NOTE_NAMES = ("note", "comment", "remark", "date", "time", "timestamp", "share", "percent", "%")
DIE_NAMES = ("die", "dice", "set", "colour", "color")
PART_NAMES = ("die", "set", "session", "day", "week", "round", "game", "player", "table", "test", "batch")
OTHER_NUMBER_NAMES = (*TOTAL_NAMES, *MODIFIER_NAMES, *PART_NAMES, "id")  # neither rolls nor counts
FACT_NAMES = ("count", "n", "die", "dice", "side", "size", "date", "year", "seed", "min", "max", "p")


def plain_name(text: str) -> str:
    """Return one spelling for a heading: no letter case, plural, `die` in front or note in brackets."""
    name = " ".join(re.sub(r"\(.*?\)|[_:.\"'-]", " ", text[:100].casefold()).split())
    if re.fullmatch(r"(number of|no of|times|# of) \w+", name):
        return "count"
    name = re.sub(r"(?<=^die) (name|type|id)$|(?<=^dice) (name|type|id)$", "", name)
    name = re.sub(r"^(die|dice|d\d+) (?=[^\W\d])|^(face|roll) (?=value|result)", "", name)
    return name if name in ("times", "pips", "toss", "bonus") else name.removesuffix("s")
