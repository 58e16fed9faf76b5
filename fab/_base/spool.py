"""A list that can outgrow memory."""

import os
import pickle
import tempfile
from collections.abc import Iterable, Sequence
from typing import IO, Any, TypeVar
from weakref import finalize

Item = TypeVar("Item")

_KEPT_IN_MEMORY = 12


class Spool(Sequence[Item]):
    """Past the first few, items wait in a nameless scratch file, and each is loaded when it is read."""

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self._in_memory: list[Item] = []
        self._starts: list[int] = []
        self._scratch: IO[bytes]
        for item in items:
            self.append(item)

    def append(self, item: Item) -> None:
        """Add an item: in memory if it is among the first few, or else at the end of the scratch file."""
        if len(self._in_memory) < _KEPT_IN_MEMORY:
            self._in_memory.append(item)
            return
        if not self._starts:
            self._scratch = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the spool)
            finalize(self, self._scratch.close)
        self._starts.append(self._scratch.seek(0, os.SEEK_END))
        pickle.dump(item, self._scratch)

    def __len__(self) -> int:
        return len(self._in_memory) + len(self._starts)

    def __getitem__(self, index: Any) -> Any:
        place = range(len(self))[index]
        if place < _KEPT_IN_MEMORY:
            return self._in_memory[place]
        self._scratch.seek(self._starts[place - _KEPT_IN_MEMORY])
        return pickle.load(self._scratch)
