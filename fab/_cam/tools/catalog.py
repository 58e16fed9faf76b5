"""Every kind of cutter by name."""

import re
from collections.abc import Callable

from fab._base.errors import InputError, suggest
from fab._cam.tools.ball import BallMill
from fab._cam.tools.endmill import EndMill
from fab._cam.tools.tool import Tool
from fab._cam.tools.vbit import VBit

_KINDS: dict[str, Callable[[str], Tool]] = {"vbit": VBit.of, "endmill": EndMill.of, "ball": BallMill.of}
ONE_TOOL = "Give the finishing one as <<tool>>, and an end mill that clears the floors first as <<rough>>."
_FORMS = "Write vbit:ANGLE or vbit:ANGLE:TIP, endmill:DIAMETER or ball:DIAMETER, such as vbit:30:0.2."


def parse_tool(given: object) -> Tool:
    """Read a tool as it is typed, such as vbit:30:0.2, or refuse it."""
    if re.search(r"[,;+ ]\s*[a-z -]{3,}:", str(given).lower().partition(":")[2]):
        raise InputError(f"'{given}' names two tools. {ONE_TOOL}")
    kind, _, size = (part.strip() for part in str(given).lower().partition(":"))
    kind = re.sub("[ _-]", "", kind)
    if kind not in _KINDS:
        raise InputError(f"unknown tool '{given}'. {suggest(kind, [*_KINDS, 'none'])} {_FORMS}")
    if not size:
        raise InputError(f"'{given}' lacks its size. {_FORMS}")
    return _KINDS[kind](size)
