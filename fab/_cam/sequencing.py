"""Strings a die's toolpaths together: face by face, with pauses for turning, or with rotary moves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from fab._base.arrays import Floats
from fab._base.errors import InputError
from fab._cam.feeds import Feeds, MachiningOptions
from fab._cam.kinematics import Mounting
from fab._cam.posts import POSTS, Post
from fab._cam.program import Change, Cut, Note, Park, Pause, Probe, Rotate, Step
from fab._cam.tool import Tool
from fab._die.die import Die
from fab._outline.drawing import turning


class Pass(NamedTuple):
    """One tool's work on every face: `runs[face]`, in that face's frame."""

    number: int
    tool: Tool
    feeds: Feeds
    runs: Sequence[Sequence[Floats]]


def by_hand(
    die: Die, faces: Sequence[int], passes: Sequence[Pass], machining: MachiningOptions
) -> Iterator[Step]:
    """Yield the steps that cut these faces in order, with a pause to turn the die between them.

    Every tool finishes a face while it is seated, since it would never seat quite the same again.
    """
    post, height = POSTS[machining.post], machining.parking_height
    park = Park(height, 0.0, machining.park)
    names_tools = len(passes) > 1 or bool(post.home)
    loaded: Pass | None = None
    for place, face in enumerate(faces):
        name = f"face {noted_name(die, face)}"
        turn = [Note("Turn", f"bring up {name}, as in step {place + 1} of the setup sheet")] if place else []
        # A blank face still has its turn, with whatever tool is loaded.
        for cutting in [each for each in passes if each.runs[face]] or [loaded or passes[0]]:
            if names_tools and cutting is not loaded and machining.probe is None:
                yield from _loading(cutting, name, turn, post, park, is_first=not loaded)
            elif turn:
                yield from (park, Pause(turn))
            if machining.probe is not None and cutting.runs[face]:
                tool_notes = [_tool_note(cutting, name)] if names_tools else []
                yield from _probing(_probe_spot(die, face), name, tool_notes, machining.probe, height)
            loaded, turn = cutting, []
            yield Cut(cutting.runs[face], cutting.feeds)


def _tool_note(cutting: Pass, use: str) -> Note:
    """Return the note that asks for a pass's tool. `use` says what it is to cut."""
    return Note(f"Tool {cutting.number}", f"for {use}, fit the {cutting.tool.description}")


def _loading(
    cutting: Pass, use: str, requests: Sequence[Note], post: Post, park: Park, *, is_first: bool
) -> Iterator[Step]:
    """Yield the steps that load a tool which is not probed, and pause for any other `requests`.

    Where tools are changed by hand, every program starts with tool 1 in the spindle.
    """
    tool_note = _tool_note(cutting, use)
    if post.change:
        if not is_first:
            yield park
        elif post.asks_for_lengths:
            requests = [*requests, Note("Tool table", "go on only if it holds the length of each tool")]
        if requests:
            yield Pause(requests)
        yield from (tool_note, Change(cutting.number, park.height))
    elif is_first and cutting.number == 1:
        yield tool_note
    else:
        yield park
        yield Pause([*requests, tool_note, Note("Length", "set it to the same length as the last tool")])


def _probing(
    spot: tuple[float, float], name: str, tool_notes: Sequence[Note], plate: float, height: float
) -> Iterator[Step]:
    """Yield the steps that set Z0 at a `spot` of the face `name`. Any `tool_notes` ask for a tool.

    The tool is changed right over that spot, so that its first move is the probe's, whatever its length.
    """
    lay, remove = "clip the leads to the tool and the blank", "take away the leads"
    if plate:
        lay, remove = "put the plate under the tool and the lead on", "take away the plate and the lead"
    yield Park(height + plate, *spot)
    yield Pause([*tool_notes, Note("Probe", f"on {name}, {lay}")])
    yield Probe(plate, height + plate)
    yield Pause([Note("Cut", f"to cut {name}, {remove}")])


def indexed(
    die: Die, faces: Sequence[int], passes: Sequence[Pass], machining: MachiningOptions, mounting: Mounting
) -> Iterator[Step]:
    """Yield the steps that cut these faces on rotary axes, each tool going round them all.

    The toolpaths are turned to suit each label, so that the table need not turn a second time.
    """
    post, height = POSTS[machining.post], mounting.radius + machining.parking_height
    tilt_axis = machining.rotary[0].upper()
    work = [cutting for cutting in passes if any(cutting.runs[face] for face in faces)]
    for cutting in work:
        if len(passes) > 1 or post.change:  # which also applies the tool's length
            park = Park(height, 0.0, 0.0)
            yield from _loading(cutting, "each face", [], post, park, is_first=cutting is work[0])
        for face in (face for face in faces if cutting.runs[face]):
            angles, top = mounting.angles(die.faces[face].frame), mounting.height_of(die.faces[face])
            tilt, table = mounting.way * angles.tilt, mounting.way * angles.table
            turn = turning(-np.radians(angles.turn))
            runs = [np.column_stack([run[:, :2] @ turn, run[:, 2] + top]) for run in cutting.runs[face]]
            yield Note("Face", noted_name(die, face))
            yield Rotate(((tilt_axis, tilt), ("C", table)), height)
            yield Cut(runs, cutting.feeds, top)
    if work:
        yield Rotate(((tilt_axis, 0.0), ("C", 0.0)), height)


def setups(die: Die, mounting: Mounting, max_tilt: float) -> list[tuple[Mounting, list[int]]]:
    """Return each way that the die must be mounted, with the faces that are cut so: those within `max_tilt`
    degrees, and then any others with the die turned over. Refuse a die that even that cannot serve.
    """
    tilts = {index: mounting.angles(face.frame).tilt for index, face in enumerate(die.faces) if face.regions}
    if (needed := max((min(tilt, 180 - tilt) for tilt in tilts.values()), default=0)) > max_tilt + 1e-6:
        least = int(np.ceil(needed - 1e-6))
        raise InputError(
            f"some faces need a tilt of {needed:.1f} degrees whichever way up the die is. Give <<max_tilt "
            f"{least}>> or more if your machine has it, or use <<program single>>.",
            option="max_tilt",
            remedies=[{"max_tilt": least}],
        )
    within = [index for index, tilt in tilts.items() if tilt <= max_tilt + 1e-6]
    beyond = [index for index in tilts if index not in within]
    found = []
    for lying, faces in ((mounting, within), (mounting.turned_over(), beyond)):
        angles = {index: lying.angles(die.faces[index].frame) for index in faces}
        if faces:
            found.append((lying, sorted(faces, key=lambda index: (angles[index].tilt, angles[index].table))))
    return found or [(mounting, [])]


def noted_name(die: Die, face: int) -> str:
    """Return a face's name for a G-code comment, which a bracket would end."""
    return die.face_name(face).replace("(blank)", "blank")


def _probe_spot(die: Die, index: int) -> tuple[float, float]:
    """Return the point of a face, in mm in its frame, that is furthest from its edges and its pockets."""
    face = die.faces[index]
    land = shapely.Polygon(die.blank.flat_corners(index, face.frame)).difference(face.artwork)
    widest = max(shapely.get_parts(land), key=shapely.area)
    x, y = shapely.get_coordinates(shapely.maximum_inscribed_circle(widest, 0.01))[0].round(2).tolist()
    return x, y
