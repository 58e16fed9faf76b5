"""Makers' own models as shapes. The engine reads them, so that none can stall or crash the server."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from fab._base.errors import InputError, wording_of
from fab._job.die_job import DieJob, shape_named
from fab._shapes.shape import Shape
from fab._studio.engine import Engine

_MAX_CACHED = 32

_FileVersion: TypeAlias = tuple[Path, int, int]


class ShapeNotLoaded(Exception):
    """The engine has not read this die's model yet."""

    def __init__(self, die: DieJob) -> None:
        self.die = die


class ModelShapes:
    """A cache of the shapes read from model files. Each method takes a die whose files are located."""

    def __init__(self) -> None:
        self._loaded: dict[_FileVersion, Shape | str] = {}  # a text says why the model is no shape

    def with_shape(self, die: DieJob) -> DieJob:
        """Return the die with the loaded shape in place of its model's path. Raises `ShapeNotLoaded`."""
        if not (version := _model_version(die)):
            return die
        if version not in self._loaded:
            raise ShapeNotLoaded(die)
        if isinstance(found := self._loaded[version], str):
            raise InputError(found, option="shape")
        return replace(die, entries={**die.entries, "shape": found})

    async def load(self, die: DieJob, engine: Engine, is_wanted: Callable[[], bool] = lambda: True) -> None:
        """Have the engine load the die's model, unless it has none or this version is already loaded."""
        if not (version := _model_version(die)) or version in self._loaded:
            return
        try:
            self._loaded[version] = await engine.ask(_load_shape, version[0], is_wanted=is_wanted)
        except InputError as error:
            self._loaded[version] = wording_of(error)
        if len(self._loaded) > _MAX_CACHED:
            del self._loaded[next(iter(self._loaded))]


def _model_version(die: DieJob) -> _FileVersion | None:
    """Return the path, time and size of the die's model file, or None if its shape is not a model."""
    if not isinstance(path := die.entries.get("shape"), Path):
        return None
    found = path.stat()
    return path, found.st_mtime_ns, found.st_size


def _load_shape(path: Path) -> Shape:
    """Read a model as a shape, and drop its recipe, by which the server would read the file again."""
    shape = shape_named(path)
    assert isinstance(shape, Shape)
    return replace(shape, recipe=None)
