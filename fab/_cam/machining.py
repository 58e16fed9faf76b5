"""The options that machining reads."""

from dataclasses import dataclass

from fab._cam.tools.tool import Tool


@dataclass(frozen=True, kw_only=True)
class Machining:
    """A job's options for milling and lasers. A feed, speed or step of None is the material's preset."""

    tool: Tool | None
    rough: Tool | None
    single_line: bool
    feed: float | None
    plunge: float | None
    spindle: float | None
    step_down: float | None
    stepover: float | None
    safe_height: float
    blank_size: float | None
    fixture_clearance: float
    jig_count: int
    bolt: float
    rotary: str
    program: str
    post: str
    gcode_units: str
    probe: float | None
    park: float
    max_tilt: float
    reverse_rotary: bool
    sheet: float
    kerf: float
    centre_lines: bool
    hatch: float | None
