"""A depth buffer in plain numpy, so that pictures need no GPU, display or compiler."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from fab._base.arrays import Floats, Ints, doubled_areas, expand

_INDEX_BITS = 28
_DEPTH_STEPS = 2.0**32
_BATCH = 30_000  # samples filled at once, which keeps the work inside the processor's cache


@dataclass(frozen=True, eq=False)
class Raster:
    """A depth buffer (rows, columns). Each sample packs its nearness above its triangle's number, so that one
    maximum settles both.
    """

    packed: Ints

    @property
    def triangles(self) -> NDArray[np.int32]:
        """The triangle seen at each sample; -1 where there is none."""
        numbers = np.empty(self.packed.shape, dtype=np.int32)
        np.bitwise_and(self.packed, 2**_INDEX_BITS - 1, out=numbers, casting="unsafe")
        numbers -= 1
        return numbers

    def nearness_at(self, rows: Ints, columns: Ints) -> Floats:
        """Return how near the surface is at these samples, from 0 to 1."""
        found = self.packed.take(rows * self.packed.shape[1] + columns, mode="clip")
        return np.asarray((found >> _INDEX_BITS) / _DEPTH_STEPS)


def rasterise(corners: Floats, width: int, height: int) -> Raster:
    """Return the depth buffer, `width` by `height` samples, of the triangles (T, 3, 3) that face the viewer.

    A corner is (column, row, nearness from 0 to 1), with rows running down. The sample of a cell
    lies at its middle.
    """
    normals = doubled_areas(corners)
    facing = np.flatnonzero(normals[:, 2] < -1e-9)
    corners, normals = corners[facing], normals[facing]
    owner, row, first, count = _spans(corners, width, height)

    # Nearness changes evenly along a span, so each has a packed key at its first sample, and a step.
    slope = -normals[:, :2] / normals[:, 2:]
    at_origin = corners[:, 0, 2] - (slope * (corners[:, 0, :2] - 0.5)).sum(axis=1)
    start = np.clip(at_origin[owner] + slope[owner, 0] * first + slope[owner, 1] * row, 0, 1)
    step = np.where(count > 1, slope[owner, 0], 0)
    keys = ((start * _DEPTH_STEPS).astype(np.int64) << _INDEX_BITS) + facing[owner] + 1
    key_steps = (step * _DEPTH_STEPS).astype(np.int64) << _INDEX_BITS
    places = row * width + first

    packed = np.zeros(width * height, dtype=np.int64)
    cuts = np.searchsorted(np.cumsum(count), np.arange(_BATCH, count.sum(), _BATCH))
    for low, high in pairwise([0, *cuts.tolist(), len(count)]):
        lengths, spans = count[low:high], slice(low, high)
        along = np.arange(lengths.sum()) - (np.cumsum(lengths) - lengths).repeat(lengths)
        values = keys[spans].repeat(lengths) + key_steps[spans].repeat(lengths) * along
        np.maximum.at(packed, places[spans].repeat(lengths) + along, values)
    return Raster(packed.reshape(height, width))


def _spans(corners: Floats, width: int, height: int) -> tuple[Ints, Ints, Ints, Ints]:
    """Return, for each row of samples in each triangle: its triangle, row, first column and length."""
    order = np.argsort(corners[:, :, 1], axis=1, kind="stable")
    x, y = (np.take_along_axis(corners[:, :, axis], order, axis=1).T for axis in (0, 1))
    top, bottom = (_first_sample(y[corner], height) for corner in (0, 2))
    owner, down = expand(bottom - top)
    row = top[owner] + down

    def crossing(upper: int, lower: int) -> Floats:
        """Return the column at which the edge between two corners crosses each row."""
        # Both triangles on an edge work it out from the same end, so no crack opens between them.
        slope = (x[lower] - x[upper]) / np.maximum(y[lower] - y[upper], 1e-30)
        columns: Floats = x[upper][owner] + slope[owner] * (row + 0.5 - y[upper][owner])
        return columns

    one = _first_sample(crossing(0, 2), width)
    other = _first_sample(np.where(row + 0.5 < y[1][owner], crossing(0, 1), crossing(1, 2)), width)
    filled = one != other
    return owner[filled], row[filled], np.minimum(one, other)[filled], np.abs(one - other)[filled]


def _first_sample(positions: Floats, limit: int) -> Ints:
    """Return the index of the first sample at or after each position, from 0 to `limit`."""
    return np.clip(np.ceil(positions - 0.5), 0, limit).astype(np.int64)
