"""Pictures of a mould box: from above, and cut through at each step of its use."""

from collections.abc import Sequence
from typing import NamedTuple

import htpy as h
import numpy as np
import shapely

from fab._base.arrays import Floats, unit
from fab._export.svg import path_data
from fab._solids.moulds.parts import Box, section
from fab._solids.moulds.plan import Plan

_PLASTIC, _BODY, _LID, _MASTER, _RESIN = "#6b7380", "#f3b9c4", "#e58ea0", "#24508f", "#e0a526"
_APART = 9.0  # mm by which a piece is drawn lifted


class _Layer(NamedTuple):
    rings: Sequence[Floats]
    colour: str
    lift: float = 0.0


def step_cards(box: Box) -> list[h.Element]:
    """An item for each step of making and using this mould, with a section through the box."""
    master, keys = box.plan.masters[0].circle[0], np.array(box.plan.keys)
    along = unit(keys[0] - master) if len(keys) else np.array([1.0, 0.0])
    through = master + 0.01  # a plane through a corner would show a hairline

    def cut(solids: Sequence[object], colour: str) -> _Layer:
        return _Layer([ring for solid in solids for ring in section(solid, through, along)], colour)

    base, sleeve, *collar = (cut([part], _PLASTIC) for part in box.parts.values())
    body, *lid = (cut([pour], colour) for pour, colour in zip(box.pours, (_BODY, _LID), strict=False))
    masters, resin = cut(box.masters, _MASTER), cut(box.masters, _RESIN)
    fix = (
        "Tape or glue each master inside its groove, lid face down"
        if lid
        else "Glue the master's point into the cone's cup"
    )
    steps = [
        (
            f"{fix}. Slide the sleeve on; its corner fits one way.",
            [base, masters, sleeve._replace(lift=_APART)],
            False,
        ),
        (
            "Seal the joint with tape. Fill to the brim, and cure it in the pot.",
            [body, base, masters, sleeve],
            False,
        ),
    ]
    if lid:
        steps += [
            (
                "Turn it over, take off the base and leave the master in. Brush on a release agent, fit "
                "the collar, and fill that to the brim.",
                [body, *lid, masters, sleeve, *collar],
                True,
            ),
            (
                "Take out the master. Overfill with resin, seat the lid on its keys, and cure it in the pot.",
                [body, resin, lid[0]._replace(lift=-_APART)],
                True,
            ),
        ]
    else:
        cone = _Layer([shapely.get_coordinates(_above_floor(base.rings))], _RESIN)
        steps += [
            (
                "Push the silicone out. Cut a zigzag down one side, just far enough to free the master.",
                [body],
                True,
            ),
            (
                "Tape the cut shut, pour resin down the cone, and cure it in the pot.",
                [body, resin, cone],
                True,
            ),
        ]
    corners = np.concatenate([*base.rings, *sleeve.rings])
    size = np.ptp(corners, axis=0) + np.array([4, 2 * _APART + 4])
    return [
        h.li(class_="card")[_picture(layers, size, f"Step {number}", turned), h.p[words]]
        for number, (words, layers, turned) in enumerate(steps, 1)
    ]


def plan_picture(plan: Plan) -> h.Element:
    """The box's base from above, with its keys and each master's name."""
    left, bottom, right, top = plan.ring(plan.overhang).bounds
    shapes = [
        _path([shapely.get_coordinates(plan.ring(plan.overhang))], _PLASTIC),
        _path([shapely.get_coordinates(plan.outline)], _BODY),
    ]
    key_radius = f"{plan.sizes.key_size / 2:g}"
    shapes += [h.circle(cx=f"{x:.2f}", cy=f"{-y:.2f}", r=key_radius, fill=_PLASTIC) for x, y in plan.keys]
    for master in plan.masters:
        (x, y), radius = master.circle
        size = min(radius / 2.2, 2.2 * radius / len(master.name))
        name = h.text(
            x=f"{x:.2f}", y=f"{size / 3 - y:.2f}", font_size=f"{size:.2f}", text_anchor="middle", fill="#fff"
        )
        shapes += [_path([shapely.get_coordinates(master.shadow(np.inf))], _MASTER), name[master.name]]
    frame = f"{left:.2f} {-top:.2f} {right - left:.2f} {top - bottom:.2f}"
    return h.svg(viewBox=frame, role="img", aria_label="The base from above")[shapes]


def _above_floor(rings: Sequence[Floats]) -> shapely.Geometry:
    return shapely.clip_by_rect(shapely.Polygon(max(rings, key=len)), -1e3, 0.01, 1e3, 1e3)


def _path(rings: Sequence[Floats], colour: str) -> h.Element:
    return h.path(d=path_data(ring.round(2) for ring in rings), fill=colour, fill_rule="evenodd")


def _picture(layers: Sequence[_Layer], size: Floats, description: str, turned: bool) -> h.Element:
    """The layers from the back forwards, in a frame of `size` mm; upside down if the box is `turned`."""
    way = np.array([1, -1 if turned else 1])
    drawn = [
        ([(ring + np.array([0, lift])) * way for ring in rings], colour) for rings, colour, lift in layers
    ]
    corners = np.concatenate([ring for rings, _ in drawn for ring in rings])
    left, top = (corners.min(axis=0) + corners.max(axis=0)) / 2 * [1, -1] - size / 2
    frame = f"{left:.2f} {top:.2f} {size[0]:.2f} {size[1]:.2f}"
    return h.svg(viewBox=frame, role="img", aria_label=description)[(_path(*layer) for layer in drawn)]
