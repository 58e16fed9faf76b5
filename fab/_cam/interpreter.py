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
_PROMPT = re.compile(r"(?i)\((?:MSG, )?(?:Tool (\d)|(Turn|Length))\b")
_LETTERS = frozenset("GMXYZABCIJFSPTHLO")
_NEEDED_MODES = {17, 40, 54, 80, 90, 94}  # G codes that choose the modes assumed here
_HARMLESS = {49, 61, 64, 91.1}
_DWELL, _SET_Z, _PROBE, _APPLY_LENGTH = 4, 10, 38.2, 43
_HOME = "G91 G28 Z0."
_SAG = 0.0005  # mm between an arc and the chords that stand for it
_ARC_MISMATCH = 0.005  # mm between an arc's two radii, at which GRBL stops


@dataclass(frozen=True, eq=False)
class Moves:
    """Straight moves (n, 2, 3) with their feeds, which are zero for a rapid. An arc is several.

    Move i is made in `settings[setting[i]]`: a tool's number, how often the die has been turned by hand, and
    the angles A, B and C. `stops` are the heights at which it pauses, changes tool or turns an axis.
    `reach` (2, 3) is the least and the greatest X, Y and Z that it asks for, or NaN if it asks for none.
    """

    ends: Floats
    feeds: Floats
    setting: Ints
    settings: list[tuple[int, int, float, float, float]]
    stops: list[float]
    reach: Floats
    blocks: int  # lines that move an axis
    idle: float  # minutes of dwelling, probing and turning

    @property
    def minutes(self) -> float:
        """The running time at the programmed feeds, with no allowance for acceleration or for pauses."""
        lengths = np.linalg.norm(self.ends[:, 1] - self.ends[:, 0], axis=1)
        return float((lengths / np.where(self.feeds > 0, self.feeds, RAPID_RATE)).sum()) + self.idle


def unsafe(fault: str) -> InputError:
    """Return the error for a program that fails simulation. `fault` follows the words "the program"."""
    return InputError(
        f"in simulation the program {fault}, so nothing was written. Change the size or the tool a little, "
        "or use another font or simpler artwork."
    )


def read_moves(program: str) -> Moves:
    """Return the moves that a program makes. They count from when X, Y and Z are all known."""
    control = _Control()
    for line in program.splitlines():
        if line.startswith("("):
            control.read_comment(line)
        elif line == _HOME:
            control.go_home()
        else:
            control.run(*_parse_line(line))
    rows = np.array(control.rows).reshape(-1, 5)
    ends = np.stack([rows[:-1, :3], rows[1:, :3]], axis=1)
    known = np.isfinite(ends).all(axis=(1, 2))
    feeds, setting = rows[1:][known, 3:].T
    places = np.vstack([np.where(np.isfinite(rows[:, :3]), rows[:, :3], np.nan), [np.nan] * 3])
    reach = np.array([np.fmin.reduce(places), np.fmax.reduce(places)])
    return Moves(
        ends=ends[known],
        feeds=feeds,
        setting=setting.astype(np.int64),
        settings=list(control.settings),
        stops=control.stops,
        reach=reach,
        blocks=control.blocks,
        idle=control.idle,
    )


@lru_cache(maxsize=4096)
def _parse_line(line: str) -> tuple[dict[str, float], list[float]]:
    """Return each letter's number, and all the G codes. It is cached because each level repeats lines."""
    words = _WORD.findall(line)
    given = {letter: float(number) for letter, number in words}
    if unknown := given.keys() - _LETTERS:
        raise unsafe(f"uses {min(unknown)}, which is not simulated")
    return given, [float(number) for letter, number in words if letter == "G"]


class _Control:
    """A machine's state as a program runs. Each of `rows` is a place that the tool goes to: x, y and z in mm,
    the feed, and the index of one of `settings`. A place that is not known is not finite.
    """

    def __init__(self) -> None:
        self.rows: list[tuple[float, ...]] = []
        self.settings: dict[tuple[int, int, float, float, float], int] = {}
        self.stops: list[float] = []
        self.blocks, self.idle = 0, 0.0
        self._at, self._angles = [math.nan] * 3, [0.0] * 3
        self._modes: set[float] = set()
        self._unit, self._motion, self._feed, self._is_spinning = math.nan, 0.0, 0.0, False
        self._tool, self._hand_turns, self._next_tool = 1, 0, 0
        self._asked: set[str] = set()  # of the operator, at the next pause
        self._is_fanuc = False
        self._length_from: float | None = None  # the G code that must find the new tool's length

    def read_comment(self, comment: str) -> None:
        """Note whether a comment asks the operator to change the tool, match its length or turn the die."""
        if prompt := _PROMPT.match(comment):
            tool, task = prompt.groups()
            if self.rows:  # before that, tool 1 is in the spindle whatever a comment says
                self._asked.add("tool" if tool else task.lower())
                self._next_tool = int(tool or self._next_tool)

    def go_home(self) -> None:
        """Send Z to its home, at a height that is not known. This also leaves absolute mode.

        X and Y count as unknown too, since a change of tool may move them.
        """
        self._at = [math.nan, math.nan, math.inf]
        self._modes.discard(90)
        self.rows.append((*self._at, 0, 0))

    def run(self, given: dict[str, float], codes: list[float]) -> None:
        """Carry out one line, given the number after each letter and all its G codes."""
        for code in codes:
            self._set_mode(code)
        self._feed = given["F"] * self._unit if "F" in given else self._feed
        self._is_fanuc |= "O" in given
        if "M" in given:
            self._run_m_code(given["M"], given)
        if self._length_from in codes:
            self._length_from = None
        if _DWELL in codes:
            if "P" not in given:
                raise unsafe("dwells without P, which not every control takes")
            self.idle += given["P"] / (60_000 if self._is_fanuc else 60)
        elif _SET_Z in codes:
            self._set_z(given["Z"] * self._unit)
        elif _PROBE in codes:
            self._check_spindle_is_off()
            self.rows.append((math.nan, math.nan, given["Z"] * self._unit, 0, 0))
        elif not given.keys().isdisjoint("ABC"):
            self._rotate(given)
        elif not given.keys().isdisjoint("XYZ"):
            self._move(given)

    def _set_mode(self, code: float) -> None:
        """Apply a G code that sets the kind of move, the unit or another mode. Refuse an unknown one."""
        if code in (0, 1, 2, 3):
            self._motion = code
        elif code in (20, 21):
            self._unit = 25.4 if code == 20 else 1.0
        elif code in _NEEDED_MODES:
            self._modes.add(code)
        elif code not in _HARMLESS and code not in (_DWELL, _SET_Z, _PROBE, _APPLY_LENGTH):
            raise unsafe(f"uses G{code:g}, which is not simulated")

    def _run_m_code(self, code: float, given: dict[str, float]) -> None:
        """Pause (M0), change the tool (M6), start the spindle (M3) or stop it (M5, and M2 or M30 to end)."""
        if code in (0, 6):
            self._check_spindle_is_off()
            self.stops.append(self._at[2])
            if code == 6:
                self._tool, self._length_from = int(given["T"]), _APPLY_LENGTH
            elif "tool" in self._asked:
                self._tool = self._next_tool
                self._length_from = None if "length" in self._asked else _PROBE
            if code == 0 and "turn" in self._asked:
                self._hand_turns += 1
            self._asked.clear()
        elif code in (2, 3, 5, 30):
            self._is_spinning = code == 3
        else:
            raise unsafe(f"uses M{code:g}, which is not simulated")

    def _check_spindle_is_off(self) -> None:
        if self._is_spinning:
            raise unsafe("pauses, probes or changes tool with the spindle running")

    def _set_z(self, height: float) -> None:
        """Take the place where a probe has stopped to be at `height`, and count the time that it took."""
        self.idle += abs(self._at[2] - height) / self._feed
        self._at[2] = height

    def _rotate(self, given: dict[str, float]) -> None:
        """Turn the rotary axes to the A, B and C given, and record the tool's height meanwhile."""
        if self._is_fanuc and self._at[2] != math.inf:
            raise unsafe("turns the table before the tool has gone home")
        angles = [given.get(axis, old) for axis, old in zip("ABC", self._angles, strict=True)]
        self.idle += max(abs(new - old) for new, old in zip(angles, self._angles, strict=True)) / RAPID_RATE
        self.stops.append(self._at[2])
        self._angles, self.blocks = angles, self.blocks + 1

    def _move(self, given: dict[str, float]) -> None:
        """Make one rapid, straight or circular move to the X, Y and Z given, and record its points."""
        start, unit = self._at, self._unit
        end = [given[axis] * unit if axis in given else start[place] for place, axis in enumerate("XYZ")]
        can_cut = self._is_spinning and self._feed > 0
        if self._modes != _NEEDED_MODES or math.isnan(unit) or (self._motion and not can_cut):
            raise unsafe("moves before its modes, its feed and the spindle are set")
        if not end[2] > 0 and not math.isfinite(sum(start)):
            raise unsafe("moves before it has lifted clear of the face")
        if self._length_from == _PROBE or (self._length_from and "Z" in given):
            raise unsafe("moves a new tool before its length is known")
        if start[2] == math.inf and "Z" in given and math.isnan(start[0] + start[1]):
            raise unsafe("comes down from home before it is over the work")
        a, b, c = self._angles
        setting = self.settings.setdefault((self._tool, self._hand_turns, a, b, c), len(self.settings))
        feed = self._feed if self._motion else 0.0
        if self._motion > 1:
            to_centre = complex(given.get("I", 0), given.get("J", 0)) * unit
            points = _arc_points(start, end, to_centre, anticlockwise=self._motion == 3)
            self.rows += [(*point, feed, setting) for point in points]
        self.rows.append((*end, feed, setting))
        self._at, self.blocks = end, self.blocks + 1


def _arc_points(
    start: list[float], end: list[float], to_centre: complex, anticlockwise: bool
) -> list[tuple[float, float, float]]:
    """Return the points of an arc between its ends. `to_centre` is I + iJ, from its start to its centre."""
    centre = complex(*start[:2]) + to_centre
    last = complex(*end[:2]) - centre
    if abs(abs(last) - abs(to_centre)) > _ARC_MISMATCH or not to_centre:
        raise unsafe(f"has an arc whose ends miss their circle, at X{end[0]:.3f} Y{end[1]:.3f}")
    way = 1 if anticlockwise else -1
    sweep = way * cmath.phase(-last / to_centre) % math.tau or math.tau
    chords = math.ceil(sweep * math.sqrt(abs(to_centre) / (8 * _SAG)))
    turn, rise, points = cmath.exp(1j * way * sweep / chords), (end[2] - start[2]) / chords, []
    for step in range(1, chords):
        to_centre *= turn
        points.append((centre.real - to_centre.real, centre.imag - to_centre.imag, start[2] + rise * step))
    return points
