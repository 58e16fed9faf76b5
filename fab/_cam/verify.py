"""Follows a program's moves through the faces that they are meant to cut."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats, Ints, expand
from fab._cam.interpreter import Moves, read_moves, unsafe
from fab._cam.kinematics import Mounting
from fab._cam.tool import Tool
from fab._cam.toolpaths import roughing_floor
from fab._die.die import Face

GOUGE_TOLERANCE = 0.01  # mm, sideways

_ROUNDING = 0.002  # mm; a program has three decimals, or four of an inch


def verify(
    program: str, faces: Sequence[Face], tools: Sequence[Tool], mounting: Mounting | None = None
) -> Moves:
    """Return the program's moves, or refuse it unless they cut nothing but the pockets of `faces`.

    Those come up in their order as the die is turned by hand; or as the rotary axes bring them, if it has a
    `mounting`. The last of the `tools` finishes.
    """
    moves = read_moves(program)
    if (np.array(moves.stops) <= (mounting.radius if mounting else 0)).any():
        raise unsafe("stops or turns before it has lifted clear of the die")
    for number, (tool, turns, *angles) in enumerate(moves.settings):
        chosen = moves.setting == number
        ends, face = moves.ends[chosen], faces[min(turns, len(faces) - 1)]
        if mounting:
            if not (ends[:, :, 2] <= mounting.radius).any():
                continue
            if not (on_top := mounting.face_on_top(faces, angles)):
                raise unsafe("comes down where no face of this setup is level")
            face, to_face = on_top
            ends = ends @ to_face - [0, 0, mounting.height_of(face)]
        if tool < len(tools):
            floors = (replace(each, outline=roughing_floor(each, tools[-1])) for each in face.regions)
            face = replace(face, regions=tuple(floors))
        _check_face(ends, moves.feeds[chosen], face, tools[tool - 1])
    return moves


def _check_face(ends: Floats, feeds: Floats, face: Face, tool: Tool) -> None:
    """Refuse moves (n, 2, 3), in the face's frame, that are rapid in the blank or cut beyond its pockets."""
    start, end = ends[:, 0], ends[:, 1]
    lowest = ends[:, :, 2].min(axis=1)
    lifting = (np.abs(start[:, :2] - end[:, :2]) < 1e-3).all(axis=1) & (end[:, 2] > start[:, 2])
    _forbid(ends[(lowest <= 0) & (feeds == 0) & ~lifting], "makes a rapid move through the blank")

    cuts = _below_face(ends[(lowest < -_ROUNDING / 2) & ~lifting])
    for region in face.regions:
        pocket = region.outline.polygon
        middles = cuts.mean(axis=1)
        near = shapely.contains_xy(pocket.buffer(GOUGE_TOLERANCE / 5), middles[:, 0], middles[:, 1])
        near_cuts, cuts = cuts[near], cuts[~near]
        is_too_deep = near_cuts[:, :, 2].min(axis=1) < -region.depth - _ROUNDING
        _forbid(near_cuts[is_too_deep], "goes below the depth limit")
        _forbid(_gouges(near_cuts, pocket, tool), "cuts into a wall")
    _forbid(cuts, "cuts outside the artwork")


def _forbid(moves: Floats, fault: str) -> None:
    """Refuse the program if there are any of these moves (n, 2, 3), naming the fault and its place."""
    if len(moves):
        x, y, z = moves[0, 1]
        raise unsafe(f"{fault} at X{x:.3f} Y{y:.3f} Z{z:.3f}")


def _below_face(moves: Floats) -> Floats:
    """Return the moves (n, 2, 3) with any part above the face cut off."""
    heights = moves[:, :, 2:]
    share = np.maximum(heights, 0) / np.maximum(heights - heights[:, ::-1], 1e-12)
    clipped: Floats = moves + (moves[:, ::-1] - moves) * share
    return clipped


def _without_repeats(moves: Floats, tool: Tool) -> Floats:
    """Drop moves that repeat another's X and Y, if the tool's radius is the same at every depth."""
    if tool.radius(0) != tool.radius(-moves[:, :, 2].min(initial=0)):
        return moves
    grounds = np.ascontiguousarray(moves[:, :, :2]).reshape(-1, 4).view("V32").ravel()
    return moves[np.sort(np.unique(grounds, return_index=True)[1])]


def _gouges(moves: Floats, pocket: BaseGeometry, tool: Tool) -> Floats:
    """Return moves (n, 2, 3) along which the tool's circle on the face crosses the pocket's outline.

    A cone or cylinder that is inside the outline there is inside the pocket all the way down. A move
    that keeps its largest radius from the walls is safe; the rest are divided until they are decided.
    """
    walls = pocket.buffer(GOUGE_TOLERANCE).boundary
    shapely.prepare(walls)
    moves = _without_repeats(moves, tool)
    while len(moves):
        depths, places = np.unique(-moves[:, :, 2], return_inverse=True)
        radii = np.array(list(map(tool.radius, depths.tolist())))[places].reshape(-1, 2)
        # GEOS finds no distance to a prepared figure from a line of no length.
        lines = shapely.linestrings(moves[:, :, :2] + [[0.0, 0.0], [1e-9, 0.0]])
        doubtful = shapely.dwithin(walls, lines, radii.max(axis=1))
        decided = doubtful & (np.ptp(radii, axis=1) < GOUGE_TOLERANCE / 10)
        if decided.any():
            gouges: Floats = moves[decided]
            return gouges
        counts = np.ceil(np.ptp(radii[doubtful], axis=1) / (0.8 * GOUGE_TOLERANCE)).astype(np.int64)
        moves = _divided(moves[doubtful], np.maximum(counts, 2))
    return moves


def _divided(moves: Floats, counts: Ints) -> Floats:
    """Divide each move (n, 2, 3) into its count of equal pieces."""
    owner, place = expand(counts)
    shares = (place[:, None] + np.arange(2)) / counts[owner, None]
    pieces: Floats = moves[owner, :1] + np.diff(moves[owner], axis=1) * shares[:, :, None]
    return pieces
