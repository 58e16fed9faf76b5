"""One die's programs for the page, as the simulator reads them back. Runs in the engine."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.arrays import Floats, unit
from fab._base.errors import InputError
from fab._base.units import duration, face_key
from fab._build.design import Design
from fab._build.printing import posed_solid
from fab._build.programs import check_machining, mounting_of, planned_passes, program_findings, programs
from fab._build.stages import design_die, with_tested_advice
from fab._cam.interpreter import RAPID_RATE, Moves
from fab._cam.kinematics import turning_order
from fab._job.die_job import DieJob
from fab._solids.fixture import measured_blank
from fab._studio.messages import shown_finding, shown_problems
from fab._studio.wire.common import ViewBox
from fab._studio.wire.previews import MilledFace, Plan, Toolpaths

_TOLERANCE = 0.002  # mm; well under a pixel, and it spares the page most of an arc's chords
_MARGIN = 0.04  # of a picture's side


def toolpaths(job: DieJob, key: str) -> Toolpaths:
    """Return one die's toolpaths, or else its problems. `key` is its preview key, which is passed on."""
    try:
        return Toolpaths(key, _plan(design_die(job)), [])
    except InputError as error:
        return Toolpaths(key, None, shown_problems(with_tested_advice(error, job)))


def _plan(design: Design) -> Plan:
    """Return the die's tools, time and findings, with its faces in the order of turning."""
    machining = design.settings.machining
    blank = measured_blank(design.die, machining.blank_size)
    rotation = unit(posed_solid(design).pose[:, :3]) if design.settings.fins else np.eye(3)
    check_machining(design, rotation)
    order, mounting = turning_order(blank.shape.graph), mounting_of(design, blank, rotation)
    passes = planned_passes(design)
    exported = by_face = programs(design, passes, order, mounting)
    if machining.program != "faces":  # a whole die's program has moves that belong to no one face
        apart = replace(design, job=design.job.changed({"program": "faces"}))
        by_face = programs(apart, passes, order, mounting)
    findings = program_findings(design, passes, exported)
    return Plan(
        time=duration(sum(each.moves.minutes for each in exported)),
        is_by_face=machining.program == "faces",
        rapid_rate=RAPID_RATE,
        finisher=passes[-1].tool.description,
        rougher=passes[0].tool.description if passes[1:] else None,
        faces=[_face(design, index, by_face[index].moves, passes[-1].number) for index in order],
        findings=[shown_finding(each) for each in findings if each.severity != "info"],
    )


def _face(design: Design, index: int, moves: Moves, finisher: int) -> MilledFace:
    """Return one face as SVG paths of what is cut and left uncut, and of each kind of move."""
    die, face = design.die, design.die.faces[index]
    edge = shapely.Polygon(die.blank.flat_corners(index, face.frame))
    drawn, cut = design.drawn.faces[index].artwork, face.artwork
    # A single line is not meant to fill its stroke, so it misses nothing.
    uncut = shapely.Polygon() if design.settings.single_line else drawn.difference(cut)
    # A short hop between strokes is fed too, but through the air.
    is_cutting = (moves.feeds > 0) & (moves.ends[:, :, 2].min(axis=1) < 0)
    is_finishing = np.array([tool == finisher for tool, *_ in moves.settings], bool)[moves.setting]
    return MilledFace(
        name=die.face_name(index),
        key=face_key(face.value),
        time=duration(moves.minutes) if face.regions else None,
        depth=face.depth + die.blank.stock,
        box=_view_box(edge),
        label_box=_view_box(drawn.union(cut) if face.regions else edge),
        edge=_area_path(edge),
        cut=_area_path(cut),
        uncut=_area_path(uncut),
        uncut_share=uncut.area / drawn.area if drawn.area else 0.0,
        rapids=_moves_path(moves.ends[~is_cutting]),
        roughing=_moves_path(moves.ends[is_cutting & ~is_finishing]),
        finishing=_moves_path(moves.ends[is_cutting & is_finishing]),
    )


def _area_path(area: BaseGeometry) -> str:
    """Return an area's rings as SVG path data, to be filled by the even-odd rule."""
    rings = shapely.get_rings(shapely.get_parts(area))
    return "".join(f"{_line_path(ring)}Z" for ring in rings)


def _moves_path(ends: Floats) -> str:
    """Return moves (n, 2, 3) as SVG path data. A plunge has no length, so round caps show a dot."""
    flat = ends[:, :, :2]
    breaks = np.flatnonzero((flat[1:, 0] != flat[:-1, 1]).any(axis=1)) + 1
    runs: Iterable[Floats] = np.split(flat, breaks) if len(flat) else ()
    lines = (shapely.LineString(np.vstack([run[0, 0], run[:, 1]])) for run in runs)
    return "".join(_line_path(line.simplify(_TOLERANCE, preserve_topology=False) or line) for line in lines)


def _view_box(area: BaseGeometry) -> ViewBox:
    """Return a square SVG `viewBox` around an area, with a margin."""
    left, bottom, right, top = area.bounds
    side = max(right - left, top - bottom) * (1 + 2 * _MARGIN)
    return (left + right - side) / 2, -(bottom + top + side) / 2, side, side


def _line_path(line: BaseGeometry) -> str:
    return "M" + "L".join(f"{x:.3f} {-y:.3f}" for x, y in shapely.get_coordinates(line).tolist())
