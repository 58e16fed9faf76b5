"""A die as the master of a mould."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields

import numpy as np

from fab._base.arrays import Floats, perpendicular
from fab._base.errors import InputError
from fab._base.findings import Finding, with_remedies
from fab._base.units import face_key
from fab._build.chosen_faces import named_outcome, pictured_faces
from fab._build.design import Design, DieGeometry, DieOutputs, MouldedDie
from fab._job.label_kinds import Label
from fab._job.options import Settings
from fab._marking.fonts.names import DEFAULT_FONT, find_font
from fab._marking.text import Typeface, set_text
from fab._mass.bias.estimate import estimate_bias
from fab._mass.closed_form import die_moments
from fab._outline.drawing import Drawing
from fab._shapes.frame import Frame
from fab._solids.mesh.blanks import convex_solid
from fab._solids.mesh.manifolds import to_mesh
from fab._solids.moulds.plan import BoxSizes, Master, plan

RAISED_LID = 0.1  # mm; about the thickness of the flash under a lid


def add_master(geometry: DieGeometry, outputs: DieOutputs) -> None:
    """Add what the set's moulds need to know of this die, once it has its other files."""
    files = {kind: [name for name, _ in entries] for kind, entries in outputs.die_files.items()}
    outputs.cast = moulded_die(geometry.design, geometry.solid.pose)._replace(files=files)
    outputs.findings += _lid_findings(geometry.design)


def moulded_die(design: Design, pose: Floats) -> MouldedDie:
    """Return the die as a mould's master, or refuse it if its box fits no pot. `pose` is its solid file's."""
    die, settings = design.die, design.settings
    lid = None if settings.mould == "sprue" else named_outcome(design, "lid")
    master = _master(design, pose, lid)
    if (width := plan([master], mould_sizes(settings)).width) > settings.pot:
        raise InputError(
            f"its mould box is {math.ceil(width)} mm across, and does not go into a pot of "
            f"{settings.pot:g} mm. "
            f"Use a smaller die or less <<silicone>>, or a wider pot: <<pot {math.ceil(width)}>> or more.",
            option="pot",
            remedies=[{"pot": math.ceil(width)}],
        )
    lidded = estimate_bias(
        die.shape, die.blank.scale, np.zeros(3), die.shown_values, size_tolerance=RAISED_LID
    )
    lid_face = "" if lid is None else die.faces_in_words([lid])
    size = design.size * settings.enlargement
    return MouldedDie(
        master, size, lid_face, settings.material.density, lidded.size_tolerance_relative, settings.copies
    )


def mould_sizes(settings: Settings) -> BoxSizes:
    return BoxSizes(**{field.name: getattr(settings, field.name) for field in fields(BoxSizes)})


def _lid_findings(design: Design) -> Iterator[Finding]:
    """Yield a warning if nobody chose the lid's face, and it has a picture or a symbol while another has
    none. A blank face is offered before a numeral.
    """
    settings, values = design.settings, design.layout.values
    if settings.mould == "sprue" or "lid" in settings.given:
        return
    symbols = [index for index, label in enumerate(design.labels) if label.parts]
    spared = {*pictured_faces(design), *symbols}
    plain = [value for value in values if value is not None and values.index(value) not in spared]
    blank = [value for value in plain if design.labels[values.index(value)] == Label()]
    if plain and named_outcome(design, "lid") in spared:
        other = face_key(min(blank or plain))
        message = (
            f"Use <<lid {other}>> to spare the picture or symbol. The face under the lid needs the most "
            "sanding."
        )
        yield with_remedies(Finding("lid-on-picture", "warning", message), {"lid": other})


def _master(design: Design, pose: Floats, lid: int | None) -> Master:
    """Return the finished die as it stands in its mould, on z = 0: on the face `lid`, or on its point."""
    die, scale = design.die.finished, design.settings.enlargement
    if lid is None:
        below = Frame(np.zeros(3), perpendicular(die.shape.point), die.shape.point)
    else:
        below = die.faces[lid].frame
    linear = np.diag([-scale, scale, -scale]) @ below.rotation.T  # enlarges it, and turns `below` downwards
    raised = (
        face.frame.to_die(face.points) + face.height * face.frame.normal for face in die.faces if face.height
    )
    body = to_mesh(convex_solid(die.blank, die.blank.oversize))
    points = np.concatenate([body.vertices, *raised]) @ linear.T
    turn = linear @ np.linalg.inv(pose[:, :3])
    standing = Master(
        die.name,
        points,
        np.column_stack([turn, -turn @ pose[:, 3]]),
        die_moments(die).total * scale**3,
        _lettering(design),
    )
    return standing.moved(np.array([0, 0, -points[:, 2].min()]))


def _lettering(design: Design) -> Drawing:
    """Return the die's name as a drawing for the mould's floor, or its kind if the font lacks the letters."""
    typeface = Typeface(find_font(DEFAULT_FONT), spacing=0.1)
    with suppress(InputError):  # the font may lack the characters of its name
        return set_text(design.job.name, typeface).centred()
    return set_text(design.job.die, typeface).centred()
