"""Hands a check to the report."""

import shlex
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from fab._base.units import face_letter
from fab._base.wording import as_flag
from fab._commands.checking.results import Check, CheckedDie, blank_of, geometry_of
from fab._report.page import check_page
from fab._report.view import DieView, PageView


def page_of(path: Path, result: Check, options: Mapping[str, object]) -> bytes:
    """Return the HTML report of a check. It shows the command, with these `options`, that repeats it."""
    flags = [f"{as_flag(name)}={value}" for name, value in options.items()]
    command = shlex.join(["dicefab", "check", path.name, *flags])
    return check_page(PageView(path.name, tuple(map(_view, result.dice)), command, findings=result.findings))


def _view(die: CheckedDie) -> DieView:
    """Describe a checked die for the report, which names its faces by letter."""
    (mesh, planes), blank, mass = geometry_of(die), blank_of(die), die.mass
    if mass.shift_towards:
        heavy = int(mass.shift_towards.removeprefix("face ")) - 1
        mass = replace(mass, shift_towards=f"face {face_letter(heavy)}")
    return DieView(
        die.name,
        mesh,
        pose=np.column_stack([blank.rotation if blank else np.eye(3), die.centre_mm]),
        planes=planes,
        shape=blank.shape if blank else None,
        mass=mass,
        bias=die.bias,
        findings=die.findings,
        rows=(("Axes", f"{die.axes_mm[0]:.3f} to {die.axes_mm[1]:.3f} mm"),),
    )
