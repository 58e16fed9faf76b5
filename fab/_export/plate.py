"""Lays models out in rows on as many build plates as they need."""

from math import ceil

import numpy as np

from fab._base.arrays import Vector, as_vector
from fab._base.errors import InputError
from fab._export.threemf import Model, Plate

_GAP = 5.0  # mm between models, and round the plate's edge


class Plates:
    """Fills one plate after another, and holds only the models of the last."""

    def __init__(self, width: float, depth: float) -> None:
        self._width, self._depth = width, depth
        self._plate: dict[Model, list[Vector]] = {}
        self._x = self._y = self._row_end = _GAP
        self._needs = np.zeros(2)  # the least plate that would hold each model so far
        self._too_large = ""  # the name of the first model that had no room

    def add(self, model: Model) -> list[Plate]:
        """Place one copy of a model, and return the plate that is now full if it had to start another."""
        low, high = model.corners
        (left, front, bottom), (wide, deep, _) = low.tolist(), (high - low).tolist()
        self._needs = np.maximum(self._needs, (wide + 2 * _GAP, deep + 2 * _GAP))
        if any(self._needs > (self._width, self._depth)):
            self._too_large = self._too_large or model.name
            return []
        full = []
        if self._x + wide + _GAP > self._width:
            self._x, self._y = _GAP, self._row_end
        if self._y + deep + _GAP > self._depth:
            full, self._plate = [self.finish()], {}
            self._x = self._y = self._row_end = _GAP
        self._plate.setdefault(model, []).append((self._x - left, self._y - front, 0.0 - bottom))
        self._x, self._row_end = self._x + wide + _GAP, max(self._row_end, self._y + deep + _GAP)
        return full

    def finish(self) -> Plate:
        """Return the last plate, or refuse the set if any of its models was too large."""
        if self._too_large:
            enough = "x".join(str(ceil(need)) for need in self._needs)
            raise InputError(
                f"a plate of {self._width:g} x {self._depth:g} mm has no room for {self._too_large} and a "
                f"{_GAP:g} mm margin. The set needs <<plate {enough}>> or larger; or build each die "
                "on its own.",
                option="plate",
                remedies=[{"plate": enough}],
            )
        return _centred(self._plate, self._width, self._depth)


def stand_alone(model: Model, width: float, depth: float) -> Vector:
    """Return the move that stands one model in the middle of a plate of this size in mm."""
    return width / 2, depth / 2, 0.0 - float(model.corners[0, 2])


def overhangs(model: Model, width: float, depth: float) -> bool:
    """Return whether a model is wider or deeper than a plate of this size in mm."""
    return bool(any(np.ptp(model.corners, axis=0)[:2] > (width, depth)))


def _centred(plate: Plate, width: float, depth: float) -> Plate:
    """Return the models moved to the middle of the plate, so that no brim or skirt falls off the bed."""
    corners = np.concatenate([model.corners + move for model, moves in plate.items() for move in moves])
    x, y, _ = (corners.min(axis=0) + corners.max(axis=0)) / 2
    shift = np.array([width / 2 - x, depth / 2 - y, 0])
    return {model: [as_vector(shift + move) for move in moves] for model, moves in plate.items()}
