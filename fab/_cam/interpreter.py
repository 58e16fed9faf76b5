"""Reads a program's text back into moves, as a control would, and refuses any word that it does not know."""

import cmath
import math
import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from fab._base.arrays import Floats, Ints
from fab._base.errors import InputError

RAPID_RATE = 1000.0  # mm/min, and degrees a minute for a rotary axis; assumed for the estimate of time

_WORD = re.compile(r"([A-Z])(-?\d+\.?\d*)")
_CUE = re.compile(r"(?i)\((?:MSG, )?(?:Tool (\d)|(Turn))\b")
_LETTERS = frozenset("GMXYZABCIJFSPTHLO")
_NEEDED = {17, 40, 54, 80, 90, 94}  # G codes that choose the modes assumed here
_HARMLESS = {43, 49, 61, 64}
_HOME = "G91 G28 Z0."
_SAG = 0.0005  # mm between an arc and the chords that stand for it
_ARC_MISMATCH = 0.005  # mm between an arc's two radii, at which GRBL stops


@dataclass(frozen=True, eq=False)
class Moves:
    """Straight moves (n, 2, 3) with their feeds, which are zero for a rapid. An arc is several.

    Each move is made in one of `settings`: a tool's number, how often the die has been turned by hand, and
    the angles A, B and C. `stops` are the heights at which it pauses, changes tool or turns an axis.
    """

    ends: Floats
    feeds: Floats
    setting: Ints
    settings: list[tuple[int, int, float, float, float]]
    stops: list[float]
    blocks: int
    idle: float  # minutes

    @property
    def minutes(self) -> float:
        """At the programmed feeds, with no allowance for acceleration, or for the time of a pause."""
        lengths = np.linalg.norm(self.ends[:, 1] - self.ends[:, 0], axis=1)
        return float((lengths / np.where(self.feeds > 0, self.feeds, RAPID_RATE)).sum()) + self.idle


def unsafe(fault: str) -> InputError:
    return InputError(
        f"in simulation the program {fault}, so nothing was written. Change the size or the tool a little, "
        "or use another font or simpler artwork."
    )


def read_moves(program: str) -> Moves:
    """The tool may start anywhere, so moves count from when all three axes are known."""
    control = _Control()
    for line in program.splitlines():
        if line.startswith("("):
            control.cue(line)
        elif line == _HOME:
            control.go_home()
        else:
            control.run(*_words(line))
    rows = np.array(control.rows).reshape(-1, 5)
    ends = np.stack([rows[:-1, :3], rows[1:, :3]], axis=1)
    known = np.isfinite(ends).all(axis=(1, 2))
    feeds, setting = rows[1:][known, 3:].T
    return Moves(
        ends[known],
        feeds,
        setting.astype(np.int64),
        list(control.settings),
        control.stops,
        control.blocks,
        control.idle,
    )


@lru_cache(maxsize=4096)
def _words(line: str) -> tuple[dict[str, float], list[float]]:
    """Each letter's number, and the G codes. Every level repeats the lines of the one above."""
    words = _WORD.findall(line)
    given = {letter: float(number) for letter, number in words}
    if unknown := given.keys() - _LETTERS:
        raise unsafe(f"uses {min(unknown)}, which is not simulated")
    return given, [float(number) for letter, number in words if letter == "G"]


class _Control:
    def __init__(self) -> None:
        self.rows: list[tuple[float, ...]] = []
        self.settings: dict[tuple[int, int, float, float, float], int] = {}
        self.stops: list[float] = []
        self.blocks, self.idle = 0, 0.0
        self._at, self._angles = [math.nan] * 3, [0.0] * 3
        self._modes: set[float] = set()
        self._unit, self._motion, self._feed, self._turning = math.nan, 0.0, 0.0, False
        self._tool, self._turns, self._called, self._is_to_turn = 1, 0, 0, False

    def cue(self, comment: str) -> None:
        """What the operator is asked to do at the next pause."""
        if cue := _CUE.match(comment):
            self._is_to_turn |= bool(cue[2])
            self._called = int(cue[1] or self._called)
            self._tool = self._tool if self.rows or cue[2] else self._called

    def go_home(self) -> None:
        self._at[2] = math.inf
        self._modes.discard(90)
        self.rows.append((*self._at, 0, 0))

    def run(self, given: dict[str, float], codes: list[float]) -> None:
        for code in codes:
            self._choose(code)
        self._feed = given["F"] * self._unit if "F" in given else self._feed
        if "M" in given:
            self._switch(given["M"], given)
        if 4 in codes:
            self.idle += given.get("P", given.get("X", 0)) / 60
        elif 10 in codes:
            self._touch(given["Z"] * self._unit)
        elif 38.2 in codes:
            self._stop()
        elif not given.keys().isdisjoint("ABC"):
            self._rotate(given)
        elif not given.keys().isdisjoint("XYZ"):
            self._move(given)

    def _choose(self, code: float) -> None:
        if code in (0, 1, 2, 3):
            self._motion = code
        elif code in (20, 21):
            self._unit = 25.4 if code == 20 else 1.0
        elif code in _NEEDED:
            self._modes.add(code)
        elif code not in _HARMLESS and code not in (4, 10, 38.2):
            raise unsafe(f"uses G{code:g}, which is not simulated")

    def _switch(self, code: float, given: dict[str, float]) -> None:
        if code in (0, 6):
            self._stop()
            self.stops.append(self._at[2])
            self._tool = int(given["T"]) if code == 6 else self._called or self._tool
            self._turns, self._is_to_turn = self._turns + (self._is_to_turn and not code), False
        elif code in (2, 3, 5, 30):
            self._turning = code == 3
        else:
            raise unsafe(f"uses M{code:g}, which is not simulated")

    def _stop(self) -> None:
        if self._turning:
            raise unsafe("pauses, probes or changes tool with the spindle running")

    def _touch(self, height: float) -> None:
        self.idle += abs(self._at[2] - height) / self._feed
        self._at[2] = height
        self.rows.append((math.nan,) * 5)

    def _rotate(self, given: dict[str, float]) -> None:
        angles = [given.get(axis, old) for axis, old in zip("ABC", self._angles, strict=True)]
        self.idle += max(abs(new - old) for new, old in zip(angles, self._angles, strict=True)) / RAPID_RATE
        self.stops.append(self._at[2])
        self._angles, self.blocks = angles, self.blocks + 1

    def _move(self, given: dict[str, float]) -> None:
        start, unit = self._at, self._unit
        end = start.copy()
        for place, axis in enumerate("XYZ"):
            if axis in given:
                end[place] = given[axis] * unit
        if (
            self._modes != _NEEDED
            or math.isnan(unit)
            or (self._motion and not (self._turning and self._feed > 0))
        ):
            raise unsafe("moves before its modes, its feed and the spindle are set")
        if not end[2] > 0 and not math.isfinite(sum(start)):
            raise unsafe("moves before it has lifted clear of the face")
        a, b, c = self._angles
        rest = (
            self._feed * bool(self._motion),
            self.settings.setdefault((self._tool, self._turns, a, b, c), len(self.settings)),
        )
        if self._motion > 1:
            reach = complex(given.get("I", 0), given.get("J", 0)) * unit
            self.rows += [(*point, *rest) for point in _along_arc(start, end, reach, self._motion == 3)]
        self.rows.append((*end, *rest))
        self._at, self.blocks = end, self.blocks + 1


def _along_arc(
    start: list[float], end: list[float], reach: complex, anticlockwise: bool
) -> list[tuple[float, float, float]]:
    """The points between its ends."""
    centre = complex(*start[:2]) + reach
    last = complex(*end[:2]) - centre
    if abs(abs(last) - abs(reach)) > _ARC_MISMATCH or not reach:
        raise unsafe(f"has an arc whose ends miss their circle, at X{end[0]:.3f} Y{end[1]:.3f}")
    way = 1 if anticlockwise else -1
    sweep = way * cmath.phase(-last / reach) % math.tau or math.tau
    chords = math.ceil(sweep * math.sqrt(abs(reach) / (8 * _SAG)))
    turn, rise, points = cmath.exp(1j * way * sweep / chords), (end[2] - start[2]) / chords, []
    for step in range(1, chords):
        reach *= turn
        points.append((centre.real - reach.real, centre.imag - reach.imag, start[2] + rise * step))
    return points
