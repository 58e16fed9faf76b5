"""Opens a model file of any kind that is known."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from fab._base.arrays import Mesh
from fab._base.errors import InputError, about
from fab._base.findings import Finding
from fab._base.reading import read_bytes, read_text
from fab._measure.models.formats.gltf import read_gltf
from fab._measure.models.formats.polygon_files import read_obj, read_off, read_ply
from fab._measure.models.formats.step import read_step
from fab._measure.models.formats.stl import is_binary_stl, read_ascii_stl, read_binary_stl
from fab._measure.models.formats.threemf import read_3mf
from fab._measure.models.in_memory import ModelInMemory
from fab._measure.models.parts import ModelPart, check_coordinates, check_triangle_count
from fab._measure.models.shells import welded

MAX_FILE_BYTES = 250_000_000
MAX_STEP_BYTES = 100_000_000

_STEP, _GLTF = (".step", ".stp"), (".glb", ".gltf")
_TOO_MANY_METRES = 4.0

SUFFIXES = (".stl", ".3mf", ".obj", *_STEP, *_GLTF, ".ply", ".off")
KINDS = "STL, 3MF, OBJ, STEP, GLB, glTF, PLY or OFF"
UNITS = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4}


@dataclass(frozen=True, eq=False)
class LoadedModel:
    """A part for each of a file's objects. `unit_known` is false where the unit is only a guess.

    `scale` is what the reader's numbers were multiplied by to make millimetres.
    """

    parts: list[ModelPart]
    unit_known: bool
    findings: list[Finding]
    scale: float


def read_model(source: Path | ModelInMemory, unit: str | None = None) -> LoadedModel:
    """Read a model into millimetres. `unit` names what its numbers are in, which only 3MF and STEP state."""
    if isinstance(source, Path):
        return _read_file(source, unit)
    with about(source.name):
        parts = _checked([ModelPart(welded(mesh)) for mesh in source.meshes])
    return LoadedModel(_scaled(parts, UNITS[unit or "mm"]), unit is not None, [], UNITS[unit or "mm"])


def _read_file(path: Path, unit: str | None) -> LoadedModel:
    """Read a model file, by its suffix."""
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
        parts, findings = _read_parts(suffix, data, text)
        parts = _checked(parts)
    scale = UNITS[unit or "mm"]
    if suffix in _GLTF and not unit:
        scale, findings = _gltf_scale([part.mesh for part in parts])
    return LoadedModel(_scaled(parts, scale), has_unit or unit is not None, findings, scale)


def _checked(parts: list[ModelPart]) -> list[ModelPart]:
    """Return the parts that have surfaces. Refuse a model with none, with too many, or with wild numbers."""
    if not (parts := [part for part in parts if len(part.mesh.triangles)]):
        raise InputError("it holds no surfaces. Export the die again, as a solid.")
    check_triangle_count(sum(len(part.mesh.triangles) for part in parts))
    for part in parts:
        check_coordinates(part.mesh)
    return parts


def _scaled(parts: list[ModelPart], scale: float) -> list[ModelPart]:
    return [replace(part, mesh=Mesh(part.mesh.vertices * scale, part.mesh.triangles)) for part in parts]


@np.errstate(all="ignore")  # coordinates that overflow are refused afterwards
def _read_parts(suffix: str, data: bytes, text: str | None) -> tuple[list[ModelPart], list[Finding]]:
    """Call the reader for this `suffix`. `text` is None for a binary file."""
    if suffix == ".stl":
        mesh, findings = read_binary_stl(data) if text is None else read_ascii_stl(text)
        return [ModelPart(mesh)], findings
    if text is not None:
        return [ModelPart(read_obj(text) if suffix == ".obj" else read_off(text))], []
    if suffix == ".ply":
        return [ModelPart(read_ply(data))], []
    if suffix in _GLTF:
        return [ModelPart(mesh) for mesh in read_gltf(data)], []
    return read_3mf(data) if suffix == ".3mf" else read_step(data)


def _gltf_scale(meshes: list[Mesh]) -> tuple[float, list[Finding]]:
    """Return the millimetres to a glTF's unit. That is the metre, but many programs write millimetres."""
    width = max(float(np.ptp(mesh.vertices, axis=0).max()) for mesh in meshes)
    if width < _TOO_MANY_METRES:
        return UNITS["m"], []
    message = (
        f"glTF is in metres, which would make it {width:.3g} m across, so it was read as millimetres. "
        "Its odds are the same at any scale."
    )
    return UNITS["mm"], [Finding("units", "info", message)]
