"""The page's card of a checked die's real faces, by which its owner can find the heavy one."""

import base64
from collections.abc import Iterator, Sequence

import htpy as h
import numpy as np

from fab._base.arrays import Floats, perpendicular, unit
from fab._base.units import face_letter
from fab._report.face_pictures import PIXELS, face_pictures
from fab._report.markup import card, note, package_code
from fab._report.view import DieView
from fab._shapes.frame import Frame

_LEAST_SHIFT_UM = 0.2
_LEAST_CHANGE = 0.00005
_TIED = 0.02  # of the spread
_MOST_NAMED = 2
_KEY = (
    "Each face is seen from outside, with whatever is cut or raised in it dark. The numerals are not read, "
    "so each face has a letter. More and less are against a fair die, on the worst simulated table."
)
_RESTING_KEY = " Where a face is marked down, the odds are of resting on it."


def faces_card(view: DieView) -> h.Element | None:
    """A picture of each face with its odds. None for a built die, whose faces go by their values."""
    if view.die or view.planes is None or view.bias is None:
        return None
    changes = np.array(view.bias.outcome_relative)
    planes = view.planes[: len(changes)]
    pictures = list(face_pictures(view.mesh, view.pose[:, 3], _frames(view, planes)))
    lies_on = _lies_on(view, planes[:, :3])
    named = list(_named(view, planes[:, :3], changes))

    def figure(face: int, marks: Sequence[str] = ()) -> h.Element:
        name = f"face {face_letter(face)} down" if lies_on[face] else f"face {face_letter(face)}"
        caption = _odds_lines(changes[face], changes), h.span[name], [h.em[mark] for mark in marks]
        return h.figure[_image(pictures[face], face), h.figcaption[caption]]

    def highlight(title: str, faces: list[int], sentence: str) -> h.Element:
        if len(faces) > 1:
            sentence += f" {len(faces)} faces tie for this."
        return h.div[h.h4[title], h.div[map(figure, faces[:_MOST_NAMED])], note(sentence.strip())]

    highlights = [highlight(*each) for each in named]
    every_face = (
        figure(face, [title.lower() for title, faces, _ in named if face in faces])
        for face in np.argsort(-changes, kind="stable").tolist()
    )
    parts = [
        h.style[package_code("faces_card.css")],
        h.div(class_="named")[highlights] if named else h.p["No side is heavy or favoured."],
        h.h4["Every face, the likeliest first"],
        h.div(class_="all")[every_face],
        note([_KEY, _RESTING_KEY if any(lies_on) else None]),
    ]
    return card("Its faces, as they are in the file", parts, "real-faces wide")


def _named(view: DieView, normals: Floats, changes: Floats) -> Iterator[tuple[str, list[int], str]]:
    """A title, the faces that tie for it, and a sentence."""
    # A coin that is heavy towards its rim has no heavy face.
    if view.mass and (normals @ view.mass.centroid_um).max() >= max(
        _LEAST_SHIFT_UM, 0.3 * view.mass.centroid_shift_um
    ):
        distance = np.format_float_positional(
            view.mass.centroid_shift_um / 1000, 2, fractional=False, trim="-"
        )
        sentence = f"Its weight lies {distance} mm off centre, towards this face."
        yield "Heavy side", _leaders(normals @ view.mass.centroid_um), sentence
    if np.abs(changes).max() >= _LEAST_CHANGE:
        yield "Most favoured", _leaders(changes), ""
        yield "Least favoured", _leaders(-changes), ""


def _leaders(scores: Floats) -> list[int]:
    order = np.argsort(-scores, kind="stable")
    return list(order[scores[order] >= scores.max() - _TIED * np.ptp(scores)].tolist())


def _frames(view: DieView, planes: Floats) -> list[Frame]:
    """The numerals are not read, so a face stands as the shape would have it, or towards the file's top."""
    ups = view.shape.ups @ view.pose[:, :3].T if view.shape else np.tile([0.0, 0.0, 1.0], (len(planes), 1))
    frames = []
    for normal, offset, up in zip(planes[:, :3], planes[:, 3], ups, strict=False):
        laid = up - normal * (up @ normal)
        frames.append(
            Frame(normal * offset, unit(laid) if laid @ laid > 1e-6 else perpendicular(normal), normal)
        )
    return frames


def _lies_on(view: DieView, normals: Floats) -> list[bool]:
    """Whether each face's odds are those of lying on it, as on a d4, where no face comes up."""
    if view.shape:
        return [view.shape.lies_on_own_face(face) for face in range(len(normals))]
    return list(((normals @ normals.T).min(axis=1) >= -1 + 1e-4).tolist())


def _image(png: bytes, face: int) -> h.VoidElement:
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return h.img(src=source, width=PIXELS, height=PIXELS, alt=f"Face {face_letter(face)}")


def _odds_lines(change: float, changes: Floats) -> h.Node:
    """One face's relative `change` and its chance, with as many digits as all the `changes` call for."""
    digits = 2 if np.abs(changes).max() < 0.1 else 0
    way = "more" if change > 0 else "less"
    size = f"{abs(change) * 100:.{digits}f}"
    chance = f"{(1 + change) / len(changes) * 100:.{digits + 1}f} % of rolls"
    return [h.b(class_=way)[f"{size} % {way}"] if float(size) else h.b["even"], h.span[chance]]
