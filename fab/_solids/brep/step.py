"""STEP bytes from an Open CASCADE shape. Import this only in a worker, after `require_cad`."""

import io
import re
from collections.abc import Sequence
from typing import Any

from OCP.IFSelect import IFSelect_RetDone
from OCP.Interface import Interface_Static
from OCP.STEPControl import STEPControl_AsIs, STEPControl_Writer

from fab._base.errors import InputError

# The kernel's version, a running count, and a part's number within a compound.
_KERNEL_NAME = re.compile(rb"'Open CASCADE STEP translator [\d.]+\s+\d+(?:\.(\d+))?[\d.\s]*'")


def step_bytes(shape: Any, name: str, part_names: Sequence[str] = ()) -> bytes:
    """Return a shape as the content of a STEP file in mm. `part_names` names each solid of a compound."""
    writer = STEPControl_Writer()
    Interface_Static.SetCVal_s("write.step.unit", "MM")
    Interface_Static.SetIVal_s("write.surfacecurve.mode", 0)  # readers rebuild these, which double the file
    stream = io.BytesIO()
    if (
        writer.Transfer(shape, STEPControl_AsIs) != IFSelect_RetDone
        or writer.WriteStream(stream) != IFSelect_RetDone
    ):
        raise InputError("the CAD kernel could not write this solid as STEP. Use STL or 3MF.")
    # The kernel stamps the time and a running count, and the same input must give the same bytes.
    undated = re.sub(rb"'\d{4}-\d\d-\d\dT[\d:]+'", b"'2000-01-01T00:00:00'", stream.getvalue(), count=1)
    names = [_quoted(each) for each in (name, *part_names)]
    return _KERNEL_NAME.sub(lambda found: names[int(found[1] or 0) if part_names else 0], undated)


def _quoted(text: str) -> bytes:
    """Return text as a string of ISO 10303-21, which spells anything but plain ASCII in hexadecimal."""

    def in_hexadecimal(run: re.Match[str]) -> str:
        size = 2 if max(run[0]) <= "\uffff" else 4
        digits = "".join(f"{ord(char):0{2 * size}X}" for char in run[0])
        return rf"\X{size}\{digits}\X0" + "\\"

    doubled = text.replace("\\", "\\\\").replace("'", "''")
    return f"'{re.sub('[^ -~]+', in_hexadecimal, doubled)}'".encode()
