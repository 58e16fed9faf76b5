"""How to turn the blank from each face to the next, in words and in a picture."""

import math

import htpy as h
import numpy as np

from fab._base.arrays import Floats
from fab._cam.kinematics import bearing
from fab._die.die import Die
from fab._export.drawings import artwork_loops
from fab._export.setup import Setup
from fab._export.svg import path_data


def placing_of(setup: Setup, place: int) -> str:
    """Return the instruction for seating the blank at step `place`, counted from 0."""
    face = setup.steps[place].face
    has_choice = len(setup.fixtures) > 1
    if place:
        placing = _turning(setup.die, setup.steps[place - 1].face, face)
    else:
        placing = f"Seat the blank with any face up{' that fits' if has_choice else ''}."
    if has_choice:
        holders = [name for name, holder in (setup.fixtures | setup.jigs).items() if face in holder.faces]
        placing += f" Use {' or '.join(holders)}."
    return placing


def _turning(die: Die, last: int, face: int) -> str:
    """Return the instruction for going from face `last` to `face`: a neighbour, its opposite or another."""
    if face in die.shape.graph.neighbours[last]:
        return (
            f"Bring up the face that lay at {_clock(bearing(die, last, face))}. Seat it with the face "
            f"just done at {_clock(bearing(die, face, last))}."
        )
    before, after = die.faces[last].frame, die.faces[face].frame
    if before.normal @ after.normal > -1 + 1e-9:
        return (
            f"Tip the blank away from {_clock(bearing(die, last, face))} until this face is on top. Seat it "
            f"with the face just done towards {_clock(bearing(die, face, last))}."
        )
    x, y, _ = before.up @ after.rotation
    return (
        "Mark the blank's side at 12 o'clock, and turn it right over. Seat it with the mark at "
        f"{_clock(math.degrees(math.atan2(x, y)) % 360)}."
    )


def _clock(degrees: float) -> str:
    """Return a bearing in degrees as the nearest half hour on a clock's face, such as "half past 4"."""
    hours, half = divmod(round(degrees / 15) % 24, 2)
    return f"half past {hours or 12}" if half else f"{hours or 12} o'clock"


def _corners(die: Die, index: int) -> Floats:
    """Return every corner (V, 2) of the sharp solid, in mm in the frame of one face."""
    return die.faces[index].frame.to_face(die.shape.solid.vertices * die.blank.scale)[:, :2]


def face_symbol(die: Die, index: int) -> h.Node:
    """Return SVG paths of a face's edge and artwork, for the pictures to refer to by id."""
    edge = path_data([_corners(die, index)[list(die.shape.solid.faces[index])]])
    ink = path_data(artwork_loops(die.faces[index]))
    return [h.path(id=f"edge{index}", class_="edge", d=edge), h.path(id=f"ink{index}", class_="ink", d=ink)]


def picture_of(setup: Setup, place: int) -> h.Element:
    """Return an SVG of the face of step `place` from above, with its neighbours folded flat round it."""
    die, top = setup.die, setup.steps[place].face
    done = {step.face for step in setup.steps[:place]}
    following = [step.face for step in setup.steps[place + 1 : place + 2]]
    faces, here = die.shape.solid.faces, _corners(die, top) @ np.array([1, -1j])  # SVG's Y points down
    parts, labels, net = [], [], here[list(faces[top])].tolist()
    for side in die.shape.graph.neighbours[top]:
        there = _corners(die, side) @ np.array([1, -1j])
        a, b = sorted(set(faces[top]) & set(faces[side]))
        turn = (here[b] - here[a]) / (there[b] - there[a])
        centre = here[a] - turn * there[a]
        net += (centre + turn * there[list(faces[side])]).tolist()
        matrix = " ".join(f"{part:.4f}" for z in (turn, 1j * turn, centre) for part in (z.real, z.imag))
        ink = h.use(href=f"#ink{side}") if side in done else None
        parts.append(h.g(class_="side", transform=f"matrix({matrix})")[h.use(href=f"#edge{side}"), ink])
        if side in following:
            labels.append(centre)
    corners = np.array(net).view(np.float64).reshape(-1, 2)
    span = 1.04 * np.ptp(corners, axis=0).max()
    left, upper = (corners.min(axis=0) + corners.max(axis=0) - span) / 2
    parts += [
        h.text(x=f"{at.real:.2f}", y=f"{at.imag:.2f}", font_size=f"{span / 13:.2f}")["next"] for at in labels
    ]
    parts.append(h.g(class_="top")[h.use(href=f"#edge{top}"), h.use(href=f"#ink{top}")])
    box = f"{left:.2f} {upper:.2f} {span:.2f} {span:.2f}"
    return h.svg(role="img", aria_label=f"face {die.face_name(top)}", viewBox=box)[parts]
