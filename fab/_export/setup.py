"""All that the setup sheet tells, as data, and the rotary angles as a table."""

from collections.abc import Sequence
from dataclasses import dataclass

from fab._base.arrays import Floats
from fab._cam.feeds import MachiningOptions
from fab._cam.kinematics import Mounting, RotaryAngles
from fab._cam.sequencing import Pass
from fab._die.blank import Blank
from fab._die.die import Die
from fab._solids.fixture import Fixture


@dataclass(frozen=True)
class FaceStep:
    """One face's turn on the machine. `files` are relative to the sheet; `name` is their common stem."""

    face: int
    name: str
    files: tuple[str, ...]
    minutes: float | None


@dataclass(frozen=True, eq=False)
class Setup:
    """All that the setup sheet tells. `steps` are in the order of turning, and `blank` is as measured.

    `passes` is empty when there is no G-code. `groups` are the mounting and the faces of each 3+2 program,
    and `files` are those of no one face. `reach` holds each program's least and greatest X, Y and Z, in mm.
    """

    die: Die
    machining: MachiningOptions
    material: str
    passes: Sequence[Pass]
    minutes: float
    reach: Sequence[Floats]
    blank: Blank
    mounting: Mounting
    fixtures: dict[str, Fixture]
    jigs: dict[str, Fixture]
    steps: Sequence[FaceStep]
    groups: Sequence[tuple[Mounting, Sequence[int]]]
    files: Sequence[str]

    def angles(self, face: int) -> RotaryAngles:
        """Return the turns of a 3+2 machine that bring this face to the top."""
        return self.mounting.angles(self.die.faces[face].frame)


def rotary_csv(setup: Setup) -> bytes:
    """Return a CSV file of each face's rotary angles in degrees, in the order of the outcomes."""
    rows = [f"name,{setup.machining.rotary[0]}_deg,c_deg,turn_deg,toolpath_turn_deg"]
    for step in sorted(setup.steps, key=lambda step: step.face):
        angles = setup.angles(step.face)
        figures = angles.tilt, angles.table, angles.turn, 0.0 - angles.turn
        rows.append(",".join([step.name, *(f"{figure:.4f}" for figure in figures)]))
    return "\n".join([*rows, ""]).encode()
