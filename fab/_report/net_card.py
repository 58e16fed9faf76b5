"""The page's net of one die: its real artwork, on faces that can be coloured in several ways."""

import json

import htpy as h
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.units import face_key, face_letter
from fab._report.markup import card, inline_svg, note
from fab._report.net_drawing import (
    NO_COLOUR,
    WIDTH,
    Colouring,
    NetDrawing,
    by_bias,
    by_depth,
    by_value,
    legend,
)
from fab._report.paint import Coat, Paint, in_shape_frame
from fab._report.view import DieView
from fab._shapes.frame import Frame
from fab._shapes.shape import Shape

_MOST_FLOORS = 100_000  # triangles that are worth merging into a measured die's artwork
_DETAILED_SIDES = 40  # a net of more faces takes the page's whole width


def net_card(view: DieView, paint: Paint, key: str) -> h.Element | None:
    """Return the card of the die unfolded, or None if its shape is unknown. `key` is unique on the page."""
    shape = view.known_shape
    if shape is None:
        return None
    drawing, colourings = NetDrawing(shape), _colourings(view)
    plain = Colouring("plain", (NO_COLOUR,) * shape.sides, (), "", "")
    content = [drawing.faces(colourings or [plain], [_tooltip(view, face) for face in range(shape.sides)])]
    caption = "Seen from outside."
    if view.die:
        marks = [(face.frame, face.artwork) for face in view.die.faces]
        content.append(drawing.artwork(marks, view.die.blank.scale))
    else:
        content += [drawing.artwork(*_measured_marks(view, shape, paint)), drawing.corner_letters()]
        caption += " The small red letters name the faces; marks show where they have a level floor."
    if shape.lies_on_own_face(0):
        caption += " A face's value and bias are those of the roll that rests on it."
    graph = json.dumps({"neighbours": shape.graph.neighbours, "opposites": shape.graph.opposites})
    content.append(h.g(class_="marks", data_graph=graph))
    opposite = (h.span(class_="opposite")["opposite"], " and its ") if shape.graph.opposites else None
    hint = "Point at a face, or tap it, to see its ", opposite, h.span(class_="beside")["neighbours"], "."
    parts: list[h.Node] = [
        _colour_choices(view, colourings, key),
        inline_svg(WIDTH, drawing.height, f"The net of {view.name}", content),
        [legend(colouring) for colouring in colourings],
        note(caption),
        h.p(class_="note screen")[hint],
    ]
    return card("Unfolded", parts, "net detailed wide" if shape.sides > _DETAILED_SIDES else "net")


def _colour_choices(view: DieView, colourings: list[Colouring], key: str) -> h.Element:
    """Return a radio button for each colouring. A single one is hidden, but still brings up its legend."""
    names = {"depth": "height"} if view.die and view.die.has_raised_labels else {}
    buttons = (
        h.label[
            h.input(type="radio", name=key, value=colouring.name, checked=not index),
            f" {names.get(colouring.name, colouring.name)}",
        ]
        for index, colouring in enumerate(colourings)
    )
    return h.fieldset(hidden=len(colourings) < 2)["Colour by ", buttons]


def _colourings(view: DieView) -> list[Colouring]:
    """Return the colourings that this die has figures for: by value, by depth and by bias."""
    faces = view.die.faces if view.die else ()
    colourings = [by_value([face.value for face in faces])] if faces else []
    if any(depths := [face.labels.depth for face in faces]):
        colourings.append(by_depth(depths))
    if view.bias:
        colourings.append(by_bias(view.bias.outcome_relative))
    return colourings


def _tooltip(view: DieView, index: int) -> str:
    """Return what is known of one face: its label, value, depth and change of chance."""
    facts = [f"face {index + 1 if view.die else face_letter(index)}"]
    if view.die:
        face = view.die.faces[index].labels
        if face.label:
            facts.append(f"label {face.label}")
        facts.append(f"value {face_key(face.value)}")
        if face.depth:
            facts.append(f"{face.depth:.2f} mm {'high' if face.height else 'deep'}")
    if view.bias:
        facts.append(f"chance {view.bias.outcome_relative[index] * 100:+.2f} %")
    return "; ".join(facts)


def _measured_marks(
    view: DieView, shape: Shape, paint: Paint
) -> tuple[list[tuple[Frame, BaseGeometry]], float]:
    """Return each face's frame with the floors of its marks, in mm, and a checked die's inradius."""
    if view.planes is None:
        return [], 1.0
    feet = in_shape_frame(view, view.planes[:, :3] * view.planes[:, 3:])
    inradius = float((feet * shape.solid.normals).sum(axis=1).mean() / shape.solid.offsets.mean())
    floors = (paint.coats == Coat.INK) & paint.level
    if floors.sum() > _MOST_FLOORS:
        return [], inradius
    corners = in_shape_frame(view, view.mesh.vertices[view.mesh.triangles[floors]])
    marks: list[tuple[Frame, BaseGeometry]] = []
    for face in range(shape.sides):
        frame = shape.frame(face, inradius)
        pieces = np.asarray(shapely.polygons(frame.to_face(corners[paint.faces[floors] == face])[..., :2]))
        marks.append((frame, shapely.union_all(pieces[shapely.area(pieces) > 1e-9])))
    return marks, inradius
