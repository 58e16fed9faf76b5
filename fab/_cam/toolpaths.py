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
from fab._cam.feeds import Feeds, MachiningOptions
from fab._cam.routing import PathGroup, route
from fab._cam.tool import StepDown, Tool, at_depth, reachable
from fab._die.die import Face
from fab._die.regions import Dome, Region
from fab._outline.medial import centre_lines, medial_axis
from fab._outline.outline import Outline, line_figure, offset

MAX_MOVES = 1_000_000  # on one face

_WALL_STOCK = 0.03  # mm that roughing leaves on an upright wall
_OVERLAP = 0.005  # mm by which finishing runs into what is roughed


def finishing_runs(drawn: Face, machining: MachiningOptions, tool: Tool, feeds: Feeds) -> list[Floats]:
    """Return the runs (n, 3) that finish a drawn face, in order, in its frame. Each needs no lifting."""
    runs, moves = [], 0.0
    for region in drawn.regions:
        outline, cut = region.outline, cut_region(region, machining)
        if cut.outline.polygon.is_empty:
            continue
        levels = _levels(cut.depth, tool, feeds)
        if isinstance(cut.profile, Dome):  # one plunge, unless the maker has limited each
            pecks = levels if machining.step_down else levels[-1:]
            runs += [np.array([[*cut.profile.centre, -level.depth]]) for level in pecks]
            continue
        widest = 0.0 if machining.single_line else medial_axis(outline).widest
        moves += _estimated_moves(outline, widest, tool, levels)
        _check_moves(moves)
        passes: Iterable[list[Floats]]
        if machining.single_line:
            passes = (at_depth(level.depth, centre_lines(outline)) for level in levels)
        else:
            passes = tool.passes(outline, levels)
        groups = _grouped(passes, levels)
        if machining.rough:
            groups = _without_roughed(groups, roughed_area(cut, tool, machining.rough), tool, cut.depth)
        runs += route(groups, cut.outline.polygon, tool)
    return runs


def roughing_runs(cut: Face, finisher: Tool, tool: Tool, feeds: Feeds) -> list[Floats]:
    """Return the runs (n, 3) in which `tool` clears the floors of a face, ahead of the `finisher`."""
    runs, moves = [], 0.0
    for region in cut.regions:
        floor = roughing_floor(region, finisher)
        cleared = reachable(floor, tool.flat).polygon
        if cleared.is_empty:
            continue
        levels = _levels(region.depth, tool, feeds)
        moves += _estimated_moves(floor, medial_axis(floor).widest, tool, levels)
        _check_moves(moves)
        runs += route(_grouped(tool.passes(floor, levels), levels), cleared, tool)
    return runs


def roughing_floor(cut: Region, finisher: Tool) -> Outline:
    """Return the part of a pocket that roughing may clear straight down, short of the finisher's walls."""
    wall = max(finisher.radius(cut.depth) - finisher.flat, _WALL_STOCK)
    return Outline.of_polygon(offset(cut.outline.polygon, -wall))


def roughed_area(cut: Region, finisher: Tool, tool: Tool) -> Outline:
    """Return the part of a pocket that the roughing `tool` really clears."""
    return reachable(roughing_floor(cut, finisher), tool.flat)


def ridged_area(drawn: Face, cut: Face, finisher: Tool, rough: Tool | None) -> float:
    """Return the area in mm2 of a face's floors that the `finisher` clears, and not any `rough` tool."""
    floors = [offset(region.outline.polygon, -finisher.radius(region.depth)) for region in drawn.regions]
    roughed = [roughed_area(region, finisher, rough).polygon for region in cut.regions] if rough else []
    return float(shapely.area(shapely.difference(floors, shapely.union_all(roughed))).sum())


def _estimated_moves(outline: Outline, widest: float, tool: Tool, levels: list[StepDown]) -> float:
    """Return about how many moves clear a pocket whose largest inscribed circle has the radius `widest`."""
    loops = (1 + max(0, widest - tool.radius(level.depth)) / level.stepover for level in levels)
    return len(outline.points) * sum(loops)


def _check_moves(moves: float) -> None:
    """Refuse a face that would take more than `MAX_MOVES` moves."""
    if moves > MAX_MOVES:
        raise InputError(
            f"the program would pass {MAX_MOVES:,} moves. Raise <<step_down>> or <<stepover>>, "
            "or use a larger tool or simpler artwork."
        )


def _levels(depth: float, tool: Tool, feeds: Feeds) -> list[StepDown]:
    """Divide a depth into equal steps. Above the last, a V-bit may leave ridges half a step high."""
    steps = max(math.ceil(depth / feeds.step_down - 1e-9), 1)
    upper = max(feeds.stepover, tool.radius(depth / steps) + tool.flat if tool.depth_follows_stroke else 0)
    pairs = pairwise(np.linspace(0, depth, steps + 1).tolist())
    return [StepDown(above, below, feeds.stepover if below == depth else upper) for above, below in pairs]


def _grouped(passes: Iterable[list[Floats]], levels: list[StepDown]) -> Iterator[PathGroup]:
    """Yield each list of paths as a group of the level that its deepest point lies in."""
    for paths in filter(None, passes):
        deepest = -min(path[:, 2].min() for path in paths)
        yield PathGroup(paths, next(level for level in levels if level.depth > deepest - 1e-9))


def _without_roughed(
    groups: Iterable[PathGroup], cleared: Outline, tool: Tool, depth: float
) -> Iterator[PathGroup]:
    """Yield the groups with only their paths along walls, and in corners outside what roughing `cleared`."""
    for paths, level in groups:
        higher_up = tool.radius(depth) - tool.radius(level.depth) if tool.depth_follows_stroke else 0
        done = offset(cleared.polygon, higher_up - tool.flat - _OVERLAP)
        yield PathGroup(_parts_outside(paths, done), level)


def _parts_outside(paths: list[Floats], done: BaseGeometry) -> list[Floats]:
    """Return the stretches (n, 3) of the paths that lie outside the area `done`, seen from above."""
    shapely.prepare(done)
    kept = []
    for path in paths:
        if not done.intersects(line_figure(path)):
            kept.append(path)
        elif not done.contains(line_figure(path)):
            outside = shapely.LineString(path).difference(done)
            pieces = shapely.get_parts(shapely.line_merge(outside, directed=True))
            kept += [shapely.get_coordinates(piece, include_z=True) for piece in pieces if not piece.is_empty]
    return kept
