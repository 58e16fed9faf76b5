"""Opens a model file of any kind that is known."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from fab._base.arrays import Mesh
from fab._base.errors import InputError, about
from fab._base.findings import Finding
from fab._base.reading import read_bytes, read_text
from fab._measure.models.limits import MAX_FILE_BYTES, MAX_STEP_BYTES, check_coordinates
from fab._measure.models.other_meshes import read_gltf, read_off, read_ply
from fab._measure.models.parts import Part
from fab._measure.models.plain_meshes import is_binary_stl, read_ascii_stl, read_binary_stl, read_obj
from fab._measure.models.step import read_step
from fab._measure.models.threemf import read_3mf

_STEP, _GLTF = (".step", ".stp"), (".glb", ".gltf")
_TOO_MANY_METRES = 4.0

SUFFIXES = (".stl", ".3mf", ".obj", *_STEP, *_GLTF, ".ply", ".off")
KINDS = "STL, 3MF, OBJ, STEP, GLB, glTF, PLY or OFF"
UNITS = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4}


@dataclass(frozen=True, eq=False)
class Model:
    """A part for each of a file's objects. `unit_known` is false where the unit is only a guess.

    `scale` is what the reader's numbers were multiplied by to make millimetres.
    """

    parts: list[Part]
    unit_known: bool
    findings: list[Finding]
    scale: float


def read_model(path: Path, unit: str | None = None) -> Model:
    """`unit` names what the file's numbers are in. Only 3MF and STEP leave no doubt of that."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{path} is not named as an {KINDS} file. Export the die as one of these.")
    has_unit = suffix in (".3mf", *_STEP)
    if has_unit and unit:
        raise InputError(f"{path} states its own unit. Leave out <<units>>.")
    data = read_bytes(path, MAX_STEP_BYTES if suffix in _STEP else MAX_FILE_BYTES)
    is_text = suffix in (".obj", ".off") or (suffix == ".stl" and not is_binary_stl(data))
    text = read_text(path, MAX_FILE_BYTES) if is_text else None
    with about(str(path)):
        parts, findings = _parts(suffix, data, text)
        parts = [part for part in parts if len(part.mesh.triangles)]
        if not parts:
            raise InputError("it holds no surfaces. Export the die again, as a solid.")
        for part in parts:
            check_coordinates(part.mesh)
    scale = UNITS[unit or "mm"]
    if suffix in _GLTF and not unit:
        scale, findings = _gltf_scale([part.mesh for part in parts])
    parts = [replace(part, mesh=Mesh(part.mesh.vertices * scale, part.mesh.triangles)) for part in parts]
    return Model(parts, has_unit or unit is not None, findings, scale)


@np.errstate(all="ignore")  # coordinates that overflow are refused afterwards
def _parts(suffix: str, data: bytes, text: str | None) -> tuple[list[Part], list[Finding]]:
    if suffix == ".stl":
        mesh, findings = read_binary_stl(data) if text is None else read_ascii_stl(text)
        return [Part(mesh)], findings
    if text is not None:
        return [Part(read_obj(text) if suffix == ".obj" else read_off(text))], []
    if suffix == ".ply":
        return [Part(read_ply(data))], []
    if suffix in _GLTF:
        return [Part(mesh) for mesh in read_gltf(data)], []
    return read_3mf(data) if suffix == ".3mf" else read_step(data)


def _gltf_scale(meshes: list[Mesh]) -> tuple[float, list[Finding]]:
    """glTF is in metres, but many programs write millimetres into it unchanged."""
    width = max(float(np.ptp(mesh.vertices, axis=0).max()) for mesh in meshes)
    if width < _TOO_MANY_METRES:
        return UNITS["m"], []
    message = (
        f"glTF is in metres, which would make it {width:.3g} m across, so it was read as millimetres. "
        "Its odds are the same at any scale."
    )
    return UNITS["mm"], [Finding("units", "info", message)]
