"""A program as steps, before any control's words. Lengths are millimetres."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from fab._base.arrays import Floats
from fab._cam.feeds import Feeds
from fab._cam.tool import Tool


@dataclass(frozen=True, eq=False)
class Cut:
    """Cutting moves. Each run (n, 3) is cut without lifting, into a face that lies at the height `face`."""

    runs: Sequence[Floats]
    feeds: Feeds
    face: float = 0.0


@dataclass(frozen=True)
class Note:
    """A comment. `heading` is one of ours, and `text` may be anyone's."""

    heading: str
    text: str


@dataclass(frozen=True)
class Park:
    """Stops the spindle, rises to `height`, and moves back to `y`."""

    height: float
    y: float


@dataclass(frozen=True)
class Pause:
    """Shows the note, and waits for the operator."""

    note: Note


@dataclass(frozen=True)
class Change:
    """A change to tool `number`. The spindle is parked at `height` by then, unless it is the first tool."""

    number: int
    tool: Tool
    height: float
    is_first: bool = False


@dataclass(frozen=True)
class Probe:
    """Finds Z0 through a plate on the face at x, y, coming down from `height`."""

    x: float
    y: float
    plate: float
    height: float


@dataclass(frozen=True)
class Rotate:
    """At `height`, turns each named axis to its angle."""

    angles: tuple[tuple[str, float], ...]
    height: float


Step: TypeAlias = Cut | Note | Park | Pause | Change | Probe | Rotate
