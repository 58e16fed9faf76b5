"""The record of the numbers in a roll log that were not taken as rolls."""

import re
from dataclasses import dataclass

TITLE = "in a title"


@dataclass(frozen=True)
class PassedOver:
    """So many numbers, on these lines, that were not taken as rolls."""

    reason: str
    count: int
    lines: tuple[int, ...]


class Skipped:
    """All text that is left out is added here. `titles` are the lines of titles that hold a bare number."""

    def __init__(self) -> None:
        self._lines: dict[str, list[int]] = {}
        self.titles: list[int] = []

    def add(self, line: int, text: str, reason: str, taken: int = 0) -> None:
        """Record the numbers in `text`, less so many as were `taken`."""
        if (count := len(re.findall(r"\d+(?:[.:/-]\d+)*", text)) - taken) > 0:
            self.add_count(line, count, reason)
        if reason == TITLE and re.search(r"(?<![^\s,;|\"])\d+(?![^\s,;|\"])", text):
            self.titles.append(line)

    def add_count(self, line: int, count: int, reason: str) -> None:
        """Record `count` numbers that were left out on `line`."""
        self._lines.setdefault(reason, []).extend([line] * count)

    def entries(self) -> tuple[PassedOver, ...]:
        """Return how many numbers were left out for each reason, and on which lines."""
        return tuple(
            PassedOver(reason, len(lines), tuple(sorted(set(lines)))) for reason, lines in self._lines.items()
        )
