"""What each kind of control wants. A new one is a row of `POSTS`.

The rows follow the G-code chapters of LinuxCNC 2.9, GRBL 1.1's list of supported codes, and the usage of
Fanuc's 0i milling controls. Only LinuxCNC's interpreter has read the results.
"""

from typing import NamedTuple


class Post(NamedTuple):
    """One control's dialect, as templates of lines parted by `;`. `change` (of tool) and `probe` are None
    where the control has no sure way.
    """

    modes: str
    dwell: str = "G4 P3"
    end: str = "M2"
    opening: str = ""
    prompt: str = ""  # starts a comment that the control shows
    change: str | None = None
    names_first_tool: bool = False
    probe: str | None = "G38.2 Z{to} F{feed}"
    set_zero: str = "G10 L20 P1 Z{z}"
    inch_digits: int = 5
    is_upper_case: bool = False


POSTS = {
    "generic": Post("G40 G80 G54 G61"),
    "grbl": Post("G40 G80 G54 G61"),
    "linuxcnc": Post("G40 G80 G54 G64 P{blend}", prompt="MSG, ", change="T{n} M6;G43;G0 Z{z}"),
    "fanuc": Post(
        "G40 G49 G80 G54 G64",
        dwell="G4 X3.",
        end="G91 G28 Z0.;G90;M30;%",
        opening="%;O{number}",
        change="G91 G28 Z0.;G90;T{n} M6;G0 G43 H{n} Z{z}",
        names_first_tool=True,
        probe=None,
        inch_digits=4,
        is_upper_case=True,
    ),
}
