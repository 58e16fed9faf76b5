"""STEP bytes from Open CASCADE shapes. Import this only in a worker, after `require_cad`."""

import io
import re
from collections.abc import Sequence
from itertools import count
from typing import Any

from OCP.IFSelect import IFSelect_RetDone
from OCP.Interface import Interface_Static
from OCP.Quantity import Quantity_Color, Quantity_TOC_sRGB
from OCP.STEPCAFControl import STEPCAFControl_Writer
from OCP.TCollection import TCollection_ExtendedString
from OCP.TDataStd import TDataStd_Name
from OCP.TDocStd import TDocStd_Document
from OCP.TopLoc import TopLoc_Location
from OCP.XCAFDoc import XCAFDoc_ColorSurf, XCAFDoc_DocumentTool

from fab._base.errors import InputError
from fab._solids.brep.parts import BrepPart

# The kernel does not escape names as the standard says, so it is given these in their place.
_STAND_IN = re.compile(rb"'name(\d+)'")
_KERNEL_NAME = re.compile(rb"'Open CASCADE STEP translator [\d.]+\s+\d+[\d.\s]*'")
_OCCURRENCE = re.compile(rb"(?<=NEXT_ASSEMBLY_USAGE_OCCURRENCE\(')\d+")
_STYLES = re.compile(rb"(?ms)^#(\d+) = MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION.*(?=^ENDSEC;)")
_ENTITY, _REFERENCE = re.compile(rb"(?s)#(\d+) = (.*?);\n"), re.compile(rb"#(\d+)")


def step_bytes(name: str, parts: Sequence[BrepPart]) -> bytes:
    """Return the content of a STEP file in mm: one part, or an assembly of several that is called `name`."""
    document = _document(parts)
    writer = STEPCAFControl_Writer()
    Interface_Static.SetCVal_s("write.step.unit", "MM")
    Interface_Static.SetIVal_s("write.surfacecurve.mode", 0)  # readers rebuild these, which double the file
    stream = io.BytesIO()
    if not writer.Transfer(document) or writer.WriteStream(stream) != IFSelect_RetDone:
        raise InputError("the CAD kernel could not write this solid as STEP. Use STL or 3MF.")
    # The kernel stamps the time and running counts, and the same input must give the same bytes.
    text = re.sub(rb"'\d{4}-\d\d-\d\dT[\d:]+'", b"'2000-01-01T00:00:00'", stream.getvalue(), count=1)
    text = _with_styles_in_order(text) if parts[1:] else text
    numbers = count(1)
    text = _OCCURRENCE.sub(lambda _: b"%d" % next(numbers), _KERNEL_NAME.sub(b"'name0'", text))
    names = [_quoted(each) for each in (name, *(part.name for part in parts))]
    return _STAND_IN.sub(lambda found: names[int(found[1])], text)


def _with_styles_in_order(text: bytes) -> bytes:
    """Return a STEP file with its parts' colours, which end it, renumbered in the order of the parts.

    The kernel writes them in the order of the parts' addresses in memory, which differs from run to run.
    """
    if not (styles := _STYLES.search(text)):
        return text
    entities = {number: re.sub(rb"\n *", b"", body) for number, body in _ENTITY.findall(styles[0])}
    referred_to = {number for body in entities.values() for number in _REFERENCE.findall(body)}
    renumbered: dict[bytes, bytes] = {}

    def visit(number: bytes) -> None:
        if number in entities and number not in renumbered:
            renumbered[number] = b"%d" % (int(styles[1]) + len(renumbered))
            for inner in _REFERENCE.findall(entities[number]):
                visit(inner)

    def part_of(number: bytes) -> list[int]:
        return [int(each) for each in _REFERENCE.findall(entities[number]) if each not in entities]

    for root in sorted((number for number in entities if number not in referred_to), key=part_of):
        visit(root)
    lines = b"".join(b"#%s = %s;\n" % (number, entities[number]) for number in renumbered)
    lines = _REFERENCE.sub(lambda found: b"#" + renumbered.get(found[1], found[1]), lines)
    return text[: styles.start()] + lines + text[styles.end() :]


def _document(parts: Sequence[BrepPart]) -> Any:
    """Return the kernel's document of these parts, with their colours, and with stand-ins for their names."""
    document = TDocStd_Document(TCollection_ExtendedString("XmlXCAF"))
    shapes = XCAFDoc_DocumentTool.ShapeTool_s(document.Main())
    colours = XCAFDoc_DocumentTool.ColorTool_s(document.Main())

    def named(label: Any, number: int) -> Any:
        TDataStd_Name.Set_s(label, TCollection_ExtendedString(f"name{number}"))
        return label

    whole = named(shapes.NewShape(), 0) if len(parts) > 1 else None
    for number, part in enumerate(parts, 1):
        label = named(shapes.AddShape(part.shape, False), number)
        if part.colour:
            colours.SetColor(label, _colour(part.colour), XCAFDoc_ColorSurf)
        for ink, faces in part.inked.items():
            for face in faces:
                colours.SetColor(shapes.AddSubShape(label, face), _colour(ink), XCAFDoc_ColorSurf)
        if whole is not None:
            named(shapes.AddComponent(whole, label, TopLoc_Location()), number)
    shapes.UpdateAssemblies()
    return document


def _colour(text: str) -> Any:
    """Return #rrggbb as the kernel's colour."""
    return Quantity_Color(*(part / 255 for part in bytes.fromhex(text[1:])), Quantity_TOC_sRGB)


def _quoted(text: str) -> bytes:
    """Return text as a string of ISO 10303-21, which spells anything but plain ASCII in hexadecimal."""

    def in_hexadecimal(run: re.Match[str]) -> str:
        size = 2 if max(run[0]) <= "\uffff" else 4
        digits = "".join(f"{ord(char):0{2 * size}X}" for char in run[0])
        return rf"\X{size}\{digits}\X0" + "\\"

    doubled = text.replace("\\", "\\\\").replace("'", "''")
    return f"'{re.sub('[^ -~]+', in_hexadecimal, doubled)}'".encode()
