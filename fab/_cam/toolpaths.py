"""Where each tool's tip goes, pass by pass."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats
from fab._base.errors import InputError
from fab._cam.cutting import cut_region
from fab._cam.feeds import Feeds
from fab._cam.machining import Machining
from fab._cam.routing import Stage, route
from fab._cam.tools.paths import at_depth, reachable
from fab._cam.tools.tool import Level, Tool
from fab._die.die import Face
from fab._die.regions import Dome, Region
from fab._outline.medial import medial_axis
from fab._outline.offsets import line_figure, offset
from fab._outline.outline import Outline
from fab._outline.skeleton import centre_lines

MAX_MOVES = 1_000_000  # on one face

_WALL_STOCK = 0.03  # mm that roughing leaves on an upright wall
_OVERLAP = 0.005  # mm by which finishing runs into what is roughed


def finishing_runs(drawn: Face, machining: Machining, tool: Tool, feeds: Feeds) -> list[Floats]:
    """Runs (n, 3) that are each cut without lifting, in order, in the face's frame."""
    runs, moves = [], 0.0
    for region in drawn.regions:
        outline, cut = region.outline, cut_region(region, machining)
        if cut.outline.polygon.is_empty:
            continue
        if isinstance(cut.profile, Dome):
            runs.append(np.array([[*cut.profile.centre, -cut.depth]]))
            continue
        levels = _levels(cut.depth, tool, feeds)
        widest = 0.0 if machining.single_line else medial_axis(outline).widest
        _check_moves(moves := moves + _moves(outline, widest, tool, levels))
        passes: Iterable[list[Floats]]
        if machining.single_line:
            passes = (at_depth(level.depth, centre_lines(outline)) for level in levels)
        else:
            passes = tool.passes(outline, levels)
        stages = _staged(passes, levels)
        if machining.rough:
            stages = _unroughed(stages, roughed(cut, tool, machining.rough), tool, cut.depth)
        runs += route(stages, cut.outline.polygon, tool)
    return runs


def roughing_runs(cut: Face, finisher: Tool, tool: Tool, feeds: Feeds) -> list[Floats]:
    runs, moves = [], 0.0
    for region in cut.regions:
        if not (area := roughed(region, finisher, tool)).polygon.is_empty:
            floor, levels = floor_of(region, finisher), _levels(region.depth, tool, feeds)
            _check_moves(moves := moves + _moves(floor, medial_axis(floor).widest, tool, levels))
            runs += route(_staged(tool.passes(floor, levels), levels), area.polygon, tool)
    return runs


def floor_of(cut: Region, finisher: Tool) -> Outline:
    """What roughing may clear, straight down to the pocket's depth."""
    wall = max(finisher.radius(cut.depth) - finisher.flat, _WALL_STOCK)
    return Outline.of_polygon(offset(cut.outline.polygon, -wall))


def roughed(cut: Region, finisher: Tool, tool: Tool) -> Outline:
    return reachable(floor_of(cut, finisher), tool.flat)


def _moves(outline: Outline, widest: float, tool: Tool, levels: list[Level]) -> float:
    return len(outline.points) * sum(
        1 + max(0, widest - tool.radius(level.depth)) / level.stepover for level in levels
    )


def _check_moves(moves: float) -> None:
    if moves > MAX_MOVES:
        raise InputError(
            f"the program would pass {MAX_MOVES:,} moves. Raise <<step_down>> or <<stepover>>, "
            "or use a larger tool or simpler artwork."
        )


def _levels(depth: float, tool: Tool, feeds: Feeds) -> list[Level]:
    """Equal steps. Above the last, a V-bit may leave ridges half a step high between its passes."""
    steps = max(math.ceil(depth / feeds.step_down - 1e-9), 1)
    roughing = max(feeds.stepover, tool.radius(depth / steps) + tool.flat if tool.depth_follows_stroke else 0)
    pairs = pairwise(np.linspace(0, depth, steps + 1).tolist())
    return [Level(above, below, feeds.stepover if below == depth else roughing) for above, below in pairs]


def _staged(passes: Iterable[list[Floats]], levels: list[Level]) -> Iterator[Stage]:
    """A stage belongs to the level that its deepest point lies in."""
    for paths in filter(None, passes):
        deepest = -min(path[:, 2].min() for path in paths)
        yield Stage(paths, next(level for level in levels if level.depth > deepest - 1e-9))


def _unroughed(stages: Iterable[Stage], cleared: Outline, tool: Tool, depth: float) -> Iterator[Stage]:
    """Only the paths along the walls, and those in the corners that the roughing tool missed."""
    for paths, level in stages:
        higher_up = (tool.radius(depth) - tool.radius(level.depth)) * tool.depth_follows_stroke
        yield Stage(_outside(paths, offset(cleared.polygon, higher_up - tool.flat - _OVERLAP)), level)


def _outside(paths: list[Floats], done: BaseGeometry) -> list[Floats]:
    shapely.prepare(done)
    kept = []
    for path in paths:
        if not done.intersects(line_figure(path)):
            kept.append(path)
        elif not done.contains(line_figure(path)):
            pieces = shapely.get_parts(
                shapely.line_merge(shapely.LineString(path).difference(done), directed=True)
            )
            kept += [shapely.get_coordinates(piece, include_z=True) for piece in pieces if not piece.is_empty]
    return kept
