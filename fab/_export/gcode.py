"""A program's steps in the words of one control: absolute moves, with arcs where the path is round."""

import math
import string
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import assert_never

import numpy as np

from fab._base.arrays import Floats
from fab._cam.feeds import Feeds
from fab._cam.posts import Post
from fab._cam.program import SHORTER_TOOL, Change, Cut, Note, Park, Pause, Probe, Rotate, Step
from fab._outline.arcs import Arcs, fit_arcs

_APPROACH = 0.3  # mm above the face, where a descent slows from rapid to feed
_ARC_TOLERANCE = 0.004  # mm
_BLEND = 0.001  # mm by which a control may round a corner
_PROBE_FEEDS, _PROBE_BACK = (100, 20), 1.0  # mm/min, quick and then true; mm between the two
_COMMENT_WIDTH = 68  # GRBL's line buffer holds 80 characters
# Brackets end a comment. GRBL acts on ! ? ~ and on every byte past ASCII, even inside one.
_PLAIN = frozenset(string.ascii_letters + string.digits + " .,:+-/=_")


def gcode_text(
    notes: Sequence[Note], steps: Sequence[Step], post: Post, *, inches: bool = False, place: int = 0
) -> str:
    """Return a program for the control `post`, headed by the `notes`.

    `place` counts the die's programs from 0, for a control that stores them by number.
    """
    writer = _Writer(post, inches)
    lines = [
        *post.opening.format(number=1001 + place).split(";"),
        *map(writer.comment, notes),
        "G20" if inches else "G21",
        "G17 G90 G94",
        post.modes.format(blend=f"{_BLEND / writer.unit:.5f}".rstrip("0")),
        *(line for step in steps for line in writer.lines(step)),
        "M5",
        *writer.go_home(),
        *post.end.split(";"),
    ]
    return "\n".join([*filter(None, lines), ""])


class _Writer:
    """Writes one program's steps, and keeps track of the spindle and of where the tool waits."""

    def __init__(self, post: Post, inches: bool) -> None:
        self._post, self.unit = post, 25.4 if inches else 1.0
        self._digits, self._feed_digits = (post.inch_digits, 2) if inches else (3, 0)
        self._speed = 0.0  # rpm
        self._is_high = False  # whether the tool is at the parking height or above
        self._is_home = False  # whether Z is at the machine's own home
        self._to_park = ""  # the move to where the tool last parked
        self._with_length: list[str] = []  # the lines that bring the loaded tool to the parking height

    def lines(self, step: Step) -> Iterator[str]:
        """Yield the lines of one step. Some may be empty."""
        post = self._post
        match step:
            case Cut():
                yield from self._cut(step)
            case Note():
                yield self.comment(step)
            case Park(height, x, y):
                self._to_park = f"G0 X{self._length(x)} Y{self._length(y)}"
                if not self._is_home:
                    yield f"G0 Z{self._length(height)}"
                yield from ("M5", self._to_park)
                self._speed, self._is_high = 0, True
            case Pause(notes):
                yield from (*(self.comment(note, post.prompt) for note in notes), "M0")
            case Change(number, height):
                self._with_length = post.length.format(n=number, z=self._length(height)).split(";")
                yield from (*self.go_home(), *post.change.format(n=number).split(";"))
                if not post.home:  # M6 may have gone elsewhere, so it comes back before Z moves
                    yield from (self._to_park, *self._with_length)
                self._is_high = True
            case Probe():
                yield from self._probe(step)
            case Rotate(angles, height):
                yield from self.go_home() if post.home else [f"G0 Z{self._length(height)}"]
                yield " ".join(["G0", *(f"{axis}{_number(angle, 3)}" for axis, angle in angles)])
                self._is_high = True
            case unknown:
                assert_never(unknown)

    def go_home(self) -> Iterator[str]:
        """Yield the lines that send Z home, if the control has a home and Z is not there already."""
        if self._post.home and not self._is_home:
            self._is_home = True
            yield from self._post.home.split(";")

    def comment(self, note: Note, prompt: str = "") -> str:
        """Return a note as a comment. Its heading keeps LinuxCNC from taking it for a command like MSG."""
        spelt = "".join(
            letter if letter in _PLAIN else f"U+{ord(letter):04X}" for letter in " ".join(note.text.split())
        )
        line = f"{prompt}{note.heading}: {spelt}"
        line = line if len(line) <= _COMMENT_WIDTH else line[: _COMMENT_WIDTH - 3] + "..."
        # In the ISO code that such controls read, a colon starts a new program.
        return f"({line.upper().replace(':', ' -') if self._post.is_upper_case else line})"

    def _probe(self, step: Probe) -> Iterator[str]:
        """Yield the lines that probe through a touch plate, quickly and then slowly, and set Z0."""
        # For each touch: how far past the plate's top it may go, and the height to which it then lifts.
        ends = (SHORTER_TOOL, step.plate + _PROBE_BACK), (_PROBE_BACK, step.height)
        for feed, (past, back) in zip(_PROBE_FEEDS, ends, strict=True):
            yield f"G38.2 Z{self._length(step.plate - past)} F{self._feed(feed)}"
            yield f"G10 L20 P1 Z{self._length(step.plate)}"
            yield f"G0 Z{self._length(back)}"

    def _cut(self, step: Cut) -> Iterator[str]:
        """Yield the lines that start the spindle if need be, and cut each run from the safe height."""
        lift = f"G0 Z{self._length(step.face + step.feeds.safe_height)}"
        if not self._is_high:  # else it crosses up there, clear of clamps, and then comes straight down
            yield lift
        if not step.runs:
            return
        self._is_high = False
        if self._speed != step.feeds.spindle:
            yield from (f"M3 S{step.feeds.spindle:.0f}", self._post.dwell)
            self._speed = step.feeds.spindle
        paths = [self._distinct(np.vstack([[*run[0, :2], step.face + _APPROACH], run])) for run in step.runs]
        for path, arcs in zip(paths, self._fitted(paths), strict=True):
            x, y, _ = path[0]
            yield f"G0 X{self._length(x)} Y{self._length(y)}"
            if self._is_home:  # only now that it is over the work
                yield from self._with_length
                self._is_home = False
            yield f"G0 Z{self._length(step.face + _APPROACH)}"
            yield from self._moves(path, arcs, step.feeds)
            yield lift

    def _rounded(self, points: Floats) -> Floats:
        """Return points in mm as the program gives them, in its own unit."""
        return np.round(points / self.unit, self._digits)

    def _distinct(self, points: Floats) -> Floats:
        """Return the points (n, 3), less any that the program could not tell from the one before."""
        return points.compress(np.append(True, np.diff(self._rounded(points), axis=0).any(axis=1)), axis=0)

    def _fitted(self, paths: Sequence[Floats]) -> Iterator[Arcs]:
        """Yield the lines and level arcs of each path (n, 3). To fit all at once is several times faster."""
        points, ends = np.concatenate(paths), np.cumsum([len(path) for path in paths])
        is_straight = np.diff(self._rounded(points[:, 2])) != 0
        is_straight[ends[:-1] - 1] = True
        is_fixed = np.append(is_straight, True) | np.append(True, is_straight)
        corners, centres, turns = fit_arcs(points, _ARC_TOLERANCE, is_fixed)
        for first, last in pairwise([0, *np.searchsorted(corners, ends)]):
            pieces = slice(first, last - 1)
            yield Arcs(corners[first:last] - corners[first], centres[pieces], turns[pieces])

    def _moves(self, points: Floats, arcs: Arcs, feeds: Feeds) -> Iterator[str]:
        """Yield the `arcs` through `points` (n, 3) in mm. None sinks faster than the plunge feed."""
        corners, centres, turns = arcs
        at, *ends = self._rounded(points[corners]).tolist()
        last_feed, usual_feed = "", self._feed(feeds.feed)
        for end, centre, turn in zip(ends, (centres / self.unit).tolist(), turns.tolist(), strict=True):
            words = [
                f"{axis}{_number(new, self._digits)}"
                for axis, old, new in zip("XYZ", at, end, strict=True)
                if new != old or (turn and axis != "Z")
            ]
            if turn:
                reach = _equally_far(centre, complex(*at[:2]), complex(*end[:2])) - complex(*at[:2])
                words += [f"I{_number(reach.real, self._digits)}", f"J{_number(reach.imag, self._digits)}"]
            drop, feed = at[2] - end[2], usual_feed
            if drop > 0 and (slowed := feeds.plunge * math.dist(at, end) / drop) < feeds.feed:
                feed = self._feed(slowed)
            if feed != last_feed:
                words.append(f"F{feed}")
            at, last_feed = end, feed
            yield " ".join(["G3" if turn > 0 else "G2" if turn else "G1", *words])

    def _length(self, millimetres: float) -> str:
        """Return a length as the program's text, in its own unit: millimetres or inches."""
        return _number(millimetres / self.unit, self._digits)

    def _feed(self, rate: float) -> str:
        """Return a feed in mm/min as the program's number, rounded down."""
        scale = 10**self._feed_digits
        return _number(max(math.floor(rate / self.unit * scale + 1e-6), 1) / scale, 2)


def _equally_far(centre: complex, start: complex, end: complex) -> complex:
    """Return `centre` moved until it is equally far from an arc's rounded ends, as controls demand."""
    along = (end - start) / abs(end - start)
    return centre - along * ((centre - (start + end) / 2) / along).real


@lru_cache(maxsize=4096)
def _number(value: float, digits: int) -> str:
    """Return a number as text, always with its point: without one, some controls count in thousandths."""
    return f"{value:z.{digits}f}".rstrip("0")
