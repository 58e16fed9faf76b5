"""Strings a die's toolpaths together: face by face, with pauses for turning, or with rotary moves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from fab._base.arrays import Floats
from fab._base.errors import InputError
from fab._cam.feeds import Feeds
from fab._cam.kinematics import Mounting
from fab._cam.machining import Machining
from fab._cam.posts import POSTS
from fab._cam.program import Change, Cut, Note, Park, Pause, Probe, Rotate, Step
from fab._cam.tools.tool import Tool
from fab._die.die import Die
from fab._outline.drawing import turning


class Pass(NamedTuple):
    """One tool's work on every face: `runs[face]`, in that face's frame."""

    number: int
    tool: Tool
    feeds: Feeds
    runs: Sequence[Sequence[Floats]]


def by_hand(die: Die, faces: Sequence[int], passes: Sequence[Pass], machining: Machining) -> Iterator[Step]:
    """Each face is finished while it is seated, since it would never seat quite the same again."""
    height, loaded = max(machining.park, machining.safe_height), 0
    names_tools = len(passes) > 1 or POSTS[machining.post].names_first_tool
    for place, face in enumerate(faces):
        work = [cutting for cutting in passes if cutting.runs[face]] or passes[-1:]
        for cutting in work:
            is_turned, is_changed = bool(place) and cutting is work[0], cutting.number != loaded
            if loaded:
                yield Park(height, machining.park)
            if is_turned:
                yield Pause(
                    Note("Turn", f"step {place + 1} of the setup sheet, face {noted_name(die, face)}")
                )
            if is_changed and names_tools:
                yield Change(cutting.number, cutting.tool, height, not loaded)
            if machining.probe is not None and cutting.runs[face]:
                yield Probe(*_bare_spot(die, face), machining.probe, height + machining.probe)
            loaded = cutting.number
            yield Cut(cutting.runs[face], cutting.feeds)


def indexed(
    die: Die, faces: Sequence[int], passes: Sequence[Pass], machining: Machining, mounting: Mounting
) -> Iterator[Step]:
    """Each tool goes round all the faces. The toolpaths are turned, so that the table need not be again."""
    height, tilt_axis = (
        mounting.radius + max(machining.park, machining.safe_height),
        machining.rotary[0].upper(),
    )
    work = [cutting for cutting in passes if any(cutting.runs[face] for face in faces)]
    for cutting in work:
        if cutting is not work[0]:
            yield Park(height, 0.0)
        if len(passes) > 1 or POSTS[machining.post].change:  # which also applies the tool's length
            yield Change(cutting.number, cutting.tool, height, cutting is work[0])
        for face in (face for face in faces if cutting.runs[face]):
            frame = die.faces[face].frame
            angles, top = mounting.angles(frame), float(np.linalg.norm(frame.origin)) + mounting.lift
            turn = turning(-np.radians(angles.turn))
            yield Note("Face", noted_name(die, face))
            yield Rotate(
                ((tilt_axis, mounting.way * angles.tilt), ("C", mounting.way * angles.table)), height
            )
            yield Cut(
                [np.column_stack([run[:, :2] @ turn, run[:, 2] + top]) for run in cutting.runs[face]],
                cutting.feeds,
                top,
            )
    yield Rotate(((tilt_axis, 0.0), ("C", 0.0)), height)


def setups(die: Die, mounting: Mounting, max_tilt: float) -> list[tuple[Mounting, list[int]]]:
    """The faces that are within the tilt, and then any others with the die turned over."""
    tilts = {index: mounting.angles(face.frame).tilt for index, face in enumerate(die.faces) if face.regions}
    if (needed := max((min(tilt, 180 - tilt) for tilt in tilts.values()), default=0)) > max_tilt + 1e-6:
        least = int(np.ceil(needed - 1e-6))
        raise InputError(
            f"some faces need a tilt of {needed:.1f} degrees whichever way up the die is. Give <<max_tilt "
            f"{least}>> or more if your machine has it, or use <<program single>>.",
            option="max_tilt",
            remedies=[{"max_tilt": least}],
        )
    found = []
    for lying, is_first in ((mounting, True), (mounting.turned_over(), False)):
        faces = [index for index, tilt in tilts.items() if (tilt <= max_tilt + 1e-6) == is_first]
        angles = {index: lying.angles(die.faces[index].frame) for index in faces}
        found.append((lying, sorted(faces, key=lambda index: (angles[index].tilt, angles[index].table))))
    return [setup for setup in found if setup[1] or (setup is found[0] and not tilts)]


def noted_name(die: Die, face: int) -> str:
    """Without brackets, which would end a G-code comment."""
    return die.face_name(face).replace("(blank)", "blank")


def _bare_spot(die: Die, index: int) -> tuple[float, float]:
    """The point of the face that is furthest from its edges and its pockets."""
    face = die.faces[index]
    land = shapely.Polygon(die.blank.flat(index, face.frame)).difference(face.artwork)
    widest = max(shapely.get_parts(land), key=shapely.area)
    x, y = shapely.get_coordinates(shapely.maximum_inscribed_circle(widest, 0.01))[0].round(2).tolist()
    return x, y
