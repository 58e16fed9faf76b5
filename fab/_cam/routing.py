"""Puts paths in order, and joins them wherever the tool can stay down."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats
from fab._cam.tool import StepDown, Tool
from fab._outline.contours import distances_along

_WORTH_STAYING_DOWN = 2.0  # mm; over a longer way it is quicker to lift
_SKIM = 0.1  # mm above the face, for a short hop at the cutting feed
_RAMP_SLOPE = 0.27  # about 15 degrees
_WORTH_A_RAMP = 0.02  # mm
_GRAZE = 0.002  # mm by which an offset's chords may already stray
_ENTRIES = 8  # points of a loop that are compared when choosing the nearest


class PathGroup(NamedTuple):
    """Paths (n, 3) of one level that may be cut in any order."""

    paths: list[Floats]
    level: StepDown


def route(groups: Iterable[PathGroup], pocket: BaseGeometry, tool: Tool) -> list[Floats]:
    """Return runs (n, 3) that cut every path, each without lifting. One piece of the pocket is finished,
    group by group, before the next.
    """
    pieces = shapely.STRtree(shapely.get_parts(pocket))
    by_piece: dict[int, list[PathGroup]] = {}
    for paths, level in filter(lambda group: group.paths, groups):
        owners = np.ravel(pieces.nearest(shapely.points([path[0, :2] for path in paths]))).tolist()
        for piece in dict.fromkeys(owners):
            piece_paths = [path for path, owner in zip(paths, owners, strict=True) if owner == piece]
            by_piece.setdefault(piece, []).append(PathGroup(piece_paths, level))
    return _joined([group for of_piece in by_piece.values() for group in of_piece], pocket, tool)


def _joined(groups: Iterable[PathGroup], pocket: BaseGeometry, tool: Tool) -> list[Floats]:
    """Return the groups' paths as runs (n, 3), entered by ramps, and joined where the tool can stay down."""
    walls = pocket.boundary
    shapely.prepare(walls)
    runs: list[list[Floats]] = []
    at = np.zeros(3)
    for paths, (above, _, _) in groups:
        for path in _nearest_first(paths, at):
            link = _link_move(at, path[0], walls, tool, above) if runs else None
            if link is None:
                runs.append([_ramp(path, -above), path])
            else:
                runs[-1] += [link, _ramp(path, min(link[-1, 2], -above)), path]
            at = path[-1]
    return [np.concatenate(run) for run in runs]


def _ramp(path: Floats, top: float) -> Floats:
    """Return moves (n, 3) from the height `top` down to the path's start, out along the path and back."""
    drop = top - path[0, 2]
    if drop < _WORTH_A_RAMP:
        return path[:0]
    along = distances_along(path[:, :2])
    reach = min(drop / _RAMP_SLOPE / 2, along[-1])
    if reach < drop / 2:  # too short to be gentler than a plunge
        return path[:0]
    stops = np.append(along[along < reach], reach)
    out = np.column_stack([np.interp(stops, along, part) for part in path.T])
    ramp = np.concatenate([out, out[-2::-1]])
    gone = np.concatenate([stops, 2 * reach - stops[-2::-1]]) / (2 * reach)
    ramp[:, 2] = np.maximum(ramp[:, 2], top - drop * gone)
    return ramp


def _nearest_first(paths: list[Floats], at: Floats) -> Iterator[Floats]:
    """Yield the paths, each time the one that starts nearest to the tool, which is first `at`.

    At a fork the shortest branch goes first, and the tool backs out of it if it is a dead end.
    """
    if not paths:
        return
    paths = sorted(paths, key=_length)
    entries = np.array([_entry_points(path) for path in paths])

    def distances(point: Floats) -> Floats:
        """Return how far the point is from each path's nearest entry; infinite if that is cut already."""
        nearest: Floats = np.abs(entries - complex(*point[:2])).min(axis=1)
        return nearest

    for _ in paths:
        index = int(distances(at).argmin())
        entries[index] = np.inf
        path = _entered_near(paths[index], at)
        is_dead_end = distances(path[-1]).min() > 0 and distances(path[0]).min() == 0
        if is_dead_end and _length(path) < _WORTH_STAYING_DOWN / 2:
            path = np.concatenate([path, path[::-1]])
        at = path[-1]
        yield path


def _is_loop(path: Floats) -> bool:
    return len(path) > 2 and bool((path[0] == path[-1]).all())


def _length(path: Floats) -> float:
    return float(np.linalg.norm(np.diff(path, axis=0), axis=1).sum())


def _entry_points(path: Floats) -> Floats:
    """Return `_ENTRIES` places, as complex numbers, where the path may start: round a loop, or its ends."""
    spread = np.arange(_ENTRIES) * len(path) // _ENTRIES
    chosen = path[spread if _is_loop(path) else -(np.arange(_ENTRIES) % 2)]
    places: Floats = chosen[:, 0] + 1j * chosen[:, 1]
    return places


def _entered_near(path: Floats, at: Floats) -> Floats:
    """Return the path so that it starts near `at`. A loop keeps its direction, and a line may be reversed."""
    away = np.linalg.norm(path[:, :2] - at[:2], axis=1)
    if _is_loop(path):
        start = int(away.argmin())
        return np.concatenate([path[start:-1], path[: start + 1]])
    return path if away[0] <= away[-1] else path[::-1]


def _link_move(start: Floats, end: Floats, walls: BaseGeometry, tool: Tool, above: float) -> Floats | None:
    """Return the ends (2, 3) of a level move from one path to the next, or None if lifting is quicker.

    As the walls allow, it runs at the shallower of the two depths, at the depth `above`, or over the face.
    """
    level, length = max(start[2], end[2]), math.dist(start[:2], end[:2])
    if length >= _WORTH_STAYING_DOWN * (1 - 2 * level):  # the deeper it is, the longer the way back down
        return None
    line = shapely.LineString([start[:2], end[:2] + 1e-9])  # GEOS finds no distance to a line of no length
    for height in (level, max(level, -above)) if above > 0 else (level,):
        if not length or not shapely.dwithin(walls, line, max(tool.radius(-height) - _GRAZE, _GRAZE)):
            return np.array([[*start[:2], height], [*end[:2], height]])
    return np.array([[*start[:2], _SKIM], [*end[:2], _SKIM]]) if length < _WORTH_STAYING_DOWN / 2 else None
